"""Finds things in an event that the director should check, such as a rematch or a missing scoresheet.

A warning never changes the standings. The commands, the library and the workbench all show the same text, so a
warning names no option of a command and no key of event.yaml.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from abandekit.records.identity import LONGEST_OPENING, MIN_IDENTIFYING_PLIES
from abandekit.records.rounds import Round, is_final
from abandekit.support.wording import abridged, counted, listed
from abandekit.tournament.round_robin import count_cycles, rounds_for
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table, deciding_records, players_by_round


class MissingRecords(NamedTuple):
    """The players who were expected to play in a round, but have no record in that round."""

    round: int
    names: list[str]


def warnings_about(event: EventState, missing: list[MissingRecords] | None = None) -> list[str]:
    """Return all the warnings about an event. `missing` is the result of `find_missing_records`, if the caller has it."""
    return [
        *event.guess.warnings,
        *_check_pairings(event),
        *_check_attendance(event),
        *_check_byes(event),
        *_check_round_numbers(event),
        *_check_games(event),
        *(
            describe_missing_records(records, event)
            for records in (find_missing_records(event) if missing is None else missing)
        ),
        *_check_rematches(event),
    ]


def _tables_in_real_rounds(event: EventState) -> list[Table]:
    """Return the tables that count or will count, in the groups whose players have one game in each round."""
    names = {name for group in event.groups if group.has_real_rounds for name in group.players}
    return [
        table for table in event.tables if table.round and not table.needs_correction and table.pair <= names
    ]


def _check_pairings(event: EventState) -> Iterator[str]:
    """Warn of a player with several tables in one round, and of a game that was played with exchanged colours."""
    by_player_and_round: dict[tuple[str, Round | None], list[Table]] = defaultdict(list)
    for table in _tables_in_real_rounds(event):
        for name in table.players.values():
            by_player_and_round[name, table.round].append(table)
    for (name, round), tables in by_player_and_round.items():
        if round and len(tables) > 1 and not _is_one_match(tables):
            often = "twice" if len(tables) == 2 else f"{len(tables)} times"
            verb = "is paired" if any(table.is_coming for table in tables) else "plays"
            yield f"{name} {verb} {often} in {round.name or f'round {round.number}'}"
    for table in event.past_tables:
        if table.pairing and table.pairing.is_reversed(table.players):
            yield f"{table.pairing.name} was played with the colours the other way round; check that the right player won"


def _is_one_match(tables: list[Table]) -> bool:
    """Return whether these are games of the same two players, with different colours or numbers such as 3.1 and 3.2."""
    distinct = {(table.players.get("White"), table.round_tag.game) for table in tables}
    is_one_pair = len({table.pair for table in tables}) == 1 and tables[0].kind != "bye"
    return is_one_pair and len(distinct) == len(tables)


def _check_attendance(event: EventState) -> Iterator[str]:
    """Warn of a game or a bye in a round in which, according to the plan, the player does not play.

    A round robin is not checked, because its games are often played out of order.
    """
    for table in event.tables if event.plan.is_swiss else ():
        number = table.round_number
        for entrant in filter(None, map(event.plan.entrant, table.players.values())):
            if not (number and entrant.is_listed):
                continue
            if table.state in ("played", "to-be-played") and not entrant.is_expected(number):
                yield f"{entrant.name} has a game in round {number}, but is listed as not playing then"
            elif table.bye and table.bye_points and entrant.is_away(number):
                yield f"{entrant.name} has a bye with points in round {number}, but is listed as not playing then"


def _check_byes(event: EventState) -> Iterator[str]:
    """Warn of an allotted bye with the wrong points, of several in one round, and of requested byes in a round robin."""
    plan = event.plan
    allotted = [table for table in event.tables if table.bye == "allotted"]
    for bye in (bye for bye in allotted if bye.bye_points != plan.bye):
        yield f"{bye.main.name} is an allotted bye worth {bye.bye_points:g}, but this event's bye is worth {plan.bye:g}"
    for number, count in Counter(bye.round_number for bye in allotted).items():
        if count > 1:
            yield f"round {number} has {count} allotted byes; two of these players could play each other instead"
    if not plan.is_swiss and (names := [entrant.name for entrant in plan.players if entrant.half_point]):
        yield f"a round robin has no half-point byes, so the byes requested by {abridged(names)} do not count"


def _check_round_numbers(event: EventState) -> Iterator[str]:
    """Warn if the stated number of rounds does not suit the games or the players, or if a round is skipped."""
    plan = event.plan
    players = sum(entrant.is_listed for entrant in plan.players)
    scheduled = {fixture.round for fixture in event.schedule}
    needed = max([0, *scheduled, *(game.round_number for game in event.pending)])
    if 0 < plan.rounds < event.last_round:
        yield f"there are games of round {event.last_round}, but the event has {counted(plan.rounds, 'round')}"
    elif 0 < plan.rounds < needed:
        yield f"the event has {counted(plan.rounds, 'round')}, but its {players} players need {needed} to all meet"
    elif plan.is_swiss and players > 1 and plan.rounds > (most := rounds_for(players, plan.system)):
        yield f"round {most + 1} cannot be paired: {players} players have all met after {counted(most, 'round')} of a Swiss"
    if event.has_real_rounds:
        played = sorted({table.round_number for table in event.past_tables if table.round_number})
        known = {table.round_number for table in event.tables} | scheduled
        for earlier, later in pairwise(played):
            if later - 1 not in known:
                yield f"round {later} follows round {earlier}: scoresheets are missing, or a Round tag is mistyped"


def _check_games(event: EventState) -> Iterator[str]:
    """Warn of tables that count, but whose records look wrong."""
    by_opening: dict[tuple[str, tuple[str, ...]], Table] = {}
    for table in event.counted:
        main = table.main
        if len(main.identity.moves) >= MIN_IDENTIFYING_PLIES:
            # A second scoresheet with a wrong round, name or colour becomes a separate table. Its opening gives it
            # away, because one of its players then has two games that begin with the same moves.
            opening = main.identity.moves[:LONGEST_OPENING]
            firsts = [by_opening.setdefault((name, opening), table) for name in table.players.values()]
            if twin := next((first for first in firsts if first is not table), None):
                yield (
                    f"{twin.main.name} and {main.name} both count, but begin with the same moves;"
                    " if they are the same game, correct the round or the names"
                )
        if table.kind == "bye" and table.result in ("1-0", "0-1") and not table.bye_points:
            yield f"{main.name} is a bye, but its result gives the point to the side that has no player"
        codes = [{problem.code for problem in source.report.problems} for source in deciding_records(table)]
        if codes and "unfinished" in set.intersection(*codes):
            yield f"{main.name} counts, but its moves stop before the end of the game and no Termination tag says why"
    without_round = sum(table.round is None for table in event.counted)
    if 0 < without_round < len(event.counted):
        yield f"the round is not given for {counted(without_round, 'game')}"


def find_missing_records(event: EventState) -> Iterator[MissingRecords]:
    """Yield each round in which a scoresheet seems to be lost, with the players who have no record in that round."""
    plan = event.plan
    present = players_by_round(table for table in event.all_tables if table.state != "unpaired")
    # A player's game without a round could belong to any round.
    with_roundless_game = present[0]
    for group in (group for group in event.groups if group.has_real_rounds and not group.is_finals):
        entrants = list(filter(None, map(plan.entrant, group.players)))
        for number in sorted(number for number in present if 0 < number <= event.last_round):
            expected = [entrant.name for entrant in entrants if entrant.is_expected(number)]
            names = [
                name for name in expected if name not in present[number] and name not in with_roundless_game
            ]
            if names and (plan.is_swiss or _lack_a_game(event, names)):
                yield MissingRecords(number, names)


def _lack_a_game(event: EventState, names: list[str]) -> bool:
    """Return whether a game between two of these round-robin players is neither recorded, paired nor scheduled."""
    pairs = [table.pair for table in event.all_tables if table.state != "unpaired"]
    pairs += [frozenset([fixture.black.name, fixture.white.name]) for fixture in event.schedule]
    players = set(names)
    needed = count_cycles(event.plan.system) * len(names) * (len(names) - 1) // 2
    return sum(len(pair) == 2 and pair <= players for pair in pairs) < needed


def describe_missing_records(missing: MissingRecords, event: EventState) -> str:
    """Return the warning about players who have no record in a round."""
    verb = "has" if len(missing.names) == 1 else "have"
    text = (
        f"{abridged(missing.names)} {verb} no record in round {missing.round}, so a scoresheet may be missing"
    )
    advice = "if no scoresheet is missing, enter the absence, late entry or withdrawal in the list of players"
    return f"{text}; {advice}" if event.plan.file else text


def _check_rematches(event: EventState) -> Iterator[str]:
    """Warn of a rematch or a second bye in a Swiss.

    In a round robin, warn of two players who are paired too often, but only while one of their games is unplayed.
    """
    plan = event.plan
    rounds: dict[frozenset[str], set[int]] = defaultdict(set)
    for table in (table for table in _tables_in_real_rounds(event) if table.round_number):
        counts_in_swiss = table.kind == "played" or table.bye in ("allotted", "granted")
        if counts_in_swiss if plan.is_swiss else table.pairing:
            rounds[table.pair].add(table.round_number)
    unplayed = {table.pair for table in event.pending}
    for pair, numbers in rounds.items():
        if len(numbers) > count_cycles(plan.system) and (plan.is_swiss or pair in unplayed):
            who, when = listed(sorted(pair)), listed(map(str, sorted(numbers)))
            if len(pair) == 1:
                yield f"{who} has a bye in rounds {when}, but a Swiss gives nobody a second bye"
            elif plan.is_swiss:
                yield f"{who} meet in rounds {when}, but a Swiss has no rematch"
            else:
                yield f"{who} meet in rounds {when}, which is more often than this round robin allows"


def check_winner_of_final(tables: list[Table], leaders: list[str]) -> Iterator[str]:
    """Warn if the winner of a final is not the only one of the `leaders`, who are the players with rank 1."""
    points: dict[str, float] = defaultdict(float)
    for table in tables:
        if table.round and is_final(table.round) and table.counts:
            for side, name in table.players.items():
                points[name] += table.points(side)
    most = max(points.values(), default=0)
    winners = [name for name in points if points[name] == most]
    if len(winners) == 1 and winners != leaders:
        yield f"{winners[0]} won the final, but does not lead the standings, which add up the points of all rounds"
