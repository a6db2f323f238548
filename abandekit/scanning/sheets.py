"""`Sheet`, which is what one photo of a scoresheet shows before the rules are used."""

from itertools import product
from typing import NamedTuple

from abandekit.notation.results import Score
from abandekit.scanning.cache import Array
from abandekit.scanning.photos import Photo

# The moves that a box may show. Most of them can never be legal, but they must be recognised if they are written.
_CELLS = [letter + digit for letter, digit in product("abcdefg", "1234567")]
WRITTEN_MOVES = [
    *_CELLS,
    *(f"h{digit}" for digit in "1234567"),
    *(f"{letter}8" for letter in "abcdefg"),
    "pass",
]
WRITTEN_MOVES += [f"{source}-{target}" for source, target in product(_CELLS, _CELLS) if source != target]
# No player can have more points than there are pieces.
MOST_POINTS = 36
SCORES = [Score(*points) for points in product(range(MOST_POINTS + 1), repeat=2)]


class Sheet(NamedTuple):
    """What one photo shows.

    Attributes:
        board: The board that the sheet was printed for.
        fields: The text in the fields White, Black, Round, Table, Result and Termination, as far as it can be read.
        sure_fields: The names of the fields whose text is certain, as printed text usually is.
        move_fits: The log-likelihood of each of WRITTEN_MOVES (columns) in each box (rows), up to the last box with
            writing. The row of an empty box is 0 throughout.
        score_fits: The log-likelihood of each of SCORES. It is 0 throughout if no score is written.
        perspective: Where the sheet is in the photo, as `locating.FlatSheet` describes.
    """

    photo: Photo
    board: str
    fields: dict[str, str]
    sure_fields: list[str]
    move_fits: Array
    score_fits: Array
    perspective: Array
