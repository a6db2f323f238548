"""Saving changed records into the files that they came from."""

import io
import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from abandekit.english import listed
from abandekit.errors import WriteError
from abandekit.files import check_writable, is_same_file, replacing
from abandekit.formats.catalog import FORMATS, detect, is_packed
from abandekit.formats.changes import CannotEdit, Change
from abandekit.formats.editing import edited_file
from abandekit.formats.folders import file_on_disk
from abandekit.formats.reading import records_in
from abandekit.formats.source import STDIN, Source, load, shown_name
from abandekit.record import Record, contents_of, each_record, game_name
from abandekit.saving import keep_original, write_to


class _Content(NamedTuple):
    data: bytes
    is_written_anew: bool
    notes: list[str]


def save(
    records: Record | Iterable[Record], *, copy: str | os.PathLike[str] | None = None, dry_run: bool = False
) -> list[str]:
    """Put edited records back into the files from which `read` gave them. Only what was edited changes there.

    Where an edit cannot be made in place, the file is written anew, and the original is kept beside it.

    Args:
        copy: Leave the records' one file as it is, and write the edited file here.
        dry_run: Only find out whether the edits can be made.

    Returns:
        Notes for the user, such as the name of a backup.

    Raises:
        WriteError: With nothing written, if a record was not read from a file, has changed there since,
            or is given twice with different edits.
        ReadError: If its file is gone.
    """
    by_file: dict[str, list[Change]] = {}
    for record in each_record(records):
        if record.origin.contents is None or record.origin.file == shown_name(STDIN):
            raise WriteError(f"{game_name(record)} was not read from a file; use write")
        tags, plies, comment, closing = record.origin.contents
        old = Record(tags, plies, comment, closing, origin=record.origin)
        by_file.setdefault(file_on_disk(record.origin.file), []).append(Change(old, record))
    for changes in by_file.values():
        _check_one_edit_each(changes)
    if copy is not None and len(by_file) > 1:
        raise WriteError("the records come from several files, so they have no one copy")
    contents = {file: _content(load(file, own[0].old.origin.options), own) for file, own in by_file.items()}
    notes = [note for content in contents.values() for note in content.notes]
    for file in contents:
        check_writable(Path(copy or file))
    if dry_run:
        return notes
    for file, content in contents.items():
        target = Path(copy or file)
        is_original = is_same_file(file, str(target))
        keep = (
            partial(keep_original, target, notes.append) if content.is_written_anew and is_original else None
        )
        with replacing(target, keep) as stream:
            stream.write(content.data)
        if is_original:
            for change in by_file[file]:
                change.new.origin.contents = contents_of(change.new)
    return notes


def _check_one_edit_each(changes: list[Change]) -> None:
    edits: dict[tuple[str, int], Record] = {}
    for old, new in changes:
        if edits.setdefault((old.origin.file, old.origin.index), new) != new:
            raise WriteError(f"{game_name(old)} is given twice, with different edits; nothing was written")


def _content(source: Source, changes: list[Change]) -> _Content:
    try:
        return _Content(edited_file(source, changes), False, [])
    except CannotEdit as error:
        reason = f"{source.name} cannot be edited in place, as {error}"
    if is_packed(source.data) or not (format := detect(source)).writer_name:
        raise WriteError(f"{reason}; convert it to another format first")
    name = next(name for name, entry in FORMATS.items() if entry is format)
    new = {change.old.origin.index: change.new for change in changes}
    stream = io.BytesIO()
    losses = write_to(stream, (new.get(record.origin.index, record) for record in records_in(source)), name)
    return _Content(
        stream.getvalue(), True, [reason, *([f"{name} does not keep {listed(losses)}"] if losses else [])]
    )
