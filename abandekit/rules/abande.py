"""Abande, by Dieter Stein."""

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import product
from typing import ClassVar, Self

from abandekit.english import counted, listed
from abandekit.errors import AbandekitError
from abandekit.notation import moves as notation
from abandekit.notation.moves import Dialect, Move
from abandekit.notation.results import Score
from abandekit.rules.board import Board, Memo, Stacks, bits
from abandekit.rules.position import OPPONENT, PIECE, Position, Replay, Ruleset, Side, Variant

PIECES = 18
TALLEST = 3
_AFTER_FIRST_PIECE = PIECES - 1

ABANDE = Ruleset(
    "Abande", Dialect(notation.capture, has_doubles=False), has_initiative=True, tallest_stack=TALLEST
)

_STACKS = ["".join(pieces) for height in range(1, TALLEST + 1) for pieces in product("BW", repeat=height)]


def _captures_by(piece: str) -> dict[str, dict[str, str]]:
    """For each stack that a side owns, each stack that it can take, with the stack that results."""
    own = [stack for stack in _STACKS if stack[-1] == piece]
    others = [stack for stack in _STACKS if stack[-1] != piece]
    return {
        mover: {taken: taken + mover for taken in others if len(taken + mover) <= TALLEST} for mover in own
    }


_CAPTURES = {piece: _captures_by(piece) for piece in "BW"}

# What the replay loop needs to know of a move, worked out once: the bit of its first cell (0 for a pass), that
# cell's neighbours, and the name of its last cell. A capture adds its source's name and what `Board.ring_parts`
# gives for it. These are bare tuples because Python unpacks them faster than named ones.
Step = tuple[int, int, str, tuple[str, int, Memo[int]] | None]

_place = cache(notation.place)
_capture = cache(notation.capture)


@cache
def _known_steps(board: Board) -> dict[str, Step]:
    return {notation.PASS.text: (0, 0, "", None)}


@cache
def _packed_stacks(board: Board) -> Memo[tuple[str, str]]:
    """For a cell and its stack, three sets of cells side by side in one integer: White's, two or more high, and
    three high. Scoring runs for every game of an archive, and with this one sum gathers all three sets."""

    def packed(item: tuple[str, str]) -> int:
        cell, stack = item
        is_in_set = (stack[-1] == "W", len(stack) > 1, len(stack) > 2)
        return sum(board.bit[cell] << index * len(board.places) for index in range(3) if is_in_set[index])

    return Memo(packed)


def _step(board: Board, text: str) -> Step | None:
    """None for a move that is illegal in every position, so that faulty input cannot fill the table."""
    move = notation.parse_move(text, ABANDE.dialect)
    if move.kind not in ("place", "capture") or move.text != text or move.cells[0] not in board.bit:
        return None
    bit = board.bit[move.cells[0]]
    around = board.around[bit]
    if move.kind == "capture" and not around & board.find(move.cells[1]):
        return None
    capture = (move.cells[0], *board.ring_parts(around)) if move.kind == "capture" else None
    step = _known_steps(board)[text] = bit, around, move.cells[-1], capture
    return step


class Abande(Position):
    """`_piece` and `_hand` are those of the side to move. `_band` is the set of occupied cells."""

    __slots__ = ("_band", "_hand", "_other_hand", "_passes", "_piece", "_stacks")

    # Whether a placement must satisfy `_anchored` too.
    _needs_anchor: ClassVar[bool] = False

    def __init__(
        self,
        variant: Variant,
        piece: str,
        band: int,
        stacks: dict[str, str],
        hand: int,
        other_hand: int,
        passes: int,
    ) -> None:
        self._variant = variant
        self._piece = piece
        self._band = band
        self._stacks = stacks
        self._hand = hand
        self._other_hand = other_hand
        self._passes = passes

    @classmethod
    def _from_stacks(cls, variant: Variant, stacks: Stacks, turn: Side, passes: int) -> Self:
        pieces = "".join(stacks.values())
        hand, other_hand = (PIECES - pieces.count(PIECE[side]) for side in (turn, OPPONENT[turn]))
        if min(hand, other_hand) < 0:
            raise AbandekitError(f"a player has only {PIECES} pieces")
        if passes > 2:
            raise AbandekitError("the game ends after two passes")
        band = sum(variant.board.bit[cell] for cell in stacks)
        return cls(variant, PIECE[turn], band, dict(stacks), hand, other_hand, passes)

    @property
    def turn(self) -> Side:
        return "black" if self._piece == "B" else "white"

    @property
    def passes(self) -> int:
        return self._passes

    @property
    def over(self) -> bool:
        return self._passes == 2

    @property
    def hands(self) -> Score:
        if self._piece == "W":
            return Score(self._hand, self._other_hand)
        return Score(self._other_hand, self._hand)

    @property
    def stacks(self) -> dict[str, str]:
        return dict(sorted(self._stacks.items()))

    def _cell_sets(self) -> tuple[int, int, int]:
        """The cells that White owns, those at least two high, and those three high."""
        board = self._variant.board
        packed = sum(map(_packed_stacks(board).__getitem__, self._stacks.items()))
        width = len(board.places)
        return packed & board.everywhere, packed >> width & board.everywhere, packed >> 2 * width

    def _awake(self, white: int) -> tuple[int, int]:
        """White's and Black's cells that touch one of the opponent's."""
        spread = self._variant.board.spread
        black = self._band ^ white
        return white & spread(black), black & spread(white)

    @property
    def score(self) -> Score:
        white_tops, doubles, triples = self._cell_sets()
        white, black = self._awake(white_tops)
        return Score(
            white.bit_count() + (white & doubles).bit_count() + (white & triples).bit_count(),
            black.bit_count() + (black & doubles).bit_count() + (black & triples).bit_count(),
        )

    def sleeping(self) -> list[str]:
        white, _, _ = self._cell_sets()
        return self._variant.board.names(self._band ^ sum(self._awake(white)))

    def bound(self) -> list[str]:
        board, band = self._variant.board, self._band
        return board.names(sum(bit for bit in bits(band) if not board.holds_without(band, bit)))

    def _flaw(self) -> str:
        if cut_off := self._cut_off(self._band):
            return f"the band is broken: {listed(cut_off)} would be apart from the rest"
        if (self._passes > 0 and self._other_hand) or (self._passes > 1 and self._hand):
            return "a player with pieces in hand cannot have passed"
        return ""

    def _cut_off(self, cells: int) -> list[str]:
        """The cells outside the largest connected group."""
        board = self._variant.board
        largest = max((board.group(cells, bit) for bit in bits(cells)), key=int.bit_count, default=0)
        return board.names(cells ^ largest)

    def _key(self) -> Hashable:
        return self._piece, frozenset(self._stacks.items()), self._passes

    def _anchored(self, band: int, cell: int, in_hands: int) -> bool:
        return True

    def _is_too_early_to_capture(self) -> bool:
        return self._piece == "B" and self._hand == _AFTER_FIRST_PIECE

    def _legal_moves(self) -> list[Move]:
        if self.over:
            return []
        band, stacks, hand = self._band, self._stacks, self._hand
        board = self._variant.board
        name = board.cell
        if hand:
            free = bits(board.spread(band) & ~band if band else board.everywhere)
            moves = [
                _place(name[bit])
                for bit in free
                if not self._needs_anchor or self._anchored(band, bit, hand + self._other_hand)
            ]
        else:
            moves = [notation.PASS]
        if self._is_too_early_to_capture():
            return moves
        white, _, _ = self._cell_sets()
        own = white if self._piece == "W" else band ^ white
        other = band ^ own
        for source in bits(own & board.spread(other)):
            room = TALLEST - len(stacks[name[source]])
            if room and board.holds_without(band, source):
                targets = [name[bit] for bit in bits(other & board.around[source])]
                moves += [_capture(name[source], cell) for cell in targets if len(stacks[cell]) <= room]
        return moves

    def _advance(self, moves: Iterable[Move]) -> Replay[Self]:
        """The legality check. One flat loop over local names, because every ply of an archive runs it."""
        piece, band, stacks = self._piece, self._band, self._stacks.copy()
        hand, other_hand, passes = self._hand, self._other_hand, self._passes
        board = self._variant.board
        steps = _known_steps(board)
        needs_anchor = self._needs_anchor
        other_piece = "W" if piece == "B" else "B"
        played = 0
        move: Move | None
        for move in moves:
            if passes == 2:
                break
            try:
                bit, around, cell, capture = steps[move.text]
            except KeyError:
                if not (step := _step(board, move.text)):
                    break
                bit, around, cell, capture = step
            if capture:
                source, shift, ring_parts = capture
                try:
                    stack = _CAPTURES[piece][stacks[source]][stacks[cell]]
                except KeyError:
                    break
                if hand == _AFTER_FIRST_PIECE and piece == "B":
                    break
                # Only if the source's neighbours fall into several parts can the band break.
                ring = band & around
                part = ring_parts[ring >> shift]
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
                # A pass with pieces in hand.
                break
            else:
                hand, other_hand = other_hand, hand
                passes += 1
            piece, other_piece = other_piece, piece
            played += 1
        else:
            move = None
        end = type(self)(self._variant, piece, band, stacks, hand, other_hand, passes)
        return Replay(end, played, end._broken_rule(move) if move else "")

    def _broken_rule(self, move: Move) -> str:
        """The first rule that an illegal move breaks."""
        piece, band, stacks, hand = self._piece, self._band, self._stacks, self._hand
        board = self._variant.board
        if self.over:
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
        return "too-early" if self._is_too_early_to_capture() else "breaks-band"

    def _reason(self, fault: str, move: Move) -> str:
        player, opponent = self.turn.title(), OPPONENT[self.turn].title()
        if fault == "pass-with-pieces":
            return f"is not allowed while {player} has {counted(self._hand, 'piece')} in hand"
        source, target = move.cells[0], move.cells[-1]
        if fault == "too-high":
            height = len(self.stacks[source] + self.stacks[target])
            return f"would make a stack of {height}, and {TALLEST} is the most"
        if fault == "breaks-band":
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
        }[fault]
