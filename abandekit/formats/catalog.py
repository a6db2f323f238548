"""The table of file formats, and the detection of a file's format from its name and content."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from pkgutil import resolve_name
from typing import NamedTuple

from abandekit.formats.source import Batch, Source
from abandekit.notation.grammar import STANDARD_TAGS, heading_name
from abandekit.records.record import Record
from abandekit.support.errors import ReadError, choice

Reader = Callable[[Source], Iterator[Batch]]
# A writer calls its second argument, `lose`, with a description of each thing that the format cannot store.
Writer = Callable[[Iterable[Record], Callable[[str], None]], Iterable[str | bytes]]
# The warnings about text that a record does not store, by problem code. Writing the record reports that text as lost.
NOT_KEPT = {"ignored-text": "text outside the games", "move-number": "wrong move numbers"}
GZIP_START = b"\x1f\x8b"
MAIL_EXTENSION = ".eml"
# The header of a mail: lines of the form `Name: value`, which may be continued on indented lines.
_MAIL_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(?:(?:From |[\w.-]+:|[ \t]+\S)[^\n]*+\n){1,5000}")
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
# Kinds of file that people may expect to be readable. Each key matches the first bytes of such a file.
_UNREADABLE_KINDS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls or .doc, a .msg, or a workbook with a password; save it as .xlsx, .txt or .eml",
    rb"(?:\xef\xbb\xbf)?012 [^\n]*\n(?:[^\n]*\n){0,60}?001 ": "a Tournament Report File (TRF); use the game files instead",
    rb"%PDF-": "a PDF; copy its moves into a text file",
    rb"\{\\rtf": "rich text (RTF); save it as plain text",
    rb"\x89PNG|\xff\xd8\xff": "a picture; type its moves into a text file",
    rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]": "a 7z, RAR or tar archive; unpack it, or make a .zip",
}
# The number of lines that are searched for a spreadsheet's header when the format is unknown.
_LINES_SEARCHED = 50
# How a file of each text format begins. The first pattern that matches decides.
_TEXT_STARTS = {
    "jsonl": r'\{\s*"[^\n]*\}\s*\n\s*\{',
    "json": r'\[?\s*\{\s*(?:"[\w-]+"\s*:|\}\s*\Z)|\[\s*\]\s*\Z',
    "ludii": r"game=",
    "yaml": r"(?>(?:(?:#[^\n]*+|%YAML[^\n]*+|---)[ \t]*\n\s*+)*)(?:-\s+)?(?i:version|games|tags|moves|comment):",
    "agn": r'\[\w+\s*"',
}


class Format(NamedTuple):
    """A file format, with the functions that read and write it.

    The functions are given as `module:function` and imported on first use, so that a command loads only the
    libraries that it needs. A format without a `writer_name` can only be read.
    """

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


def _is_spreadsheet_row(line: str) -> bool:
    """Return whether a line of text looks like a spreadsheet's header row, or like a row with a tag and its value.

    White and Black separated only by a tab do not count, because a table of moves in AGN has that header too.
    """
    first, *others = [heading_name(cell.strip(' "')) or cell.strip() for cell in re.split(r"[,;\t]", line)]
    names = set(filter(heading_name, [first, *others]))
    if "\t" not in line:
        return {"White", "Black"} <= names or ("Moves" in names and len(names) > 1)
    is_tag = first in STANDARD_TAGS and bool(others[0]) and len(names) == 1
    return is_tag or (len(names) > 1 and not names <= {"White", "Black", first})


def format_named(name: str, choices: Iterable[str] = FORMATS) -> Format:
    """Return the format with this name. Raise AbandekitError if the name is not one of `choices`."""
    return FORMATS[choice("the format", name, *choices)]


def by_extension(path: str) -> str | None:
    """Return the name of the format that the path's extension stands for, or None if the extension is unknown."""
    return EXTENSIONS.get(PurePath(path).suffix.lower())


def _zip_kind(data: bytes) -> str | None:
    if not data.startswith(_ZIP_STARTS):
        return None
    from abandekit.formats.zips import zip_kind

    return zip_kind(data)


def is_plain_zip(data: bytes) -> bool:
    """Return whether the data is an ordinary zip archive. Workbooks and office documents are zips too, but do not
    count.
    """
    return _zip_kind(data) == "zip"


def is_mail(source: Source) -> bool:
    """Return whether the file is a mail that a mail program has saved, with its technical header.

    A mail that was copied from the screen does not count, and is read as plain text.
    """
    if not (header := _MAIL_HEADER.match(source.data)):
        return False
    field = rb"from|mime-version" if source.name.lower().endswith(MAIL_EXTENSION) else rb"mime-version"
    return bool(re.search(rb"(?im)^(?:%b):" % field, header[0]))


def is_packed(source: Source) -> bool:
    """Return whether the file contains other files, as a .gz file, a zip or a saved mail does."""
    return source.data.startswith(GZIP_START) or is_plain_zip(source.data) or is_mail(source)


def detect(source: Source) -> Format:
    """Return the format of a file.

    A format that the user has named is always used. Otherwise the extension decides, unless the content clearly has
    another format. A file that gives no clue is read as AGN. Raise ReadError for a kind of file that cannot be
    read, such as a PDF.
    """
    if source.options.format:
        return format_named(source.options.format)
    for start, what in _UNREADABLE_KINDS.items():
        if re.match(start, source.data, re.DOTALL):
            raise ReadError(f"cannot be read, because it is {what}")
    name = _zip_kind(source.data) or by_extension(re.sub(r"(?i)\.gz$", "", source.name))
    if name == "document":
        raise ReadError("this kind of office document cannot be read; save it as .xlsx, .ods or plain text")
    if name in ("xlsx", "ods", "yaml"):
        return FORMATS[name]
    head = next(source.blocks(16_384), "").lstrip()
    by_content = next((other for other, pattern in _TEXT_STARTS.items() if re.match(pattern, head)), None)
    if name == "jsonl" and not re.match(r"[\[{]\s*\n|\[", head):
        return FORMATS["agn" if by_content == "agn" else name]
    if not by_content and name in (None, "table"):
        lines = re.sub(r"\{[^{}]*\}|(?m:^;[^;\n]*$)", "", head).split("\n")
        by_content = "csv" if any(map(_is_spreadsheet_row, lines[:_LINES_SEARCHED])) else None
    return FORMATS[by_content or name or "agn"]
