"""Reading and writing CSV and TSV. When a file is read, its delimiter is detected from its content."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import PurePath

from abandekit.formats.source import Batch, Source
from abandekit.formats.spreadsheets.cells import Cell, CellRow, Worksheet, Worksheets
from abandekit.formats.spreadsheets.game_list import NOT_IN_A_CELL, game_table
from abandekit.formats.spreadsheets.layouts import ROWS_ABOVE_HEADER, find_header, read_worksheet
from abandekit.records.record import Record, broken_record
from abandekit.support import limits

DELIMITERS = ",;\t"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def formula_proof(text: str) -> str:
    """Put an apostrophe in front of text that a spreadsheet would otherwise run as a formula, such as `=1+1`."""
    return "'" + text if text.lstrip("' ").startswith(_FORMULA_STARTS) else text


def as_typed(text: str) -> str:
    """Remove the apostrophe that `formula_proof` adds."""
    return text[1:] if text.startswith("'") and formula_proof(text) != text else text


def csv_lines(
    rows: Iterable[Iterable[object]], delimiter: str = ",", write_fraction: Callable[[str], str] = str
) -> Iterator[str]:
    """Yield each row as a line of CSV that is safe to open in a spreadsheet.

    Control characters are replaced, and text that looks like a formula is protected. `write_fraction` is called
    with the text of each float, and can change its decimal sign.
    """

    def written(cell: object) -> object:
        if isinstance(cell, str):
            return formula_proof(NOT_IN_A_CELL.sub("\ufffd", cell))
        return write_fraction(str(cell)) if isinstance(cell, float) else cell

    for row in rows:
        line, cells = io.StringIO(), [*map(written, row)]
        # With this line ending, the csv module quotes every cell that contains a carriage return or a line feed.
        csv.writer(line, delimiter=delimiter, lineterminator="\r\n").writerow(cells)
        yield line.getvalue()


def _rows(lines: Iterable[str], delimiter: str, sheet: Worksheet) -> Iterator[CellRow]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.GAME.most))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, values in enumerate(reader, 1):
            filled = ((column, text) for column, text in enumerate(values) if text.strip())
            yield [Cell(sheet, number, column, as_typed(text)) for column, text in filled]
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.GAME.refusal() from None
        raise _BadQuotes(Cell(sheet, number + 1, 0, "")) from None


class _BadQuotes(Exception):
    """A row has misplaced quotation marks. The argument is the first cell of that row."""


def delimiter_of(source: Source) -> str:
    """Return the file's delimiter: a comma, a semicolon or a tab.

    The delimiter that gives the header row the most cells is chosen. If none gives a header row, the delimiter that
    occurs most often is chosen.
    """
    head = next(source.blocks(), "")
    widths = {}
    for delimiter in DELIMITERS:
        rows: list[CellRow] = []
        with suppress(_BadQuotes):
            all_rows = _rows(io.StringIO(head), delimiter, Worksheet(""))
            rows += islice(filter(None, all_rows), ROWS_ABOVE_HEADER)
        if (index := find_header(rows)) is not None:
            widths[delimiter] = len(rows[index])
    if widths and max(widths.values()) == 1:
        # The file has only a Moves column. Choose the tab, because moves may contain commas and semicolons.
        return "\t"
    return max(widths, key=widths.__getitem__, default=None) or max(DELIMITERS, key=head.count)


def sheets_in(source: Source) -> Worksheets:
    """Return the file as a list of one worksheet, with the rows up to the first row that has bad quotation marks."""
    sheet = Worksheet(PurePath(source.name).stem)
    rows: list[CellRow] = []
    with suppress(_BadQuotes):
        rows += _rows(source.lines(), delimiter_of(source), sheet)
    return [(sheet, rows)]


def _read(source: Source) -> Iterator[Record]:
    rows = _rows(source.lines(), delimiter_of(source), Worksheet(PurePath(source.name).stem))
    broken = []

    def up_to_bad_quotes() -> Iterator[CellRow]:
        try:
            yield from rows
        except _BadQuotes as error:
            message = "a quotation mark in this row is not closed, or has text directly after it"
            hint = "correct the quotation marks in a text editor; this row and all later rows were not read"
            broken.append(broken_record(message, error.args[0].locate(), hint))

    yield from read_worksheet(up_to_bad_quotes(), source.options.defaults)
    yield from broken


def batches(source: Source) -> Iterator[Batch]:
    yield Batch(partial(_read, source), len(source.data))


def write(records: Iterable[Record], lose: Callable[[str], None], delimiter: str = ",") -> Iterator[str]:
    return csv_lines(game_table(records, lose), delimiter)


write_tabbed = partial(write, delimiter="\t")
