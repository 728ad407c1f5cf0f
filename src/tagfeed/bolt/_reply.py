"""One reply being applied: its steps come in, its actions run in order, and updates go out."""

import threading
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace

from tagfeed._errors import past_limit
from tagfeed._events import Notice
from tagfeed.bolt import _steps
from tagfeed.bolt._bridge import Bridge, Channel
from tagfeed.bolt._files import Files
from tagfeed.bolt._jobs import Job, Result, Shell, stop_jobs
from tagfeed.bolt._listener import Listener
from tagfeed.bolt._model import Action, QuickAction
from tagfeed.bolt._paths import shown_path
from tagfeed.bolt._types import ActionType
from tagfeed.bolt._updates import DoneUpdate, Update

# The notices after which part of the reply may be missing.
FAILING_NOTICES = ("cut-off", "lost-action")
STOPPED = "the workspace was stopped"


@dataclass(frozen=True, slots=True)
class Rules:
    """What a workspace does with each reply."""

    types: Mapping[str, ActionType]
    shell: Shell
    run: bool
    max_actions: int
    max_total: int


class Reply:
    """`take` is for whoever reads the model's stream, and never blocks. A thread does the work.

    The channel carries updates if `streaming`, and on a loop, the results for `on_change`.
    """

    def __init__(
        self,
        owner: object,
        rules: Rules,
        files: Files,
        bridge: Bridge,
        streaming: bool,
        listener: Listener | None,
    ) -> None:
        self.files = files
        self.bridge = bridge
        self.channel: Channel[Update | Result] = Channel(bridge.loop)
        self.results: list[Result] = []
        self.notices: list[Notice] = []
        self.error: BaseException | None = None  # The first from the source, a limit or on_change.
        self._owner = owner  # A workspace is not collected while one of its servers runs.
        self._rules = rules
        self._streaming = streaming
        self._listener = listener
        self._jobs: list[Job] = []
        self._room = rules.max_total
        self._damaged = False
        self._failed = False
        self._stopped = False
        self._hold = ""  # Why the commands that arrive from now on are not to run.
        self._queue: deque[tuple[Job, str]] = deque()
        self._queueing = threading.Lock()
        self._worker: threading.Thread | None = None
        self._queued = 0
        self._finished = 0
        self._last_command = 0

    def take(self, step: _steps.Step) -> Update | None:
        """Act on a step. Most are mere text, whose update is returned, to spare it the channel."""
        if self.error is not None:
            raise self.error
        if type(step) is _steps.Body:
            self._room -= len(step.text)
            if self._room < 0:
                most = self._rules.max_total
                raise past_limit("max_total", most, "the reply's actions are too long")
            if self._listener is not None:
                self.results[-1].add_body(step.text)
                self._listener.tell(self, self.results[-1].copy())
            if self._streaming:
                return {"type": "body", "index": len(self.results) - 1, "text": step.text}
        elif type(step) is _steps.Prose:
            if self._streaming:
                return {"type": "text", "text": step.text}
        elif type(step) is _steps.Reasoning:
            if self._streaming and not step.markup:
                return {"type": "reasoning", "text": step.text}
        else:
            self._take_tag(step)
        return None

    def _take_tag(self, step: _steps.Step) -> None:
        match step:
            case _steps.ArtifactStart(artifact=artifact):
                self._send({"type": "artifact", "id": artifact.id, "title": artifact.title})
            case _steps.ArtifactEnd(artifact=artifact):
                self._send({"type": "artifact-end", "id": artifact.id, "title": artifact.title})
            case _steps.ActionStart(action=action):
                self._open(action)
            case _steps.ActionEnd(action=action):
                self._submit(action)
            case QuickAction(type=kind, label=label, attrs=attrs):
                self._send(
                    {"type": "quick-action", "kind": kind, "label": label, "attrs": {**attrs}}
                )
            case Notice():
                self._note(step)

    def fail(self, error: BaseException) -> None:
        self.error = self.error or error

    def raise_error(self) -> None:
        if self.error is not None:
            raise self.error

    def end(self) -> None:
        """No more steps will come. What arrived whole is still applied."""
        if self._queued < len(self._jobs):  # Reading stopped in the middle of an action.
            self._submit(replace(self.results[-1].action, complete=False))

    def close(self) -> None:
        """Its reader has gone."""
        for item in self.channel.close():
            if isinstance(item, Result) and self._listener is not None:
                self._listener.tell(self, item)

    def may_read_on(self) -> bool:
        """A file is stored before the next chunk is read, unless it is queued behind a command."""
        return self._finished == self._queued or self._finished < self._last_command

    def is_idle(self) -> bool:
        return self._finished == self._queued

    def summary(self) -> DoneUpdate:
        ok = not (self._failed or self._damaged or self._stopped or self.error)
        return {"type": "done", "ok": ok, "error": type(self.error).__name__ if self.error else ""}

    def stop(self) -> None:
        """Stop its commands and servers, and skip what has not begun."""
        self._stopped = True
        for job in self._jobs.copy():
            job.stop(STOPPED)

    def join(self) -> None:
        """Wait for `stop` to take effect."""
        self.bridge.block()
        if self._worker is not threading.current_thread():
            self.channel.wait(self.is_idle)
        stop_jobs(self._jobs.copy(), STOPPED)

    def report_status(self, result: Result) -> None:
        self._failed = self._failed or result.status == "failed"
        update: Update = {
            "type": "status",
            "index": result.index,
            "status": result.status,
            "reason": result.reason,
            "url": result.url,
            "changed": list(result.changed),
        }
        self._send(update, result)

    def report_output(self, result: Result, text: str) -> int:
        self._send({"type": "output", "index": result.index, "text": text}, result)
        return self.channel.added

    def _send(self, update: Update, changed: Result | None = None) -> None:
        if changed is not None and self._listener is not None:
            self._listener.tell(self, changed.copy())
        if self._streaming:
            self.channel.put(update)

    def _note(self, notice: Notice) -> None:
        is_first_damage = notice.code in FAILING_NOTICES and not self._damaged
        if is_first_damage:
            self._damaged = True
            self._hold = "part of the reply was cut off or could not be read"
        if len(self.notices) < self._rules.max_actions or is_first_damage:
            self.notices.append(notice)
            self._send({"type": "notice", "code": notice.code, "message": notice.message})

    def _open(self, action: Action) -> None:
        index, most = len(self.results), self._rules.max_actions
        if index == most:
            raise past_limit("max_actions", most, "the reply has too many actions")
        result = Result(action, index=index)
        self.results.append(result)
        self._jobs.append(Job(result, self, self._rules.shell))
        update: Update = {
            "type": "action",
            "index": index,
            "kind": action.type,
            "path": shown_path(action.path),
            "attrs": {**action.attrs},
        }
        self._send(update, result)

    def _submit(self, action: Action) -> None:
        job = self._jobs[-1]
        job.result.action, job.result.tail = action, ""
        kind = self._rules.types.get(action.type)
        with self._queueing:
            self._queue.append((job, self._hold))
            self._queued += 1
            if self._worker is None:
                self._worker = threading.Thread(target=self._work, name="tagfeed", daemon=True)
                self._worker.start()
        if kind is not None and kind.command and self._rules.run:
            self._last_command = self._queued

    def _work(self) -> None:
        """Carry out what is queued, and exit: a conversation that is waiting holds no thread."""
        while True:
            with self._queueing:
                if not self._queue:
                    self._worker = None
                    return
                job, hold = self._queue.popleft()
            try:
                self._carry_out(job, hold)
            except BaseException as error:  # Such as a handler's SystemExit.
                self.fail(error)
                self.stop()
            self._finished += 1
            self.channel.wake()

    def _carry_out(self, job: Job, hold: str) -> None:
        action = job.result.action
        kind = self._rules.types.get(action.type)
        if self._stopped:
            job.settle("skipped", STOPPED, "stopped")
        elif not action.complete:
            job.settle("failed", f"incomplete: {action.reason}", "incomplete")
        elif not action.type:
            job.settle("failed", "the action has no type")
        elif kind is None:
            reason = f"no handler is registered for the type {action.type!r}"
            job.settle("failed" if action.path else "skipped", reason, "unknown-type")
        elif missing := kind.missing(action):
            job.settle("failed", f"the action has no {missing[0]}")
        elif self.files.dry_run and not kind.previews:
            job.settle("skipped", "dry run", "dry-run")
        elif kind.command and not self._rules.run:
            job.settle("skipped", "commands are not allowed to run", "not-allowed")
        elif kind.command and (self._failed or hold):
            job.settle("skipped", "an earlier action failed" if self._failed else hold, "blocked")
        else:
            job.carry_out(kind.handler)
