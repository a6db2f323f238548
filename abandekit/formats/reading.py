"""Reads records from files, folders, zips and strings, in any format.

`read` and `parse` are the public functions. `FileReader` does the work for `read` and for the commands: it lists the
files, unpacks zips and mails, asks `catalog` for each file's format, and numbers the records that the format yields.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count, groupby
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn, TypeVar

from abandekit.formats import workers
from abandekit.formats.catalog import Format, detect, format_named, is_mail, is_packed
from abandekit.formats.folders import file_on_disk, find_files, is_event_file, unknown_files_note, usual_name
from abandekit.formats.source import (
    BATCH_SIZE,
    STDIN,
    Batch,
    OtherGame,
    ReadItem,
    Source,
    SupportingFile,
    TagFilter,
    UnwantedGames,
    load,
    read_stream,
    shown_name,
)
from abandekit.records.origin import DiskFile, Origin, ReadOptions
from abandekit.records.record import Record, contents_of
from abandekit.records.tags import Defaults
from abandekit.rules.variants import find_variant
from abandekit.support.errors import EmptyInput, ReadError
from abandekit.support.files import is_same_file
from abandekit.support.notes import Note, note

PathOrStream = str | os.PathLike[str] | IO[Any]
Result = TypeVar("Result")
_NO_GAMES = (ReadError, Note, OtherGame, SupportingFile, UnwantedGames)
_MAY_LIST_PLAYERS = ("table", "csv", "tsv", "xlsx", "ods")


def make_options(
    format: str | None, encoding: str | None, game: str | None, board: str | None
) -> ReadOptions:
    """Return the options for reading. Raise AbandekitError for a format, game or board that does not exist."""
    find_variant(game, board)
    encoding = encoding and encoding.strip()
    if format:
        format_named(format)
    return ReadOptions(format, encoding, Defaults(game, board))


def batches(source: Source) -> Iterator[Batch]:
    """Detect the format of a file that is not packed, and yield its batches."""
    if is_event_file(source):
        yield _batch_of(SupportingFile(source))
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


def _games_or_players(source: Source, format: Format) -> Iterator[ReadItem]:
    """Yield the entries of a small table, which may turn out to be an entry list instead of a list of games.

    The entries before the first game are held back. For an entry list they are errors that would only mislead.
    """
    entries, held_back = (entry for batch in format.reader()(source) for entry in batch.read()), []
    for entry in entries:
        held_back.append(entry)
        if isinstance(entry, Record) and (entry.tags or entry.plies):
            break
    else:
        from abandekit.formats.player_list import lists_players

        if lists_players(source):
            held_back = [SupportingFile(note=f"{source.name} lists players, and no games")]
    yield from held_back
    yield from entries


def records_in(source: Source) -> Iterator[Record]:
    """Yield the records of a file that is not packed, numbered from 1. Notes about the file are left out."""
    entries = (entry for batch in batches(source) for entry in batch.read())
    for index, record in enumerate((entry for entry in entries if isinstance(entry, Record)), 1):
        record.origin = record.origin._replace(file=source.name, index=index)
        yield record


def _batch_of(entry: ReadItem) -> Batch:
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
    """A file that is being read. If the user names a file twice, it is read twice, each time with another `number`."""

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
        options: ReadOptions,
        on_error: Callable[[str, ReadError], None] = refuse,
        output: str | None = None,
    ) -> None:
        self.options = options
        self.on_error = on_error
        self.files: list[str] = []
        self.streams: dict[int, Source] = {}
        self.games = 0
        # A search may set this filter, so that no time is spent on building records that it would reject. A game
        # that is left out is still checked for reading problems, and is counted in `games` and in the numbering.
        # A game with problems is never left out, and some formats ignore the filter.
        self.wanted: TagFilter | None = None
        # The number of records of other board games, which downloads from Abstract Play may contain.
        self.skipped = 0
        self.output_is_input = False
        self.event_files: list[Source] = []
        # The file on disk whose records are being yielded at the moment.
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
                note(f"not read, because it is the output file: {file}")
            else:
                self.files.append(file)
        if not files:
            self.on_error(path, EmptyInput("no file of a known format in this folder"))

    @property
    def size(self) -> int | None:
        """The total size of the files in bytes, or None if stdin is among them."""
        return None if STDIN in self.files else sum(map(_size, self.files))

    def _batches(self) -> Iterator[tuple[_File, Batch]]:
        """Yield the batches of all files.

        An error becomes a batch that raises the error. So it is reported in its place, after the earlier batches,
        on which workers may still be busy.
        """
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
                    yield from ((file, self._filtered(batch)) for batch in part())
                except ReadError as error:
                    yield file, Batch(partial(_raise, error), 0)

    def _filtered(self, batch: Batch) -> Batch:
        return batch._replace(read=partial(batch.read, self.wanted)) if batch.takes_filter else batch

    def results(
        self,
        work: Callable[[Record], Result],
        jobs: int = 1,
        on_progress: Callable[[int], None] | None = None,
    ) -> Iterator[tuple[str, int, Result]]:
        """Yield each record's file name, its number in the file, and `work(record)`.

        Up to `jobs` processes do the work. `on_progress` is called with the number of bytes read so far.
        """
        bytes_read = 0
        for file, done in groupby(workers.run(self._batches(), work, jobs), lambda task: task[0]):
            index, skipped, error, self.disk_file = 0, self.skipped, None, file.disk_file
            is_companion = False
            for _, batch, outcomes in done:
                for outcome in outcomes if error is None else ():
                    if not isinstance(outcome, _NO_GAMES):
                        index += 1
                        yield file.name, index, outcome
                    elif isinstance(outcome, UnwantedGames):
                        index += outcome.games
                    elif isinstance(outcome, ReadError):
                        error = outcome
                    elif isinstance(outcome, Note):
                        note(*outcome)
                    elif isinstance(outcome, SupportingFile):
                        is_companion = True
                        self._add_companion(outcome)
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

    def _add_companion(self, companion: SupportingFile) -> None:
        if companion.event_file:
            self.event_files.append(companion.event_file)
        else:
            note(companion.note)

    def records(self, on_progress: Callable[[int], None] | None = None) -> Iterator[Record]:
        """Yield the records, each with the origin that is needed to save it in place."""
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
    name: str, options: ReadOptions, stream: Source | None
) -> Iterator[tuple[str, Callable[[], Iterable[Batch]]]]:
    """Yield a file's name with a function that returns its batches. For a zip or mail, yield each file inside.

    `name` may lead into a zip, as `round.zip/a.agn` does. A note about the zip itself comes with an empty name.
    """
    try:
        source = stream or load(file_on_disk(name), options)
        if not is_packed(source):
            if source.name != shown_name(name):
                raise ReadError(f"cannot be read: {source.name} is neither a folder nor a zip")
            yield source.name, partial(batches, source)
            return
        # Imported here, so that reading a plain file does not load the libraries for zips and mails.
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
    """Yield the records in a file, a folder, a zip or an open file, or in a list of those.

    A game with a syntax error is still yielded, and the record's `problems` describe the error. Records of other
    board games are skipped. No file is opened until the first record is requested. Notes about a file, such as
    a doubt about its encoding, go to the logger `abandekit`.

    Args:
        format, encoding: The files' format and text encoding. By default both are detected.
        game, board: The game and board to assume for records that have no Game or Board tag.

    Raises:
        ReadError: If a file is missing, is unreadable or exceeds a limit.
    """
    options = make_options(format, encoding, game, board)
    is_several = (
        isinstance(path, Iterable) and not isinstance(path, str | bytes) and not hasattr(path, "read")
    )
    given: Any = path if is_several else [path]
    yield from FileReader([_as_input(file, options) for file in given], options).records()


def _as_input(given: Any, options: ReadOptions) -> str | Source:
    """Return a path as a string, and an open file as a Source with all its content."""
    if isinstance(given, str | os.PathLike):
        return os.fspath(given)
    name = given.name if isinstance(getattr(given, "name", None), str) else "<stream>"
    try:
        return Source(
            name, read_stream(given), options._replace(encoding="utf-8") if given.read(0) == "" else options
        )
    except ReadError:
        raise
    except (OSError, ValueError) as error:
        raise ReadError(f"cannot read the open file {name}: {error}; open it with the mode 'rb'") from error


def parse(
    text: str, format: str | None = None, *, game: str | None = None, board: str | None = None
) -> list[Record]:
    """Return the records that are written in `text`. The other arguments are those of `read`.

    >>> (record,) = parse("d4 1. d5 e4")
    >>> [str(move) for move in record.moves]
    ['d4', 'd5', 'e4']
    """
    options = make_options(format, "utf-8", game, board)
    return list(records_in(Source("<text>", text.encode(errors="replace"), options)))
