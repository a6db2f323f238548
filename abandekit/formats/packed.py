"""Files inside .zip and .gz files."""

import gzip
import io
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from abandekit import limits
from abandekit.errors import ReadError
from abandekit.formats.catalog import GZIP_START, is_plain_zip
from abandekit.formats.folders import is_hidden, is_known, natural, unknown_files_note
from abandekit.formats.source import Note, Source, drain
from abandekit.formats.zips import unpacking, with_parts_replaced


class Refused(NamedTuple):
    """A file in a zip that cannot be unpacked."""

    name: str
    error: ReadError


class Unpacker:
    """Unpacks one file. The limit is for all that it holds together, however deeply packed."""

    def __init__(self) -> None:
        self.unpacked = 0

    def contents(self, source: Source, depth: int = 0) -> Iterator[Source | Note | Refused]:
        """The source itself, unless it is packed. Raises ReadError."""
        limits.PACKING.check(depth)
        if source.data.startswith(GZIP_START):
            yield from self.contents(self._gunzipped(source), depth + 1)
        elif is_plain_zip(source.data):
            yield from self._members(source, depth)
        else:
            yield source

    def _gunzipped(self, source: Source) -> Source:
        with unpacking(".gz file"):
            data = drain(gzip.GzipFile(fileobj=io.BytesIO(source.data)), self.unpacked)
        self.unpacked += len(data)
        return replace(source, data=data)

    def _members(self, source: Source, depth: int) -> Iterator[Source | Note | Refused]:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        members = [
            member
            for member in sorted(archive.infolist(), key=lambda member: natural(member.filename))
            if not member.is_dir() and not any(map(is_hidden, _parts(member.filename)))
        ]
        known = [member for member in members if is_known(member.filename)]
        # The zip module reads no more of a member than the size that it states.
        self.unpacked += sum(member.file_size for member in known)
        limits.FILE.check(self.unpacked)
        if others := [
            f"{source.name}/{member.filename}" for member in members if not is_known(member.filename)
        ]:
            yield unknown_files_note(others)
        for member in known:
            name = f"{source.name}/{member.filename}"
            try:
                with unpacking("part of a zip"), archive.open(member) as stream:
                    data = drain(stream)
            except ReadError as error:
                yield Refused(name, error)
            else:
                yield from self.contents(Source(name, data, source.options), depth + 1)


def _parts(name: str) -> list[str]:
    return [part for part in PurePosixPath(name).parts if part != ".."]


def repacked(source: Source, contents: Mapping[str, bytes]) -> bytes:
    """The source's bytes, with new contents for the files of these names. All others stay."""
    if source.data.startswith(GZIP_START):
        return gzip.compress(repacked(replace(source, data=gzip.decompress(source.data)), contents), mtime=0)
    if not is_plain_zip(source.data):
        return contents.get(source.name, source.data)
    archive = zipfile.ZipFile(io.BytesIO(source.data))
    parts = {}
    for member in archive.namelist():
        name = f"{source.name}/{member}"
        if name in contents or any(changed.startswith(f"{name}/") for changed in contents):
            parts[member] = repacked(Source(name, archive.read(member), source.options), contents)
    return with_parts_replaced(source.data, parts)
