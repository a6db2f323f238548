"""Editing the moves, notes and variations in a game's AGN text."""

import re

from abandekit.formats.agn.writer import (
    braced,
    line_words,
    move_word,
    note_words,
    signed_move,
    signs,
    variation_words,
)
from abandekit.formats.agn.written import Span, WrittenGame, WrittenLine, WrittenPly
from abandekit.formats.changes import Manner, Splice, paired
from abandekit.notation.grammar import terminal
from abandekit.notation.moves import Move
from abandekit.notation.tokens import Token, number_of
from abandekit.record import Ply, Record, Variation

# A cell of a table, between tabs or Markdown's pipes, with nothing in it.
_EMPTY_CELL_BEFORE = re.compile(r"(?:\t|\| ?)(?P<inside>)(?:\t| *\| *)\Z")
_EMPTY_CELL_AFTER = re.compile(r"\t(?=[\t\n]|\Z)| *\| ?(?= *\|)")


def removal(text: str, span: Span | Token) -> Splice:
    """Take something out with one space beside it, or with its line if it has that to itself."""
    start, end = span.start, span.end
    begins_line = text[start - 1 : start] in ("\n", "")
    if text[start - 1 : start] == " ":
        start -= 1
    elif text[end : end + 1] == " " or (begins_line and text[end : end + 1] == "\n"):
        end += 1
    return Splice(start, end, "")


class LineEditor:
    """Gathers the splices that turn one line of play into another."""

    def __init__(self, text: str, manner: Manner) -> None:
        self.text = text
        self.manner = manner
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
        if first:
            self._line(
                line,
                Variation(old.plies, old.comment),
                Variation(new.plies, new.comment),
                slot,
                first[0].start,
            )
            return
        # There is nothing to put moves before, so they get a line of their own at the end.
        end, before = len(self.text.rstrip()), len(self.splices)
        self._line(line, Variation(old.plies, old.comment), Variation(new.plies, new.comment), slot, end)
        if end and any(splice.start == end for splice in self.splices[before:]):
            self.splices.insert(before, Splice(end, end, "\n"))

    def _line(self, line: WrittenLine, old: Variation, new: Variation, slot: int, start: int) -> None:
        """`start` is where the line's first move stands, or would stand."""
        if old.comment != new.comment and not self._comment(line.comments, old.comment, new.comment):
            self._insert(start, braced(new.comment) + " ")
        moves = [ply.move for ply in old.plies], [ply.move for ply in new.plies]
        pairs = list(paired(*moves, shifts=self.manner.shifts))
        if self._overfills_last_number(line, pairs):
            pairs = list(paired(*moves, shifts=True))
        # A move that only changes its place keeps its spelling.
        for ply, written in zip(old.plies, line.plies, strict=True):
            if ply.move.kind != "unreadable":
                self.spellings[ply.move] = written.move.text
        removed = {index for index, new_index in pairs if new_index is None}
        # How many of the written plies have been dealt with, and the new ones that wait for the next.
        done = 0
        added: list[Ply] = []
        for index, new_index in pairs:
            new_ply = None if new_index is None else new.plies[new_index]
            if index is None:
                added += filter(None, [new_ply])
                continue
            self._add(line, done, added, slot + done, start)
            done, added = index + 1, []
            if new_index is None:
                self._remove_ply(line, index, removed)
            elif old.plies[index] != new_ply:
                self._ply(line.plies[index], old.plies[index], new.plies[new_index], slot + new_index)
        self._add(line, done, added, slot + done, start)
        if self.manner.renumbers and len(old.plies) != len(new.plies):
            self._renumber(line, len(new.plies))

    def _renumber(self, line: WrittenLine, length: int) -> None:
        due = _numbers_due(line, length)
        for index, ply in enumerate(line.plies[:length]):
            token = _plain_number(ply)
            if token and due[index] not in (None, number_of(token)):
                self.splices.append(
                    Splice(token.start, token.start + len(str(number_of(token))), str(due[index]))
                )

    def _overfills_last_number(self, line: WrittenLine, pairs: list[tuple[int | None, int | None]]) -> bool:
        """Whether a ply would be added behind the last number, where no later one could show a misfit."""
        numbered = [index for index, ply in enumerate(line.plies) if ply.numbers]
        added = next((at for at, (index, _) in enumerate(pairs) if index is None), None)
        if not numbered or added is None:
            return False
        return added > numbered[-1] or (added == numbered[-1] and self.manner.behind_number)

    def _remove_ply(self, line: WrittenLine, index: int, removed: set[int | None]) -> None:
        """Its number goes too, if no move is left for it."""
        ply = line.plies[index]
        self._remove(ply.move, *ply.signs, *ply.comments, *(variation.span for variation in ply.variations))
        following = line.plies[index + 1 : index + 2]
        if not following or following[0].numbers or index + 1 in removed:
            self._remove(*ply.numbers)

    def _add(self, line: WrittenLine, index: int, plies: list[Ply], slot: int, start: int) -> None:
        """Put plies before the written one at `index`."""
        if not plies:
            return
        words = [" ".join([signed_move(ply), *note_words(ply, at)]) for at, ply in enumerate(plies, slot)]
        if not line.plies:
            self._insert(start, " ".join(line_words(tuple(plies), "", slot)) + " ")
        elif index == len(line.plies):
            self._append(line, words)
        elif index == 0 or self.manner.behind_number:
            self._insert_before(line.plies[index].move, " ".join(words))
        else:
            previous = line.plies[index - 1]
            self._insert_after(previous.end, self._gap_after(previous), " ".join(words))

    def _insert_before(self, move: Token, text: str) -> None:
        """Into the empty cell of a table, if there is one."""
        line_start = self.text.rfind("\n", 0, move.start) + 1
        if empty := _EMPTY_CELL_BEFORE.search(self.text, max(line_start, move.start - 40), move.start):
            self._insert(empty.start("inside"), text)
        else:
            self._insert(move.start, text + self._gap_before(move))

    def _insert_after(self, at: int, gap: str, text: str) -> int:
        """Into the empty cell of a table, if there is one. Returns where the text went."""
        if empty := _EMPTY_CELL_AFTER.match(self.text, at):
            at, gap = empty.end(), ""
        self._insert(at, gap + text)
        return at

    def _append(self, line: WrittenLine, words: list[str]) -> None:
        """Go on with the line's numbering, in the empty rows of a form if it has some."""
        last = line.plies[-1]
        due = _numbers_due(line, len(line.plies) + len(words))[len(line.plies) :]
        last_number = next(filter(None, map(_plain_number, reversed(line.plies))), None)
        at, gap, unused = last.end, self._gap_after(last), list(line.last_numbers)
        inner_gap = self._gap_before(last.move)
        for word, number in zip(words, due, strict=True):
            if number is not None and unused:
                at = self._insert_after(unused.pop(0).end, inner_gap, word)
            elif number is not None:
                is_table = last_number and last_number.begins_line and inner_gap == "\t"
                self._insert(at, ("\n" if gap == "\n" or is_table else " ") + f"{number}.{inner_gap}{word}")
            else:
                at = self._insert_after(at, gap, word)
            gap = inner_gap

    def _gap_before(self, move: Token) -> str:
        """A table's columns are parted by tabs."""
        return "\t" if self.text[move.start - 1 : move.start] == "\t" else " "

    def _gap_after(self, ply: WrittenPly) -> str:
        return "\n" if _ends_in_line_comment(ply) else self._gap_before(ply.move)

    def _ply(self, written: WrittenPly, old: Ply, new: Ply, slot: int) -> None:
        move = written.move
        if old.move != new.move or (new.move.kind == "unreadable" and old.move.text != new.move.text):
            self.splices.append(
                Splice(move.start, move.end, self.spellings.get(new.move) or move_word(new.move))
            )
        signs_end = written.signs[-1].end if written.signs else move.end
        if signs(old) != signs(new):
            self._insert(move.end, signs(new))
            self._remove(*written.signs)
        if old.comment and new.comment.endswith(f" {old.comment}"):
            self._insert(signs_end, " " + braced(new.comment.removesuffix(f" {old.comment}")))
        elif old.comment != new.comment and not self._comment(written.comments, old.comment, new.comment):
            self._insert(signs_end, " " + braced(new.comment))
        for index, new_index in paired(old.variations, new.variations):
            if index is not None and new_index is not None:
                line = written.variations[index]
                self._line(line, old.variations[index], new.variations[new_index], slot, line.span.start + 1)
            elif index is not None:
                self._remove(written.variations[index].span)
            elif new_index is not None:
                self._add_variation(
                    written, new_index, " ".join(variation_words(new.variations[new_index], slot))
                )

    def _add_variation(self, ply: WrittenPly, index: int, text: str) -> None:
        if index < len(ply.variations):
            self._insert(ply.variations[index].span.start, text + " ")
        else:
            self._insert(ply.end, ("\n" if _ends_in_line_comment(ply) else " ") + text)

    def _comment(self, tokens: list[Token], old: str, new: str) -> bool:
        """Change the comments that are written. False if there are none, so that `new` still needs a place."""
        if not tokens:
            return not new
        last = tokens[-1]
        if new.startswith(f"{old} "):
            addition = new.removeprefix(f"{old} ")
            self._insert(last.end, " " + (addition if _runs_to_line_end(last) else braced(addition)))
        elif new:
            is_clock = tokens[0].type == "CLOCK" and terminal("CLOCK").fullmatch(new)
            self.splices.append(Splice(tokens[0].start, tokens[0].end, new if is_clock else braced(new)))
            self._remove(*tokens[1:])
        else:
            self._remove(*tokens)
        return True


def _plain_number(ply: WrittenPly) -> Token | None:
    """The number that begins a move, as `7.` does and `7...` does not."""
    return next((token for token in ply.numbers if not token.resumes), None)


def _numbers_due(line: WrittenLine, length: int) -> list[int | None]:
    """The number before each of `length` plies, going by the line's first ones: for every ply, or every other."""
    numbered = [
        (index, number_of(token)) for index, ply in enumerate(line.plies) if (token := _plain_number(ply))
    ]
    if not numbered:
        return [None] * length
    first_index, first = numbered[0]
    step = 1 if len(numbered) == len(line.plies) > 1 else 2
    counts = (divmod(index - first_index, step) for index in range(length))
    return [None if plies_in or first is None else first + moves for moves, plies_in in counts]


def _runs_to_line_end(comment: Token) -> bool:
    return comment.type in ("LINE_COMMENT", "PERCENT_LINE")


def _ends_in_line_comment(ply: WrittenPly) -> bool:
    return any(comment.end == ply.end and _runs_to_line_end(comment) for comment in ply.comments)
