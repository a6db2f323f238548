"""Editing games in a spreadsheet: which cells change, whatever the file's format."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import count, takewhile

from abandekit.formats.agn.builder import comment_text
from abandekit.formats.agn.writer import braced, move_text, note_words, signed_move
from abandekit.formats.source import Source
from abandekit.formats.spreadsheets.cells import Cell, Lost, Spot, Worksheet, Worksheets
from abandekit.formats.spreadsheets.game_cells import GameCells
from abandekit.formats.spreadsheets.game_list import NOT_IN_A_CELL
from abandekit.formats.spreadsheets.scoresheet import blocks_in
from abandekit.notation.dates import parse_date
from abandekit.notation.grammar import STANDARD_TAGS
from abandekit.notation.tokens import tokens_in
from abandekit.records.record import Record
from abandekit.records.tags import standard_name
from abandekit.rules.numbering import column_sides, first_slot
from abandekit.storing.agn_editor import edit_text, foreign_spans
from abandekit.storing.changes import Change, Matter, Splice, broken_game, spliced
from abandekit.support.errors import AbandekitError, CannotEdit
from abandekit.support.notes import note

MOST_COLUMNS = 16_384
RECALCULATION = (
    "{file} has formulas, and is marked to be calculated again when it is opened;"
    " in LibreOffice, Ctrl+Shift+F9 does so for any that it leaves out"
)
# By sheet name: the new text of each cell that changes.
NewTexts = dict[str, dict[Spot, str]]


def is_number(text: str) -> bool:
    """Whether a cell can hold the text as a number, and show it as it is: 1.10 would become 1.1."""
    return re.fullmatch(r"0|-?[1-9][0-9]{0,8}|-?(?:0|[1-9][0-9]{0,8})\.[0-9]{0,5}[1-9]", text) is not None


def day_in(text: str) -> date | None:
    """The one day that the text means, if it gives neither less nor more, such as a time."""
    with suppress(AbandekitError):
        first, last = parse_date(text)
        return first if first == last and len(re.findall(r"\w+", text)) == 3 else None
    return None


class Grid:
    """A whole sheet, with all that stands round its games."""

    def __init__(self, sheet: Worksheet, cells: list[Cell]) -> None:
        self.sheet = sheet
        empty_formulas = {spot: Cell(sheet, *spot, "") for spot in sheet.formulas}
        self.cells = dict(sorted((empty_formulas | {cell.spot: cell for cell in cells}).items()))
        self.last_columns = dict(self.cells.keys())

    def obstacle(self, spot: Spot) -> str | None:
        """Why nothing can be written here."""
        if spot in self.sheet.formulas or any(area.holds(spot) for area in self.sheet.arrays):
            return "holds a formula"
        if any(area.holds(spot) for first, area in self.sheet.merged.items() if first != spot):
            return "is covered by a merged cell"
        return "is past the last column" if spot[1] >= MOST_COLUMNS else None

    def is_hidden(self, spot: Spot) -> bool:
        in_hidden_row = any(spot[0] in rows for rows in self.sheet.hidden_rows)
        return in_hidden_row or any(spot[1] in columns for columns in self.sheet.hidden_columns)

    def is_free(self, spot: Spot) -> bool:
        """Whether the cell is empty or struck through, and would show what is written into it."""
        is_empty = spot not in self.cells or self.cells[spot].is_blank
        return is_empty and not self.obstacle(spot) and not self.is_hidden(spot)

    def free_column(self, rows: range, after: int, width: int = 1) -> int:
        """The first of `width` columns, right of `after`, that these rows leave unused and that can be seen."""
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
    """The editor of all spreadsheets. A format supplies its sheets, and puts new texts into its file."""

    def __init__(self, source: Source) -> None:
        self.source = source

    @abstractmethod
    def sheets(self) -> Worksheets: ...

    @abstractmethod
    def with_texts(self, texts: NewTexts, rows_read: set[tuple[str, int]]) -> bytes:
        """The file with these cells changed. `rows_read` are the rows, by sheet name, from which games come."""

    def attachments(self) -> list[Matter]:
        """What hangs on cells and must outlive a change of their text, if the format keeps it inside them."""
        return []

    @cached_property
    def grids(self) -> dict[str, Grid]:
        return {
            sheet.name: Grid(sheet, [cell for row in rows for cell in row]) for sheet, rows in self.sheets()
        }

    @property
    def has_formulas(self) -> bool:
        return any(grid.sheet.formulas for grid in self.grids.values())

    @property
    def contents(self) -> str:
        cells = (cell for grid in self.grids.values() for cell in grid.cells.values())
        return "".join([*map(_listed, cells), *(attachment.text for attachment in self.attachments())])

    def others(self, games: list[Record]) -> Iterator[Matter]:
        # For each of the games' own cells, the words in it that are no part of the game.
        own: dict[tuple[str, Spot], list[str]] = {}
        for game in map(_cells_of, games):
            own |= {(cell.sheet.name, cell.spot): [] for cell in game.cells}
            for start, end in foreign_spans(game.moves):
                cell = game.pieces[game.piece_index(start)].cell
                own[cell.sheet.name, cell.spot].append(game.moves.text[start:end])
        for name, grid in self.grids.items():
            for spot, cell in grid.cells.items():
                if spot in grid.sheet.formulas or not ((name, spot) in own or cell.is_blank):
                    yield Matter(_listed(cell), cell.name)
                elif words := own.get((name, spot)):
                    yield from (Matter(text, cell.name) for text in (f"\0{cell.name}\0", *words))
        yield from self.attachments()

    def edited(self, changes: list[Change]) -> bytes:
        plan = _Plan(self.grids, changes)
        for change in changes:
            if change.old != change.new:
                plan.edit(change)
        if self.has_formulas:
            note(RECALCULATION.format(file=self.source.name))
        return self.with_texts(plan.texts, set(_rows_read([change.old for change in changes])))

    def without(self, game: Record, others: list[Record]) -> bytes:
        own, staying = _cells_of(game), [other.origin.place for other in others]
        shared = {
            cell
            for other in staying
            if isinstance(other, GameCells)
            for cell in [*other.cells, *other.header]
        }
        cells = {*own.cells, *(own.header if own.is_scoresheet else ())} - shared
        texts = {cell.spot: "" for cell in cells if cell.spot in self.grids[cell.sheet.name].cells}
        return self.with_texts({own.first.sheet.name: texts}, set(_rows_read([game, *others])))


def _listed(cell: Cell) -> str:
    """A cell's entry in an editor's contents. A formula stands for itself, as its result may change."""
    return f"\0{cell.name}\0{cell.sheet.formulas.get(cell.spot, cell.value)}\0"


def _cells_of(record: Record) -> GameCells:
    if not isinstance(record.origin.place, GameCells):
        raise broken_game(record, record.problems[0])
    return record.origin.place


def _rows_read(records: list[Record]) -> Iterator[tuple[str, int]]:
    for record in records:
        game = record.origin.place
        if not isinstance(game, GameCells):
            place = game.locate(None)
            yield place.sheet or "", int(re.sub("[A-Z]", "", place.cell or "0"))
            continue
        rows = range(1, game.last_row + 1) if game.is_scoresheet else [cell.row for cell in game.cells]
        yield from ((game.first.sheet.name, row) for row in (game.header[0].row, *rows))


def _cell_texts(game: GameCells, splices: list[Splice], moved_notes: set[Cell]) -> dict[Cell, str]:
    """The new text of each cell that these splices in the game's move text change.

    The `moved_notes` go from their own cells into that of their move.
    """
    by_piece: dict[int, list[Splice]] = defaultdict(list)
    for splice in splices:
        index = game.piece_index(splice.start)
        by_piece[index].append(splice.moved(-game.starts[index]))
    parts: dict[Cell, list[str]] = defaultdict(list)
    changed = {game.pieces[index].cell for index in by_piece} | moved_notes
    move_cell = game.pieces[0].cell
    for index, (old_text, cell, kind) in enumerate(game.pieces):
        text = spliced(old_text, by_piece[index]).strip()
        if kind == "note":
            # What is put in behind a note, such as a variation, belongs in the move's cell.
            notes = list(takewhile(lambda token: token.type == "COMMENT", tokens_in(text)))
            notes = [] if cell in moved_notes else notes
            if rest := text[notes[-1].end if notes else 0 :].strip():
                parts[move_cell].append(rest)
                changed.add(move_cell)
            text = " ".join(map(comment_text, notes))
        elif kind == "number":
            # A form keeps the numbers of its empty rows.
            text = (text if cell.text.endswith((".", ")")) else text.rstrip(".")) or cell.text
        else:
            move_cell = cell
        parts[cell].append(text)
    return {cell: " ".join(filter(None, texts)) for cell, texts in parts.items() if cell in changed}


def _notes_beyond_a_gap(game: GameCells) -> set[Cell]:
    """The notes on a last move that has an empty cell to its right. They would pass to the move that fills it."""
    moves = [piece.cell for piece in game.pieces if piece.kind == "moves"]
    gaps = [
        right.column for left, right in blocks_in(game.header) if moves and left.column == moves[-1].column
    ]
    notes = (piece.cell for piece in game.pieces if piece.kind == "note")
    return {note for note in notes if gaps and note.row == moves[-1].row and note.column > gaps[0]}


class _Plan:
    """Gathers the new texts of the cells that an edit changes."""

    def __init__(self, grids: dict[str, Grid], changes: list[Change]) -> None:
        self.grids = grids
        self.texts: NewTexts = defaultdict(dict)
        # The games under each header, and for each tag's cell the values that its games are to have.
        self.games_under: dict[Cell, list[GameCells]] = defaultdict(list)
        self.values_wanted: dict[Cell, set[str | None]] = defaultdict(set)
        for old, new in changes:
            if isinstance(game := old.origin.place, GameCells):
                self.games_under[game.header[0]].append(game)
                for name, cell in game.tags:
                    self.values_wanted[cell].add(new.tags.get(standard_name(name)))
        # For each header, the columns that this edit adds to it.
        self.new_columns: dict[Cell, dict[str, int]] = defaultdict(dict)

    def _set(self, cell: Cell, text: str) -> None:
        if text == cell.text and not isinstance(cell.value, Lost):
            return
        obstacle = self.grids[cell.sheet.name].obstacle(cell.spot)
        if obstacle or NOT_IN_A_CELL.search(text):
            raise CannotEdit(f"{cell.name} {obstacle or 'cannot hold control characters'}")
        self.texts[cell.sheet.name][cell.spot] = text and cell.label + text

    def edit(self, change: Change) -> None:
        game = _cells_of(change.old)
        tags = change.tags([(name, cell.text) for name, cell in game.tags])
        if game.holds_more_games or (tags and not game.is_scoresheet):
            # The values of a broken row may stand under the wrong headings.
            for fault in change.old.reading_errors:
                if fault.code == "syntax" and fault.move is None:
                    raise broken_game(change.old, fault)
        not_in_moves = self._edit_moves(game, change, tags)
        for name, value in (tags | not_in_moves).items():
            cell = game.tag_cell(name)
            if cell and len(self.values_wanted[cell]) == 1:
                self._set(cell, value or "")
            elif cell and (
                value is None or (cell.row > game.header[0].row and cell.spot in cell.sheet.merged)
            ):
                raise CannotEdit(f"{cell.name} gives the {name} of other games too")
            elif name in not_in_moves and game.is_scoresheet:
                self._add_to_scoresheet(game, name, not_in_moves[name])
            elif name in not_in_moves:
                self._set(self._cell_under(game, name), not_in_moves[name])

    def _edit_moves(self, game: GameCells, change: Change, tags: dict[str, str | None]) -> dict[str, str]:
        """Change the cells of the move text. Returns the tags to set that this text does not hold."""
        old, new = change
        grows = game.is_scoresheet and len(new.plies) > len(old.plies)
        if grows and self._fill_next_cells(game, old, new):
            new = replace(
                new, plies=new.plies[: len(old.plies)], comment=new.comment if old.plies else old.comment
            )
        if not game.pieces:
            if Change(old, new).changes_play and game.is_scoresheet:
                raise CannotEdit(f"there is no room for the moves below {game.first.name}")
            if Change(old, new).changes_play:
                self._set(self._cell_under(game, "Moves"), move_text(new))
            return {name: value for name, value in tags.items() if value is not None}
        splices, not_in_moves = edit_text(game.moves, Change(old, new), tags, in_cells=game.is_scoresheet)
        for cell, text in _cell_texts(game, splices, _notes_beyond_a_gap(game) if grows else set()).items():
            self._set(cell, text)
        return not_in_moves

    def _fill_next_cells(self, game: GameCells, old: Record, new: Record) -> bool:
        """Put the plies that `new` has more into the cells after the last move. False if something is in the way."""
        grid, first = self.grids[game.first.sheet.name], first_slot(new.tags)
        if old.plies:
            cell = game.pieces[game.piece_index(game.moves.written.line.plies[-1].move.start)].cell
            block = min(blocks_in(game.header), key=lambda block: abs(block.left.column + 0.5 - cell.column))
            place = 2 * cell.row + (1 if cell.column == block.left.column else 2)
        else:
            block = blocks_in(game.header)[0]
            place = 2 * (block.left.row + 1) + (
                0 if block.left.heading == column_sides(new.tags)[first % 2] else 1
            )
        number = next((piece.cell for piece in reversed(game.pieces) if piece.kind == "number"), None)
        texts: dict[Spot, str] = {}
        # Places count the block's cells in playing order, two to a row.
        for offset, ply in enumerate(new.plies[len(old.plies) :]):
            slot, (row, side) = first + len(old.plies) + offset, divmod(place + offset, 2)
            opening = [braced(new.comment)] if new.comment and slot == first else []
            texts[row, block[side].column] = " ".join([*opening, signed_move(ply), *note_words(ply, slot)])
            if number and not side and row > game.last_row:
                texts[row, number.column] = f"{slot // 2}{'.' if number.text.endswith('.') else ''}"
        closing = [piece.cell for piece in game.pieces if piece.kind == "ending"] + [
            cell for _, cell in game.tags
        ]
        closing_rows = {cell.row for cell in closing if 2 * cell.row >= place}
        if any(spot[0] in closing_rows or not grid.is_free(spot) for spot in texts):
            return False
        for spot, text in texts.items():
            self._set(game.first.emptied(*spot), text)
        return True

    def _cell_under(self, game: GameCells, name: str) -> Cell:
        """A list's cell for the game under a heading. A new heading goes right of all that the list's rows hold."""
        header, added = game.header, self.new_columns[game.header[0]]
        columns = {cell.heading or standard_name(cell.text): cell.column for cell in header}
        if name not in columns and name not in added:
            grid = self.grids[game.first.sheet.name]
            rows = [header[0].row, *(other.first.row for other in self.games_under[header[0]])]
            last = max([*added.values(), *(grid.last_columns[row] for row in rows)])
            added[name] = grid.free_column(range(min(rows), max(rows) + 1), after=last)
            self._set(header[0].emptied(header[0].row, added[name]), name)
        return game.first.emptied(game.first.row, (columns | added)[name])

    def _add_to_scoresheet(self, game: GameCells, name: str, value: str) -> None:
        """Give a scoresheet a new tag: right of a row of tags above the header, or else below all else."""
        grid, planned = self.grids[game.first.sheet.name], self.texts[game.first.sheet.name]
        # After a note or an empty value, a name could be taken for that tag's value.
        row_ends = [
            cell
            for tag, cell in game.tags
            if cell.row < game.first.row
            and cell.column == grid.last_columns[cell.row]
            and tag != f"Note{cell.address}"
            and planned.get(cell.spot, cell.text)
            and not any(cell.row in rows for rows in grid.sheet.hidden_rows)
        ]
        if row_ends:
            row = row_ends[-1].row
            last = max([grid.last_columns[row], *(column for other, column in planned if other == row)])
            column = grid.free_column(range(row, row + 1), after=last + 1, width=2)
        elif name not in STANDARD_TAGS:
            raise CannotEdit(f"the tag {name} needs a row of tags above {game.first.name}")
        else:
            below = count(max([*grid.last_columns, *(row for row, _ in planned)]) + 2)
            row = next(row for row in below if not any(row in rows for rows in grid.sheet.hidden_rows))
            column = grid.free_column(range(row, row + 1), after=game.first.column - 1, width=2)
        self._set(game.first.emptied(row, column), name)
        self._set(game.first.emptied(row, column + 1), value)
