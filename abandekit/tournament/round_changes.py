"""Correcting a round: a result, a seat, a bye, or the whole pairing."""

from typing import get_args

from abandekit.records.record import Record, pairing
from abandekit.records.rounds import Round
from abandekit.support.errors import AbandekitError, choice
from abandekit.tournament.change import EventChange, no_such_player
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.player_changes import change_player, set_attendance
from abandekit.tournament.round_files import bye_row, bye_tags, forfeit_result, pairing_row
from abandekit.tournament.state import EventState
from abandekit.tournament.table import ByeKind, Table
from abandekit.validation.report import first_error, validate

_ATTENDANCE_KEYS = {"requested": "half-point", "absent": "absent"}


def _player(event: EventState, name: str) -> str:
    if entrant := event.plan.entrant(name):
        return entrant.name
    raise no_such_player(name, [own.name for own in event.plan.players])


def _seat_of(event: EventState, round: Round | int, name: str) -> Table | None:
    tables = [table for table in event.of_round(round) if name in table.pair]
    if len(tables) > 1:
        raise AbandekitError(f"{name} has several games in that round; correct the right one in its own file")
    return next(iter(tables), None)


def find_game(event: EventState, round: int | str, table: int | str) -> Table:
    """A round's game by the number of its table, or by the name of one of its players."""
    chosen = event.find_round(round)
    games = [own for own in event.of_round(chosen) if own.kind != "bye"]
    numbered = [own for own in games if own.number == str(table).strip()]
    if len(numbered) == 1:
        return numbered[0]
    if str(table).strip().isdecimal() and not event.plan.entrant(str(table)):
        raise AbandekitError(
            f"{str(chosen).lower()} has no single table {table}; name one of its players instead"
        )
    game = _seat_of(event, chosen, name := _player(event, str(table)))
    if not game or game.kind == "bye":
        raise AbandekitError(f"{name} has no game in {str(chosen).lower()}")
    return game


def set_result(
    change: EventChange, game: Table, result: str, score: str | None = None, ruling: str | None = None
) -> str:
    """Give a game its result, or with `*` take the result back. Result and score name White first.

    Records without moves follow the new result. A sheet with moves that says otherwise needs a `ruling`.
    Returns a line that says how the game now stands.
    """
    said = Record().with_tags(Result=result, Score=score or None).tags
    if not (report := validate(Record(said))).valid and not ruling:
        raise AbandekitError(f"{first_error(report).message}; a result and a score name White first")
    if said["Result"] == game.result and "Termination" not in said and game.state == "played" and not score:
        # The same result again keeps the score that is known.
        said |= {"Score": str(game.score)} if game.score else {}
    rows = [own for own in game.sources if not own.record.plies and (own is game.pairing or not own.is_blank)]
    targets = rows or [game.main]
    for target in targets:
        edited = change.set_tags(target.record, _tags_for(target, game, said, ruling))
        if (report := validate(edited)).valid and (
            ruling or not edited.plies or report.result == said["Result"]
        ):
            continue
        if report.valid or target.report.valid:
            raise _needs_a_ruling(target, game)
        raise AbandekitError(f"{target.name} has an error; mend it, or give the reason for a ruling")
    for sheet in game.sources:
        if sheet not in targets and sheet.gives_a_result and sheet.result_for(game.players) != said["Result"]:
            if not ruling or said["Result"] == "*":
                raise _needs_a_ruling(sheet, game)
            if sheet.is_ruled:
                change.set_tags(sheet.record, {"Ruling": None})
    after = next(
        own for own in change.state().all_tables if (own.round_tag, own.pair) == (game.round_tag, game.pair)
    )
    if after.score and said.get("Score") not in (None, str(after.score)):
        change.notes.append(f"the score of the complete sheet counts, which is {after.score}")
    outcome = (
        "to be played"
        if after.is_coming
        else " ".join([after.result, *([str(after.score)] if after.score else [])])
    )
    return f"{after.round or 'Game'}, {pairing(after.shown)}: {outcome}{', by forfeit' if after.state == 'forfeit' else ''}"


def _tags_for(
    target: EventRecord, game: Table, said: dict[str, str], ruling: str | None
) -> dict[str, object]:
    result, score = said["Result"], said.get("Score")
    if target.is_reversed(game.players):
        result = {"1-0": "0-1", "0-1": "1-0"}.get(result, result)
        score = score and ":".join(reversed(score.split(":")))
    stands = result == target.report.result
    tags: dict[str, object] = {
        "Result": result,
        "Ruling": ruling or (target.record.tags.get("Ruling") if stands else None),
    }
    if score or not target.record.plies:
        tags["Score"] = score
    if "Termination" in said or target.kind == "forfeit" or (result == "*" and not target.record.plies):
        tags["Termination"] = said.get("Termination")
    elif target.record.plies and not target.report.finished and not target.record.tags.get("Termination"):
        tags["Termination"] = "unrecorded" if result != "*" else None
    return tags


def _needs_a_ruling(sheet: EventRecord, game: Table) -> AbandekitError:
    return AbandekitError(
        f"the moves of {sheet.name} give {sheet.result_for(game.players)}, or another score;"
        " correct that sheet, or give the reason for a ruling that overrules it"
    )


def _open_seat(change: EventChange, round: int, name: str) -> Table | None:
    """A player's table if it can still be changed, or None if the player has none in the round."""
    table = _seat_of(change.before, round, name)
    if table and table.bye not in (None, "allotted", "rest"):
        raise AbandekitError(
            f"{name} has a bye in round {round} that was not allotted; take that bye away first"
        )
    if table and not table.bye and not table.main.is_blank:
        raise AbandekitError(f"{name} has played round {round}; take the result back first")
    return table


def _paired_round(change: EventChange, round: int | str) -> int:
    chosen = change.before.find_round(round)
    if chosen.name or all(table.kind == "bye" for table in change.before.of_round(chosen)):
        raise AbandekitError(f"{str(chosen).lower()} is not paired by numbered tables")
    return chosen.number


def _expect(change: EventChange, round: int, name: str) -> None:
    """Have the list expect a player who is given a seat."""
    entrant = change.revision.plan().entrant(name)
    if entrant and change.before.plan.is_swiss and not entrant.is_expected(round) and round <= entrant.last:
        missed = {*entrant.absent, *range(round, entrant.first)} - {round}
        first = min(entrant.first, round)
        change_player(change, name, {"from": first if first > 1 else None, "absent": sorted(missed)})


def exchange_seats(change: EventChange, round: int | str, name: str, other: str) -> None:
    """Let two players change places in a round. Two opponents change colours."""
    number, names = _paired_round(change, round), [_player(change.before, own) for own in (name, other)]
    places = dict(zip(names, reversed(names), strict=True))
    tables = dict.fromkeys(filter(None, (_open_seat(change, number, own) for own in names)))
    if names[0] == names[1] or not tables:
        raise AbandekitError("name two different players, of whom at least one is paired in that round")
    for source in (source for table in tables for source in table.sources):
        change.set_tags(
            source.record, {side: places[own] for side, own in source.players.items() if own in places}
        )
    for own in names:
        if _seat_of(change.before, number, places[own]):
            _expect(change, number, own)


def add_game(change: EventChange, round: int | str, white: str, black: str) -> None:
    """Pair two players who have no game in a round, such as a late entrant and the player with the bye."""
    event, number = change.before, _paired_round(change, round)
    names = [_player(event, own) for own in (white, black)]
    if names[0] == names[1]:
        raise AbandekitError("name two different players")
    for name in names:
        if (table := _open_seat(change, number, name)) and not table.bye:
            raise AbandekitError(f"{name} has a game in round {number} already; exchange two seats instead")
        change.removed += table.records if table else []
        _expect(change, number, name)
    numbers = (int(own.number) for own in event.of_round(number) if own.number.isdecimal())
    change.put(pairing_row(event.plan, number, names[0], names[1], str(max(numbers, default=0) + 1)))


def set_bye(change: EventChange, round: int, name: str, kind: str) -> None:
    """Give a player a bye of some kind in a round, in place of any bye there. The kind `none` takes the bye away."""
    event, name = change.before, _player(change.before, name)
    kinds: list[ByeKind] = [own for own in get_args(ByeKind) if own != "rest"]
    kind = choice("the kind of bye", kind, *kinds, "none")
    if not 0 < round <= (event.planned_rounds or event.last_round + 99):
        raise AbandekitError(f"the event has no round {round}")
    if (
        not event.plan.is_swiss
        and event.plan.system == change.revision.plan().system
        and kind not in ("absent", "none")
    ):
        raise AbandekitError("a round robin has no byes with points; postpone the game, or state an absence")
    table = _seat_of(event, round, name)
    if table and not table.bye:
        if event.plan.is_swiss:
            raise AbandekitError(
                f"{name} has a game in round {round}; give that seat to another player first"
            )
        table = None
    rows, new_kind = table.records if table else [], next((own for own in kinds if own == kind), None)
    for row in rows:
        if new_kind:
            change.set_tags(row, bye_tags(event.plan, name, new_kind))
        else:
            change.removed.append(row)
    key = None if rows else _ATTENDANCE_KEYS.get(kind)
    if change.revision.lists(name):
        set_attendance(change, name, round, key)
    if new_kind and not rows and not (key and change.revision.lists(name)):
        change.put(bye_row(event.plan, round, name, new_kind))


def take_back_round(change: EventChange) -> int:
    """Remove the pairings of the last round that is paired, and return its number. Byes that were asked for stay."""
    event, number = change.before, change.before.last_round
    if not number:
        raise AbandekitError("no round is paired, so there is none to take back")
    for table in (table for table in event.all_tables if table.round_number == number and table.records):
        players = [table.players.get(side, "") for side in ("White", "Black")]
        is_for_absence = (
            table.main.kind == "forfeit" and not table.number and forfeit_result(event.plan, number, *players)
        )
        if table.main.is_blank or is_for_absence or table.bye in ("allotted", "rest"):
            change.removed += table.records
        elif not table.bye:
            raise AbandekitError(
                f"round {number} cannot be taken back, as it has a result or a sheet: {table.main.name}"
            )
    if not change.state().last_round:
        # Round 1 is seeded anew, by the ratings as they are then.
        for entrant in change.revision.plan().players:
            change.revision.change_player(
                entrant.name, {"number": None} | ({"from": None} if entrant.first == 2 else {})
            )
    else:
        for entrant in change.revision.plan().players:
            if entrant.first == number + 1 and event.plan.is_swiss:
                change.notes.append(f"{entrant.name} still plays only from round {entrant.first}")
    return number
