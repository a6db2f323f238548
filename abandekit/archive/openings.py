"""The tree of first moves, in which lines that a symmetry of the board maps to each other are one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from abandekit.archive.patterns import line_images
from abandekit.archive.tally import Results
from abandekit.notation.moves import Move
from abandekit.rules.position import Variant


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
    """White's results after a line, and the moves that go on from it."""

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
