"""abandekit stats"""

from typing import Annotated

import typer

from abandekit.archive import statistics
from abandekit.cli import options
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, say_as
from abandekit.support.errors import choice
from abandekit.support.notes import note
from abandekit.support.wording import counted


def stats(
    paths: options.Paths,
    format: Annotated[str, typer.Option(metavar="text|json|csv", help="The form of the report.")] = "text",
    depth: Annotated[
        int, typer.Option(metavar="N", help="The plies of the opening tree.")
    ] = statistics.USUAL_DEPTH,
    player: options.Player = None,
    *,
    reading: options.Reading,
) -> int:
    """Count an archive's results, lengths, players and openings.

    Example: abandekit stats records/winter-cup
    """
    format = choice("--format", format, "text", "json", "csv")
    inputs = Inputs(paths, reading)
    counts = statistics.stats(inputs.records(), depth=depth, player=player)
    say_as(format, counts)
    if invalid := counts.left_out["invalid"]:
        note(f"{counted(invalid, 'invalid game')} left out; abandekit validate says what is wrong")
    return inputs.status or (INVALID if invalid else FINE)
