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
from abandekit.scanning.alignment import Route, alignments_of
from abandekit.scanning.answers import Answers, variant_to_scan
from abandekit.scanning.cache import Array
from abandekit.scanning.findings import Scan, ScannedGame
from abandekit.scanning.questions import LinedUp, find_doubts
from abandekit.scanning.search import search
from abandekit.scanning.sheets import MOST_POINTS, SCORES, Sheet
from abandekit.support.errors import ReadError
from abandekit.support.wording import listed

# A written score is plain if its log-likelihood is at least _LEGIBLE_SCORE, and exceeds that of the game's
# score by _PLAIN_SCORE.
_LEGIBLE_SCORE, _PLAIN_SCORE = -2.0, 7.0
# A score that is read from a photo never counts against a game by more than this.
_MISREAD_SCORE = 6.0
# The least `Route.agreement` of a single sheet, and of each of several sheets. The search finds some legal game in any
# scribbles, but that game fits them badly. _ALLOWANCE is spread over the plies of a game, so that one slip
# does not rule out a short game.
_AGREEMENT_ALONE, _AGREEMENT_TOGETHER, _ALLOWANCE = 2.1, 1.1, 15


@cache
def _fit_to_claim(claimed: Score) -> Array:
    """Return the probability of writing the score `claimed`, for each true score in SCORES."""
    return np.exp([-score_cost(claimed, score) for score in SCORES])


def _fit_of_scores(sheets: list[Sheet], stated: Score | None) -> Array:
    """Return a table of how well each final score, with White's points as the row, fits the written or stated score."""
    if stated:
        return _fit_to_claim(stated).reshape(MOST_POINTS + 1, -1)
    written = np.sum([sheet.score_fits for sheet in sheets], axis=0)
    fits = np.exp(written - written.max()) + np.exp(-_MISREAD_SCORE)
    if written.any():
        fits = np.maximum(fits, _fit_to_claim(SCORES[written.argmax()]))
    return np.asarray(fits.reshape(MOST_POINTS + 1, -1))


def _contradicting_score(sheets: list[Sheet], stated: Score | None, score: Score) -> str:
    """Return a sentence if the stated score, or else a plainly written score, is not `score`. Otherwise return ''."""
    if stated:
        return f"The score is said to be {stated}, but the moves end {score}." if stated != score else ""
    fits = np.sum([sheet.score_fits for sheet in sheets], axis=0)
    is_plain = (
        fits.max() >= _LEGIBLE_SCORE * len(sheets) and fits.max() - fits[SCORES.index(score)] >= _PLAIN_SCORE
    )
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
    """Return the tags Result, Score and Termination for a game that stops at `end`, and a note about the result or ''."""
    written, cause = _agreed(sheets, "Result"), _agreed(sheets, "Termination")
    if end.over or (end.hands == (0, 0) and not cause):
        score = stated or end.score
        tags: dict[str, object] = {"Result": result_of(score), "Score": score}
        note = f"The result {written} seems to be written, but the score is {score}."
        return tags, "" if written in (None, tags["Result"]) else note
    tags = {"Result": written or "*", "Score": stated, "Termination": cause}
    stop = "The moves stop before the end of the game"
    if written:
        return tags, f"{stop}. The result {written} was read from the photo, so check it."
    return tags, f"{stop}, and no result could be read. Enter the result by hand."


def _require_agreement(files: list[str], routes: list[Route], answers: Answers) -> None:
    """Raise ReadError if the best game explains one of the sheets badly."""
    if not routes and (answers.moves or answers.length):
        raise ReadError(f"{listed(files)}: no legal game fits the answers {answers}")
    if answers.length:
        # The user has said that the later boxes are no part of the game.
        return
    agreement = min((route.agreement + _ALLOWANCE / len(route.steps) for route in routes), default=0)
    if files[1:] and agreement < _AGREEMENT_TOGETHER:
        raise ReadError(f"{listed(files)} do not show the same game, or one of them is illegible")
    if not files[1:] and agreement < _AGREEMENT_ALONE and not answers.moves:
        reason = "the writing cannot be read as a game on this board. It may be readable together with the opponent's sheet"
        raise ReadError(f"{files[0]}: {reason}", "if the game was played on another board, give {board}")


def read_game(
    sheets: list[Sheet], variant: Variant, answers: Answers, result_is_known: bool = False
) -> ScannedGame:
    """Return the likeliest game on the sheets. Raise ReadError if they do not show a game.

    If `result_is_known`, a person has entered the result, so no note is made about the result on the sheets.
    """
    files = [sheet.photo.name for sheet in sheets]
    if len({sheet.photo.content for sheet in sheets}) < len(sheets):
        raise ReadError(f"{listed(files)} are the same picture, and not the sheets of both players")
    alignments = alignments_of([sheet.move_fits for sheet in sheets], variant)
    # The search multiplies many small matrices. Further threads would spend their time waiting.
    with threadpool_limits(1):
        games = search(alignments, variant, _fit_of_scores(sheets, answers.score), answers)
    found = games.best
    routes = [sheet.best_route(found) for sheet in alignments] if found else []
    _require_agreement(files, routes, answers)
    names = [f"Sheet {number}" for number in range(1, len(sheets) + 1)] if sheets[1:] else ["The sheet"]
    lined_up = [LinedUp(*parts, found) for parts in zip(names, sheets, routes, strict=True)]
    end = advance(variant.start, found).position
    contradiction = _contradicting_score(sheets, answers.score, end.score)
    doubts = [
        doubt
        for doubt in find_doubts(games, variant.start, lined_up, contradiction)
        if not answers.is_settled(doubt.ply)
    ]
    ending, note = _ending(sheets, end, answers.score)
    tags: dict[str, object] = {
        name: _agreed(sheets, name, must_be_sure=True) for name in ("Round", "Table", "White", "Black")
    }
    tags |= {"Board": None if variant is DEFAULT else variant.board_name} | ending
    tags[DOUBTS] = doubts_text((doubt.ply, doubt.moves) for doubt in doubts) or None
    # A confirmed move enters the record even if it is illegal. `validate` and `repair` can then deal with it.
    record = Record.from_moves([answers.moves.get(ply, move) for ply, move in enumerate(found, 1)], tags)
    notes = ["" if result_is_known else note, contradiction if answers.is_settled(len(found)) else ""]
    if printed := {sheet.board for sheet in sheets} - {variant.board_name}:
        notes.append(
            f"The game is read on the {variant.board_name} board, but a sheet shows the {min(printed)} board."
        )
    return ScannedGame(files, record, doubts, [*filter(None, notes)])


def read_games(games: list[list[Sheet]], board: str | None, answers: Answers) -> Scan:
    """Read each list of sheets as one game. The default board is the board of a game's first sheet."""
    scan = Scan()
    for sheets in games:
        try:
            scan.append(read_game(sheets, variant_to_scan(board or sheets[0].board), answers))
        except ReadError as error:
            scan.refused.append(error)
    return scan
