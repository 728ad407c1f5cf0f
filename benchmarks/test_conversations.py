"""The time and memory of 1,000 conversations at once, each with its files in memory."""

import asyncio
import gc
import json
import time
import tracemalloc
from pathlib import Path

from tagfeed import bolt

COUNT = 1000
REPLY = (Path(__file__).parent.parent / "examples" / "bolt-server" / "reply-1.txt").read_text(
    "utf-8"
)


async def model(number):
    """Yield four characters at a time, and let every other conversation have a turn between."""
    text = REPLY.replace('"tip-calculator"', f'"app-{number}"')
    for start in range(0, len(text), 4):
        yield await asyncio.sleep(0, text[start : start + 4])


async def converse(number):
    workspace = bolt.Workspace(bolt.MemoryStore())
    async for update in workspace.astream(model(number)):
        json.dumps(update)
    assert update["ok"]
    return workspace


async def all_at_once():
    return await asyncio.gather(*map(converse, range(COUNT)))


def test_conversations(results):
    seconds = []
    for _ in range(2):
        start = time.process_time()
        workspaces = asyncio.run(all_at_once())
        seconds.append(time.process_time() - start)
    names = [json.loads(each.store.files["package.json"])["name"] for each in workspaces]
    assert names == [f"app-{number}" for number in range(COUNT)]

    tracemalloc.start()
    workspaces = asyncio.run(all_at_once())
    gc.collect()
    idle, peak = (size / COUNT / 1000 for size in tracemalloc.get_traced_memory())
    tracemalloc.stop()
    results.notes.append(
        f"{COUNT:,} conversations at once, each applying a reply of {len(REPLY):,} characters in "
        f"chunks of 4, take {min(seconds) / COUNT * 1000:.1f} ms of processor time each. Each "
        f"holds {peak:.0f} kB at the peak, and {idle:.0f} kB between turns, with its files."
    )
