import json
import os
import subprocess
from pathlib import Path

import pytest

from tagfeed import Node


def node_of(item):
    if isinstance(item, str):
        return item
    return Node(item["tag"], item["attrs"], item["content"], list(map(node_of, item["children"])))


@pytest.fixture(scope="session")
def checkout():
    if not os.environ.get("TAGFEED_TOKUI"):
        pytest.skip("TAGFEED_TOKUI does not name a checkout of TokUI")
    return Path(os.environ["TAGFEED_TOKUI"])


@pytest.fixture(scope="session")
def client(checkout):
    """A function from fragments to the tree that TokUI's own parser makes of them."""
    command = ["node", Path(__file__).with_name("client.mjs"), checkout]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def read(fragments):
            process.stdin.write(json.dumps(fragments).encode() + b"\n")
            process.stdin.flush()
            return list(map(node_of, json.loads(process.stdout.readline())))

        yield read
