"""Pairs the next round of an event.

A Swiss round is paired by the library gacrux, which follows FIDE's Dutch rules. A round robin follows the Berger
tables, and its games are already in `EventState.schedule`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from abandekit.formats.plan import MOST_ROUNDS, Plan
from abandekit.records.record import Record
from abandekit.records.rounds import Round
from abandekit.support.errors import AbandekitError
from abandekit.support.notes import note
from abandekit.support.terminal import aligned, terminal_safe
from abandekit.support.wording import Phrase, abridged, listed
from abandekit.tournament.change import EventChange
from abandekit.tournament.left_out import why_not_counted
from abandekit.tournament.round_files import bye_row, forfeit_result, pairing_row
from abandekit.tournament.round_robin import rounds_for
from abandekit.tournament.standings import table_as_dict
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table
from abandekit.tournament.trf import require_trf_compatible, trf_for_pairing
from abandekit.tournament.warnings import describe_missing_records, find_missing_records, warnings_about
from abandekit.validation.report import first_error

MOST_PLAYERS = 500


class CannotPair(AbandekitError):
    """The next round cannot be paired, for example because results are missing or no legal pairing exists.

    `obstacles` has a sentence for each thing that the director must correct first, or should check.
    """

    def __init__(self, message: str, *obstacles: str) -> None:
        super().__init__(message)
        self.obstacles = obstacles

    def __str__(self) -> str:
        return "\n".join([self.message, *self.obstacles])


@dataclass
class Pairings:
    """The pairings of one or more rounds, as `pair` returns them. `str(pairings)` is a table for printing.

    Attributes:
        rounds: The numbers of the rounds. There are several if a whole round robin was paired at once.
        warnings: Everything that the director should check in the event, such as a rematch.
        file: The file into which the first of the rounds was written, or None if nothing was written.
    """

    rounds: list[int]
    warnings: list[str]
    file: Path | None
    _event: EventState

    @property
    def round(self) -> int:
        """The number of the first of the rounds."""
        return self.rounds[0]

    def _tables(self, number: int) -> list[Table]:
        return self._event.of_round(self._event.find_round(number))

    @property
    def records(self) -> list[Record]:
        """A record for each game and bye. In each round, the games come in the order of the tables, and the byes last."""
        return [table.main.record for number in self.rounds for table in self._tables(number)]

    def as_dict(self) -> dict[str, Any]:
        """Return the data that `abandekit pair --format json` prints."""
        rounds = []
        for number in self.rounds:
            games, byes = games_and_byes(self._tables(number))
            names = [name for name, _ in byes]
            rounds.append({"round": number, "games": [*map(table_as_dict, games)], "byes": names})
        return rounds[0] | {"rounds": rounds} if len(rounds) > 1 else rounds[0]

    def __str__(self) -> str:
        blocks = []
        for number in self.rounds:
            games, byes = games_and_byes(self._tables(number))
            rows = [["Table", "White", "Black"], *([game.number, *game.players.values()] for game in games)]
            rows += [["", name, description] for name, description in byes]
            title = ", ".join(filter(None, [self._event.title, f"Round {number}"]))
            blocks.append("\n".join(map(terminal_safe, [title, "", *aligned(rows, to_the_left=(1, 2))])))
        return "\n\n".join(blocks)


def games_and_byes(tables: list[Table]) -> tuple[list[Table], list[tuple[str, str]]]:
    """Split a round into its games and the players who have no game.

    Each such player is a name with a description, such as `("Player A", "bye, 1 point")`. A player whose opponent
    is known to be away also has no game.
    """
    games, byes = [], list[tuple[str, str]]()
    for table in tables:
        if table.kind == "bye":
            points = {1: Phrase("bye, 1 point"), 0.5: Phrase("bye, ½ point"), 0: Phrase("bye")}
            byes += [(name, points[table.points(side)]) for side, name in table.players.items()]
        elif table.kind == "forfeit" and (not table.number or table.main.is_blank):
            for side, name in table.players.items():
                if table.points(side):
                    byes.append((name, Phrase("wins by forfeit: {name} is away", name=table.opponent(side))))
        elif len(table.players) == 2:
            games.append(table)
    return games, byes


def pair_rounds(change: EventChange, all_rounds: bool = False) -> list[int]:
    """Pair the next round, or with `all_rounds` every remaining round of a round robin. Return the rounds' numbers.

    Raise CannotPair if the event is not ready for the round, or is over. Raise AbandekitError if the event is of a
    kind that cannot be paired, such as an event with several groups.
    """
    event = _state_players_and_system(change)
    plan = replace(event.plan, title=next(iter(event.titles), ""))
    if all_rounds and plan.is_swiss:
        raise AbandekitError("only a round robin can be paired all at once, and this event is a Swiss")
    numbers = [event.last_round + 1] if plan.is_swiss else sorted({game.round for game in event.schedule})
    numbers = [number for number in numbers if number <= (plan.rounds or MOST_ROUNDS)]
    if obstacles := list(_obstacles(event)):
        next_round = numbers[0] if numbers else event.last_round + 1
        hints = [warning for warning in warnings_about(event) if warning not in obstacles]
        raise CannotPair(f"round {next_round} cannot be paired yet", *obstacles, *hints)
    if not numbers:
        rounds, done = event.planned_rounds or MOST_ROUNDS, "paired" if event.pending else "played"
        raise CannotPair(f"all {rounds} rounds have been {done}", *warnings_about(event))
    require_trf_compatible(event)
    change.paired_rounds = numbers if all_rounds else numbers[:1]
    make_rows = _swiss_rows if plan.is_swiss else _round_robin_rows
    for number in change.paired_rounds:
        change.new_rows += make_rows(event, plan, number)
    change.store_pairing_numbers(event)
    return change.paired_rounds


def _state_players_and_system(change: EventChange) -> EventState:
    """Write the players and the system into event.yaml if they are missing there, and return the resulting event."""
    if not change.editor.plan().players and change.before.plan.players:
        require_trf_compatible(change.before, allows_matches=True)
        for entrant in change.before.plan.players:
            change.editor.add_player({"name": entrant.name, "absent": list(entrant.absent)})
        note("the event had no list of players, so everyone who has played is now entered, without a rating")
    stated = change.editor.plan()
    system, players = stated.system or "swiss", len(stated.players)
    change.editor.set("system", system)
    if not 2 <= players <= MOST_PLAYERS:
        problem = f"pairing needs 2 to {MOST_PLAYERS} players, but the event has {players}"
        raise AbandekitError(f"{problem}; players are entered with abandekit event")
    if system != "swiss" and (needed := rounds_for(players, system)) > MOST_ROUNDS:
        raise AbandekitError(f"{players} players need {needed} rounds, but the limit is {MOST_ROUNDS} rounds")
    return change.state()


def _obstacles(event: EventState) -> Iterator[str]:
    """Yield everything that must be corrected before the next round can be paired.

    A Swiss needs the result of every game. A round robin only needs to know who has played whom.
    """
    is_swiss = event.plan.is_swiss
    for table in event.all_tables:
        if table.round_number > MOST_ROUNDS:
            yield f"{table.main.name} has the round number {table.round_number}, which must be a typing error"
            return
    for table in event.pending if is_swiss else ():
        if table.number:
            yield f"table {table.number} of round {table.round_number} has no result: {table.main.name}"
        else:
            yield f"{table.main.name} has no result"
    for table in event.all_tables:
        if (table.needs_correction or table.state == "unpaired") and (is_swiss or len(table.pair) < 2):
            is_invalid = table.state == "invalid"
            reason = first_error(table.main.report).message if is_invalid else why_not_counted(table)
            yield f"{table.main.name} does not count: {reason}"
    if not is_swiss:
        return
    unlisted = {entrant.name for entrant in event.plan.players if not entrant.is_listed}
    for gap in find_missing_records(event):
        # A lost game leaves two players without a record. A single such player was probably absent, unless the
        # round has an unknown name that may be a misspelling of that player's name.
        if len(gap.names) > 1 or any(unlisted & table.pair for table in event.of_round(gap.round)):
            yield describe_missing_records(gap, event)
    if empty := [str(number) for number in range(1, event.last_round) if not event.of_round(number)]:
        later = event.of_round(event.last_round)[0].main.name
        yield f"there is no record of round {abridged(empty)}, but {later} belongs to round {event.last_round}"


def _swiss_rows(event: EventState, plan: Plan, number: int) -> Iterator[Record]:
    """Pair a Swiss round with gacrux, and yield a record for each game and for the bye."""
    # Imported here, because gacrux and its graph library are slow to load and only pairing needs them.
    from gacrux.gacruxexeptions import GacruxError, GacruxNoLegalPairing
    from gacrux.pairingdutch import pairing_dutch
    from gacrux.trf2json import trf2json

    # The round is not paired yet, so anyone who already appears in it has been given a bye in advance.
    excused = {name for table in event.of_round(number) for name in table.pair}
    names = {entrant.number: entrant.name for entrant in plan.players}
    expected = (entrant for entrant in plan.players if entrant.is_expected(number))
    present = {entrant.number for entrant in expected if entrant.name not in excused}
    if len(present) < 2:
        raise CannotPair(f"fewer than two players are available for round {number}")
    reader = trf2json()
    reader.parse_file(trf_for_pairing(event), False)
    tournament = reader.get_tournament(1)
    for competitor in tournament["competitors"]:
        competitor["present"] = competitor["cid"] in present
    try:
        engine = pairing_dutch(tournament, number, {"experimental": [], "verbose": 0})
        brackets = engine.compute_pairing(False)
    except GacruxNoLegalPairing:
        raise CannotPair(
            f"there is no legal pairing for round {number}: every pairing would give someone a rematch, a second bye,"
            " or the same colour too often. End the event, or type this round's pairings yourself"
        ) from None
    except GacruxError as error:
        raise CannotPair(f"the pairing engine has failed: {error}") from error
    points = event.points_before(Round(number))

    def table_order(pair: tuple[int, int]) -> tuple[float, float, int]:
        """Sort as FIDE does: by the higher-ranked player's points, the pair's total points, and that player's number."""
        higher = min(pair, key=lambda player: (-points[names[player]], player))
        return -points[names[higher]], -sum(points[names[player]] for player in pair), higher

    # In chess White moves first, and in Abande Black does, so the engine's White is our Black.
    # The engine pairs the player who gets the bye with the number 0.
    pairs = [(pair["w"], pair["b"]) for bracket in brackets for pair in bracket["pairs"]]
    games = sorted((pair for pair in pairs if 0 not in pair), key=table_order)
    for table, (black, white) in enumerate(games, 1):
        yield pairing_row(plan, number, names[white], names[black], str(table))
    yield from (bye_row(plan, number, names[max(pair)], "allotted") for pair in pairs if 0 in pair)


def _round_robin_rows(event: EventState, plan: Plan, number: int) -> Iterator[Record]:
    """Yield the records of a round-robin round: the games, the forfeits of absent players, and the bye."""
    if byes := sorted(name for table in event.of_round(number) for name in table.pair if table.kind == "bye"):
        problem = f"round {number} already has a bye for {listed(byes)}"
        raise CannotPair(f"{problem}; in a round robin, mark a player as absent instead of giving a bye")
    games = [(game.white.name, game.black.name) for game in event.schedule if game.round == number]
    table_numbers, forfeits = count(1), []
    for white, black in games:
        if result := forfeit_result(plan, number, white, black):
            row = pairing_row(plan, number, white, black)
            forfeits.append(row.with_tags(Result=result, Termination="forfeit"))
        else:
            yield pairing_row(plan, number, white, black, str(next(table_numbers)))
    yield from forfeits
    seated = {name for game in games for name in game}
    resting = [entrant.name for entrant in plan.players if entrant.name not in seated and entrant.is_listed]
    if len(resting) == 1:
        yield bye_row(plan, number, resting[0], "rest")
