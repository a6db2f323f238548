"""Deciding which files in a folder or a zip are read, and in which order."""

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
# The subfolder of an event in which `scan` keeps the photos of scoresheets.
PHOTO_FOLDER = "photos"
# Matches YAML or JSON that contains games: a list at the top level, or one of the keys that only games have.
_HOLDS_GAMES = re.compile(
    r"""\A(?:\s*+(?:#.*+|---))*+\s*+[-\[]|(?:^|\A\{\s*)["']?(?:games|tags|moves|header|stack|state)["']?\s*:"""
    r"""|"(?:games|tags|moves)"\s*:""",
    re.MULTILINE | re.IGNORECASE,
)


def natural_sort_key(name: str) -> list[tuple[int, str]]:
    """Return a sort key that compares the numbers in a name by value, so that `round2` comes before `round10`."""
    return [(len(part) if part.isdecimal() else 0, part) for part in re.split(r"([0-9]+)", name)]


def is_hidden(name: str) -> bool:
    """Return whether a file is skipped silently: a hidden file, an office program's lock file or one of our
    backups.
    """
    return name.startswith((".", "~$", "__MACOSX")) or name.endswith(BACKUP_SUFFIX)


def is_known(name: str) -> bool:
    """Return whether the file's extension is that of a game format, a zip, a .gz file or a saved mail."""
    return bool(by_extension(name)) or PurePath(name).suffix.lower() in (".zip", ".gz", MAIL_EXTENSION)


def is_kept_photo(name: str | PurePath) -> bool:
    """Return whether a file is one of an event's photos. Such a file is skipped silently."""
    return PurePath(name).parent.name == PHOTO_FOLDER and PurePath(name).suffix in (".jpg", ".png")


def is_event_name(name: str) -> bool:
    return PurePath(name).name.lower() in (EVENT_FILE, "event.yml")


def is_event_file(source: Source) -> bool:
    """Return whether the file is an `event.yaml` that describes an event.

    If `event.yaml` contains game records, it is read as a game file.
    """
    return is_event_name(source.name) and not _HOLDS_GAMES.search(next(source.blocks(), ""))


def unknown_files_note(names: list[str]) -> Note:
    return Note(f"not read, because the file extension is unknown: {abridged(names)}")


def note_on_file_without_games(file: str) -> str:
    return f"{file} was skipped, because it contains no game"


def find_files(path: str) -> tuple[list[str], list[str]]:
    """Return the files to read at `path`, and the files there whose extension is unknown.

    A folder is searched with all its subfolders. Hidden files, an event's photos and the files of a published
    site are in neither list. A path that is not a folder is returned as the only file to read.
    """
    if path == STDIN or not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on some errors)
        return [path], []
    known: list[str] = []
    others: list[str] = []
    # A published site contains copies of the games for download, which must not be counted a second time.
    published: set[Path] = set()
    # A folder that cannot be listed is returned like a file, so that the attempt to read it reports the reason.
    for folder, folders, names in os.walk(path, onerror=lambda error: known.append(error.filename)):
        folders[:] = sorted((name for name in folders if not is_hidden(name)), key=natural_sort_key)
        if manifest.NAME in names:
            published.update(Path(folder, name) for name in manifest.listed_in(Path(folder)))
        for name in sorted(names, key=natural_sort_key):
            if (
                not is_hidden(name)
                and (file := Path(folder, name)) not in published
                and not is_kept_photo(file)
            ):
                (known if is_known(name) else others).append(str(file))
    return known, others


def file_on_disk(name: str) -> str:
    """Return the file on disk that a name refers to: `round.zip` for `round.zip/a.agn`, and otherwise the name
    itself.
    """
    return next((str(parent) for parent in PurePath(name).parents if os.path.isfile(parent)), name)  # noqa: PTH113


def usual_name(name: str) -> str:
    """Return a file's name as its records give it. The part inside a zip uses `/` on every system, including
    Windows.
    """
    file = file_on_disk(name)
    return name if file == name else f"{file}/{PurePath(name).relative_to(file).as_posix()}"
