"""Writing records as AGN, or as a table of moves like the one in the rulebook.

The editors in `storing` and the spreadsheet writers use the smaller functions here to write parts of a game. A
*word* is a piece of text that line wrapping must not split, such as `2. c3!` or a whole comment. The *slot* of a
ply, which determines its move number, is explained in `rules/numbering.py`.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest

from abandekit.notation.moves import Move, spells_null
from abandekit.notation.results import RESULT_WORDS, RESULTS, parse_score, result_of
from abandekit.notation.tokens import escape_comment, escape_name, escape_value, tokens_in
from abandekit.records.record import Ply, Record, Variation, whole_comment
from abandekit.rules.numbering import column_sides, first_slot, number_label

WIDTH = 80
# A table with more rows than this is written as two blocks of columns, side by side.
SINGLE_BLOCK_ROWS = 8


def braced(comment: str) -> str:
    """Return a comment in braces, with its special characters escaped."""
    return f"{{{escape_comment(comment)}}}"


def move_word(move: Move) -> str:
    """Return a move as AGN.

    An unreadable move is written unchanged only if it will be read back as one unreadable move, as `d55` will. Any
    other text, such as `1-0`, could be mistaken for notation, and is written as `? {1-0}`.
    """
    if move.kind != "unreadable" or spells_null(move.text):
        return move.text
    kinds = [token.type if token.text == move.text else "" for token in tokens_in(move.text)]
    return move.text if kinds in (["SMUDGE"], ["DOUBLE"]) else f"? {braced(move.text)}"


def signs(ply: Ply) -> str:
    """Return the text that follows a ply's move for its mark and glyphs, such as `!? $14`."""
    return " ".join([ply.mark, *ply.glyphs]) if ply.glyphs else ply.mark


def signed_move(ply: Ply) -> str:
    """Return a ply's move with its mark and glyphs, such as `d5!? $14`."""
    if ply.move.kind == "unreadable":
        # Without the space, the mark would be read back as part of the unreadable text.
        return f"{move_word(ply.move)} {signs(ply).strip()}".rstrip()
    return ply.move.text + signs(ply)


def line_words(plies: tuple[Ply, ...], comment: str, slot: int) -> list[str]:
    """Return the words of a main line or a variation, such as `["d4", "1. d5", "{solid}", "1... e4"]`.

    `comment` goes before the first move, and `slot` is the slot of the first ply.
    """
    words = [braced(comment)] if comment else []
    resuming = True
    for ply in plies:
        label = number_label(slot, resuming)
        word = signed_move(ply)
        words.append(f"{label} {word}" if label else word)
        resuming = bool(ply.comment or ply.variations)
        if resuming:
            words += note_words(ply, slot)
        slot += 1
    return words


def note_words(ply: Ply, slot: int) -> list[str]:
    """Return the words for the comment and the variations of the ply in this slot."""
    words = [braced(ply.comment)] if ply.comment else []
    for variation in ply.variations:
        words += variation_words(variation, slot)
    return words


def variation_words(variation: Variation, slot: int) -> list[str]:
    """Return the words of a variation with its brackets, followed by any comment after the closing bracket."""
    words = line_words(variation.plies, variation.comment, slot) or [""]
    words[0] = "(" + words[0]
    words[-1] += ")"
    return [*words, braced(variation.comment_after)] if variation.comment_after else words


def ending_text(record: Record) -> str:
    """Return the text that ends a game: its result or `*`, and then any score that contradicts the Score tag."""
    result = record.closing.get("Result", record.tags.get("Result"))
    return f"{result if result in RESULTS else '*'} {record.closing.get('Score', '')}".rstrip()


def move_text(record: Record) -> str:
    """Return a record's moves as one line of AGN, without tags.

    The result is added only if the record has a `closing`, that is, a result or score that contradicts its tag.
    """
    words = line_words(record.plies, record.comment, first_slot(record.tags))
    return " ".join([*words, ending_text(record)] if record.closing else words)


def _wrapped(words: list[str]) -> str:
    """Join the words into lines of at most `WIDTH` characters. A longer word gets a line to itself."""
    pieces: list[str] = []
    width = 0
    for word in words:
        if pieces and width + len(word) >= WIDTH:
            pieces.append("\n")
            width = 0
        elif pieces:
            pieces.append(" ")
            width += 1
        pieces.append(word)
        width += len(word)
    return "".join(pieces)


def tag_text(name: str, value: str) -> str:
    return f'[{escape_name(name)} "{escape_value(value)}"]'


def _tag_lines(tags: dict[str, str]) -> str:
    lines = "".join([f"{tag_text(name, value)}\n" for name, value in tags.items()])
    return lines and lines + "\n"


def write_agn(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[str]:
    for index, record in enumerate(records):
        words = line_words(record.plies, record.comment, first_slot(record.tags))
        moves = _wrapped([*words, ending_text(record)])
        yield ("\n" if index else "") + _tag_lines(record.tags) + moves + "\n"


def _result_line(record: Record) -> tuple[str, dict[str, str]]:
    """Return the line that ends a table, and the tags that still have to be written above the table.

    If the result follows from the score, the line is in the rulebook's form, `White wins 14:13.`, and replaces both
    tags.
    """
    score = parse_score(record.tags.get("Score", ""))
    if score and not record.closing and record.tags.get("Result") == result_of(score):
        rest = {name: value for name, value in record.tags.items() if name not in ("Result", "Score")}
        return f"{RESULT_WORDS[result_of(score)]} {score}.", rest
    return ending_text(record), record.tags


def _table(record: Record) -> str:
    slot = first_slot(record.tags)
    cells = [""] * (slot % 2) + [signed_move(ply) for ply in record.plies]
    rows = [
        (f"{number}." if number else "", *cells[index : index + 2], "")[:3]
        for number, index in enumerate(range(0, len(cells), 2), slot // 2)
    ]
    if slot % 2 and slot > 1 and rows:
        rows[0] = (number_label(slot, resuming=True), *rows[0][1:])
    height = len(rows) if len(rows) <= SINGLE_BLOCK_ROWS else (len(rows) + 1) // 2
    blocks = [[("", *column_sides(record.tags)), *block] for block in (rows[:height], rows[height:]) if block]
    width = max(map(len, ["White", *cells])) + 2
    table = ""
    for row in zip_longest(*blocks):
        parts = (f"{number:>3} {left:<{width}}{right:<{width}}" for number, left, right in filter(None, row))
        table += "  ".join(parts).rstrip() + "\n"
    result_line, tags = _result_line(record)
    return _tag_lines(tags) + table + ("\n" if table else "") + result_line + "\n"


def report_lost_annotations(record: Record, lose: Callable[[str], None]) -> None:
    """Call `lose` with "comments" and with "variations" if the record has them, for a format that drops both."""
    if record.comment or any(map(whole_comment, record.plies)):
        lose("comments")
    if any(ply.variations for ply in record.plies):
        lose("variations")


def write_table(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[str]:
    for index, record in enumerate(records):
        report_lost_annotations(record, lose)
        yield ("\n" if index else "") + _table(record)


def line_text(moves: Iterable[Move], slot: int) -> str:
    """Return moves as numbered AGN, such as `2. c3 b2 3. e3`. `slot` is the slot of the first move."""
    return " ".join(line_words(tuple(map(Ply, moves)), "", slot))
