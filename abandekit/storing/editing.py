"""Editing games in place, and the one check that an edit has changed nothing else.

A format's editor proposes new bytes. They are taken only if they read back as the games wanted, and if all
that is no part of the edited games still stands in them as it did.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name

from abandekit.formats.catalog import detect
from abandekit.formats.packed import files_in, repacked
from abandekit.formats.reading import records_in
from abandekit.formats.source import Source
from abandekit.notation.dates import parse_date
from abandekit.records.record import Record, lost_text
from abandekit.storing.changes import Change, Editor, Matter, broken_game
from abandekit.support.errors import AbandekitError, CannotEdit, ReadError
from abandekit.support.files import changed_meanwhile

# They are named, not imported, so that an edit loads only the libraries that it needs.
_EDITORS = {
    **dict.fromkeys(("agn", "table"), "agn_editor:AgnEditor"),
    **dict.fromkeys(("json", "jsonl", "yaml", "abstractplay"), "document_editor:DocumentEditor"),
    **dict.fromkeys(("csv", "tsv"), "delimited_editor:DelimitedEditor"),
    "xlsx": "workbook_editors:XlsxEditor",
    "ods": "workbook_editors:OdsEditor",
}


def edited_file(source: Source, changes: Iterable[Change]) -> bytes:
    """The bytes of a file, packed or not, with these changes to records that were read from it.

    Raises CannotEdit, or WriteError if the file no longer holds a record as it was read.
    """
    by_name: dict[str, dict[int, Change]] = {}
    for change in changes:
        by_name.setdefault(change.old.origin.file, {})[change.old.origin.index] = change
    return _with_files(source, {name: partial(_edited, given=own) for name, own in by_name.items()})


def file_without(source: Source, game: Record) -> bytes:
    """The bytes of a file, packed or not, without one of its games. Words that stand in its text go with it."""
    return _with_files(source, {game.origin.file: partial(_without, game=game)})


def _with_files(source: Source, edits: Mapping[str, Callable[[Source], bytes]]) -> bytes:
    """The bytes of a file after these edits: of itself, or of files that are packed in it, by their names."""
    files = files_in(source)
    edited = {file.name: edits[file.name](file) for file in files if file.name in edits}
    if len(edited) < len(edits):
        raise changed_meanwhile(source.name)
    data = repacked(source, edited)
    wanted = [(file.name, edited.get(file.name, file.data)) for file in files]
    if [(file.name, file.data) for file in files_in(replace(source, data=data))] != wanted:
        raise CannotEdit("it would not unpack as it should")
    return data


def _edited(source: Source, given: Mapping[int, Change]) -> bytes:
    records = list(records_in(source))
    if any(
        index > len(records) or not _is_same(records[index - 1], old) for index, (old, _) in given.items()
    ):
        raise changed_meanwhile(source.name)
    changes = [
        Change(old, given[index].new if index in given else old) for index, old in enumerate(records, 1)
    ]
    if not (changed := [old for old, new in changes if old != new]):
        return source.data
    editor = _editor_of(source)
    result = replace(source, data=editor.edited(changes))
    _check_games(changes, result)
    _check_others(editor.others(changed), _editor_of(result).contents)
    return result.data


def _without(source: Source, game: Record) -> bytes:
    others, index = list(records_in(source)), game.origin.index
    if index > len(others) or (own := others.pop(index - 1)) != game:
        raise changed_meanwhile(source.name)
    result = replace(source, data=_editor_of(source).without(own, others))
    left = list(records_in(result))
    if left != others or sum(map(len, map(lost_text, left))) > sum(map(len, map(lost_text, others))):
        raise CannotEdit("its other games would then not read as they do")
    return result.data


def _editor_of(source: Source) -> Editor:
    if not (name := _EDITORS.get(detect(source).name)):
        raise CannotEdit("its format is only read; convert it to another")
    editor: Editor = resolve_name(f"abandekit.storing.{name}")(source)
    return editor


def _check_others(others: Iterable[Matter], contents: str) -> None:
    """Raise unless each of the `others` is among the new contents, in the same order."""
    done = 0
    for text, name in others:
        start = contents.find(text, done)
        if start < 0:
            raise CannotEdit(f"the edit would also change {name}")
        done = start + len(text)


def _check_games(changes: list[Change], result: Source) -> None:
    """Raise unless the result holds exactly the games wanted, with no new fault of reading."""
    try:
        records = list(records_in(result))
    except ReadError as error:
        raise CannotEdit(f"it could then not be read: {error}") from None
    are_right = [
        _is_same(record, new) and len(lost_text(record)) <= len(lost_text(old))
        for (old, new), record in zip(changes, records, strict=False)
    ]
    if len(records) == len(changes) and all(are_right):
        return
    # The last edited game up to the first that is wrong is the likely cause.
    first_wrong = [*are_right, False].index(False)
    changed = [old for old, new in changes if old != new]
    game = next((old for old in reversed(changed) if old.origin.index <= first_wrong + 1), changed[0])
    if faults := lost_text(game):
        raise broken_game(game, faults[0])
    start = game.origin.locate(None)
    where = f"cell {start.cell} of the sheet {start.sheet}" if start.cell else f"line {start.line}"
    outcome = "no longer be a game" if len(records) < len(changes) else "not read back as wanted"
    raise CannotEdit(f"game {game.origin.index}, at {where}, would then {outcome}")


def _is_same(record: Record, other: Record) -> bool:
    """Whether two records say the same. A workbook's date has no spelling of its own."""
    if record == other:
        return True
    try:
        is_same_day = parse_date(record.tags.get("Date", "")) == parse_date(other.tags.get("Date", ""))
    except AbandekitError:
        return False
    return is_same_day and replace(record, tags=record.tags | {"Date": other.tags["Date"]}) == other
