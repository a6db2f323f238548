"""The problems found while one game is read."""

from collections.abc import Callable

from lark import Token

from abandekit.formats.agn.tokens import extent
from abandekit.problem import Location, Problem, quoted

# A place in the file for an offset and a length in the text.
Locate = Callable[[int, int], Location]

MOST_OF_A_KIND = 10


class Faults:
    __slots__ = ("errors", "locate", "warnings")

    def __init__(self, locate: Locate) -> None:
        self.locate = locate
        self.errors: list[Problem] = []
        self.warnings: list[Problem] = []

    @property
    def full(self) -> bool:
        return len(self.errors) >= MOST_OF_A_KIND

    def error(self, token: Token, message: str, code: str = "syntax", hint: str = "") -> None:
        # Unreadable moves are kept in the record. A fault that loses text is always named.
        if not self.full or self.errors[-1].move:
            self.errors.append(Problem(code, message, self.locate(*extent(token)), hint=hint))

    def misnumbered(self, token: Token, message: str, ply: int | None) -> None:
        if token.isdigit():
            self.error(token, f"cannot read {quoted(token)}: it is neither a move nor the move number due")
        elif len(self.warnings) < MOST_OF_A_KIND:
            self.warnings.append(Problem("move-number", message, self.locate(*extent(token)), "warning", ply))

    def problems(self) -> tuple[Problem, ...]:
        # Round an unreadable token, the numbers are bound to be out of step.
        return tuple(self.errors or self.warnings)


def unreadable_move(text: str, location: Location, ply: int | None) -> Problem:
    message = f"cannot read {quoted(text)}"
    hint = "a move looks like d4, d5-d4 or pass; a comment stands in {braces}"
    if not text.strip("?"):
        message, hint = "a move is missing or could not be read here", ""
    elif text in "()":
        message, hint = "this bracket has no partner, or no move before it", ""
    return Problem("syntax", message, location, ply=ply, move=text, hint=hint)


def tag_given_twice(name: str, location: Location) -> Problem:
    return Problem("bad-tag", f"the tag {quoted(name)} is given twice", location)
