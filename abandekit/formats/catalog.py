"""The table of formats, and telling which one a file is in."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from pkgutil import resolve_name
from typing import NamedTuple

from abandekit.errors import AbandekitError
from abandekit.formats.source import Batch, Source
from abandekit.formats.tags import STANDARD, heading_name
from abandekit.record import Record
from abandekit.rules.position import listed

Reader = Callable[[Source], Iterator[Batch]]
# The second argument is told of everything that the format cannot hold.
Writer = Callable[[Iterable[Record], Callable[[str], None]], Iterable[str | bytes]]


class Format(NamedTuple):
    """Readers and writers are named, not imported, so that a run loads only the libraries that it needs."""

    extensions: tuple[str, ...]
    reader_name: str
    writer_name: str = ""

    def reader(self) -> Reader:
        reader: Reader = resolve_name(f"abandekit.formats.{self.reader_name}")
        return reader

    def writer(self) -> Writer:
        writer: Writer = resolve_name(f"abandekit.formats.{self.writer_name}")
        return writer


FORMATS = {
    "agn": Format((".agn",), "agn.reader:batches", "agn.writer:write_agn"),
    "table": Format((".txt",), "agn.reader:batches", "agn.writer:write_table"),
    "json": Format((".json",), "json_text:json_batches", "json_text:write_json"),
    "jsonl": Format((".jsonl",), "json_text:jsonl_batches", "json_text:write_jsonl"),
    "yaml": Format((".yaml", ".yml"), "yaml_text:batches", "yaml_text:write"),
    "csv": Format((".csv",), "sheets.delimited:batches", "sheets.delimited:write"),
    "tsv": Format((".tsv",), "sheets.delimited:batches", "sheets.delimited:write_tabbed"),
    "xlsx": Format((".xlsx",), "sheets.workbook:batches", "sheets.workbook:write"),
    "abstractplay": Format((), "json_text:json_batches", "json_text:write_abstract_play"),
    "ludii": Format((".trl",), "ludii:batches"),
}
WRITABLE = [name for name, entry in FORMATS.items() if entry.writer_name]
EXTENSIONS = {extension: name for name, entry in FORMATS.items() for extension in entry.extensions}

ROWS_SNIFFED = 50
_SIGNS = {
    "jsonl": r'\{\s*"[^\n]*\}\s*\n\s*\{',
    "json": r'\[?\s*\{\s*(?:"[\w-]+"\s*:|\}\s*\Z)|\[\s*\]\s*\Z',
    "ludii": r"game=",
    "yaml": r"(?>(?:(?:#[^\n]*+|%YAML[^\n]*+|---)[ \t]*\n\s*+)*)(?:-\s+)?(?i:version|games|tags|moves):",
    "agn": r'\[\w+\s*"',
}


def _is_sheet_row(line: str) -> bool:
    """Whether the line is a sheet's header or tag. Between tabs, White and Black alone may head a table."""
    first, *others = [heading_name(cell.strip(' "')) or cell.strip() for cell in re.split(r"[,;\t]", line)]
    names = set(filter(heading_name, [first, *others]))
    if "\t" not in line:
        return {"White", "Black"} <= names or ("Moves" in names and len(names) > 1)
    is_tag = first in STANDARD and bool(others[0]) and len(names) == 1
    return is_tag or (len(names) > 1 and not names <= {"White", "Black", first})


def named(name: str, choices: Iterable[str] = FORMATS) -> Format:
    choices = list(choices)
    if name.lower() not in choices:
        raise AbandekitError(f"the format is {listed(choices, 'or')}, not '{name}'")
    return FORMATS[name.lower()]


def by_extension(path: str) -> str | None:
    return EXTENSIONS.get(PurePath(path).suffix.lower())


def detect(source: Source) -> Format:
    """The extension decides, unless the content plainly is something else."""
    if source.options.format:
        return named(source.options.format)
    name = by_extension(source.name)
    if name == "xlsx" or source.data.startswith(b"PK\x03\x04"):
        return FORMATS["xlsx"]
    if name == "yaml":
        return FORMATS[name]
    head = next(source.blocks(16_384), "").lstrip()
    sign = next((other for other, pattern in _SIGNS.items() if re.match(pattern, head)), None)
    if name == "jsonl" and not re.match(r"[\[{]\s*\n|\[", head):
        return FORMATS["agn" if sign == "agn" else name]
    if not sign and name in (None, "table"):
        lines = re.sub(r"\{[^{}]*\}|(?m:^;[^;\n]*$)", "", head).split("\n")
        sign = "csv" if any(map(_is_sheet_row, lines[:ROWS_SNIFFED])) else None
    return FORMATS[sign or name or "agn"]
