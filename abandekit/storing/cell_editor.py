"""Decides which cells of a spreadsheet an edit changes. The editors of CSV, .xlsx and .ods files then write the cells.

A worksheet can have either of two layouts:

    A list has one game in each row.           A scoresheet has one cell for each ply.

    White | Black | Moves                      White | Player A
    A     | B     | d4 1. d5 e4                No.   | White    | Black | Remark
    C     | D     | c3 1. c4                         |          | d4    |
                                               1     | d5       | e4    | slow

The reader joins the cells that contain a game's moves into one AGN text, called the move text. Each cell contributes
a piece of that text, and a remark becomes a comment in braces. To edit the moves, this module lets `agn_editor` edit
the move text, and then hands each changed piece back to its cell.

A spot is a cell's row and column. Rows count from 1, and columns from 0.
"""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import count, takewhile

from abandekit.formats.agn.builder import comment_text
from abandekit.formats.agn.writer import braced, move_text
from abandekit.formats.source import Source
from abandekit.formats.spreadsheets.cells import Cell, CellPosition, UnrecoverableValue, Worksheet, Worksheets
from abandekit.formats.spreadsheets.game_cells import GameCells
from abandekit.formats.spreadsheets.game_list import NOT_IN_A_CELL
from abandekit.formats.spreadsheets.scoresheet import MoveColumns, blocks_in
from abandekit.notation.grammar import STANDARD_TAGS
from abandekit.notation.tokens import tokens_in
from abandekit.records.record import Record, errors_with_lost_text
from abandekit.records.tags import standard_name
from abandekit.rules.numbering import column_sides, first_slot
from abandekit.storing.agn_editor import edit_text, ignored_words
from abandekit.storing.changes import OtherContent, RecordChange, Splice, apply_splices, unreadable_game
from abandekit.storing.line_editor import ply_text
from abandekit.support.errors import CannotEdit
from abandekit.support.notes import note

# The number of columns that a worksheet can have in Excel and LibreOffice.
_WORKSHEET_WIDTH = 16_384
# For each worksheet's name, the new text of each cell that changes.
NewTexts = dict[str, dict[CellPosition, str]]


class WorksheetCells:
    """All the filled cells of one worksheet, whether or not they belong to a game. It finds room for new cells."""

    def __init__(self, sheet: Worksheet, cells: list[Cell]) -> None:
        self.sheet = sheet
        # A cell with a formula is in use even if the formula's result is empty.
        formula_cells = {spot: Cell(sheet, *spot, "") for spot in sheet.formulas}
        self.cells = dict(sorted((formula_cells | {cell.spot: cell for cell in cells}).items()))
        # The last filled column of each row. The spots are sorted, so the last spot of a row wins.
        self.last_columns = dict(self.cells.keys())

    def why_unwritable(self, spot: CellPosition) -> str | None:
        """Return why the cell cannot be written, in words that follow the cell's name. Return None if it can be."""
        if spot in self.sheet.formulas or any(area.holds(spot) for area in self.sheet.arrays):
            return "contains a formula"
        if any(area.holds(spot) for first, area in self.sheet.merged.items() if first != spot):
            return "is covered by a merged cell"
        return "is beyond the last column" if spot[1] >= _WORKSHEET_WIDTH else None

    def is_hidden_row(self, row: int) -> bool:
        return any(row in rows for rows in self.sheet.hidden_rows)

    def is_free(self, spot: CellPosition) -> bool:
        """Return whether the cell is visible, writable and blank. A cell with only a dash counts as blank."""
        row, column = spot
        is_blank = spot not in self.cells or self.cells[spot].is_blank
        is_hidden = self.is_hidden_row(row) or any(column in columns for columns in self.sheet.hidden_columns)
        return is_blank and not is_hidden and not self.why_unwritable(spot)

    def free_column(self, rows: range, after: int, width: int = 1) -> int:
        """Find `width` adjacent columns that are visible, and unused in all of `rows`. Return the first of them.

        The search starts to the right of the column `after`.
        """
        taken = [
            area.columns
            for area in (*self.sheet.merged.values(), *self.sheet.arrays)
            if area.rows.start < rows.stop and rows.start < area.rows.stop
        ]
        taken += self.sheet.hidden_columns
        taken += [range(column, column + 1) for row, column in self.cells if row in rows]
        column = after + 1
        for columns in sorted(taken, key=lambda columns: columns.start):
            if columns.start < column + width and column < columns.stop:
                column = columns.stop
        return column


class SpreadsheetEditor(ABC):
    """The base of the `Editor`s for spreadsheets. A subclass reads the cells of its format, and writes new texts."""

    def __init__(self, source: Source) -> None:
        self.source = source

    @abstractmethod
    def read_worksheets(self) -> Worksheets: ...

    @abstractmethod
    def with_texts(self, texts: NewTexts, game_rows: set[tuple[str, int]]) -> bytes:
        """Return the file's bytes with new texts in these cells.

        `game_rows` has the worksheet's name and the number of each row that a game is read from. The formulas in
        those rows must keep their saved results, because the reader cannot calculate formulas.
        """

    def notes_and_links(self) -> list[OtherContent]:
        """Return the notes and hyperlinks that the format stores inside cells, where new text could destroy them."""
        return []

    @cached_property
    def worksheets(self) -> dict[str, WorksheetCells]:
        return {
            sheet.name: WorksheetCells(sheet, [cell for row in rows for cell in row])
            for sheet, rows in self.read_worksheets()
        }

    @property
    def has_formulas(self) -> bool:
        return any(worksheet.sheet.formulas for worksheet in self.worksheets.values())

    @property
    def contents(self) -> str:
        cells = (cell for worksheet in self.worksheets.values() for cell in worksheet.cells.values())
        return "".join([*map(_listing_of, cells), *(text for text, _ in self.notes_and_links())])

    def other_content(self, games: list[Record]) -> Iterator[OtherContent]:
        # The cells of these games may change. But any words in them that the reader ignores must stay.
        words_in_game_cells: dict[tuple[str, CellPosition], list[str]] = {}
        for game in map(_cells_of, games):
            words_in_game_cells |= {(cell.sheet.name, cell.spot): [] for cell in game.cells}
            for start, end in ignored_words(game.moves):
                cell = game.pieces[game.piece_index(start)].cell
                words_in_game_cells[cell.sheet.name, cell.spot].append(game.moves.text[start:end])
        for name, worksheet in self.worksheets.items():
            for spot, cell in worksheet.cells.items():
                words = words_in_game_cells.get((name, spot))
                if spot in worksheet.sheet.formulas or (words is None and not cell.is_blank):
                    yield OtherContent(_listing_of(cell), cell.name)
                elif words:
                    yield from (OtherContent(text, cell.name) for text in (f"\0{cell.name}\0", *words))
        yield from self.notes_and_links()

    def with_changes(self, changes: list[RecordChange]) -> bytes:
        edits = _CellEdits(self.worksheets, changes)
        for change in changes:
            if change.old != change.new:
                edits.edit_game(change)
        if self.has_formulas:
            note(
                f"{self.source.name} has formulas, which will be recalculated when the file is next opened;"
                " if LibreOffice still shows an old result, press Ctrl+Shift+F9"
            )
        return self.with_texts(edits.texts, set(_game_rows([change.old for change in changes])))

    def without_game(self, game: Record, remaining: list[Record]) -> bytes:
        """Return the file with the game's cells emptied. A cell that a remaining game also uses is kept."""
        removed = _cells_of(game)
        cells = {*removed.cells, *(removed.header if removed.is_scoresheet else ())}
        for other in remaining:
            if isinstance(place := other.origin.place, GameCells):
                cells -= {*place.cells, *place.header}
        texts = {cell.spot: "" for cell in cells if cell.spot in self.worksheets[cell.sheet.name].cells}
        return self.with_texts({removed.first.sheet.name: texts}, set(_game_rows([game, *remaining])))

    def with_game(self, game: Record, games: list[Record], position: int) -> bytes:
        """Return the file with the game in the cells that it had before. A cell that is in use is not written."""
        removed = _cells_of(game)
        if not (worksheet := self.worksheets.get(removed.first.sheet.name)):
            raise CannotEdit("the game's worksheet is gone")
        cells = (*removed.cells, *removed.header)
        texts = {cell.spot: cell.label + cell.text for cell in cells if cell.spot not in worksheet.cells}
        return self.with_texts({worksheet.sheet.name: texts}, set(_game_rows([game, *games])))


def _listing_of(cell: Cell) -> str:
    """Return a cell's entry in the editor's `contents`: its name and its value, between NUL characters.

    A formula is listed instead of its result, because an edit may rightly change the result.
    """
    return f"\0{cell.name}\0{cell.sheet.formulas.get(cell.spot, cell.value)}\0"


def _cells_of(record: Record) -> GameCells:
    """Return the cells that a record was read from. Raise CannotEdit if the reader could not make out a game there."""
    if not isinstance(record.origin.place, GameCells):
        raise unreadable_game(record, record.problems[0])
    return record.origin.place


def _game_rows(records: list[Record]) -> Iterator[tuple[str, int]]:
    """Yield the worksheet's name and the number of each row that these records were read from, including headers."""
    for record in records:
        game = record.origin.place
        if isinstance(game, GameCells):
            rows = range(1, game.last_row + 1) if game.is_scoresheet else [cell.row for cell in game.cells]
            yield from ((game.first.sheet.name, row) for row in (game.header[0].row, *rows))
        else:
            # A game that could not be read has only the address of one cell, such as B7.
            location = game.locate(None)
            yield location.sheet or "", int(re.sub("[A-Z]", "", location.cell or "0"))


def _new_cell_texts(game: GameCells, splices: list[Splice], moved_remarks: set[Cell]) -> dict[Cell, str]:
    """Apply splices to a game's move text, and return the new text of each cell that changes as a result.

    A remark's cell can contain only a comment. If the edit adds something else after the remark, such as a
    variation, that text goes into the cell of the move:

        1 | d5 | e4 | slow    ->    1 | d5 | e4 (1... c4) | slow

    The remarks in the cells `moved_remarks` go into the cell of their move too, and their own cells are emptied.
    """
    by_piece: dict[int, list[Splice]] = defaultdict(list)
    for splice in splices:
        index = game.piece_index(splice.start)
        by_piece[index].append(splice.shifted(-game.starts[index]))
    parts: dict[Cell, list[str]] = defaultdict(list)
    changed = {game.pieces[index].cell for index in by_piece} | moved_remarks
    move_cell = game.pieces[0].cell
    for index, (old_text, cell, kind) in enumerate(game.pieces):
        text = apply_splices(old_text, by_piece[index]).strip()
        if kind == "note":
            leading_comments = takewhile(lambda token: token.type == "COMMENT", tokens_in(text))
            comments = [] if cell in moved_remarks else list(leading_comments)
            if rest := text[comments[-1].end if comments else 0 :].strip():
                parts[move_cell].append(rest)
                changed.add(move_cell)
            text = " ".join(map(comment_text, comments))
        elif kind == "number":
            # The reader adds a full stop to a bare number, so take it off again. A row keeps its number even if
            # the edit removes the row's moves.
            text = (text if cell.text.endswith((".", ")")) else text.rstrip(".")) or cell.text
        else:
            move_cell = cell
        parts[cell].append(text)
    return {cell: " ".join(filter(None, texts)) for cell, texts in parts.items() if cell in changed}


def _remarks_after_empty_cell(game: GameCells) -> set[Cell]:
    """Return the cells of the remarks that must move if a ply is added to a scoresheet whose last row is half full.

    A remark belongs to the last move before it in its row. Below, `slow` is a remark on d5. It would become a remark
    on e4 when the empty cell is filled, so it must move into the cell of d5:

        1 | d5 |    | slow    ->    1 | d5 {slow} | e4 |
    """
    moves = [piece.cell for piece in game.pieces if piece.kind == "moves"]
    for left, right in blocks_in(game.header):
        if moves and moves[-1].column == left.column:
            remarks = (piece.cell for piece in game.pieces if piece.kind == "note")
            return {cell for cell in remarks if cell.row == moves[-1].row and cell.column > right.column}
    return set()


def _next_move_cell(game: GameCells, old: Record, new: Record) -> tuple[MoveColumns, int]:
    """Return where a scoresheet's next ply goes: a block, which is a pair of move columns, and a position in it.

    Positions count the block's cells in playing order. The left cell of a row has the position `2 * row`, and the
    right cell has `2 * row + 1`.
    """
    blocks = blocks_in(game.header)
    if not old.plies:
        left = blocks[0].left
        first_player = column_sides(new.tags)[first_slot(new.tags) % 2]
        return blocks[0], 2 * (left.row + 1) + (0 if left.heading == first_player else 1)
    last = game.pieces[game.piece_index(game.moves.written.line.plies[-1].move.start)].cell
    block = min(blocks, key=lambda block: abs(block.left.column + 0.5 - last.column))
    return block, 2 * last.row + (1 if last.column == block.left.column else 2)


class _CellEdits:
    """Works out the new text of each cell that an edit changes, and collects the results in `texts`.

    `changes` must cover all the games in the file, because games can share a tag's cell or a header row.
    """

    def __init__(self, worksheets: dict[str, WorksheetCells], changes: list[RecordChange]) -> None:
        self.worksheets = worksheets
        self.texts: NewTexts = defaultdict(dict)
        # For each header row, identified by its first cell: the games below it, and the columns that this edit adds.
        self.games_under: dict[Cell, list[GameCells]] = defaultdict(list)
        self.new_columns: dict[Cell, dict[str, int]] = defaultdict(dict)
        # For each cell with a tag's value, the values that the games which use the cell must have after the edit.
        self.values_wanted: dict[Cell, set[str | None]] = defaultdict(set)
        for old, new in changes:
            if isinstance(game := old.origin.place, GameCells):
                self.games_under[game.header[0]].append(game)
                for name, cell in game.tags:
                    self.values_wanted[cell].add(new.tags.get(standard_name(name)))

    def _set(self, cell: Cell, text: str) -> None:
        """Give a cell new text. A label in the same cell, such as `White: `, stays unless the new text is empty."""
        if text == cell.text and not isinstance(cell.value, UnrecoverableValue):
            return
        reason = self.worksheets[cell.sheet.name].why_unwritable(cell.spot)
        if reason or NOT_IN_A_CELL.search(text):
            raise CannotEdit(f"{cell.name} {reason or 'cannot contain control characters'}")
        self.texts[cell.sheet.name][cell.spot] = cell.label + text if text else ""

    def edit_game(self, change: RecordChange) -> None:
        """Change the cells of one game's moves and tags.

        Several games can share a tag's cell, as they do when the Event is written above a list. Such a cell changes
        only if all those games get the same value. Otherwise the edited game gets a separate cell for the tag.
        """
        game = _cells_of(change.old)
        tags = change.changed_tags([(name, cell.text) for name, cell in game.tags])
        if game.holds_more_games or (tags and not game.is_scoresheet):
            # In a row with a syntax error, the values may be under the wrong headings.
            for problem in errors_with_lost_text(change.old):
                if problem.code == "syntax":
                    raise unreadable_game(change.old, problem)
        not_in_moves = self._edit_moves(game, change, tags)
        for name, value in (tags | not_in_moves).items():
            if cell := game.tag_cell(name):
                if len(self.values_wanted[cell]) == 1:
                    self._set(cell, value or "")
                    continue
                # A separate cell cannot remove a shared value, and cannot override a cell that spans several rows.
                if value is None or (cell.row > game.header[0].row and cell.spot in cell.sheet.merged):
                    raise CannotEdit(f"{cell.name} gives the {name} of other games too")
            if name in not_in_moves and game.is_scoresheet:
                self._add_scoresheet_tag(game, name, not_in_moves[name])
            elif name in not_in_moves:
                self._set(self._cell_in_column(game, name), not_in_moves[name])

    def _edit_moves(
        self, game: GameCells, change: RecordChange, tags: dict[str, str | None]
    ) -> dict[str, str]:
        """Change the cells of the move text. Return the tags that must be set but do not appear in the move text."""
        old, new = change
        grows = game.is_scoresheet and len(new.plies) > len(old.plies)
        if grows and self._fill_next_cells(game, old, new):
            # The extra plies now have their cells, so only the earlier plies are left to edit.
            comment = new.comment if old.plies else old.comment
            new = replace(new, plies=new.plies[: len(old.plies)], comment=comment)
        if not game.pieces:
            # The game has no move text so far.
            if (old.plies, old.comment, old.closing) != (new.plies, new.comment, new.closing):
                if game.is_scoresheet:
                    raise CannotEdit(f"there is no room for the moves below {game.first.name}")
                self._set(self._cell_in_column(game, "Moves"), move_text(new))
            return {name: value for name, value in tags.items() if value is not None}
        splices, not_in_moves = edit_text(game.moves, RecordChange(old, new), tags, game.is_scoresheet)
        moved_remarks = _remarks_after_empty_cell(game) if grows else set()
        for cell, text in _new_cell_texts(game, splices, moved_remarks).items():
            self._set(cell, text)
        return not_in_moves

    def _fill_next_cells(self, game: GameCells, old: Record, new: Record) -> bool:
        """Write the plies by which `new` is longer than `old` into the cells after a scoresheet's last move.

        If the scoresheet numbers its rows, each new row gets a number. This example adds e4 and c3:

            1 | d5 |        ->    1 | d5 | e4
                                  2 | c3 |

        If a needed cell is not free, or if its row contains the result or a tag, write nothing and return False.
        The caller then adds the plies to the cell of the last move, which gives `d5 e4 2. c3`.
        """
        block, start = _next_move_cell(game, old, new)
        number = next((piece.cell for piece in reversed(game.pieces) if piece.kind == "number"), None)
        texts: dict[CellPosition, str] = {}
        for position, index in enumerate(range(len(old.plies), len(new.plies)), start):
            slot, (row, side) = first_slot(new.tags) + index, divmod(position, 2)
            game_comment = f"{braced(new.comment)} " if new.comment and index == 0 else ""
            texts[row, block[side].column] = game_comment + ply_text(new.plies[index], slot)
            if number and side == 0 and row > game.last_row:
                texts[row, number.column] = f"{slot // 2}{'.' if number.text.endswith('.') else ''}"
        endings = [piece.cell for piece in game.pieces if piece.kind == "ending"]
        tag_cells = [cell for _, cell in game.tags]
        blocked_rows = {cell.row for cell in endings + tag_cells if 2 * cell.row >= start}
        worksheet = self.worksheets[game.first.sheet.name]
        if any(spot[0] in blocked_rows or not worksheet.is_free(spot) for spot in texts):
            return False
        for spot, text in texts.items():
            self._set(game.first.emptied(*spot), text)
        return True

    def _cell_in_column(self, game: GameCells, name: str) -> Cell:
        """Return the cell in a game's row of a list that is under the heading `name`. Add the heading if it is missing.

        A new column goes to the right of every filled cell in the list's rows, because a cell without a heading may
        contain someone's note. This example adds the Site:

            White | Moves |             ->    White | Moves |          | Site
            A     | d4    | fee owed          A     | d4    | fee owed | Hall
        """
        header, added = game.header, self.new_columns[game.header[0]]
        columns = {cell.heading or standard_name(cell.text): cell.column for cell in header}
        if name not in columns and name not in added:
            worksheet = self.worksheets[game.first.sheet.name]
            rows = [header[0].row, *(other.first.row for other in self.games_under[header[0]])]
            last = max([*added.values(), *(worksheet.last_columns[row] for row in rows)])
            added[name] = worksheet.free_column(range(min(rows), max(rows) + 1), after=last)
            self._set(header[0].emptied(header[0].row, added[name]), name)
        return game.first.emptied(game.first.row, (columns | added)[name])

    def _add_scoresheet_tag(self, game: GameCells, name: str, value: str) -> None:
        """Write a new tag on a scoresheet, with the name and the value in two adjacent cells.

        The tag goes at the end of the last suitable row of tags above the moves, after one empty cell:

            White | Player A    ->    White | Player A |  | Site | Hall

        If there is no such row, the tag goes below everything else on the worksheet. That works only for a standard
        tag, because the reader would not recognise any other name at the start of a row.
        """
        worksheet, edited = self.worksheets[game.first.sheet.name], self.texts[game.first.sheet.name]
        # A row is suitable only if it ends with a tag's value. If it ends with a stray note, which the reader calls
        # a tag such as NoteC3, or with an empty value, the new name could be read as the missing value.
        suitable_rows = [
            cell.row
            for tag, cell in game.tags
            if cell.row < game.first.row
            and cell.column == worksheet.last_columns[cell.row]
            and tag != f"Note{cell.address}"
            and edited.get(cell.spot, cell.text)
            and not worksheet.is_hidden_row(cell.row)
        ]
        if suitable_rows:
            row = suitable_rows[-1]
            after = 1 + max([worksheet.last_columns[row], *(spot[1] for spot in edited if spot[0] == row)])
        elif name not in STANDARD_TAGS:
            raise CannotEdit(f"the tag {name} can only be added to a row of tags above {game.first.name}")
        else:
            last_row = max([*worksheet.last_columns, *(row for row, _ in edited)])
            row = next(row for row in count(last_row + 2) if not worksheet.is_hidden_row(row))
            after = game.first.column - 1
        column = worksheet.free_column(range(row, row + 1), after, width=2)
        self._set(game.first.emptied(row, column), name)
        self._set(game.first.emptied(row, column + 1), value)
