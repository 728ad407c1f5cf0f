import subprocess

import pytest
from support import TAGFEED, needs_posix


@needs_posix
@pytest.mark.parametrize(("closing", "name"), [("<&-", "input"), ("</dev/null >&-", "output")])
def test_a_closed_standard_stream_gets_a_message(closing, name):
    command = ["sh", "-c", f'"$@" {closing}', "sh", *TAGFEED, "parse", "--tag", "think"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert done.stderr.startswith(f"tagfeed: standard {name} is closed")
    assert done.stderr.count("\n") == 1
