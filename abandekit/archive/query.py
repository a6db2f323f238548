"""Picking games out of an archive: by their tags, and by positions and openings under a board's symmetries."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import accumulate, islice, permutations
from typing import NamedTuple

from abandekit.archive.repeats import without_repeats
from abandekit.formats.reading import parse
from abandekit.notation.dates import parse_date
from abandekit.notation.moves import PIECES_ENTERED, Move
from abandekit.notation.results import RESULTS, parse_result
from abandekit.records.record import Record, each_record
from abandekit.rules.boards import Board, GridPoint
from abandekit.rules.position import Position, Variant
from abandekit.rules.replay import advance, variant_in
from abandekit.rules.variants import (
    BOARDS,
    DEFAULT,
    GAMES,
    VARIANTS,
    named_side,
    parse_position,
    start_of,
    variant_of,
)
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.names import has_words, words
from abandekit.validation.report import validate


class _Stacks(NamedTuple):
    """A position on one board, from what is cheapest to compare to what is dearest."""

    pieces: int
    sorted_stacks: list[str]
    shape: Hashable


class WantedPosition:
    """Stacks to look for under every symmetry, and the side to move if the position string names one."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.turn = named_side(text)
        self.by_variant: dict[Variant, _Stacks | None] = {}
        if not any(map(self._on, VARIANTS.values())):
            # It fits no board; the default one raises the reason.
            parse_position(DEFAULT, text)

    def _on(self, variant: Variant) -> _Stacks | None:
        if variant not in self.by_variant:
            try:
                stacks = parse_position(variant, self.text).stacks
            except AbandekitError:
                self.by_variant[variant] = None
            else:
                pieces = sum(map(len, stacks.values()))
                self.by_variant[variant] = _Stacks(
                    pieces, sorted(stacks.values()), variant.board.shape(stacks)
                )
        return self.by_variant[variant]

    def is_reached_in(self, record: Record) -> bool:
        try:
            position = start_of(record.tags)
        except AbandekitError:
            return False
        variant, moves = variant_in(position), record.moves
        wanted = self._on(variant)
        if wanted is None:
            return False
        # Pieces never leave the board, so only a short stretch of a game has the right number of them.
        entered = (PIECES_ENTERED[move.kind] for move in moves)
        counts = accumulate(entered, initial=sum(map(len, position.stacks.values())))
        done = 0
        for ply in (ply for ply, count in enumerate(counts) if count == wanted.pieces):
            position, _, is_stopped = advance(position, moves[done:ply])
            if is_stopped:
                return False
            done, stacks = ply, position.stacks
            is_alike = self.turn in (None, position.turn) and sorted(stacks.values()) == wanted.sorted_stacks
            if is_alike and variant.board.shape(stacks) == wanted.shape:
                return True
        return False


class WantedOpening:
    """First moves to look for. Each game's notation reads them in its own way."""

    def __init__(self, text: str, symmetric: bool) -> None:
        self.symmetric = symmetric
        self.lines: dict[str, list[Move]] = {}
        for game in GAMES:
            records = parse(text, "agn", game=game)
            if len(records) == 1 and records[0].plies and not records[0].problems:
                self.lines[game] = records[0].moves
        if not self.lines:
            raise AbandekitError(f"an opening is moves such as 'd4 d5 e4', not '{text}'")

    def begins(self, record: Record) -> bool:
        variant = variant_of(record.tags)
        line = self.lines.get(variant.rules.name)
        if line is None:
            return False
        played = [ply.move for ply in islice(record.plies, len(line))]
        if played == line or not self.symmetric:
            return played == line
        shape = line_shape(variant.board, line)
        return shape is not None and shape == line_shape(variant.board, played)


def line_images(board: Board, moves: Sequence[Move]) -> Iterator[list[list[GridPoint]]]:
    """Under each symmetry of the board, the places that each move names."""
    for image in board.images([board.places[cell] for move in moves for cell in move.cells]):
        places = iter(image)
        yield [[next(places) for _ in move.cells] for move in moves]


def line_shape(board: Board, moves: Sequence[Move]) -> Hashable | None:
    """A value that is equal for two lines exactly if a symmetry maps one to the other. None off the board."""
    if not all(cell in board.places for move in moves for cell in move.cells):
        return None
    # A double's two cells have no order.
    return min(
        tuple(
            (move.kind, *(sorted(own) if move.kind == "double" else own))
            for move, own in zip(moves, image, strict=True)
        )
        for image in line_images(board, moves)
    )


def _mentions(text: str, wanted: str) -> bool:
    """Whether a text holds the wanted words, each whole, so that `Club 1` is not `Club 10`."""
    return has_words(text, wanted) if words(wanted) else wanted in text


@dataclass
class _Query:
    """The conditions of a search, all of which a game must meet."""

    players: list[str] = field(default_factory=list)
    event: str | None = None
    result: str | None = None
    board: str | None = None
    since: date | None = None
    until: date | None = None
    opening: WantedOpening | None = None
    position: WantedPosition | None = None

    def matches(self, record: Record) -> bool:
        """Whether the record meets every condition but the dates. The cheapest are tried first."""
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
        """Whether each player who is wanted is one of the two, and no two are the same one."""
        seatings = permutations((white, black), len(self.players))
        return any(all(map(_mentions, names, self.players)) for names in seatings)

    def is_in_dates(self, record: Record) -> bool | None:
        """Whether the game was played within the dates, or None if its own date does not tell."""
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
        players=[name.strip() for name in ([player] if isinstance(player, str) else player)],
        event=event and event.strip(),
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
            "there is no opening to turn or mirror", "use {symmetric} together with {opening}"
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
