"""Reading and replacing the files inside zips, .gz files and saved mails, which may be nested in each other.

A file inside a zip or a mail is named as if the container were a folder, as in `round.zip/a.agn`.
"""

import gzip
import io
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from abandekit.formats.catalog import GZIP_START, detect, is_mail, is_plain_zip
from abandekit.formats.folders import is_hidden, is_kept_photo, is_known, natural_sort_key, unknown_files_note
from abandekit.formats.mail import files_in_mail, mail_with
from abandekit.formats.source import Source, read_stream
from abandekit.formats.zips import unpacking, with_parts_replaced
from abandekit.records.record import Record
from abandekit.support import limits, manifest
from abandekit.support.errors import ReadError
from abandekit.support.notes import Note


class UnreadableFile(NamedTuple):
    """A file in a zip that cannot be unpacked, for example because it is damaged or has a password."""

    name: str
    error: ReadError


class Unpacker:
    """Unpacks one file. The size limit applies to the total of everything inside the file, at any depth."""

    def __init__(self) -> None:
        self.unpacked = 0

    def contents(self, source: Source, depth: int = 0) -> Iterator[Source | Note | UnreadableFile]:
        """Yield the files inside `source`, or `source` itself if it is not packed.

        Also yield a `Note` about files that are skipped, and an `UnreadableFile` for each file that cannot be
        unpacked. Raise ReadError if `source` is damaged or exceeds a limit.
        """
        limits.PACKING.check(depth)
        if source.data.startswith(GZIP_START):
            yield from self.contents(self._gunzipped(source), depth + 1)
        elif is_plain_zip(source.data):
            yield from self._zip_contents(source, depth)
        elif is_mail(source):
            yield from self._mail_contents(source, depth)
        else:
            yield source

    def _mail_contents(self, mail: Source, depth: int) -> Iterator[Source | Note | UnreadableFile]:
        limits.MAIL.check(len(mail.data))
        others = []
        for file, is_body in files_in_mail(mail):
            if is_body and _contains_a_game(file):
                yield file
            elif is_body and file.data.strip():
                yield Note(f"the text of {file.name} was skipped, because it contains no game")
            elif not is_body and is_known(file.name):
                yield from self.contents(file, depth + 1)
            elif not is_body:
                others.append(file.name)
        if others:
            yield unknown_files_note(others)

    def _gunzipped(self, source: Source) -> Source:
        with unpacking(".gz file"):
            data = read_stream(gzip.GzipFile(fileobj=io.BytesIO(source.data)), self.unpacked)
        self.unpacked += len(data)
        return replace(source, data=data)

    def _zip_contents(self, source: Source, depth: int) -> Iterator[Source | Note | UnreadableFile]:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        published = _published_in(archive)
        files = [member for member in archive.infolist() if not _is_skipped(member, published)]
        members = sorted(files, key=lambda member: natural_sort_key(member.filename))
        known = [member for member in members if is_known(member.filename)]
        # The stated sizes can be trusted, because the zipfile module never reads more than a member's stated size.
        self.unpacked += sum(member.file_size for member in known)
        limits.FILE.check(self.unpacked)
        others = [f"{source.name}/{member.filename}" for member in members if not is_known(member.filename)]
        if others:
            yield unknown_files_note(others)
        for member in known:
            name = f"{source.name}/{member.filename}"
            try:
                with unpacking("file in the zip"), archive.open(member) as stream:
                    data = read_stream(stream)
            except ReadError as error:
                yield UnreadableFile(name, error)
            else:
                yield from self.contents(Source(name, data, source.options), depth + 1)


def _published_in(archive: zipfile.ZipFile) -> set[str]:
    """Return the names of the files that belong to a published site. Their games are copies, and are skipped."""
    published: set[str] = set()
    for member in archive.infolist():
        if PurePosixPath(member.filename).name == manifest.NAME and member.file_size <= limits.YAML.most:
            with unpacking("file in the zip"):
                listed = manifest.listed(archive.read(member))
            published.update(member.filename.removesuffix(manifest.NAME) + name for name in listed)
    return published


def _is_skipped(member: zipfile.ZipInfo, published: set[str]) -> bool:
    """Return whether a member of a zip is a folder, is hidden, is an event's photo, or belongs to a published site."""
    names = [name for name in PurePosixPath(member.filename).parts if name != ".."]
    return (
        member.is_dir()
        or member.filename in published
        or any(map(is_hidden, names))
        or is_kept_photo(member.filename)
    )


def _contains_a_game(text: Source) -> bool:
    """Return whether the body of a mail contains a game, and is not only a covering letter."""
    entries = (entry for batch in detect(text).reader()(text) for entry in batch.read())
    return any(isinstance(entry, Record) and (entry.tags or entry.plies) for entry in entries)


def files_in(source: Source) -> list[Source]:
    """Return the readable files inside `source`, or `source` itself if it is not packed."""
    return [part for part in Unpacker().contents(source) if isinstance(part, Source)]


def repacked(source: Source, contents: Mapping[str, bytes]) -> bytes:
    """Return the bytes of `source` with the files that `contents` names replaced. All other files stay unchanged."""

    def is_changed(name: str) -> bool:
        return name in contents or any(changed.startswith(f"{name}/") for changed in contents)

    if source.data.startswith(GZIP_START):
        packed = gzip.compress(repacked(replace(source, data=gzip.decompress(source.data)), contents))
        return source.data[: _gzip_header_size(source.data)] + packed[_gzip_header_size(packed) :]
    if is_plain_zip(source.data):
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        members = {
            member: repacked(Source(name, archive.read(member), source.options), contents)
            for member in archive.namelist()
            if is_changed(name := f"{source.name}/{member}")
        }
        return with_parts_replaced(source.data, members)
    if is_mail(source):
        parts = {}
        for file, is_body in files_in_mail(source):
            if file.name in contents or (not is_body and is_changed(file.name)):
                parts[file.name] = contents[file.name] if is_body else repacked(file, contents)
        return mail_with(source, parts)
    return contents.get(source.name, source.data)


def _gzip_header_size(data: bytes) -> int:
    """Return the length of a .gz file's header: ten fixed bytes, and the optional fields that its flags announce."""
    flags, size = data[3], 10
    if flags & gzip.FEXTRA:
        size += 2 + int.from_bytes(data[size : size + 2], "little")
    for text_flag in (gzip.FNAME, gzip.FCOMMENT):
        if flags & text_flag:
            size = data.index(0, size) + 1
    return size + (2 if flags & gzip.FHCRC else 0)
