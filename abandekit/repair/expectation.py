"""What a scoresheet claims about the end of its game, and whether a search for slips can help the sheet."""

from typing import NamedTuple

from abandekit.notation.moves import PASS, PIECES_ENTERED, Move
from abandekit.notation.results import Score, parse_score, result_of
from abandekit.records.problem import Problem
from abandekit.records.record import Record, lost_text
from abandekit.repair.slips import ANY_SLIP
from abandekit.rules.position import Position
from abandekit.rules.replay import advance, variant_in
from abandekit.rules.variants import start_of
from abandekit.support.wording import Message
from abandekit.validation.claims import claimed_result, ended_early, ends_off_the_sheet
from abandekit.validation.report import Report

# A reading stops short of the end that the sheet leads one to expect, or goes on to one that it denies.
WRONG_ENDING = 7.0
# The costs of a wrong claim, on the scale of slips.py.
BLACK_FIRST = ANY_SLIP + 1.2
WRONG_RESULT = ANY_SLIP + 2.2
NEAR_SCORE = ANY_SLIP + 2.9
WRONG_SCORE = ANY_SLIP + 5.0
# A near score is off by no more than this many points, both sides together.
NEAR_POINTS = 2
# A sheet with a result that lacks no more pieces than this is taken to go to the end.
MOST_MISSING = 3


def pieces_entered(moves: list[Move] | tuple[Move, ...]) -> int:
    return sum(PIECES_ENTERED[move.kind] for move in moves)


def pieces_to_enter(start: Position) -> int:
    """How many pieces a game that reaches its end has entered."""
    return sum(start.hands) if start.hands else len(variant_in(start).board.places) - len(start.stacks)


def _score_cost(claimed: Score, score: Score) -> float:
    """How surprising it is that a game which ended with `score` is said to have ended with `claimed`."""
    if claimed == score:
        return 0
    if claimed == score[::-1]:
        return BLACK_FIRST
    points_off = abs(claimed.white - score.white) + abs(claimed.black - score.black)
    return NEAR_SCORE if points_off <= NEAR_POINTS else WRONG_SCORE


def _claims(record: Record, name: str) -> set[str]:
    """What a sheet gives as its Score or Result: in the tag, and after the moves."""
    return {record.tags.get(name, ""), record.closing.get(name, "")} - {"", "*"}


def result_is_a_decision(record: Record) -> bool:
    """Whether a sheet's result was decided off the board, as by a forfeit, and so need not follow from the score."""
    return claimed_result(record) == "0-0" or (ended_early(record) and not ends_off_the_sheet(record))


class Expectation(NamedTuple):
    """The end of a game as its sheet, or both sheets, describe it. The claims may contradict each other."""

    scores: frozenset[Score]
    results: frozenset[str]
    # Whether the game was played to its end. None where the sheet does not tell.
    over: bool | None
    has_closing_passes: bool = False

    @classmethod
    def of(cls, record: Record, start: Position) -> "Expectation":
        if ends_off_the_sheet(record):
            return cls(frozenset(), frozenset(), over=False)
        scores = frozenset(filter(None, map(parse_score, _claims(record, "Score"))))
        results, moves = frozenset(_claims(record, "Result")), record.moves
        if moves[-2:] == [PASS, PASS]:
            return cls(
                scores,
                frozenset() if result_is_a_decision(record) else results,
                over=True,
                has_closing_passes=True,
            )
        if ended_early(record):
            return cls(scores, results, over=False)
        unreadable = sum(move.kind == "unreadable" for move in moves)
        is_nearly_full = pieces_entered(moves) + unreadable + MOST_MISSING >= pieces_to_enter(start)
        return cls(scores, results, over=True if is_nearly_full and claimed_result(record) != "*" else None)

    def joined_with(self, other: "Expectation") -> "Expectation":
        """What the two sheets of one game claim together."""
        return Expectation(
            self.scores | other.scores,
            self.results | other.results,
            max((own.over for own in (self, other) if own.over is not None), default=None),
            self.has_closing_passes or other.has_closing_passes,
        )

    def is_end(self, position: Position) -> bool:
        """Whether a game that stops here was played to its end. With a stated score, the passes may be unwritten."""
        may_lack_passes = bool(self.scores) and self.over is not False and not self.has_closing_passes
        return position.over or (may_lack_passes and position.hands == (0, 0))

    def claims_cost(self, end: Position) -> float:
        """How surprising the claimed score and result are, if the game stopped at `end`. It is 0 if both are right."""
        score = end.score
        if self.scores and score not in self.scores:
            return min(_score_cost(claimed, score) for claimed in self.scores)
        is_wrong = self.results and self.is_end(end) and result_of(score) not in self.results
        return WRONG_RESULT if is_wrong else 0

    def ending_cost(self, end: Position) -> float:
        return 0 if self.over in (None, self.is_end(end)) else WRONG_ENDING

    def corrections(self, record: Record, end: Position) -> dict[str, str]:
        """The right Score and Result for those claims of a sheet that are wrong if its game stopped at `end`."""
        right = {"Score": str(end.score)} | ({"Result": result_of(end.score)} if self.is_end(end) else {})
        wrong = {name: value for name, value in right.items() if _claims(record, name) - {value}}
        if result_is_a_decision(record):
            wrong.pop("Result", None)
        return {} if ends_off_the_sheet(record) else wrong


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


def has_illegal_move(record: Record) -> bool:
    """Whether the main line has a move that is illegal or cannot be read."""
    return advance(start_of(record.tags), record.moves).is_stopped


def may_have_a_slip(record: Record, report: Report) -> bool:
    """Whether the main line cannot be played through, or ends otherwise than the record says."""
    if report.valid or not record.plies or obstacle(record, report):
        return False
    has_mismatch = any(problem.code.endswith("-mismatch") for problem in report.problems)
    return has_illegal_move(record) or (
        has_mismatch and not ends_off_the_sheet(record) and not stops_early(record, report.position)
    )
