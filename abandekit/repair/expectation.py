"""What a scoresheet claims about the end of its game, and whether a search for slips can help the scoresheet.

A scoresheet's claims are its score and its result. They are the main check of a reconstruction, because a list of
wrong moves seldom ends with the right score. But a claim can itself be wrong, so a reconstruction that contradicts a
claim is not ruled out. It pays a cost, on the scale that `slips` explains.
"""

from typing import NamedTuple

from abandekit.notation.moves import PASS, PIECES_ENTERED, Move
from abandekit.notation.results import Score, parse_score, result_of
from abandekit.records.problem import Problem
from abandekit.records.record import Record, errors_with_lost_text
from abandekit.repair.slips import ANY_SLIP
from abandekit.rules.position import Position
from abandekit.rules.replay import advance, variant_in
from abandekit.rules.variants import start_of
from abandekit.validation.claims import claimed_result, ended_early, lacks_final_moves
from abandekit.validation.report import Report

# The cost of a reconstruction that stops early although the scoresheet implies a finished game, or the reverse.
WRONG_ENDING = 7.0
# The cost of each kind of wrong claim.
BLACK_FIRST = ANY_SLIP + 1.2  # The score is written with Black's points first.
WRONG_RESULT = ANY_SLIP + 2.2
NEAR_SCORE = ANY_SLIP + 2.9  # The errors in White's and Black's points add up to at most NEAR_POINTS.
WRONG_SCORE = ANY_SLIP + 5.0
NEAR_POINTS = 2
# A scoresheet with a result is assumed to record a finished game if at most this many pieces were never entered.
MOST_MISSING = 3


def pieces_entered(moves: list[Move] | tuple[Move, ...]) -> int:
    """Return the number of pieces that these moves put on the board."""
    return sum(PIECES_ENTERED[move.kind] for move in moves)


def pieces_to_enter(start: Position) -> int:
    """Return the number of pieces that are put on the board between `start` and the end of a finished game."""
    return sum(start.hands) if start.hands else len(variant_in(start).board.places) - len(start.stacks)


def score_cost(claimed: Score, score: Score) -> float:
    """Return the cost of writing the score `claimed` for a game that ended with `score`."""
    if claimed == score:
        return 0
    if claimed == score[::-1]:
        return BLACK_FIRST
    points_off = abs(claimed.white - score.white) + abs(claimed.black - score.black)
    return NEAR_SCORE if points_off <= NEAR_POINTS else WRONG_SCORE


def _claims(record: Record, name: str) -> set[str]:
    """Return the values that a scoresheet gives for Score or Result. The tag and the text after the moves can differ."""
    return {record.tags.get(name, ""), record.closing.get(name, "")} - {"", "*"}


def _was_decided_off_the_board(record: Record) -> bool:
    """Return whether the result was decided by something like a forfeit, and so need not follow from the score."""
    return claimed_result(record) == "0-0" or (ended_early(record) and not lacks_final_moves(record))


class ClaimedEnding(NamedTuple):
    """How a game ended, according to its scoresheet or to both players' scoresheets.

    `scores` and `results` are sets, because a claim can be missing, and because claims can contradict each other.
    """

    scores: frozenset[Score]
    results: frozenset[str]
    # Whether the game was played to its end. It is None if the scoresheet does not show this.
    over: bool | None
    # Whether the scoresheet ends with the two passes that finish a game.
    has_closing_passes: bool = False

    @classmethod
    def of(cls, record: Record, start: Position) -> "ClaimedEnding":
        """Return what a record claims. It claims nothing if its score and result belong to moves that are not written."""
        if lacks_final_moves(record):
            return cls(frozenset(), frozenset(), over=False)
        scores = frozenset(filter(None, map(parse_score, _claims(record, "Score"))))
        results, moves = frozenset(_claims(record, "Result")), record.moves
        if moves[-2:] == [PASS, PASS]:
            results = frozenset() if _was_decided_off_the_board(record) else results
            return cls(scores, results, over=True, has_closing_passes=True)
        if ended_early(record):
            return cls(scores, results, over=False)
        unreadable = sum(move.kind == "unreadable" for move in moves)
        is_nearly_full = pieces_entered(moves) + unreadable + MOST_MISSING >= pieces_to_enter(start)
        return cls(scores, results, over=True if is_nearly_full and claimed_result(record) != "*" else None)

    def combined_with(self, other: "ClaimedEnding") -> "ClaimedEnding":
        """Return the claims of two scoresheets together. The game counts as finished if either scoresheet implies it."""
        return ClaimedEnding(
            self.scores | other.scores,
            self.results | other.results,
            other.over if self.over is None else self.over or bool(other.over),
            self.has_closing_passes or other.has_closing_passes,
        )

    def is_end(self, position: Position) -> bool:
        """Return whether a game whose moves stop at this position was played to its end.

        Players who write the score often leave out the two closing passes. In that case it is enough that neither player
        has a piece left in hand.
        """
        may_lack_passes = bool(self.scores) and self.over is not False and not self.has_closing_passes
        return position.over or (may_lack_passes and position.hands == (0, 0))

    def claims_cost(self, end: Position) -> float:
        """Return the cost of the claimed score and result if the game stopped at `end`. It is 0 if both are right."""
        score = end.score
        if self.scores and score not in self.scores:
            return min(score_cost(claimed, score) for claimed in self.scores)
        is_wrong = self.results and self.is_end(end) and result_of(score) not in self.results
        return WRONG_RESULT if is_wrong else 0

    def ending_cost(self, end: Position) -> float:
        """Return WRONG_ENDING if the game is finished at `end` but is claimed not to be, or the reverse. Else return 0."""
        return 0 if self.over in (None, self.is_end(end)) else WRONG_ENDING

    def corrections(self, record: Record, end: Position) -> dict[str, str]:
        """Return the right values for the record's wrong claims, supposing that its game stopped at `end`.

        An example is `{"Score": "14:13"}`. A result that was decided off the board is never corrected.
        """
        right = {"Score": str(end.score)} | ({"Result": result_of(end.score)} if self.is_end(end) else {})
        wrong = {name: value for name, value in right.items() if _claims(record, name) - {value}}
        if _was_decided_off_the_board(record):
            wrong.pop("Result", None)
        return {} if lacks_final_moves(record) else wrong


def blocking_problem(record: Record, report: Report) -> Problem | None:
    """Return a problem that must be corrected by hand before a search makes sense, or None if there is no such problem.

    This is a syntax error that made the reader skip text, a tag with an unusable value, or an unclosed comment.
    """
    bad_tags = [problem for problem in report.problems if problem.code == "bad-tag"]
    # The reader turns an unclosed comment into one unreadable move whose text starts with a brace. If the file has
    # since been converted, that move is `?` and the text is in the move's comment.
    open_comments = [
        Problem("syntax", f"the comment at ply {number} is never closed")
        for number, ply in enumerate(record.plies, 1)
        if ply.move.kind == "unreadable"
        and (ply.comment if ply.move.text == "?" else ply.move.text)[:1] == "{"
    ]
    return next(iter(errors_with_lost_text(record) + bad_tags + open_comments), None)


def stops_early(record: Record, end: Position) -> bool:
    """Return whether a scoresheet stops at `end`, before the game is over, and gives no sign of how the game ended.

    A Termination such as `resignation` is such a sign. So is a result, if nearly all the pieces have been entered.
    """
    return not end.over and ClaimedEnding.of(record, start_of(record.tags)).over is None


def has_illegal_move(record: Record) -> bool:
    """Return whether the main line has a move that is illegal or cannot be read."""
    return advance(start_of(record.tags), record.moves).is_stopped


def may_have_a_slip(record: Record, report: Report) -> bool:
    """Return whether it is worth suggesting `repair` for a record. `report` is the record's validation report.

    Repair is worth suggesting if the main line has an illegal move, or if the game ends with a score or result that
    differs from the written score or result.
    """
    if report.valid or not record.plies or blocking_problem(record, report):
        return False
    has_mismatch = any(problem.code.endswith("-mismatch") for problem in report.problems)
    if has_illegal_move(record):
        return True
    return has_mismatch and not lacks_final_moves(record) and not stops_early(record, report.position)
