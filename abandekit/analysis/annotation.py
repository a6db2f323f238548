"""Putting an analysis among a record's notes. The author's stay; an earlier analysis gives way."""

from dataclasses import replace

from abandekit.analysis.findings import Mistake, Value
from abandekit.notation.notes import with_lead
from abandekit.records.record import MARKS, Ply, Record, Variation, without_variation
from abandekit.rules.position import Position


def _heading(mark: str) -> str:
    """The comment before a better line. It tells a later analysis that the line and the mark are computed."""
    return f"Better was [%computed {mark}]".replace(" ]", "]")


_MARKS_BY_HEADING = {_heading(mark): mark for mark in ("", *MARKS)}


def _is_computed(line: Variation) -> bool:
    """A line that someone has added notes to is theirs."""
    has_notes = any(
        ply.mark or ply.glyphs or ply.variations or with_lead(ply.comment, None) for ply in line.plies
    )
    return line.comment in _MARKS_BY_HEADING and not has_notes


def _without_computed_mark(ply: Ply) -> Ply:
    marks = [_MARKS_BY_HEADING[line.comment] for line in ply.variations if _is_computed(line)]
    return replace(ply, mark="") if ply.mark in marks else ply


def _noted(comment: str, value: Value, position: Position) -> str:
    return with_lead(comment, value.lead, position if value.exact else None)


def _with_value(ply: Ply, value: Value, position: Position) -> Ply:
    """The ply with this lead in its comment, in place of an earlier one, also one after a variation."""
    lines = (replace(line, comment_after=with_lead(line.comment_after, None)) for line in ply.variations)
    return replace(ply, comment=_noted(ply.comment, value, position), variations=tuple(lines))


def _with_verdict(ply: Ply, mistake: Mistake | None, before: Position) -> Ply:
    """The ply with its mistake's mark and better line, which takes the very place of an earlier one."""
    lines = list(ply.variations)
    earlier = [index for index, line in enumerate(lines) if _is_computed(line)]
    if mistake:
        first, *others = mistake.better
        plies = (Ply(first, comment=_noted("", mistake.before, before.play(first))), *map(Ply, others))
        better = Variation(plies, _heading("" if ply.mark else mistake.mark))
        if earlier:
            index = earlier.pop()
            lines[index] = replace(better, comment_after=lines[index].comment_after)
        else:
            lines.append(better)
        ply = replace(ply, mark=ply.mark or mistake.mark, variations=tuple(lines))
    for index in reversed(earlier):
        ply = without_variation(ply, index)
    return ply


def annotated(record: Record, values: list[Value], mistakes: list[Mistake]) -> Record:
    positions, plies = list(record.positions()), list(record.plies)
    mistake_at = {mistake.ply - 1: mistake for mistake in mistakes}
    for index, (ply, before) in enumerate(zip(record.plies, positions, strict=False)):
        plies[index] = _with_verdict(_without_computed_mark(ply), mistake_at.get(index), before)
    for value in values[1:]:
        plies[value.ply - 1] = _with_value(plies[value.ply - 1], value, positions[value.ply])
    # A result without moves, as of a forfeit, has nothing to do with the empty board.
    has_play = record.plies or positions[0].stacks
    comment = _noted(record.comment, values[0], positions[0]) if has_play else record.comment
    return replace(record, plies=tuple(plies)).with_comment(0, comment)
