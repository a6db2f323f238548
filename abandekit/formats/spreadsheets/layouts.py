"""Telling a sheet's layout from its header."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from abandekit.formats.spreadsheets.cells import Row, Worksheets
from abandekit.formats.spreadsheets.game_list import could_head_a_list, read_game_list
from abandekit.formats.spreadsheets.scoresheet import blocks_in, read_scoresheet
from abandekit.records.record import Record, broken_record
from abandekit.records.tags import Defaults
from abandekit.support.notes import Note
from abandekit.support.wording import Message, quoted

ROWS_ABOVE_HEADER = 200
_LOOKS_LIKE_A_MOVE = re.compile(r"(?i)(?:[a-i][1-9]|-?[0-9],-?[0-9])(?!\w)")


def _heads_moves(rows: list[Row], index: int) -> bool:
    """Whether moves, not names, stand under White and Black. Names can look like cells, as A1 and B1 do."""
    header, below = rows[index], rows[index + 1 : index + 4]
    blocks = blocks_in(header)
    headings = {cell.heading: cell.column for cell in header}
    if not blocks or headings.get("Moves", header[0].column) != header[0].column or "Round" in headings:
        return False
    sides = {side.column for side in blocks[0]}
    games = sum({*sides, headings.get("Result")} <= {cell.column for cell in row} for row in below)
    if 2 * games > len(below):
        return False
    under = [cell for row in below for cell in row if cell.column in sides]
    return 2 * sum(bool(_LOOKS_LIKE_A_MOVE.match(cell.text)) for cell in under) >= max(1, len(under))


def find_header(rows: list[Row]) -> int | None:
    """The index of the header among a sheet's first rows."""
    candidates = [index for index, row in enumerate(rows) if could_head_a_list(row) or blocks_in(row)]
    # A scoresheet's tag can look like a header: `Moves, 52`, or `White, Black` for a player of that name.
    if candidates and len(rows[candidates[0]]) <= 2:
        candidates.sort(key=lambda index: not _heads_moves(rows, index))
    return candidates[0] if candidates else None


def read_sheet(all_rows: Iterable[Row], defaults: Defaults) -> Iterator[Record]:
    rows = filter(None, all_rows)
    top = list(islice(rows, ROWS_ABOVE_HEADER))
    index = find_header(top)
    if index is None:
        yield from _refuse_games(chain(top, rows))
        return
    above, header, below = top[:index], top[index], chain(top[index + 1 :], rows)
    if could_head_a_list(header) and not _heads_moves(top, index):
        yield from read_game_list(above, header, below, defaults)
        return
    game = read_scoresheet(above, header, below)
    has_facts = any(name in ("White", "Black", "Result") and cell.value != "" for name, cell in game.tags)
    # Anything less is a form that nobody has filled in.
    if game.pieces or game.problems or has_facts:
        yield game.record(defaults)


def read_workbook(name: str, sheets: Worksheets, defaults: Defaults) -> Iterator[Record | Note]:
    """The games of all sheets, and a note on those that are filled in but give none."""
    passed_over = []
    for sheet, all_rows in sheets:
        rows = filter(None, all_rows)
        first = next(rows, [])
        has_games = False
        for record in read_sheet(chain([first], rows), defaults):
            has_games = True
            yield record
        if first and not has_games:
            passed_over.append(quoted(sheet.name))
    if passed_over:
        one, several = (
            "{file}: no game was found on the sheet {names:and}",
            "{file}: no game was found on the sheets {names:and}",
        )
        yield Note(Message(one, several, file=name, names=passed_over, count=len(passed_over)))


def _refuse_games(rows: Iterable[Row]) -> Iterator[Record]:
    """An error for a worksheet without a header that holds a move or a result. Mere notes give none."""
    for cell in chain.from_iterable(rows):
        if fact := cell.hidden_fact():
            hint = Message(
                "a list of games needs a column Moves, or White, Black and Result; a scoresheet, White and Black;"
                " the header must be among the first {rows_above_header} rows",
                rows_above_header=ROWS_ABOVE_HEADER,
            )
            code = "this sheet holds {fact} but no header row"
            yield broken_record(Message(code, fact=fact), cell.locate(), hint)
            return
