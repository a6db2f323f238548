"""The problems found while one game is read."""

from collections.abc import Callable
from dataclasses import replace

from abandekit.english import quoted
from abandekit.formats.agn.written import Span
from abandekit.notation.moves import MISPLACED_NULL, spells_null
from abandekit.notation.tokens import Token
from abandekit.problem import MOST_OF_A_KIND, Location, Problem, in_file_order

# A place in the file for an offset and a length in the text.
Locate = Callable[[int, int], Location]


class Faults:
    """Only the few that are reported get their line and column worked out."""

    def __init__(self) -> None:
        self.found: list[tuple[Token | Span, Problem]] = []

    def add(self, where: Token | Span, problem: Problem) -> None:
        self.found.append((where, problem))

    def error(self, where: Token | Span, message: str, code: str = "syntax", hint: str = "") -> None:
        self.add(where, Problem(code, message, hint=hint))

    def warn(self, where: Token, code: str, message: str, hint: str = "", ply: int | None = None) -> None:
        self.add(where, Problem(code, message, severity="warning", ply=ply, hint=hint))

    def problems(self, locate: Locate) -> tuple[Problem, ...]:
        found = sorted(self.found, key=lambda fault: fault[0].start)
        errors = [fault for fault in found if fault[1].severity == "error"]
        numbers = [fault for fault in found if fault[1].code == "move-number"]
        others = [fault for fault in found if fault[1].severity != "error" and fault[1].code != "move-number"]
        # Round an unreadable token, the numbers are bound to be out of step.
        shown = (errors or numbers)[:MOST_OF_A_KIND] + others[:MOST_OF_A_KIND]
        # An unreadable move is kept in the record. A fault that loses text is always named.
        shown += [fault for fault in errors[MOST_OF_A_KIND:] if fault[1].move is None][:1]
        located = (
            replace(problem, location=locate(where.start, where.end - where.start))
            for where, problem in shown
        )
        return tuple(in_file_order(located))


def unreadable_move(text: str, ply: int | None) -> Problem:
    message = f"cannot read {quoted(text)}"
    hint = "a move looks like d4, d5-d4 or pass; a comment stands in {braces}"
    if not text.strip("?"):
        message, hint = "a move is missing or could not be read here", ""
    elif spells_null(text):
        message, hint = (
            f"{quoted(text)} {MISPLACED_NULL}",
            "write a pass as pass, and a move that is not known as ?",
        )
    elif text in ("(", ")"):
        message, hint = "this bracket has no partner, or no move before it", ""
    return Problem("syntax", message, ply=ply, move=text, hint=hint)


def tag_given_twice(name: str) -> Problem:
    return Problem("bad-tag", f"the tag {quoted(name)} is given twice")
