"""Abande, by Dieter Stein."""

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import product
from typing import ClassVar, Self

from abandekit.english import listed
from abandekit.errors import AbandekitError
from abandekit.notation import moves as notation
from abandekit.notation.moves import Dialect, Move
from abandekit.notation.results import Score
from abandekit.rules.board import Board, Stacks, Table, bits
from abandekit.rules.position import OPPONENT, PIECE, Position, Side, Variant

PIECES = 18
TALLEST = 3
_AFTER_FIRST_PIECE = PIECES - 1

_STACKS = ["".join(pieces) for height in range(1, TALLEST + 1) for pieces in product("BW", repeat=height)]
# By the piece of the side to move, the stack that moves and the stack that it takes: the stack that results.
_CAPTURES = {
    piece: {
        mover: {
            taken: taken + mover for taken in _STACKS if taken[-1] != piece and len(taken + mover) <= TALLEST
        }
        for mover in _STACKS
        if mover[-1] == piece
    }
    for piece in "BW"
}

# The piece of the side to move; the occupied cells; their stacks, which are never changed in place; that
# side's hand and the other's; the passes just played. A bare tuple, because replay speed rests on it.
State = tuple[str, int, dict[str, str], int, int, int]

# A move's first cell as a bit (0 for a pass), the cells round it, and the name of its last cell. A capture
# adds its source's name and ring table.
Step = tuple[int, int, str, tuple[str, int, Table[int]] | None]

_place = cache(notation.place)
_capture = cache(notation.capture)


@cache
def _known_steps(board: Board) -> dict[str, Step]:
    return {notation.PASS.text: (0, 0, "", None)}


@cache
def _plane_table(board: Board) -> Table[tuple[str, str]]:
    """A cell with its stack as three sets of cells in one integer, so that one sum gathers all three."""

    def packed(item: tuple[str, str]) -> int:
        cell, stack = item
        planes = (stack[-1] == "W", len(stack) > 1, len(stack) > 2)
        return sum(
            board.bit[cell] << index * len(board.places) for index, is_in in enumerate(planes) if is_in
        )

    return Table(packed)


def _step(board: Board, move: Move) -> Step | None:
    """None for a move that is illegal in every position, so that faulty input cannot fill the table."""
    if move.kind not in ("place", "capture") or move.cells[0] not in board.bit:
        return None
    bit = board.bit[move.cells[0]]
    around = board.around[bit]
    if move.kind == "capture" and not around & board.find(move.cells[1]):
        return None
    capture = (move.cells[0], *board.ring_table(around)) if move.kind == "capture" else None
    step = _known_steps(board)[move.text] = bit, around, move.cells[-1], capture
    return step


class Abande(Position):
    __slots__ = ("_state",)

    _dialect = Dialect(notation.capture, has_doubles=False)
    _has_initiative = True
    _tallest_stack = TALLEST
    # Whether a placement must satisfy `_anchored` too.
    _needs_anchor: ClassVar[bool] = False

    def __init__(self, variant: Variant, state: State) -> None:
        self._variant = variant
        self._state = state

    @classmethod
    def _from_stacks(cls, variant: Variant, stacks: Stacks, turn: Side, passes: int) -> Self:
        hand, other_hand = (
            PIECES - "".join(stacks.values()).count(PIECE[side]) for side in (turn, OPPONENT[turn])
        )
        if min(hand, other_hand) < 0:
            raise AbandekitError(f"a player has only {PIECES} pieces")
        if passes > 2:
            raise AbandekitError("the game ends after two passes")
        band = sum(variant.board.bit[cell] for cell in stacks)
        return cls(variant, (PIECE[turn], band, dict(stacks), hand, other_hand, passes))

    @property
    def turn(self) -> Side:
        return "black" if self._state[0] == "B" else "white"

    @property
    def passes(self) -> int:
        return self._state[5]

    @property
    def over(self) -> bool:
        return self._state[5] == 2

    @property
    def hands(self) -> Score:
        piece, _, _, hand, other_hand, _ = self._state
        return Score(hand, other_hand) if piece == "W" else Score(other_hand, hand)

    @property
    def stacks(self) -> dict[str, str]:
        return dict(sorted(self._state[2].items()))

    @property
    def _band(self) -> int:
        return self._state[1]

    def _planes(self) -> tuple[int, int, int]:
        """The cells that White owns, those at least two high, and those three high."""
        board = self._variant.board
        packed = sum(map(_plane_table(board).__getitem__, self._state[2].items()))
        width = len(board.places)
        return packed & board.everywhere, packed >> width & board.everywhere, packed >> 2 * width

    def _awake(self, white: int) -> tuple[int, int]:
        spread = self._variant.board.spread
        black = self._state[1] ^ white
        return white & spread(black), black & spread(white)

    @property
    def score(self) -> Score:
        white_tops, doubles, triples = self._planes()
        white, black = self._awake(white_tops)
        return Score(
            white.bit_count() + (white & doubles).bit_count() + (white & triples).bit_count(),
            black.bit_count() + (black & doubles).bit_count() + (black & triples).bit_count(),
        )

    def sleeping(self) -> list[str]:
        return self._variant.board.names(self._band ^ sum(self._awake(self._planes()[0])))

    def bound(self) -> list[str]:
        board, band = self._variant.board, self._band
        return board.names(sum(bit for bit in bits(band) if not board.holds_without(band, bit)))

    def _flaw(self) -> str:
        _, band, _, hand, other_hand, passes = self._state
        if cut_off := self._cut_off(band):
            return f"the band is broken: {listed(cut_off)} would be apart from the rest"
        if any((other_hand, hand)[:passes]):
            return "a player with pieces in hand cannot have passed"
        return ""

    def _cut_off(self, cells: int) -> list[str]:
        """The cells outside the largest connected group."""
        board = self._variant.board
        largest = max((board.group(cells, bit) for bit in bits(cells)), key=int.bit_count, default=0)
        return board.names(cells ^ largest)

    def _key(self) -> Hashable:
        return self._state[0], frozenset(self._state[2].items()), self._state[5]

    def _anchored(self, band: int, cell: int, in_hands: int) -> bool:
        return True

    def legal_moves(self) -> list[Move]:
        piece, band, stacks, hand, other_hand, passes = self._state
        if passes == 2:
            return []
        board = self._variant.board
        name = board.cell
        if hand:
            free = bits(board.spread(band) & ~band if band else board.everywhere)
            moves = [
                _place(name[bit])
                for bit in free
                if not self._needs_anchor or self._anchored(band, bit, hand + other_hand)
            ]
        else:
            moves = [notation.PASS]
        if piece == "B" and hand == _AFTER_FIRST_PIECE:
            return moves
        own = self._planes()[0] ^ (band if piece == "B" else 0)
        other = band ^ own
        for source in bits(own & board.spread(other)):
            room = TALLEST - len(stacks[name[source]])
            if room and board.holds_without(band, source):
                targets = [name[bit] for bit in bits(other & board.around[source])]
                moves += [_capture(name[source], cell) for cell in targets if len(stacks[cell]) <= room]
        return moves

    def _advance(self, moves: Iterable[Move]) -> tuple[Self, int, str]:
        """The legality check. One flat loop over local names, because every ply of an archive runs it."""
        piece, band, stacks, hand, other_hand, passes = self._state
        board = self._variant.board
        steps = _known_steps(board)
        needs_anchor = self._needs_anchor
        stacks = stacks.copy()
        other_piece = "W" if piece == "B" else "B"
        played = 0
        move: Move | None
        for move in moves:
            if passes == 2:
                break
            try:
                bit, around, cell, capture = steps[move.text]
            except KeyError:
                if not (step := _step(board, move)):
                    break
                bit, around, cell, capture = step
            if capture:
                source, shift, ring_table = capture
                try:
                    stack = _CAPTURES[piece][stacks[source]][stacks[cell]]
                except KeyError:
                    break
                if hand == _AFTER_FIRST_PIECE and piece == "B":
                    break
                ring = band & around
                part = ring_table[ring >> shift]
                if part and not board.joins(band ^ bit, part, ring):
                    break
                band ^= bit
                del stacks[source]
                stacks[cell] = stack
                hand, other_hand = other_hand, hand
                passes = 0
            elif bit:
                if cell in stacks or not hand or (not band & around and band):
                    break
                if needs_anchor and not self._anchored(band, bit, hand + other_hand):
                    break
                band |= bit
                stacks[cell] = piece
                hand, other_hand = other_hand, hand - 1
                passes = 0
            elif hand:
                break
            else:
                hand, other_hand = other_hand, hand
                passes += 1
            piece, other_piece = other_piece, piece
            played += 1
        else:
            move = None
        end = type(self)(self._variant, (piece, band, stacks, hand, other_hand, passes))
        return end, played, end._broken_rule(move) if move else ""

    def _broken_rule(self, move: Move) -> str:
        """The first rule that an illegal move breaks."""
        piece, band, stacks, hand, _, passes = self._state
        board = self._variant.board
        if passes == 2:
            return "game-over"
        if move.kind not in ("place", "capture"):
            return "pass-with-pieces" if move.kind == "pass" else "syntax"
        source, target = move.cells[0], move.cells[-1]
        source_bit, target_bit = board.find(source), board.find(target)
        if not (source_bit and target_bit):
            return "no-such-cell"
        if move.kind == "place":
            if target in stacks or not hand:
                return "occupied" if target in stacks else "hand-empty"
            return "weak-connection" if band & board.around[target_bit] else "not-touching"
        if source not in stacks or stacks[source][-1] != piece:
            return "not-your-stack" if source in stacks else "source-empty"
        if not board.around[source_bit] & target_bit:
            return "not-adjacent"
        if target not in stacks or stacks[target][-1] == piece:
            return "target-own" if target in stacks else "target-empty"
        if len(stacks[source] + stacks[target]) > TALLEST:
            return "too-high"
        return "too-early" if piece == "B" and hand == _AFTER_FIRST_PIECE else "breaks-band"

    def _reason(self, code: str, move: Move) -> str:
        player, opponent = self.turn.title(), OPPONENT[self.turn].title()
        if code == "pass-with-pieces":
            hand = self._state[3]
            return f"is not allowed while {player} has {hand} {'piece' if hand == 1 else 'pieces'} in hand"
        source, target = move.cells[0], move.cells[-1]
        if code == "too-high":
            height = len(self.stacks[source] + self.stacks[target])
            return f"would make a stack of {height}, and {TALLEST} is the most"
        if code == "breaks-band":
            cut_off = self._cut_off(self._band ^ self._variant.board.bit[source])
            return f"would cut {listed(cut_off)} off from the band"
        return {
            "occupied": "enters a piece on a cell that is already taken",
            "hand-empty": f"enters a piece, but {player} has none left in hand",
            "not-touching": "touches no other piece; a new piece must join the band",
            "source-empty": f"starts from {source}, where there is no piece",
            "not-your-stack": f"starts from {source}, which belongs to {opponent}",
            "not-adjacent": f"must go one step along a line, but {target} is not next to {source}",
            "target-empty": f"goes to {target}, which is empty; a stack moves only to capture",
            "target-own": f"goes to {target}, which already belongs to {player}",
            "too-early": "captures before Black has entered a second piece",
        }[code]
