"""Putting a site into a folder that may hold other people's files."""

from collections.abc import Callable
from pathlib import Path

from abandekit import manifest
from abandekit.errors import WriteError
from abandekit.files import make_folder, write_file
from abandekit.pages.page import GENERATOR


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise WriteError(f"cannot write {path}: {error.strerror}") from error


def write_site(folder: Path, texts: dict[str, str], forward: Callable[[str], str | None]) -> None:
    """Replace only files of an earlier site, and remove only those that are unused and unchanged.

    `forward` gives the page that takes the place of an unused one, if its game has moved.
    """
    files = {name: text.encode(errors="replace") for name, text in texts.items()}
    earlier = manifest.listed_in(folder)
    for name, content in files.items():
        old = _content(folder / name)
        if old not in (None, content) and not _is_ours(name, old or b"", earlier):
            raise WriteError(
                f"{folder / name} was not written by abandekit; move it, or publish to another folder"
            )
    unused = []
    for name, digest in earlier.items():
        if name in files or (old := _content(folder / name)) is None or manifest.digest(old) != digest:
            continue
        if name.startswith("games/") and (page := forward(old.decode(errors="replace"))):
            files[name] = page.encode(errors="replace")
        else:
            unused.append(name)
    make_folder(folder)
    listed = {name: digest for name, digest in earlier.items() if name in files or name in unused}
    try:
        for name, content in files.items():
            make_folder((folder / name).parent)
            write_file(folder / name, content)
            listed[name] = manifest.digest(content)
        for name in unused:
            _remove(folder / name)
            del listed[name]
    finally:
        # Also after a file that is open in Excel, or those written so far would pass for the user's.
        write_file(folder / manifest.NAME, manifest.text_of(dict(sorted(listed.items()))))


def _remove(path: Path) -> None:
    try:
        path.unlink()
    except OSError as error:
        raise WriteError(f"cannot remove {path}: {error.strerror}") from error


def _is_ours(name: str, content: bytes, earlier: dict[str, str]) -> bool:
    if name.endswith(".html"):
        return GENERATOR.encode() in content
    return earlier.get(name) == manifest.digest(content)
