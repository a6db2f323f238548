"""Writes records as a new file, or as a string.

Three safeguards keep information from being lost unnoticed:

- A record that could not be read completely is refused.
- An invalid record is refused if the format would drop the very part that is wrong, so that it would look valid.
- A file that the records were read from is backed up before it is overwritten.
"""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from abandekit.formats.catalog import NOT_KEPT, WRITABLE, by_extension, format_named
from abandekit.formats.reading import parse
from abandekit.records.record import Record, each_record
from abandekit.support import limits
from abandekit.support.errors import WriteError
from abandekit.support.files import back_up, is_same_file, replacing, write_to_open_file
from abandekit.support.notes import note
from abandekit.validation.report import first_error, validate

Records = Record | Iterable[Record]


def write(records: Records, path: str | os.PathLike[str] | IO[Any], format: str | None = None) -> list[str]:
    """Write one record or several records to a file.

        abandekit.write(abandekit.read("round1.agn"), "round1.xlsx")

    An existing file is replaced only if all the records can be written. If the records were read from that same
    file, the file is first copied to a backup, such as `round1.agn.bak`. To change a game and keep the rest of its
    file as it is, use `save` instead.

    Args:
        path: The file's path, or a file that is open for writing in binary or text mode. Nothing is written to an
            open file unless all the records can be written.
        format: The name of a format, such as `yaml`. By default the file's extension decides. An open file without
            a known extension is written as AGN.

    Returns:
        The kinds of information that the format cannot store and that were left out, such as `comments`.

    Raises:
        WriteError: If the file cannot be written, if a record could not be read completely, or if an invalid record
            would look valid in this format.
    """
    if not isinstance(path, str | os.PathLike):
        return _write_to_open_file(records, path, format)
    format = output_format(path, format)
    # The records may be a lazy iterator, so their files become known only while the records are written.
    sources = set()

    def track_sources() -> Iterator[Record]:
        for record in each_record(records):
            sources.add(record.origin.disk_file.path)
            yield record

    def back_up_if_read() -> None:
        if any(source and is_same_file(source, os.fspath(path)) for source in sources):
            keep_original(Path(path))

    with replacing(Path(path), back_up_if_read) as stream:
        return write_to(stream, track_sources(), format)


def dumps(records: Records, format: str = "agn") -> str:
    """Return one record or several records as a string in a text format, such as `agn`, `json` or `csv`.

        text = abandekit.dumps(record, "yaml")

    Raises WriteError for the records that `write` refuses, and for the format `xlsx`, which is not text.
    """
    format = format.lower()
    if format == "xlsx":
        raise WriteError("a workbook is not text, so it cannot be returned as a string; use `write`")
    return _as_text(_prepare_records(records, format), format)


def output_format(path: str | os.PathLike[str], format: str | None) -> str:
    """Return `format` in lower case, or by default the format of the path's extension. It must be a writable format."""
    format = format or by_extension(os.fspath(path))
    if format is None:
        message = f"the format cannot be determined from the extension of {path}"
        raise WriteError(message, "name a format, such as yaml, with {format}")
    format_named(format, WRITABLE)
    return format.lower()


def keep_original(path: Path) -> None:
    """Back up an input file that is about to be overwritten. The new file will not have the original's layout."""
    note(f"{path} is overwritten with a new file; the original is kept as {back_up(path)}")


def write_to(stream: IO[bytes], records: Records, format: str, is_file: bool = True) -> list[str]:
    """Write the records to a binary stream, and return the kinds of information that the format cannot store.

    If `is_file` is true, CSV or TSV that is not pure ASCII starts with a byte-order mark. Without the mark, Excel
    would read the file in the local code page.
    """
    losses: dict[str, None] = {}
    pieces = _serialise(_prepare_records(records, format), format, losses.setdefault)
    if is_file and format in ("csv", "tsv"):
        pieces = list(pieces)
        if not all(piece.isascii() for piece in pieces):
            stream.write("\ufeff".encode())
    for piece in pieces:
        if isinstance(piece, str):
            # A piece of text is at most one game, so the size limit for a game applies.
            piece = piece.encode(errors="replace")
            limits.GAME.check_output(len(piece))
        stream.write(piece)
    return list(losses)


def _write_to_open_file(records: Records, file: IO[Any], format: str | None) -> list[str]:
    format = output_format("", format or by_extension(str(getattr(file, "name", ""))) or "agn")
    takes_text = hasattr(file, "encoding")
    if takes_text and not format_named(format).is_text:
        raise WriteError("a workbook is not text; open the file in binary mode")
    stream = io.BytesIO()
    losses = write_to(stream, records, format, is_file=not takes_text)
    write_to_open_file(file, stream.getvalue().decode() if takes_text else stream.getvalue())
    return losses


def _prepare_records(records: Records, format: str) -> Iterator[Record]:
    """Yield the records, ready to be written. Raise WriteError for an invalid record that would then look valid.

    For example, a game's only error may be in a variation, and the format may have no variations.
    """
    is_lossless = format_named(format, WRITABLE).is_lossless
    for record in each_record(records):
        if is_lossless and not record.reading_errors:
            yield record
            continue
        report = validate(record)
        if format == "abstractplay" and report.finished and record.tags.get("Result", "*") == "*":
            # Abstract Play's records always state their result.
            record = replace(record, tags=record.tags | {"Result": report.result})
        if not report.valid and _reads_back_valid(record, format):
            message = f"game {record.origin.index} would lose its error and seem valid in the format {format}"
            raise WriteError(f"{message}: {first_error(report).message}")
        yield record


def _reads_back_valid(record: Record, format: str) -> bool:
    # A workbook has the same cells as a CSV file, so CSV can stand in for it.
    format = "csv" if format == "xlsx" else format
    return all(validate(again).valid for again in parse(_as_text([record], format), format))


def _as_text(records: Iterable[Record], format: str) -> str:
    return "".join(map(str, _serialise(records, format, lambda loss: None)))


def _serialise(records: Iterable[Record], format: str, lose: Callable[[str], None]) -> Iterable[str | bytes]:
    """Return the output in pieces. `lose` is called with the name of each kind of information that is left out."""
    return format_named(format, WRITABLE).writer()(_require_complete(records, lose), lose)


def _require_complete(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[Record]:
    """Yield the records. Raise WriteError if a syntax error made the reader skip some of a record's text.

    An unreadable move is allowed, because the record keeps that move as it was written.
    """
    for record in records:
        for problem in record.problems:
            if problem.severity == "error" and problem.move is None:
                raise WriteError(
                    f"game {record.origin.index} could not be read completely: {problem.message}"
                )
            if problem.code in NOT_KEPT:
                lose(NOT_KEPT[problem.code])
        yield record
