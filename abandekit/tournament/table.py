"""A table: one game or bye of an event, with its state and all the records that belong to it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from abandekit.formats.folders import natural
from abandekit.notation.results import Score, result_of
from abandekit.records.computed import without_stale_notes
from abandekit.records.identity import named_players
from abandekit.records.record import Record
from abandekit.records.rounds import Round, RoundTag
from abandekit.tournament.event_record import EventRecord, Kind
from abandekit.validation.claims import ended_early
from abandekit.validation.report import Report, validate

State = Literal[
    # These count.
    "played",
    "forfeit",
    "bye",
    # These will count: a pairing without a result, and a bye in a round that has no result yet.
    "to-be-played",
    "coming-bye",
    # These need the director: its only records have errors, lack a result, disagree on it, or lack a name.
    "invalid",
    "unfinished",
    "disputed",
    "unnamed",
    # These are no part of the event: the pairings have no such game; or it is void, as after an early withdrawal.
    "unpaired",
    "annulled",
]
ByeKind = Literal["allotted", "requested", "granted", "absent", "rest"]
_POINTS = {"1-0": (1.0, 0.0), "0-1": (0.0, 1.0), "1/2-1/2": (0.5, 0.5), "0-0": (0.0, 0.0)}
# A bye is written as White's game.
BYE_RESULTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-0"}


@dataclass(frozen=True, eq=False)
class Table:
    """One game or bye. `players` has the names by side, and `result` and `score` are those that count.

    `sources` are its records, with the fullest first. `pairing` is the one among them that paired the players.
    """

    round: Round | None
    round_tag: RoundTag
    number: str
    players: dict[str, str]
    state: State
    result: str
    score: Score | None
    sources: tuple[EventRecord, ...]
    pairing: EventRecord | None = None
    bye: ByeKind | None = None
    # Whether it follows from the plan alone, as a half-point bye or a late entrant's missed game does.
    is_implied: bool = False

    @property
    def records(self) -> list[Record]:
        """The records that the event's files hold of this game, with the fullest first."""
        return [] if self.is_implied else [source.record for source in self.sources]

    @property
    def main(self) -> EventRecord:
        return self.sources[0]

    @property
    def counts(self) -> bool:
        return self.state in ("played", "forfeit", "bye")

    @property
    def is_coming(self) -> bool:
        return self.state in ("to-be-played", "coming-bye")

    @property
    def needs_mending(self) -> bool:
        return self.state in ("invalid", "unfinished", "disputed", "unnamed")

    @property
    def kind(self) -> Kind:
        if self.state in ("played", "forfeit"):
            return "played" if self.state == "played" else "forfeit"
        return self.main.kind

    @property
    def round_number(self) -> int:
        """The number that its Round tag gives, or 0 in a named round and without a round."""
        return self.round_tag.number or 0

    @property
    def is_in_named_round(self) -> bool:
        return bool(self.round_tag.name)

    @property
    def pair(self) -> frozenset[str]:
        return frozenset(self.players.values())

    @property
    def paired_players(self) -> dict[str, str]:
        """The names by side as the round's list has them, though a sheet may have the colours the other way round."""
        return self.pairing.players if self.pairing else self.players

    def points(self, side: str) -> float:
        white, black = _POINTS.get(self.result, (0.0, 0.0))
        return white if side == "White" else black

    def opponent(self, side: str) -> str | None:
        return self.players.get("Black" if side == "White" else "White")

    @cached_property
    def shown(self) -> Record:
        """The game as one record: the fullest record's moves, with the names, result and score that count."""
        main, tags = self.main, dict[str, object]()
        if named_players(main.record) != self.players:
            tags |= self.players
        if self.state == "forfeit" and (main.kind, main.report.result) != ("forfeit", self.result):
            tags |= {"Result": self.result, "Score": None, "Termination": "forfeit"}
        elif self.state == "played" and (self.result, self.score) != (
            main.report.result,
            main.score_for(self.players),
        ):
            tags |= {"Result": self.result, "Score": self.score}
            rulings = [own.record.tags["Ruling"] for own in self.sources if own.is_ruled and own.report.valid]
            if rulings:
                tags["Ruling"] = rulings[0]
            elif main.record.plies and not main.report.finished:
                tags["Termination"] = "unrecorded"
        record = without_stale_notes(main.record)
        return record.with_tags(tags) if tags else record

    @cached_property
    def report(self) -> Report:
        """The verdict on the record that is `shown`."""
        return self.main.report if self.shown is self.main.record else validate(self.shown)


def by_round(tables: list[Table]) -> list[Table]:
    """The tables in the order of their rounds and numbers. Those without a round or a number come last."""
    return sorted(tables, key=lambda own: (own.round is None, own.round, not own.number, natural(own.number)))


def seated_by_round(tables: Iterable[Table]) -> defaultdict[int, set[str]]:
    """The players who have a table, by the round's number. Tables without a round stand under 0."""
    seated: defaultdict[int, set[str]] = defaultdict(set)
    for table in tables:
        seated[table.round.number if table.round else 0] |= table.pair
    return seated


def table_of(records: list[EventRecord], pairing: EventRecord | None, round: Round | None) -> Table:
    """Combine the records of one game. The result, the score and the moves may each come from another record."""
    sources = sorted(
        records,
        key=lambda own: (
            not own.report.valid or own.is_blank,
            own.is_blank,
            -len(own.record.plies),
            own is not pairing,
        ),
    )
    main, anchor = (
        sources[0],
        pairing or next((own for own in records if own.round_tag != RoundTag()), sources[0]),
    )
    # The first record spells the names, and the fullest says who really had which colour.
    players = dict(records[0].players)
    if main.is_reversed(players):
        players = dict(zip(main.players, reversed(players.values()), strict=True))
    number = next((own.table_number for own in (anchor, *sources) if own.table_number), "")
    table = Table(round, anchor.round_tag, number, players, "invalid", "*", None, tuple(sources), pairing)
    if main.is_blank and pairing:
        return replace(table, state="to-be-played")
    if not main.report.valid:
        return table
    if main.kind != "bye" and not main.names_two_players:
        return replace(table, state="unnamed")
    deciding = deciding_records(table)
    results = {own.result_for(players) for own in deciding}
    if len(results) > 1:
        # A bye's row without a result contradicts no other row.
        results.discard("*")
    if len(results) != 1:
        return replace(table, state="disputed" if results else "unfinished")
    table = replace(table, state=deciding[0].kind, result=results.pop())
    return replace(table, score=_score_of(table)) if table.state == "played" else table


def deciding_records(table: Table) -> list[EventRecord]:
    """The records that give the game's result. An arbiter's ruling sets all others aside."""
    with_result = [own for own in table.sources if own.gives_a_result]
    return [own for own in with_result if own.is_ruled] or with_result


def _score_of(table: Table) -> Score | None:
    """The score of a ruling, or else of a complete sheet, or else one that is written down, or else the board's."""

    def fits(own: EventRecord) -> bool:
        score, result = own.score_for(table.players), own.result_for(table.players)
        if not (own.report.valid and score):
            return False
        # One can resign or lose on time while ahead.
        return result == table.result or (
            result == "*" and (result_of(score) == table.result or ended_early(own.record))
        )

    best = max(
        filter(fits, table.sources),
        key=lambda own: (own.is_ruled, own.report.finished, bool(own.record.tags.get("Score"))),
        default=None,
    )
    return best.score_for(table.players) if best else None
