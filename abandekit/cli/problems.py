"""Formats a record's problems in the style of a compiler: the message, the location, and the marked source line."""

from typing import NamedTuple

from abandekit.records.problem import Problem
from abandekit.records.record import Record, players_title
from abandekit.support.terminal import width_of

# These errors are hard to understand without seeing the position, so the board is printed too.
_SHOWN_ON_BOARD = ("breaks-band", "not-touching", "weak-connection", "no-line", "too-high")


class FormattedProblem(NamedTuple):
    """A formatted problem that still lacks the file's name and the game's number, which a worker does not know."""

    headline: str
    place: str
    details: list[str]

    def lines(self, file: str, index: int, players: str) -> list[str]:
        game = ", ".join(filter(None, [f"game {index}", players]))
        return [self.headline, f"  --> {file}{self.place} ({game})", *self.details, ""]


def format_problem(problem: Problem) -> FormattedProblem:
    line, column, sheet, cell, excerpt, start, length = problem.location
    place = f", sheet {sheet}, cell {cell}" if cell else f":{line}:{column}" if line else ""
    label = f"{cell or line or '':>2}"
    gutter = " " * len(label)
    details = []
    if excerpt.strip():
        carets = " " * width_of(excerpt[:start]) + "^" * max(1, width_of(excerpt[start : start + length]))
        details += [f"{gutter} |", f"{label} | {excerpt}", f"{gutter} | {carets}"]
    if problem.position and problem.code in _SHOWN_ON_BOARD:
        # Imported here, so that checking a valid game does not load the drawing code.
        from abandekit.drawing.terminal import board_lines

        cells = problem.position.parse_move(problem.move or "").cells
        board = board_lines(problem.position, cells, links=False)
        details += [f"{gutter} |   {row}".rstrip() for row in board]
    if problem.hint:
        details.append(f"{gutter} = {problem.hint}")
    return FormattedProblem(f"{problem.severity}[{problem.code}]: {problem.message}", place, details)


def problem_lines(record: Record, problems: list[Problem]) -> list[str]:
    origin = record.origin
    return [
        line
        for problem in problems
        for line in format_problem(problem).lines(origin.file, origin.index, players_title(record))
    ]
