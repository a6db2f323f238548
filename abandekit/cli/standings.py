"""The command `abandekit standings`."""

from typing import Annotated

from abandekit.cli import options
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, remark, say, say_as, warn
from abandekit.records.record import game_name
from abandekit.support.errors import AbandekitError, choice
from abandekit.tournament.left_out import has_invalid_game, worth_reporting
from abandekit.tournament.ranking import rank
from abandekit.tournament.standings import Standings
from abandekit.tournament.trf import trf_text

_FORMAT_HELP = "Print the standings as text, JSON, CSV, or FIDE's Tournament Report File. Default: text."
_OUT_HELP = "Write a report to this .pdf, .html, .xlsx, .csv or .trf file. Default: print the standings."


def standings(
    paths: options.Paths,
    format: Annotated[str | None, options.option("text|json|csv|trf", _FORMAT_HELP)] = None,
    out: Annotated[str | None, options.option("OUT", _OUT_HELP, "--output", "-o")] = None,
    tiebreaks: options.Tiebreaks = None,
    system: options.System = None,
    round: options.LastRound = None,
    language: options.Language = None,
    *,
    reading: options.Reading,
) -> int:
    """Rank the players of a tournament, or write its report.

    Prints the standings with their tie-breaks, and the crosstable. If the folder has an event.yaml, that file gives
    the system and the players. Otherwise they are worked out from the games.

    Records that do not count are listed, with advice on how to correct them. The exit status is 1 if a game is left
    out because its record is invalid.

    Example: abandekit standings records/winter-cup --tiebreaks direct,wins
    """
    if out and format and not out.lower().endswith(f".{format.lower()}"):
        raise AbandekitError(
            "the extension of the -o file already gives the report's format, so leave out --format"
        )
    format = choice("--format", format or "text", "text", "json", "csv", "trf")
    inputs = Inputs(paths, reading)
    ranking = rank(inputs.event(system), tiebreaks, round)
    result = Standings(ranking)
    if out:
        # The modules that draw a report are slow to load, so they are imported only when they are needed.
        from abandekit.pages.final_report import final_report

        inputs.require_readable()
        final_report(result, out, language=language)
    elif format == "trf":
        inputs.require_readable()
        say(trf_text(ranking).splitlines())
    elif result.rows or format != "text":
        say_as(format, result)
    return print_problems(inputs, result)


def print_problems(inputs: Inputs, result: Standings) -> int:
    """Print the records that were left out and the warnings on stderr, and return the command's exit status."""
    for item in worth_reporting(result.left_out):
        label = "note" if item.game_counts else f"left out as {item.reason}"
        remark(f"{label}: {game_name(item.record)}: {item.message}")
    warn(result.warnings)
    return inputs.status or (INVALID if has_invalid_game(result.left_out) else FINE)
