"""abandekit result"""

from pathlib import Path
from typing import Annotated

import typer

from abandekit.cli import options
from abandekit.cli.output import FINE, say, warn
from abandekit.support.notes import note
from abandekit.tournament.event_folder import EventFolder
from abandekit.tournament.round_changes import find_game, set_result


def result(
    folder: options.EventFolder,
    round: Annotated[str, typer.Argument(metavar="ROUND", help="The round's number or name.")],
    table: Annotated[
        str, typer.Argument(metavar="TABLE", help="The table's number, or the name of one of its players.")
    ],
    outcome: Annotated[
        str,
        typer.Argument(
            metavar="RESULT",
            help="White first: 1-0, 0-1 or 1/2-1/2. For a forfeit 1F-0F, 0F-1F or 0F-0F. '*' takes a result back.",
        ),
    ],
    score: Annotated[str | None, typer.Option(metavar="W:B", help="The final score, White first.")] = None,
    ruling: Annotated[
        str | None, typer.Option(metavar="REASON", help="Overrule a sheet whose moves give another result.")
    ] = None,
) -> int:
    """Enter or correct the result of one game of an event.

    Example: abandekit result records/autumn-open 1 2 1-0 --score 14:13
    """
    with EventFolder(Path(folder)).changing() as change:
        game = find_game(change.before, round, table)
        said = set_result(change, game, outcome, score, ruling)
    say(said)
    for text in change.notes:
        note(text)
    warn(change.warnings)
    return FINE
