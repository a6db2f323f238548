"""abandekit standings"""

from typing import Annotated

import typer

from abandekit.cli import options
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, remark, say_as, worded
from abandekit.records.record import game_name
from abandekit.support.errors import choice
from abandekit.tournament import standings as tournament


def standings(
    paths: options.Paths,
    format: Annotated[str, typer.Option(metavar="text|json|csv", help="The form of the table.")] = "text",
    tiebreaks: options.Tiebreaks = None,
    system: options.System = None,
    round: options.LastRound = None,
    from_: options.From = None,
    board: options.Board = None,
    rules: options.Rules = None,
    encoding: options.Encoding = None,
) -> int:
    """Rank the players of a tournament.

    Example: abandekit standings records/winter-cup --tiebreaks direct,wins
    """
    format = choice("--format", format, "text", "json", "csv")
    inputs = Inputs(paths, from_, encoding, rules, board)
    table = tournament.standings(inputs.records(), tiebreaks=tiebreaks, system=system, round=round)
    if table.rows or format != "text":
        say_as(format, table)
    return report_doubts(inputs, table)


def report_doubts(inputs: Inputs, table: tournament.Standings) -> int:
    """Print what was left out and what looks wrong. Returns the exit status."""
    remark(f"left out as {game.reason}: {game_name(game.record)}: {game.message}" for game in table.left_out)
    remark(f"warning: {worded(warning)}" for warning in table.warnings)
    return inputs.status or (INVALID if any(game.reason == "invalid" for game in table.left_out) else FINE)
