"""Arguments and options that several commands share."""

from typing import Annotated

import typer

from abandekit.formats.catalog import FORMATS, WRITABLE
from abandekit.rules.variants import BOARDS, GAMES
from abandekit.support.wording import listed

Paths = Annotated[list[str], typer.Argument(metavar="PATH...", help="Files or folders; - is stdin.")]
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
TextOrJson = Annotated[str, typer.Option("--format", metavar="text|json", help="The form of the report.")]
ThemeName = Annotated[str, typer.Option(metavar="NAME", help="colour, print or dark.")]
Tiebreaks = Annotated[
    str | None,
    typer.Option(
        metavar="NAME,...",
        help="In order, from direct, wins, buchholz, buchholz-cut1, sonneborn-berger and score-difference.",
    ),
]
System = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="swiss or round-robin. Default: told from the pairings."),
]
LastRound = Annotated[
    str | None,
    typer.Option("--round", metavar="N", help="Count the games up to this round, by number or name."),
]
