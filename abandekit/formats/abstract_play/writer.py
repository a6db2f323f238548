"""A record in the site's form."""

import hashlib
import re
from collections.abc import Callable
from typing import Any

from abandekit.errors import AbandekitError, WriteError
from abandekit.formats.abstract_play.terms import (
    ENDINGS,
    GAME,
    MADE_UP_ID,
    NO_TIME,
    SEATS,
    SPELLINGS,
    TIMES,
    UNKNOWN,
)
from abandekit.formats.agn.writer import name_lost_notes
from abandekit.formats.dates import parse_date
from abandekit.notation.results import parse_score
from abandekit.record import Record
from abandekit.rules.variants import is_number, variant_names, variant_of

# For Black and White. Any other game has 0 and 0.
_POINTS = {"1-0": (0, 1), "0-1": (1, 0), "1/2-1/2": (1, 1)}


def to_site_record(record: Record, lose: Callable[[str], None]) -> dict[str, Any]:
    """Raises WriteError for what the site cannot play."""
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
