"""A record in the site's form."""

import re
from collections.abc import Callable
from typing import Any

from abandekit.errors import AbandekitError, WriteError
from abandekit.formats.abstract_play.terms import ENDINGS, GAME, NO_TIME, SEATS, SPELLINGS, TIMES, UNKNOWN
from abandekit.formats.agn.writer import name_lost_notes
from abandekit.formats.dates import parse_date
from abandekit.record import Record
from abandekit.rules.variants import start_of, variant_of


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
    for word, termination in ENDINGS.items():
        if tags.get("Termination") == termination:
            moves.append(word)
            del tags["Termination"]
    if tags.get("Result") != "0-0" or "abandoned" in moves:
        tags.pop("Result", "")
    header: dict[str, Any] = {"game": {"name": GAME, "variants": SPELLINGS[variant.board_name][:1]}}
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
    for seat, side in enumerate(SEATS):
        player: dict[str, Any] = {"name": tags.pop(side, UNKNOWN), "result": points[seat]}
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
