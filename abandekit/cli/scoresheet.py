"""The command `abandekit scoresheet`."""

from typing import Annotated

from abandekit.cli import options
from abandekit.cli.options import argument, option
from abandekit.cli.output import FINE
from abandekit.pages import round_printouts

_OUT_HELP = "The file to write: .xlsx to type the moves into, or .pdf, .svg, .png or .html to print."
_FOLDER_HELP = "The folder of an event. Leave it out to get a blank scoresheet."
_ROUND_HELP = "The round. Default: the first paired round that has not begun, or else the last round."


def scoresheet(
    folder: Annotated[str | None, argument("[FOLDER]", _FOLDER_HELP)] = None,
    *,
    out: Annotated[str, option("OUT", _OUT_HELP, "--output", "-o")],
    round: Annotated[str | None, option("N", _ROUND_HELP)] = None,
    event: Annotated[str, option("TEXT", "The event's name to fill in. Default: the title in FOLDER.")] = "",
    board: Annotated[str | None, option("NAME", "The board. Default: the event's board, or hex.")] = None,
    rules: Annotated[str | None, option("GAME", "The game. Default: the event's game, or abande.")] = None,
    language: options.Language = None,
) -> int:
    """Make scoresheets on which the players write down their moves.

    Without FOLDER, the command writes one blank scoresheet. With FOLDER, it writes a scoresheet for each game of a
    round, with the round, the table and the players filled in.

    Example: abandekit scoresheet --event "Winter Cup" -o sheet.xlsx
    """
    round_printouts.scoresheet(
        out, event=event, board=board, game=rules, folder=folder, round=round, language=language
    )
    return FINE
