"""Tables: checking their header, and putting blocks of columns that stand side by side into playing order."""

from itertools import pairwise

from abandekit.formats.agn.syntax import Faults
from abandekit.notation.grammar import words_in
from abandekit.notation.tokens import CLAIMS, DASHES, MOVES, UNREADABLE, Token, number_of

MOST_BLOCKS = 4
_IN_ROWS = MOVES | UNREADABLE | {"NUMBER", "OPEN", "CLOSE"}

# One numbered move with its notes, or the unnumbered start of a row.
Group = list[Token]


def _split(tokens: list[Token]) -> tuple[list[Token], list[Token], list[Token]]:
    """What stands above the rows, the rows, and what closes the game, from wherever it stands among them."""
    inside = [index for index, token in enumerate(tokens) if token.type in _IN_ROWS]
    if not inside:
        return tokens, [], []
    start, end = inside[0], inside[-1] + 1
    while end < len(tokens) and not tokens[end].begins_line:
        end += 1
    rows = [token for token in tokens[start:end] if token.type not in CLAIMS]
    claims = [token for token in tokens[start:end] if token.type in CLAIMS]
    return tokens[:start], rows, claims + tokens[end:]


def _rows(tokens: list[Token]) -> list[list[Group]]:
    rows: list[list[Group]] = []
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


def _jumps(groups: list[Group]) -> int:
    """How often the numbers do not count up by one. `7...` only resumes a move."""
    firsts = (group[0] for group in groups if not group[0].resumes)
    numbers = [number for number in map(number_of, firsts) if number is not None]
    return sum(after != before + 1 for before, after in pairwise(numbers))


def is_table(tokens: list[Token]) -> bool:
    """Whether the moves stand under a header, or in several rows that each begin with their number."""
    if any(token.type == "HEADER" for token in tokens):
        return True
    rows = _rows(_split(tokens)[1])
    return len(rows) > 2 and all(
        row[0][0].type == "NUMBER" and len(row) <= 2 and sum(token.type in MOVES for token in row[0]) <= 2
        for row in rows[1:]
    )


def _drop_blank_dashes(groups: list[Group]) -> bool:
    """Take out of the groups a dash that fills the cell before the initiative or after the last move, if any."""
    last = max(groups, key=lambda group: number_of(group[0]) or 0)
    dropped = False
    for group, index in ((groups[0], 0), (last, -1)):
        if len(group) > 1 and not group[index].text.strip(DASHES):
            del group[index]
            dropped = True
    return dropped


def _block_by_block(rows: list[list[Group]]) -> list[Group]:
    blocks: list[list[Group]] = [[] for _ in range(max(map(len, rows)))]
    due: dict[int, int] = {}
    for row in rows:
        # A row that is empty on the left goes on with the block that expects its number.
        number = number_of(row[0][0])
        first = min((block for block, wanted in due.items() if wanted == number), default=0)
        for block, group in enumerate(row, min(first, len(blocks) - len(row))):
            blocks[block].append(group)
            if (number := number_of(group[0])) is not None:
                due[block] = number + 1
    return [group for block in blocks for group in block]


def in_playing_order(tokens: list[Token]) -> list[Token]:
    """The tokens block by block, if that puts the move numbers in better order than row by row."""
    head, body, tail = _split(tokens)
    rows = _rows(body)
    if not rows or max(map(len, rows)) > MOST_BLOCKS:
        return tokens
    across = [group for row in rows for group in row]
    had_dashes = is_table(tokens) and _drop_blank_dashes(across)
    down = _block_by_block(rows)
    is_in_blocks = _jumps(down) < _jumps(across)
    if not (is_in_blocks or had_dashes):
        return tokens
    return head + [token for group in (down if is_in_blocks else across) for token in group] + tail


def check_header(header: Token, tokens: list[Token], faults: Faults) -> None:
    """Refuse the two tables whose moves could go to the wrong players unnoticed. `tokens` are row by row."""
    cells = [token for token in tokens if token.type in MOVES or token.type in ("SMUDGE", "NUMBER")]
    first_row = [token for group in next(iter(_rows(cells)), []) for token in group][:3]
    is_number = [token.type == "NUMBER" for token in first_row]
    sides = words_in(header.text, "White", "Black")
    if len(sides) > 2 and len(first_row) > 1 and not any(token.type == "NUMBER" for token in cells):
        faults.error(header, "blocks of columns side by side need move numbers")
    elif sides[:1] == ["White"] and is_number == [True, False, False] and number_of(first_row[0]) == 1:
        hint = "give Black's first move a row of its own, or put Black first in the header"
        faults.error(first_row[1], "the header gives this move to White, but Black moves first", hint=hint)
