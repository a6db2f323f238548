"""Reading and writing the folder that the workbench serves.

The workbench has no database: the folder's files are all that it stores. Every access goes through `Folder`,
which refuses paths that lead out of the folder, and adds each change to the history so that it can be undone.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path, PurePath, PureWindowsPath
from typing import NamedTuple

from abandekit.formats.catalog import GZIP_START, MAIL_EXTENSION, detect, is_mail, is_packed
from abandekit.formats.folders import (
    EVENT_FILE,
    file_on_disk,
    find_files,
    is_event_file,
    is_hidden,
    is_known,
    unknown_files_note,
    usual_name,
)
from abandekit.formats.packed import files_in
from abandekit.formats.plan import Plan, WrongEntry, find_plan
from abandekit.formats.player_list import lists_players
from abandekit.formats.reading import FileReader, read
from abandekit.formats.source import Source, load
from abandekit.records.bookmarks import Bookmark, bookmark_of, find_again
from abandekit.records.origin import ReadOptions
from abandekit.records.record import Record
from abandekit.storing.changes import Splice, TextFile
from abandekit.storing.converted_copies import (
    converted_copy,
    is_workbook,
    name_of_copy,
    name_of_original,
    original_and_copy,
)
from abandekit.storing.editing import edit_packed, games_in
from abandekit.storing.removal import Backup, backup_at, find_backups, remove_game
from abandekit.storing.saving import save_edits
from abandekit.storing.writing import dumps
from abandekit.support import limits, manifest
from abandekit.support.digests import digest_of
from abandekit.support.errors import AbandekitError, HoldsNoGame, ReadError, WriteError
from abandekit.support.files import (
    Replacement,
    back_up,
    delete_with_backup,
    locked,
    numbered_paths,
    replace_all,
)
from abandekit.support.notes import Note, note, sending_notes_to
from abandekit.workbench.capabilities import INSTALLED, Capabilities, explaining_missing_lxml
from abandekit.workbench.history import History, Snapshot, snapshot_of
from abandekit.workbench.matching import game_title, lost_games
from abandekit.workbench.messages import SaveRequest, Stored, Upload, record_of

# The subfolder into which the event's site is published.
SITE = "site"


class NotInFolder(AbandekitError):
    """A request names a path outside the folder, or a file or game that the folder does not contain."""


class SavedGame(NamedTuple):
    """A game in the folder. The page keeps `stored`, and sends it back to refer to this game."""

    record: Record
    stored: Stored


class AddedFile(NamedTuple):
    """The result of an upload. `change` is its number in the history.

    `dropped` are the games of the replaced file that the upload lacks. If the upload had to be renamed because a file
    with the same name exists, and could replace that file without dropping a game, `existing_file` is that name.
    """

    file: str
    games: list[Record]
    change: int
    existing_file: str
    dropped: list[Record]


class Conflict(AbandekitError):
    """A game was not saved, because it has changed in its file since the page read it.

    `theirs` is the game as it is in the file now, or None if the file no longer contains the game.
    """

    def __init__(self, message: str, theirs: SavedGame | None = None) -> None:
        super().__init__(message)
        self.theirs = theirs


class FolderNotices:
    """Collects the notes and errors that come up while the folder is read.

    Each is kept with the name of the file that it is about. A note has an empty name.
    """

    def __init__(self) -> None:
        self.notices: list[tuple[str, str | ReadError]] = []

    def require_readable(self) -> None:
        """Raise ReadError if a file could not be read. Standings and pairings would be wrong without its games."""
        for file, reason in self.notices:
            if isinstance(reason, WrongEntry):
                raise reason
            if isinstance(reason, ReadError):
                raise ReadError(f"{file} must first be corrected or removed: {reason.message}")

    def add_note(self, note: Note) -> None:
        self.notices.append(("", note.text))

    def add_error(self, file: str, error: ReadError) -> None:
        # A file that contains no games is worth a mention, but must not block the event.
        self.notices.append((file, error.message if isinstance(error, HoldsNoGame) else error))


def present_form(path: Path) -> Path | None:
    """Return the path if the file exists, or else its converted copy or its original, or None if none exists."""
    return next(filter(os.path.lexists, (path, *original_and_copy(path))), None)


def readable_games(source: Source) -> list[Record]:
    """Return a file's games, or no games if the file cannot be read."""
    with suppress(ReadError), explaining_missing_lxml():
        return games_in(source)
    return []


def first_free(paths: Iterator[Path], replaced: Path | None = None) -> Path:
    """Return the first of the paths that is not taken, or that is taken only by the file `replaced`."""
    return next(path for path in paths if present_form(path) in (None, replaced))


def replace_file(before: Snapshot, path: Path, content: bytes | None) -> None:
    """Write `content` to `path` and delete the other files of `before`. Keep a backup of each file that existed."""
    for old in before:
        if before[old] is not None and not backup_at(old):
            back_up(old)
    replace_all([Replacement(old, before[old], content if old == path else None) for old in before])


class Folder:
    """The served folder. The file names in requests are relative to it."""

    def __init__(self, path: Path, capabilities: Capabilities = INSTALLED) -> None:
        self.root = Path(os.path.realpath(path))
        if not self.root.is_dir():
            raise AbandekitError(f"{path} is not a folder")
        self.capabilities = capabilities
        self.history = History()
        # Where each new game was saved, by its draft's name. A repeated request then creates no second file.
        self._drafts: dict[str, Stored] = {}

    def relative(self, text: str) -> str:
        """Return a path or a message with the folder's absolute path removed from it."""
        return text.replace(f"{self.root}{os.sep}", "")

    def _contains(self, path: str | Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.root)

    def _is_file_inside(self, path: str) -> bool:
        return os.path.isfile(path) and self._contains(path)  # noqa: PTH113 (Path.is_file can raise)

    def _path(self, name: str) -> str:
        """Return the absolute path of a game file, which may be inside a zip.

        Raise NotInFolder if there is no such file, or if the name or a link leads out of the folder.
        """
        parts = PurePath(name).parts
        if parts and "\0" not in name and not PurePath(name).anchor and not any(map(is_hidden, parts)):
            path = usual_name(str(self.root / name))
            on_disk = file_on_disk(path)
            if is_known(on_disk) and self._is_file_inside(on_disk):
                return path
        raise NotInFolder("the folder has no such file of games")

    def _on_disk(self, name: str) -> Path:
        """Return the path of a game file or, if the file is inside a zip, the path of the zip."""
        return Path(file_on_disk(self._path(name)))

    def stamp(self) -> str:
        """Return a digest that changes whenever a file in the folder is added, changed or removed."""
        states = []
        for name in chain(*find_files(str(self.root)), (str(backup.path) for backup in self.backups())):
            with suppress(OSError):
                status = Path(name).stat()
                states.append((name, status.st_mtime_ns, status.st_size))
        return digest_of(states)

    def files(self) -> list[str]:
        """Return the absolute paths of the game files."""
        known, _ = find_files(str(self.root))
        return list(filter(self._is_file_inside, known))

    def backups(self) -> list[Backup]:
        return [backup for backup in find_backups(self.root) if self._is_file_inside(str(backup.path))]

    def games_of(self, name: str) -> list[Record]:
        """Return the games of a file, or no games if the file cannot be read."""
        with suppress(ReadError):
            return readable_games(load(str(self._on_disk(name)), ReadOptions()))
        return []

    def contents(self, remarks: FolderNotices) -> tuple[list[Record], Plan]:
        """Return all the games, and the plan that event.yaml states. Notes and errors are added to `remarks`.

        If event.yaml has an error, the plan is empty.
        """
        known, others = find_files(str(self.root))
        records: list[Record] = []
        event_files: list[Source] = []
        with sending_notes_to(remarks.add_note):
            if others:
                note(*unknown_files_note(others))
            for file in known:
                if not self._is_file_inside(file):
                    note(f"{file} was not read, because it is not an ordinary file inside the folder")
                    continue
                reader = FileReader([file], ReadOptions(), remarks.add_error)
                try:
                    with explaining_missing_lxml():
                        records += reader.records()
                except ReadError as error:
                    remarks.add_error(file, error)
                event_files += reader.event_files
        try:
            return records, find_plan([], event_files)
        except ReadError as error:
            remarks.add_error(event_files[-1].name, error)
            return records, Plan()

    def find(self, stored: Stored) -> SavedGame:
        """Return a game, even if it has been edited or moved within its file. Raise NotInFolder if it is gone.

        A game is followed from a workbook to the workbook's converted copy, and back.
        """
        names = (stored.file, name_of_copy(stored.file), name_of_original(stored.file))
        existing = (name for name in names if self._is_file_inside(file_on_disk(str(self.root / name))))
        path = self._path(next(existing, stored.file))
        records = [record for record in read(path) if record.origin.file == path]
        record = find_again(Bookmark(stored.index, stored.version, stored.pairing, stored.moves), records)
        if not record:
            raise NotInFolder(f"{stored.file} does not contain this game")
        return SavedGame(record, Stored(file=self.relative(path), **vars(bookmark_of(record, records))))

    def save(self, request: SaveRequest) -> SavedGame:
        """Save a game in its file, or a new game in a new file such as `game-001.agn`.

        Raise Conflict if saving would overwrite a change that another tab or program has made.
        """
        with self.history.as_one_change():
            if stored := request.stored or self._drafts.get(request.draft):
                saved, before = self._save_in_place(request, stored)
            else:
                names = (self.root / f"game-{number:03}.agn" for number in count(1))
                with locked([self.root]):
                    path = first_free(names)
                    replace_all([Replacement(path, None, _as_agn(record_of(request.game)))])
                saved, before = self.find(Stored(file=path.name, index=1)), {path: None}
            if before:
                text = f"Edits of {game_title(saved.record)} in {saved.stored.file}"
                self.history.add(text, before, request.draft)
        if request.draft and not request.stored:
            self._drafts[request.draft] = saved.stored
        return saved

    def _save_in_place(self, request: SaveRequest, stored: Stored) -> tuple[SavedGame, Snapshot]:
        """Return the saved game, and its file as it was before. The snapshot is empty if nothing had to be written."""
        try:
            current = self.find(stored)
        except (NotInFolder, ReadError) as error:
            if not self._contains(self.root / stored.file.replace("\0", "")):
                raise
            raise Conflict(f"the game is no longer in {stored.file}") from error
        edited = record_of(request.game, current.record)
        if edited == current.record:
            return current, {}
        # If the answer to an earlier save was lost, the page does not know the version that it wrote itself.
        is_our_change = request.unanswered and record_of(request.unanswered) == current.record
        if current.stored.version != stored.version and not is_our_change:
            raise Conflict(f"the game in {stored.file} was changed by another tab or program", current)
        self.make_editable([edited])
        file = self.relative(edited.origin.file)
        path = self._on_disk(file)
        before = snapshot_of(path)
        if not current.record.problems and before[path] == dumps(current.record).encode():
            # The file has no layout of the user's to preserve. Writing it from scratch keeps its lines short.
            with locked([path]):
                replace_all([Replacement(path, before[path], _as_agn(edited))])
        else:
            save_edits(edited)
        return self.find(Stored(file=file, index=current.stored.index)), before

    def needs_converted_copy(self, record: Record) -> bool:
        return is_workbook(record.origin.file) and not self.capabilities.can_edit_workbooks

    def convert(self, path: Path) -> Path:
        """Replace a workbook by its converted copy, keep the workbook as a backup, and return the copy's path."""
        self.require_inside([path])
        with locked([path]):
            source = load(str(path), ReadOptions())
            converted = converted_copy(source)
            if os.path.lexists(copy := Path(converted.name)):
                raise WriteError(f"{path} already has the converted copy {copy}; remove one of the two files")
            before: Snapshot = {copy: None, path: source.data}
            replace_file(before, copy, converted.data)
        self.history.add(self.relative(f"Conversion of {path}"), before)
        moved = f"the games of {path} are now in {copy}"
        note(f"a workbook cannot be edited here, so {moved}; the original is kept under Backups")
        return copy

    def make_editable(self, records: list[Record], others: Iterable[Record] = ()) -> None:
        """Convert the workbooks that contain these games, if this service cannot edit workbooks.

        The origins of the games, and of any games in `others` from the same files, then point to the converted copies.
        """
        for path in {record.origin.disk_file.path for record in records if self.needs_converted_copy(record)}:
            copy = self.convert(Path(path))
            origins = {
                (self.relative(game.origin.file), game.origin.index): game.origin for game in read(copy)
            }
            for record in chain(records, others):
                if (old := record.origin).disk_file.path == path:
                    record.origin = origins[name_of_copy(self.relative(old.file)), old.index]

    def remove_game(self, stored: Stored) -> tuple[int, Record]:
        """Remove a game from its file, and keep a backup. Return the change's number and the game."""
        record, current = self.find(stored)
        if current.version != stored.version:
            raise AbandekitError("the game was changed by another tab or program; open it again first")
        with locked([self._on_disk(current.file)]), self.history.as_one_change():
            # A file with only one game is removed as a whole, which needs no editing.
            if self.needs_converted_copy(record) and len(self.games_of(current.file)) > 1:
                self.make_editable([record])
            before = snapshot_of(Path(record.origin.disk_file.path))
            before[remove_game(record)] = None
            return self.history.add(f"Removal of {game_title(record)} from {current.file}", before), record

    def remove_file(self, name: str) -> int:
        """Remove a file, and keep it as a backup. Return the change's number."""
        path = self._on_disk(name)
        with locked([path]):
            before = snapshot_of(path)
            delete_with_backup(path)
        return self.history.add(f"Removal of {self.relative(str(path))}", before)

    def require_inside(self, paths: Iterable[Path]) -> None:
        """Raise NotInFolder if one of the paths is a link to a place outside the folder."""
        if outside := [path.name for path in paths if not self._contains(path)]:
            raise NotInFolder(f"{outside[0]} is a link that leads out of the folder; replace it by a copy")

    def change(
        self, text: str, records: list[Record], others: list[Replacement], backed_up: list[Path]
    ) -> int:
        """Save edited games and replace the files in `others`, either all or none. Return the change's number.

        `text` describes the change in the history. A backup is made of each file in `backed_up`.
        """
        paths = {Path(record.origin.disk_file.path) for record in records} | {other.path for other in others}
        self.require_inside(paths)
        before = snapshot_of(*paths)
        save_edits(records, others=others, backed_up=backed_up)
        return self.history.add(text, before)

    def add_file(self, upload: Upload) -> AddedFile:
        """Add an uploaded file of games, or an event.yaml.

        If the name `a.agn` is taken, the file is added as `a-2.agn`. An upload replaces a file only if it asks
        to, or if it is an event.yaml. A backup of the replaced file is kept.
        """
        name, games = _checked_upload(upload)
        replaces = upload.replaces or (name if not games and (self.root / name).exists() else "")
        old = self._on_disk(replaces) if replaces else None
        dropped = lost_games(self.games_of(replaces), games) if old else []
        with locked([self.root, old or self.root]):
            if old and old.suffix.lower() == PurePath(name).suffix.lower():
                path = old
            else:
                path = first_free(numbered_paths(self.root / name), old)
            before = snapshot_of(path, old or path)
            replace_file(before, path, upload.content)
        file = self.relative(str(path))
        text = f"Replacement of {replaces} by a new {file}" if old else f"Addition of {file}"
        existing_file = self._replaceable(name, games) if upload.name and not old and name != file else ""
        return AddedFile(file, games, self.history.add(text, before), existing_file, dropped)

    def _replaceable(self, name: str, games: list[Record]) -> str:
        """Return the file that has taken this name, if `games` can replace it without dropping a game, or else ''."""
        existing = present_form(self.root / name)
        if not existing or not self._is_file_inside(str(existing)):
            return ""
        return "" if lost_games(self.games_of(existing.name), games) else existing.name

    def _text_file(self, name: str) -> tuple[Source, TextFile]:
        """Return a file on the disk, and the text with this name in it, which may be inside a zip or a mail."""
        source, path = load(str(self._on_disk(name)), ReadOptions()), self._path(name)
        file = next((file for file in files_in(source) if file.name == path), None)
        if not file or not detect(file).is_text or len(file.data) > limits.GAME.most:
            raise AbandekitError(
                f"{name} is not text, or is too large to be edited here; open it in another program"
            )
        # This refuses a text that cannot be packed again, such as a mail that is written in HTML.
        edit_packed(source, {path: lambda same: same.data})
        return source, TextFile(file)

    def has_editable_text(self, name: str) -> bool:
        """Return whether `text` and `save_text` work for this file."""
        with suppress(AbandekitError), explaining_missing_lxml():
            self._text_file(name)
            return True
        return False

    def text(self, name: str) -> tuple[str, str]:
        """Return a file's text and a digest of it. The user edits the text to correct an unclosed bracket, say."""
        _, file = self._text_file(name)
        return file.text, hashlib.sha256(file.source.data).hexdigest()

    def save_text(self, name: str, version: str, text: str) -> int:
        """Replace a file's text if the file still has the digest `version`. Return the change's number."""
        if not text.strip():
            raise AbandekitError("the text is empty; to take the file out of the event, remove the file")
        path = self._on_disk(name)
        with locked([path]):
            source, file = self._text_file(name)
            if hashlib.sha256(file.source.data).hexdigest() != version:
                raise AbandekitError(
                    f"{name} was changed by another tab or program; copy your text, and open the file again"
                )
            content = file.with_splices([Splice(0, len(file.text), text)])
            packed = edit_packed(source, {file.source.name: lambda _: content})
            replace_all([Replacement(path, source.data, packed)])
        return self.history.add(f"Edit of the text of {name}", {path: source.data})

    def site(self) -> Path:
        """Return the folder into which the site is published. Raise WriteError if it contains a link."""
        site = self.root / SITE
        if site.is_symlink() or any(path.is_symlink() for path in site.rglob("*")):
            raise WriteError(f"{SITE} contains a link, which could lead out of the folder; remove the link")
        return site

    def site_file(self, name: str) -> Path:
        """Return the path of a file of the published site. Raise NotInFolder if publishing did not write it."""
        path = self.root / SITE / name
        if name not in manifest.listed_in(self.root / SITE) or not self._is_file_inside(str(path)):
            raise NotInFolder("the site has no such file")
        return path


def _as_agn(record: Record) -> bytes:
    """Return a game as the bytes of an AGN file. Raise WriteError if the game is too large to be read again."""
    content = dumps(record).encode()
    limits.GAME.check_output(len(content))
    return content


def _checked_upload(upload: Upload) -> tuple[str, list[Record]]:
    """Return a safe file name with the right extension for an upload, and the upload's games.

    Raise ReadError if the upload is neither a file of games nor an event.yaml.
    """
    name = re.sub(r"[^\w .,()+-]", "_", PureWindowsPath(upload.name).name)
    name = name.strip(" .")[-100:].lstrip(" ._") or "pasted"
    source = Source(name, upload.content, ReadOptions())
    records = games_in(source)
    if is_event_file(source):
        return EVENT_FILE, []
    if not records and lists_players(source):
        raise ReadError("it is a list of players; to enter them, choose Set up the event")
    # Any text can be read as a game with errors, so we ask for a tag or a readable move.
    if not any(record.tags or any(move.kind != "unreadable" for move in record.moves) for record in records):
        raise ReadError("it contains no game")
    return name if is_known(name) else name + _extension_for(source), records


def _extension_for(source: Source) -> str:
    if not is_packed(source):
        return detect(source).extensions[0]
    if source.data.startswith(GZIP_START):
        return ".gz"
    return MAIL_EXTENSION if is_mail(source) else ".zip"
