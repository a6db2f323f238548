"""The rules of Abeo, by Phillip L. Leduc.

The board is a hexagon of 61 cells, and Black moves first. On each turn a player places a token on any empty
cell. The player may then either place a second token, or convert one line of the opponent's tokens to their
own colour. When the board is full, the player with more tokens wins.

The author asks programmers to contact him for permission, and no permission has been obtained. docs/rules.md
says how to remove the game.
"""

from collections.abc import Hashable
from functools import cache
from itertools import combinations
from typing import Self

from abandekit.notation import moves as notation
from abandekit.notation.moves import Dialect, Move
from abandekit.notation.results import Score
from abandekit.rules.boards import DIRECTIONS, Board, Stacks
from abandekit.rules.position import OPPONENT, PIECE, Position, Ruleset, Side, Variant
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import Phrase, marked

ABEO = Ruleset("Abeo", Dialect(notation.convert, has_doubles=True), has_initiative=False, tallest_stack=1)

_double = cache(notation.double)


@cache
def _rays(board: Board, cell: str) -> list[list[str]]:
    """Return the cells in each of the six directions from `cell` to the edge of the board, nearest first."""
    rays = []
    for east, down in DIRECTIONS:
        q, r = board.places[cell]
        ray = []
        while (q := q + east, r := r + down) in board.cell_at:
            ray.append(board.cell_at[q, r])
        rays.append(ray)
    return rays


class Abeo(Position):
    """A position of Abeo. `_tokens` maps each occupied cell to its token's colour, `B` or `W`."""

    __slots__ = ("_tokens", "_turn")

    def __init__(self, variant: Variant, tokens: dict[str, str], turn: Side) -> None:
        self._variant = variant
        self._tokens = tokens
        self._turn = turn

    @classmethod
    def _from_stacks(cls, variant: Variant, stacks: Stacks, turn: Side, passes: int) -> Self:
        if passes:
            raise AbandekitError("a position of Abeo cannot have passes, because players never pass")
        return cls(variant, dict(stacks), turn)

    @property
    def turn(self) -> Side:
        return self._turn

    @property
    def stacks(self) -> dict[str, str]:
        return dict(sorted(self._tokens.items()))

    @property
    def score(self) -> Score:
        colours = "".join(self._tokens.values())
        return Score(colours.count("W"), colours.count("B"))

    @property
    def over(self) -> bool:
        return len(self._tokens) == len(self._variant.board.places)

    def _key(self) -> Hashable:
        return self._turn, frozenset(self._tokens.items())

    def _lines(self, cell: str) -> dict[str, list[str]]:
        """Return the lines that a new token on `cell` could convert. Each line's key is its cell nearest to `cell`.

        A line is an unbroken run of the opponent's tokens in one direction, with only empty cells between
        `cell` and the start of the run.
        """
        lines, opposing = {}, PIECE[OPPONENT[self._turn]]
        for ray in _rays(self._variant.board, cell):
            line: list[str] = []
            for other in ray:
                if self._tokens.get(other) == opposing:
                    line.append(other)
                elif line or other in self._tokens:
                    break
            if line:
                lines[line[0]] = line
        return lines

    def _legal_moves(self) -> list[Move]:
        """List the legal moves directly. Testing up to 2,000 moves with `_broken_rule` would be slow."""
        free = sorted(self._variant.board.places.keys() - self._tokens.keys())
        return [
            *map(notation.place, free),
            *(_double(first, second) for first, second in combinations(free, 2)),
            *(notation.convert(cell, nearest) for cell in free for nearest in self._lines(cell)),
        ]

    def _broken_rule(self, move: Move) -> str:
        if self.over:
            return "game-over"
        if move.kind in ("capture", "null", "unreadable"):
            return "syntax"
        if not all(map(self._variant.board.has, move.cells)):
            return "no-such-cell"
        if move.kind == "pass":
            return "no-pass"
        cells = notation.landing_cells(move)
        if len(set(cells) - self._tokens.keys()) < len(cells):
            return "occupied"
        return "no-line" if move.kind == "convert" and move.cells[1] not in self._lines(move.cells[0]) else ""

    def _after(self, move: Move) -> Self:
        line = self._lines(move.cells[0])[move.cells[1]] if move.kind == "convert" else []
        new_tokens = dict.fromkeys([*notation.landing_cells(move), *line], PIECE[self._turn])
        return type(self)(self._variant, self._tokens | new_tokens, OPPONENT[self._turn])

    def _reason(self, rule: str, move: Move, name: str) -> Phrase:
        if rule == "no-pass":
            return Phrase("{move} is not allowed: in Abeo every turn places a token", move=name)
        taken = [cell for cell in notation.landing_cells(move) if cell in self._tokens]
        if taken:
            return Phrase("{move} needs an empty cell, but {cell} is taken", move=name, cell=taken[0])
        if rule == "occupied":
            return Phrase("{move} places twice on one cell", move=name)
        cell, nearest = move.cells
        starts = self._variant.board.in_order(self._lines(cell))
        template = (
            marked(
                "{move} needs an opposing line that starts at {nearest}, but seen from {cell} lines start at {starts:and}"
            )
            if starts
            else marked(
                "{move} needs an opposing line that starts at {nearest}, but seen from {cell} there is none"
            )
        )
        return Phrase(template, move=name, nearest=nearest, cell=cell, starts=starts)
