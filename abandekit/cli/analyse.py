"""abandekit analyse"""

import json
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Annotated

import typer

from abandekit.analysis import analyse as library
from abandekit.analysis.analyse import Attempt, Subject, attempts
from abandekit.analysis.engine import Budget
from abandekit.analysis.findings import Analysis, game_lines, position_lines, puzzle_lines
from abandekit.cli import options
from abandekit.cli.destination import save_records
from abandekit.cli.inputs import GameCheck, Inputs
from abandekit.cli.output import FAILED, FINE, Progress, complain, note, say, status_line
from abandekit.formats.folders import file_on_disk
from abandekit.formats.workers import usable_jobs
from abandekit.kernel import is_compiled
from abandekit.records.record import Record, game_name, record_from
from abandekit.rules.variants import start
from abandekit.storing.saving import save
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.files import is_same_file


def analyse(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH...", help="Files or folders; - is stdin.")
    ] = None,
    game: options.Game = None,
    position: options.PositionText = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="The time for each game or position. Default: 10.")
    ] = None,
    nodes: Annotated[
        int | None,
        typer.Option(metavar="N", help="In its place, the positions to search: the same answer everywhere."),
    ] = None,
    puzzles: Annotated[
        bool, typer.Option("--puzzles", help="Find positions with one winning move; -o then gets those.")
    ] = False,
    format: options.TextOrJson = "text",
    out: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="OUT", help="Write the games with the analysis as notes."),
    ] = None,
    to: options.To = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Games at a time. Default: one a core.")
    ] = None,
    from_: options.From = None,
    board: options.Board = None,
    rules: options.Rules = None,
    encoding: options.Encoding = None,
) -> int:
    """Show where a game was won, or the value of each move in a position.

    Example: abandekit analyse records/rulebook-game.agn --seconds 1
    """
    is_json = choice("--format", format, "text", "json") == "json"
    Budget.of(seconds, nodes)
    if bool(paths) == (position is not None) or (game is not None and not paths):
        raise AbandekitError("give either a PATH, with --game if you like, or a --position")
    if out == "-":
        raise AbandekitError("the report goes to stdout, so -o needs a file")
    inputs = Inputs(paths or [], from_, encoding, rules, board, out)
    subjects: Iterator[Subject]
    if position is not None:
        subjects = iter([start(board or "", rules or "", position)])
    else:
        subjects = inputs.records() if game is None else iter([inputs.one_record(game)])
    if not is_compiled():
        note("the kernel is not compiled, so the search is far slower; install again with a C compiler")
    work = partial(library.analyse, seconds=seconds, nodes=nodes, puzzles=puzzles)
    is_in_place = bool(
        out and paths and len(paths) == 1 and is_same_file(file_on_disk(paths[0]), file_on_disk(out))
    )
    if (is_in_place or inputs.reader.output_is_input) and (
        puzzles or to or (game is not None and not is_in_place)
    ):
        raise AbandekitError(
            f"this would leave out games that {out} holds, or change its format; name another file"
        )
    with status_line() as bar, closing(AnalysisReport(is_json, puzzles, bar)) as report:
        done = map(report.add, attempts(subjects, work, usable_jobs(jobs), report.show_progress))
        if is_in_place:
            note(save([attempt.analysis.record for attempt in done if attempt.analysis]))
        elif out:
            save_records(
                _puzzles(done) if puzzles else _games(done, inputs), out, to, inputs.reader.output_is_input
            )
        else:
            for _ in done:
                pass
    return inputs.status or max(report.status, report.check.finish())


def _games(done: Iterator[Attempt], inputs: Inputs) -> Iterator[Record]:
    """A game that has no analysis is written as it is."""
    for subject, analysis, _ in done:
        yield analysis.record if analysis else record_from(subject)
    inputs.require_readable()


def _puzzles(done: Iterator[Attempt]) -> Iterator[Record]:
    found = [puzzle for attempt in done if attempt.analysis for puzzle in attempt.analysis.puzzles]
    if not found:
        raise AbandekitError("there is no puzzle to write")
    yield from found


class AnalysisReport:
    """Prints each game's analysis as it comes, and keeps the exit status."""

    def __init__(self, is_json: bool, has_puzzles: bool, bar: Progress) -> None:
        self.is_json = is_json
        self.has_puzzles = has_puzzles
        self.bar = bar
        self.status = FINE
        self.check = GameCheck()
        self.games = 0

    def show_progress(self, percent: int | None) -> None:
        self.bar.describe(f"analysing game {self.games + 1}" + ("" if percent is None else f": {percent}%"))

    def add(self, attempt: Attempt) -> Attempt:
        subject, analysis, refusal = attempt
        record = record_from(subject)
        self.bar.make_way()
        is_valid = self.check.add(record)
        if refusal:
            complain(f"{game_name(subject)}: {refusal}" if isinstance(subject, Record) else refusal)
        self.status = FAILED if refusal and is_valid else self.status
        if self.is_json:
            fields = analysis.as_dict() if analysis else {"positions": [], "error": refusal}
            entry = {"file": record.origin.file or None, "index": record.origin.index or 1} | fields
            print("," if self.games else '{"games": [', json.dumps(entry), sep="\n ", end="")
        elif analysis:
            say(self._lines(subject, analysis))
        self.games += 1
        sys.stdout.flush()
        return attempt

    def _lines(self, subject: Subject, analysis: Analysis) -> list[str]:
        puzzles = puzzle_lines(analysis.puzzles) if self.has_puzzles else []
        if isinstance(subject, Record):
            return [game_name(subject), *(f"  {line}" for line in [*game_lines(analysis), *puzzles])]
        return position_lines(analysis) + puzzles

    def close(self) -> None:
        if self.is_json:
            print("\n]}" if self.games else '{"games": []}')
