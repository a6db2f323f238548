"""The layout with one game a sheet: rows of tags, then columns for the move number, White and Black."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from abandekit.formats.spreadsheets.cells import Cell, Row
from abandekit.formats.spreadsheets.game_cells import GameCells, Piece, stray_facts
from abandekit.notation.grammar import CLOSING_TAGS, heading_name, which_word
from abandekit.notation.tokens import CLAIMS, MOVES, UNREADABLE, escape_comment, tokens_in
from abandekit.records.problem import Problem
from abandekit.support import limits
from abandekit.support.wording import Message, abridged, quoted

IN_THE_HEADER = "this cell holds {fact}, but stands in the header"
_OUTSIDE = "this cell holds {fact}, but stands outside the columns of moves"


class Block(NamedTuple):
    """The header cells of two columns of moves."""

    left: Cell
    right: Cell


def _is_time_heading(cell: Cell) -> bool:
    return bool(which_word(cell.text, "time_heading"))


def blocks_in(row: Row) -> list[Block]:
    """The blocks that a header row names: none if it is no header."""
    if sum(cell.heading in ("White", "Black") for cell in row) < 2:
        return []
    cells = [cell for cell in row if not _is_time_heading(cell)]
    sides = [index for index, cell in enumerate(cells) if cell.heading in ("White", "Black")]
    blocks = []
    for left, right in zip(sides[::2], sides[1::2], strict=False):
        # In `White, Club B, Black, Club A` a name stands between the two.
        if right > left + 1 or cells[left].heading == cells[right].heading:
            return []
        blocks.append(Block(cells[left], cells[right]))
    return blocks


def tags_in(row: Row) -> list[tuple[str, Cell]]:
    """The names and values in a row above the header. A cell alone is a title, unless it is `Name: value`."""
    tags: list[tuple[str, Cell]] = []
    cells = pairwise([*row, None])
    for cell, following in cells:
        assert cell
        label, _, value = cell.text.partition(":")
        if value.strip() and (name := heading_name(label)):
            tags.append(
                (name, cell._replace(value=value.strip(), label=cell.text.removesuffix(value.strip())))
            )
        elif following and not (following.heading and following.column > cell.column + 1):
            tags.append((cell.heading or cell.text.removesuffix(":").strip(), following))
            next(cells)
        elif cell.heading:
            tags.append((cell.heading, cell.emptied(cell.row, cell.column + 1)))
        elif any(value.text for _, value in tags):
            tags.append((f"Note{cell.address}", cell))
    return tags


def _add_tags(game: GameCells, row: Row) -> None:
    """Take a row's tags. A move or a result anywhere but in a tag's value is a game gone astray."""
    tags = tags_in(row)
    game.tags += tags
    values = {cell.column for name, cell in tags if name != f"Note{cell.address}"}
    game.problems += stray_facts((cell for cell in row if cell.column not in values), _OUTSIDE)


def _token_kinds(cell: Cell) -> list[str]:
    return [token.type for token in tokens_in(cell.text)]


def _label_of(cell: Cell) -> str | None:
    return heading_name(cell.text.partition(":")[0])


def _states_the_outcome(note: Cell) -> bool:
    """Whether a cell in a column of notes is the game's result, or a label for one, and no remark on a move."""
    kinds = set(_token_kinds(note))
    return _label_of(note) in CLOSING_TAGS or (kinds <= CLAIMS and bool(kinds - {"SCORE"}))


def _within_limit(rows: Iterable[Row]) -> Iterator[Row]:
    size = 0
    for row in rows:
        size += sum(len(cell.text) + 1 for cell in row)
        limits.GAME.check(size)
        yield row


def read_scoresheet(above: list[Row], header: Row, below: Iterable[Row]) -> GameCells:
    game = GameCells(header[0], header, is_scoresheet=True, last_row=header[0].row)
    game.problems += stray_facts(header, IN_THE_HEADER)
    for row in above:
        _add_tags(game, row)
    first_side = blocks_in(header)[0].left
    note_columns = {cell.column for cell in header if cell.column > first_side.column and not cell.heading}
    rows: list[Row] = []
    endings = []
    for row in _within_limit(below):
        game.last_row = row[0].row
        if blocks_in(row):
            game.problems += stray_facts(row, "this cell holds {fact}, but stands in a header")
            continue
        notes = {cell for cell in row if cell.column in note_columns and not _states_the_outcome(cell)}
        labels = (at for at, cell in enumerate(row) if cell not in notes and _label_of(cell))
        label = next(labels, len(row))
        _add_tags(game, row[label:])
        rows.append([])
        for cell in row[:label]:
            if cell not in notes and set(_token_kinds(cell)[:1]) & CLAIMS:
                endings.append(Piece(cell.text, cell, "ending"))
            else:
                rows[-1].append(cell)
    position = game.tag_cell("Position")
    starter = "White" if position and "white" in position.text.lower() else "Black"
    turns = _without_empty_start(_turns(rows, blocks_in(header)), game)
    turns = _without_footer(turns, game)
    game.pieces = _with_notes_first(_without_empty_end(list(_pieces(turns, starter, game)))) + endings
    return game


class _Turn(NamedTuple):
    """A row of one block: what stands before its moves, each side with its move or empty cell, and notes."""

    before: Row
    moves: list[tuple[str | None, Cell]]
    notes: Row


def _turns(rows: list[Row], blocks: list[Block]) -> list[_Turn]:
    """The rows of moves in playing order, which is block by block."""
    # The column before a block holds its numbers, unless it belongs to the block before.
    starts = [max(earlier.right.column + 1, later.left.column - 1) for earlier, later in pairwise(blocks)]
    turns: list[list[_Turn]] = [[] for _ in blocks]
    for row in rows:
        by_block: dict[int, dict[int, Cell]] = {}
        for cell in row:
            by_block.setdefault(bisect_right(starts, cell.column), {})[cell.column] = cell
        for index, own in by_block.items():
            block = blocks[index]
            moves = [
                (side.heading, own.pop(side.column, side.emptied(row[0].row, side.column))) for side in block
            ]
            before = [cell for cell in own.values() if cell.column < block.left.column]
            notes = [cell for cell in own.values() if cell.column > block.left.column]
            turns[index].append(_Turn(before, moves, notes))
    return [turn for block in turns for turn in block]


def _without_empty_start(turns: list[_Turn], game: GameCells) -> list[_Turn]:
    """The turns without an empty row for the initiative, or its caption such as `Black begins`."""
    if not turns:
        return turns
    first = turns[0]
    captions = [cell for cell in first.before if not any(map(str.isdigit, cell.text))]
    game.problems += stray_facts(captions, "this cell holds {fact}, but stands before the columns of moves")
    first = first._replace(before=[cell for cell in first.before if any(map(str.isdigit, cell.text))])
    is_unnumbered = all(cell.text.strip("0.") == "" for cell in first.before)
    if is_unnumbered and not first.notes and all(cell.is_blank for _, cell in first.moves):
        return turns[1:]
    return [first, *turns[1:]]


def _without_footer(turns: list[_Turn], game: GameCells) -> list[_Turn]:
    """The turns without the words below the moves, such as `Signed`, which get a warning."""
    footer: Row = []
    turns = list(turns)
    while turns and not turns[-1].notes and all(cell.is_blank for _, cell in turns[-1].moves):
        footer[:0] = [cell for cell in turns.pop().before if _token_kinds(cell) not in ([], ["NUMBER"])]
    game.problems += stray_facts(footer, _OUTSIDE)
    if footer:
        code = "these words are no part of the game: {words}"
        message = Message(code, words=abridged([quoted(cell.text) for cell in footer], most=3))
        game.problems.append(Problem("ignored-text", message, footer[0].locate(), "warning"))
    return turns


def _pieces(turns: list[_Turn], starter: str, game: GameCells) -> Iterator[Piece]:
    """Move text for the grammar, with ? for each empty cell where a move is due."""
    right_first = False
    for index, turn in enumerate(turns):
        moves = turn.moves
        if index == 0 and moves[0][0] != starter:
            (_, left), (_, right) = moves
            if left.is_blank:
                moves = moves[1:]
            elif not right.is_blank and "NUMBER" not in _token_kinds(left):
                right_first = True
                game.problems.append(_no_initiative(starter, left, right))
        for cell in turn.before:
            number = cell.text.removesuffix(".0")
            yield Piece(f"{number}." if number.isdecimal() else cell.text, cell, "number")
        kinds = [kind for _, cell in moves if not cell.is_blank for kind in _token_kinds(cell)]
        has_gap = sum(kind in MOVES or kind in UNREADABLE for kind in kinds) < len(moves)
        notes = turn.notes
        for _, cell in reversed(moves) if right_first else moves:
            if not cell.is_blank:
                yield Piece(cell.text, cell)
            elif has_gap:
                yield Piece("?", cell._replace(value=""))
            if cell is turn.moves[0][1]:
                # A time column between the two belongs to the left one.
                right_column = turn.moves[1][1].column
                yield from _notes([note for note in notes if note.column < right_column])
                notes = [note for note in notes if note.column > right_column]
        yield from _notes(notes)


def _notes(cells: Row) -> Iterator[Piece]:
    return (Piece(f"{{{escape_comment(cell.text)}}}", cell, "note") for cell in cells)


def _with_notes_first(pieces: list[Piece]) -> list[Piece]:
    """A note in a column of its own is about the move, so it goes before the variations in the move's cell."""
    ordered: list[Piece] = []
    for is_note, group in groupby(pieces, lambda piece: piece.kind == "note"):
        move = ordered[-1] if is_note and ordered else None
        start = (
            next((token.start for token in tokens_in(move.text) if token.type == "OPEN"), 0) if move else 0
        )
        if move and start:
            ordered[-1:] = [
                move._replace(text=move.text[:start]),
                *group,
                move._replace(text=move.text[start:]),
            ]
        else:
            ordered += group
    return ordered


def _no_initiative(starter: str, left: Cell, right: Cell) -> Problem:
    message = Message(
        "{starter}'s first move has no row of its own, so each row is read from right to left",
        starter=starter,
    )
    code = "if the game began with {text}, move it to {starter}'s column one row up, and the others after it"
    hint = Message(code, text=left.text, starter=starter)
    return Problem("no-initiative", message, right.locate(), "warning", ply=1, hint=hint)


def _without_empty_end(pieces: list[Piece]) -> list[Piece]:
    """The numbers and empty cells after the last move are the unused part of the form."""
    notes = []
    while pieces and (pieces[-1].cell.value == "" or pieces[-1].kind == "note" or _is_number(pieces[-1])):
        if (piece := pieces.pop()).kind == "note":
            notes.append(piece)
    return pieces + notes[::-1]


def _is_number(piece: Piece) -> bool:
    return piece.text[:-1].isdecimal() and piece.text.endswith((".", ")"))
