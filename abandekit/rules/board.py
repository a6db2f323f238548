"""A board as a graph. Sets of cells are integers with one bit a cell."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple, TypeVar

Point = tuple[float, float]
GridPoint = tuple[int, int]
Stacks = Mapping[str, str]
Key = TypeVar("Key")

MOST_FRONTIERS = 100_000
# A set of cells is looked up this many bits at a time, which keeps each table small.
_CHUNK = 13
_CHUNK_MASK = 2**_CHUNK - 1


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
    """Each cell of a set, as a set of its own."""
    while cells:
        lowest = cells & -cells
        yield lowest
        cells ^= lowest


class Memo(dict[Key, int]):
    """A function's values, worked out on first use."""

    def __init__(self, compute: Callable[[Key], int]) -> None:
        super().__init__()
        self.compute = compute

    def __missing__(self, key: Key) -> int:
        value = self[key] = self.compute(key)
        return value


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
        # Keys are shifted to the right, as integers whose low bits are all zero collide in a dict.
        self._spread_tables = [
            Memo(partial(self._touching, shift)) for shift in range(0, len(places), _CHUNK)
        ]
        self._frontiers: dict[int, int] = {}
        self._ring_tables: dict[int, tuple[int, Memo[int]]] = {}

    def find(self, cell: str) -> int:
        """The cell's bit, or 0 if there is no such cell."""
        return self.bit.get(cell, 0)

    def names(self, cells: int) -> list[str]:
        return sorted(self.cell[bit] for bit in bits(cells))

    def spread(self, cells: int) -> int:
        """Every cell that touches one of `cells`, looked up chunk by chunk."""
        reached = 0
        for table in self._spread_tables:
            if not cells:
                break
            reached |= table[cells & _CHUNK_MASK]
            cells >>= _CHUNK
        return reached

    def group(self, cells: int, seed: int) -> int:
        """The part of `cells` that is connected to `seed`."""
        reached = frontier = seed
        while frontier:
            frontier = self.spread(frontier) & cells & ~reached
            reached |= frontier
        return reached

    def ring_parts(self, around: int) -> tuple[int, Memo[int]]:
        """A shift and a table for one cell, whose neighbours are `around`.

        Shift the occupied neighbours right, and look them up. The table gives 0 if they all touch each other, so
        that the cell can be left without a look at the rest of the band. Otherwise it gives one of their groups.
        """
        if around not in self._ring_tables:
            shift = max(0, (around & -around).bit_length() - 1)
            self._ring_tables[around] = shift, Memo(partial(self._first_part, shift))
        return self._ring_tables[around]

    def _first_part(self, shift: int, shifted: int) -> int:
        ring = shifted << shift
        part = self.group(ring, ring & -ring)
        return 0 if part == ring else part

    def _touching(self, shift: int, shifted: int) -> int:
        """The neighbours of a chunk's lowest cell, together with those of the rest of the chunk."""
        if not shifted:
            return 0
        lowest = shifted & -shifted
        return self.around[lowest << shift] | self._spread_tables[shift // _CHUNK][shifted ^ lowest]

    def joins(self, cells: int, seed: int, wanted: int) -> bool:
        """Whether all of `wanted` is connected to `seed` within `cells`."""
        known = self._frontiers
        while seed:
            cells ^= seed
            if not cells & wanted:
                return True
            reached = known.get(seed)
            if reached is None:
                reached = self.spread(seed)
                # Frontiers are small and recur, so they are remembered whole.
                if len(known) < MOST_FRONTIERS:
                    known[seed] = reached
            seed = reached & cells
        return False

    def holds_without(self, band: int, cell: int) -> bool:
        """Whether a connected band stays connected once `cell` is empty."""
        ring = band & self.around[cell]
        shift, table = self.ring_parts(self.around[cell])
        part = table[ring >> shift]
        return not part or self.joins(band ^ cell, part, ring)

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
