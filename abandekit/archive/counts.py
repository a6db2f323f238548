"""What is counted of the games on one board: results, lengths, and the tree of openings.

Openings that a symmetry of the board maps to each other are one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from math import sqrt
from statistics import median
from typing import Any

from abandekit.archive.query import line_images
from abandekit.notation.moves import Move
from abandekit.rules.position import Variant

# So many standard deviations hold 95%.
_Z = 1.96
LENGTHS = ("shortest", "median", "mean", "longest")


@dataclass(slots=True)
class Results:
    """One side's wins, draws and losses."""

    wins: int = 0
    draws: int = 0
    losses: int = 0

    def add(self, points: float) -> None:
        if points == 1:
            self.wins += 1
        elif points:
            self.draws += 1
        else:
            self.losses += 1

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        """The share of the points, for one game or more."""
        return (self.wins + self.draws / 2) / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the score. With draws it is a little wider than it need be."""
        games, score = self.games, self.score
        centre = score + _Z**2 / (2 * games)
        spread = _Z * sqrt(score * (1 - score) / games + _Z**2 / (4 * games**2))
        scale = 1 + _Z**2 / games
        return max(0, (centre - spread) / scale), min(1, (centre + spread) / scale)

    def as_dict(self) -> dict[str, Any]:
        counts = {"games": self.games, "wins": self.wins, "draws": self.draws, "losses": self.losses}
        shares = [round(share, 4) for share in (self.score, *self.interval)] if self.games else [None] * 3
        return counts | dict(zip(("score", "low", "high"), shares, strict=True))


def _images(variant: Variant, moves: tuple[Move, ...]) -> Iterator[tuple[Move, ...]]:
    board = variant.board
    for image in line_images(board, moves):
        # Without an edge, an image may lie anywhere; a game's set-up says where.
        left, top = image[0][0] if variant.setup and image else (0, 0)
        line = []
        for move, places in zip(moves, image, strict=True):
            own = [board.cell_at[x - left, y - top] for x, y in places]
            line.append(Move(move.kind, tuple(sorted(own) if move.kind == "double" else own)))
        yield tuple(line)


@lru_cache(maxsize=20_000)
def standard_line(variant: Variant, moves: tuple[Move, ...]) -> tuple[str, ...]:
    """The image of a legal line that comes first in the alphabet. That of a shorter line is then its beginning."""
    setup = variant.setup[: len(moves)]
    return min(
        tuple(move.text for move in line) for line in _images(variant, moves) if line[: len(setup)] == setup
    )


@dataclass(slots=True)
class Opening:
    """One side's results after a line, and the moves that go on from it."""

    results: Results = field(default_factory=Results)
    next: dict[str, "Opening"] = field(default_factory=dict)

    def add(self, line: tuple[str, ...], points: float) -> None:
        node = self
        for move in line:
            node = node.next.get(move) or node.next.setdefault(move, Opening())
            node.results.add(points)

    def commonest_first(self) -> list[tuple[str, "Opening"]]:
        return sorted(self.next.items(), key=lambda item: (-item[1].results.games, item[0]))

    def lines(self, before: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Results]]:
        for move, node in self.commonest_first():
            yield (*before, move), node.results
            yield from node.lines((*before, move))

    def as_list(self) -> list[dict[str, Any]]:
        return [
            {"move": move} | node.results.as_dict() | {"next": node.as_list()}
            for move, node in self.commonest_first()
        ]


@dataclass(slots=True)
class BoardCounts:
    """Results and openings are by side, and each is from that side's view."""

    sides: dict[str, Results] = field(default_factory=lambda: {"white": Results(), "black": Results()})
    openings: dict[str, Opening] = field(default_factory=lambda: defaultdict(Opening))
    lengths: Counter[int] = field(default_factory=Counter)
    games: int = 0

    @property
    def plies(self) -> dict[str, float] | None:
        lengths = self.lengths
        if not lengths:
            return None
        mean = sum(length * games for length, games in lengths.items()) / lengths.total()
        figures = min(lengths), median(lengths.elements()), round(mean, 1), max(lengths)
        return dict(zip(LENGTHS, figures, strict=True))
