"""The rows of a round as `pair` writes them, and the file round-N.csv into which a director types the results."""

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
    points = {"allotted": plan.bye, "granted": 1.0, "requested": 0.5}.get(kind, 0.0)
    return {"White": name, "Black": "BYE", "Result": BYE_RESULTS[points], "Bye": kind}


def bye_row(plan: Plan, round: int, name: str, kind: ByeKind) -> Record:
    return _row(plan, round, bye_tags(plan, name, kind))


def forfeit_result(plan: Plan, round: int, white: str, black: str) -> str:
    """The result of a round robin's game if a player is away in that round, or else ''."""
    white_is_away, black_is_away = (
        bool((own := plan.entrant(name)) and own.is_away(round)) for name in (white, black)
    )
    return ("0-0" if black_is_away else "0-1") if white_is_away else "1-0" if black_is_away else ""


def file_content(rows: list[Record]) -> bytes:
    used = {name for row in rows for name in row.tags}
    columns: list[str] = [name for name in ("Event", "Game", "Board") if name in used]
    columns += ["Round", "Table", "White", "Black", "Result", "Score", "Termination"]
    columns += [*(name for name in ("Bye", "Ruling") if name in used), "Moves"]
    text = "".join(csv_lines([columns, *([row.tags.get(name, "") for name in columns] for row in rows)]))
    # Without the mark, Excel takes UTF-8 for another encoding.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def free_path(folder: Path, round: int, is_whole_round: bool = True) -> Path:
    """`round-3.csv` for a round's pairings. Single rows, and pairings whose name is taken, get `round-3-2.csv` and so on."""
    numbers = count(1 if is_whole_round else 2)
    paths = (folder / f"round-{round}{f'-{number}' if number > 1 else ''}.csv" for number in numbers)
    return next(path for path in paths if not os.path.lexists(path))
