"""Compares the values of tags by their meaning, and keeps a second value of a tag.

A record has only one value for each tag. If a game is known under two titles, the second title is kept in a tag
whose name starts with `Other`:

    [Event "Open"] [OtherEvent "Spring Open"] [OtherEvent2 "Open 2019"]
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import count

from abandekit.notation.dates import days_of
from abandekit.records.identity import round_key
from abandekit.records.record import Record, game_name
from abandekit.support.names import folded_name
from abandekit.support.notes import note
from abandekit.support.wording import quoted

_OTHER = re.compile(r"Other([A-Z].*?)[0-9]*")


def is_missing(value: str) -> bool:
    """Return whether a value is empty or is only a placeholder, such as `?`, `*` or `????.??.??`."""
    return not value.strip("?*.-–— ")


def value_of(tags: Mapping[str, str], name: str) -> str:
    """Return a tag's value, or '' if the value is missing. The letter case of `name` does not matter."""
    value = tags.get(name) or next((tags[tag] for tag in tags if tag.lower() == name.lower()), "")
    return "" if is_missing(value) else value


def is_date_tag(name: str) -> bool:
    return name.lower().endswith("date")


@lru_cache(maxsize=4096)
def meaning(name: str, value: str) -> str:
    """Return a text that is equal for two values of the tag `name` if they mean the same. A missing value gives ''.

    >>> meaning("Date", "4 May 2019"), meaning("Round", "Round 3"), meaning("Event", "Spring  OPEN")
    ('2019.05.04', '3.1', 'spring open')
    """
    if is_missing(value):
        return ""
    if is_date_tag(name) and (days := days_of(value)):
        ends = zip(*(day.isoformat().split("-") for day in days), strict=True)
        return ".".join(first if first == last else "??" for first, last in ends)
    return round_key(value) if name == "Round" else folded_name(value)


def _is_only_a_date(text: str) -> bool:
    """Return whether the text is a readable date without a time, and without any word but the month's name."""
    days = days_of(text)
    words = set(re.findall(r"[^\W\d]{2,}", text)) - {"st", "nd", "rd", "th"}
    return bool(days) and ":" not in text and all(days_of(text.replace(word, "")) != days for word in words)


def main_tag(name: str) -> str | None:
    """Return `Event` for `OtherEvent` and `OtherEvent2`. Return None for a tag that is not a second value."""
    match = _OTHER.fullmatch(name)
    return match[1] if match else None


def keep_other_value(tags: dict[str, str], name: str, value: str) -> None:
    """Add a second value of the tag `name` to `tags`, unless the value says nothing new."""
    if is_date_tag(name) and _is_only_a_date(value):
        value = meaning(name, value)
        if value == meaning(name, tags.get(name, "")):
            return
    # `Round 3` and `3.1` are only spellings of round 3, but `3 (table 2)` says more.
    is_only_a_round = name == "Round" and len(re.findall(r"[0-9]+(?:\.[0-9]+)?", value)) <= 1
    if is_only_a_round and meaning(name, value) == meaning(name, tags.get(name, "")):
        return
    if is_missing(value) or folded_name(value) == folded_name(tags.get(name, "")):
        return
    for number in count(1):
        other = f"Other{name[:1].upper()}{name[1:]}{number if number > 1 else ''}"
        if folded_name(tags.setdefault(other, value)) == folded_name(value):
            return


def standardise_date(record: Record) -> Record:
    """Return the record with its Date written like `2019.05.04`, or like `2019.05.??` if the day is unknown.

    If the old value says more than the date, such as a time, the old value is kept in the tag OtherDate. A date
    that is unreadable or ambiguous, such as `04/05/2019`, is left unchanged, and a note names the game.
    """
    written = record.tags.get("Date", "")
    if not days_of(written):
        if not is_missing(written):
            note(f"{game_name(record)}: the date {quoted(written)} is unclear, so it is left unchanged")
        return record
    tags = record.tags | {"Date": meaning("Date", written)}
    keep_other_value(tags, "Date", written)
    return record.with_tags({name: value for name, value in tags.items() if value != record.tags.get(name)})
