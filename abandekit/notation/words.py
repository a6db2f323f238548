"""Looking up the words of grammar/words.lark."""

import re
from functools import cache, lru_cache

from abandekit.notation.grammar import regex_of

STANDARD_TAGS = (
    *("Event", "Site", "Date", "Round", "White", "Black"),
    *("Game", "Board", "Position", "Result", "Score", "Termination", "Ruling"),
)
# Those that may stand below the moves.
CLOSING_TAGS = frozenset({"Result", "Score", "Termination", "Ruling"})


@cache
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    choices = "|".join(f"(?P<{name}>{regex_of(name.upper(), 'words')})" for name in names)
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)")


def words_in(text: str, *names: str) -> list[str]:
    """Which of these words the text holds, in its order. A name is a terminal's, in any letter case."""
    return [str(match.lastgroup) for match in _pattern(names).finditer(text)]


def which_word(text: str, *names: str) -> str | None:
    """Which of these words the whole text is."""
    match = _pattern(names).fullmatch(text.strip().rstrip(":").strip())
    return match.lastgroup if match else None


@lru_cache(maxsize=1024)
def heading_name(heading: str) -> str | None:
    """The standard tag, or `Moves`, that a heading in English, German or Italian means."""
    return which_word(heading, *STANDARD_TAGS, "Moves")
