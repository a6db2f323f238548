"""An event as it stands: its plan, its players, and its tables. Standings, pairing and papers are functions of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from abandekit.formats.plan import Plan, parse_system
from abandekit.records.record import Record
from abandekit.records.rounds import Round, name_key
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import listed
from abandekit.tournament import guessing
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.guessing import Group
from abandekit.tournament.round_files import bye_row, forfeit_result, pairing_row
from abandekit.tournament.round_robin import Fixture, cycles_of, missing_fixtures, rounds_for
from abandekit.tournament.seating import tables_of
from abandekit.tournament.table import BYE_RESULTS, Table, by_round, table_of


@dataclass(frozen=True)
class EventState:
    """`plan` is complete: it has a system, and every player in the order of the pairing numbers."""

    plan: Plan
    # By round and number. They include the tables that are no part of the event.
    all_tables: list[Table]
    groups: list[Group]
    titles: list[str]
    # The games of a round robin that are still to be paired.
    schedule: list[Fixture]
    # How many rounds the event is to have, or 0 if that is not known.
    planned_rounds: int
    # Those whose results are dropped because they withdrew early.
    annulled_players: set[str]
    # Whether rounds are paired before they are played. Players are then known before their first game.
    is_paired_ahead: bool
    guess_warnings: list[str]
    # The files that are notes, and so were not taken for games.
    notes_files: list[str]

    @cached_property
    def tables(self) -> list[Table]:
        """Every game, pairing and bye of the event."""
        return [table for table in self.all_tables if table.state not in ("unpaired", "annulled")]

    @cached_property
    def games(self) -> list[Table]:
        """The tables that have been played, whether or not they count."""
        return [table for table in self.tables if not table.is_coming]

    @property
    def counted(self) -> list[Table]:
        return [table for table in self.tables if table.counts]

    @cached_property
    def pending(self) -> list[Table]:
        return [table for table in self.tables if table.state == "to-be-played"]

    @property
    def faulty(self) -> list[Table]:
        return [table for table in self.tables if table.needs_mending]

    @cached_property
    def _by_round(self) -> dict[Round | None, list[Table]]:
        return _grouped_by_round(self.tables)

    @property
    def rounds(self) -> list[Round]:
        return [round for round in self._by_round if round]

    def of_round(self, round: Round | int) -> list[Table]:
        return self._by_round.get(round if isinstance(round, Round) else Round(round), [])

    def games_of(self, group: Group) -> list[Table]:
        return guessing.games_of(group, self.groups, self.games)

    @cached_property
    def last_round(self) -> int:
        """The number of the last numbered round that is paired, or 0."""
        return max(_paired_rounds(self.all_tables), default=0)

    @property
    def title(self) -> str:
        return " · ".join(self.titles)

    @property
    def has_true_rounds(self) -> bool:
        return any(group.has_true_rounds for group in self.groups)

    def points_before(self, round: Round) -> dict[str, float]:
        """Each player's points from the earlier rounds."""
        points = dict.fromkeys((own.name for own in self.plan.players), 0.0)
        for table in (table for table in self.counted if table.round and table.round < round):
            for side, name in table.players.items():
                points[name] += table.points(side)
        return points

    def find_round(self, wanted: int | str) -> Round:
        """The round of this number or name. Raises AbandekitError, naming the rounds, if there is none."""
        for round in self.rounds:
            if str(wanted).strip() == str(round.number) or (
                round.name and name_key(str(wanted)) == name_key(round.name)
            ):
                return round
        numbers = [round.number for round in self.rounds if not round.name]
        known = [f"{numbers[0]} to {numbers[-1]}"] if numbers else []
        known += [round.name for round in self.rounds if round.name]
        raise AbandekitError(f"there is no round {wanted}: the games name {listed(known) or 'no round'}")

    def up_to(self, last: Round) -> "EventState":
        """The event as it stood after a round."""
        earlier = replace(
            self, all_tables=[own for own in self.all_tables if own.round and own.round <= last]
        )
        entered = {own.name for own in self.plan.players if own.first <= last.number and self.is_paired_ahead}

        def as_it_was(group: Group) -> Group:
            seated = {
                name for game in guessing.games_of(group, self.groups, earlier.tables) for name in game.pair
            }
            there = seated if group.are_finals else seated | entered
            return group._replace(players=[name for name in group.players if name in there])

        return replace(earlier, groups=[*map(as_it_was, self.groups)])


def state_of(records: Iterable[Record], stated: Plan, system: str | None = None) -> EventState:
    """The event that these records and this event.yaml describe. `system` overrides the stated system."""
    stated = replace(stated, system=parse_system(system)) if system else stated
    records = list(records)
    notes = guessing.notes_among(records) if stated.file else set()
    sources = [EventRecord.of(record, stated) for record in records if record.origin.file not in notes]
    tables = tables_of(sources, blank_rows_are_pairings=bool(stated.players))
    guess = guessing.complete(stated, tables)
    plan, groups, schedule, rounds = guess.plan, guess.groups, list[Fixture](), stated.rounds
    tables, gone = _with_byes(plan, tables), set[str]()
    if guess.berger_seats:
        listed_plan = replace(plan, players=plan.players[: len(stated.players)])
        tables, schedule = _with_missed_games(
            listed_plan, guess.berger_seats, tables, any(own.number for own in stated.players)
        )
        last = max(
            (*(own.round for own in schedule), *(own.round_number for own in tables if own.pairing)),
            default=0,
        )
        rounds = rounds or max(last, rounds_for(guess.berger_seats, plan.system))
        tables = [_as_forfeit_if_away(plan, table) for table in tables]
        gone = _annulled_players(plan, tables)
        tables = [replace(own, state="annulled") if own.pair & gone else own for own in tables]
        groups = [
            group._replace(players=[name for name in group.players if name not in gone]) for group in groups
        ]
    if guess.is_paired_ahead:
        tables = _with_coming_byes(tables)
    return EventState(
        plan,
        by_round(tables),
        groups,
        guess.titles,
        schedule,
        rounds,
        gone,
        guess.is_paired_ahead,
        guess.warnings,
        sorted(notes),
    )


def _grouped_by_round(tables: list[Table]) -> dict[Round | None, list[Table]]:
    grouped = defaultdict(list)
    for table in tables:
        grouped[table.round].append(table)
    return dict(grouped)


def _paired_rounds(tables: list[Table]) -> set[int]:
    return {
        own.round_number
        for own in tables
        if own.kind != "bye" and not own.is_implied and own.state != "unpaired"
    }


def _implied_table(row: Record, plan: Plan) -> Table:
    """A table that follows from the plan, and has no row in any file."""
    source = EventRecord.of(row, plan)
    table = table_of([source], source if source.is_blank else None, Round(source.round_tag.number or 0))
    return replace(table, is_implied=True)


def _with_byes(plan: Plan, tables: list[Table]) -> list[Table]:
    """The tables with each bye's points and kind, and with the half-point byes that the plan states."""
    seats = {(own.round_number, name) for own in tables if own.state != "unpaired" for name in own.pair}
    asked = (
        (number, own.name)
        for own in plan.players
        if plan.is_swiss
        for number in dict.fromkeys(own.half_point)
        if not own.is_away(number)
    )
    rows = [bye_row(plan, number, name, "requested") for number, name in asked if (number, name) not in seats]

    def with_points(table: Table) -> Table:
        if table.state != "bye" or table.result != "*":
            return table
        result = BYE_RESULTS[plan.bye]
        return replace(table, result="0-1" if result == "1-0" and "Black" in table.players else result)

    tables = [*map(with_points, tables), *(_implied_table(row, plan) for row in rows)]
    kinds = dict(pair for own in _grouped_by_round(tables).values() for pair in guessing.bye_kinds(own, plan))
    return [replace(table, bye=kinds[table]) if table in kinds else table for table in tables]


def _with_missed_games(
    plan: Plan, seats: int, tables: list[Table], is_numbered: bool
) -> tuple[list[Table], list[Fixture]]:
    """A round robin's tables with the games that its paired rounds lack; and the games still to be paired.

    Without stored pairing numbers the rounds may not follow Berger's table, so only a late entrant's games are added.
    """
    paired, regular = _paired_rounds(tables), rounds_for(seats, plan.system)
    missed, schedule = [], []
    for fixture in missing_fixtures(plan, seats, [own for own in tables if own.state != "unpaired"]):
        is_late = max(fixture.black.first, fixture.white.first) > 1
        if (is_late and fixture.round > regular) or ((is_late or is_numbered) and fixture.round in paired):
            missed.append(
                _implied_table(pairing_row(plan, fixture.round, fixture.white.name, fixture.black.name), plan)
            )
        elif fixture.round not in paired:
            schedule.append(fixture)
    playing = {(own.round, name) for own in tables + missed if own.kind != "bye" for name in own.pair}

    def is_called_off(table: Table) -> bool:
        is_rest = table.kind == "bye" and table.result == "0-0"
        return is_rest and any((table.round, name) in playing for name in table.pair)

    return [
        replace(own, state="annulled") if is_called_off(own) else own for own in tables
    ] + missed, schedule


def _as_forfeit_if_away(plan: Plan, table: Table) -> Table:
    """In a round robin, a player who is absent or has withdrawn loses a pairing by forfeit."""
    if table.state != "to-be-played":
        return table
    result = forfeit_result(plan, table.round_number, table.players["White"], table.players["Black"])
    return replace(table, state="forfeit", result=result) if result else table


def _annulled_players(plan: Plan, tables: list[Table]) -> set[str]:
    """Those who withdrew having played under half of their games, if the plan says that their results are dropped."""
    played = Counter(name for table in tables if table.state == "played" for name in table.pair)
    games = cycles_of(plan.system) * (len(plan.players) - 1)
    early = {own.name for own in plan.players if own.has_withdrawn and 2 * played[own.name] < games}
    return early if plan.withdrawals == "annul" else set()


def _with_coming_byes(tables: list[Table]) -> list[Table]:
    """A bye's points come with the first result of its round."""
    games = (own for own in tables if own.kind != "bye" and not own.is_coming and own.state != "unpaired")
    begun = max((own.round for own in games if own.round), default=Round(0))
    return [
        replace(own, state="coming-bye") if own.state == "bye" and own.round and own.round > begun else own
        for own in tables
    ]
