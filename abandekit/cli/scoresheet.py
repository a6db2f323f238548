"""abandekit scoresheet"""

from pathlib import Path
from typing import Annotated

import typer

from abandekit.cli import options
from abandekit.cli.output import FINE
from abandekit.drawing.blank_sheet import draw_blank_sheet
from abandekit.drawing.export import A4_PIXELS, export
from abandekit.files import save
from abandekit.rules.variants import find_variant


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
    kind = options.choice("the output's extension", Path(out).suffix[1:], "xlsx", "svg", "pdf", "png")
    variant = find_variant(rules, board)
    if kind == "xlsx":
        from abandekit.formats.sheets.form import blank_workbook

        save(Path(out), blank_workbook(variant, event))
    else:
        save(Path(out), export([draw_blank_sheet(variant, event)], kind, None, A4_PIXELS))
    return FINE
