"""Games whose moves are written as a table.

A *block* is a column of move numbers with its two columns of moves. To save paper, a table may have several blocks
side by side:

        White  Black        White  Black
               d4       2.  c3     b2
    1.  d5     e4       3.  d5-d4  c4

The lexer reads such a table row by row, which is not the order of play. `in_playing_order` puts the tokens right.
"""

from itertools import pairwise

from abandekit.formats.agn.syntax import ProblemCollector
from abandekit.notation.grammar import words_in
from abandekit.notation.tokens import CLAIMS, DASHES, MOVES, UNREADABLE, Token, number_of

MOST_BLOCKS = 4
_IN_ROWS = MOVES | UNREADABLE | {"NUMBER", "OPEN", "CLOSE"}

# The tokens of one row of one block: a move number with its moves and annotations. The first group of a row may have
# no number.
MoveGroup = list[Token]


def _split(tokens: list[Token]) -> tuple[list[Token], list[Token], list[Token]]:
    """Split the tokens into those above the rows of moves, those in the rows, and those that end the game.

    A result or a score goes into the third list even if it is written in one of the rows.
    """
    inside = [index for index, token in enumerate(tokens) if token.type in _IN_ROWS]
    if not inside:
        return tokens, [], []
    start, end = inside[0], inside[-1] + 1
    while end < len(tokens) and not tokens[end].begins_line:
        end += 1
    rows = [token for token in tokens[start:end] if token.type not in CLAIMS]
    claims = [token for token in tokens[start:end] if token.type in CLAIMS]
    return tokens[:start], rows, claims + tokens[end:]


def _rows(tokens: list[Token]) -> list[list[MoveGroup]]:
    """Split the tokens into rows, and each row into a group for each move number. Variations are never split."""
    rows: list[list[MoveGroup]] = []
    depth = 0
    for token in tokens:
        if not rows or (token.begins_line and not depth):
            rows.append([[]])
        elif token.type == "NUMBER" and not depth:
            rows[-1].append([])
        rows[-1][-1].append(token)
        if token.type in ("OPEN", "CLOSE"):
            depth = max(0, depth + (1 if token.type == "OPEN" else -1))
    return rows


def _count_jumps(groups: list[MoveGroup]) -> int:
    """Count the move numbers that are not one higher than the number before. Numbers such as `7...` are ignored."""
    firsts = (group[0] for group in groups if not group[0].resumes)
    numbers = [number for number in map(number_of, firsts) if number is not None]
    return sum(after != before + 1 for before, after in pairwise(numbers))


def is_table(tokens: list[Token]) -> bool:
    """Return whether the moves have a header, or are written in several rows that each begin with a move number."""
    if any(token.type == "HEADER" for token in tokens):
        return True
    rows = _rows(_split(tokens)[1])
    return len(rows) > 2 and all(map(_is_table_row, rows[1:]))


def _is_table_row(row: list[MoveGroup]) -> bool:
    """Return whether a row has at most two blocks, and begins with a move number and at most two moves."""
    return len(row) <= 2 and row[0][0].type == "NUMBER" and sum(token.type in MOVES for token in row[0]) <= 2


def _drop_blank_dashes(groups: list[MoveGroup]) -> bool:
    """Remove a dash that fills the empty cell before the first move or after the last move.

    Return whether any dash was removed.
    """
    last = max(groups, key=lambda group: number_of(group[0]) or 0)
    dropped = False
    for group, index in ((groups[0], 0), (last, -1)):
        if len(group) > 1 and not group[index].text.strip(DASHES):
            del group[index]
            dropped = True
    return dropped


def _block_by_block(rows: list[list[MoveGroup]]) -> list[MoveGroup]:
    """Return the groups in the order of reading down the first block, then down the second block, and so on."""
    blocks: list[list[MoveGroup]] = [[] for _ in range(max(map(len, rows)))]
    next_numbers: dict[int, int] = {}
    for row in rows:
        # If the left blocks are empty in this row, the row starts in the block that expects its move number.
        number = number_of(row[0][0])
        first = min((block for block, wanted in next_numbers.items() if wanted == number), default=0)
        for block, group in enumerate(row, min(first, len(blocks) - len(row))):
            blocks[block].append(group)
            if (number := number_of(group[0])) is not None:
                next_numbers[block] = number + 1
    return [group for block in blocks for group in block]


def in_playing_order(tokens: list[Token]) -> list[Token]:
    """Return the tokens in the order of play.

    The tokens are rearranged block by block if this puts the move numbers in a better order than reading row by
    row. Dashes that only fill a table's empty cells are removed.
    """
    head, body, tail = _split(tokens)
    rows = _rows(body)
    if not rows or max(map(len, rows)) > MOST_BLOCKS:
        return tokens
    across = [group for row in rows for group in row]
    had_dashes = is_table(tokens) and _drop_blank_dashes(across)
    down = _block_by_block(rows)
    is_in_blocks = _count_jumps(down) < _count_jumps(across)
    if not (is_in_blocks or had_dashes):
        return tokens
    return head + [token for group in (down if is_in_blocks else across) for token in group] + tail


def check_header(header: Token, tokens: list[Token], problems: ProblemCollector) -> None:
    """Report the two kinds of table in which moves could be given to the wrong player unnoticed.

    The first kind has several blocks but no move numbers. The second kind has White's column first, and puts the
    game's first move, which is Black's, into that column. `tokens` must be in the order of the text.
    """
    cells = [token for token in tokens if token.type in MOVES or token.type in ("SMUDGE", "NUMBER")]
    first_row = [token for group in next(iter(_rows(cells)), []) for token in group][:3]
    is_number = [token.type == "NUMBER" for token in first_row]
    sides = words_in(header.text, "White", "Black")
    if len(sides) > 2 and len(first_row) > 1 and not any(token.type == "NUMBER" for token in cells):
        message = "this table has several pairs of columns but no move numbers, so the order of the moves is unclear"
        problems.error(header, message, "write the move number before each pair of moves")
    elif sides[:1] == ["White"] and is_number == [True, False, False] and number_of(first_row[0]) == 1:
        hint = "put Black's first move in a separate row, or name Black first in the header"
        problems.error(first_row[1], "the header gives this move to White, but Black moves first", hint)
