"""Edits the games in a file's bytes, and checks that the edit has changed nothing else.

The editor of the file's format proposes new bytes. The proposal is accepted only if it passes two checks:

1. Reading the new bytes gives exactly the games that are wanted. This protects everything that a record contains.
2. The file's other content is still there, in the same order. This protects the rest, such as a greeting, a YAML
   comment, a spreadsheet's formulas, and the spelling and layout of the games that were not edited.

So a bug in an editor leads to a refused edit, and not to a damaged file. Nothing here writes to the disk.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from pkgutil import resolve_name

from abandekit.formats.catalog import detect
from abandekit.formats.packed import files_in, repacked
from abandekit.formats.reading import records_in
from abandekit.formats.source import Source
from abandekit.notation.dates import days_of
from abandekit.records.bookmarks import version_of
from abandekit.records.record import Record, errors_with_lost_text
from abandekit.storing.changes import Editor, OtherContent, RecordChange, align, unreadable_game
from abandekit.storing.writing import dumps
from abandekit.support.errors import CannotEdit, ReadError
from abandekit.support.files import changed_meanwhile

# An editor is imported only when it is needed, so that editing a text file does not load the workbook libraries.
_EDITORS = {
    **dict.fromkeys(("agn", "table"), "agn_editor:AgnEditor"),
    **dict.fromkeys(("json", "jsonl", "yaml", "abstractplay"), "document_editor:DocumentEditor"),
    **dict.fromkeys(("csv", "tsv"), "delimited_editor:DelimitedEditor"),
    "xlsx": "workbook_editors:XlsxEditor",
    "ods": "workbook_editors:OdsEditor",
}


def games_in(source: Source) -> list[Record]:
    """Return all the games of a file, which may be a zip, a .gz file or a mail."""
    return [record for file in files_in(source) for record in records_in(file)]


def edited_file(source: Source, changes: Iterable[RecordChange]) -> bytes:
    """Return a file's bytes with these changes made to its records. The file may be a zip, a .gz file or a mail.

    Raises CannotEdit if a change cannot be made in place, and WriteError if a record has changed in the file since
    it was read.
    """
    by_file: dict[str, dict[int, RecordChange]] = {}
    for change in changes:
        by_file.setdefault(change.old.origin.file, {})[change.old.origin.index] = change
    return edit_packed(source, {name: partial(_edit_games, by_number=by_file[name]) for name in by_file})


def file_without(source: Source, game: Record) -> bytes:
    """Return a file's bytes with one game removed. The file may be a zip, a .gz file or a mail.

    Text that was read together with the game, such as a greeting above its tags, is removed too.
    """
    return edit_packed(source, {game.origin.file: partial(_remove_game, game=game)})


def file_with(source: Source, game: Record, earlier: Source) -> bytes:
    """Return a file's bytes with a removed game put back. `game` was read from `earlier`, an older version of the file.

    The file's present games and its other content stay as they are. Raise WriteError if that is not possible.
    """
    if file_without(earlier, game) == source.data:
        return earlier.data
    others = [other for other in games_in(earlier) if other.origin.file == game.origin.file]
    del others[game.origin.index - 1]
    return edit_packed(source, {game.origin.file: partial(_insert_game, game=game, others=others)})


def file_with_only(source: Source, game: Record) -> Source:
    """Return a file without all its games except `game`. If a zip or a mail has other games too, it is unpacked.

    If the other games cannot be removed, for example because they are unreadable, return the game as an AGN file.
    """
    games = games_in(source)
    if len(games) == 1:
        return source
    file = next(file for file in files_in(source) if file.name == game.origin.file)
    name, remaining = file.name.removesuffix(".gz"), list(records_in(file))
    with suppress(CannotEdit, ReadError):
        # Removing the last game first leaves the earlier games where they were read.
        for other in remaining[::-1]:
            if other.origin.index != game.origin.index:
                del remaining[other.origin.index - 1]
                file = replace(file, data=_open_editor(file).without_game(other, remaining))
        if list(records_in(file)) == [game]:
            return replace(file, name=name)
    return replace(source, name=str(PurePath(name).with_suffix(".agn")), data=dumps(game).encode())


def edit_packed(source: Source, edits: Mapping[str, Callable[[Source], bytes]]) -> bytes:
    """Unpack `source`, edit the files in it, and return it packed again.

    `edits` maps the name of a file to a function that returns the file's new bytes. A source that is not packed is
    treated as a package of one file.
    """
    files = files_in(source)
    edited = {file.name: edits[file.name](file) for file in files if file.name in edits}
    if len(edited) < len(edits):
        raise changed_meanwhile(source.name)
    data = repacked(source, edited)
    wanted = [(file.name, edited.get(file.name, file.data)) for file in files]
    if [(file.name, file.data) for file in files_in(replace(source, data=data))] != wanted:
        raise CannotEdit("the edited file would not unpack correctly")
    return data


def _edit_games(source: Source, by_number: Mapping[int, RecordChange]) -> bytes:
    """Return the checked new bytes of an unpacked file. `by_number` has the changes by game number, counted from 1."""
    # The file is read again, because an editor needs to know where each game is written now.
    changes = [RecordChange(record, record) for record in records_in(source)]
    for number, (old, new) in by_number.items():
        if number > len(changes) or not _are_equal(changes[number - 1].old, old):
            raise changed_meanwhile(source.name)
        changes[number - 1] = changes[number - 1]._replace(new=new)
    if not (changed := [old for old, new in changes if old != new]):
        return source.data
    editor = _open_editor(source)
    result = replace(source, data=editor.with_changes(changes))
    _check_games(changes, result)
    _check_other_content(editor.other_content(changed), _open_editor(result).contents)
    return result.data


def _remove_game(source: Source, game: Record) -> bytes:
    """Return the checked bytes of an unpacked file without one game."""
    wanted, number = list(records_in(source)), game.origin.index
    if number > len(wanted) or (current := wanted.pop(number - 1)) != game:
        raise changed_meanwhile(source.name)
    result = replace(source, data=_open_editor(source).without_game(current, wanted))
    left = list(records_in(result))
    if left != wanted or _count_errors(*left) > _count_errors(*wanted):
        raise CannotEdit("removing the game would change the file's other games")
    return result.data


def _insert_game(source: Source, game: Record, others: list[Record]) -> bytes:
    """Return the checked bytes of an unpacked file with one more game. `others` were the file's other games."""
    games = list(records_in(source))
    pairs = align([*map(version_of, others)], [*map(version_of, games)])
    following = (
        new for old, new in pairs if old is not None and old >= game.origin.index - 1 and new is not None
    )
    editor = _open_editor(source)
    result = replace(source, data=editor.with_game(game, games, next(following, len(games))))
    found = list(records_in(result))
    is_right = any(found[at] == game and found[:at] + found[at + 1 :] == games for at in range(len(found)))
    if not is_right or _count_errors(*found) > _count_errors(game, *games):
        raise CannotEdit("putting the game back would change the file's other games")
    return result.data


def _open_editor(source: Source) -> Editor:
    if not (name := _EDITORS.get(detect(source).name)):
        raise CannotEdit("abandekit can only read this format; convert the file to another format first")
    editor: Editor = resolve_name(f"abandekit.storing.{name}")(source)
    return editor


def _count_errors(*records: Record) -> int:
    """Count the syntax errors that made the reader skip some of these games' text."""
    return sum(len(errors_with_lost_text(record)) for record in records)


def _check_other_content(pieces: Iterable[OtherContent], contents: str) -> None:
    """Raise CannotEdit unless the edited file's `contents` has all the pieces, in the same order."""
    done = 0
    for text, name in pieces:
        start = contents.find(text, done)
        if start < 0:
            raise CannotEdit(f"the edit would also change {name}")
        done = start + len(text)


def _check_games(changes: list[RecordChange], result: Source) -> None:
    """Raise CannotEdit unless the edited file contains exactly the wanted games, with no new syntax error."""
    try:
        records = list(records_in(result))
    except ReadError as error:
        raise CannotEdit(f"the edited file could not be read again: {error}") from None
    are_right = [
        _are_equal(record, new) and _count_errors(record) <= _count_errors(old)
        for (old, new), record in zip(changes, records, strict=False)
    ]
    if len(records) == len(changes) and all(are_right):
        return
    # An edit can damage the games after it. So blame the first wrong game if it was edited, and otherwise the
    # nearest edited game before it.
    first_wrong = [*are_right, False].index(False) + 1
    changed = [old for old, new in changes if old != new]
    game = next((old for old in reversed(changed) if old.origin.index <= first_wrong), changed[0])
    if problems := errors_with_lost_text(game):
        raise unreadable_game(game, problems[0])
    start = game.origin.locate(None)
    where = f"cell {start.cell} of the worksheet {start.sheet}" if start.cell else f"line {start.line}"
    outcome = (
        "no longer be recognised as a game" if len(records) < len(changes) else "not read back correctly"
    )
    raise CannotEdit(f"game {game.origin.index}, at {where}, would {outcome} after the edit")


def _are_equal(record: Record, other: Record) -> bool:
    """Return whether two records are equal, apart from the spelling of their Date.

    A workbook stores a date as a number, so the Date `9.3.2026` is read back as `2026-03-09`.
    """
    if record == other:
        return True
    days = days_of(record.tags.get("Date", ""))
    is_same_day = days is not None and days == days_of(other.tags.get("Date", ""))
    return is_same_day and replace(record, tags=record.tags | {"Date": other.tags["Date"]}) == other
