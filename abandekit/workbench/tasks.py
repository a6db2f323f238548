"""The long work that a page can ask for. Each task runs in a process of its own; see jobs.py."""

from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import Any

from abandekit.analysis.analyse import analyse
from abandekit.analysis.findings import game_lines
from abandekit.pages.publishing import publish
from abandekit.records.record import Record
from abandekit.repair.suggestions import suggest_repairs
from abandekit.workbench.folder import Folder, Remarks
from abandekit.workbench.judging import graph_markup
from abandekit.workbench.messages import game_message

Progress = Callable[[int, int], None]


def find_slips(progress: Progress, record: Record, against: Record | None) -> dict[str, Any]:
    repairs = suggest_repairs(record, against)
    candidates = [
        {
            "explanation": candidate.explanation,
            "weight": candidate.weight,
            "game": game_message(candidate.record),
            "first_change": min(candidate.edits[0].ply, len(candidate.record.plies)) - 1,
        }
        for candidate in repairs
        if candidate.edits
    ]
    differences = [
        {"at": entry.at, "other_at": entry.other_at, "ours": len(entry.ours), "theirs": len(entry.theirs)}
        for entry in repairs.differences
    ]
    other = against and [move.text for move in against.moves]
    return {"candidates": candidates, "notes": repairs.notes, "differences": differences, "other": other}


def analyse_game(progress: Progress, record: Record) -> dict[str, Any]:
    analysis = analyse(record, progress=progress)
    plies = [mistake.ply for mistake in analysis.mistakes]
    lines = [{"text": text, "ply": ply} for text, ply in zip_longest(game_lines(analysis), plies)]
    return {"lines": lines, "graph": graph_markup(analysis.record), "game": game_message(analysis.record)}


def publish_site(progress: Progress, root: Path) -> dict[str, Any]:
    folder = Folder(root)
    table = publish(folder.records(Remarks()), folder.site(), progress=progress)
    return {"left_out": len(table.left_out)}
