"""Between the readable rules and the kernel: a board's cells, moves and positions in the kernel's numbers."""

from functools import cache
from typing import Any

from abandekit.kernel import is_compiled
from abandekit.kernel.moves import PASS, Geometry, State, move_number
from abandekit.kernel.replay import Replayer
from abandekit.notation import moves as notation
from abandekit.notation.moves import Move
from abandekit.notation.results import Score
from abandekit.rules.abande import Abande
from abandekit.rules.position import PIECE, Position, Variant


class Bitboards:
    def __init__(self, variant: Variant) -> None:
        board = variant.board
        left, top = (min(values) for values in zip(*board.places.values(), strict=True))
        self.numbers = {cell: 8 * (y - top) + (x - left) for cell, (x, y) in board.places.items()}
        links = board.links(board.places)
        self.links = [(self.numbers[first], self.numbers[second]) for first, second in links]
        self.moves: dict[int, Move] = {PASS: notation.PASS}
        for cell, number in self.numbers.items():
            self.moves[move_number(number, number)] = notation.place(cell)
        for source, target in links + [link[::-1] for link in links]:
            self.moves[move_number(self.numbers[source], self.numbers[target])] = notation.capture(
                source, target
            )

    def load(self, position: Position, state: State) -> State:
        """Put the position into `state`."""
        own = other = tall = full = 0
        for cell, stack in position.stacks.items():
            bit = 1 << self.numbers[cell]
            if stack[-1] == PIECE[position.turn]:
                own |= bit
            else:
                other |= bit
            tall |= bit if len(stack) > 1 else 0
            full |= bit if len(stack) > 2 else 0
        assert isinstance(position, Abande)
        state.own, state.other, state.tall, state.full = own, other, tall, full
        state.hand, state.other_hand, state.passes = position._hand, position._other_hand, position.passes
        state.is_black = position.turn == "black"
        return state


@cache
def bitboards_of(variant: Variant) -> Bitboards | None:
    """None for Libre and Abeo, which do not fit into 64 bits."""
    return Bitboards(variant) if variant.position_class is Abande else None


@cache
def _replayer(variant: Variant) -> Replayer | None:
    """Not compiled, the kernel would be slower than the rules."""
    bitboards = bitboards_of(variant) if is_compiled() else None
    if not bitboards:
        return None
    cells = {number: (cell, variant.board.bit[cell]) for cell, number in bitboards.numbers.items()}
    moves = {move.text: number for number, move in bitboards.moves.items()}
    return Replayer(Geometry(bitboards.links), moves, cells)


def fast_replay(start: Position, plies: tuple[Any, ...]) -> tuple[Position, Score] | None:
    """The end of a game, with its score. None leaves it to the rules: another start, a variation, or a fault."""
    variant = start._variant
    replayer = _replayer(variant)
    ending = replayer.play(tuple(plies)) if replayer and start is variant.start else None
    if ending is None:
        return None
    piece, band, stacks, hand, other_hand, passes, white, black = ending
    return Abande(variant, piece, band, stacks, hand, other_hand, passes), Score(white, black)
