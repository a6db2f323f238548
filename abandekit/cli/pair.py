"""The command `abandekit pair`."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

from abandekit.cli import options
from abandekit.cli.options import option
from abandekit.cli.output import FINE, INVALID, complain, remark, say, warn
from abandekit.pages import round_printouts
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.wording import counted, quoted
from abandekit.tournament import round_changes
from abandekit.tournament.event_folder import EventFolder
from abandekit.tournament.pairing import CannotPair, Pairings

_correction = partial(option, section="Correcting a round (all except --undo need --round N)")
_OUT_HELP = "Also write the pairings as a .pdf or .html file, to print and put on the wall."
_ROUND_HELP = "Show or correct this round, instead of pairing the next round."
_UNDO_HELP = "Delete the pairings of the last round. The round must not have any results yet."
_EXCHANGE_HELP = "Swap two players who have not played the round yet. Two opponents swap colours."
_SEAT_HELP = "Pair two players who have no game, such as a late entrant and the player who has the bye."
_BYE_HELP = (
    "Give a player a bye. KIND is requested (half a point), granted (one point), absent (no point), or allotted"
    " (the bye of the player who is left over in the pairing). The KIND none removes the bye."
)


@dataclass(frozen=True)
class _Corrections:
    undo: Annotated[bool, _correction(None, _UNDO_HELP, "--undo")] = False
    exchange: Annotated[tuple[str, str] | None, _correction("NAME NAME", _EXCHANGE_HELP)] = None
    seat: Annotated[tuple[str, str] | None, _correction("WHITE BLACK", _SEAT_HELP)] = None
    bye: Annotated[str | None, _correction("NAME=KIND", _BYE_HELP)] = None


def pair(
    folder: options.EventFolder,
    *,
    dry_run: Annotated[bool, option(None, "Show the pairings without saving them.", "--dry-run")] = False,
    all_: Annotated[bool, option(None, "Pair all the remaining rounds of a round robin.", "--all")] = False,
    round: Annotated[int | None, option("N", _ROUND_HELP)] = None,
    format: options.TextOrJson = "text",
    out: Annotated[str | None, option("LIST", _OUT_HELP, "--output", "-o")] = None,
    language: options.Language = None,
    corrections: _Corrections,
) -> int:
    """Pair the next round of a tournament, or correct its pairings.

    The pairings are printed, and saved in FOLDER as round-N.csv. A Swiss round can be paired only when all the
    earlier games have results. If the round cannot be paired, the command says why and exits with status 1.

    Example: abandekit pair records/autumn-open --dry-run
    """
    format = choice("--format", format, "text", "json")
    if count := sum(map(bool, vars(corrections).values())):
        if count > 1 or all_ or dry_run:
            raise AbandekitError("give only one correction at a time, and without --all or --dry-run")
        if corrections.undo:
            _take_back(EventFolder(Path(folder)), round)
            return FINE
        # After a correction, the corrected round is shown if it is paired.
        if not _correct(EventFolder(Path(folder)), round, corrections):
            return FINE
    try:
        pairings = round_printouts.pair(
            folder, dry_run=dry_run, round=round, wall_list=out, language=language, all=all_
        )
    except CannotPair as refusal:
        complain(refusal)
        remark(f"  {obstacle}" for obstacle in refusal.obstacles)
        return INVALID
    _show(pairings, format)
    return FINE


def _take_back(folder: EventFolder, round: int | None) -> None:
    if round is not None:
        raise AbandekitError("--undo always takes back the last round, so leave out --round")
    with folder.changing() as change:
        number = round_changes.take_back_round(change)
    say(f"round {number} is taken back")
    warn(change.warnings)


def _correct(folder: EventFolder, round: int | None, corrections: _Corrections) -> bool:
    """Save the correction --exchange, --seat or --bye. Return whether the round has pairings to show."""
    if round is None:
        raise AbandekitError("name the round with --round N")
    with folder.changing() as change:
        if corrections.exchange:
            round_changes.exchange_seats(change, round, *corrections.exchange)
        elif corrections.seat:
            round_changes.add_game(change, round, *corrections.seat)
        elif corrections.bye:
            name, _, kind = corrections.bye.rpartition("=")
            if not name:
                raise AbandekitError(f"--bye takes NAME=KIND, not {quoted(corrections.bye)}")
            round_changes.set_bye(change, round, name, kind)
    if round > change.before.last_round:
        say(f"saved for round {round}, which is not paired yet")
        warn(change.warnings)
    return round <= change.before.last_round


def _show(pairings: Pairings, format: str) -> None:
    say((json.dumps(pairings.as_dict(), indent=1) if format == "json" else str(pairings)).split("\n"))
    warn(pairings.warnings)
    if pairings.file:
        others = f" and {counted(len(pairings.rounds) - 1, 'more file')}" if pairings.rounds[1:] else ""
        advice = "enter the results with abandekit result, in a spreadsheet, or in the workbench"
        remark(f"wrote {pairings.file}{others}; {advice}")
