"""A ranking in words and figures, and as plain text."""

from abandekit.terminal_text import aligned, inert
from abandekit.tournament.crosstable import crosstable
from abandekit.tournament.ranking import Placing, Ranking, Table
from abandekit.tournament.tiebreaks import TIEBREAKS


def figure(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def tiebreak_columns(ranking: Ranking) -> list[str]:
    """The wins have their column already."""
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
