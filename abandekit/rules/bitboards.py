"""Between the rules and the kernel: a board and its moves in the kernel's numbers, and its fast replay."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

from abandekit.kernel import is_compiled
from abandekit.kernel.moves import PASS, Geometry, State, move_number
from abandekit.kernel.replay import Replayer
from abandekit.notation import moves as notation
from abandekit.notation.moves import Move
from abandekit.notation.results import Score
from abandekit.rules.abande import Abande
from abandekit.rules.position import Position, Variant


class Bitboards:
    """One board for the kernel. `moves` has each move that can ever be legal there, by its number."""

    def __init__(self, variant: Variant) -> None:
        board = variant.board
        left, top = (min(values) for values in zip(*board.places.values(), strict=True))
        self.numbers = {cell: 8 * (y - top) + (x - left) for cell, (x, y) in board.places.items()}
        self.links = board.links(board.places)
        self.moves: dict[int, Move] = {PASS: notation.PASS}
        for cell, number in self.numbers.items():
            self.moves[move_number(number, number)] = notation.place(cell)
            for target in board.neighbours[cell]:
                self.moves[move_number(number, self.numbers[target])] = notation.capture(cell, target)

    def geometry(self) -> Geometry:
        """A new one each time, as it serves one thread."""
        return Geometry(self.numbers, self.links)


def load(position: Position, state: State) -> State:
    """Put a position of Abande into the kernel's `state`."""
    assert isinstance(position, Abande)
    state.load(
        position._stacks, position._turn == "black", position._hand, position._other_hand, position._passes
    )
    return state


@cache
def bitboards_of(variant: Variant) -> Bitboards | None:
    """The kernel's view of a variant. None for Abeo, whose rules it lacks, and for Libre, which has no edge."""
    return Bitboards(variant) if variant.position_class is Abande else None


@cache
def replayer_of(variant: Variant) -> Replayer | None:
    """The kernel's replay for a variant. None if it is not compiled, as it is then no faster than the rules."""
    if not is_compiled() or not (bitboards := bitboards_of(variant)):
        return None
    return Replayer(bitboards.geometry(), {move.text: number for number, move in bitboards.moves.items()})


class Replayed(Abande):
    """Where the kernel's replay of a line of moves or plies ends, after `_played` moves.

    The kernel gives the turn, the hands and the score. The stacks, which few callers read, are worked out
    by the rules when they are first needed.
    """

    score = Score(0, 0)

    def __init__(self, replayer: Replayer, start: Abande, line: Sequence[Any]) -> None:
        self._variant, self._start, self._line = start._variant, start, line
        self._played, is_black, self._hand, self._other_hand, self._passes, white, black = replayer.play(
            line, start._stacks, start._turn == "black", start._hand, start._other_hand, start._passes
        )
        self._turn = "black" if is_black else "white"
        self.score = Score(white, black)

    @cached_property
    def _by_the_rules(self) -> Abande:
        position = self._start
        for step in self._line[: self._played]:
            position = position._after(getattr(step, "move", step))
        return position

    @cached_property
    def _stacks(self) -> dict[str, str]:  # type: ignore[override]
        return self._by_the_rules._stacks

    def _after(self, move: Move) -> Any:
        return self._by_the_rules._after(move)
