"""Abande, by Dieter Stein."""

from collections.abc import Hashable, Iterable
from functools import cache
from typing import ClassVar, Self

from abandekit.errors import AbandekitError
from abandekit.notation import moves as notation
from abandekit.notation.grammar import Dialect
from abandekit.notation.moves import Move
from abandekit.rules.board import Board, Stacks, bits
from abandekit.rules.position import OPPONENT, PIECE, Position, Score, Side, Variant, listed

PIECES = 18
TALLEST = 3

# The side to move; the cells that it and its opponent own; the stacks of two or three pieces by cell;
# its hand and its opponent's; the passes just played. A bare tuple, because replay speed rests on it.
State = tuple[Side, int, int, dict[int, str], int, int, int]

# A move's source (0 for a placement), its target, and the cells round the first of the two.
Step = tuple[int, int, int]
_PASS_STEP = (0, 0, 0)

_place = cache(notation.place)
_capture = cache(notation.capture)


@cache
def _known_steps(board: Board) -> dict[str, Step]:
    return {notation.PASS.text: _PASS_STEP}


def _step(board: Board, move: Move) -> Step | str:
    """The move as bits, or the code of the reason that it has none."""
    if move.kind not in ("place", "capture"):
        return "syntax"
    cells = [board.find(cell) for cell in move.cells]
    if not all(cells):
        return "no-such-cell"
    source, target, around = cells[0] if move.kind == "capture" else 0, cells[-1], board.around[cells[0]]
    # Only moves that can be legal are kept, so faulty input cannot make the table grow.
    if around and (not source or around & target):
        _known_steps(board)[move.text] = source, target, around
    return source, target, around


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
        bit = variant.board.bit
        sides = (turn, OPPONENT[turn])
        own, other = (sum(bit[cell] for cell in stacks if stacks[cell][-1] == PIECE[side]) for side in sides)
        hand, other_hand = (PIECES - "".join(stacks.values()).count(PIECE[side]) for side in sides)
        if min(hand, other_hand) < 0:
            raise AbandekitError(f"a player has only {PIECES} pieces")
        if passes > 2:
            raise AbandekitError("the game ends after two passes")
        tall = {bit[cell]: stack for cell, stack in stacks.items() if len(stack) > 1}
        return cls(variant, (turn, own, other, tall, hand, other_hand, passes))

    @property
    def turn(self) -> Side:
        return self._state[0]

    @property
    def passes(self) -> int:
        return self._state[6]

    @property
    def over(self) -> bool:
        return self._state[6] == 2

    @property
    def hands(self) -> Score:
        turn, _, _, _, hand, other_hand, _ = self._state
        return Score(hand, other_hand) if turn == "white" else Score(other_hand, hand)

    @property
    def stacks(self) -> dict[str, str]:
        turn, own, other, tall = self._state[:4]
        cell = self._variant.board.cell
        tops = ((own, PIECE[turn]), (other, PIECE[OPPONENT[turn]]))
        return dict(sorted((cell[bit], tall.get(bit, top)) for cells, top in tops for bit in bits(cells)))

    @property
    def _band(self) -> int:
        return self._state[1] | self._state[2]

    def _awake(self) -> tuple[int, int]:
        spread = self._variant.board.spread
        own, other = self._state[1:3]
        return own & spread(other), other & spread(own)

    @property
    def score(self) -> Score:
        own, other = self._awake()
        points, other_points = own.bit_count(), other.bit_count()
        for bit, stack in self._state[3].items():
            if own & bit:
                points += len(stack) - 1
            elif other & bit:
                other_points += len(stack) - 1
        return Score(points, other_points) if self._state[0] == "white" else Score(other_points, points)

    def sleeping(self) -> list[str]:
        return self._variant.board.names(self._band ^ sum(self._awake()))

    def bound(self) -> list[str]:
        board, band = self._variant.board, self._band
        return board.names(sum(bit for bit in bits(band) if not board.holds_without(band, bit)))

    def _flaw(self) -> str:
        _, _, _, _, hand, other_hand, passes = self._state
        if cut_off := self._cut_off(self._band):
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
        return (*self._state[:3], frozenset(self._state[3].items()), self.passes)

    def _anchored(self, band: int, cell: int) -> bool:
        return True

    def legal_moves(self) -> list[Move]:
        turn, own, other, tall, hand, _, passes = self._state
        if passes == 2:
            return []
        board, band = self._variant.board, own | other
        name = board.cell
        if hand:
            free = bits(board.spread(band) & ~band if band else board.everywhere)
            moves = [_place(name[bit]) for bit in free if not self._needs_anchor or self._anchored(band, bit)]
        else:
            moves = [notation.PASS]
        if turn == "black" and hand == PIECES - 1:
            return moves
        for source in bits(own & board.spread(other)):
            room = TALLEST - len(tall.get(source, "."))
            if room and board.holds_without(band, source):
                moves += [
                    _capture(name[source], name[target])
                    for target in bits(other & board.around[source])
                    if len(tall.get(target, ".")) <= room
                ]
        return moves

    def _advance(self, moves: Iterable[Move]) -> tuple[Self, int, str]:
        """The legality check. One flat loop over local names, because every ply of an archive runs it."""
        turn, own, other, tall, hand, other_hand, passes = self._state
        board = self._variant.board
        steps = _known_steps(board)
        needs_anchor = self._needs_anchor
        tall = tall.copy()
        waiting = OPPONENT[turn]
        band = own | other
        played = 0
        code = ""
        for move in moves:
            if passes == 2:
                code = "game-over"
                break
            try:
                source, target, around = steps[move.text]
            except KeyError:
                step = _step(board, move)
                if isinstance(step, str):
                    code = step
                    break
                source, target, around = step
            if source:
                if not own & source:
                    code = "not-your-stack" if other & source else "source-empty"
                    break
                if not around & target:
                    code = "not-adjacent"
                    break
                if not other & target:
                    code = "target-own" if own & target else "target-empty"
                    break
                stack = tall.get(target, PIECE[waiting]) + tall.get(source, PIECE[turn])
                if len(stack) > TALLEST:
                    code = "too-high"
                    break
                if hand == PIECES - 1 and turn == "black":
                    code = "too-early"
                    break
                if not board.holds_without(band, source):
                    code = "breaks-band"
                    break
                tall.pop(source, None)
                tall[target] = stack
                band ^= source
                own, other = other ^ target, own ^ source | target
                hand, other_hand = other_hand, hand
                passes = 0
            elif target:
                if band & target:
                    code = "occupied"
                    break
                if not hand:
                    code = "hand-empty"
                    break
                if not band & around and band:
                    code = "not-touching"
                    break
                if needs_anchor and not self._anchored(band, target):
                    code = "weak-connection" if band else "not-touching"
                    break
                band |= target
                own, other = other, own | target
                hand, other_hand = other_hand, hand - 1
                passes = 0
            elif hand:
                code = "pass-with-pieces"
                break
            else:
                own, other = other, own
                hand, other_hand = other_hand, hand
                passes += 1
            turn, waiting = waiting, turn
            played += 1
        return type(self)(self._variant, (turn, own, other, tall, hand, other_hand, passes)), played, code

    def _reason(self, code: str, move: Move) -> str:
        player, opponent = self.turn.title(), OPPONENT[self.turn].title()
        if code == "pass-with-pieces":
            hand = self._state[4]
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
