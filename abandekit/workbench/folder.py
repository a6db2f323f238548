"""The folder that is served: the only store, and the only place that the workbench reads or writes."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path, PurePath, PureWindowsPath
from threading import Lock
from typing import NamedTuple

from abandekit.formats.catalog import GZIP_START, MAIL_EXTENSION, detect, is_mail, is_packed
from abandekit.formats.folders import (
    file_on_disk,
    find_files,
    is_hidden,
    is_known,
    unknown_files_note,
    usual_name,
)
from abandekit.formats.packed import files_in
from abandekit.formats.reading import FileReader, Listener, read, records_in
from abandekit.formats.source import Source, load
from abandekit.records.identity import identity_of
from abandekit.records.origin import Options
from abandekit.records.record import Record, contents_of
from abandekit.storing.changes import Splice, TextFile
from abandekit.storing.saving import save
from abandekit.storing.writing import dumps
from abandekit.support import limits, manifest
from abandekit.support.errors import AbandekitError, ReadError, WriteError
from abandekit.support.files import Replacement, locked, replace_all, set_aside
from abandekit.workbench.messages import Saving, Stored, record_of

SITE = "site"


class NotInFolder(AbandekitError):
    """A path that leads out of the folder, or to nothing that it offers."""


class Found(NamedTuple):
    """A game, what a page must remember of it, and whether its file holds nothing else."""

    record: Record
    stored: Stored
    is_alone: bool


class Conflict(AbandekitError):
    """The refusal to overwrite what has changed since the page read it. `theirs` is the game there now."""

    def __init__(self, message: str, theirs: Found | None = None) -> None:
        super().__init__(message)
        self.theirs = theirs


class Remarks(Listener):
    """What reading the folder has to say besides its games: each with the file that it is about, if any."""

    def __init__(self) -> None:
        self.said: list[tuple[str, str]] = []

    def note(self, text: str) -> None:
        self.said.append(("", text))

    def refused(self, file: str, error: ReadError) -> None:
        self.said.append((file, str(error)))

    def empty(self, file: str, reason: str) -> None:
        self.said.append((file, reason))


class Folder:
    def __init__(self, path: Path) -> None:
        self.root = Path(os.path.realpath(path))
        if not self.root.is_dir():
            raise AbandekitError(f"{path} is not a folder")
        self._writing = Lock()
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

    def stamp(self, file: str = "") -> str:
        """A digest that changes whenever a file does, or the one that is named."""
        listed = [[file_on_disk(self._path(file))]] if file else find_files(str(self.root))
        states = []
        for name in chain.from_iterable(listed):
            with suppress(OSError):
                status = Path(name).stat()
                states.append((name, status.st_mtime_ns, status.st_size))
        return hashlib.sha256(ascii(states).encode()).hexdigest()

    def records(self, remarks: Remarks) -> list[Record]:
        """Every game, named by its path in the folder."""
        known, others = find_files(str(self.root))
        files = [name for name in known if self._holds(name) and os.path.isfile(name)]  # noqa: PTH113
        for name in sorted(set(known) - set(files)):
            remarks.note(f"not read, as it is no plain file inside the folder: {name}")
        if others:
            remarks.note(unknown_files_note(others).text)
        records = list(FileReader(files, Options(), remarks).records())
        for record in records:
            record.origin.file = self.relative(record.origin.file)
        return records

    def find(self, stored: Stored) -> Found:
        """The game, wherever in its file it now is."""
        path = self._path(stored.file)
        records = [record for record in read(path) if record.origin.file == path]
        record = find_again(stored, records)
        if not record:
            raise NotInFolder(f"{stored.file} does not hold this game")
        is_alone = len(records) == 1 and path == file_on_disk(path)
        return Found(record, stored_as(self.relative(path), record, records), is_alone)

    def save(self, message: Saving) -> tuple[Found, list[str]]:
        """The game as saved, and notes for the user. Raises Conflict rather than overwrite another's change."""
        with self._writing:
            if stored := message.stored or self._drafts.get(message.draft):
                saved, notes = self._save_in_place(message, stored)
            else:
                names = (f"game-{number:03}.agn" for number in count(1))
                name = self._create(names, dumps(record_of(message.game)).encode())
                saved, notes = self.find(Stored(file=name, index=1)), []
            if message.draft and not message.stored:
                self._drafts[message.draft] = saved.stored
            return saved, notes

    def _save_in_place(self, message: Saving, stored: Stored) -> tuple[Found, list[str]]:
        try:
            current = self.find(stored)
        except (NotInFolder, ReadError) as error:
            if not self._holds(self.root / stored.file.replace("\0", "")):
                raise
            raise Conflict(f"the game is no longer in {stored.file}") from error
        edited = record_of(message.game, current.record)
        if edited == current.record:
            return current, []
        is_own_change = message.unanswered and record_of(message.unanswered, current.record) == current.record
        if current.stored.version != stored.version and not is_own_change:
            raise Conflict(f"the game in {stored.file} was changed elsewhere", current)
        notes = save(edited)
        return self.find(Stored(file=stored.file, index=current.stored.index)), [*map(self.relative, notes)]

    def set_aside(self, stored: Stored) -> str:
        """Take a game that has a file to itself out of the event. Returns the name under which it is kept."""
        path = Path(self._path(stored.file))
        with locked([path]):
            current = self.find(stored)
            if current.stored.version != stored.version or not current.is_alone:
                raise Conflict(f"{stored.file} was changed elsewhere, or holds other games too")
            return self.relative(str(set_aside(path)))

    def _create(self, names: Iterator[str], content: bytes) -> str:
        """Write a file under the first of the names that is free."""
        with locked([self.root]):
            name = next(name for name in names if not os.path.lexists(self.root / name))
            replace_all([Replacement(self.root / name, None, content)])
        return name

    def add_file(self, name: str, content: bytes) -> tuple[str, int]:
        """The name that an uploaded file gets, and how many games it holds. One without a game is refused."""
        name = (
            re.sub(r"[^\w .,()+-]", "_", PureWindowsPath(name).name).strip(" .")[-100:].lstrip(" ._")
            or "pasted"
        )
        source = Source(name, content, Options())
        games = sum(1 for file in files_in(source) for _ in records_in(file))
        if not games:
            raise ReadError(f"{name} holds no game")
        if not is_known(name):
            packing = (
                ".gz" if content.startswith(GZIP_START) else MAIL_EXTENSION if is_mail(source) else ".zip"
            )
            name += packing if is_packed(source) else detect(source).extensions[0]
        stem, dot, extensions = name.partition(".")
        others = (f"{stem}-{number}{dot}{extensions}" for number in count(2))
        return self._create(chain([name], others), content), games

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

    def save_text(self, name: str, version: str, text: str) -> None:
        path = Path(self._path(name))
        with locked([path]):
            file, current = self._text_file(name)
            if current != version:
                raise Conflict(f"{name} was changed elsewhere; copy your text, and open it again")
            replace_all(
                [Replacement(path, file.source.data, file.with_splices([Splice(0, len(file.text), text)]))]
            )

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


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def version_of(record: Record) -> str:
    """A digest that changes with the game, and not with the rest of its file."""
    tags, *others = contents_of(record)
    return _digest((sorted(tags.items()), others))


def _traits(record: Record) -> tuple[object, object]:
    """The two ways to know a game again: its pairing, and its moves. Games without moves are not alike for that."""
    identity = identity_of(record)
    return identity.pairing, identity.moves or identity.pairing


def stored_as(file: str, record: Record, records: list[Record]) -> Stored:
    """What a page must remember of one of a file's `records`: each trait, and how many of them have it."""
    columns = zip(*map(_traits, records), strict=True)
    pairing, moves = (
        f"{_digest(own)} {all.count(own)}" for own, all in zip(_traits(record), columns, strict=True)
    )
    return Stored(
        file=file, index=record.origin.index, version=version_of(record), pairing=pairing, moves=moves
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
        alike = [record for record in records if _digest(_traits(record)[trait]) == digest]
        # Among several that are alike only the number tells, and only if none has come or gone.
        found = [record for record in alike if len(alike) == 1 or record.origin.index == stored.index]
        if found and str(len(alike)) == number:
            return found[0]
    return None
