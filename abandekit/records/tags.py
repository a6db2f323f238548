"""Brings the standard tags into their standard spelling. Every reader calls `standardise`, so all formats agree.

>>> standardise([("result", "White wins 14 - 13"), ("BOARD", "Snub")], Defaults())
({'Result': '1-0', 'Board': 'snub', 'Score': '14:13'}, [])
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from abandekit.notation.grammar import STANDARD_TAGS
from abandekit.notation.prose import mentioned_move
from abandekit.notation.results import (
    RESULTS,
    TERMINATIONS,
    claims_in,
    named_cause,
    parse_forfeit,
    parse_result,
    parse_score,
)
from abandekit.notation.tokens import CLAIMS, tokens_in
from abandekit.rules.variants import BOARDS, GAMES, is_number, names_a_variant

Pairs = Sequence[tuple[str, str]]

_STANDARD_SET = frozenset(STANDARD_TAGS)
_NAMES = {name.lower(): name for name in STANDARD_TAGS}
# The tags of doubts.py. A scanned game must not lose its doubts if somebody retypes the heading of a spreadsheet's column.
_NAMES |= {
    f"scan{gap}{word.lower()}": f"Scan{word}"
    for word in ("Doubts", "Answers", "Photos", "Reading")
    for gap in ("", " ", "_", "-")
}
_CHOICES = {"Game": {game.lower(): game for game in GAMES}, "Board": {board: board for board in BOARDS}}
# If `[Board "3"]` numbers a table and the user names a default board, the number moves to `[BoardNumber "3"]`.
_NUMBER_TAGS = {"Game": "GameNumber", "Board": "BoardNumber"}


class Defaults(NamedTuple):
    """The game and the board to assume for records whose tags name none. The user gives them when reading."""

    game: str | None = None
    board: str | None = None


def standard_name(name: str) -> str:
    """Return the standard spelling of a tag's name, such as `White` for `WHITE`. Other names are returned unchanged."""
    return _NAMES.get(name.lower(), name)


def standardise(pairs: Pairs, defaults: Defaults) -> tuple[dict[str, str], list[str]]:
    """Return the tags in their standard spelling, and a list of the names that were given more than once.

    `pairs` are the names and values as they were written. If a name is repeated, its first value is used. A
    value that cannot be understood is kept as written, and `validate` reports it later.
    """
    tags = dict(pairs)
    repeated = []
    if len(tags) < len(pairs) or not _STANDARD_SET.issuperset(tags):
        tags = {}
        for name, value in pairs:
            name = standard_name(name)
            if name in tags:
                repeated.append(name)
            tags.setdefault(name, value)
    standardise_values(tags, defaults)
    return tags, repeated


def standardise_values(tags: dict[str, str], defaults: Defaults) -> None:
    """Bring the values into their standard spelling, in place. The names must already be standard."""
    for name in _CHOICES:
        if name in tags:
            tags[name] = _CHOICES[name].get(tags[name].strip().lower(), tags[name])
    if "Score" in tags:
        tags["Score"] = str(parse_score(tags["Score"]) or tags["Score"])
    if tags.get("Result", "*") not in RESULTS:
        _standardise_result(tags)
    if "Termination" in tags and tags["Termination"] not in TERMINATIONS:
        _standardise_termination(tags)
    if defaults.game or defaults.board:
        _apply_defaults(defaults, tags)


def _standardise_result(tags: dict[str, str]) -> None:
    """Replace a Result such as `½-½`, `+/-` or `White wins 14:13` by one of the standard results.

    A score or a termination in the value moves to the Score or Termination tag. A result in words is left
    unchanged if it contradicts one of those tags.
    """
    text = tags["Result"]
    if result := parse_result(text):
        tags["Result"] = result
    elif result := parse_forfeit(text):
        tags |= {"Result": result, "Termination": tags.get("Termination") or "forfeit"}
    elif claims := _claims_in_words(text):
        stated = {name: value for name, value in tags.items() if value and name != "Result"}
        if all(stated.setdefault(name, value) == value for name, value in claims):
            tags.update(claims)


def _claims_in_words(text: str) -> list[tuple[str, str]]:
    """Return the tags that a text such as `White wins 14:13` or `1-0 kampflos` states, as pairs of name and value.

    Return an empty list if the text states no result, or if a part of it is not understood.
    """
    tokens = list(tokens_in(text))
    ending = [(token.type, token.text) for token in takewhile(lambda token: token.type in CLAIMS, tokens)]
    claims = [(name, value) for _, name, value in claims_in(ending)]
    if rest := " ".join(token.text for token in tokens[len(ending) :]):
        cause = None if mentioned_move(rest) else named_cause(rest)
        if not cause:
            return []
        claims.append(("Termination", cause))
    return claims if "Result" in dict(claims) else []


def _standardise_termination(tags: dict[str, str]) -> None:
    """Replace a Termination such as `Black resigns` by the standard word, and set a missing Result from it.

    The value is left unchanged if it mentions a move or contradicts the Result, so that no information is
    lost.
    """
    text = tags["Termination"]
    cause = named_cause(text)
    result = dict(_claims_in_words(text)).get("Result")
    if not cause or mentioned_move(text, is_title=True):
        return
    if result and tags.get("Result", "") in ("", "*"):
        tags["Result"] = result
    if result in (None, tags.get("Result")):
        tags["Termination"] = cause


def _apply_defaults(defaults: Defaults, tags: dict[str, str]) -> None:
    """Set the Game and Board tags from the defaults, where the record names no game or no board.

    A default is skipped if it does not fit the record. For example, the default board `snub` is not applied
    to a game of Abeo.
    """
    for name, default in (("Game", defaults.game), ("Board", defaults.board)):
        written = tags.get(name, "")
        if not default or (written and not is_number(written)):
            continue
        value = _CHOICES[name][default.lower()]
        if names_a_variant(tags | {name: value}):
            tags[name] = value
            if written:
                tags.setdefault(_NUMBER_TAGS[name], written)
