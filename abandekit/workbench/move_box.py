"""Reading what is typed or pasted into the move box, by the grammar alone.

All that was typed since the last other action is read again as a whole, so it makes no difference how it came.
"""

import re
from typing import NamedTuple

from abandekit.formats.agn.builder import Context
from abandekit.formats.agn.lexer import lex
from abandekit.formats.agn.reader import read_moves
from abandekit.formats.agn.writer import move_word
from abandekit.notation.moves import unreadable
from abandekit.notation.tokens import PROSE, tokens_in
from abandekit.records.problem import Location, Problem
from abandekit.records.record import Ply, Record, Variation
from abandekit.records.tags import Defaults
from abandekit.support import limits
from abandekit.support.wording import Message

_LONGEST_TEXT = limits.Limit(64 * 1024, "64 KiB in the move box")
_START_TAGS = ("Game", "Board", "Position", "FirstMove")


class Typed(NamedTuple):
    """What the first `length` characters say. The `complaint` is about the rest, or about a move number.

    `notes` stand before the first move: they are for the selected one, and `comment` for the start of the game.
    """

    length: int = 0
    plies: tuple[Ply, ...] = ()
    notes: Ply | None = None
    comment: str = ""
    tags: tuple[tuple[str, str], ...] = ()
    complaint: str = ""


class _Fault(NamedTuple):
    offset: int
    message: str


def finished(text: str) -> str:
    """The text as it counts when the box is left. Its last word is then complete, unless it is half a move."""
    is_half_a_move = [token.type for token in tokens_in(text)][-1:] == ["SMUDGE"]
    return text if is_half_a_move else text + " "


def read_typed(text: str, game: Record, played: int, in_variation: bool) -> Typed:
    """Read the complete words of a text that follows `played` plies of a line, up to its first fault."""
    _LONGEST_TEXT.check(len(text))
    complaint = ""
    while text := _complete_words(text):
        reading = _read(text, game, played, in_variation)
        if isinstance(reading, Typed):
            return reading._replace(complaint=complaint or reading.complaint)
        text, complaint = text[: min(max(0, reading.offset), len(text) - 1)], reading.message
    return Typed(complaint=complaint)


def _complete_words(text: str) -> str:
    return text[: max((space.end() for space in re.finditer(r"\s", text)), default=0)]


def _read(text: str, game: Record, played: int, in_variation: bool) -> Typed | _Fault:
    # Passes stand for the earlier moves, so that the reader knows the number due, and what a note follows.
    opening, closing = ("pass (", "\n)") if in_variation else ("", "")
    opening += "pass " * played + "\n"
    whole = opening + text + closing
    given = [(name, game.tags[name]) for name in _START_TAGS if name in game.tags]
    tokens = list(lex(whole))
    # A text with tags of its own is a whole game, and says itself where it starts.
    context = Context(Defaults(), [] if any(token.type == "TAG" for token in tokens) else given)
    record, _ = read_moves(whole, context, lambda offset, length: Location(start=offset))
    problems = [problem for problem in record.problems if _stops(problem)]
    # The reader lets the title of a table pass.
    reported = {problem.location.start for problem in problems}
    words = [
        token
        for token in tokens
        if token.type in ("WORD", "STRAY") or (token.type in PROSE and token.start in reported)
    ]
    code = "{text:quoted} is no move. Type ? for an unreadable one, a result as White wins, a remark in {{braces}}"
    faults = [_Fault(token.start, Message(code, text=token.text)) for token in words]
    faults += [_Fault(problem.location.start, problem.message) for problem in problems]
    if faults:
        offset, message = min(faults, key=lambda fault: fault.offset)
        # A bracket that is left open takes the closing one of our own variation.
        return _Fault(offset - len(opening) if offset >= len(opening) else text.rfind("("), message)
    line = Variation(record.plies, record.comment)
    if in_variation:
        if len(line.plies) != 1 or len(line.plies[0].variations) != 1:
            return _Fault(text.rfind(")"), "this bracket closes no variation")
        (line,) = line.plies[0].variations
    return Typed(
        len(text),
        line.plies[played:],
        line.plies[played - 1] if played else None,
        line.comment,
        tuple(pair for pair in record.tags.items() if pair not in given and pair != ("Result", "*")),
        next((problem.message for problem in record.problems if problem.code == "move-number"), ""),
    )


def _stops(problem: Problem) -> bool:
    """Whether typing cannot go past a problem. It can past a smudged move, and a wrong number in the main line."""
    if problem.move is not None:
        return move_word(unreadable(problem.move)) != problem.move
    return not (problem.code == "move-number" and problem.ply)
