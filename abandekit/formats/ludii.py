"""Reading the games that the Ludii general game system saves, which it calls *trials*.

Ludii plays Abande on the hex board only. Its player 1 is Black, and it numbers the cells from 0. A trial looks like
this:

    game=Abande.lud
    Move=[Move:mover=1,from=18,to=18,actions=[...]]
    winner=1
"""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import PureWindowsPath

from abandekit.formats.documents.mapping import MappingPlace, read_mapping
from abandekit.formats.documents.outline import KeyPath
from abandekit.formats.source import Batch, OtherGame, ReadItem, Source
from abandekit.notation import moves as notation
from abandekit.notation.prose import mentioned_fact
from abandekit.records.problem import Location, Passage
from abandekit.records.record import broken_record
from abandekit.records.tags import Defaults
from abandekit.rules.variants import DEFAULT
from abandekit.support import limits
from abandekit.support.wording import quoted

_MOVE = re.compile(r"Move=\[Move:mover=([12]),(?:from=([0-9]{1,3}),to=([0-9]{1,3}),)?actions=\[(.*)\]\]")
_RESULTS = {"0": "1/2-1/2", "1": "0-1", "2": "1-0"}
_HINT = "correct the line, or save the trial from Ludii again"


def batches(source: Source) -> Iterator[Batch]:
    yield Batch(partial(_read, source), len(source.data))


def _read(source: Source) -> Iterator[ReadItem]:
    limits.GAME.check(len(source.data))
    trials = re.split(r"(?m)^(?=game=)", source.text())
    line = 1
    for trial in trials:
        if trial.strip():
            yield _read_trial(Passage(trial, 0, line))
        line += trial.count("\n")


def _move_text(line: str, ply: int) -> str | None:
    """Return the AGN for a `Move=` line, or None if the line is not a move for the ply with this index."""
    match = _MOVE.fullmatch(line.strip())
    if not match or int(match[1]) != 1 + ply % 2:
        return None
    if match[2] is None:
        return notation.PASS.text if match[4].startswith("Pass") else None
    # Ludii numbers the cells row by row from a1, which is also the order of `board.places`.
    cells = list(DEFAULT.board.places)
    if max(int(match[2]), int(match[3])) >= len(cells):
        return None
    source, target = cells[int(match[2])], cells[int(match[3])]
    return target if source == target else notation.capture(source, target).text


def _read_trial(passage: Passage) -> ReadItem:
    """Return the record for the text of one trial, or an `OtherGame` if the game is not Abande."""
    text = passage.text
    if not text.startswith("game="):
        return broken_record("this is not a Ludii trial, which must begin with game=", passage.locate(0, 1))
    # The other lines are ignored, so check that none contains a move or a result. A setting's value may be a list of
    # numbers such as `1,0`, which must not be mistaken for a cell.
    for line in re.finditer(r"(?m)^(?![ \t]*Move\S*[ \t]*$).+", text):
        if fact := mentioned_fact(re.sub(r"=(?:-?[0-9.]+,?)*", " ", line[0]), scores=False):
            message = f"this line is not one of Ludii's moves, but contains {fact}: {quoted(line[0])}"
            return broken_record(message, passage.locate(line.start(), len(line[0])), _HINT)
    path = text.partition("\n")[0].removeprefix("game=").strip()
    name = PureWindowsPath(path).name.removesuffix(".lud")
    if name.lower() != DEFAULT.rules.name.lower():
        return OtherGame(name)
    lines = list(re.finditer(r"(?m)^[ \t]*Move.*", text))
    moves = [_move_text(line[0], ply) for ply, line in enumerate(lines)]
    if None in moves:
        message = "this move is incomplete, is off the board, or is made by the wrong player"
        return broken_record(message, passage.locate(lines[moves.index(None)].start(), len("Move")), _HINT)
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
    locate = partial(_locate, passage, offsets, winner.start() if winner else 0)
    return read_mapping(MappingPlace({"tags": tags, "moves": moves}, locate), Defaults())


def _locate(passage: Passage, move_offsets: list[int], winner_offset: int, keys: KeyPath) -> Location:
    """Return the location of a move's line, or of the line `winner=` for anything that is not a move."""
    if keys and isinstance(keys[-1], int):
        return passage.locate(move_offsets[keys[-1]], len("Move"))
    return passage.locate(winner_offset, 1)
