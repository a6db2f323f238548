"""A command's input files. One that cannot be read is reported, and does not stop the others."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import typer

from abandekit.cli.output import FAILED, FINE, complain, note, remark
from abandekit.cli.problems import problem_lines
from abandekit.cli.progress import Progress, progress
from abandekit.english import counted
from abandekit.errors import AbandekitError, ReadError
from abandekit.formats.reading import FileReader, Listener, make_options
from abandekit.formats.source import BATCH_SIZE, STDIN, shown_name
from abandekit.record import Record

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
        self.unread = 0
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
        self.empty(file, str(error))

    def empty(self, file: str, reason: str) -> None:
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
        if not self.reader.games and not self.errors:
            others = f", only {counted(self.skipped, 'record')} of other games" if self.skipped else ""
            self.empty(shown_name(self.reader.paths[0]), f"no game found{others}")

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
            if shown := errors or [problem for problem in record.problems if problem.code != "move-number"]:
                self.progress.make_way()
                remark(problem_lines(record, shown))
            if errors:
                self.unread += 1
            else:
                yield record

    def all_records(self) -> list[Record]:
        """Ends the command unless every file could be read."""
        records = list(self.records())
        self.require_readable()
        return records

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
