"""The colour schemes of diagrams.

The `print` scheme has only black, white and grey. So diagrams show the last move, legal moves and illegal moves
by their shapes as well as by their colours.
"""

from typing import Literal, NamedTuple

from abandekit.support.errors import choice

ThemeName = Literal["colour", "print", "dark"]


class PieceColours(NamedTuple):
    """The colours of one player's pieces: the top face, the side, the edges, and a label on the top face."""

    top: str
    side: str
    edge: str
    label: str


class Theme(NamedTuple):
    """A colour scheme. Each value is a CSS colour."""

    paper: str  # the background
    ink: str  # text
    plate: str  # the surface of the board
    line: str  # the links between cells
    white: PieceColours
    black: PieceColours
    outline: str  # the outline of a whole stack
    highlight: str  # the patch behind the stack that was moved or placed last
    last: str  # the arrow of the last move
    legal: str  # the dots and arrows that show legal moves
    mark: str  # the user's marks and arrows
    wrong: str  # an illegal move

    def piece(self, letter: str) -> PieceColours:
        """Return the colours of a piece. `letter` is W for White or B for Black."""
        return self.white if letter == "W" else self.black

    def comment_colour(self, letter: str) -> str:
        """Return the colour for the letter G, R, B or Y in a comment's arrow or mark, such as `[%csl Rd4]`."""
        return {"G": self.legal, "R": self.wrong, "B": self.mark, "Y": self.last}[letter]


THEMES = {
    "colour": Theme(
        paper="#ffffff",
        ink="#26211c",
        plate="#ecd5a7",
        line="#94784a",
        white=PieceColours("#ffffff", "#f3f0ea", "#26211c", "#26211c"),
        black=PieceColours("#33302d", "#171513", "#a8a29a", "#ffffff"),
        outline="#26211c",
        highlight="#f08c2e",
        last="#b8480a",
        legal="#1c7a41",
        mark="#1558b0",
        wrong="#c4141c",
    ),
    "print": Theme(
        paper="#ffffff",
        ink="#000000",
        plate="#ffffff",
        line="#555555",
        white=PieceColours("#ffffff", "#ffffff", "#000000", "#000000"),
        black=PieceColours("#000000", "#000000", "#bbbbbb", "#ffffff"),
        outline="#000000",
        highlight="#aaaaaa",
        last="#000000",
        legal="#555555",
        mark="#000000",
        wrong="#000000",
    ),
    "dark": Theme(
        paper="#16191e",
        ink="#e9e7e2",
        plate="#4b5666",
        line="#929eb0",
        white=PieceColours("#f7f5f0", "#e2dfd8", "#16191e", "#16191e"),
        black=PieceColours("#1d1f23", "#08090b", "#aab2bf", "#ffffff"),
        outline="#c3cad4",
        highlight="#e8962e",
        last="#ffb95e",
        legal="#6fe09a",
        mark="#7cc0ff",
        wrong="#ff8585",
    ),
}


def find_theme(name: str) -> Theme:
    """Return the theme with this name, in any letter case. Raise AbandekitError if there is no such theme."""
    return THEMES[choice("the theme", "colour" if name.lower() == "color" else name, *THEMES)]
