"""Whether a search for slips can help a record at all."""

from abandekit.problem import Problem
from abandekit.record import Record
from abandekit.repair.expectation import Expectation
from abandekit.rules.position import Position
from abandekit.rules.protocol import advance
from abandekit.rules.variants import start_of
from abandekit.validation.claims import ends_off_the_sheet
from abandekit.validation.report import Report


def obstacle(record: Record, report: Report) -> Problem | None:
    """A fault that no edit of the main line's moves can mend, and that leaves nothing to search on."""
    lost_text = [problem for problem in record.reading_errors if problem.move is None]
    bad_tags = [problem for problem in report.problems if problem.code == "bad-tag"]
    return next(iter(lost_text + bad_tags), None)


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
