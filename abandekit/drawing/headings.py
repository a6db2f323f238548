"""The text of a game's heading: who played, where and when, and how the game ended."""

from typing import NamedTuple

from abandekit.notation.dates import days_of
from abandekit.notation.results import typeset_result
from abandekit.records.excerpts import DIFFICULTIES, is_puzzle
from abandekit.records.identity import is_bye, named_players
from abandekit.records.record import Record, players_title
from abandekit.rules.variants import variant_of
from abandekit.support.languages import ENGLISH, current_language
from abandekit.support.wording import Phrase, marked
from abandekit.validation.claims import ended_early, final_score, is_ruled
from abandekit.validation.report import Report

_CAUSES = {"time": marked("on time"), "unrecorded": marked("sheet incomplete")}


def game_title(record: Record) -> str:
    """Return a title such as `Club B vs Club A`.

    If the record names no player, return the name of the game and board.
    """
    if is_bye(record) and current_language() != ENGLISH:
        return " – ".join([*named_players(record).values(), Phrase("bye")])
    return players_title(record) or str(variant_of(record.tags))


def shared_event(records: list[Record]) -> str:
    """Return the event that several records all name, or '' if there is no such event or only one record."""
    events = {record.tags.get("Event", "") for record in records}
    return events.pop() if len(events) == 1 and len(records) > 1 else ""


def collection_title(records: list[Record]) -> str:
    """Return the title of a document of several records: their shared event, or else a word such as `Games`."""
    puzzles = [*map(is_puzzle, records)]
    kind = (
        marked("Puzzles")
        if all(puzzles)
        else marked("Games and puzzles")
        if any(puzzles)
        else marked("Games")
    )
    return shared_event(records) or Phrase(kind)


def date_text(written: str) -> str:
    """Return a date in the form that the current language uses, such as `10.1.2026` in German.

    The date is returned unchanged in English, and also if it does not name exactly one day.
    """
    days = days_of(written)
    if days and days[0] == days[1] and current_language() != ENGLISH:
        day = days[0]
        return Phrase("{year}-{month:02}-{day:02}", year=day.year, month=day.month, day=day.day)
    return written


def describe_occasion(record: Record, with_result: bool = True) -> str:
    """Return a line such as `Winter Cup · Leeds · round 3 · 2026-01-10 · notes by A. Smith · 1-0 (14:13)`.

    Parts that the tags do not give are left out. The line of a puzzle also gives its difficulty.
    """
    tags, round = record.tags, record.tags.get("Round", "")
    parts = [
        tags.get("Event"),
        tags.get("Site"),
        Phrase("round {number}", number=round) if round[:1].isdigit() else round,
        date_text(tags.get("Date", "")),
        Phrase(tags["Difficulty"]) if tags.get("Difficulty") in DIFFICULTIES else "",
        tags.get("Annotator") and Phrase("notes by {name}", name=tags["Annotator"]),
    ]
    if with_result:
        score = f"({tags['Score']})" if tags.get("Score") else ""
        parts.append(f"{typeset_result(tags.get('Result', ''))} {score}".strip())
    return " · ".join(filter(None, parts))


class ResultSummary(NamedTuple):
    """How a game ended, ready to print. As a string, it reads like `1-0 (14:13, resignation)`.

    A part that is unknown, or does not apply, is ''.
    """

    result: str
    score: str
    cause: str

    def __str__(self) -> str:
        details = ", ".join(filter(None, [self.score, self.cause]))
        return f"{self.result} ({details})" if self.result and details else self.result or details


def summarise_result(record: Record, report: Report) -> ResultSummary:
    """Return a game's result, its score, and the cause of an early end. `report` is the game's validation report."""
    result = typeset_result(report.result)
    termination = "bye" if is_bye(record) else record.tags["Termination"] if ended_early(record) else ""
    is_played = termination not in ("bye", "forfeit")
    score = final_score(record, report.position) if report.valid and is_played else None
    causes = [
        termination and Phrase(_CAUSES.get(termination, termination)),
        Phrase("arbiter's ruling") if is_ruled(record) else "",
    ]
    return ResultSummary(result, str(score or ""), ", ".join(filter(None, causes)))
