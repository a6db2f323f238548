"""Picking games out of an archive."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import permutations

from abandekit.archive.patterns import WantedOpening, WantedPosition
from abandekit.archive.repeats import without_repeats
from abandekit.notation.dates import parse_date
from abandekit.notation.results import RESULTS, parse_result
from abandekit.records.record import Record, each_record
from abandekit.rules.position import Position
from abandekit.rules.variants import BOARDS, variant_of
from abandekit.support.errors import AbandekitError, choice, public
from abandekit.support.names import has_words, words
from abandekit.support.wording import Argument, Message
from abandekit.validation.report import validate


def _mentions(text: str, wanted: str) -> bool:
    """By whole words, so that `Club 1` is not `Club 10`."""
    return has_words(text, wanted) if words(wanted) else wanted in text


@dataclass
class _Query:
    """A game must meet every condition that is given."""

    players: list[str] = field(default_factory=list)
    event: str | None = None
    result: str | None = None
    board: str | None = None
    since: date | None = None
    until: date | None = None
    opening: WantedOpening | None = None
    position: WantedPosition | None = None

    def matches(self, record: Record) -> bool:
        """Every condition but the dates, the cheapest first."""
        tags = record.tags
        return (
            self._has_players(tags.get("White", ""), tags.get("Black", ""))
            and (self.event is None or _mentions(tags.get("Event", ""), self.event))
            and self.board in (None, variant_of(tags).board_name)
            and (self.opening is None or self.opening.begins(record))
            and (self.result is None or validate(record).result == self.result)
            and (self.position is None or self.position.is_reached_in(record))
        )

    def _has_players(self, white: str, black: str) -> bool:
        """Each player wanted must be another side."""
        seatings = permutations((white, black), len(self.players))
        return any(all(map(_mentions, names, self.players)) for names in seatings)

    def is_in_dates(self, record: Record) -> bool | None:
        """None if the record's date does not tell."""
        if not (self.since or self.until):
            return True
        try:
            first, last = parse_date(record.tags.get("Date", ""))
        except AbandekitError:
            return None
        since, until = self.since or date.min, self.until or date.max
        if since <= first and last <= until:
            return True
        return False if last < since or until < first else None


@public
def find(
    records: Iterable[Record],
    *,
    player: str | Iterable[str] = (),
    event: str | None = None,
    result: str | None = None,
    board: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    opening: str | None = None,
    symmetric: bool = False,
    position: str | Position | None = None,
    unique: bool = False,
    on_repeat: Callable[[Record, Record], None] | None = None,
    on_undated: Callable[[Record], None] | None = None,
) -> Iterator[Record]:
    """The records that meet every condition, as `abandekit find` picks them.

    Args:
        player: Words of a player's name, or two such for a pairing.
        since, until: A day, a month or a year.
        opening: The first moves, such as `d4 d5`. With `symmetric`, they may be turned or mirrored.
        position: Stacks that the main line reaches, under any symmetry. The side to move counts if it is named.
        unique: Of the records of one game, give only the one with the most notes. None comes until all are read.
        on_repeat: Is told each record that `unique` drops, and the one that it repeats.
        on_undated: Is told each record that is left out as its date is missing, vague or ambiguous.

    Raises:
        AbandekitError: At once, for a condition that makes no sense.
    """
    query = _Query(
        players=[player] if isinstance(player, str) else list(player),
        event=event,
        result=result and choice("the result", parse_result(result) or result, *RESULTS),
        board=board and choice("the board", board, *BOARDS),
        since=None if since is None else parse_date(str(since))[0],
        until=None if until is None else parse_date(str(until))[1],
        opening=None if opening is None else WantedOpening(opening, symmetric),
        position=None if position is None else WantedPosition(str(position)),
    )
    if len(query.players) > 2:
        raise AbandekitError("a game has two players, so name at most two")
    if symmetric and opening is None:
        raise AbandekitError(
            Message(
                "{symmetric} goes with {opening}",
                symmetric=Argument("symmetric"),
                opening=Argument("opening"),
            )
        )
    found = _matching(each_record(records), query, on_undated)
    return without_repeats(found, on_repeat) if unique else found


def _matching(
    records: Iterable[Record], query: _Query, on_undated: Callable[[Record], None] | None
) -> Iterator[Record]:
    for record in filter(query.matches, records):
        is_in_dates = query.is_in_dates(record)
        if is_in_dates:
            yield record
        elif is_in_dates is None and on_undated:
            on_undated(record)
