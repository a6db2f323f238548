"""Renames players in the games and in event.yaml, and merges two entries that belong to one player.

`abandekit.save` and the work of `abandekit edit` are here too, because a renaming must also reach event.yaml.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from abandekit.formats.plan import NEVER, Entrant, Plan, find_plan, load_plan
from abandekit.formats.source import Source
from abandekit.records.identity import written_names
from abandekit.records.record import Record, each_record, game_name, no_such_game
from abandekit.records.tag_values import standardise_date
from abandekit.storing import corrections
from abandekit.storing.saving import save_edits
from abandekit.support.errors import AbandekitError
from abandekit.support.names import normalise_name, similar_name_pairs
from abandekit.support.notes import collected_notes, note
from abandekit.support.wording import abridged, listed, quoted
from abandekit.tournament.change import EventChange
from abandekit.tournament.event_folder import EventFolder
from abandekit.tournament.player_changes import release_spelling


def _with_all_spellings(names: Mapping[str, str], records: Sequence[Record], plan: Plan) -> dict[str, str]:
    """Expand a mapping from old to new names, so that it has every spelling of the old names that the records use.

    If the event has a list of players, letter case is ignored and a player's other spellings are included.
    Raise AbandekitError if nobody has an old name, so that a typing error does not look like a successful renaming.
    """
    written, expanded = written_names(records), dict[str, str]()
    by_folded_name: dict[str, list[str]] = {}
    for name in written:
        by_folded_name.setdefault(name.casefold(), []).append(name)
    for old, new in names.items():
        old, entrant = normalise_name(old), plan.entrant(old)
        spellings = {old.casefold()}
        if entrant and entrant.name.casefold() == old.casefold():
            spellings.update(map(str.casefold, entrant.spellings))
        candidates = (name for spelling in spellings for name in by_folded_name.get(spelling, []))
        used = [name for name in candidates if name == old or plan.players]
        if not used and not entrant:
            pairs = similar_name_pairs({old, *written, *(player.name for player in plan.players)})
            similar = [quoted(other) for pair in pairs if old in pair for other in pair if other != old]
            hint = f", but there is {listed(similar)}" if similar else ""
            raise AbandekitError(f"no player is called {quoted(old)}{hint}")
        expanded |= dict.fromkeys(used, new)
    return expanded


def _known_names(names: Mapping[str, str], records: Sequence[Record], plan: Plan) -> dict[str, str]:
    """Return the renamings whose old name is in the records or in the list of players. A note lists the others."""
    written = written_names(records)
    known = {old: new for old, new in names.items() if normalise_name(old) in written or plan.entrant(old)}
    if unknown := [quoted(old) for old in names if old not in known]:
        note(f"not the names of players in these games, or already renamed: {abridged(unknown)}")
    return known


def rename_player(change: EventChange, old: str, new: str) -> None:
    """Rename a player in every game and in event.yaml. If a listed player has the new name, the two are merged."""
    records = change.current_records()
    names = _with_all_spellings({old: new}, records, change.editor.plan())
    for record in records:
        if (edited := corrections.edit(record, rename=names)) != record:
            change.put(edited)
    _rename_in_plan(change, {old: new})


def _rename_in_plan(change: EventChange, names: Mapping[str, str]) -> None:
    """Rename players in event.yaml. `names` maps old names to new names.

    An old name is kept as another spelling. A scoresheet that arrives later, or an old link to the published site,
    then still leads to the player.
    """
    plan, entries = change.editor.plan(), dict[str, dict[str, Any]]()
    names = {normalise_name(old): normalise_name(new) for old, new in names.items()}
    old_names, new_names = set(map(str.casefold, names)), set(map(str.casefold, names.values()))
    for old, new in names.items():
        entrant, new_name_owner = plan.entrant(old), plan.entrant(new)
        if not new:
            raise AbandekitError("a player's new name cannot be empty")
        if not entrant and new_name_owner:
            change.editor.change_player(new_name_owner.name, {"also": [*change.entrant(new).spellings, old]})
        if not entrant or entrant.name.casefold() != old.casefold():
            continue
        # The new name is taken, unless its owner is being renamed too, as when two players swap names.
        if new_name_owner and new_name_owner != entrant and new_name_owner.name.casefold() not in old_names:
            if new_name_owner.name.casefold() == new.casefold():
                _merge(change, entrant, change.entrant(new))
                continue
            release_spelling(change, new)
        spellings = [name for name in (*entrant.spellings, entrant.name) if name.casefold() not in new_names]
        surname = entrant.surname if entrant.surname in new else ""
        entries[entrant.name] = {"name": new, "also": spellings, "surname": surname}
    change.editor.rename_players(entries)


def _opponents_by_round(change: EventChange, name: str) -> dict[int, frozenset[str]]:
    """Return a player's opponent in each round, as a set of one name. For a bye, the set is empty."""
    tables = (table for table in change.before.tables if name in table.pair and table.records)
    return {table.round_number: table.pair - {name} for table in tables}


def _merge(change: EventChange, dropped: Entrant, kept: Entrant) -> None:
    """Combine two entries of event.yaml into the entry `kept`, unless some games still use the name `dropped`."""
    if dropped.name in written_names(change.current_records()):
        return
    of_dropped, of_kept = _opponents_by_round(change, dropped.name), _opponents_by_round(change, kept.name)
    both = f"{dropped.name} and {kept.name}"
    for number in sorted(of_dropped.keys() & of_kept.keys()):
        if number and of_dropped[number] != of_kept[number]:
            raise AbandekitError(f"{both} are both paired in round {number}, so they cannot be one player")
    paired_rounds = of_dropped.keys() | of_kept.keys()
    first, last = min(dropped.first, kept.first), max(dropped.last, kept.last)
    categories = list(dict.fromkeys(kept.categories + dropped.categories))
    values = {
        "also": [*kept.spellings, *dropped.spellings, dropped.name],
        "rating": kept.rating or dropped.rating or None,
        "club": kept.club or dropped.club,
        "category": categories[0] if len(categories) == 1 else categories,
        "from": first if first > 1 else None,
        "until": None if last == NEVER else last,
        "absent": sorted({*kept.absent, *dropped.absent} - paired_rounds),
        "half-point": sorted({*kept.half_point, *dropped.half_point} - paired_rounds),
        # The pairing number comes from the entry under which the player was paired first.
        "number": (dropped.number if of_dropped and dropped.first < kept.first else kept.number) or None,
    }
    change.editor.remove_player(dropped.name)
    change.editor.change_player(kept.name, values)
    note(f"{both} are now one player")


def _save_renamed(records: list[Record], names: Mapping[str, str], event_file: str, dry_run: bool) -> None:
    """Save edited records. If `event_file` lists players, apply the renamings in `names` to it in the same step."""
    if not names or not os.path.isfile(event_file) or not load_plan(event_file).players:  # noqa: PTH113 (never raises)
        save_edits(records, dry_run=dry_run)
        return
    folder = EventFolder(Path(event_file).parent, records[0].origin.options if records else None)
    with folder.changing(dry_run) as change:
        # This trial run refuses a record that is out of date, is given twice, or was not read from a file.
        with collected_notes():
            save_edits(records, dry_run=True)
        for record in records:
            change.put(record)
        _rename_in_plan(change, names)
    for warning in change.warnings:
        note(warning)


def save(
    records: Record | Iterable[Record], *, copy: str | os.PathLike[str] | None = None, dry_run: bool = False
) -> list[str]:
    """Write edited records back into the files that they were read from. Either all the files are changed, or none.

        record = next(read("round-1.csv"))
        save(record.with_tags(Result="1-0"))

    Only the edited parts of a file change. There are two exceptions, and in both the original file is kept as a
    backup. A file in Abstract Play's format is converted to abandekit's JSON. A file whose encoding cannot represent
    a new character is converted to UTF-8.

    If you have renamed a player with `edit`, and an event.yaml was read together with the records, the player is
    renamed in event.yaml too.

    To edit a game a second time, start from the record that you passed to `save`, or read the file again. An older
    copy of the record is refused, because saving it would undo the first edit.

    Args:
        copy: Write the edited file to this path, and leave the original unchanged. All the records must then come
            from one file.
        dry_run: Check that the edits can be made, but write nothing.

    Returns:
        Notes for the user, such as the name of a backup file.

    Raises:
        WriteError: If an edit cannot be made in place, or if a record was not read from a file, has changed in its
            file since it was read, or is given twice with different edits. Nothing is written then.
        ReadError: If a record's file no longer exists.
    """
    records = list(each_record(records))
    renamed = [record for record in records if record.origin.renamed and record.origin.event_files]
    names: dict[str, str] = {}
    for record in renamed:
        # A renaming no longer applies if a later edit has replaced the new name.
        names |= {old: new for old, new in record.origin.renamed if new in written_names([record])}
    with collected_notes() as notes:
        if copy is not None or not renamed or len(renamed[0].origin.event_files) > 1:
            save_edits(records, copy=copy, dry_run=dry_run)
        else:
            _save_renamed(records, names, renamed[0].origin.event_files[0].name, dry_run)
    return [*map(str, notes)]


class EditedGames(NamedTuple):
    """The result of `edit_games`."""

    # Each record that has changed, before and after the edit.
    changes: list[tuple[Record, Record]]
    # The path of the event.yaml in which a player was renamed, or ''.
    event_file: str


def edit_games(
    records: list[Record],
    event_files: Sequence[Source],
    *,
    game: int | None,
    all: bool,
    set: Mapping[str, object],
    unset: Sequence[str],
    rename: Mapping[str, str],
    skip_unknown_names: bool,
    standard_dates: bool,
    dry_run: bool,
) -> EditedGames:
    """Edit the tags of all the records, or of the record with the number `game`, and save the edits in place.

    `set`, `unset` and `rename` mean the same as in `abandekit.edit`. `event_files` are the event.yaml files that were
    read with the records. A player who is renamed in all the records is renamed there too. An old name that nobody has
    is refused, unless `skip_unknown_names` is true. `standard_dates` applies `standardise_date` to each record.

    Result, Score, White and Black differ from game to game, so changing them in several records needs `all`.
    If anything is refused, AbandekitError is raised and nothing is written.
    """
    if game is not None and not 1 <= game <= len(records):
        raise no_such_game(game, len(records))
    chosen = []
    for record in records if game is None else [records[game - 1]]:
        if record.reading_errors and not (record.tags or record.plies):
            note(f"{game_name(record)} is left unchanged, because none of it could be read")
        else:
            chosen.append(record)
    if len(chosen) > 1 and not all and (tags := corrections.game_specific_tags([*set, *unset])):
        raise AbandekitError(
            f"this would overwrite {listed(tags)} in all {len(chosen):,} games, so nothing was changed",
            "choose one game with {game}, or add {all} if you mean every game",
        )
    plan = find_plan(records, event_files) if rename and game is None and event_files else Plan()
    if skip_unknown_names:
        rename = _known_names(rename, chosen, plan)
    names, changes = _with_all_spellings(rename, chosen, plan), []
    for old in chosen:
        # Passing all the names for each game would make a long list of renames slow.
        players = {name: names[name] for name in written_names([old]) if name in names}
        new = corrections.edit(old, set=set, unset=unset, rename=players)
        new = standardise_date(new) if standard_dates else new
        if new != old:
            changes.append((old, new))
    _save_renamed([new for _, new in changes], rename, plan.file, dry_run)
    renames_an_entrant = Path(plan.file).is_file() and any(map(plan.entrant, rename))
    return EditedGames(changes, plan.file if renames_an_entrant else "")
