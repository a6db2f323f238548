"""Where one game ends and the next begins. The short cut finds the same ends for clean games."""

from typing import NamedTuple

from abandekit.formats.agn.lexer import lex
from abandekit.formats.agn.tags import tags_in
from abandekit.notation.grammar import CLOSING_TAGS
from abandekit.notation.tokens import CLAIMS, COMMENTS, MOVES, PROSE, Token, number_of

_TAGS = frozenset({"TAG", "BROKEN_TAG", "LABELS"})


def end_of_game(text: str, start: int, stop: int) -> int:
    """The offset at which the game that begins at `start` ends: that of the next game, or `stop`."""
    game = _OpenGame()
    for token in lex(text, start, stop):
        cut = game.add(token)
        if cut is not None:
            last, first = game.tokens[cut - 1 : cut + 1]
            line_end = text.rfind("\n", last.end, first.start)
            return first.start if line_end < 0 else line_end + 1
    return stop


def _names(token: Token) -> set[str]:
    return {tag.name for tag in tags_in(token)}


def _is_closing_label(token: Token) -> bool:
    return token.type == "LABELS" and _names(token) <= CLOSING_TAGS


class _LoneMove(NamedTuple):
    """A move that stands first in its line. If the number 1 follows, it is another game's initiative."""

    cut: int
    follows_blank_line: bool


class _OpenGame:
    """A game whose end is being looked for. Firm tokens decide that; loose ones, such as comments, go along."""

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        # The index after the last firm token.
        self.firm_end = 0
        self.has_moves = self.has_ended = self.is_numbered = False
        self.kinds_of_claim: set[str] = set()
        self.depth = 0
        # The tag names in earlier paragraphs and in the last one, and the index at which that one begins.
        self.earlier_names: set[str] = set()
        self.names: set[str] = set()
        self.paragraph = 0
        self.lone_move: _LoneMove | None = None

    def add(self, token: Token) -> int | None:
        """Take a token. If it shows that another game has begun, returns the index of that game's first."""
        self.tokens.append(token)
        if self._is_loose(token):
            return None
        if token.type in _TAGS:
            cut = self._add_tag(token)
        elif token.type in CLAIMS:
            cut = self._add_claim(token)
        else:
            cut = self._add_play(token)
        self.firm_end = len(self.tokens)
        return cut

    def _is_loose(self, token: Token) -> bool:
        if token.type == "LABELS":
            # Below the moves, `Result: 1-0` may close this game, or stand above the next.
            return (self.has_moves or self.has_ended) and not _names(token) & {"White", "Black"}
        return token.type in COMMENTS or token.type in PROSE or token.type == "HEADER"

    def _add_tag(self, token: Token) -> int | None:
        """A game of tags alone, such as a forfeit, ends where a later paragraph of tags repeats a name."""
        if self.has_moves or self.has_ended:
            return self._where_to_cut()
        if self._after_blank_line():
            self.earlier_names |= self.names
            self.names = set()
            self.paragraph = self._where_to_cut()
        names = {name.lower() for name in _names(token)}
        if token.type == "LABELS" and names & self.names:
            return self._where_to_cut()
        self.names |= names
        return self.paragraph if names & self.earlier_names else None

    def _add_claim(self, token: Token) -> int | None:
        """A second result, on a line of its own, is a game without moves."""
        stands_apart = token.begins_line or self._after_blank_line()
        if self.has_ended and stands_apart and token.type in self.kinds_of_claim:
            return self._where_to_cut()
        self.has_ended = True
        self.kinds_of_claim.add(token.type)
        return None

    def _add_play(self, token: Token) -> int | None:
        if (number_of(token) or 0) > 1:
            # A later move number goes on with the game: a table's second block may hold the result.
            self.has_ended = False
        elif self.has_ended:
            if token.type in MOVES or token.type == "NUMBER" or self._after_blank_line():
                return self._where_to_cut()
        elif self.has_moves and not self.depth:
            if any(loose.type in ("HEADER", "LABELS") for loose in self.tokens[self.firm_end :]):
                return self._where_to_cut()
            if (cut := self._restart(token)) is not None:
                return cut
        self.has_moves = True
        self.is_numbered = self.is_numbered or token.type == "NUMBER"
        if token.type in ("OPEN", "CLOSE"):
            self.depth = max(0, self.depth + (1 if token.type == "OPEN" else -1))
        if self._is_first_in_line() and (token.type in MOVES or token.type == "SMUDGE"):
            self.lone_move = _LoneMove(self._where_to_cut(), self._after_blank_line())
        elif token.type != "MARK":
            self.lone_move = None
        return None

    def _restart(self, token: Token) -> int | None:
        """The numbering starts again: in a line that begins `c3 1.`, or with `1.` after a blank line."""
        if not self.is_numbered or token.text not in ("1.", "1)"):
            return None
        if self.lone_move and len(self.tokens) == self.firm_end + 1:
            cut, after_blank_line = self.lone_move
            if after_blank_line or not token.begins_line:
                return cut
        return self._where_to_cut() if self._after_blank_line() else None

    def _is_first_in_line(self) -> bool:
        """Whether only loose tokens stand before the newest one in its line."""
        return any(token.begins_line for token in self.tokens[self.firm_end :])

    def _after_blank_line(self) -> bool:
        return any(token.follows_blank_line for token in self.tokens[self.firm_end :])

    def _where_to_cut(self) -> int:
        """Where to part the loose tokens before the newest one, if that one is another game's.

        They stay with this game up to a blank line, or a header or its title. Where there is no blank line,
        they also end at a label other than those of a result.
        """
        newest = len(self.tokens) - 1
        loose = range(self.firm_end, newest)
        first = self.firm_end
        for index in loose:
            if self.tokens[index + 1].follows_blank_line and _is_closing_label(self.tokens[index]):
                first = index + 1
        has_blank_line = self._after_blank_line()
        has_title = self.has_ended and any(self.tokens[index].type == "HEADER" for index in loose)
        for index in range(first, newest):
            token = self.tokens[index]
            heads_a_table = token.type == "HEADER" or (has_title and token.type in PROSE)
            heads_a_game = token.type == "LABELS" and not has_blank_line and not _is_closing_label(token)
            if token.follows_blank_line or heads_a_table or heads_a_game:
                return index
        return newest
