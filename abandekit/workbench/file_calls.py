"""The calls that add, remove and edit the folder's files, and that undo such changes."""

from collections.abc import Callable
from mimetypes import guess_type
from typing import Any
from urllib.parse import urlencode

from abandekit.formats.source import Source
from abandekit.records.origin import ReadOptions
from abandekit.records.record import Record
from abandekit.repair.suggestions import find_differences
from abandekit.support.errors import AbandekitError
from abandekit.support.notes import collected_notes
from abandekit.support.wording import abridged, counted
from abandekit.tournament.event_record import EventRecord
from abandekit.workbench import backups, messages
from abandekit.workbench.calls import Answer, Call
from abandekit.workbench.event_zip import is_whole_event, unpack_event
from abandekit.workbench.folder import Folder
from abandekit.workbench.matching import game_title
from abandekit.workbench.overview import Overview
from abandekit.workbench.regions import region, sentence

_MOST_SHEETS_NAMED = 3


class RestoreRequest(messages.Payload):
    """Asks to restore from the backup that has this `name` and `version` in the page's list.

    `game` is the number of a game in the backup, or 0 for the whole file.
    """

    name: messages.Text
    version: messages.Text
    game: int = 0


def add(folder: Folder, upload: messages.Upload) -> Answer:
    """Add a file to the folder. If it contains a single game, `address` lets the page open that game.

    If an added game is a second scoresheet, `second_sheet` is the address of the game that the folder already had.
    The zip of a whole event is unpacked. A photo is not added: the answer tells the page to use photo_calls.py.
    """
    if (guess_type(upload.name)[0] or "").startswith(("image/", "application/pdf")):
        if not folder.capabilities.can_read_photos:
            raise AbandekitError("scanning a photo of a scoresheet needs the installed program")
        return {"is_photo": True}
    source = Source(upload.name, upload.content, ReadOptions())
    if is_whole_event(source):
        return {"feedback": "The event is unpacked.", "change": unpack_event(folder, source)}
    file, games, change, existing_file, dropped = folder.add_file(upload)
    if upload.instead_of:
        folder.history.reverse(upload.instead_of)
    if not games:
        lines = [f"The event's settings and players are now those in {file}."]
    elif upload.replaces:
        lines = [f"{upload.replaces} is replaced: {file} has {counted(len(games), 'game')}."]
    else:
        lines = [f"Added {counted(len(games), 'game')} as {file}."]
    if dropped:
        titles = abridged([*map(game_title, dropped)])
        lines.append(
            f"This drops {counted(len(dropped), 'game')}, which you can restore under Backups: {titles}."
        )
    sheets = _second_sheets(folder, file) if any(game.plies for game in games) else []
    for difference, new, old in sheets[:_MOST_SHEETS_NAMED]:
        other = f"game {old.place[1]} in {old.place[0]}"
        lines.append(
            f"{game_title(new.record)} is a second scoresheet of {other}. The two {difference or 'agree'}."
        )
    if more := [difference for difference, _, _ in sheets[_MOST_SHEETS_NAMED:]]:
        differing = sum(map(bool, more)) or "none"
        lines.append(
            f"The file has {counted(len(more), 'more second scoresheet')}, with differences in {differing}."
        )
    return {
        "feedback": "\n".join(lines),
        "change": change,
        "existing_file": existing_file,
        "address": _address(folder, folder.games_of(file)[0]) if len(games) == 1 and games[0].plies else "",
        "second_sheet": _address(folder, sheets[0][2].record) if sheets else "",
    }


def _address(folder: Folder, record: Record) -> str:
    """Return the part of the page's address that opens a game. For a game in a zip, it names the file inside."""
    return urlencode({"file": folder.relative(record.origin.file), "game": record.origin.index})


def _second_sheets(folder: Folder, file: str) -> list[tuple[str, EventRecord, EventRecord]]:
    """Return three things for each second scoresheet in a file: its difference, itself, and the first scoresheet.

    The scoresheets that differ come first.
    """
    sheets = [(_difference(new, old), new, old) for new, old in Overview(folder).second_sheets_in(file)]
    return sorted(sheets, key=lambda sheet: not sheet[0])


def _difference(new: EventRecord, old: EventRecord) -> str:
    """Return how two scoresheets differ, in words that follow `The two`. Return '' if they agree."""
    if differences := find_differences(new.record.moves, old.record.moves):
        return f"differ at ply {differences[0].ply}"
    results = {new.result_for(old.players), old.report.result} - {"*"}
    scores = {source.score_for(old.players) for source in (new, old)} - {None}
    return "differ in their result or score" if max(len(results), len(scores)) > 1 else ""


def remove_game(folder: Folder, stored: messages.Stored) -> Answer:
    with collected_notes() as notes:
        change, record = folder.remove_game(stored)
    lines = [f"{game_title(record)} is removed, and can be restored under Backups."]
    lines += [f"{folder.relative(sentence(note.text))}." for note in notes]
    return {"feedback": "\n".join(lines), "change": change}


def remove_file(folder: Folder, request: messages.FileName) -> Answer:
    change = folder.remove_file(request.file)
    return {
        "feedback": f"{request.file} is removed, and can be restored under Backups.",
        "change": change,
    }


def reverse(folder: Folder, request: messages.ChangeNumber) -> Answer:
    """Undo a change of files, or redo it if it is already undone."""
    change = backups.reverse(folder, request.number)
    return {"feedback": f"{'Undone' if change.is_undone else 'Redone'}: {change.text}."}


def restore(folder: Folder, request: RestoreRequest) -> Answer:
    backup = backups.find_backup(folder, request.name, request.version)
    if request.game:
        change, feedback = backups.restore_game(folder, backup, request.game)
    else:
        change, feedback = (
            backups.restore_file(folder, backup),
            folder.relative(f"{backup.file} is restored."),
        )
    return {"feedback": feedback, "change": change}


def all_backups(folder: Folder, request: messages.Payload) -> Answer:
    """Return a dialog with all the backups. The folder's page lists only the newest."""
    rows = list(backups.backup_rows(folder, Overview(folder).records))
    return {"feedback": "", "form": {"markup": region("all_backups", rows=rows)}}


def text(folder: Folder, request: messages.FileName) -> Answer:
    text, version = folder.text(request.file)
    return {"file": request.file, "text": text, "version": version}


def save_text(folder: Folder, request: messages.FileText) -> Answer:
    change = folder.save_text(request.file, request.version, request.text)
    return {"feedback": f"{request.file} is saved.", "change": change}


def _call(
    function: Callable[[Folder, Any], Answer], request: type[messages.Payload], writes: bool = True
) -> Call:
    return Call(lambda service, checked: function(service.folder, checked), request, writes)


FILE_CALLS = {
    "add": _call(add, messages.Upload),
    "remove_game": _call(remove_game, messages.Stored),
    "remove_file": _call(remove_file, messages.FileName),
    "reverse": _call(reverse, messages.ChangeNumber),
    "restore": _call(restore, RestoreRequest),
    "all_backups": _call(all_backups, messages.Payload, writes=False),
    "text": _call(text, messages.FileName, writes=False),
    "save_text": _call(save_text, messages.FileText),
}
