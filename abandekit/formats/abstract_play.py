"""Records and saved states of Abstract Play, the site on which Abande is played online."""

import hashlib
import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from abandekit.formats.agn.writer import name_lost_notes
from abandekit.formats.documents.mapping import MappingPlace, read_mapping
from abandekit.formats.documents.outline import Document, Keys
from abandekit.formats.source import Entry, OtherGame
from abandekit.notation.dates import parse_date
from abandekit.notation.results import parse_score
from abandekit.records.origin import FixedPlace, Origin
from abandekit.records.problem import Location, Problem
from abandekit.records.record import Record, broken_record
from abandekit.records.tags import Defaults
from abandekit.rules.variants import find_variant, is_number, variant_names, variant_of
from abandekit.support.errors import AbandekitError, WriteError
from abandekit.support.wording import Message

GAME = "Abande"
# The site translates the names. The first of each is the one that we write.
SPELLINGS = {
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
BOARDS = {
    name.casefold(): board
    for board, names in SPELLINGS.items()
    for name in (*names, board, f"variants.abande.{board}.name")
}
ENDINGS = {"resign": "resignation", "timeout": "time", "draw": "agreement", "abandoned": "abandoned"}
TIMES = {"date-start": "Started", "date-end": "Ended"}
SEATS = ("Black", "White")
# The schema demands three times and a site. These stand for unknown ones.
NO_TIME = "1970-01-01T00:00:00Z"
UNKNOWN = "?"
# The site's rater demands a game id. One that begins so was made from the game itself.
MADE_UP_ID = "abandekit-"


# The keys that tell a record, a saved state, and a Playground download.
KEYS = ("header", "stack", "state")

LocateKeys = Callable[[Keys], Location]
# Each move, with the keys at which it stands.
Slots = list[tuple[Any, Keys]]
# For Black and White. Any other game has 0 and 0.
_POINTS = {"1-0": (0, 1), "0-1": (1, 0), "1/2-1/2": (1, 1)}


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
    code = "in an Abstract Play record, {names} must be {shape}"
    raise _WrongShape(Message(code, names=".".join(map(str, keys)), shape=shape), keys)


def _saved_state(download: dict[str, Any]) -> dict[str, Any]:
    """The state in a Playground download, which holds it as a string of JSON."""
    try:
        state = json.loads(_get(download, ("state",), str), parse_int=str, parse_float=str)
    except (json.JSONDecodeError, RecursionError):
        state = None
    if not isinstance(state, dict):
        raise _WrongShape("in a Playground download, state must be a saved state as JSON text", ("state",))
    return state


def _in_state(locate: LocateKeys, keys: Keys) -> Location:
    return locate(("state",))


def read(item: dict[str, Any], document: Document) -> Entry:
    locate: LocateKeys = document.locate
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
        code = "Abstract Play's variant {names:quoted} is not one known board"
        message = Message(code, names=", ".join(map(str, variants)))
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
    return read_mapping(
        MappingPlace(game, partial(_locate, locate, slots), document, is_translated=True), Defaults()
    )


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


def to_site_record(record: Record, lose: Callable[[str], None]) -> dict[str, Any]:
    """A record in the site's form. Raises WriteError for what the site cannot play."""
    variant = variant_of(record.tags)
    tags = record.tags.copy()
    for name in ("Game", "Board"):
        if not is_number(tags.get(name, "")):
            tags.pop(name, "")
    if variant_names(record.tags) != (GAME, variant.board_name) or tags.pop("Position", ""):
        raise WriteError(f"Abstract Play holds only {GAME} on its four boards, from the usual start")
    if tuple(record.moves[: len(variant.setup)]) != variant.setup:
        raise WriteError(
            f"Abstract Play needs the set-up {' '.join(map(str, variant.setup))} as the first plies"
        )
    if variant.setup and [move.kind for move in record.moves[3:4]] == ["capture"]:
        raise WriteError(
            "in Libre, Abstract Play refuses White's capture at ply 4, which the designer allows"
        )
    moves = [move.text for move in record.moves[len(variant.setup) :]]
    players = _players(tags)
    for word, termination in ENDINGS.items():
        if tags.get("Termination") == termination:
            moves.append(word)
            del tags["Termination"]
    has_no_winner_or_draw = tags.get("Result") not in _POINTS
    if tags.get("Result") != "0-0" or "abandoned" in moves:
        tags.pop("Result", "")
    header: dict[str, Any] = {"game": {"name": GAME, "variants": SPELLINGS[variant.board_name][:1]}}
    header |= _occasion(tags) | {"players": players}
    header["site"].setdefault(
        "gameid", MADE_UP_ID + hashlib.sha256(ascii((header, moves)).encode()).hexdigest()[:16]
    )
    # The site's rater would take two results of 0 for a draw.
    if tags.pop("unrated", "").lower() == "true" or has_no_winner_or_draw:
        header["unrated"] = True
    name_lost_notes(record, lose)
    for name in tags:
        lose(f"the tag {name}")
    if any(ply.mark or ply.glyphs for ply in record.plies):
        lose("marks")
    if record.closing:
        lose("a closing result that contradicts its tag")
    return {"header": header, "moves": [moves[index : index + 2] for index in range(0, len(moves), 2)]}


def _players(tags: dict[str, str]) -> list[dict[str, Any]]:
    points = _POINTS.get(tags.get("Result", "*"), (0, 0))
    score = parse_score(tags.get("Score", ""))
    players = []
    for seat, side in enumerate(SEATS):
        player: dict[str, Any] = {"name": tags.pop(side, UNKNOWN), "result": points[seat]}
        if f"{side}Id" in tags:
            player["userid"] = tags.pop(f"{side}Id")
        if tags.get(f"{side}Type") == "program":
            player["is_ai"] = bool(tags.pop(f"{side}Type"))
        if score:
            player["score"] = score.black if side == "Black" else score.white
            tags.pop("Score", "")
        players.append(player)
    if players[0] == players[1]:
        # The schema wants the two entries to differ.
        players[1]["seat"] = 2
    return players


def _occasion(tags: dict[str, str]) -> dict[str, Any]:
    header: dict[str, Any] = {name.lower(): tags.pop(name) for name in ("Event", "Round") if name in tags}
    if "event" in header:
        header.setdefault("round", UNKNOWN)
    header["site"] = {"name": tags.pop("Site", UNKNOWN)}
    if "GameId" in tags:
        header["site"]["gameid"] = tags.pop("GameId")
    try:
        first_day, last_day = parse_date(tags.get("Date", ""))
        time = f"{first_day}T00:00:00Z"
        if first_day == last_day:
            del tags["Date"]
    except AbandekitError:
        time = NO_TIME
    for key, tag in TIMES.items():
        if re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)", tags.get(tag, "")):
            time = tags.pop(tag)
        header[key] = time
    return header | {"date-generated": time}
