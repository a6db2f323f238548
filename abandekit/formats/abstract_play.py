"""Records and saved states of Abstract Play, where Abande is played online."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from abandekit.errors import AbandekitError, WriteError
from abandekit.formats.agn.writer import name_lost_notes
from abandekit.formats.dates import parse_date
from abandekit.formats.plain import Item, Keys, broken_record, from_plain
from abandekit.formats.source import Defaults, Entry, OtherGame
from abandekit.problem import Problem, quoted
from abandekit.record import Record
from abandekit.rules.variants import find_variant, start_of, variant_of

GAME = "Abande"
# The site translates the names. The first of each is the one that we write.
_SPELLINGS = {
    "square": ["Default board", "Standard-Spielfeld", "Plateau par défaut", "Tabellone predefinito"],
    "hex": [
        *("Board: Hexagonal", "Brett: Hexagonal", "Plateau : Hexagonal", "Tavoliere: Esagonale"),
        *("Tabulo: sesangula", "Дошка: шестикутна", "பலகை: அறுகோண"),
    ],
    "snub": [
        *(
            "Board: Snub Square",
            "Brett: Snub Square",
            "Plateau : Carré adouci",
            "Tavoliere: Quadrato smussato",
        ),
        *("Дошка: Снуб Квадрат", "போர்டு: ச்னப் சதுக்கம்"),
    ],
    "libre": ["Abande Libre", "இலவசம் கைவிடு"],
}
_BOARDS = {
    name.casefold(): board
    for board, names in _SPELLINGS.items()
    for name in (*names, board, f"variants.abande.{board}.name")
}
_ENDINGS = {"resign": "resignation", "timeout": "time", "draw": "agreement", "abandoned": "abandoned"}
_TIMES = {"date-start": "Started", "date-end": "Ended"}
_SEATS = ("Black", "White")
# The schema demands three times and a site. These stand for unknown ones.
_NO_TIME = "1970-01-01T00:00:00Z"
_UNKNOWN = "?"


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
    boards = {_BOARDS.get(_plain_name(str(variant))) for variant in variants} or {"square"}
    board = boards.pop()
    if boards or board is None:
        message = f"Abstract Play's variant {quoted(', '.join(map(str, variants)))} is not one known board"
        return Record(tags, problems=(Problem("bad-tag", message, item.locate((*variants_keys, 0))),))
    tags["Board"] = board
    while slots and (slots[-1][0] is None or str(slots[-1][0]).lower() in _ENDINGS):
        if word := slots.pop()[0]:
            tags["Termination"] = _ENDINGS[word.lower()]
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
        return "" if text in (_UNKNOWN, _NO_TIME) else text

    if len(_get(item, ("header", "players"), list)) != len(_SEATS):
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
    tags |= {tag: header(key) for key, tag in _TIMES.items()}
    for seat, side in enumerate(_SEATS):
        tags[f"{side}Id"] = header("players", seat, "userid")
        tags[f"{side}Type"] = "program" if _get(item, ("header", "players", seat), dict).get("is_ai") else ""
    for key, value in item.value["header"].items():
        if key not in ("game", "event", "round", "site", "players", "date-generated", *_TIMES) and value:
            tags.setdefault(key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    return {name: value for name, value in tags.items() if value}, _slots(item)


def _slots(item: Item) -> list[tuple[Any, Keys]]:
    slots: list[tuple[Any, Keys]] = []
    for number in range(len(_get(item, ("moves",), list))):
        moves = _get(item, ("moves", number), list)
        # A short round before the last would hand every later move to the wrong player.
        for seat, move in enumerate(moves + [None] * (len(_SEATS) - len(moves))):
            keys = ("moves", number, seat, "move") if isinstance(move, dict) else ("moves", number, seat)
            slots.append((None if move is None else _get(item, keys, str), keys))
    return slots


def to_site_record(record: Record, lose: Callable[[str], None]) -> dict[str, Any]:
    """Raises WriteError for what the site cannot play."""
    variant = variant_of(record.tags)
    tags = record.tags.copy()
    names = tags.pop("Game", "") or GAME, tags.pop("Board", "") or variant.board_name
    if names != (GAME, variant.board_name) or tags.pop("Position", ""):
        raise WriteError(f"Abstract Play holds only {GAME} on its four boards, from the usual start")
    if tuple(record.moves[: len(variant.setup)]) != variant.setup:
        raise WriteError(
            f"Abstract Play needs the set-up {' '.join(map(str, variant.setup))} as the first plies"
        )
    moves = [move.text for move in record.moves[len(variant.setup) :]]
    players = _players(record, tags)
    for word, termination in _ENDINGS.items():
        if tags.get("Termination") == termination:
            moves.append(word)
            del tags["Termination"]
    if tags.get("Result") != "0-0" or "abandoned" in moves:
        tags.pop("Result", "")
    header: dict[str, Any] = {"game": {"name": GAME, "variants": _SPELLINGS[variant.board_name][:1]}}
    header |= _occasion(tags) | {"players": players}
    name_lost_notes(record, lose)
    for lost in [f"the tag {name}" for name in tags] + ["marks" for ply in record.plies if ply.mark]:
        lose(lost)
    if record.closing:
        lose("a closing result that contradicts its tag")
    return {"header": header, "moves": [moves[index : index + 2] for index in range(0, len(moves), 2)]}


def _players(record: Record, tags: dict[str, str]) -> list[dict[str, Any]]:
    result = tags.get("Result", "*")
    if result == "*":
        position, played, _ = start_of(record.tags)._advance(record.moves)
        result = position.result if played == len(record.plies) else result
    points = {"1-0": (0, 1), "0-1": (1, 0), "1/2-1/2": (1, 1)}.get(result, (0, 0))
    score = re.fullmatch(r"([0-9]{1,3}):([0-9]{1,3})", tags.get("Score", ""))
    players = []
    for seat, side in enumerate(_SEATS):
        player: dict[str, Any] = {"name": tags.pop(side, _UNKNOWN), "result": points[seat]}
        if f"{side}Id" in tags:
            player["userid"] = tags.pop(f"{side}Id")
        if tags.get(f"{side}Type") == "program":
            player["is_ai"] = bool(tags.pop(f"{side}Type"))
        if score:
            player["score"] = int(score[2 - seat])
            tags.pop("Score", "")
        players.append(player)
    if players[0] == players[1]:
        # The schema wants the two entries to differ.
        players[1]["seat"] = 2
    return players


def _occasion(tags: dict[str, str]) -> dict[str, Any]:
    header: dict[str, Any] = {name.lower(): tags.pop(name) for name in ("Event", "Round") if name in tags}
    header["site"] = {"name": tags.pop("Site", _UNKNOWN)}
    if "GameId" in tags:
        header["site"]["gameid"] = tags.pop("GameId")
    try:
        first_day, last_day = parse_date(tags.get("Date", ""))
        time = f"{first_day}T00:00:00Z"
        if first_day == last_day:
            del tags["Date"]
    except AbandekitError:
        time = _NO_TIME
    for key, tag in _TIMES.items():
        if re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)", tags.get(tag, "")):
            time = tags.pop(tag)
        header[key] = time
    return header | {"date-generated": time}
