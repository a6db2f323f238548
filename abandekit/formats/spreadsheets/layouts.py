"""Finding a worksheet's header row, and deciding whether the worksheet is a game list or a scoresheet.

Both layouts have the headings White and Black. In a game list the players' names are below those headings, and in a
scoresheet the moves are.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from abandekit.formats.spreadsheets.cells import CellRow, Worksheets
from abandekit.formats.spreadsheets.game_list import could_head_a_list, read_game_list
from abandekit.formats.spreadsheets.scoresheet import blocks_in, read_scoresheet
from abandekit.records.record import Record, broken_record
from abandekit.records.tags import Defaults
from abandekit.support.notes import Note
from abandekit.support.wording import listed, quoted

ROWS_ABOVE_HEADER = 200
_HEADER_HINT = (
    f"add a header within the first {ROWS_ABOVE_HEADER} rows; a list of games needs the heading Moves, or the"
    " headings White, Black and Result, and a scoresheet needs the headings White and Black"
)
_LOOKS_LIKE_A_MOVE = re.compile(r"(?i)(?:[a-i][1-9]|-?[0-9],-?[0-9])(?!\w)")


def _has_moves_below(rows: list[CellRow], index: int) -> bool:
    """Return whether the row at `index` is a scoresheet's header, with moves below White and Black.

    Players may have names such as A1 and B1 that look like moves. So a header counts as a game list's if it has a
    Round column, a Moves column other than the first, or results in most of the next three rows.
    """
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


def find_header(rows: list[CellRow]) -> int | None:
    """Return the index of the header among a worksheet's first rows, or None if there is no header."""
    candidates = [index for index, row in enumerate(rows) if could_head_a_list(row) or blocks_in(row)]
    # A row with a tag and its value can look like a header, as `Moves, 52` does, or `White, Black` for a player named
    # Black. If the first candidate is that short, prefer a candidate with moves below it.
    if candidates and len(rows[candidates[0]]) <= 2:
        candidates.sort(key=lambda index: not _has_moves_below(rows, index))
    return candidates[0] if candidates else None


def read_worksheet(all_rows: Iterable[CellRow], defaults: Defaults) -> Iterator[Record]:
    """Yield the records in one worksheet, whichever layout it has."""
    rows = filter(None, all_rows)
    top = list(islice(rows, ROWS_ABOVE_HEADER))
    index = find_header(top)
    if index is None:
        yield from _report_missing_header(chain(top, rows))
        return
    above, header, below = top[:index], top[index], chain(top[index + 1 :], rows)
    if could_head_a_list(header) and not _has_moves_below(top, index):
        yield from read_game_list(above, header, below, defaults)
        return
    game = read_scoresheet(above, header, below)
    filled = {name for name, cell in game.tags if cell.value != ""}
    # A scoresheet without moves, players, a result or problems is a blank form, and gives no record.
    if game.pieces or game.problems or filled & {"White", "Black", "Result"}:
        yield game.record(defaults)


def read_workbook(name: str, sheets: Worksheets, defaults: Defaults) -> Iterator[Record | Note]:
    """Yield the records in all worksheets, and then a note that lists the non-empty worksheets without a game."""
    skipped = []
    for sheet, all_rows in sheets:
        rows = filter(None, all_rows)
        first = next(rows, [])
        has_games = False
        for record in read_worksheet(chain([first], rows), defaults):
            has_games = True
            yield record
        if first and not has_games:
            skipped.append(quoted(sheet.name))
    if skipped:
        noun = "worksheet" if len(skipped) == 1 else "worksheets"
        yield Note(f"{name}: no game was found on the {noun} {listed(skipped)}")


def _report_missing_header(rows: Iterable[CellRow]) -> Iterator[Record]:
    """Yield a record with an error if a worksheet without a header contains a move or a result.

    A worksheet that has only other text, such as the organiser's notes, gives nothing.
    """
    for cell in chain.from_iterable(rows):
        if fact := cell.mentioned_fact():
            message = f"this worksheet contains {fact}, but has no header row"
            yield broken_record(message, cell.locate(), _HEADER_HINT)
            return
