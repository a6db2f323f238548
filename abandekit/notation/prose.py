"""Checks whether text outside a game, such as a title or an e-mail's greeting, contains part of the game.

The readers skip `Best wishes` with a warning. They must not skip `then I played c3` or `White won 14:13`,
because a move or a result would be lost. The functions here tell the two apart.
"""

import re

from abandekit.notation.grammar import heading_name, which_word, words_in
from abandekit.notation.tokens import MOVES, Token, tokens_in

# The patterns are left as strings, which `re` compiles on first use. Checking a plain game needs neither of them.
# Dates and times of day are removed from the text first, because they look like scores.
_DATE_OR_TIME = r"""(?xi)(?<![0-9]) (?:
        [0-9]{1,2} [-–] [0-9]{1,2} \.? [ ] \w{1,12} ,? [ ] [0-9]{4}                 # 12-13 December 2026
      | [0-9]{4} [-/.] [0-9]{1,2} [-/.] [0-9]{1,2} (?: [ T] [0-9]{1,2} : [0-9:]+ )?  # 2026-12-13 14:13
      | [0-9]{4} ,? [ ] (?: \w{2,4} [ ] )? [0-9]{1,2} : [0-9:]+                      # 2026 at 14:13
      | [0-9]{1,2} : [0-9]{2} (?: : [0-9]{2} | [ ]? (?: am | pm | uhr | h ) \b )     # 14:13:00, 2:13 pm
    )"""
# Punctuation that separates words. It does not match the signs inside 0.5, 14:13 and 1,-1.
_PUNCTUATION = r"""[;"'“”„«»()\[\]{}<*]|[.,:!?](?![-0-9])|(?<![0-9])[.,:]|,(?=[01]-[01]\b)"""
# Two numbers count as a score if their sum is usual at the end of a game: 10 to 36 in Abande, and 61 in Abeo.
_LIKELY_TOTALS = {*range(10, 37), 61}


def is_title(text: str) -> bool:
    """Return whether a line above a table of moves can be skipped as the table's title.

    `Spring Open 2027` is a title. A line is not a title if it looks like a tag (`White Club A`), ends like a
    sentence, or says who won.
    """
    first, *others = re.split(r"\t| {2}", text)
    first_word = first.partition(" ")[0]
    if (others and heading_name(first)) or which_word(first_word, "White", "Black"):
        return False
    return not text.endswith((".", ",", ":", "!", "?")) and not words_in(text, "outcome")


def is_name_of_a_cell(text: str) -> bool:
    """Return whether the text is a capital and a digit, such as `A1`, and so could be a name as well as a cell."""
    return re.fullmatch("[A-Z][0-9]", text) is not None


def _tokens(text: str) -> list[tuple[Token, Token | None]]:
    """Return each token of the text, paired with the next token. Dates, times and punctuation are left out."""
    tokens = list(tokens_in(re.sub(_PUNCTUATION, " ", re.sub(_DATE_OR_TIME, " ", text))))
    return list(zip(tokens, [*tokens[1:], None], strict=False))


def mentioned_move(text: str, is_title: bool = False) -> str | None:
    """Return the first move that the text mentions, or None if it mentions no move.

    `pass` before another word is an ordinary verb. If the text is a title, a single name such as `A1` is not
    a move either.

    >>> mentioned_move("then I played c3"), mentioned_move("please pass this on"), mentioned_move("Group A1", is_title=True)
    ('c3', None, None)
    """
    tokens = _tokens(text)
    moves = [
        token
        for token, following in tokens
        if token.type in MOVES and not (token.type == "PASS" and _is_word(following))
    ]
    if len(moves) == 1 and _is_name_or_number(moves[0], is_title and len(tokens) > 1):
        return None
    return moves[0].text if moves else None


def mentioned_fact(text: str, is_title: bool = False, scores: bool = True) -> str | None:
    """Describe a move, result or score that the text mentions, for use in a message. Return None if there is none.

    `is_title` is passed on to `mentioned_move`. If `scores` is false, numbers such as `14:13` are ignored.

    >>> mentioned_fact("it ended 14:13"), mentioned_fact("see you at 2:13 pm")
    ('the score 14:13', None)
    """
    if move := mentioned_move(text, is_title):
        return f"the move {move}"
    for token, following in _tokens(text):
        if _is_result(token, following):
            return f"the result {token.text}"
        if scores and token.type == "SCORE" and _is_likely_score(token.text):
            return f"the score {token.text}"
    return "a result" if words_in(text, "White", "Black") and words_in(text, "outcome") else None


def _is_word(token: Token | None) -> bool:
    return token is not None and token.type == "WORD"


def _is_name_or_number(move: Token, in_title: bool) -> bool:
    """Return whether a text's only move is more likely a decimal number (`3,5`) or, in a title, a name (`A1`)."""
    return move.type == "PLACE" and ("," in move.text or (in_title and is_name_of_a_cell(move.text)))


def _is_result(token: Token, following: Token | None) -> bool:
    """Return whether a token in running text is a result. `1/2` is a fraction, and `draw` before a word is a verb."""
    if token.type == "VERDICT":
        return bool(words_in(token.text, "White", "Black")) or not _is_word(following)
    return token.type == "RESULT" and token.text not in ("1/2", "½")


def _is_likely_score(text: str) -> bool:
    numbers = re.findall(r"[0-9]+", text)
    has_leading_zero = any(number != str(int(number)) for number in numbers)
    return sum(map(int, numbers)) in _LIKELY_TOTALS and not has_leading_zero
