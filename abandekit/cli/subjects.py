"""The game or position that `render`, `show` or `analyse` works on, and the report of its problems."""

from typing import NamedTuple

import typer

from abandekit.cli.inputs import Inputs
from abandekit.cli.options import Reading
from abandekit.cli.output import FINE, INVALID, remark
from abandekit.cli.problems import problem_lines
from abandekit.records.problem import Problem
from abandekit.records.record import Record
from abandekit.rules.position import Position
from abandekit.rules.replay import flaw
from abandekit.rules.variants import make_position
from abandekit.support.errors import AbandekitError
from abandekit.support.notes import note
from abandekit.support.wording import counted
from abandekit.validation.claims import starting_position
from abandekit.validation.report import validate


class Chosen(NamedTuple):
    """The game or position to draw, and the exit status that its problems call for."""

    subject: Record | Position
    status: int


def choose_subject(
    path: str | None, position: str | None, game: int | None, names_a_ply: bool, reading: Reading
) -> Chosen:
    """Return the game at `path` or the `position`, and print its problems. End the command if nothing can be drawn."""
    check_source(bool(path), position, game is not None or names_a_ply)
    if not path:
        return chosen_position(position or "", reading)
    return chosen_game(Inputs([path], reading).one_record(game))


def check_source(has_path: bool, position: str | None, chooses_from_input: bool) -> None:
    """Raise AbandekitError unless there is either a path, or a position without options that need a path."""
    if has_path == (position is not None):
        raise AbandekitError("give either a PATH or a --position")
    if chooses_from_input and not has_path:
        raise AbandekitError("--game, --ply and --move need a PATH")


def chosen_position(text: str, reading: Reading) -> Chosen:
    """Return the position that the option --position describes, with a note if it cannot arise in play."""
    position = make_position(reading.board or "", reading.rules or "", text, check=False)
    if reason := flaw(position):
        note(f"this position cannot arise in play: {reason}")
    return Chosen(position, FINE)


def chosen_game(record: Record) -> Chosen:
    """Print the problems of the only game that is drawn. End the command if the game has nothing to draw."""
    status = check_games([record])
    if isinstance(starting_position(record), Problem) or (record.reading_errors and not record.plies):
        raise typer.Exit(INVALID)
    return Chosen(record, status)


class GameCheck:
    """Prints the problems of the games that a command draws or analyses, and works out the exit status."""

    def __init__(self) -> None:
        self.status = FINE
        self.games_with_outside_text = 0

    def add(self, record: Record) -> bool:
        """Print a game's problems, and return whether the game is valid."""
        report = validate(record)
        shown = [problem for problem in report.problems if problem.code != "ignored-text"]
        remark(problem_lines(record, shown))
        self.games_with_outside_text += len(shown) < len(report.problems)
        self.status = self.status if report.valid else INVALID
        return report.valid

    def finish(self) -> int:
        """Print one note for all the text outside the games, such as a mail's greeting. Return the exit status."""
        if self.games_with_outside_text:
            games = counted(self.games_with_outside_text, "game")
            note(f"the text outside {games} is left out; abandekit validate shows that text")
        return self.status


def check_games(records: list[Record]) -> int:
    """Print the problems of these games, and return the exit status."""
    check = GameCheck()
    for record in records:
        check.add(record)
    return check.finish()
