"""Compiling a bundle's Python sources and building its parsers in advance, so that browsers start it faster.

This module is run by Pyodide under Node.js while the bundle is made. The installed Python cannot do the work,
because bytecode can be read only by the Python version that wrote it.
"""

import importlib.util
import marshal
import sys
import warnings
import zipfile
from pathlib import Path

# The header of a .pyc file that Python loads without comparing it with a source file.
_UNCHECKED = importlib.util.MAGIC_NUMBER + b"\1\0\0\0" + bytes(8)


def _rewrite(path: Path, more: dict[str, bytes]) -> None:
    """Replace the Python sources in a zip by bytecode, and add the files in `more`."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | more
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive,
        warnings.catch_warnings(action="ignore"),
    ):
        for name, content in members.items():
            if name.endswith(".py"):
                code = compile(content, name, "exec", dont_inherit=True, optimize=2)
                name, content = f"{name}c", _UNCHECKED + marshal.dumps(code)
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def precompile(folder: str) -> None:
    """Compile the zips in a bundle's folder, and add the cached parsers to program.zip.

    The example event is opened first, as a check that the bundle works.
    """
    from abandekit.hosting.in_browser import start
    from abandekit.notation.grammar import START_RULES, parser

    service = start("Example")
    for call in ("example", "look"):
        if (reply := service.reply(call, "{}")).startswith('{"error"'):
            sys.exit(reply)
    for grammar in START_RULES:
        parser(grammar)
    home = Path.home()
    cache = {path.relative_to(home).as_posix(): path.read_bytes() for path in home.rglob("*.tables")}
    for path in Path(folder).glob("*.zip"):
        _rewrite(path, cache if path.name == "program.zip" else {})
