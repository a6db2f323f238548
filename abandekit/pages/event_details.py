"""What every paper and page of an event says about it, and which files they must not replace."""

import os
from pathlib import Path

from abandekit.drawing.headings import date_text
from abandekit.formats.plan import Plan
from abandekit.formats.player_list import is_entry_list
from abandekit.formats.source import load
from abandekit.notation.dates import parse_period
from abandekit.records.origin import Options
from abandekit.support.errors import WriteError
from abandekit.support.files import is_same_file
from abandekit.support.wording import Phrase
from abandekit.tournament.state import EventState


def event_date(plan: Plan) -> str:
    """A single day as the language writes it, or a range of days as it was typed."""
    return date_text(plan.date) if is_one_day(plan) else plan.date


def is_one_day(plan: Plan) -> bool:
    return bool(plan.date) and len(set(parse_period(plan.date))) == 1


def event_details(plan: Plan) -> str:
    """The date, the place and the arbiter, as far as they are stated."""
    arbiter = plan.arbiter and Phrase("Arbiter: {name}", name=plan.arbiter)
    return " · ".join(filter(None, [event_date(plan), plan.place, arbiter]))


def protect_inputs(event: EventState, output: str | os.PathLike[str]) -> None:
    """Raises WriteError if writing this file would destroy games of the event, or an entry list."""
    name = os.fspath(output)
    files = {record.origin.disk_file.path for table in event.all_tables for record in table.records}
    if any(file and is_same_file(file, name) for file in files):
        raise WriteError(f"{name} holds games of the event; name another file")
    if (
        Path(name).suffix.lower() in (".csv", ".xlsx")
        and Path(name).is_file()
        and is_entry_list(load(name, Options()))
    ):
        raise WriteError(f"{name} is an entry list; name another file")
