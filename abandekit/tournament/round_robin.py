"""The schedule of a round robin, in which every player meets every other player.

The schedule follows the Berger tables, which FIDE uses. A Berger table has an even number of *seats*, and says for
each round which seats meet. A player's seat is the player's pairing number, and whoever meets an empty seat rests.
A player who enters after round 1 may find no free seat. That player's games are fitted in where there is room.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, count
from typing import NamedTuple

from abandekit.formats.plan import Entrant, Plan
from abandekit.tournament.table import Table


class Fixture(NamedTuple):
    """A game in the schedule: its round and its two players. Black comes first, because Black moves first."""

    round: int
    black: Entrant
    white: Entrant


def count_cycles(system: str) -> int:
    """Return how often two players may meet: twice in a double round robin, and otherwise once."""
    return 2 if system == "double-round-robin" else 1


def rounds_for(players: int, system: str) -> int:
    """Return how many rounds this number of players needs until each player has met all the others."""
    return count_cycles(system) * max(0, players - 1 + players % 2)


def _berger_rounds(seats: int, system: str) -> list[list[tuple[int, int]]]:
    """Return the games of each round. A game is a pair of seat numbers, with Black's seat first."""
    from gacrux.berger import bergertables

    # gacrux is written for chess, in which White moves first. Its White is therefore our Black.
    rounds = bergertables(seats)["pairing"].values()
    cycle = [[(board["white"], board["black"]) for board in boards.values()] for boards in rounds]
    if count_cycles(system) == 1:
        return cycle
    second_cycle = [[(white, black) for black, white in games] for games in cycle]
    # The last two rounds of the first cycle change places, so that nobody has one colour three times in a row.
    return [*cycle[:-2], *reversed(cycle[-2:]), *second_cycle]


def _all_fixtures(plan: Plan, seats: int) -> Iterator[Fixture]:
    """Yield every game of the event. The games of a late entrant who has no seat get the round 0."""
    players = plan.players
    for number, games in enumerate(_berger_rounds(seats, plan.system), 1):
        for black, white in games:
            if max(black, white) <= len(players):
                yield Fixture(number, players[black - 1], players[white - 1])
    for cycle in range(count_cycles(plan.system)):
        for earlier, later in combinations(players, 2):
            if later.number > seats:
                earlier_has_black = (earlier.number + later.number + cycle) % 2
                yield Fixture(0, earlier, later) if earlier_has_black else Fixture(0, later, earlier)


def missing_fixtures(plan: Plan, seats: int, tables: list[Table]) -> list[Fixture]:
    """Return the games that have no table yet, each in a round in which both of its players are free.

    A game keeps its round from the Berger table if both players are free in that round. Otherwise the game moves to
    the first round that has no games yet and in which both are free. That may be an extra round after the last.
    """
    games = [table for table in tables if len(table.pair) == 2]
    unmatched = Counter((table.players["Black"], table.players["White"]) for table in games)
    missing = list(_all_fixtures(plan, seats))
    # Match tables to fixtures with the same colours first, and then to fixtures with the colours exchanged.
    for is_exchanged in (False, True):
        fixtures, missing = missing, []
        for fixture in fixtures:
            black, white = fixture.black.name, fixture.white.name
            names = (white, black) if is_exchanged else (black, white)
            if unmatched[names] > 0:
                unmatched[names] -= 1
            else:
                missing.append(fixture)
    busy: dict[int, set[str]] = defaultdict(set)
    for table in games:
        busy[table.round_number] |= table.pair
    regular_rounds, paired_rounds = rounds_for(seats, plan.system), set(busy)
    placed, to_move = [], []
    for fixture in missing:
        pair = {fixture.black.name, fixture.white.name}
        if fixture.round and not pair & busy[fixture.round]:
            busy[fixture.round] |= pair
            placed.append(fixture)
        else:
            to_move.append((fixture, pair))
    for fixture, pair in to_move:
        # The extra rounds for late entrants are never paired as a whole, so they stay open after their first game.
        open_rounds = (
            number
            for number in count(1)
            if number not in paired_rounds or (number > regular_rounds and not fixture.round)
        )
        number = next(number for number in open_rounds if not pair & busy[number])
        busy[number] |= pair
        placed.append(fixture._replace(round=number))
    return sorted(placed, key=lambda fixture: fixture.round)
