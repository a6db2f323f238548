"""The calls that read photos of scoresheets into the event, and that ask the user about a scanned game's doubts.

The page sends a photo three times. `add` recognises that it is a photo. The long call `read_photos` does the slow work,
and leaves the result in the cache. `add_photos` then files the game, while no other call writes to the folder. The form in a
pairing's dialog calls only `add_photos`, which then does the slow work too.

The modules of `abandekit.scanning` that need the extra `scan` are imported only when they are used.
"""

import base64
from typing import TYPE_CHECKING

from abandekit.formats.documents.mapping import game_value
from abandekit.records.doubts import PHOTOS, doubts_in
from abandekit.records.record import Record, players_title
from abandekit.repair.findings import percent
from abandekit.scanning.answers import with_answer
from abandekit.scanning.findings import END, Doubt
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
    """A file of photos. If `seen` identifies a table, the photos belong to that table, whatever names they show."""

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
    return read_sheets(upload.name, photos_in(upload.name, upload.content), refused), refused


def read_photos(service: "Service", form: PhotoForm) -> Answer:
    return {"sheets": len(_sheets(service, form.photos)[0])}


def add_photos(service: "Service", form: PhotoForm) -> Answer:
    """File each sheet with its pairing. The feedback has a line for each game, and for each photo that was refused."""
    sheets, refused = _sheets(service, form.photos)
    from abandekit.scanning.filing import file_sheets
    from abandekit.scanning.pairings import NoPairing

    with changing_event(service.overview(), f"Scan of {form.photos.name}") as (change, reply):
        games = file_sheets(
            change, sheets, [], table=find_table(change.before, form.seen) if form.seen else None
        )
        lines = [
            f"{form.photos.name} → round {game.record.tags.get('Round', '?')}, {players_title(game.record)}: "
            + " ".join(
                [f"{counted(len(game.files), 'sheet')}, {counted(len(game.doubts), 'doubt')}.", *game.notes]
            )
            for game in games
        ]
        by_hand = " To choose the pairing yourself, click it in its round, and add the photo there."
        errors = [*refused, *games.refused]
        lines += [f"{error.message}.{by_hand if isinstance(error, NoPairing) else ''}" for error in errors]
        if not games:
            raise AbandekitError(" ".join(lines).removeprefix(f"{form.photos.name}: ").removesuffix("."))
        reply["feedback"] = "\n".join(lines)
    return reply


def _read_again(
    folder: Folder, record: Record, answer: str
) -> tuple[Record, list[Doubt], list[str], list[bytes]]:
    """Return the record after an answer, its doubts, notes about it, and a picture of each sheet for the first doubt."""
    from abandekit.scanning.pictures import picture_of_boxes
    from abandekit.scanning.revising import revise, stored_photos

    photos = stored_photos(record, folder.root)
    game = revise(record, photos, [answer] if answer else [])
    pictures = [*map(picture_of_boxes, photos, game.doubts[0].boxes)] if game.doubts else []
    return game.record, game.doubts, game.notes, pictures


def question(service: "Service", request: QuestionRequest) -> Answer:
    """Apply an answer to a game. Return the `action` that takes the new game, and the panel with the next doubt.

    Without the photos, or without the extra `scan`, the game cannot be read again. An answer then settles only its own ply.
    """
    record = messages.record_of(request.game)
    if can_read_again := PHOTOS in record.tags and can_scan():
        record, doubts, notes, pictures = _read_again(service.folder, record, request.answer)
    else:
        record, notes, pictures = with_answer(record, request.answer) if request.answer else record, [], []
        why = "Look it up on the scoresheet."
        doubts = [Doubt(ply, moves, [], why, []) for ply, moves in doubts_in(record).items()]

    def take(game: Record) -> Answer:
        ply = min([len(game.plies), *(doubt.ply for doubt in doubts[:1])])
        return {"do": "rescan" if can_read_again else "take", "game": game_value(game), "value": f"ply-{ply}"}

    moves = doubts[0].moves if doubts else []
    markup = region(
        "question",
        doubts=doubts,
        notes=notes,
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
