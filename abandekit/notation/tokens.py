"""Splits AGN text into tokens, and escapes the characters that are special inside tags and comments.

A token is one meaningful piece of text, such as a move, a move number, a tag or a comment. Its type is the
name of a terminal in `grammar/agn.lark`. Splitting never fails, because the grammar also has terminals for
text that is not AGN.

>>> [(token.type, token.text) for token in tokens_in("1. d5! {solid} oops")]
[('NUMBER', '1.'), ('PLACE', 'd5'), ('MARK', '!'), ('COMMENT', '{solid}'), ('WORD', 'oops')]
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from abandekit.notation.grammar import parser, regex_of, terminal, terminals_of

# Groups of token types. CLAIMS state a game's result or score, and PROSE is text outside a game.
MOVES = frozenset({"PLACE", "PAIR", "DOUBLE", "PASS", "NULL"})
UNREADABLE = frozenset({"SMUDGE", "WORD", "STRAY"})
CLAIMS = frozenset({"RESULT", "VERDICT", "SCORE"})
COMMENTS = frozenset({"COMMENT", "LINE_COMMENT", "PERCENT_LINE", "CLOCK"})
PROSE = frozenset({"WORDS", "MAIL_LINES"})
DASHES = "-‐‑‒–—―−"
# The scanner skips these tokens: a line of dashes, and the label `Moves:`.
_LAYOUT = frozenset({"RULE", "MOVES_LABEL"})
_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"


class Token(NamedTuple):
    """One piece of AGN text.

    `type` is the name of its terminal in the grammar, and `start` and `end` are its offsets in the text.
    `breaks` is the number of line breaks between the previous token and this token.
    """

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
        """Whether this is a move number such as `7...`, which is written before the second ply of a move."""
        return self.type == "NUMBER" and self.text.endswith(("..", "…"))


class Scanner:
    """Finds the next token from any offset of a text, which Lark's lexer cannot do cheaply."""

    def __init__(self) -> None:
        whole_lines, context_dependent = terminals_of("whole_line"), terminals_of("in_its_place")
        by_priority = [entry.name for entry in sorted(parser().terminals, key=lambda entry: -entry.priority)]
        self.gap = terminal("GAP")
        self.whole_line = _any_of([name for name in by_priority if name in whole_lines])
        self.anywhere = _any_of([name for name in by_priority if name not in whole_lines | context_dependent])

    def next_token(self, text: str, at: int, stop: int, breaks: int = 0) -> Token | None:
        """Return the first token in `text[at:stop]`, or None if there is none.

        Some terminals match only at the start of a line. Pass `breaks=1` if a line starts at `at`.
        """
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
    """Compile a pattern that matches any of these terminals. The name of the group that matched is the token's type."""
    return re.compile("|".join(f"(?P<{name}>{regex_of(name)})" for name in names))


scanner = cache(Scanner)


def tokens_in(text: str) -> Iterator[Token]:
    """Yield the tokens of a short text. The text's first line is treated as if it began in the middle of a line."""
    start = 0
    while token := scanner().next_token(text, start, len(text)):
        yield token
        start = token.end


def number_of(token: Token) -> int | None:
    """Return the move number in a token such as `7.` or `7...`, or None for a bare `...` and for other tokens."""
    digits = token.text.rstrip(".)… \t") if token.type == "NUMBER" else ""
    return int(digits) if digits else None


def unicode_escape(match: re.Match[str]) -> str:
    r"""Return the matched character as an escape with its Unicode number, such as `\u000a` for a line break."""
    return f"\\u{ord(match[0]):04x}"


def unescape(text: str) -> str:
    r"""Replace the escapes `\\`, `\"`, `\{`, `\}` and `\uXXXX` by the characters that they represent."""
    if "\\" not in text:
        return text
    escape = r'\\(?:([\\"{}])|u(?![dD][89a-fA-F])([0-9a-fA-F]{4}))'
    return re.sub(escape, lambda match: match[1] or chr(int(match[2], 16)), text)


def escape_name(name: str) -> str:
    """Escape the white space, quotes, square brackets, backslashes and control characters in a tag's name."""
    return re.sub(rf"""[\s"“”„«»‘’‚'\[\]\\{_CONTROLS}]""", unicode_escape, name)


def escape_value(value: str) -> str:
    """Escape a tag's value, so that it can be written between double quotes on one line."""
    value = value.replace("\\", "\\\\").replace('"', '\\"')
    return value if value.isprintable() else re.sub(rf"[\n{_CONTROLS}]", unicode_escape, value)


def escape_comment(comment: str) -> str:
    """Escape a comment, so that it can be written between braces and be read back unchanged.

    White space at either end is escaped, because the reader would strip it. A double quote at the start is
    escaped, because a file that begins with `{"` looks like JSON.
    """
    comment = comment.replace("\\", "\\\\").replace("{", "\\{").replace("}", "\\}")
    return re.sub(rf'\A[\s"]|\s\Z|[{_CONTROLS}]', unicode_escape, comment)
