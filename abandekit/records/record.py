"""`Record`, a game as it was written down, with its parts `Ply` and `Variation`.

    [White "Club A"]                          Record.tags
    {An early game}                           Record.comment
    d4 1. d5 e4!? {bold} (1... c4 2. c3)      Record.plies

This record has three plies. The third has the move `e4`, the mark `!?`, the comment `bold`, and one Variation
of two plies. The plies that were really played are the main line.

A record may contain illegal moves and wrong results. `abandekit.validation` finds them.
"""

from __future__ import annotations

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
    """One player's turn: a move together with its annotations. Plies are immutable.

    Attributes:
        move: The Move. The constructor also accepts its text, as in `Ply("d4")`.
        mark: A judgement of the move, which is `!`, `?`, `!!`, `??`, `!?`, `?!` or empty.
        comment: The comment that follows the move, without its braces.
        variations: Lines that could have been played instead of this move.
        glyphs: Other symbols that follow the move, such as `±` or PGN's `$14`.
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
            raise AbandekitError(f"a mark must be {listed(MARKS, 'or')}, not {quoted(str(self.mark))}")


def _move_of_any_game(text: str) -> Move:
    """Parse the text that was given to `Ply`.

    A ply does not know which game it belongs to. So `d5xd4` is refused, because that is a capture in Abande but a
    conversion in Abeo.
    """
    move = parse_variation_move(text, ABANDE.dialect._replace(has_doubles=True))
    if move.kind == "capture" and "x" in text.lower():
        raise AbandekitError(
            f"{text!r} means different moves in Abande and Abeo; use Record.from_moves or position.parse_move"
        )
    return move


def _as_plies(plies: Iterable[Any]) -> tuple[Ply, ...]:
    # Python would accept a string here, and silently make a ply of each character.
    if isinstance(plies, str):
        raise AbandekitError("plies must be a list or a tuple; for a string of moves, use Record.from_moves")
    return tuple(ply if isinstance(ply, Ply) else Ply(ply) for ply in plies)


@dataclass(frozen=True, slots=True)
class Variation:
    """A line of moves that could have been played instead of a ply. AGN writes it in round brackets after that ply.

    Attributes:
        plies: The plies of the line. The first one replaces the ply that the variation belongs to.
        comment: The comment before the line's first move.
        comment_after: The comment after the closing bracket. It is about the ply that the variation belongs to.

    In `e4 ({Safer is} c4 2. c3) {but e4 is more fun}`, `comment` is the first comment and `comment_after` is
    the second.
    """

    plies: tuple[Ply, ...]
    comment: str = ""
    comment_after: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "plies", _as_plies(self.plies))


@dataclass(slots=True)
class Record:
    """A game as it was written down, whether or not it is legal.

    Get records from `abandekit.read`, `abandekit.parse` or `Record.from_moves`, and check them with
    `abandekit.validate`. No method changes a record: each edit returns a new record.

    The methods number the plies of the main line from 1, and raise AbandekitError for a ply that the record
    does not have. A ply is one player's turn, so in `d4 1. d5 e4` the move `e4` is ply 3.

    Attributes:
        tags: The facts about the game, such as `{"White": "Club A", "Result": "1-0"}`.
        plies: The main line, as a tuple of Ply objects. `moves` gives the moves alone.
        comment: The comment before the first move.
        closing: A result or a score that is written after the moves and contradicts the Result or Score tag.
            For `[Result "1-0"] d4 0-1` it is `{"Result": "0-1"}`. It is empty for most records.
        problems: The errors and warnings that were found while reading. Illegal moves are not among them.
            `validate` reports both kinds.
        origin: Where the record was read from. `origin.file` is the file's name, and `origin.index` is the
            game's number in that file, from 1.

    Two records are equal if they have the same tags, plies, comment and closing.

    >>> import abandekit
    >>> record = abandekit.Record.from_moves("d4 1. d5", {"White": "Club A"})
    >>> record = record.play("e4").with_mark(3, "!?").with_comment(3, "bold")
    >>> abandekit.dumps(record).splitlines()
    ['[White "Club A"]', '', 'd4 1. d5 e4!? {bold} *']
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
        """Create a record from a list of moves, or from a string such as `d4 1. d5 e4`.

        Illegal and unreadable moves are kept, as they are when a file is read. The tags Game, Board and
        Position choose the game, the board and the starting position.

        Raises AbandekitError if the string contains comments, marks, variations or a result. Use
        `abandekit.parse` for such text.
        """
        standard_tags = cls().with_tags(tags).tags
        return cls(standard_tags, _plies_of(moves, standard_tags))

    @property
    def moves(self) -> list[Move]:
        """The moves of the main line, as a new list. To change the record, use `play` or `with_move`."""
        return MoveList([ply.move for ply in self.plies], variant_of(self.tags).rules.dialect)

    @property
    def reading_errors(self) -> list[Problem]:
        """The errors among `problems`, without the warnings."""
        return [problem for problem in open_problems(self) if problem.severity == "error"]

    def positions(self) -> Iterator[Position]:
        """Yield the starting position, and then the position after each ply of the main line.

        Stops before the first illegal move. Raises AbandekitError if the Game, Board or Position tag cannot
        be used.

        >>> [str(position) for position in Record.from_moves("d4 1. d5").positions()]
        ['black', 'd4:B white', 'd4:B d5:W black']
        """
        return positions_along(start_of(self.tags), self.moves)

    def play(self, move: Move | str) -> Record:
        """Return the record with a legal move added to the end of the main line.

        If the move ends the game, the Result and Score tags are set. Raises IllegalMove if this move is
        illegal, or if the record already contains an illegal move in its main line.
        """
        position, played, is_stopped = advance(start_of(self.tags), self.moves)
        if is_stopped:
            # Play the record's illegal move, in order to raise the IllegalMove that explains it.
            position.play(self.plies[played].move)
        (ply,) = _plies_of([move], self.tags)
        after = position.play(ply.move)
        record = self._with(plies=(*self.plies, ply))
        if after.over:
            return record.with_tags(Result=after.result, Score=after.score)
        # If the Score tag matched the board before this move, keep it up to date.
        if self.tags.get("Score") == str(position.score):
            return record.with_tags(Score=after.score)
        return record

    def with_tags(self, tags: Mapping[str, object] | None = None, /, **named: object) -> Record:
        """Return the record with these tags set. Give them as a dictionary, as keyword arguments, or both.

        Values are converted to strings, and the standard tags get their standard spelling. The value None
        removes a tag.

        >>> Record({"Site": "Hall"}).with_tags(round=2, Result="½-½", Site=None).tags
        {'Round': '2', 'Result': '1/2-1/2'}
        """
        changed = {standard_name(name): value for name, value in {**(tags or {}), **named}.items()}
        pairs = [(name, str(value)) for name, value in {**self.tags, **changed}.items() if value is not None]
        closing = {name: claim for name, claim in self.closing.items() if name not in changed}
        return self._with(tags=standardise(pairs, Defaults())[0], closing=closing)

    def with_move(self, ply: int, move: Move | str) -> Record:
        """Return the record with the move at `ply` replaced. The new move is not checked for legality.

        The ply keeps its annotations and variations, and the later plies are unchanged.
        """
        (new,) = _plies_of([move], self.tags)
        return self._with_ply(ply, move=new.move)

    def with_comment(self, ply: int, comment: str) -> Record:
        """Return the record with the comment after `ply` replaced. Ply 0 means the comment before the first move."""
        return self._with(comment=comment) if ply == 0 else self._with_ply(ply, comment=comment)

    def with_mark(self, ply: int, mark: str) -> Record:
        """Return the record with one of the marks `! ? !! ?? !? ?!` on `ply`. An empty string removes the mark."""
        return self._with_ply(ply, mark=mark)

    def with_variation(self, ply: int, moves: Iterable[Move | str] | str, comment: str = "") -> Record:
        """Return the record with a new variation: a line that could have been played instead of `ply`.

        `moves` is a list, or a string such as `c4 2. c3`, and is not checked for legality. `comment` goes
        before the variation's first move.
        """
        variation = Variation(_plies_of(moves, self.tags, in_variation=True), comment)
        return self._with_ply(ply, variations=(*self._ply(ply).variations, variation))

    def with_main_line(self, ply: int, variation: int = 1) -> Record:
        """Return the record with one of the variations at `ply` promoted to the main line.

        `variation` counts the ply's variations from 1. The rest of the old main line becomes the first
        variation. All annotations and tags are kept. Raises AbandekitError if there is no such variation, or
        if it is empty or contains a null move.

        >>> import abandekit
        >>> (record,) = abandekit.parse("d4 1. d5 e4 (1... c4 2. c3)")
        >>> abandekit.dumps(record.with_main_line(3)).strip()
        'd4 1. d5 c4 (1... e4) 2. c3 *'
        """
        if not 1 <= variation <= len(self._ply(ply).variations):
            raise AbandekitError(f"ply {ply} has no variation {variation}")
        line = promote_variation(Variation(self.plies, self.comment), ply - 1, variation - 1)
        if any(step.move.kind == "null" for step in line.plies):
            raise AbandekitError("a line with a null move cannot be the main line")
        return self._with(plies=line.plies, comment=line.comment)

    def without(self, *kinds: str) -> Record:
        """Return the record without some kinds of annotation, as in `record.without("comments", "marks")`.

        The kinds are `comments`, `variations` and `marks`. Removing the marks also removes glyphs such as
        `±`. When the variations are removed, a comment that followed a variation is appended to the comment
        of the ply that the variation belonged to.
        """
        removed = {choice("what to remove", kind, "comments", "variations", "marks") for kind in kinds}
        line = _stripped(Variation(self.plies, self.comment), removed)
        return self._with(plies=line.plies, comment=line.comment)

    def _ply(self, number: int) -> Ply:
        if not 1 <= number <= len(self.plies):
            has = counted(len(self.plies), "ply", "plies")
            raise AbandekitError(f"there is no ply {number}: the record has {has}, counted from 1")
        return self.plies[number - 1]

    def _with_ply(self, number: int, **fields: Any) -> Record:
        ply = replace(self._ply(number), **fields)
        return self._with(plies=(*self.plies[: number - 1], ply, *self.plies[number:]))

    def _with(self, **fields: Any) -> Record:
        """Return a copy with these fields replaced. The copy shares no dictionary with this record."""
        fields.setdefault("tags", dict(self.tags))
        fields.setdefault("closing", dict(self.closing))
        return replace(self, **fields)


def _stripped(line: Variation, removed: set[str]) -> Variation:
    """Return the line without the kinds of annotation in `removed`, at every depth of its variations."""
    plies = []
    for ply in line.plies:
        if "variations" in removed:
            comment, variations = whole_comment(ply), []
        else:
            comment, variations = ply.comment, [_stripped(inner, removed) for inner in ply.variations]
        mark, glyphs = ("", ()) if "marks" in removed else (ply.mark, ply.glyphs)
        plies.append(Ply(ply.move, mark, "" if "comments" in removed else comment, tuple(variations), glyphs))
    return Variation(tuple(plies)) if "comments" in removed else replace(line, plies=tuple(plies))


def whole_comment(ply: Ply) -> str:
    """Return all the comments about a ply as one string: the ply's comment, and any that follow its variations."""
    return " ".join(filter(None, [ply.comment, *(line.comment_after for line in ply.variations)]))


def without_variation(ply: Ply, index: int) -> Ply:
    """Return the ply without its variation at `index`. A comment after that variation joins the comment before it."""
    lines = list(ply.variations)
    orphan = lines.pop(index).comment_after
    if not index:
        return replace(ply, comment=f"{ply.comment} {orphan}".strip(), variations=tuple(lines))
    before = lines[index - 1]
    lines[index - 1] = replace(before, comment_after=f"{before.comment_after} {orphan}".strip())
    return replace(ply, variations=tuple(lines))


def _with_final_comment(line: Variation, text: str) -> Variation:
    """Append `text` to the comment of the line's last ply, or to the line's opening comment if it has no plies."""
    if not text:
        return line
    if not line.plies:
        return replace(line, comment=f"{line.comment} {text}".strip())
    *earlier, last = line.plies
    return replace(line, plies=(*earlier, replace(last, comment=f"{last.comment} {text}".strip())))


def promote_variation(line: Variation, index: int, number: int) -> Variation:
    """Return the line with variation `number` of the ply at `index` as its continuation. Both count from 0.

    The old continuation becomes the first variation at that ply. Raises AbandekitError if the variation is
    empty.
    """
    old = line.plies[index]
    others = [replace(other, comment_after="") for other in old.variations]
    chosen = others.pop(number)
    if not chosen.plies:
        raise AbandekitError("this variation has no moves")
    former = Variation((replace(old, comment=whole_comment(old), variations=()), *line.plies[index + 1 :]))
    first, *later = chosen.plies
    before = _with_final_comment(replace(line, plies=line.plies[:index]), chosen.comment)
    first = replace(first, variations=(former, *others, *first.variations))
    return replace(before, plies=(*before.plies, first, *later))


def _moves_in(text: str) -> list[str]:
    """Split a string such as `d4 1. d5` into its moves. Raise AbandekitError if it has annotations or a result."""
    tokens = [token for token in tokens_in(text) if token.type != "NUMBER"]
    for token in tokens:
        if token.type not in MOVES | UNREADABLE:
            raise AbandekitError(
                f"{quoted(token.text)} is not a move; read annotations and results with parse"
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
    """Return the record's reading problems that still apply.

    The problem about an unreadable move no longer applies once that move has been replaced.
    """

    def is_open(problem: Problem) -> bool:
        if problem.move is None:
            return True
        plies = record.plies[problem.ply - 1 : problem.ply] if problem.ply else all_plies(record.plies)
        return any(ply.move.kind == "unreadable" and ply.move.text == problem.move for ply in plies)

    return list(filter(is_open, record.problems))


def errors_with_lost_text(record: Record) -> list[Problem]:
    """Return the reading errors that concern text which is missing from the record.

    Writing such a record would lose that text. An unreadable move does not count, because the record keeps it
    as it was written.
    """
    return [problem for problem in record.reading_errors if problem.move is None]


def all_plies(plies: tuple[Ply, ...]) -> Iterator[Ply]:
    """Yield the plies of a line and of all its variations, at any depth."""
    for ply in plies:
        yield ply
        for variation in ply.variations:
            yield from all_plies(variation.plies)


def each_record(records: Record | Iterable[Record]) -> Iterator[Record]:
    """Return an iterator over one record or several. The public functions accept both."""
    # Python would accept a string here, and treat each character as a record.
    if isinstance(records, str):
        raise AbandekitError(
            "this function needs records, not a path or text; get records with read or parse"
        )
    return iter([records] if isinstance(records, Record) else records)


def record_from(subject: Record | Position) -> Record:
    """Return a record unchanged, or convert a position into a record without moves that starts from it."""
    if isinstance(subject, Position):
        return Record({"Game": subject.game, "Board": subject.board, "Position": str(subject)})
    return subject


def broken_record(message: str, location: Location, hint: str = "") -> Record:
    """Return an empty record with one `syntax` error, to represent a game that could not be read at all."""
    problem = Problem("syntax", message, location, hint=hint)
    return Record(problems=(problem,), origin=Origin(FixedPlace(location)))


def players_title(record: Record) -> str:
    """Return the players as `Club B vs Club A`, with White first, or '' if the record names neither player."""
    white, black = record.tags.get("White"), record.tags.get("Black")
    return Phrase("{white} vs {black}", white=white or "?", black=black or "?") if white or black else ""


def game_name(record: Record) -> str:
    """Return the name of a game for a message, such as `round1.agn, game 3 (Club B vs Club A)`.

    A record that was not read from a file is named by its players alone.
    """
    origin, players = record.origin, players_title(record)
    if not origin.file:
        return players or "a game without names"
    return f"{origin.file}, game {origin.index}" + (f" ({players})" if players else "")


def no_such_game(number: int | None, count: int) -> AbandekitError:
    """Return the error for a game's number that is out of range in an input of `count` games."""
    return AbandekitError(
        f"there is no game {number}: the input has {counted(count, 'game')}, counted from 1"
    )


def command_for(record: Record, name: str, *options: str) -> str:
    """Return the command line that runs the command `name` on this game, for a message to suggest."""
    origin = record.origin
    file, number = (origin.file, str(origin.index)) if origin.file else ("FILE", "N")
    return command_line(name, file, "--game", number, *options)


def contents_of(record: Record) -> tuple[dict[str, str], tuple[Ply, ...], str, dict[str, str]]:
    """Return a snapshot of the record's tags, plies, comment and closing, to find out later whether they changed."""
    return dict(record.tags), record.plies, record.comment, dict(record.closing)
