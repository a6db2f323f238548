"""Checking move numbers against the plies between them."""

from typing import NamedTuple

from abandekit.notation.tokens import Token, number_of


class Scheme(NamedTuple):
    """Move number n begins at the ply with index `origin + step * n`."""

    step: int
    origin: int


RULEBOOK = Scheme(2, -1)
BLACK_FIRST = Scheme(2, -2)
# These two number the first ply, as `1... d4 2. d5 e4` and `1. d4 2. d5 3. e4`.
_AS_IN_CHESS = Scheme(2, -3)
_EVERY_PLY = Scheme(1, -1)


class Misnumbered(NamedTuple):
    message: str
    # Such a number, with no move after it, is an empty row of a form.
    is_next: bool


class NumberCheck:
    """The schemes that fit a line's numbers so far. None are known before the first number.

    `first_index` is that of the line's first ply. A game from a position may start at any number.
    """

    def __init__(self, first_index: int, schemes: list[Scheme], any_start: bool) -> None:
        self.first_index = first_index
        self.schemes = schemes
        self.any_start = any_start

    def for_variation(self, index: int) -> "NumberCheck":
        return NumberCheck(index, self.schemes, self.any_start)

    def see(self, token: Token, index: int) -> Misnumbered | None:
        """Take a number that stands before the ply at `index`. Returns what is wrong with it."""
        number = number_of(token)
        if number is None:
            return None
        resumes = token.resumes
        may_stand_inside_a_move = resumes or index == self.first_index
        schemes = self.schemes or [RULEBOOK, BLACK_FIRST, *([] if index else [_AS_IN_CHESS, _EVERY_PLY])]
        fitting = []
        for scheme in schemes:
            due, plies_in = divmod(index - scheme.origin, scheme.step)
            if due == number and (may_stand_inside_a_move or not plies_in):
                fitting.append(scheme)
        is_excused = self.any_start and not self.schemes
        # After a wrong number, the next ones are counted from it, so that one slip is one warning.
        self.schemes = fitting or [Scheme(2, index - 2 * number - (1 if resumes else 0))]
        if fitting or is_excused:
            return None
        due, plies_in = divmod(index - schemes[0].origin, schemes[0].step)
        message = f"move number {number} stands where {due} is due"
        if plies_in and not resumes and number in (due, due + 1):
            doubt = "a number or a move may be doubled" if number == due else "a move may be missing"
            message = f"move number {number} comes after one ply of move {due}: {doubt}"
        return Misnumbered(message, number == due + 1)
