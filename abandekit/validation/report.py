"""The verdict on one record: its lines are replayed, and its claims checked against each other and the board."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from abandekit.notation.moves import Move
from abandekit.notation.results import RESULTS, TERMINATIONS, Score, parse_score, result_of
from abandekit.records.computed import is_computed
from abandekit.records.identity import named_players
from abandekit.records.origin import PlyPath
from abandekit.records.problem import Problem, in_file_order
from abandekit.records.record import Ply, Record, open_problems
from abandekit.rules.boards import GridPoint
from abandekit.rules.numbering import first_slot
from abandekit.rules.position import Position
from abandekit.rules.replay import (
    advance,
    advance_in_variation,
    broken_rule,
    end_of_plain_game,
    explain,
    positions_along,
    variant_in,
)
from abandekit.rules.variants import variant_of
from abandekit.support.wording import Message, Phrase, marked
from abandekit.validation.claims import (
    bad_tag,
    claimed_result,
    claimed_score,
    ended_early,
    ends_off_the_sheet,
    is_played_out,
    is_ruled,
    starting_position,
)

MOST_ILLEGAL_LINES = 20
# The second is PGN's word for a game that is still going on.
_NO_TERMINATION = ("", "unterminated")
_UNRECORDED = '[Termination "unrecorded"]'


@dataclass(slots=True)
class Report:
    """The verdict on a record. `position` and `score` are those after the main line's last legal move.

    `plies` counts the main line as written. `finished` says that the game was played to its end, with or without
    its closing passes, and then `result` is the computed one; otherwise, and under a ruling, it is the
    recorded one.
    """

    valid: bool
    finished: bool
    plies: int
    score: Score
    result: str
    position: Position
    problems: list[Problem]

    def as_dict(self) -> dict[str, Any]:
        """What `abandekit validate --format json` prints for a game, without its file and tags."""
        return {
            "valid": self.valid,
            "finished": self.finished,
            "plies": self.plies,
            "score": {"white": self.score.white, "black": self.score.black},
            "result": self.result,
            "problems": [problem.as_dict() for problem in self.problems],
        }


def validate(record: Record, *, strict: bool = False) -> Report:
    """Replay every line of a record, and check what its tags claim. `strict` makes warnings errors.

    It raises nothing: whatever is wrong is among the report's `problems`, in the order of the file.
    """
    problems = open_problems(record) if record.problems else []
    # Whether the whole main line was read, and could be played.
    is_replayed = not problems or not record.reading_errors
    problems += check_tags(record)
    # Illegal moves and mismatches: what a ruling can let stand.
    faults_of_play = []
    start = starting_position(record)
    if isinstance(start, Problem):
        problems.append(start)
        end, is_replayed = variant_of(record.tags).start, False
    elif plain_end := end_of_plain_game(start, record.plies):
        end = plain_end
    else:
        end, faults = replay(start, record.plies)
        for fault in faults[:MOST_ILLEGAL_LINES]:
            is_replayed = is_replayed and len(fault.path) > 1
            if len(fault.path) == 3 and is_computed(record.plies[fault.path[0]].variations[fault.path[1]]):
                hint = "an analysis wrote this line, and it or the game has changed since; analyse the game again"
                problems.append(replace(describe(record, fault), severity="warning", hint=hint))
            elif fault.move.kind != "unreadable":
                faults_of_play.append(describe(record, fault))
            elif not record.reading_errors:
                # Otherwise the reader has reported it already.
                problems.append(describe(record, fault))
    finished = end.over or (is_replayed and is_played_out(record, end))
    report = Report(True, finished, len(record.plies), end.score, claimed_result(record), end, problems)
    faults_of_play += check_outcome(record, report, is_replayed)
    has_ruling = is_ruled(record)
    if problems or faults_of_play:
        report.problems = in_file_order(_weighed(problems, faults_of_play, strict, has_ruling))
        report.valid = all(problem.severity == "warning" for problem in report.problems)
    if finished and not has_ruling and (report.result == "*" or not ends_off_the_sheet(record)):
        report.result = result_of(report.score)
    return report


def first_error(report: Report) -> Problem:
    """The first error of a report that is not valid."""
    return next(problem for problem in report.problems if problem.severity == "error")


def _weighed(
    problems: list[Problem], faults_of_play: list[Problem], strict: bool, has_ruling: bool
) -> list[Problem]:
    if not has_ruling:
        problems, faults_of_play = problems + faults_of_play, []
    if strict:
        problems = [replace(problem, severity="error") for problem in problems]
    return problems + [
        replace(fault, severity="warning", hint="the ruling lets the result stand")
        for fault in faults_of_play
    ]


def _has_other_termination(record: Record) -> bool:
    termination = record.tags.get("Termination", "")
    return termination not in TERMINATIONS and termination.strip().lower() not in _NO_TERMINATION


def check_tags(record: Record) -> list[Problem]:
    """The problems of each tag alone. An empty value says nothing, as a blank field on a form."""
    tags, problems = record.tags, []
    if (result := tags.get("Result")) and result not in RESULTS:
        problems.append(
            bad_tag(
                record,
                "Result",
                Message("Result is {results:or}, not {result:quoted}", results=RESULTS, result=result),
            )
        )
    if (score := tags.get("Score")) and not parse_score(score):
        message = Message("Score is two numbers such as 14:13, White first, not {score:quoted}", score=score)
        problems.append(bad_tag(record, "Score", message))
    if "Termination" not in tags:
        return problems
    if _has_other_termination(record):
        code = "{termination:quoted} names no one cause for the end of the game; it is kept as it is"
        message = Message(code, termination=tags["Termination"])
        hint = Message("the causes are {terminations:and}", terminations=TERMINATIONS)
        location = record.origin.locate("Termination")
        problems.append(Problem("unknown-termination", message, location, "warning", hint=hint))
    if tags["Termination"] == "bye" and len(named_players(record)) != 1:
        problems.append(
            bad_tag(record, "Termination", "a bye names exactly one player, as White or as Black")
        )
    return problems


def check_outcome(record: Record, report: Report, is_replayed: bool) -> list[Problem]:
    """Compare the tags, the closing words and, if the whole main line `is_replayed`, the board.

    The report so far has the board's facts, and the recorded result.
    """
    is_off_the_sheet = ends_off_the_sheet(record)
    problems: list[Problem] = []
    if record.closing:
        problems += _contradictions(record, report.position, is_replayed and not is_off_the_sheet)
    if is_off_the_sheet:
        problems += _result_against_score(record)
    elif is_replayed:
        if report.result != "*" and not (report.finished and report.result == result_of(report.score)):
            problems += _result_against_board(record, report)
        if "Score" in record.tags:
            problems += _score_against_board(record, report)
    return problems


def _contradictions(record: Record, end: Position, knows_the_end: bool) -> Iterator[Problem]:
    if "Result" in record.closing:
        message = Phrase(
            "the Result tag says {result}, but the moves close with {other}",
            result=claimed_result(record),
            other=record.closing["Result"],
        )
        hint = (
            Message("on the board the game ends {result} at {score}", result=end.result, score=end.score)
            if knows_the_end and end.over
            else ""
        )
        yield Problem("result-mismatch", message, record.origin.locate("Result"), hint=hint)
    if "Score" in record.closing:
        code = marked("the Score tag says {score}, but the moves close with {other}")
        message = Phrase(code, score=record.tags.get("Score"), other=record.closing["Score"])
        hint = Message("the board has {score}", score=end.score) if knows_the_end else ""
        yield Problem("score-mismatch", message, record.origin.locate("Score"), hint=hint)


def _result_against_score(record: Record) -> Iterator[Problem]:
    """The problem of a result that its score contradicts. One can resign or lose on time while ahead."""
    result, claimed = claimed_result(record), claimed_score(record)
    went_to_the_end = record.tags.get("Termination") == "unrecorded" or not ended_early(record)
    if claimed and went_to_the_end and not record.closing and result not in ("*", result_of(claimed)):
        code = marked("the record says {result}, but its score {claimed} means {computed}")
        message = Phrase(code, result=result, claimed=claimed, computed=result_of(claimed))
        yield Problem(
            "result-mismatch", message, record.origin.locate("Result"), hint="a score names White first"
        )


def _result_against_board(record: Record, report: Report) -> Iterator[Problem]:
    """The problem, if any, of a recorded result that the board does not bear out."""
    result, score, location = report.result, report.score, record.origin.locate
    if "Result" in record.closing:
        return
    if report.finished:
        message = Phrase(
            "the record says {result}, but the game ends {computed} at {score}",
            result=result,
            computed=result_of(score),
            score=score,
        )
        yield Problem("result-mismatch", message, location("Result"))
    elif not (ended_early(record) or is_ruled(record) or _has_other_termination(record)):
        message = Phrase("the record says {result}, but the game has not ended", result=result)
        code = "say why, as in {tag}, or {other} if the sheet stops"
        hint = Message(code, tag='[Termination "resignation"]', other=_UNRECORDED)
        yield Problem("unfinished", message, location("Result"), "warning", hint=hint)


def _score_against_board(record: Record, report: Report) -> Iterator[Problem]:
    claimed, score = claimed_score(record), report.score
    if claimed and claimed != score and "Score" not in record.closing:
        hint = ""
        if claimed == Score(score.black, score.white):
            hint = "a score names White first"
        elif not report.position.over and not ended_early(record):
            hint = Message("if the game went on after the last move written, add {tag}", tag=_UNRECORDED)
        code = marked("the record says {claimed}, but the board has {score}")
        message = Phrase(code, claimed=claimed, score=score)
        yield Problem("score-mismatch", message, record.origin.locate("Score"), hint=hint)


MOST_SUGGESTIONS = 5
_STEPS_TO_A_PASS = 9
_STEPS_TO_ANOTHER_KIND = 2


class Fault(NamedTuple):
    """The first ply of a line that cannot be played from `position`."""

    path: PlyPath
    ply: int
    move: Move
    position: Position


def replay(
    start: Position, plies: tuple[Ply, ...], path: PlyPath = (), before: int = 0
) -> tuple[Position, list[Fault]]:
    """The position after the legal part of a line, and the fault of each line that has one."""
    moves = [ply.move for ply in plies]
    end, played, is_stopped = advance_in_variation(start, moves) if path else advance(start, moves)
    faults = [Fault((*path, played), before + played + 1, moves[played], end)] if is_stopped else []
    if any(ply.variations for ply in plies):
        for index, (position, ply) in enumerate(zip(positions_along(start, moves), plies, strict=False)):
            for number, variation in enumerate(ply.variations):
                _, inner_faults = replay(position, variation.plies, (*path, index, number), before + index)
                faults += inner_faults
    return end, faults


def describe(record: Record, fault: Fault) -> Problem:
    position, move = fault.position, fault.move
    message = explain(position, move, first_slot(record.tags) + fault.ply - 1)
    if len(fault.path) > 1:
        message = Phrase("in a variation, {message}", message=message)
    location = record.origin.locate(fault.path)
    hint = _nearest_legal(position, move)
    return Problem(
        broken_rule(position, move), message, location, "error", fault.ply, move.text, hint, position
    )


def _distance(wrong: Move, legal: Move, places: dict[str, GridPoint]) -> int:
    """How many steps on the board part two moves or, if that tells nothing, how many characters."""
    steps = 0
    for x, y in (places[cell] for cell in wrong.cells if cell in places):
        others = (places[cell] for cell in legal.cells)
        steps += min(
            (abs(x - other_x) + abs(y - other_y) for other_x, other_y in others), default=_STEPS_TO_A_PASS
        )
    distance = steps or sum(ours != theirs for ours, theirs in zip(legal.text, wrong.text, strict=False))
    return distance if legal.kind == wrong.kind else distance + _STEPS_TO_ANOTHER_KIND


def _nearest_legal(position: Position, wrong: Move) -> str:
    places = variant_in(position).board.places
    legal = position.legal_moves()
    ranked = sorted(
        legal, key=lambda move: (_distance(wrong, move, places), move.kind != wrong.kind, move.text)
    )
    nearest = ranked[:MOST_SUGGESTIONS]
    if len(legal) > MOST_SUGGESTIONS:
        return Message("the nearest legal moves are {moves:and}, of {count}", moves=nearest, count=len(legal))
    one, several = "the only legal move is {moves:and}", "the only legal moves are {moves:and}"
    return Message(one, several, moves=nearest, count=len(legal)) if legal else ""
