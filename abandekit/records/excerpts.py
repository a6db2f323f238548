"""Cuts a record down to one part of the game: the moves up to a chosen position, or a puzzle that starts there.

A user chooses a position in one of two ways. A ply number counts the plies of the main line, with 0 for the
start. A move name is a move number, optionally followed by moves:

    12.              the first ply of move 12 in the main line
    12...            the second ply of move 12 in the main line
    12... c4         the same ply in whichever line plays c4 there, which may be a variation
    12... c4 13. b2  the ply b2 that follows 12... c4

`tree.py` explains paths, and `abandekit.rules.numbering` explains slots.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from abandekit.notation.comments import parse_annotations
from abandekit.notation.moves import Move, parse_variation_move, spells_null
from abandekit.records.origin import PlyPath
from abandekit.records.record import Ply, Record, game_name, whole_comment
from abandekit.records.tree import plies_to
from abandekit.rules.numbering import first_slot, number_label, numbered, tags_from
from abandekit.rules.position import Position
from abandekit.rules.variants import variant_of
from abandekit.support.errors import AbandekitError
from abandekit.support.notes import note
from abandekit.support.wording import abridged, counted, marked, quoted

# The values of the Difficulty tag that `analyse --puzzles` writes.
DIFFICULTIES = (marked("easy"), marked("medium"), marked("hard"))
_KEPT_TAGS = ("Event", "Site", "Date", "Round", "White", "Black", "Game", "Board")
_NUMBER = re.compile(r"(?<!\S)([0-9]{1,6})(?:(\.\.+|…|\. \.\.\.)|\.|(?!\S))")


def as_main_line(record: Record, path: PlyPath) -> Record:
    """Return a record whose main line leads to the ply at `path` and stops there. The Result tag is removed."""
    return replace(record, plies=plies_to(record, path)).with_tags(Result=None)


class _MoveName(NamedTuple):
    """A parsed move name. `moves` are the moves that the user gave, and `slot` is the slot of the last of them."""

    slot: int
    moves: list[Move]


def _parse_name(text: str, record: Record) -> _MoveName:
    number = _NUMBER.match(text.strip())
    dialect = variant_of(record.tags).rules.dialect
    # A name that was copied from an article may include marks such as ! and symbols such as ±, which are ignored.
    words = [word.rstrip("!?") for word in _NUMBER.sub(" ", text).split()]
    moves = [
        parse_variation_move(word, dialect)
        for word in words
        if len(re.sub(r"\W", "", word)) > 1 or spells_null(word)
    ]
    if not number or any(move.kind == "unreadable" for move in moves):
        raise AbandekitError(
            f"{quoted(text)} does not name a move; write it like '12.', '12...' or '12... c4'"
        )
    slot = 2 * int(number[1]) + (1 if number[2] else 0)
    return _MoveName(max(slot, 1) + max(len(moves) - 1, 0), moves)


def _paths_at(plies: tuple[Ply, ...], index: int, prefix: PlyPath = ()) -> Iterator[PlyPath]:
    """Yield the path of the ply at `index` of this line, and then the paths of its alternatives in the variations."""
    if 0 <= index < len(plies):
        yield (*prefix, index)
    for branch, ply in enumerate(plies[: max(0, index + 1)]):
        for number, variation in enumerate(ply.variations):
            yield from _paths_at(variation.plies, index - branch, (*prefix, branch, number))


def _full_name(record: Record, path: PlyPath) -> str:
    """Return a move name for the ply at `path`, which lists the moves from where its line leaves the main line."""
    plies = plies_to(record, path)[path[0] :]
    later = [ply.move.text for ply in plies[1:]]
    return " ".join([numbered(first_slot(record.tags) + path[0], plies[0].move), *later])


def find_move(record: Record, text: str) -> PlyPath:
    """Return the path of the ply that a move name such as `12... c4` refers to. The main line has priority.

    Raises AbandekitError if the name matches no ply, or matches plies in several variations.
    """
    name, slot = _parse_name(text, record), first_slot(record.tags)
    candidates = list(_paths_at(record.plies, name.slot - slot))
    # Two variations with the same moves lead to the same position, so they count as one match.
    matches: dict[tuple[Move, ...], PlyPath] = {}
    for path in candidates:
        moves = [ply.move for ply in plies_to(record, path)]
        if moves[len(moves) - len(name.moves) :] == name.moves:
            matches.setdefault(tuple(moves), path)
    paths = list(matches.values())
    is_in_main_line = paths and len(paths[0]) == 1
    if is_in_main_line or (len(paths) == 1 and name.moves):
        return paths[0]
    if candidates:
        choices = abridged([f"'{_full_name(record, path)}'" for path in paths or candidates])
        raise AbandekitError(
            f"{quoted(text)} does not identify one move; at that number the game has {choices}"
        )
    first, last = (number_label(end, resuming=True) or "0..." for end in (slot, slot + len(record.plies) - 1))
    extent = f": its main line goes from {first} to {last}" if record.plies else ""
    raise AbandekitError(f"the game has no move {quoted(text)}{extent}")


def chosen_path(record: Record, ply: int | None, move: str | None) -> PlyPath | None:
    """Return the path of the ply that the user chose, either by the ply number `ply` or by the move name `move`.

    Ply 0 gives `(-1,)`, the start of the game. Return None if neither argument is given. Raises
    AbandekitError if both are given, or if the game has no such ply.
    """
    if ply is not None and move is not None:
        raise AbandekitError("the position can be chosen in only one way", "give either {ply} or {move}")
    if ply is not None and not 0 <= ply <= len(record.plies):
        raise AbandekitError(f"there is no ply {ply}: choose from 0 (the start) to {len(record.plies)}")
    if move is not None:
        return find_move(record, str(move))
    return None if ply is None else (ply - 1,)


def up_to(record: Record, ply: int | None, move: str | None) -> Record:
    """Return the record up to the ply that `ply` or `move` chooses, or the whole record if neither is given.

    Raises AbandekitError if there is no such ply, or if an illegal move comes before it.
    """
    path = chosen_path(record, ply, move)
    line = record if path is None else as_main_line(record, path)
    if len(list(line.positions())) <= len(line.plies):
        raise AbandekitError("an illegal move comes before that position")
    return line


def position_record(record: Record, ply: int, position: Position, task: str) -> Record:
    """Return a record without moves that starts from `position`, the position after `ply` plies of `record`.

    The new record keeps the tags that identify the game, and has `task` as its comment.
    """
    tags = {name: value for name, value in record.tags.items() if name in _KEPT_TAGS}
    return Record(tags, comment=task).with_tags(tags_from(record.tags, ply, position))


def is_puzzle(record: Record) -> bool:
    """Return whether the record states that it is a puzzle, with the tag `[Puzzle "yes"]`.

    Stored puzzles may lack that tag. They are recognised by their Position and Difficulty tags.
    """
    tags = record.tags
    if stated := tags.get("Puzzle", "").strip():
        return stated.lower() == "yes"
    return bool(record.plies and tags.get("Position")) and tags.get("Difficulty") in DIFFICULTIES


def with_puzzles(records: list[Record], asks_for_puzzles: bool) -> list[Record]:
    """Return the records of a document, with `as_puzzle` applied to each record that is shown as a puzzle.

    A record that `is_puzzle` is always shown as a puzzle. If `asks_for_puzzles` is true, the other records become
    puzzles too. The exception is a whole game among stated puzzles, which stays a game and is named in a note.
    """
    has_puzzles, shown = any(map(is_puzzle, records)), []
    for record in records:
        stays_a_game = has_puzzles and not record.tags.get("Position")
        if is_puzzle(record) or (asks_for_puzzles and not stays_a_game):
            record = as_puzzle(record, None)
        elif asks_for_puzzles:
            note(f'{game_name(record)} stays a game; to make it a puzzle, give it the tag [Puzzle "yes"]')
        shown.append(record)
    return shown


def as_puzzle(record: Record, ply: int | None) -> Record:
    """Return the record as a puzzle: it starts from the position after `ply`, and its moves are the solution.

    If `ply` is None, the puzzle starts from the record's Position tag or, failing that, from the first
    comment in the main line that asks for a diagram with `[#]`. A note says how many plies are left out.

    Raises AbandekitError if there is no such position, if an illegal move comes before it, or if no move follows it.
    """
    if ply is None:
        diagrams = (
            number
            for number, candidate in enumerate(record.plies, 1)
            if parse_annotations(whole_comment(candidate), ()).diagram_at is not None
        )
        ply = 0 if record.tags.get("Position") else next(diagrams, None)
    if ply is None:
        raise AbandekitError(
            f"{game_name(record)} contains no puzzle: it needs a Position tag, or [#] in a comment of its main line",
            "or choose the puzzle's position with {move}",
        )
    positions = list(record.positions())
    if ply >= len(positions):
        raise AbandekitError(f"{game_name(record)}: an illegal move comes before the puzzle's position")
    if ply == len(record.plies):
        raise AbandekitError(f"{game_name(record)}: the puzzle has no solution, because no move follows it")
    record = record.with_tags(Puzzle="yes")
    if not ply:
        return record
    note(f"{game_name(record)}: the puzzle leaves out the {counted(ply, 'ply', 'plies')} before its position")
    rest = replace(record, plies=record.plies[ply:], comment=whole_comment(record.plies[ply - 1]))
    return rest.with_tags(tags_from(record.tags, ply, positions[ply]))
