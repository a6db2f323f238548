"""Reading a scoresheet, which is the spreadsheet layout with one game on each worksheet.

    White    Club B
    Black    Club A
    No.      White    Black    Notes
                      d4
    1        d5       e4       solid

The rows above the header contain tags. Below the header are the move numbers and the moves. Black's first move,
which the rulebook calls the initiative, has a row to itself. Any other column to the right of the first column of
moves contains *notes*, such as clock times, which become comments. Several *blocks* of these columns may be side by
side.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from abandekit.formats.spreadsheets.cells import Cell, CellRow
from abandekit.formats.spreadsheets.game_cells import GameCells, MoveTextPiece, misplaced_cell_errors
from abandekit.notation.grammar import CLOSING_TAGS, heading_name, which_word
from abandekit.notation.tokens import CLAIMS, MOVES, UNREADABLE, escape_comment, tokens_in
from abandekit.records.problem import Problem
from abandekit.support import limits
from abandekit.support.wording import abridged, quoted

_OUTSIDE = "outside the columns of moves"


class MoveColumns(NamedTuple):
    """The two header cells, White and Black in either order, above one block of moves."""

    left: Cell
    right: Cell


def blocks_in(row: CellRow) -> list[MoveColumns]:
    """Return the blocks of a scoresheet's header row, or an empty list if the row is not such a header."""
    if sum(cell.heading in ("White", "Black") for cell in row) < 2:
        return []
    cells = [cell for cell in row if not which_word(cell.text, "time_heading")]
    sides = [index for index, cell in enumerate(cells) if cell.heading in ("White", "Black")]
    blocks = []
    for left, right in zip(sides[::2], sides[1::2], strict=False):
        # The two headings must be neighbours. `White, Club B, Black, Club A` is a row of tags, not a header.
        if right > left + 1 or cells[left].heading == cells[right].heading:
            return []
        blocks.append(MoveColumns(cells[left], cells[right]))
    return blocks


def tags_in_row(row: CellRow) -> list[tuple[str, Cell]]:
    """Return the name and the value cell of each tag in a row.

    A tag is either one cell such as `White: Club B`, or a cell with the name followed by a cell with the value. A
    known name without a value gets an empty cell. Any other single cell is ignored as a title, unless it follows a
    tag with a value. It is then kept as a tag that is named after its address, such as `NoteC2`.
    """
    tags: list[tuple[str, Cell]] = []
    cells = pairwise([*row, None])
    for cell, following in cells:
        assert cell
        label, _, value = cell.text.partition(":")
        value = value.strip()
        if value and (name := heading_name(label)):
            tags.append((name, cell._replace(value=value, label=cell.text.removesuffix(value))))
        elif following and not (following.heading and following.column > cell.column + 1):
            tags.append((cell.heading or cell.text.removesuffix(":").strip(), following))
            next(cells)
        elif cell.heading:
            tags.append((cell.heading, cell.emptied(cell.row, cell.column + 1)))
        elif any(earlier.text for _, earlier in tags):
            tags.append((f"Note{cell.address}", cell))
    return tags


def _add_tags(game: GameCells, row: CellRow) -> None:
    """Add a row's tags to the game. Report any move or result in a cell that is not the value of a tag."""
    tags = tags_in_row(row)
    game.tags += tags
    values = {cell.column for name, cell in tags if name != f"Note{cell.address}"}
    game.problems += misplaced_cell_errors((cell for cell in row if cell.column not in values), _OUTSIDE)


def _token_kinds(cell: Cell) -> list[str]:
    return [token.type for token in tokens_in(cell.text)]


def _label_of(cell: Cell) -> str | None:
    """Return the standard name in a cell such as `Result` or `Result: 1-0`, or None for any other cell."""
    return heading_name(cell.text.partition(":")[0])


def _states_the_outcome(note: Cell) -> bool:
    """Return whether a cell in a column of notes gives the game's result, or has a label such as `Result:`.

    A score alone does not count, because `14:13` may be a clock time.
    """
    kinds = set(_token_kinds(note))
    return _label_of(note) in CLOSING_TAGS or (kinds <= CLAIMS and bool(kinds - {"SCORE"}))


def _within_limit(rows: Iterable[CellRow]) -> Iterator[CellRow]:
    """Yield the rows. Raise ReadError as soon as their text exceeds the size limit for one game."""
    size = 0
    for row in rows:
        size += sum(len(cell.text) + 1 for cell in row)
        limits.GAME.check(size)
        yield row


def read_scoresheet(above: list[CellRow], header: CellRow, below: Iterable[CellRow]) -> GameCells:
    """Return the cells of the game on a scoresheet, given the rows above its header, the header, and the rows below
    it.
    """
    game = GameCells(header[0], header, is_scoresheet=True, last_row=header[0].row)
    game.problems += misplaced_cell_errors(header, "in the header row")
    for row in above:
        _add_tags(game, row)
    first_side = blocks_in(header)[0].left
    note_columns = {cell.column for cell in header if cell.column > first_side.column and not cell.heading}
    rows: list[CellRow] = []
    endings = []
    for row in _within_limit(below):
        game.last_row = row[0].row
        if blocks_in(row):
            game.problems += misplaced_cell_errors(row, "in a header row")
            continue
        notes = {cell for cell in row if cell.column in note_columns and not _states_the_outcome(cell)}
        # From a label such as `Result` onwards, the rest of the row contains tags.
        labels = (at for at, cell in enumerate(row) if cell not in notes and _label_of(cell))
        label = next(labels, len(row))
        _add_tags(game, row[label:])
        rows.append([])
        for cell in row[:label]:
            if cell not in notes and set(_token_kinds(cell)[:1]) & CLAIMS:
                endings.append(MoveTextPiece(cell.text, cell, "ending"))
            else:
                rows[-1].append(cell)
    position = game.tag_cell("Position")
    starter = "White" if position and "white" in position.text.lower() else "Black"
    block_rows = _without_empty_start(_block_rows(rows, blocks_in(header)), game)
    block_rows = _without_footer(block_rows, game)
    game.pieces = _with_notes_first(_without_empty_end(list(_pieces(block_rows, starter, game)))) + endings
    return game


class _BlockRow(NamedTuple):
    """One row of one block.

    `before` has the cells to the left of the moves, usually the move number. `moves` has the heading and the cell
    of both columns of moves, even if a cell is empty. `notes` has the remaining cells.
    """

    before: CellRow
    moves: list[tuple[str | None, Cell]]
    notes: CellRow


def _block_rows(rows: list[CellRow], blocks: list[MoveColumns]) -> list[_BlockRow]:
    """Split the rows into blocks, and return all rows of the first block, then those of the second, and so on."""
    # A block starts at the column before its moves, which has the move numbers, unless that column has the moves of
    # the previous block.
    starts = [max(earlier.right.column + 1, later.left.column - 1) for earlier, later in pairwise(blocks)]
    block_rows: list[list[_BlockRow]] = [[] for _ in blocks]
    for row in rows:
        by_block: dict[int, dict[int, Cell]] = {}
        for cell in row:
            by_block.setdefault(bisect_right(starts, cell.column), {})[cell.column] = cell
        for index, cells in by_block.items():
            block = blocks[index]
            empty = {side.column: side.emptied(row[0].row, side.column) for side in block}
            moves = [(side.heading, cells.pop(side.column, empty[side.column])) for side in block]
            before = [cell for cell in cells.values() if cell.column < block.left.column]
            notes = [cell for cell in cells.values() if cell.column > block.left.column]
            block_rows[index].append(_BlockRow(before, moves, notes))
    return [block_row for block in block_rows for block_row in block]


def _without_empty_start(block_rows: list[_BlockRow], game: GameCells) -> list[_BlockRow]:
    """Remove a caption such as `Black begins` from the first row, and drop that row if it is unused."""
    if not block_rows:
        return block_rows
    first = block_rows[0]
    captions = [cell for cell in first.before if not any(map(str.isdigit, cell.text))]
    game.problems += misplaced_cell_errors(captions, _OUTSIDE)
    first = first._replace(before=[cell for cell in first.before if any(map(str.isdigit, cell.text))])
    is_unnumbered = all(cell.text.strip("0.") == "" for cell in first.before)
    if is_unnumbered and not first.notes and all(cell.is_blank for _, cell in first.moves):
        return block_rows[1:]
    return [first, *block_rows[1:]]


def _without_footer(block_rows: list[_BlockRow], game: GameCells) -> list[_BlockRow]:
    """Remove the rows below the last move. Text in those rows, such as `Signed`, is reported in a warning."""
    footer: CellRow = []
    block_rows = list(block_rows)
    while block_rows and not block_rows[-1].notes and all(cell.is_blank for _, cell in block_rows[-1].moves):
        footer[:0] = [cell for cell in block_rows.pop().before if _token_kinds(cell) not in ([], ["NUMBER"])]
    game.problems += misplaced_cell_errors(footer, _OUTSIDE)
    if footer:
        shown = abridged([quoted(cell.text) for cell in footer], most=3)
        message = f"text outside the game is ignored: {shown}"
        game.problems.append(Problem("ignored-text", message, footer[0].locate(), "warning"))
    return block_rows


def _pieces(block_rows: list[_BlockRow], starter: str, game: GameCells) -> Iterator[MoveTextPiece]:
    """Yield the lines of AGN for the rows of moves. An empty cell where a move is expected becomes `?`.

    `starter` is the side that moves first. If that side has the right column and the first row has two moves, each
    row is read from right to left, and the game gets a warning.
    """
    right_first = False
    for index, block_row in enumerate(block_rows):
        moves = block_row.moves
        if index == 0 and moves[0][0] != starter:
            (_, left), (_, right) = moves
            if left.is_blank:
                moves = moves[1:]
            elif not right.is_blank and "NUMBER" not in _token_kinds(left):
                right_first = True
                game.problems.append(_no_initiative_warning(starter, left, right))
        for cell in block_row.before:
            number = cell.text.removesuffix(".0")
            yield MoveTextPiece(f"{number}." if number.isdecimal() else cell.text, cell, "number")
        kinds = [kind for _, cell in moves if not cell.is_blank for kind in _token_kinds(cell)]
        has_gap = sum(kind in MOVES or kind in UNREADABLE for kind in kinds) < len(moves)
        notes = block_row.notes
        for _, cell in reversed(moves) if right_first else moves:
            if not cell.is_blank:
                yield MoveTextPiece(cell.text, cell)
            elif has_gap:
                yield MoveTextPiece("?", cell._replace(value=""))
            if cell is block_row.moves[0][1]:
                # A note between the two columns of moves, such as a clock time, belongs to the left move.
                right_column = block_row.moves[1][1].column
                yield from _notes([note for note in notes if note.column < right_column])
                notes = [note for note in notes if note.column > right_column]
        yield from _notes(notes)


def _notes(cells: CellRow) -> Iterator[MoveTextPiece]:
    return (MoveTextPiece(f"{{{escape_comment(cell.text)}}}", cell, "note") for cell in cells)


def _with_notes_first(pieces: list[MoveTextPiece]) -> list[MoveTextPiece]:
    """Move each note in front of the variations in the preceding move's cell.

    A note is about the move. In AGN, a comment that follows a variation would be attached to the variation.
    """
    ordered: list[MoveTextPiece] = []
    for is_note, group in groupby(pieces, lambda piece: piece.kind == "note"):
        tokens = tokens_in(ordered[-1].text) if is_note and ordered else ()
        if start := next((token.start for token in tokens if token.type == "OPEN"), 0):
            move = ordered.pop()
            ordered += [move._replace(text=move.text[:start]), *group, move._replace(text=move.text[start:])]
        else:
            ordered += group
    return ordered


def _no_initiative_warning(starter: str, left: Cell, right: Cell) -> Problem:
    """Return the warning for a scoresheet on which the first move does not have a row to itself."""
    message = f"{starter}'s first move is not in a separate row, so each row is read from right to left"
    hint = f"if the game began with {left.text}, put it in {starter}'s column one row up, and move the others up too"
    return Problem("no-initiative", message, right.locate(), "warning", ply=1, hint=hint)


def _without_empty_end(pieces: list[MoveTextPiece]) -> list[MoveTextPiece]:
    """Remove the move numbers and empty cells after the last move, which are the unused part of the form."""
    notes = []
    while pieces and (pieces[-1].cell.value == "" or pieces[-1].kind == "note" or _is_number(pieces[-1])):
        if (piece := pieces.pop()).kind == "note":
            notes.append(piece)
    return pieces + notes[::-1]


def _is_number(piece: MoveTextPiece) -> bool:
    return piece.text[:-1].isdecimal() and piece.text.endswith((".", ")"))
