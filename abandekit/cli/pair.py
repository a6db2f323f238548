"""abandekit pair"""

import json
from typing import Annotated

import typer

from abandekit.cli import options
from abandekit.cli.output import FINE, INVALID, complain, logged_as_notes, remark, say, worded
from abandekit.pages import round_papers
from abandekit.support.errors import choice
from abandekit.tournament.pairing import CannotPair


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
) -> int:
    """Pair the next round, and write it into the event's folder.

    Example: abandekit pair records/autumn-open --dry-run
    """
    format = choice("--format", format, "text", "json")
    try:
        with logged_as_notes():
            pairings = round_papers.pair(
                folder, dry_run=dry_run, round=round, wall_list=out, language=language
            )
    except CannotPair as refusal:
        complain(refusal.args[0])
        remark(f"  {worded(line)}" for line in refusal.args[1:])
        return INVALID
    say((json.dumps(pairings.as_dict(), indent=1) if format == "json" else str(pairings)).split("\n"))
    remark(f"warning: {worded(warning)}" for warning in pairings.warnings)
    if pairings.file:
        remark(f"wrote {pairings.file}; type the results there, or in the workbench")
    return FINE
