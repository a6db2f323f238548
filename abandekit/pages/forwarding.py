"""Keeps links to a published site working after a correction has changed the address of a page.

A page's address contains its players' names and its round, so correcting one of those moves the page. The old page
is then replaced by a small page that forwards the visitor to the new address.

To find out where a page has moved, we read the earlier site. A player's page has the name in its heading. A game's
page has a hash of the moves, and the game's record is in an .agn file beside it.
"""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping

from abandekit.drawing.headings import game_title
from abandekit.formats.plan import Plan
from abandekit.formats.reading import parse
from abandekit.pages.page import fill_template
from abandekit.pages.site import Site, moves_key, pairing_address, player_page
from abandekit.records.rounds import RoundTag
from abandekit.support.names import name_similarity, nearest
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.table import Table, make_table

_MOVES_KEY = re.compile(r'<meta name="abandekit-game" content="([0-9a-f]+)">')
_FORWARDS_TO = re.compile(r'url=\.\./([^"]+\.html)"')
_HEADING = re.compile(r"<h1>(.*?)</h1>", re.DOTALL)
# How similar, from 0 to 100, a new name must be to an old name to be taken for the same player. The lower limit
# applies if the old name had results, and the new name has all of those results.
_SIMILAR_WITHOUT_RESULTS, _SIMILAR_WITH_RESULTS = 88, 40


def _player_clues(table: Table) -> Iterator[tuple[object, str]]:
    """Yield pairs of a clue and a player's name. A clue identifies a player of this table without using that name.

    One clue is the round, the colour and the opponent. The other is the moves and the colour.
    """
    for side, name in table.players.items():
        if table.round_tag != RoundTag() and (opponent := table.opponent(side)):
            yield (table.round_tag, side, opponent), name
        if key := moves_key(table):
            yield (key, side), name


def _results_by_player(tables: Iterable[Table]) -> dict[str, set[object]]:
    """Return the round, the colour and the result of each of each player's tables."""
    results: dict[str, set[object]] = defaultdict(set)
    for table in tables:
        for side, name in table.players.items():
            results[name].add((table.round_tag, side, table.report.result))
    return results


class Forwarding:
    """Matches the pages of an earlier site with the pages of the new `site`.

    `old_files` has the text of each file of the earlier site that the new site lacks, by its path within the site.
    `earlier_paths` contains the paths of all the files of the earlier site.
    """

    def __init__(self, site: Site, old_files: dict[str, str], earlier_paths: Container[str]) -> None:
        self.site, self.old_files = site, old_files
        self.players = {row.player for ranked in site.ranking.groups for row in ranked.rows}
        # The title of each page of the new site, by its path.
        self.titles = {player_page(name): name for name in self.players}
        # The tables of the new site, each listed under its `moves_key` and under its `pairing_address`.
        self.tables: dict[str, list[Table]] = defaultdict(list)
        for table, address in site.addresses.items():
            self.titles[f"{address}.html"] = game_title(table.shown)
            self.tables[moves_key(table)].append(table)
            self.tables[pairing_address(table, {})].append(table)
        # The table or the player that each old page was about, by the page's path.
        self.old_tables: dict[str, Table] = {}
        self.old_players: dict[str, str] = {}
        for path, text in old_files.items():
            if path.endswith(".agn") and (records := parse(text, "agn")):
                table = make_table([EventRecord.of(records[0], Plan())], None, None)
                self.old_tables[path.replace(".agn", ".html")] = table
            elif (
                path.startswith("players/")
                and not _FORWARDS_TO.search(text)
                and (h1 := _HEADING.search(text))
            ):
                self.old_players[path] = html.unescape(h1[1])
        newcomers = sorted(name for name in self.players if player_page(name) not in earlier_paths)
        self.new_names = self._find_new_names(newcomers)

    def _find_new_names(self, newcomers: list[str]) -> dict[str, str]:
        """Return the new name of each player whose old name is no longer in the event, if it can be found.

        The new name is the first of these that exists:
        1. The player for whom the list of players gives the old name as another spelling.
        2. The player who now has most of the old name's games.
        3. A similar name among the `newcomers`, who are the players that the earlier site did not have.
        """
        event = self.site.ranking.event
        name_by_clue = {clue: name for table in event.past_tables for clue, name in _player_clues(table)}
        successors: dict[str, Counter[str]] = defaultdict(Counter)
        for table in self.old_tables.values():
            for clue, old in _player_clues(table):
                if clue in name_by_clue:
                    successors[old][name_by_clue[clue]] += 1
        old_results, results = (
            _results_by_player(self.old_tables.values()),
            _results_by_player(event.past_tables),
        )
        new_names = {}
        for old in self.old_players.values():
            similar = nearest(old, (name for name in newcomers if old_results[old] <= results[name]))
            limit = _SIMILAR_WITH_RESULTS if old_results[old] else _SIMILAR_WITHOUT_RESULTS
            if event.plan.listed_name(old) in self.players:
                new_names[old] = event.plan.listed_name(old)
            elif successors[old]:
                new_names[old] = successors[old].most_common(1)[0][0]
            elif similar and name_similarity(old, similar) >= limit:
                new_names[old] = similar
        return new_names

    def _find_target(self, path: str) -> str | None:
        """Return the path of the new page about an old page's player or game, or None unless exactly one page fits."""
        # The old page may itself be a forwarding page, whose target may have moved again.
        if target := _FORWARDS_TO.search(self.old_files[path]):
            if target[1] in self.titles:
                return target[1]
            path = target[1] if target[1] in self.old_files else path
        if path.startswith("players/"):
            name = self.new_names.get(self.old_players.get(path, ""), "")
            return player_page(name) if name in self.players else None
        # Look for the game by its round and players first, and then by its moves.
        old = self.old_tables.get(path)
        tables = self.tables[pairing_address(old, self.new_names)] if old else []
        if len(tables) != 1 and (key := _MOVES_KEY.search(self.old_files[path])):
            tables = self.tables[key[1]]
        return f"{self.site.addresses[tables[0]]}.html" if len(tables) == 1 else None

    def files(self, new_files: Mapping[str, str]) -> dict[str, str]:
        """Return the texts to write at the old paths of the pages that have moved.

        A page is replaced by a forwarding page. A game's .agn file cannot forward, so it gets a copy of the game's
        current record from `new_files`.
        """
        keys = {f"{address}.html": moves_key(table) for table, address in self.site.addresses.items()}
        files = {}
        for path in self.old_files:
            if not (path.endswith(".html") and (target := self._find_target(path))):
                continue
            title = self.titles[target]
            files[path] = fill_template(
                "moved.html", address=f"../{target}", key=keys.get(target), title=title
            )
            old_record, record = (page.removesuffix(".html") + ".agn" for page in (path, target))
            if old_record in self.old_files and record in new_files:
                files[old_record] = new_files[record]
        return files
