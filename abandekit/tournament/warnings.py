"""What about an event should worry its director."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from abandekit.records.identity import LONGEST_OPENING, TELLING_PLIES
from abandekit.records.rounds import Round, is_final
from abandekit.support.wording import Message
from abandekit.tournament.round_robin import cycles_of, rounds_for
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table, deciding_records, seated_by_round


class Gap(NamedTuple):
    """Players who should have a record in a round, and have none."""

    round: int
    names: list[str]


def warnings_about(event: EventState) -> list[str]:
    return [
        *event.guess_warnings,
        *_about_seats(event),
        *_about_attendance(event),
        *_about_rounds(event),
        *_about_games(event),
        *(gap_warning(gap, event) for gap in gaps(event)),
        *_about_rematches(event),
    ]


def _with_true_rounds(event: EventState) -> list[Table]:
    """The tables that count or will count, of those players who sit down once a round."""
    names = {name for group in event.groups if group.has_true_rounds for name in group.players}
    return [own for own in event.tables if own.round and not own.needs_mending and own.pair <= names]


def _about_seats(event: EventState) -> Iterator[str]:
    seats: dict[tuple[str, Round | None], list[Table]] = defaultdict(list)
    for table in _with_true_rounds(event):
        for name in table.players.values():
            seats[name, table.round].append(table)
    for (name, round), tables in seats.items():
        if round and not _is_one_match(tables):
            often = "twice" if len(tables) == 2 else f"{len(tables)} times"
            verb = "is paired" if any(table.is_coming for table in tables) else "plays"
            yield f"{name} {verb} {often} in {round.name or f'round {round.number}'}"
    for table in event.games:
        if table.pairing and table.pairing.is_reversed(table.players):
            code = "{game} was played with the colours the other way round; check that its result is the right way round"
            yield Message(code, game=table.pairing.name)


def _is_one_match(tables: list[Table]) -> bool:
    """Whether these are games of one pair, told apart by their colours or by numbers such as 3.1 and 3.2."""
    distinct = {(table.players.get("White"), table.round_tag.game) for table in tables}
    is_one_pair = len({table.pair for table in tables}) == 1 and tables[0].kind != "bye"
    return len(tables) == 1 or (is_one_pair and len(distinct) == len(tables))


def _about_attendance(event: EventState) -> Iterator[str]:
    plan = event.plan
    for table in event.tables:
        number = table.round_number
        for entrant in filter(None, map(plan.entrant, table.players.values())):
            if not (number and entrant.is_listed and plan.is_swiss):
                # In a round robin, games are played out of their order.
                continue
            if table.state in ("played", "to-be-played") and not entrant.is_expected(number):
                yield f"{entrant.name} has a game in round {number}, but is listed as not playing then"
            elif table.bye and table.points(*table.players) and entrant.is_away(number):
                yield f"{entrant.name} has a bye with points in round {number}, but is listed as not playing then"
        if table.bye == "allotted" and (points := table.points(*table.players)) != plan.bye:
            yield f"{table.main.name} is an allotted bye with {points:g} points, but the event gives {plan.bye:g}"
    allotted = Counter(table.round_number for table in event.tables if table.bye == "allotted")
    yield from (
        f"round {number} has {count} allotted byes; two of these players can be paired"
        for number, count in allotted.items()
        if count > 1
    )
    if not plan.is_swiss and (asking := [own.name for own in plan.players if own.half_point]):
        yield Message(
            "a round robin has no half-point byes, so those of {names:some} do not count", names=asking
        )


def _about_rounds(event: EventState) -> Iterator[str]:
    plan = event.plan
    players = sum(own.is_listed for own in plan.players)
    needed = max([0, *(own.round for own in event.schedule), *(own.round_number for own in event.pending)])
    if 0 < plan.rounds < event.last_round:
        yield f"there are games of round {event.last_round}, but the event has {plan.rounds} rounds"
    elif 0 < plan.rounds < needed:
        yield f"the event states {plan.rounds} rounds, but its {players} players need {needed} to meet"
    elif plan.is_swiss and players > 1 and plan.rounds > (most := rounds_for(players, plan.system)):
        yield f"round {most + 1} cannot be paired: {players} players have all met after {most} rounds of a Swiss"
    if event.has_true_rounds:
        numbers = sorted({table.round_number for table in event.games if table.round_number})
        paired = {table.round_number for table in event.tables} | {own.round for own in event.schedule}
        for earlier, later in pairwise(numbers):
            if later > earlier + 1 and later - 1 not in paired:
                yield f"round {later} follows round {earlier}: sheets are missing, or a Round tag is mistyped"


def _about_games(event: EventState) -> Iterator[str]:
    by_opening: dict[tuple[str, tuple[str, ...]], Table] = {}
    for table in event.counted:
        main = table.main
        if len(main.identity.moves) >= TELLING_PLIES:
            # A second sheet with a wrong round, name or colour begins like another game of one of its players.
            opening = main.identity.moves[:LONGEST_OPENING]
            firsts = [by_opening.setdefault((name, opening), table) for name in table.players.values()]
            if twin := next((first for first in firsts if first is not table), None):
                yield (
                    f"{twin.main.name} and {main.name} both count, but begin with the same moves;"
                    " if they are one game, correct its tags"
                )
        if table.kind == "bye" and table.result in ("1-0", "0-1") and not table.points(*table.players):
            yield f"{main.name} is a bye whose result gives the point to the empty side"
        deciding = deciding_records(table)
        if deciding and all(
            any(own.code == "unfinished" for own in each.report.problems) for each in deciding
        ):
            yield f"{main.name} counts, though it did not end and names no Termination"
    roundless = sum(table.round is None for table in event.counted)
    if 0 < roundless < len(event.counted):
        yield f"{roundless} of the games name no round"


def gaps(event: EventState) -> Iterator[Gap]:
    """Where a sheet seems to be lost."""
    plan = event.plan
    seated = seated_by_round(table for table in event.all_tables if table.state != "unpaired")
    for group in (group for group in event.groups if group.has_true_rounds and not group.are_finals):
        entrants = list(filter(None, map(plan.entrant, group.players)))
        for number in sorted(number for number in seated if 0 < number <= event.last_round):
            names = [own.name for own in entrants if own.is_expected(number) and own.name not in seated[0]]
            names = [name for name in names if name not in seated[number]]
            if names and (plan.is_swiss or _have_yet_to_meet(event, names)):
                yield Gap(number, names)


def _have_yet_to_meet(event: EventState, names: list[str]) -> bool:
    """Whether two of these players of a round robin lack a game with each other that no later round will give them."""
    games = [own.pair for own in event.all_tables if own.state != "unpaired"]
    games += [frozenset([own.black.name, own.white.name]) for own in event.schedule]
    among = set(names)
    due = cycles_of(event.plan.system) * len(names) * (len(names) - 1) // 2
    return sum(len(pair) == 2 and pair <= among for pair in games) < due


def gap_warning(gap: Gap, event: EventState) -> str:
    one, several = (
        "{names:some} has no record in round {round}, so a sheet may be missing",
        "{names:some} have no record in round {round}, so a sheet may be missing",
    )
    warning = Message(one, several, names=gap.names, round=gap.round, count=len(gap.names))
    code = "{warning}; if none is, state the absence with {key}"
    return Message(code, warning=warning, key="from, until or absent") if event.plan.file else warning


def _about_rematches(event: EventState) -> Iterator[str]:
    """In a Swiss nobody meets an opponent twice, or gets a second bye. In a round robin, pairings are not repeated."""
    plan = event.plan
    rounds: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for table in (table for table in _with_true_rounds(event) if table.round_number):
        if plan.is_swiss:
            is_meeting = table.kind == "played" or table.bye in ("allotted", "granted")
        else:
            is_meeting = table.pairing is not None
        if is_meeting:
            rounds[tuple(sorted(table.pair))].add(table.round_number)
    coming = {table.pair for table in event.pending}
    for names, numbers in rounds.items():
        if len(numbers) > cycles_of(plan.system) and (plan.is_swiss or frozenset(names) in coming):
            if len(names) == 1:
                code = "{names:and} has a bye in rounds {rounds:and}, but a Swiss gives nobody a second bye"
            elif plan.is_swiss:
                code = "{names:and} meet in rounds {rounds:and}, but a Swiss has no rematch"
            else:
                code = "{names:and} meet in rounds {rounds:and}, which is a rematch too many for this round robin"
            yield Message(code, names=names, rounds=sorted(numbers))


def upset_by_final(games: list[Table], leaders: list[str]) -> Iterator[str]:
    """A ranking adds up points, which need not put the winner of a final first."""
    points: dict[str, float] = defaultdict(float)
    for game in games:
        if game.round and is_final(game.round) and game.counts:
            for side, name in game.players.items():
                points[name] += game.points(side)
    most = max(points.values(), default=0)
    winners = [name for name in points if points[name] == most]
    if len(winners) == 1 and winners != leaders:
        yield f"{winners[0]} won the final but does not lead the table, which adds up the points of all its rounds"
