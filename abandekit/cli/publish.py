"""abandekit publish"""

from pathlib import Path
from typing import Annotated

import typer

from abandekit.cli import options
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import remark
from abandekit.cli.progress import progress
from abandekit.cli.standings import rank_inputs, report_doubts
from abandekit.drawing.scene import Style
from abandekit.drawing.themes import find_theme
from abandekit.english import counted
from abandekit.pages.site import INDEX, pages
from abandekit.pages.site_folder import write_site


def publish(
    paths: options.Paths,
    out: Annotated[str, typer.Option("--output", "-o", metavar="FOLDER", help="Where the site goes.")],
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The heading. Default: the event.")
    ] = None,
    theme: options.ThemeName = "colour",
    tiebreaks: options.Tiebreaks = None,
    system: options.System = None,
    from_: options.From = None,
    board: options.Board = None,
    rules: options.Rules = None,
    encoding: options.Encoding = None,
) -> int:
    """Write a tournament's site. It has standings, crosstable, rounds and a viewer for each game.

    Example: abandekit publish records/winter-cup -o site
    """
    style = Style(find_theme(theme))
    inputs = Inputs(paths, from_, encoding, rules, board)
    event, table = rank_inputs(inputs, tiebreaks, system)
    inputs.require_readable()
    site = {}
    with progress(len(event.games) + 1, "page") as bar:
        for name, html in pages(event, table, title or " · ".join(event.names) or "Tournament", style):
            site[name] = html.encode()
            bar.advance()
    write_site(Path(out), site)
    status = report_doubts(inputs, event)
    remark(f"wrote {counted(len(site), 'page')}; open {Path(out, INDEX)}")
    return status
