"""Chooses between the compiled modules and their Python sources.

A compiled module has the name of its source, and shadows it. `SourceFinder` is the way back.
"""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ExtensionFileLoader, FileFinder, ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Literal


class SourceFinder:
    """Finds the modules inside one package as `.py` files, whatever is built beside them."""

    def __init__(self, package: str) -> None:
        self.prefix = package + "."

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not path or not name.startswith(self.prefix):
            return None
        spec = FileFinder(path[0], (SourceFileLoader, [".py"])).find_spec(name)
        return spec if spec and spec.loader else None


def _restore(package: ModuleType) -> None:
    for module in list(vars(package).values()):
        if isinstance(module, ModuleType) and module.__name__.startswith(package.__name__ + "."):
            sys.modules[module.__name__] = module
            _restore(module)


def _load_extension() -> None:
    package = sys.modules["tagfeed"]
    core = import_module("tagfeed._core.buffer")
    if not isinstance(core.__loader__, ExtensionFileLoader):
        raise ImportError("it was not built, perhaps for want of a C compiler")
    # A compiled module runs once in a process, and keeps the classes that it imported then. So
    # if tagfeed is dropped from sys.modules and imported again, it gets its first modules back.
    earlier, vars(core)["package"] = vars(core).get("package", package), package
    _restore(earlier)
    for name, module in vars(earlier).items():
        if isinstance(module, ModuleType):
            vars(package).setdefault(name, module)
    import_module("tagfeed._core.parser")


def _choose() -> Literal["compiled", "python"]:
    if os.environ.get("TAGFEED_PURE_PYTHON", "") in ("", "0"):
        try:
            _load_extension()
        except ImportError as error:
            # pip hides what a build prints, so this is the first place where a user can learn it.
            import_module("logging").getLogger("tagfeed").warning(
                "tagfeed is running as pure Python, which is many times slower, because its "
                "extension did not load: %s. Set TAGFEED_PURE_PYTHON=1 if you mean that.",
                error,
            )
        else:
            return "compiled"
    for name in [name for name in sys.modules if name.startswith("tagfeed._core")]:
        del sys.modules[name]
    sys.meta_path.insert(0, SourceFinder("tagfeed"))
    return "python"


ENGINE = _choose()
