"""The two boards of 7 by 7 cells. A place is a column and a row, counted from the top left."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product
from math import cos, radians, sin, sqrt

from abandekit.rules.board import Board, GridPoint, Label, Layout, Point

LAST = 6
COLUMNS = "abcdefg"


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
