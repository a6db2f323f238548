"""Which cells of a sheet an edit changes, whatever the file's format."""

from dataclasses import replace

from abandekit.formats.agn.builder import comment_text
from abandekit.formats.agn.editor import edit_text
from abandekit.formats.agn.writer import move_text, note_words, signed_move
from abandekit.formats.changes import CannotEdit, Change, Manner, Splice, spliced
from abandekit.formats.sheets.cells import Cell
from abandekit.formats.sheets.game_cells import GameCells
from abandekit.formats.sheets.game_table import NOT_IN_A_CELL
from abandekit.formats.sheets.scoresheet import blocks_in
from abandekit.notation.tokens import tokens_in
from abandekit.record import Record
from abandekit.rules.numbering import first_slot
from abandekit.tags import standard_name

# By sheet name, then by row and column: the new text of a cell.
NewTexts = dict[str, dict[tuple[int, int], str]]


def cell_changes(changes: list[Change], manner: Manner) -> NewTexts:
    editor = _Editor(manner)
    for change in changes:
        game = change.old.origin.place
        if not isinstance(game, GameCells):
            raise CannotEdit("the row could not be read")
        editor.edit(game, change)
    return editor.texts


class _Editor:
    def __init__(self, manner: Manner) -> None:
        self.manner = manner
        self.texts: NewTexts = {}
        # By the first cell of a header: the columns that this edit adds to it.
        self.new_columns: dict[Cell, dict[str, int]] = {}

    def _set(self, cell: Cell, text: str) -> None:
        if NOT_IN_A_CELL.search(text):
            raise CannotEdit("a cell cannot hold control characters")
        self.texts.setdefault(cell.sheet.name, {})[cell.row, cell.column] = text and cell.label + text

    def edit(self, game: GameCells, change: Change) -> None:
        old, new = change
        tags_to_add = change.tags_set()
        if game.pieces:
            tags_to_add = self._moves(game, change)
        elif (old.plies, old.comment, old.closing) != (new.plies, new.comment, new.closing):
            if game.is_scoresheet:
                raise CannotEdit("the scoresheet has no moves to go on from")
            self._set(self._column_cell(game, "Moves"), move_text(new))
        for name, value in (change.tags() | tags_to_add).items():
            cell = game.tag_cell(name)
            is_shared = cell is not None and not game.is_scoresheet and cell.row != game.first.row
            if cell and (self.manner.changes_shared or not is_shared):
                self._set(cell, value or "")
            elif name in tags_to_add and game.is_scoresheet:
                self._add_to_scoresheet(game, name, tags_to_add[name])
            elif name in tags_to_add:
                self._set(self._column_cell(game, name), tags_to_add[name])

    def _moves(self, game: GameCells, change: Change) -> dict[str, str]:
        """Returns the tags to set that the move text does not hold."""
        old, new = change
        manner = self.manner
        if game.is_scoresheet:
            # Each cell is one ply's, so later moves always shift.
            shares_last_cell = manner.shifts and not manner.renumbers
            if (
                not shares_last_cell
                and len(new.plies) > len(old.plies) > 0
                and self._fill_next_cells(game, old, new)
            ):
                new = replace(new, plies=new.plies[: len(old.plies)])
            manner = manner._replace(shifts=True)
        splices, tags_to_add = edit_text(game.moves, Change(old, new), manner)
        by_piece: dict[int, list[Splice]] = {}
        for splice in splices:
            index = game.piece_index(splice.start)
            by_piece.setdefault(index, []).append(splice.moved(-game.starts[index]))
        for index, own in by_piece.items():
            text, cell, kind = game.pieces[index]
            text = spliced(text, own).strip()
            if kind == "note" and all(token.type == "COMMENT" for token in tokens_in(text)):
                text = " ".join(map(comment_text, tokens_in(text)))
            if kind != "number":
                self._set(cell, text)
            elif text:
                self._set(cell, text if cell.text.endswith((".", ")")) else text.rstrip("."))
        return tags_to_add

    def _fill_next_cells(self, game: GameCells, old: Record, new: Record) -> bool:
        """Put the plies that `new` has more into the cells after the last move. False if a result is in the way."""
        cell = game.pieces[game.piece_index(game.moves.written.line.plies[-1].move.start)].cell
        left, right = min(
            blocks_in(game.header), key=lambda block: abs(block.left.column + 0.5 - cell.column)
        )
        closing = [piece.cell for piece in game.pieces if piece.kind == "ending"] + [
            tag for _, tag in game.tags
        ]
        taken_rows = {other.row for other in closing} - {cell.row}
        number = next((piece.cell for piece in reversed(game.pieces) if piece.kind == "number"), None)
        texts = []
        for slot, ply in enumerate(new.plies[len(old.plies) :], first_slot(new.tags) + len(old.plies)):
            is_left = cell.column == left.column
            cell = (
                cell.emptied(cell.row, right.column) if is_left else cell.emptied(cell.row + 1, left.column)
            )
            texts.append((cell, " ".join([signed_move(ply), *note_words(ply, slot)])))
            if number and not is_left and cell.row > game.last_row:
                dot = "." if number.text.endswith(".") else ""
                texts.append((cell.emptied(cell.row, number.column), f"{slot // 2}{dot}"))
        if any(cell.row in taken_rows for cell, _ in texts):
            return False
        for cell, text in texts:
            self._set(cell, text)
        return True

    def _column_cell(self, game: GameCells, name: str) -> Cell:
        """The game's cell under a heading, which is added on the right if there is none."""
        header = game.header
        columns = {cell.heading or standard_name(cell.text): cell.column for cell in header}
        added = self.new_columns.setdefault(header[0], {})
        if name not in columns and name not in added:
            added[name] = header[-1].column + 1 + len(added)
            self._set(header[0].emptied(header[0].row, added[name]), name)
        return game.first.emptied(game.first.row, (columns | added)[name])

    def _add_to_scoresheet(self, game: GameCells, name: str, value: str) -> None:
        """A name and its value go to the right of the last tag above the header, or else below the moves."""
        added = self.new_columns.setdefault(game.first, {})
        above = [cell for _, cell in game.tags if cell.row < game.first.row]
        if above:
            label = above[-1].emptied(above[-1].row, above[-1].column + 2 + 3 * len(added))
        else:
            label = game.first.emptied(game.last_row + 2 + len(added), game.first.column)
        added[name] = label.column
        self._set(label, name)
        self._set(label.emptied(label.row, label.column + 1), value)
