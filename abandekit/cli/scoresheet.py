"""abandekit scoresheet"""

from typing import Annotated

import typer

from abandekit.cli import options
from abandekit.cli.output import FINE
from abandekit.pages import round_papers


def scoresheet(
    out: Annotated[
        str, typer.Option("--output", "-o", metavar="OUT", help="An .xlsx, .svg, .pdf, .png or .html file.")
    ],
    folder: Annotated[
        str | None,
        typer.Argument(metavar="[FOLDER]", help="An event, for a round's sheets with the names filled in."),
    ] = None,
    round: Annotated[str | None, typer.Option(metavar="N", help="That round. Default: the last.")] = None,
    event: Annotated[str, typer.Option(metavar="TEXT", help="Fill in the event's name.")] = "",
    board: Annotated[
        str | None, typer.Option(metavar="NAME", help="The board that the sheet is for.")
    ] = None,
    rules: Annotated[str | None, typer.Option(metavar="GAME", help="The game that the sheet is for.")] = None,
    language: options.Language = None,
) -> int:
    """Make scoresheets to print or to type into: a blank one, or those of a round.

    Example: abandekit scoresheet --event "Winter Cup" -o sheet.xlsx
    """
    round_papers.scoresheet(
        out, event=event, board=board, game=rules, folder=folder, round=round, language=language
    )
    return FINE
