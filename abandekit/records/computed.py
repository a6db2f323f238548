"""The notes that an analysis wrote into a record. They belong to their position, and go when that changes."""

import re
from collections.abc import Callable
from dataclasses import replace

from abandekit.notation.comments import (
    checksum_of,
    has_typed_lead,
    notes_in,
    without_computed_lead,
    without_lead,
)
from abandekit.notation.moves import Move
from abandekit.records.record import (
    MARKS,
    Ply,
    Record,
    Variation,
    all_plies,
    whole_comment,
    without_variation,
)
from abandekit.rules.position import Position
from abandekit.rules.replay import advance
from abandekit.support.errors import AbandekitError
from abandekit.support.languages import catalogue, languages
from abandekit.support.wording import Phrase

BETTER_PLIES = 5
_HEADING = re.compile(r"(.*) \[%computed ?(.*)\]")


def heading(mark: str) -> str:
    """The comment before a better line. It tells a later analysis that the line and the mark are computed."""
    return " ".join([Phrase("Better was"), f"[%computed {mark}]" if mark else "[%computed]"])


def _computed_mark(line: Variation) -> str | None:
    """The mark that a line's heading names, if that is as an analysis wrote it, in any language."""
    match = _HEADING.fullmatch(line.comment)
    is_ours = match and any(match[1] == catalogue(code).gettext("Better was") for code in languages())
    return match[2] if match and is_ours and match[2] in ("", *MARKS) else None


def in_current_language(line: Variation) -> Variation:
    """The line with its heading translated, if an analysis wrote that."""
    mark = _computed_mark(line)
    return line if mark is None else replace(line, comment=heading(mark))


def has_computed_heading(line: Variation) -> bool:
    return _computed_mark(line) is not None


def is_computed(line: Variation) -> bool:
    """Whether an analysis wrote this line. One that someone has added notes or moves to is theirs."""
    return (
        has_computed_heading(line)
        and len(line.plies) <= BETTER_PLIES
        and not any(
            ply.mark or ply.glyphs or ply.variations or without_lead(ply.comment) for ply in line.plies
        )
        and not any(has_typed_lead(ply.comment) for ply in line.plies[1:])
    )


def stored_better_line(ply: Ply, before: Position) -> list[Move]:
    """The moves of a ply's computed line, if they are legal and the first has a proof for its own position."""
    for line in filter(is_computed, ply.variations):
        moves = [own.move for own in line.plies]
        if (
            moves
            and not advance(before, moves).is_stopped
            and notes_in(line.plies[0].comment, (), before.play(moves[0])).is_proven
        ):
            return moves
    return []


def without_computed_mark(ply: Ply) -> Ply:
    marks = [_computed_mark(line) for line in ply.variations if is_computed(line)]
    return replace(ply, mark="") if ply.mark in marks else ply


def lead_remover(record: Record) -> Callable[[str], str]:
    """The function that takes an analysis's lead out of one of this record's comments, and leaves a typed lead."""
    return without_lead if _has_analysis_of_0_4(record) else without_computed_lead


def _has_analysis_of_0_4(record: Record) -> bool:
    """Version 0.4 gave a lead to every position, also to the start, and gave its estimates no checksum."""
    comments = _comments(record)
    text = " ".join([*comments, *(ply.comment for ply in all_plies(record.plies))])
    has_verdicts = any(has_computed_heading(line) for ply in record.plies for line in ply.variations)
    return (
        has_typed_lead(record.comment)
        and 2 * sum("[%eval" in comment for comment in comments) > len(comments)
        and (has_verdicts or "[%proven" in text)
        and not re.search(r"\[%computed [0-9a-f]", text)
    )


def without_leads(ply: Ply, remove: Callable[[str], str]) -> Ply:
    """The ply without an analysis's lead, in its comment or after one of its variations."""
    lines = (replace(line, comment_after=remove(line.comment_after)) for line in ply.variations)
    return replace(ply, comment=remove(ply.comment), variations=tuple(lines))


def without_verdict(ply: Ply) -> Ply:
    """The ply without its computed mark and better line."""
    ply = without_computed_mark(ply)
    for index in reversed(range(len(ply.variations))):
        ply = without_variation(ply, index) if is_computed(ply.variations[index]) else ply
    return ply


def _comments(record: Record) -> list[str]:
    """What is said of each position of the main line, from the start."""
    return [record.comment, *map(whole_comment, record.plies)]


def stored_proofs(record: Record, positions: list[Position]) -> dict[int, int]:
    """White's lead after each number of plies for which the record has a proof of that very position."""
    notes = (notes_in(comment, (), own) for comment, own in zip(_comments(record), positions, strict=False))
    leads = {ply: own.lead for ply, own in enumerate(notes) if own.is_proven and own.checksum}
    return {ply: int(lead) for ply, lead in leads.items() if lead is not None and lead == int(lead)}


def _corrected_ply(positions: list[Position], moves: list[Move], checksum: str) -> int:
    """The ply in which another move leads from `moves` to the position with this checksum, or else 0."""
    for index, position in reversed(list(enumerate(positions[: len(moves)]))):
        for move in position.legal_moves():
            end, _, is_stopped = advance(position, [move, *moves[index + 1 :]])
            if not is_stopped and checksum_of(end) == checksum:
                return index + 1
    return 0


def without_stale_notes(record: Record, changed_ply: int | None = None) -> Record:
    """The record without the leads, marks and better lines that were computed for other positions.

    Up to version 0.4 only proofs named their position. Older estimates go from the ply that was changed, which,
    unless it is given, is told from the first stale proof.
    """
    comments = _comments(record)
    if not any("[%proven" in comment or "[%computed" in comment for comment in comments):
        return record
    try:
        positions = list(record.positions())
    except AbandekitError:
        return record
    checksums = {
        ply: checksum for ply, own in enumerate(comments) if (checksum := notes_in(own, ()).checksum)
    }
    stale = [
        ply for ply in checksums if ply >= len(positions) or checksums[ply] != checksum_of(positions[ply])
    ]
    unnamed = [ply for ply, comment in enumerate(comments) if ply not in checksums and "[%eval" in comment]
    if unnamed and not _has_analysis_of_0_4(record):
        unnamed = []
    if changed_ply is None and stale and unnamed and unnamed[0] < stale[0]:
        changed_ply = _corrected_ply(positions, record.moves[: stale[0]], checksums[stale[0]])
    if changed_ply is not None:
        stale += [ply for ply in unnamed if ply >= changed_ply]
    if not stale:
        return record
    remove = lead_remover(record)
    # A verdict speaks of the positions before and after its move.
    plies = [
        without_verdict(ply) if {number - 1, number} & {*stale} else ply
        for number, ply in enumerate(record.plies, 1)
    ]
    plies = [without_leads(ply, remove) if number in stale else ply for number, ply in enumerate(plies, 1)]
    comment = remove(record.comment) if 0 in stale else record.comment
    return replace(record, plies=tuple(plies), comment=comment)
