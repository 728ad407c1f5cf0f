"""`stream` and `astream`, and the user's callbacks."""

import asyncio
import json
import threading
from itertools import groupby

import pytest
from support import action, artifact, eventually, needs_posix, pieces

from tagfeed import bolt


def workspace_with(runner=None, **options):
    return bolt.Workspace(bolt.MemoryStore(), run=runner is not None, runner=runner, **options)


async def arriving(chunks):
    for chunk in chunks:
        yield chunk


def plainly(workspace, chunks):
    return workspace.stream(chunks)


def on_a_loop(workspace, chunks):
    """Read `astream` one update at a time, and give the loop every chance to run ahead."""

    async def following():
        for _ in range(50):
            await asyncio.sleep(0)
        return await anext(updates, None)

    updates = workspace.astream(arriving(chunks))
    with asyncio.Runner() as runner:
        try:
            yield from iter(lambda: runner.run(following()), None)
        finally:
            runner.get_loop().run_until_complete(updates.aclose())


both = pytest.mark.parametrize("read", [plainly, on_a_loop])


def joined(updates):
    for _, run in groupby(updates, lambda each: {**each, "text": None}):
        first, *rest = run
        if "text" in first:
            first["text"] += "".join(each["text"] for each in rest)
        yield tuple(first.values())


@both
@pytest.mark.parametrize("size", [1, 1000])
def test_updates_come_in_order_and_are_json(read, size):
    reply = "<think>Hm</think>Hi" + artifact(action("x", path="./a"), action("ls", "shell")) + "Bye"
    updates = list(read(workspace_with(), pieces(reply, size)))
    assert json.loads(json.dumps(updates)) == updates
    assert list(joined(updates)) == [
        ("reasoning", "Hm"),
        ("text", "Hi"),
        ("artifact", "demo", "Demo"),
        ("action", 0, "file", "a", {"type": "file", "filePath": "./a"}),
        ("body", 0, "x"),
        ("status", 0, "running", "", "", []),
        ("status", 0, "complete", "", "", ["a"]),
        ("action", 1, "shell", None, {"type": "shell"}),
        ("body", 1, "ls"),
        ("status", 1, "skipped", "commands are not allowed to run", "", []),
        ("artifact-end", "demo", "Demo"),
        ("text", "Bye"),
        ("done", True, ""),
    ]


@both
def test_an_error_comes_after_done(read):
    def source():
        yield artifact(action("cut here"))[:-33]
        raise ConnectionError

    updates = []
    with pytest.raises(ConnectionError):
        updates.extend(read(workspace_with(), source()))
    assert "cut-off" in [each.get("code") for each in updates]
    assert [each["status"] for each in updates if "status" in each] == ["failed"]
    assert updates[-1] == {"type": "done", "ok": False, "error": "ConnectionError"}


@both
def test_a_slow_reader_holds_back_the_model(read):
    source = iter(["word "] * 10_000)
    updates = read(workspace_with(), source)
    for _ in range(5):
        next(updates)
    assert len(list(source)) > 9_950
    updates.close()


@both
def test_a_slow_reader_holds_back_a_command_and_loses_none_of_its_output(read):
    written = []

    def runner(command):
        for number in range(200):
            command.write(f"{number}\n")
            written.append(number)

    shown = []
    for update in read(workspace_with(runner), [artifact(action("count", "shell"))]):
        if update["type"] == "output":
            shown.append(int(update["text"]))
            assert len(written) < len(shown) + 20
    assert shown == list(range(200))


@needs_posix
def test_all_that_a_real_command_prints_comes_before_its_status(tmp_path):
    with bolt.Workspace(tmp_path, run=True) as workspace:
        *_, output, status, _ = joined(
            each
            for each in workspace.stream(artifact(action("seq 300000", "shell")))
            if each["type"] != "artifact-end"
        )
    assert (output[2].split(), status[2]) == ([str(n + 1) for n in range(300_000)], "complete")


@both
def test_a_reader_that_goes_away_stops_the_command_and_the_model(read):
    def runner(command):
        while not command.stop.is_set():
            command.write("more\n")

    workspace = workspace_with(runner)
    updates = read(workspace, [artifact(action("flood", "shell"), action("x"))])
    while next(updates)["type"] != "output" or len(workspace.results) < 2:
        pass
    updates.close()
    assert [result.status for result in workspace.results] == ["failed", "skipped"]
    assert workspace.store.files == {}


def test_a_source_that_fails_to_close_still_stops_the_command():
    def source():
        try:
            yield from [artifact(action("wait", "shell")), "Bye"]
        finally:
            raise OSError

    workspace = workspace_with(lambda command: command.write("begun") or command.stop.wait(30))
    updates = workspace.stream(source())
    while next(updates)["type"] != "artifact-end":
        pass
    with pytest.raises(OSError):
        updates.close()
    assert workspace.results[0].status in ("failed", "skipped")


@pytest.mark.parametrize("runner", [None, lambda command: 0])
def test_a_cancelled_reader_closes_the_source_and_drops_the_open_action(runner):
    waiting, closed = asyncio.Event(), []

    async def silent():
        try:
            yield artifact(action("a", path="a"), action("half", path="b"))[:-33]
            waiting.set()
            await asyncio.Event().wait()
        finally:
            closed.append(True)

    async def main():
        task = asyncio.create_task(workspace.aapply(silent()))
        await waiting.wait()
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled()

    workspace = workspace_with(runner)
    asyncio.run(main())
    assert (closed, workspace.store.files) == ([True], {"a": "a\n"})
    assert [each.code for each in workspace.results] == ["", "stopped"]


def test_a_dropped_async_stream_stops_the_command_and_closes_the_source():
    stopped, closed = threading.Event(), asyncio.Event()

    def runner(command):
        command.write("begun")
        if command.stop.wait(30):
            stopped.set()

    async def silent():
        try:
            yield artifact(action("wait", "shell"))
            await asyncio.Event().wait()
        finally:
            closed.set()

    async def main():
        async for update in workspace_with(runner).astream(silent()):
            if update["type"] == "output":  # It comes while the model says nothing.
                break
        await asyncio.wait_for(closed.wait(), 30)
        assert await asyncio.to_thread(stopped.wait, 30)

    asyncio.run(main())


@both
def test_a_server_outlives_a_reader_that_stops_at_done(read):
    def runner(command):
        command.write("Local: http://localhost:5173/\n")
        command.stop.wait(30)

    with workspace_with(runner) as workspace:
        updates = read(workspace, [artifact(action("npm run dev", "shell"))])
        seen = [next(updates)]
        while seen[-1]["type"] != "done":
            seen.append(next(updates))
        updates.close()
        assert seen[-2]["url"] == "http://localhost:5173/"
        assert workspace.results[0].status == "running"


@both
def test_closing_the_workspace_from_the_readers_loop_ends_the_reply(read):
    def runner(command):
        while not command.stop.is_set():
            command.write("more\n")

    workspace = workspace_with(runner)
    for update in read(workspace, [artifact(action("flood", "shell"))]):
        if update["type"] == "output":
            workspace.close()
    assert update == {"type": "done", "ok": False, "error": ""}


def test_two_replies_at_once_keep_their_own_results():
    async def slowly(name):
        for chunk in pieces(artifact(*(action("x", path=f"{name}{n}") for n in range(3))), 7):
            yield await asyncio.sleep(0, chunk)

    async def main():
        both = await asyncio.gather(*(workspace.aapply(slowly(name)) for name in "ab"))
        paths = [[result.action.path for result in results] for results in both]
        assert paths == [["a0", "a1", "a2"], ["b0", "b1", "b2"]]
        assert workspace.results in both

    workspace = workspace_with()
    asyncio.run(main())


def test_on_change_gets_results_that_stay_as_they_were():
    seen = []
    workspace = workspace_with(on_change=seen.append)
    workspace.apply(artifact(action("x")))
    asyncio.run(workspace.aapply(artifact(action("y"))))
    assert [each.status for each in seen] == ["pending", "pending", "running", "complete"] * 2


async def handler(action, job):
    await asyncio.sleep(0)
    job.print("handled")
    await asyncio.to_thread(job.write, "made", b"x")


async def runner(command):
    await asyncio.sleep(0)
    command.write("ran")
    return 3


ASYNC_TYPE = {"mine": bolt.ActionType("mine", handler, "")}
USES_BOTH = artifact(action("", "mine"), action("ls", "shell"))


def test_async_callbacks_are_awaited():
    seen = []

    async def on_change(result):
        await asyncio.sleep(0)
        seen.append((result.status, result.output))

    workspace = workspace_with(runner, types=ASYNC_TYPE, on_change=on_change)
    asyncio.run(workspace.aapply(USES_BOTH))
    assert seen.index(("complete", "handled")) < seen.index(("failed", "ran")) == len(seen) - 1
    assert workspace.store.files == {"made": "x"}


@pytest.mark.filterwarnings("error")
def test_apply_refuses_async_callbacks():
    for each, name in [(action("", "mine"), "handler"), (action("ls", "shell"), "runner")]:
        (result,) = workspace_with(runner, types=ASYNC_TYPE).apply(artifact(each))
        assert result.status == "failed"
        assert f"the {name} is async: use aapply" in result.reason
    with pytest.raises(TypeError, match="on_change is async: use aapply"):
        workspace_with(on_change=lambda _: asyncio.sleep(0)).apply(USES_BOTH)


@pytest.mark.parametrize("status", ["pending", "complete"])
def test_an_error_in_on_change_reaches_the_caller(status):
    workspace = workspace_with(on_change=lambda result: result.status == status and 1 / 0)
    with pytest.raises(ZeroDivisionError):
        workspace.apply(artifact(action("x")))
    with pytest.raises(ZeroDivisionError):
        asyncio.run(workspace.aapply(artifact(action("y"))))


@pytest.mark.parametrize("closing", ["close", "aclose"])
def test_an_async_runner_that_ignores_stop_is_cancelled(closing):
    cancelled, seen = asyncio.Event(), []

    async def serve(command):
        try:
            command.write("http://localhost:3000\n")
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    async def on_change(result):
        seen.append(result.status)

    async def main():
        workspace = workspace_with(serve, on_change=on_change)
        await workspace.aapply(artifact(action("serve", "start")))
        if closing == "close":
            workspace.close()
        await workspace.aclose()
        assert seen[-1] == "complete"
        await asyncio.wait_for(cancelled.wait(), 30)

    asyncio.run(main())


def test_no_thread_is_left_between_replies():
    before = set(threading.enumerate())
    workspace = workspace_with()
    workspace.apply(artifact(action("x")))
    eventually(lambda: set(threading.enumerate()) <= before)


@pytest.mark.parametrize(("extra", "status"), [(' filePath="a.js"', "failed"), ("", "skipped")])
def test_an_unknown_type_fails_only_if_it_names_a_file(extra, status):
    with bolt.Workspace(bolt.MemoryStore({})) as workspace:
        updates = list(workspace.stream(artifact(action("a();", "create", extra=extra))))
    assert [each["status"] for each in updates if each["type"] == "status"][-1] == status
    assert updates[-1]["ok"] == (not extra)
