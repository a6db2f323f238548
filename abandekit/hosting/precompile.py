"""Run by Pyodide while a bundle is made, so that no browser has to compile the sources or build the parsers."""

import importlib.util
import marshal
import sys
import warnings
import zipfile
from pathlib import Path

# Flags and hash of a .pyc file that is not checked against a source.
_UNCHECKED = importlib.util.MAGIC_NUMBER + b"\1\0\0\0" + bytes(8)


def _rewrite(path: Path, more: dict[str, bytes]) -> None:
    """Put bytecode in the place of a zip's sources."""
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
    """Rewrite the zips of a bundle. Checking the example first fills the cache, and shows that all parts fit."""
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
