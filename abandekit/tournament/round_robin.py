"""The schedule of a round robin: Berger's tables, and a round for each game that they have no place for."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, count
from typing import NamedTuple

from abandekit.formats.plan import Entrant, Plan
from abandekit.tournament.table import Table


class Fixture(NamedTuple):
    """A game that two players are to play in a round. Black moves first."""

    round: int
    black: Entrant
    white: Entrant


def cycles_of(system: str) -> int:
    return 2 if system == "double-round-robin" else 1


def rounds_for(players: int, system: str) -> int:
    """The number of rounds in which so many players all meet."""
    return cycles_of(system) * max(0, players - 1 + players % 2)


def _berger_rounds(seats: int, system: str) -> list[list[tuple[int, int]]]:
    """Each round as the pairing numbers of its players, with Black first."""
    from gacrux.berger import bergertables

    tables = bergertables(seats)["pairing"].values()
    cycle = [[(board["white"], board["black"]) for board in boards.values()] for boards in tables]
    if cycles_of(system) == 1:
        return cycle
    # With the last two rounds of the first cycle exchanged, nobody has one colour three times in a row.
    return [*cycle[:-2], *cycle[:-3:-1], *([(second, first) for first, second in pairs] for pairs in cycle)]


def _all_fixtures(plan: Plan, seats: int) -> Iterator[Fixture]:
    """Every game of the event. Those of a player who entered too late for a seat have the round 0."""
    players = plan.players
    for number, pairs in enumerate(_berger_rounds(seats, plan.system), 1):
        for black, white in pairs:
            if max(black, white) <= len(players):
                yield Fixture(number, players[black - 1], players[white - 1])
    for cycle in range(cycles_of(plan.system)):
        for earlier, later in combinations(players, 2) if len(players) > seats else ():
            if later.number > seats:
                has_black = (earlier.number + later.number + cycle) % 2
                yield Fixture(0, earlier, later) if has_black else Fixture(0, later, earlier)


def missing_fixtures(plan: Plan, seats: int, tables: list[Table]) -> list[Fixture]:
    """The games that have no table yet, each in a round in which both its players are free.

    A game keeps the round that Berger's table gives it if it can. Otherwise it takes the first round that is not
    paired yet and has room, which may be a round after the last.
    """
    games = [table for table in tables if len(table.pair) == 2]
    unmatched = Counter((table.players["Black"], table.players["White"]) for table in games)
    missing = list(_all_fixtures(plan, seats))
    # A table stands for the fixture with its own colours, or else for that with the other colours.
    for order in (1, -1):
        fixtures, missing = missing, []
        for fixture in fixtures:
            names = (fixture.black.name, fixture.white.name)[::order]
            if unmatched[names[0], names[1]] > 0:
                unmatched[names[0], names[1]] -= 1
            else:
                missing.append(fixture)
    busy: dict[int, set[str]] = defaultdict(set)
    for table in games:
        busy[table.round_number] |= table.pair
    regular, paired = rounds_for(seats, plan.system), set(busy)
    placed, homeless = [], []
    for fixture in missing:
        pair = {fixture.black.name, fixture.white.name}
        if fixture.round and not pair & busy[fixture.round]:
            busy[fixture.round] |= pair
            placed.append(fixture)
        else:
            homeless.append((fixture, pair))
    for fixture, pair in homeless:
        # A late entrant's added rounds are never paired, so they stay open when one of their games has been played.
        open_rounds = (own for own in count(1) if own not in paired or (own > regular and not fixture.round))
        number = next(own for own in open_rounds if not pair & busy[own])
        busy[number] |= pair
        placed.append(fixture._replace(round=number))
    return sorted(placed, key=lambda fixture: fixture.round)
