"""The tables that the scanners classify characters and words by. Twin of `_native/lookups.pyx`."""

import re
from collections.abc import Iterable


class Stops:
    """The ASCII characters at which a scan stops.

    With `names`, it does not stop at a `<` that can be seen to begin none of them.
    """

    __slots__ = ("search",)

    def __init__(self, characters: str, names: Iterable[str] = ()) -> None:
        pattern = f"[{re.escape(characters)}]"
        if starts := [f"{re.escape(n[0])}(?:{re.escape(n[1:2])}|\\Z)" for n in names]:
            pattern += f"(?:(?<!<)|(?=/?(?ai:{'|'.join(starts)}|\\Z)))"
        self.search = re.compile(pattern).search


class Lexicon:
    """Numbers a list of ASCII words."""

    __slots__ = ("any_case", "numbers")

    def __init__(self, words: list[str], any_case: bool) -> None:
        self.numbers = {word: number for number, word in enumerate(words)}
        self.any_case = any_case
