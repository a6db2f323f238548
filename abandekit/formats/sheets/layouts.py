"""Telling a sheet's layout from its header, and the layout with one game a row."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from abandekit.formats.agn.writer import move_text
from abandekit.formats.plain import broken_record
from abandekit.formats.sheets.cells import GameCells, Row
from abandekit.formats.sheets.scoresheet import blocks_in, read_scoresheet, tags_in
from abandekit.formats.source import Defaults
from abandekit.formats.tags import STANDARD, heading_name
from abandekit.record import Record

ROWS_ABOVE_HEADER = 200
_FACTS = ("White", "Black", "Result", "Termination")
_LOOKS_LIKE_MOVES = re.compile(r"(?i)(?<!\S)(?:[a-i][1-9]|-?[0-9],-?[0-9])(?!\w)")


def _could_head_a_list(row: Row) -> bool:
    headings = [cell.heading for cell in row if cell.heading]
    # In a row of tags, every other cell is a value.
    return "Moves" in headings or (
        {"White", "Black", "Result"} <= set(headings) and 2 * len(headings) > len(row)
    )


def _heads_moves(rows: list[Row], index: int) -> bool:
    """Whether moves, not names, stand under White and Black, with no column of move text beside them."""
    blocks = blocks_in(rows[index])
    if not blocks or any(cell.heading == "Moves" for cell in rows[index][1:]):
        return False
    columns = {side.column for side in blocks[0]}
    under = [cell for row in rows[index + 1 : index + 4] for cell in row if cell.column in columns]
    return 2 * sum(bool(_LOOKS_LIKE_MOVES.match(cell.text)) for cell in under) >= max(1, len(under))


def find_header(rows: list[Row]) -> int | None:
    """The index of the header among a sheet's first rows."""
    candidates = [index for index, row in enumerate(rows) if _could_head_a_list(row) or blocks_in(row)]
    # A scoresheet's tag can look like a header: `Moves, 52`, or `White, Black` for a player of that name.
    if candidates and len(rows[candidates[0]]) <= 2:
        candidates.sort(key=lambda index: not _heads_moves(rows, index))
    return candidates[0] if candidates else None


def read_sheet(all_rows: Iterable[Row], defaults: Defaults) -> Iterator[Record]:
    rows = filter(None, all_rows)
    top = list(islice(rows, ROWS_ABOVE_HEADER))
    index = find_header(top)
    if index is None:
        cells = [cell for row in top for cell in row]
        # Sheets of notes or totals are no games, but a sheet with moves must not be passed over.
        if any(_LOOKS_LIKE_MOVES.search(cell.text) for cell in cells):
            hint = "a list of games needs a column called Moves; a scoresheet, columns White and Black"
            yield broken_record("this sheet has moves but no header row", cells[0].locate(), hint)
        return
    above, header, below = top[:index], top[index], chain(top[index + 1 :], rows)
    if _could_head_a_list(header) and not _heads_moves(top, index):
        yield from (game.record(defaults) for game in _game_rows(above, header, below))
        return
    game = read_scoresheet(above, header, below)
    if game.moves or any(name in ("White", "Black", "Result") for name, _ in game.tags):
        yield game.record(defaults)


def _game_rows(above: list[Row], header: Row, below: Iterable[Row]) -> Iterator[GameCells]:
    names = {cell.column: cell.heading or cell.text for cell in header}
    shared = [(name, cell) for row in above for name, cell in tags_in(row) if name in STANDARD]
    for row in below:
        if [cell.text for cell in row] == [cell.text for cell in header]:
            continue
        game = GameCells(row[0])
        for cell in row:
            # Moves may run on into the columns beyond the header.
            runs_on = cell.column > header[-1].column and header[-1].heading == "Moves"
            name = "Moves" if runs_on else names.get(cell.column, f"Column{cell.column_name}")
            if name == "Moves":
                game.moves.append((cell.text, cell))
            else:
                game.tags.append((name, cell))
        own = {name for name, _ in game.tags}
        if not _is_game(game):
            continue
        game.tags[:0] = [(name, cell) for name, cell in shared if name not in own]
        yield game


def _is_game(row: GameCells) -> bool:
    """Subtitles and totals have no moves, and at most one of the facts that make a game without moves."""
    facts = [name for name, cell in row.tags if name in _FACTS and not cell.is_blank]
    shifted = any(len(_LOOKS_LIKE_MOVES.findall(cell.text)) > 1 for _, cell in row.tags)
    return len(facts) > 1 or shifted or any(not cell.is_blank for _, cell in row.moves)


def game_table(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[list[str]]:
    """A header, then a row for each game."""
    columns: dict[str, int] = {}
    rows = []
    for record in records:
        cells = {}
        for name, value in record.tags.items():
            if not name.strip() or name == "Moves" or heading_name(name) not in (None, name):
                lose(f"the tag '{name}', whose name cannot head a column")
            elif value.strip():
                cells[columns.setdefault(name, len(columns))] = value
            if value != value.strip() or not value or name != name.strip():
                lose("empty tags, and white space round tags")
        if list(cells) != sorted(cells):
            lose("the order of tags")
        rows.append((cells, move_text(record) or "*"))
    yield [*columns, "Moves"]
    for cells, moves in rows:
        yield [*(cells.get(column, "") for column in range(len(columns))), moves]
