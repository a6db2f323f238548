"""Pairing an event's next round. gacrux does it: by FIDE's Dutch rules, or by Berger's tables."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from abandekit.formats.plan import MOST_ROUNDS, Plan
from abandekit.records.record import Record
from abandekit.records.rounds import Round
from abandekit.support.errors import AbandekitError
from abandekit.support.terminal import aligned, inert
from abandekit.support.wording import Message, Phrase
from abandekit.tournament.change import EventChange
from abandekit.tournament.left_out import why_not_counted
from abandekit.tournament.round_files import bye_row, forfeit_result, pairing_row
from abandekit.tournament.round_robin import rounds_for
from abandekit.tournament.standings import table_as_dict
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table
from abandekit.tournament.trf import check_rounds, trf_for_pairing
from abandekit.tournament.warnings import gap_warning, gaps, warnings_about

MOST_PLAYERS = 500


class CannotPair(AbandekitError):
    """The next round cannot be paired yet, or cannot be paired at all. `obstacles` lists what is in the way."""

    def __init__(self, message: str, *obstacles: str) -> None:
        super().__init__(message)
        self.obstacles = obstacles

    def __str__(self) -> str:
        return "\n".join([self.message, *self.obstacles])


@dataclass
class Pairings:
    """A round of an event, or all the `rounds` that were paired at once. `round` is the first of them.

    `records` has each round's games by table, and then its byes. `file` is where the first round was written,
    or None if nothing was. `warnings` are sentences for the director.
    """

    rounds: list[int]
    warnings: list[str]
    file: Path | None
    _event: EventState

    @property
    def round(self) -> int:
        return self.rounds[0]

    def _tables(self, number: int) -> list[Table]:
        return self._event.of_round(self._event.find_round(number))

    @property
    def records(self) -> list[Record]:
        return [table.main.record for number in self.rounds for table in self._tables(number)]

    def as_dict(self) -> dict[str, Any]:
        """What `abandekit pair --format json` prints for this."""
        rounds = []
        for number in self.rounds:
            games, byes = games_and_byes(self._tables(number))
            rounds.append(
                {"round": number, "games": [*map(table_as_dict, games)], "byes": [name for name, _ in byes]}
            )
        return rounds[0] | {"rounds": rounds} if len(rounds) > 1 else rounds[0]

    def __str__(self) -> str:
        blocks = []
        for number in self.rounds:
            games, byes = games_and_byes(self._tables(number))
            rows = [["Table", "White", "Black"], *([game.number, *game.players.values()] for game in games)]
            rows += [["", name, what] for name, what in byes]
            title = ", ".join(filter(None, [self._event.title, f"Round {number}"]))
            blocks.append("\n".join(map(inert, [title, "", *aligned(rows, to_the_left=(1, 2))])))
        return "\n\n".join(blocks)


def games_and_byes(tables: list[Table]) -> tuple[list[Table], list[tuple[str, str]]]:
    """A round's games, and the players who have no game, each with what they have instead."""
    games, byes = [], list[tuple[str, str]]()
    for table in tables:
        if table.kind == "bye":
            points = {1: Phrase("bye, 1 point"), 0.5: Phrase("bye, ½ point"), 0: Phrase("bye")}
            byes += [(name, points[table.points(side)]) for side, name in table.players.items()]
        elif table.kind == "forfeit" and (not table.number or table.main.is_blank):
            byes += [
                (name, Phrase("wins by forfeit: {name} is away", name=table.opponent(side)))
                for side, name in table.players.items()
                if table.points(side)
            ]
        elif len(table.players) == 2:
            games.append(table)
    return games, byes


def pair_rounds(change: EventChange, all_rounds: bool = False) -> list[int]:
    """Pair the next round, or all that a round robin has left, and return their numbers.

    Raises CannotPair, and AbandekitError for an event of a kind that is not paired.
    """
    event = _stated_in_full(change)
    plan = replace(event.plan, title=next(iter(event.titles), ""))
    if all_rounds and plan.is_swiss:
        raise AbandekitError(
            "only a round robin is paired all at once; a Swiss needs each round's results first"
        )
    numbers = [event.last_round + 1] if plan.is_swiss else sorted({own.round for own in event.schedule})
    numbers = [number for number in numbers if number <= (plan.rounds or MOST_ROUNDS)]
    if obstacles := list(_obstacles(event)):
        hints = [warning for warning in warnings_about(event) if warning not in obstacles]
        raise CannotPair(
            f"round {[*numbers, event.last_round + 1][0]} cannot be paired yet", *obstacles, *hints
        )
    if not numbers:
        done = "paired" if event.pending else "played"
        raise CannotPair(
            f"all {event.planned_rounds or MOST_ROUNDS} rounds have been {done}", *warnings_about(event)
        )
    check_rounds(event)
    numbers = numbers if all_rounds else numbers[:1]
    for number in numbers:
        for row in (_swiss_rows if plan.is_swiss else _round_robin_rows)(event, plan, number):
            change.put(row)
    change.store_numbers(event)
    change.paired_rounds = numbers
    return numbers


def _stated_in_full(change: EventChange) -> EventState:
    """The event, once event.yaml states the players and the system with which it is paired."""
    if not change.revision.plan().players and change.before.plan.players:
        check_rounds(change.before, allows_matches=True)
        for entrant in change.before.plan.players:
            change.revision.add_player({"name": entrant.name, "absent": list(entrant.absent)})
        change.notes.append("the event had no list of players, so all who have played are entered, unrated")
    stated = change.revision.plan()
    change.revision.set(system=stated.system or "swiss")
    players = len(stated.players)
    if not 2 <= players <= MOST_PLAYERS:
        code = "pairing is for 2 to {most} players, and the event lists {count}; abandekit event enters them"
        raise AbandekitError(Message(code, most=MOST_PLAYERS, count=players))
    if stated.system not in ("", "swiss") and (needed := rounds_for(players, stated.system)) > MOST_ROUNDS:
        raise AbandekitError(
            f"{players} players need {needed} rounds to meet, and {MOST_ROUNDS} are the most"
        )
    return change.state()


def _obstacles(event: EventState) -> Iterator[str]:
    """What must be settled first. A Swiss needs every result, and a round robin only to know who has met."""
    is_swiss = event.plan.is_swiss
    for table in event.all_tables:
        if table.round_number > MOST_ROUNDS:
            yield f"{table.main.name} has the round {table.round_number}, which must be mistyped"
            return
    for table in event.pending if is_swiss else ():
        place = f"table {table.number} of round {table.round_number}"
        yield (
            f"{place} has no result: {table.main.name}"
            if table.number
            else f"{table.main.name} has no result"
        )
    for table in event.all_tables:
        if (table.needs_mending or table.state == "unpaired") and (is_swiss or len(table.pair) < 2):
            yield f"{table.main.name} does not count: {why_not_counted(table).removeprefix('the record has an error: ')}"
    if not is_swiss:
        return
    strangers = {own.name for own in event.plan.players if not own.is_listed}
    for gap in gaps(event):
        # One player alone is no lost game, unless that round has a name which may be theirs.
        if len(gap.names) > 1 or any(strangers & table.pair for table in event.of_round(gap.round)):
            yield gap_warning(gap, event)
    if empty := [number for number in range(1, event.last_round) if not event.of_round(number)]:
        later = event.of_round(event.last_round)[0].main.name
        code = "there is no record of round {rounds:some}, but {game} is of round {last}"
        yield Message(code, rounds=empty, game=later, last=event.last_round)


def _swiss_rows(event: EventState, plan: Plan, number: int) -> Iterator[Record]:
    # Only pairing pays for loading the engine and its graph library.
    from gacrux.gacruxexeptions import GacruxError, GacruxNoLegalPairing
    from gacrux.pairingdutch import pairing_dutch
    from gacrux.trf2json import trf2json

    # A player who was given a bye has a table in the round already.
    excused = {name for table in event.of_round(number) for name in table.pair}
    present = {own.number for own in plan.players if own.is_expected(number) and own.name not in excused}
    if len(present) < 2:
        raise CannotPair(f"fewer than two players are there for round {number}")
    reader = trf2json()
    reader.parse_file(trf_for_pairing(event), False)
    tournament = reader.get_tournament(1)
    for competitor in tournament["competitors"]:
        competitor["present"] = competitor["cid"] in present
    try:
        brackets = pairing_dutch(tournament, number, {"experimental": [], "verbose": 0}).compute_pairing(
            False
        )
    except GacruxNoLegalPairing:
        raise CannotPair(
            f"there is no legal pairing for round {number}: any would have a rematch, a second bye, or one colour too"
            " often. End the event, or type this round's pairings yourself"
        ) from None
    except GacruxError as error:
        raise CannotPair(f"the pairing engine has failed: {error}") from error
    names = {own.number: own.name for own in plan.players}
    points = event.points_before(Round(number))

    def table_order(pair: tuple[int, int]) -> tuple[float, float, int]:
        """FIDE's order: by the higher-ranked player's points, the sum of both players' points, and that player's number."""
        higher = min(pair, key=lambda own: (-points[names[own]], own))
        return -points[names[higher]], -sum(points[names[own]] for own in pair), higher

    # The engine's White moves first, and so is our Black. A bye has the opponent 0.
    pairs = [(pair["w"], pair["b"]) for bracket in brackets for pair in bracket["pairs"]]
    for table, (black, white) in enumerate(sorted(filter(all, pairs), key=table_order), 1):
        yield pairing_row(plan, number, names[white], names[black], str(table))
    yield from (bye_row(plan, number, names[max(pair)], "allotted") for pair in pairs if not all(pair))


def _round_robin_rows(event: EventState, plan: Plan, number: int) -> Iterator[Record]:
    if byes := sorted(name for table in event.of_round(number) for name in table.pair if table.kind == "bye"):
        code = "round {round} has a bye of {names:and} already; in a round robin, state an absence instead"
        raise CannotPair(Message(code, round=number, names=byes))
    games = [(own.white.name, own.black.name) for own in event.schedule if own.round == number]
    tables, forfeits = count(1), []
    for white, black in games:
        if result := forfeit_result(plan, number, white, black):
            forfeits.append(
                pairing_row(plan, number, white, black).with_tags(Result=result, Termination="forfeit")
            )
        else:
            yield pairing_row(plan, number, white, black, str(next(tables)))
    yield from forfeits
    seated = {name for game in games for name in game}
    resting = [own.name for own in plan.players if own.name not in seated and own.is_listed]
    if len(resting) == 1:
        yield bye_row(plan, number, resting[0], "rest")
