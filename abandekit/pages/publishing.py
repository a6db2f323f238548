"""Publishing an event."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from abandekit.drawing.scene import Style
from abandekit.drawing.themes import find_theme
from abandekit.errors import AbandekitError
from abandekit.pages.forwarding import Forwarding
from abandekit.pages.site import Site
from abandekit.pages.site_folder import write_site
from abandekit.record import Record
from abandekit.tournament.ranking import rank
from abandekit.tournament.standings import Standings


def publish(
    records: Iterable[Record],
    folder: str | os.PathLike[str],
    *,
    title: str | None = None,
    theme: str = "colour",
    tiebreaks: Iterable[str] | str | None = None,
    system: str | None = None,
    round: int | str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Standings:
    """Write an event's site, which begins at `index.html` in the folder, and return the standings that it shows.

    Args:
        title: The heading. By default the event's name.
        theme: `colour` follows the visitor's dark mode; `print` and `dark` are the others.
        tiebreaks, system, round: As for `standings`.
        progress: Is told how many games are drawn, and of how many. Nothing is written before the last.

    Raises:
        AbandekitError: For no records, or a theme, tie-break, system or round that does not exist.
        WriteError: If a file cannot be written, or one that abandekit did not write is in the way.
    """
    style = Style(find_theme(theme))
    ranking = rank(records, tiebreaks, system, round)
    if not ranking.event.games:
        raise AbandekitError("there are no records to publish")
    site = Site(ranking, title or " · ".join(ranking.event.names) or "Tournament", style)
    files = site.event_files()
    for done, game_files in enumerate(site.game_files(), 1):
        files |= game_files
        if progress:
            progress(done, len(site.games))
    write_site(Path(folder), files, Forwarding(site).page_for)
    return Standings(ranking)
