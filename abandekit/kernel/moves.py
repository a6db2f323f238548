"""The move logic on bitboards. Bit 8 * row + column is a cell, and a move is the number 64 * source + target.

A placement has its one cell as both source and target. Stacks never split, so only their tops and heights
matter. The band is the set of all occupied cells, which must stay connected.
"""

from collections.abc import Iterable

from abandekit.kernel import bits
from abandekit.kernel.bits import zeros

# In the compiled module, names with an underscore are C variables. Other modules cannot import those, so a shared
# constant has two names.
PASS = _PASS = 64 * 63 + 63
_PIECES = 18
# An upper bound on the legal moves in a position: each of 49 cells gives one placement or up to eight captures.
MOST_MOVES = 400

_ALL = 2**64 - 1
_ONE = 1
# The multiplier for Fibonacci hashing, and the number of bits in an index of the cache of bands.
_STIR = 0x9E3779B97F4A7C15
_BAND_BITS = 13


def move_number(source: int, target: int) -> int:
    return 64 * source + target


class Geometry:
    """The cells of a board and their neighbours, as bitboards.

    `numbers` maps each cell's name to its bit, and `links` lists the pairs of neighbouring cells. The bits of
    two neighbours are always 1, 7, 8 or 9 apart. `step_7`, for example, is the set of cells that have a
    neighbour 7 bits higher.

    A Geometry contains a cache, so two threads must not use it at once.
    """

    def __init__(self, numbers: dict[str, int], links: Iterable[tuple[str, str]]) -> None:
        self.numbers = numbers
        steps = dict.fromkeys((1, 7, 8, 9), 0)
        for link in links:
            low, high = sorted([numbers[link[0]], numbers[link[1]]])
            steps[high - low] |= 2**low
        self.step_1, self.step_7, self.step_8, self.step_9 = steps.values()
        self.cells = self.spread(_ALL)
        # The cache for `loose`, because a search meets the same bands again and again. Each entry is three
        # numbers: a band, the cells of it that have been tested, and the cells that were found to be loose.
        self.bands = zeros(3 << _BAND_BITS)

    def spread(self, cells: int) -> int:
        """Return every cell that touches at least one of `cells`."""
        return (
            ((cells & self.step_1) << 1 | (cells >> 1) & self.step_1)
            | ((cells & self.step_7) << 7 | (cells >> 7) & self.step_7)
            | ((cells & self.step_8) << 8 | (cells >> 8) & self.step_8)
            | ((cells & self.step_9) << 9 | (cells >> 9) & self.step_9)
        )

    def loose(self, band: int, cells: int) -> int:
        """Return the subset of `cells` whose stacks can move away without breaking the band."""
        place = 3 * (((band * _STIR) & _ALL) >> (64 - _BAND_BITS))
        if self.bands[place] != band:
            self.bands[place], self.bands[place + 1], self.bands[place + 2] = band, 0, 0
        untried = cells & ~self.bands[place + 1]
        self.bands[place + 1] |= untried
        while untried:
            cell = untried & ~(untried - 1)
            if self._holds_without(band, cell):
                self.bands[place + 2] |= cell
            untried ^= cell
        return cells & self.bands[place + 2]

    def _holds_without(self, band: int, cell: int) -> bool:
        """Return whether the stacks next to `cell` stay connected to each other when `cell` becomes empty."""
        rest = band ^ cell
        ring = self.spread(cell) & rest
        reached = ring & ~(ring - 1)
        while ring & ~reached:
            more = self.spread(reached) & rest & ~reached
            if not more:
                return False
            reached |= more
        return True


class State:
    """A mutable position, seen from the side to move.

    `own` is the set of cells whose stacks belong to the side to move, and `other` is the opponent's set.
    `tall` is the set of stacks that are 2 or 3 high, and `full` is the set of stacks that are 3 high. `hand`
    and `other_hand` count the pieces in hand of the side to move and of the opponent.
    """

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        self.moves = zeros(MOST_MOVES)
        self.load({}, True, _PIECES, _PIECES, 0)

    def load(self, stacks: dict[str, str], is_black: bool, hand: int, other_hand: int, passes: int) -> None:
        """Set this state to a position. `stacks` maps each occupied cell's name to its pieces, as in `{"d4": "BW"}`."""
        self.own = self.other = self.tall = self.full = 0
        for name, stack in stacks.items():
            number = self.geometry.numbers[name]
            cell, height = _ONE << number, len(stack)
            if (stack[height - 1] == "B") == is_black:
                self.own |= cell
            else:
                self.other |= cell
            self.tall |= cell if height > 1 else 0
            self.full |= cell if height > 2 else 0
        self.is_black, self.hand, self.other_hand, self.passes = is_black, hand, other_hand, passes

    def placements(self) -> int:
        """Return the cells on which the side to move may place a piece."""
        band = self.own | self.other
        if not self.hand:
            return 0
        return self.geometry.spread(band) & ~band if band else self.geometry.cells

    def targets(self, source: int) -> int:
        """Return the cells whose stacks may be captured from `source`, which is a bitboard with one cell."""
        if not source & self.own & ~self.full or (self.is_black and self.hand == _PIECES - 1):
            return 0
        low_enough = self.other & ~(self.tall if source & self.tall else self.full)
        targets = self.geometry.spread(source) & low_enough
        return targets if targets and self.geometry.loose(self.own | self.other, source) else 0

    def is_legal(self, move: int) -> bool:
        if self.passes == 2:
            return False
        if move == _PASS:
            return not self.hand
        source, target = _ONE << (move >> 6), _ONE << (move & 63)
        return bool(target & (self.placements() if source == target else self.targets(source)))

    def list_moves(self) -> int:
        """Write the legal moves to the start of the array `moves`, and return how many there are."""
        if self.passes == 2:
            return 0
        found = 0
        sources = self.own & ~self.full & self.geometry.spread(self.other & ~self.full)
        while sources:
            source = bits.lowest(sources)
            targets = self.targets(_ONE << source)
            while targets:
                self.moves[found] = 64 * source + bits.lowest(targets)
                found += 1
                targets &= targets - 1
            sources &= sources - 1
        free = self.placements()
        while free:
            self.moves[found] = 65 * bits.lowest(free)
            found += 1
            free &= free - 1
        if not self.hand:
            self.moves[found] = _PASS
            found += 1
        return found

    def follow(self, before: "State", move: int) -> None:
        """Set this state to the position after a legal move in `before`. `before` may be this state itself."""
        own, other, tall, full = before.own, before.other, before.tall, before.full
        hand, other_hand = before.hand, before.other_hand
        source, target = _ONE << (move >> 6), _ONE << (move & 63)
        if source != target:
            if (source | target) & tall:
                full |= target
            tall = (tall | target) & ~source
            own ^= source | target
            other ^= target
        elif move != _PASS:
            own |= target
            hand -= 1
        self.passes = before.passes + 1 if move == _PASS else 0
        self.is_black = not before.is_black
        self.own, self.other, self.tall, self.full = other, own, tall, full
        self.hand, self.other_hand = other_hand, hand

    def height(self, cells: int) -> int:
        """Return the total number of pieces on these occupied cells."""
        return bits.count(cells) + bits.count(cells & self.tall) + bits.count(cells & self.full)

    def points(self, side: int, opponent: int) -> int:
        """Return the score of the stacks on `side`. Only the stacks that touch a cell of `opponent` count."""
        return self.height(side & self.geometry.spread(opponent))

    def lead(self) -> int:
        """Return the points of the side to move minus the opponent's points."""
        return self.points(self.own, self.other) - self.points(self.other, self.own)
