"""Edits the moves, marks, comments and variations in a game's AGN text.

A line is a sequence of plies: the main line of a game, or a variation. A ply is one player's turn, and a move number
normally covers two plies. A slot is a ply's place in the numbering, as `rules/numbering.py` defines it.

Replacing a move is easy. Adding or removing a ply is harder, because the move numbers must stay right. The editor
first tries to insert or delete the ply at its place, and to leave the rest of the text alone. That works if the
later numbers are then right, as they are when the writer left a gap. This example adds e4:

    d4 1. d5 2. c3 b2        ->    d4 1. d5 e4 2. c3 b2

Otherwise the later moves shift: the text keeps its layout, each written move is overwritten by the move that now
belongs there, and any wrong numbers are corrected. This example adds e4 too:

    d4 1. d5 c3 2. b2        ->    d4 1. d5 e4 2. c3 b2

The moves of a scoresheet in a spreadsheet always shift, because each ply has its own cell.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from abandekit.formats.agn import writer
from abandekit.formats.agn.builder import comment_text
from abandekit.formats.agn.syntax import Span, WrittenGame, WrittenLine, WrittenPly
from abandekit.notation.grammar import terminal
from abandekit.notation.moves import Move
from abandekit.notation.tokens import Token, number_of
from abandekit.records.record import Ply, Record, Variation
from abandekit.rules.numbering import first_slot
from abandekit.storing.changes import Splice, align

# These match an empty cell just before or just after a move, in a table whose columns are separated by tabs or by
# Markdown's pipes.
_EMPTY_CELL_BEFORE = re.compile(r"(?:\t|\| ?)(?P<inside>)(?:\t| *\| *)\Z")
_EMPTY_CELL_AFTER = re.compile(r"\t(?=[\t\n]|\Z)| *\| ?(?= *\|)")


def deletion(text: str, span: Span | Token) -> Splice:
    """Return the splice that deletes a span together with one adjoining separator, so that no gap is left behind.

    Deleting d5 turns `d4 d5 e4` into `d4 e4`, and `d4, d5, e4` into `d4, e4`. If the span fills a whole line of
    text, the line end is deleted too.
    """
    start, end = span.start, span.end
    before, after = text[start - 1 : start], text[end : end + 1]
    if text[start - 2 : start] == ", ":
        start -= 2
    elif text[end : end + 2] == ", " and not before.isalnum():
        end += 2
    elif before == " ":
        start -= 1
    elif (after == " " and before in ("", "\n", "\t", "(")) or (after == "\n" and before in ("", "\n")):
        end += 1
    return Splice(start, end, "")


def ply_text(ply: Ply, slot: int) -> str:
    """Return a ply as AGN with its mark, comment and variations, but without its move number."""
    return " ".join([writer.signed_move(ply), *writer.note_words(ply, slot)])


class _Numbering(NamedTuple):
    """How a written line is numbered: the number n belongs before the ply with the index `origin + step * n`.

    `step` is the number of plies for each move number. In `d4 1. d5 e4 2. c3`, `step` is 2 and `origin` is -1. Some
    writers number every ply, as in `1. d4 2. d5 3. e4`, and `step` is then 1.
    """

    origin: int
    step: int

    @classmethod
    def of(cls, line: WrittenLine) -> "_Numbering | None":
        """Return the numbering that follows from the line's first move number, or None if the line has no numbers."""
        numbered = [(at, token) for at, ply in enumerate(line.plies) for token in _with_digits(ply.numbers)]
        if not numbered:
            return None
        index, token = numbered[0]
        numbers_every_ply = sum(not token.resumes for _, token in numbered) == len(line.plies) > 1
        step = 1 if numbers_every_ply else 2
        return cls(index - cls(0, step).index_of(token), step)

    def index_of(self, token: Token) -> int:
        """Return the index of the ply that a written number belongs before. `7...` belongs one ply later than `7.`."""
        return self.origin + self.step * (number_of(token) or 0) + (1 if token.resumes else 0)

    def number_at(self, index: int) -> int | None:
        """Return the move number that belongs before the ply with this index, or None if the ply needs no number."""
        number, remainder = divmod(index - self.origin, self.step)
        return None if remainder or number < 1 else number


class _KeptPly(NamedTuple):
    """A written ply that keeps its place in the text, although its move or its comment may be overwritten."""

    # The ply's index in the line before the edit, and after the edit.
    old_index: int
    new_index: int
    # The indexes, in the new line, of the plies that must be inserted just before this ply.
    added: range
    # The move numbers that are written before this ply. If it has none and the ply before it is deleted, it takes
    # over the numbers of the deleted ply.
    numbers: list[Token]

    def fits(self, numbering: _Numbering) -> bool:
        """Return whether the move number before this ply is right after the edit, or is rightly absent."""
        needs_number = numbering.number_at(self.new_index) is not None
        numbers = _with_digits(self.numbers)
        if not numbers:
            return not needs_number
        numbered_index = numbering.index_of(numbers[0])
        # A new ply can also go between the number and this ply, which turns `2. b2` into `2. c3 b2`.
        first_of_move = max(self.added.start, self.new_index - numbering.step + 1)
        return numbered_index == self.new_index or (numbered_index == first_of_move and not needs_number)


def _with_digits(numbers: list[Token]) -> list[Token]:
    """Return the tokens that give a move number of 1 or more. A bare `...` does not."""
    return [token for token in numbers if number_of(token)]


def _kept_plies(line: WrittenLine, old: Variation, new: Variation, shifts: bool) -> list[_KeptPly]:
    """Return the written plies that the edit keeps. A last, extra entry stands for the end of the line.

    If `shifts` is true, the old and new plies are paired by position, so plies are added or removed only at the end.
    """
    kept, previous, new_previous = [], -1, -1
    for index, new_index in align([ply.move for ply in old.plies], [ply.move for ply in new.plies], shifts):
        if index is not None and new_index is not None:
            inherited = line.plies[index - 1].numbers if index - 1 > previous else []
            added = range(new_previous + 1, new_index)
            kept.append(_KeptPly(index, new_index, added, line.plies[index].numbers or inherited))
            previous, new_previous = index, new_index
    return [*kept, _KeptPly(len(old.plies), len(new.plies), range(new_previous + 1, len(new.plies)), [])]


def _displaced(kept: list[_KeptPly]) -> list[_KeptPly]:
    """Return the kept plies that follow the first added or removed ply. Only their move numbers can be affected."""
    for index, ply in enumerate(kept):
        if not ply.old_index == ply.new_index == index:
            return kept[index:-1]
    return []


class LineEditor:
    """Collects the splices that turn the written moves of one game into the edited moves.

    `text` is the game's AGN text. `in_cells` says that the text comes from a scoresheet with one cell for each ply.
    """

    def __init__(self, text: str, in_cells: bool) -> None:
        self.text = text
        self.in_cells = in_cells
        self.splices: list[Splice] = []
        # How the text spells each move. A move that shifts to another place keeps its spelling, such as `C3`.
        self.spellings: dict[Move, str] = {}

    def edit_main_line(self, game: WrittenGame, old: Record, new: Record) -> list[Splice]:
        """Return the splices that turn the moves, comments and variations of `old` into those of `new`."""
        line = game.line
        # The moves begin at the first number or move. If there is none, new moves go before the game's ending.
        tokens = (
            [*line.plies[0].numbers, line.plies[0].move] if line.plies else line.last_numbers or game.tail
        )
        start = tokens[0].start if tokens else len(self.text.rstrip())
        old_line, new_line = Variation(old.plies, old.comment), Variation(new.plies, new.comment)
        self._edit_line(line, old_line, new_line, first_slot(new.tags), start)
        if not tokens and start and any(splice.start == start for splice in self.splices):
            # The text has only tags so far, so the moves start on a new line below the tags.
            self.splices.insert(0, Splice(start, start, "\n"))
        return self.splices

    def _insert(self, at: int, text: str) -> None:
        self.splices.append(Splice(at, at, text))

    def _replace(self, token: Token, text: str) -> None:
        self.splices.append(Splice(token.start, token.end, text))

    def _delete(self, *spans: Span | Token) -> None:
        self.splices += [deletion(self.text, span) for span in spans]

    def _edit_line(self, line: WrittenLine, old: Variation, new: Variation, slot: int, start: int) -> None:
        """Edit the main line or a variation. Its first ply has this `slot`, and its moves begin at offset `start`."""
        if old.comment != new.comment:
            self._edit_comment(line.comments, new.comment, start, "{} ")
        if not line.plies and new.plies:
            self._insert(start, " ".join(writer.line_words(new.plies, "", slot)) + " ")
        if not line.plies or old.plies == new.plies:
            return
        for ply, written in zip(old.plies, line.plies, strict=True):
            if ply.move.kind != "unreadable":
                self.spellings[ply.move] = written.move.text
        numbering = _Numbering.of(line)
        kept_plies = _kept_plies(line, old, new, shifts=False)
        displaced = _displaced(kept_plies)
        if self.in_cells or (numbering and not all(kept.fits(numbering) for kept in displaced)):
            kept_plies = _kept_plies(line, old, new, shifts=True)
            if numbering and displaced:
                self._renumber(kept_plies[displaced[0].added.start : -1], numbering)
        self._delete_plies(line, kept_plies)
        previous = None
        for kept, following in zip(kept_plies, [*kept_plies[1:], None], strict=True):
            added = {index: ply_text(new.plies[index], slot + index) for index in kept.added}
            self._add_plies(line, added, previous, kept, numbering)
            if following:
                previous = line.plies[kept.old_index]
                was, now = old.plies[kept.old_index], new.plies[kept.new_index]
                self._edit_ply(previous, was, now, slot + kept.new_index, is_followed=bool(following.added))

    def _renumber(self, kept_plies: list[_KeptPly], numbering: _Numbering) -> None:
        """Correct the move numbers before these plies. Only the digits change, so `3)` may become `2)`."""
        for kept in kept_plies:
            for token in _with_digits(kept.numbers):
                right = numbering.number_at(kept.old_index - (1 if token.resumes else 0))
                if right not in (None, number_of(token)):
                    digits_end = token.start + len(str(number_of(token)))
                    self.splices.append(Splice(token.start, digits_end, str(right)))

    def _delete_plies(self, line: WrittenLine, kept_plies: list[_KeptPly]) -> None:
        """Delete every ply that is not kept. Its move number is deleted too, unless a kept ply has taken it over."""
        kept_indexes = {kept.old_index for kept in kept_plies}
        kept_numbers = {token for kept in kept_plies for token in kept.numbers}
        for index, ply in enumerate(line.plies):
            if index not in kept_indexes:
                self._delete(*(token for token in ply.numbers if token not in kept_numbers))
                self._delete(ply.move, *ply.signs, *ply.comments)
                for variation in ply.variations:
                    self._delete(variation.span, *variation.comments_after)

    def _add_plies(
        self,
        line: WrittenLine,
        added: dict[int, str],
        previous: WrittenPly | None,
        kept: _KeptPly,
        numbering: _Numbering | None,
    ) -> None:
        """Insert new plies between the written plies `previous` and `kept`. `previous` is None at the line's start.

        `added` has the text of each new ply by its index in the new line. If a move number is written before
        `kept`, each new ply goes on the side of that number where it belongs. This example adds e4 and c3:

            d4 1. d5 2. b2    ->    d4 1. d5 e4 2. c3 b2
        """
        numbers = _with_digits(kept.numbers)
        numbered_index = numbering.index_of(numbers[0]) if numbering and numbers else kept.new_index
        if after_number := [text for index, text in added.items() if index >= numbered_index]:
            self._insert_before(line.plies[kept.old_index].move, " ".join(after_number))
        before_number = [
            (numbering.number_at(index) if numbering else None, text)
            for index, text in added.items()
            if index < numbered_index
        ]
        if before_number and previous:
            is_end = kept.old_index == len(line.plies)
            self._append_plies(line, previous, before_number, line.last_numbers if is_end else [])
        elif before_number:
            first = line.plies[min(kept.old_index, len(line.plies) - 1)]
            words = (f"{number}. {text}" if number else text for number, text in before_number)
            self._insert_before([*kept.numbers, first.move][0], " ".join(words))

    def _insert_before(self, token: Token, text: str) -> None:
        """Insert text before a move or a number. In a table, use the cell before the token if that cell is empty."""
        line_start = self.text.rfind("\n", 0, token.start) + 1
        if empty := _EMPTY_CELL_BEFORE.search(self.text, max(line_start, token.start - 40), token.start):
            self._insert(empty.start("inside"), text)
        else:
            self._insert(token.start, text + self._gap_before(token))

    def _insert_after(self, at: int, gap: str, text: str) -> int:
        """Insert `gap` and `text` at an offset, and return the offset that was used.

        In a table, the text goes into the next cell instead if that cell is empty.
        """
        if empty := _EMPTY_CELL_AFTER.match(self.text, at):
            at, gap = empty.end(), ""
        self._insert(at, gap + text)
        return at

    def _append_plies(
        self,
        line: WrittenLine,
        last: WrittenPly,
        plies: list[tuple[int | None, str]],
        empty_rows: list[Token],
    ) -> None:
        """Insert plies after the ply `last`. Each entry of `plies` is the move number, if one is needed, and the text.

        `empty_rows` are move numbers that no move follows yet, as in a blank form. They are used before any new
        number is written. This example adds c3 and b2:

            d4 1. d5 e4 2. 3.    ->    d4 1. d5 e4 2. c3 b2 3.

        In a table with tabs, each new move number starts a new row.
        """
        numbers = [token for ply in line.plies for token in ply.numbers]
        usual_gap = self._gap_before(last.move)
        is_table = bool(numbers) and numbers[-1].begins_line and usual_gap == "\t"
        at, unused_rows = last.end, list(empty_rows)
        gap = "\n" if _ends_in_line_comment(last) else usual_gap
        for number, text in plies:
            if number and unused_rows:
                at = self._insert_after(unused_rows.pop(0).end, usual_gap, text)
            elif number:
                self._insert(at, ("\n" if gap == "\n" or is_table else " ") + f"{number}.{usual_gap}{text}")
            else:
                at = self._insert_after(at, gap, text)
            gap = usual_gap

    def _gap_before(self, token: Token) -> str:
        """Return the separator to use beside this token: a tab if a tab precedes the token, and otherwise a space."""
        return "\t" if self.text[token.start - 1 : token.start] == "\t" else " "

    def _edit_ply(self, written: WrittenPly, old: Ply, new: Ply, slot: int, is_followed: bool) -> None:
        """Edit one ply's move, mark, comment and variations. `is_followed` says that new plies go right after it."""
        if old == new and not is_followed and old.move.text == new.move.text:
            return
        if old.move != new.move or (new.move.kind == "unreadable" and old.move.text != new.move.text):
            self._replace(written.move, self.spellings.get(new.move) or writer.move_word(new.move))
        if writer.signs(old) != writer.signs(new):
            self._insert(written.move.end, writer.signs(new))
            self._delete(*written.signs)
        # A ply's comment can be written further on, as in `d5 * {good}`. If a ply or a variation is inserted in
        # between, the comment would be read as belonging to the insertion. So the comment is moved to its own ply.
        inserts_after = is_followed or len(new.variations) > len(old.variations)

        def update_comment(tokens: list[Token], was: str, now: str, at: int) -> None:
            distant = [token for token in tokens if inserts_after and token.start > written.end]
            if was != now or distant:
                self._delete(*distant)
                self._edit_comment(tokens[: len(tokens) - len(distant)], now, at, " {}")

        update_comment(written.comments, old.comment, new.comment, [written.move, *written.signs][-1].end)
        # A variation is still the same variation if only the comment after its closing bracket has changed.
        old_lines = [replace(line, comment_after="") for line in old.variations]
        new_lines = [replace(line, comment_after="") for line in new.variations]
        upcoming = written.variations
        for index, new_index in align(old_lines, new_lines):
            if index is not None:
                line, *upcoming = written.variations[index:]
            if new_index is None:
                self._delete(line.span, *line.comments_after)
            elif index is None:
                text = " ".join(writer.variation_words(new.variations[new_index], slot))
                if upcoming:
                    self._insert(upcoming[0].span.start, text + " ")
                else:
                    self._insert(written.end, ("\n" if _ends_in_line_comment(written) else " ") + text)
            else:
                was, now = old.variations[index], new.variations[new_index]
                self._edit_line(line, was, now, slot, line.span.start + 1)
                update_comment(line.comments_after, was.comment_after, now.comment_after, line.span.end)

    def _edit_comment(self, tokens: list[Token], new: str, at: int, template: str) -> None:
        """Change the comments that are written in one place, so that together they read as `new`.

        The reader joins adjacent comments with spaces, so `{good} {slow}` is read as `good slow`. A written comment
        that still begins or ends the new text is left alone. For example:

            {good} {slow}    ->    {good} {but} {slow}      if `new` is "good but slow"
            {good} {slow}    ->    {good} {fast}            if `new` is "good fast"

        If the new words cannot replace or follow a written comment, they are inserted at offset `at`. `template`
        says on which side the space goes, and has `{}` in place of the comment.
        """
        tokens, last_leading = [token for token in tokens if comment_text(token)], None
        while tokens and (rest := _without_prefix(new, comment_text(tokens[0]))) is not None:
            last_leading, new = tokens.pop(0), rest
        while tokens and (rest := _without_suffix(new, comment_text(tokens[-1]))) is not None:
            tokens, new = tokens[:-1], rest
        if new and tokens:
            token = tokens.pop(0)
            # A clock time in a table is written without braces.
            is_clock = token.type == "CLOCK" and terminal("CLOCK").fullmatch(new)
            self._replace(token, new if is_clock else writer.braced(new))
        elif new and last_leading and _is_line_comment(last_leading):
            fits_on_the_line = new == new.strip() and new.isprintable()
            self._insert(last_leading.end, f" {new}" if fits_on_the_line else f"\n{writer.braced(new)}")
        elif new and last_leading:
            self._insert(last_leading.end, f" {writer.braced(new)}")
        elif new:
            self._insert(at, template.format(writer.braced(new)))
        self._delete(*tokens)


def _without_prefix(comment: str, words: str) -> str | None:
    """Return what follows `words` and a space in the comment, or None if the comment does not begin with `words`."""
    rest = comment[len(words) + 1 :]
    return rest if comment == (f"{words} {rest}" if rest else words) else None


def _without_suffix(comment: str, words: str) -> str | None:
    """Return what precedes a space and `words` in the comment, or None if the comment does not end with `words`."""
    rest = comment[: -len(words) - 1]
    return rest if comment == (f"{rest} {words}" if rest else words) else None


def _is_line_comment(comment: Token) -> bool:
    """Return whether a comment starts with `;` or `%`, and so runs to the end of its line of text."""
    return comment.type in ("LINE_COMMENT", "PERCENT_LINE")


def _ends_in_line_comment(ply: WrittenPly) -> bool:
    """Return whether a ply's text ends with a line comment. Anything added after the ply must then start a new line."""
    comments = [*ply.comments, *(comment for line in ply.variations for comment in line.comments_after)]
    return any(comment.end == ply.end and _is_line_comment(comment) for comment in comments)
