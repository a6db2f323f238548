"""Corrects a round of an event: a result, a player's seat, a bye, or the pairings of the whole round.

A table is one game or bye of a round. A game can have several records, such as the row that `pair` wrote and each
player's scoresheet. The functions that take an `EventChange` add their edits to it, and raise AbandekitError if the
correction is not allowed.
"""

from typing import cast

from abandekit.formats.plan import MOST_ROUNDS
from abandekit.notation.results import reversed_result
from abandekit.records.doubts import has_doubts
from abandekit.records.record import Record, players_title
from abandekit.records.rounds import Round
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.notes import note
from abandekit.tournament.change import EventChange, require_entrant
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.player_changes import set_attendance
from abandekit.tournament.round_files import bye_row, forfeit_result, pairing_row
from abandekit.tournament.state import EventState
from abandekit.tournament.table import ByeKind, Table, deciding_records
from abandekit.validation.report import first_error, validate

# The kinds of bye that are stored in a player's entry in event.yaml, with their keys there.
_ATTENDANCE_KEYS = {"requested": "half-point", "absent": "absent"}
# The kinds of bye that the player who is left over gets, in a Swiss and in a round robin.
_BYES_FROM_PAIRING = ("allotted", "rest")


def _listed_name(event: EventState, name: str) -> str:
    return require_entrant(event.plan, name).name


def _table_of(event: EventState, round: Round | int, name: str) -> Table | None:
    """Return a player's game or bye in a round, or None if the player has neither."""
    tables = [table for table in event.of_round(round) if name in table.pair]
    if len(tables) > 1:
        raise AbandekitError(f"{name} has several games in that round; edit the right game in its file")
    return next(iter(tables), None)


def find_game(event: EventState, round: int | str, table: int | str) -> Table:
    """Return a game of a round. `table` is the number of the game's table, or the name of one of its players."""
    unpaired_rounds = {str(game.round) for game in event.schedule if not event.of_round(game.round)}
    if str(round).strip() in unpaired_rounds:
        raise AbandekitError(f"round {round} is not paired yet; to play games early, pair all rounds first")
    chosen, wanted = event.find_round(round), str(table).strip()
    numbered = [game for game in event.of_round(chosen) if game.kind != "bye" and game.number == wanted]
    if len(numbered) == 1:
        return numbered[0]
    if wanted.isdecimal() and not event.plan.entrant(wanted):
        problem = f"{str(chosen).lower()} has {'several tables' if numbered else 'no table'}"
        raise AbandekitError(f"{problem} with the number {table}; give the name of a player instead")
    name = _listed_name(event, wanted)
    game = _table_of(event, chosen, name)
    if not game or game.kind == "bye":
        raise AbandekitError(f"{name} has no game in {str(chosen).lower()}")
    return game


def set_result(
    change: EventChange, game: Table, result: str, score: str | None = None, ruling: str | None = None
) -> str:
    """Set the result of a game, or remove it if `result` is `*`.

    `result` and `score` name White first. White is the player who was paired as White, even if a scoresheet has the
    colours the other way round. The result is written into the game's records that have no moves, or into the
    scoresheet if there is no such record. To overrule a scoresheet whose moves give a different result, give the
    arbiter's reason in `ruling`.

    Return a line for the user, such as `Round 1, Player A vs Player B: 1-0 14:13`.
    """
    players = game.paired_players
    entered = Record().with_tags(Result=result.strip() or "?", Score=score or None).tags
    report = validate(Record(entered))
    if not report.valid and not (ruling and first_error(report).code == "result-mismatch"):
        error = first_error(report)
        hint = (
            "a forfeit is 1F-0F, 0F-1F or 0F-0F"
            if not score
            else "White comes first in a result and in a score"
        )
        raise AbandekitError(f"{error.message}; {hint}")
    # If the game already has this result, its score and its ruling are kept.
    for earlier in deciding_records(game):
        if earlier.result_for(players) == entered["Result"]:
            ruling = ruling or (earlier.record.tags["Ruling"] if earlier.is_ruled else None)
            known_score = None if earlier.record.plies else earlier.score_for(players)
            if known_score and "Termination" not in entered:
                entered.setdefault("Score", str(known_score))
    _write_result(change, game, entered, ruling)

    tables = change.state().all_tables
    after = next(table for table in tables if (table.round_tag, table.pair) == (game.round_tag, game.pair))
    if entered["Result"] == "*" and after.state == "forfeit":
        note("the game is forfeited because a player is listed as absent or withdrawn")
    if after.score and score and after.players == players and entered["Score"] != str(after.score):
        note(f"the score that counts is {after.score}, which comes from the complete scoresheet")
    outcome = "to be played" if after.is_coming else f"{after.result} {after.score or ''}".strip()
    outcome += ", by forfeit" if after.state == "forfeit" else ""
    return f"{after.round or 'Game'}, {players_title(after.shown)}: {outcome}"


def _write_result(change: EventChange, game: Table, entered: dict[str, str], ruling: str | None) -> None:
    """Write the tags `entered` into a game's records. Refuse to contradict a scoresheet without a ruling."""
    players, result = game.paired_players, entered["Result"]
    rows = [source for source in game.sources if not source.record.plies]
    targets = [row for row in rows if row is game.pairing or not row.is_blank] or [game.main]
    for target in targets:
        if has_doubts(target.record):
            raise AbandekitError(f"{target.name} was read from a photo; answer its doubts first")
        tags = _result_tags(target, players, entered, ruling)
        report = validate(change.set_tags(target.record, tags))
        if not report.valid and not target.report.valid:
            raise AbandekitError(f"{target.name} has an error; correct it, or give the reason for a ruling")
        if not report.valid or report.result != tags["Result"]:
            raise _needs_a_ruling(target)
    for scoresheet in game.sources:
        is_overruled = scoresheet.gives_a_result and scoresheet.result_for(players) != result
        if is_overruled and scoresheet not in targets:
            if not ruling or result == "*":
                raise _needs_a_ruling(scoresheet)
            if scoresheet.is_ruled:
                # The new ruling replaces the earlier ruling.
                change.set_tags(scoresheet.record, {"Ruling": None})


def _result_tags(
    target: EventRecord, players: dict[str, str], entered: dict[str, str], ruling: str | None
) -> dict[str, object]:
    """Return the tags that give the record `target` the entered result. The value None removes a tag."""
    result, score, has_moves = entered["Result"], entered.get("Score"), bool(target.record.plies)
    if target.is_reversed(players):
        result = reversed_result(result)
        score = score and ":".join(reversed(score.split(":")))
    tags: dict[str, object] = {"Result": result, "Ruling": ruling or None}
    if score or not has_moves:
        tags["Score"] = score
    if "Termination" in entered or target.kind == "forfeit" or (result == "*" and not has_moves):
        tags["Termination"] = entered.get("Termination")
    elif has_moves and not target.report.finished and not target.record.tags.get("Termination"):
        # Moves that stop before the end of the game can have a result only if the rest is marked as unrecorded.
        tags["Termination"] = "unrecorded" if result != "*" else None
    return tags


def _needs_a_ruling(scoresheet: EventRecord) -> AbandekitError:
    ending = f"ends {scoresheet.report.result} with the score {scoresheet.report.score}"
    message = f"{scoresheet.name} has moves, and {ending}. Correct that record, or overrule it with a ruling"
    return AbandekitError(message, "give the reason for the ruling with {ruling}")


def _changeable_table(change: EventChange, round: int, name: str) -> Table | None:
    """Return a player's game or bye in a round, or None if the player has neither.

    Raise AbandekitError if the game has been played, or if the bye did not come from the pairing.
    """
    table = _table_of(change.before, round, name)
    if table and table.bye and table.bye not in _BYES_FROM_PAIRING:
        raise AbandekitError(f"{name} has a bye in round {round} that was not allotted; remove it first")
    if table and not table.bye and not table.main.is_blank:
        raise AbandekitError(f"{name} has played round {round}; remove the result first")
    return table


def _paired_round(change: EventChange, round: int | str) -> int:
    """Return the number of a round. Raise AbandekitError unless it is a numbered round that has games."""
    chosen = change.before.find_round(round)
    if chosen.name or all(table.kind == "bye" for table in change.before.of_round(chosen)):
        raise AbandekitError(f"{str(chosen).lower()} is not paired yet, or is not a numbered round")
    return chosen.number


def _mark_as_present(change: EventChange, round: int, name: str) -> None:
    """In a Swiss, remove any absence or late entry from event.yaml that would keep a player out of a round."""
    entrant = change.editor.plan().entrant(name)
    if entrant and change.before.plan.is_swiss and not entrant.is_expected(round):
        set_attendance(change, name, round, None)


def players_for_new_game(event: EventState, round: int) -> list[str]:
    """Return the players whom `add_game` can pair in a round: they have no game, and at most a bye from the pairing."""
    tables = [table for table in event.of_round(round) if table.bye not in _BYES_FROM_PAIRING]
    busy = {name for table in tables for name in table.pair}
    remaining = (entrant for entrant in event.plan.players if entrant.is_listed and round <= entrant.last)
    return [entrant.name for entrant in remaining if entrant.name not in busy]


def players_for_exchange(event: EventState, game: Table) -> list[str]:
    """Return the players of other tables, or of none, whom `exchange_seats` can move into a game."""
    unplayed = [table for table in event.of_round(game.round_number) if table.main.is_blank]
    waiting = {name for table in unplayed for name in table.pair}
    return sorted(waiting.union(players_for_new_game(event, game.round_number)) - game.pair)


def players_for_bye(event: EventState, round: int) -> list[str]:
    """Return the players whom `set_bye` can give a bye: they have neither played the round nor withdrawn before it."""
    games = [table for table in event.of_round(round) if not table.bye and not table.main.is_blank]
    played = {name for table in games for name in table.pair}
    remaining = (entrant for entrant in event.plan.players if round <= entrant.last)
    return [entrant.name for entrant in remaining if entrant.name not in played]


def exchange_seats(change: EventChange, round: int | str, name: str, other: str) -> None:
    """Swap two players in the pairings of a round. If they are opponents, they swap colours."""
    number = _paired_round(change, round)
    name, other = _listed_name(change.before, name), _listed_name(change.before, other)
    swapped = {name: other, other: name}
    tables = {player: table for player in swapped if (table := _changeable_table(change, number, player))}
    if name == other or not tables:
        raise AbandekitError("name two different players, of whom at least one is paired in that round")
    for table in dict.fromkeys(tables.values()):
        for source in table.sources:
            tags = {side: swapped[player] for side, player in source.players.items() if player in swapped}
            change.set_tags(source.record, tags)
    for player in tables:
        _mark_as_present(change, number, swapped[player])


def add_game(change: EventChange, round: int | str, white: str, black: str) -> None:
    """Pair two players who have no game in a paired round. If one of them has the bye, the bye is deleted."""
    event, number = change.before, _paired_round(change, round)
    white, black = _listed_name(event, white), _listed_name(event, black)
    if white == black:
        raise AbandekitError("name two different players")
    for name in (white, black):
        if table := _changeable_table(change, number, name):
            if not table.bye:
                raise AbandekitError(f"{name} has a game in round {number}; exchange two players instead")
            change.remove(table)
        _mark_as_present(change, number, name)
    numbers = (int(table.number) for table in event.of_round(number) if table.number.isdecimal())
    change.put(pairing_row(event.plan, number, white, black, str(max(numbers, default=0) + 1)))


def set_bye(change: EventChange, round: int | str, name: str, kind: str) -> None:
    """Give a player a bye in a round, or remove the player's bye if `kind` is `none`.

    The bye replaces any earlier bye of the player in that round. In a Swiss it also replaces an unplayed game.
    A listed player's `requested` or `absent` bye is stored in event.yaml. Any other bye becomes a row in a CSV file.
    """
    event, name = change.before, _listed_name(change.before, name)
    kind = choice("the kind of bye", kind, "requested", "granted", "absent", "allotted", "none")
    number = int(round) if str(round).strip().isdecimal() else 0
    if not 0 < number <= (event.planned_rounds or MOST_ROUNDS):
        raise AbandekitError(f"the event has no round {round}")
    is_swiss = change.editor.plan().system in ("", "swiss")
    if not is_swiss and kind not in ("absent", "none"):
        raise AbandekitError("a round robin has no byes with points; postpone the game, or enter an absence")
    if kind == "allotted" and number > event.last_round:
        raise AbandekitError(f"no bye can be allotted before round {number} is paired; grant a bye instead")
    table = _table_of(event, number, name)
    if table and table.bye:
        change.remove(table)
    elif table and is_swiss and kind != "none":
        _changeable_table(change, number, name)
        change.remove(table)
        opponent = min(table.pair - {name})
        note(f"{opponent} now has no game in round {number}; give that player a bye or another opponent")
    key = _ATTENDANCE_KEYS.get(kind) if change.editor.lists(name) else None
    if change.editor.lists(name):
        set_attendance(change, name, number, key)
    if kind != "none" and not key:
        change.put(bye_row(event.plan, number, name, cast(ByeKind, kind)))


def take_back_round(change: EventChange) -> int:
    """Delete the pairings of the last paired round, and return the round's number.

    Byes that the director gave are kept. A player who entered just too late for the round will now play it.
    """
    event, number = change.before, last_round_to_take_back(change.before)
    if not number:
        raise AbandekitError("no round is paired, so there is none to take back")
    for table in (table for table in event.all_tables if table.round_number == number and table.records):
        players = table.players.get("White", ""), table.players.get("Black", "")
        # In a round robin, pairing writes an absent player's game as a forfeit without a table number.
        is_unnumbered_forfeit = table.main.kind == "forfeit" and not table.number
        is_forfeit_from_pairing = is_unnumbered_forfeit and forfeit_result(event.plan, number, *players)
        if table.main.is_blank or is_forfeit_from_pairing or table.bye in _BYES_FROM_PAIRING:
            change.remove(table)
        elif not table.bye:
            reason = f"it has a result or a scoresheet: {table.main.name}"
            raise AbandekitError(f"round {number} cannot be taken back, because {reason}")
    nothing_is_paired = not change.state().last_round
    for entrant in change.editor.plan().players:
        if nothing_is_paired:
            # When round 1 is paired again, the players are numbered by the ratings that they have then.
            change.editor.change_player(entrant.name, {"number": None})
        if entrant.first == number + 1 and (event.plan.is_swiss or nothing_is_paired):
            change.editor.change_player(entrant.name, {"from": number if number > 1 else None})
            note(f"{entrant.name}, who entered too late for round {number}, now plays that round")
    return number


def last_round_to_take_back(event: EventState) -> int:
    """Return the number of the round that `take_back_round` would delete, or 0 if no round is paired.

    In a round robin, two players may play a game before its round is paired. Such a round does not count as paired.
    """
    if event.plan.is_swiss or not event.schedule:
        return event.last_round
    paired = (table.round_number for table in event.tables if table.pairing and table.number)
    return max(paired, default=0) or event.last_round
