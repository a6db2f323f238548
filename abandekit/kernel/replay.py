"""Playing through a line of moves. It tells how far the line is legal, and never why it stops."""

from collections.abc import Sequence
from typing import Any

from abandekit.kernel import bits
from abandekit.kernel.bits import zeros
from abandekit.kernel.moves import Geometry, State

_RECENT = 4096


class Replayer:
    """Replays lines on one board. `numbers` has the number of each move by its text."""

    def __init__(self, geometry: Geometry, numbers: dict[str, int]) -> None:
        self.state = State(geometry)
        self.numbers = numbers
        # Records share their plies and moves, so the number of one that was seen lately is found by its address.
        self.recent: list[object] = [None] * _RECENT
        self.recent_numbers = zeros(_RECENT)

    def _number(self, step: Any) -> int:
        """The number of a move or a ply. It is -1 for one that is never legal, and for a ply with variations."""
        place = (bits.address(step) >> 4) % _RECENT
        if self.recent[place] is not step:
            number = self.numbers.get(getattr(step, "move", step).text, -1)
            self.recent[place], self.recent_numbers[place] = (
                step,
                -1 if getattr(step, "variations", ()) else number,
            )
        return self.recent_numbers[place]

    def play(
        self,
        line: Sequence[Any],
        stacks: dict[str, str],
        is_black: bool,
        hand: int,
        other_hand: int,
        passes: int,
    ) -> tuple[int, bool, int, int, int, int, int]:
        """Play moves or plies from this position, up to the first that is illegal.

        Returns their number; the turn, hands and passes after them; and White's and Black's points.
        """
        # Threads take turns only in Python code, and compiled there is none from here to the end.
        state = self.state
        state.load(stacks, is_black, hand, other_hand, passes)
        played = 0
        for step in line:
            number = self._number(step)
            if number < 0 or not state.is_legal(number):
                break
            state.follow(state, number)
            played += 1
        own, other = state.points(state.own, state.other), state.points(state.other, state.own)
        white, black = (other, own) if state.is_black else (own, other)
        return played, state.is_black, state.hand, state.other_hand, state.passes, white, black
