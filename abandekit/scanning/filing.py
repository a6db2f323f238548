"""Saves scanned games in an event's folder.

The game of round 2 at table 3 becomes `round-2-table-3.agn`, and its photos go into the subfolder `photos`. The record
names its photos, so that it can be read again after a further photo or answer.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from abandekit.formats.folders import PHOTO_FOLDER
from abandekit.formats.plan import Plan
from abandekit.records.doubts import PHOTOS
from abandekit.records.record import Record, players_title
from abandekit.scanning.findings import Scan, ScannedGame
from abandekit.scanning.loading import read_sheet
from abandekit.scanning.pairings import Pairing, pairing_of
from abandekit.scanning.revising import revise, stored_photos
from abandekit.scanning.sheets import Sheet
from abandekit.storing.writing import dumps
from abandekit.support.errors import AbandekitError, ReadError
from abandekit.support.files import numbered_paths
from abandekit.tournament.change import EventChange
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.table import Table, deciding_records


def _other_results(table: Table, record: Record, plan: Plan) -> Iterator[str]:
    """Yield a note for each of the table's other records whose result differs from that of the scanned record."""
    result = EventRecord.of(record, plan).result_for(table.players)
    for other in deciding_records(table):
        if PHOTOS not in other.record.tags and result not in ("*", other.result_for(table.players)):
            outcome = (
                "Its ruling decides"
                if other.is_ruled
                else "A game with two results does not count, so correct one"
            )
            yield f"{other.name} gives another result, {other.report.result}. {outcome}."


def _file_game(
    change: EventChange, pairing: Pairing, sheets: list[Sheet], answers: list[str], board: str | None
) -> ScannedGame:
    """Add the sheets of one table to a change. If the table has been scanned before, its record is revised."""
    table, paired = pairing.table, pairing.table.main.record.tags
    tags = {name: paired.get(name) for name in ("Event", "Site", "Date", "Round")} | {
        "Table": table.number or None
    }
    filed = next((record for record in table.records if PHOTOS in record.tags), None)
    record = filed or Record().with_tags(tags | pairing.players)
    stored = {photo.digest: photo for photo in stored_photos(record, change.folder)}
    added = {sheet.photo.digest: sheet for sheet in sheets if sheet.photo.digest not in stored}
    if len(stored) + len(added) > 2:
        raise ReadError(
            f"{sheets[-1].photo.name} would be a third sheet of {players_title(record)}. "
            "To replace a photo, remove the game, and scan one photo of each sheet"
        )
    all_sheets = [*map(read_sheet, stored.values()), *added.values()]
    game = revise(record, all_sheets, answers, board or (None if filed else sheets[0].board))
    title = f"round {paired.get('Round', '')} table {table.number}"
    stem = re.sub(r"[^a-z0-9]+", "-", title.lower())[:60].strip("-")
    names = record.tags.get(PHOTOS, "").split()
    for photo in (sheet.photo for sheet in added.values()):
        names.append(stem + photo.stored_ending)
        if not (path := change.folder / PHOTO_FOLDER / names[-1]).exists():
            change.new_files[path] = photo.content
    record = game.record.with_tags({PHOTOS: " ".join(names)})
    game = replace(
        game, record=record, notes=[*game.notes, *_other_results(table, record, change.before.plan)]
    )
    if filed:
        change.put(record)
        return replace(game, saved_in=record.origin.file)
    paths = numbered_paths(change.folder / f"{stem}.agn")
    path = next(path for path in paths if not os.path.lexists(path) and path not in change.new_files)
    change.new_files[path] = dumps(record).encode()
    return replace(game, saved_in=str(path))


def file_sheets(
    change: EventChange,
    sheets: list[Sheet],
    answers: list[str],
    board: str | None = None,
    table: Table | None = None,
) -> Scan:
    """Add sheets to the event that is being changed. `table` is their pairing, if the user has stated it."""
    scan, pairings, by_table = Scan(), dict[Table, Pairing](), defaultdict[Table, list[Sheet]](list)
    for sheet in sheets:
        try:
            pairing = pairing_of(change.before, sheet, table)
        except ReadError as error:
            scan.refused.append(error)
        else:
            pairings.setdefault(pairing.table, pairing)
            by_table[pairing.table].append(sheet)
    if answers and len(pairings) > 1:
        advice = "with {confirm} or {score}, give the photos of only one game"
        raise AbandekitError(f"the photos show {len(pairings)} games", advice)
    for pairing in pairings.values():
        try:
            scan.append(_file_game(change, pairing, by_table[pairing.table], answers, board))
        except ReadError as error:
            scan.refused.append(error)
    return scan
