"""Mending slips in a record, with comments that keep what was written."""

from dataclasses import replace

from abandekit.formats.agn.writer import line_words
from abandekit.notation.grammar import terminal
from abandekit.record import Ply, Record
from abandekit.repair.slips import Slip, in_order
from abandekit.rules.numbering import first_slot


def _noted(ply: Ply, note: str) -> Ply:
    """The note comes after the ply's comment, but before a time, which has a column of its own."""
    is_time = terminal("CLOCK").fullmatch(ply.comment)
    return replace(ply, comment=f"{note} {ply.comment}" if is_time else f"{ply.comment} {note}".strip())


def mended(record: Record, slips: tuple[Slip, ...]) -> Record:
    plies, comment = list(record.plies), record.comment
    for slip in reversed(in_order(slips)):
        written = plies[slip.at : slip.at + slip.written]
        if slip.kind == "left-out":
            played = [Ply(move, comment="repaired: was left out") for move in slip.played]
        elif slip.kind == "extra":
            played = []
            words = line_words(tuple(written), "", first_slot(record.tags) + slip.at)
            note = f"repaired: {' '.join(words)} was written next"
            if slip.at:
                plies[slip.at - 1] = _noted(plies[slip.at - 1], note)
            else:
                comment = f"{comment} {note}".strip()
        elif slip.kind == "swapped":
            # Marks and comments were written for the move, not for its place.
            swapped = [written[index + 1 if index % 2 == 0 else index - 1] for index in range(len(written))]
            played = [
                _noted(replace(own, variations=ply.variations), f"repaired: written as {ply.move}")
                for ply, own in zip(written, swapped, strict=True)
            ]
        else:
            played = [
                _noted(replace(ply, move=move), f"repaired: written as {ply.move}")
                for ply, move in zip(written, slip.played, strict=True)
            ]
        plies[slip.at : slip.at + slip.written] = played
    # What reading found wrong in the main line is mended now.
    problems = tuple(problem for problem in record.problems if problem.ply is None)
    return replace(record, tags=dict(record.tags), plies=tuple(plies), comment=comment, problems=problems)
