"""A game as a tree of lines: finding and editing any ply by its path, in the main line or a variation.

A path is a ply's index in the main line, then that of a variation and of a ply in it, and so on.
Index -1 stands before a line's first ply. Each edit returns a new record.
"""

from collections.abc import Callable
from dataclasses import replace

from abandekit.records.origin import PlyPath
from abandekit.records.record import Ply, Record, Variation, promoted, without_variation
from abandekit.support.errors import AbandekitError

START: PlyPath = (-1,)


def _lines_to(record: Record, path: PlyPath) -> list[Variation]:
    """The main line, and each variation on the way to the one that holds `path`."""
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
    """The line that holds the ply at `path`."""
    return _lines_to(record, path)[-1]


def ply_at(record: Record, path: PlyPath) -> Ply | None:
    """The ply at `path`, or None before a line's first."""
    plies = line_at(record, path).plies
    return plies[path[-1]] if path[-1] >= 0 else None


def plies_to(record: Record, path: PlyPath) -> tuple[Ply, ...]:
    """The plies that lead to the one at `path`, that one included."""
    ends = [*path[:-1:2], path[-1] + 1]
    lines = _lines_to(record, path)
    return tuple(ply for line, end in zip(lines, ends, strict=True) for ply in line.plies[:end])


def shifted(path: PlyPath, plies: int) -> PlyPath:
    """The path of a later or earlier ply of the same line."""
    return (*path[:-1], path[-1] + plies)


def before(path: PlyPath) -> PlyPath:
    """The path of the ply that was played before this one, which may be in an outer line."""
    return before(path[:-2]) if len(path) > 1 and path[-1] <= 0 else max(START, shifted(path, -1))


def with_line(record: Record, path: PlyPath, line: Variation) -> Record:
    """The record with another line in place of the one that holds `path`."""
    if len(path) == 1:
        return replace(record, plies=line.plies, comment=line.comment)

    def with_that_variation(ply: Ply) -> Ply:
        number = path[-2]
        return replace(ply, variations=(*ply.variations[:number], line, *ply.variations[number + 1 :]))

    return with_ply(record, path[:-2], with_that_variation)


def _with_plies(record: Record, path: PlyPath, count: int, *new: Ply) -> Record:
    """The record with the `new` plies in place of `count` plies from `path` on, which may be past the line's end."""
    line, index = line_at(record, shifted(path, -1)), path[-1]
    plies = (*line.plies[:index], *new, *line.plies[index + count :])
    return with_line(record, path, replace(line, plies=plies))


def with_ply(record: Record, path: PlyPath, change: Callable[[Ply], Ply]) -> Record:
    """The record with what `change` makes of the ply at `path`."""
    if not (ply := ply_at(record, path)):
        raise AbandekitError("select a move first")
    return _with_plies(record, path, 1, change(ply))


def with_inserted(record: Record, path: PlyPath, ply: Ply) -> Record:
    """The record with one more ply, which then stands at `path`."""
    return _with_plies(record, path, 0, ply)


def without_ply(record: Record, path: PlyPath) -> Record:
    """The record without a ply and its notes. A variation goes with its only ply."""
    if len(path) > 1 and len(line_at(record, path).plies) == 1:
        return with_ply(record, path[:-2], lambda ply: without_variation(ply, path[-2]))
    return _with_plies(record, path, 1)


def with_promoted(record: Record, path: PlyPath) -> tuple[Record, PlyPath]:
    """The record in which the variation that holds `path` is the main line, and the ply's path there."""
    while len(path) > 3:
        *way, index, number, inner = path
        line = promoted(line_at(record, (*way, index)), index, number)
        record, path = with_line(record, (*way, index), line), (*way, index + inner)
    if len(path) == 1:
        return record, path
    index, number, inner = path
    return record.with_main_line(index + 1, number + 1), (index + inner,)
