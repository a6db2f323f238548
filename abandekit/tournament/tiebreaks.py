"""The tie-breaks, which order players who have the same number of points.

A player's *scorecard* has one entry for each of the player's games and byes, and for each round that the player
missed. A tie-break gives each entry a *contribution*, and the player's value is the sum of the contributions.
For Buchholz, for example, a game contributes the opponent's points.

Unplayed rounds are treated as FIDE's tie-break regulations treat them. A test compares the results with gacrux.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple

from abandekit.records.rounds import Round
from abandekit.support.wording import Phrase, marked
from abandekit.tournament.guessing import Group
from abandekit.tournament.table import Table


class ScorecardEntry(NamedTuple):
    """One game or bye from one player's point of view, or a round that the player missed.

    `side` is the player's colour. `margin` is the player's final score minus the opponent's final score.
    """

    round: Round | None
    kind: Literal["played", "forfeit", "bye", "absent"]
    opponent: str | None = None
    side: str | None = None
    points: float = 0
    margin: int = 0
    table: Table | None = None


def entries_by_player(tables: list[Table]) -> dict[str, list[ScorecardEntry]]:
    """Return each player's entries for these tables. The dict gives an empty list for any other name."""
    entries = defaultdict(list)
    for table in tables:
        white, black = table.score or (0, 0)
        for side, name in table.players.items():
            margin = white - black if side == "White" else black - white
            points = table.points(side) if table.counts or table.is_coming else 0
            entry = ScorecardEntry(table.round, table.kind, table.opponent(side), side, points, margin, table)
            entries[name].append(entry)
    return entries


def sort_entries(entries: list[ScorecardEntry]) -> list[ScorecardEntry]:
    """Return the entries sorted by round, and within a round by game number. Entries without a round come last."""
    with_round = [entry for entry in entries if entry.round]
    with_round.sort(
        key=lambda entry: (entry.round, entry.table.round_tag.game.zfill(9) if entry.table else "")
    )
    return with_round + [entry for entry in entries if not entry.round]


class Scorecards:
    """The scorecards of one group. They are made from those of the `tables` that count.

    Attributes:
        entries: Each player's entries, in order. A numbered round without a counted table is entered as `absent`,
            unless the player has a game without a round, which might belong to that round.
        points: Each player's points.
        rounds: The number of numbered rounds. If the group has no real rounds, it is the longest scorecard's length.
    """

    def __init__(self, group: Group, tables: list[Table], is_swiss: bool) -> None:
        counted = [table for table in tables if table.counts]
        rounds = {
            table.round for table in counted if table.round and not table.round.name and group.has_real_rounds
        }
        self.entries: dict[str, list[ScorecardEntry]] = {name: [] for name in group.players}
        self.entries |= entries_by_player(counted)
        for name, card in self.entries.items():
            present = {entry.round for entry in card}
            if None not in present:
                card += [ScorecardEntry(round, "absent") for round in rounds - present]
            self.entries[name] = sort_entries(card)
        self.is_swiss = is_swiss
        self.points = {
            name: sum((entry.points for entry in card), 0.0) for name, card in self.entries.items()
        }
        self.rounds = len(rounds) or max(map(len, self.entries.values()), default=0)

    @cached_property
    def adjusted_points(self) -> dict[str, float]:
        """Each player's points as they count in the opponents' tie-breaks.

        In a Swiss, each round after a player's withdrawal counts as a draw, so that the withdrawal does not harm the
        player's earlier opponents.
        """
        adjusted = dict(self.points)
        for name, card in self.entries.items() if self.is_swiss else ():
            last = max(
                (index for index, entry in enumerate(card) if not _chose_not_to_play(entry)), default=-1
            )
            adjusted[name] += sum(0.5 - entry.points for entry in card[last + 1 :] if not entry.opponent)
        return adjusted

    def counts_as_game(self, entry: ScorecardEntry) -> bool:
        """Return whether the tie-breaks treat an entry as a played game. In a round robin, this includes a forfeit."""
        return entry.kind == "played" or (not self.is_swiss and entry.kind == "forfeit")


class Tiebreak(NamedTuple):
    """A tie-break's column heading, full name and explanation. The properties return them in the current language."""

    english_heading: str
    english_title: str
    english_meaning: str

    @property
    def heading(self) -> str:
        return Phrase(self.english_heading)

    @property
    def title(self) -> str:
        return Phrase(self.english_title)

    @property
    def meaning(self) -> str:
        return Phrase(self.english_meaning)


TIEBREAKS = {
    "direct": Tiebreak(
        marked("DE"), marked("Direct encounter"), marked("the points won against the other tied players")
    ),
    "wins": Tiebreak(
        marked("Won"), marked("Wins"), marked("the number of wins, including wins without play")
    ),
    "buchholz": Tiebreak(marked("BH"), marked("Buchholz"), marked("the sum of the opponents' points")),
    "buchholz-cut1": Tiebreak(
        marked("BH-C1"),
        marked("Buchholz cut 1"),
        marked("the sum of the opponents' points, leaving out a missed round, or else the lowest value"),
    ),
    "sonneborn-berger": Tiebreak(
        marked("SB"),
        marked("Sonneborn-Berger"),
        marked("each opponent's points times the points won against them"),
    ),
    "score-difference": Tiebreak(
        marked("Diff"),
        marked("Score difference"),
        marked("the player's final scores minus the opponents' final scores, where these are known"),
    ),
}
_FORFEIT_NOTE = marked(
    "For a forfeited game, the player's own points are used, but no more than the opponent's points."
)
_BYE_NOTE = marked(
    "For a round without an opponent, the player's own points are used, but no more than half the number of rounds."
)
_WITHDRAWAL_NOTE = marked("The rounds after this opponent's last game count as draws.")
_AVERAGE_NOTE = marked("Several games against one opponent count as their average.")


class Contribution(NamedTuple):
    """The value that one scorecard entry adds to a tie-break.

    `note` is the English text of a footnote that explains an unusual value. `is_cut` marks the value that
    Buchholz cut 1 leaves out.
    """

    entry: ScorecardEntry
    value: float
    note: str = ""
    is_cut: bool = False


def total(contributions: list[Contribution]) -> float:
    """Return the value of a tie-break: the sum of the contributions that are not cut."""
    return sum(part.value for part in contributions if not part.is_cut)


def _chose_not_to_play(entry: ScorecardEntry) -> bool:
    """Return whether an entry is an absence, a loss by forfeit, or a bye for under 1 point that was not allotted."""
    is_allotted = entry.table is not None and entry.table.bye == "allotted"
    return entry.kind != "played" and entry.points < 1 and not is_allotted


def _buchholz(cards: Scorecards, name: str) -> list[Contribution]:
    """Return the opponent's adjusted points for each game.

    In a Swiss, an unplayed round contributes the player's own points, up to a limit. The limit is the opponent's
    adjusted points for a forfeit, and half the number of rounds for a bye or an absence.
    """
    parts, adjusted = [], cards.adjusted_points
    for entry in cards.entries[name]:
        opponent = entry.opponent
        if opponent and cards.counts_as_game(entry):
            has_withdrawn = adjusted[opponent] != cards.points[opponent]
            parts.append(Contribution(entry, adjusted[opponent], _WITHDRAWAL_NOTE if has_withdrawn else ""))
        elif cards.is_swiss:
            limit, note = (adjusted[opponent], _FORFEIT_NOTE) if opponent else (cards.rounds / 2, _BYE_NOTE)
            parts.append(Contribution(entry, min(cards.points[name], limit), note))
    return parts


def _buchholz_cut1(cards: Scorecards, name: str) -> list[Contribution]:
    """Return the Buchholz contributions, and cut the lowest. A round that the player chose not to play is cut first."""
    parts = _buchholz(cards, name)
    missed = [
        part for part in parts if _chose_not_to_play(part.entry) and not cards.counts_as_game(part.entry)
    ]
    cut = min(missed or parts, key=lambda part: part.value, default=None)
    return [part._replace(is_cut=True) if part is cut else part for part in parts]


def _sonneborn_berger(cards: Scorecards, name: str) -> list[Contribution]:
    return [part._replace(value=part.entry.points * part.value) for part in _buchholz(cards, name)]


def _wins(cards: Scorecards, name: str) -> list[Contribution]:
    return [Contribution(entry, 1 if entry.points == 1 else 0) for entry in cards.entries[name]]


def _score_difference(cards: Scorecards, name: str) -> list[Contribution]:
    return [
        Contribution(entry, entry.margin)
        for entry in cards.entries[name]
        if entry.table and entry.table.score
    ]


# For each tie-break, the function that returns one player's contributions. Direct encounter is not in this table,
# because its value depends on which other players are tied.
CALCULATIONS: dict[str, Callable[[Scorecards, str], list[Contribution]]] = {
    "wins": _wins,
    "buchholz": _buchholz,
    "buchholz-cut1": _buchholz_cut1,
    "sonneborn-berger": _sonneborn_berger,
    "score-difference": _score_difference,
}


def split_by_value(values: dict[str, float]) -> list[list[str]]:
    """Return the players in lists of equal value, from the highest value to the lowest.

    For example, `{"A": 1, "B": 2, "C": 1}` gives `[["B"], ["A", "C"]]`.
    """
    by_value: dict[float, list[str]] = defaultdict(list)
    for name, value in values.items():
        by_value[round(value, 9)].append(name)
    return [by_value[value] for value in sorted(by_value, reverse=True)]


def direct_contributions(cards: Scorecards, tied: list[str]) -> dict[str, list[Contribution]]:
    """Return each tied player's points against the other tied players. Games against one opponent are averaged."""
    members = set(tied)
    parts: dict[str, list[Contribution]] = {name: [] for name in tied}
    for name in tied:
        games = [
            entry
            for entry in cards.entries[name]
            if entry.opponent in members and cards.counts_as_game(entry)
        ]
        meetings = Counter(game.opponent for game in games)
        for game in games:
            count = meetings[game.opponent]
            parts[name].append(Contribution(game, game.points / count, _AVERAGE_NOTE if count > 1 else ""))
    return parts


def split_by_direct_encounter(cards: Scorecards, parts: dict[str, list[Contribution]]) -> list[list[str]]:
    """Order tied players by their `direct_contributions`. Return lists of players who are still tied, the best first."""
    tied = list(parts)
    points = {name: total(parts[name]) for name in tied}
    not_met = {name: len(tied) - 1 - len({part.entry.opponent for part in parts[name]}) for name in tied}
    if not cards.is_swiss or not any(not_met.values()):
        return split_by_value(points)
    # Not all the tied players have met. A leader is separated only if nobody could catch up in the missing games.
    rest = sorted(tied, key=lambda name: -points[name])
    leaders = []
    while len(rest) > 1 and points[rest[0]] > max(points[name] + not_met[name] for name in rest[1:]):
        leaders.append([rest.pop(0)])
    return [*leaders, [name for name in tied if name in rest]]
