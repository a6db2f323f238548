"""A group's results as a grid: against each opponent, or round by round."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from abandekit.tournament.outings import Outing, in_order
from abandekit.tournament.ranking import Table

# Beyond this, a square of all against all is too large to read, and the table goes by rounds.
LARGEST_SQUARE = 40
NOT_COUNTED = "?"


class Result(NamedTuple):
    """`against` is the opponent's number and the player's colour, as `12w`, in a table by rounds."""

    against: str
    sign: str
    outing: Outing

    def __str__(self) -> str:
        return f"{self.against} {self.sign}".strip()


class Crosstable(NamedTuple):
    is_square: bool
    headings: list[str]
    # For each player, the results in each column up to the player's last.
    rows: list[list[list[Result]]]

    @property
    def has_matches(self) -> bool:
        """Whether some cell holds several results."""
        return any(len(results) > 1 for row in self.rows for results in row)

    def key(self) -> str:
        key = "+ and - are forfeits"
        if any(result.sign == NOT_COUNTED for row in self.rows for results in row for result in results):
            key += f", and {NOT_COUNTED} is a game that does not count"
        return (
            f"{key}."
            if self.is_square
            else f"A round shows the opponent's number, the player's colour and the result; {key}."
        )


def result_sign(outing: Outing) -> str:
    if outing.game and outing.game.left_out:
        return NOT_COUNTED
    if outing.points == 0.5:
        return "½"
    if outing.kind == "forfeit":
        return "+" if outing.points else "-"
    return "1" if outing.points else "0"


def crosstable(table: Table, system: str) -> Crosstable:
    numbers = {placing.player: number for number, placing in enumerate(table.placings, 1)}
    games = [
        [outing for outing in in_order(placing.outings + placing.uncounted) if outing.side]
        for placing in table.placings
    ]
    if system == "round-robin" and len(numbers) <= LARGEST_SQUARE:
        by_opponent = [
            [(outing.opponent, Result("", result_sign(outing), outing)) for outing in own] for own in games
        ]
        return Crosstable(
            True, [*map(str, numbers.values())], [_in_columns(own, list(numbers)) for own in by_opponent]
        )

    def result(outing: Outing) -> Result:
        against = f"{numbers[outing.opponent]}{str(outing.side)[0].lower()}" if outing.opponent else "bye"
        return Result(against if outing.opponent or outing.kind == "bye" else "", result_sign(outing), outing)

    if not table.group.has_true_rounds:
        headings = [f"G{number}" for number in range(1, max(map(len, games), default=0) + 1)]
        return Crosstable(False, headings, [[[result(outing)] for outing in own] for own in games])
    played = {outing.round for own in games for outing in own}
    rounds = [*sorted(filter(None, played)), *([None] if None in played else [])]
    headings = [(round.name or f"R{round.number}") if round else "Games" for round in rounds]
    return Crosstable(
        False,
        headings,
        [_in_columns([(outing.round, result(outing)) for outing in own], rounds) for own in games],
    )


def _in_columns(
    results: Iterable[tuple[Hashable, Result]], columns: Iterable[Hashable]
) -> list[list[Result]]:
    by_column = defaultdict(list)
    for column, result in results:
        by_column[column].append(result)
    return [by_column[column] for column in columns]
