"""Builds the records of pairings and byes, and the CSV file `round-N.csv` in which they are stored.

Each record is one row of the file, and the director can type the results into it:

    Round,Table,White,Black,Result,Score,Termination,Bye,Moves
    1,1,Player C,Player A,*,,,,
    1,,Player B,BYE,1-0,,,allotted,
"""

import os
from itertools import count
from pathlib import Path

from abandekit.formats.plan import Plan
from abandekit.formats.spreadsheets.delimited import csv_lines
from abandekit.records.record import Record
from abandekit.rules.variants import DEFAULT, find_variant
from abandekit.tournament.table import BYE_RESULTS, ByeKind


def _row(plan: Plan, round: int, tags: dict[str, str]) -> Record:
    variant = find_variant(plan.game, plan.board)
    shared = {"Event": plan.title, "Round": str(round)}
    shared |= {} if variant is DEFAULT else {"Game": variant.rules.name, "Board": variant.board_name}
    return Record({name: value for name, value in (shared | tags).items() if value})


def pairing_row(plan: Plan, round: int, white: str, black: str, table: str = "") -> Record:
    return _row(plan, round, {"Table": table, "White": white, "Black": black, "Result": "*"})


def bye_tags(plan: Plan, name: str, kind: ByeKind) -> dict[str, str]:
    """Return the tags of a bye. A bye is written as a game in which the player has White against `BYE`."""
    points = {"allotted": plan.bye, "granted": 1.0, "requested": 0.5}.get(kind, 0.0)
    return {"White": name, "Black": "BYE", "Result": BYE_RESULTS[points], "Bye": kind}


def bye_row(plan: Plan, round: int, name: str, kind: ByeKind) -> Record:
    return _row(plan, round, bye_tags(plan, name, kind))


def forfeit_result(plan: Plan, round: int, white: str, black: str) -> str:
    """Return the result of a round-robin game that an absent or withdrawn player forfeits, or '' if both can play."""
    away = {name for name in (white, black) if (entrant := plan.entrant(name)) and entrant.is_away(round)}
    if white in away:
        return "0-0" if black in away else "0-1"
    return "1-0" if black in away else ""


def file_content(rows: list[Record]) -> bytes:
    """Return a CSV file of these rows, with empty columns in which the director can type scores and moves."""
    used = {name for row in rows for name in row.tags}
    columns: list[str] = [name for name in ("Event", "Game", "Board") if name in used]
    columns += ["Round", "Table", "White", "Black", "Result", "Score", "Termination"]
    columns += [*(name for name in ("Bye", "Ruling") if name in used), "Moves"]
    text = "".join(csv_lines([columns, *([row.tags.get(name, "") for name in columns] for row in rows)]))
    # Excel recognises UTF-8 only by a byte-order mark.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def free_path(folder: Path, round: int, is_whole_round: bool = True) -> Path:
    """Return an unused path for new rows of a round: `round-3.csv`, or else `round-3-2.csv`, and so on.

    The name `round-3.csv` is reserved for the pairings of the whole round. A single row, such as a granted bye,
    never gets that name.
    """
    numbers = count(1 if is_whole_round else 2)
    paths = (folder / f"round-{round}{f'-{number}' if number > 1 else ''}.csv" for number in numbers)
    return next(path for path in paths if not os.path.lexists(path))
