"""Which files of a folder or a zip are read, and in which order."""

import os
import re
from pathlib import Path, PurePath

from abandekit.formats.catalog import MAIL_EXTENSION, by_extension
from abandekit.formats.source import STDIN, Source
from abandekit.support import manifest
from abandekit.support.files import BACKUP_SUFFIX
from abandekit.support.notes import Note
from abandekit.support.wording import abridged

EVENT_FILE = "event.yaml"
# Games stand in a list, or under one of these keys at the top.
_HOLDS_GAMES = re.compile(
    r"""\A(?:\s*+(?:#.*+|---))*+\s*+[-\[]|(?:^|\A\{\s*)["']?(?:games|tags|moves|header|stack|state)["']?\s*:"""
    r"""|"(?:games|tags|moves)"\s*:""",
    re.MULTILINE | re.IGNORECASE,
)


def natural(name: str) -> list[tuple[int, str]]:
    """A sort key that puts round2 before round10."""
    return [(len(part) if part.isdecimal() else 0, part) for part in re.split(r"([0-9]+)", name)]


def is_hidden(name: str) -> bool:
    """Whether a file is passed over in silence: a hidden one, an office program's lock, or our own backup."""
    return name.startswith((".", "~$", "__MACOSX")) or name.endswith(BACKUP_SUFFIX)


def is_known(name: str) -> bool:
    return bool(by_extension(name)) or PurePath(name).suffix.lower() in (".zip", ".gz", MAIL_EXTENSION)


def is_event_name(name: str) -> bool:
    return PurePath(name).name.lower() in (EVENT_FILE, "event.yml")


def is_event_file(source: Source) -> bool:
    """Whether a file states an event. One of that name that holds games is games."""
    return is_event_name(source.name) and not _HOLDS_GAMES.search(next(source.blocks(), ""))


def unknown_files_note(names: list[str]) -> Note:
    return Note(f"not read, as the extension is not a known one: {abridged(names)}")


def note_on_file_without_games(file: str) -> str:
    return f"{file} holds no game, and is passed over"


def find_files(path: str) -> tuple[list[str], list[str]]:
    """The files to read at `path`, and the others there. Hidden files and published sites are neither."""
    if path == STDIN or not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on some errors)
        return [path], []
    known: list[str] = []
    others: list[str] = []
    # A published site offers its games for download, and they are not to be counted again.
    published: set[Path] = set()
    # A folder that cannot be listed is named as a file, so that reading it reports why.
    for folder, folders, names in os.walk(path, onerror=lambda error: known.append(error.filename)):
        folders[:] = sorted((name for name in folders if not is_hidden(name)), key=natural)
        if manifest.NAME in names:
            published.update(Path(folder, name) for name in manifest.listed_in(Path(folder)))
        for name in sorted(names, key=natural):
            if not is_hidden(name) and Path(folder, name) not in published:
                (known if is_known(name) else others).append(str(Path(folder, name)))
    return known, others


def file_on_disk(name: str) -> str:
    """The file that holds a name: `round.zip` for `round.zip/a.agn`, and otherwise the name itself."""
    return next((str(parent) for parent in PurePath(name).parents if os.path.isfile(parent)), name)  # noqa: PTH113


def usual_name(name: str) -> str:
    """The name that a file's records have: inside a zip, `/` parts the folders on every system."""
    file = file_on_disk(name)
    return name if file == name else f"{file}/{PurePath(name).relative_to(file).as_posix()}"
