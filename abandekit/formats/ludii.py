"""Trials of the Ludii game system, which plays Abande on the hex board."""

import re
from collections.abc import Iterator
from functools import partial

from abandekit import limits
from abandekit.formats.plain import Item, Keys, broken_record, from_plain
from abandekit.formats.source import Batch, Defaults, Entry, OtherGame, Source
from abandekit.notation import moves as notation
from abandekit.problem import Passage
from abandekit.rules.variants import DEFAULT

_MOVE = re.compile(r"Move=\[Move:mover=([12]),(?:from=([0-9]{1,3}),to=([0-9]{1,3}),)?actions=\[(.*)\]\]")
_RESULTS = {"0": "1/2-1/2", "1": "0-1", "2": "1-0"}


def batches(source: Source) -> Iterator[Batch]:
    yield Batch(partial(_read, source), len(source.data))


def _read(source: Source) -> Iterator[Entry]:
    limits.GAME.check(len(source.data))
    trials = re.split(r"(?m)^(?=game=)", "".join(source.blocks()))
    line = 1
    for trial in trials:
        if trial.strip():
            yield _trial(Passage(trial, 0, line))
        line += trial.count("\n")


def _move_text(line: str, ply: int) -> str | None:
    match = _MOVE.fullmatch(line.strip())
    if not match or int(match[1]) != 1 + ply % 2:
        return None
    if match[2] is None:
        return notation.PASS.text if match[4].startswith("Pass") else None
    # Ludii counts the cells row by row from a1, as the board does.
    cells = list(DEFAULT.board.places)
    if max(int(match[2]), int(match[3])) >= len(cells):
        return None
    source, target = cells[int(match[2])], cells[int(match[3])]
    return target if source == target else notation.capture(source, target).text


def _trial(passage: Passage) -> Entry:
    text = passage.text
    name = re.match(r"game=(?:.*[/\\])?(.*?)(?:\.lud)?\s*$", text, re.MULTILINE)
    if not name:
        return broken_record("a Ludii trial begins with game=", passage.locate(0, 1))
    if name[1].lower() != DEFAULT.game.lower():
        return OtherGame(name[1])
    lines = list(re.finditer(r"(?m)^[ \t]*Move.*", text))
    moves = [_move_text(line[0], ply) for ply, line in enumerate(lines)]
    if None in moves:
        message = "this line is not a whole move, on the board, of the player whose turn it is"
        return broken_record(message, passage.locate(lines[moves.index(None)].start(), len("Move")))
    tags = {"Board": DEFAULT.board_name}
    winner = re.search(r"(?m)^winner=([012])\s*$", text)
    end = re.search(r"(?m)^endtype=(\w+)", text)
    end_type = end[1] if end else "Unknown"
    if winner and (winner[1] != "0" or end_type != "Unknown"):
        tags["Result"] = _RESULTS[winner[1]]
        if end_type not in ("NaturalEnd", "Unknown"):
            tags["Termination"] = "adjudication"
    scores = dict(re.findall(r"SetScore:player=([12]),score=([0-9]+)", text))
    if len(scores) == 2:
        tags["Score"] = f"{scores['2']}:{scores['1']}"
    offsets = [line.start() for line in lines]
    extent = partial(_extent, offsets, winner.start() if winner else 0)
    return from_plain(Item({"tags": tags, "moves": moves}, passage, extent), Defaults())


def _extent(move_offsets: list[int], winner_offset: int, keys: Keys) -> tuple[int, int]:
    if keys and isinstance(keys[-1], int):
        return move_offsets[keys[-1]], len("Move")
    return winner_offset, 1
