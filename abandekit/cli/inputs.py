"""A command's input: files, of which one that cannot be read does not stop the others, or a position string."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import typer

from abandekit.cli.output import FAILED, FINE, INVALID, Progress, complain, note, progress, remark, worded
from abandekit.cli.problems import problem_lines
from abandekit.formats.catalog import NOT_KEPT
from abandekit.formats.folders import note_on_file_without_games
from abandekit.formats.plan import Plan, plan_for, read_plan
from abandekit.formats.reading import FileReader, Listener, make_options
from abandekit.formats.source import BATCH_SIZE, STDIN, shown_name
from abandekit.records.problem import Problem
from abandekit.records.record import Record
from abandekit.rules.position import Position
from abandekit.rules.replay import flaw
from abandekit.rules.variants import start
from abandekit.support.errors import AbandekitError, ReadError
from abandekit.support.wording import counted
from abandekit.validation.claims import starting_position
from abandekit.validation.report import validate

if TYPE_CHECKING:
    from abandekit.tournament.state import EventState

Result = TypeVar("Result")


class Inputs(Listener):
    def __init__(
        self,
        paths: list[str],
        format: str | None,
        encoding: str | None,
        game: str | None,
        board: str | None,
        output: str | None = None,
    ) -> None:
        self.errors: list[dict[str, str]] = []
        self.paths = paths
        self.unread = 0
        self.is_for_an_event = False
        self.progress = Progress()
        given = {"--from": format, "--board": board, "--rules": game, "--encoding": encoding}
        # The options that another command needs to read these files in the same way.
        self.flags = [word for flag, value in given.items() if value for word in (flag, value)]
        options = make_options(format, encoding, game, board)
        self.reader = FileReader(paths, options, self, None if output == STDIN else output)

    @property
    def status(self) -> int:
        return FAILED if self.errors else FINE

    @property
    def skipped(self) -> int:
        return self.reader.skipped

    def note(self, text: str) -> None:
        self.progress.make_way()
        note(text)

    def refused(self, file: str, error: ReadError) -> None:
        self._fail(file, worded(error))

    def holds_no_game(self, file: str, error: ReadError) -> None:
        self.empty(file, str(error))

    def empty(self, file: str, reason: str) -> None:
        if self.is_for_an_event and file not in map(shown_name, self.paths):
            self.note(note_on_file_without_games(file))
        else:
            self._fail(file, reason)

    def _fail(self, file: str, reason: str) -> None:
        self.progress.make_way()
        self.errors.append({"file": file, "message": reason})
        complain(f"{file}: {reason}")

    def advanced(self, size: int) -> None:
        self.progress.advance(size)

    @contextmanager
    def _showing_progress(self) -> Iterator[None]:
        size = self.reader.size
        with progress(size, "B", long=size is None or size > BATCH_SIZE) as self.progress:
            yield
        self._check_event_files()
        if not (self.reader.games or self.errors or (self.is_for_an_event and self.reader.event_files)):
            others = f", only {counted(self.skipped, 'record')} of other games" if self.skipped else ""
            self.empty(shown_name(self.paths[0]), f"no game found{others}")

    def _check_event_files(self) -> None:
        """Commands that have no use for an event's file still say what is wrong in it."""
        for source in () if self.is_for_an_event else self.reader.event_files:
            try:
                read_plan(source)
            except ReadError as error:
                self.note(worded(error))

    def results(self, work: Callable[[Record], Result], jobs: int = 1) -> Iterator[tuple[str, int, Result]]:
        """The file and number of each record, with what `work` makes of it."""
        with self._showing_progress():
            yield from self.reader.results(work, jobs)

    def records(self) -> Iterator[Record]:
        with self._showing_progress():
            yield from self.reader.records()
        if self.skipped:
            self.note(f"skipped {counted(self.skipped, 'record')} of other games")

    def whole_records(self) -> Iterator[Record]:
        """The records without an error in reading. The others are reported, and counted in `unread`."""
        for record in self.records():
            errors = record.reading_errors
            # Writing sums these two up in one line, as what it does not keep.
            warnings = [problem for problem in record.problems if problem.code not in NOT_KEPT]
            if shown := errors or warnings:
                self.progress.make_way()
                remark(problem_lines(record, shown))
            if errors:
                self.unread += 1
            else:
                yield record

    def all_records(self) -> list[Record]:
        """Every record of the input. It ends the command unless every file could be read."""
        records = list(self.records())
        self.require_readable()
        return records

    def event(self, system: str | None = None) -> "EventState":
        """The input as an event. With an event.yaml, it need not have games yet."""
        from abandekit.tournament.state import state_of

        event = state_of(*self.records_and_plan(), system)
        note(map(note_on_file_without_games, event.notes_files))
        return event

    def records_and_plan(self) -> tuple[list[Record], Plan]:
        self.is_for_an_event = True
        records = list(self.records())
        return records, plan_for(records, self.reader.event_files)

    def require_readable(self) -> None:
        if self.errors:
            raise typer.Exit(FAILED)

    def one_record(self, number: int | None) -> Record:
        count = 0
        records = self.records()
        for count, record in enumerate(records, 1):
            if count == (1 if number is None else number):
                if number is None and next(records, None):
                    note("this is the first of several games; --game N picks another")
                self.require_readable()
                return record
        self.require_readable()
        raise no_such_game(number, count)


def as_argument(file: str) -> str:
    return STDIN if file == shown_name(STDIN) else file


def no_such_game(number: int | None, count: int) -> AbandekitError:
    return AbandekitError(
        f"there is no game {number}: the input has {counted(count, 'game')}, counted from 1"
    )


class Subject(NamedTuple):
    drawn: Record | Position
    status: int


def check_source(
    path: str | None, position: str | None, game: int | None, ply: int | None, move: str | None
) -> None:
    if (path is None) == (position is None):
        raise AbandekitError("give either a PATH or a --position")
    if path is None and (game, ply, move) != (None, None, None):
        raise AbandekitError("--game, --ply and --move need a PATH")


def position_subject(text: str, rules: str | None, board: str | None) -> Subject:
    position = start(board or "", rules or "", text, check=False)
    if reason := flaw(position):
        note(f"this position cannot arise in play: {reason}")
    return Subject(position, FINE)


class GameCheck:
    """Prints the problems of the games that a command draws or analyses, and keeps its exit status."""

    def __init__(self) -> None:
        self.status = FINE
        self.with_greetings = 0

    def add(self, record: Record) -> bool:
        """Print a game's problems. Returns whether it is valid."""
        report = validate(record)
        shown = [problem for problem in report.problems if problem.code != "ignored-text"]
        remark(problem_lines(record, shown))
        self.with_greetings += len(shown) < len(report.problems)
        self.status = self.status if report.valid else INVALID
        return report.valid

    def finish(self) -> int:
        """Sum up the words round the games in one line. Returns the exit status."""
        if self.with_greetings:
            games = counted(self.with_greetings, "game")
            note(f"the words round the moves of {games} are left out; abandekit validate shows them")
        return self.status


def check_games(records: list[Record]) -> int:
    """Print the games' problems. Returns the exit status."""
    check = GameCheck()
    for record in records:
        check.add(record)
    return check.finish()


def game_subject(inputs: Inputs, game: int | None) -> Subject:
    """One game to draw, whose problems are printed. The command ends if they leave nothing to draw."""
    record = inputs.one_record(game)
    status = check_games([record])
    if isinstance(starting_position(record), Problem) or (record.reading_errors and not record.plies):
        raise typer.Exit(INVALID)
    return Subject(record, status)
