"""Putting the players of an event in order."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from abandekit.records.record import Record
from abandekit.records.rounds import Round
from abandekit.support.errors import choice
from abandekit.support.wording import Message
from abandekit.tournament.doubts import doubts, missing_games, upset_by_final
from abandekit.tournament.event import Event, Group, gather
from abandekit.tournament.tiebreaks import (
    TERMS,
    TIEBREAKS,
    Outing,
    Scorecards,
    Term,
    by_direct_encounter,
    direct_terms,
    grouped,
    outings_in,
    total,
    uncounted_in,
)

DEFAULT_TIEBREAKS = {
    "round-robin": ["direct", "wins", "sonneborn-berger", "score-difference"],
    "swiss": ["buchholz-cut1", "buchholz", "sonneborn-berger", "score-difference"],
}


class Placing(NamedTuple):
    """One player's place in a table. `terms` are what each tie-break adds up."""

    rank: int
    player: str
    points: float
    outings: list[Outing]
    uncounted: list[Outing]
    terms: dict[str, list[Term]]

    @property
    def tiebreaks(self) -> dict[str, float]:
        return {name: total(terms) for name, terms in self.terms.items()}

    @property
    def tally(self) -> tuple[int, int, int]:
        """The wins, draws and losses. A round without opponent or points is no loss."""
        points = [outing.points for outing in self.outings if outing.points or outing.opponent]
        return points.count(1), points.count(0.5), points.count(0)


class Table(NamedTuple):
    group: Group
    placings: list[Placing]


@dataclass
class Ranking:
    event: Event
    system: str
    tiebreaks: list[str]
    tables: list[Table]
    warnings: list[str]
    # The round after which this is the ranking, if one was asked for.
    after: Round | None


def rank(
    records: Iterable[Record],
    tiebreaks: Iterable[str] | str | None,
    system: str | None,
    round: int | str | None,
) -> Ranking:
    order = None if tiebreaks is None else _parse_tiebreaks(tiebreaks)
    system = system and choice("the system", system, *DEFAULT_TIEBREAKS)
    whole = gather(records)
    after = None if round is None else whole.find_round(round)
    event = whole.up_to(after) if after else whole
    warnings = list(doubts(event))
    if after and (roundless := sum(game.round is None for game in whole.games)):
        code = "{roundless} of the games name no round, so they are not among those up to {after}"
        warnings.append(Message(code, roundless=roundless, after=after))
    if not system:
        # A final among the groups' winners has no say in this.
        groups = [group for group in whole.groups if not all(game.is_in_named_round for game in group.games)]
        system = "round-robin" if all(group.is_round_robin() for group in groups or whole.groups) else "swiss"
        if system == "round-robin" and not after:
            warnings += [warning for group in groups for warning in missing_games(group)]
    order = DEFAULT_TIEBREAKS[system] if order is None else order
    tables = [
        Table(group, _placings(group, order, system == "round-robin"))
        for group in event.groups
        if group.opponents
    ]
    for group, placings in tables:
        warnings += upset_by_final(group, [placing.player for placing in placings if placing.rank == 1])
    return Ranking(event, system, list(order), tables, warnings, after)


def _parse_tiebreaks(names: Iterable[str] | str) -> list[str]:
    stripped = (name.strip() for name in (names.split(",") if isinstance(names, str) else names))
    return list(dict.fromkeys(choice("a tie-break", name, *TIEBREAKS) for name in stripped if name))


def _placings(group: Group, tiebreaks: list[str], is_round_robin: bool) -> list[Placing]:
    """A group's players in order. Those whom no tie-break parts share a rank."""
    cards = Scorecards(
        outings_in(group), is_round_robin, len(group.numbered_rounds) if group.has_true_rounds else 0
    )
    ties = grouped(sorted(cards.points), cards.points)
    terms: dict[str, dict[str, list[Term]]] = {}
    for name in tiebreaks:
        if name == "direct":
            terms[name] = {player: own for tied in ties for player, own in direct_terms(cards, tied).items()}
            ties = [part for tied in ties for part in by_direct_encounter(cards, tied)]
        else:
            terms[name] = {player: TERMS[name](cards, player) for player in cards.points}
            values = {player: total(own) for player, own in terms[name].items()}
            ties = [part for tied in ties for part in grouped(tied, values)]
    uncounted = uncounted_in(group)
    placings: list[Placing] = []
    for tied in ties:
        place = len(placings) + 1
        for player in tied:
            own_terms = {name: terms[name][player] for name in tiebreaks}
            placings.append(
                Placing(
                    place, player, cards.points[player], cards.outings[player], uncounted[player], own_terms
                )
            )
    return placings
