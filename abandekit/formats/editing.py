"""Editing games in place: only the text or cells of the change are touched.

Each format's editor proposes new bytes. They are taken only if they read back as exactly the games wanted.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pkgutil import resolve_name

from abandekit.errors import ReadError, WriteError
from abandekit.formats.catalog import detect
from abandekit.formats.changes import MANNERS, CannotEdit, Change, Editor, Manner
from abandekit.formats.packed import Unpacker, repacked
from abandekit.formats.reading import records_in
from abandekit.formats.source import Source
from abandekit.record import Record


def edited_file(source: Source, changes: Iterable[Change]) -> bytes:
    """The bytes of a file, packed or not, with these changes to records that were read from it.

    Raises CannotEdit, or WriteError if the file no longer holds a record as it was read.
    """
    by_name: dict[str, dict[int, Change]] = {}
    for change in changes:
        by_name.setdefault(change.old.origin.file, {})[change.old.origin.index] = change
    parts = (part for part in Unpacker().contents(source) if isinstance(part, Source))
    contents = {part.name: _edited(part, by_name[part.name]) for part in parts if part.name in by_name}
    if len(contents) < len(by_name):
        raise _changed_meanwhile(source)
    return repacked(source, contents)


def _changed_meanwhile(source: Source) -> WriteError:
    return WriteError(f"{source.name} has changed since it was read; nothing was written")


def _edited(source: Source, changes: Mapping[int, Change]) -> bytes:
    records = list(records_in(source))
    if any(records[index - 1 : index] != [change.old] for index, change in changes.items()):
        raise _changed_meanwhile(source)
    wanted = [changes[index].new if index in changes else record for index, record in enumerate(records, 1)]
    if not (editor_name := detect(source).editor_name):
        raise CannotEdit("its format is not edited in place")
    editor: Editor = resolve_name(f"abandekit.formats.{editor_name}")
    results = []
    for manner in MANNERS:
        if result := _attempt(editor, source, records, wanted, manner):
            data, again = result
            misnumbered = sum(
                problem.code == "move-number" for index in changes for problem in again[index - 1].problems
            )
            if not misnumbered:
                return data
            results.append((misnumbered, data))
    if not results:
        raise CannotEdit("the change does not fit into the way in which the game is written")
    return min(results, key=lambda result: result[0])[1]


def _attempt(
    editor: Editor, source: Source, records: list[Record], wanted: list[Record], manner: Manner
) -> tuple[bytes, list[Record]] | None:
    """The new bytes with the records that they hold, if those are the wanted ones and no worse to read.

    A second round states what the first has ceased to imply, as `+/-` implies a forfeit.
    """
    errors = _errors(records)
    for _ in range(2):
        changes = [Change(old, new) for old, new in zip(records, wanted, strict=True) if old != new]
        source = replace(source, data=editor(source, changes, manner))
        try:
            records = list(records_in(source))
        except ReadError:
            return None
        if len(records) != len(wanted) or _errors(records) > errors:
            return None
        if records == wanted:
            return source.data, records
    return None


def _errors(records: list[Record]) -> int:
    """The faults of reading, other than moves that are kept as written."""
    return sum(problem.move is None for record in records for problem in record.reading_errors)
