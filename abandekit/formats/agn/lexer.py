"""Splitting the text of a game into tokens.

`notation.tokens` matches the terminals of `grammar/agn.lark`, which explains the token types. This module adds the
three kinds of token that can be recognised only from their surroundings:

- WORDS is a whole line of prose, such as a title or the greeting in a mail.
- CLOCK is a time after a move, in a table whose header has time columns.
- NULL is the null move `--`, which exists only inside a variation.
"""

from collections.abc import Iterator
from itertools import takewhile

from abandekit.notation.grammar import terminal, words_in
from abandekit.notation.results import TERMINATIONS
from abandekit.notation.tokens import CLAIMS, COMMENTS, MOVES, Token, scanner, tokens_in

# Only this many characters are examined to decide whether a line is prose. Otherwise a very long line with many games
# would be scanned again for each game.
_PROSE_SAMPLE_LENGTH = 200
_MOVE_TEXT = MOVES | {"NUMBER", "SMUDGE", "MARK", "GLYPH", "OPEN", "CLOSE"}
_STARTS_PROSE_AMONG_MOVES = {"WORD", "STRAY", "VERDICT"}
_STARTS_PROSE = _STARTS_PROSE_AMONG_MOVES | {"NUMBER", "SMUDGE", "OPEN"}


def lex(text: str, start: int = 0, stop: int | None = None) -> Iterator[Token]:
    """Yield the tokens of `text[start:stop]`. The offset `start` is treated as the beginning of a line."""
    stop = len(text) if stop is None else stop
    next_token = scanner().next_token
    # The type of the previous token, not counting comments.
    previous_type = ""
    has_clocks = False
    depth = 0
    token = next_token(text, start, stop, breaks=1)
    while token:
        if token.begins_line or previous_type in CLAIMS or token.type == "VERDICT":
            token = _line_of_prose(text, token, stop, among_moves=previous_type in _MOVE_TEXT) or token
        elif has_clocks and previous_type in _MOVE_TEXT - {"NUMBER"}:
            token = _clock(text, token, stop) or token
        if token.type == "BROKEN_TAG" and previous_type in _MOVE_TEXT and not token.begins_line:
            token = token._replace(type="STRAY")
        if token.type == "HEADER":
            has_clocks = bool(words_in(token.text, "time_heading"))
        if token.type == "CLOCK" or token.type not in COMMENTS:
            previous_type = token.type
        if token.type in ("OPEN", "CLOSE"):
            depth = max(0, depth + (1 if token.type == "OPEN" else -1))
        yield token
        null = _null_move(text, token.end, stop) if depth else None
        token = null or next_token(text, token.end, stop)


def _null_move(text: str, at: int, stop: int) -> Token | None:
    gap = terminal("GAP").match(text, at, stop)
    match = terminal("NULL").match(text, gap.end() if gap else at, stop)
    return match and Token("NULL", match[0], *match.span(), text.count("\n", at, match.start()))


def _clock(text: str, token: Token, stop: int) -> Token | None:
    match = terminal("CLOCK").match(text, token.start, stop)
    return Token("CLOCK", match[0], token.start, match.end(), token.breaks) if match else None


def _line_of_prose(text: str, first: Token, stop: int, among_moves: bool) -> Token | None:
    """Return the rest of the line from `first` as one WORDS token, or None if it is not prose.

    The token ends before any comment or tag in the line. `among_moves` says whether the line follows move text.
    """
    if first.type not in (_STARTS_PROSE_AMONG_MOVES if among_moves else _STARTS_PROSE):
        return None
    end = min(stop, first.start + _PROSE_SAMPLE_LENGTH)
    sample = text[first.start : end].partition("\n")[0].partition("{")[0]
    tokens = list(takewhile(lambda token: token.type != "TAG", tokens_in(sample)))
    line = _is_prose(tokens, among_moves) and terminal("REST_OF_WORDS").match(text, first.start, stop)
    if not line:
        return None
    words = line[0].rstrip()
    return Token("WORDS", words, first.start, first.start + len(words), first.breaks)


def _is_prose(line: list[Token], among_moves: bool) -> bool:
    """Return whether a line's tokens are ordinary text, judging by the numbers of words and of moves among them."""
    kinds = [token.type for token in line]
    if kinds[:1] == ["VERDICT"]:
        return kinds[1:2] == ["WORD"] and _begins_another_sentence(*line[:2])
    words, moves = kinds.count("WORD"), sum(kind in MOVES or kind == "SMUDGE" for kind in kinds)
    if among_moves:
        return words > moves
    # Outside the move text, a line without any words can be prose too, such as a telephone number or a date.
    is_figures = "STRAY" in kinds or (kinds == ["NUMBER"] * 3 and len(line[-1].text) > 3)
    return words >= moves if words else is_figures and not moves


def _begins_another_sentence(verdict: Token, word: Token) -> bool:
    """Return whether a result in words is only the start of a sentence that means something else.

    Examples are `Draw offered` and `Weiß gewinnt nicht` (White does not win).
    """
    is_bare_draw = verdict.text[-1].isalpha() and not words_in(verdict.text, "White", "Black", *TERMINATIONS)
    return is_bare_draw or bool(words_in(word.text, "not"))
