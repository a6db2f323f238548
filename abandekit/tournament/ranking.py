"""Sorts the players of an event by their points and then by the tie-breaks.

The result is a `Ranking`, which keeps every detail of the calculation, so that a report or a site can explain it.
Programs get the simpler `Standings` instead.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from abandekit.formats.plan import parse_tiebreaks
from abandekit.records.rounds import Round
from abandekit.support.wording import counted
from abandekit.tournament.guessing import Group
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table
from abandekit.tournament.tiebreaks import (
    CALCULATIONS,
    Contribution,
    ScorecardEntry,
    Scorecards,
    direct_contributions,
    entries_by_player,
    split_by_direct_encounter,
    split_by_value,
    total,
)
from abandekit.tournament.warnings import (
    MissingRecords,
    check_winner_of_final,
    find_missing_records,
    warnings_about,
)

DEFAULT_TIEBREAKS = {
    "round-robin": ["direct", "wins", "sonneborn-berger", "score-difference"],
    "swiss": ["buchholz-cut1", "buchholz", "sonneborn-berger", "score-difference"],
}


class TiebreakDecision(NamedTuple):
    """The tie-break that separated some tied players, with each player's value in that tie-break.

    `is_repeated` is true if direct encounter was applied again, to the players who were still tied after it.
    """

    tiebreak: str
    values: dict[str, float]
    is_repeated: bool


class RankingRow(NamedTuple):
    """One player's row in a ranking."""

    rank: int
    player: str
    points: float
    # The player's games and byes that count, and the rounds that the player missed.
    scorecard: list[ScorecardEntry]
    # The player's games and byes that do not count.
    uncounted: list[ScorecardEntry]
    # For each tie-break, the values that it adds up.
    contributions: dict[str, list[Contribution]]
    # Why the player is ranked below the previous row. It is None if the points differ or the rank is shared.
    decision: TiebreakDecision | None

    @property
    def tiebreaks(self) -> dict[str, float]:
        """The player's value in each tie-break."""
        return {name: total(parts) for name, parts in self.contributions.items()}

    @property
    def tally(self) -> tuple[int, int, int]:
        """The numbers of wins, draws and losses. A round without an opponent and without points is not a loss."""
        points = [entry.points for entry in self.scorecard if entry.points or entry.opponent]
        return points.count(1), points.count(0.5), points.count(0)


class GroupRanking(NamedTuple):
    """The ranking of one group. `tables` are the group's games and byes that have taken place."""

    group: Group
    tables: list[Table]
    rows: list[RankingRow]


@dataclass
class Ranking:
    """The ranking of every group of an event. `tiebreaks` are the names of the tie-breaks, in the order applied."""

    event: EventState
    tiebreaks: list[str]
    groups: list[GroupRanking]
    warnings: list[str]
    # The last round that was counted, if the caller asked for one. `event` then has no later rounds.
    after: Round | None
    missing_records: list[MissingRecords]

    @property
    def system(self) -> str:
        return self.event.plan.system

    @property
    def is_final(self) -> bool:
        """Whether every planned round has been played, and every game has a result that counts."""
        is_incomplete = self.event.pending or self.event.tables_with_problems or self.missing_records
        return 0 < self.event.planned_rounds <= self.event.last_round and not is_incomplete


def rank(
    event: EventState, tiebreaks: Iterable[str] | str | None = None, round: int | str | None = None
) -> Ranking:
    """Rank the players of an event. If `round` is given, count only the games up to the end of that round.

    By default, the tie-breaks are those that the plan states, or else the `DEFAULT_TIEBREAKS` of the system.
    Raise AbandekitError if a tie-break or the round does not exist.
    """
    plan = event.plan
    chosen = plan.tiebreaks if tiebreaks is None else parse_tiebreaks(tiebreaks)
    names = list(DEFAULT_TIEBREAKS["swiss" if plan.is_swiss else "round-robin"] if chosen is None else chosen)
    after = None if round is None else event.find_round(round)
    without_round = sum(table.round is None for table in event.past_tables)
    event = event.up_to(after) if after else event
    missing = list(find_missing_records(event))
    warnings = warnings_about(event, missing)
    if after and without_round:
        warnings.append(
            f"the standings after {after} leave out {counted(without_round, 'game')} without a round"
        )
    if not plan.is_swiss and any(name.startswith("buchholz") for name in names):
        warnings.append(
            "Buchholz breaks no ties in a round robin, because everyone has the same opponents; choose another tie-break"
        )
    groups = [rank_group(event, group, names) for group in event.groups if group.players]
    for ranked in groups:
        warnings += check_winner_of_final(ranked.tables, [row.player for row in ranked.rows if row.rank == 1])
    return Ranking(event, names, groups, warnings, after, missing)


def rank_group(event: EventState, group: Group, tiebreaks: Sequence[str]) -> GroupRanking:
    """Rank the players of one group. Players whom no tie-break separates share a rank."""
    tables = event.past_tables_of(group)
    cards = Scorecards(group, tables, event.plan.is_swiss)
    # The contributions by tie-break and by player. `break_tie` fills in those of direct encounter.
    parts: dict[str, dict[str, list[Contribution]]] = {"direct": defaultdict(list)}
    for name in (name for name in tiebreaks if name != "direct"):
        parts[name] = {player: CALCULATIONS[name](cards, player) for player in cards.points}

    def break_tie(
        tied: list[str], names: Sequence[str], above: TiebreakDecision | None, is_repeated: bool = False
    ) -> Iterator[tuple[list[str], TiebreakDecision | None]]:
        """Apply the tie-breaks `names` in turn, and yield the players of each resulting rank, the best rank first.

        Each rank comes with the decision that put it below the previous rank. For the first rank, that is `above`.
        """
        if len(tied) == 1 or not names:
            yield tied, above
            return
        name, is_direct = names[0], names[0] == "direct"
        used = direct_contributions(cards, tied) if is_direct else parts[name]
        if is_direct and not is_repeated:
            parts[name] |= used
        decision = TiebreakDecision(name, {player: total(used[player]) for player in tied}, is_repeated)
        subsets = split_by_direct_encounter(cards, used) if is_direct else split_by_value(decision.values)
        # Direct encounter is applied again to the players who are still tied, until it separates nobody.
        again = is_direct and len(subsets) > 1
        for index, subset in enumerate(subsets):
            yield from break_tie(subset, names if again else names[1:], decision if index else above, again)

    uncounted = entries_by_player([table for table in tables if not table.counts])
    rows: list[RankingRow] = []
    for equal_points in split_by_value(cards.points):
        for players, decision in break_tie(equal_points, tiebreaks, None):
            place = len(rows) + 1
            for player in players:
                results = cards.points[player], cards.entries[player], uncounted[player]
                contributions = {name: parts[name][player] for name in tiebreaks}
                rows.append(RankingRow(place, player, *results, contributions, decision))
                # The other players of this rank are level with the row above them.
                decision = None
    return GroupRanking(group, tables, rows)
