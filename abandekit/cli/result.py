"""The command `abandekit result`."""

from pathlib import Path
from typing import Annotated

from abandekit.cli import options
from abandekit.cli.options import argument, option
from abandekit.cli.output import FINE, say, warn
from abandekit.tournament.event_folder import EventFolder
from abandekit.tournament.round_changes import find_game, set_result

_RESULT_HELP = (
    "The result, with White first: 1-0, 0-1 or 1/2-1/2. For a forfeit, give 1F-0F, 0F-1F or 0F-0F."
    " Give '*' to remove a result."
)
_RULING_HELP = "The arbiter's reason for overruling a scoresheet whose moves give a different result."


def result(
    folder: options.EventFolder,
    round: Annotated[str, argument("ROUND", "The round's number or name.")],
    table: Annotated[str, argument("TABLE", "The table's number, or the name of one of the two players.")],
    outcome: Annotated[str, argument("RESULT", _RESULT_HELP)],
    score: Annotated[str | None, option("W:B", "The final score, with White first, such as 14:13.")] = None,
    ruling: Annotated[str | None, option("REASON", _RULING_HELP)] = None,
) -> int:
    """Enter or correct the result of one game of a tournament.

    The result is written into the game's row in round-N.csv, and into any other record of the game that has no
    moves. White is the player who was paired as White.

    Example: abandekit result records/autumn-open 1 2 1-0 --score 14:13
    """
    with EventFolder(Path(folder)).changing() as change:
        summary = set_result(change, find_game(change.before, round, table), outcome, score, ruling)
    say(summary)
    warn(change.warnings)
    return FINE
