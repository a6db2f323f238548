"""A board as a graph. Sets of cells are integers with one bit a cell."""

from collections.abc import Callable, Iterable, Iterator, Mapping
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


def bits(cells: int) -> Iterator[int]:
    while cells:
        lowest = cells & -cells
        yield lowest
        cells ^= lowest


class Board:
    """Cells on a lattice. Subclasses say how the lattice is drawn and which symmetries it has."""

    def __init__(
        self, places: dict[str, GridPoint], neighbours: Callable[[int, int], Iterable[GridPoint]]
    ) -> None:
        self.places = places
        self.cell_at = {place: cell for cell, place in places.items()}
        self.bit = {cell: 1 << index for index, cell in enumerate(places)}
        self.cell = {bit: cell for cell, bit in self.bit.items()}
        self.around = {
            self.bit[cell]: sum(
                self.bit[self.cell_at[other]] for other in neighbours(*place) if other in self.cell_at
            )
            for cell, place in places.items()
        }
        self.everywhere = (1 << len(places)) - 1
        self._spread: dict[int, int] = {0: 0}
        self._joined_rings: dict[int, bool] = {}

    def find(self, cell: str) -> int:
        """The cell's bit, or 0 if there is no such cell."""
        return self.bit.get(cell, 0)

    def names(self, cells: int) -> list[str]:
        return sorted(self.cell[bit] for bit in bits(cells))

    def spread(self, cells: int) -> int:
        """Every cell that touches one of `cells`, looked up ten bits at a time."""
        known = self._spread
        reached = 0
        window = 1023
        while cells:
            part = cells & window
            if part not in known:
                lowest = part & -part
                known[part] = self.around[lowest] | self.spread(part ^ lowest)
            reached |= known[part]
            cells ^= part
            window <<= 10
        return reached

    def group(self, cells: int, seed: int) -> int:
        """The part of `cells` that is connected to `seed`."""
        reached = frontier = seed
        while frontier:
            frontier = self.spread(frontier) & cells & ~reached
            reached |= frontier
        return reached

    def holds_without(self, band: int, cell: int) -> bool:
        """Whether a connected band stays connected once `cell` is empty."""
        ring = band & self.around[cell]
        # Neighbours that touch each other settle most cases without a look at the rest of the band.
        joined = self._joined_rings.get(ring)
        if joined is None:
            joined = self._joined_rings[ring] = self.group(ring, ring & -ring) == ring
        if joined:
            return True
        unreached = band ^ cell
        frontier = ring & -ring
        while frontier:
            unreached ^= frontier
            if not unreached & ring:
                return True
            frontier = self.spread(frontier) & unreached
        return False

    def links(self, cells: Iterable[str]) -> list[tuple[str, str]]:
        shown = sum(self.bit[cell] for cell in cells)
        return [
            (self.cell[bit], self.cell[other])
            for bit in bits(shown)
            for other in bits(self.around[bit] & shown)
            if other > bit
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
