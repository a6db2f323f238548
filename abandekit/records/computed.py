"""Recognises the annotations that an analysis wrote into a record, so that they can be replaced or removed.

An analysis writes three kinds of annotation, which this module calls *computed*:

    23... f3? {[%eval 3] [%proven 0ab95]} ({Better: [%computed ?]} 23... b3 {[%eval 1] [%proven 5335e]} 24. c1)

- The *lead* `[%eval 3]` says that White is 3 points ahead with best play. It is followed by `[%proven ...]`, or by
  `[%computed ...]` if it is an estimate, with a checksum of its position. A lead without a checksum was typed by a
  person.
- The *better line* is the variation that shows what should have been played. Its *heading* is the comment at its start.
- The *mark* is the `?` after the move. The heading repeats the mark, unless the move already had a person's mark.

A computed annotation is *stale* if a move has been changed since the analysis, so that it describes a position that
is no longer in the game.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from abandekit.notation.comments import (
    has_typed_lead,
    parse_annotations,
    position_checksum,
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

# The greatest length of a computed better line.
BETTER_PLIES = 5
# Every heading that a release has written into records, in every language. The list is part of the stored format:
# add a heading when a catalogue changes, and never remove a heading.
RELEASED_HEADINGS = frozenset(["Better was", "Besser war", "Era meglio", "Better:", "Besser:", "Meglio:"])
_HEADING = re.compile(r"(.*) \[%computed ?(.*)\]")


def heading(mark: str) -> str:
    """Return the heading of a better line, in the current language. `mark` is the computed mark, or "" for none."""
    return " ".join([Phrase("Better:"), f"[%computed {mark}]" if mark else "[%computed]"])


def _computed_mark(line: Variation) -> str | None:
    """Return the mark that a computed heading names, which may be "". Return None if the heading is not computed.

    A heading that a person has reworded is not computed.
    """
    match = _HEADING.fullmatch(line.comment)
    if not match or match[2] not in ("", *MARKS):
        return None
    # The catalogues are consulted for the sake of a language that a user has added.
    translations = (catalogue(language).gettext("Better:") for language in languages())
    return match[2] if match[1] in RELEASED_HEADINGS or match[1] in translations else None


def in_current_language(line: Variation) -> Variation:
    """Return the line with its computed heading in the current language. Any other line is returned unchanged."""
    mark = _computed_mark(line)
    return line if mark is None else replace(line, comment=heading(mark))


def has_computed_heading(line: Variation) -> bool:
    return _computed_mark(line) is not None


def is_computed(line: Variation) -> bool:
    """Return whether an analysis wrote this line, and no person has added moves or annotations to it since."""
    if not has_computed_heading(line) or len(line.plies) > BETTER_PLIES:
        return False
    if any(ply.mark or ply.glyphs or ply.variations or without_lead(ply.comment) for ply in line.plies):
        return False
    # The lead on the first ply is not checked, because version 0.4 wrote that lead without a checksum.
    return not any(has_typed_lead(ply.comment) for ply in line.plies[1:])


def stored_better_line(ply: Ply, before: Position) -> list[Move]:
    """Return the moves of the ply's computed better line, or an empty list if the ply has no such line to trust.

    A line is trusted if its moves are legal from the position `before`, and its first move has a proven lead that
    is not stale.
    """
    for line in filter(is_computed, ply.variations):
        moves = [step.move for step in line.plies]
        is_legal = moves and not advance(before, moves).is_stopped
        if is_legal and parse_annotations(line.plies[0].comment, (), before.play(moves[0])).is_proven:
            return moves
    return []


def without_computed_mark(ply: Ply) -> Ply:
    """Return the ply without its mark if the heading of its computed better line names that mark."""
    marks = [_computed_mark(line) for line in ply.variations if is_computed(line)]
    return replace(ply, mark="") if ply.mark in marks else ply


def lead_remover(record: Record) -> Callable[[str], str]:
    """Return a function that removes the computed lead from a comment of this record, and keeps a typed lead.

    In an analysis by version 0.4, estimates look like typed leads, so for such a record the function removes any lead.
    """
    return without_lead if _has_analysis_of_0_4(record) else without_computed_lead


def _has_analysis_of_0_4(record: Record) -> bool:
    """Return whether version 0.4 analysed this record.

    That version wrote a lead for every position, including the starting position, and gave its estimates no checksum.
    """
    comments = _comments(record)
    text = " ".join([*comments, *(ply.comment for ply in all_plies(record.plies))])
    has_better_lines = any(has_computed_heading(line) for ply in record.plies for line in ply.variations)
    return (
        has_typed_lead(record.comment)
        and 2 * sum("[%eval" in comment for comment in comments) > len(comments)
        and (has_better_lines or "[%proven" in text)
        and not re.search(r"\[%computed [0-9a-f]", text)
    )


def without_leads(ply: Ply, remove_lead: Callable[[str], str]) -> Ply:
    """Apply `remove_lead`, from `lead_remover`, to the ply's comment and to the comments after its variations."""
    lines = (replace(line, comment_after=remove_lead(line.comment_after)) for line in ply.variations)
    return replace(ply, comment=remove_lead(ply.comment), variations=tuple(lines))


def _without_mark_and_better_line(ply: Ply) -> Ply:
    """Return the ply without its computed mark and its computed better line."""
    ply = without_computed_mark(ply)
    for index in reversed(range(len(ply.variations))):
        if is_computed(ply.variations[index]):
            ply = without_variation(ply, index)
    return ply


def _comments(record: Record) -> list[str]:
    """Return the comment on each position of the main line, beginning with the starting position."""
    return [record.comment, *map(whole_comment, record.plies)]


def stored_proofs(record: Record, positions: list[Position]) -> dict[int, int]:
    """Return the record's proven leads by ply. A lead is included only if its checksum matches its position."""
    proofs = {}
    for ply, (comment, position) in enumerate(zip(_comments(record), positions, strict=False)):
        notes = parse_annotations(comment, (), position)
        if notes.is_proven and notes.checksum and notes.lead is not None and notes.lead == int(notes.lead):
            proofs[ply] = int(notes.lead)
    return proofs


def _find_changed_ply(positions: list[Position], moves: list[Move], checksum: str) -> int:
    """Return the number of the ply that has been changed since the analysis, or 0 if it cannot be found.

    `checksum` is the checksum of the position that `moves` reached before the change. Every legal move is tried in
    place of each of `moves`, until the line reaches that position again.
    """
    for index, position in reversed(list(enumerate(positions[: len(moves)]))):
        for move in position.legal_moves():
            end, _, is_stopped = advance(position, [move, *moves[index + 1 :]])
            if not is_stopped and position_checksum(end) == checksum:
                return index + 1
    return 0


def without_stale_analysis(record: Record, changed_ply: int | None = None) -> Record:
    """Return the record without the computed leads, marks and better lines that a changed move has made stale.

    A lead is stale if its checksum does not match its position. The estimates of version 0.4 have no checksum, so
    they are removed from `changed_ply` on. If `changed_ply` is not given, it is worked out from the first stale proof.
    """
    comments = _comments(record)
    if not any("[%proven" in comment or "[%computed" in comment for comment in comments):
        return record
    try:
        positions = list(record.positions())
    except AbandekitError:
        return record
    checksums = {
        ply: checksum
        for ply, text in enumerate(comments)
        if (checksum := parse_annotations(text, ()).checksum)
    }
    stale = [
        ply
        for ply in checksums
        if ply >= len(positions) or checksums[ply] != position_checksum(positions[ply])
    ]
    unchecked = [ply for ply, comment in enumerate(comments) if ply not in checksums and "[%eval" in comment]
    if unchecked and not _has_analysis_of_0_4(record):
        unchecked = []
    if changed_ply is None and stale and unchecked and unchecked[0] < stale[0]:
        changed_ply = _find_changed_ply(positions, record.moves[: stale[0]], checksums[stale[0]])
    if changed_ply is not None:
        stale += [ply for ply in unchecked if ply >= changed_ply]
    if not stale:
        return record
    remove_lead, plies = lead_remover(record), []
    for number, ply in enumerate(record.plies, 1):
        # A mark and a better line depend on the positions both before and after their move.
        if number - 1 in stale or number in stale:
            ply = _without_mark_and_better_line(ply)
        plies.append(without_leads(ply, remove_lead) if number in stale else ply)
    comment = remove_lead(record.comment) if 0 in stale else record.comment
    return replace(record, plies=tuple(plies), comment=comment)
