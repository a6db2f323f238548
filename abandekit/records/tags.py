"""The spellings of the standard tags, which every reader settles in the same way."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from abandekit.notation.grammar import STANDARD_TAGS
from abandekit.notation.prose import hidden_move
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
_CHOICES = {"Game": {game.lower(): game for game in GAMES}, "Board": {board: board for board in BOARDS}}
# Where the number of a table or a game goes if a default needs its tag.
_NUMBER_TAGS = {"Game": "GameNumber", "Board": "BoardNumber"}


class Defaults(NamedTuple):
    """The game and board of records that name none."""

    game: str | None = None
    board: str | None = None


def standard_name(name: str) -> str:
    return _NAMES.get(name.lower(), name)


def standardise(pairs: Pairs, defaults: Defaults) -> tuple[dict[str, str], list[str]]:
    """The tags in their standard spelling, and the names given twice. Wrong values stay as written."""
    tags = dict(pairs)
    twice = []
    if len(tags) < len(pairs) or not _STANDARD_SET.issuperset(tags):
        tags = {}
        for name, value in pairs:
            name = standard_name(name)
            if name in tags:
                twice.append(name)
            tags.setdefault(name, value)
    for name in _CHOICES:
        if name in tags:
            tags[name] = _CHOICES[name].get(tags[name].strip().lower(), tags[name])
    if "Score" in tags:
        tags["Score"] = str(parse_score(tags["Score"]) or tags["Score"])
    if tags.get("Result", "*") not in RESULTS:
        _settle_result(tags)
    if "Termination" in tags and tags["Termination"] not in TERMINATIONS:
        _settle_termination(tags)
    if defaults.game or defaults.board:
        _apply(defaults, tags)
    return tags, twice


def _settle_result(tags: dict[str, str]) -> None:
    """Make the Result a plain one. What else `+/-` or `White wins 14:13` says goes to tags that are free."""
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
    """What `White wins 14:13` or `1-0 kampflos` states. Nothing unless it is a result, and all is understood."""
    tokens = list(tokens_in(text))
    ending = [(token.type, token.text) for token in takewhile(lambda token: token.type in CLAIMS, tokens)]
    claims = [(name, value) for _, name, value in claims_in(ending)]
    if rest := " ".join(token.text for token in tokens[len(ending) :]):
        cause = None if hidden_move(rest) else named_cause(rest)
        if not cause:
            return []
        claims.append(("Termination", cause))
    return claims if "Result" in dict(claims) else []


def _settle_termination(tags: dict[str, str]) -> None:
    """Make the Termination the cause that it names, unless it holds a move or contradicts the result."""
    text = tags["Termination"]
    cause = named_cause(text)
    result = dict(_claims_in_words(text)).get("Result")
    if not cause or hidden_move(text, is_title=True):
        return
    if result and tags.get("Result", "") in ("", "*"):
        tags["Result"] = result
    if result in (None, tags.get("Result")):
        tags["Termination"] = cause


def _apply(defaults: Defaults, tags: dict[str, str]) -> None:
    """A default that does not go with what the record names is not meant for that record."""
    for name, default in (("Game", defaults.game), ("Board", defaults.board)):
        written = tags.get(name, "")
        if not default or (written and not is_number(written)):
            continue
        value = _CHOICES[name][default.lower()]
        if names_a_variant(tags | {name: value}):
            tags[name] = value
            if written:
                tags.setdefault(_NUMBER_TAGS[name], written)
