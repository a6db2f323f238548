"""abandekit standings"""

import json
import sys
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from abandekit.cli import options
from abandekit.cli.inputs import Inputs
from abandekit.cli.output import FINE, INVALID, remark, say
from abandekit.errors import choice
from abandekit.formats.sheets.delimited import csv_lines
from abandekit.record import game_name
from abandekit.terminal_text import width_of
from abandekit.tournament.event import Event, gather
from abandekit.tournament.standings import Standing, Standings, parse_tiebreaks, rank


def standings(
    paths: options.Paths,
    format: Annotated[str, typer.Option(metavar="text|json|csv", help="The form of the table.")] = "text",
    tiebreaks: options.Tiebreaks = None,
    system: options.System = None,
    from_: options.From = None,
    board: options.Board = None,
    rules: options.Rules = None,
    encoding: options.Encoding = None,
) -> int:
    """Rank the players of a tournament.

    Example: abandekit standings records/winter-cup --tiebreaks direct,wins
    """
    format = choice("--format", format, "text", "json", "csv")
    inputs = Inputs(paths, from_, encoding, rules, board)
    event, table = rank_inputs(inputs, tiebreaks, system)
    if format == "json":
        print(json.dumps(_as_json(event, table), indent=1))
    elif format == "csv":
        header = ["rank", "player", "points", "won", "drawn", "lost", *table.tiebreaks]
        rows = ([*row[:6], *row.tiebreaks.values()] for row in table.rows)
        sys.stdout.buffer.write("".join(csv_lines([header, *rows])).encode(errors="replace"))
    elif table.rows:
        say(_as_text(event, table))
    sys.stdout.flush()
    return report_doubts(inputs, event)


def rank_inputs(inputs: Inputs, tiebreaks: str | None, system: str | None) -> tuple[Event, Standings]:
    order = None if tiebreaks is None else parse_tiebreaks(tiebreaks)
    system = system and choice("--system", system, "swiss", "round-robin")
    event = gather(inputs.records())
    return event, rank(event, order, system)


def report_doubts(inputs: Inputs, event: Event) -> int:
    """Print what was left out and what looks wrong. Returns the exit status."""
    remark(f"left out as {game.left_out}: {game_name(game.record)}: {game.why}" for game in event.left_out)
    remark(f"warning: {warning}" for warning in event.warnings)
    return inputs.status or (INVALID if any(game.left_out == "invalid" for game in event.games) else FINE)


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    """The names in the second column go to the left, and all else to the right."""
    widths = [max(map(width_of, cells)) for cells in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - width_of(cell)) for cell, width in zip(row, widths, strict=True)]
        yield "  ".join(
            cell + gaps[1] if index == 1 else gaps[index] + cell for index, cell in enumerate(row)
        ).rstrip()


def _as_text(event: Event, table: Standings) -> list[str]:
    headings, cells = table.crosstable()
    cross = [["No.", "Player", *headings]]
    for index, (row, results) in enumerate(zip(table.rows, cells, strict=True)):
        texts = [", ".join(text for text, _ in column) or "." for column in results]
        if table.is_square:
            texts[index] = "x"
        cross.append([str(index + 1), row.player, *texts])
    title = [event.names[0], ""] if len(event.names) == 1 else []
    return [
        *title,
        *_aligned(table.ranking()),
        table.tiebreak_key(),
        "",
        *_aligned(cross),
        table.crosstable_key(),
    ]


def _row_as_json(row: Standing) -> dict[str, Any]:
    fields = row._asdict()
    fields["rounds"] = [
        {
            "round": number,
            "kind": kind,
            "opponent": opponent,
            "colour": side and side.lower(),
            "points": points,
        }
        for number, kind, opponent, side, points, *_ in fields.pop("outings")
    ]
    return fields


def _as_json(event: Event, table: Standings) -> dict[str, Any]:
    left_out = [
        {
            "file": game.record.origin.file,
            "index": game.record.origin.index,
            "reason": game.left_out,
            "message": game.why,
        }
        for game in event.left_out
    ]
    return {
        "system": table.system,
        "tiebreaks": table.tiebreaks,
        "standings": [_row_as_json(row) for row in table.rows],
        "left_out": left_out,
        "warnings": event.warnings,
    }
