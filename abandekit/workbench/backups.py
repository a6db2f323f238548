"""Listing the folder's backups, and restoring a game or a file from a backup.

The backup of a removed game names that game (see `storing/removal.py`), and is deleted when the game is restored.
For any other backup, the games that the folder has lost are found by comparing the backup with the folder.
"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path, PurePath
from typing import NamedTuple

from abandekit.formats.source import load
from abandekit.records.bookmarks import version_of
from abandekit.records.origin import ReadOptions
from abandekit.records.record import Record
from abandekit.storing.converted_copies import converted_copy
from abandekit.storing.editing import file_with, file_with_only, games_in
from abandekit.storing.removal import Backup, backup_at
from abandekit.support.digests import digest_of
from abandekit.support.errors import AbandekitError, ReadError, WriteError
from abandekit.support.files import Replacement, locked, numbered_paths, replace_all
from abandekit.workbench.folder import (
    Folder,
    FolderNotices,
    first_free,
    present_form,
    readable_games,
    replace_file,
)
from abandekit.workbench.history import Snapshot, UndoStep, snapshot_of
from abandekit.workbench.matching import game_title, lost_games

_ALREADY_RESTORED = "this has already been restored"


class BackupRow(NamedTuple):
    """One backup in the page's list. The names are relative to the folder.

    `lost` has the title of each game that the folder no longer has, by the game's number in the backup. `changed`
    has the titles of the games that the folder has in another version. `present` is the file that restoring the
    whole backup would replace, and `can_restore_file` says whether that is offered.
    """

    name: str
    version: str
    file: str
    made: datetime
    lost: dict[int, str]
    changed: list[str]
    is_removed_game: bool
    present: str
    can_restore_file: bool


def _is_missing(game: Record, earlier: list[Record], present: list[Record]) -> bool:
    """Return whether a file has lost a game. The file may have had the same game twice."""
    return present.count(game) < earlier.count(game)


def backup_rows(folder: Folder, records: list[Record]) -> Iterator[BackupRow]:
    """Yield the backups that differ from their files, newest first. `records` are all the games of the folder."""
    backups = sorted(folder.backups(), key=lambda backup: backup.path.stat().st_mtime_ns, reverse=True)
    # Several backups may contain the same lost game. Only the newest of them offers the game.
    known = set(map(version_of, records)) if backups else set()
    for backup in backups:
        with suppress(ReadError):
            if row := _row(folder, backup, records, known):
                yield row


def _row(folder: Folder, backup: Backup, records: list[Record], known: set[str]) -> BackupRow | None:
    """Describe a backup, and add the versions of its lost games to `known`. Return None if it has nothing to offer."""
    source, present = backup.source(), present_form(backup.file)
    if present and present.is_file() and load(str(present), ReadOptions()).data == source.data:
        return None
    games = readable_games(source)
    present_games = [record for record in records if record.origin.disk_file.path == str(present)]
    changed = []
    if backup.removed and games:
        removed = games[backup.removed - 1 : backup.removed]
        if not (lost := [game for game in removed if _is_missing(game, games, present_games)]):
            return None
    else:
        unknown = {id(game): game for game in games if version_of(game) not in known}
        gone = {id(game): game for game in lost_games(games, present_games)}
        lost = [game for key, game in gone.items() if key in unknown]
        changed = [game for key, game in unknown.items() if key not in gone]
    known.update(map(version_of, lost))
    is_removed_game, lost_ids = bool(backup.removed and games), set(map(id, lost))
    return BackupRow(
        folder.relative(str(backup.path)),
        digest_of(source.data),
        folder.relative(str(backup.file)),
        datetime.fromtimestamp(backup.path.stat().st_mtime),
        {number: game_title(game) for number, game in enumerate(games, 1) if id(game) in lost_ids},
        [*map(game_title, changed)],
        is_removed_game,
        folder.relative(str(present or "")),
        # Restoring a removed file must not double games that the folder has in other files.
        can_restore_file=not is_removed_game
        and bool(present or len(lost) == len(set(map(version_of, games)))),
    )


def find_backup(folder: Folder, name: str, version: str) -> Backup:
    """Return the backup that a `BackupRow` describes. Raise AbandekitError if the backup is gone."""
    for backup in folder.backups():
        if folder.relative(str(backup.path)) == name and digest_of(backup.source().data) == version:
            return backup
    raise AbandekitError(_ALREADY_RESTORED)


def restore_file(folder: Folder, backup: Backup) -> int:
    """Turn a backup into its file again, and return the change's number. The present file becomes a backup."""
    with locked([backup.path]):
        present = present_form(backup.file)
        before = snapshot_of(backup.file, present or backup.file, backup.path)
        folder.require_inside(before)
        content = before[backup.path]
        if present and before[present] == content:
            raise AbandekitError(_ALREADY_RESTORED)
        replace_file(before, backup.file, content)
    return folder.history.add(f"Restoring of {folder.relative(str(backup.file))}", before)


def restore_game(folder: Folder, backup: Backup, number: int) -> tuple[int, str]:
    """Restore the game with this number in a backup. Return the change's number, and a text for the user."""
    with locked([backup.path]), folder.history.as_one_change():
        before, title, path = _put_back(folder, backup, number)
        file = folder.relative(str(path))
        change = folder.history.add(f"Restoring of {title} in {file}", before)
    return change, f"{title} is restored in {file}."


def _put_back(folder: Folder, backup: Backup, number: int) -> tuple[Snapshot, str, Path]:
    """Write a game of a backup into its file. Return the files as they were, the game's title, and the file.

    The file's other games stay as they are now. If the file is gone, or has no room for the game any more, the game
    gets a new file.
    """
    earlier = backup.source()
    games = games_in(earlier)
    if not 0 < number <= len(games):
        raise AbandekitError("the backup has no such game")
    present, game = present_form(backup.file), games[number - 1]
    folder.require_inside([present or backup.file])
    if backup.removed:
        is_lost = _is_missing(game, games, folder.games_of(folder.relative(str(present))) if present else [])
    else:
        is_lost = game not in folder.contents(FolderNotices())[0]
    if not is_lost:
        raise AbandekitError(_ALREADY_RESTORED)
    if folder.needs_converted_copy(game):
        earlier = converted_copy(earlier)
        game = games_in(earlier)[number - 1]
        present = folder.convert(present) if present == backup.file else present
    replacement = None
    if present == Path(earlier.name):
        with suppress(WriteError, ReadError):
            source = load(earlier.name, ReadOptions())
            replacement = Replacement(Path(earlier.name), source.data, file_with(source, game, earlier))
    if not replacement:
        alone = file_with_only(earlier, game)
        paths = numbered_paths(backup.file.with_name(PurePath(alone.name).name))
        replacement = Replacement(first_free(paths), None, alone.data)
    used_up = snapshot_of(backup.path) if backup.removed else {}
    replace_all([replacement, *(Replacement(path, old, None) for path, old in used_up.items())])
    return {replacement.path: replacement.old} | used_up, game_title(game), replacement.path


def reverse(folder: Folder, number: int) -> UndoStep:
    """Undo or redo a change. A removed game is brought back even if its file has been changed since."""
    change = folder.history.find(number)
    now, wanted = change.states
    backups = filter(None, (backup_at(path) for path in wanted if wanted[path] is None))
    backup = next((backup for backup in backups if backup.removed), None)
    with locked(now):
        files = snapshot_of(*now)
        if not backup or files == now:
            return folder.history.reverse(number)
        if files[backup.path] != now[backup.path]:
            raise AbandekitError(_ALREADY_RESTORED)
        change.mark_reversed(_put_back(folder, backup, backup.removed)[0])
    return change
