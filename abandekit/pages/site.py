"""Makes the files of an event's site. `publishing` writes them into a folder.

    index.html                            the next pairings, the standings, the crosstable and the rounds
    players/ann-lee-1a2b3c4d.html         one player's games and tie-breaks
    games/r2-ann-lee-bob-5e6f7a8b.html    one game or bye, with its record in an .agn file of the same name
    games.agn, standings.csv              downloads

The site links only to its own files, so it also works without a web server. The *address* of a page is its path
without the extension. An address is made from the page's player, or from its round and players. It therefore stays
the same when other games are added or removed.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from abandekit.drawing.headings import summarise_result
from abandekit.drawing.scene import DiagramStyle
from abandekit.drawing.themes import find_theme
from abandekit.pages.event_details import event_details
from abandekit.pages.page import fill_template
from abandekit.pages.viewer import game_values
from abandekit.records.identity import MIN_IDENTIFYING_PLIES
from abandekit.records.record import contents_of
from abandekit.records.rounds import Round, name_key
from abandekit.storing.writing import dumps
from abandekit.support.digests import digest_of
from abandekit.support.errors import WriteError
from abandekit.support.names import words
from abandekit.support.wording import Phrase
from abandekit.tournament import crosstable
from abandekit.tournament.left_out import why_not_counted
from abandekit.tournament.pairing import games_and_byes
from abandekit.tournament.ranking import GroupRanking, Ranking, RankingRow
from abandekit.tournament.standings import Standings
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table
from abandekit.tournament.tiebreaks import (
    TIEBREAKS,
    Contribution,
    ScorecardEntry,
    entries_by_player,
    sort_entries,
)

_LONGEST_SLUG = 60
INDEX = "index.html"


def short_digest(*facts: object) -> str:
    """Return a hash of eight hex digits, which is the same on every computer."""
    return digest_of(facts)[:8]


def _slug(*texts: str) -> str:
    """Return the readable part of a file name, such as `r2-ann-lee`. It has only ASCII letters, digits and hyphens."""
    readable = [word for text in texts for word in words(text) if word.isascii()]
    return "-".join(readable)[:_LONGEST_SLUG].strip("-")


def player_page(name: str) -> str:
    """Return the path of a player's page within the site."""
    return "players/" + f"{_slug(name)}-{short_digest(name)}.html".lstrip("-")


def _move_texts(table: Table) -> list[str]:
    return [ply.move.text for ply in table.main.record.plies]


def moves_key(table: Table) -> str:
    """Return a hash of a game's moves, or '' if the game has too few moves to be recognised by them.

    The game's page stores this key, so that `forwarding` finds the game again after its round or a name has changed.
    """
    return short_digest(*moves) if len(moves := _move_texts(table)) >= MIN_IDENTIFYING_PLIES else ""


def pairing_address(table: Table, new_names: Mapping[str, str]) -> str:
    """Return the address that follows from a table's round and players, or from its date if it has no round.

    Correcting a move or the result does not change this address. Each name that is a key of `new_names` is replaced
    first, which gives the address that the table has after those players are renamed.
    """
    number, round_name, game = table.round_tag
    when = f"r{number}" if number is not None else round_name or table.main.record.tags.get("Date", "")
    names = [table.players.get(side, "") for side in ("White", "Black")]
    names = [new_names.get(name, name) for name in names]
    return "games/" + f"{_slug(when, game, *names)}-{short_digest(name_key(when), game, *names)}".lstrip("-")


def _assign_addresses(tables: list[Table]) -> dict[Table, str]:
    """Return each table's address. If tables share a `pairing_address`, a hash of each one's contents is appended."""
    by_address: dict[str, list[Table]] = defaultdict(list)
    for table in tables:
        by_address[pairing_address(table, {})].append(table)

    def contents(table: Table) -> str:
        return short_digest(*_move_texts(table), table.report.result, table.main.record.tags.get("Event"))

    return {
        table: f"{address}-{contents(table)}" if len(sharing) > 1 else address
        for address, sharing in by_address.items()
        for table in sharing
    }


class SiteOptions(NamedTuple):
    """The options with which a site was published.

    index.html stores them as a JSON list, so the order of the fields must not change. The workbench reads them in
    order to publish again with the same options. `stamp` is the `event_stamp` at the time of publishing.
    """

    title: str | None = None
    theme: str = "colour"
    tiebreaks: list[str] | None = None
    system: str | None = None
    stamp: str = ""
    language: str | None = None


def event_stamp(event: EventState) -> str:
    """Return a hash of everything that a site shows of an event. If the hash changes, the site is out of date."""
    return short_digest(event.plan, [contents_of(table.shown) for table in event.tables])


class _Section(NamedTuple):
    """The heading under which index.html lists the tables of one round. `id` is the anchor for links to it."""

    id: str
    title: str


class _PlayerResults(NamedTuple):
    """What a player's page shows for one group."""

    ranked: GroupRanking
    row: RankingRow
    # Each game, bye or missed round, with its contribution to each tie-break, or None if it contributes nothing.
    lines: list[tuple[ScorecardEntry, list[Contribution | None]]]
    # The English texts of the footnotes to those contributions.
    footnotes: list[str]
    # Sentences that explain the player's ties with the players directly above and below.
    tie_explanations: list[str]


def _player_results(
    ranked: GroupRanking, row: RankingRow, tie_explanations: list[str], coming: list[ScorecardEntry]
) -> _PlayerResults:
    """Combine a player's scorecard with the games that do not count and with the `coming` rounds."""
    # Equal entries can occur twice on a scorecard, so entries are looked up by identity.
    by_tiebreak = [{id(part.entry): part for part in parts} for parts in row.contributions.values()]
    # If a player's only game in a round does not count or has no result yet, the scorecard has an absence for that
    # round. The page shows the game in place of the absence, with the contributions of the absence.
    extra = row.uncounted + coming
    missed = {entry.round for entry in row.scorecard if entry.kind == "absent"}
    replacements = {entry.round: entry for entry in extra if entry.round in missed}
    others = [entry for entry in extra if replacements.get(entry.round) is not entry]
    lines = []
    for entry in sort_entries(row.scorecard + others):
        shown = replacements.get(entry.round, entry) if entry.kind == "absent" else entry
        lines.append((shown, [parts.get(id(entry)) for parts in by_tiebreak]))
    footnotes = [part.note for _, parts in lines for part in parts if part and part.note]
    return _PlayerResults(ranked, row, lines, list(dict.fromkeys(footnotes)), tie_explanations)


def _coming_entries(event: EventState) -> dict[str, list[ScorecardEntry]]:
    """Return each player's games and byes that are still to come, and the future rounds that the player will miss."""
    coming = entries_by_player([table for table in event.tables if table.is_coming])
    begun = max((table.round_number for table in event.counted), default=0)
    busy = {(table.round_number, name) for table in event.tables for name in table.pair}
    for entrant in event.plan.players:
        rounds = (
            number for number in entrant.absent if number > begun and (number, entrant.name) not in busy
        )
        coming[entrant.name] += [ScorecardEntry(Round(number), "absent") for number in rounds]
    return coming


class Site:
    """The site of a ranked event. Its methods return texts by their paths within the site, in the current language."""

    def __init__(self, ranking: Ranking, edition: SiteOptions) -> None:
        self.ranking = ranking
        self.edition = edition
        self.title = edition.title or ranking.event.title or Phrase("Tournament")
        self.style = DiagramStyle(find_theme(edition.theme))
        self.has_rounds = ranking.event.has_real_rounds
        # Each of these games and byes gets a page.
        self.tables = ranking.event.past_tables
        self.addresses = _assign_addresses(self.tables)
        self.sections = [
            (section, list(tables)) for section, tables in groupby(self.tables, self._section_of)
        ]
        self.agn_texts = {}
        for table in self.tables:
            # A record that could not be read completely cannot be written, and is not offered for download.
            with suppress(WriteError):
                self.agn_texts[table] = dumps(table.shown)

    def _section_of(self, table: Table) -> _Section:
        # Tables without a round are sorted last. If the first table has no round, no table has one.
        if not (self.has_rounds and self.tables[0].round):
            return _Section("games", Phrase("All games"))
        if table.round:
            return _Section(f"round-{table.round.number}", str(table.round))
        return _Section("no-round", Phrase("Without a round"))

    def _fill(self, template: str, root: str, **values: Any) -> str:
        """Fill one of the site's templates. `root` is the path from the page to the site's folder, such as `../`."""
        return fill_template(
            template,
            site=self,
            ranking=self.ranking,
            theme=self.style.theme,
            root=root,
            game_link=lambda table: f"{root}{self.addresses[table]}.html",
            player_link=lambda name: root + player_page(name),
            summarise_result=lambda table: summarise_result(table.shown, table.report),
            why_not_counted=why_not_counted,
            details=event_details(self.ranking.event.plan),
            figure=crosstable.figure,
            tiebreaks=TIEBREAKS,
            **values,
        )

    def game_files(self) -> Iterator[dict[str, str]]:
        """Yield the files of each game or bye: its page, and its record in AGN if that can be written."""
        padded = [None, *self.tables, None]
        for index, table in enumerate(self.tables):
            record, address = table.shown, self.addresses[table]
            download = {f"{address}.agn": self.agn_texts[table]} if table in self.agn_texts else {}
            game = game_values(record, table.report, self.style if record.plies else None)
            page = self._fill(
                "game.html",
                "../",
                table=table,
                key=moves_key(table),
                section=self._section_of(table),
                previous=padded[index],
                next=padded[index + 2],
                download=f"../{address}.agn" if download else "",
                title=game["title"],
                games=[game],
            )
            yield {f"{address}.html": page} | download

    def event_files(self) -> dict[str, str]:
        """Return all the other files: the players' pages, index.html and the two downloads."""
        return self._player_pages() | {
            INDEX: self._index_page(),
            "games.agn": "\n".join(self.agn_texts.values()),
            # Excel needs the byte-order mark to recognise UTF-8.
            "standings.csv": "\ufeff" + Standings(self.ranking).as_csv(),
        }

    def _player_pages(self) -> dict[str, str]:
        # A player who reaches the finals is in two groups.
        by_player: dict[str, list[_PlayerResults]] = defaultdict(list)
        coming = _coming_entries(self.ranking.event)
        for ranked in self.ranking.groups:
            ties: dict[str, list[str]] = defaultdict(list)
            for explanation in crosstable.explain_ties(ranked):
                for name in explanation.players:
                    ties[name].append(explanation.text)
            for row in ranked.rows:
                by_player[row.player].append(
                    _player_results(ranked, row, ties[row.player], coming[row.player])
                )
        return {
            player_page(name): self._fill("player.html", "../", name=name, results=results)
            for name, results in by_player.items()
        }

    def _index_page(self) -> str:
        ranking, event = self.ranking, self.ranking.event
        groups = [ranked for ranked in ranking.groups if ranked.tables]
        grids = [(ranked, crosstable.make_crosstable(ranked, ranking.system)) for ranked in groups]
        # The current or next round is shown first. Any earlier round in this list has only postponed games.
        begun = max(
            (game.round for game in event.games if game.round and game.kind == "played"), default=Round(0)
        )
        open_rounds = {game.round for game in event.pending if game.round}
        coming = sorted(open_rounds, key=lambda round: (round < begun, round))
        return self._fill(
            "index.html",
            "",
            crosstable=crosstable,
            grids=[(ranked, grid) for ranked, grid in grids if len(grid.headings) <= crosstable.MOST_COLUMNS],
            coming=[(round, *games_and_byes(event.of_round(round))) for round in coming],
        )
