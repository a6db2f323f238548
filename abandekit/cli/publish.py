"""abandekit publish"""

from pathlib import Path
from typing import Annotated

import typer

from abandekit.cli import options
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import ProgressBar, remark
from abandekit.cli.standings import report_doubts
from abandekit.pages.publishing import publish_event
from abandekit.pages.site import INDEX, Edition
from abandekit.support.wording import counted


def publish(
    paths: options.Paths,
    out: Annotated[str, typer.Option("--output", "-o", metavar="FOLDER", help="Where the site goes.")],
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The heading. Default: the event.")
    ] = None,
    theme: options.ThemeName = "colour",
    tiebreaks: options.Tiebreaks = None,
    system: options.System = None,
    round: options.LastRound = None,
    language: options.Language = None,
    *,
    reading: options.Reading,
) -> int:
    """Write a tournament's site. It has standings, rounds, a crosstable, and a page for each player and game.

    Example: abandekit publish records/winter-cup -o site
    """
    inputs = Inputs(paths, reading)
    event = inputs.event(system)
    inputs.require_readable()
    edition = Edition(
        title, theme, None if tiebreaks is None else tiebreaks.split(","), system, language=language
    )
    with ProgressBar("publishing") as bar:
        table = publish_event(event, Path(out), edition, round, bar.update)
    status = report_doubts(inputs, table)
    remark(
        f"wrote the site of {counted(len({row.player for row in table.rows}), 'player')}; open {Path(out, INDEX)}"
    )
    return status
