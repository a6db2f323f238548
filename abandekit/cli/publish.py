"""The command `abandekit publish`."""

from pathlib import Path
from typing import Annotated

from abandekit.cli import options
from abandekit.cli.inputs import Inputs, as_event
from abandekit.cli.output import ProgressBar, remark
from abandekit.cli.standings import print_problems
from abandekit.formats.plan import Plan
from abandekit.pages.publishing import (
    is_archive,
    make_site_options,
    publish_archive,
    publish_event,
    refuse_ranking_options,
)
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
    archive: Annotated[
        bool, options.option(None, "Publish an archive of games, without a ranking.", "--archive")
    ] = False,
    *,
    reading: options.Reading,
) -> int:
    """Write a tournament's website, or the website of an archive.

    The site has the standings, the crosstable, the rounds, and a page for each player and each game. It consists of
    plain files, which you can open in a browser or upload to any web host.

    An archive has a search, an opening tree and a viewer, and ranks nobody. Games of several events are published as
    an archive, unless they have an event.yaml or you give --system.

    Publish into the same folder again to update the site. Other files in that folder are left alone.

    Example: abandekit publish records/winter-cup -o site
    """
    inputs = Inputs(paths, reading)
    records, plan = (inputs.all_records(), Plan()) if archive else inputs.records_and_plan()
    inputs.require_readable()
    edition = make_site_options(title, theme, tiebreaks, system, language)
    if archive or is_archive(records, plan, system):
        refuse_ranking_options(tiebreaks, system, round)
        with ProgressBar("publishing") as bar:
            publish_archive(records, Path(out), edition, bar.update)
        remark(f"wrote the archive of {counted(len(records), 'game')}; open {Path(out, INDEX)}")
        return inputs.status
    event = as_event(records, plan, system)
    with ProgressBar("publishing") as bar:
        standings = publish_event(event, Path(out), edition, round, bar.update)
    status = print_problems(inputs, standings)
    players = counted(len({row.player for row in standings.rows}), "player")
    remark(f"wrote the site of {players}; open {Path(out, INDEX)}")
    return status
