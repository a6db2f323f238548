"""abandekit analyse"""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

from abandekit.analysis import analyse as library
from abandekit.analysis.analyse import Attempt, Subject, attempts
from abandekit.analysis.engine import Budget
from abandekit.analysis.findings import Analysis, game_lines, position_lines, puzzle_lines
from abandekit.analysis.puzzles import new_puzzles
from abandekit.archive.review import Review, review
from abandekit.cli import options
from abandekit.cli.destination import save_records
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FAILED, FINE, INVALID, ProgressBar, complain, say
from abandekit.cli.subjects import GameCheck
from abandekit.formats.folders import file_on_disk
from abandekit.formats.plan import parse_language
from abandekit.formats.workers import usable_jobs
from abandekit.kernel import is_compiled
from abandekit.records.computed import without_stale_notes
from abandekit.records.record import Record, game_name, record_from
from abandekit.rules.position import Position
from abandekit.rules.variants import start
from abandekit.storing.saving import save_edits
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.files import is_same_file
from abandekit.support.notes import note
from abandekit.validation.report import validate


def analyse(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH...", help="Files or folders; - is stdin.")
    ] = None,
    game: options.Game = None,
    ply: Annotated[int | None, typer.Option(metavar="N", help="Only the position after this ply.")] = None,
    move: options.MoveName = None,
    position: options.PositionText = None,
    player: options.Player = None,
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
    language: options.Language = None,
    *,
    reading: options.Reading,
) -> int:
    """Show where a game was won, or the value of each move in a position.

    Example: abandekit analyse records/rulebook-game.agn --seconds 1
    """
    is_json = choice("--format", format, "text", "json") == "json"
    Budget.of(seconds, nodes)
    language = language and parse_language(language)
    if bool(paths) == (position is not None) or (game is not None and not paths):
        raise AbandekitError("give either a PATH, with --game if you like, or a --position")
    if out == "-":
        raise AbandekitError("the report goes to stdout, so -o needs a file")
    is_one_position = ply is not None or move is not None
    if is_one_position and not paths:
        raise AbandekitError("--ply and --move need a PATH")
    if player is not None and (is_one_position or puzzles or position is not None or game is not None):
        raise AbandekitError(
            "--player goes over all of a player's games, and takes no --game, --ply, --move, --position or --puzzles"
        )
    inputs = Inputs(paths or [], reading, out)
    if not is_compiled():
        note("the kernel is not compiled, so the search is far slower; install again with a C compiler")
    work = partial(
        library.analyse, seconds=seconds, nodes=nodes, puzzles=puzzles, ply=ply, move=move, language=language
    )
    is_in_place = bool(
        out and paths and len(paths) == 1 and is_same_file(file_on_disk(paths[0]), file_on_disk(out))
    )
    if (is_in_place or inputs.reader.output_is_input) and (
        puzzles or to or is_one_position or player is not None or (game is not None and not is_in_place)
    ):
        raise AbandekitError(
            f"this would leave out games or moves that {out} holds, or change its format; name another file"
        )
    if player is not None:
        summing_up = partial(
            review,
            inputs.records(),
            player,
            seconds=seconds,
            nodes=nodes,
            jobs=usable_jobs(jobs),
            language=language,
        )
        return _of_player(summing_up, is_json, out, to) or inputs.status
    subjects: Iterator[Subject]
    if position is not None:
        subjects = iter([start(reading.board or "", reading.rules or "", position)])
        if not (reading.board or reading.rules):
            note("the position is taken for one on the hex board; --board names another")
    else:
        subjects = (
            inputs.records() if game is None and not is_one_position else iter([inputs.one_record(game)])
        )
    with (
        ProgressBar("analysing") as bar,
        closing(AnalysisReport(is_json, puzzles, is_one_position, bar)) as report,
    ):
        done = map(report.add, attempts(subjects, work, usable_jobs(jobs), report.show_progress))
        if is_in_place:
            save_edits([attempt.analysis.record for attempt in done if attempt.analysis])
        elif out:
            save_records(
                _puzzles(done) if puzzles else _games(done, inputs), out, to, inputs.reader.output_is_input
            )
        else:
            for _ in done:
                pass
    return inputs.status or max(report.status, report.check.finish())


def _of_player(summing_up: Callable[..., Review], is_json: bool, out: str | None, to: str | None) -> int:
    with ProgressBar("analysing") as bar:
        summary = summing_up(progress=bar.update)
    say((json.dumps(summary.as_dict()) if is_json else str(summary)).split("\n"))
    for reason in summary.left_out:
        note(f"not analysed: {reason}")
    if out and not summary.exercises:
        raise AbandekitError("there is no mistake to make an exercise of")
    if out:
        save_records(iter(summary.exercises), out, to, False)
    return FINE if all(validate(analysis.record).valid for analysis in summary.analyses) else INVALID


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

    def __init__(self, is_json: bool, has_puzzles: bool, is_one_position: bool, bar: ProgressBar) -> None:
        self.is_json = is_json
        self.has_puzzles = has_puzzles
        self.is_one_position = is_one_position
        self.bar = bar
        self.in_puzzles: set[Position] = set()
        self.status = FINE
        self.check = GameCheck()
        self.games = 0

    def show_progress(self, percent: int | None) -> None:
        self.bar.label = f"analysing game {self.games + 1}"
        self.bar.update(percent or 0, None if percent is None else 100)

    def add(self, attempt: Attempt) -> Attempt:
        subject, analysis, refusal = attempt
        if analysis:
            analysis = replace(analysis, puzzles=new_puzzles(analysis.puzzles, self.in_puzzles))
        record = record_from(subject)
        is_valid = self.is_one_position or self.check.add(without_stale_notes(record))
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
        return attempt._replace(analysis=analysis)

    def _lines(self, subject: Subject, analysis: Analysis) -> list[str]:
        puzzles = puzzle_lines(analysis.puzzles) if self.has_puzzles else []
        if isinstance(subject, Record) and not self.is_one_position:
            return [game_name(subject), *(f"  {line}" for line in [*game_lines(analysis), *puzzles])]
        return position_lines(analysis) + puzzles

    def close(self) -> None:
        if self.is_json:
            print("\n]}" if self.games else '{"games": []}')
