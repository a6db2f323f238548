"""Picking games out of an archive."""

from dataclasses import dataclass, field
from datetime import date
from hashlib import blake2b
from itertools import accumulate, islice

from abandekit.errors import AbandekitError
from abandekit.formats.dates import parse_date
from abandekit.formats.reading import parse
from abandekit.notation.moves import PIECES_ENTERED, Move
from abandekit.problem import Problem
from abandekit.record import Record
from abandekit.rules.position import Position, Variant
from abandekit.rules.variants import DEFAULT, GAMES, VARIANTS, named_side, parse_position, variant_of
from abandekit.tournament.names import words
from abandekit.validation.claims import starting_position
from abandekit.validation.report import validate


def _mentions(text: str, wanted: str) -> bool:
    """Whether the words of `wanted` are all among those of `text`, so that `Club 1` is not `Club 10`."""
    return set(words(wanted)) <= set(words(text)) if words(wanted) else wanted in text


class WantedPosition:
    """Stacks to look for under every symmetry, and the side to move if the position string names one."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.turn = named_side(text)
        self.by_variant: dict[Variant, tuple[int, list[str], object] | None] = {}
        if not any(map(self._on, VARIANTS.values())):
            # It fits no board; the default one raises the reason.
            parse_position(DEFAULT, text)

    def _on(self, variant: Variant) -> tuple[int, list[str], object] | None:
        if variant not in self.by_variant:
            try:
                stacks = parse_position(variant, self.text).stacks
            except AbandekitError:
                self.by_variant[variant] = None
            else:
                pieces = sum(map(len, stacks.values()))
                self.by_variant[variant] = pieces, sorted(stacks.values()), variant.board.shape(stacks)
        return self.by_variant[variant]

    def is_reached(self, start: Position, moves: list[Move]) -> bool:
        wanted = self._on(start._variant)
        if wanted is None:
            return False
        pieces, sorted_stacks, shape = wanted
        # Pieces never leave the board, so only a short stretch of a game has the right number of them.
        entered = (PIECES_ENTERED[move.kind] for move in moves)
        counts = list(accumulate(entered, initial=sum(map(len, start.stacks.values()))))
        position, done = start, 0
        for ply in (ply for ply, count in enumerate(counts) if count == pieces):
            position, _, code = position._advance(moves[done:ply])
            if code:
                return False
            done, stacks = ply, position.stacks
            alike = self.turn in (None, position.turn) and sorted(stacks.values()) == sorted_stacks
            if alike and start._variant.board.shape(stacks) == shape:
                return True
        return False


class WantedOpening:
    """First moves. Each game's notation reads them in its way."""

    def __init__(self, text: str) -> None:
        self.lines: dict[str, list[Move]] = {}
        for game in GAMES:
            records = parse(text, "agn", game=game)
            if len(records) == 1 and records[0].plies and not records[0].reading_errors:
                self.lines[game] = records[0].moves
        if not self.lines:
            raise AbandekitError(f"an opening is moves such as 'd4 d5 e4', not '{text}'")

    def begins(self, record: Record) -> bool:
        line = self.lines.get(variant_of(record.tags).game)
        return line is not None and [ply.move for ply in islice(record.plies, len(line))] == line


@dataclass
class Query:
    """A game must meet every condition that is given."""

    players: list[str] = field(default_factory=list)
    event: str | None = None
    result: str | None = None
    board: str | None = None
    since: date | None = None
    until: date | None = None
    opening: WantedOpening | None = None
    position: WantedPosition | None = None
    # Games that met the other conditions, but whose date could not be told.
    undated: int = 0

    def matches(self, record: Record) -> bool:
        tags = record.tags
        names = tags.get("White", ""), tags.get("Black", "")
        return (
            all(any(_mentions(name, player) for name in names) for player in self.players)
            and (self.event is None or _mentions(tags.get("Event", ""), self.event))
            and self.board in (None, variant_of(tags).board_name)
            and (self.opening is None or self.opening.begins(record))
            and (self.result is None or validate(record).result == self.result)
            and self._reaches_position(record)
            and self._in_dates(record)
        )

    def _reaches_position(self, record: Record) -> bool:
        if self.position is None:
            return True
        start = starting_position(record)
        return not isinstance(start, Problem) and self.position.is_reached(start, record.moves)

    def _in_dates(self, record: Record) -> bool:
        if not (self.since or self.until):
            return True
        try:
            first, last = parse_date(record.tags.get("Date", ""))
        except AbandekitError:
            self.undated += 1
            return False
        since, until = self.since or date.min, self.until or date.max
        inside = since <= first and last <= until
        self.undated += not inside and first <= until and since <= last
        return inside


def fingerprint(record: Record) -> bytes:
    """Equal for records of one game: the same event, date, round, players, board and moves."""
    tags = record.tags
    try:
        day = str(parse_date(tags.get("Date", "")))
    except AbandekitError:
        day = tags.get("Date", "").strip("?. ")
    names = [
        " ".join(tags.get(name, "").strip("? ").casefold().split())
        for name in ("Event", "Round", "White", "Black")
    ]
    moves = [ply.move.cells if ply.move.kind == "double" else ply.move.text for ply in record.plies]
    facts = (names, day, str(variant_of(tags)), tags.get("Position", ""), moves)
    return blake2b(repr(facts).encode(errors="replace"), digest_size=16).digest()
