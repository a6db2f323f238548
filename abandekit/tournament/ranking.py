"""Putting the players of an event in order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from abandekit.formats.plan import Plan, parse_system, parse_tiebreaks
from abandekit.records.record import Record
from abandekit.records.rounds import Round
from abandekit.support.wording import Message
from abandekit.tournament.doubts import (
    Gap,
    breaches_of_swiss,
    doubts,
    gap_warning,
    gaps,
    missing_games,
    upset_by_final,
)
from abandekit.tournament.event import Event, Group, gather
from abandekit.tournament.tiebreaks import (
    TERMS,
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


class Parting(NamedTuple):
    """The tie-break that parted some tied players, and their values. Direct encounter can be applied again."""

    tiebreak: str
    values: dict[str, float]
    is_repeated: bool


class Placing(NamedTuple):
    """One player's place in a table. `terms` are what each tie-break adds up.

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
    gaps: list[Gap]

    @property
    def is_swiss(self) -> bool:
        return self.system == "swiss"

    @property
    def rounds(self) -> int:
        """How many rounds the event is to have, or 0 if that is not known."""
        plan = self.event.plan
        if plan.rounds or self.is_swiss or not plan.players:
            return plan.rounds
        return _rounds_of_all_against_all(plan, self.system)

    @property
    def is_final(self) -> bool:
        """Whether all the rounds that are stated have all their results."""
        event = self.event
        return 0 < self.rounds <= event.last_round and not (event.pending or event.lacking or self.gaps)


def rank(
    records: Iterable[Record],
    plan: Plan,
    tiebreaks: Iterable[str] | str | None = None,
    system: str | None = None,
    round: int | str | None = None,
) -> Ranking:
    """The ranking by what is given here, or else stated in the plan, or else guessed."""
    order = plan.tiebreaks if tiebreaks is None else parse_tiebreaks(tiebreaks)
    system = parse_system(system) if system else plan.system
    whole = gather(records, plan)
    after = None if round is None else whole.find_round(round)
    event = whole.up_to(after) if after else whole
    warnings = list(doubts(event))
    if after and (roundless := sum(game.round is None for game in whole.games)):
        code = "{roundless} of the games name no round, so they are not among those up to {after}"
        warnings.append(Message(code, roundless=roundless, after=after))
    if not system:
        # A final among the groups' winners has no say in this.
        groups = [group for group in whole.groups if not group.are_finals]
        system = "round-robin" if all(group.is_round_robin() for group in groups or whole.groups) else "swiss"
        if system == "round-robin" and not after and not whole.pending:
            warnings += [warning for group in groups for warning in missing_games(group)]
    is_swiss = system == "swiss"
    lost = list(gaps(event, is_swiss))
    warnings += [gap_warning(gap, plan) for gap in lost]
    names = DEFAULT_TIEBREAKS["swiss" if is_swiss else "round-robin"] if order is None else list(order)
    tables = [Table(group, placings(group, names, is_swiss)) for group in event.groups if group.opponents]
    for group, own in tables:
        warnings += breaches_of_swiss(group) if is_swiss else []
        warnings += upset_by_final(group, [placing.player for placing in own if placing.rank == 1])
    if (
        not is_swiss
        and plan.players
        and 0 < plan.rounds < (needed := _rounds_of_all_against_all(plan, system))
    ):
        code = "the event states {rounds} rounds, but its {players} players need {needed} to meet"
        warnings.append(Message(code, rounds=plan.rounds, players=len(plan.players), needed=needed))
    return Ranking(event, system, list(names), tables, warnings, after, lost)


def _rounds_of_all_against_all(plan: Plan, system: str) -> int:
    cycle = len(plan.players) - 1 + len(plan.players) % 2
    return 2 * cycle if system == "double-round-robin" else cycle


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


def placings(group: Group, tiebreaks: Sequence[str], is_swiss: bool) -> list[Placing]:
    """A group's players in order. Those whom no tie-break parts share a rank."""
    rounds = len(group.numbered_rounds) if group.has_true_rounds else 0
    cards = Scorecards(outings_in(group), not is_swiss, rounds)
    sorter, uncounted = _Sorter(cards, tiebreaks), uncounted_in(group)
    level = grouped(list(cards.points) if group.entrants else sorted(cards.points), cards.points)
    result: list[Placing] = []
    for tied, parting in [tie for players in level for tie in sorter.ties(players, tiebreaks, None)]:
        place = len(result) + 1
        for player in tied:
            terms = {name: sorter.terms[name][player] for name in tiebreaks}
            own = cards.points[player], cards.outings[player], uncounted[player], terms
            result.append(Placing(place, player, *own, parting if player == tied[0] else None))
    return result
