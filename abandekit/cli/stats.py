"""The command `abandekit stats`."""

from typing import Annotated

from abandekit.archive import statistics
from abandekit.cli import options
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, say_as
from abandekit.support.errors import choice
from abandekit.support.notes import note
from abandekit.support.wording import counted

_DEPTH_HELP = "Follow each opening for this many plies, from 0 to 12. A ply is one turn of one player."


def stats(
    paths: options.Paths,
    format: Annotated[str, options.option("text|json|csv", "Print the tables in this format.")] = "text",
    depth: Annotated[int, options.option("N", _DEPTH_HELP)] = statistics.DEFAULT_DEPTH,
    player: options.Player = None,
    *,
    reading: options.Reading,
) -> int:
    """Print statistics on results, game lengths, players and openings.

    Invalid games, byes, forfeits and games without a result are left out, and the report says how many there are.
    Openings that are rotations or mirror images of each other count as the same opening.

    Example: abandekit stats records/winter-cup
    """
    format = choice("--format", format, "text", "json", "csv")
    inputs = Inputs(paths, reading)
    counts = statistics.stats(inputs.records(), depth=depth, player=player)
    say_as(format, counts)
    if invalid := counts.left_out["invalid"]:
        note(f"{counted(invalid, 'invalid game')} left out; run abandekit validate to see the errors")
    return inputs.status or (INVALID if invalid else FINE)
