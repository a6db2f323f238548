"""Checking move numbers against the plies between them."""

from typing import NamedTuple

from abandekit.formats.agn.tokens import number_of


class Scheme(NamedTuple):
    """Move number n begins at the ply with index `origin + step * n`."""

    step: int
    origin: int


RULEBOOK = Scheme(2, -1)
BLACK_FIRST = Scheme(2, -2)
# These two number the first ply, as `1... d4 2. d5 e4` and `1. d4 2. d5 3. e4`.
_AS_IN_CHESS = Scheme(2, -3)
_EVERY_PLY = Scheme(1, -1)

_LABELS = [f"{number}." for number in range(1000)]
_RESUMING = [f"{number}..." for number in range(1000)]


class Misnumbered(NamedTuple):
    message: str
    # Such a number, with no move after it, is an empty row of a form.
    is_next: bool


class Numbering:
    """The schemes that fit a line's numbers so far. None are known before the first number."""

    __slots__ = ("any_start", "first_index", "schemes")

    def __init__(self, first_index: int, schemes: list[Scheme], any_start: bool) -> None:
        self.first_index = first_index
        self.schemes = schemes
        self.any_start = any_start

    def see(self, label: str, index: int) -> Misnumbered | None:
        """Take a number that stands before the ply at `index`. Returns what is wrong with it."""
        number = number_of(label)
        if number is None:
            return None
        resumes = label.endswith(("..", "…"))
        schemes = self.schemes or [RULEBOOK, BLACK_FIRST, *([] if index else [_AS_IN_CHESS, _EVERY_PLY])]
        fitting = [
            (step, origin)
            for step, origin in schemes
            if (index - origin) // step == number
            and (resumes or index == self.first_index or not (index - origin) % step)
        ]
        excused = self.any_start and not self.schemes
        self.schemes = [Scheme(*scheme) for scheme in fitting] or [Scheme(2, index - 2 * number - resumes)]
        if fitting or excused:
            return None
        due, plies_in = divmod(index - schemes[0].origin, schemes[0].step)
        message = f"move number {number} stands where {due} is due"
        if plies_in and not resumes and number in (due, due + 1):
            doubt = "a number or a move may be doubled" if number == due else "a move may be missing"
            message = f"move number {number} comes after one ply of move {due}: {doubt}"
        return Misnumbered(message, number == due + 1)

    def plain_moves(self, words: list[str], index: int) -> list[str] | None:
        """The words of a RUN without its numbers, if they all stand where they are due, checked in bulk.

        The list may be changed, and a stray number may stay in it.
        """
        schemes = self.schemes or [BLACK_FIRST if words[0] == "1." and not index else RULEBOOK]
        step, origin = schemes[0]
        number, second = divmod(index - origin, 2)
        if step != 2 or not 0 <= number < 500:
            return None
        if second and words[0] == _RESUMING[number]:
            words = words[1:]
        labels = words[second::3]
        if labels != _LABELS[number + second : number + second + len(labels)]:
            return None
        if len(labels) > 1:
            self.schemes = schemes[:1]
        elif labels and len(self.schemes) != 1:
            self.see(labels[0], index + second)
        del words[second::3]
        return words
