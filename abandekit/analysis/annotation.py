"""Putting an analysis among a record's notes. The author's stay; an earlier analysis gives way."""

from dataclasses import replace

from abandekit.analysis.findings import Mistake, Value
from abandekit.notation.comments import checksum_of, has_typed_lead, with_lead
from abandekit.records.computed import (
    has_computed_heading,
    heading,
    is_computed,
    lead_remover,
    without_computed_mark,
    without_leads,
)
from abandekit.records.record import Ply, Record, Variation, whole_comment, without_variation
from abandekit.rules.position import Position


def _noted(comment: str, value: Value, position: Position) -> str:
    """The comment with the computed lead, unless the author has typed a lead there."""
    return comment if has_typed_lead(comment) else with_lead(comment, value.lead, position, value.exact)


def _with_value(ply: Ply, value: Value, position: Position) -> Ply:
    if has_typed_lead(whole_comment(ply)):
        return ply
    return replace(ply, comment=_noted(ply.comment, value, position))


def _with_verdict(ply: Ply, mistake: Mistake | None, before: Position) -> Ply:
    """The ply with its mistake's mark and better line, which takes the very place of an earlier one."""
    lines = list(ply.variations)
    earlier = [index for index, line in enumerate(lines) if is_computed(line)]
    if mistake:
        first, *others = mistake.better
        plies = (Ply(first, comment=_noted("", mistake.before, before.play(first))), *map(Ply, others))
        better = Variation(plies, heading("" if ply.mark else mistake.mark))
        if earlier:
            index = earlier.pop()
            lines[index] = replace(better, comment_after=lines[index].comment_after)
        elif not any(
            has_computed_heading(line) and line.plies[0].move == first for line in lines if line.plies
        ):
            # Otherwise the author has made this very line their own.
            lines.append(better)
        ply = replace(ply, mark=ply.mark or mistake.mark, variations=tuple(lines))
    for index in reversed(earlier):
        ply = without_variation(ply, index)
    return ply


def annotated(record: Record, values: list[Value], mistakes: list[Mistake]) -> Record:
    positions, plies = list(record.positions()), list(record.plies)
    remove = lead_remover(record)
    mistake_at = {mistake.ply - 1: mistake for mistake in mistakes}
    for index, (ply, before) in enumerate(zip(record.plies, positions, strict=False)):
        plies[index] = _with_verdict(without_computed_mark(ply), mistake_at.get(index), before)
    for value in values[1:]:
        plies[value.ply - 1] = _with_value(
            without_leads(plies[value.ply - 1], remove), value, positions[value.ply]
        )
    # A result without moves, as of a forfeit, has nothing to do with the empty board.
    has_play = record.plies or positions[0].stacks
    comment = _noted(remove(record.comment), values[0], positions[0]) if has_play else record.comment
    if has_typed_lead(comment):
        # This tells the record from an analysis of version 0.4, whose leads look typed.
        comment = f"[%computed {checksum_of(positions[0])}] {comment}"
    return replace(record, plies=tuple(plies)).with_comment(0, comment)
