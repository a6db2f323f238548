"""The state of an event at one moment: its plan, its groups and its tables.

`state_of` builds an `EventState` from the records and the stated plan. The standings, the next pairing, the
printouts and the site are all computed from that state. The package's docstring describes the steps.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from abandekit.formats.plan import Plan, parse_system
from abandekit.records.record import Record
from abandekit.records.rounds import Round, name_key
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import listed
from abandekit.tournament import guessing
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.guessing import Group, Guess
from abandekit.tournament.round_files import bye_row, forfeit_result, pairing_row
from abandekit.tournament.round_robin import Fixture, count_cycles, missing_fixtures, rounds_for
from abandekit.tournament.seating import sort_into_tables
from abandekit.tournament.table import BYE_RESULTS, Table, make_table, sort_tables


@dataclass(frozen=True)
class EventState:
    """Everything that is known about an event at one moment. It is never changed, but built again from the files."""

    # What event.yaml states.
    stated: Plan
    # What was guessed from the games, including the complete plan.
    guess: Guess
    # Every table, sorted by round and number. Unlike `tables`, this list includes unpaired and annulled tables.
    all_tables: list[Table]
    groups: list[Group]
    # The number of rounds that the event will have, or 0 if that is not known.
    planned_rounds: int
    # The text files in the folder that contain somebody's notes instead of games. Their records were skipped.
    files_without_games: list[str]
    # The games of a round robin that have not been paired yet.
    schedule: list[Fixture] = field(default_factory=list)
    # The players whose results are cancelled because they withdrew early from a round robin.
    annulled_players: set[str] = field(default_factory=set)

    @property
    def plan(self) -> Plan:
        """The complete plan. It always has a system, and lists every player in the order of the pairing numbers."""
        return self.guess.plan

    @property
    def titles(self) -> list[str]:
        """The event's stated title, or else the Event tags of its games, with the most common first."""
        return self.guess.titles

    @property
    def title(self) -> str:
        return " · ".join(self.titles)

    @cached_property
    def tables(self) -> list[Table]:
        """Every game and bye of the event, including those that are paired but not played yet."""
        return [table for table in self.all_tables if table.state not in ("unpaired", "annulled")]

    @cached_property
    def past_tables(self) -> list[Table]:
        """The games and byes that have taken place, whether or not they count."""
        return [table for table in self.tables if not table.is_coming]

    @property
    def games(self) -> list[Table]:
        """The games that have been played or forfeited, whether or not they count. Byes are not included."""
        return [table for table in self.past_tables if table.kind != "bye"]

    @property
    def counted(self) -> list[Table]:
        """The games and byes that count in the standings."""
        return [table for table in self.tables if table.counts]

    @cached_property
    def pending(self) -> list[Table]:
        """The games that are paired and have no result yet."""
        return [table for table in self.tables if table.state == "to-be-played"]

    @property
    def tables_with_problems(self) -> list[Table]:
        """The tables that do not count until the director corrects a record."""
        return [table for table in self.tables if table.needs_correction]

    @cached_property
    def entered_records(self) -> dict[EventRecord, Table]:
        """Each record of a game or bye in the event's files, with its table.

        A pairing without a result is not included, and neither is a bye that was annulled.
        """
        return {
            source: table
            for table in self.all_tables
            if not table.is_implied and not (table.bye and table.state == "annulled")
            for source in table.sources
            if not (source.is_blank and table.pairing)
        }

    def find_table(self, place: tuple[str, int]) -> Table | None:
        """Return the table of the entered record that has this file and this number in the file, or None."""
        return next((table for source, table in self.entered_records.items() if source.place == place), None)

    @cached_property
    def _by_round(self) -> dict[Round | None, list[Table]]:
        return _group_by_round(self.tables)

    @property
    def rounds(self) -> list[Round]:
        """The rounds that have at least one table, in order."""
        return [round for round in self._by_round if round]

    def of_round(self, round: Round | int) -> list[Table]:
        """Return the tables of one round."""
        return self._by_round.get(round if isinstance(round, Round) else Round(round), [])

    def past_tables_of(self, group: Group) -> list[Table]:
        return guessing.tables_of_group(group, self.groups, self.past_tables)

    @cached_property
    def last_round(self) -> int:
        """The number of the last round that has been paired, or 0. Named rounds, such as a final, are ignored."""
        return max(_paired_rounds(self.all_tables), default=0)

    @property
    def next_round(self) -> int:
        """The number of the round that is to be paired next, or 0 if all rounds have been paired."""
        if self.stated.system not in ("", "swiss") and self.stated.players:
            return min((fixture.round for fixture in self.schedule), default=0)
        return 0 if 0 < self.stated.rounds <= self.last_round else self.last_round + 1

    @property
    def has_real_rounds(self) -> bool:
        """Whether any group plays in rounds, with one game for each player. See `Group.has_real_rounds`."""
        return any(group.has_real_rounds for group in self.groups)

    def points_before(self, round: Round) -> dict[str, float]:
        """Return each player's points from the rounds before `round`."""
        points = {entrant.name: 0.0 for entrant in self.plan.players}
        for table in (table for table in self.counted if table.round and table.round < round):
            for side, name in table.players.items():
                points[name] += table.points(side)
        return points

    def find_round(self, wanted: int | str) -> Round:
        """Return the round with this number or name. Raise AbandekitError, which lists the rounds, if there is none."""
        for round in self.rounds:
            has_name = round.name and name_key(str(wanted)) == name_key(round.name)
            if has_name or str(wanted).strip() == str(round.number):
                return round
        numbers = [round.number for round in self.rounds if not round.name]
        known = [f"{numbers[0]} to {numbers[-1]}"] if len(numbers) > 1 else list(map(str, numbers))
        known += [round.name for round in self.rounds if round.name]
        hint = (
            f"the event's rounds are {listed(known)}"
            if len(self.rounds) > 1
            else f"the only round is {listed(known)}"
        )
        if not known:
            hint = "no round has been paired yet, and no game has a Round tag"
        raise AbandekitError(f"there is no round {wanted}: {hint}")

    def up_to(self, last: Round) -> "EventState":
        """Return the event as it was after the round `last`, without the players who joined later."""
        tables = [table for table in self.all_tables if table.round and table.round <= last]
        earlier = replace(self, all_tables=tables)
        entered = {entrant.name for entrant in self.plan.players if entrant.first <= last.number}
        groups = []
        for group in self.groups:
            tables = guessing.tables_of_group(group, self.groups, earlier.tables)
            present = {name for table in tables for name in table.pair}
            if self.guess.is_paired_ahead and not group.is_finals:
                present |= entered
            groups.append(group._replace(players=[name for name in group.players if name in present]))
        return replace(earlier, groups=groups)


def state_of(records: Iterable[Record], stated: Plan, system: str | None = None) -> EventState:
    """Build the state of an event from its records and the plan that its event.yaml states.

    `system`, if it is given, overrides the stated tournament system.
    """
    stated = replace(stated, system=parse_system(system)) if system else stated
    records = list(records)
    files_without_games = guessing.find_notes_files(records) if stated.file else set()
    sources = [
        EventRecord.of(record, stated) for record in records if record.origin.file not in files_without_games
    ]
    tables = sort_into_tables(sources, blank_rows_are_pairings=bool(stated.players))
    guess = guessing.complete_plan(stated, tables)
    tables = _complete_byes(guess.plan, tables)
    event = EventState(stated, guess, tables, guess.groups, stated.rounds, sorted(files_without_games))
    if guess.berger_seats:
        event = _apply_withdrawals(_apply_schedule(event))
    tables = _mark_coming_byes(event.all_tables) if guess.is_paired_ahead else event.all_tables
    return replace(event, all_tables=sort_tables(tables))


def _group_by_round(tables: list[Table]) -> dict[Round | None, list[Table]]:
    grouped = defaultdict(list)
    for table in tables:
        grouped[table.round].append(table)
    return dict(grouped)


def _paired_rounds(tables: list[Table]) -> set[int]:
    """Return the numbers of the rounds for which a file has a game or a pairing. A bye alone is not enough."""
    games = (table for table in tables if table.kind != "bye" and not table.is_implied)
    return {game.round_number for game in games if game.state != "unpaired"}


def _make_implied_table(row: Record, plan: Plan) -> Table:
    """Return a table that follows from the plan. Its `row` was made for this purpose, and is not in any file."""
    source = EventRecord.of(row, plan)
    table = make_table([source], source if source.is_blank else None, Round(source.round_tag.number or 0))
    return replace(table, is_implied=True)


def _complete_byes(plan: Plan, tables: list[Table]) -> list[Table]:
    """Return the tables with a result and a kind for each bye, and with the half-point byes that the plan states."""

    def with_result(table: Table) -> Table:
        if table.state != "bye" or table.result != "*":
            return table
        result = BYE_RESULTS[plan.bye]
        return replace(table, result="0-1" if result == "1-0" and "Black" in table.players else result)

    tables = [with_result(table) for table in tables]
    busy = {
        (table.round_number, name) for table in tables if table.state != "unpaired" for name in table.pair
    }
    for entrant in plan.players if plan.is_swiss else ():
        for number in dict.fromkeys(entrant.half_point):
            if not entrant.is_away(number) and (number, entrant.name) not in busy:
                tables.append(_make_implied_table(bye_row(plan, number, entrant.name, "requested"), plan))
    kinds = {}
    for round_tables in _group_by_round(tables).values():
        kinds.update(guessing.find_bye_kinds(round_tables, plan))
    return [replace(table, bye=kinds[table]) if table in kinds else table for table in tables]


def _apply_schedule(event: EventState) -> EventState:
    """Compare a round robin with its Berger table, and return the event with the games that it still needs.

    A game that is missing from a round that is already paired becomes an implied table, which waits for its result.
    So does a late entrant's game in an extra round. The games of rounds that are not paired yet form the `schedule`.
    """
    stated, tables, seats = event.stated, event.all_tables, event.guess.berger_seats
    plan = replace(event.plan, players=event.plan.players[: len(stated.players)])
    paired_rounds, regular_rounds = _paired_rounds(tables), rounds_for(seats, plan.system)
    # Without stored pairing numbers, the paired rounds may not follow the Berger table. Only a late entrant's games
    # are then added to those rounds.
    has_numbers = any(entrant.number for entrant in stated.players)
    added, schedule = [], []
    for fixture in missing_fixtures(plan, seats, [table for table in tables if table.state != "unpaired"]):
        round, black, white = fixture
        is_late = max(black.first, white.first) > 1
        if (is_late and round > regular_rounds) or ((is_late or has_numbers) and round in paired_rounds):
            added.append(_make_implied_table(pairing_row(plan, round, white.name, black.name), plan))
        elif round not in paired_rounds:
            schedule.append(fixture)
    busy = {(table.round, name) for table in tables + added if table.kind != "bye" for name in table.pair}

    def cancel_rest(table: Table) -> Table:
        """Annul a rest round if the resting player now has a game in that round."""
        is_rest = table.kind == "bye" and table.result == "0-0"
        has_game = any((table.round, name) in busy for name in table.pair)
        return replace(table, state="annulled") if is_rest and has_game else table

    tables = [*map(cancel_rest, tables), *added]
    numbers = [fixture.round for fixture in schedule] + [
        table.round_number for table in tables if table.pairing
    ]
    rounds = stated.rounds or max([regular_rounds, *numbers])
    return replace(event, all_tables=tables, schedule=schedule, planned_rounds=rounds)


def _apply_withdrawals(event: EventState) -> EventState:
    """Return a round robin in which absent and withdrawn players have lost their paired games by forfeit.

    If the plan says `withdrawals: annul`, a player who withdrew after playing fewer than half of the games is also
    removed from the standings, and all of that player's tables are annulled.
    """
    plan = event.plan

    def forfeit_if_away(table: Table) -> Table:
        if table.state != "to-be-played":
            return table
        result = forfeit_result(plan, table.round_number, table.players["White"], table.players["Black"])
        return replace(table, state="forfeit", result=result) if result else table

    tables = [forfeit_if_away(table) for table in event.all_tables]
    if plan.withdrawals != "annul":
        return replace(event, all_tables=tables)
    played = Counter(name for table in tables if table.state == "played" for name in table.pair)
    half = count_cycles(plan.system) * (len(plan.players) - 1) / 2
    gone = {entrant.name for entrant in plan.players if entrant.has_withdrawn and played[entrant.name] < half}
    tables = [replace(table, state="annulled") if table.pair & gone else table for table in tables]
    # An event that follows a Berger table has only one group.
    (group,) = event.groups
    group = group._replace(players=[name for name in group.players if name not in gone])
    return replace(event, all_tables=tables, groups=[group], annulled_players=gone)


def _mark_coming_byes(tables: list[Table]) -> list[Table]:
    """Return the tables, with the state `coming-bye` for each bye that is later than the last round with a result.

    A bye thus gives its points only when its round has begun.
    """
    games = (table for table in tables if table.kind != "bye" and table.state != "unpaired")
    begun = max((game.round for game in games if game.round and not game.is_coming), default=Round(0))
    early = {table for table in tables if table.state == "bye" and table.round and table.round > begun}
    return [replace(table, state="coming-bye") if table in early else table for table in tables]
