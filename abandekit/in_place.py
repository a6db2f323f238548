"""Saving changed records into the files that they came from."""

import io
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from abandekit.english import listed
from abandekit.errors import WriteError
from abandekit.files import is_same_file, replacing
from abandekit.formats.catalog import FORMATS, detect, is_packed
from abandekit.formats.changes import CannotEdit, Change
from abandekit.formats.editing import edited_file
from abandekit.formats.folders import file_on_disk
from abandekit.formats.reading import records_in
from abandekit.formats.source import Options, Source, load
from abandekit.saving import keep_original, write_to


class _Content(NamedTuple):
    data: bytes
    # For a file that is written anew: why, and what that loses.
    remarks: list[str]


def save_edits(
    changes: Iterable[Change],
    options: Options,
    note: Callable[[str], None],
    copies: Mapping[str, str] | None = None,
) -> None:
    """Change only the text or cells of the edits. Where that cannot be done, the original is kept beside the file.

    Nothing is written unless every file can be. `copies` names, for a file, another to write in its stead.
    """
    by_file: dict[str, list[Change]] = {}
    for change in changes:
        by_file.setdefault(file_on_disk(change.old.origin.file), []).append(change)
    contents = {file: _content(load(file, options), own) for file, own in by_file.items()}
    for file, (data, remarks) in contents.items():
        target = (copies or {}).get(file, file)
        for remark in remarks:
            note(remark)
        needs_backup = remarks and is_same_file(file, target)
        with replacing(
            Path(target), partial(keep_original, Path(target), note) if needs_backup else None
        ) as stream:
            stream.write(data)


def _content(source: Source, changes: list[Change]) -> _Content:
    try:
        return _Content(edited_file(source, changes), [])
    except CannotEdit as error:
        reason = f"{source.name} cannot be edited in place, as {error}"
    if is_packed(source.data) or not (format := detect(source)).writer_name:
        raise WriteError(f"{reason}; convert it to another format first")
    name = next(name for name, entry in FORMATS.items() if entry is format)
    new = {change.old.origin.index: change.new for change in changes}
    stream = io.BytesIO()
    losses = write_to(stream, (new.get(record.origin.index, record) for record in records_in(source)), name)
    return _Content(
        stream.getvalue(), [reason, *([f"{name} does not keep {listed(losses)}"] if losses else [])]
    )
