"""The command `abandekit publish`."""

from pathlib import Path
from typing import Annotated

from abandekit.cli import options
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import ProgressBar, remark
from abandekit.cli.standings import print_problems
from abandekit.pages.publishing import make_site_options, publish_event
from abandekit.pages.site import INDEX
from abandekit.support.wording import counted


def publish(
    paths: options.Paths,
    out: Annotated[str, options.option("FOLDER", "The folder to write the site into.", "--output", "-o")],
    title: Annotated[str | None, options.option("TEXT", "The heading. Default: the event's title.")] = None,
    theme: options.ThemeOption = "colour",
    tiebreaks: options.Tiebreaks = None,
    system: options.System = None,
    round: options.LastRound = None,
    language: options.Language = None,
    *,
    reading: options.Reading,
) -> int:
    """Write a tournament's website.

    The site has the standings, the crosstable, the rounds, and a page for each player and each game. It consists of
    plain files, which you can open in a browser or upload to any web host.

    Publish into the same folder again to update the site. Other files in that folder are left alone.

    Example: abandekit publish records/winter-cup -o site
    """
    inputs = Inputs(paths, reading)
    event = inputs.event(system)
    inputs.require_readable()
    edition = make_site_options(title, theme, tiebreaks, system, language)
    with ProgressBar("publishing") as bar:
        standings = publish_event(event, Path(out), edition, round, bar.update)
    status = print_problems(inputs, standings)
    players = counted(len({row.player for row in standings.rows}), "player")
    remark(f"wrote the site of {players}; open {Path(out, INDEX)}")
    return status
