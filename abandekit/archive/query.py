"""The function `find`, which selects games by their tags, their openings and the positions that they reach.

A *symmetry* of a board is a rotation or mirroring that keeps all the links between its cells. On the board of Abande
Libre, which has no edges, a shift is a symmetry too. The *image* of a position or a line is what a symmetry makes
of it.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from itertools import accumulate, islice
from typing import NamedTuple

from abandekit.archive.copies import without_copies
from abandekit.archive.sorting import sorted_games
from abandekit.formats.reading import parse
from abandekit.formats.source import TagFilter
from abandekit.notation.dates import days_of, parse_date
from abandekit.notation.moves import PIECES_ENTERED, Move
from abandekit.notation.results import RESULTS, parse_result
from abandekit.records.record import Record, each_record
from abandekit.records.tag_values import meaning, value_of
from abandekit.records.tags import standard_name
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
from abandekit.support.names import folded_name, has_words, words
from abandekit.support.notes import note
from abandekit.support.wording import counted
from abandekit.validation.report import validate

Condition = Callable[[Record], bool]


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


def _name_test(wanted: str, exact: bool) -> Callable[[str], bool]:
    """Return a test of whether a name contains all the wanted words: `Club 1` does not match `Club 10`.

    With `exact`, the whole name must be equal. An archive repeats its names, so the test remembers its answers.
    """

    @cache
    def matches(name: str) -> bool:
        if exact:
            return folded_name(name) == folded_name(wanted)
        return has_words(name, wanted) if words(wanted) else wanted.strip() in name

    return matches


def _has_name(tag: str, wanted: str, exact: bool) -> TagFilter:
    matches = _name_test(wanted, exact)
    return lambda tags: matches(tags.get(tag, ""))


def _has_event(wanted: str, exact: bool) -> TagFilter:
    """Return the condition that the event's title matches, or a second title that was kept from a copy of the game."""
    matches = _name_test(wanted, exact)
    return lambda tags: (
        matches(tags.get("Event", ""))
        or any(matches(value) for name, value in tags.items() if name.startswith("OtherEvent"))
    )


def _has_players(names: list[str], exact: bool) -> TagFilter:
    """Return the condition that each of one or two names matches a player. Two names must match different players."""
    if len(names) > 2:
        raise AbandekitError("a game has two players, so name at most two")
    first = _name_test(names[0], exact)
    second = _name_test(names[1], exact) if len(names) == 2 else lambda name: True

    def has_players(tags: dict[str, str]) -> bool:
        white, black = tags.get("White", ""), tags.get("Black", "")
        return (first(white) and second(black)) or (first(black) and second(white))

    return has_players


def _has_tag(name: str, values: list[str]) -> TagFilter:
    """Return the condition that a tag has one of these values. The value '' stands for a missing tag."""
    name = standard_name(name.strip())
    wanted = {meaning(name, Record().with_tags({name: value}).tags[name]) for value in values}
    return lambda tags: meaning(name, value_of(tags, name)) in wanted


def tag_filter(
    player: str | Iterable[str],
    white: str | None,
    black: str | None,
    event: str | None,
    exact: bool,
    tags: Mapping[str, str | Iterable[str]] | None,
) -> TagFilter:
    """Return a test of whether a game's tags meet these conditions of `find`.

    The test needs no record, so a reader can use it to skip a game before building the game's record.
    """
    conditions = [_has_players(players, exact)] if (players := _as_list(player)) else []
    names = {"White": white, "Black": black}
    conditions += [_has_name(tag, name, exact) for tag, name in names.items() if name is not None]
    conditions += [] if event is None else [_has_event(event, exact)]
    conditions += [_has_tag(name, _as_list(values)) for name, values in (tags or {}).items()]
    if len(conditions) == 1:
        return conditions[0]
    return lambda game_tags: all(condition(game_tags) for condition in conditions)


class _Period:
    """The dates of a search. `undated` counts the games whose date is missing, ambiguous or too vague to decide."""

    def __init__(self, since: str | date | None, until: str | date | None) -> None:
        self.since = date.min if since is None else parse_date(str(since))[0]
        self.until = date.max if until is None else parse_date(str(until))[1]
        self.undated = 0
        if self.until < self.since:
            note("no game can match, because the earliest date is after the latest date")

    def contains(self, record: Record) -> bool:
        days = days_of(record.tags.get("Date", ""))
        if days and self.since <= days[0] and days[1] <= self.until:
            return True
        self.undated += not days or (self.since <= days[1] and days[0] <= self.until)
        return False


def _as_list(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _comma_separated(texts: str | Iterable[str]) -> list[str]:
    return [part.strip() for text in _as_list(texts) for part in text.split(",")]


def _conditions_on_moves(
    min_plies: int | None, max_plies: int | None, result: str | None, valid: bool | None
) -> Iterator[Condition]:
    if min_plies is not None:
        yield lambda record: len(record.plies) >= min_plies
    if max_plies is not None:
        if max_plies < (min_plies or 0):
            raise AbandekitError("no game can have this length", "{max_plies} must be at least {min_plies}")
        yield lambda record: len(record.plies) <= max_plies
    if result:
        standard = choice("the result", parse_result(result) or result, *RESULTS)
        yield lambda record: validate(record).result == standard
    if valid is not None:
        yield lambda record: validate(record).valid == valid


def find(
    records: Iterable[Record],
    *,
    player: str | Iterable[str] = (),
    white: str | None = None,
    black: str | None = None,
    event: str | None = None,
    exact: bool = False,
    tags: Mapping[str, str | Iterable[str]] | None = None,
    result: str | None = None,
    board: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    opening: str | None = None,
    symmetric: bool = False,
    position: str | Position | None = None,
    min_plies: int | None = None,
    max_plies: int | None = None,
    valid: bool | None = None,
    invert: bool = False,
    unique: bool = False,
    similar: bool = False,
    sort: str | Iterable[str] = (),
    limit: int | None = None,
    strip: str | Iterable[str] = (),
) -> Iterator[Record]:
    """Return an iterator over the records that meet all the given conditions, as `abandekit find` does.

        wins = list(abandekit.find(abandekit.read("games"), player="Club A", result="1-0"))

    Args:
        player: Words that a player's name must contain. Letter case and accents are ignored. Give a list of two
            names to find the games between two players.
        white, black, event: Words that the tag White, Black or Event must contain.
        exact: Compare the whole names of players and events. Only letter case and spacing are ignored.
        tags: The whole value that each of these tags must have, such as `{"Round": "3"}`, or a list of values to
            choose from. The value '' finds the games without the tag.
        result: The result as `validate` reports it: `1-0`, `0-1`, `1/2-1/2`, `0-0` or `*`.
        board: The name of the board, such as `square`.
        since, until: The first and the last date to accept. Each is a day, a month or a year, such as `2026-07`.
            A game is left out if its date is missing, ambiguous or too vague to decide.
        opening: The moves with which the game must start, such as `d4 d5`.
        symmetric: Also accept the opening rotated or mirrored.
        position: A position that the main line must reach, possibly rotated or mirrored, such as `d4:B d5:W`. The
            side to move must match only if the position names a side.
        min_plies, max_plies: The least and the greatest number of plies in the main line.
        valid: True for only the valid games, or False for only the invalid games.
        invert: Return the games that the conditions would leave out.
        unique: Combine the copies of a game into one record, which has the tags and annotations of all the copies.
            Copies that contradict each other are all kept.
        similar: Like `unique`, but also combine games of at least 16 plies that have the same moves, and whose
            tags differ only by a spelling, a missing value or the event's title.
        sort: The tags to sort by, such as `Date,Round`. `-Date` puts the latest game first.
        limit: Return at most this many games, after combining and sorting.
        strip: The kinds of annotation to remove: `comments`, `variations` or `marks`.

    With `unique`, `similar` or `sort`, all the matching games are read into memory before the first is returned.

    Notes name the copies that are combined or that contradict each other, and count the games whose dates are
    unclear. These notes go to the logger `abandekit`.

    Raises:
        AbandekitError: If a condition is invalid. The error is raised at once, before any record is read.
    """
    if symmetric and opening is None:
        raise AbandekitError("there is no opening to rotate or mirror", "use {symmetric} only with {opening}")
    if limit is not None and limit < 0:
        raise AbandekitError("the limit cannot be negative")
    # The conditions on tags come first, because they are quick and do not need the game's moves.
    has_wanted_tags = tag_filter(player, white, black, event, exact, tags)
    conditions: list[Condition] = [lambda record: has_wanted_tags(record.tags)]
    if board:
        board_name = choice("the board", board, *BOARDS)
        conditions.append(lambda record: variant_of(record.tags).board_name == board_name)
    period = _Period(since, until)
    conditions += [] if since is None and until is None else [period.contains]
    conditions += [] if opening is None else [WantedOpening(opening, symmetric).is_played_in]
    conditions += _conditions_on_moves(min_plies, max_plies, result, valid)
    conditions += [] if position is None else [WantedPosition(str(position)).is_reached_in]

    found = _matching(each_record(records), conditions, period, invert)
    if unique or similar:
        found = without_copies(found, similar)
    if sort_tags := _comma_separated(sort):
        found = sorted_games(found, sort_tags)
    if kinds := _comma_separated(strip):
        # Stripping an empty record refuses an unknown kind at once.
        Record().without(*kinds)
        found = (record.without(*kinds) for record in found)
    return islice(found, limit)


def _matching(
    records: Iterable[Record], conditions: list[Condition], period: _Period, invert: bool
) -> Iterator[Record]:
    for record in records:
        matches = all(condition(record) for condition in conditions)
        if matches != bool(invert):
            yield record
    if period.undated:
        fate = "counted as outside the dates" if invert else "left out"
        note(f"{counted(period.undated, 'game')} {fate}, because the date is missing, too vague or ambiguous")
