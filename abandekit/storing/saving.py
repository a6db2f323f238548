"""Saving changed records into the files that they came from."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from abandekit.formats.catalog import is_packed
from abandekit.formats.reading import records_in
from abandekit.formats.source import Source, load
from abandekit.records.record import Record, contents_of, each_record, game_name
from abandekit.storing.changes import Change, ForeignRecord, MissingCharacter, TextFile
from abandekit.storing.editing import edited_file
from abandekit.storing.writing import dumps
from abandekit.support.errors import CannotEdit, WriteError
from abandekit.support.files import (
    Replacement,
    back_up,
    check_writable,
    is_same_file,
    locked,
    replace_all,
    write_file,
)
from abandekit.support.notes import collected_notes, note


def save_edits(
    records: Record | Iterable[Record],
    *,
    others: Sequence[Replacement] = (),
    copy: str | os.PathLike[str] | None = None,
    dry_run: bool = False,
    backed_up: Iterable[Path] = (),
) -> None:
    """Save edited records as `abandekit.save` describes, and replace the files in `others` in the same step.

    A backup is made of each file in `backed_up`.
    """
    # The notes tell of changes to files, so they are held back until the changes have succeeded.
    with collected_notes() as notes:
        _save(records, others, copy, dry_run, backed_up)
    for text, advice in notes:
        note(text, advice)


def _save(
    records: Record | Iterable[Record],
    others: Sequence[Replacement],
    copy: str | os.PathLike[str] | None,
    dry_run: bool,
    backed_up: Iterable[Path],
) -> None:
    by_file = _changes_by_file(records)
    if copy is not None and len(by_file) > 1:
        raise WriteError("the records come from several files, so they have no one copy")
    is_copied = copy is not None and not any(is_same_file(file, os.fspath(copy)) for file in by_file)
    with locked([*by_file, *(other.path for other in others)]):
        replacements, converted = list(others), list(backed_up)
        for file, changes in by_file.items():
            origin = changes[0].old.origin
            source = replace(load(file, origin.options), name=origin.disk_file.name)
            data, is_converted = _new_content(source, changes)
            check_writable(Path(copy or file))
            replacements.append(Replacement(Path(copy or file), source.data, data))
            converted += [Path(file)] if is_converted else []
        if is_copied and not dry_run:
            for path, _, content in replacements:
                write_file(path, content or b"")
        if is_copied or dry_run:
            return
        for path in converted:
            note(f"the original is kept as {back_up(path)}")
        replace_all([entry for entry in replacements if entry.new != entry.old])
    for changes in by_file.values():
        for _, saved in changes:
            # Further edits of the saved record start from here. Other copies keep the old origin, and are refused.
            saved.origin = saved.origin._replace(contents=contents_of(saved), renamed=())


def _changes_by_file(records: Record | Iterable[Record]) -> dict[str, list[Change]]:
    by_file: dict[str, list[Change]] = {}
    # A file may have been read under two names.
    first_names: dict[str, str] = {}
    edits: dict[tuple[str, str, int], Record] = {}
    for record in each_record(records):
        origin = record.origin
        if not origin.disk_file.path:
            raise WriteError(f"{game_name(record)} was not read from a file; use write")
        if edits.setdefault((origin.disk_file.path, origin.file, origin.index), record) != record:
            raise WriteError(f"{game_name(record)} is given twice, with different edits; nothing was written")
        # Messages call the file as it was named, unless that name now leads elsewhere.
        file = (
            origin.disk_file.name
            if is_same_file(origin.disk_file.name, origin.disk_file.path)
            else origin.disk_file.path
        )
        if (first_name := first_names.setdefault(os.path.realpath(file), file)) != file:
            raise WriteError(f"{file} and {first_name} are one file; name it once")
        tags, plies, comment, closing = origin.contents
        by_file.setdefault(file, []).append(
            Change(Record(tags, plies, comment, closing, origin=origin), record)
        )
    return by_file


def _new_content(source: Source, changes: list[Change]) -> tuple[bytes, bool]:
    """The file's bytes after the edit, and whether it had to be converted for that."""
    try:
        try:
            return edited_file(source, changes), False
        except (ForeignRecord, MissingCharacter) as obstacle:
            if is_packed(source):
                raise CannotEdit(f"{obstacle}; take the file out of it first") from None
            if isinstance(obstacle, ForeignRecord):
                note(f"{source.name} becomes our own JSON, as {obstacle}")
                return _as_json(source, changes), True
            note(f"{source.name} becomes UTF-8, as {obstacle}")
            return edited_file(TextFile(source).in_utf8(), changes), True
    except CannotEdit as error:
        raise WriteError(
            f"{source.name} cannot be edited in place, as {error}; nothing was written"
        ) from None


def _as_json(source: Source, changes: list[Change]) -> bytes:
    edited = {change.old.origin.index: change.new for change in changes}
    return dumps((edited.get(record.origin.index, record) for record in records_in(source)), "json").encode()
