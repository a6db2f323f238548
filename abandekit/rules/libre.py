"""Abande Libre: Abande without a board."""

from abandekit.notation import moves as notation
from abandekit.notation.moves import Move
from abandekit.rules.abande import PIECES, Abande

SETUP = (notation.place("0,0"), notation.place("1,0"))


class Libre(Abande):
    __slots__ = ()
    _needs_anchor = True

    def _anchored(self, band: int, cell: int, in_hands: int) -> bool:
        """A new piece touches two stacks, or one stack that itself touches two."""
        board = self._variant.board
        if (entered := 2 * PIECES - in_hands) < len(SETUP):
            return cell == board.bit[SETUP[entered].text]
        touched = band & board.around[cell]
        return touched.bit_count() > 1 or (band & board.around[touched]).bit_count() > 1

    def _reason(self, fault: str, move: Move) -> str:
        if fault in ("not-touching", "weak-connection") and 2 * PIECES - sum(self.hands) < len(SETUP):
            return f"is not the set-up, which is {SETUP[0]} and {SETUP[1]}"
        if fault == "weak-connection":
            return "must touch two stacks, or one stack that itself touches two"
        return super()._reason(fault, move)
