"""Reading the site's records and saved states."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from abandekit.english import quoted
from abandekit.formats.abstract_play.terms import (
    BOARDS,
    ENDINGS,
    GAME,
    MADE_UP_ID,
    NO_TIME,
    SEATS,
    TIMES,
    UNKNOWN,
)
from abandekit.formats.documents.mapping import MappingPlace, read_mapping
from abandekit.formats.documents.outline import Keys
from abandekit.formats.source import Entry, OtherGame
from abandekit.origin import FixedPlace, Origin
from abandekit.problem import Location, Problem
from abandekit.record import Record, broken_record
from abandekit.rules.variants import find_variant
from abandekit.tags import Defaults

# The keys that tell a record, a saved state, and a Playground download.
KEYS = ("header", "stack", "state")

LocateKeys = Callable[[Keys], Location]
# Each move, with the keys at which it stands.
Slots = list[tuple[Any, Keys]]


class _WrongShape(Exception):
    pass


def recognises(value: object) -> bool:
    return isinstance(value, dict) and any(key in value for key in KEYS)


def _get(item: dict[str, Any], keys: Keys, kind: type, required: bool = True) -> Any:
    value: Any = item
    for key in keys:
        if isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    if isinstance(value, kind) or (value is None and not required):
        return value or kind()
    shape = {"dict": "a mapping", "list": "a list", "str": "text or a number"}[kind.__name__]
    raise _WrongShape(f"in an Abstract Play record, {'.'.join(map(str, keys))} must be {shape}", keys)


def _saved_state(download: dict[str, Any]) -> dict[str, Any]:
    """A Playground download holds its state as a string of JSON."""
    try:
        state = json.loads(_get(download, ("state",), str), parse_int=str, parse_float=str)
    except (json.JSONDecodeError, RecursionError):
        state = None
    if not isinstance(state, dict):
        raise _WrongShape("in a Playground download, state must be a saved state as JSON text", ("state",))
    return state


def _in_state(locate: LocateKeys, keys: Keys) -> Location:
    return locate(("state",))


def read(item: dict[str, Any], locate: LocateKeys) -> Entry:
    is_state = "header" not in item
    try:
        if is_state and "stack" not in item:
            item, locate = _saved_state(item), partial(_in_state, locate)
        name = _get(item, ("game",) if is_state else ("header", "game", "name"), str)
        if name.lower() != GAME.lower():
            return OtherGame(name)
        tags, slots = _state(item) if is_state else _record(item)
        variants_keys = ("variants",) if is_state else ("header", "game", "variants")
        variants = _get(item, variants_keys, list, required=False)
    except _WrongShape as error:
        return broken_record(error.args[0], locate(error.args[1]))
    boards = {BOARDS.get(_plain_name(str(variant))) for variant in variants} or {"square"}
    board = boards.pop()
    if boards or board is None:
        message = f"Abstract Play's variant {quoted(', '.join(map(str, variants)))} is not one known board"
        problem = Problem("bad-tag", message, locate((*variants_keys, 0)))
        return Record(tags, problems=(problem,), origin=Origin(FixedPlace(problem.location)))
    tags["Board"] = board
    while slots and (slots[-1][0] is None or str(slots[-1][0]).lower() in ENDINGS):
        if word := slots.pop()[0]:
            tags["Termination"] = ENDINGS[word.lower()]
    if tags.get("Result") == "0-0" and "Termination" not in tags:
        del tags["Result"]
    slots[:0] = [(move.text, ()) for move in find_variant(GAME, board).setup]
    game = {"tags": tags, "moves": [move for move, _ in slots]}
    return read_mapping(MappingPlace(game, partial(_locate, locate, slots)), Defaults())


def _plain_name(variant: str) -> str:
    return re.sub(r"^\[\w+\] ?", "", " ".join(variant.split())).casefold()


def _locate(locate: LocateKeys, slots: Slots, keys: Keys) -> Location:
    """The place in the site's record of what stands at `keys` in ours."""
    if len(keys) > 1 and isinstance(keys[1], int):
        return locate(slots[keys[1]][1])
    return locate(("header", "players", 0, str(keys[-1]).lower()) if keys else ())


def _result(black: int, white: int) -> str:
    if black == white:
        return "1/2-1/2" if black else "0-0"
    return "1-0" if white > black else "0-1"


def _state(item: dict[str, Any]) -> tuple[dict[str, str], Slots]:
    winners = _get(item, ("winner",), list, required=False)
    tags = {"Result": _result("1" in winners, "2" in winners)} if item.get("gameover") else {}
    places = [("stack", index, "lastmove") for index in range(1, len(_get(item, ("stack",), list)))]
    return tags, [(_get(item, keys, str), keys) for keys in places]


def _record(item: dict[str, Any]) -> tuple[dict[str, str], Slots]:
    def header(*keys: str | int) -> str:
        text = str(_get(item, ("header", *keys), str, required=False))
        return "" if text in (UNKNOWN, NO_TIME) or text.startswith(MADE_UP_ID) else text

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
    for key, value in item["header"].items():
        if key not in ("game", "event", "round", "site", "players", "date-generated", *TIMES) and value:
            tags.setdefault(key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    return {name: value for name, value in tags.items() if value}, _slots(item)


def _slots(item: dict[str, Any]) -> Slots:
    slots: Slots = []
    for number in range(len(_get(item, ("moves",), list))):
        moves = _get(item, ("moves", number), list)
        # A short round before the last would hand every later move to the wrong player.
        for seat, move in enumerate(moves + [None] * (len(SEATS) - len(moves))):
            keys = ("moves", number, seat, "move") if isinstance(move, dict) else ("moves", number, seat)
            slots.append((None if move is None else _get(item, keys, str), keys))
    return slots
