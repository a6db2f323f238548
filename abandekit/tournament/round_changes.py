"""Correcting a round: a result, a seat, a bye, or the whole pairing."""

from typing import cast

from abandekit.formats.plan import MOST_ROUNDS
from abandekit.notation.results import reversed_result
from abandekit.records.record import Record, pairing
from abandekit.records.rounds import Round
from abandekit.support.errors import AbandekitError, choice
from abandekit.tournament.change import EventChange, entrant_called
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.player_changes import set_attendance
from abandekit.tournament.round_files import bye_row, forfeit_result, pairing_row
from abandekit.tournament.state import EventState
from abandekit.tournament.table import ByeKind, Table, deciding_records
from abandekit.validation.report import first_error, validate

_ATTENDANCE_KEYS = {"requested": "half-point", "absent": "absent"}


def _player(event: EventState, name: str) -> str:
    return entrant_called(event.plan, name).name


def _seat_of(event: EventState, round: Round | int, name: str) -> Table | None:
    tables = [table for table in event.of_round(round) if name in table.pair]
    if len(tables) > 1:
        raise AbandekitError(f"{name} has several games in that round; correct the right one in its own file")
    return next(iter(tables), None)


def find_game(event: EventState, round: int | str, table: int | str) -> Table:
    """A round's game by the number of its table, or by the name of one of its players."""
    if any(str(own.round) == str(round).strip() and not event.of_round(own.round) for own in event.schedule):
        raise AbandekitError(f"round {round} is not paired yet; to play games early, pair all rounds first")
    chosen = event.find_round(round)
    games = [own for own in event.of_round(chosen) if own.kind != "bye"]
    numbered = [own for own in games if own.number == str(table).strip()]
    if len(numbered) == 1:
        return numbered[0]
    if str(table).strip().isdecimal() and not event.plan.entrant(str(table)):
        raise AbandekitError(
            f"{str(chosen).lower()} has no table with the number {table}, or has several; name one of its players instead"
        )
    game = _seat_of(event, chosen, name := _player(event, str(table)))
    if not game or game.kind == "bye":
        raise AbandekitError(f"{name} has no game in {str(chosen).lower()}")
    return game


def set_result(
    change: EventChange, game: Table, result: str, score: str | None = None, ruling: str | None = None
) -> str:
    """Give a game its result, or with `*` take the result back. Result and score name White first, as paired.

    Records without moves follow the new result. A sheet with moves that says otherwise needs a `ruling`.
    Returns a line that says how the game now stands.
    """
    said, players = (
        Record().with_tags(Result=result.strip() or "?", Score=score or None).tags,
        game.paired_players,
    )
    report = validate(Record(said))
    if not report.valid and not (ruling and first_error(report).code == "result-mismatch"):
        raise AbandekitError(f"{first_error(report).message}; a result and a score name White first")
    # The same result again keeps the score and the ruling that it has.
    for earlier in (own for own in deciding_records(game) if own.result_for(players) == said["Result"]):
        ruling = ruling or (earlier.record.tags["Ruling"] if earlier.is_ruled else None)
        if "Termination" not in said and not earlier.record.plies and (known := earlier.score_for(players)):
            said.setdefault("Score", str(known))
    rows = [own for own in game.sources if not own.record.plies and (own is game.pairing or not own.is_blank)]
    targets = rows or [game.main]
    for target in targets:
        tags = _tags_for(target, players, said, ruling)
        report = validate(change.set_tags(target.record, tags))
        if not report.valid and not target.report.valid:
            raise AbandekitError(f"{target.name} has an error; mend it, or give the reason for a ruling")
        if not report.valid or report.result != tags["Result"]:
            raise _needs_a_ruling(target)
    for sheet in game.sources:
        if sheet not in targets and sheet.gives_a_result and sheet.result_for(players) != said["Result"]:
            if not ruling or said["Result"] == "*":
                raise _needs_a_ruling(sheet)
            if sheet.is_ruled:
                change.set_tags(sheet.record, {"Ruling": None})
    after = next(
        own for own in change.state().all_tables if (own.round_tag, own.pair) == (game.round_tag, game.pair)
    )
    if said["Result"] == "*" and after.state == "forfeit":
        change.notes.append("the game is forfeited because a player is listed as absent or withdrawn")
    if after.score and score and after.players == players and said["Score"] != str(after.score):
        change.notes.append(f"the score of the complete sheet counts, which is {after.score}")
    outcome = "to be played" if after.is_coming else f"{after.result} {after.score or ''}".strip()
    return f"{after.round or 'Game'}, {pairing(after.shown)}: {outcome}{', by forfeit' if after.state == 'forfeit' else ''}"


def _tags_for(
    target: EventRecord, players: dict[str, str], said: dict[str, str], ruling: str | None
) -> dict[str, object]:
    result, score = said["Result"], said.get("Score")
    if target.is_reversed(players):
        result = reversed_result(result)
        score = score and ":".join(reversed(score.split(":")))
    tags: dict[str, object] = {"Result": result, "Ruling": ruling or None}
    if score or not target.record.plies:
        tags["Score"] = score
    if "Termination" in said or target.kind == "forfeit" or (result == "*" and not target.record.plies):
        tags["Termination"] = said.get("Termination")
    elif target.record.plies and not target.report.finished and not target.record.tags.get("Termination"):
        tags["Termination"] = "unrecorded" if result != "*" else None
    return tags


def _needs_a_ruling(sheet: EventRecord) -> AbandekitError:
    return AbandekitError(
        f"{sheet.name} has moves, and ends {sheet.report.result} at {sheet.report.score}. Correct it, or make a ruling",
        "give the ruling's reason with {ruling}",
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


def _admit_to_round(change: EventChange, round: int, name: str) -> None:
    """Make the list say that a player who is given a seat plays that round."""
    entrant = change.revision.plan().entrant(name)
    if entrant and change.before.plan.is_swiss and not entrant.is_expected(round):
        set_attendance(change, name, round, None)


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
            _admit_to_round(change, number, own)


def add_game(change: EventChange, round: int | str, white: str, black: str) -> None:
    """Pair two players who have no game in a round, such as a late entrant and the player with the bye."""
    event, number = change.before, _paired_round(change, round)
    names = [_player(event, own) for own in (white, black)]
    if names[0] == names[1]:
        raise AbandekitError("name two different players")
    for name in names:
        if (table := _open_seat(change, number, name)) and not table.bye:
            raise AbandekitError(f"{name} has a game in round {number} already; exchange two seats instead")
        if table:
            change.remove(table)
        _admit_to_round(change, number, name)
    numbers = (int(own.number) for own in event.of_round(number) if own.number.isdecimal())
    change.put(pairing_row(event.plan, number, names[0], names[1], str(max(numbers, default=0) + 1)))


def set_bye(change: EventChange, round: int | str, name: str, kind: str) -> None:
    """Give a player a bye of some kind in a round, in place of any bye there. The kind `none` takes the bye away.

    In a Swiss, the bye also takes the place of a game that has not been played.
    """
    event, name = change.before, _player(change.before, name)
    kind = choice("the kind of bye", kind, "requested", "granted", "absent", "allotted", "none")
    number = int(round) if str(round).strip().isdecimal() else 0
    if not 0 < number <= (event.planned_rounds or MOST_ROUNDS):
        raise AbandekitError(f"the event has no round {round}")
    is_swiss = change.revision.plan().system in ("", "swiss")
    if not is_swiss and kind not in ("absent", "none"):
        raise AbandekitError("a round robin has no byes with points; postpone the game, or state an absence")
    if kind == "allotted" and number > event.last_round:
        raise AbandekitError(
            f"round {number} is not paired yet, and pairing allots its bye; grant a bye instead"
        )
    table = _seat_of(event, number, name)
    if table and not table.bye and is_swiss and kind != "none":
        _open_seat(change, number, name)
        change.notes.append(
            f"{min(table.pair - {name})} now has no game in round {number}; give a bye, or another opponent"
        )
    if table and (table.bye or (is_swiss and kind != "none")):
        change.remove(table)
    key = None
    if change.revision.lists(name):
        key = _ATTENDANCE_KEYS.get(kind)
        set_attendance(change, name, number, key)
    if kind != "none" and not key:
        change.put(bye_row(event.plan, number, name, cast(ByeKind, kind)))


def take_back_round(change: EventChange) -> int:
    """Remove the pairings of the last round that is paired, and return its number. Byes that were asked for stay."""
    event, number = change.before, last_round_to_take_back(change.before)
    if not number:
        raise AbandekitError("no round is paired, so there is none to take back")
    for table in (table for table in event.all_tables if table.round_number == number and table.records):
        players = [table.players.get(side, "") for side in ("White", "Black")]
        is_for_absence = (
            table.main.kind == "forfeit" and not table.number and forfeit_result(event.plan, number, *players)
        )
        if table.main.is_blank or is_for_absence or table.bye in ("allotted", "rest"):
            change.remove(table)
        elif not table.bye:
            raise AbandekitError(
                f"round {number} cannot be taken back, as it has a result or a sheet: {table.main.name}"
            )
    is_unpaired = not change.state().last_round
    for entrant in change.revision.plan().players:
        if is_unpaired:
            # Round 1 is seeded anew, by the ratings as they are then.
            change.revision.change_player(entrant.name, {"number": None})
        if entrant.first == number + 1 and (event.plan.is_swiss or is_unpaired):
            change.revision.change_player(entrant.name, {"from": number if number > 1 else None})
            change.notes.append(f"{entrant.name}, who entered too late for round {number}, now plays it")
    return number


def last_round_to_take_back(event: EventState) -> int:
    """In a round robin, a game that was played early does not make its round the last that is paired."""
    listed = max((table.round_number for table in event.tables if table.pairing and table.number), default=0)
    has_whole_rounds = event.plan.is_swiss or not event.schedule
    return event.last_round if has_whole_rounds or not listed else listed
