"""Editing the moves, notes and variations in a game's AGN text.

A move goes in or out where it belongs, if the move numbers after it then fit. Otherwise the later moves shift
from place to place, as they always do on a form, and the numbers are put right.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from abandekit.formats.agn.builder import comment_text
from abandekit.formats.agn.syntax import Span, WrittenGame, WrittenLine, WrittenPly
from abandekit.formats.agn.writer import (
    braced,
    line_words,
    move_word,
    note_words,
    signed_move,
    signs,
    variation_words,
)
from abandekit.notation.grammar import terminal
from abandekit.notation.moves import Move
from abandekit.notation.tokens import Token, number_of
from abandekit.records.record import Ply, Record, Variation
from abandekit.storing.changes import Splice, align

# A cell of a table, between tabs or Markdown's pipes, with nothing in it.
_EMPTY_CELL_BEFORE = re.compile(r"(?:\t|\| ?)(?P<inside>)(?:\t| *\| *)\Z")
_EMPTY_CELL_AFTER = re.compile(r"\t(?=[\t\n]|\Z)| *\| ?(?= *\|)")


def removal(text: str, span: Span | Token) -> Splice:
    """Take something out with the comma and one space that set it off, or with its line if it has that to itself."""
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


class _Numbering(NamedTuple):
    """How a line counts: number n stands before the ply at index `origin + step * n`."""

    origin: int
    step: int

    @classmethod
    def of(cls, line: WrittenLine) -> "_Numbering | None":
        """A line's numbering, going by its first number. None if it has none."""
        numbered = [
            (index, token) for index, ply in enumerate(line.plies) for token in _counting(ply.numbers)
        ]
        if not numbered:
            return None
        index, token = numbered[0]
        step = 1 if sum(not token.resumes for _, token in numbered) == len(line.plies) > 1 else 2
        return cls(index - cls(0, step).index_of(token), step)

    def index_of(self, token: Token) -> int:
        """The ply before which a written number is due."""
        return self.origin + self.step * (number_of(token) or 0) + (1 if token.resumes else 0)

    def number_at(self, index: int) -> int | None:
        """The number of the move that begins with this ply, if one does."""
        number, plies_in = divmod(index - self.origin, self.step)
        return None if plies_in or number < 1 else number


class _Step(NamedTuple):
    """A written ply that stays, or the line's end. `added` are the new plies that go before it."""

    old_index: int
    new_index: int
    added: range
    # The numbers that stand before it, once the removed plies are gone.
    numbers: list[Token]


def _counting(numbers: list[Token]) -> list[Token]:
    return [token for token in numbers if number_of(token)]


def _steps(line: WrittenLine, old: Variation, new: Variation, shifts: bool) -> list[_Step]:
    pairs = align([ply.move for ply in old.plies], [ply.move for ply in new.plies], shifts)
    kept = [(index, new_index) for index, new_index in pairs if index is not None and new_index is not None]
    steps, last, new_last = [], -1, -1
    for index, new_index in kept:
        numbers = line.plies[index].numbers or (line.plies[index - 1].numbers if index - 1 > last else [])
        steps.append(_Step(index, new_index, range(new_last + 1, new_index), numbers))
        last, new_last = index, new_index
    return [*steps, _Step(len(old.plies), len(new.plies), range(new_last + 1, len(new.plies)), [])]


def _from_first_move(steps: list[_Step]) -> list[_Step]:
    """The written plies from where the first one is added or removed. Numbers before that are left alone."""
    moved = (at for at, step in enumerate(steps) if not step.old_index == step.new_index == at)
    return steps[next(moved, len(steps)) : -1]


def _fits(step: _Step, numbering: _Numbering) -> bool:
    """Whether the numbers before a ply can stand where they are due, and none is missing there."""
    numbers = _counting(step.numbers)
    if not numbers:
        return numbering.number_at(step.new_index) is None
    earliest = max(step.added.start, step.new_index - numbering.step + 1)
    is_inside_a_move = numbering.number_at(step.new_index) is None
    due = numbering.index_of(numbers[0])
    return due == step.new_index or (due == earliest and is_inside_a_move)


class LineEditor:
    """Gathers the splices that turn one line of play into another. `in_cells` says that each ply has a cell."""

    def __init__(self, text: str, in_cells: bool) -> None:
        self.text = text
        self.in_cells = in_cells
        self.splices: list[Splice] = []
        self.spellings: dict[Move, str] = {}

    def _insert(self, at: int, text: str) -> None:
        self.splices.append(Splice(at, at, text))

    def _remove(self, *spans: Span | Token) -> None:
        self.splices += [removal(self.text, span) for span in spans]

    def edit_main_line(self, game: WrittenGame, old: Record, new: Record, slot: int) -> None:
        line = game.line
        first = [
            *(line.plies[0].numbers or [line.plies[0].move] if line.plies else line.last_numbers),
            *game.tail,
        ]
        start = first[0].start if first else len(self.text.rstrip())
        self._line(line, Variation(old.plies, old.comment), Variation(new.plies, new.comment), slot, start)
        if not first and start and any(splice.start == start for splice in self.splices):
            # There is nothing to put moves before, so they get a line of their own at the end.
            self.splices.insert(0, Splice(start, start, "\n"))

    def _line(self, line: WrittenLine, old: Variation, new: Variation, slot: int, start: int) -> None:
        """Change one line of play. `start` is where its first move stands, or would stand."""
        if old.comment != new.comment:
            self._comment(line.comments, new.comment, Splice(start, start, "{} "))
        if not line.plies and new.plies:
            self._insert(start, " ".join(line_words(new.plies, "", slot)) + " ")
        if not line.plies or old.plies == new.plies:
            return
        # A move that only changes its place keeps its spelling.
        for ply, written in zip(old.plies, line.plies, strict=True):
            if ply.move.kind != "unreadable":
                self.spellings[ply.move] = written.move.text
        numbering = _Numbering.of(line)
        steps = _steps(line, old, new, shifts=False)
        moved = _from_first_move(steps)
        if self.in_cells or (numbering and not all(_fits(step, numbering) for step in moved)):
            steps = _steps(line, old, new, shifts=True)
            if numbering and moved:
                self._renumber(steps[moved[0].added.start : -1], numbering)
        self._remove_plies(line, steps)
        previous = None
        for step, following in zip(steps, [*steps[1:], None], strict=True):
            self._add(line, previous, step, new.plies, slot, numbering)
            if following:
                previous = line.plies[step.old_index]
                was, now = old.plies[step.old_index], new.plies[step.new_index]
                self._ply(previous, was, now, slot + step.new_index, is_followed=bool(following.added))

    def _renumber(self, steps: list[_Step], numbering: _Numbering) -> None:
        for step in steps:
            for token in _counting(step.numbers):
                due = numbering.number_at(step.old_index - (1 if token.resumes else 0))
                if due not in (None, number_of(token)):
                    self.splices.append(
                        Splice(token.start, token.start + len(str(number_of(token))), str(due))
                    )

    def _remove_plies(self, line: WrittenLine, steps: list[_Step]) -> None:
        """Take out the plies that no step keeps, and their numbers if no move is left for them."""
        kept = {step.old_index for step in steps}
        kept_numbers = {token for step in steps for token in step.numbers}
        for index, ply in enumerate(line.plies):
            if index not in kept:
                self._remove(*(token for token in ply.numbers if token not in kept_numbers))
                self._remove(ply.move, *ply.signs, *ply.comments)
                for variation in ply.variations:
                    self._remove(variation.span, *variation.comments_after)

    def _add(
        self,
        line: WrittenLine,
        previous: WrittenPly | None,
        step: _Step,
        plies: tuple[Ply, ...],
        slot: int,
        numbering: _Numbering | None,
    ) -> None:
        """Put in a step's new plies: after the `previous` one, or behind a number that is due before them."""
        words = {
            at: " ".join([signed_move(plies[at]), *note_words(plies[at], slot + at)]) for at in step.added
        }
        if not words:
            return
        numbers = _counting(step.numbers)
        first_behind = numbering.index_of(numbers[0]) if numbering and numbers else step.new_index
        if behind := [words.pop(at) for at in step.added if at >= first_behind]:
            self._insert_before(line.plies[step.old_index].move, " ".join(behind))
        due = {at: numbering.number_at(at) if numbering else None for at in words}
        if previous:
            is_end = step.old_index == len(line.plies)
            self._append(line, previous, words, due, line.last_numbers if is_end else [])
        elif words:
            first = line.plies[min(step.old_index, len(line.plies) - 1)]
            text = " ".join(f"{due[at]}. {word}" if due[at] else word for at, word in words.items())
            self._insert_before([*step.numbers, first.move][0], text)

    def _insert_before(self, move: Token, text: str) -> None:
        """Put text before a move: into the empty cell of a table, if there is one."""
        line_start = self.text.rfind("\n", 0, move.start) + 1
        if empty := _EMPTY_CELL_BEFORE.search(self.text, max(line_start, move.start - 40), move.start):
            self._insert(empty.start("inside"), text)
        else:
            self._insert(move.start, text + self._gap_before(move))

    def _insert_after(self, at: int, gap: str, text: str) -> int:
        """Put text after a place: into the empty cell of a table, if there is one. Returns where it went."""
        if empty := _EMPTY_CELL_AFTER.match(self.text, at):
            at, gap = empty.end(), ""
        self._insert(at, gap + text)
        return at

    def _append(
        self,
        line: WrittenLine,
        last: WrittenPly,
        words: dict[int, str],
        due: dict[int, int | None],
        empty_rows: list[Token],
    ) -> None:
        """Put plies after `last`, each with the number that is `due`, in the empty rows of a form if it has some."""
        numbers = [token for ply in line.plies for token in ply.numbers]
        inner_gap = self._gap_before(last.move)
        is_table = bool(numbers) and numbers[-1].begins_line and inner_gap == "\t"
        at, gap, unused = last.end, self._gap_after(last), list(empty_rows)
        for index, word in words.items():
            if due[index] and unused:
                at = self._insert_after(unused.pop(0).end, inner_gap, word)
            elif due[index]:
                self._insert(
                    at, ("\n" if gap == "\n" or is_table else " ") + f"{due[index]}.{inner_gap}{word}"
                )
            else:
                at = self._insert_after(at, gap, word)
            gap = inner_gap

    def _gap_before(self, move: Token) -> str:
        """The white space that parts moves here, which in a table is a tab."""
        return "\t" if self.text[move.start - 1 : move.start] == "\t" else " "

    def _gap_after(self, ply: WrittenPly) -> str:
        return "\n" if _ends_in_line_comment(ply) else self._gap_before(ply.move)

    def _ply(self, written: WrittenPly, old: Ply, new: Ply, slot: int, is_followed: bool) -> None:
        """Change one ply. `is_followed` says that new plies go right after it."""
        if old == new and not is_followed and old.move.text == new.move.text:
            return
        move = written.move
        if old.move != new.move or (new.move.kind == "unreadable" and old.move.text != new.move.text):
            self.splices.append(
                Splice(move.start, move.end, self.spellings.get(new.move) or move_word(new.move))
            )
        if signs(old) != signs(new):
            self._insert(move.end, signs(new))
            self._remove(*written.signs)
        # A comment that stands apart, as after the result, would go to whatever is put in before it.
        gathers = is_followed or len(new.variations) > len(old.variations)

        def edit_comment(tokens: list[Token], was: str, now: str, at: int) -> None:
            apart = [token for token in tokens if gathers and token.start > written.end]
            if was != now or apart:
                self._remove(*apart)
                self._comment(tokens[: len(tokens) - len(apart)], now, Splice(at, at, " {}"))

        signs_end = [move, *written.signs][-1].end
        edit_comment(written.comments, old.comment, new.comment, signs_end)
        old_lines, new_lines = (
            [replace(line, comment_after="") for line in ply.variations] for ply in (old, new)
        )
        end = written.variations[0].span.start if written.variations else None
        for index, new_index in align(old_lines, new_lines):
            if index is None and new_index is not None:
                self._add_variation(written, end, " ".join(variation_words(new.variations[new_index], slot)))
            if index is None:
                continue
            line, later = written.variations[index], written.variations[index + 1 :]
            end = later[0].span.start if later else None
            if new_index is None:
                self._remove(line.span, *line.comments_after)
                continue
            was, now = old.variations[index], new.variations[new_index]
            self._line(line, was, now, slot, line.span.start + 1)
            edit_comment(line.comments_after, was.comment_after, now.comment_after, line.span.end)

    def _add_variation(self, ply: WrittenPly, before: int | None, text: str) -> None:
        if before is not None:
            self._insert(before, text + " ")
        else:
            self._insert(ply.end, ("\n" if _ends_in_line_comment(ply) else " ") + text)

    def _comment(self, tokens: list[Token], new: str, place: Splice) -> None:
        """Make the comments in one place say `new`. Those that still begin or end it stay as they are written.

        Words that go before them all are put in by `place`, whose text has {} for them.
        """
        tokens, first_kept = [token for token in tokens if comment_text(token)], None
        while tokens and (rest := _after(new, comment_text(tokens[0]))) is not None:
            first_kept, new = tokens.pop(0), rest
        while tokens and (rest := _before(new, comment_text(tokens[-1]))) is not None:
            tokens, new = tokens[:-1], rest
        if new and tokens:
            token = tokens.pop(0)
            is_clock = token.type == "CLOCK" and terminal("CLOCK").fullmatch(new)
            self.splices.append(Splice(token.start, token.end, new if is_clock else braced(new)))
        elif new and first_kept and _runs_to_line_end(first_kept):
            self._insert(
                first_kept.end, f" {new}" if new == new.strip() and new.isprintable() else f"\n{braced(new)}"
            )
        elif new and first_kept:
            self._insert(first_kept.end, f" {braced(new)}")
        elif new:
            self.splices.append(place._replace(text=place.text.format(braced(new))))
        self._remove(*tokens)


def _after(comment: str, start: str) -> str | None:
    """The rest of a comment that begins with these words, or None if it does not."""
    if comment == start:
        return ""
    return comment[len(start) + 1 :] or None if comment.startswith(f"{start} ") else None


def _before(comment: str, end: str) -> str | None:
    """The rest of a comment that ends with these words, or None if it does not."""
    if comment == end:
        return ""
    return comment[: -len(end) - 1] or None if comment.endswith(f" {end}") else None


def _runs_to_line_end(comment: Token) -> bool:
    return comment.type in ("LINE_COMMENT", "PERCENT_LINE")


def _ends_in_line_comment(ply: WrittenPly) -> bool:
    comments = [*ply.comments, *(comment for line in ply.variations for comment in line.comments_after)]
    return any(comment.end == ply.end and _runs_to_line_end(comment) for comment in comments)
