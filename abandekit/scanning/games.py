"""Makes the record of one game from its sheets, and from the answers that a person has given so far."""

from functools import cache

import numpy as np
from threadpoolctl import threadpool_limits

from abandekit.notation.results import Score, result_of
from abandekit.records.doubts import DOUBTS, doubts_text
from abandekit.records.record import Record
from abandekit.repair.expectation import score_cost
from abandekit.rules.position import Position, Variant
from abandekit.rules.replay import advance
from abandekit.rules.variants import DEFAULT
from abandekit.scanning.alignment import Path, alignments_of
from abandekit.scanning.answers import Answers
from abandekit.scanning.cache import Array
from abandekit.scanning.findings import ScannedGame
from abandekit.scanning.questions import LinedUp, find_doubts
from abandekit.scanning.search import search
from abandekit.scanning.sheets import MOST_POINTS, SCORES, Sheet
from abandekit.support.errors import ReadError
from abandekit.support.wording import listed

# A written score is plain if its log-likelihood is at least _LEGIBLE, and exceeds that of the game's score by _PLAIN.
_LEGIBLE, _PLAIN = -2.0, 7.0
# A score that is read from a photo never counts against a game by more than this.
_MISREAD = 6.0
# The least `Path.agreement` of a single sheet, and of each of several sheets. The search finds some legal game in any
# scribbles, but that game fits them badly. A short game gets a discount, so that one slip does not rule it out.
_AGREEMENT_ALONE, _AGREEMENT_TOGETHER, _DISCOUNT = 2.1, 1.1, 15


@cache
def _fit_to_claim(claimed: Score) -> Array:
    """Return the probability of writing the score `claimed`, for each true score in SCORES."""
    return np.exp([-score_cost(claimed, score) for score in SCORES])


def _fit_of_scores(sheets: list[Sheet], stated: Score | None) -> Array:
    """Return a table of how well each final score, with White's points as the row, fits the written or stated score."""
    if stated:
        return _fit_to_claim(stated).reshape(MOST_POINTS + 1, -1)
    written = np.sum([sheet.scores for sheet in sheets], axis=0)
    fits = np.exp(written - written.max()) + np.exp(-_MISREAD)
    if written.any():
        fits = np.maximum(fits, _fit_to_claim(SCORES[written.argmax()]))
    return np.asarray(fits.reshape(MOST_POINTS + 1, -1))


def _contradicting_score(sheets: list[Sheet], stated: Score | None, score: Score) -> str:
    """Return a sentence if the stated score, or else a plainly written score, is not `score`. Otherwise return ''."""
    if stated:
        return f"The score is said to be {stated}, but the moves end {score}." if stated != score else ""
    fits = np.sum([sheet.scores for sheet in sheets], axis=0)
    is_plain = fits.max() >= _LEGIBLE * len(sheets) and fits.max() - fits[SCORES.index(score)] >= _PLAIN
    return (
        f"The score {SCORES[fits.argmax()]} seems to be written, but the moves end {score}."
        if is_plain
        else ""
    )


def _agreed(sheets: list[Sheet], name: str, must_be_sure: bool = False) -> str | None:
    """Return the text of a field, or None if no sheet has the text, or if the sheets disagree."""
    texts = {sheet.fields.get(name) for sheet in sheets if name in sheet.sure_fields or not must_be_sure} - {
        None
    }
    return texts.pop() if len(texts) == 1 else None


def _ending(sheets: list[Sheet], end: Position, stated: Score | None) -> tuple[dict[str, object], str]:
    """Return the tags Result, Score and Termination for a game that stops at `end`, and a note about them or ''."""
    result, cause = _agreed(sheets, "Result"), _agreed(sheets, "Termination")
    if end.over or (end.hands == (0, 0) and not cause):
        score = stated or end.score
        note = f"The result {result} seems to be written, but the score is {score}."
        return {"Result": result_of(score), "Score": score}, note if result not in (
            None,
            result_of(score),
        ) else ""
    note = (
        f"the result {result} is read from the photo. Check it"
        if result
        else "no result could be read. Enter it by hand"
    )
    return {
        "Result": result or "*",
        "Score": stated,
        "Termination": cause,
    }, f"The moves stop before the end of the game, and {note}."


def _require_agreement(files: list[str], paths: list[Path], answers: Answers) -> None:
    """Raise ReadError if the best game explains one of the sheets badly."""
    agreement = min((path.agreement + _DISCOUNT / len(path.steps) for path in paths), default=0)
    if not paths and (answers.moves or answers.length):
        raise ReadError(f"{listed(files)}: no legal game fits the answers {answers}")
    if files[1:] and agreement < _AGREEMENT_TOGETHER:
        raise ReadError(f"{listed(files)} do not show the same game, or one of them is illegible")
    if not files[1:] and agreement < _AGREEMENT_ALONE and not answers.moves:
        reason = "the writing cannot be read as a game on this board. The opponent's sheet may help"
        raise ReadError(
            f"{files[0]}: {reason}", "give that sheet with {against}, or another board with {board}"
        )


def read_game(sheets: list[Sheet], variant: Variant, answers: Answers) -> ScannedGame:
    """Return the likeliest game on the sheets. Raise ReadError if they do not show a game."""
    files, alignments = (
        [sheet.photo.name for sheet in sheets],
        alignments_of([sheet.moves for sheet in sheets], variant),
    )
    # The search multiplies many small matrices. Further threads would spend their time waiting.
    with threadpool_limits(1):
        games = search(alignments, variant, _fit_of_scores(sheets, answers.score), answers)
    found = games.best
    paths = [sheet.best_path(found) for sheet in alignments] if found else []
    _require_agreement(files, paths, answers)
    names = [f"Sheet {number}" for number in range(1, len(sheets) + 1)] if sheets[1:] else ["The sheet"]
    lined_up = [LinedUp(*parts, found) for parts in zip(names, sheets, paths, strict=True)]
    end = advance(variant.start, found).position
    contradiction = _contradicting_score(sheets, answers.score, end.score)
    doubts = [doubt for doubt in find_doubts(games, lined_up, contradiction) if not answers.settle(doubt.ply)]
    ending, note = _ending(sheets, end, answers.score)
    tags: dict[str, object] = {
        name: _agreed(sheets, name, must_be_sure=True) for name in ("Round", "Table", "White", "Black")
    }
    tags |= {"Board": None if variant is DEFAULT else variant.board_name} | ending
    tags[DOUBTS] = doubts_text((doubt.ply, doubt.moves) for doubt in doubts) or None
    # A confirmed move enters the record even if it is illegal. `validate` and `repair` can then deal with it.
    record = Record.from_moves([answers.moves.get(ply, move) for ply, move in enumerate(found, 1)], tags)
    notes = [note, contradiction if answers.settle(len(found)) else ""]
    return ScannedGame(files, record, doubts, [*filter(None, notes)])
