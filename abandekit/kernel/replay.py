"""Replays a line of moves quickly. It finds the first illegal move, but only `abandekit.rules` can explain it."""

from collections.abc import Sequence
from typing import Any

from abandekit.kernel import bits
from abandekit.kernel.bits import zeros
from abandekit.kernel.moves import Geometry, State

_RECENT = 4096


class Replayer:
    """Replays lines of moves on one board. `numbers` maps the text of each move to the kernel's number for it."""

    def __init__(self, geometry: Geometry, numbers: dict[str, int]) -> None:
        self.state = State(geometry)
        self.numbers = numbers
        # A cache of move numbers, indexed by an object's address. It works because records share their Ply and
        # Move objects, so the same few hundred objects recur in every game.
        self.recent: list[object] = [None] * _RECENT
        self.recent_numbers = zeros(_RECENT)

    def _number(self, step: Any) -> int:
        """Return the kernel's number for a Move or a Ply.

        Return -1, which stops the replay, if the move can never be legal on this board or the ply has
        variations.
        """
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
        """Play a line of moves or plies from the position that the other arguments describe.

        Stop before the first illegal move, or the first ply that has variations. Return the number of moves
        played, followed by the state after them: `is_black`, `hand`, `other_hand`, `passes`, White's points
        and Black's points.
        """
        # Threads can share `self.state`. The compiled method runs no Python code, so it is never interrupted.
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
