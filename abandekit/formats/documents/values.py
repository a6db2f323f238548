"""A record as plain lists, mappings and strings, and those as JSON text. See record.schema.json."""

import json
import re
from typing import Any

from abandekit.formats.agn.escapes import by_code
from abandekit.record import Ply, Record, Variation

VERSION = 1

_encode = json.JSONEncoder(ensure_ascii=False).encode


def json_text(value: object) -> str:
    """The value on one line. It is YAML too."""
    # The json module lets these through, though a terminal or a line splitter would act on them.
    return re.sub(r"[\x7f-\x9f\u2028\u2029]", by_code, _encode(value))


def game_value(record: Record) -> dict[str, Any]:
    game: dict[str, Any] = {"tags": record.tags}
    if record.comment:
        game["comment"] = record.comment
    game["moves"] = line_value(record.plies)
    if record.closing:
        game["closing"] = record.closing
    return game


def line_value(plies: tuple[Ply, ...]) -> list[Any]:
    return [
        _annotated_value(ply) if ply.mark or ply.comment or ply.variations or ply.glyphs else ply.move.text
        for ply in plies
    ]


def _annotated_value(ply: Ply) -> dict[str, Any]:
    fields = {
        "move": ply.move.text,
        "mark": ply.mark,
        "glyphs": list(ply.glyphs),
        "comment": ply.comment,
        "variations": [_variation_value(line) for line in ply.variations],
    }
    return {key: value for key, value in fields.items() if value}


def _variation_value(line: Variation) -> list[Any] | dict[str, Any]:
    moves = line_value(line.plies)
    if not (line.comment or line.comment_after):
        return moves
    fields = {"comment": line.comment, "moves": moves, "comment_after": line.comment_after}
    return {key: value for key, value in fields.items() if value != ""}
