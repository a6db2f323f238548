"""Reading and writing the JSON of Abstract Play, the website on which Abande is played online.

The site produces three forms, and all three are read. Only the first form is written.

- A *game record* has a `header` with the players and the result, and `moves` in pairs.
- A *saved state* has a `stack` of positions, each with the move that led to it.
- A download from the site's Playground has a saved state as a JSON string in its field `state`.

The site numbers the players by *seat*, with Black first.
"""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from abandekit.formats.agn.writer import report_lost_annotations
from abandekit.formats.documents.mapping import MappingPlace, read_mapping
from abandekit.formats.documents.outline import Document, KeyPath
from abandekit.formats.source import OtherGame, ReadItem
from abandekit.notation.dates import days_of
from abandekit.notation.results import parse_score
from abandekit.records.origin import FixedPlace, Origin
from abandekit.records.problem import Location, Problem
from abandekit.records.record import Record, broken_record
from abandekit.records.tags import Defaults
from abandekit.rules.variants import find_variant, is_number, variant_names, variant_of
from abandekit.support.digests import digest_of
from abandekit.support.errors import WriteError
from abandekit.support.wording import quoted

GAME = "Abande"
# The name of each board in the site's languages. The first name is used for writing.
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
# The words that the site lists as a last move when a game ends early, and their values for the Termination tag.
ENDINGS = {"resign": "resignation", "timeout": "time", "draw": "agreement", "abandoned": "abandoned"}
TIMES = {"date-start": "Started", "date-end": "Ended"}
SEATS = ("Black", "White")
# The site's schema requires three times and a site name. These placeholders are written if the values are unknown.
NO_TIME = "1970-01-01T00:00:00Z"
UNKNOWN = "?"
# The site's rating program requires a game id. A game without an id gets this prefix and a checksum of the game.
MADE_UP_ID = "abandekit-"


# The keys that identify a game record, a saved state and a Playground download.
KEYS = ("header", "stack", "state")

LocateKeys = Callable[[KeyPath], Location]
# Each move, with the path to it in the site's JSON.
MovesWithKeys = list[tuple[Any, KeyPath]]
# The site's `result` values for Black and White. A game with any other result gets 0 for both players.
_POINTS = {"1-0": (0, 1), "0-1": (1, 0), "1/2-1/2": (1, 1)}


class _WrongShape(Exception):
    """A value is missing or has the wrong type. The arguments are the message and the path to the value."""

    pass


def recognises(value: object) -> bool:
    """Return whether a JSON value is in one of Abstract Play's three forms."""
    return isinstance(value, dict) and any(key in value for key in KEYS)


def _get(item: dict[str, Any], keys: KeyPath, kind: type, required: bool = True) -> Any:
    """Return the value at `keys`. Raise _WrongShape if it is not of the type `kind`.

    If the value is missing and not `required`, return an empty value of that type.
    """
    value: Any = item
    for key in keys:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
        else:
            value = None
    if isinstance(value, kind) or (value is None and not required):
        return value or kind()
    shape = {"dict": "a mapping", "list": "a list", "str": "text or a number"}[kind.__name__]
    raise _WrongShape(f"in an Abstract Play record, {'.'.join(map(str, keys))} must be {shape}", keys)


def _saved_state(download: dict[str, Any]) -> dict[str, Any]:
    """Return the saved state in a Playground download, which stores it as a string of JSON."""
    try:
        state = json.loads(_get(download, ("state",), str), parse_int=str, parse_float=str)
    except (json.JSONDecodeError, RecursionError):
        state = None
    if not isinstance(state, dict):
        raise _WrongShape("the field state must contain the saved game as JSON text", ("state",))
    return state


def _locate_state(locate: LocateKeys, keys: KeyPath) -> Location:
    """Return the location of a download's `state` string. All problems inside the string are reported there."""
    return locate(("state",))


def read(item: dict[str, Any], document: Document) -> ReadItem:
    """Return the record for one of the site's games, or an `OtherGame` if the game is not Abande."""
    locate: LocateKeys = document.locate
    is_state = "header" not in item
    try:
        if is_state and "stack" not in item:
            item, locate = _saved_state(item), partial(_locate_state, locate)
        name = _get(item, ("game",) if is_state else ("header", "game", "name"), str)
        if name.lower() != GAME.lower():
            return OtherGame(name)
        tags, moves = _read_state(item) if is_state else _read_record(item)
        variants_keys = ("variants",) if is_state else ("header", "game", "variants")
        variants = _get(item, variants_keys, list, required=False)
    except _WrongShape as error:
        message, keys = error.args
        return broken_record(message, locate(keys), "download the game from Abstract Play again")
    boards = {BOARDS.get(_normalised_variant(str(variant))) for variant in variants} or {"square"}
    board = boards.pop()
    if boards or board is None:
        names = quoted(", ".join(map(str, variants)))
        message = f"cannot tell the board from Abstract Play's variant {names}"
        hint = "replace the variant in the file by square, hex, snub or libre"
        problem = Problem("bad-tag", message, locate((*variants_keys, 0)), hint=hint)
        return Record(tags, problems=(problem,), origin=Origin(FixedPlace(problem.location)))
    tags["Board"] = board
    while moves and (moves[-1][0] is None or str(moves[-1][0]).lower() in ENDINGS):
        if word := moves.pop()[0]:
            tags["Termination"] = ENDINGS[word.lower()]
    if tags.get("Result") == "0-0" and "Termination" not in tags:
        del tags["Result"]
    # The site leaves out the fixed opening plies of Libre.
    moves[:0] = [(move.text, ()) for move in find_variant(GAME, board).setup]
    game = {"tags": tags, "moves": [move for move, _ in moves]}
    place = MappingPlace(game, partial(_locate, locate, moves), document, is_translated=True)
    return read_mapping(place, Defaults())


def _normalised_variant(variant: str) -> str:
    """Return a variant's name as a key of `BOARDS`: in lower case, and without a language prefix such as `[FR]`."""
    return re.sub(r"^\[\w+\] ?", "", " ".join(variant.split())).casefold()


def _locate(locate: LocateKeys, moves: MovesWithKeys, keys: KeyPath) -> Location:
    """Return the location in the site's JSON of the value that has the path `keys` in the translated mapping."""
    if len(keys) > 1 and isinstance(keys[1], int):
        return locate(moves[keys[1]][1])
    return locate(("header", "players", 0, str(keys[-1]).lower()) if keys else ())


def _result(black: int, white: int) -> str:
    """Return the Result tag for the points that the site gives to Black and White."""
    if black == white:
        return "1/2-1/2" if black else "0-0"
    return "1-0" if white > black else "0-1"


def _read_state(item: dict[str, Any]) -> tuple[dict[str, str], MovesWithKeys]:
    """Return the tags and the moves of a saved state."""
    winners = _get(item, ("winner",), list, required=False)
    tags = {"Result": _result("1" in winners, "2" in winners)} if item.get("gameover") else {}
    places = [("stack", index, "lastmove") for index in range(1, len(_get(item, ("stack",), list)))]
    return tags, [(_get(item, keys, str), keys) for keys in places]


def _read_record(item: dict[str, Any]) -> tuple[dict[str, str], MovesWithKeys]:
    """Return the tags and the moves of a game record. Unknown fields of the header become tags too."""

    def header(*keys: str | int) -> str:
        text = str(_get(item, ("header", *keys), str, required=False))
        return "" if text in (UNKNOWN, NO_TIME) or text.startswith(MADE_UP_ID) else text

    if len(_get(item, ("header", "players"), list)) != len(SEATS):
        raise _WrongShape("a game of Abande must have exactly two players", ("header", "players"))
    tags = {"Event": header("event"), "Site": header("site", "name"), "Date": header("date-start")[:10]}
    tags["Round"] = header("round")
    tags |= {"White": header("players", 1, "name"), "Black": header("players", 0, "name")}
    results = [header("players", seat, "result").removesuffix(".0") for seat in (0, 1)]
    if not all(re.fullmatch(r"-?[0-9]{1,9}", result) for result in results):
        raise _WrongShape("each player's result must be a whole number", ("header", "players"))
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
    return {name: value for name, value in tags.items() if value}, _moves_in_record(item)


def _moves_in_record(item: dict[str, Any]) -> MovesWithKeys:
    moves: MovesWithKeys = []
    for number, pair in enumerate(_get(item, ("moves",), list)):
        if type(pair) is list and len(pair) == len(SEATS) and type(pair[0]) is type(pair[1]) is str:
            moves += (pair[0], ("moves", number, 0)), (pair[1], ("moves", number, 1))
        else:
            moves += _moves_in_pair(item, number)
    return moves


def _moves_in_pair(item: dict[str, Any], number: int) -> MovesWithKeys:
    """Return the moves of a pair that may be incomplete, or may have each move in a mapping."""
    moves: MovesWithKeys = []
    pair = _get(item, ("moves", number), list)
    # Pad an incomplete pair with None. Otherwise every later move would go to the wrong player.
    for seat, move in enumerate(pair + [None] * (len(SEATS) - len(pair))):
        keys = ("moves", number, seat, "move") if isinstance(move, dict) else ("moves", number, seat)
        moves.append((None if move is None else _get(item, keys, str), keys))
    return moves


def to_site_record(record: Record, lose: Callable[[str], None]) -> dict[str, Any]:
    """Return a record as one of the site's game records.

    `lose` is called with a description of each thing that the format cannot store. Raise WriteError for a game that
    cannot be played on the site.
    """
    variant = variant_of(record.tags)
    # Each tag is removed from this copy once it is stored. The tags that remain at the end are lost.
    tags = record.tags.copy()
    for name in ("Game", "Board"):
        if not is_number(tags.get(name, "")):
            tags.pop(name, "")
    if variant_names(record.tags) != (GAME, variant.board_name) or tags.pop("Position", ""):
        raise WriteError(f"Abstract Play's format can store only {GAME} games that begin on an empty board")
    if tuple(record.moves[: len(variant.setup)]) != variant.setup:
        setup = " ".join(map(str, variant.setup))
        raise WriteError(f"Abstract Play's format can store a Libre game only if it begins with {setup}")
    if variant.setup and [move.kind for move in record.moves[3:4]] == ["capture"]:
        raise WriteError("Abstract Play does not accept White's legal capture at ply 4 of Libre")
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
    header |= _event_fields(tags) | {"players": players}
    checksum = digest_of((header, moves))
    header["site"].setdefault("gameid", MADE_UP_ID + checksum[:16])
    # Without this flag, the site's rating program would count two results of 0 as a draw.
    if tags.pop("unrated", "").lower() == "true" or has_no_winner_or_draw:
        header["unrated"] = True
    report_lost_annotations(record, lose)
    for name in tags:
        lose(f"the tag {name}")
    if any(ply.mark or ply.glyphs for ply in record.plies):
        lose("marks")
    if record.closing:
        lose("a closing result that contradicts its tag")
    return {"header": header, "moves": [moves[index : index + 2] for index in range(0, len(moves), 2)]}


def _players(tags: dict[str, str]) -> list[dict[str, Any]]:
    """Return the header's list of players, and remove the tags that it stores from `tags`."""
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
        # The site's schema requires the two entries to differ.
        players[1]["seat"] = 2
    return players


def _event_fields(tags: dict[str, str]) -> dict[str, Any]:
    """Return the header's fields for the event, the site and the times, and remove the tags used from `tags`."""
    header: dict[str, Any] = {name.lower(): tags.pop(name) for name in ("Event", "Round") if name in tags}
    if "event" in header:
        header.setdefault("round", UNKNOWN)
    header["site"] = {"name": tags.pop("Site", UNKNOWN)}
    if "GameId" in tags:
        header["site"]["gameid"] = tags.pop("GameId")
    days = days_of(tags.get("Date", ""))
    time = f"{days[0]}T00:00:00Z" if days else NO_TIME
    if days and days[0] == days[1]:
        del tags["Date"]
    for key, tag in TIMES.items():
        if re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)", tags.get(tag, "")):
            time = tags.pop(tag)
        header[key] = time
    return header | {"date-generated": time}
