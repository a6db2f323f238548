"""Keeping a site's old addresses good: each leads on to the new page of its player or game.

The earlier site tells what its pages were about, as it has each game's record beside the game's page.
"""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping

from abandekit.drawing.headings import game_title
from abandekit.formats.plan import Plan
from abandekit.formats.reading import parse
from abandekit.pages.page import fill_template
from abandekit.pages.site import Site, by_pairing, moves_key, player_address
from abandekit.records.rounds import RoundTag
from abandekit.support.names import likeness, nearest
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.table import Table, table_of

_KEY = re.compile(r'<meta name="abandekit-game" content="([0-9a-f]+)">')
_TARGET = re.compile(r'url=\.\./([^"]+\.html)"')
_HEADING = re.compile(r"<h1>(.*?)</h1>", re.DOTALL)
# Version 0.1 numbered its pages. They name their players and round, and nothing else tells their game.
_NUMBERED_PAGE = re.compile(r"<h1>(.*?)</h1><p>(?:[^<]*?\bround ([^<]*?)(?: · [^<]*)?|[^<]*)</p>", re.DOTALL)
_NUMBERED_MOVE = re.compile(r'<a href="#ply-[0-9]+" data-node="[0-9]+">(?:[^<]*\u00a0)?([^<!?]*)')
# How alike two names must be if nothing else speaks for them, and if they have the same results.
_VERY_ALIKE, _SOMEWHAT_ALIKE = 88, 40


def _seats(game: Table) -> Iterator[tuple[object, str]]:
    """Each player, with what tells their seat when their name is not known: the opponent, or the moves."""
    for side, name in game.players.items():
        if game.round_tag != RoundTag() and (opponent := game.opponent(side)):
            yield (game.round_tag, side, opponent), name
        if key := moves_key(game):
            yield (key, side), name


def _cards(games: Iterable[Table]) -> dict[str, set[object]]:
    """Each player's rounds, colours and results."""
    cards: dict[str, set[object]] = defaultdict(set)
    for game in games:
        for side, name in game.players.items():
            cards[name].add((game.round_tag, side, game.report.result))
    return cards


class Forwarding:
    """`old_files` are the texts of those files of the earlier site that the new one does not have.

    `earlier` names all its files.
    """

    def __init__(self, site: Site, old_files: dict[str, str], earlier: Container[str]) -> None:
        self.site, self.old_files = site, old_files
        self.players = {placing.player for own in site.ranking.groups for placing in own.placings}
        self.titles = {f"{player_address(name)}.html": name for name in self.players}
        self.titles |= {f"{address}.html": game_title(game.shown) for game, address in site.addresses.items()}
        self.games: dict[object, list[Table]] = defaultdict(list)
        for game in site.games:
            title = game_title(game.main.record), game.main.record.tags.get("Round", "")
            for trait in (moves_key(game), by_pairing(game, {}), title):
                self.games[trait].append(game)
        self.old_games = {
            name.replace(".agn", ".html"): table_of([EventRecord.of(record, Plan())], None, None)
            for name, text in old_files.items()
            if name.endswith(".agn")
            for record in parse(text, "agn")[:1]
        }
        self.old_players = {
            name: html.unescape(heading[1])
            for name, page in old_files.items()
            if name.startswith("players/") and not _TARGET.search(page) and (heading := _HEADING.search(page))
        }
        self.new_names = self._new_names(
            sorted(name for name in self.players if f"{player_address(name)}.html" not in earlier)
        )

    def _new_names(self, newcomers: list[str]) -> dict[str, str]:
        """For each name that has gone: the one on the list, or whoever now has its seats, or one like it."""
        event = self.site.ranking.event
        seated = {seat: name for game in event.games for seat, name in _seats(game)}
        heirs: dict[str, Counter[str]] = defaultdict(Counter)
        for game in self.old_games.values():
            for seat, name in _seats(game):
                heirs[name].update([seated[seat]] if seat in seated else [])
        names, old_cards, cards = {}, _cards(self.old_games.values()), _cards(event.games)
        for old in self.old_players.values():
            alike = nearest(old, (name for name in newcomers if old_cards[old] <= cards[name]))
            if event.plan.listed_name(old) in self.players:
                names[old] = event.plan.listed_name(old)
            elif heirs[old]:
                names[old] = heirs[old].most_common(1)[0][0]
            elif alike and likeness(old, alike) >= (_SOMEWHAT_ALIKE if old_cards[old] else _VERY_ALIKE):
                names[old] = alike
        return names

    def _games_for(self, name: str) -> list[Table]:
        page, old = self.old_files[name], self.old_games.get(name)
        if old and len(paired := self.games[by_pairing(old, self.new_names)]) == 1:
            return paired
        if key := _KEY.search(page):
            return self.games[key[1]]
        if heading := _NUMBERED_PAGE.search(page):
            opening = tuple(_NUMBERED_MOVE.findall(page)[:2])
            games = self.games[html.unescape(heading[1]), html.unescape(heading[2] or "")]
            return [game for game in games if game.main.identity.moves[: len(opening)] == opening]
        return []

    def _target(self, name: str) -> str | None:
        """Where an old page's subject is now, if the site has exactly one such."""
        if onward := _TARGET.search(self.old_files[name]):
            if onward[1] in self.titles:
                return onward[1]
            name = onward[1] if onward[1] in self.old_files else name
        if name.startswith("players/"):
            new = self.new_names.get(self.old_players.get(name, ""))
            return f"{player_address(new)}.html" if new in self.players and new else None
        games = self._games_for(name)
        return f"{self.site.addresses[games[0]]}.html" if len(games) == 1 else None

    def files(self, new_files: Mapping[str, str]) -> dict[str, str]:
        """What takes the place of each old file whose subject has moved: a page that leads on, or the game's record."""
        targets = {name: self._target(name) for name in self.old_files if name.endswith(".html")}
        keys = {f"{address}.html": moves_key(game) for game, address in self.site.addresses.items()}
        files = {}
        for name, target in targets.items():
            if not target:
                continue
            files[name] = fill_template(
                "moved.html", address=f"../{target}", key=keys.get(target), title=self.titles[target]
            )
            old_record, record = (own.removesuffix(".html") + ".agn" for own in (name, target))
            if old_record in self.old_files and record in new_files:
                files[old_record] = new_files[record]
        return files
