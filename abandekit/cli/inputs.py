"""Reads the files that a command is given, and reports the files that cannot be read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

import typer

from abandekit.cli.options import Reading
from abandekit.cli.output import FAILED, FINE, ProgressBar, complain, remark, with_options
from abandekit.cli.problems import problem_lines
from abandekit.formats.catalog import NOT_KEPT
from abandekit.formats.folders import note_on_file_without_games
from abandekit.formats.reading import FileReader, make_options
from abandekit.formats.source import STDIN, TagFilter, shown_name
from abandekit.records.record import Record, no_such_game
from abandekit.support.errors import EmptyInput, HoldsNoGame, ReadError
from abandekit.support.notes import note
from abandekit.support.wording import counted

if TYPE_CHECKING:
    from abandekit.formats.plan import Plan
    from abandekit.tournament.state import EventState

Result = TypeVar("Result")


class Inputs:
    """A command's input files. A file that cannot be read is reported, and the other files are still read.

    `output` is the file that the command will write. It is skipped if it is in one of the input folders.
    """

    def __init__(self, paths: list[str], reading: Reading, output: str | None = None) -> None:
        self.paths = paths
        self.reading = reading
        # The files that could not be read, in the form that `validate --format json` prints.
        self.errors: list[dict[str, str]] = []
        # The number of games that `whole_records` has left out.
        self.unread = 0
        self._is_event = False
        options = make_options(reading.from_, reading.encoding, reading.rules, reading.board)
        self.reader = FileReader(paths, options, self._report, None if output == STDIN else output)

    @property
    def status(self) -> int:
        return FAILED if self.errors else FINE

    def _report(self, file: str, error: ReadError) -> None:
        # An event's folder may also contain the director's notes and other files.
        if self._is_event and isinstance(error, HoldsNoGame) and file not in map(shown_name, self.paths):
            note(note_on_file_without_games(file))
        else:
            self.errors.append({"file": file, "message": with_options(error.as_note())})
            complain(error.in_file(file))

    @contextmanager
    def _reading(self) -> Iterator[Callable[[int], None]]:
        """Show a progress bar while the block reads the files, and then report an input without any game."""
        size = self.reader.size
        with ProgressBar("reading") as bar:
            yield lambda bytes_read: bar.update(bytes_read, size)
        if not self._is_event and self.reader.event_files:
            self._check_event_files()
        if not (self.reader.games or self.errors or (self._is_event and self.reader.event_files)):
            skipped = self.reader.skipped
            others = f", only {counted(skipped, 'record')} of other games" if skipped else ""
            self._report(shown_name(self.paths[0]), EmptyInput(f"no game found{others}"))

    def _check_event_files(self) -> None:
        """Mention an error in event.yaml, even if this command has no use for the file."""
        from abandekit.formats.plan import read_plan

        for source in self.reader.event_files:
            try:
                read_plan(source)
            except ReadError as error:
                note(*error.as_note())

    def results(self, work: Callable[[Record], Result], jobs: int = 1) -> Iterator[tuple[str, int, Result]]:
        """Yield each record's file, its number in the file, and `work(record)`. Up to `jobs` processes do the work."""
        with self._reading() as show_progress:
            yield from self.reader.results(work, jobs, show_progress)

    def records(self) -> Iterator[Record]:
        with self._reading() as show_progress:
            yield from self.reader.records(show_progress)
        if self.reader.skipped:
            note(f"skipped {counted(self.reader.skipped, 'record')} of other games")

    def whole_records(self, wanted: TagFilter | None = None) -> Iterator[Record]:
        """Yield the records that have no syntax error. Report the other records, and count them in `unread`.

        For speed, games without any problem may be left out if `wanted` rejects their tags.
        """
        self.reader.wanted = wanted
        for record in self.records():
            if not record.problems:
                yield record
                continue
            errors = record.reading_errors
            # When the records are written, one line sums up all the warnings in NOT_KEPT.
            warnings = [problem for problem in record.problems if problem.code not in NOT_KEPT]
            remark(problem_lines(record, errors or warnings))
            if errors:
                self.unread += 1
            else:
                yield record

    def all_records(self) -> list[Record]:
        """Return every record. End the command if any file cannot be read."""
        records = list(self.records())
        self.require_readable()
        return records

    def one_record(self, number: int | None) -> Record:
        """Return the record with this number, counted from 1. If `number` is None, return the first record."""
        if number is not None:
            return self.numbered_records([range(number, number + 1)])[0]
        first_two = list(islice(self.records(), 2))
        if len(first_two) > 1:
            note("the input has several games, and the first is used; choose another with --game N")
        self.require_readable()
        return first_two[0]

    def numbered_records(self, numbers: list[range]) -> list[Record]:
        """Return the records with these numbers, each once, in the order of `numbers`.

        The records are counted from 1 through all the files. Raise AbandekitError if a number has no record.
        """
        lowest, highest = min(span[0] for span in numbers), max(span[-1] for span in numbers)
        found, count = {}, 0
        for count, record in enumerate(self.records(), 1):
            if any(count in span for span in numbers):
                found[count] = record
            if count == highest and lowest > 0:
                break
        self.require_readable()
        if lowest < 1 or highest > count:
            raise no_such_game(lowest if lowest < 1 else highest, count)
        return [found[number] for number in dict.fromkeys(chain(*numbers))]

    def records_and_plan(self) -> tuple[list[Record], "Plan"]:
        """Return the records of an event, and what its event.yaml states. The event need not have games yet."""
        from abandekit.formats.plan import find_plan

        self._is_event = True
        records = list(self.records())
        return records, find_plan(records, self.reader.event_files)

    def event(self, system: str | None = None) -> "EventState":
        """Return the input as an event. `system` overrides the event's tournament system."""
        return as_event(*self.records_and_plan(), system)

    def require_readable(self) -> None:
        """End the command if a file could not be read. The error has already been printed."""
        if self.errors:
            raise typer.Exit(FAILED)


def as_event(records: list[Record], plan: "Plan", system: str | None) -> "EventState":
    """Return the state of the event that these records make up, with a note for each file that has no games."""
    from abandekit.tournament.state import state_of

    event = state_of(records, plan, system)
    for file in event.files_without_games:
        note(note_on_file_without_games(file))
    return event


def as_argument(file: str) -> str:
    """Return a record's file name as it is typed on the command line: `-` for `<stdin>`."""
    return STDIN if file == shown_name(STDIN) else file
