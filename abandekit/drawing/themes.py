"""Colours. No theme lets colour alone carry a meaning."""

from typing import NamedTuple

from abandekit.support.errors import AbandekitError
from abandekit.support.wording import listed


class PieceColours(NamedTuple):
    top: str
    side: str
    edge: str
    figure: str


class Theme(NamedTuple):
    paper: str
    ink: str
    plate: str
    line: str
    white: PieceColours
    black: PieceColours
    outline: str
    # Behind the last move, then for its arrow, for legal moves, for the user's marks and for an illegal move.
    glow: str
    last: str
    legal: str
    mark: str
    wrong: str

    def piece(self, letter: str) -> PieceColours:
        return self.white if letter == "W" else self.black

    def noted(self, letter: str) -> str:
        """The colour that a comment's arrow or mark asks for."""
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
        glow="#f08c2e",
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
        glow="#aaaaaa",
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
        glow="#e8962e",
        last="#ffb95e",
        legal="#6fe09a",
        mark="#7cc0ff",
        wrong="#ff8585",
    ),
}


def find_theme(name: str) -> Theme:
    theme = THEMES.get(name.lower().replace("color", "colour"))
    if theme is None:
        raise AbandekitError(f"the theme is {listed(list(THEMES), 'or')}, not '{name}'")
    return theme
