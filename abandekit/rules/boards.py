"""The boards: which cells exist, which cells are neighbours, where they are drawn, and the board's symmetries.

A cell is identified by its name, such as `d4`. It also has a place, which is a pair of whole numbers. On the
square and snub boards, a place is the column and the row, counted from 0 at the top left. On the hexagonal
boards, a place is a pair of axial coordinates (q, r): the centre is (0, 0), q grows to the east, and r grows
down and to the right.

A link joins two neighbouring cells, and is drawn as a line on the board.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import groupby, product
from math import cos, radians, sin, sqrt
from typing import NamedTuple

Point = tuple[float, float]
GridPoint = tuple[int, int]
# The pieces on each occupied cell, from bottom to top, as in {"d4": "BW"}.
Stacks = Mapping[str, str]
# The steps from a cell to its six neighbours, in axial coordinates.
DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1))
# The index of the last row and of the last column on the square and snub boards.
LAST = 6
COLUMNS = "abcdefg"


class Label(NamedTuple):
    """A coordinate that is printed at the edge of the board.

    The terminal prints `text` one step in `direction` from `cell`. A picture prints it in that direction from
    `point`.
    """

    text: str
    cell: str
    point: Point
    direction: GridPoint


class Layout(NamedTuple):
    """Where the cells, links and labels of a board are drawn.

    `points` gives each cell's position in a picture, in which a link is about 1 unit long and y grows
    downwards. `grid` gives each cell's column and row in the terminal.
    """

    points: dict[str, Point]
    grid: dict[str, GridPoint]
    links: list[tuple[str, str]]
    labels: list[Label]


class Board:
    """The cells of a board and their neighbours. Subclasses add the layout and the symmetries.

    `places` maps each cell's name to its place, and `cell_at` is the reverse mapping. `neighbours` maps a
    cell to the cells that it touches. `order` numbers the cells, so that moves are always listed in the same
    order.
    """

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
        """Return whether the board has a cell with this name."""
        return cell in self.places

    def around(self, cells: Iterable[str]) -> set[str]:
        """Return every cell that touches at least one of `cells`."""
        return set().union(*(self.neighbours[cell] for cell in cells))

    def in_order(self, cells: Iterable[str]) -> list[str]:
        return sorted(cells, key=self.order.__getitem__)

    def group(self, cells: Collection[str], first: str) -> Iterator[str]:
        """Yield `first`, and then every cell that can be reached from it by stepping only on `cells`, nearest first."""
        reached, unreached = [first], set(cells) - {first}
        for cell in reached:
            yield cell
            further = unreached & self.neighbours[cell]
            unreached -= further
            reached += further

    def links(self, cells: Iterable[str]) -> list[tuple[str, str]]:
        """Return each pair of neighbours among `cells` once."""
        shown = set(cells)
        return [
            (cell, other)
            for cell in self.in_order(shown)
            for other in self.in_order(shown & self.neighbours[cell])
            if self.order[other] > self.order[cell]
        ]

    def layout(self, in_use: Iterable[str] = ()) -> Layout:
        """Return the layout for drawing the board. Libre has no edge, so it shows the area around the cells `in_use`."""
        raise NotImplementedError

    def images(self, places: list[GridPoint]) -> Iterator[list[GridPoint]]:
        """Yield a copy of `places` for each rotation and reflection that maps the board onto itself."""
        raise NotImplementedError

    def shape(self, stacks: Stacks) -> tuple[tuple[GridPoint, str], ...]:
        """Return a key that is equal for two arrangements of stacks if one is a rotation or reflection of the other."""
        images = self.images([self.places[cell] for cell in stacks])
        return min(tuple(sorted(zip(image, stacks.values(), strict=True))) for image in images)


def _neighbours(q: int, r: int) -> list[GridPoint]:
    return [(q + east, r + down) for east, down in DIRECTIONS]


def _row(radius: int, r: int) -> range:
    """Return the values of q in row `r` of a hexagon with this radius."""
    return range(max(-radius, -radius - r), min(radius, radius - r) + 1)


class _HexLattice(Board):
    """A board on which each cell has up to six neighbours, and places are axial coordinates."""

    def images(self, places: list[GridPoint]) -> Iterator[list[GridPoint]]:
        for _ in range(6):
            places = [(-r, q + r) for q, r in places]
            yield places
            yield [(r, q) for q, r in places]

    def _layout_of(self, cells: Iterable[str]) -> Layout:
        """Return the layout of these cells.

        Cells with the same number do not form a straight column, so each row is labelled with the names of
        its first and last cells instead.
        """
        grid = {cell: (2 * q + r, r) for cell in cells for q, r in [self.places[cell]]}
        points = {cell: (x / 2, y * sqrt(3) / 2) for cell, (x, y) in grid.items()}
        labels = []
        for _, row in groupby(sorted(grid, key=lambda cell: grid[cell][::-1]), lambda cell: grid[cell][1]):
            ends = list(row)
            labels += [
                Label(end, end, points[end], (side, 0)) for end, side in ((ends[0], -1), (ends[-1], 1))
            ]
        return Layout(points, grid, self.links(grid), labels)


class HexBoard(_HexLattice):
    """A hexagonal board. Rows are lettered from the bottom, and each row's cells are numbered from the left.

    `radius` is the number of steps from the centre to the edge: 3 for Abande, and 4 for Abeo.
    """

    def __init__(self, radius: int) -> None:
        places = {
            f"{chr(ord('a') + radius - r)}{number}": (q, r)
            for r in range(radius, -radius - 1, -1)
            for number, q in enumerate(_row(radius, r), 1)
        }
        super().__init__(places, _neighbours)

    def layout(self, in_use: Iterable[str] = ()) -> Layout:
        return self._layout_of(self.places)


class Plane(_HexLattice):
    """The unlimited playing area of Abande Libre, whose cells are named by their coordinates, such as `1,-1`.

    Only the cells within RADIUS steps of `0,0` are stored. A connected band of 36 pieces that starts at `0,0`
    stays within that distance.
    """

    RADIUS = 40

    def __init__(self) -> None:
        places = [(q, r) for r in range(-self.RADIUS, self.RADIUS + 1) for q in _row(self.RADIUS, r)]
        # Moves are listed from the centre outwards.
        places.sort(key=lambda place: abs(place[0]) + abs(place[1]) + abs(sum(place)))
        super().__init__({f"{q},{r}": (q, r) for q, r in places}, _neighbours)

    def has(self, cell: str) -> bool:
        return "," in cell

    def layout(self, in_use: Iterable[str] = ()) -> Layout:
        """Return the layout of the smallest convex area that contains the cells in use and their neighbours."""
        used = [self.places[cell] for cell in in_use if cell in self.places] or [(0, 0), (1, 0)]
        axes = zip(*((q, r, q + r) for q, r in used), strict=True)
        qs, rs, sums = (range(min(values) - 1, max(values) + 2) for values in axes)
        patch = [(q, r) for r in rs for q in qs if q + r in sums]
        return self._layout_of(self.cell_at[place] for place in patch if place in self.cell_at)

    def images(self, places: list[GridPoint]) -> Iterator[list[GridPoint]]:
        """Yield each rotation and reflection of `places`, shifted so that its smallest place is (0, 0)."""
        for image in super().images(places):
            first_q, first_r = min(image, default=(0, 0))
            yield [(q - first_q, r - first_r) for q, r in image]


def _square_images(column: int, row: int) -> list[GridPoint]:
    """Return where a cell ends up under each of the eight rotations and reflections of a square."""
    flips = list(product((column, LAST - column), (row, LAST - row)))
    return flips + [(second, first) for first, second in flips]


class SquareBoard(Board):
    """A board of 7 by 7 cells, with `a1` at the bottom left. Diagonal neighbours touch too."""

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
        """The indexes, in `_square_images`, of the rotations and reflections that map every link onto a link."""
        return [
            index
            for index in range(8)
            if all(
                _square_images(*self.places[first])[index]
                in self._neighbours(*_square_images(*self.places[second])[index])
                for first, second in self.links(self.places)
            )
        ]

    def images(self, places: list[GridPoint]) -> Iterator[list[GridPoint]]:
        every = [_square_images(*place) for place in places]
        return ([images[index] for images in every] for index in self._symmetries)


class SnubBoard(SquareBoard):
    """The snub square board. Each cell touches its four orthogonal neighbours and one diagonal neighbour.

    The cells are named as on the square board, but are drawn as the corners of a pattern of squares and
    triangles.
    """

    def _neighbours(self, column: int, row: int) -> list[GridPoint]:
        diagonal = (column + (1 if row % 2 else -1), row + (-1 if column % 2 else 1))
        return [(column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1), diagonal]

    def _point(self, column: int, row: int) -> Point:
        height, turn = sqrt(3) / 2, radians(-15)
        x = (column + 1) // 2 + height * (column // 2) - row // 2 / 2
        y = (row + 1) // 2 + height * (row // 2) + column // 2 / 2
        return x * cos(turn) - y * sin(turn), x * sin(turn) + y * cos(turn)
