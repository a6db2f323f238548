"""abandekit scoresheet"""

from typing import Annotated

import typer

from abandekit.cli.output import FINE, logged_as_notes
from abandekit.pages import rendering


def scoresheet(
    out: Annotated[
        str, typer.Option("--output", "-o", metavar="OUT", help="An .xlsx, .svg, .pdf or .png file.")
    ],
    event: Annotated[str, typer.Option(metavar="TEXT", help="Fill in the event's name.")] = "",
    board: Annotated[str, typer.Option(metavar="NAME", help="The board that the sheet is for.")] = "hex",
    rules: Annotated[str, typer.Option(metavar="GAME", help="The game that the sheet is for.")] = "abande",
) -> int:
    """Make a blank scoresheet to print or to type into.

    Example: abandekit scoresheet --event "Winter Cup" -o sheet.xlsx
    """
    with logged_as_notes():
        rendering.scoresheet(out, event=event, board=board, game=rules)
    return FINE
