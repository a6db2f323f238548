"""Playing through a line of moves. It tells how far the line is legal, and never why it stops."""

from typing import Any

from abandekit.kernel.moves import Geometry, State


def main_line(plies: tuple[Any, ...]) -> list[Any] | None:
    """The moves of these plies, or None if one of them has variations."""
    moves = []
    for ply in plies:
        if ply.variations:
            return None
        moves.append(ply.move)
    return moves


class Replayer:
    """Replays lines on one board. `numbers` has the number of each move by its text."""

    def __init__(self, geometry: Geometry, numbers: dict[str, int]) -> None:
        self.state = State(geometry)
        self.numbers = numbers

    def play(
        self,
        moves: list[Any],
        stacks: dict[str, str],
        is_black: bool,
        hand: int,
        other_hand: int,
        passes: int,
    ) -> tuple[int, bool, int, int, int, int, int]:
        """Play the moves from this position, up to the first that is illegal.

        Returns their number; the turn, hands and passes after them; and White's and Black's points.
        """
        # Threads take turns only in Python code, and compiled there is none from here to the end.
        state = self.state
        state.load(stacks, is_black, hand, other_hand, passes)
        played = 0
        for move in moves:
            number = self.numbers.get(move.text, -1)
            if number < 0 or not state.is_legal(number):
                break
            state.follow(state, number)
            played += 1
        own, other = state.points(state.own, state.other), state.points(state.other, state.own)
        white, black = (other, own) if state.is_black else (own, other)
        return played, state.is_black, state.hand, state.other_hand, state.passes, white, black
