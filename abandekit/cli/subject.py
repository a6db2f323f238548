"""What render and show are asked to draw: a game up to some ply, or a position string."""

from typing import NamedTuple

import typer

from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, remark
from abandekit.cli.problems import problem_lines
from abandekit.drawing.scene import Scene, game_scenes
from abandekit.errors import AbandekitError
from abandekit.problem import Problem
from abandekit.record import Record
from abandekit.rules.variants import find_variant, parse_position
from abandekit.validation.claims import starting_position
from abandekit.validation.report import validate


class Subject(NamedTuple):
    record: Record
    # From the start to the ply that was asked for.
    scenes: list[Scene]
    status: int


def position_subject(text: str, rules: str | None, board: str | None) -> Subject:
    variant = find_variant(rules, board)
    position = parse_position(variant, text)
    if flaw := position._flaw():
        remark(f"note: this position cannot arise in play: {flaw}")
    record = Record({"Game": variant.game, "Board": variant.board_name, "Position": str(position)})
    return Subject(record, [Scene(position)], FINE)


def check_source(path: str | None, position: str | None, game: int | None, ply: int | None) -> None:
    if (path is None) == (position is None):
        raise AbandekitError("give either a PATH or a --position")
    if path is None and (game is not None or ply is not None):
        raise AbandekitError("--game and --ply need a PATH")


def game_subject(inputs: Inputs, game: int | None, ply: int | None) -> Subject:
    record = inputs.one_record(game)
    report = validate(record)
    remark(problem_lines(record, report.problems))
    if isinstance(starting_position(record), Problem) or (record.reading_errors and not record.plies):
        raise typer.Exit(INVALID)
    if ply is not None and not 0 <= ply <= report.plies:
        raise AbandekitError(f"there is no ply {ply}: the game goes from 0, its start, to {report.plies}")
    scenes = game_scenes(record)
    return Subject(record, scenes if ply is None else scenes[: ply + 1], FINE if report.valid else INVALID)
