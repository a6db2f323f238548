"""Reading and writing the folder that the workbench serves.

The workbench has no database: the folder's files are all that it stores. Every access goes through `Folder`,
which refuses paths that lead out of the folder, and adds each change to the history so that it can be undone.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, count, islice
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
from abandekit.formats.reading import FileReader, read, records_in
from abandekit.formats.source import Source, load
from abandekit.records.bookmarks import Bookmark, bookmark_of, digest_of, find_again
from abandekit.records.origin import ReadOptions
from abandekit.records.record import Record, players_title
from abandekit.storing.changes import Splice, TextFile
from abandekit.storing.removal import remove_game
from abandekit.storing.saving import save_edits
from abandekit.storing.writing import dumps
from abandekit.support import limits, manifest
from abandekit.support.errors import AbandekitError, HoldsNoGame, ReadError, WriteError
from abandekit.support.files import Replacement, back_up, delete_with_backup, locked, replace_all
from abandekit.support.notes import Note, note, sending_notes_to
from abandekit.workbench.capabilities import INSTALLED, Capabilities, explaining_missing_lxml
from abandekit.workbench.history import History, Snapshot, snapshot_of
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

    If the upload had to be renamed because a file with the same name exists, `existing_file` is that name.
    """

    file: str
    games: list[Record]
    change: int
    existing_file: str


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
        return self._contains(path) and os.path.isfile(path)  # noqa: PTH113 (Path.is_file can raise)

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
        for name in chain.from_iterable(find_files(str(self.root))):
            with suppress(OSError):
                status = Path(name).stat()
                states.append((name, status.st_mtime_ns, status.st_size))
        return digest_of(states)

    def files(self) -> list[str]:
        """Return the absolute paths of the game files."""
        known, _ = find_files(str(self.root))
        return list(filter(self._is_file_inside, known))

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
        """Return a game, even if it has been edited or moved within its file. Raise NotInFolder if it is gone."""
        path = self._path(stored.file)
        records = [record for record in read(path) if record.origin.file == path]
        record = find_again(Bookmark(stored.index, stored.version, stored.pairing, stored.moves), records)
        if not record:
            raise NotInFolder(f"{stored.file} does not contain this game")
        return SavedGame(record, Stored(file=self.relative(path), **vars(bookmark_of(record, records))))

    def save(self, request: SaveRequest) -> SavedGame:
        """Save a game in its file, or a new game in a new file such as `game-001.agn`.

        Raise Conflict if saving would overwrite a change that another tab or program has made.
        """
        if stored := request.stored or self._drafts.get(request.draft):
            saved, before = self._save_in_place(request, stored)
        else:
            names = (f"game-{number:03}.agn" for number in count(1))
            path = self._create(names, _as_agn(record_of(request.game)))
            saved, before = self.find(Stored(file=path.name, index=1)), {path: None}
        if before:
            text = f"Edits of {players_title(saved.record) or 'a game'} in {saved.stored.file}"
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
        self._require_editable([edited])
        path = self._on_disk(stored.file)
        before = snapshot_of(path)
        if not current.record.problems and before[path] == dumps(current.record).encode():
            # The file has no layout of the user's to preserve. Writing it from scratch keeps its lines short.
            with locked([path]):
                replace_all([Replacement(path, before[path], _as_agn(edited))])
        else:
            save_edits(edited)
        return self.find(Stored(file=stored.file, index=current.stored.index)), before

    def _require_editable(self, records: list[Record]) -> None:
        """Raise WriteError if one of these games is in a workbook, and this service cannot edit workbooks."""
        in_workbook = any(record.origin.file.lower().endswith((".xlsx", ".ods")) for record in records)
        if in_workbook and not self.capabilities.can_edit_workbooks:
            raise WriteError(
                "only the installed program can edit a workbook; correct the workbook in your spreadsheet "
                "program, preferably save it as CSV, and then choose Replace under Files"
            )

    def remove_game(self, stored: Stored) -> tuple[int, Record]:
        """Remove a game from its file, and keep a backup. Return the change's number and the game."""
        path = self._on_disk(stored.file)
        with locked([path]):
            (record, current), before = self.find(stored), snapshot_of(path)
            if current.version != stored.version:
                raise AbandekitError("the game was changed by another tab or program; open it again first")
            # A file with only one game is removed as a whole, which needs no editing.
            if list(islice(read(path), 1, 2)):
                self._require_editable([record])
            remove_game(record)
        return self.history.add(
            f"Removal of {players_title(record) or 'a game'} from {stored.file}", before
        ), record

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
        self._require_editable(records)
        before = snapshot_of(*paths)
        save_edits(records, others=others, backed_up=backed_up)
        return self.history.add(text, before)

    def _create(self, names: Iterator[str], content: bytes) -> Path:
        """Write a new file under the first of the names that is not taken."""
        with locked([self.root]):
            path = next(self.root / name for name in names if not os.path.lexists(self.root / name))
            replace_all([Replacement(path, None, content)])
        return path

    def add_file(self, upload: Upload) -> AddedFile:
        """Add an uploaded file of games, or an event.yaml.

        If the name `a.agn` is taken, the file is added as `a-2.agn`. An upload replaces a file only if it asks
        to, or if it is an event.yaml. A backup of the replaced file is kept.
        """
        name, games = _checked_upload(upload)
        replaces = upload.replaces or (name if not games and (self.root / name).exists() else "")
        old = self._on_disk(replaces) if replaces else None
        before = snapshot_of(old) if old else {}
        if old and old.suffix.lower() == PurePath(name).suffix.lower():
            with locked([old]):
                back_up(old)
                replace_all([Replacement(old, before[old], upload.content)])
            path = old
        else:
            stem, dot, extensions = name.partition(".")
            numbered = (f"{stem}-{number}{dot}{extensions}" for number in count(2))
            path = self._create(chain([name], numbered), upload.content)
            before[path] = None
            if old:
                delete_with_backup(old)
        file = self.relative(str(path))
        text = f"Replacement of {replaces} by a new {file}" if old else f"Addition of {file}"
        existing_file = name if upload.name and not old and name != file else ""
        return AddedFile(file, games, self.history.add(text, before), existing_file)

    def _text_file(self, name: str) -> tuple[TextFile, str]:
        source = load(str(self._on_disk(name)), ReadOptions())
        if is_packed(source) or not detect(source).is_text or len(source.data) > limits.GAME.most:
            raise AbandekitError(
                f"{name} cannot be edited here, because it is a workbook, is packed, or is too large; "
                "open it in another program"
            )
        return TextFile(source), hashlib.sha256(source.data).hexdigest()

    def text(self, name: str) -> tuple[str, str]:
        """Return a file's text and a digest of it. The user edits the text to correct an unclosed bracket, say."""
        file, version = self._text_file(name)
        return file.text, version

    def save_text(self, name: str, version: str, text: str) -> int:
        """Replace a file's text if the file still has the digest `version`. Return the change's number."""
        if not text.strip():
            raise AbandekitError("the text is empty; to take the file out of the event, remove the file")
        path = self._on_disk(name)
        with locked([path]):
            file, current = self._text_file(name)
            if current != version:
                raise AbandekitError(
                    f"{name} was changed by another tab or program; copy your text, and open the file again"
                )
            content = file.with_splices([Splice(0, len(file.text), text)])
            replace_all([Replacement(path, file.source.data, content)])
        return self.history.add(f"Edit of the text of {name}", {path: file.source.data})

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
    records = [record for file in files_in(source) for record in records_in(file)]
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
