"""Sorts games by their tags, for `find --sort`."""

import re
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

from abandekit.formats.folders import natural_sort_key
from abandekit.notation.dates import days_of
from abandekit.records.record import Record
from abandekit.records.rounds import number_rounds, parse_round
from abandekit.records.tag_values import is_date_tag, value_of
from abandekit.support.names import words
from abandekit.support.notes import note
from abandekit.support.wording import quoted


def _text_key(value: str) -> tuple[Any, ...]:
    """Return a key that puts numbers first, by their value, and then texts, without regard to case and accents."""
    if re.fullmatch(r"[-+]?[0-9]+([.,][0-9]+)?", value.strip()):
        return 0, float(value.replace(",", "."))
    return 1, natural_sort_key(" ".join(words(value)))


def _sort_keys(tag: str, values: list[str]) -> dict[str, Any]:
    """Return a key for each value of the tag. An unclear date or round gets no key."""
    if is_date_tag(tag):
        return {value: days for value in values if (days := days_of(value))}
    if tag.lower() == "round":
        parts = {value: parse_round(value) for value in values}
        rounds = number_rounds(parts.values())
        return {
            value: (round.number, _text_key(part.game or "1"))
            for value, part in parts.items()
            if (round := rounds[part])
        }
    return {value: _text_key(value) for value in values}


def sorted_games(records: Iterable[Record], tags: list[str]) -> Iterator[Record]:
    """Yield the games in the order of the first tag, then of the second tag, and so on.

    A minus sign before a tag's name reverses the order. Games without a usable value come last in either
    direction, and equal games keep their order.
    """
    games = list(records)
    for signed_tag in reversed(tags):
        tag, descending = signed_tag.removeprefix("-"), signed_tag.startswith("-")
        values = [value_of(record.tags, tag) for record in games]
        keys = _sort_keys(tag, list(dict.fromkeys(filter(None, values))))
        if games and not keys:
            note(
                f"no game has a usable value for the tag {quoted(tag)}, so that tag does not affect the order"
            )
        known = [(keys[value], game) for value, game in zip(values, games, strict=True) if value in keys]
        unknown = [game for value, game in zip(values, games, strict=True) if value not in keys]
        games = [game for _, game in sorted(known, key=itemgetter(0), reverse=descending)] + unknown
    yield from games
