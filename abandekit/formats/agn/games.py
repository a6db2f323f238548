"""Where one game ends and the next begins."""

import re
from collections.abc import Iterator

from lark import Token

from abandekit import limits
from abandekit.formats.agn.tokens import (
    ENDING_TOKENS,
    TAG_TOKENS,
    breaks_between,
    number_of,
    offset,
    one_by_one,
    tag_pairs,
)
from abandekit.notation.grammar import tokenize

# These belong to whichever game the tokens round them decide.
_LOOSE = frozenset({"COMMENT", "LINE_COMMENT", "PROSE", "HEADER"})
_CANNOT_OPEN = frozenset({"UNREADABLE", "MARK", "OPEN", "CLOSE", "OPEN_COMMENT"})
_FIRST_NUMBER = re.compile(r"(?:([^\s.]{2,12})(\s+))?1[.)](?!\.)")


def split_games(text: str) -> Iterator[list[Token]]:
    """The tokens of each game. Comments alone make no game."""
    game = _Game(text)
    for token in tokenize(text):
        if token.type in _LOOSE:
            game.tokens.append(token)
            continue
        if token.type == "BROKEN_TAG" and game.played and not game.ended and not game.breaks_before(token):
            token.type = "UNREADABLE"
        cut = game.cut_before(token) if game.firm else None
        if cut is not None:
            yield _within_limit(text, game.tokens[:cut])
            carried, game = game.tokens[cut:], _Game(text)
            for earlier in carried:
                game.add(earlier)
        game.add(token)
    if any(token.type not in ("COMMENT", "LINE_COMMENT", "HEADER") for token in game.tokens):
        yield _within_limit(text, game.tokens)


def _within_limit(text: str, tokens: list[Token]) -> list[Token]:
    limits.check_game_text(text, tokens[0].start_pos or 0, tokens[-1].end_pos or 0)
    return tokens


class _Game:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[Token] = []
        self.played = self.ended = False
        self.depth = 0
        # The tokens up to here are surely this game's.
        self.firm = 0
        # The tag names in earlier paragraphs of tags and in the last one, and where the last one begins.
        self.earlier_names: set[str] = set()
        self.names: set[str] = set()
        self.named_up_to = self.paragraph = 0
        self.numbered = False
        self.searched_for_number = 0

    def add(self, token: Token) -> None:
        self.tokens.append(token)
        kind = token.type
        if kind in _LOOSE:
            return
        self.firm = len(self.tokens)
        if kind in ENDING_TOKENS:
            self.ended = True
        elif kind not in TAG_TOKENS:
            self.played = True
            if kind == "OPEN":
                self.depth += 1
                limits.DEPTH.check(self.depth)
            elif kind == "CLOSE":
                self.depth = max(0, self.depth - 1)

    def breaks_before(self, token: Token) -> int:
        return breaks_between(self.text, self.tokens[-1], token)

    def cut_before(self, token: Token) -> int | None:
        """If `token` belongs to the next game, how many of the tokens so far stay with this one."""
        kind = token.type
        if kind in TAG_TOKENS:
            return self._cut() if self.played or self.ended else self._cut_at_repeated_tag(token)
        if kind in ENDING_TOKENS:
            another = (
                self.ended
                and (self.breaks_before(token) or self._after_blank_line(token))
                and any(earlier.type == kind for earlier in self.tokens)
            )
            return self._cut() if another else None
        if self.ended:
            opens = kind not in _CANNOT_OPEN or self._after_blank_line(token)
        elif self.played and not self.depth and token.line != self.tokens[self.firm - 1].line:
            opens = self._has_header() or self._numbering_restarts(token)
        else:
            return None
        # A later move number goes on with the game: a table's second block may hold the result.
        if opens and kind in ("NUMBER", "RUN") and (number_of(token) or 0) > 1:
            self.ended = opens = False
        return self._cut() if opens else None

    def _after_blank_line(self, token: Token) -> bool:
        return self.breaks_before(token) > 1 or self._cut() < len(self.tokens)

    def _has_header(self) -> bool:
        return any(token.type == "HEADER" for token in self.tokens[self.firm :])

    def _numbering_restarts(self, token: Token) -> bool:
        match = _FIRST_NUMBER.match(self.text, offset(token))
        if not match or token.type in _CANNOT_OPEN:
            return False
        unsearched, self.searched_for_number = self.tokens[self.searched_for_number :], len(self.tokens)
        self.numbered = self.numbered or any(earlier.type == "NUMBER" for earlier in one_by_one(unsearched))
        on_one_line = bool(match[1]) and "\n" not in match[2] and self.breaks_before(token) > 0
        return self.numbered and (on_one_line or self._after_blank_line(token))

    def _cut(self) -> int:
        """Comments and words stay with this game up to a blank line, a header or a table's title."""
        if self.firm == len(self.tokens):
            return self.firm
        titled = self.ended and self._has_header()
        for index in range(self.firm, len(self.tokens)):
            token = self.tokens[index]
            if token.type == "HEADER" or (titled and token.type == "PROSE"):
                return index
            if breaks_between(self.text, self.tokens[index - 1], token) > 1:
                return index
        return len(self.tokens)

    def _cut_at_repeated_tag(self, token: Token) -> int | None:
        """A game of tags alone, such as a forfeit, ends where a later paragraph of tags repeats a name."""
        for earlier in self.tokens[self.named_up_to :]:
            if earlier.type in TAG_TOKENS:
                self.names.update(name.lower() for name, _ in tag_pairs(earlier))
        self.named_up_to = len(self.tokens)
        if self._after_blank_line(token):
            self.earlier_names |= self.names
            self.names = set()
            self.paragraph = self._cut()
        repeats = any(name.lower() in self.earlier_names for name, _ in tag_pairs(token))
        return self.paragraph if repeats else None
