"""Putting an analysis among a record's notes. Of the author's, only an earlier `[%eval]` gives way."""

from dataclasses import replace

from abandekit.analysis.findings import Mistake, Value
from abandekit.notation.notes import with_lead
from abandekit.record import Ply, Record, Variation


def _noted(comment: str, value: Value) -> str:
    return with_lead(comment, value.lead, value.exact)


def _with_mistake(ply: Ply, mistake: Mistake) -> Ply:
    first, *others = mistake.better
    is_given = any(line.plies and line.plies[0].move == first for line in ply.variations)
    better = Variation((Ply(first, comment=_noted("", mistake.before)), *map(Ply, others)), "Better was")
    return replace(
        ply,
        mark=ply.mark or mistake.mark,
        variations=ply.variations if is_given else (*ply.variations, better),
    )


def annotated(record: Record, values: list[Value], mistakes: list[Mistake]) -> Record:
    plies = list(record.plies)
    for value in values[1:]:
        plies[value.ply - 1] = replace(
            plies[value.ply - 1], comment=_noted(plies[value.ply - 1].comment, value)
        )
    for mistake in mistakes:
        plies[mistake.ply - 1] = _with_mistake(plies[mistake.ply - 1], mistake)
    return replace(record, plies=tuple(plies)).with_comment(0, _noted(record.comment, values[0]))
