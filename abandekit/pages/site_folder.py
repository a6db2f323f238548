"""Putting a site into a folder that may hold other people's files."""

import hashlib
import re
from pathlib import Path

from abandekit.errors import WriteError
from abandekit.files import make_folder, write_file
from abandekit.pages.page import GENERATOR

# A line for each page that was written: its SHA-256 and its path.
MANIFEST = ".abandekit-pages"
_ENTRY = re.compile(r"(?m)^([0-9a-f]{64})  (games/[0-9]+\.html)$")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise WriteError(f"cannot write {path}: {error.strerror}") from error


def write_site(folder: Path, pages: dict[str, bytes]) -> None:
    """Replace only pages of an earlier site, and remove only those that are unused and unchanged."""
    for name in pages:
        old = _content(folder / name)
        if old is not None and GENERATOR.encode() not in old:
            raise WriteError(
                f"{folder / name} was not written by abandekit; move it, or publish to another folder"
            )
    earlier = _ENTRY.findall((_content(folder / MANIFEST) or b"").decode(errors="replace"))
    for name, content in pages.items():
        make_folder((folder / name).parent)
        write_file(folder / name, content)
    for digest, name in earlier:
        if name not in pages and _digest(_content(folder / name) or b"") == digest:
            (folder / name).unlink()
    write_file(folder / MANIFEST, "".join(f"{_digest(content)}  {name}\n" for name, content in pages.items()))
