"""Finding where one game ends and the next begins in a text.

AGN has no separator between games, so a new game is recognised by its content. The usual signs are a tag after the
moves, a move after the result, and move numbers that start again at 1.

This module divides the tokens into two kinds. *Deciding* tokens are the tags, moves, move numbers and results,
which show whether a new game has begun. *Filler* tokens are the comments, prose and table headers between them.
Filler between two games is shared out by `_OpenGame._next_game_start`.
"""

from typing import NamedTuple

from abandekit.formats.agn.lexer import lex
from abandekit.formats.agn.tags import tags_in
from abandekit.notation.grammar import CLOSING_TAGS
from abandekit.notation.tokens import CLAIMS, COMMENTS, MOVES, PROSE, Token, number_of

_TAGS = frozenset({"TAG", "BROKEN_TAG", "LABELS"})


def end_of_game(text: str, start: int, stop: int) -> int:
    """Return the offset at which the game that begins at `start` ends.

    This is the offset at which the next game begins, or `stop` if no other game follows.
    """
    game = _OpenGame()
    for token in lex(text, start, stop):
        cut = game.add(token)
        if cut is not None:
            last, first = game.tokens[cut - 1 : cut + 1]
            line_end = text.rfind("\n", last.end, first.start)
            return first.start if line_end < 0 else line_end + 1
    return stop


def _tag_names(token: Token) -> set[str]:
    return {tag.name for tag in tags_in(token)}


def _is_closing_label(token: Token) -> bool:
    """Return whether the token is a line such as `Result: 1-0`, which may be written below the moves."""
    return token.type == "LABELS" and _tag_names(token) <= CLOSING_TAGS


class _LoneMove(NamedTuple):
    """A move at the start of a line, which may be the first move of a new game.

    It is a first move if the move number 1 follows it, as in `c3 1. c4`. `cut` is the index of the token at which
    the new game would then begin.
    """

    cut: int
    follows_blank_line: bool


class _OpenGame:
    """A game whose end has not been found yet. Call `add` with each token until it returns an index.

    The methods `_add_tag`, `_add_claim` and `_add_move_text` each handle one kind of token, and return the same as
    `add`.
    """

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        # The index after the last deciding token. All later tokens are filler, except for the one being added.
        self.filler_start = 0
        self.has_moves = self.has_ended = self.is_numbered = False
        self.kinds_of_claim: set[str] = set()
        self.depth = 0
        # The tag names in the earlier paragraphs and in the current paragraph, and the index of the token at which
        # the current paragraph begins.
        self.earlier_names: set[str] = set()
        self.names: set[str] = set()
        self.paragraph = 0
        self.lone_move: _LoneMove | None = None

    def add(self, token: Token) -> int | None:
        """Add the next token. Return the index of the next game's first token if that game has begun, else None."""
        self.tokens.append(token)
        if self._is_filler(token):
            return None
        if token.type in _TAGS:
            cut = self._add_tag(token)
        elif token.type in CLAIMS:
            cut = self._add_claim(token)
        else:
            cut = self._add_move_text(token)
        self.filler_start = len(self.tokens)
        return cut

    def _is_filler(self, token: Token) -> bool:
        if token.type == "LABELS":
            # Below the moves, a label such as `Result: 1-0` may belong to this game or to the next game. Only a label
            # that names a player is sure to begin a new game.
            return (self.has_moves or self.has_ended) and not _tag_names(token) & {"White", "Black"}
        return token.type in COMMENTS or token.type in PROSE or token.type == "HEADER"

    def _add_tag(self, token: Token) -> int | None:
        """Handle a tag, or a line of labels such as `White: Player A`.

        A tag after the moves or the result begins a new game. A game that has only tags, such as a forfeit, ends
        where a later paragraph repeats the name of one of its tags.
        """
        if self.has_moves or self.has_ended:
            return self._next_game_start()
        if self._after_blank_line():
            self.earlier_names |= self.names
            self.names = set()
            self.paragraph = self._next_game_start()
        names = {name.lower() for name in _tag_names(token)}
        if token.type == "LABELS" and names & self.names:
            return self._next_game_start()
        self.names |= names
        return self.paragraph if names & self.earlier_names else None

    def _add_claim(self, token: Token) -> int | None:
        """Handle a result or a score. A second result on a separate line is a new game that has no moves."""
        is_on_new_line = token.begins_line or self._after_blank_line()
        if self.has_ended and is_on_new_line and token.type in self.kinds_of_claim:
            return self._next_game_start()
        self.has_ended = True
        self.kinds_of_claim.add(token.type)
        return None

    def _add_move_text(self, token: Token) -> int | None:
        """Handle a move, a move number, a mark, a bracket or unreadable text."""
        if (number_of(token) or 0) > 1:
            # A move number above 1 continues the game even after the result. In a table with two blocks of columns,
            # the result may be in the right block while the left block has more rows.
            self.has_ended = False
        elif self.has_ended:
            if token.type in MOVES or token.type == "NUMBER" or self._after_blank_line():
                return self._next_game_start()
        elif self.has_moves and not self.depth:
            if any(filler.type in ("HEADER", "LABELS") for filler in self.tokens[self.filler_start :]):
                return self._next_game_start()
            if (cut := self._restart_of_numbers(token)) is not None:
                return cut
        self.has_moves = True
        self.is_numbered = self.is_numbered or token.type == "NUMBER"
        if token.type in ("OPEN", "CLOSE"):
            self.depth = max(0, self.depth + (1 if token.type == "OPEN" else -1))
        if self._is_first_in_line() and (token.type in MOVES or token.type == "SMUDGE"):
            self.lone_move = _LoneMove(self._next_game_start(), self._after_blank_line())
        elif token.type != "MARK":
            self.lone_move = None
        return None

    def _restart_of_numbers(self, token: Token) -> int | None:
        """Return the index of the next game's first token if the move numbers start again at this token.

        The numbers start again in a line that begins like `c3 1.`, or with `1.` after a blank line.
        """
        if not self.is_numbered or token.text not in ("1.", "1)"):
            return None
        if self.lone_move and len(self.tokens) == self.filler_start + 1:
            cut, after_blank_line = self.lone_move
            if after_blank_line or not token.begins_line:
                return cut
        return self._next_game_start() if self._after_blank_line() else None

    def _is_first_in_line(self) -> bool:
        """Return whether the newest token is the first in its line, not counting filler."""
        return any(token.begins_line for token in self.tokens[self.filler_start :])

    def _after_blank_line(self) -> bool:
        """Return whether there is a blank line between the previous deciding token and the newest token."""
        return any(token.follows_blank_line for token in self.tokens[self.filler_start :])

    def _next_game_start(self) -> int:
        """Return the index of the next game's first token, supposing that the newest token belongs to that game.

        The filler before the newest token is split between the two games. The next game gets the filler from the
        first blank line on, or from a table's header or title on. If there is no blank line, a label such as
        `Round: 2` also begins the next game. A label such as `Result: 1-0` stays with this game if a blank line
        follows it.
        """
        newest = len(self.tokens) - 1
        filler = range(self.filler_start, newest)
        first = self.filler_start
        for index in filler:
            if self.tokens[index + 1].follows_blank_line and _is_closing_label(self.tokens[index]):
                first = index + 1
        has_blank_line = self._after_blank_line()
        has_title = self.has_ended and any(self.tokens[index].type == "HEADER" for index in filler)
        for index in range(first, newest):
            token = self.tokens[index]
            heads_a_table = token.type == "HEADER" or (has_title and token.type in PROSE)
            heads_a_game = token.type == "LABELS" and not has_blank_line and not _is_closing_label(token)
            if token.follows_blank_line or heads_a_table or heads_a_game:
                return index
        return newest
