"""The folder that is served: the only store, and the only place that the workbench reads or writes."""

import hashlib
import os
import re
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path, PurePath, PureWindowsPath
from threading import Lock

from abandekit import limits, manifest
from abandekit.errors import AbandekitError, ReadError, WriteError
from abandekit.files import write_file
from abandekit.formats.catalog import GZIP_START, detect, is_packed
from abandekit.formats.changes import Splice, TextFile
from abandekit.formats.folders import file_on_disk, find_files, is_hidden, is_known, unknown_files_note
from abandekit.formats.packed import Unpacker
from abandekit.formats.reading import FileReader, Listener, read, records_in
from abandekit.formats.source import Source, load
from abandekit.in_place import save
from abandekit.origin import Options
from abandekit.record import Record
from abandekit.saving import dumps
from abandekit.workbench.messages import GameMessage, Stored, record_of, version_of

SITE = "site"


class NotInFolder(AbandekitError):
    """A path that leads out of the folder, or to nothing that it offers."""


class Conflict(AbandekitError):
    """Something has changed in the folder since the page read it. `theirs` is the game that is there now."""

    def __init__(self, message: str, theirs: Record | None = None) -> None:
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
            path = str(self.root / name)
            on_disk = file_on_disk(path)
            if is_known(on_disk) and self._holds(on_disk) and os.path.isfile(on_disk):  # noqa: PTH113 (never raises)
                return path
        raise NotInFolder("the folder has no such file of games")

    def stamp(self) -> str:
        """It changes whenever a file does."""
        states = []
        for name in (name for names in find_files(str(self.root)) for name in names):
            if os.path.exists(name):  # noqa: PTH110 (never raises)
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

    def record(self, stored: Stored) -> Record:
        """The game at its number or, if games were added above it, wherever in its file it now is."""
        path = self._path(stored.file)
        records = [record for record in read(path) if record.origin.file == path]
        there = records[stored.index - 1 : stored.index]
        same = (
            record for record in there + records if stored.version and version_of(record) == stored.version
        )
        if found := next(same, None) or next(iter(there), None):
            return found
        raise NotInFolder(f"{stored.file} has no game {stored.index}")

    def where(self, record: Record) -> Stored:
        return Stored(
            file=self.relative(record.origin.file), index=record.origin.index, version=version_of(record)
        )

    def save(self, game: GameMessage, stored: Stored | None, draft: str) -> tuple[Record, list[str]]:
        """The game as saved, and notes for the user. Raises Conflict rather than overwrite another's change."""
        with self._writing:
            if stored or draft in self._drafts:
                record, notes = self._save_in_place(game, stored or self._drafts[draft])
            else:
                name = self._create(
                    (f"game-{number:03}.agn" for number in count(1)), dumps(record_of(game)).encode()
                )
                record, notes = self.record(Stored(file=name, index=1)), []
            if draft and not stored:
                self._drafts[draft] = self.where(record)
            return record, notes

    def _save_in_place(self, game: GameMessage, stored: Stored) -> tuple[Record, list[str]]:
        try:
            current = self.record(stored)
        except (NotInFolder, ReadError) as error:
            if not self._holds(self.root / stored.file.replace("\0", "")):
                raise
            raise Conflict(f"the game is no longer in {stored.file}") from error
        edited = record_of(game, current)
        if edited == current:
            return current, []
        if version_of(current) != stored.version:
            raise Conflict(f"the game in {stored.file} was changed elsewhere", current)
        notes = save(edited)
        saved = self.record(Stored(file=stored.file, index=current.origin.index))
        return saved, [*map(self.relative, notes)]

    def _create(self, names: Iterator[str], content: bytes) -> str:
        """Write a file under the first of the names that is free."""
        name = next(name for name in names if not os.path.lexists(self.root / name))
        write_file(self.root / name, content)
        return name

    def add_file(self, name: str, content: bytes) -> tuple[str, int]:
        """The name that an uploaded file gets, and how many games it holds. One without a game is refused."""
        name = (
            re.sub(r"[^\w .,()+-]", "_", PureWindowsPath(name).name).strip(" .")[-100:].lstrip(" ._")
            or "pasted"
        )
        source = Source(name, content, Options())
        games = sum(
            1 for part in Unpacker().contents(source) if isinstance(part, Source) for _ in records_in(part)
        )
        if not games:
            raise ReadError(f"{name} holds no game")
        if not is_known(name):
            packing = ".gz" if content.startswith(GZIP_START) else ".zip"
            name += packing if is_packed(content) else detect(source).extensions[0]
        stem, dot, extensions = name.partition(".")
        with self._writing:
            others = (f"{stem}-{number}{dot}{extensions}" for number in count(2))
            return self._create(chain([name], others), content), games

    def _text_file(self, name: str) -> tuple[TextFile, str]:
        path = self._path(name)
        source = load(file_on_disk(path), Options())
        if is_packed(source.data) or not detect(source).is_text or len(source.data) > limits.GAME.most:
            raise AbandekitError(f"{name} is a workbook, is packed, or is large; open it in its own program")
        return TextFile(source), hashlib.sha256(source.data).hexdigest()

    def text(self, name: str) -> tuple[str, str]:
        """A file's text and its version, for faults that lie outside the moves and tags."""
        file, version = self._text_file(name)
        return file.text, version

    def save_text(self, name: str, version: str, text: str) -> None:
        with self._writing:
            file, current = self._text_file(name)
            if current != version:
                raise Conflict(f"{name} was changed elsewhere; copy your text, and open it again")
            write_file(Path(self._path(name)), file.edited([Splice(0, len(file.text), text)]))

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
