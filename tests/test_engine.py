import copy
import inspect
import os
import pydoc
import subprocess
import sys
import weakref
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest
from staleness import stale_modules

import tagfeed
from tagfeed import bolt, chat, tokui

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


def python(script, **variables):
    environment = {**os.environ, "TAGFEED_PURE_PYTHON": "", **variables}
    return subprocess.run(
        [sys.executable, "-c", script], env=environment, text=True, capture_output=True, check=True
    )


def test_an_unasked_fallback_says_so_and_an_asked_one_does_not():
    assert "running as pure Python" in python(WITHOUT_EXTENSION + SHOW).stderr
    assert python(WITHOUT_EXTENSION + SHOW, TAGFEED_PURE_PYTHON="1").stderr == ""
    assert python(SHOW).stderr == ""


USE = """
import tagfeed
from tagfeed import bolt, chat, pure, tokui
for engine in (tagfeed, pure):
    assert engine.Parser(tagfeed.tags("a")).feed("<a>") == [tagfeed.Open("a")]
(action,) = bolt.actions('<boltArtifact id="a"><boltAction type="shell">ls</boltAction>')
assert isinstance(action, bolt.Action)
assert "Tea</h1>" in "".join(tokui.page(tokui.render("[h1 Tea]")))
assert chat.parse("<think>a</think>b", "Qwen/Qwen3-0.6B").content == "b"
print(tagfeed.ENGINE, pure.Parser is tagfeed.Parser)
"""
FORGET = """
import sys
for name in [name for name in sys.modules if name.startswith("tagfeed")]:
    del sys.modules[name]
"""


def test_a_second_import_works_as_the_first():
    script = "import tagfeed" + FORGET + USE + FORGET + USE
    assert python(script).stdout == "compiled False\n" * 2


def test_a_frozen_app_has_both_engines(tmp_path):
    pytest.importorskip("PyInstaller")
    (tmp_path / "app.py").write_text(USE)
    hooks = Path(tagfeed.__path__[0], "_pyinstaller")  # An install also names it in an entry point.
    unused = [f"--exclude-module={name}" for name in ("markdown_it", "pygments", "rich")]
    command = [sys.executable, "-m", "PyInstaller", f"--additional-hooks-dir={hooks}", *unused]
    subprocess.run([*command, "app.py"], cwd=tmp_path, check=True, capture_output=True)
    app = tmp_path / "dist" / "app" / "app"
    environment = {**os.environ, "TAGFEED_PURE_PYTHON": ""}
    assert subprocess.check_output(app, env=environment).split() == [b"compiled", b"False"]


def test_a_traceback_names_files_that_exist(engine):
    with pytest.raises(TypeError) as caught:
        engine.Parser(tagfeed.BOLT).feed(None)
    paths = [str(entry.path).replace(os.sep, "/") for entry in caught.traceback[1:]]
    assert paths
    for path in paths:
        assert Path(tagfeed.__path__[0], path.rpartition("tagfeed/")[2]).exists()


def test_an_edit_that_was_not_compiled_is_noticed(tmp_path):
    built = tmp_path / f"rule{EXTENSION_SUFFIXES[0]}"
    for age, path in enumerate([tmp_path / "rule.py", tmp_path / "rule.pxd", built]):
        path.touch()
        os.utime(path, (age, age))
    assert stale_modules(tmp_path, tmp_path) == []
    (tmp_path / "rule.py").touch()
    assert stale_modules(tmp_path, tmp_path) == ["rule"]


MODULES = [tagfeed, bolt, chat, tokui]
PUBLIC = {f"{m.__name__}.{name}": getattr(m, name) for m in MODULES for name in m.__all__}


@pytest.mark.parametrize(
    "name",
    [name for name, each in PUBLIC.items() if inspect.isclass(each) or inspect.isroutine(each)],
)
def test_everything_public_has_a_signature_and_help(name):
    methods = inspect.getmembers(PUBLIC[name], callable) if inspect.isclass(PUBLIC[name]) else []
    own = [method for key, method in methods if key[0] != "_" and key in vars(PUBLIC[name])]
    for each in [PUBLIC[name], *own]:
        assert inspect.signature(each) is not None
    assert PUBLIC[name].__doc__.strip().splitlines()[-1].strip() in pydoc.render_doc(PUBLIC[name])


def test_signatures_are_the_same_in_both_engines():
    script = """
import inspect, tagfeed
for module in (tagfeed, tagfeed.bolt, tagfeed.chat, tagfeed.tokui):
    for name in module.__all__:
        if inspect.isclass(each := getattr(module, name)) or inspect.isroutine(each):
            print(name, [(p.name, p.kind) for p in inspect.signature(each).parameters.values()])
"""
    assert python(script).stdout == python(script, TAGFEED_PURE_PYTHON="1").stdout


def test_objects_behave_alike_in_both_engines(engine):
    for each in (engine.Parser(tagfeed.BOLT), engine.TreeBuilder()):
        assert weakref.ref(each)() is each
        with pytest.raises(AttributeError):
            each.note = 1
        with pytest.raises(TypeError, match="pickle"):
            copy.copy(each)
