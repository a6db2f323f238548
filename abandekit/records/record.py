"""The record of a game, and its edits."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from abandekit.notation.moves import Move, MoveList, parse_move, parse_variation_move
from abandekit.notation.tokens import MOVES, UNREADABLE, tokens_in
from abandekit.records.origin import FixedPlace, Origin
from abandekit.records.problem import Location, Problem
from abandekit.records.tags import Defaults, standard_name, standardise
from abandekit.rules.abande import ABANDE
from abandekit.rules.position import Position
from abandekit.rules.replay import advance, positions_along
from abandekit.rules.variants import start_of, variant_of
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.terminal import command_line
from abandekit.support.wording import Phrase, counted, listed, quoted

MARKS = ("!", "?", "!!", "??", "!?", "?!")


@dataclass(frozen=True, slots=True)
class Ply:
    """One turn. Each variation is a line that could have been played in its place.

    `mark` judges the move, as `!?` does. `glyphs` are further annotations, such as `$14` and `±`.
    """

    move: Move
    mark: str = ""
    comment: str = ""
    variations: tuple[Variation, ...] = ()
    glyphs: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.move, Move):
            object.__setattr__(self, "move", _move_of_any_game(self.move))
        if self.mark != "" and self.mark not in MARKS:
            raise AbandekitError(f"a mark is {listed(MARKS, 'or')}, not {quoted(str(self.mark))}")


def _move_of_any_game(text: Any) -> Move:
    """The move for a Ply's text, which must mean the same in all games, as a ply does not know its own."""
    dialect = ABANDE.dialect._replace(has_doubles=True)
    move = parse_variation_move(text, dialect) if isinstance(text, str) else None
    if move is None or (move.kind == "capture" and "x" in text.lower()):
        raise AbandekitError(f"a Ply cannot take {text!r}; use Record.from_moves, or position.parse_move")
    return move


def _as_plies(plies: Iterable[Any]) -> tuple[Ply, ...]:
    if isinstance(plies, str):
        raise AbandekitError("plies are given one by one; for a string of moves, use Record.from_moves")
    return tuple(ply if isinstance(ply, Ply) else Ply(ply) for ply in plies)


@dataclass(frozen=True, slots=True)
class Variation:
    """A line of plies. `comment` stands before the first.

    `comment_after` follows the closing bracket. It speaks of the ply that the line stands in for.
    """

    plies: tuple[Ply, ...]
    comment: str = ""
    comment_after: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "plies", _as_plies(self.plies))


@dataclass(slots=True)
class Record:
    """A game as written, legal or not. Its methods leave it as it is and return a new record.

    `comment` stands before the first move. `closing` holds the Result or Score that follows the moves,
    but only where it contradicts the tag. `problems` were found in reading; `validate` reports them too.
    Plies count from 1, and a method raises AbandekitError for one that the record does not have.
    """

    tags: dict[str, str] = field(default_factory=dict)
    plies: tuple[Ply, ...] = ()
    comment: str = ""
    closing: dict[str, str] = field(default_factory=dict)
    problems: tuple[Problem, ...] = field(default=(), compare=False)
    origin: Origin = field(default_factory=Origin, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.plies:
            self.plies = _as_plies(self.plies)
        if self.problems:
            self.problems = tuple(open_problems(self))

    @classmethod
    def from_moves(
        cls, moves: Iterable[Move | str] | str, tags: Mapping[str, object] | None = None
    ) -> Record:
        """A record of these moves, given one by one or as a string such as `d4 1. d5 e4`.

        Illegal and unreadable moves are kept, as reading keeps them. `tags` may name a game, board or position.
        """
        settled = cls().with_tags(tags).tags
        return cls(settled, _plies_of(moves, settled))

    @property
    def moves(self) -> list[Move]:
        """The main line, as a copy. To change the record, use `play` or `with_move`."""
        return MoveList([ply.move for ply in self.plies], variant_of(self.tags).rules.dialect)

    @property
    def reading_errors(self) -> list[Problem]:
        """The `problems` that are errors."""
        return [problem for problem in open_problems(self) if problem.severity == "error"]

    def positions(self) -> Iterator[Position]:
        """The start, then the position after each ply of the main line up to the first that is illegal.

        Raises AbandekitError if the tags name no game, board or position that exists.
        """
        return positions_along(start_of(self.tags), self.moves)

    def play(self, move: Move | str) -> Record:
        """The record with one more ply. The move that ends the game sets Result and Score.

        Raises IllegalMove for this move, or for an earlier one that keeps the game from getting here.
        """
        position, played, is_stopped = advance(start_of(self.tags), self.moves)
        if is_stopped:
            # Playing the illegal move again raises its IllegalMove.
            position.play(self.plies[played].move)
        (ply,) = _plies_of([move], self.tags)
        after = position.play(ply.move)
        record = self._with(plies=(*self.plies, ply))
        if after.over:
            return record.with_tags(Result=after.result, Score=after.score)
        # A Score that followed the board so far goes on doing so.
        return (
            record.with_tags(Score=after.score) if self.tags.get("Score") == str(position.score) else record
        )

    def with_tags(self, tags: Mapping[str, object] | None = None, /, **named: object) -> Record:
        """The record with these tags set, in their standard spelling. None as a value removes a tag."""
        changed = {standard_name(name): value for name, value in {**(tags or {}), **named}.items()}
        pairs = [(name, str(value)) for name, value in {**self.tags, **changed}.items() if value is not None]
        closing = {name: claim for name, claim in self.closing.items() if name not in changed}
        return self._with(tags=standardise(pairs, Defaults())[0], closing=closing)

    def with_move(self, ply: int, move: Move | str) -> Record:
        """The record with another move at `ply`, legal or not. The ply's notes and the later plies stay."""
        (new,) = _plies_of([move], self.tags)
        return self._with_ply(ply, move=new.move)

    def with_comment(self, ply: int, comment: str) -> Record:
        """The record with this comment right after `ply`, in place of the one there. Ply 0 is before the first."""
        return self._with(comment=comment) if ply == 0 else self._with_ply(ply, comment=comment)

    def with_mark(self, ply: int, mark: str) -> Record:
        """The record with one of `! ? !! ?? !? ?!` on `ply`, or with '' for none."""
        return self._with_ply(ply, mark=mark)

    def with_variation(self, ply: int, moves: Iterable[Move | str] | str, comment: str = "") -> Record:
        """The record with one more line that could have been played in place of `ply`, legal or not."""
        variation = Variation(_plies_of(moves, self.tags, in_variation=True), comment)
        return self._with_ply(ply, variations=(*self._ply(ply).variations, variation))

    def with_main_line(self, ply: int, variation: int = 1) -> Record:
        """The record in which one of the variations at `ply`, counted from 1, is the main line.

        The moves that it replaces become the first variation there. All notes stay, and so do the tags.
        """
        if not 1 <= operator.index(variation) <= len(self._ply(ply).variations):
            raise AbandekitError(f"ply {ply} has no variation {variation}")
        line = promoted(Variation(self.plies, self.comment), ply - 1, variation - 1)
        if any(step.move.kind == "null" for step in line.plies):
            raise AbandekitError("a line with a null move cannot be the main line")
        return self._with(plies=line.plies, comment=line.comment)

    def without(self, *kinds: str) -> Record:
        """The record without its `comments`, `variations` or `marks`, which include the glyphs.

        A comment that followed a variation is no part of it, and joins that of its move.
        """
        gone = {choice("what can be stripped", kind, "comments", "variations", "marks") for kind in kinds}
        line = _stripped(Variation(self.plies, self.comment), gone)
        return self._with(plies=line.plies, comment=line.comment)

    def _ply(self, number: int) -> Ply:
        if not 1 <= operator.index(number) <= len(self.plies):
            has = counted(len(self.plies), "ply", "plies")
            raise AbandekitError(f"there is no ply {number}: the record has {has}, counted from 1")
        return self.plies[number - 1]

    def _with_ply(self, number: int, **fields: Any) -> Record:
        ply = replace(self._ply(number), **fields)
        return self._with(plies=(*self.plies[: number - 1], ply, *self.plies[number:]))

    def _with(self, **fields: Any) -> Record:
        """A copy that shares no dictionary with this record."""
        fields.setdefault("tags", dict(self.tags))
        fields.setdefault("closing", dict(self.closing))
        return replace(self, **fields)


def _stripped(line: Variation, gone: set[str]) -> Variation:
    plies = [
        Ply(
            ply.move,
            "" if "marks" in gone else ply.mark,
            "" if "comments" in gone else whole_comment(ply) if "variations" in gone else ply.comment,
            () if "variations" in gone else tuple(_stripped(inner, gone) for inner in ply.variations),
            () if "marks" in gone else ply.glyphs,
        )
        for ply in line.plies
    ]
    return Variation(tuple(plies)) if "comments" in gone else replace(line, plies=tuple(plies))


def whole_comment(ply: Ply) -> str:
    """All that is said of a ply, before and after its variations."""
    return " ".join(filter(None, [ply.comment, *(line.comment_after for line in ply.variations)]))


def without_variation(ply: Ply, index: int) -> Ply:
    """The comment that followed the variation joins the one before it."""
    lines = list(ply.variations)
    orphan = lines.pop(index).comment_after
    if not index:
        return replace(ply, comment=f"{ply.comment} {orphan}".strip(), variations=tuple(lines))
    before = lines[index - 1]
    lines[index - 1] = replace(before, comment_after=f"{before.comment_after} {orphan}".strip())
    return replace(ply, variations=tuple(lines))


def with_last_words(line: Variation, words: str) -> Variation:
    """The line with more words in the comment of its last ply or, if it has none, in its own."""
    if not words:
        return line
    if not line.plies:
        return replace(line, comment=f"{line.comment} {words}".strip())
    *earlier, last = line.plies
    return replace(line, plies=(*earlier, replace(last, comment=f"{last.comment} {words}".strip())))


def promoted(line: Variation, index: int, number: int) -> Variation:
    """The line in which a variation of the ply at `index` has changed places with the rest of the line."""
    old = line.plies[index]
    others = [replace(other, comment_after="") for other in old.variations]
    chosen = others.pop(number)
    if not chosen.plies:
        raise AbandekitError("this variation has no moves")
    former = Variation((replace(old, comment=whole_comment(old), variations=()), *line.plies[index + 1 :]))
    first, *later = chosen.plies
    before = with_last_words(replace(line, plies=line.plies[:index]), chosen.comment)
    first = replace(first, variations=(former, *others, *first.variations))
    return replace(before, plies=(*before.plies, first, *later))


def _moves_in(text: str) -> list[str]:
    tokens = [token for token in tokens_in(text) if token.type != "NUMBER"]
    for token in tokens:
        if token.type not in MOVES | UNREADABLE:
            raise AbandekitError(
                f"{quoted(token.text)} is not a move; text with notes or a result is for parse"
            )
    return [token.text for token in tokens]


def _plies_of(
    moves: Iterable[Move | str] | str, tags: Mapping[str, str], in_variation: bool = False
) -> tuple[Ply, ...]:
    if isinstance(moves, str):
        moves = _moves_in(moves)
    dialect = variant_of(tags).rules.dialect
    parse = parse_variation_move if in_variation else parse_move
    return tuple(Ply(parse(move, dialect) if isinstance(move, str) else move) for move in moves)


def open_problems(record: Record) -> list[Problem]:
    """The faults of reading, without those about an unreadable move that has since been replaced."""

    def is_open(problem: Problem) -> bool:
        if problem.move is None:
            return True
        plies = record.plies[problem.ply - 1 : problem.ply] if problem.ply else all_plies(record.plies)
        return any(ply.move.kind == "unreadable" and ply.move.text == problem.move for ply in plies)

    return list(filter(is_open, record.problems))


def lost_text(record: Record) -> list[Problem]:
    """The errors of reading by which the record lacks something. An unreadable move is kept as written."""
    return [problem for problem in record.reading_errors if problem.move is None]


def all_plies(plies: tuple[Ply, ...]) -> Iterator[Ply]:
    """The plies of a line and of all its variations."""
    for ply in plies:
        yield ply
        for variation in ply.variations:
            yield from all_plies(variation.plies)


def each_record(records: Record | Iterable[Record]) -> Iterator[Record]:
    """One record or several, as every function of the interface takes them."""
    if isinstance(records, str | os.PathLike):
        raise AbandekitError("this takes records, not a path or text; get them with read or parse")
    return iter([records] if isinstance(records, Record) else records)


def record_from(subject: Record | Position) -> Record:
    """A position as a record that starts there."""
    if isinstance(subject, Position):
        return Record({"Game": subject.game, "Board": subject.board, "Position": str(subject)})
    return subject


def broken_record(message: str, location: Location, hint: str = "") -> Record:
    """What stands for a game of which nothing could be read."""
    problem = Problem("syntax", message, location, hint=hint)
    return Record(problems=(problem,), origin=Origin(FixedPlace(location)))


def pairing(record: Record) -> str:
    """The players as `Club B vs Club A`, White first, or '' if the record names nobody."""
    white, black = record.tags.get("White"), record.tags.get("Black")
    return Phrase("{white} vs {black}", white=white or "?", black=black or "?") if white or black else ""


def game_name(record: Record) -> str:
    """What a message calls a game: `round1.agn, game 3 (Club B vs Club A)`, or the players alone."""
    origin, players = record.origin, pairing(record)
    if not origin.file:
        return players or "a game without names"
    return f"{origin.file}, game {origin.index}" + (f" ({players})" if players else "")


def command_for(record: Record, name: str, *options: str) -> str:
    """A command of ours for this very game."""
    origin = record.origin
    file, number = (origin.file, str(origin.index)) if origin.file else ("FILE", "N")
    return command_line(name, file, "--game", number, *options)


def contents_of(record: Record) -> tuple[dict[str, str], tuple[Ply, ...], str, dict[str, str]]:
    """What a record says, in a form that later changes to it do not reach."""
    return dict(record.tags), record.plies, record.comment, dict(record.closing)
