"""A command's input files. One that cannot be read is reported, and does not stop the others."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NoReturn, TypeVar

import typer

from abandekit.cli import workers
from abandekit.cli.output import FAILED, FINE, complain, counted, remark
from abandekit.cli.problems import problem_lines
from abandekit.cli.progress import Progress, progress
from abandekit.errors import AbandekitError, ReadError
from abandekit.formats.reading import batches, find_files, make_options
from abandekit.formats.source import BLOCK, STDIN, Batch, OtherGame, load, shown_name
from abandekit.record import Record
from abandekit.rules.position import listed

Result = TypeVar("Result")
MOST_NAMED = 5


def _refuse(error: ReadError) -> NoReturn:
    raise error


def _same(record: Record) -> Record:
    return record


def _size(name: str) -> int:
    with suppress(OSError):
        return Path(name).stat().st_size
    return 0


class Inputs:
    def __init__(
        self, paths: list[str], format: str | None, encoding: str | None, game: str | None, board: str | None
    ) -> None:
        self.options = make_options(format, encoding, game, board)
        self.errors: list[dict[str, str]] = []
        self.skipped = self.unread = 0
        self.progress = Progress()
        self.files: list[str] = []
        for path in paths:
            files, others = find_files(path)
            self.files += files
            if others:
                names = listed(
                    others[:MOST_NAMED] + [f"{len(others) - MOST_NAMED} more"] * (len(others) > MOST_NAMED)
                )
                remark(f"note: not read, as the extension is not a known one: {names}")
            if not files:
                self._fail(path, "no file of a known format in this folder")

    @property
    def status(self) -> int:
        return FAILED if self.errors else FINE

    def _fail(self, name: str, message: str) -> None:
        self.progress.make_way()
        self.errors.append({"file": name, "message": message})
        complain(f"{name}: {message}")

    def _batches(self) -> Iterator[tuple[int, Batch]]:
        for number, name in enumerate(self.files):
            try:
                yield from ((number, batch) for batch in batches(load(name, self.options)))
            except ReadError as error:
                # The error waits its turn behind the batches that are still being read.
                yield number, Batch(partial(_refuse, error), 0)

    def results(self, work: Callable[[Record], Result], jobs: int = 1) -> Iterator[tuple[str, int, Result]]:
        """The file and number of each record, with what `work` makes of it."""
        total = None if STDIN in self.files else sum(map(_size, self.files))
        games = 0
        with progress(total, "B", long=total is None or total > BLOCK) as self.progress:
            for number, done in groupby(workers.run(self._batches(), work, jobs), itemgetter(0)):
                name, index, skipped, error = shown_name(self.files[number]), 0, self.skipped, None
                for _, batch, outcomes in done:
                    for outcome in outcomes if error is None else ():
                        if isinstance(outcome, OtherGame):
                            self.skipped += 1
                        elif isinstance(outcome, ReadError):
                            error = outcome
                        else:
                            index += 1
                            yield name, index, outcome
                    self.progress.advance(batch.size)
                games += index
                if error or not (index or self.skipped > skipped):
                    self._fail(name, str(error or "no game found"))
        if not games and not self.errors:
            self._fail(
                shown_name(self.files[0]),
                f"no game found, only {counted(self.skipped, 'record')} of other games",
            )

    def records(self) -> Iterator[Record]:
        for name, index, record in self.results(_same):
            record.origin.file, record.origin.index = name, index
            yield record
        if self.skipped:
            remark(f"note: skipped {counted(self.skipped, 'record')} of other games")

    def whole_records(self) -> Iterator[Record]:
        """The records without an error in reading. The others are reported, and counted in `unread`."""
        for record in self.records():
            if errors := record.reading_errors:
                self.unread += 1
                self.progress.make_way()
                remark(problem_lines(record, errors))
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
                    remark("note: this is the first of several games; --game N picks another")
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
