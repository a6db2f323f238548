"""abandekit analyse"""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Annotated

import typer

from abandekit.analysis import analyse as library
from abandekit.analysis.budget import Budget
from abandekit.analysis.many import Attempt, Subject, attempts
from abandekit.cli import options
from abandekit.cli.analysis_report import AnalysisReport
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import note
from abandekit.cli.progress import status_line
from abandekit.cli.saving import save_records
from abandekit.errors import AbandekitError, choice
from abandekit.files import is_same_file
from abandekit.formats.folders import file_on_disk
from abandekit.formats.workers import usable_jobs
from abandekit.in_place import save
from abandekit.kernel import is_compiled
from abandekit.record import Record, record_from
from abandekit.rules.variants import start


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
    return inputs.status or report.status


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
