"""The verdict on one record."""

from dataclasses import dataclass, replace

from abandekit.notation.results import Score, result_of
from abandekit.problem import Problem, in_file_order
from abandekit.record import Record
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


def validate(record: Record, *, strict: bool = False) -> Report:
    """Replay every line, and check the record's claims. `strict` makes warnings errors."""
    problems = [*record.problems, *check_tags(record)]
    start = starting_position(record)
    if isinstance(start, Problem):
        problems.append(start)
        end, replayed = variant_of(record.tags).start, False
    else:
        end, faults = replay(start, record.plies)
        replayed = not (record.problems and record.reading_errors)
        for fault in faults[:MOST_ILLEGAL_LINES]:
            replayed = replayed and len(fault.path) > 1
            # The reader has reported an unreadable move already.
            if fault.move.kind != "unreadable" or not record.reading_errors:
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
