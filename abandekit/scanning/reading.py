"""Reads all the boxes and fields of one photo with the recogniser."""

from functools import cache

import numpy as np

from abandekit.drawing import blank_scoresheet as form
from abandekit.notation.results import named_cause, parse_result
from abandekit.rules.replay import bitboards_of
from abandekit.scanning.boxes import BOXES, Writing, area_above
from abandekit.scanning.cache import Array
from abandekit.scanning.locating import Area, find_sheet
from abandekit.scanning.photos import Photo
from abandekit.scanning.recogniser import Vocabulary, read_text
from abandekit.scanning.sheets import SCORES, WRITTEN_MOVES, Sheet
from abandekit.support.errors import ReadError

# A text is certain if each of its characters has at least this probability.
_SURE = 0.9
_RESULTS = ["1:0", "0:1", "½:½", "1/2:1/2", "1/2", "½"]
# A result counts as read if its log-likelihood is at least _LEGIBLE_RESULT, and exceeds that of every other result
# by _CLEAR.
_LEGIBLE_RESULT, _CLEAR = -8.0, 5.0


@cache
def _vocabularies() -> tuple[Vocabulary, Vocabulary, Vocabulary]:
    return Vocabulary(WRITTEN_MOVES), Vocabulary([*map(str, SCORES)]), Vocabulary(_RESULTS)


def _result_in(ink: Array) -> str:
    """Return the result that a piece of writing clearly shows, or '' if it is unclear."""
    fits = sorted(zip(_vocabularies()[2].fit(ink), map(parse_result, _RESULTS), strict=True), reverse=True)
    (best, result), rival = fits[0], next(fit for fit, other in fits if other != fits[0][1])
    return str(result) if best >= _LEGIBLE_RESULT and best - rival >= _CLEAR else ""


def _fields(writing: Writing, has_table: bool) -> tuple[dict[str, str], list[str]]:
    """Return the text in the sheet's fields, and the names of the fields whose text is certain."""
    _, round, table = form.date_round_and_table_fields(has_table)
    places = {"White": form.PLAYER_FIELDS[0], "Black": form.PLAYER_FIELDS[1], "Round": round}
    places |= {"Termination": form.EARLY_END_FIELD} | ({"Table": table} if has_table else {})
    inks = {name: writing.within(area_above(field)) for name, field in places.items()}
    readings = {name: read_text(ink) for name, ink in inks.items() if ink is not None}
    fields = {name: text for name, (text, _) in readings.items()}
    fields["Termination"] = named_cause(fields.get("Termination", "")) or ""
    if (result := writing.within(area_above(form.RESULT_FIELD))) is not None:
        fields["Result"] = _result_in(result)
    sure = [name for name, (text, probability) in readings.items() if text and probability >= _SURE]
    return {name: text for name, text in fields.items() if text}, sure


def _has_table_field(ink: Array) -> bool:
    """Return whether the sheet has a field for the table. The line of the field Round then ends earlier."""
    _, round, table = form.date_round_and_table_fields(True)

    def darkest_row(left: float) -> float:
        return float(Area(left + 6, table.y - 5, left + 18, table.y + 3).cut_from(ink).mean(axis=1).max())

    return darkest_row(round.x + round.width) < darkest_row(table.x + table.width - 30) / 2


def recognise_sheet(photo: Photo) -> Sheet:
    """Read a photo. Raise ReadError unless it shows a whole and legible scoresheet with moves on it."""
    flat = find_sheet(photo.grey())
    if not bitboards_of(flat.variant):
        raise ReadError(
            f"this is a sheet for {flat.variant}. Only Abande on the hex, square or snub board can be scanned"
        )
    writing, (of_moves, of_scores, _) = Writing(flat.ink), _vocabularies()
    inks = {index: ink for index, box in enumerate(BOXES) if (ink := writing.within(box)) is not None}
    if not inks:
        raise ReadError("no moves are written on the scoresheet")
    moves = np.zeros((max(inks) + 1, len(WRITTEN_MOVES)))
    for index, ink in inks.items():
        moves[index] = of_moves.fit(ink)
    score = writing.within(area_above(form.SCORE_FIELD))
    scores = np.zeros(len(SCORES)) if score is None else of_scores.fit(score)
    fields, sure_fields = _fields(writing, _has_table_field(flat.ink))
    return Sheet(photo, flat.variant.board_name, fields, sure_fields, moves, scores, flat.perspective)
