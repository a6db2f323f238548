"""Files scanned games in an event: finds each sheet's pairing, and keeps the photos and the record in the event's folder.

The game of round 2 at table 3 becomes `round-2-table-3.agn`, and its photos go into the subfolder `photos`. The record
names its photos and the answers so far (see records/doubts.py), so that it can be read again with a further photo or answer.
"""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count, zip_longest
from pathlib import Path

from abandekit.formats.folders import PHOTO_FOLDER
from abandekit.records.computed import without_stale_analysis
from abandekit.records.doubts import ANSWERS, DOUBTS, PHOTOS, doubts_in
from abandekit.records.record import Ply, Record, players_title
from abandekit.rules.position import Variant
from abandekit.rules.variants import variant_of
from abandekit.scanning.answers import Answers, answers_in, variant_to_scan
from abandekit.scanning.findings import END, Scan, ScannedGame
from abandekit.scanning.games import read_game
from abandekit.scanning.loading import read_sheet
from abandekit.scanning.pairings import NoPairing, find_pairing
from abandekit.scanning.photos import Photo, photos_at
from abandekit.scanning.sheets import Sheet
from abandekit.storing.writing import dumps
from abandekit.support.errors import AbandekitError, ReadError
from abandekit.tournament.change import EventChange
from abandekit.tournament.table import Table
from abandekit.validation.claims import is_ruled
from abandekit.validation.report import validate

_ENDING = ("Result", "Score", "Termination")


def stored_photos(record: Record, folder: Path) -> list[Photo]:
    """Return the photos that a record of the event in `folder` names. Raise ReadError if one of them is missing."""
    photos = []
    for name in record.tags.get(PHOTOS, "").split():
        path = folder / PHOTO_FOLDER / name
        # The record may come from anybody, and must not lead to a file elsewhere.
        if (
            Path(os.path.realpath(path)).parent != Path(os.path.realpath(folder), PHOTO_FOLDER)
            or not path.is_file()
        ):
            advice = "Put it back, or remove the game and scan its sheets again"
            raise ReadError(
                f"the photo {PHOTO_FOLDER}/{name} of {players_title(record)} is missing. {advice}"
            )
        photos += photos_at(str(path))
    return photos


@lru_cache(maxsize=2)
def _reading(photos: tuple[Photo, ...], variant: Variant, answers: str) -> ScannedGame:
    """Read a game. The cache helps because each new reading is the earlier reading when the next answer comes."""
    return read_game([*map(read_sheet, photos)], variant, Answers().adding(answers.split()))


def _corrections(record: Record, earlier: ScannedGame) -> list[str]:
    """Return, as answers, the moves that a person has changed in a record since the `earlier` reading.

    A doubt that the person has removed from the record also counts as answered.
    """
    open_doubts = doubts_in(record)
    removed = {doubt.ply for doubt in earlier.doubts} - set(open_doubts)
    moves = [*(move.text for move in record.moves), END]
    return [
        f"{ply}={move}"
        for ply, (move, was) in enumerate(zip_longest(moves, [*map(str, earlier.record.moves), END]), 1)
        if move and (move != was or ply in removed) and [move] != open_doubts.get(ply, [])[:1]
    ]


def _entered_by_hand(record: Record, earlier: Record) -> list[str]:
    """Return the tags about the end of the game that a person has entered, and that do not follow from the moves."""
    if is_ruled(record):
        return list(_ENDING)
    report = validate(record)
    changed = [name for name in _ENDING if record.tags.get(name) != earlier.tags.get(name)]
    return [] if report.valid and report.finished else changed


def read_again(
    record: Record,
    photos: list[Photo],
    added: Sequence[Photo] = (),
    answers: Sequence[str] = (),
    board: str | None = None,
) -> ScannedGame:
    """Read a filed game again, with further photos or answers. `photos` are its `stored_photos`.

    Whatever a person has changed in the record stays: corrected moves, annotations and tags.
    """
    known, variant = answers_in(record), variant_to_scan(variant_of(record.tags).board_name)
    earlier = _reading(tuple(photos), variant, str(known))
    known = known.adding([*_corrections(record, earlier), *answers])
    game = _reading((*photos, *added), variant_to_scan(board) if board else variant, str(known))
    moves = game.record.moves
    plies = [replace(ply, move=move) for ply, move in zip(record.plies, moves, strict=False)]
    plies += map(Ply, moves[len(plies) :])
    kept = [] if Answers().adding(answers).score else _entered_by_hand(record, earlier.record)
    tags = {name: game.record.tags.get(name) for name in (*_ENDING, "Board", DOUBTS) if name not in kept}
    revised = replace(record, plies=tuple(plies)).with_tags(tags | {ANSWERS: str(known) or None})
    return replace(game, record=without_stale_analysis(revised))


def _file_game(
    change: EventChange,
    table: Table,
    sheets: list[Sheet],
    players: dict[str, str],
    answers: list[str],
    board: str | None,
) -> ScannedGame:
    """Add the sheets of one table to a change. If the table has been scanned before, its record is revised."""
    filed = next((record for record in table.records if PHOTOS in record.tags), None)
    stored = stored_photos(filed, change.folder) if filed else []
    names = {photo.digest: Path(photo.name).name for photo in stored}
    added = {sheet.photo.digest: sheet.photo for sheet in sheets if sheet.photo.digest not in names}
    round = table.main.record.tags.get("Round", "")
    stem = re.sub(r"[^a-z0-9]+", "-", f"round {round} table {table.number}".lower())[:60].strip("-")
    if filed:
        game = read_again(filed, stored, [*added.values()], answers, board)
    else:
        known = str(Answers().adding(answers))
        game = _reading((*added.values(),), variant_to_scan(board or sheets[0].board), known)
        facts = {name: table.main.record.tags.get(name) for name in ("Event", "Site", "Date", "Round")}
        tags = facts | {"Table": table.number or None} | players
        read = {name: value for name, value in game.record.tags.items() if name not in tags}
        game = replace(
            game, record=Record(plies=game.record.plies).with_tags(tags | read | {ANSWERS: known or None})
        )
    for digest, photo in added.items():
        names[digest] = f"{stem}-{digest[:8]}{photo.extension}"
        if not (path := change.folder / PHOTO_FOLDER / names[digest]).exists():
            change.new_files[path] = photo.content
    record = game.record.with_tags({PHOTOS: " ".join(names.values())})
    if filed:
        change.put(record)
        return replace(game, record=record, saved_in=record.origin.file)
    paths = (change.folder / f"{stem}{f'-{number}' if number > 1 else ''}.agn" for number in count(1))
    path = next(path for path in paths if not os.path.lexists(path) and path not in change.new_files)
    change.new_files[path] = dumps(record).encode()
    return replace(game, record=record, saved_in=str(path))


def file_sheets(
    change: EventChange,
    sheets: list[Sheet],
    answers: list[str],
    board: str | None = None,
    table: Table | None = None,
) -> Scan:
    """Add sheets to the event that is being changed. Each sheet goes to `table`, or else to the pairing that it names."""
    scan, by_table, players = Scan(), defaultdict[Table, list[Sheet]](list), dict[Table, dict[str, str]]()
    for sheet in sheets:
        try:
            found, colours = (table, table.players) if table else find_pairing(change.before, sheet)
        except NoPairing as error:
            scan.refused.append(error)
        else:
            by_table[found].append(sheet)
            players.setdefault(found, colours)
    if answers and len(by_table) > 1:
        raise AbandekitError(
            f"the photos show {len(by_table)} games",
            "with {confirm} or {score}, give the photos of only one game",
        )
    for found, together in by_table.items():
        try:
            scan.append(_file_game(change, found, together, players[found], answers, board))
        except ReadError as error:
            scan.refused.append(error)
    return scan
