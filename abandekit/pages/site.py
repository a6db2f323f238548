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
from abandekit.pages.event_details import event_details
from abandekit.pages.page import fill_template
from abandekit.pages.viewer import heading_values, viewer_values
from abandekit.records.identity import TELLING_PLIES
from abandekit.records.record import contents_of
from abandekit.records.rounds import Round, name_key
from abandekit.storing.writing import dumps
from abandekit.support.errors import WriteError
from abandekit.support.names import words
from abandekit.support.wording import Phrase
from abandekit.tournament.crosstable import (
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
from abandekit.tournament.left_out import why_not_counted
from abandekit.tournament.pairing import games_and_byes
from abandekit.tournament.ranking import GroupRanking, Placing, Ranking
from abandekit.tournament.standings import Standings
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table
from abandekit.tournament.tiebreaks import TIEBREAKS, Outing, Term, in_order, outing_at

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


def _written_moves(game: Table) -> list[str]:
    return [ply.move.text for ply in game.main.record.plies]


def moves_key(game: Table) -> str:
    """What finds a game again after its round or a player's name was corrected."""
    return _digest(*moves) if len(moves := _written_moves(game)) >= TELLING_PLIES else ""


def by_pairing(game: Table, names: Mapping[str, str]) -> str:
    """A game's address, from its round and players alone, so that mending a move or a result leaves it.

    `names` are the new ones of players who were renamed.
    """
    number, name, part = game.round_tag
    when = f"r{number}" if number is not None else name or game.main.record.tags.get("Date", "")
    players = [names.get(own, own) for own in (game.players.get(side, "") for side in ("White", "Black"))]
    return "games/" + f"{_slug(when, part, *players)}-{_digest(name_key(when), part, *players)}".lstrip("-")


def game_addresses(games: list[Table]) -> dict[Table, str]:
    """Each game's address, without an extension. Games of one pairing are told apart by their contents."""
    alike: dict[str, list[Table]] = defaultdict(list)
    for game in games:
        alike[by_pairing(game, {})].append(game)

    def by_contents(game: Table) -> str:
        return _digest(*_written_moves(game), game.report.result, game.main.record.tags.get("Event"))

    addresses: dict[Table, str] = {}
    for address, own in alike.items():
        addresses |= {game: f"{address}-{by_contents(game)}" if len(own) > 1 else address for game in own}
    return addresses


class Edition(NamedTuple):
    """What a site was asked for, and a digest of the event as it then was. Its first page keeps this."""

    title: str | None = None
    theme: str = "colour"
    tiebreaks: list[str] | None = None
    system: str | None = None
    stamp: str = ""
    language: str | None = None


def stamp_of(event: EventState) -> str:
    """A digest that changes with whatever a site shows of an event."""
    return _digest(event.plan, [contents_of(table.shown) for table in event.tables])


class _Section(NamedTuple):
    """The games of one round."""

    id: str
    title: str
    games: list[Table]


class _History(NamedTuple):
    """A player's rounds in one group, each with its term of every tie-break. `notes` explain some terms."""

    ranked: GroupRanking
    placing: Placing
    rows: list[tuple[Outing, list[Term | None]]]
    notes: list[str]
    reasons: list[str]


def _history(
    ranking: Ranking, ranked: GroupRanking, placing: Placing, why: list[str], coming: list[Outing]
) -> _History:
    terms = [{id(term.outing): term for term in placing.terms[name]} for name in ranking.tiebreaks]
    # A round whose only game does not count, or has no result yet, is reckoned as one that the player missed.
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
    return _History(ranked, placing, rows, list(dict.fromkeys(notes)), why)


def _coming_rounds(event: EventState) -> dict[str, list[Outing]]:
    """Each player's games and byes that are still to come, and the rounds ahead that the player will miss."""
    coming: dict[str, list[Outing]] = defaultdict(list)
    for table in (table for table in event.tables if table.is_coming):
        for side, name in table.players.items():
            coming[name].append(outing_at(table, side))
    begun = max((game.round_number for game in event.counted), default=0)
    seats = {(table.round_number, name) for table in event.tables for name in table.pair}
    for own in event.plan.players:
        rounds = (number for number in own.absent if number > begun and (number, own.name) not in seats)
        coming[own.name] += [Outing(Round(number), "absent") for number in rounds]
    return coming


class Site:
    def __init__(self, ranking: Ranking, edition: Edition) -> None:
        self.ranking = ranking
        self.edition = edition
        self.title = edition.title or ranking.event.title or Phrase("Tournament")
        self.style = Style(find_theme(edition.theme))
        self.has_rounds = ranking.event.has_true_rounds
        self.games = ranking.event.games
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

    def _section_of(self, game: Table) -> tuple[str, str]:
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
            outcome_of=lambda game: outcome_of(game.shown, game.report),
            why_not_counted=why_not_counted,
            details=event_details(self.ranking.event.plan),
            result_sign=result_sign,
            figure=figure,
            tiebreaks=TIEBREAKS,
            **values,
        )

    def game_files(self) -> Iterator[dict[str, str]]:
        """For each game, its page and its record."""
        following = dict(pairwise(self.games))
        preceding = {later: earlier for earlier, later in following.items()}
        for game in self.games:
            record, address = game.shown, self.addresses[game]
            page = self._page(
                "game.html",
                "../",
                game=game,
                key=moves_key(game),
                section=self._section_of(game),
                previous=preceding.get(game),
                next=following.get(game),
                download=f"../{address}.agn" if game in self.texts else "",
                moves=viewer_values(record, game.report, self.style) if record.plies else None,
                **heading_values(record, game.report),
            )
            yield {f"{address}.html": page} | (
                {f"{address}.agn": self.texts[game]} if game in self.texts else {}
            )

    def event_files(self) -> dict[str, str]:
        histories: dict[str, list[_History]] = {}
        event, groups = self.ranking.event, self.ranking.groups
        ahead = _coming_rounds(event)
        for ranked in groups:
            why: dict[str, list[str]] = defaultdict(list)
            for reason in reasons(ranked):
                for name in reason.players:
                    why[name].append(reason.text)
            for placing in ranked.placings:
                history = _history(self.ranking, ranked, placing, why[placing.player], ahead[placing.player])
                histories.setdefault(placing.player, []).append(history)
        files = {
            f"{player_address(name)}.html": self._page("player.html", "../", name=name, histories=own)
            for name, own in histories.items()
        }
        grids = [(ranked, crosstable(ranked, self.ranking.system)) for ranked in groups if ranked.games]
        # The next round comes first. Earlier rounds have postponed games, and later rounds are a season's schedule.
        begun = max(
            (game.round for game in event.games if game.round and game.kind == "played"), default=Round(0)
        )
        coming = sorted(
            {game.round for game in event.pending if game.round}, key=lambda own: (own < begun, own)
        )
        files[INDEX] = self._page(
            "index.html",
            "",
            groups=groups,
            grids=[(ranked, grid) for ranked, grid in grids if len(grid.headings) <= MOST_COLUMNS],
            columns=tiebreak_columns(self.ranking),
            coming=[(round, *games_and_byes(event.of_round(round))) for round in coming],
            missing=list(missing(self.ranking)),
            state=state_of_play(self.ranking),
            system=system_name(self.ranking.system),
            reasons=reasons,
            order=tiebreak_order(self.ranking),
            best_of=lambda ranked: best_of_categories(self.ranking, ranked),
            figures=lambda placing: figures(self.ranking, placing),
        )
        files["games.agn"] = "\n".join(self.texts.values())
        files["standings.csv"] = "\ufeff" + Standings(self.ranking).as_csv()
        return files
