"""The zip files that archives and workbooks both are."""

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
    """Turn whatever the zip and XML libraries raise on a damaged file into a ReadError."""
    try:
        with warnings.catch_warnings():
            # They are about styles and extensions, which hold no games.
            warnings.simplefilter("ignore")
            yield
    except (AbandekitError, MemoryError):
        raise
    except Exception as error:
        reason = "it needs a password" if "password required" in str(error) else error
        raise ReadError(f"not a readable {what} ({reason})") from error


def unpacked_each(items: Iterator[Item], what: str) -> Iterator[Item]:
    """The items, each taken under `unpacking`. What their taker raises is left as it is."""
    while True:
        with unpacking(what):
            item = next(items, None)
        if item is None:
            return
        yield item


def zip_kind(data: bytes) -> str:
    """What a zip is: `xlsx`, `ods`, `document` for an office file that is no workbook, or a plain `zip`."""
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


class _Member(zipfile.ZipInfo):
    """A member's entry, for another zip. The zip module would write every name as UTF-8, which renames some."""

    def __init__(self, original: zipfile.ZipInfo) -> None:
        super().__init__(original.filename, original.date_time)
        for name in ("compress_type", "comment", "extra", "create_system", "internal_attr", "external_attr"):
            setattr(self, name, getattr(original, name))
        self.name_bytes, self.name_flag = _stored_name(original)

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:
        # From Python 3.13 on, the module presets the flag for UTF-8.
        return self.name_bytes, self.flag_bits & ~_UTF8_FLAG | self.name_flag


def _stored_name(member: zipfile.ZipInfo) -> tuple[bytes, int]:
    """A name's bytes, and the flag that says whether they are UTF-8."""
    flag = member.flag_bits & _UTF8_FLAG
    return member.orig_filename.encode("utf-8" if flag else "cp437"), flag


def _listing(data: bytes, replaced: Container[str]) -> list[object]:
    """Every member's name, with the checksum of those that are not replaced."""
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    return [(_stored_name(member), None if member.filename in replaced else member.CRC) for member in members]


def with_parts_replaced(data: bytes, parts: Mapping[str, bytes]) -> bytes:
    """The zip with new contents for these parts. The others keep their names, bytes, order and dates."""
    result = io.BytesIO()
    with unpacking("zip"), zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w") as new:
        new.comment = old.comment
        for part in old.infolist():
            content = io.BytesIO(parts[part.filename]) if part.filename in parts else old.open(part)
            with content, new.open(_Member(part), "w") as stream:
                shutil.copyfileobj(content, stream)
    if _listing(result.getvalue(), parts) != _listing(data, parts):
        raise WriteError("the other files in this zip would change; nothing was written")
    return result.getvalue()
