"""abandekit analyse"""

import json
import sys
from collections.abc import Iterator
from functools import partial
from typing import Annotated

import typer

from abandekit.analysis import analyse as library
from abandekit.analysis.budget import Budget
from abandekit.analysis.findings import Analysis
from abandekit.analysis.many import Subject, each_analysis
from abandekit.analysis.text import game_lines, position_lines
from abandekit.cli import options
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FAILED, FINE, INVALID, complain, note, remark, say
from abandekit.cli.problems import problem_lines
from abandekit.cli.progress import Progress, progress
from abandekit.cli.saving import save_records
from abandekit.english import counted
from abandekit.errors import AbandekitError, choice
from abandekit.formats.workers import usable_jobs
from abandekit.kernel import is_compiled
from abandekit.record import Record, game_name, record_from
from abandekit.rules.position import Position
from abandekit.rules.variants import start
from abandekit.validation.report import validate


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
    with progress(None, "%") as bar:
        report = _Report(is_json, puzzles, bar, is_written=bool(out))
        records = report.records(each_analysis(subjects, work, usable_jobs(jobs), bar.report), inputs)
        if out:
            save_records(records, out, None, inputs.reader.output_is_input)
        else:
            for _ in records:
                pass
    return inputs.status or report.status


class _Report:
    """Prints each analysis as it comes."""

    def __init__(self, is_json: bool, of_puzzles: bool, bar: Progress, is_written: bool) -> None:
        self.is_json = is_json
        self.of_puzzles = of_puzzles
        self.is_written = is_written
        self.bar = bar
        self.status = FINE
        self.count = 0

    def records(self, analyses: Iterator[tuple[Subject, Analysis | str]], inputs: Inputs) -> Iterator[Record]:
        """What there is to write. A game that cannot be analysed stays as it is."""
        kept = 0
        for subject, analysis in analyses:
            self.bar.make_way()
            self._print(subject, analysis)
            for record in self._to_write(record_from(subject), analysis):
                kept += 1
                yield record
        if self.is_json:
            print("\n]}" if self.count else '{"games": []}')
        if self.is_written:
            inputs.require_readable()
            if not kept:
                raise AbandekitError(f"there is no {'puzzle' if self.of_puzzles else 'game'} to write")

    def _to_write(self, record: Record, analysis: Analysis | str) -> list[Record]:
        if self.of_puzzles:
            return [] if isinstance(analysis, str) else analysis.puzzles
        if record.reading_errors and self.is_written:
            note(f"{game_name(record)} is not written, as it was not read whole")
            return []
        return [record if isinstance(analysis, str) else analysis.record]

    def _print(self, subject: Subject, analysis: Analysis | str) -> None:
        record = record_from(subject)
        name = game_name(record) if isinstance(subject, Record) else "the position"
        verdict = validate(record)
        remark(problem_lines(record, verdict.problems))
        self.status = max(self.status, FINE if verdict.valid else INVALID)
        if isinstance(analysis, str):
            complain(f"{name}: {analysis}")
            self.status = FAILED if verdict.valid else self.status
        if self.is_json:
            fields = {"positions": [], "error": analysis} if isinstance(analysis, str) else analysis.as_dict()
            entry = {"file": record.origin.file or None, "index": record.origin.index or 1} | fields
            print("," if self.count else '{"games": [', json.dumps(entry), sep="\n ", end="")
        elif not isinstance(analysis, str):
            lines = (
                position_lines(analysis)
                if isinstance(subject, Position)
                else [name, *(f"  {line}" for line in game_lines(analysis))]
            )
            say([*lines, *([f"  {counted(len(analysis.puzzles), 'puzzle')}"] if self.of_puzzles else [])])
        self.count += 1
        sys.stdout.flush()
