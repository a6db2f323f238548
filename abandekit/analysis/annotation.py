"""Writes an analysis into a game's record: a lead for each position, and a mark and a better line for each mistake.

The comments, marks, variations and leads that a person has written are kept. An earlier analysis is replaced.
`records/computed.py` describes how the two kinds of annotation are told apart.
"""

from dataclasses import replace

from abandekit.analysis.findings import Mistake, Value
from abandekit.notation.comments import has_typed_lead, position_checksum, with_lead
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


def _with_value(comment: str, value: Value, position: Position) -> str:
    """Return the comment with the computed lead added, unless a person has typed a lead into the comment."""
    # A proof is written as 2 and an estimate as 2.0, also if the value has come through JSON, which confuses the two.
    lead = int(value.lead) if value.exact else float(value.lead)
    return comment if has_typed_lead(comment) else with_lead(comment, lead, position, value.exact)


def _with_mistake(ply: Ply, mistake: Mistake | None, before: Position) -> Ply:
    """Return the ply with the mistake's mark and better line, and without the lines of an earlier analysis.

    A mark that the ply already has is kept. The new line takes the old line's place among the ply's variations.
    """
    lines = list(ply.variations)
    earlier = [index for index, line in enumerate(lines) if is_computed(line)]
    if mistake:
        first, *others = mistake.better
        plies = (Ply(first, comment=_with_value("", mistake.before, before.play(first))), *map(Ply, others))
        better = Variation(plies, heading("" if ply.mark else mistake.mark))
        # If a person has added to the computed line for this very move, that line is kept and is not repeated.
        is_there = any(
            has_computed_heading(line) and line.plies[0].move == first for line in lines if line.plies
        )
        if earlier:
            index = earlier.pop()
            lines[index] = replace(better, comment_after=lines[index].comment_after)
        elif not is_there:
            lines.append(better)
        ply = replace(ply, mark=ply.mark or mistake.mark, variations=tuple(lines))
    for index in reversed(earlier):
        ply = without_variation(ply, index)
    return ply


def annotate(record: Record, values: list[Value], mistakes: list[Mistake]) -> Record:
    """Return the record with the values of its positions and its mistakes written into it."""
    positions, plies = list(record.positions()), list(record.plies)
    remove_lead = lead_remover(record)
    mistake_at = {mistake.ply - 1: mistake for mistake in mistakes}
    for index, (ply, before) in enumerate(zip(record.plies, positions, strict=False)):
        plies[index] = _with_mistake(without_computed_mark(ply), mistake_at.get(index), before)
    for value in values[1:]:
        ply = without_leads(plies[value.ply - 1], remove_lead)
        if not has_typed_lead(whole_comment(ply)):
            ply = replace(ply, comment=_with_value(ply.comment, value, positions[value.ply]))
        plies[value.ply - 1] = ply
    comment = record.comment
    # A record that has only a result, such as a forfeit, does not get the lead of the empty board.
    if record.plies or positions[0].stacks:
        comment = _with_value(remove_lead(comment), values[0], positions[0])
    if has_typed_lead(comment):
        # Without a checksum, a record full of typed leads would be mistaken for an analysis by version 0.4.
        comment = f"[%computed {position_checksum(positions[0])}] {comment}"
    return replace(record, plies=tuple(plies)).with_comment(0, comment)
