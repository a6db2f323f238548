"""Making a record from the cells of one game.

The text of the move cells is joined into AGN, with one line for each cell, and given to the AGN reader. Offsets in
that text are then traced back to the cells, so that each problem names its cell.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from abandekit.formats.agn.builder import ReadingContext
from abandekit.formats.agn.reader import TextPlace, read_moves
from abandekit.formats.spreadsheets.cells import Cell, CellRow, UnrecoverableValue, typed_value
from abandekit.records.origin import Origin, Target
from abandekit.records.problem import MAX_READING_PROBLEMS, Location, Problem, in_file_order
from abandekit.records.record import Record
from abandekit.records.tags import Defaults, standard_name
from abandekit.support import limits


class MoveTextPiece(NamedTuple):
    """One line of the AGN text that is assembled for a game, and the cell that the line comes from.

    `text` can differ from the cell's text. For example, a remark is put into braces, and an empty cell becomes `?`.
    """

    text: str
    cell: Cell
    kind: Literal["moves", "number", "note", "ending"] = "moves"


@dataclass
class GameCells:
    """The cells that make up one game. This is also the `Place` of the game's record.

    `first` is the cell at which problems of the game as a whole are reported. `tags` has the name and the value
    cell of each tag, and a value cell may be empty. `problems` are those that the layout's reader has found in the
    cells.
    """

    first: Cell
    header: CellRow
    is_scoresheet: bool
    tags: list[tuple[str, Cell]] = field(default_factory=list)
    pieces: list[MoveTextPiece] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # The number of the last filled row, if the game is a scoresheet.
    last_row: int = 0
    # Whether the move cells contain a second game, which was reported as an error and not read.
    holds_more_games: bool = False

    @property
    def cells(self) -> list[Cell]:
        """All cells that contain the game's tags and moves."""
        return [cell for _, cell in self.tags] + [piece.cell for piece in self.pieces]

    @cached_property
    def starts(self) -> list[int]:
        """The offset of each piece in the assembled AGN text."""
        return list(accumulate((len(piece.text) + 1 for piece in self.pieces[:-1]), initial=0))

    @cached_property
    def moves(self) -> TextPlace:
        """The AGN text that is assembled from the pieces."""
        text = "".join(f"{piece.text}\n" for piece in self.pieces)
        return TextPlace(text, self._locate_in_moves, allows_prose=not self.is_scoresheet)

    def record(self, defaults: Defaults) -> Record:
        limits.GAME.check(sum(len(cell.text) + 1 for cell in self.cells))
        pairs = [(name, value) for name, cell in self.tags if (value := self._recovered(name, cell))]
        for index, piece in enumerate(self.pieces):
            if piece.kind != "note" and piece.cell.value and not self._recovered("Moves", piece.cell):
                # Put an unknown move in the cell's place, so that the later moves stay with the right players.
                self.pieces[index] = piece._replace(text="?")
        context = ReadingContext(defaults, pairs, self.moves.allows_prose)
        record, place = read_moves(self.moves.text, context, self._locate_in_moves)
        self.holds_more_games = place.text != self.moves.text
        errors = [problem for problem in self.problems if problem.severity == "error"]
        reported = {problem.cell for problem in errors}
        # A cell that has an error already is not reported a second time as an unreadable move.
        others = [found for found in record.problems if found.cell not in reported or found.move is None]
        record.problems = tuple(in_file_order([*(errors or self.problems)[:MAX_READING_PROBLEMS], *others]))
        record.origin = Origin(self)
        return record

    def _recovered(self, name: str, cell: Cell) -> str:
        """Return the text that was typed into a cell. If it cannot be recovered, report an error and return ""."""
        value = typed_value(name, cell)
        if not isinstance(value, UnrecoverableValue):
            return value
        code, what = ("syntax", "move") if name == "Moves" else ("bad-tag", name)
        message = f"the {what} in this cell cannot be read: {value.reason}"
        hint = "format the cell as text, and type the value again"
        self.problems.append(Problem(code, message, cell.locate(), hint=hint))
        return ""

    def piece_index(self, offset: int) -> int:
        """Return the index of the piece that contains this offset of the assembled AGN text."""
        return bisect_right(self.starts, offset) - 1

    def _locate_in_moves(self, offset: int, length: int) -> Location:
        if not self.pieces:
            return self.first.locate()
        index = self.piece_index(offset)
        text, cell, _ = self.pieces[index]
        if text != cell.text:
            return cell.locate()
        return cell.locate(min(offset - self.starts[index], len(text)), length)

    def tag_cell(self, name: str) -> Cell | None:
        """Return the cell with a tag's value, or None. If the tag has several cells, a filled cell is preferred."""
        cells = [cell for written, cell in self.tags if standard_name(written) == name]
        return max(cells, key=lambda cell: cell.value != "", default=None)

    def locate(self, target: Target) -> Location:
        cell = self.tag_cell(target) if isinstance(target, str) else None
        if cell and cell.value != "":
            return cell.locate()
        return self.moves.locate(target) if self.moves.span(target) else self.first.locate()


def misplaced_cell_errors(cells: Iterable[Cell], where: str) -> Iterator[Problem]:
    """Yield an error for each of these cells that contains a move or a result.

    The caller is about to skip the cells, and the errors keep it from losing part of a game silently. `where`
    completes the message, as in "in the header row".
    """
    for cell in cells:
        if fact := cell.mentioned_fact():
            hint = "move it to the cell where it belongs, or delete it"
            yield Problem("syntax", f"this cell contains {fact}, but is {where}", cell.locate(), hint=hint)
