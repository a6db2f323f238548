"""The calls that add, remove and edit the folder's files, and that undo such changes."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from abandekit.formats.reading import read
from abandekit.records.record import players_title
from abandekit.support.wording import counted
from abandekit.workbench import messages
from abandekit.workbench.calls import Answer, Call
from abandekit.workbench.folder import Folder


def add(folder: Folder, upload: messages.Upload) -> Answer:
    """Add a file to the folder. If it contains a single game, `address` lets the page open that game."""
    file, games, change, existing_file = folder.add_file(upload)
    if upload.instead_of:
        folder.history.reverse(upload.instead_of)
    if not games:
        feedback = f"The event's settings and players are now those in {file}."
    elif upload.replaces:
        feedback = f"{upload.replaces} is replaced: {file} has {counted(len(games), 'game')}."
    else:
        feedback = f"Added {counted(len(games), 'game')} as {file}."
    address = ""
    if len(games) == 1 and games[0].plies:
        # If the file is a zip, the game's address names the file inside it.
        path = next(read(folder.root / file)).origin.file
        address = urlencode({"file": folder.relative(path), "game": 1})
    return {"feedback": feedback, "change": change, "existing_file": existing_file, "address": address}


def remove_game(folder: Folder, stored: messages.Stored) -> Answer:
    change, record = folder.remove_game(stored)
    return {
        "feedback": f"{players_title(record) or 'The game'} is removed from the event.",
        "change": change,
    }


def remove_file(folder: Folder, request: messages.FileName) -> Answer:
    change = folder.remove_file(request.file)
    return {
        "feedback": f"{request.file} is removed from the event, and kept as a backup.",
        "change": change,
    }


def reverse(folder: Folder, request: messages.ChangeNumber) -> Answer:
    """Undo a change of files, or redo it if it is already undone."""
    change = folder.history.reverse(request.number)
    return {"feedback": f"{'Undone' if change.is_undone else 'Redone'}: {change.text}."}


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
    "text": _call(text, messages.FileName, writes=False),
    "save_text": _call(save_text, messages.FileText),
}
