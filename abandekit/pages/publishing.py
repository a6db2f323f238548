"""Publishing an event: writing its site into a folder, where old addresses lead on to their games' new pages."""

import html
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from abandekit.drawing.headings import game_title
from abandekit.drawing.scene import Style
from abandekit.drawing.themes import find_theme
from abandekit.pages.page import GENERATOR, fill_template
from abandekit.pages.site import Site, moves_key
from abandekit.records.record import Record
from abandekit.support import manifest
from abandekit.support.errors import AbandekitError, WriteError, public
from abandekit.support.files import make_folder, write_file
from abandekit.tournament.game import Game
from abandekit.tournament.ranking import rank
from abandekit.tournament.standings import Standings

_KEY = re.compile(r'<meta name="abandekit-game" content="([0-9a-f]+)">')
_TARGET = re.compile(r'url=\.\./([^"]+)\.html"')
# Version 0.1 numbered its pages. They name their players and round, and nothing else tells their game.
_NUMBERED_PAGE = re.compile(r"<h1>(.*?)</h1><p>(?:[^<]*?\bround ([^<]*?)(?: · [^<]*)?|[^<]*)</p>", re.DOTALL)
_NUMBERED_MOVE = re.compile(r'<a href="#ply-[0-9]+" data-node="[0-9]+">(?:[^<]*\u00a0)?([^<!?]*)')


@public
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


class Forwarding:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.by_address = {address: game for game, address in site.addresses.items()}
        self.by_key: dict[str, list[Game]] = defaultdict(list)
        self.by_heading: dict[tuple[str, str], list[Game]] = defaultdict(list)
        for game in site.games:
            if not game.repeats:
                self.by_key[moves_key(game)].append(game)
                self.by_heading[game_title(game.record), game.record.tags.get("Round", "")].append(game)

    def page_for(self, old_page: str) -> str | None:
        """A page that leads on to the old one's game, if the site has exactly one such game."""
        target = _TARGET.search(old_page)
        if target and target[1] in self.by_address:
            games = [self.by_address[target[1]]]
        elif key := _KEY.search(old_page):
            games = self.by_key[key[1]]
        elif heading := _NUMBERED_PAGE.search(old_page):
            opening = _NUMBERED_MOVE.findall(old_page)[:2]
            games = self.by_heading[html.unescape(heading[1]), html.unescape(heading[2] or "")]
            games = [
                game for game in games if [move.text for move in game.record.moves[: len(opening)]] == opening
            ]
        else:
            games = []
        if len(games) != 1:
            return None
        address = f"../{self.site.addresses[games[0]]}.html"
        return fill_template(
            "moved.html", address=address, key=moves_key(games[0]), title=game_title(games[0].record)
        )


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise WriteError(f"cannot write {path}: {error.strerror}") from error


def write_site(folder: Path, texts: dict[str, str], forward: Callable[[str], str | None]) -> None:
    """Replace only files of an earlier site, and remove only those that are unused and unchanged.

    `forward` gives the page that takes the place of an unused one, if its game has moved.
    """
    files = {name: text.encode(errors="replace") for name, text in texts.items()}
    earlier = manifest.listed_in(folder)
    for name, content in files.items():
        old = _content(folder / name)
        if old not in (None, content) and not _is_ours(name, old or b"", earlier):
            raise WriteError(
                f"{folder / name} was not written by abandekit; move it, or publish to another folder"
            )
    unused = []
    for name, digest in earlier.items():
        if name in files or (old := _content(folder / name)) is None or manifest.digest(old) != digest:
            continue
        if name.startswith("games/") and (page := forward(old.decode(errors="replace"))):
            files[name] = page.encode(errors="replace")
        else:
            unused.append(name)
    make_folder(folder)
    listed = {name: digest for name, digest in earlier.items() if name in files or name in unused}
    try:
        for name, content in files.items():
            make_folder((folder / name).parent)
            write_file(folder / name, content)
            listed[name] = manifest.digest(content)
        for name in unused:
            _remove(folder / name)
            del listed[name]
    finally:
        # Also after a file that is open in Excel, or those written so far would pass for the user's.
        write_file(folder / manifest.NAME, manifest.text_of(dict(sorted(listed.items()))))


def _remove(path: Path) -> None:
    try:
        path.unlink()
    except OSError as error:
        raise WriteError(f"cannot remove {path}: {error.strerror}") from error


def _is_ours(name: str, content: bytes, earlier: dict[str, str]) -> bool:
    if name.endswith(".html"):
        return GENERATOR.encode() in content
    return earlier.get(name) == manifest.digest(content)
