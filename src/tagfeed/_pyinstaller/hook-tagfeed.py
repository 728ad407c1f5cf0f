"""PyInstaller cannot see what compiled modules import, and `tagfeed.pure` needs their sources."""

from PyInstaller.utils import hooks

hiddenimports = hooks.collect_submodules(
    "tagfeed", lambda name: not name.startswith(("tagfeed._cli", "tagfeed._py", "tagfeed.__"))
)
datas = hooks.collect_data_files("tagfeed", include_py_files=True)
