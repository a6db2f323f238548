"""Changes cells of a CSV or TSV file, and leaves every other character as it is.

Rewriting the file with the csv module would change the quoting and spacing of all its rows. So this module finds
where each field is written, and replaces only the fields that change.
"""

import re
from collections.abc import Iterator

from abandekit.formats.spreadsheets.cells import Worksheets
from abandekit.formats.spreadsheets.delimited import delimiter_of, formula_proof, sheets_in
from abandekit.storing.cell_editor import NewTexts, SpreadsheetEditor
from abandekit.storing.changes import Splice, TextFile


class DelimitedEditor(SpreadsheetEditor):
    """The `Editor` for CSV and TSV files."""

    def read_worksheets(self) -> Worksheets:
        return sheets_in(self.source)

    def with_texts(self, texts: NewTexts, game_rows: set[tuple[str, int]]) -> bytes:
        file, delimiter = TextFile(self.source), delimiter_of(self.source)
        by_row: dict[int, dict[int, str]] = {}
        for worksheet_texts in texts.values():
            for (row, column), text in worksheet_texts.items():
                by_row.setdefault(row, {})[column] = text
        splices, end = [], len(file.text)
        rows = _field_spans(file.text, delimiter)
        for number in range(1, max(by_row, default=0) + 1):
            fields = next(rows, None)
            if fields is None:
                # The file has no such row yet, so add a row with one empty field.
                fields = [(end, end)]
                splices.append(Splice(end, end, "\n"))
            splices += _edit_row(file.text, fields, by_row.get(number, {}), delimiter)
        # A file that ended with a line end still does so after rows have been added.
        if splices and splices[-1].start == end and file.text.endswith("\n"):
            splices.append(Splice(end, end, "\n"))
        return file.with_splices(splices)


def _field_spans(text: str, delimiter: str) -> Iterator[list[tuple[int, int]]]:
    """Yield, for each row, the start and end of each field. A field's span includes its quotes, but no leading spaces.

    This follows the rules of the csv module, which does not report where a field is written.
    """
    field = re.compile(rf' *+("(?:[^"]++|"")*+"|[^{delimiter}\n]*+)[^{delimiter}\n]*+({delimiter}|\n|\Z)')
    row = []
    for match in field.finditer(text):
        row.append(match.span(1))
        if match[2] != delimiter:
            yield row
            row = []
        if not match[2]:
            return


def _edit_row(
    text: str, fields: list[tuple[int, int]], new: dict[int, str], delimiter: str
) -> Iterator[Splice]:
    """Yield the splices that put new texts, given by column, into one row. A short row is padded with empty fields."""
    end = fields[-1][1]
    for column in range(max(new, default=-1) + 1):
        if column >= len(fields):
            yield Splice(
                end, end, delimiter + _format_field(new.get(column, ""), delimiter, was_quoted=False)
            )
        elif column in new:
            was_quoted = text.startswith('"', fields[column][0])
            yield Splice(*fields[column], _format_field(new[column], delimiter, was_quoted))


def _format_field(text: str, delimiter: str, was_quoted: bool) -> str:
    """Return text as a CSV field, in quotes if the text needs them or if the old field had them."""
    text = formula_proof(text)
    if was_quoted or set(text) & {delimiter, '"', "\n"}:
        return '"' + text.replace('"', '""') + '"'
    return text
