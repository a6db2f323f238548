"""Saves edited records into the files that they were read from.

`editing` works out each file's new bytes. This module does the work on the disk: it locks the folders, makes any
backups, and replaces either all the files or none.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from abandekit.formats.catalog import is_packed
from abandekit.formats.reading import records_in
from abandekit.formats.source import Source, load
from abandekit.records.record import Record, contents_of, each_record, game_name
from abandekit.storing.changes import AbstractPlayGame, MissingCharacter, RecordChange, TextFile
from abandekit.storing.editing import edited_file
from abandekit.storing.writing import dumps
from abandekit.support import files
from abandekit.support.errors import CannotEdit, WriteError
from abandekit.support.files import Replacement, is_same_file
from abandekit.support.notes import collected_notes, note


def save_edits(
    records: Record | Iterable[Record],
    *,
    others: Sequence[Replacement] = (),
    copy: str | os.PathLike[str] | None = None,
    dry_run: bool = False,
    backed_up: Iterable[Path] = (),
) -> None:
    """Save edited records in place. `abandekit.save` describes this, and the errors that are raised.

    Args:
        others: Further files to replace together with the records' files, such as an event.yaml.
        copy: Write the edited file to this path, and leave the original as it is. All the records must then come
            from one file.
        dry_run: Check that the edits can be made, but write nothing.
        backed_up: Files to back up before anything is replaced.
    """
    by_file = _changes_by_file(records)
    if copy is not None and len(by_file) > 1:
        raise WriteError("the records come from several files, so they cannot be saved as a copy of one file")
    is_copied = copy is not None and not any(is_same_file(file, os.fspath(copy)) for file in by_file)
    # The notes describe changes to files, so they are held back until the changes have succeeded.
    with collected_notes() as notes, files.locked([*by_file, *(other.path for other in others)]):
        replacements, to_back_up = list(others), list(backed_up)
        for file, changes in by_file.items():
            origin = changes[0].old.origin
            source = replace(load(file, origin.options), name=origin.disk_file.name)
            data, is_converted = _edit_or_convert(source, changes)
            files.check_writable(Path(copy or file))
            replacements.append(Replacement(Path(copy or file), source.data, data))
            if is_converted:
                to_back_up.append(Path(file))
        if is_copied and not dry_run:
            for path, _, content in replacements:
                files.write_file(path, content or b"")
        elif not dry_run:
            for path in to_back_up:
                note(f"the original is kept as {files.back_up(path)}")
            files.replace_all([entry for entry in replacements if entry.new != entry.old])
            for saved in (change.new for changes in by_file.values() for change in changes):
                # The saved record now matches its file, so it can be edited and saved again. Older copies of the
                # record keep the old origin, and saving one of them is refused.
                saved.origin = saved.origin._replace(contents=contents_of(saved), renamed=())
    for text, advice in notes:
        note(text, advice)


def _changes_by_file(records: Record | Iterable[Record]) -> dict[str, list[RecordChange]]:
    """Pair each record with the record that was originally read, and group these changes by the file on the disk."""
    by_file: dict[str, list[RecordChange]] = {}
    # The first name seen for each real path. With links, one file can be read under two names.
    first_names: dict[str, str] = {}
    edits: dict[tuple[str, str, int], Record] = {}
    for record in each_record(records):
        origin = record.origin
        name, path = origin.disk_file
        if not path:
            raise WriteError(f"{game_name(record)} was not read from a file, so it cannot be edited in place")
        if edits.setdefault((path, origin.file, origin.index), record) != record:
            raise WriteError(f"{game_name(record)} is given twice, with different edits; nothing was written")
        # Messages should show the name that the user gave, but a relative name is wrong after a change of directory.
        file = name if is_same_file(name, path) else path
        if (first_name := first_names.setdefault(os.path.realpath(file), file)) != file:
            raise WriteError(f"{file} and {first_name} are the same file; give only one of these names")
        tags, plies, comment, closing = origin.contents
        original = Record(tags, plies, comment, closing, origin=origin)
        by_file.setdefault(file, []).append(RecordChange(original, record))
    return by_file


def _edit_or_convert(source: Source, changes: list[RecordChange]) -> tuple[bytes, bool]:
    """Return the file's bytes after the edit, and whether the file had to be converted.

    A file in Abstract Play's format is converted to abandekit's JSON. A file whose encoding lacks a new character
    is converted to UTF-8.
    """
    try:
        try:
            return edited_file(source, changes), False
        except (AbstractPlayGame, MissingCharacter) as reason:
            if is_packed(source):
                raise CannotEdit(f"{reason}; unpack the file first, so that it can be converted") from None
            if isinstance(reason, AbstractPlayGame):
                note(f"{source.name} has to be converted to abandekit's JSON format, because {reason}")
                edited = {old.origin.index: new for old, new in changes}
                records = (edited.get(record.origin.index, record) for record in records_in(source))
                return dumps(records, "json").encode(), True
            note(f"{source.name} has to be converted to UTF-8, because {reason}")
            return edited_file(TextFile(source).in_utf8(), changes), True
    except CannotEdit as error:
        message = f"{source.name} cannot be edited in place, because {error}; nothing was written"
        raise WriteError(message) from None
