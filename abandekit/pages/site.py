"""The files of an event's site, which links only to its own files and so works from a folder.

Each address comes from what its page is about, so it lasts while other pages come and go.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from abandekit.drawing.headings import outcome_of
from abandekit.drawing.scene import Style
from abandekit.drawing.themes import find_theme
from abandekit.pages.page import fill_template
from abandekit.pages.viewer import heading_values, viewer_values
from abandekit.records.problem import for_readers
from abandekit.records.record import contents_of
from abandekit.records.rounds import name_key
from abandekit.storing.writing import dumps
from abandekit.support.errors import WriteError
from abandekit.support.names import words
from abandekit.support.wording import Phrase
from abandekit.tournament.event import Event
from abandekit.tournament.game import TELLING_PLIES, Game, by_round
from abandekit.tournament.pairing import games_and_byes
from abandekit.tournament.ranking import Placing, Ranking, Table
from abandekit.tournament.standings import Standings
from abandekit.tournament.tables import (
    MOST_COLUMNS,
    best_of_categories,
    crosstable,
    figure,
    figures,
    missing,
    reasons,
    result_sign,
    state_of_play,
    system_name,
    tiebreak_columns,
    tiebreak_order,
)
from abandekit.tournament.tiebreaks import TIEBREAKS, Outing, Term, in_order
from abandekit.validation.report import first_error, validate

_LONGEST_SLUG = 60
INDEX = "index.html"


def _digest(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:8]


def _slug(*texts: str) -> str:
    """The readable part of a file's name. Only ASCII letters and digits of what a user typed reach it."""
    readable = [word for text in texts for word in words(text) if word.isascii()]
    return "-".join(readable)[:_LONGEST_SLUG].strip("-")


def player_address(name: str) -> str:
    return "players/" + f"{_slug(name)}-{_digest(name)}".lstrip("-")


def moves_key(game: Game) -> str:
    """What finds a game again after its round or a player's name was corrected."""
    return _digest(*game.moves) if len(game.moves) >= TELLING_PLIES else ""


def by_pairing(game: Game, names: Mapping[str, str]) -> str:
    """A game's address, from its round and players alone, so that mending a move or a result leaves it.

    `names` are the new ones of players who were renamed.
    """
    number, name, part = game.round_tag
    when = f"r{number}" if number is not None else name or game.record.tags.get("Date", "")
    players = [names.get(own, own) for own in (game.players.get(side, "") for side in ("White", "Black"))]
    return "games/" + f"{_slug(when, part, *players)}-{_digest(name_key(when), part, *players)}".lstrip("-")


def game_addresses(games: list[Game]) -> dict[Game, str]:
    """Each game's address, without an extension. Games of one pairing are told apart by their contents."""
    alike: dict[str, list[Game]] = defaultdict(list)
    for game in games:
        if not game.repeats:
            alike[by_pairing(game, {})].append(game)

    def by_contents(game: Game) -> str:
        return _digest(*game.moves, game.report.result, game.record.tags.get("Event"))

    addresses: dict[Game, str] = {}
    for address, own in alike.items():
        addresses |= {game: f"{address}-{by_contents(game)}" if len(own) > 1 else address for game in own}
    for game in games:
        if game.repeats:
            addresses[game] = f"{addresses[game.repeats]}-copy-{by_contents(game)}"
    return addresses


class Edition(NamedTuple):
    """What a site was asked for, and a digest of the event as it then was. Its first page keeps this."""

    title: str | None = None
    theme: str = "colour"
    tiebreaks: list[str] | None = None
    system: str | None = None
    stamp: str = ""
    language: str | None = None


def stamp_of(event: Event) -> str:
    """A digest that changes with whatever a site shows of an event."""
    return _digest(event.plan, [contents_of(game.record) for game in event.games + event.coming])


class _Section(NamedTuple):
    """The games of one round."""

    id: str
    title: str
    games: list[Game]


class _History(NamedTuple):
    """A player's rounds in one table, each with its term of every tie-break. `notes` explain some terms."""

    table: Table
    placing: Placing
    rows: list[tuple[Outing, list[Term | None]]]
    notes: list[str]
    reasons: list[str]


def _why_not_counted(game: Game) -> str:
    """Why a game does not count, in words for visitors, who know nothing of the director's files."""
    if game.is_spare:
        return Phrase("it is a second record of a game that counts")
    if game.left_out == "invalid":
        return Phrase("the record has an error: {why}", why=for_readers(first_error(game.report)))
    return game.why


def _history(ranking: Ranking, table: Table, placing: Placing, why: list[str]) -> _History:
    terms = [{id(term.outing): term for term in placing.terms[name]} for name in ranking.tiebreaks]
    # A round whose only game does not count, or has no result yet, is reckoned as one that the player missed.
    coming = [
        Outing(game.round, game.kind, game.opponent(side), side, game=game)
        for game in ranking.event.pending
        for side, name in game.players.items()
        if name == placing.player
    ]
    uncounted = {outing.round: outing for outing in placing.uncounted + coming}
    missed = {outing.round for outing in placing.outings if outing.kind == "absent"}
    others = [
        outing
        for outing in placing.uncounted + coming
        if outing.round not in missed or uncounted[outing.round] is not outing
    ]
    rows = [
        (
            uncounted.get(outing.round, outing) if outing.kind == "absent" else outing,
            [own.get(id(outing)) for own in terms],
        )
        for outing in in_order(placing.outings + others)
    ]
    notes = [term.note for _, own in rows for term in own if term and term.note]
    return _History(table, placing, rows, list(dict.fromkeys(notes)), why)


class Site:
    def __init__(self, ranking: Ranking, edition: Edition) -> None:
        self.ranking = ranking
        self.edition = edition
        self.title = edition.title or ranking.event.title or Phrase("Tournament")
        self.style = Style(find_theme(edition.theme))
        self.has_rounds = ranking.event.has_true_rounds
        self.games = by_round(ranking.event.games)
        self.addresses = game_addresses(self.games)
        self.sections = [
            _Section(*self._section_of(games[0]), games)
            for games in (list(own) for _, own in groupby(self.games, self._section_of))
        ]
        self.texts = {}
        for game in self.games:
            # A record that lost text in reading is not offered as if it were whole.
            with suppress(WriteError):
                self.texts[game] = dumps(game.shown)

    def _section_of(self, game: Game) -> tuple[str, str]:
        if not self.has_rounds or not any(other.round for other in self.games[:1]):
            return "games", Phrase("All games")
        return (
            (f"round-{game.round.number}", str(game.round))
            if game.round
            else ("no-round", Phrase("Without a round"))
        )

    def _page(self, template: str, root: str, **values: Any) -> str:
        """Fill one of the site's templates. `root` leads from the page to the site's folder."""
        return fill_template(
            template,
            site=self,
            ranking=self.ranking,
            theme=self.style.theme,
            root=root,
            game_link=lambda game: f"{root}{self.addresses[game]}.html",
            player_link=lambda name: f"{root}{player_address(name)}.html",
            outcome_of=lambda game: outcome_of(game.record, game.report),
            why_not_counted=_why_not_counted,
            result_sign=result_sign,
            figure=figure,
            tiebreaks=TIEBREAKS,
            **values,
        )

    def game_files(self) -> Iterator[dict[str, str]]:
        """For each game, its page and its record."""
        firsts = [game for game in self.games if not game.repeats]
        following = dict(pairwise(firsts))
        preceding = {later: earlier for earlier, later in following.items()}
        for game in self.games:
            record, address = game.shown, self.addresses[game]
            page = self._page(
                "game.html",
                "../",
                game=game,
                key=moves_key(game),
                section=self._section_of(game),
                previous=preceding.get(game.repeats or game),
                next=following.get(game.repeats or game),
                download=f"../{address}.agn" if game in self.texts else "",
                moves=viewer_values(
                    record, game.report if record.plies == game.record.plies else validate(record), self.style
                )
                if record.plies
                else None,
                **heading_values(record, game.report),
            )
            yield {f"{address}.html": page} | (
                {f"{address}.agn": self.texts[game]} if game in self.texts else {}
            )

    def event_files(self) -> dict[str, str]:
        histories: dict[str, list[_History]] = {}
        for table in self.ranking.tables:
            why: dict[str, list[str]] = defaultdict(list)
            for reason in reasons(table):
                for name in reason.players:
                    why[name].append(reason.text)
            for placing in table.placings:
                history = _history(self.ranking, table, placing, why[placing.player])
                histories.setdefault(placing.player, []).append(history)
        files = {
            f"{player_address(name)}.html": self._page("player.html", "../", name=name, histories=own)
            for name, own in histories.items()
        }
        tables = self.ranking.tables
        grids = [(table, crosstable(table, self.ranking.system)) for table in tables if table.group.games]
        event = self.ranking.event
        coming = sorted({game.round for game in event.pending if game.round})
        files[INDEX] = self._page(
            "index.html",
            "",
            tables=tables,
            grids=[(table, grid) for table, grid in grids if len(grid.headings) <= MOST_COLUMNS],
            columns=tiebreak_columns(self.ranking),
            coming=[(round, *games_and_byes(event, round.number)) for round in coming],
            missing=list(missing(self.ranking)),
            state=state_of_play(self.ranking),
            system=system_name(self.ranking.system),
            reasons=reasons,
            order=tiebreak_order(self.ranking),
            best_of=lambda table: best_of_categories(self.ranking, table),
            figures=lambda placing: figures(self.ranking, placing),
        )
        files["games.agn"] = "\n".join(text for game, text in self.texts.items() if not game.is_spare)
        files["standings.csv"] = "\ufeff" + Standings(self.ranking).as_csv()
        return files
