"""The counters behind `stats`: the results, the game lengths and the tree of openings on one board.

Two openings count as the same opening if rotating or mirroring the board turns one into the other.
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
from abandekit.records.identity import is_bye
from abandekit.records.record import Record
from abandekit.rules.position import Variant
from abandekit.rules.variants import variant_of
from abandekit.validation.report import Report

# 95% of a normal distribution is within this many standard deviations of its mean.
_Z = 1.96
LENGTHS = ("shortest", "median", "mean", "longest")
WHITES_POINTS = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}


def why_not_counted(record: Record, report: Report) -> str | None:
    """Return why the statistics leave a game out: `invalid`, `unplayed` or `no-result`. Return None if it counts."""
    if not report.valid:
        return "invalid"
    if is_bye(record) or record.tags.get("Termination") == "forfeit":
        return "unplayed"
    return None if report.result in WHITES_POINTS else "no-result"


def legal_opening(record: Record, report: Report, depth: int) -> tuple[str, ...]:
    """Return the canonical line of a counted game's first `depth` plies."""
    # A director's ruling can make a game valid although it has an illegal move. The opening stops there.
    plies = min(depth, len(list(record.positions())) - 1) if report.problems else depth
    return canonical_line(variant_of(record.tags), tuple(ply.move for ply in record.plies[:plies]))


@dataclass(slots=True)
class Results:
    """The numbers of wins, draws and losses of one player or one colour."""

    wins: int = 0
    draws: int = 0
    losses: int = 0

    def add(self, points: float) -> None:
        """Count a game: 1 point is a win, 0.5 is a draw, and 0 is a loss."""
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
        """The average points per game, from 0 to 1. There must be at least one game."""
        return (self.wins + self.draws / 2) / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% confidence interval for the score. If there are draws, it is slightly wider than necessary."""
        games, score = self.games, self.score
        centre = score + _Z**2 / (2 * games)
        spread = _Z * sqrt(score * (1 - score) / games + _Z**2 / (4 * games**2))
        scale = 1 + _Z**2 / games
        return max(0, (centre - spread) / scale), min(1, (centre + spread) / scale)

    def as_dict(self) -> dict[str, Any]:
        counts = {"games": self.games, "wins": self.wins, "draws": self.draws, "losses": self.losses}
        shares = [round(share, 4) for share in (self.score, *self.interval)] if self.games else [None] * 3
        return counts | dict(zip(("score", "low", "high"), shares, strict=True))


def _equivalent_lines(variant: Variant, moves: tuple[Move, ...]) -> Iterator[tuple[Move, ...]]:
    """Yield the line as it is played on each rotation and mirror image of the board."""
    board = variant.board
    for image in line_images(board, moves):
        # On a board without edges an image can be anywhere. It is shifted to where the game's set-up moves start.
        left, top = image[0][0] if variant.setup and image else (0, 0)
        line = []
        for move, places in zip(moves, image, strict=True):
            cells = [board.cell_at[x - left, y - top] for x, y in places]
            line.append(Move(move.kind, tuple(sorted(cells) if move.kind == "double" else cells)))
        yield tuple(line)


@lru_cache(maxsize=20_000)
def canonical_line(variant: Variant, moves: tuple[Move, ...]) -> tuple[str, ...]:
    """Return the rotation or mirror image of a legal line that comes first in alphabetical order.

    For example, `d4 d5` and `d4 e4` on the hex board both become `d4 c3`. Adding moves to a line does not change
    the canonical form of its earlier moves, so canonical lines can be stored in a tree.
    """
    setup = variant.setup[: len(moves)]
    lines = (line for line in _equivalent_lines(variant, moves) if line[: len(setup)] == setup)
    return min(tuple(move.text for move in line) for line in lines)


@dataclass(slots=True)
class Opening:
    """A node in the tree of openings: the results of the games that reached it, and a node for each next move."""

    results: Results = field(default_factory=Results)
    next: dict[str, "Opening"] = field(default_factory=dict)

    def add(self, line: tuple[str, ...], points: float) -> None:
        """Count a game's result in every node along its opening `line`."""
        node = self
        for move in line:
            node = node.next.get(move) or node.next.setdefault(move, Opening())
            node.results.add(points)

    def commonest_first(self) -> list[tuple[str, "Opening"]]:
        return sorted(self.next.items(), key=lambda item: (-item[1].results.games, item[0]))

    def lines(self, before: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Results]]:
        """Yield each line below this node with its results, depth first. `before` is the line to this node."""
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
    """The counts for the games on one board.

    `sides` and `openings` have the keys "white" and "black", and count wins and losses for that colour. `lengths`
    has the number of games for each length in plies.
    """

    sides: dict[str, Results] = field(default_factory=lambda: {"white": Results(), "black": Results()})
    openings: dict[str, Opening] = field(default_factory=lambda: defaultdict(Opening))
    lengths: Counter[int] = field(default_factory=Counter)
    games: int = 0

    @property
    def plies(self) -> dict[str, float] | None:
        """The shortest, median, mean and longest length in plies, or None if no game's length was counted."""
        lengths = self.lengths
        if not lengths:
            return None
        mean = sum(length * games for length, games in lengths.items()) / lengths.total()
        figures = min(lengths), median(lengths.elements()), round(mean, 1), max(lengths)
        return dict(zip(LENGTHS, figures, strict=True))
