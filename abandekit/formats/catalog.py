"""The table of formats, and telling which one a file is in."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from pkgutil import resolve_name
from typing import NamedTuple

from abandekit.formats.source import Batch, Source
from abandekit.notation.grammar import STANDARD_TAGS, heading_name
from abandekit.records.record import Record
from abandekit.support.errors import AbandekitError, ReadError
from abandekit.support.wording import listed

Reader = Callable[[Source], Iterator[Batch]]
# The second argument is told of everything that the format cannot hold.
Writer = Callable[[Iterable[Record], Callable[[str], None]], Iterable[str | bytes]]
# What reading only warned of, and no format has a place for.
NOT_KEPT = {"ignored-text": "words round the games", "move-number": "move numbers that are out of step"}
GZIP_START = b"\x1f\x8b"
MAIL_EXTENSION = ".eml"
# Lines of fields, which may be folded.
_MAIL_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(?:(?:From |[\w.-]+:|[ \t]+\S)[^\n]*+\n){1,5000}")
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
# Files that people may take for readable, by how they begin.
_FOREIGN = {
    rb"\xd0\xcf\x11\xe0": "an old .xls or .doc, a .msg, or a workbook with a password; save it as a plain .xlsx or .eml",
    rb"(?:\xef\xbb\xbf)?012 [^\n]*\n(?:[^\n]*\n){0,60}?001 ": "a Tournament Report File (TRF), which is never read",
    rb"%PDF-": "a PDF; copy its moves into a text file",
    rb"\{\\rtf": "rich text; save it as plain text",
    rb"\x89PNG|\xff\xd8\xff": "a picture; type its moves into a text file",
    rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]": "an archive of a kind that is not read; unpack it, or make a .zip",
}
ROWS_SNIFFED = 50
_SIGNS = {
    "jsonl": r'\{\s*"[^\n]*\}\s*\n\s*\{',
    "json": r'\[?\s*\{\s*(?:"[\w-]+"\s*:|\}\s*\Z)|\[\s*\]\s*\Z',
    "ludii": r"game=",
    "yaml": r"(?>(?:(?:#[^\n]*+|%YAML[^\n]*+|---)[ \t]*\n\s*+)*)(?:-\s+)?(?i:version|games|tags|moves|comment):",
    "agn": r'\[\w+\s*"',
}


class Format(NamedTuple):
    """A format of files. Its functions are named, not imported, so that a run loads only the libraries it needs."""

    name: str
    extensions: tuple[str, ...]
    reader_name: str
    writer_name: str = ""

    @property
    def is_lossless(self) -> bool:
        return self.name in ("agn", "json", "jsonl", "yaml")

    @property
    def is_text(self) -> bool:
        return self.name not in ("xlsx", "ods")

    def reader(self) -> Reader:
        reader: Reader = resolve_name(f"abandekit.formats.{self.reader_name}")
        return reader

    def writer(self) -> Writer:
        writer: Writer = resolve_name(f"abandekit.formats.{self.writer_name}")
        return writer


FORMATS = {
    format.name: format
    for format in (
        Format("agn", (".agn",), "agn.reader:batches", "agn.writer:write_agn"),
        Format("table", (".txt",), "agn.reader:batches", "agn.writer:write_table"),
        Format("json", (".json",), "documents.json_text:batches", "documents.json_text:write_json"),
        Format("jsonl", (".jsonl",), "documents.json_text:jsonl_batches", "documents.json_text:write_jsonl"),
        Format("yaml", (".yaml", ".yml"), "documents.yaml_text:batches", "documents.yaml_text:write"),
        Format("csv", (".csv",), "spreadsheets.delimited:batches", "spreadsheets.delimited:write"),
        Format("tsv", (".tsv",), "spreadsheets.delimited:batches", "spreadsheets.delimited:write_tabbed"),
        Format("xlsx", (".xlsx",), "spreadsheets.xlsx:batches", "spreadsheets.xlsx_writer:write"),
        Format("ods", (".ods",), "spreadsheets.ods:batches"),
        Format("abstractplay", (), "documents.json_text:batches", "documents.json_text:write_abstract_play"),
        Format("ludii", (".trl",), "ludii:batches"),
    )
}
WRITABLE = [name for name, entry in FORMATS.items() if entry.writer_name]
EXTENSIONS = {extension: name for name, entry in FORMATS.items() for extension in entry.extensions}


def _is_sheet_row(line: str) -> bool:
    """Whether the line is a sheet's header or tag. Between tabs, White and Black alone may head a table."""
    first, *others = [heading_name(cell.strip(' "')) or cell.strip() for cell in re.split(r"[,;\t]", line)]
    names = set(filter(heading_name, [first, *others]))
    if "\t" not in line:
        return {"White", "Black"} <= names or ("Moves" in names and len(names) > 1)
    is_tag = first in STANDARD_TAGS and bool(others[0]) and len(names) == 1
    return is_tag or (len(names) > 1 and not names <= {"White", "Black", first})


def named(name: str, choices: Iterable[str] = FORMATS) -> Format:
    choices = list(choices)
    if name.lower() not in choices:
        raise AbandekitError(f"the format is {listed(choices, 'or')}, not '{name}'")
    return FORMATS[name.lower()]


def by_extension(path: str) -> str | None:
    return EXTENSIONS.get(PurePath(path).suffix.lower())


def _zip_kind(data: bytes) -> str | None:
    if not data.startswith(_ZIP_STARTS):
        return None
    from abandekit.formats.zips import zip_kind

    return zip_kind(data)


def is_plain_zip(data: bytes) -> bool:
    """Whether the bytes are a zip of files, and no workbook."""
    return _zip_kind(data) == "zip"


def is_mail(source: Source) -> bool:
    """Whether the file is a mail as a program saves it. A mail that was copied from the screen is plain text."""
    if not (header := _MAIL_HEADER.match(source.data)):
        return False
    sign = rb"from|mime-version" if source.name.lower().endswith(MAIL_EXTENSION) else rb"mime-version"
    return bool(re.search(rb"(?im)^(?:%b):" % sign, header[0]))


def is_packed(source: Source) -> bool:
    """Whether the file holds other files."""
    return source.data.startswith(GZIP_START) or is_plain_zip(source.data) or is_mail(source)


def detect(source: Source) -> Format:
    """The extension decides, unless the content plainly is something else."""
    if source.options.format:
        return named(source.options.format)
    for start, what in _FOREIGN.items():
        if re.match(start, source.data, re.DOTALL):
            raise ReadError(f"it is {what}")
    name = _zip_kind(source.data) or by_extension(re.sub(r"(?i)\.gz$", "", source.name))
    if name == "document":
        raise ReadError(
            "it is an office document, but no .xlsx or .ods workbook; save it as one, or as plain text"
        )
    if name in ("xlsx", "ods", "yaml"):
        return FORMATS[name]
    head = next(source.blocks(16_384), "").lstrip()
    sign = next((other for other, pattern in _SIGNS.items() if re.match(pattern, head)), None)
    if name == "jsonl" and not re.match(r"[\[{]\s*\n|\[", head):
        return FORMATS["agn" if sign == "agn" else name]
    if not sign and name in (None, "table"):
        lines = re.sub(r"\{[^{}]*\}|(?m:^;[^;\n]*$)", "", head).split("\n")
        sign = "csv" if any(map(_is_sheet_row, lines[:ROWS_SNIFFED])) else None
    return FORMATS[sign or name or "agn"]
