"""Reading the site's records and saved states."""

import json
import re
from functools import partial
from typing import Any

from abandekit.formats.abstract_play.terms import (
    BOARDS,
    ENDINGS,
    GAME,
    NO_TIME,
    SEATS,
    TIMES,
    UNKNOWN,
)
from abandekit.formats.plain import Item, Keys, broken_record, from_plain
from abandekit.formats.source import Defaults, Entry, OtherGame
from abandekit.problem import Problem, quoted
from abandekit.record import Record
from abandekit.rules.variants import find_variant


class _WrongShape(Exception):
    pass


def recognises(value: object) -> bool:
    return isinstance(value, dict) and ("header" in value or "stack" in value)


def _get(item: Item, keys: Keys, kind: type, required: bool = True) -> Any:
    value = item.value
    for key in keys:
        if isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    if isinstance(value, kind) or (value is None and not required):
        return value or kind()
    shape = {"dict": "a mapping", "list": "a list", "str": "text or a number"}[kind.__name__]
    raise _WrongShape(f"in an Abstract Play record, {'.'.join(map(str, keys))} must be {shape}", keys)


def read(item: Item) -> Entry:
    is_state = "header" not in item.value
    try:
        name = _get(item, ("game",) if is_state else ("header", "game", "name"), str)
        if name.lower() != GAME.lower():
            return OtherGame(name)
        tags, slots = _state(item) if is_state else _record(item)
        variants_keys = ("variants",) if is_state else ("header", "game", "variants")
        variants = _get(item, variants_keys, list, required=False)
    except _WrongShape as error:
        return broken_record(error.args[0], item.locate(error.args[1]))
    boards = {BOARDS.get(_plain_name(str(variant))) for variant in variants} or {"square"}
    board = boards.pop()
    if boards or board is None:
        message = f"Abstract Play's variant {quoted(', '.join(map(str, variants)))} is not one known board"
        return Record(tags, problems=(Problem("bad-tag", message, item.locate((*variants_keys, 0))),))
    tags["Board"] = board
    while slots and (slots[-1][0] is None or str(slots[-1][0]).lower() in ENDINGS):
        if word := slots.pop()[0]:
            tags["Termination"] = ENDINGS[word.lower()]
    if tags.get("Result") == "0-0" and "Termination" not in tags:
        del tags["Result"]
    slots[:0] = [(move.text, ()) for move in find_variant(GAME, board).setup]
    game = {"tags": tags, "moves": [move for move, _ in slots]}
    return from_plain(Item(game, item.passage, partial(_extent, item, slots)), Defaults())


def _plain_name(variant: str) -> str:
    return re.sub(r"^\[\w+\] ?", "", " ".join(variant.split())).casefold()


def _extent(item: Item, slots: list[tuple[Any, Keys]], keys: Keys) -> tuple[int, int]:
    if len(keys) > 1 and isinstance(keys[1], int):
        return item.extent(slots[keys[1]][1])
    return item.extent(("header", "players", 0, str(keys[-1]).lower()) if keys else ())


def _result(black: int, white: int) -> str:
    if black == white:
        return "1/2-1/2" if black else "0-0"
    return "1-0" if white > black else "0-1"


def _state(item: Item) -> tuple[dict[str, str], list[tuple[Any, Keys]]]:
    winners = _get(item, ("winner",), list, required=False)
    tags = {"Result": _result("1" in winners, "2" in winners)} if item.value.get("gameover") else {}
    places = [("stack", index, "lastmove") for index in range(1, len(_get(item, ("stack",), list)))]
    return tags, [(_get(item, keys, str), keys) for keys in places]


def _record(item: Item) -> tuple[dict[str, str], list[tuple[Any, Keys]]]:
    def header(*keys: str | int) -> str:
        text = str(_get(item, ("header", *keys), str, required=False))
        return "" if text in (UNKNOWN, NO_TIME) else text

    if len(_get(item, ("header", "players"), list)) != len(SEATS):
        raise _WrongShape("a game of Abande has two players", ("header", "players"))
    tags = {"Event": header("event"), "Site": header("site", "name"), "Date": header("date-start")[:10]}
    tags |= {
        "Round": header("round"),
        "White": header("players", 1, "name"),
        "Black": header("players", 0, "name"),
    }
    results = [header("players", seat, "result").removesuffix(".0") for seat in (0, 1)]
    if not all(re.fullmatch(r"-?[0-9]{1,9}", result) for result in results):
        raise _WrongShape("each player needs a whole number as result", ("header", "players"))
    tags["Result"] = _result(*map(int, results))
    scores = [header("players", seat, "score").removesuffix(".0") for seat in (1, 0)]
    tags["Score"] = ":".join(scores) if all(scores) else ""
    tags["GameId"] = header("site", "gameid")
    tags |= {tag: header(key) for key, tag in TIMES.items()}
    for seat, side in enumerate(SEATS):
        tags[f"{side}Id"] = header("players", seat, "userid")
        tags[f"{side}Type"] = "program" if _get(item, ("header", "players", seat), dict).get("is_ai") else ""
    for key, value in item.value["header"].items():
        if key not in ("game", "event", "round", "site", "players", "date-generated", *TIMES) and value:
            tags.setdefault(key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    return {name: value for name, value in tags.items() if value}, _slots(item)


def _slots(item: Item) -> list[tuple[Any, Keys]]:
    slots: list[tuple[Any, Keys]] = []
    for number in range(len(_get(item, ("moves",), list))):
        moves = _get(item, ("moves", number), list)
        # A short round before the last would hand every later move to the wrong player.
        for seat, move in enumerate(moves + [None] * (len(SEATS) - len(moves))):
            keys = ("moves", number, seat, "move") if isinstance(move, dict) else ("moves", number, seat)
            slots.append((None if move is None else _get(item, keys, str), keys))
    return slots
