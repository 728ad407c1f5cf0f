"""How a model marks the parts of its reply, as data, and the dialect that finds those marks."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias

from tagfeed._dialects.angle import AngleDialect, Tag, tags

Marker: TypeAlias = str | Sequence[str]  # One spelling, or several.

NAME = r"(?P<name>\w[\w.:/-]*)"
LONGEST_OPENER = 320
# A word and a space, or a quote that opens.
_IN_A_SENTENCE = re.compile(r"""(?:[^\s.!?] |(?:^|\s)["'`(*]+)\Z""")


def spellings(marker: Marker | None) -> tuple[str, ...]:
    return (marker,) if isinstance(marker, str) else tuple(marker or ())


def begins(text: str, marker: Marker) -> bool:
    """Say whether `text` may be this opener, cut short or with its head unfinished."""
    return len(text) <= LONGEST_OPENER and any(
        text.startswith(each) or each.startswith(text) for each in spellings(marker)
    )


def _compile(pattern: str, group: str) -> re.Pattern[str]:
    compiled = re.compile(pattern, re.DOTALL)
    if group not in compiled.groupindex:
        raise ValueError(f"the pattern {pattern!r} needs a group (?P<{group}>...)")
    return compiled


@dataclass(frozen=True)
class Span:
    """A part of a reply between two markers. With `head`, the opener runs on to that marker."""

    open: Marker
    close: Marker | None = None
    _: KW_ONLY
    head: str | None = None


@dataclass(frozen=True, kw_only=True)
class Value(Span):
    """One argument, whose value is written with no quotes or escapes.

    `pattern` matches the head. Its group `key` is the argument's name. A group `string` or `json`
    that takes part in the match says which of the two the value is. If `key` takes none, the value
    is an object of all the arguments. With `padded`, a line break at each end is not part of the
    value. With `entities`, a key has `&quot;` and `&amp;`.
    """

    pattern: str = r"(?P<key>.+)"
    padded: bool = False
    entities: bool = False
    _head: re.Pattern[str] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_head", _compile(self.pattern, "key"))


@dataclass(frozen=True, kw_only=True)
class Call(Span):
    """One way to write a call.

    `pattern` matches the head, and has the groups `name` and perhaps `id`. A `json` call with no
    head is an object with a name and arguments, or a list of them. A `python` call is a list such
    as `[f(a=1)]`. A `bare` one is an object whose keys have no quotes, and whose strings stand
    between two of the marker `quote`. A bracket that ends the opener is part of the arguments.

    An `unmarked` call counts only if it is all of the reply, and names one of the tools.
    """

    arguments: Literal["json", "python", "bare"] | Value = "json"
    pattern: str = NAME
    quote: str | None = None
    unmarked: bool = False
    _head: re.Pattern[str] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_head", _compile(self.pattern, "name"))
        if self.arguments not in ("json", "python", "bare") and type(self.arguments) is not Value:
            raise ValueError(
                f'arguments must be "json", "python", "bare" or a Value, not {self.arguments!r}'
            )
        if self.arguments == "bare" and not (self.quote and self.head):
            raise ValueError('a call with arguments="bare" needs a head and a quote')


@dataclass(frozen=True)
class Format:
    """All that a reader must know of a model.

    `section` stands round the calls. With `content`, the answer has markers too, and reasoning
    may come anywhere; without, it comes first. `ignore` has markers that mean nothing, such as
    stop tokens. `trims` says that the template puts blanks before a call. `opens_reasoning` says
    that the template ends the prompt with the opener of reasoning.
    """

    name: str
    _: KW_ONLY
    calls: Call | Sequence[Call] = ()
    reasoning: Span | None = None
    content: Span | None = None
    section: Span | None = None
    ignore: Marker = ()
    trims: bool = True
    opens_reasoning: bool = False

    def __post_init__(self) -> None:
        if self.opens_reasoning and self.reasoning is None:
            raise ValueError("a format with opens_reasoning needs markers for reasoning")
        if not self.calls and self.reasoning is None:
            raise ValueError("a format needs calls, reasoning or both")

    @cached_property
    def _calls(self) -> dict[str, Call]:
        """The ways to write a call, by their tags' names."""
        calls = [self.calls] if isinstance(self.calls, Call) else self.calls
        return {f"call{number}": call for number, call in enumerate(calls)}

    @cached_property
    def _call_openers(self) -> tuple[str, ...]:
        marked = [call for call in self._calls.values() if not call.unmarked]
        return tuple(opener for call in marked for opener in spellings(call.open))

    @cached_property
    def _dialect(self) -> AngleDialect:
        calls = [_call_tag(name, call) for name, call in self._calls.items()]
        top, ignored = list(calls), spellings(self.ignore)
        if self.section is not None:
            top.append(_tag("section", self.section, children=calls))
            ignored += spellings(self.section.close)  # Models forget its opener.
        if self.content is not None:
            top.append(_tag("content", self.content, body="verbatim"))
        if self.reasoning is not None:
            first = self.content is None
            body = "text" if first else "verbatim"
            top.append(_tag("reasoning", self.reasoning, at_start=first, body=body))
        if self._lone_closers:
            top.append(Tag("unopened", open=self._lone_closers, close=""))
        if ignored:
            top.append(Tag("ignored", open=ignored, close=""))
        return tags(*top)

    @cached_property
    def _lone_closers(self) -> tuple[str, ...]:
        """The markers that can show that a reply began in reasoning."""
        if self.reasoning is None or self.content is not None:
            return ()
        closers = spellings(self.reasoning.close)
        return tuple(each for each in closers if each not in spellings(self.ignore))

    def _ends_reasoning(self, heard: list[str]) -> bool | None:
        """Say whether a closer after `heard` has no opener, or None if it is only spoken of."""
        if self.reasoning is None or _IN_A_SENTENCE.search("".join(heard[-8:])[-8:]):
            return None
        openers = "|".join(map(re.escape, spellings(self.reasoning.open)))
        before, _, line = "".join(heard).rpartition("\n")
        return not (re.search(openers, line) or re.search(f"(?m)^[ \t]*(?:{openers})", before))

    @cached_property
    def _turn_ends(self) -> tuple[str, ...]:
        closers = [span.close for span in (self.reasoning, self.content) if span]
        return tuple(end for marker in (self.ignore, *closers) for end in spellings(marker))

    @cached_property
    def _part_openers(self) -> list[tuple[str, str]]:
        spans = {"reasoning": self.reasoning, "content": self.content}.items()
        return [(name, opener) for name, span in spans if span for opener in spellings(span.open)]

    def _recipient(self, head: str) -> tuple[str, str] | None:
        """If the head of some other part holds a call's opener, return that call's tag and head."""
        for name, call in self._calls.items():
            for opener in spellings(call.open):
                if opener in head:
                    return name, head.partition(opener)[2]
        return None

    def _starts_in(self, prompt: str | None) -> str | None:
        """Return the tag that `prompt` leaves open."""
        if prompt is None:
            return "reasoning" if self.opens_reasoning else None
        if not isinstance(prompt, str):
            raise TypeError(
                f"prompt must be the text sent to the model, not {type(prompt).__name__}"
            )
        # What comes before the template's last marker is the conversation, and may say anything.
        turn = 0
        for end in self._turn_ends:
            if (at := prompt.rfind(end, turn)) >= 0:
                turn = at + len(end)
        for name, opener in self._part_openers:
            at = prompt.rfind(opener, turn)
            if at >= 0 and (turn or not at or not prompt[at + len(opener) :].strip()):
                return name
        return None


def _tag(name: str, span: Span, **more: Any) -> Tag:
    return Tag(name, open=span.open, close=span.close, head=span.head, **more)


def _call_tag(name: str, call: Call) -> Tag:
    if isinstance(call.arguments, Value):
        return _tag(name, call, children=[_tag("value", call.arguments)])
    if call.quote is not None:
        quote = Tag("value", open=call.quote, close=call.quote, body="verbatim")
        return _tag(name, call, children=[quote])
    return _tag(name, call, body=call.arguments, at_start=call.unmarked)
