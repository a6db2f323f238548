"""Tables: putting blocks of columns that stand side by side into playing order."""

import re
from itertools import pairwise

from lark import Token

from abandekit.formats.agn.tokens import (
    COMMENT_TOKENS,
    ENDING_TOKENS,
    TAG_TOKENS,
    breaks_between,
    number_of,
    one_by_one,
)
from abandekit.notation.grammar import MOVE_TOKENS

MOST_BLOCKS = 4

# One numbered move with its notes, or the unnumbered start of a row.
Cell = list[Token]


def _rows(text: str, tokens: list[Token]) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    depth = 0
    for index, token in enumerate(tokens):
        if not depth and (not index or breaks_between(text, tokens[index - 1], token)):
            rows.append([[]])
        elif not depth and token.type == "NUMBER":
            rows[-1].append([])
        rows[-1][-1].append(token)
        depth = max(0, depth + (token.type == "OPEN") - (token.type == "CLOSE"))
    return rows


def _number(cell: Cell) -> int | None:
    return number_of(cell[0]) if cell[0].type == "NUMBER" else None


def _jumps(cells: list[Cell]) -> int:
    numbers = [number for number in map(_number, cells) if number is not None]
    return sum(after not in (before, before + 1) for before, after in pairwise(numbers))


def _without_blank_dashes(rows: list[list[Cell]]) -> list[list[Cell]]:
    """A dash may fill the empty cell before the initiative or after the last move."""
    cells = [cell for row in rows for cell in row]
    last = max(cells, key=lambda cell: _number(cell) or 0)
    for cell, index in ((cells[0], 0), (last, -1)):
        if len(cell) > 1 and re.fullmatch(r"[-‐-―−]+", cell[index]):
            del cell[index]
    return rows


def _split(tokens: list[Token]) -> tuple[list[Token], list[Token], list[Token]]:
    """What stands above the rows, the rows, and the result from wherever it stands among them."""
    above = TAG_TOKENS | COMMENT_TOKENS | {"PROSE", "HEADER"}
    start = next((index for index, token in enumerate(tokens) if token.type not in above), len(tokens))
    rest = list(one_by_one(tokens[start:]))
    return (
        tokens[:start],
        [token for token in rest if token.type not in ENDING_TOKENS],
        [token for token in rest if token.type in ENDING_TOKENS],
    )


def is_table(text: str, tokens: list[Token]) -> bool:
    """Whether the moves stand under a header, or in several rows that each begin with their number."""
    if any(token.type == "HEADER" for token in tokens):
        return True
    rows = _rows(text, _split(tokens)[1])
    return len(rows) > 2 and all(
        _number(row[0]) is not None
        and len(row) <= 2
        and sum(token.type in MOVE_TOKENS for token in row[0]) <= 2
        for row in rows[1:]
    )


def in_playing_order(text: str, tokens: list[Token]) -> list[Token] | None:
    """The tokens block by block, if that puts the move numbers in better order than row by row."""
    head, body, ending = _split(tokens)
    if not body:
        return None
    rows = _rows(text, body)
    if max(map(len, rows)) > MOST_BLOCKS:
        return None
    if is_table(text, tokens):
        rows = _without_blank_dashes(rows)
    blocks: list[list[Cell]] = [[] for _ in range(max(map(len, rows)))]
    due: dict[int, int] = {}
    for row in rows:
        # A row that is empty on the left goes on with the block that expects its number.
        number = _number(row[0])
        first = min((block for block, wanted in due.items() if wanted == number), default=0)
        for block, cell in enumerate(row, min(first, len(blocks) - len(row))):
            blocks[block].append(cell)
            if (number := _number(cell)) is not None:
                due[block] = number + 1
    across = [cell for row in rows for cell in row]
    down = [cell for block in blocks for cell in block]
    if _jumps(down) < _jumps(across):
        return head + [token for cell in down for token in cell] + ending
    kept = [token for cell in across for token in cell]
    return head + kept + ending if len(kept) < len(body) else None
