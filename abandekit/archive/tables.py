"""An archive's statistics as tables of text."""

from collections.abc import Iterator

from abandekit.archive.board_counts import LENGTHS, BoardCounts
from abandekit.archive.tally import Results
from abandekit.rules.position import Variant
from abandekit.terminal_text import aligned, inert

# Openings are left out if they are rarer than this share of a board's games, or were played once.
RARE = 0.03
_HEADINGS = ["Games", "Won", "Drawn", "Lost", "Score", "95% range"]

Boards = list[tuple[Variant, BoardCounts]]
Players = list[tuple[str, dict[str, Results]]]


def _figures(results: Results) -> list[str]:
    low, high = results.interval
    counts = (results.games, results.wins, results.draws, results.losses)
    return [
        *(f"{count:,}" for count in counts),
        f"{results.score:.1%}",
        f"{100 * low:.1f} to {100 * high:.1f}",
    ]


def _briefly(results: Results) -> str:
    return f"+{results.wins} ={results.draws} -{results.losses}"


def _rows(boards: Boards, players: Players) -> Iterator[list[list[str]]]:
    yield [["Results", *_HEADINGS]] + [
        [f"{variant}, {side.title()}", *_figures(results)]
        for variant, board in boards
        for side, results in board.sides.items()
    ]
    yield [["Plies", *map(str.title, LENGTHS)]] + [
        [str(variant), *(f"{value:g}" for value in board.plies.values())]
        for variant, board in boards
        if board.plies
    ]
    yield [["Player", *_HEADINGS, "As White", "As Black"]] + [
        [name, *_figures(sides["all"]), *(_briefly(sides[side]) for side in ("white", "black"))]
        for name, sides in players
    ]
    for variant, board in boards:
        yield [[f"Openings of {variant}, for White", *_HEADINGS]] + [
            ["  " * (len(line) - 1) + line[-1], *_figures(results)]
            for line, results in board.openings.lines()
            if results.games >= max(2, RARE * board.white.games)
        ]


def tables(boards: Boards, players: Players) -> list[str]:
    filled = (rows for rows in _rows(boards, players) if len(rows) > 1)
    return ["\n".join(map(inert, aligned(rows, to_the_left=(0,)))) for rows in filled]
