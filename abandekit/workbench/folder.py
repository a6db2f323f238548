"""The folder that is served: the only store, and the only place that the workbench reads or writes."""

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
from abandekit.formats.plan import Plan, WrongEntry, plan_for
from abandekit.formats.player_list import lists_players
from abandekit.formats.reading import FileReader, read, records_in
from abandekit.formats.source import Source, load
from abandekit.records.identity import identity_of
from abandekit.records.origin import Options
from abandekit.records.record import Record, contents_of, pairing
from abandekit.storing.changes import Splice, TextFile
from abandekit.storing.editing import file_without
from abandekit.storing.saving import save_edits
from abandekit.storing.writing import dumps
from abandekit.support import limits, manifest
from abandekit.support.errors import AbandekitError, CannotEdit, HoldsNoGame, ReadError, WriteError
from abandekit.support.files import Replacement, back_up, locked, replace_all, set_aside
from abandekit.support.notes import Note, collected_notes, note, sending_notes_to
from abandekit.support.wording import Message
from abandekit.workbench.history import Contents, History, bytes_of
from abandekit.workbench.messages import Saving, Stored, Upload, record_of

SITE = "site"


class NotInFolder(AbandekitError):
    """A path that leads out of the folder, or to nothing that it offers."""


class Found(NamedTuple):
    """A game, and what a page must remember of it."""

    record: Record
    stored: Stored


class Added(NamedTuple):
    """An added file, its games, the change's number, and the file that already had its name, if any."""

    file: str
    games: list[Record]
    change: int
    namesake: str


class Conflict(AbandekitError):
    """The refusal to overwrite what has changed since the page read it. `theirs` is the game there now."""

    def __init__(self, message: str, theirs: Found | None = None) -> None:
        super().__init__(message)
        self.theirs = theirs


class Remarks:
    """What reading the folder has to say besides its games: each with the file that it is about, if any."""

    def __init__(self) -> None:
        self.said: list[tuple[str, str | ReadError]] = []

    def require_readable(self) -> None:
        for file, reason in self.said:
            if isinstance(reason, WrongEntry):
                raise reason
            if isinstance(reason, ReadError):
                raise ReadError(
                    Message("{file} must first be mended or removed: {reason}", file=file, reason=reason)
                )

    def add_note(self, note: Note) -> None:
        self.said.append(("", note.text))

    def add_error(self, file: str, error: ReadError) -> None:
        self.said.append((file, error.message if isinstance(error, HoldsNoGame) else error))


class Folder:
    def __init__(self, path: Path) -> None:
        self.root = Path(os.path.realpath(path))
        if not self.root.is_dir():
            raise AbandekitError(f"{path} is not a folder")
        self.history = History()
        # Where each of the pages' drafts was first saved, so that a repeated request makes no second file.
        self._drafts: dict[str, Stored] = {}

    def relative(self, text: str) -> str:
        """A path or a message, without the folder's own place on this machine."""
        return text.replace(f"{self.root}{os.sep}", "")

    def _holds(self, path: str | Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.root)

    def _path(self, name: str) -> str:
        """The path of a file of games. No name and no link leads out of the folder."""
        parts = PurePath(name).parts
        if parts and "\0" not in name and not PurePath(name).anchor and not any(map(is_hidden, parts)):
            path = usual_name(str(self.root / name))
            on_disk = file_on_disk(path)
            if is_known(on_disk) and self._holds(on_disk) and os.path.isfile(on_disk):  # noqa: PTH113 (never raises)
                return path
        raise NotInFolder("the folder has no such file of games")

    def stamp(self) -> str:
        """A digest that changes whenever a file does."""
        listed = find_files(str(self.root))
        states = []
        for name in chain.from_iterable(listed):
            with suppress(OSError):
                status = Path(name).stat()
                states.append((name, status.st_mtime_ns, status.st_size))
        return hashlib.sha256(ascii(states).encode()).hexdigest()

    def files(self) -> list[str]:
        """The paths of the files of games."""
        known, _ = find_files(str(self.root))
        return self._plain_files(known)

    def _plain_files(self, names: list[str]) -> list[str]:
        return [name for name in names if self._holds(name) and os.path.isfile(name)]  # noqa: PTH113

    def contents(self, remarks: Remarks) -> tuple[list[Record], Plan]:
        """Every game, and the plan. A wrong plan is a remark, and states nothing."""
        known, others = find_files(str(self.root))
        files = self._plain_files(known)
        with sending_notes_to(remarks.add_note):
            for name in sorted(set(known) - set(files)):
                note(f"not read, as it is no plain file inside the folder: {name}")
            if others:
                note(*unknown_files_note(others))
            reader = FileReader(files, Options(), remarks.add_error)
            records = list(reader.records())
        try:
            return records, plan_for([], reader.event_files)
        except ReadError as error:
            remarks.add_error(reader.event_files[-1].name, error)
            return records, Plan()

    def find(self, stored: Stored) -> Found:
        """The game, wherever in its file it now is."""
        path = self._path(stored.file)
        records = [record for record in read(path) if record.origin.file == path]
        record = find_again(stored, records)
        if not record:
            raise NotInFolder(f"{stored.file} does not hold this game")
        return Found(record, stored_as(self.relative(path), record, records))

    def _on_disk(self, name: str) -> Path:
        return Path(file_on_disk(self._path(name)))

    def save(self, message: Saving) -> tuple[Found, list[str]]:
        """The game as saved, and notes for the user. Raises Conflict rather than overwrite another's change."""
        if stored := message.stored or self._drafts.get(message.draft):
            saved, before, notes = self._save_in_place(message, stored)
        else:
            path = self._create(
                (f"game-{number:03}.agn" for number in count(1)), _as_agn(record_of(message.game))
            )
            saved, before, notes = self.find(Stored(file=path.name, index=1)), {path: None}, []
        if before:
            code = "Edits of {game} in {file}"
            text = Message(code, game=pairing(saved.record) or "a game", file=saved.stored.file)
            self.history.note(text, before, message.draft)
        if message.draft and not message.stored:
            self._drafts[message.draft] = saved.stored
        return saved, notes

    def _save_in_place(self, message: Saving, stored: Stored) -> tuple[Found, Contents, list[str]]:
        try:
            current = self.find(stored)
        except (NotInFolder, ReadError) as error:
            if not self._holds(self.root / stored.file.replace("\0", "")):
                raise
            raise Conflict(f"the game is no longer in {stored.file}") from error
        edited = record_of(message.game, current.record)
        if edited == current.record:
            return current, {}, []
        is_own_change = message.unanswered and record_of(message.unanswered, current.record) == current.record
        if current.stored.version != stored.version and not is_own_change:
            raise Conflict(f"the game in {stored.file} was changed elsewhere", current)
        path = self._on_disk(stored.file)
        before, notes = bytes_of(path), []
        if not current.record.problems and before[path] == dumps(current.record).encode():
            # It holds nothing but what we would write, so it can get its lines broken anew.
            with locked([path]):
                replace_all([Replacement(path, before[path], _as_agn(edited))])
        else:
            with collected_notes() as saving_notes:
                save_edits(edited)
            notes = [self.relative(text) for text, _ in saving_notes]
        return self.find(Stored(file=stored.file, index=current.stored.index)), before, notes

    def remove_game(self, stored: Stored) -> tuple[int, Record]:
        """Take a game out of its file, of which a backup is kept. Returns the change's number, and the game."""
        path = self._on_disk(stored.file)
        with locked([path]):
            found, before = self.find(stored), bytes_of(path)
            if found.stored.version != stored.version:
                raise AbandekitError("the game was changed elsewhere; look at it again first")
            if sum(1 for _ in islice(read(path), 2)) == 1:
                set_aside(path)
            else:
                source = load(str(path), Options())
                try:
                    content = file_without(source, found.record)
                except CannotEdit as error:
                    code = (
                        "the game cannot be taken out of {file}, as {error}; replace or remove the whole file"
                    )
                    raise AbandekitError(Message(code, file=stored.file, error=error)) from None
                back_up(path)
                replace_all([Replacement(path, source.data, content)])
        text = Message(
            "Removal of {game} from {file}", game=pairing(found.record) or "a game", file=stored.file
        )
        return self.history.note(text, before), found.record

    def remove_file(self, name: str) -> int:
        """Set a file aside as a backup. Returns the change's number."""
        path = self._on_disk(name)
        with locked([path]):
            before = bytes_of(path)
            set_aside(path)
        return self.history.note(Message("Removal of {file}", file=self.relative(str(path))), before)

    def require_inside(self, paths: Iterable[Path]) -> None:
        if outside := [path.name for path in paths if not self._holds(path)]:
            raise NotInFolder(f"{outside[0]} is a link that leads out of the folder; replace it by a copy")

    def change(
        self, text: str, records: list[Record], others: list[Replacement], backed_up: list[Path]
    ) -> int:
        """Save edited games together with other files: all, or none. Returns the change's number."""
        paths = {Path(record.origin.disk_file.path) for record in records} | {other.path for other in others}
        self.require_inside(paths)
        before = bytes_of(*paths)
        save_edits(records, others=others, backed_up=backed_up)
        return self.history.note(text, before)

    def _create(self, names: Iterator[str], content: bytes) -> Path:
        """Write a file under the first of the names that is free."""
        with locked([self.root]):
            path = next(self.root / name for name in names if not os.path.lexists(self.root / name))
            replace_all([Replacement(path, None, content)])
        return path

    def add_file(self, upload: Upload) -> Added:
        """Add a file that holds a game. It gets a free name, unless it replaces another, which is then backed up."""
        name, games = _checked_upload(upload)
        replaces = upload.replaces or (name if not games and (self.root / name).exists() else "")
        old = self._on_disk(replaces) if replaces else None
        before = bytes_of(old) if old else {}
        if old and old.suffix.lower() == PurePath(name).suffix.lower():
            with locked([old]):
                back_up(old)
                replace_all([Replacement(old, before[old], upload.content)])
            path = old
        else:
            stem, dot, extensions = name.partition(".")
            others = (f"{stem}-{number}{dot}{extensions}" for number in count(2))
            path = self._create(chain([name], others), upload.content)
            before[path] = None
            if old:
                set_aside(old)
        file = self.relative(str(path))
        code = "Replacement of {old} by a new {file}" if old else "Addition of {file}"
        change = self.history.note(Message(code, old=replaces, file=file), before)
        return Added(file, games, change, name if upload.name and not old and name != file else "")

    def _text_file(self, name: str) -> tuple[TextFile, str]:
        path = self._path(name)
        source = load(file_on_disk(path), Options())
        if is_packed(source) or not detect(source).is_text or len(source.data) > limits.GAME.most:
            raise AbandekitError(f"{name} is a workbook, is packed, or is large; open it in its own program")
        return TextFile(source), hashlib.sha256(source.data).hexdigest()

    def text(self, name: str) -> tuple[str, str]:
        """A file's text and its version, for faults that lie outside the moves and tags."""
        file, version = self._text_file(name)
        return file.text, version

    def save_text(self, name: str, version: str, text: str) -> int:
        if not text.strip():
            raise AbandekitError("the text is empty; to take the file out of the event, remove it")
        path = self._on_disk(name)
        with locked([path]):
            file, current = self._text_file(name)
            if current != version:
                raise AbandekitError(f"{name} was changed elsewhere; copy your text, and open it again")
            replace_all(
                [Replacement(path, file.source.data, file.with_splices([Splice(0, len(file.text), text)]))]
            )
        return self.history.note(Message("Edit of the text of {file}", file=name), {path: file.source.data})

    def site(self) -> Path:
        site = self.root / SITE
        if site.is_symlink() or any(path.is_symlink() for path in site.rglob("*")):
            raise WriteError(f"{SITE} holds a link, which could lead out of the folder; remove it")
        return site

    def site_file(self, name: str) -> Path:
        path = self.root / SITE / name
        if name not in manifest.listed_in(self.root / SITE) or not self._holds(path) or not path.is_file():
            raise NotInFolder("the site has no such file")
        return path


def _as_agn(record: Record) -> bytes:
    """The bytes of a file for one game. Raises WriteError if the game is too large to be read again."""
    content = dumps(record).encode()
    limits.GAME.check_output(len(content))
    return content


def _checked_upload(upload: Upload) -> tuple[str, list[Record]]:
    """A safe name with the right extension for an upload, and its games."""
    name = (
        re.sub(r"[^\w .,()+-]", "_", PureWindowsPath(upload.name).name).strip(" .")[-100:].lstrip(" ._")
        or "pasted"
    )
    source = Source(name, upload.content, Options())
    records = [record for file in files_in(source) for record in records_in(file)]
    if is_event_file(source):
        return EVENT_FILE, []
    if not records and lists_players(source):
        raise ReadError("it lists players; give it to the event under Set up the event")
    # Any text reads as a game with errors.
    if not any(record.tags or any(move.kind != "unreadable" for move in record.moves) for record in records):
        raise ReadError("it holds no game")
    if not is_known(name):
        packing = (
            ".gz" if upload.content.startswith(GZIP_START) else MAIL_EXTENSION if is_mail(source) else ".zip"
        )
        name += packing if is_packed(source) else detect(source).extensions[0]
    return name, records


def digest_of(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def version_of(record: Record) -> str:
    """A digest that changes with the game, and not with the rest of its file."""
    tags, *others = contents_of(record)
    return digest_of((sorted(tags.items()), others))


def _traits(record: Record) -> tuple[object, object]:
    """The two ways to know a game again: its pairing, and its moves. Games without moves are not alike for that."""
    identity = identity_of(record)
    return identity.pairing, identity.moves or identity.pairing


def stored_as(file: str, record: Record, records: list[Record]) -> Stored:
    """What a page must remember of one of a file's `records`: each trait, and how many of them have it."""
    columns = zip(*map(_traits, records), strict=True)
    players, moves = (
        f"{digest_of(own)} {all.count(own)}" for own, all in zip(_traits(record), columns, strict=True)
    )
    return Stored(
        file=file, index=record.origin.index, version=version_of(record), pairing=players, moves=moves
    )


def find_again(stored: Stored, records: list[Record]) -> Record | None:
    """A game in its file after that has changed: as it was, or with the same pairing or moves, but never another."""
    at_its_number = records[stored.index - 1 : stored.index]
    if not stored.version:
        return next(iter(at_its_number), None)
    for record in at_its_number + records:
        if version_of(record) == stored.version:
            return record
    for trait, key in enumerate((stored.pairing, stored.moves)):
        digest, _, number = key.partition(" ")
        alike = [record for record in records if digest_of(_traits(record)[trait]) == digest]
        # Among several that are alike only the number tells, and only if none has come or gone.
        found = [record for record in alike if len(alike) == 1 or record.origin.index == stored.index]
        if found and str(len(alike)) == number:
            return found[0]
    return None
