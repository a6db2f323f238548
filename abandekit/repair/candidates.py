"""Repairs one scoresheet: decides whether a search can help, runs the search, and turns its results into candidates."""

from collections.abc import Iterator
from itertools import zip_longest

from abandekit.records.record import Record
from abandekit.repair.expectation import ClaimedEnding, blocking_problem, stops_early
from abandekit.repair.explanations import describe_gaps, explain
from abandekit.repair.findings import Candidate, Edit, Repairs, SuggestedTag
from abandekit.repair.search import Reconstruction, SlipSearch
from abandekit.repair.slips import Slip, correct_claims, correct_slips, in_order
from abandekit.repair.weighing import weigh
from abandekit.rules.position import Position
from abandekit.rules.replay import advance
from abandekit.rules.variants import start_of
from abandekit.support.wording import counted
from abandekit.validation.claims import ended_early, is_ruled
from abandekit.validation.report import first_error, validate

MOST_CANDIDATES = 10
# The status is `found` only if the first candidate has at least this probability.
SURE = 0.98
# A note warns the user if the probability that no reconstruction is the true game reaches this value.
NOTABLE_DOUBT = 0.1


def repair_record(record: Record) -> Repairs:
    """Return the repairs for one scoresheet, without the help of a second scoresheet."""
    report = validate(record)
    if problem := blocking_problem(record, report):
        return Repairs("not-in-moves", notes=[f"Correct this problem by hand first: {problem.message}."])
    if report.valid and is_ruled(record):
        return Repairs("valid")
    start = start_of(record.tags)
    claimed = ClaimedEnding.of(record, start)
    end, _, has_illegal_move = advance(start, record.moves)
    is_as_claimed = not has_illegal_move and not claimed.corrections(record, end)
    if is_as_claimed and not report.valid:
        problem = first_error(report)
        note = f"The main line is legal. Correct this problem by hand: {problem.message}."
        repairs = Repairs("not-in-moves", notes=[note])
        if problem.code == "result-mismatch":
            repairs.notes.append("If an arbiter decided the result, give the reason in the tag Ruling.")
            repairs.suggested_tag = SuggestedTag("Ruling", None)
        return repairs
    if is_as_claimed and not claimed.ending_cost(end):
        return Repairs("valid")
    search = SlipSearch(record, start, claimed)
    if not report.valid:
        return _repair_invalid(record, search, None if has_illegal_move else end)
    # The game is valid, but stops just before its end. This happens if neither the last pass nor the score is
    # written. Offer a repair only if a single slip completes the game exactly as the scoresheet claims.
    search.most_slips = 1
    complete = [found for found in search.run() if found.end.over and not claimed.claims_cost(found.end)]
    return rank_candidates(record, claimed, complete, search.untried_cost) if complete else Repairs("valid")


def _repair_invalid(record: Record, search: SlipSearch, end: Position | None) -> Repairs:
    """Run the search for an invalid scoresheet. `end` is its last position, or None if it has an illegal move."""
    claimed, notes = search.claimed, []
    if end and end.score not in claimed.scores and end.score[::-1] in claimed.scores:
        notes.append("The score was probably written with Black's points first.")
    if end and not end.over and not ended_early(record):
        # The moves are legal, but they stop before the end of the game. The player may simply have stopped writing.
        is_far_from_end = stops_early(record, end) and not claimed.is_end(end)
        found = [] if is_far_from_end else search.run()
        found = [entry for entry in found if _completes_game(entry, claimed, len(record.plies))]
        if not found:
            plies = counted(len(record.plies), "ply", "plies")
            stop = f"The moves are legal, but the scoresheet stops after {plies}, before the end of the game."
            advice = "If the game went on after the last written move, set the tag Termination to unrecorded."
            repairs = Repairs("not-in-moves", notes=[stop, advice, *notes])
            repairs.suggested_tag = SuggestedTag("Termination", "unrecorded")
            return repairs
    else:
        found = search.run()
    if found:
        repairs = rank_candidates(record, claimed, found, search.untried_cost)
        repairs.notes += notes
        return repairs
    if search.gave_up:
        return Repairs("gave-up", notes=["The search reached its limit before it found a correction."])
    return Repairs(
        "not-found", notes=[f"No correction of up to {search.most_slips} slips makes this game valid."]
    )


def _completes_game(found: Reconstruction, claimed: ClaimedEnding, plies_written: int) -> bool:
    """Return whether a reconstruction credibly finishes a game whose scoresheet is legal but stops before the end.

    The reconstruction may add only passes after the last written move, because any other move there would be a guess.
    """
    if found.slips and claimed.claims_cost(found.end):
        return False
    appended = [move for slip in found.slips if slip.at == plies_written for move in slip.played]
    # Two slips, or two added moves, can often empty both hands at the claimed score by mere chance. So such a large
    # change counts only if the game is really over.
    is_small_change = len(found.slips) < 2 and len(found.moves) < plies_written + 2
    has_ended = claimed.is_end(found.end) if is_small_change else found.end.over
    return has_ended and all(move.kind == "pass" for move in appended)


def rank_candidates(
    record: Record, claimed: ClaimedEnding, reconstructions: list[Reconstruction], untried_cost: float
) -> Repairs:
    """Return the likeliest reconstructions as candidates, with notes on whatever remains in doubt.

    `reconstructions` must be sorted by cost, lowest first. `SlipSearch.untried_cost` explains `untried_cost`.
    """
    likeliest = weigh(claimed, reconstructions, untried_cost)
    best, best_weight = likeliest[0]
    is_sure = best_weight >= SURE
    candidates = []
    for found, weight in likeliest[:MOST_CANDIDATES]:
        tags = claimed.corrections(record, found.end)
        corrected = correct_claims(correct_slips(record, found.slips), tags)
        edits = [edit for slip in in_order(found.slips) for edit in _edits(record, slip)]
        explanation = explain(record, found, tags, is_sure=is_sure and found is best)
        candidates.append(Candidate(corrected, edits, explanation, weight, tags))
    if is_sure:
        return Repairs("found", candidates)
    notes = list(describe_gaps(record, claimed, best, reconstructions))
    if more := len(reconstructions) - len(candidates):
        notes.append(f"Besides the candidates, the search found {counted(more, 'less likely correction')}.")
    if 1 - sum(weight for _, weight in likeliest) >= NOTABLE_DOUBT:
        notes.append(
            "The scoresheet may have more slips than were tried, so all the candidates may be wrong."
        )
    notes.append("No candidate is certain. Ask the players before you apply one.")
    return Repairs("ambiguous", candidates, notes)


def _edits(record: Record, slip: Slip) -> Iterator[Edit]:
    """Yield an Edit for each ply that changes when the slip is corrected."""
    written = [ply.move.text for ply in record.plies[slip.at : slip.at + slip.length]]
    for offset, (was, now) in enumerate(zip_longest(written, (move.text for move in slip.played))):
        if was != now:
            yield Edit(slip.at + min(offset, len(written)) + 1, was, now)
