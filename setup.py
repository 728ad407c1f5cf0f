"""Builds the compiled engine, and the README for PyPI. The rest is in pyproject.toml.

Each module with a .pxd beside it is compiled under its own name: from its .pyx if it has one,
and otherwise from its .py.

TAGFEED_BUILD chooses what happens: unset, the extension is built if it can be; "required", a
failure to build it is an error; "pure", it is left out, and the wheel is for any platform.
"""

import gc
import multiprocessing
import os
import re
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

MODE = os.environ.get("TAGFEED_BUILD", "")
SHARED = "tagfeed._cython"  # Cython's own support code, once for all the modules.
C_FILES = Path("build/c")
# Flags are chosen module by module, unless the user has chosen an optimisation or debugging.
TUNED = sys.platform != "win32" and not re.search(r"(^|\s)-[Og]", os.environ.get("CFLAGS", ""))
COLD = ("contexts", "vocabulary", "value_end", "_clean", "_draft", "_kinds", "_wrappers")

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # The .pxd files give the C types.
    "infer_types": True,
    "binding": False,  # Smaller and quicker. Modules with public defaults to show turn it on.
    "nonecheck": True,  # As in Python. The innermost modules, which never see None, turn it off.
    "embedsignature": True,
    "embedsignature.format": "clinic",
    "auto_pickle": False,
    "freethreading_compatible": True,
}


def flags_for(source: Path) -> dict[str, list[str]]:
    """The twins' loops need -O3 for vectors. What runs seldom is built small."""
    if not TUNED:
        return {}
    is_cold = source.stem in COLD or source.parent.name == "tokui"
    level = "-O3" if source.suffix == ".pyx" else "-Os" if is_cold else "-O2"
    return {"extra_compile_args": [level], "extra_link_args": ["-s"] * (sys.platform == "linux")}


def extensions() -> list[Extension]:
    from Cython.Build import cythonize

    gc.set_threshold(200_000)  # Cython otherwise spends a third of its time in the collector.
    if sys.platform == "linux":  # A worker that is not forked would run this script again.
        multiprocessing.set_start_method("fork", force=True)
    modules = [Extension(SHARED, [], **flags_for(Path()))]
    declared = list(Path("src").rglob("*.pxd"))
    # Cython overlooks some cimports, so a changed .pxd outdates all the C.
    changed = max(each.stat().st_mtime for each in declared)
    for c_file in list(C_FILES.rglob("*.c")):
        if c_file.stat().st_mtime < changed:
            c_file.unlink()
    for declarations in declared:
        sources = [declarations.with_suffix(suffix) for suffix in (".pyx", ".py")]
        name = ".".join(declarations.with_suffix("").parts[1:])
        if source := next(filter(Path.exists, sources), None):
            modules.append(Extension(name, [source.as_posix()], **flags_for(source)))
    return cythonize(
        modules,
        build_dir=str(C_FILES),
        include_path=["src"],
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SHARED,
        shared_utility_features_disabled=["MemoryView"],
        nthreads=os.cpu_count() if sys.platform == "linux" else 0,
        quiet=True,
    )


def description() -> str:
    """Return the README for PyPI, where a relative link would lead nowhere."""
    repository, commit = os.environ.get("GITHUB_REPOSITORY"), os.environ.get("GITHUB_SHA")

    def absolute(link: re.Match[str]) -> str:
        image, text, path = link.groups()
        if not (repository and commit):
            return "" if image else text
        view = "raw" if image else "blob"
        return f"{image}[{text}](https://github.com/{repository}/{view}/{commit}/{path})"

    readme = Path("README.md").read_text("utf-8")
    return re.sub(r"(!?)\[([^][]+)\]\((?!https:|#)([^()\s]+)\)", absolute, readme)


class BuildAllOrNone(build_ext):
    """The modules share C structs, so half an engine is of no use."""

    def run(self) -> None:
        self.parallel = self.parallel or os.cpu_count()
        self._remove_orphans()
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            if MODE == "required":
                raise
            self.warn(f"the extension did not build, so tagfeed will run as pure Python: {error}")
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
            self.extensions = []

    def _remove_orphans(self) -> None:
        """A module that is no longer compiled would go on shadowing its source."""
        root = Path("src" if self.inplace else self.build_lib)
        names = {extension.name for extension in self.extensions}
        for built in [*root.rglob("*.so"), *root.rglob("*.pyd")]:
            if ".".join(built.relative_to(root).parts).rsplit(".", 2)[0] not in names:
                built.unlink()


if MODE not in ("", "required", "pure"):
    sys.exit(f"TAGFEED_BUILD must be unset, 'required' or 'pure', not {MODE!r}")
# CFLAGS takes the place of Python's own flags. Those that the user gives come last, and so win.
os.environ["CFLAGS"] = (
    "-O2 -g0 -DNDEBUG -fwrapv -fno-plt -fno-asynchronous-unwind-tables "
    + os.environ.get("CFLAGS", "")
)
setup(
    ext_modules=[] if MODE == "pure" else extensions(),
    cmdclass={"build_ext": BuildAllOrNone},
    long_description=description(),
    long_description_content_type="text/markdown",
)
