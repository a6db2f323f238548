"""Loads the Lark grammars in `grammar/`, and gives access to their terminals.

`agn.lark` is the notation, `fast_path.lark` matches a whole cleanly written game at once, and `words.lark` lists
headings and results in English, German and Italian. Code that needs a pattern takes it from these grammars.
"""

import re
import sys
from functools import cache, lru_cache

from lark import Lark
from lark.load_grammar import FromPackageLoader

from abandekit.support.cache import cache_folder

PACKAGE = "abandekit_grammar"
START_RULES = {"agn": ["game", "whole_line", "in_its_place"], "words": ["start"], "fast_path": ["start"]}
STANDARD_TAGS = (
    *("Event", "Site", "Date", "Round", "White", "Black"),
    *("Game", "Board", "Position", "Result", "Score", "Termination", "Ruling"),
)
# The tags that may also be written below the moves.
CLOSING_TAGS = frozenset({"Result", "Score", "Termination", "Ruling"})


@cache
def parser(grammar: str = "agn") -> Lark:
    """Return the parser of `grammar/NAME.lark`. Building a parser is slow, so Lark keeps it in a cache file."""
    return Lark.open_from_package(
        PACKAGE,
        f"{grammar}.lark",
        parser="lalr",
        lexer="basic",
        start=START_RULES[grammar],
        maybe_placeholders=False,
        import_paths=[FromPackageLoader(PACKAGE)],
        cache=_cache_file(grammar) or False,
    )


def _cache_file(grammar: str) -> str | None:
    """Return where Lark may cache a parser, or None if the user has no folder for that.

    Lark's default is the shared temporary folder. That is unsafe, because loading a cache file can run code.
    """
    folder = cache_folder()
    return str(folder / f"{grammar}.{sys.implementation.cache_tag}.tables") if folder else None


def regex_of(name: str, grammar: str = "agn") -> str:
    return parser(grammar).get_terminal(name).pattern.to_regexp()


@cache
def terminal(name: str, grammar: str = "agn") -> re.Pattern[str]:
    """Return a terminal as a compiled pattern. Its groups are the token's parts, such as a capture's two cells."""
    return re.compile(regex_of(name, grammar))


def parts(match: re.Match[str]) -> list[str]:
    """Return the groups that matched something, and leave out the groups of other alternatives."""
    return [part for part in match.groups() if part is not None]


def terminals_of(rule: str) -> set[str]:
    """Return the names of the terminals that a rule of agn.lark refers to."""
    rules = [entry for entry in parser().rules if entry.origin.name == rule]
    return {symbol.name for entry in rules for symbol in entry.expansion}


@cache
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    choices = "|".join(f"(?P<{name}>{regex_of(name.upper(), 'words')})" for name in names)
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)")


def words_in(text: str, *names: str) -> list[str]:
    """Return the names of the words that occur in `text`, in the order of the text.

    Each name stands for a terminal of words.lark, which knows the word in three languages. For example,
    `words_in("Schwarz gegen Weiß", "white", "black")` returns `["black", "white"]`.
    """
    return [str(match.lastgroup) for match in _pattern(names).finditer(text)]


def which_word(text: str, *names: str) -> str | None:
    """Return the name of the word that makes up the whole text, apart from a final colon. See `words_in`."""
    match = _pattern(names).fullmatch(text.strip().rstrip(":").strip())
    return match.lastgroup if match else None


@lru_cache(maxsize=1024)
def heading_name(heading: str) -> str | None:
    """Return the standard tag, or `Moves`, that a heading means. For example, `Runde` means `Round`."""
    return which_word(heading, *STANDARD_TAGS, "Moves")
