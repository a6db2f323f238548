"""Records as a table of text, with one game a row."""

import re
from collections.abc import Callable, Iterable, Iterator

from abandekit.formats.agn.writer import move_text, tag_text
from abandekit.notation.words import STANDARD_TAGS, heading_name
from abandekit.record import Record

# Without a bound, games with tags of their own would make a table that grows with their square.
MOST_COLUMNS = 100
# What a terminal acts on, a spreadsheet changes, or XML cannot hold.
NOT_IN_A_CELL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def game_table(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[list[str]]:
    """A header, then a row for each game. A tag that fits into no cell stands before the moves, as in AGN."""
    columns: dict[str, int] = {}
    rows = []
    for record in records:
        cells, with_moves = {}, []
        for name, value in record.tags.items():
            has_column = name in columns or name in STANDARD_TAGS or len(columns) < MOST_COLUMNS
            if not name.strip() or name == "Moves" or heading_name(name) not in (None, name):
                lose(f"the tag '{name}', whose name cannot head a column")
            elif not has_column or NOT_IN_A_CELL.search(name + value):
                with_moves.append(tag_text(name, value))
                continue
            elif value.strip():
                cells[columns.setdefault(name, len(columns))] = value
            if value != value.strip() or not value or name != name.strip():
                lose("empty tags, and white space round tags")
        if list(cells) != sorted(cells) or with_moves:
            lose("the order of tags")
        rows.append((cells, " ".join([*with_moves, move_text(record) or "*"])))
    yield [*columns, "Moves"]
    for cells, moves in rows:
        yield [*(cells.get(column, "") for column in range(len(columns))), moves]
