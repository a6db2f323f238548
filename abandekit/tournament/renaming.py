"""Renaming a player in the games and on the list, and merging two entries of one player."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from abandekit.formats.plan import NEVER, Entrant, Plan, plan_at
from abandekit.records.identity import written_names
from abandekit.records.record import Record, each_record
from abandekit.storing import corrections
from abandekit.storing.saving import save_edits
from abandekit.support.errors import AbandekitError
from abandekit.support.names import look_alikes, plain_name
from abandekit.support.notes import collected_notes, note
from abandekit.support.wording import listed, quoted
from abandekit.tournament.change import EventChange
from abandekit.tournament.event_folder import EventFolder
from abandekit.tournament.player_changes import release_old_spelling


def names_as_written(names: Mapping[str, str], records: Sequence[Record], plan: Plan) -> dict[str, str]:
    """A renaming by the names that these records have. With a list of players, letter case does not count.

    Raises AbandekitError for an old name that nobody has, as a slip must not pass for a correction.
    """
    written, found = written_names(records), dict[str, str]()
    for old, new in names.items():
        old, entrant = plain_name(old), plan.entrant(old)
        spellings = {old.casefold()}
        if entrant and entrant.name.casefold() == old.casefold():
            spellings.update(map(str.casefold, entrant.spellings))
        own = [name for name in written if name == old or (plan.players and name.casefold() in spellings)]
        if not own and not entrant:
            pairs = look_alikes({old, *written, *(own.name for own in plan.players)})
            alike = [quoted(other) for pair in pairs if old in pair for other in pair if other != old]
            raise AbandekitError(
                f"no player is called {quoted(old)}" + (f", but there is {listed(alike)}" if alike else "")
            )
        found |= dict.fromkeys(own, new)
    return found


def rename_player(change: EventChange, old: str, new: str) -> None:
    """Rename a player in every game and on the list. If the list has the new name too, the two become one player."""
    records = change.current_records()
    names = names_as_written({old: new}, records, change.revision.plan())
    for record in records:
        if (edited := corrections.edit(record, rename=names)) != record:
            change.put(edited)
    _rename_on_the_list(change, {old: new})


def _rename_on_the_list(change: EventChange, names: Mapping[str, str]) -> None:
    """The old name stays as another spelling, so that a late sheet and the site's old links still find the player."""
    plan, entries = change.revision.plan(), dict[str, dict[str, Any]]()
    names = {plain_name(old): plain_name(new) for old, new in names.items()}
    old_names, new_names = ({name.casefold() for name in side} for side in (names, names.values()))
    for old, new in names.items():
        entrant, namesake = plan.entrant(old), plan.entrant(new)
        if not new:
            raise AbandekitError("a player's new name cannot be empty")
        if not entrant and namesake:
            change.revision.change_player(namesake.name, {"also": [*change.listed(new).spellings, old]})
        if not entrant or entrant.name.casefold() != old.casefold():
            continue
        if namesake and namesake != entrant and namesake.name.casefold() not in old_names:
            if namesake.name.casefold() == new.casefold():
                _merge(change, entrant, change.listed(new))
                continue
            release_old_spelling(change, new)
        spellings = [own for own in (*entrant.spellings, entrant.name) if own.casefold() not in new_names]
        entries[entrant.name] = {
            "name": new,
            "also": spellings,
            "surname": entrant.surname if entrant.surname in new else "",
        }
    change.revision.change_players(entries)


def _merge(change: EventChange, gone: Entrant, kept: Entrant) -> None:
    if gone.name in written_names(change.current_records()):
        # Only some of the player's games were given to the other player.
        return
    seats = [
        {
            table.round_number: table.pair - {own.name}
            for table in change.before.tables
            if own.name in table.pair and table.records
        }
        for own in (gone, kept)
    ]
    for number in sorted(seats[0].keys() & seats[1].keys()):
        if number and seats[0][number] != seats[1][number]:
            raise AbandekitError(
                f"{gone.name} and {kept.name} are both paired in round {number}, so they cannot be one player"
            )
    seated, last = seats[0].keys() | seats[1].keys(), max(gone.last, kept.last)
    categories = list(dict.fromkeys(kept.categories + gone.categories))
    values = {
        "also": [*kept.spellings, *gone.spellings, gone.name],
        "rating": kept.rating or gone.rating or None,
        "club": kept.club or gone.club,
        "category": categories[0] if len(categories) == 1 else categories,
        "from": min(kept.first, gone.first) if min(kept.first, gone.first) > 1 else None,
        "until": None if last == NEVER else last,
        "absent": sorted({*kept.absent, *gone.absent} - seated),
        "half-point": sorted({*kept.half_point, *gone.half_point} - seated),
        "number": (gone.number if seats[0] and gone.first < kept.first else kept.number) or None,
    }
    change.revision.remove_player(gone.name)
    change.revision.change_player(kept.name, values)
    change.notes.append(f"{gone.name} and {kept.name} are now one player")


def save_renamed(records: list[Record], names: Mapping[str, str], event_file: str, dry_run: bool) -> None:
    """Save records in which players were renamed, and with them the list in the event's file."""
    if not names or not os.path.isfile(event_file) or not plan_at(event_file).players:  # noqa: PTH113 (never raises)
        save_edits(records, dry_run=dry_run)
        return
    folder = EventFolder(Path(event_file).parent, records[0].origin.options if records else None)
    with folder.changing(dry_run) as change:
        # This refuses a record that is stale, given twice, or from no file.
        save_edits(records, dry_run=True)
        for record in records:
            change.put(record)
        _rename_on_the_list(change, names)
    for text in (*change.notes, *change.warnings):
        note(text)


def save(
    records: Record | Iterable[Record], *, copy: str | os.PathLike[str] | None = None, dry_run: bool = False
) -> list[str]:
    """Put edited records back into the files from which `read` gave them: into all of them, or none.

    Only what was edited changes. A file of Abstract Play, or one whose encoding lacks a new character, is
    converted, and the original is kept beside it. A player whom `edit` has renamed is also renamed in an
    event.yaml that was read with the records.

    For a second edit, start from the record that you passed to `save`, or read the file again. An older copy
    of the record is refused, because saving it would undo the first edit.

    Args:
        copy: Leave the records' one file as it is, and write the edited file here.
        dry_run: Only find out whether the edits can be made.

    Returns:
        Notes for the user, such as the name of a backup.

    Raises:
        WriteError: With nothing written, if an edit cannot be made in place, or if a record was not read
            from a file, has changed there since, or is given twice with different edits.
        ReadError: If its file is gone.
    """
    records = list(each_record(records))
    renamed = [record for record in records if record.origin.renamed and record.origin.event_files]
    # A name that a later edit has replaced again is no longer a renaming.
    names = {old: new for own in renamed for old, new in own.origin.renamed if new in written_names([own])}
    with collected_notes() as notes:
        if copy is not None or not renamed or len(renamed[0].origin.event_files) > 1:
            save_edits(records, copy=copy, dry_run=dry_run)
        else:
            save_renamed(records, names, renamed[0].origin.event_files[0].name, dry_run)
    return [*map(str, notes)]
