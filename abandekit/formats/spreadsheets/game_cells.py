"""The cells of one game, gathered into a record whose problems name cells."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from abandekit.formats.agn.builder import Context
from abandekit.formats.agn.reader import TextPlace, read_moves
from abandekit.formats.spreadsheets.cells import Cell, Lost, Row, typed_value
from abandekit.records.origin import Origin, Target
from abandekit.records.problem import MOST_OF_A_KIND, Location, Problem, in_file_order
from abandekit.records.record import Record
from abandekit.records.tags import Defaults, standard_name
from abandekit.support import limits
from abandekit.support.wording import Message


class Piece(NamedTuple):
    """A line of a game's move text, and the cell that it stands for."""

    text: str
    cell: Cell
    kind: Literal["moves", "number", "note", "ending"] = "moves"


@dataclass
class GameCells:
    """The cells of one game, for which `first` stands as a whole. A tag's cell may be empty."""

    first: Cell
    header: Row
    is_scoresheet: bool
    tags: list[tuple[str, Cell]] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # The number of a scoresheet's last filled row.
    last_row: int = 0
    holds_more_games: bool = False

    @property
    def cells(self) -> list[Cell]:
        """All from which the game is read."""
        return [cell for _, cell in self.tags] + [piece.cell for piece in self.pieces]

    @cached_property
    def starts(self) -> list[int]:
        """Where each piece begins in the move text."""
        return list(accumulate((len(piece.text) + 1 for piece in self.pieces[:-1]), initial=0))

    @cached_property
    def moves(self) -> TextPlace:
        text = "".join(f"{piece.text}\n" for piece in self.pieces)
        return TextPlace(text, self._locate_in_moves, allows_words=not self.is_scoresheet)

    def record(self, defaults: Defaults) -> Record:
        limits.GAME.check(sum(len(cell.text) + 1 for cell in self.cells))
        pairs = [(name, value) for name, cell in self.tags if (value := self._recovered(name, cell))]
        for index, piece in enumerate(self.pieces):
            if piece.kind != "note" and piece.cell.value and not self._recovered("Moves", piece.cell):
                # A cell that is lost still takes its place among the moves.
                self.pieces[index] = piece._replace(text="?")
        context = Context(defaults, pairs, self.moves.allows_words)
        record, place = read_moves(self.moves.text, context, self._locate_in_moves)
        self.holds_more_games = place.text != self.moves.text
        errors = [problem for problem in self.problems if problem.severity == "error"]
        reported = {problem.cell for problem in errors}
        others = [
            problem for problem in record.problems if problem.cell not in reported or problem.move is None
        ]
        record.problems = tuple(in_file_order([*(errors or self.problems)[:MOST_OF_A_KIND], *others]))
        record.origin = Origin(self)
        return record

    def _recovered(self, name: str, cell: Cell) -> str:
        value = typed_value(name, cell)
        if not isinstance(value, Lost):
            return value
        code, message = (
            "bad-tag",
            Message("the {tag} cannot be recovered: {reason}", tag=name, reason=value.reason),
        )
        if name == "Moves":
            code, message = "syntax", Message("the move cannot be recovered: {reason}", reason=value.reason)
        self.problems.append(
            Problem(code, message, cell.locate(), hint="format the cell as text and type it again")
        )
        return ""

    def piece_index(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def _locate_in_moves(self, offset: int, length: int) -> Location:
        if not self.pieces:
            return self.first.locate()
        index = self.piece_index(offset)
        text, cell, _ = self.pieces[index]
        return (
            cell.locate(min(offset - self.starts[index], len(text)), length)
            if text == cell.text
            else cell.locate()
        )

    def tag_cell(self, name: str) -> Cell | None:
        """The tag's cell: a filled one before an empty one."""
        cells = [cell for written, cell in self.tags if standard_name(written) == name]
        return max(cells, key=lambda cell: cell.value != "", default=None)

    def locate(self, target: Target) -> Location:
        cell = self.tag_cell(target) if isinstance(target, str) else None
        if cell and cell.value != "":
            return cell.locate()
        return self.moves.locate(target) if self.moves.span(target) else self.first.locate()


def stray_facts(cells: Iterable[Cell], code: str) -> Iterator[Problem]:
    """An error for each cell that would be passed over, though it holds a move or a result: its `fact`."""
    for cell in cells:
        if fact := cell.hidden_fact():
            yield Problem("syntax", Message(code, fact=fact), cell.locate())
