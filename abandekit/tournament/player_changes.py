"""Changes an event's settings and its list of players.

Each public function adds its edits to an `EventChange`, and raises AbandekitError if they are not allowed.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from abandekit.formats.plan import Entrant, Plan, parse_system, parse_tiebreaks
from abandekit.records.identity import written_names
from abandekit.support.errors import AbandekitError
from abandekit.support.names import normalise_name, similar_name_pairs
from abandekit.support.notes import note
from abandekit.support.wording import abridged, counted, quoted
from abandekit.tournament.change import EventChange
from abandekit.tournament.plan_editing import PlayerEntry
from abandekit.tournament.round_files import bye_tags, forfeit_result


def change_settings(change: EventChange, settings: Mapping[str, Any]) -> None:
    """Set keys of event.yaml. An empty value removes its key.

    A new value of `bye` also changes the points for the byes that were allotted in earlier rounds.
    """
    # The names of the system and the tie-breaks are written in their standard spelling.
    for key, value in settings.items():
        if key == "system" and value:
            value = parse_system(value)
        elif key == "tiebreaks":
            value = list(parse_tiebreaks(value))
        elif isinstance(value, str) and key == "rounds" and value.isdecimal() and len(value) < 10:
            value = int(value)
        change.editor.set(key, value)
    plan = change.editor.plan()
    byes = [table for table in change.before.tables if table.bye == "allotted"]
    if byes and plan.bye != change.before.plan.bye:
        for table in byes:
            for record in table.records:
                change.set_tags(record, bye_tags(plan, min(table.pair), "allotted"))
        note(f"the new value {plan.bye:g} also applies to {counted(len(byes), 'bye')} of earlier rounds")


def _first_round_of_a_new_player(change: EventChange) -> int:
    event = change.before
    if event.plan.is_swiss or not event.last_round:
        return event.last_round + 1
    # A round robin may be paired to the end in advance, so only the rounds in which games were played count.
    return max((table.round_number for table in event.games if table.kind == "played"), default=1) + 1


def enter_players(change: EventChange, players: Iterable[PlayerEntry]) -> None:
    """Add the new players to the list, and update the entries of the players who are already listed.

    If a round has been paired, a new player who appears in no game becomes a late entrant, and gets the key `from`.
    """
    plan, first = change.editor.plan(), _first_round_of_a_new_player(change)
    seated = {name.casefold() for table in change.before.tables for name in table.pair}
    names: dict[str, str] = {}
    late = []
    for player in players:
        name = plan.listed_name(str(player.get("name") or ""))
        if name.casefold() in names:
            raise AbandekitError(f"the list has {quoted(name)} twice; make the names differ")
        names[name.casefold()] = name
        if plan.entrant(name):
            change.editor.change_player(name, {key: value for key, value in player.items() if key != "name"})
        elif first > 1 and name.casefold() not in seated and "from" not in player:
            change.editor.add_player({**player, "name": name, "from": first})
            late.append(name)
        else:
            change.editor.add_player({**player, "name": name})
    if late and change.before.plan.is_swiss:
        note(f"entered late, from round {first}: {abridged(late)}")
    elif late:
        note(f"entered late, with the missed games still to be played: {abridged(late)}")
    # A new name may be a misspelling of a listed name, unless the director has entered both names together.
    entered, known = set(names.values()), {entrant.name for entrant in plan.players}
    for one, other in similar_name_pairs(entered | known):
        if (one in known) != (other in known) and not entered >= {one, other}:
            advice = "if they are the same person, rename one to the other"
            note(f"{quoted(one)} and {quoted(other)} are now two players; {advice}")
    _apply_new_attendance(change, plan)


def add_player(change: EventChange, player: PlayerEntry) -> None:
    """Enter one player, who must not be on the list yet."""
    name = normalise_name(str(player.get("name") or ""))
    owner = change.editor.plan().entrant(name)
    if owner and owner.name.casefold() == name.casefold():
        raise AbandekitError(f"{owner.name} is on the list already")
    release_spelling(change, name)
    enter_players(change, [player])


def release_spelling(change: EventChange, name: str) -> None:
    """Remove a name from the other spellings of the player who has it, so that a different player can take the name.

    This is needed because a renamed player keeps the old name as another spelling. A spelling that games still use
    cannot be released.
    """
    owner = change.editor.plan().entrant(name)
    if not owner or owner.name.casefold() == name.casefold():
        return
    if name.casefold() in map(str.casefold, written_names(change.records)):
        problem = f"some games use {quoted(name)} as another spelling of {owner.name}"
        raise AbandekitError(f"{problem}; correct the name in those games first")
    others = [spelling for spelling in owner.spellings if spelling.casefold() != name.casefold()]
    change.editor.change_player(owner.name, {"also": others})


def change_player(change: EventChange, name: str, values: PlayerEntry) -> None:
    """Set keys of a player's entry in event.yaml. An empty value removes its key."""
    plan = change.editor.plan()
    change.editor.change_player(change.entrant(name).name, values)
    _apply_new_attendance(change, plan)


def remove_player(change: EventChange, name: str) -> None:
    """Remove a player who has no game, pairing or bye from the list."""
    name = change.entrant(name).name
    if any(name in table.pair and table.records for table in change.before.all_tables):
        raise AbandekitError(f"{name} has been paired; withdraw the player, or take back the round first")
    change.editor.remove_player(name)


def withdraw(change: EventChange, name: str) -> None:
    """Withdraw a player by setting the key `until`, which is the last round that the player plays.

    In a Swiss, that is the last round in which the player has a result. The player's later byes are deleted, except
    for an allotted bye. In a round robin, it is the round before the player's first unplayed game.
    """
    entrant, event = change.entrant(name), change.before
    name = entrant.name
    tables = [table for table in event.all_tables if name in table.pair and table.state != "unpaired"]
    unplayed = [table.round_number for table in tables if table.main.is_blank]
    if event.plan.is_swiss:
        last = max((table.round_number for table in tables if not table.is_coming), default=0)
        for table in tables:
            if table.bye not in (None, "allotted") and table.round_number > last:
                change.remove(table)
    else:
        unplayed += [game.round for game in event.schedule if name in (game.black.name, game.white.name)]
        last = min(unplayed, default=event.last_round + 1) - 1
    # `until: 0` means that the player has withdrawn without playing at all.
    last = last if last >= entrant.first else 0
    change_player(change, name, {"until": last})
    note(f"{name} withdraws" + (f" after round {last}" if last else ""))
    if event.plan.is_swiss and unplayed:
        note(
            f"{name} is already paired in round {unplayed[-1]}: enter a forfeit, or take the round back."
            " If the game is played after all, enter its result and withdraw the player again"
        )


def set_attendance(change: EventChange, name: str, round: int, key: str | None) -> None:
    """Record whether a player plays a round.

    `key` is the key of the player's entry under which the round is listed: `absent` or `half-point`. None means that
    the player plays the round. Any requested, granted or absent bye that the player has in the round is deleted.

    In a Swiss, a late entrant may play an earlier round after all, or take a half-point bye in it. That round then
    becomes the player's first round.
    """
    entrant = change.entrant(name)
    for table in change.before.of_round(round):
        if entrant.name in table.pair and table.bye in ("requested", "granted", "absent"):
            change.remove(table)
    missed = {"absent": {*entrant.absent}, "half-point": {*entrant.half_point}}
    values: dict[str, Any] = {}
    if key != "absent" and round < entrant.first and change.before.plan.is_swiss:
        values["from"] = round if round > 1 else None
        if key == "half-point":
            # The late entrant still misses the rounds between the bye and the former first round.
            missed["absent"].update(range(round, entrant.first))
    for missed_key, rounds in missed.items():
        values[missed_key] = sorted(rounds | {round} if missed_key == key else rounds - {round})
    change_player(change, name, values)


def _apply_new_attendance(change: EventChange, earlier: Plan) -> None:
    """Check the absences that have changed since the plan `earlier`, and bring a round robin's forfeits up to date.

    When a round robin is paired, an absent player's game is written as a forfeit without a table number. If the
    absence is later removed, that game must be played after all.
    """
    plan, event = change.editor.plan(), change.before
    for entrant in plan.players:
        before = earlier.entrant(entrant.name) or Entrant(entrant.name, first=entrant.first)
        _check_new_absences(change, entrant, before)
    for table in event.tables if not event.plan.is_swiss else ():
        if table.main.kind == "forfeit" and not table.number and len(table.pair) == 2:
            game = table.round_number, table.players["White"], table.players["Black"]
            old_result, result = forfeit_result(earlier, *game), forfeit_result(plan, *game)
            if table.result == old_result and result != old_result:
                tags = {"Result": result or "*", "Termination": "forfeit" if result else None}
                for record in table.records:
                    change.set_tags(record, tags)


def _check_new_absences(change: EventChange, entrant: Entrant, before: Entrant) -> None:
    """Refuse a new absence, first round or half-point bye that is impossible. `before` is the player's earlier entry."""
    event, plan, name = change.before, change.editor.plan(), entrant.name
    new_byes = set(entrant.half_point) - set(before.half_point)
    new_rounds = new_byes | (set(entrant.absent) - set(before.absent)) | ({entrant.first} - {before.first})
    rounds = plan.rounds or (event.planned_rounds if plan.system == event.plan.system else 0)
    if 0 < rounds < max(new_rounds, default=0):
        raise AbandekitError(
            f"there is no round {max(new_rounds)} for {name}: the event has {counted(rounds, 'round')}"
        )
    if new_byes and plan.system not in ("", "swiss"):
        raise AbandekitError("a round robin has no half-point byes; postpone the game, or enter an absence")
    for number in new_byes:
        refusal = f"{name} cannot have a half-point bye in round {number}"
        if entrant.is_away(number):
            raise AbandekitError(f"{refusal}, because the player is absent then or has withdrawn")
        tables = (table for table in event.of_round(number) if table.records and not change.removes(table))
        if any(name in table.pair for table in tables):
            advice = "to undo that pairing, correct the round and give the player a requested bye"
            raise AbandekitError(f"{refusal}, because the player is already paired in it; {advice}")
