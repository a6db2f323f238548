"""A ranking as tables: each player's figures, and the crosstable of results. Both also as plain text."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from abandekit.support.terminal import aligned, inert
from abandekit.tournament.ranking import Placing, Ranking, Table
from abandekit.tournament.tiebreaks import TIEBREAKS, Outing, in_order

# Beyond this, a square of all against all is too large to read, and the table goes by rounds.
LARGEST_SQUARE = 40
NOT_COUNTED = "?"


class Result(NamedTuple):
    """One result in a crosstable. By rounds, `against` is the opponent's number and the colour, as in `12w`."""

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


def figure(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def tiebreak_columns(ranking: Ranking) -> list[str]:
    """The tie-breaks that need a column of their own. The wins have theirs already."""
    return [name for name in ranking.tiebreaks if name != "wins"]


def figures(ranking: Ranking, placing: Placing) -> list[str]:
    """Points, wins, draws, losses, and the tie-breaks' columns."""
    tiebreaks = placing.tiebreaks
    return [
        figure(value)
        for value in (
            placing.points,
            *placing.tally,
            *(tiebreaks[name] for name in tiebreak_columns(ranking)),
        )
    ]


def _table_lines(ranking: Ranking, table: Table) -> list[str]:
    headings = [TIEBREAKS[name].heading for name in tiebreak_columns(ranking)]
    ranks = [["Rank", "Player", "Points", "Won", "Drawn", "Lost", *headings]]
    ranks += [[str(placing.rank), placing.player, *figures(ranking, placing)] for placing in table.placings]
    grid = crosstable(table, ranking.system)
    results = [["No.", "Player", *grid.headings]]
    for index, (placing, columns) in enumerate(zip(table.placings, grid.rows, strict=True)):
        texts = [", ".join(map(str, column)) or "." for column in columns]
        if grid.is_square:
            texts[index] = "x"
        results.append([str(index + 1), placing.player, *texts])
    names = ", ".join(f"{name} ({TIEBREAKS[name].heading})" for name in ranking.tiebreaks)
    key = f"{ranking.system.capitalize()}. Tie-breaks in order: {names or 'none'}."
    return [*aligned(ranks, to_the_left=(1,)), key, "", *aligned(results, to_the_left=(1,)), grid.key()]


def ranking_text(ranking: Ranking) -> str:
    names = ranking.event.names
    title = ", ".join(
        filter(None, [names[0] if len(names) == 1 else "", ranking.after and f"after {ranking.after}"])
    )
    blocks = [[title]] if title else []
    for table in ranking.tables:
        blocks.append([*filter(None, [table.group.name]), *_table_lines(ranking, table)])
    return "\n\n".join("\n".join(map(inert, block)) for block in blocks)
