"""Whether a search for slips can help a record at all."""

from abandekit.problem import Problem
from abandekit.record import Record
from abandekit.rules.protocol import advance
from abandekit.rules.variants import start_of
from abandekit.validation.report import Report


def obstacle(record: Record, report: Report) -> Problem | None:
    """A fault that no edit of the main line's moves can mend, and that leaves nothing to search on."""
    lost_text = [problem for problem in record.reading_errors if problem.move is None]
    bad_tags = [problem for problem in report.problems if problem.code == "bad-tag"]
    return next(iter(lost_text + bad_tags), None)


def may_have_a_slip(record: Record, report: Report) -> bool:
    """Whether the main line cannot be played through, or ends otherwise than the record says."""
    if not record.plies or obstacle(record, report):
        return False
    if not record.closing and any(problem.code.endswith("-mismatch") for problem in report.problems):
        return True
    return bool(advance(start_of(record.tags), record.moves).fault)
