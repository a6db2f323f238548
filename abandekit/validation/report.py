"""The verdict on one record."""

from dataclasses import dataclass, replace
from typing import Any

from abandekit.notation.results import Score, result_of
from abandekit.problem import Problem, in_file_order
from abandekit.record import Record, open_problems
from abandekit.rules.position import Position
from abandekit.rules.variants import variant_of
from abandekit.validation.checks import check_outcome, check_tags
from abandekit.validation.claims import (
    claimed_result,
    ends_off_the_sheet,
    is_played_out,
    is_ruled,
    starting_position,
)
from abandekit.validation.replay import describe, replay

MOST_ILLEGAL_LINES = 20


@dataclass(slots=True)
class Report:
    """`position` and `score` are those after the main line's last legal move.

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
        """As `abandekit validate --format json` gives a game, without its file and tags."""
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
    has_reading_errors = bool(problems) and any(problem.severity == "error" for problem in problems)
    problems += check_tags(record)
    start = starting_position(record)
    # Illegal moves and mismatches: what a ruling can let stand.
    faults_of_play = []
    if isinstance(start, Problem):
        problems.append(start)
        end, replayed = variant_of(record.tags).start, False
        score = end.score
    else:
        end, faults = replay(start, record.plies)
        score, replayed = end.score, not has_reading_errors
        for fault in faults[:MOST_ILLEGAL_LINES]:
            replayed = replayed and len(fault.path) > 1
            if fault.move.kind != "unreadable":
                faults_of_play.append(describe(record, fault))
            elif not has_reading_errors:
                # Otherwise the reader has reported it already.
                problems.append(describe(record, fault))
    faults_of_play += check_outcome(record, end, score, replayed)
    has_ruling = is_ruled(record)
    if problems or faults_of_play:
        problems = in_file_order(_weighed(problems, faults_of_play, strict, has_ruling))
    valid = not problems or all(problem.severity == "warning" for problem in problems)
    result = claimed_result(record)
    finished = is_played_out(record, end) if replayed else end.over
    if finished and not has_ruling and (result == "*" or not ends_off_the_sheet(record)):
        result = result_of(score)
    return Report(valid, finished, len(record.plies), score, result, end, problems)


def first_error(report: Report) -> Problem:
    """For a report that is not valid."""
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
