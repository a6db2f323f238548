"""Writing AGN and the rulebook's table."""

from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest

from abandekit.formats.agn.escapes import escape_comment, escape_name, escape_value
from abandekit.record import RESULT_WORDS, RESULTS, Ply, Record
from abandekit.rules.numbering import column_sides, first_slot, number_label
from abandekit.rules.position import Score, result_of

WIDTH = 80
SINGLE_BLOCK_ROWS = 8


def _braced(comment: str) -> str:
    return f"{{{escape_comment(comment)}}}"


def line_words(plies: tuple[Ply, ...], comment: str, slot: int) -> list[str]:
    """A line as pieces that must not be parted. A number stays with its move."""
    words = [_braced(comment)] if comment else []
    resuming = True
    for ply in plies:
        label = number_label(slot, resuming)
        words.append(f"{label} {ply.move.text}{ply.mark}" if label else ply.move.text + ply.mark)
        resuming = bool(ply.comment or ply.variations)
        if resuming:
            words += _notes(ply, slot)
        slot += 1
    return words


def _notes(ply: Ply, slot: int) -> list[str]:
    words = [_braced(ply.comment)] if ply.comment else []
    for variation in ply.variations:
        inner = line_words(variation.plies, variation.comment, slot) or [""]
        inner[0] = "(" + inner[0]
        inner[-1] += ")"
        words += inner
    return words


def _ending(record: Record) -> str:
    result = record.closing.get("Result", record.tags.get("Result"))
    return f"{result if result in RESULTS else '*'} {record.closing.get('Score', '')}".rstrip()


def move_text(record: Record) -> str:
    """The moves on one line, with an ending only where the tags do not hold it."""
    words = line_words(record.plies, record.comment, first_slot(record.tags))
    return " ".join([*words, _ending(record)] if record.closing else words)


def _wrapped(words: list[str]) -> str:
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


def _tag_lines(tags: dict[str, str]) -> str:
    lines = "".join(f'[{escape_name(name)} "{escape_value(value)}"]\n' for name, value in tags.items())
    return lines and lines + "\n"


def write_agn(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[str]:
    for index, record in enumerate(records):
        words = line_words(record.plies, record.comment, first_slot(record.tags))
        yield "\n" * bool(index) + _tag_lines(record.tags) + _wrapped([*words, _ending(record)]) + "\n"


def _verdict(record: Record) -> tuple[str, dict[str, str]]:
    """The result in the rulebook's words where they can say it, and the tags that are left to write."""
    result, (white, _, black) = record.tags.get("Result"), record.tags.get("Score", "").partition(":")
    if not record.closing and white.isdecimal() and black.isdecimal() and max(len(white), len(black)) < 3:
        score = Score(int(white), int(black))
        if result == result_of(score):
            rest = {name: value for name, value in record.tags.items() if name not in ("Result", "Score")}
            return f"{RESULT_WORDS[result]} {white}:{black}.", rest
    return _ending(record), record.tags


def _table(record: Record) -> str:
    slot = first_slot(record.tags)
    cells = [""] * (slot % 2) + [ply.move.text + ply.mark for ply in record.plies]
    rows = [
        (f"{number}." if number else "", *cells[index : index + 2], "")[:3]
        for number, index in enumerate(range(0, len(cells), 2), slot // 2)
    ]
    if slot % 2 and slot > 1 and rows:
        rows[0] = (number_label(slot, resuming=True), *rows[0][1:])
    height = len(rows) if len(rows) <= SINGLE_BLOCK_ROWS else (len(rows) + 1) // 2
    blocks = [[("", *column_sides(record.tags)), *block] for block in (rows[:height], rows[height:]) if block]
    width = max(map(len, ["White", *cells])) + 2
    lines = [
        "  ".join(
            f"{number:>3} {first:<{width}}{second:<{width}}" for number, first, second in filter(None, row)
        )
        for row in zip_longest(*blocks)
    ]
    verdict, tags = _verdict(record)
    return (
        _tag_lines(tags)
        + "".join(line.rstrip() + "\n" for line in lines)
        + "\n" * bool(lines)
        + verdict
        + "\n"
    )


def name_lost_notes(record: Record, lose: Callable[[str], None]) -> None:
    """For formats that hold the main line alone."""
    if record.comment or any(ply.comment for ply in record.plies):
        lose("comments")
    if any(ply.variations for ply in record.plies):
        lose("variations")


def write_table(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[str]:
    for index, record in enumerate(records):
        name_lost_notes(record, lose)
        yield "\n" * bool(index) + _table(record)
