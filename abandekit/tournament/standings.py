"""The ranking of an event, and its crosstable."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from abandekit.english import listed
from abandekit.errors import AbandekitError
from abandekit.record import Record
from abandekit.tournament.event import Event, Outing, gather
from abandekit.tournament.tiebreaks import BY_PLAYER, Scorecards, among, by_direct_encounter, grouped

HEADINGS = {
    "direct": "DE",
    "wins": "Won",
    "buchholz": "BH",
    "buchholz-cut1": "BH-C1",
    "sonneborn-berger": "SB",
    "score-difference": "Diff",
}
DEFAULT_TIEBREAKS = {
    "round-robin": ["direct", "wins", "sonneborn-berger", "score-difference"],
    "swiss": ["buchholz-cut1", "buchholz", "sonneborn-berger", "score-difference"],
}
_KEYS = {
    "round-robin": "+ and - are forfeits.",
    "swiss": "A round shows the opponent's number, the player's colour and the result; + and - are forfeits.",
}
# Beyond this, a square of all against all is too large to read, and the table goes by rounds.
LARGEST_SQUARE = 40


class Standing(NamedTuple):
    rank: int
    player: str
    points: float
    wins: int
    draws: int
    losses: int
    tiebreaks: dict[str, float]
    outings: list[Outing]


def figure(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


@dataclass
class Standings:
    system: str
    tiebreaks: list[str]
    rows: list[Standing]

    @property
    def is_square(self) -> bool:
        return self.system == "round-robin" and len(self.rows) <= LARGEST_SQUARE

    def ranking(self) -> list[list[str]]:
        """A header, then a row for each player."""
        # The wins have their column already.
        shown = [name for name in self.tiebreaks if name != "wins"]
        header = [
            "Rank",
            "Player",
            "Points",
            HEADINGS["wins"],
            "Drawn",
            "Lost",
            *map(HEADINGS.__getitem__, shown),
        ]
        return [header] + [
            [str(row.rank), row.player, *map(figure, (*row[2:6], *map(row.tiebreaks.__getitem__, shown)))]
            for row in self.rows
        ]

    def tiebreak_key(self) -> str:
        names = [f"{name} ({HEADINGS[name]})" for name in self.tiebreaks]
        return f"{self.system.capitalize()}. Tie-breaks in order: {', '.join(names) or 'none'}."

    def crosstable_key(self) -> str:
        return _KEYS["round-robin" if self.is_square else "swiss"]

    def crosstable(self) -> tuple[list[str], list[list[list[tuple[str, Outing]]]]]:
        """The columns' headings, and for each player each column's results, as text with their outing."""
        numbers = {row.player: number for number, row in enumerate(self.rows, 1)}
        rounds = sorted(
            {outing.round for row in self.rows for outing in row.outings}, key=lambda r: (r is None, r)
        )
        columns: list[str | int | None] = [*numbers] if self.is_square else [*rounds]
        cells = []
        for row in self.rows:
            own: dict[str | int | None, list[tuple[str, Outing]]] = {column: [] for column in columns}
            for outing in row.outings:
                if self.is_square and outing.opponent:
                    own[outing.opponent].append((_result(outing), outing))
                elif not self.is_square and outing.side:
                    against = (
                        f"{numbers[outing.opponent]}{outing.side[0].lower()}" if outing.opponent else "bye"
                    )
                    own[outing.round].append((f"{against} {_result(outing)}", outing))
            cells.append(list(own.values()))
        if self.is_square:
            return [str(number) for number in numbers.values()], cells
        return ["Games" if number is None else f"R{number}" for number in rounds], cells


def _result(outing: Outing) -> str:
    if outing.points == 0.5:
        return "½"
    return ("-+" if outing.kind == "forfeit" else "01")[int(outing.points)]


def parse_tiebreaks(text: str) -> list[str]:
    names = list(dict.fromkeys(filter(None, (name.strip().lower() for name in text.split(",")))))
    for name in names:
        if name not in HEADINGS:
            raise AbandekitError(f"a tie-break is {listed(list(HEADINGS), 'or')}, not '{name}'")
    return names


def rank(event: Event, tiebreaks: list[str] | None = None, system: str | None = None) -> Standings:
    """Players whom no tie-break parts share a rank."""
    system = system or ("round-robin" if event.all_have_met() else "swiss")
    tiebreaks = DEFAULT_TIEBREAKS[system] if tiebreaks is None else tiebreaks
    table = Scorecards(event.outings(), system == "round-robin")
    groups = grouped(sorted(table.points), table.points)
    values: dict[str, dict[str, float]] = {}
    for name in tiebreaks:
        if name == "direct":
            values[name] = {player: sum(own) for tied in groups for player, own in among(table, tied).items()}
            groups = [part for tied in groups for part in by_direct_encounter(table, tied)]
        else:
            values[name] = {player: BY_PLAYER[name](table, player) for player in table.points}
            groups = [part for tied in groups for part in grouped(tied, values[name])]
    rows: list[Standing] = []
    for tied in groups:
        place = len(rows) + 1
        for player in tied:
            outings = table.outings[player]
            scored = [outing.points for outing in outings if outing.points or outing.opponent]
            own = {name: values[name][player] for name in tiebreaks}
            wins, draws, losses = map(scored.count, (1, 0.5, 0))
            rows.append(Standing(place, player, table.points[player], wins, draws, losses, own, outings))
    return Standings(system, tiebreaks, rows)


def standings(
    records: Iterable[Record], *, tiebreaks: Iterable[str] | None = None, system: str | None = None
) -> Standings:
    """Rank the players of an event."""
    order = None if tiebreaks is None else parse_tiebreaks(",".join(tiebreaks))
    return rank(gather(records), order, system)
