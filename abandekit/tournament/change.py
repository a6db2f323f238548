"""A change of an event while it is being made. Nothing reaches the folder until the whole change is saved."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from abandekit.formats.plan import Entrant, Plan
from abandekit.formats.source import load
from abandekit.records.record import Record
from abandekit.storing import corrections
from abandekit.storing.editing import file_without
from abandekit.support.errors import AbandekitError, CannotEdit, WriteError
from abandekit.support.files import Replacement
from abandekit.support.names import nearest
from abandekit.support.wording import quoted
from abandekit.tournament.plan_editing import Revision
from abandekit.tournament.round_files import file_content, free_path
from abandekit.tournament.state import EventState, state_of
from abandekit.tournament.table import Table
from abandekit.tournament.warnings import warnings_about

_Place = tuple[str, str, int]


def _place_of(record: Record) -> _Place:
    """Where a record lies, by whatever name its file was read."""
    origin = record.origin
    return (
        os.path.realpath(origin.disk_file.path),
        origin.file.removeprefix(origin.disk_file.name),
        origin.index,
    )


class EventChange:
    """The event `before` the change, and what is to be written: event.yaml, edited records, and new or removed rows."""

    def __init__(self, folder: Path, records: list[Record], stated: Plan) -> None:
        self.folder = folder
        self.records = records
        self.before = state_of(records, stated)
        self.revision = Revision(folder)
        self.edited: dict[_Place, Record] = {}
        self.new_rows: list[Record] = []
        self.removed: list[Record] = []
        self.paired_rounds: list[int] = []
        # Sentences for the director: what the change did besides, and the warnings that it has caused.
        self.notes: list[str] = []
        self.warnings: list[str] = []
        # Set by a caller who only wanted to know whether the change can be made.
        self.is_cancelled = False
        if self.before.last_round:
            # The change must not move the numbers, also in an event from before they were stored.
            self.store_numbers(self.before)

    def current_records(self) -> list[Record]:
        gone = set(map(_place_of, self.removed))
        kept = ((_place_of(record), record) for record in self.records)
        return [
            *(self.edited.get(place, record) for place, record in kept if place not in gone),
            *self.new_rows,
        ]

    def state(self) -> EventState:
        """The event with the change as far as it has been made."""
        return state_of(self.current_records(), self.revision.plan())

    def store_numbers(self, event: EventState) -> None:
        for entrant in event.plan.players:
            if self.revision.lists(entrant.name):
                late = {"from": entrant.first} if entrant.first > 1 else {}
                self.revision.change_player(entrant.name, {"number": entrant.number} | late)

    def listed(self, name: str) -> Entrant:
        """The player on the list whom a name means. Raises AbandekitError if there is none."""
        return entrant_called(self.revision.plan(), name)

    def remove(self, table: Table) -> None:
        """Have a table's records taken out of their files."""
        self.removed += [] if self.removes(table) else table.records

    def removes(self, table: Table) -> bool:
        return any(record is gone for record in table.records for gone in self.removed)

    def put(self, record: Record) -> None:
        """Have an edited record saved. A record that comes from no file becomes a new row."""
        if record.origin.disk_file.path:
            self.edited[_place_of(record)] = record
        else:
            self.new_rows.append(record)

    def set_tags(self, record: Record, tags: Mapping[str, object]) -> Record:
        """Edit a record. None as a value removes a tag."""
        unset = [name for name, value in tags.items() if value is None and name in record.tags]
        values = {name: value for name, value in tags.items() if value is not None}
        self.put(edited := corrections.edit(record, set=values, unset=unset))
        return edited

    def finish(self) -> None:
        """Number any new players, and find the warnings that the change has caused."""
        after, known = self.state(), set(warnings_about(self.before))
        if after.last_round:
            self.store_numbers(after)
        self.warnings = [warning for warning in warnings_about(after) if warning not in known]

    def replacements(self) -> Iterator[Replacement]:
        """All that is written besides the edited records."""
        if self.revision.is_changed:
            yield self.revision.replacement()
        by_round: dict[int, list[Record]] = defaultdict(list)
        for row in self.new_rows:
            by_round[int(row.tags["Round"])].append(row)
        for number, rows in by_round.items():
            yield Replacement(
                free_path(self.folder, number, number in self.paired_rounds), None, file_content(rows)
            )
        by_file: dict[str, list[Record]] = defaultdict(list)
        for record in self.removed:
            by_file[record.origin.disk_file.path].append(record)
        for path, gone in by_file.items():
            yield self._without(path, gone)

    def _without(self, path: str, gone: list[Record]) -> Replacement:
        origin = gone[0].origin
        source = replace(load(path, origin.options), name=origin.disk_file.name)
        if len(gone) == sum(record.origin.disk_file.path == path for record in self.records):
            return Replacement(Path(path), source.data, None)
        rest = source
        try:
            for record in sorted(gone, key=lambda own: -own.origin.index):
                rest = replace(rest, data=file_without(rest, record))
        except CannotEdit as error:
            raise WriteError(f"the rows cannot be taken out of {source.name}, as {error}") from None
        return Replacement(Path(path), source.data, rest.data)


def entrant_called(plan: Plan, name: str) -> Entrant:
    """The player whom a name means. Raises AbandekitError, with the nearest name, if there is none."""
    if entrant := plan.entrant(name):
        return entrant
    names = [own.name for own in plan.players]
    if not names:
        raise AbandekitError("the event has no list of players yet; enter them first")
    raise AbandekitError(
        f"no player is called {quoted(name)}; the nearest is {quoted(nearest(name, names) or '')}"
    )
