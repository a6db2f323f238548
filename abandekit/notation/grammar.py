"""The grammars in grammar/: their parsers and terminals, and looking up their words in three languages."""

import hashlib
import io
import pkgutil
import re
import sys
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import lark
from lark import Lark
from lark.load_grammar import FromPackageLoader
from platformdirs import user_cache_path

from abandekit.support.errors import WriteError
from abandekit.support.files import write_file

PACKAGE = "abandekit_grammar"
START_RULES = {"agn": ["game", "whole_line", "in_its_place"], "words": ["start"], "shortcut": ["start"]}
STANDARD_TAGS = (
    *("Event", "Site", "Date", "Round", "White", "Black"),
    *("Game", "Board", "Position", "Result", "Score", "Termination", "Ruling"),
)
# Those that may stand below the moves.
CLOSING_TAGS = frozenset({"Result", "Score", "Termination", "Ruling"})


@cache
def parser(grammar: str = "agn") -> Lark:
    """A grammar's parser. Building it costs more than checking a game, so it is kept in the user's cache."""
    try:
        path = user_cache_path("abandekit", ensure_exists=True) / f"{grammar}.tables"
    except (OSError, RuntimeError):
        return _built(grammar)
    if tables := _stored_tables(path):
        loaded: Lark = Lark.load(io.BytesIO(tables))
        return loaded
    built, stream = _built(grammar), io.BytesIO()
    built.save(stream, exclude_options=["import_paths"])
    with suppress(WriteError):
        write_file(path, _seal(stream.getvalue()) + stream.getvalue())
    return built


def _built(grammar: str) -> Lark:
    return Lark.open_from_package(
        PACKAGE,
        f"{grammar}.lark",
        parser="lalr",
        lexer="basic",
        start=START_RULES[grammar],
        maybe_placeholders=False,
        import_paths=[FromPackageLoader(PACKAGE)],
    )


def _seal(tables: bytes) -> bytes:
    """A checksum that changes if the tables are damaged, or were built from anything else."""
    sources = [pkgutil.get_data(PACKAGE, f"{grammar}.lark") for grammar in START_RULES]
    made_from = repr((sources, START_RULES, lark.__version__, sys.version))
    return hashlib.sha256(made_from.encode() + tables).digest()


def _stored_tables(path: Path) -> bytes | None:
    try:
        content = path.read_bytes()
    except OSError:
        return None
    size = hashlib.sha256().digest_size
    return content[size:] if content[:size] == _seal(content[size:]) else None


def regex_of(name: str, grammar: str = "agn") -> str:
    return parser(grammar).get_terminal(name).pattern.to_regexp()


@cache
def terminal(name: str, grammar: str = "agn") -> re.Pattern[str]:
    """A terminal as a pattern, whose groups are the token's parts."""
    return re.compile(regex_of(name, grammar))


def parts(match: re.Match[str]) -> list[str]:
    """The groups that took part in a match."""
    return [part for part in match.groups() if part is not None]


def terminals_of(rule: str) -> set[str]:
    """The terminals that a rule of agn.lark names."""
    rules = [entry for entry in parser().rules if entry.origin.name == rule]
    return {symbol.name for entry in rules for symbol in entry.expansion}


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
