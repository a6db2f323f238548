"""The zip files that archives and workbooks both are."""

import io
import shutil
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from typing import TypeVar

from abandekit.errors import AbandekitError, ReadError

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


def guarded(items: Iterator[Item], what: str) -> Iterator[Item]:
    """The items, each taken under `unpacking`. What their taker raises is left as it is."""
    while True:
        with unpacking(what):
            item = next(items, None)
        if item is None:
            return
        yield item


def zip_kind(data: bytes) -> str:
    """`xlsx`, `ods`, `zip` for any other files, or `document` for an office file that is no workbook."""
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


def with_parts_replaced(data: bytes, parts: Mapping[str, bytes]) -> bytes:
    """The zip with new contents for these parts. The others keep their bytes, order and dates."""
    result = io.BytesIO()
    with unpacking("zip"), zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w") as new:
        new.comment = old.comment
        for part in old.infolist():
            content = io.BytesIO(parts[part.filename]) if part.filename in parts else old.open(part)
            with content, new.open(copy(part), "w") as stream:
                shutil.copyfileobj(content, stream)
    return result.getvalue()
