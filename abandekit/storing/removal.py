"""Removing one game from the file that it was read from, and the backups from which a game can be restored.

A backup is a copy of a whole file, and its name says what it is a copy of:

    round1.agn.bak, round1.agn.2.bak    round1.agn before it was replaced, converted or removed
    round1.agn.game-3.bak               round1.agn before its third game was removed

The games of a zip or a mail are counted through all the files inside it. These names are a stored format.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from abandekit.formats.folders import is_hidden, is_known
from abandekit.formats.source import Source, load
from abandekit.records.origin import ReadOptions
from abandekit.records.record import Record
from abandekit.storing.editing import file_without, games_in
from abandekit.support.errors import CannotEdit, WriteError
from abandekit.support.files import (
    BACKUP_SUFFIX,
    Replacement,
    back_up,
    changed_meanwhile,
    locked,
    replace_all,
)

_BACKUP_NAME = re.compile(rf"(.+?)(?:\.game-([0-9]+))?(?:\.[0-9]+)?{re.escape(BACKUP_SUFFIX)}")


class Backup(NamedTuple):
    """The backup at `path`, which is a copy of `file`.

    `removed` is the number of the game whose removal caused the backup. It is 0 for any other backup.
    """

    path: Path
    file: Path
    removed: int

    def source(self) -> Source:
        """Return the backup's content under the name of its file, whose extension decides the format."""
        return replace(load(str(self.path), ReadOptions()), name=str(self.file))


def backup_at(path: Path) -> Backup | None:
    """Return the backup that the path stands for, or None if the path is not the name of a game file's backup."""
    match = _BACKUP_NAME.fullmatch(path.name)
    if not match or is_hidden(match[1]) or not is_known(match[1]):
        return None
    return Backup(path, path.with_name(match[1]), int(match[2] or 0))


def find_backups(folder: Path) -> Iterator[Backup]:
    """Yield the backups of game files in a folder and in its subfolders."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_hidden(name)]
        yield from filter(None, (backup_at(Path(parent, name)) for name in names if is_hidden(name)))


def remove_game(record: Record) -> Path:
    """Remove a game from its file. Keep the old file as a backup, and return the backup's path.

    The file's other games and other content stay as they are. If the file has no other game, the whole file is
    removed. Raise WriteError if the file has changed since the game was read, or cannot be edited in place.
    """
    origin, path = record.origin, Path(record.origin.disk_file.path)
    with locked([path]):
        source = load(origin.disk_file.name, origin.options)
        games = [(game.origin.file, game.origin.index, game) for game in games_in(source)]
        if (wanted := (origin.file, origin.index, record)) not in games:
            raise changed_meanwhile(origin.file)
        try:
            content = file_without(source, record) if len(games) > 1 else None
        except CannotEdit as error:
            raise WriteError(
                f"the game cannot be removed from {origin.file}, because {error.message}; "
                "replace or remove the whole file"
            ) from None
        backup = back_up(path, f".game-{games.index(wanted) + 1}")
        replace_all([Replacement(path, source.data, content)])
    return backup
