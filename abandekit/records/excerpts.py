"""Parts of a game: the way to one move, which may be named by its number, and a puzzle from a position in it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from abandekit.notation.comments import notes_in
from abandekit.notation.moves import Move, parse_variation_move, spells_null
from abandekit.records.origin import PlyPath
from abandekit.records.record import Ply, Record, game_name, whole_comment
from abandekit.records.tree import plies_to
from abandekit.rules.numbering import first_slot, number_label, numbered, tags_from
from abandekit.rules.position import Position
from abandekit.rules.variants import variant_of
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import abridged, quoted

_KEPT_TAGS = ("Event", "Site", "Date", "Round", "White", "Black", "Game", "Board")
_NUMBER = re.compile(r"(?<!\S)([0-9]{1,6})(?:(\.\.+|…|\. \.\.\.)|\.|(?!\S))")


def as_main_line(record: Record, path: PlyPath) -> Record:
    """The game as if it had been played up to the ply at `path`, and had not ended."""
    return replace(record, plies=plies_to(record, path)).with_tags(Result=None)


class _Name(NamedTuple):
    """A ply as a user names it. `2... c4 3. b2` is the one at the slot of `3.` to which those moves lead."""

    slot: int
    moves: list[Move]


def _parse_name(text: str, record: Record) -> _Name:
    number = _NUMBER.match(text.strip())
    dialect = variant_of(record.tags).rules.dialect
    # Marks and signs may come along from an article.
    words = [word.rstrip("!?") for word in _NUMBER.sub(" ", text).split()]
    moves = [
        parse_variation_move(word, dialect)
        for word in words
        if len(re.sub(r"\W", "", word)) > 1 or spells_null(word)
    ]
    if not number or any(move.kind == "unreadable" for move in moves):
        raise AbandekitError(f"a move is named as 12., 12... or '12... c4', not as {quoted(text)}")
    slot = 2 * int(number[1]) + (1 if number[2] else 0)
    return _Name(max(slot, 1) + max(len(moves) - 1, 0), moves)


def _paths_at(plies: tuple[Ply, ...], index: int, way: PlyPath = ()) -> Iterator[PlyPath]:
    """The ply at `index` of this line, and then those as far into the game in its variations."""
    if 0 <= index < len(plies):
        yield (*way, index)
    for branch, ply in enumerate(plies[: max(0, index + 1)]):
        for number, variation in enumerate(ply.variations):
            yield from _paths_at(variation.plies, index - branch, (*way, branch, number))


def _full_name(record: Record, path: PlyPath) -> str:
    """The name of a ply, with the moves from where its line leaves the main one."""
    plies = plies_to(record, path)[path[0] :]
    later = [ply.move.text for ply in plies[1:]]
    return " ".join([numbered(first_slot(record.tags) + path[0], plies[0].move), *later])


def find_move(record: Record, text: str) -> PlyPath:
    """The ply that `12.` or `12...` names in the main line, or with its move, as `12... c4`, in any line."""
    name, slot = _parse_name(text, record), first_slot(record.tags)
    there = list(_paths_at(record.plies, name.slot - slot))
    fitting: dict[tuple[Move, ...], PlyPath] = {}
    for path in there:
        moves = [ply.move for ply in plies_to(record, path)]
        if moves[len(moves) - len(name.moves) :] == name.moves:
            fitting.setdefault(tuple(moves), path)
    paths = list(fitting.values())
    if paths and (len(paths[0]) == 1 or (len(paths) == 1 and name.moves)):
        return paths[0]
    if there:
        choices = abridged([f"'{_full_name(record, path)}'" for path in paths or there])
        raise AbandekitError(f"{quoted(text)} names no one move; at that number the game has {choices}")
    first, last = (number_label(own, resuming=True) or "0..." for own in (slot, slot + len(record.plies) - 1))
    extent = f": its main line goes from {first} to {last}" if record.plies else ""
    raise AbandekitError(f"the game has no move {quoted(text)}{extent}")


def chosen_path(record: Record, ply: int | None, move: str | None) -> PlyPath | None:
    """The path of the ply that `ply` or `move` names: (-1,) for the start, and None if neither is given."""
    if ply is not None and move is not None:
        raise AbandekitError("the position is named twice", "give either {ply} or {move}")
    if ply is not None and not 0 <= ply <= len(record.plies):
        raise AbandekitError(
            f"there is no ply {ply}: the game goes from 0, its start, to {len(record.plies)}"
        )
    if move is not None:
        return find_move(record, str(move))
    return None if ply is None else (ply - 1,)


def up_to(record: Record, ply: int | None, move: str | None) -> Record:
    """The game up to the ply that `ply` or `move` names. Raises AbandekitError if play does not get there."""
    path = chosen_path(record, ply, move)
    line = record if path is None else as_main_line(record, path)
    if len(list(line.positions())) <= len(line.plies):
        raise AbandekitError("an illegal move comes before that position")
    return line


def position_record(record: Record, ply: int, position: Position, task: str) -> Record:
    """A record without moves that begins at a game's position, and names that game."""
    tags = {name: value for name, value in record.tags.items() if name in _KEPT_TAGS}
    return Record(tags, comment=task).with_tags(tags_from(record.tags, ply, position))


def as_puzzle(record: Record, ply: int | None) -> Record:
    """The game from the position after `ply`: by default its Position, or else its first diagram."""
    if ply is None:
        asked = (
            number
            for number, own in enumerate(record.plies, 1)
            if notes_in(whole_comment(own), ()).diagram_at is not None
        )
        ply = 0 if record.tags.get("Position") else next(asked, None)
    if ply is None:
        raise AbandekitError(
            f"{game_name(record)} sets no puzzle: it needs a Position tag, or [#] in a comment of its main line",
            "or choose the puzzle's position with {move}",
        )
    positions = list(record.positions())
    if ply >= len(positions):
        raise AbandekitError(f"{game_name(record)}: an illegal move comes before the puzzle's position")
    if ply == len(record.plies):
        raise AbandekitError(
            f"{game_name(record)}: no move follows the puzzle's position, to be its solution"
        )
    if not ply:
        return record
    rest = replace(record, plies=record.plies[ply:], comment=whole_comment(record.plies[ply - 1]))
    return rest.with_tags(tags_from(record.tags, ply, positions[ply]))
