"""Reads a game of an event again, after a further photo or answer, and keeps what a person has changed in its record.

The tag ScanReading says what the last scan wrote. Whatever differs from it in the record is a person's correction.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from abandekit.formats.folders import PHOTO_FOLDER
from abandekit.records.computed import without_stale_analysis
from abandekit.records.doubts import ANSWERS, DOUBTS, PHOTOS, READING, doubts_in
from abandekit.records.record import Ply, Record, players_title
from abandekit.rules.variants import variant_of
from abandekit.scanning.answers import Answers, variant_to_scan
from abandekit.scanning.findings import END, ScannedGame
from abandekit.scanning.games import read_game
from abandekit.scanning.photos import Photo, photos_at
from abandekit.scanning.sheets import Sheet
from abandekit.support.errors import ReadError
from abandekit.validation.claims import claimed_score, is_ruled
from abandekit.validation.report import validate

_ENDING = ("Result", "Score", "Termination")


def stored_photos(record: Record, folder: Path) -> list[Photo]:
    """Return the photos that a record of the event in `folder` names. Raise ReadError if one of them is missing."""
    photos: list[Photo] = []
    for name in record.tags.get(PHOTOS, "").split():
        path = folder / PHOTO_FOLDER / name
        # The record may come from anybody, and must not lead to a file elsewhere.
        is_inside = Path(os.path.realpath(path)).parent == Path(os.path.realpath(folder), PHOTO_FOLDER)
        if not (is_inside and path.is_file()):
            missing = f"the photo {PHOTO_FOLDER}/{name} of {players_title(record)} is missing"
            raise ReadError(f"{missing}. Put it back, or remove the game and scan its sheets again")
        photos += photos_at(str(path))
    return photos


def _moves_with_doubts(record: Record) -> list[str]:
    """Return a record's moves and then `end`. A move that is in doubt is in round brackets."""
    doubts, moves = doubts_in(record), [*map(str, record.moves), END]
    return [f"({move})" if ply in doubts else move for ply, move in enumerate(moves, 1)]


def _reading_of(record: Record) -> str:
    """Return the value of the tag ScanReading."""
    ending = [f"{name}={record.tags[name]}" for name in _ENDING if name in record.tags]
    return " ".join([*_moves_with_doubts(record), *ending])


def _corrections(record: Record) -> tuple[Answers, dict[str, object]]:
    """Return the record's answers, including the corrections that a person has made, and the tags that must stay."""
    answers = Answers().adding(record.tags.get(ANSWERS, "").split())
    words = record.tags.get(READING, "").split()
    scanned_tags = dict(word.split("=", 1) for word in words if "=" in word)
    scanned_moves = [word for word in words if "=" not in word]
    # A move whose doubt the person has removed differs too, and so counts as confirmed.
    pairs = enumerate(zip_longest(_moves_with_doubts(record), scanned_moves) if scanned_moves else (), 1)
    answers = answers.adding(f"{ply}={now.strip('()')}" for ply, (now, was) in pairs if now and now != was)
    edited = {
        name: record.tags.get(name) for name in _ENDING if record.tags.get(name) != scanned_tags.get(name)
    }
    report = validate(record)
    if "Score" in edited:
        # A score that the moves give is no evidence about the moves, because the workbench fills it in by itself.
        answers = replace(
            answers, score=None if claimed_score(record) == report.score else claimed_score(record)
        )
    if is_ruled(record):
        return answers, {name: record.tags.get(name) for name in _ENDING}
    kept: dict[str, object] = {"Termination": edited["Termination"]} if "Termination" in edited else {}
    if edited.get("Result") not in (None, "*") and not (report.valid and report.finished):
        kept["Result"] = edited["Result"]
    return answers, kept


def revise(
    record: Record, sheets: list[Sheet], answers: Sequence[str] = (), board: str | None = None
) -> ScannedGame:
    """Read a game from all its sheets, with further answers, and put the result into its record.

    The record's annotations and other tags stay. A game that is read for the first time has a record without moves.
    """
    if record.plies and READING not in record.tags:
        reason = (
            f"it has lost its tag {READING}, so a person's corrections cannot be told from the scanned moves"
        )
        raise ReadError(f"{players_title(record)} cannot be read again, because {reason}")
    known, kept = _corrections(record)
    known, variant = known.adding(answers), variant_to_scan(board or variant_of(record.tags).board_name)
    game = read_game(sheets, variant, known, result_is_known="Result" in kept)
    moves = game.record.moves
    for number, ply in list(enumerate(record.plies, 1))[len(moves) :]:
        if ply != Ply(ply.move):
            ending = f"{players_title(record)} would end after ply {len(moves)}"
            raise ReadError(f"{ending}, and the annotations of ply {number} would be lost. Remove them first")
    plies = [replace(ply, move=move) for ply, move in zip(record.plies, moves, strict=False)]
    plies += map(Ply, moves[len(plies) :])
    tags: dict[str, object] = {name: game.record.tags.get(name) for name in ("Board", *_ENDING, DOUBTS)}
    tags |= kept | {ANSWERS: str(known) or None, READING: _reading_of(game.record)}
    return replace(game, record=without_stale_analysis(replace(record, plies=tuple(plies)).with_tags(tags)))
