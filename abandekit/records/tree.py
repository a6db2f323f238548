"""Finds and edits any ply of a record, in the main line or in a variation. Each edit returns a new record.

A record with variations is a tree, and a path is the address of a ply in that tree. It starts with the index
of a ply in the main line. Each step into a variation adds two numbers: the index of the variation, and the
index of a ply in it. All indexes count from 0. In `d4 1. d5 e4 (1... c4 2. c3)`:

    (2,)         is e4
    (2, 0, 1)    is c3, the second ply of the first variation of e4
    (-1,)        is the start of the game, because index -1 means "before the first ply of this line"

A path that does not exist raises AbandekitError.
"""

from collections.abc import Callable
from dataclasses import replace

from abandekit.records.origin import PlyPath
from abandekit.records.record import Ply, Record, Variation, promote_variation, without_variation
from abandekit.support.errors import AbandekitError

START: PlyPath = (-1,)


def _lines_to(record: Record, path: PlyPath) -> list[Variation]:
    """Return the main line, followed by each nested variation that `path` enters."""
    lines = [Variation(record.plies, record.comment)]
    try:
        if min(path[:-1], default=0) < 0 or not len(path) % 2:
            raise IndexError
        for index, number in zip(path[:-1:2], path[1::2], strict=True):
            lines.append(lines[-1].plies[index].variations[number])
        if not -1 <= path[-1] < len(lines[-1].plies):
            raise IndexError
    except IndexError:
        raise AbandekitError("the game has no such move") from None
    return lines


def line_at(record: Record, path: PlyPath) -> Variation:
    """Return the line that contains the ply at `path`. The main line is returned as a Variation too."""
    return _lines_to(record, path)[-1]


def ply_at(record: Record, path: PlyPath) -> Ply | None:
    """Return the ply at `path`, or None if the path points before the first ply of its line."""
    plies = line_at(record, path).plies
    return plies[path[-1]] if path[-1] >= 0 else None


def plies_to(record: Record, path: PlyPath) -> tuple[Ply, ...]:
    """Return the plies that lead from the start of the game to the ply at `path`, including that ply."""
    ends = [*path[:-1:2], path[-1] + 1]
    lines = _lines_to(record, path)
    return tuple(ply for line, end in zip(lines, ends, strict=True) for ply in line.plies[:end])


def shifted(path: PlyPath, plies: int) -> PlyPath:
    """Return the path that is `plies` plies further along the same line. A negative number goes backwards."""
    return (*path[:-1], path[-1] + plies)


def before(path: PlyPath) -> PlyPath:
    """Return the path of the previous ply. For a variation's first ply, that is a ply of the enclosing line."""
    return before(path[:-2]) if len(path) > 1 and path[-1] <= 0 else max(START, shifted(path, -1))


def with_line(record: Record, path: PlyPath, line: Variation) -> Record:
    """Return the record with `line` in place of the line that contains `path`."""
    if len(path) == 1:
        return replace(record, plies=line.plies, comment=line.comment)

    def with_that_variation(ply: Ply) -> Ply:
        number = path[-2]
        return replace(ply, variations=(*ply.variations[:number], line, *ply.variations[number + 1 :]))

    return with_ply(record, path[:-2], with_that_variation)


def _with_plies(record: Record, path: PlyPath, count: int, *new: Ply) -> Record:
    """Return the record with `count` plies, starting at `path`, replaced by the `new` plies.

    `path` may point just past the end of its line, in order to append plies.
    """
    line, index = line_at(record, shifted(path, -1)), path[-1]
    plies = (*line.plies[:index], *new, *line.plies[index + count :])
    return with_line(record, path, replace(line, plies=plies))


def with_ply(record: Record, path: PlyPath, change: Callable[[Ply], Ply]) -> Record:
    """Return the record with the ply at `path` replaced by `change(ply)`."""
    if not (ply := ply_at(record, path)):
        raise AbandekitError("select a move first")
    return _with_plies(record, path, 1, change(ply))


def with_inserted(record: Record, path: PlyPath, ply: Ply) -> Record:
    """Return the record with `ply` inserted at `path`. The later plies of that line come one ply later."""
    return _with_plies(record, path, 0, ply)


def without_ply(record: Record, path: PlyPath) -> Record:
    """Return the record without the ply at `path`. Removing a variation's only ply removes the whole variation."""
    if len(path) > 1 and len(line_at(record, path).plies) == 1:
        return with_ply(record, path[:-2], lambda ply: without_variation(ply, path[-2]))
    return _with_plies(record, path, 1)


def with_promoted(record: Record, path: PlyPath) -> tuple[Record, PlyPath]:
    """Make the variation that contains `path` the main line. Return the new record, and the same ply's new path."""
    while len(path) > 3:
        *prefix, index, number, inner = path
        line = promote_variation(line_at(record, (*prefix, index)), index, number)
        record, path = with_line(record, (*prefix, index), line), (*prefix, index + inner)
    if len(path) == 1:
        return record, path
    index, number, inner = path
    return record.with_main_line(index + 1, number + 1), (index + inner,)
