"""CSV and TSV."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import PurePath

from abandekit.formats.source import Batch, Source
from abandekit.formats.spreadsheets.cells import Cell, Row, Worksheet, Worksheets
from abandekit.formats.spreadsheets.game_list import NOT_IN_A_CELL, game_table
from abandekit.formats.spreadsheets.layouts import ROWS_ABOVE_HEADER, find_header, read_sheet
from abandekit.records.record import Record, broken_record
from abandekit.support import limits

DELIMITERS = ",;\t"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def formula_proof(text: str) -> str:
    """The text with an apostrophe in front, if a spreadsheet would otherwise run it as a formula."""
    return "'" + text if text.lstrip("' ").startswith(_FORMULA_STARTS) else text


def _as_typed(text: str) -> str:
    return text[1:] if text.startswith("'") and formula_proof(text) != text else text


def csv_lines(
    rows: Iterable[Iterable[object]], delimiter: str = ",", write_fraction: Callable[[str], str] = str
) -> Iterator[str]:
    def written(cell: object) -> object:
        if isinstance(cell, str):
            return formula_proof(NOT_IN_A_CELL.sub("\ufffd", cell))
        return write_fraction(str(cell)) if isinstance(cell, float) else cell

    for row in rows:
        line, cells = io.StringIO(), [*map(written, row)]
        # With both in the line end, the csv module quotes any cell that holds either.
        csv.writer(line, delimiter=delimiter, lineterminator="\r\n").writerow(cells)
        yield line.getvalue()


def _rows(lines: Iterable[str], delimiter: str, sheet: Worksheet) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.GAME.most))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, values in enumerate(reader, 1):
            yield [
                Cell(sheet, number, column, _as_typed(text))
                for column, text in enumerate(values)
                if text.strip()
            ]
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.GAME.refusal() from None
        raise _BadQuotes(Cell(sheet, number + 1, 0, "")) from None


class _BadQuotes(Exception):
    pass


def delimiter_of(source: Source) -> str:
    """The delimiter under which the text has the widest header row, or else the commonest."""
    head = next(source.blocks(), "")
    widths = {}
    for delimiter in DELIMITERS:
        rows: list[Row] = []
        with suppress(_BadQuotes):
            rows += islice(
                filter(None, _rows(io.StringIO(head), delimiter, Worksheet(""))), ROWS_ABOVE_HEADER
            )
        if (index := find_header(rows)) is not None:
            widths[delimiter] = len(rows[index])
    if widths and max(widths.values()) == 1:
        # A lone Moves column has no delimiter, and move text holds no tab.
        return "\t"
    return max(widths, key=widths.__getitem__, default=None) or max(DELIMITERS, key=head.count)


def sheets_in(source: Source) -> Worksheets:
    """The one sheet, as far as it can be read."""
    sheet = Worksheet(PurePath(source.name).stem)
    rows: list[Row] = []
    with suppress(_BadQuotes):
        rows += _rows(source.lines(), delimiter_of(source), sheet)
    return [(sheet, rows)]


def _read(source: Source) -> Iterator[Record]:
    rows = _rows(source.lines(), delimiter_of(source), Worksheet(PurePath(source.name).stem))
    broken = []

    def up_to_bad_quotes() -> Iterator[Row]:
        try:
            yield from rows
        except _BadQuotes as error:
            message = "a quote in this row is not closed, or text follows it; the rest cannot be read"
            broken.append(broken_record(message, error.args[0].locate()))

    yield from read_sheet(up_to_bad_quotes(), source.options.defaults)
    yield from broken


def batches(source: Source) -> Iterator[Batch]:
    yield Batch(partial(_read, source), len(source.data))


def write(records: Iterable[Record], lose: Callable[[str], None], delimiter: str = ",") -> Iterator[str]:
    return csv_lines(game_table(records, lose), delimiter)


write_tabbed = partial(write, delimiter="\t")
