"""Builds the compiled engine. Everything else is in pyproject.toml.

TAGFEED_BUILD chooses what happens: unset, the extension is built if it can be; "required", a
failure to build it is an error; "pure", it is left out, and the wheel is for any platform.
"""

import os
import re
import shutil
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

MODE = os.environ.get("TAGFEED_BUILD", "")
PACKAGE = Path("src/tagfeed")
NATIVE = PACKAGE / "_native"
STAGE = Path("build/stage")

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # The .pxd files give the C types.
    "infer_types": True,
    "binding": False,  # Plain C methods are the quickest to call.
    "embedsignature": True,
    "embedsignature.format": "clinic",
    "auto_pickle": False,
    "freethreading_compatible": True,
}


def shared_source(name: str) -> Path:
    """Find the Python module that a .pxd in _native declares, as `tagfeed._engine` names it."""
    (source,) = [*PACKAGE.glob(f"_core/{name}.py"), *PACKAGE.glob(f"*/_{name}.py")]
    return source


def stage() -> list[Path]:
    """Put each shared module beside its .pxd, where Cython looks for it. Return the sources."""
    target = STAGE / "tagfeed" / "_native"
    target.mkdir(parents=True, exist_ok=True)
    (target.parent / "__init__.py").touch()
    sources = list(NATIVE.glob("*.pyx"))
    declared = {path.stem for path in NATIVE.glob("*.pxd")} - {"chars"}
    sources += map(shared_source, declared - {path.stem for path in sources})
    for path in [NATIVE / "__init__.py", *NATIVE.glob("*.pxd")]:
        shutil.copy2(path, target)
    for path in sources:
        copy = target / path.name.lstrip("_")
        # Here every module of the engine is a sibling, whichever package it came from.
        code = re.sub(rb"(?m)^from (\.\._core\.?|\._)", b"from .", path.read_bytes())
        copy.write_bytes(code)
        shutil.copystat(path, copy)
    return sorted(target / path.name.lstrip("_") for path in sources)


def extensions() -> list[Extension]:
    from Cython.Build import cythonize

    flags = [] if sys.platform == "win32" or "CFLAGS" in os.environ else ["-O3", "-g0"]
    declarations_changed = max(path.stat().st_mtime for path in NATIVE.glob("*.pxd"))
    modules = []
    for path in stage():
        c_file = path.with_suffix(".c")
        modules += cythonize(
            Extension(f"tagfeed._native.{path.stem}", [path.as_posix()], extra_compile_args=flags),
            # In a shared module, None where an object is due must raise, as it does in Python.
            compiler_directives=DIRECTIVES | {"nonecheck": path.suffix == ".py"},
            include_path=[str(STAGE)],
            force=c_file.exists() and c_file.stat().st_mtime < declarations_changed,
            quiet=True,
        )
    return modules


class BuildAllOrNone(build_ext):
    """The modules share C structs, so half an engine is of no use."""

    def run(self) -> None:
        self.parallel = self.parallel or os.cpu_count()
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            if MODE == "required":
                raise
            self.warn(f"the extension did not build, so tagfeed will run as pure Python: {error}")
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
            self.extensions = []


if MODE not in ("", "required", "pure"):
    sys.exit(f"TAGFEED_BUILD must be unset, 'required' or 'pure', not {MODE!r}")
setup(ext_modules=[] if MODE == "pure" else extensions(), cmdclass={"build_ext": BuildAllOrNone})
