"""Parsing the text that is typed or pasted into the move box. Legality is not checked here.

After each key, all the text typed so far is parsed again by the AGN reader. Typed text and pasted text
therefore always give the same result.
"""

import re
from typing import NamedTuple

from abandekit.formats.agn.builder import ReadingContext
from abandekit.formats.agn.lexer import lex
from abandekit.formats.agn.reader import read_moves
from abandekit.formats.agn.writer import move_word
from abandekit.notation.grammar import which_word
from abandekit.notation.moves import unreadable
from abandekit.notation.tokens import CLAIMS, PROSE, tokens_in
from abandekit.records.problem import Location, Problem
from abandekit.records.record import Ply, Record, Variation
from abandekit.records.tags import Defaults
from abandekit.support import limits
from abandekit.support.wording import quoted

_LONGEST_TEXT = limits.Limit(64 * 1024, "64 KiB in the move box")
# More characters than this after a result are another game, and not a correction of the result.
_LONGEST_CORRECTION = 200
_START_TAGS = ("Game", "Board", "Position", "FirstMove")


class Typed(NamedTuple):
    """The content of the first `length` characters of a typed text.

    Notes that come before the first typed move are in `notes`, and belong to the selected ply. If no ply is
    selected, a comment in that place is in `comment`, and belongs to the start of the game. `complaint` says why
    the rest of the text could not be read, or that a move number is wrong.
    """

    length: int = 0
    plies: tuple[Ply, ...] = ()
    notes: Ply | None = None
    comment: str = ""
    tags: tuple[tuple[str, str], ...] = ()
    complaint: str = ""


class _Error(NamedTuple):
    offset: int
    message: str


def finished(text: str) -> str:
    """Return the text with a space added, which completes its last word. Half a move such as `d5-` gets no space."""
    is_half_a_move = [token.type for token in tokens_in(text)][-1:] == ["SMUDGE"]
    return text if is_half_a_move else text + " "


def read_typed(text: str, game: Record, played: int, in_variation: bool) -> Typed:
    """Parse a text as far as its first error. A last word that is not followed by white space is left out.

    The text continues a line of `game` after `played` plies. `in_variation` says whether that line is a variation.
    """
    _LONGEST_TEXT.check(len(text))
    typed = _read_longest(text, game, played, in_variation)
    rest = text[typed.length :]
    if not typed.complaint or not rest.strip():
        return typed
    if typed.tags and len(rest) < _LONGEST_CORRECTION:
        # The reader takes a second result for the start of another game. Here it corrects the first result.
        again = read_typed(rest, game, played, in_variation)
        if again.tags and not again.plies:
            withdrawn = tuple((name, "") for name, _ in typed.tags if name in ("Score", "Termination"))
            tags = (*typed.tags, *withdrawn, *again.tags)
            return typed._replace(length=typed.length + again.length, tags=tags, complaint=again.complaint)
    # `Black` is no move, but it is not an error yet, because the user may be about to type `Black resigns`.
    return typed._replace(complaint="") if which_word(_complete_words(rest), "White", "Black") else typed


def _read_longest(text: str, game: Record, played: int, in_variation: bool) -> Typed:
    complaint = ""
    while text := _complete_words(text):
        reading = _read(text, game, played, in_variation)
        if isinstance(reading, Typed):
            return reading._replace(complaint=complaint or reading.complaint)
        text, complaint = text[: min(max(0, reading.offset), len(text) - 1)], reading.message
    return Typed(complaint=complaint)


def _complete_words(text: str) -> str:
    return text[: max((space.end() for space in re.finditer(r"\s", text)), default=0)]


def _read(text: str, game: Record, played: int, in_variation: bool) -> Typed | _Error:
    # Passes take the place of the earlier moves. The reader then knows which move number is due, and a note at
    # the start of the text has a move to attach to.
    opening, closing = ("pass (", "\n)") if in_variation else ("", "")
    opening += "pass " * played + "\n"
    whole = opening + text + closing
    given = [(name, game.tags[name]) for name in _START_TAGS if name in game.tags]
    tokens = list(lex(whole))
    if in_variation and (claim := next((token for token in tokens if token.type in CLAIMS), None)):
        return _Error(
            claim.start - len(opening), "a variation has no result; select a move of the main line first"
        )
    # A text with tags is a whole game, so its board and starting position must not come from the open game.
    context = ReadingContext(Defaults(), [] if any(token.type == "TAG" for token in tokens) else given)
    record, _ = read_moves(whole, context, lambda offset, length: Location(start=offset))
    problems = [problem for problem in record.problems if _stops_typing(problem)]
    # The reader ignores some stray words, such as a table's title. In the move box, all of them are errors.
    reported = {problem.location.start for problem in problems}
    words = [
        token
        for token in tokens
        if token.type in ("WORD", "STRAY") or (token.type in PROSE and token.start in reported)
    ]
    advice = "Type ? for an unreadable move, a result like White wins, and a comment in {braces}"
    errors = [_Error(token.start, f"{quoted(token.text)} is not a move. {advice}") for token in words]
    errors += [_Error(problem.location.start, problem.message) for problem in problems]
    if errors:
        offset, message = min(errors, key=lambda error: error.offset)
        # An unclosed bracket in the text pairs with `closing`, so the error is reported inside `opening`.
        return _Error(offset - len(opening) if offset >= len(opening) else text.rfind("("), message)
    line = Variation(record.plies, record.comment)
    if in_variation:
        if len(line.plies) != 1 or len(line.plies[0].variations) != 1:
            return _Error(text.rfind(")"), "this closing bracket has no opening bracket")
        (line,) = line.plies[0].variations
    return Typed(
        len(text),
        line.plies[played:],
        line.plies[played - 1] if played else None,
        line.comment,
        tuple(pair for pair in record.tags.items() if pair not in given and pair != ("Result", "*")),
        next((problem.message for problem in record.problems if problem.code == "move-number"), ""),
    )


def _stops_typing(problem: Problem) -> bool:
    """Return whether the text after a problem must stay in the move box.

    Typing can go on after an unreadable move such as `d?`, and after a wrong move number in the main line.
    """
    if problem.move is not None:
        return move_word(unreadable(problem.move)) != problem.move
    return not (problem.code == "move-number" and problem.ply)
