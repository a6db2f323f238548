"""From files, folders and text to records."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count, groupby
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn, TypeVar

from abandekit.formats import workers
from abandekit.formats.catalog import Format, detect, is_mail, is_packed, named
from abandekit.formats.folders import file_on_disk, find_files, is_event_file, unknown_files_note, usual_name
from abandekit.formats.source import (
    BATCH_SIZE,
    STDIN,
    Batch,
    Companion,
    Entry,
    OtherGame,
    Source,
    drain,
    load,
    shown_name,
)
from abandekit.records.origin import DiskFile, Options, Origin
from abandekit.records.record import Record, contents_of
from abandekit.records.tags import Defaults
from abandekit.rules.variants import find_variant
from abandekit.support.errors import EmptyInput, ReadError
from abandekit.support.files import is_same_file
from abandekit.support.notes import Note, note
from abandekit.support.wording import Message

PathOrStream = str | os.PathLike[str] | IO[Any]
Result = TypeVar("Result")
_NO_GAMES = (ReadError, Note, OtherGame, Companion)
_MAY_LIST_PLAYERS = ("table", "csv", "tsv", "xlsx", "ods")


def make_options(format: str | None, encoding: str | None, game: str | None, board: str | None) -> Options:
    """How files are to be read. Raises AbandekitError for a format, game or board that does not exist."""
    find_variant(game, board)
    encoding = encoding and encoding.strip()
    if format:
        named(format)
    return Options(format, encoding, Defaults(game, board))


def batches(source: Source) -> Iterator[Batch]:
    if is_event_file(source):
        yield _batch_of(Companion(source))
        if encoding_note := source.encoding_note():
            yield _batch_of(encoding_note)
        return
    format = detect(source)
    if format.is_text and (encoding_note := source.encoding_note()):
        yield _batch_of(encoding_note)
    if format.name in _MAY_LIST_PLAYERS and len(source.data) < BATCH_SIZE:
        yield Batch(partial(_games_or_players, source, format), len(source.data))
    else:
        yield from format.reader()(source)


def _games_or_players(source: Source, format: Format) -> Iterator[Entry]:
    """What a file holds. What comes before its first game is held back, in case it is a list of players."""
    entries, held_back = (entry for batch in format.reader()(source) for entry in batch.read()), []
    for entry in entries:
        held_back.append(entry)
        if isinstance(entry, Record) and (entry.tags or entry.plies):
            break
    else:
        from abandekit.formats.player_list import lists_players

        if lists_players(source):
            held_back = [Companion(note=Message("{file} lists players, and no games", file=source.name))]
    yield from held_back
    yield from entries


def records_in(source: Source) -> Iterator[Record]:
    entries = (entry for batch in batches(source) for entry in batch.read())
    for index, record in enumerate((entry for entry in entries if isinstance(entry, Record)), 1):
        record.origin = record.origin._replace(file=source.name, index=index)
        yield record


def _batch_of(entry: Entry) -> Batch:
    return Batch(partial(list, [entry]), 0)


def _raise(error: ReadError) -> NoReturn:
    raise error


def _same(record: Record) -> Record:
    return record


def refuse(file: str, error: ReadError) -> None:
    """Raise the error with the file's name, unless the file is merely empty. `read` handles errors in this way."""
    if not isinstance(error, EmptyInput):
        raise error.in_file(file) from error


class _File(NamedTuple):
    """One reading of a file. `number` tells apart the two readings of one that is named twice."""

    number: int
    name: str
    disk_file: DiskFile


class FileReader:
    """Reads files, folders and zips once, from the first to the last.

    Args:
        on_error: Called with the name of each file that cannot be read, and with the error. If it returns,
            the reader goes on with the next file.
        output: The file that the caller will write. It is skipped if it is in one of the folders.
    """

    def __init__(
        self,
        paths: Iterable[str | Source],
        options: Options,
        on_error: Callable[[str, ReadError], None] = refuse,
        output: str | None = None,
    ) -> None:
        self.options = options
        self.on_error = on_error
        self.files: list[str] = []
        self.streams: dict[int, Source] = {}
        self.games = 0
        # Records of other games, in mixed downloads.
        self.skipped = 0
        self.output_is_input = False
        self.event_files: list[Source] = []
        # The one whose records are being given.
        self.disk_file = DiskFile()
        for path in paths:
            if isinstance(path, Source):
                self.streams[len(self.files)] = path
                self.files.append(path.name)
            else:
                self._add(path, output)

    def _add(self, path: str, output: str | None) -> None:
        files, others = find_files(path)
        if others:
            note(*unknown_files_note(others))
        for file in files:
            is_output = output is not None and is_same_file(file_on_disk(file), output)
            self.output_is_input = self.output_is_input or is_output
            if is_output and file != path:
                note(f"not read, as it is the output: {file}")
            else:
                self.files.append(file)
        if not files:
            self.on_error(path, EmptyInput("no file of a known format in this folder"))

    @property
    def size(self) -> int | None:
        """The bytes to read, if that is known."""
        return None if STDIN in self.files else sum(map(_size, self.files))

    def _batches(self) -> Iterator[tuple[_File, Batch]]:
        """An error waits its turn behind the batches that are still being read."""
        numbers = count()
        for index, name in enumerate(self.files):
            stream = self.streams.get(index)
            outer = file_on_disk(name)
            disk_file = (
                DiskFile() if stream or name == STDIN else DiskFile(outer, str(Path(outer).absolute()))
            )
            for part_name, part in _parts(name, self.options, stream):
                file = _File(next(numbers), part_name, disk_file)
                try:
                    yield from ((file, batch) for batch in part())
                except ReadError as error:
                    yield file, Batch(partial(_raise, error), 0)

    def results(
        self,
        work: Callable[[Record], Result],
        jobs: int = 1,
        on_progress: Callable[[int], None] | None = None,
    ) -> Iterator[tuple[str, int, Result]]:
        """The file and number of each record, with what `work` makes of it in up to `jobs` processes."""
        bytes_read = 0
        for file, done in groupby(workers.run(self._batches(), work, jobs), lambda task: task[0]):
            index, skipped, error, self.disk_file = 0, self.skipped, None, file.disk_file
            is_companion = False
            for _, batch, outcomes in done:
                for outcome in outcomes if error is None else ():
                    if not isinstance(outcome, _NO_GAMES):
                        index += 1
                        yield file.name, index, outcome
                    elif isinstance(outcome, ReadError):
                        error = outcome
                    elif isinstance(outcome, Note):
                        note(*outcome)
                    elif isinstance(outcome, Companion):
                        is_companion = True
                        self._meet(outcome)
                    else:
                        self.skipped += 1
                bytes_read += batch.size
                if on_progress:
                    on_progress(bytes_read)
            self.games += index
            if error:
                self.on_error(file.name, error)
            elif file.name and not index and self.skipped == skipped and not is_companion:
                self.on_error(file.name, EmptyInput("no game found"))

    def _meet(self, companion: Companion) -> None:
        if companion.event_file:
            self.event_files.append(companion.event_file)
        else:
            note(companion.note)

    def records(self, on_progress: Callable[[int], None] | None = None) -> Iterator[Record]:
        for name, index, record in self.results(_same, on_progress=on_progress):
            record.origin = Origin(
                record.origin.place,
                name,
                index,
                self.options,
                contents_of(record),
                self.disk_file,
                self.event_files,
            )
            yield record


def _size(name: str) -> int:
    with suppress(OSError):
        return Path(name).stat().st_size
    return 0


def _parts(
    name: str, options: Options, stream: Source | None
) -> Iterator[tuple[str, Callable[[], Iterable[Batch]]]]:
    """The name and the batches of a file, or of each file packed in it. A note on a zip has no name."""
    try:
        source = stream or load(file_on_disk(name), options)
        if not is_packed(source):
            if source.name != shown_name(name):
                raise ReadError(f"cannot be read: {source.name} is neither a folder nor a zip")
            yield source.name, partial(batches, source)
            return
        # Only a packed file pays for loading the libraries that unpack it.
        from abandekit.formats.packed import Unpacker

        wanted = "" if source.name == shown_name(name) else f"{usual_name(name)}/"
        found = False
        for part in Unpacker().contents(source):
            if isinstance(part, Note):
                yield "", partial(list, [] if wanted else [_batch_of(part)])
            elif f"{part.name}/".startswith(wanted):
                found = True
                yield (
                    part.name,
                    partial(batches, part) if isinstance(part, Source) else partial(_raise, part.error),
                )
        if wanted and not found:
            raise ReadError(f"no such file in the {'mail' if is_mail(source) else 'zip'}")
        if not found and not is_mail(source):
            raise ReadError("no file of a known format in this zip")
    except ReadError as error:
        yield shown_name(name), partial(_raise, error)


def read(
    path: PathOrStream | Iterable[PathOrStream],
    *,
    format: str | None = None,
    encoding: str | None = None,
    game: str | None = None,
    board: str | None = None,
) -> Iterator[Record]:
    """The records in a file, a folder, a zip or an open file, or in several of them, one at a time.

    A game with a syntax error comes as a record with `problems`, and records of other games are passed over.
    Nothing is opened before the first record is asked for. Notes on a file go to the logger `abandekit`.

    Args:
        format, encoding: What the files are, if that is not to be told from their names and contents.
        game, board: For records that name none.

    Raises:
        ReadError: For a file that is missing, unreadable or past a limit.
    """
    options = make_options(format, encoding, game, board)
    is_several = (
        isinstance(path, Iterable) and not isinstance(path, str | bytes) and not hasattr(path, "read")
    )
    given: Any = path if is_several else [path]
    yield from FileReader([_as_input(one, options) for one in given], options).records()


def _as_input(given: Any, options: Options) -> str | Source:
    """A path's name, or all that an open file holds."""
    if isinstance(given, str | os.PathLike):
        return os.fspath(given)
    name = given.name if isinstance(getattr(given, "name", None), str) else "<stream>"
    try:
        return Source(
            name, drain(given), options._replace(encoding="utf-8") if given.read(0) == "" else options
        )
    except ReadError:
        raise
    except (OSError, ValueError) as error:
        raise ReadError(
            f"cannot read the open file {name}: {error}; open it as binary, for reading"
        ) from error


def parse(
    text: str, format: str | None = None, *, game: str | None = None, board: str | None = None
) -> list[Record]:
    """The records in `text`, whose format is told from its content unless named. Otherwise as `read`."""
    options = make_options(format, "utf-8", game, board)
    return list(records_in(Source("<text>", text.encode(errors="replace"), options)))
