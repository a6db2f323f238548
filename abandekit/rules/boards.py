"""The boards: each a graph of cells, with the way in which it is drawn and its symmetries."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import groupby, product
from math import cos, radians, sin, sqrt
from typing import NamedTuple

Point = tuple[float, float]
GridPoint = tuple[int, int]
Stacks = Mapping[str, str]
DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1))
LAST = 6
COLUMNS = "abcdefg"


class Label(NamedTuple):
    """A coordinate to print one step in `direction` from `cell`, or in a picture from `point`."""

    text: str
    cell: str
    point: Point
    direction: GridPoint


class Layout(NamedTuple):
    """What a drawing shows. Links are about 1 long and y runs down; `grid` is for the terminal."""

    points: dict[str, Point]
    grid: dict[str, GridPoint]
    links: list[tuple[str, str]]
    labels: list[Label]


class Board:
    """Cells on a lattice. Subclasses say how the lattice is drawn and which symmetries it has."""

    def __init__(
        self, places: dict[str, GridPoint], neighbours: Callable[[int, int], Iterable[GridPoint]]
    ) -> None:
        self.places = places
        self.cell_at = {place: cell for cell, place in places.items()}
        self.order = {cell: index for index, cell in enumerate(places)}
        self.neighbours = {
            cell: frozenset(self.cell_at[other] for other in neighbours(*place) if other in self.cell_at)
            for cell, place in places.items()
        }

    def has(self, cell: str) -> bool:
        """Whether there is a cell of this name."""
        return cell in self.places

    def around(self, cells: Iterable[str]) -> set[str]:
        """Every cell that touches one of `cells`."""
        return set().union(*(self.neighbours[cell] for cell in cells))

    def in_order(self, cells: Iterable[str]) -> list[str]:
        return sorted(cells, key=self.order.__getitem__)

    def group(self, cells: Collection[str], first: str) -> Iterator[str]:
        """Those of `cells` that are connected to `first` through each other, the nearest first."""
        reached, unreached = [first], set(cells) - {first}
        for cell in reached:
            yield cell
            further = unreached & self.neighbours[cell]
            unreached -= further
            reached += further

    def links(self, cells: Iterable[str]) -> list[tuple[str, str]]:
        """The pairs of neighbours among `cells`."""
        shown = set(cells)
        return [
            (cell, other)
            for cell in self.in_order(shown)
            for other in self.in_order(shown & self.neighbours[cell])
            if self.order[other] > self.order[cell]
        ]

    def layout(self, in_use: Iterable[str] = ()) -> Layout:
        """The part of the board to draw, which holds at least the cells `in_use`."""
        raise NotImplementedError

    def images(self, places: list[GridPoint]) -> Iterator[list[GridPoint]]:
        """`places` under each symmetry of the board."""
        raise NotImplementedError

    def shape(self, stacks: Stacks) -> tuple[tuple[GridPoint, str], ...]:
        """A value that is equal for two sets of stacks exactly if a symmetry maps one to the other."""
        images = self.images([self.places[cell] for cell in stacks])
        return min(tuple(sorted(zip(image, stacks.values(), strict=True))) for image in images)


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
        """The layout of these cells. Their numbers do not run in straight lines, so each row is named at both ends."""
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


def _turned_and_mirrored(column: int, row: int) -> list[GridPoint]:
    flips = list(product((column, LAST - column), (row, LAST - row)))
    return flips + [(second, first) for first, second in flips]


class SquareBoard(Board):
    def __init__(self) -> None:
        places = {
            f"{letter}{LAST + 1 - row}": (column, row)
            for column, letter in enumerate(COLUMNS)
            for row in range(LAST, -1, -1)
        }
        super().__init__(places, self._neighbours)

    def _neighbours(self, column: int, row: int) -> list[GridPoint]:
        return [(column + right, row + down) for right in (-1, 0, 1) for down in (-1, 0, 1) if right or down]

    def _point(self, column: int, row: int) -> Point:
        return column, row

    def layout(self, in_use: Iterable[str] = ()) -> Layout:
        points = {cell: self._point(*place) for cell, place in self.places.items()}
        left, bottom = min(x for x, _ in points.values()), max(y for _, y in points.values())
        labels = [
            Label(cell[0], cell, (x, bottom), (0, 1)) for cell, (x, _) in points.items() if cell[1] == "1"
        ]
        labels += [
            Label(cell[1], cell, (left, y), (-1, 0)) for cell, (_, y) in points.items() if cell[0] == "a"
        ]
        grid = {cell: (2 * column, row) for cell, (column, row) in self.places.items()}
        return Layout(points, grid, self.links(self.places), labels)

    @cached_property
    def _symmetries(self) -> list[int]:
        """Which of the square's eight symmetries keep every link."""
        return [
            index
            for index in range(8)
            if all(
                _turned_and_mirrored(*self.places[first])[index]
                in self._neighbours(*_turned_and_mirrored(*self.places[second])[index])
                for first, second in self.links(self.places)
            )
        ]

    def images(self, places: list[GridPoint]) -> Iterator[list[GridPoint]]:
        every = [_turned_and_mirrored(*place) for place in places]
        return ([images[index] for images in every] for index in self._symmetries)


class SnubBoard(SquareBoard):
    """The snub square tiling: the orthogonal links, and one diagonal at each cell."""

    def _neighbours(self, column: int, row: int) -> list[GridPoint]:
        diagonal = (column + (1 if row % 2 else -1), row + (-1 if column % 2 else 1))
        return [(column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1), diagonal]

    def _point(self, column: int, row: int) -> Point:
        height, turn = sqrt(3) / 2, radians(-15)
        x = (column + 1) // 2 + height * (column // 2) - row // 2 / 2
        y = (row + 1) // 2 + height * (row // 2) + column // 2 / 2
        return x * cos(turn) - y * sin(turn), x * sin(turn) + y * cos(turn)
