"""Problems as a compiler would print them."""

from typing import NamedTuple

from abandekit.drawing.terminal import board_lines
from abandekit.records.problem import Problem
from abandekit.records.record import Record, pairing
from abandekit.support.terminal import width_of

# The faults that are hard to see without the board.
_SHOWN_ON_BOARD = ("breaks-band", "not-touching", "weak-connection", "no-line", "too-high")


class Printed(NamedTuple):
    """A problem's text, apart from the file and game, which a worker process does not know."""

    headline: str
    place: str
    details: list[str]

    def lines(self, file: str, index: int, players: str) -> list[str]:
        game = ", ".join(filter(None, [f"game {index}", players]))
        return [self.headline, f"  --> {file}{self.place} ({game})", *self.details, ""]


def printed(problem: Problem) -> Printed:
    line, column, sheet, cell, excerpt, start, length = problem.location
    place = f", sheet {sheet}, cell {cell}" if cell else f":{line}:{column}" if line else ""
    label = f"{cell or line or '':>2}"
    gutter = " " * len(label)
    details = []
    if excerpt.strip():
        carets = " " * width_of(excerpt[:start]) + "^" * max(1, width_of(excerpt[start : start + length]))
        details += [f"{gutter} |", f"{label} | {excerpt}", f"{gutter} | {carets}"]
    if problem.position and problem.code in _SHOWN_ON_BOARD:
        cells = problem.position.parse_move(problem.move or "").cells
        board = board_lines(problem.position, cells, links=False)
        details += [f"{gutter} |   {row}".rstrip() for row in board]
    if problem.hint:
        details.append(f"{gutter} = {problem.hint}")
    return Printed(f"{problem.severity}[{problem.code}]: {problem.message}", place, details)


def problem_lines(record: Record, problems: list[Problem]) -> list[str]:
    origin = record.origin
    return [
        line
        for problem in problems
        for line in printed(problem).lines(origin.file, origin.index, pairing(record))
    ]
