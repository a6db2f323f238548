"""Putting the players of an event in order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from abandekit.formats.plan import parse_tiebreaks
from abandekit.records.rounds import Round
from abandekit.tournament.guessing import Group
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table
from abandekit.tournament.tiebreaks import (
    TERMS,
    Outing,
    Scorecards,
    Term,
    by_direct_encounter,
    direct_terms,
    grouped,
    outings_by_player,
    scorecards_of,
    total,
)
from abandekit.tournament.warnings import Gap, gaps, upset_by_final, warnings_about

DEFAULT_TIEBREAKS = {
    "round-robin": ["direct", "wins", "sonneborn-berger", "score-difference"],
    "swiss": ["buchholz-cut1", "buchholz", "sonneborn-berger", "score-difference"],
}


class Parting(NamedTuple):
    """The tie-break that parted some tied players, and their values. Direct encounter can be applied again."""

    tiebreak: str
    values: dict[str, float]
    is_repeated: bool


class Placing(NamedTuple):
    """One player's place in a ranking. `terms` are what each tie-break adds up.

    `parting` is what put the player below the one above, if they have the same points but not the same rank.
    """

    rank: int
    player: str
    points: float
    outings: list[Outing]
    uncounted: list[Outing]
    terms: dict[str, list[Term]]
    parting: Parting | None

    @property
    def tiebreaks(self) -> dict[str, float]:
        return {name: total(terms) for name, terms in self.terms.items()}

    @property
    def tally(self) -> tuple[int, int, int]:
        """The wins, draws and losses. A round without opponent or points is no loss."""
        points = [outing.points for outing in self.outings if outing.points or outing.opponent]
        return points.count(1), points.count(0.5), points.count(0)


class GroupRanking(NamedTuple):
    group: Group
    games: list[Table]
    placings: list[Placing]


@dataclass
class Ranking:
    event: EventState
    tiebreaks: list[str]
    groups: list[GroupRanking]
    warnings: list[str]
    # The round after which this is the ranking, if one was asked for.
    after: Round | None
    gaps: list[Gap]

    @property
    def system(self) -> str:
        return self.event.plan.system

    @property
    def is_final(self) -> bool:
        """Whether all the rounds that are planned have all their results."""
        event = self.event
        return 0 < event.planned_rounds <= event.last_round and not (
            event.pending or event.faulty or self.gaps
        )


def rank(
    whole: EventState, tiebreaks: Iterable[str] | str | None = None, round: int | str | None = None
) -> Ranking:
    """The ranking after a round, or now. The tie-breaks are those given, or the plan's, or those usual for its system."""
    plan = whole.plan
    order = plan.tiebreaks if tiebreaks is None else parse_tiebreaks(tiebreaks)
    names = DEFAULT_TIEBREAKS["swiss" if plan.is_swiss else "round-robin"] if order is None else list(order)
    after = None if round is None else whole.find_round(round)
    event = whole.up_to(after) if after else whole
    warnings = warnings_about(event)
    if after and (roundless := sum(game.round is None for game in whole.games)):
        warnings.append(f"{roundless} of the games name no round, so they are not among those up to {after}")
    if not plan.is_swiss and any(name.startswith("buchholz") for name in names):
        warnings.append(
            "Buchholz parts nobody in a round robin, as all have the same opponents; choose another tie-break"
        )
    groups = [
        GroupRanking(own, event.games_of(own), placings(event, own, names))
        for own in event.groups
        if own.players
    ]
    for _, games, own in groups:
        warnings += upset_by_final(games, [placing.player for placing in own if placing.rank == 1])
    return Ranking(event, list(names), groups, warnings, after, list(gaps(event)))


class _Sorter:
    """Parts tied players, and keeps the terms of each tie-break."""

    def __init__(self, cards: Scorecards, tiebreaks: Sequence[str]) -> None:
        self.cards = cards
        self.terms: dict[str, dict[str, list[Term]]] = {
            name: {player: TERMS[name](cards, player) for player in cards.points}
            if name in TERMS
            else defaultdict(list)
            for name in tiebreaks
        }

    def ties(
        self, tied: list[str], tiebreaks: Sequence[str], above: Parting | None, is_repeated: bool = False
    ) -> Iterator[tuple[list[str], Parting | None]]:
        """Those whom no tie-break parts, from the best, each with what parts them from those `above`."""
        if len(tied) == 1 or not tiebreaks:
            yield tied, above
            return
        name, is_direct = tiebreaks[0], tiebreaks[0] == "direct"
        terms = direct_terms(self.cards, tied) if is_direct else self.terms[name]
        if is_direct and not is_repeated:
            self.terms[name] |= terms
        parting = Parting(name, {player: total(terms[player]) for player in tied}, is_repeated)
        parts = by_direct_encounter(self.cards, terms) if is_direct else grouped(tied, parting.values)
        # Direct encounter is applied again among those who are still tied, for as long as it parts any.
        again = is_direct and len(parts) > 1
        for index, part in enumerate(parts):
            yield from self.ties(
                part, tiebreaks if again else tiebreaks[1:], parting if index else above, again
            )


def placings(event: EventState, group: Group, tiebreaks: Sequence[str]) -> list[Placing]:
    """A group's players in order. Those whom no tie-break parts share a rank."""
    games = event.games_of(group)
    cards = scorecards_of(group, games, event.plan.is_swiss)
    sorter = _Sorter(cards, tiebreaks)
    uncounted = outings_by_player(group, [game for game in games if not game.counts])
    level = grouped(list(cards.points), cards.points)
    result: list[Placing] = []
    for tied, parting in [tie for players in level for tie in sorter.ties(players, tiebreaks, None)]:
        place = len(result) + 1
        for player in tied:
            terms = {name: sorter.terms[name][player] for name in tiebreaks}
            own = cards.points[player], cards.outings[player], uncounted[player], terms
            result.append(Placing(place, player, *own, parting if player == tied[0] else None))
    return result
