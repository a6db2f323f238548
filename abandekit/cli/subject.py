"""What render and show are asked to draw: a game of the input, or a position string."""

from typing import NamedTuple

import typer

from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, note, remark
from abandekit.cli.problems import problem_lines
from abandekit.errors import AbandekitError
from abandekit.problem import Problem
from abandekit.record import Record
from abandekit.rules.position import Position
from abandekit.rules.protocol import flaw
from abandekit.rules.variants import start
from abandekit.validation.claims import starting_position
from abandekit.validation.report import validate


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


def check_game(record: Record) -> int:
    """Print its problems. Returns the exit status."""
    report = validate(record)
    remark(problem_lines(record, report.problems))
    return FINE if report.valid else INVALID


def game_subject(inputs: Inputs, game: int | None) -> Subject:
    """The game's problems are printed. The command ends if they leave nothing to draw."""
    record = inputs.one_record(game)
    status = check_game(record)
    if isinstance(starting_position(record), Problem) or (record.reading_errors and not record.plies):
        raise typer.Exit(INVALID)
    return Subject(record, status)


def all_games(inputs: Inputs) -> tuple[list[Record], int]:
    """The games of a bulletin, with the exit status. Their problems are printed."""
    records = inputs.all_records()
    return records, max(map(check_game, records), default=FINE)
