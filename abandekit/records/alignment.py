"""Finds a move again in another version of the same game, in which moves may have been added, removed or corrected."""

from rapidfuzz.distance import Levenshtein

from abandekit.records.origin import PlyPath
from abandekit.records.record import Ply, Record
from abandekit.records.tree import START


def corresponding_path(old: Record, new: Record, path: PlyPath) -> PlyPath | None:
    """Return the path in `new` of the ply that is at `path` in `old`, or None if that ply has been removed.

    >>> old, new = Record.from_moves("d4 e4 c3"), Record.from_moves("d4 d5 e4 c3")
    >>> corresponding_path(old, new, (1,)), corresponding_path(new, old, (1,))
    ((2,), None)
    """
    return START if path == START else _in_lines(old.plies, new.plies, path)


def _in_lines(old: tuple[Ply, ...], new: tuple[Ply, ...], path: PlyPath) -> PlyPath | None:
    blocks = Levenshtein.opcodes([ply.move.text for ply in old], [ply.move.text for ply in new])
    block = next(block for block in blocks if block.src_start <= path[0] < block.src_end)
    if block.tag == "delete":
        return None
    index = block.dest_start + path[0] - block.src_start
    if len(path) == 1:
        return (index,)
    # A variation is recognised by its first move. If several have that move, an unchanged variation is preferred.
    line = old[path[0]].variations[path[1]]
    matches = [
        (other != line, number, other)
        for number, other in enumerate(new[index].variations)
        if other.plies and other.plies[0].move == line.plies[0].move
    ]
    if not matches:
        return None
    _, number, other = min(matches)
    rest = _in_lines(line.plies, other.plies, path[2:])
    return (index, number, *rest) if rest else None
