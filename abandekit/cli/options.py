"""The arguments and options that several commands share."""

from dataclasses import dataclass
from typing import Annotated, Any

import typer

from abandekit.formats.catalog import FORMATS, WRITABLE
from abandekit.rules.variants import BOARDS, GAMES
from abandekit.support.wording import listed


def option(metavar: str | None, help: str, *flags: str, section: str | None = None, **settings: Any) -> Any:
    """Declare an option. `metavar` stands for its value in `--help`, which lists the option under `section`."""
    return typer.Option(*flags, metavar=metavar, help=help, rich_help_panel=section, **settings)


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help)


def _reading(metavar: str, help: str, *flags: str) -> Any:
    return option(metavar, help, *flags, section="How to read the input")


_FROM_HELP = f"Format of the input: {listed(list(FORMATS), 'or')}. Default: detected from each file."
_BOARD_HELP = f"Board to assume for records without a Board tag: {listed(BOARDS, 'or')}. Default: hex."
_RULES_HELP = (
    f"Game to assume for records without a Game tag: {listed(GAMES, 'or').lower()}. Default: abande."
)


@dataclass(frozen=True)
class Reading:
    """The options that say how a command reads its input files."""

    from_: Annotated[str | None, _reading("FORMAT", _FROM_HELP, "--from")] = None
    board: Annotated[str | None, _reading("NAME", _BOARD_HELP)] = None
    rules: Annotated[str | None, _reading("GAME", _RULES_HELP)] = None
    encoding: Annotated[str | None, _reading("NAME", "Text encoding, such as cp1250. Default: detected.")] = (
        None
    )

    def as_flags(self) -> list[str]:
        """Return these options as they are typed, for use in a command that we suggest to the user."""
        return [
            word for name, value in vars(self).items() if value for word in (f"--{name.rstrip('_')}", value)
        ]


PATHS_HELP = "Files or folders of games. Use - to read from stdin."
PATH_HELP = "A file or folder of games. Use - to read from stdin."
Paths = Annotated[list[str], argument("PATH...", PATHS_HELP)]
OnePath = Annotated[str | None, argument("PATH", PATH_HELP)]
EventFolder = Annotated[str, argument("FOLDER", "The folder that contains the event's files.")]

_TO_HELP = (
    f"Format to write: {listed(WRITABLE, 'or')}. Default: the output file's extension, or agn for stdout."
)
To = Annotated[str | None, option("FORMAT", _TO_HELP)]
Out = Annotated[str | None, option("OUT", "The file to write. Default: stdout.", "--output", "-o")]
TextOrJson = Annotated[str, option("text|json", "Print the report as text or as JSON.", "--format")]
Language = Annotated[
    str | None, option("en|de|it", "Language of the output. Default: the event's language, or English.")
]
ThemeOption = Annotated[str, option("NAME", "Colour scheme: colour, print or dark.")]

_MOVE_HELP = (
    "Use the position after this move: 12. is the first ply of move 12, and 12... is the second."
    " Add the move itself, such as '12... c4', to choose a move in a variation."
)
_PLY_HELP = "Use the position after N plies. A ply is one turn of one player. Default: the last position."
_POSITION_HELP = "Use this position instead of a file. Example: 'd4:B d5:W black'."
Game = Annotated[int | None, option("N", "Use only the Nth game of the input, counted from 1.")]
Ply = Annotated[int | None, option("N", _PLY_HELP)]
MoveName = Annotated[str | None, option("NUMBER", _MOVE_HELP, "--move")]
PositionText = Annotated[str | None, option("TEXT", _POSITION_HELP, "--position")]
Player = Annotated[
    str | None, option("NAME", "Use only this player's games, and report from the player's side.")
]

TIEBREAKS_HELP = (
    "Tie-breaks, in the order in which they apply. Choose from direct, wins, buchholz, buchholz-cut1,"
    " sonneborn-berger and score-difference."
)
SYSTEM_HELP = "Tournament system: swiss, round-robin or double-round-robin."
Tiebreaks = Annotated[str | None, option("NAME,...", TIEBREAKS_HELP)]
System = Annotated[str | None, option("NAME", SYSTEM_HELP)]
LastRound = Annotated[
    str | None, option("N", "Count only the games up to this round. Give its number or its name.", "--round")
]
