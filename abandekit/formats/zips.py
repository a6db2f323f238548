"""Helpers for zip files. Workbooks in the .xlsx and .ods formats are zip files too."""

import io
import shutil
import warnings
import zipfile
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from abandekit.support.errors import AbandekitError, ReadError, WriteError

_UTF8_FLAG = 0x800

Item = TypeVar("Item")


@contextmanager
def unpacking(what: str) -> Iterator[None]:
    """Turn any exception that a library raises on a damaged file into a ReadError.

    `what` names the kind of file in the message, as in `.xlsx workbook`.
    """
    try:
        with warnings.catch_warnings():
            # The libraries warn about styles and extensions that they do not support, which do not affect the games.
            warnings.simplefilter("ignore")
            yield
    except (AbandekitError, MemoryError):
        raise
    except Exception as error:
        if "password required" in str(error):
            raise ReadError(f"not a readable {what}, because it needs a password; unpack it first") from error
        raise ReadError(f"not a readable {what} ({error}); save or download it again") from error


def unpacked_each(items: Iterator[Item], what: str) -> Iterator[Item]:
    """Yield the items, and turn any exception from producing an item into a ReadError, as `unpacking` does.

    Exceptions in the caller's loop are not affected.
    """
    while True:
        with unpacking(what):
            item = next(items, None)
        if item is None:
            return
        yield item


def zip_kind(data: bytes) -> str:
    """Return what a zip file is: `xlsx`, `ods`, `document` for any other office file, or `zip` for an archive."""
    with unpacking(".zip file or workbook"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        names = archive.namelist()
        if "mimetype" in names:
            with archive.open("mimetype") as stream:
                return "ods" if b"opendocument.spreadsheet" in stream.read(100) else "document"
    if any(name.startswith(("xl/workbook.", "xl/worksheets/")) for name in names):
        return "xlsx"
    return "document" if {"[Content_Types].xml", "Index/Document.iwa"} & set(names) else "zip"


def unpacked_size(data: bytes) -> int:
    return sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())


class _CopiedZipInfo(zipfile.ZipInfo):
    """A copy of a member's entry for a new zip, which keeps the exact bytes of the member's name.

    The zipfile module would write a name that is not ASCII as UTF-8, which would rename files from older zips.
    """

    def __init__(self, original: zipfile.ZipInfo) -> None:
        super().__init__(original.filename, original.date_time)
        for name in ("compress_type", "comment", "extra", "create_system", "internal_attr", "external_attr"):
            setattr(self, name, getattr(original, name))
        self.name_bytes, self.name_flag = _stored_name(original)

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:
        # From Python 3.13 on, zipfile sets the UTF-8 flag beforehand, so clear it first.
        return self.name_bytes, self.flag_bits & ~_UTF8_FLAG | self.name_flag


def _stored_name(member: zipfile.ZipInfo) -> tuple[bytes, int]:
    """Return the bytes of a member's name, and the flag that says whether they are UTF-8."""
    flag = member.flag_bits & _UTF8_FLAG
    return member.orig_filename.encode("utf-8" if flag else "cp437"), flag


def _listing(data: bytes, replaced: Container[str]) -> list[object]:
    """Return the name of every member, with the checksum of each member that is not in `replaced`."""
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    return [(_stored_name(member), None if member.filename in replaced else member.CRC) for member in members]


def with_parts_replaced(data: bytes, parts: Mapping[str, bytes]) -> bytes:
    """Return the zip with new contents for the members that `parts` names.

    The other members keep their names, contents, order and dates. Raise WriteError if a check finds that they did
    not.
    """
    result = io.BytesIO()
    with unpacking("zip"), zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w") as new:
        new.comment = old.comment
        for part in old.infolist():
            content = io.BytesIO(parts[part.filename]) if part.filename in parts else old.open(part)
            with content, new.open(_CopiedZipInfo(part), "w") as stream:
                shutil.copyfileobj(content, stream)
    if _listing(result.getvalue(), parts) != _listing(data, parts):
        raise WriteError("nothing was written, because other files in the zip would change; unpack it first")
    return result.getvalue()
