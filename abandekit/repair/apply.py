"""Putting a candidate into its record, with comments that keep what was written."""

from dataclasses import replace

from abandekit.formats.agn.writer import line_words
from abandekit.record import Ply, Record
from abandekit.repair.candidates import Candidate
from abandekit.repair.slips import in_order
from abandekit.rules.numbering import first_slot


def _noted(ply: Ply, note: str) -> Ply:
    return replace(ply, comment=f"{ply.comment} {note}".strip())


def apply(record: Record, candidate: Candidate) -> Record:
    plies, comment = list(record.plies), record.comment
    for slip in reversed(in_order(candidate.slips)):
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
        else:
            played = [
                _noted(replace(ply, move=move), f"repaired: written as {ply.move}")
                for ply, move in zip(written, slip.played, strict=True)
            ]
        plies[slip.at : slip.at + slip.written] = played
    # What reading found wrong in the main line is mended now.
    problems = tuple(problem for problem in record.problems if problem.ply is None)
    return replace(record, plies=tuple(plies), comment=comment, problems=problems)
