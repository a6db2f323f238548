"""How a game ended, in the words that every page uses."""

from typing import NamedTuple

from abandekit.notation.results import typeset_result
from abandekit.record import Record
from abandekit.validation.claims import ended_early, final_score, is_bye, is_ruled
from abandekit.validation.report import Report

_CAUSES = {"time": "on time", "unrecorded": "sheet incomplete"}


class Outcome(NamedTuple):
    """A result, `14:13` and `resignation`, or '' for what is not known."""

    result: str
    score: str
    cause: str

    def __str__(self) -> str:
        details = ", ".join(filter(None, [self.score, self.cause]))
        return f"{self.result} ({details})" if self.result and details else self.result or details


def outcome_of(record: Record, report: Report) -> Outcome:
    result = typeset_result(report.result)
    termination = "bye" if is_bye(record) else record.tags["Termination"] if ended_early(record) else ""
    is_played = termination not in ("bye", "forfeit")
    score = final_score(record, report.position) if report.valid and is_played else None
    causes = [_CAUSES.get(termination, termination), "arbiter's ruling" if is_ruled(record) else ""]
    return Outcome(result, str(score or ""), ", ".join(filter(None, causes)))
