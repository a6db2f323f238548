"""The function `find`, which selects games by their tags, their openings and the positions that they reach.

A *symmetry* of a board is a rotation or mirroring that keeps all the links between its cells. On the board of Abande
Libre, which has no edges, a shift is a symmetry too. The *image* of a position or a line is what a symmetry makes
of it.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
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
from abandekit.support.notes import note
from abandekit.support.wording import counted
from abandekit.validation.report import validate


class _Stacks(NamedTuple):
    """Three descriptions of a position that no symmetry changes, ordered from the quickest to compare to the slowest."""

    pieces: int
    sorted_stacks: list[str]
    shape: Hashable


class WantedPosition:
    """A position to search for, under every symmetry. The side to move must match only if the text names a side."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.turn = named_side(text)
        self.by_variant: dict[Variant, _Stacks | None] = {}
        if not any(map(self._stacks_on, VARIANTS.values())):
            # The text fits no board. Parsing it for the default board raises an error that says why.
            parse_position(DEFAULT, text)

    def _stacks_on(self, variant: Variant) -> _Stacks | None:
        """Return the wanted stacks on this variant's board, or None if the text does not fit that board."""
        if variant not in self.by_variant:
            try:
                stacks = parse_position(variant, self.text).stacks
            except AbandekitError:
                self.by_variant[variant] = None
            else:
                pieces, shape = sum(map(len, stacks.values())), variant.board.shape(stacks)
                self.by_variant[variant] = _Stacks(pieces, sorted(stacks.values()), shape)
        return self.by_variant[variant]

    def is_reached_in(self, record: Record) -> bool:
        """Return whether the record's main line reaches the position before any illegal move."""
        try:
            position = start_of(record.tags)
        except AbandekitError:
            return False
        variant, moves = variant_in(position), record.moves
        wanted = self._stacks_on(variant)
        if wanted is None:
            return False
        # Pieces never leave the board, so only the few positions with the right number of pieces are compared.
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
    """Opening moves to search for. Abande and Abeo write moves differently, so the text is parsed for each."""

    def __init__(self, text: str, symmetric: bool) -> None:
        self.symmetric = symmetric
        self.lines: dict[str, list[Move]] = {}
        for game in GAMES:
            records = parse(text, "agn", game=game)
            if len(records) == 1 and records[0].plies and not records[0].problems:
                self.lines[game] = records[0].moves
        if not self.lines:
            raise AbandekitError(f"the opening must be a list of moves, such as 'd4 d5 e4', not '{text}'")

    def is_played_in(self, record: Record) -> bool:
        variant = variant_of(record.tags)
        line = self.lines.get(variant.rules.name)
        if line is None:
            return False
        played = [ply.move for ply in islice(record.plies, len(line))]
        if played == line or not self.symmetric:
            return played == line
        key = symmetry_key(variant.board, line)
        return key is not None and key == symmetry_key(variant.board, played)


def line_images(board: Board, moves: Sequence[Move]) -> Iterator[list[list[GridPoint]]]:
    """Yield the line's image under each symmetry of the board. An image lists the grid points of each move."""
    for image in board.images([board.places[cell] for move in moves for cell in move.cells]):
        places = iter(image)
        yield [[next(places) for _ in move.cells] for move in moves]


def symmetry_key(board: Board, moves: Sequence[Move]) -> Hashable | None:
    """Return a key that is equal for two lines exactly if a symmetry turns one line into the other.

    Return None if a move names a cell that is not on the board.
    """
    if not all(cell in board.places for move in moves for cell in move.cells):
        return None
    # Abeo's double move enters two pieces, whose cells can be written in either order.
    return min(
        tuple(
            (move.kind, *(sorted(points) if move.kind == "double" else points))
            for move, points in zip(moves, image, strict=True)
        )
        for image in line_images(board, moves)
    )


def _mentions(text: str, wanted: str) -> bool:
    """Return whether the text contains all the wanted words as whole words: `Club 1` does not match `Club 10`."""
    return has_words(text, wanted) if words(wanted) else wanted in text


@dataclass
class _Query:
    """The conditions of a search, all of which a game must meet."""

    players: list[str]
    event: str | None
    result: str | None
    board: str | None
    since: date | None
    until: date | None
    opening: WantedOpening | None
    position: WantedPosition | None

    def matches(self, record: Record) -> bool:
        """Return whether the record meets every condition apart from the dates. The quickest checks come first."""
        tags = record.tags
        return (
            self._has_players(tags.get("White", ""), tags.get("Black", ""))
            and (self.event is None or _mentions(tags.get("Event", ""), self.event))
            and self.board in (None, variant_of(tags).board_name)
            and (self.opening is None or self.opening.is_played_in(record))
            and (self.result is None or validate(record).result == self.result)
            and (self.position is None or self.position.is_reached_in(record))
        )

    def _has_players(self, white: str, black: str) -> bool:
        """Return whether each wanted name matches a player. Two wanted names must match different players."""
        seatings = permutations((white, black), len(self.players))
        return any(all(map(_mentions, names, self.players)) for names in seatings)

    def is_in_dates(self, record: Record) -> bool | None:
        """Return whether the game was played within the dates, or None if its date is missing or too vague to tell."""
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
) -> Iterator[Record]:
    """Return an iterator over the records that meet all the given conditions, as `abandekit find` does.

        wins = list(abandekit.find(abandekit.read("games"), player="Club A", result="1-0"))

    Args:
        player: Words that a player's name must contain. Letter case and accents are ignored. Give a list of two
            names to find the games between two players.
        event: Words that the Event tag must contain.
        result: The result as `validate` reports it: `1-0`, `0-1`, `1/2-1/2`, `0-0` or `*`.
        board: The name of the board, such as `square`.
        since, until: The first and the last date to accept. Each is a day, a month or a year, such as `2026-07`.
            A game is left out if its date is missing, ambiguous or too vague to decide.
        opening: The moves with which the game must start, such as `d4 d5`.
        symmetric: Also accept the opening rotated or mirrored.
        position: A position that the main line must reach, possibly rotated or mirrored, such as `d4:B d5:W`. The
            side to move must match only if the position names a side.
        unique: If a game is recorded more than once, keep only the record with the most annotations. All the
            records are then read before the first is returned, and the kept records are held in memory.

    A note names each record that `unique` drops, and one note counts the games that are left out for their dates.
    These notes go to the logger `abandekit`.

    Raises:
        AbandekitError: If a condition is invalid. The error is raised at once, before any record is read.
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
        raise AbandekitError("there is no opening to rotate or mirror", "use {symmetric} only with {opening}")
    found = _matching(each_record(records), query)
    return without_repeats(found) if unique else found


def _matching(records: Iterable[Record], query: _Query) -> Iterator[Record]:
    undated = 0
    for record in filter(query.matches, records):
        is_in_dates = query.is_in_dates(record)
        if is_in_dates:
            yield record
        elif is_in_dates is None:
            undated += 1
    if undated:
        note(f"{counted(undated, 'game')} left out, because the date is missing, too vague or ambiguous")
