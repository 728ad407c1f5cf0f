"""Puts a message together from the markers that the core finds."""

import os
from binascii import b2a_base64
from itertools import takewhile
from typing import Any

from tagfeed._core import make
from tagfeed._events import Reason
from tagfeed.chat._bodies import Body, Values, body_of
from tagfeed.chat._coders import MalformedError, is_json
from tagfeed.chat._fields import Fields
from tagfeed.chat._format import LONGEST_OPENER, Call, Format, begins
from tagfeed.chat._model import CallEnd, CallStart, Draft, Message, ToolCall
from tagfeed.chat._sink import Prose, TokenSink

_call_start = make.maker(CallStart)
_call_end = make.maker(CallEnd)
_tool_call = make.maker(ToolCall)


def _new_id() -> str:
    """Mistral's templates take only nine letters and digits, and the others take anything."""
    return b2a_base64(os.urandom(9))[:9].decode().replace("+", "0").replace("/", "1")


class Assembly(TokenSink):
    """The rules of `docs/chat.md`."""

    def __init__(
        self, format: Format, schemas: dict[str, Any] | None, max_call: int, max_depth: int
    ) -> None:
        super().__init__(format.trims, max_call)
        self.format, self.schemas, self.max_depth = format, schemas, max_depth
        self.calls: dict[int, ToolCall] = {}
        self.broken: list[str] = []
        self.started = 0
        self.called_at = -1  # How many pieces of content had come by the last call.
        self.fields = Fields()
        self.ended = False
        # The open call element: its body while that is sound, and the calls that it has started.
        self.call: Call | None = None
        self.body: Body | None = None
        self.drafts: list[Draft] = []
        self.spilt_at = -1  # The piece of content at which a failed call's text begins.
        self.was_call = False  # The failed text was meant for a call, not just like one.
        # The open section: its opener until a call settles what that was, and its own text.
        self.in_section = self.section_is_text = False
        self.opener = self.noise = self.stray = ""  # `stray`: its text before the open call.

    def message(self) -> Message:
        content, reasoning = ("".join(each.pieces) for each in (self.content, self.reasoning))
        calls = [call for _, call in sorted(self.calls.items())]
        return Message(content or None, reasoning or None, calls, self.broken.copy())

    def on_open(self, tag: str, head: str, source: str) -> None:
        if tag == "reasoning" and source:
            self.heard = None
        self._hear(source)
        if tag == "value":
            self._on_value(source, head)
            return
        self.content.gap = [self._blanks(self.content)]
        if tag in ("reasoning", "content") and head:
            tag, head = self.format._recipient(head) or (tag, head)
        if tag == "reasoning":
            self.prose = self.reasoning
        elif tag == "section":
            self.in_section, self.opener, self.prose = True, source, None
        elif tag == "content":
            self.content.fresh = False
        else:
            self._open_call(self.format._calls[tag], head, source)

    def on_close(self, tag: str, reason: Reason, source: str) -> None:
        self._hear(source)
        if tag == "value":
            if reason != "truncated":  # Its call then finds it open.
                self._on_value(source, None)
            return
        if self.call is not None:
            self._close_call(self.call, reason, source)
        elif tag == "reasoning":
            self._close_reasoning(reason)
        elif tag == "section":
            self._close_section(reason, source)
        else:
            self._ignore(source)
        self.prose = None if self.in_section and not self.section_is_text else self.content

    def on_text(self, text: str) -> None:
        if self.call is not None:
            self.write(text)
            self.read_body(text, 0)
            return
        self.noise += text
        if len(self.noise) > LONGEST_OPENER:
            self.say(self.opener + self.noise)
            self.opener = self.noise = ""
            self.prose, self.section_is_text = self.content, True

    def on_leaf(self, tag: str, source: str) -> None:
        heard = self.heard
        if tag == "ignored":
            self._ignore(source)
        elif heard is not None and (is_lone := self.format._ends_reasoning(heard)) is not None:
            self.heard = None
            if is_lone:
                self._was_reasoning("".join(heard))
            else:
                self.say(source)
        elif self.content.pieces:
            self.say(source)
        else:  # Models write the closer again that their template has written.
            self.content.gap, self.content.fresh = [], True
        self._hear(source)

    def _hear(self, source: str) -> None:
        if self.heard is not None and source:
            self.heard.append(source)

    def _was_reasoning(self, text: str) -> None:
        """Take back the answer and its calls. Their deltas stand."""
        self.content.pieces, self.content.gap, self.content.fresh = [], [], True
        self.calls, self.broken, self.called_at = {}, [], -1
        if text := text.strip("\r\n") if text.strip() else "":
            self.emit(self.reasoning.keep(text))

    def _close_reasoning(self, reason: Reason) -> None:
        blanks = self._blanks(self.reasoning)
        is_assumed, self.heard = self.heard is not None, None
        if is_assumed and reason != "explicit" and not self.cut:  # It was the answer.
            pieces, self.reasoning.pieces = self.reasoning.pieces, []
            self.say("".join(pieces))
            self.say(blanks)
            return
        self._keep(self.reasoning, blanks if reason == "truncated" else blanks.rstrip("\r\n"))
        if not self.content.pieces:
            self.content.gap, self.content.fresh = [], True

    def _ignore(self, source: str) -> None:
        # With content on both sides, it is something that the answer speaks of.
        if len(self.content.pieces) > max(self.called_at, 0):
            self.content.gap.append(source)

    def on_cut_opener(self) -> None:
        if self.call is None and not self.in_section:
            self.prose = None  # What is left of the reply is noise.

    def is_next_value(self, head: str, on_own_line: bool) -> bool:
        declared = self.body.still_takes(head) if isinstance(self.body, Values) else None
        return on_own_line if declared is None else declared

    def _set_aside(self, source: str) -> None:
        self.broken.append(source)
        self.called_at = len(self.content.pieces)

    def on_end(self) -> None:
        if self.noise:
            self._set_aside(self.noise)
        if len(self.content.pieces) > self.called_at:
            # Blanks after a stop token are no part of the reply.
            self._keep(
                self.content, "".join(takewhile(str.isspace, filter(None, self.content.gap)))
            )
        self.ended = True
        self.fields.end(self)

    def on_limit(self) -> None:
        self.ended = self.cut = True
        self.end_calls(self.drafts + self.fields.drafts())

    def read_body(self, text: str, start: int) -> None:
        body = self.body
        try:
            while body is not None and start < len(text):
                coder = self.coder
                if coder is None:
                    start = body.read(text, start)
                else:
                    self.add_arguments(coder.read(text, start))
                    start = coder.stop
                    if coder.done:
                        self.coder = None
                if body.prose_follows:
                    self._complete()
                    self.prose = self.content
                    self.say("".join(body.blanks) + text[start:])
                    return
        except MalformedError:
            self.give_up()

    def start_call(self, name: str, call_id: str | None) -> None:
        draft = Draft(call_id or "", name)
        self.announce(draft)
        self.drafts.append(draft)
        self.index, self.arguments = draft.index, draft.arguments

    def give_up(self) -> None:
        """Stop reading the open element as a call. Its text is content from here on."""
        self.was_call = bool(self.drafts or (self.body and self.body.call.head))
        self.body = self.coder = None
        if self.format.content is not None and not self.drafts:
            return  # Its head says that it is not for the user, so it cannot be prose.
        self.end_calls(self.drafts)
        self.say(self.opener)
        self.spilt_at = len(self.content.pieces)
        self.say("".join(self.written))
        self.drafts, self.written, self.opener = [], [], ""
        self.prose, self.section_is_text = self.content, self.in_section

    def announce(self, draft: Draft) -> None:
        if not self.format.trims:
            self._keep(self.content, self._blanks(self.content))
        draft.index, self.started = self.started, self.started + 1
        draft.id = draft.id or _new_id()
        self.emit(_call_start(draft.index, draft.id, draft.name))

    def _open_call(self, call: Call, head: str, source: str) -> None:
        self.opener += self.noise
        self.stray = self.noise.strip()
        self.call, self.prose, self.noise = call, None, ""
        self.written, self.size, self.spilt_at = [], 0, -1
        self.write(source)
        try:
            self.body = body_of(self, call, head)
        except MalformedError:
            self.give_up()
        if source.endswith(("{", "[")):
            self.read_body(source[-1], 0)

    def _on_value(self, source: str, head: str | None) -> None:
        if self.prose is not None:
            self.say(source)
            return
        self.write(source)
        try:
            if self.body is not None and head is not None:
                self.body.open_value(head)
            elif self.body is not None:
                self.body.close_value()
        except MalformedError:
            self.give_up()

    def _close_call(self, call: Call, reason: Reason, source: str) -> None:
        is_cut = reason == "truncated" and self.cut
        if self.prose is not None:
            self.say(source)
        else:
            self.write(source)
            try:
                if self.body is None or (is_cut and call.close is not None):
                    raise MalformedError
                self.body.finish(reason)
                self._complete()
            except MalformedError:
                self._fail(call, reason)
        if self.spilt_at >= 0 and (self.was_call or reason == "explicit"):
            self.broken.append("".join(self.content.pieces[self.spilt_at :]).strip())
        self.call = self.body = self.coder = None
        self.drafts, self.written = [], []

    def _complete(self) -> None:
        for draft in self.drafts:
            draft.arguments = ["".join(draft.arguments)]
            if not is_json(draft.arguments[0], dict):
                raise MalformedError
        self.end_calls(self.drafts, True)
        if self.stray:
            self.broken.append(self.stray)
        self.body, self.drafts, self.opener, self.section_is_text = None, [], "", False
        self.called_at = len(self.content.pieces)
        if not self.content.pieces:
            self.content.gap, self.content.fresh = [], True

    def _fail(self, call: Call, reason: Reason) -> None:
        # Half a call is no part of an answer that has whole ones, and a bare opener says nothing.
        is_debris = reason == "truncated" and (self.calls or (self.cut and not self.drafts))
        if not is_debris or call.unmarked:
            self.give_up()
        if self.spilt_at < 0:
            self.end_calls(self.drafts)
            self._set_aside((self.opener + "".join(self.written)).lstrip())
            self.opener = ""

    def end_calls(self, drafts: list[Draft], whole: bool = False) -> None:
        for draft in drafts:
            call = None
            if whole:
                call = _tool_call(draft.id, draft.name, "".join(draft.arguments))
                self.calls[draft.index] = call
            self.emit(_call_end(draft.index, whole, call))

    def _close_section(self, reason: Reason, source: str) -> None:
        opener, noise, is_text = self.opener, self.noise, self.section_is_text
        self.opener, self.noise, self.in_section, self.section_is_text = "", "", False, False
        is_cut = reason == "truncated" and bool(self.cut or self.calls)
        if is_text:
            self.say(source)
        elif is_cut and begins(noise.lstrip(), self.format._call_openers):
            if (opener + noise).strip():
                self._set_aside(opener + noise)
        elif noise.strip():
            if reason == "explicit":
                self.broken.append(opener + noise + source)
            if opener or reason != "explicit":
                self.say(opener + noise + source)
        elif opener and reason != "explicit" and self.content.pieces:
            self.say(opener + noise)
        elif not self.format.trims:
            self._keep(self.content, self._blanks(self.content))

    def _blanks(self, prose: Prose) -> str:
        """Empty the gap, and return it without its markers."""
        gap, prose.gap = prose.gap, []
        return "".join([each for each in gap if each.isspace()])

    def _keep(self, prose: Prose, blanks: str) -> None:
        if blanks and prose.pieces:
            self.emit(prose.keep(blanks))
