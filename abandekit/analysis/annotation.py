"""Putting an analysis among a record's notes. The author's stay; an earlier analysis gives way."""

from dataclasses import replace

from abandekit.analysis.findings import Mistake, Value
from abandekit.notation.notes import with_lead
from abandekit.record import MARKS, Ply, Record, Variation
from abandekit.rules.position import Position


def _heading(mark: str) -> str:
    """Before a better line. It tells a later analysis that the line, and this mark on the move, are computed."""
    return f"Better was [%computed {mark}]".replace(" ]", "]")


_MARKS_BY_HEADING = {_heading(mark): mark for mark in ("", *MARKS)}


def _is_computed(line: Variation) -> bool:
    """A line that someone has added notes to is theirs."""
    has_notes = any(
        ply.mark or ply.glyphs or ply.variations or with_lead(ply.comment, None) for ply in line.plies
    )
    return line.comment in _MARKS_BY_HEADING and not has_notes


def _without_analysis(ply: Ply) -> Ply:
    computed_marks = [_MARKS_BY_HEADING[line.comment] for line in ply.variations if _is_computed(line)]
    return replace(
        ply,
        mark="" if ply.mark in computed_marks else ply.mark,
        variations=tuple(line for line in ply.variations if not _is_computed(line)),
    )


def _noted(comment: str, value: Value, position: Position) -> str:
    return with_lead(comment, value.lead, position if value.exact else None)


def _with_mistake(ply: Ply, mistake: Mistake, before: Position) -> Ply:
    first, *others = mistake.better
    plies = (Ply(first, comment=_noted("", mistake.before, before.play(first))), *map(Ply, others))
    better = Variation(plies, _heading("" if ply.mark else mistake.mark))
    return replace(ply, mark=ply.mark or mistake.mark, variations=(*ply.variations, better))


def annotated(record: Record, values: list[Value], mistakes: list[Mistake]) -> Record:
    positions, plies = list(record.positions()), list(map(_without_analysis, record.plies))
    for value in values[1:]:
        ply = plies[value.ply - 1]
        plies[value.ply - 1] = replace(ply, comment=_noted(ply.comment, value, positions[value.ply]))
    for mistake in mistakes:
        plies[mistake.ply - 1] = _with_mistake(plies[mistake.ply - 1], mistake, positions[mistake.ply - 1])
    # A result without moves, as of a forfeit, has nothing to do with the empty board.
    has_play = record.plies or positions[0].stacks
    comment = _noted(record.comment, values[0], positions[0]) if has_play else record.comment
    return replace(record, plies=tuple(plies)).with_comment(0, comment)
