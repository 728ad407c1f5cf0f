import inspect
import os
import subprocess
import sys

import pytest

import tagfeed
from tagfeed import bolt, tokui

SHOW = "import tagfeed; print(tagfeed.ENGINE, tagfeed.Parser is tagfeed.pure.Parser)"
WITHOUT_EXTENSION = "import sys; sys.modules['tagfeed._core.scan_angle'] = None; "


@pytest.mark.parametrize(
    ("variable", "script", "expected"),
    [
        ("", SHOW, "compiled False"),
        ("0", SHOW, "compiled False"),
        ("1", SHOW, "python True"),
        ("", WITHOUT_EXTENSION + SHOW, "python True"),
    ],
    ids=["default", "off", "forced", "missing"],
)
def test_which_engine_is_chosen(variable, script, expected):
    environment = {**os.environ, "TAGFEED_PURE_PYTHON": variable}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.strip() == expected


def test_every_public_function_has_a_signature_and_a_docstring():
    public = [getattr(module, name) for module in (tagfeed, bolt, tokui) for name in module.__all__]
    functions = list(filter(inspect.isroutine, public))
    assert tokui.render in functions
    for function in functions:
        assert inspect.signature(function) is not None
        assert function.__doc__
