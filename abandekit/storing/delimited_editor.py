"""Changing cells of a CSV or TSV file, and no other character."""

import re
from collections.abc import Iterator

from abandekit.formats.spreadsheets.cells import Worksheets
from abandekit.formats.spreadsheets.delimited import delimiter_of, formula_proof, sheets_in
from abandekit.storing.cell_editor import NewTexts, SpreadsheetEditor
from abandekit.storing.changes import Splice, TextFile


class DelimitedEditor(SpreadsheetEditor):
    def sheets(self) -> Worksheets:
        return sheets_in(self.source)

    def with_texts(self, texts: NewTexts, rows_read: set[tuple[str, int]]) -> bytes:
        file, delimiter = TextFile(self.source), delimiter_of(self.source)
        by_row: dict[int, dict[int, str]] = {}
        for own in texts.values():
            for (row, column), text in own.items():
                by_row.setdefault(row, {})[column] = text
        splices = []
        rows = _field_spans(file.text, delimiter)
        for number in range(1, max(by_row, default=0) + 1):
            fields = next(rows, None)
            if fields is None:
                fields = [(len(file.text), len(file.text))]
                splices.append(Splice(*fields[0], "\n"))
            splices += _row_splices(file.text, fields, by_row.get(number, {}), delimiter)
        if splices and splices[-1].start == len(file.text) and file.text.endswith("\n"):
            splices.append(Splice(len(file.text), len(file.text), "\n"))
        return file.with_splices(splices)


def _field_spans(text: str, delimiter: str) -> Iterator[list[tuple[int, int]]]:
    """Where each field of each row stands, by the rules of the csv module, which does not tell."""
    field = re.compile(rf' *+("(?:[^"]++|"")*+"|[^{delimiter}\n]*+)[^{delimiter}\n]*+({delimiter}|\n|\Z)')
    row = []
    for match in field.finditer(text):
        row.append(match.span(1))
        if match[2] != delimiter:
            yield row
            row = []
        if not match[2]:
            return


def _row_splices(
    text: str, fields: list[tuple[int, int]], texts: dict[int, str], delimiter: str
) -> Iterator[Splice]:
    end = fields[-1][1]
    for column in range(max(texts, default=-1) + 1):
        if column >= len(fields):
            yield Splice(end, end, delimiter + _field(texts.get(column, ""), delimiter, was_quoted=False))
        elif column in texts:
            was_quoted = text.startswith('"', fields[column][0])
            yield Splice(*fields[column], _field(texts[column], delimiter, was_quoted))


def _field(text: str, delimiter: str, was_quoted: bool) -> str:
    text = formula_proof(text)
    if was_quoted or set(text) & {delimiter, '"', "\n"}:
        return '"' + text.replace('"', '""') + '"'
    return text
