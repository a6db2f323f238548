"""Changing an event's settings and its list of players."""

from collections.abc import Iterable, Mapping
from typing import Any

from abandekit.formats.plan import Entrant, Plan
from abandekit.records.identity import written_names
from abandekit.support.errors import AbandekitError
from abandekit.support.names import look_alikes, plain_name
from abandekit.support.wording import Message, counted, quoted
from abandekit.tournament.change import EventChange
from abandekit.tournament.plan_editing import Player
from abandekit.tournament.round_files import bye_tags, forfeit_result


def change_settings(change: EventChange, settings: Mapping[str, Any]) -> None:
    """Set keys of event.yaml. An empty value removes its key. The allotted byes so far follow a new `bye`."""
    change.revision.set(**settings)
    plan = change.revision.plan()
    byes = [table for table in change.before.tables if table.bye == "allotted"]
    if byes and plan.bye != change.before.plan.bye:
        for table in byes:
            for record in table.records:
                change.set_tags(record, bye_tags(plan, min(table.pair), "allotted"))
        change.notes.append(
            f"{counted(len(byes), 'allotted bye')} of earlier rounds now count {plan.bye:g} too"
        )


def _first_round_of_a_newcomer(change: EventChange) -> int:
    event = change.before
    if event.plan.is_swiss or not event.last_round:
        return event.last_round + 1
    # A round robin may be paired far ahead.
    return max((table.round_number for table in event.games if table.kind == "played"), default=1) + 1


def enter_players(change: EventChange, players: Iterable[Player]) -> None:
    """Add the players who are new, and update the others. A player who comes after a round is paired enters late."""
    plan, first = change.revision.plan(), _first_round_of_a_newcomer(change)
    seated = {name.casefold() for table in change.before.tables for name in table.pair}
    names: dict[str, str] = {}
    late = []
    for player in players:
        name = plan.listed_name(str(player.get("name") or ""))
        if name.casefold() in names:
            raise AbandekitError(f"the list has {quoted(name)} twice; make the names differ")
        names[name.casefold()] = name
        if plan.entrant(name):
            change.revision.change_player(
                name, {key: value for key, value in player.items() if key != "name"}
            )
        elif first > 1 and name.casefold() not in seated and "from" not in player:
            change.revision.add_player({**player, "name": name, "from": first})
            late.append(name)
        else:
            change.revision.add_player({**player, "name": name})
    if late:
        code = "entered late, from round {round}: {names:some}"
        code = (
            code
            if change.before.plan.is_swiss
            else "entered late, with the missed games still to be played: {names:some}"
        )
        change.notes.append(Message(code, round=first, names=late))
    entered, listed = set(names.values()), {entrant.name for entrant in plan.players}
    for pair in look_alikes(entered | listed):
        if len(listed.intersection(pair)) == 1 and not entered.issuperset(pair):
            code = "{name:quoted} and {other:quoted} are now two players; if they are one, rename one to the other"
            change.notes.append(Message(code, name=pair[0], other=pair[1]))
    _apply_new_attendance(change, plan)


def add_player(change: EventChange, player: Player) -> None:
    name = plain_name(str(player.get("name") or ""))
    owner = change.revision.plan().entrant(name)
    if owner and owner.name.casefold() == name.casefold():
        raise AbandekitError(f"{owner.name} is on the list already")
    release_old_spelling(change, name)
    enter_players(change, [player])


def release_old_spelling(change: EventChange, name: str) -> None:
    """Take a name off another player's other spellings, such as one kept from a renaming, so that it can be given anew."""
    owner = change.revision.plan().entrant(name)
    if not owner or owner.name.casefold() == name.casefold():
        return
    if name.casefold() in map(str.casefold, written_names(change.records)):
        raise AbandekitError(
            f"{quoted(name)} is another spelling of {owner.name}, and games use it; rename it there first"
        )
    others = [own for own in owner.spellings if own.casefold() != name.casefold()]
    change.revision.change_player(owner.name, {"also": others})


def change_player(change: EventChange, name: str, values: Player) -> None:
    """Set keys of a player's entry. An empty value removes its key."""
    plan = change.revision.plan()
    change.revision.change_player(change.listed(name).name, values)
    _apply_new_attendance(change, plan)


def remove_player(change: EventChange, name: str) -> None:
    entrant = change.listed(name)
    if any(entrant.name in table.pair and table.records for table in change.before.all_tables):
        raise AbandekitError(
            f"{entrant.name} has been paired; withdraw the player, or take back the round first"
        )
    change.revision.remove_player(entrant.name)


def withdraw(change: EventChange, name: str) -> None:
    """Withdraw a player from every game that the player has not played yet."""
    entrant, event = change.listed(name), change.before
    own = [table for table in event.all_tables if entrant.name in table.pair and table.state != "unpaired"]
    unplayed = [table.round_number for table in own if table.main.is_blank]
    if event.plan.is_swiss:
        last = max((table.round_number for table in own if not table.is_coming), default=0)
        for table in (
            table for table in own if table.bye not in (None, "allotted") and table.round_number > last
        ):
            change.remove(table)
    else:
        unplayed += [
            game.round for game in event.schedule if entrant.name in (game.black.name, game.white.name)
        ]
        last = min(unplayed, default=event.last_round + 1) - 1
    last = last if last >= entrant.first else 0
    change_player(change, name, {"until": last})
    change.notes.append(f"{entrant.name} withdraws" + (f" after round {last}" if last else ""))
    if event.plan.is_swiss and unplayed:
        change.notes.append(
            f"{entrant.name} is paired in round {unplayed[-1]} already: enter the forfeit, or take the round back."
            " If the game is played after all, enter its result and withdraw the player again"
        )


def set_attendance(change: EventChange, name: str, round: int, key: str | None) -> None:
    """List a round under a player's key `absent` or `half-point`. With None, the player is to play that round.

    A bye that the player was given in that round goes, unless pairing allotted it.
    """
    entrant = change.listed(name)
    for table in change.before.of_round(round):
        if entrant.name in table.pair and table.bye in ("requested", "granted", "absent"):
            change.remove(table)
    missed = {"absent": {*entrant.absent}, "half-point": {*entrant.half_point}}
    values: dict[str, Any] = {}
    if key != "absent" and round < entrant.first and change.before.plan.is_swiss:
        missed["absent"].update(range(round, entrant.first) if key else ())
        values["from"] = round if round > 1 else None
    for own, rounds in missed.items():
        values[own] = sorted(rounds | {round} if own == key else rounds - {round})
    change_player(change, name, values)


def _apply_new_attendance(change: EventChange, earlier: Plan) -> None:
    """Check the rounds that players newly miss, and reopen the games that were forfeited for an absence that is gone."""
    plan, event = change.revision.plan(), change.before
    for entrant in plan.players:
        _check_rounds(
            change, plan, entrant, earlier.entrant(entrant.name) or Entrant(entrant.name, first=entrant.first)
        )
    for table in event.tables if not event.plan.is_swiss else ():
        if table.main.kind == "forfeit" and not table.number and len(table.pair) == 2:
            game = table.round_number, table.players["White"], table.players["Black"]
            if forfeit_result(earlier, *game) == table.result != (result := forfeit_result(plan, *game)):
                for record in table.records:
                    change.set_tags(
                        record, {"Result": result or "*", "Termination": "forfeit" if result else None}
                    )


def _check_rounds(change: EventChange, plan: Plan, entrant: Entrant, earlier: Entrant) -> None:
    event = change.before
    half_point = set(entrant.half_point) - set(earlier.half_point)
    numbers = {
        *(set(entrant.absent) - set(earlier.absent)),
        *half_point,
        *({entrant.first} - {earlier.first}),
    }
    rounds = plan.rounds or (event.planned_rounds if plan.system == event.plan.system else 0)
    if 0 < rounds < max(numbers, default=0):
        raise AbandekitError(
            f"there is no round {max(numbers)} for {entrant.name}: the event has {rounds} rounds"
        )
    if half_point and plan.system not in ("", "swiss"):
        raise AbandekitError("a round robin has no half-point byes; postpone the game, or state an absence")
    for number in half_point:
        if entrant.is_away(number):
            raise AbandekitError(
                f"{entrant.name} is absent from round {number} or has withdrawn, and gets no half point there"
            )
        tables = (table for table in event.of_round(number) if table.records and not change.removes(table))
        if any(entrant.name in table.pair for table in tables):
            raise AbandekitError(
                f"{entrant.name} is paired in round {number} already; to undo that pairing, give the bye in the round itself"
            )
