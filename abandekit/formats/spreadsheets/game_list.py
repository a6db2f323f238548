"""Reading and writing a game list, which is the spreadsheet layout with one game in each row.

    Round: 3
    White    Black    Result   Moves
    Club B   Club A   0-1      d4 1. d5 e4 2. c3

Each column other than Moves is a tag. A row such as `Round: 3` sets a *shared* tag for all games below it.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from abandekit.formats.agn.writer import move_text, tag_text
from abandekit.formats.spreadsheets.cells import CELL_SIZE, Cell, CellRow
from abandekit.formats.spreadsheets.game_cells import GameCells, MoveTextPiece, misplaced_cell_errors
from abandekit.formats.spreadsheets.scoresheet import tags_in_row
from abandekit.notation.grammar import STANDARD_TAGS, heading_name, which_word
from abandekit.notation.results import parse_forfeit, parse_result
from abandekit.records.record import Record, broken_record
from abandekit.records.tags import Defaults
from abandekit.support import limits

# The tags that a row between two games can set.
_SHARED = ("Event", "Site", "Date", "Round", "Game", "Board")
_PLAYERS = ("White", "Black")
# The writer's limit on columns. If every game had different tags, the table would otherwise grow quadratically.
MOST_COLUMNS = 100
# The characters that are never written into a cell, because terminals act on them, spreadsheets change them, or XML
# does not allow them.
NOT_IN_A_CELL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def could_head_a_list(row: CellRow) -> bool:
    """Return whether a row could be a game list's header, which needs Moves, or White, Black and Result."""
    headings = [cell.heading for cell in row if cell.heading]
    # Most cells must be headings. In a scoresheet's row of tags, only every second cell is a heading.
    has_results = {"White", "Black", "Result"} <= set(headings) and 2 * len(headings) > len(row)
    return "Moves" in headings or has_results


def read_game_list(
    above: list[CellRow], header: CellRow, below: Iterable[CellRow], defaults: Defaults
) -> Iterator[Record]:
    """Yield the records of a game list, given the rows above its header, the header, and the rows below it.

    A row above the header is read as a game if it contains a move or a result. Otherwise it is a title or sets
    shared tags. Another header further down applies to the rows below that header.
    """
    reader = _RowReader(header, {})
    early_games = []
    for row in above:
        if _states_a_result(reader.game(row)) or any(cell.mentioned_fact() for cell in row):
            early_games.append(row)
        else:
            tags = {name: cell for name, cell in tags_in_row(row) if name in STANDARD_TAGS and cell.text}
            reader.shared |= tags
    for row in early_games:
        yield from reader.read(row, defaults)
    merged = _MergedCells()
    for row in below:
        whole_row = merged.completed(row)
        if tags := _tags_between_games(row, reader.shared):
            reader.shared |= tags
        elif _is_further_header(row, header):
            yield from reader.header_errors()
            reader = _RowReader(row, reader.shared)
        else:
            yield from reader.read(whole_row, defaults)
    yield from reader.header_errors()


def _is_further_header(row: CellRow, first_header: CellRow) -> bool:
    names_players = set(_PLAYERS) <= {cell.heading for cell in row}
    return (names_players or row[0].text == first_header[0].text) and could_head_a_list(row)


class _MergedCells:
    """Repeats the value of a cell that is merged across several rows in each of those rows."""

    def __init__(self) -> None:
        # The merged cells from earlier rows that may extend into the next row.
        self.extending: list[Cell] = []
        self.size = 0

    def completed(self, row: CellRow) -> CellRow:
        """Return the row together with the merged cells that extend into it from above. Rows must be given in
        order.
        """
        merged, number = row[0].sheet.merged, row[0].row
        if not merged:
            return row
        filled_columns = {cell.column for cell in row}
        self.extending = [cell for cell in self.extending if number in merged[cell.spot].rows]
        from_above = [cell for cell in self.extending if cell.column not in filled_columns]
        self.size += sum(CELL_SIZE + len(cell.text) for cell in self.extending)
        limits.WORKBOOK.check(self.size)
        self.extending += [cell for cell in row if cell.spot in merged and len(merged[cell.spot].rows) > 1]
        return sorted(row + from_above, key=lambda cell: cell.column)


def _tags_between_games(row: CellRow, shared: dict[str, Cell]) -> dict[str, Cell]:
    """Return the shared tags that a row such as `Round: 4` sets, or an empty dict for any other row.

    `Round 4` without a colon counts too, but only if an earlier row has already set a shared Round.
    """
    if not (row[0].heading or ":" in row[0].text):
        name, _, number = row[0].text.partition(" ")
        if len(row) == 1 and number.isdecimal() and "Round" in shared and heading_name(name) == "Round":
            return {"Round": row[0]._replace(value=number, label=f"{name} ")}
        return {}
    tags = dict(tags_in_row(row))
    is_only_tags = all(name in _SHARED and cell.text and not cell.heading for name, cell in tags.items())
    return tags if is_only_tags and not any(cell.mentioned_fact() for cell in row) else {}


def _states_a_result(game: GameCells) -> bool:
    results = (cell.text for name, cell in game.tags if name == "Result")
    return any(parse_result(text) or parse_forfeit(text) for text in results)


class _RowReader:
    """Reads the rows below one header. `shared` has the tags that apply to every game."""

    def __init__(self, header: CellRow, shared: dict[str, Cell]) -> None:
        self.header = header
        self.shared = shared
        self.names = {cell.column: cell.heading or cell.text for cell in header}
        self.used: set[int] = set()
        # The moves may continue in the columns without a heading to the right of the Moves column.
        ends = pairwise([*self.names, sys.maxsize])
        self.moves = [range(column, end) for column, end in ends if self.names[column] == "Moves"]

    def game(self, row: CellRow) -> GameCells:
        """Sort the cells of a row into tags and moves. A cell without a heading becomes a tag such as `ColumnF`."""
        # Report problems at a cell of this row, and not at a merged cell from a row above.
        game = GameCells(max(row, key=lambda cell: cell.row), self.header, is_scoresheet=False)
        for cell in row:
            if any(cell.column in columns for columns in self.moves):
                game.pieces.append(MoveTextPiece(cell.text, cell))
            else:
                game.tags.append((self.names.get(cell.column) or f"Column{cell.column_name}", cell))
        return game

    def read(self, row: CellRow, defaults: Defaults) -> Iterator[Record]:
        """Yield the record for a row, which may be only an error. Yield nothing for a row such as a subtitle or a
        total.
        """
        game = self.game(row)
        filled = {name for name, cell in game.tags if not cell.is_blank or parse_forfeit(cell.text)}
        facts = filled & {"White", "Black", "Result", "Termination"}
        has_moves = any(not piece.cell.is_blank for piece in game.pieces)
        is_remark = which_word(row[0].text, "total") or row[0].text.startswith("# ")
        is_game = has_moves or (len(facts) > 1 and (not is_remark or _states_a_result(game)))
        is_complete = has_moves or (is_game and "Result" in facts)
        overfull = [cell for name, cell in game.tags if name in _PLAYERS and _contains_rows(cell)]
        if not is_complete and (misplaced := _misplaced_value_error(game, is_game)):
            yield misplaced
        elif overfull:
            hint = "look for a quotation mark before the name that is not closed"
            yield broken_record("this name contains several rows of the list", overfull[0].locate(), hint)
        elif is_game:
            self.used.update(cell.column for cell in row)
            row_tags = {name for name, _ in game.tags}
            game.tags[:0] = [(name, cell) for name, cell in self.shared.items() if name not in row_tags]
            yield game.record(defaults)

    def header_errors(self) -> Iterator[Record]:
        """Yield an error for each header cell that contains a move or a result and has no values below it."""
        unused = (cell for cell in self.header if cell.column not in self.used and not cell.heading)
        for problem in misplaced_cell_errors(unused, "in the header row"):
            yield broken_record(problem.message, problem.location, problem.hint)


def _contains_rows(cell: Cell) -> bool:
    """Return whether a cell has swallowed several rows of a CSV file, as happens after a stray quotation mark."""
    return "\n" in cell.text and len(re.findall("[,;\t]", cell.text)) > 2 and bool(cell.mentioned_fact())


def _misplaced_value_error(row: GameCells, has_players: bool) -> Record | None:
    """Return a record with an error if an incomplete row has a move or a result in a tag's cell, and otherwise
    None.
    """
    for name, cell in row.tags:
        fact = cell.mentioned_fact(has_players and name in _PLAYERS)
        if name == "Result" and parse_result(cell.text) not in (None, "*", "1/2-1/2"):
            fact = f"the result {cell.text}"
        if fact:
            hint = "put each value in a separate cell below its heading, and use one delimiter throughout"
            return broken_record(f"this row contains {fact}, but is not a whole game", cell.locate(), hint)
    return None


def game_table(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[list[str]]:
    """Yield the rows of a game list: the header, and then one row for each record.

    A tag that cannot have a cell is written in AGN at the start of the Moves cell. This happens if the tag has
    control characters, or if there are too many columns. `lose` is called with a description of each thing that is
    not kept.
    """
    columns: dict[str, int] = {}
    rows = []
    for record in records:
        cells, with_moves = {}, []
        for name, value in record.tags.items():
            has_column = name in columns or name in STANDARD_TAGS or len(columns) < MOST_COLUMNS
            if not name.strip() or name == "Moves" or heading_name(name) not in (None, name):
                lose(f"the tag '{name}', whose name cannot be a column heading")
            elif not has_column or NOT_IN_A_CELL.search(name + value):
                with_moves.append(tag_text(name, value))
                continue
            elif value.strip():
                cells[columns.setdefault(name, len(columns))] = value
            if value != value.strip() or not value or name != name.strip():
                lose("empty tags, and white space around tags")
        if list(cells) != sorted(cells) or with_moves:
            lose("the order of tags")
        rows.append((cells, " ".join([*with_moves, move_text(record) or "*"])))
    yield [*columns, "Moves"]
    for cells, moves in rows:
        yield [*(cells.get(column, "") for column in range(len(columns))), moves]
