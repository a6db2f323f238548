"""abandekit pair"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from abandekit.cli import options
from abandekit.cli.output import FINE, INVALID, complain, remark, say, warn
from abandekit.pages import round_papers
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.notes import note
from abandekit.support.wording import counted
from abandekit.tournament import round_changes
from abandekit.tournament.event_folder import EventFolder
from abandekit.tournament.pairing import CannotPair


def _correction(flag: str, metavar: str | None, help: str) -> Any:
    return typer.Option(
        flag, metavar=metavar, help=help, rich_help_panel="Corrections; name the round with --round N"
    )


def pair(
    folder: options.EventFolder,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the pairings, and leave the folder alone.")
    ] = False,
    format: options.TextOrJson = "text",
    out: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="LIST", help="The list for the wall: a .pdf or .html file."),
    ] = None,
    round: Annotated[
        int | None, typer.Option(metavar="N", help="Pair nothing, and show this round as it stands.")
    ] = None,
    language: options.Language = None,
    all_: Annotated[
        bool, typer.Option("--all", help="Pair every round that a round robin has left.")
    ] = False,
    undo: Annotated[
        bool, _correction("--undo", None, "Take back the last round, if it has no result.")
    ] = False,
    exchange: Annotated[
        tuple[str, str] | None,
        _correction(
            "--exchange", "NAME NAME", "Let two players change places. Two opponents change colours."
        ),
    ] = None,
    seat: Annotated[
        tuple[str, str] | None,
        _correction(
            "--seat", "WHITE BLACK", "Pair two players who have no game, such as a late entry and the bye."
        ),
    ] = None,
    bye: Annotated[
        str | None,
        _correction(
            "--bye", "NAME=KIND", "Give a bye: requested (½), granted (1), absent (0), allotted; or none."
        ),
    ] = None,
) -> int:
    """Pair the next round, and write it into the event's folder. Or correct a round's pairings.

    Example: abandekit pair records/autumn-open --dry-run
    """
    format = choice("--format", format, "text", "json")
    corrections = sum(map(bool, (undo, exchange, seat, bye)))
    if corrections and (corrections > 1 or all_ or dry_run):
        raise AbandekitError("give one of --undo, --exchange, --seat and --bye, without --all or --dry-run")
    if corrections and undo == (round is not None):
        raise AbandekitError(
            "--undo takes back the last round, and needs no --round"
            if undo
            else "name the round with --round N"
        )
    if corrections:
        with EventFolder(Path(folder)).changing() as change:
            if undo:
                round = round_changes.take_back_round(change)
            elif exchange:
                round_changes.exchange_seats(change, round or 0, *exchange)
            elif seat:
                round_changes.add_game(change, round or 0, *seat)
            elif bye:
                name, _, kind = bye.rpartition("=")
                round_changes.set_bye(change, round or 0, name or bye, kind if name else "")
        for text in change.notes:
            note(text)
        if undo or (round or 0) > change.before.last_round:
            say(
                f"round {round} is taken back"
                if undo
                else f"saved for round {round}, which is not paired yet"
            )
            warn(change.warnings)
            return FINE
    try:
        pairings = round_papers.pair(
            folder, dry_run=dry_run, round=round, wall_list=out, language=language, all=all_
        )
    except CannotPair as refusal:
        complain(refusal)
        remark(f"  {obstacle}" for obstacle in refusal.obstacles)
        return INVALID
    say((json.dumps(pairings.as_dict(), indent=1) if format == "json" else str(pairings)).split("\n"))
    warn(pairings.warnings)
    if pairings.file:
        others = f" and {counted(len(pairings.rounds) - 1, 'more file')}" if pairings.rounds[1:] else ""
        remark(
            f"wrote {pairings.file}{others}; enter the results with abandekit result, in a spreadsheet, or in the workbench"
        )
    return FINE
