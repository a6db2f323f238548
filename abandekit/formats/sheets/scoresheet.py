"""One game a sheet: rows of tags, then columns for the move number, White and Black."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from abandekit import limits
from abandekit.formats.agn.escapes import escape_comment
from abandekit.formats.agn.tokens import ENDING_TOKENS, one_by_one
from abandekit.formats.sheets.cells import Cell, GameCells, Row
from abandekit.formats.tags import heading_name
from abandekit.notation.grammar import MOVE_TOKENS, tokenize


class Block(NamedTuple):
    """The header cells of two columns of moves."""

    left: Cell
    right: Cell


def blocks_in(row: Row) -> list[Block]:
    """The blocks that a header row names: none if it is no header."""
    sides = [cell for cell in row if cell.heading in ("White", "Black")]
    blocks = [Block(*pair) for pair in zip(sides[::2], sides[1::2], strict=False)]
    # In `White, Club B, Black, Club A` a name stands between the two.
    between = (
        cell for block in blocks for cell in row if block.left.column < cell.column < block.right.column
    )
    if any(block.left.heading == block.right.heading for block in blocks) or any(between):
        return []
    return blocks


def tags_in(row: Row) -> list[tuple[str, Cell]]:
    """The names and values in a row above the header. A cell alone is a title, unless it is `Name: value`."""
    tags: list[tuple[str, Cell]] = []
    cells = zip_longest(row, row[1:])
    for cell, following in cells:
        label, _, value = cell.text.partition(":")
        if value.strip() and (name := heading_name(label)):
            tags.append((name, cell._replace(value=value.strip())))
        elif following and not (following.heading and following.column > cell.column + 1):
            tags.append((cell.heading or cell.text.removesuffix(":").strip(), following))
            next(cells)
        elif tags and not cell.heading:
            tags.append((f"Note{cell.column_name}{cell.row}", cell))
    return tags


def _token_kinds(cell: Cell) -> list[str]:
    return [token.type for token in one_by_one(tokenize(cell.text))]


def _within_limit(rows: Iterable[Row]) -> list[Row]:
    kept, size = [], 0
    for row in rows:
        size += sum(len(cell.text) + 1 for cell in row)
        limits.GAME.check(size)
        kept.append(row)
    return kept


def read_scoresheet(above: list[Row], header: Row, below: Iterable[Row]) -> GameCells:
    game = GameCells(header[0], [tag for row in above for tag in tags_in(row)])
    blocks = blocks_in(header)
    rows, endings = [], []
    for row in _within_limit(below):
        if blocks_in(row):
            continue
        label = next(
            (at for at, cell in enumerate(row) if heading_name(cell.text.partition(":")[0])), len(row)
        )
        game.tags += tags_in(row[label:])
        results = [cell for cell in row[:label] if set(_token_kinds(cell)[:1]) & ENDING_TOKENS]
        endings += [(cell.text, cell) for cell in results]
        rows.append([cell for cell in row[:label] if cell not in results])
    position = next((cell.text for name, cell in game.tags if name == "Position"), "")
    starter = "White" if "white" in position.lower() else "Black"
    game.moves = _without_empty_rows(list(_pieces(_turns(rows, blocks), starter))) + endings
    return game


class _Turn(NamedTuple):
    """A row of one block: what stands before its two moves, the moves or their empty cells, and notes."""

    before: Row
    moves: list[tuple[str | None, Cell]]
    notes: Row


def _turns(rows: list[Row], blocks: list[Block]) -> Iterator[_Turn]:
    # The column before a block holds its numbers, unless it belongs to the block before.
    starts = [max(earlier.right.column + 1, later.left.column - 1) for earlier, later in pairwise(blocks)]
    for block, start, end in zip(blocks, [0, *starts], [*starts, None], strict=True):
        for row in rows:
            own = {
                cell.column: cell for cell in row if start <= cell.column and (not end or cell.column < end)
            }
            if not own:
                continue
            moves = [
                (side.heading, own.pop(side.column, side._replace(row=row[0].row, value="")))
                for side in block
            ]
            before = [cell for cell in own.values() if cell.column < block.left.column]
            yield _Turn(before, moves, [cell for cell in own.values() if cell not in before])


def _pieces(turns: Iterator[_Turn], starter: str) -> Iterator[tuple[str, Cell]]:
    """Move text for the grammar, with ? for each empty cell where a move is due."""
    backwards = False
    for index, turn in enumerate(turns):
        moves = turn.moves
        if index == 0 and moves[0][0] != starter:
            if moves[0][1].is_blank:
                moves = moves[1:]
            else:
                backwards = not moves[1][1].is_blank and "NUMBER" not in _token_kinds(moves[0][1])
        for cell in turn.before:
            if index or re.search(r"[0-9]", cell.text):
                yield cell.text + "." * cell.text.isdecimal(), cell
        plies = sum(
            kind in MOVE_TOKENS for _, cell in moves if not cell.is_blank for kind in _token_kinds(cell)
        )
        for _, cell in reversed(moves) if backwards else moves:
            if not cell.is_blank:
                yield cell.text, cell
            elif plies < len(moves):
                yield "?", cell._replace(value="")
        for cell in turn.notes:
            yield f"{{{escape_comment(cell.text)}}}", cell


def _without_empty_rows(pieces: list[tuple[str, Cell]]) -> list[tuple[str, Cell]]:
    """The numbers and empty cells after the last move are the unused part of the form."""
    notes = []
    while pieces and (not pieces[-1][1].value or re.fullmatch(r"[0-9]+[.)]|\{.*", pieces[-1][0], re.DOTALL)):
        piece = pieces.pop()
        if piece[0].startswith("{"):
            notes.append(piece)
    return pieces + notes[::-1]
