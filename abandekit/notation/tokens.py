"""Cutting AGN into tokens, and the escapes that let a token hold any text.

Any text can be cut, since what is not AGN has terminals too.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from abandekit.notation.grammar import parser, regex_of, terminal, terminals_of

MOVES = frozenset({"PLACE", "PAIR", "DOUBLE", "PASS", "NULL"})
UNREADABLE = frozenset({"SMUDGE", "WORD", "STRAY"})
CLAIMS = frozenset({"RESULT", "VERDICT", "SCORE"})
COMMENTS = frozenset({"COMMENT", "LINE_COMMENT", "PERCENT_LINE", "CLOCK"})
PROSE = frozenset({"WORDS", "MAIL_LINES"})
DASHES = "-‐‑‒–—―−"
_LAYOUT = frozenset({"RULE", "MOVES_LABEL"})
_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"


class Token(NamedTuple):
    """A piece of AGN. `type` is the grammar's name for it, and `breaks` counts the line ends before it."""

    type: str
    text: str
    start: int
    end: int
    breaks: int

    @property
    def begins_line(self) -> bool:
        return self.breaks > 0

    @property
    def follows_blank_line(self) -> bool:
        return self.breaks > 1

    @property
    def resumes(self) -> bool:
        """Whether this is a number such as `7...`, which stands before the second ply of a move."""
        return self.type == "NUMBER" and self.text.endswith(("..", "…"))


class Scanner:
    """Matches the grammar's terminals from any offset, which Lark's own lexer cannot do cheaply."""

    def __init__(self) -> None:
        whole_lines, in_their_place = terminals_of("whole_line"), terminals_of("in_its_place")
        by_priority = [entry.name for entry in sorted(parser().terminals, key=lambda entry: -entry.priority)]
        self.gap = terminal("GAP")
        self.whole_line = _any_of([name for name in by_priority if name in whole_lines])
        self.anywhere = _any_of([name for name in by_priority if name not in whole_lines | in_their_place])

    def next_token(self, text: str, at: int, stop: int, breaks: int = 0) -> Token | None:
        """The first token in `text[at:stop]`. `breaks` is 1 to take `at` for the start of a line."""
        while True:
            gap = self.gap.match(text, at, stop)
            start = gap.end() if gap else at
            breaks += text.count("\n", at, start)
            match = self.whole_line.match(text, start, stop) if breaks else None
            match = match or self.anywhere.match(text, start, stop)
            if not match:
                return None
            at = match.end()
            if match.lastgroup not in _LAYOUT:
                return Token(str(match.lastgroup), match[0], start, at, breaks)


def _any_of(names: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{name}>{regex_of(name)})" for name in names))


scanner = cache(Scanner)


def tokens_in(text: str) -> Iterator[Token]:
    """The tokens of a piece of text that is taken to stand in the middle of a line."""
    start = 0
    while token := scanner().next_token(text, start, len(text)):
        yield token
        start = token.end


def number_of(token: Token) -> int | None:
    """The move number that a token gives. `...` gives none."""
    digits = token.text.rstrip(".)… \t") if token.type == "NUMBER" else ""
    return int(digits) if digits else None


def by_code(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    escape = r'\\(?:([\\"{}])|u(?![dD][89a-fA-F])([0-9a-fA-F]{4}))'
    return re.sub(escape, lambda match: match[1] or chr(int(match[2], 16)), text)


def escape_name(name: str) -> str:
    return re.sub(rf"""[\s"“”„«»‘’‚'\[\]\\{_CONTROLS}]""", by_code, name)


def escape_value(value: str) -> str:
    value = value.replace("\\", "\\\\").replace('"', '\\"')
    return value if value.isprintable() else re.sub(rf"[\n{_CONTROLS}]", by_code, value)


def escape_comment(comment: str) -> str:
    """A comment as it stands in braces. White space at its ends is escaped, and a first quote, as in JSON."""
    comment = comment.replace("\\", "\\\\").replace("{", "\\{").replace("}", "\\}")
    return re.sub(rf'\A[\s"]|\s\Z|[{_CONTROLS}]', by_code, comment)
