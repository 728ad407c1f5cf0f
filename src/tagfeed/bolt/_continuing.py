"""Makes one stream of a reply that a token limit cut into several."""

from codecs import getincrementaldecoder
from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable, Generator, Iterable
from inspect import isawaitable
from typing import Any, Self

from tagfeed._core import feeder, sources
from tagfeed._core.sdk import ChunkReader, EarlyStop
from tagfeed._core.streams import TextOf
from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bolt import BOLT, names_in
from tagfeed._errors import check_limit
from tagfeed.bolt._joints import Joint

MAX_ROUNDS = 4


class _Rounds:
    """Decides what to pass on, and whether to ask for more. It does no I/O."""

    def __init__(self, max_rounds: int, dialect: Dialect, text: TextOf) -> None:
        names_in(dialect)
        self.left = check_limit("max_rounds", max_rounds)
        self.dialect = dialect
        self.unwrap = text
        self.pieces: list[str] = []
        self.joint: Joint | None = None  # While the start of a later round is held.
        self.stop: EarlyStop | None = None  # Why the reply stays cut.
        self.begin()

    def begin(self) -> None:
        self.chunks = ChunkReader(self.unwrap, False)
        self.decoder = getincrementaldecoder("utf-8")("replace")
        self.begun_at = len(self.pieces)

    def text(self) -> str:
        # An SDK may split a surrogate pair between two chunks.
        units = "".join(self.pieces).encode("utf-16-le", "surrogatepass")
        return units.decode("utf-16-le", "surrogatepass")

    def read(self, chunk: object) -> str:
        text = self.chunks.read(chunk)
        return self._pass_on(text if isinstance(text, str) else self.decoder.decode(text), False)

    def flush(self) -> str:
        return self._pass_on(self.decoder.decode(b"", True), True)

    def _pass_on(self, text: str, final: bool) -> str:
        if self.joint is not None:
            if not self.joint.add(text) and not final:
                return ""
            joined, self.joint = self.joint.rest(), None
            if joined is None:
                self._give_up("its continuation could be joined in more than one way")
            text = joined or ""
        if text:
            self.pieces.append(text)
        return text

    def goes_on(self) -> bool:
        """Say whether another round is due, now that one has ended."""
        self.left -= 1
        chunks = self.chunks
        if self.stop is not None or (chunks.finish is not None and not chunks.cut):
            return False
        joint = Joint(self.text(), self.dialect)
        # A stream of plain text gives no reason, so its tags must show that it was cut.
        if chunks.finish is None and not joint.is_unfinished:
            return False
        is_stuck = len(self.pieces) == self.begun_at
        if chunks.finish == "content_filter" or not self.left or is_stuck:
            self._give_up(chunks.reason or "length")
            return False
        self.joint = joint
        self.begin()
        return True

    def _give_up(self, reason: str) -> None:
        self.stop = EarlyStop()
        self.stop.reason = reason


class Continued:
    """An iterator of a reply's text. `text` is all that it has yielded."""

    def __init__(self, generate: Callable[[str], Iterable[Any]], rounds: _Rounds) -> None:
        self._rounds = rounds
        self._pieces = _pieces(generate, rounds)

    @property
    def text(self) -> str:
        return self._rounds.text()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        return next(self._pieces)

    def close(self) -> None:
        self._pieces.close()


class AsyncContinued:
    """The same as `Continued`, for asynchronous streams."""

    def __init__(self, generate: Callable[[str], Any], rounds: _Rounds) -> None:
        self._rounds = rounds
        self._pieces = _apieces(generate, rounds)

    @property
    def text(self) -> str:
        return self._rounds.text()

    def __aiter__(self) -> Self:
        return self

    def __anext__(self) -> Awaitable[str]:
        return anext(self._pieces)

    async def aclose(self) -> None:
        await self._pieces.aclose()


def _pieces(
    generate: Callable[[str], Iterable[Any]], rounds: _Rounds
) -> Generator[str, None, None]:
    while True:
        source = feeder.iterable(generate(rounds.text()))
        chunks = iter(source)
        try:
            for chunk in chunks:
                if text := rounds.read(chunk):
                    yield text
                if rounds.stop is not None:
                    break
        finally:
            sources.close(source, chunks)
        if text := rounds.flush():
            yield text
        if not rounds.goes_on():
            break
    if rounds.stop is not None:
        yield rounds.stop


async def _apieces(generate: Callable[[str], Any], rounds: _Rounds) -> AsyncGenerator[str, None]:
    while True:
        source = generate(rounds.text())
        source = await source if isawaitable(source) else source
        chunks = aiter(source)
        try:
            async for chunk in chunks:
                if text := rounds.read(chunk):
                    yield text
                if rounds.stop is not None:
                    break
        finally:
            await sources.aclose(source, chunks)
        if text := rounds.flush():
            yield text
        if not rounds.goes_on():
            break
    if rounds.stop is not None:
        yield rounds.stop


def continued(
    generate: Callable[[str], Iterable[Any]],
    *,
    max_rounds: int = MAX_ROUNDS,
    text: TextOf = None,
    dialect: Dialect = BOLT,
) -> Continued:
    """Return one stream of text across token limits.

    `generate(so_far)` returns the model's next stream. It gets `""` first, and is called at most
    `max_rounds` times. If the reply is still unfinished then, whatever reads it reports a cut.
    """
    return Continued(generate, _Rounds(max_rounds, dialect, text))


def acontinued(
    generate: Callable[[str], AsyncIterable[Any] | Awaitable[AsyncIterable[Any]]],
    *,
    max_rounds: int = MAX_ROUNDS,
    text: TextOf = None,
    dialect: Dialect = BOLT,
) -> AsyncContinued:
    """The same as `continued`, for a `generate` whose stream is asynchronous."""
    return AsyncContinued(generate, _Rounds(max_rounds, dialect, text))
