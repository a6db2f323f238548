"""The words above and below a game: who played, where and when, and how it ended."""

from contextlib import suppress
from typing import NamedTuple

from abandekit.notation.dates import parse_date
from abandekit.notation.results import typeset_result
from abandekit.records.identity import is_bye, named_players
from abandekit.records.record import Record, pairing
from abandekit.rules.variants import variant_of
from abandekit.support.errors import AbandekitError
from abandekit.support.languages import ENGLISH, current_language
from abandekit.support.wording import Phrase, marked
from abandekit.validation.claims import ended_early, final_score, is_ruled
from abandekit.validation.report import Report

_GRADES = (marked("easy"), marked("medium"), marked("hard"))
_CAUSES = {"time": marked("on time"), "unrecorded": marked("sheet incomplete")}


def game_title(record: Record) -> str:
    if is_bye(record) and current_language() != ENGLISH:
        return " – ".join([*named_players(record).values(), Phrase("bye")])
    return pairing(record) or str(variant_of(record.tags))


def date_text(written: str) -> str:
    """A day as the language writes it. In English, and if it is no one certain day, it stays as it is written."""
    with suppress(AbandekitError):
        first, last = parse_date(written)
        if first == last and current_language() != ENGLISH:
            return Phrase("{year}-{month:02}-{day:02}", year=first.year, month=first.month, day=first.day)
    return written


def occasion(record: Record, with_result: bool = True) -> str:
    """Where and when the game was played, and its result."""
    tags = record.tags
    score = f"({tags['Score']})" if tags.get("Score") else ""
    result = " ".join(filter(None, [typeset_result(tags.get("Result", "")), score]))
    parts = [
        tags.get("Event"),
        tags.get("Site"),
        Phrase("round {number}", number=tags["Round"])
        if tags.get("Round", "")[:1].isdigit()
        else tags.get("Round"),
        date_text(tags.get("Date", "")),
        Phrase(tags["Difficulty"]) if tags.get("Difficulty") in _GRADES else "",
        tags.get("Annotator") and Phrase("notes by {name}", name=tags["Annotator"]),
    ]
    return " · ".join(filter(None, [*parts, result if with_result else ""]))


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
    causes = [
        termination and Phrase(_CAUSES.get(termination, termination)),
        Phrase("arbiter's ruling") if is_ruled(record) else "",
    ]
    return Outcome(result, str(score or ""), ", ".join(filter(None, causes)))
