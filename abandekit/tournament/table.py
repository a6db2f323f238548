"""A table: one game or one bye of an event, together with all the records of it.

One game often has several records, such as a row in the round's file and a scoresheet from each player.
`make_table` combines them, and decides whether the game counts and with which result.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from abandekit.formats.folders import natural_sort_key
from abandekit.notation.results import Score, result_of
from abandekit.records.computed import without_stale_analysis
from abandekit.records.doubts import FOR_READING_AGAIN, has_doubts
from abandekit.records.identity import named_players
from abandekit.records.record import Record
from abandekit.records.rounds import Round, RoundTag
from abandekit.tournament.event_record import EventRecord, Kind
from abandekit.validation.claims import ended_early
from abandekit.validation.report import Report, validate

State = Literal[
    # The table counts in the standings.
    "played",
    "forfeit",
    "bye",
    # The table will count later.
    "to-be-played",  # The game is paired, and has no result yet.
    "coming-bye",  # The bye is in a round that has no result yet.
    # The director must correct something before the table counts.
    "invalid",  # Every record of the game has an error.
    "unfinished",  # No record gives a result.
    "doubtful",  # The only result is that of a scanned game with open doubts.
    "disputed",  # The records give different results.
    "unnamed",  # The record does not name two players.
    # The table is not part of the event.
    "unpaired",  # The round's pairings have no such game.
    "annulled",  # The table is cancelled, for example because a player withdrew early.
]
# An allotted bye goes to the player who is left over when a Swiss round is paired. A requested bye gives ½ point,
# a granted bye 1 point, and an absence none. A rest is a player's free round in a round robin.
ByeKind = Literal["allotted", "requested", "granted", "absent", "rest"]
_POINTS = {"1-0": (1.0, 0.0), "0-1": (0.0, 1.0), "1/2-1/2": (0.5, 0.5), "0-0": (0.0, 0.0)}
# The result to write for a bye with these points. The player who has the bye is written as White.
BYE_RESULTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-0"}


@dataclass(frozen=True, eq=False)
class Table:
    """One game or one bye of an event. `Event.rounds` lists the tables of each round.

    Attributes:
        number: The table number, as text. It is empty if no record gives a number.
        players: The names by colour, such as `{"White": "Ann", "Black": "Bob"}`. A bye has only one name.
        state: `played`, `forfeit` or `bye` if the table counts in the standings. `to-be-played` or `coming-bye`
            if it will count later. `invalid`, `unfinished`, `doubtful`, `disputed` or `unnamed` if it needs a
            correction.
        result: The result that counts, such as `1-0`, or `*` if there is none.
        score: The final score that counts, or None if it is not known.
        bye: The kind of bye: `allotted`, `requested`, `granted`, `absent` or `rest`. It is None for a game.

    Example:
        for table in abandekit.event("autumn").rounds[1]:
            print(table.number, table.players, table.result)
    """

    round: Round | None
    round_tag: RoundTag
    number: str
    players: dict[str, str]
    state: State
    result: str
    score: Score | None
    # All the records of the table, with the most complete record first.
    sources: tuple[EventRecord, ...]
    # The record among `sources` that paired the players, if the game was paired in advance.
    pairing: EventRecord | None = None
    bye: ByeKind | None = None
    # True if no file has a record of the table. A half-point bye, for example, may follow from the plan alone.
    is_implied: bool = False

    @property
    def records(self) -> list[Record]:
        """The records of this table in the event's files, with the most complete record first."""
        return [] if self.is_implied else [source.record for source in self.sources]

    @property
    def main(self) -> EventRecord:
        """The most complete record. If any record is trusted and has moves, this is the longest of those."""
        return self.sources[0]

    @property
    def counts(self) -> bool:
        """Whether the table counts in the standings."""
        return self.state in ("played", "forfeit", "bye")

    @property
    def is_coming(self) -> bool:
        """Whether the table is paired, but is still waiting to be played."""
        return self.state in ("to-be-played", "coming-bye")

    @property
    def needs_correction(self) -> bool:
        """Whether the director must correct a record before the table can count."""
        return self.state in ("invalid", "unfinished", "doubtful", "disputed", "unnamed")

    @property
    def kind(self) -> Kind:
        """Whether the table is a game on the board (`played`), a `forfeit` or a `bye`, even if it does not count."""
        if self.state in ("played", "forfeit"):
            return "played" if self.state == "played" else "forfeit"
        return self.main.kind

    @property
    def round_number(self) -> int:
        """The number in the Round tag. It is 0 if the round has a name, such as `Final`, or is not given."""
        return self.round_tag.number or 0

    @property
    def pair(self) -> frozenset[str]:
        """The players' names without their colours."""
        return frozenset(self.players.values())

    @property
    def paired_players(self) -> dict[str, str]:
        """The names by colour as they were paired. `players` differs if the game was played with exchanged colours."""
        return self.pairing.players if self.pairing else self.players

    def points(self, side: str) -> float:
        """Return the points that the result gives to "White" or to "Black"."""
        white, black = _POINTS.get(self.result, (0.0, 0.0))
        return white if side == "White" else black

    @property
    def bye_points(self) -> float:
        """The points of the table's only player. Use this only for a bye."""
        return sum(map(self.points, self.players))

    def opponent(self, side: str) -> str | None:
        """Return the name of the player who faces "White" or "Black", or None if there is no such player."""
        return self.players.get("Black" if side == "White" else "White")

    @cached_property
    def shown(self) -> Record:
        """The game as a single record, for publishing.

        It is the `main` record, with its tags changed to the names, the result and the score that count. It
        names no photos, because they are never published.
        """
        main = self.main
        tags: dict[str, object] = {name: None for name in FOR_READING_AGAIN if name in main.record.tags}
        if named_players(main.record) != self.players:
            tags |= self.players
        main_outcome = main.report.result, main.score_for(self.players)
        if self.state == "forfeit" and (main.kind, main.report.result) != ("forfeit", self.result):
            tags |= {"Result": self.result, "Score": None, "Termination": "forfeit"}
        elif self.state == "played" and main_outcome != (self.result, self.score):
            tags |= {"Result": self.result, "Score": self.score}
            if ruled := [source for source in self.sources if source.is_ruled and source.report.valid]:
                tags["Ruling"] = ruled[0].record.tags["Ruling"]
            elif main.record.plies and not main.report.finished:
                tags["Termination"] = "unrecorded"
        record = without_stale_analysis(main.record)
        return record.with_tags(tags) if tags else record

    @cached_property
    def report(self) -> Report:
        """The report from validating the record `shown`."""
        return self.main.report if self.shown is self.main.record else validate(self.shown)


def sort_tables(tables: list[Table]) -> list[Table]:
    """Return the tables sorted by round and then by table number. A missing round or number sorts last."""
    return sorted(
        tables,
        key=lambda table: (
            table.round is None,
            table.round,
            not table.number,
            natural_sort_key(table.number),
        ),
    )


def players_by_round(tables: Iterable[Table]) -> defaultdict[int, set[str]]:
    """Return, for each round number, the players who have a game or a bye. The key 0 means that no round is given."""
    players: defaultdict[int, set[str]] = defaultdict(set)
    for table in tables:
        players[table.round.number if table.round else 0] |= table.pair
    return players


def make_table(records: list[EventRecord], pairing: EventRecord | None, round: Round | None) -> Table:
    """Combine the records of one game or bye into a table, and decide the table's state.

    The moves, the result and the score may each come from a different record. `pairing` is the one of the
    `records` that paired the players, if there is such a record.
    """

    def most_complete_first(source: EventRecord) -> tuple[bool, bool, bool, int, bool]:
        is_useless = not source.report.valid or source.is_blank
        return (
            is_useless,
            source.is_blank,
            has_doubts(source.record),
            -len(source.record.plies),
            source is not pairing,
        )

    sources = sorted(records, key=most_complete_first)
    main = sources[0]
    with_round = pairing or next((source for source in records if source.round_tag != RoundTag()), main)
    # The first record gives the spelling of the names. The main record shows who really had which colour.
    players = dict(records[0].players)
    if main.is_reversed(players):
        players = dict(zip(main.players, reversed(players.values()), strict=True))
    number = next((source.table_number for source in (with_round, *sources) if source.table_number), "")
    table = Table(round, with_round.round_tag, number, players, "invalid", "*", None, tuple(sources), pairing)
    if main.is_blank and pairing:
        return replace(table, state="to-be-played")
    if not main.report.valid:
        return table
    if main.kind != "bye" and not main.names_two_players:
        return replace(table, state="unnamed")
    deciding = deciding_records(table)
    results = {source.result_for(players) for source in deciding}
    if len(results) > 1:
        # A bye may be written without a result. That does not contradict a record of the bye with a result.
        results.discard("*")
    if not results and any(has_doubts(source.record) for source in sources):
        return replace(table, state="doubtful")
    if len(results) != 1:
        return replace(table, state="disputed" if results else "unfinished")
    table = replace(table, state=deciding[0].kind, result=results.pop())
    return replace(table, score=_choose_score(table)) if table.state == "played" else table


def deciding_records(table: Table) -> list[EventRecord]:
    """Return the valid records that give the table's result. If any has an arbiter's ruling, return only those."""
    with_result = [source for source in table.sources if source.gives_a_result]
    return [source for source in with_result if source.is_ruled] or with_result


def _choose_score(table: Table) -> Score | None:
    """Return the most reliable score among the records that agree with the table's result.

    A record with a ruling is the most reliable. Then comes a scoresheet that reaches the end of the game, then a
    record with a Score tag, and last the score of a record's final position.
    """

    def agrees(source: EventRecord) -> bool:
        score, result = source.score_for(table.players), source.result_for(table.players)
        if not (source.is_trusted and score):
            return False
        if result != "*":
            return result == table.result
        # A player can resign or lose on time while ahead, and the score then need not match the result.
        return result_of(score) == table.result or ended_early(source.record)

    def reliability(source: EventRecord) -> tuple[bool, bool, bool]:
        return source.is_ruled, source.report.finished, bool(source.record.tags.get("Score"))

    best = max(filter(agrees, table.sources), key=reliability, default=None)
    return best.score_for(table.players) if best else None
