"""Small pieces of English for messages."""

from collections.abc import Iterable


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    """`a, b and c`"""
    names = list(names)
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}"


def abridged(names: list[str], most: int = 5) -> str:
    """`a, b and 7 more`"""
    if len(names) <= most:
        return listed(names)
    return listed([*names[:most], f"{len(names) - most:,} more"])


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 game`, `1,200 games`"""
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def quoted(text: str, most: int = 40) -> str:
    """A user's text, short enough for a message."""
    return f"'{text if len(text) <= most else text[: most - 3] + '...'}'"
