"""Writing records anew, so that nothing is lost unseen: not a game's faults, and not the file that it came from."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from abandekit.formats.catalog import NOT_KEPT, WRITABLE, by_extension, named
from abandekit.formats.reading import parse
from abandekit.records.record import Record, each_record
from abandekit.support import limits
from abandekit.support.errors import WriteError
from abandekit.support.files import back_up, is_same_file, replacing, write_to_open_file
from abandekit.support.notes import note
from abandekit.validation.report import first_error, validate


def output_format(path: str | os.PathLike[str], format: str | None) -> str:
    format = format or by_extension(os.fspath(path))
    if format is None:
        raise WriteError(
            f"the extension of {path} names no format", "name a format, such as yaml, with {format}"
        )
    named(format, WRITABLE)
    return format.lower()


def _whole(records: Iterable[Record], lose: Callable[[str], None]) -> Iterator[Record]:
    """The records, if reading lost nothing of them. An unreadable move is no loss, as it is kept as written."""
    for record in records:
        for problem in record.problems:
            if problem.severity == "error" and problem.move is None:
                raise WriteError(f"game {record.origin.index} was not read whole: {problem.message}")
            if problem.code in NOT_KEPT:
                lose(NOT_KEPT[problem.code])
        yield record


def pieces_of(records: Iterable[Record], format: str, lose: Callable[[str], None]) -> Iterable[str | bytes]:
    """The output in pieces. `lose` is told of everything that the format cannot hold."""
    return named(format, WRITABLE).writer()(_whole(records, lose), lose)


def encoded(pieces: Iterable[str | bytes], format: str, is_file: bool) -> Iterator[bytes]:
    if is_file and format in ("csv", "tsv"):
        pieces = list(pieces)
        if not all(piece.isascii() for piece in pieces):
            # Without a byte-order mark, Excel reads the file in the local code page.
            yield "\ufeff".encode()
    for piece in pieces:
        if isinstance(piece, str):
            # A piece of text is at most one game.
            piece = piece.encode(errors="replace")
            limits.GAME.check_output(len(piece))
        yield piece


Records = Record | Iterable[Record]


def _true_to(records: Iterable[Record], format: str) -> Iterator[Record]:
    """The records as the format needs them. Raises if it would drop the very part that makes one invalid."""
    is_lossless = named(format, WRITABLE).is_lossless
    for record in records:
        if is_lossless and not record.reading_errors:
            yield record
            continue
        report = validate(record)
        if format == "abstractplay" and report.finished and record.tags.get("Result", "*") == "*":
            # The site's records always state their result.
            record = replace(record, tags=record.tags | {"Result": report.result})
        if not report.valid and _reads_back_valid(record, format):
            fault = first_error(report)
            raise WriteError(
                f"as {format}, game {record.origin.index} would lose its error and seem valid: {fault.message}"
            )
        yield record


def _reads_back_valid(record: Record, format: str) -> bool:
    # A workbook holds the same cells as CSV.
    format = "csv" if format == "xlsx" else format
    return all(validate(again).valid for again in parse(_as_text([record], format), format))


def _as_text(records: Iterable[Record], format: str) -> str:
    return "".join(map(str, pieces_of(records, format, lambda loss: None)))


def write_to(stream: IO[bytes], records: Records, format: str, is_file: bool = True) -> list[str]:
    """Write the records, and return what the format could not hold."""
    losses: dict[str, None] = {}
    stream.writelines(
        encoded(pieces_of(_true_to(each_record(records), format), format, losses.setdefault), format, is_file)
    )
    return list(losses)


def keep_original(path: Path) -> None:
    """Back up a file that was read and is now written anew, which keeps its games but not their layout."""
    note(f"{path} is written anew; the original is kept as {back_up(path)}")


def write(records: Records, path: str | os.PathLike[str] | IO[Any], format: str | None = None) -> list[str]:
    """Write the records to a file, which is replaced whole or not at all. To change a file in place, use `save`.

    If the records were read from that very file, it is first kept beside itself as a backup.

    Args:
        path: Or an open file, binary or text, which gets nothing unless all can be written.
        format: By default that of the path's extension, and for an open file without one AGN.

    Returns:
        What the format could not hold, such as `comments`.

    Raises:
        WriteError: If the file cannot be written, a record was not read whole, or would lose its only error.
    """
    if not isinstance(path, str | os.PathLike):
        return _write_into(records, path, format)
    format = output_format(path, format)
    sources = set()

    def noting_sources() -> Iterator[Record]:
        for record in each_record(records):
            sources.add(record.origin.disk_file.path)
            yield record

    def keep_if_read() -> None:
        if any(source and is_same_file(source, os.fspath(path)) for source in sources):
            keep_original(Path(path))

    with replacing(Path(path), keep_if_read) as stream:
        return write_to(stream, noting_sources(), format)


def _write_into(records: Records, file: IO[Any], format: str | None) -> list[str]:
    format = output_format("", format or by_extension(str(getattr(file, "name", ""))) or "agn")
    takes_text = hasattr(file, "encoding")
    if takes_text and not named(format).is_text:
        raise WriteError("a workbook is not text; open the file as binary")
    stream = io.BytesIO()
    losses = write_to(stream, records, format, is_file=not takes_text)
    write_to_open_file(file, stream.getvalue().decode() if takes_text else stream.getvalue())
    return losses


def dumps(records: Records, format: str = "agn") -> str:
    """The records as text. Raises WriteError as `write` does, and for xlsx."""
    format = format.lower()
    if format == "xlsx":
        raise WriteError("a workbook is not text; use write()")
    return _as_text(_true_to(each_record(records), format), format)
