"""Unsaved lines: variations that the user is only trying out, as in "What if?".

An unsaved line is an ordinary variation in the game that is being edited, so stepping, notes, undo and downloads
work in it as they do anywhere else. Only its opening comment, `UNSAVED`, sets it apart. It is taken out before the
game is saved.
"""

from collections.abc import Iterator
from dataclasses import replace

from abandekit.records import tree
from abandekit.records.origin import PlyPath
from abandekit.records.record import Ply, Record, without_variation

# The move list shows this comment command as "(not saved)".
UNSAVED = "[%not saved]"


def unsaved_lines(record: Record) -> list[PlyPath]:
    """Return the path of the first ply of each unsaved line. Variations inside an unsaved line belong to that line."""

    def search(plies: tuple[Ply, ...], prefix: PlyPath) -> Iterator[PlyPath]:
        for index, ply in enumerate(plies):
            for number, line in enumerate(ply.variations):
                if line.comment == UNSAVED:
                    yield (*prefix, index, number, 0)
                else:
                    yield from search(line.plies, (*prefix, index, number))

    return list(search(record.plies, ()))


def unsaved_line_at(record: Record, path: PlyPath) -> PlyPath | None:
    """Return the path of the first ply of the unsaved line that contains `path`, or None if there is no such line."""
    return next((first for first in unsaved_lines(record) if path[: len(first) - 1] == first[:-1]), None)


def without_line(record: Record, first: PlyPath) -> Record:
    """Return the record without the variation whose first ply is at `first`."""
    return tree.with_ply(record, first[:-2], lambda ply: without_variation(ply, first[-2]))


def with_line_kept(record: Record, first: PlyPath) -> Record:
    """Return the record in which the unsaved line that begins at `first` has become an ordinary variation."""
    return tree.with_line(record, first, replace(tree.line_at(record, first), comment=""))


def as_saved(record: Record) -> Record:
    """Return the record without any unsaved line."""
    # Removing a variation changes the paths of the later variations, so the last is removed first.
    for first in reversed(unsaved_lines(record)):
        record = without_line(record, first)
    return record
