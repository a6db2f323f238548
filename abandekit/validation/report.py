"""The verdict on one record."""

from dataclasses import dataclass, replace
from typing import Any

from abandekit.notation.results import Score, result_of
from abandekit.problem import Problem, in_file_order
from abandekit.record import Record, open_problems
from abandekit.rules.position import Position
from abandekit.rules.variants import variant_of
from abandekit.validation.claims import check_outcome, check_tags, claimed_result, starting_position
from abandekit.validation.replay import describe, replay

MOST_ILLEGAL_LINES = 20


@dataclass(slots=True)
class Report:
    """`position` and `score` are those after the main line's last legal move.

    `plies` counts the main line as written. `finished` says that the rules ended the game, and then
    `result` is the computed one; otherwise it is the recorded one.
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
    if isinstance(start, Problem):
        problems.append(start)
        end, replayed = variant_of(record.tags).start, False
    else:
        end, faults = replay(start, record.plies)
        replayed = not has_reading_errors
        for fault in faults[:MOST_ILLEGAL_LINES]:
            replayed = replayed and len(fault.path) > 1
            # The reader has reported an unreadable move already.
            if fault.move.kind != "unreadable" or not has_reading_errors:
                problems.append(describe(record, fault))
    score = end.score
    problems += check_outcome(record, end, score, replayed)
    if len(problems) > 1:
        problems = in_file_order(problems)
    if strict:
        problems = [replace(problem, severity="error") for problem in problems]
    valid = not problems or all(problem.severity == "warning" for problem in problems)
    finished = end.over
    result = result_of(score) if finished else claimed_result(record)
    return Report(valid, finished, len(record.plies), score, result, end, problems)
