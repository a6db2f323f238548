"""What a scoresheet says about its end, as a test for readings of its moves; and whether a search can help it."""

from typing import NamedTuple

from abandekit.notation.moves import PASS, PIECES_ENTERED, Move
from abandekit.notation.results import Score, result_of
from abandekit.records.problem import Problem
from abandekit.records.record import Record, lost_text
from abandekit.rules.position import Position
from abandekit.rules.replay import advance, variant_in
from abandekit.rules.variants import start_of
from abandekit.support.wording import Message
from abandekit.validation.claims import (
    claimed_result,
    claimed_score,
    ended_early,
    ends_off_the_sheet,
    lacks_only_passes,
)
from abandekit.validation.report import Report

# A reading stops short of the end that the sheet leads one to expect, or goes on to one that it denies.
WRONG_ENDING = 7.0
# A sheet with a result that lacks no more pieces than this is taken to go to the end.
MOST_MISSING = 3


def pieces_entered(moves: list[Move] | tuple[Move, ...]) -> int:
    return sum(PIECES_ENTERED[move.kind] for move in moves)


def pieces_to_enter(start: Position) -> int:
    """How many pieces a game that reaches its end has entered."""
    return sum(start.hands) if start.hands else len(variant_in(start).board.places) - len(start.stacks)


class Expectation(NamedTuple):
    score: Score | None
    result: str
    # None where the sheet does not tell.
    over: bool | None
    has_closing_passes: bool = False

    @classmethod
    def of(cls, record: Record, start: Position) -> "Expectation":
        if ends_off_the_sheet(record):
            return cls(None, "*", over=False)
        score, result, moves = claimed_score(record), claimed_result(record), record.moves
        unreadable = sum(move.kind == "unreadable" for move in moves)
        is_nearly_full = pieces_entered(moves) + unreadable + MOST_MISSING >= pieces_to_enter(start)
        if moves[-2:] == [PASS, PASS]:
            return cls(score, result, over=True, has_closing_passes=True)
        if ended_early(record):
            return cls(score, result, over=False)
        return cls(score, result, over=True if is_nearly_full and result != "*" else None)

    def completed_by(self, other: "Expectation") -> "Expectation":
        """What only the other sheet of a game claims counts for this one too."""
        result = other.result if self.result == "*" else self.result
        over = other.over if self.over is None else self.over
        return Expectation(
            self.score or other.score, result, over, self.has_closing_passes or other.has_closing_passes
        )

    def is_end(self, position: Position) -> bool:
        """Whether a game that stops there was played to its end."""
        may_lack_passes = self.over is not False and not self.has_closing_passes
        return position.over or (may_lack_passes and lacks_only_passes(position, self.score))

    def cost(self, end: Position) -> float | None:
        """What it costs to believe that the game stopped at `end`, or None if the sheet says otherwise."""
        if self.score and self.score != end.score:
            return None
        is_end = self.is_end(end)
        if is_end and self.result not in ("*", result_of(end.score)):
            return None
        return 0 if self.over in (None, is_end) else WRONG_ENDING


def obstacle(record: Record, report: Report) -> Problem | None:
    """A fault that no edit of the main line's moves can mend, and that leaves nothing to search on."""
    bad_tags = [problem for problem in report.problems if problem.code == "bad-tag"]
    # A comment that was left open stands as one unreadable move, also in a file converted from that one.
    open_comments = [
        Problem("syntax", Message("the comment at ply {ply} is never closed", ply=number))
        for number, ply in enumerate(record.plies, 1)
        if ply.move.kind == "unreadable"
        and (ply.comment if ply.move.text == "?" else ply.move.text)[:1] == "{"
    ]
    return next(iter(lost_text(record) + bad_tags + open_comments), None)


def stops_early(record: Record, end: Position) -> bool:
    """Whether a sheet whose legal moves lead to `end` breaks off well before the game's end, and gives no cause."""
    return not end.over and Expectation.of(record, start_of(record.tags)).over is None


def may_have_a_slip(record: Record, report: Report) -> bool:
    """Whether the main line cannot be played through, or ends otherwise than the record says."""
    if report.valid or not record.plies or obstacle(record, report):
        return False
    if advance(start_of(record.tags), record.moves).is_stopped:
        return True
    has_mismatch = any(problem.code.endswith("-mismatch") for problem in report.problems)
    return has_mismatch and not (
        record.closing or ends_off_the_sheet(record) or stops_early(record, report.position)
    )
