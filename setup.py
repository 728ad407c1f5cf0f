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
SOURCE = Path("src")
STAGE = Path("build/stage")

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # The .pxd files give the C types.
    "infer_types": True,
    "embedsignature": True,
    "embedsignature.format": "clinic",
    "auto_pickle": False,
    "freethreading_compatible": True,
}
# These use only objects that `reading` has set up, so they need no checks for None.
INNER = ("nesting", "nest_angle", "nest_bracket", "parser", "sink", "terms", "words")


def directives_for(path: Path) -> dict[str, object]:
    return DIRECTIVES | {
        # In a shared module, None where an object is due must raise, as it does in Python.
        "nonecheck": path.suffix == ".py" and path.stem not in INNER,
        # Plain C methods are quicker to call, but only bound functions show named defaults.
        "binding": path.stem in ("reader", "relay", "renderer"),
    }


def source_of(declarations: Path) -> Path | None:
    """Find the module that a .pxd declares: a Cython twin, or a shared Python module."""
    package, name = declarations.parent.parent, declarations.stem
    places = [
        declarations.with_suffix(".pyx"),
        package / f"_core/{name}.py",
        package / f"_{name}.py",
        package / f"{name}.py",
    ]
    return next((place for place in places if place.exists()), None)


def stage(declarations: list[Path]) -> list[Path]:
    """Put each module beside its .pxd, where Cython looks for it, and return the copies."""
    copies = []
    for path in declarations:
        staged = STAGE / path.relative_to(SOURCE)
        staged.parent.mkdir(parents=True, exist_ok=True)
        for package in staged.relative_to(STAGE).parents[:-1]:
            (STAGE / package / "__init__.py").touch()
        shutil.copy2(path, staged)
        if source := source_of(path):
            # A relative import means "from the same engine", so it must lead to a compiled module.
            code = re.sub(rb"(?m)^from \._", b"from .", source.read_bytes())
            copies.append(staged.with_suffix(source.suffix))
            copies[-1].write_bytes(re.sub(rb"(?m)^from \.\._core", b"from ..._native", code))
            shutil.copystat(source, copies[-1])
    return copies


def extensions() -> list[Extension]:
    from Cython.Build import cythonize

    flags = [] if sys.platform == "win32" or "CFLAGS" in os.environ else ["-O3", "-g0", "-fno-plt"]
    declarations = sorted(SOURCE.glob("**/_native/*.pxd"))
    changed = max(path.stat().st_mtime for path in declarations)
    modules = []
    for path in stage(declarations):
        name = ".".join(path.relative_to(STAGE).with_suffix("").parts)
        c_file = path.with_suffix(".c")
        modules += cythonize(
            Extension(name, [path.as_posix()], extra_compile_args=flags),
            compiler_directives=directives_for(path),
            include_path=[str(STAGE)],
            force=c_file.exists() and c_file.stat().st_mtime < changed,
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
