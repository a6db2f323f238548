"""The arguments and options that several commands share, and expanding the paths among them on Windows."""

import glob
import re
from pathlib import Path, PurePath
from typing import Annotated, Any

import typer

from abandekit.formats.catalog import FORMATS, WRITABLE
from abandekit.formats.folders import is_hidden, natural
from abandekit.rules.variants import BOARDS, GAMES
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import abridged, listed

Paths = Annotated[list[str], typer.Argument(metavar="PATH...", help="Files or folders; - is stdin.")]
EventFolder = Annotated[str, typer.Argument(metavar="FOLDER", help="The event's folder.")]
OnePath = Annotated[str | None, typer.Argument(metavar="PATH", help="A file or folder; - is stdin.")]
From = Annotated[
    str | None, typer.Option("--from", metavar="FORMAT", help=f"Read as {listed(list(FORMATS), 'or')}.")
]
To = Annotated[
    str | None,
    typer.Option(
        metavar="FORMAT", help=f"Write as {listed(WRITABLE, 'or')}. Default: by extension, else agn."
    ),
]
Out = Annotated[
    str | None, typer.Option("--output", "-o", metavar="OUT", help="The file to write. Default: stdout.")
]
Board = Annotated[
    str | None,
    typer.Option(metavar="NAME", help=f"The board of records that name none: {listed(BOARDS, 'or')}."),
]
Rules = Annotated[
    str | None,
    typer.Option(metavar="GAME", help=f"The game of records that name none: {listed(GAMES, 'or').lower()}."),
]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="Decode text with this encoding.")]
Game = Annotated[int | None, typer.Option(metavar="N", help="The game's number in the input, from 1.")]
Ply = Annotated[int | None, typer.Option(metavar="N", help="The position after this ply. Default: the last.")]
MoveName = Annotated[
    str | None,
    typer.Option(
        "--move", metavar="NUMBER", help="The position after 12. or 12..., or in any line after '12... c4'."
    ),
]
PositionText = Annotated[
    str | None,
    typer.Option("--position", metavar="TEXT", help="A position string, such as 'd4:B d5:W black'."),
]
Player = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only this player's games, from their side.")
]
Language = Annotated[
    str | None,
    typer.Option(
        metavar="en|de|it", help="That of what is printed or published. Default: the event's, or English."
    ),
]
TextOrJson = Annotated[str, typer.Option("--format", metavar="text|json", help="The form of the report.")]
ThemeName = Annotated[str, typer.Option(metavar="NAME", help="colour, print or dark.")]
TIEBREAKS_HELP = (
    "In order, from direct, wins, buchholz, buchholz-cut1, sonneborn-berger and score-difference."
)
Tiebreaks = Annotated[str | None, typer.Option(metavar="NAME,...", help=TIEBREAKS_HELP)]
System = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="swiss, round-robin or double-round-robin."),
]
LastRound = Annotated[
    str | None,
    typer.Option("--round", metavar="N", help="Count the games up to this round, by number or name."),
]


# The commands' parameters that name one file or folder. Those to read may have wildcards.
_READ = ("path", "against", "folder", "players")
_WRITTEN = "out"


def expanded(arguments: dict[str, Any]) -> dict[str, Any]:
    """A command's arguments with its paths expanded. All others stay as they were typed."""
    return {name: value and _expanded(name, value) for name, value in arguments.items()}


def _expanded(name: str, value: Any) -> Any:
    if name == "paths":
        return [match for pattern in value for match in _matches(pattern)]
    if name in _READ:
        matches = _matches(value)
        if len(matches) > 1:
            raise AbandekitError(f"{value} matches {abridged(matches)}; name one of them")
        return matches[0]
    return _from_home(value) if name == _WRITTEN else value


def _matches(pattern: str) -> list[str]:
    """A pattern that matches nothing stays, so that reading it reports that."""
    pattern = _from_home(pattern)
    if not re.search(r"[*?]", pattern):
        return [pattern]
    # Brackets are no wildcards on Windows, and downloads often have them in their names.
    found = glob.glob(pattern.replace("[", "[[]"), recursive=True)  # noqa: PTH207 (the pattern may be absolute)
    if not is_hidden(PurePath(pattern).name):
        found = [name for name in found if not is_hidden(PurePath(name).name)]
    return sorted(found, key=natural) or [pattern]


def _from_home(path: str) -> str:
    return str(Path(path).expanduser()) if PurePath(path).parts[:1] == ("~",) else path
