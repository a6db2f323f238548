"""abandekit standings"""

from typing import Annotated

import typer

from abandekit.cli import options
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, remark, say, say_as, warn
from abandekit.records.record import game_name
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.notes import note
from abandekit.tournament import standings as tournament
from abandekit.tournament.ranking import rank
from abandekit.tournament.trf import trf_notes, trf_text


def standings(
    paths: options.Paths,
    format: Annotated[
        str | None, typer.Option(metavar="text|json|csv|trf", help="The form of the table. Default: text.")
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="OUT", help="Write the report: a .pdf, .html, .xlsx, .csv or .trf file."
        ),
    ] = None,
    tiebreaks: options.Tiebreaks = None,
    system: options.System = None,
    round: options.LastRound = None,
    language: options.Language = None,
    *,
    reading: options.Reading,
) -> int:
    """Rank the players of a tournament, or write its report.

    Example: abandekit standings records/winter-cup --tiebreaks direct,wins
    """
    if out and format and not out.lower().endswith(f".{format.lower()}"):
        raise AbandekitError("the extension of -o gives the report's form, so leave out --format")
    format = choice("--format", format or "text", "text", "json", "csv", "trf")
    inputs = Inputs(paths, reading)
    ranking = rank(inputs.event(system), tiebreaks, round)
    table = tournament.Standings(ranking)
    if out:
        # Only a report pays for loading what draws it.
        from abandekit.pages.final_report import final_report

        inputs.require_readable()
        final_report(table, out, language=language)
    elif format == "trf":
        inputs.require_readable()
        say(trf_text(ranking).splitlines())
        for text in trf_notes(ranking):
            note(text)
    elif table.rows or format != "text":
        say_as(format, table)
    return report_doubts(inputs, table)


def report_doubts(inputs: Inputs, table: tournament.Standings) -> int:
    """Print what was left out and what looks wrong. Returns the exit status."""
    for own in (own for own in table.left_out if own.needs_attention or own.reason == "annulled"):
        label = "note" if own.game_counts else f"left out as {own.reason}"
        remark(f"{label}: {game_name(own.record)}: {own.message}")
    warn(table.warnings)
    has_invalid_game = any(own.reason == "invalid" and not own.game_counts for own in table.left_out)
    return inputs.status or (INVALID if has_invalid_game else FINE)
