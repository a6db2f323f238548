"""The calls that read photos of scoresheets into the event, and that ask the user about a scanned game's doubts.

The page sends a photo three times. `add` recognises that it is a photo. The long call `read_photos` does the slow work,
and leaves the result in the cache. `add_photos` then saves the game, while no other call writes to the folder. The form in a
pairing's dialog calls only `add_photos`, which then does the slow work too.

The modules of `abandekit.scanning` that need the extra `scan` are imported only when they are used.
"""

import base64
from typing import TYPE_CHECKING

from abandekit.formats.documents.mapping import game_value
from abandekit.records.doubts import DOUBTS, PHOTOS, doubts_in, has_doubts
from abandekit.records.record import Record, players_title
from abandekit.repair.findings import percent
from abandekit.scanning.answers import with_answer
from abandekit.scanning.findings import END, Doubt, ScannedGame
from abandekit.scanning.scan import can_scan, require_scanning
from abandekit.support.errors import AbandekitError, ReadError
from abandekit.support.wording import counted
from abandekit.workbench import messages
from abandekit.workbench.calls import Answer, Call
from abandekit.workbench.directing import changing_event, find_table
from abandekit.workbench.folder import Folder
from abandekit.workbench.regions import region

if TYPE_CHECKING:
    from abandekit.scanning.sheets import Sheet
    from abandekit.workbench.service import Service


class PhotoForm(messages.Form):
    """A file of photos. If `seen` identifies a table, the photos belong to that table."""

    photos: messages.Upload


class QuestionRequest(messages.Payload):
    """Asks for a game's next doubt. `answer`, such as `12=d4`, answers the previous doubt."""

    game: messages.GamePayload
    answer: messages.Text = ""


def _sheets(service: "Service", upload: messages.Upload) -> tuple[list["Sheet"], list[ReadError]]:
    """Return the sheets in a file, and an error for each photo that cannot be read."""
    require_scanning()
    from abandekit.scanning.loading import read_sheets
    from abandekit.scanning.photos import photos_in

    if not service.overview().event.tables:
        raise AbandekitError("a photo goes to its pairing, so first set up the event and pair the round")
    refused: list[ReadError] = []
    return list(read_sheets(upload.name, photos_in(upload.name, upload.content), refused)), refused


def read_photos(service: "Service", form: PhotoForm) -> Answer:
    return {"sheets": len(_sheets(service, form.photos)[0])}


def _summary(game: ScannedGame) -> str:
    """Return a line such as `round 2, Ann vs Bob: 2 sheets, 1 doubt.`, followed by the game's notes."""
    pairing = f"round {game.record.tags.get('Round', '?')}, {players_title(game.record)}"
    counts = f"{counted(len(game.files), 'sheet')}, {counted(len(game.doubts), 'doubt')}"
    return " ".join([f"{pairing}: {counts}.", *game.notes])


def add_photos(service: "Service", form: PhotoForm) -> Answer:
    """Save each sheet with its pairing. The feedback has a line for each game, and for each photo that was refused."""
    sheets, refused = _sheets(service, form.photos)
    from abandekit.scanning.filing import file_sheets
    from abandekit.scanning.pairings import NoPairing

    with changing_event(service.overview(), f"Scan of {form.photos.name}") as (change, reply):
        stated = find_table(change.before, form.seen) if form.seen else None
        games = file_sheets(change, sheets, [], table=stated)
        lines = [f"{form.photos.name} → {_summary(game)}" for game in games]
        by_hand = " To choose the pairing yourself, click it in its round, and add the photo there."
        errors = [*refused, *games.refused]
        lines += [f"{error.message}.{by_hand if isinstance(error, NoPairing) else ''}" for error in errors]
        if not games:
            raise AbandekitError(" ".join(lines).removeprefix(f"{form.photos.name}: ").removesuffix("."))
        reply["feedback"] = "\n".join(lines)
    return reply


def _read_again(folder: Folder, record: Record, answer: str) -> tuple[ScannedGame, list[bytes]]:
    """Return the game after an answer, and a picture of each sheet for the game's first doubt."""
    from abandekit.scanning.loading import read_sheet
    from abandekit.scanning.pictures import picture_of_boxes
    from abandekit.scanning.revising import revise, stored_photos

    sheets = [*map(read_sheet, stored_photos(record, folder.root))]
    game = revise(record, sheets, [answer] if answer else [])
    return game, [*map(picture_of_boxes, sheets, game.doubts[0].boxes)] if game.doubts else []


def _without_photos(record: Record, answer: str) -> ScannedGame:
    """Return the game after an answer, with the doubts that its record still lists."""
    record = with_answer(record, answer) if answer else record
    doubts = [
        Doubt(ply, moves, [], "Look at the scoresheet.", []) for ply, moves in doubts_in(record).items()
    ]
    if has_doubts(record) and not doubts:
        raise AbandekitError(
            f"the tag {DOUBTS} names no ply; check the moves, and remove the tag from the file"
        )
    return ScannedGame([], record, doubts, [])


def question(service: "Service", request: QuestionRequest) -> Answer:
    """Apply an answer to a game. Return the `action` that takes the new game, and the panel with the next doubt.

    Without the photos, or without the extra `scan`, the game cannot be read again. An answer then settles only its own ply.
    """
    record = messages.record_of(request.game)
    if can_read_again := PHOTOS in record.tags and can_scan():
        game, pictures = _read_again(service.folder, record, request.answer)
    else:
        game, pictures = _without_photos(record, request.answer), []
    record, doubts = game.record, game.doubts

    def take(version: Record) -> Answer:
        ply = min([len(version.plies), *(doubt.ply for doubt in doubts[:1])])
        return {
            "do": "rescan" if can_read_again else "take",
            "game": game_value(version),
            "value": f"ply-{ply}",
        }

    moves = doubts[0].moves if doubts else []
    markup = region(
        "question",
        doubts=doubts,
        notes=game.notes,
        pictures=[base64.b64encode(picture).decode() for picture in pictures],
        percent=percent,
        end=END,
    )
    previews = [take(with_answer(record, f"{doubts[0].ply}={move}")) for move in moves]
    return {"action": take(record), "actions": previews, "markup": markup, "first": ""}


PHOTO_CALLS = {
    "read_photos": Call(read_photos, PhotoForm, is_long=True),
    "add_photos": Call(add_photos, PhotoForm, writes=True),
    "question": Call(question, QuestionRequest),
}
