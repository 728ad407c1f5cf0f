"""Passes on the reasoning and the calls that an SDK gives in fields of their own."""

from typing import TYPE_CHECKING

from tagfeed._core.sdk import ChunkReader
from tagfeed.chat._coders import JsonCoder, is_json
from tagfeed.chat._model import Arguments, Draft

if TYPE_CHECKING:
    from tagfeed.chat._assembly import Assembly


class Fields:
    """The pieces of several calls may come in any order, so they all end with the reply."""

    def __init__(self) -> None:
        self.seen = False
        self._drafts: dict[int, Draft] = {}  # By the SDK's index.

    def drafts(self) -> list[Draft]:
        """Return the calls that have started and not ended."""
        return [draft for draft in self._drafts.values() if draft.index >= 0]

    def take(self, sink: "Assembly", chunks: ChunkReader) -> None:
        self.seen = True
        if sink.prose is not sink.reasoning:
            sink.heard = None  # No closer in the text can take these back.
        if reasoning := chunks.take_reasoning():
            sink.emit(sink.reasoning.keep(reasoning))
        for piece in chunks.take_calls():
            draft = self._drafts.setdefault(piece.index, Draft("", ""))
            draft.id, draft.name = draft.id or piece.id or "", draft.name or piece.name or ""
            if draft.name and draft.index < 0:
                sink.announce(draft)
                early, draft.arguments, draft.size = "".join(draft.arguments), [], 0
                self._add(sink, draft, early)
            self._add(sink, draft, piece.arguments)

    def end(self, sink: "Assembly") -> None:
        for key, draft in list(self._drafts.items()):
            # Some servers send no text for no arguments, but a cut call may have none yet.
            if not draft.size and not (sink.cut and len(self._drafts) == 1):
                self._add(sink, draft, "{}")
            text = "".join(draft.arguments)
            whole = draft.index >= 0 and is_json(text, dict)
            if whole:
                JsonCoder(sink.max_depth).read(text, 0)  # For its limit.
            else:
                sink.broken.append(draft.name + text)
            del self._drafts[key]
            if draft.index >= 0:
                sink.end_calls([draft], whole)

    def _add(self, sink: "Assembly", draft: Draft, text: str) -> None:
        draft.size += len(text)
        sink.check_size(draft.size)
        draft.arguments.append(text)
        if text and draft.index >= 0:
            sink.emit(Arguments(draft.index, text))
