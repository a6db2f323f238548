"""Old addresses that lead on to their game's new page."""

import html
import re
from collections import defaultdict

from abandekit.drawing.headings import game_title
from abandekit.pages.addresses import moves_key
from abandekit.pages.page import filled
from abandekit.pages.site import Site
from abandekit.tournament.game import Game

_KEY = re.compile(r'<meta name="abandekit-game" content="([0-9a-f]+)">')
_TARGET = re.compile(r'url=\.\./([^"]+)\.html"')
# Version 0.1 numbered its pages. They name their players and round, and nothing else tells their game.
_NUMBERED_PAGE = re.compile(r"<h1>(.*?)</h1><p>(?:[^<]*?\bround ([^<]*?)(?: · [^<]*)?|[^<]*)</p>", re.DOTALL)
_NUMBERED_MOVE = re.compile(r'<a href="#ply-[0-9]+" data-node="[0-9]+">(?:[^<]*\u00a0)?([^<!?]*)')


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
        return filled(
            "moved.html", address=address, key=moves_key(games[0]), title=game_title(games[0].record)
        )
