"""Boards on the triangular lattice, in axial coordinates: q runs east and r down-right."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from math import sqrt

from abandekit.rules.board import Board, GridPoint, Label, Layout

DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1))


def _neighbours(q: int, r: int) -> list[GridPoint]:
    return [(q + east, r + down) for east, down in DIRECTIONS]


def _row(radius: int, r: int) -> range:
    return range(max(-radius, -radius - r), min(radius, radius - r) + 1)


class _Lattice(Board):
    def images(self, places: list[GridPoint]) -> Iterator[list[GridPoint]]:
        for _ in range(6):
            places = [(-r, q + r) for q, r in places]
            yield places
            yield [(r, q) for q, r in places]

    def _layout_of(self, cells: Iterable[str]) -> Layout:
        """Cell numbers do not run in straight lines, so each row is named in full at both ends."""
        grid = {cell: (2 * q + r, r) for cell in cells for q, r in [self.places[cell]]}
        points = {cell: (x / 2, y * sqrt(3) / 2) for cell, (x, y) in grid.items()}
        labels = []
        for _, row in groupby(sorted(grid, key=lambda cell: grid[cell][::-1]), lambda cell: grid[cell][1]):
            ends = list(row)
            labels += [
                Label(end, end, points[end], (side, 0)) for end, side in ((ends[0], -1), (ends[-1], 1))
            ]
        return Layout(points, grid, self.links(grid), labels)


class HexBoard(_Lattice):
    """A hexagon with rows lettered from the bottom, each numbered from its left."""

    def __init__(self, radius: int) -> None:
        places = {
            f"{chr(ord('a') + radius - r)}{number}": (q, r)
            for r in range(radius, -radius - 1, -1)
            for number, q in enumerate(_row(radius, r), 1)
        }
        super().__init__(places, _neighbours)

    def layout(self, in_use: Iterable[str] = ()) -> Layout:
        return self._layout_of(self.places)


class Plane(_Lattice):
    """The lattice without an edge. 36 connected pieces that start at 0,0 stay well within RADIUS."""

    RADIUS = 40

    def __init__(self) -> None:
        places = [(q, r) for r in range(-self.RADIUS, self.RADIUS + 1) for q in _row(self.RADIUS, r)]
        # Moves are listed from the centre outwards.
        places.sort(key=lambda place: abs(place[0]) + abs(place[1]) + abs(sum(place)))
        super().__init__({f"{q},{r}": (q, r) for q, r in places}, _neighbours)

    def has(self, cell: str) -> bool:
        return "," in cell

    def layout(self, in_use: Iterable[str] = ()) -> Layout:
        """The smallest convex patch that holds the cells in use and their neighbours."""
        used = [self.places[cell] for cell in in_use if cell in self.places] or [(0, 0), (1, 0)]
        axes = zip(*((q, r, q + r) for q, r in used), strict=True)
        qs, rs, sums = (range(min(values) - 1, max(values) + 2) for values in axes)
        patch = [(q, r) for r in rs for q in qs if q + r in sums]
        return self._layout_of(self.cell_at[place] for place in patch if place in self.cell_at)

    def images(self, places: list[GridPoint]) -> Iterator[list[GridPoint]]:
        for image in super().images(places):
            first_q, first_r = min(image, default=(0, 0))
            yield [(q - first_q, r - first_r) for q, r in image]
