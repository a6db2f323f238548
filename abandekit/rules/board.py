"""The boards: each a graph of cells, with the way in which it is drawn and its symmetries."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

Point = tuple[float, float]
GridPoint = tuple[int, int]
Stacks = Mapping[str, str]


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
