"""The full parser, which turns the text of one game into a record.

`build_record` runs the other modules of this package in order. It then checks the move numbers and the text outside
the game, and makes the plies. It accepts any text, and lists whatever it cannot read in the record's `problems`.
"""

from typing import NamedTuple

from abandekit.formats.agn.columns import check_header, in_playing_order, is_table
from abandekit.formats.agn.fast_path import ply_cache_for
from abandekit.formats.agn.lexer import lex
from abandekit.formats.agn.syntax import (
    LocateSpan,
    ProblemCollector,
    WrittenGame,
    WrittenLine,
    WrittenPly,
    parse_game,
    unreadable_move,
)
from abandekit.formats.agn.tags import read_tags
from abandekit.notation.moves import NULL, Move, unreadable
from abandekit.notation.prose import is_title, mentioned_fact
from abandekit.notation.tokens import MOVES, PROSE, Token, number_of, tokens_in, unescape
from abandekit.records.record import MARKS, Ply, Record, Variation
from abandekit.records.tags import Defaults, Pairs
from abandekit.rules.numbering import first_slot
from abandekit.support.wording import abridged, quoted

_MARK_GLYPHS = {mark: f"${number}" for number, mark in enumerate(MARKS, 1)}
_GLYPH_MARKS = {glyph: mark for mark, glyph in _MARK_GLYPHS.items()}


class Numbering(NamedTuple):
    """A way of numbering moves, in which move number `n` begins at the ply with the index `origin + step * n`."""

    step: int
    origin: int


# The numberings that people use, with the rulebook's first. The last two always number the game's first ply.
_NUMBERINGS = [
    Numbering(2, -1),  # d4 1. d5 e4 2. c3
    Numbering(2, -2),  # 1. d4 d5 2. e4 c3
    Numbering(2, -3),  # 1... d4 2. d5 e4 3. c3
    Numbering(1, -1),  # 1. d4 2. d5 3. e4 4. c3
]


class WrongMoveNumber(NamedTuple):
    """A move number that differs from the expected number."""

    message: str
    # True if the number is one higher than expected. If no move follows, it is only an unused row of a form.
    is_one_too_high: bool


class MoveNumberChecker:
    """Checks the move numbers of the main line or of a variation.

    People number moves in several ways, so the checker keeps a list of the numberings that fit all numbers so far.
    The list is empty until the first number is seen. `first_index` is the index of the line's first ply in the
    game. `any_start` allows any first number, which a game with a Position tag needs.
    """

    def __init__(self, first_index: int, numberings: list[Numbering], any_start: bool) -> None:
        self.first_index = first_index
        self.numberings = numberings
        self.any_start = any_start

    def for_variation(self, index: int) -> "MoveNumberChecker":
        return MoveNumberChecker(index, self.numberings, self.any_start)

    def check(self, token: Token, index: int) -> WrongMoveNumber | None:
        """Check a move number that is written before the ply at `index`. Return None if the number is right."""
        number = number_of(token)
        if number is None:
            return None
        resumes = token.resumes
        may_be_mid_move = resumes or index == self.first_index
        numberings = self.numberings or (_NUMBERINGS if index == 0 else _NUMBERINGS[:2])
        fitting = []
        for numbering in numberings:
            expected, plies_in = divmod(index - numbering.origin, numbering.step)
            if expected == number and (may_be_mid_move or not plies_in):
                fitting.append(numbering)
        is_free_choice = self.any_start and not self.numberings
        # After a wrong number, count on from that number, so that one slip causes only one warning.
        self.numberings = fitting or [Numbering(2, index - 2 * number - (1 if resumes else 0))]
        if fitting or is_free_choice:
            return None
        expected, plies_in = divmod(index - numberings[0].origin, numberings[0].step)
        message = f"the move number is {number}, but {expected} was expected here"
        if plies_in and not resumes and number == expected:
            message = f"move number {number} comes in the middle of that move: something may be written twice"
        elif plies_in and not resumes and number == expected + 1:
            message = f"move number {number} comes before move {expected} is complete: a move may be missing"
        return WrongMoveNumber(message, number == expected + 1)


class ReadingContext(NamedTuple):
    """What the parser needs to know about a game besides its text.

    `defaults` gives the game and board for a record that names none. `tags` are tags from outside the text, such as
    those in the other cells of a spreadsheet row.
    """

    defaults: Defaults
    tags: Pairs = ()
    # Whether a line of prose may come before or after the moves. This is false for the move columns of a scoresheet,
    # where any such text is an unreadable move.
    allows_prose: bool = True


def _tokens(text: str, allows_prose: bool) -> list[Token]:
    tokens = list(lex(text))
    if allows_prose:
        return tokens
    return [token._replace(type="STRAY") if token.type in PROSE else token for token in tokens]


def written_game(text: str, allows_prose: bool) -> WrittenGame:
    """Parse a game's text, and return its tokens grouped into tags, plies and variations. Problems are ignored."""
    return parse_game(in_playing_order(_tokens(text, allows_prose)), ProblemCollector())


def build_record(text: str, context: ReadingContext, locate: LocateSpan) -> Record:
    """Return the record for the text of one game. `locate` gives each problem its place in the file."""
    tokens = _tokens(text, context.allows_prose)
    problems = ProblemCollector()
    game = parse_game(in_playing_order(tokens), problems)
    tags, closing = read_tags(game, context.tags, context.defaults, problems)
    headers = [token for token in game.head if token.type == "HEADER"]
    if headers and "Position" not in tags:
        check_header(headers[-1], tokens, problems)
    has_tags = context.tags or any(token.type in ("TAG", "LABELS") for token in tokens)
    _report_outside_text(game, tokens, bool(has_tags or game.line.plies), problems)
    if tags.get("Position"):
        _keep_first_number(game.line, tags, problems)
    builder = _LineBuilder(text, tags, problems)
    plies, comment = builder.read(game.line, MoveNumberChecker(0, [], "Position" in tags), is_main=True)
    return Record(tags, plies, comment, closing, problems.located(locate))


def _keep_first_number(line: WrittenLine, tags: dict[str, str], problems: ProblemCollector) -> None:
    """Set the tag FirstMove from the first move number of a game that has a Position tag.

    Such a game may begin at any move number. A record does not store move numbers, so FirstMove is needed to keep
    the numbering in every format. If FirstMove exists already and disagrees, report a warning.
    """
    numbers = ((index, token) for index, ply in enumerate(line.plies) for token in ply.numbers)
    index, token = next(numbers, (0, None))
    number = number_of(token) if token else None
    # A plain `1.` is the usual start, and needs no tag.
    if not token or not number or (number == 1 and not token.resumes):
        return
    slot = first_slot(tags)
    expected = (slot + index) // 2
    first = slot // 2 + number - expected
    if number != expected and "FirstMove" in tags:
        message = f"the move number is {number}, but by the tag FirstMove it should be {expected}"
        problems.warn(token, "move-number", message)
    elif number != expected and first > 0:
        tags["FirstMove"] = str(first)


def _report_outside_text(
    game: WrittenGame, tokens: list[Token], is_game: bool, problems: ProblemCollector
) -> None:
    """Report the prose before and after the game.

    Prose is an error if it seems to contain a move or a result, or if there is no game with it (`is_game` is
    false). The title of a table is accepted silently. All other prose is reported in one warning.
    """
    lines = [token for token in game.head + game.tail if token.type in PROSE]
    titles = _titles(game.head) if lines and is_table(tokens) else set()
    ignored = []
    for line in lines:
        if fact := mentioned_fact(line.text, is_title=line in titles):
            hint = "put moves and results into the game, and put remarks into {braces}"
            problems.error(line, f"this text outside the game contains {fact}: {quoted(line.text)}", hint)
        elif not is_game:
            hint = "this text has no tags or moves with it; delete it, or add the game that it belongs to"
            problems.error(line, f"cannot read {quoted(line.text)}", hint)
        elif line not in titles:
            ignored.append(line)
    if ignored:
        shown = abridged([quoted(line.text.partition("\n")[0]) for line in ignored], most=3)
        hint = "to keep the text as a comment, put it into {braces}"
        problems.warn(ignored[0], "ignored-text", f"text outside the game is ignored: {shown}", hint)


def _titles(head: list[Token]) -> set[Token]:
    """Return the lines above a table's header that look like titles rather than sentences."""
    header = next((index for index, token in enumerate(head) if token.type == "HEADER"), len(head))
    return {token for token in head[:header] if token.type == "WORDS" and is_title(token.text)}


class _LineBuilder:
    """Turns the parsed main line and variations into plies, and reports wrong move numbers and unreadable moves."""

    def __init__(self, text: str, tags: dict[str, str], problems: ProblemCollector) -> None:
        self.ply_cache = ply_cache_for(tags)
        self.problems = problems
        self.is_quoted_mail = text.lstrip().startswith(">")
        self.last_unreadable: Token | None = None

    def read(
        self, line: WrittenLine, numbers: MoveNumberChecker, is_main: bool
    ) -> tuple[tuple[Ply, ...], str]:
        """Return the plies of the line, and the comment before its first move."""
        plies = []
        for index, written in enumerate(line.plies, numbers.first_index):
            ply_number = index + 1 if is_main else None
            self._check_numbers(written.numbers, numbers, index, ply_number, has_move=True)
            move = self._move(written.move, ply_number)
            mark, glyphs = _annotations(written)
            variations = tuple(
                self._variation(inner, numbers.for_variation(index)) for inner in written.variations
            )
            plies.append(Ply(move, mark, self._comment(written.comments), variations, glyphs))
        end = numbers.first_index + len(plies)
        self._check_numbers(line.last_numbers, numbers, end, end + 1 if is_main else None, has_move=False)
        return tuple(plies), self._comment(line.comments)

    def _variation(self, line: WrittenLine, numbers: MoveNumberChecker) -> Variation:
        plies, comment = self.read(line, numbers, is_main=False)
        return Variation(plies, comment, self._comment(line.comments_after))

    def _check_numbers(
        self, tokens: list[Token], numbers: MoveNumberChecker, index: int, ply: int | None, has_move: bool
    ) -> None:
        """Report wrong numbers among the tokens that are written before the ply at `index`.

        A wrong number is usually a warning. A bare number such as `7` in the middle of a line is an error, because
        it may be a mistyped move.
        """
        for token in tokens:
            wrong = numbers.check(token, index)
            if not wrong or (wrong.is_one_too_high and not has_move):
                continue
            if token.text.isdigit() and not (token.begins_line and has_move):
                message = f"cannot read {quoted(token.text)}: it is neither a move nor the next move number"
                self.problems.error(token, message, "correct it, or put it into {braces} as a comment")
            else:
                self.problems.warn(token, "move-number", wrong.message, ply=ply)

    def _move(self, token: Token, ply: int | None) -> Move:
        """Return the move that a token spells.

        Text that is not a move is reported, and becomes an unreadable move so that `repair` can replace it later.
        Several unreadable words in a row are reported as one problem.
        """
        if token.type == "NULL":
            return NULL
        if token.type in MOVES and (move := self.ply_cache.read(token.text).move).kind != "unreadable":
            return move
        previous, self.last_unreadable = self.last_unreadable, token
        if token.type == "OPEN_COMMENT":
            hint = "end the comment with }, and write any brace inside it as \\{ or \\}"
            self.problems.error(token._replace(end=token.start + 1), "this comment is never closed", hint)
        elif token.text == "?" or not previous or not 0 <= token.start - previous.end <= 1:
            self.problems.add(token, unreadable_move(token.text.strip(), ply))
        return unreadable(token.text.strip())

    def _comment(self, tokens: list[Token]) -> str:
        """Join consecutive comments into one text. Warn about a `;` or `%` comment that looks like moves."""
        for token in tokens:
            if token.type in ("LINE_COMMENT", "PERCENT_LINE") and _looks_like_moves(token.text[1:]):
                sign = token.text[0]
                message = f"the rest of the line after {sign} is a comment, but it looks like moves"
                hint = f"if these moves were played, remove the {sign}"
                self.problems.warn(token, "moves-in-comment", message, hint)
        texts = map(comment_text, tokens)
        if self.is_quoted_mail:
            texts = map(_without_mail_quotes, texts)
        return " ".join(filter(None, texts))


def comment_text(token: Token) -> str:
    """Return the text of a comment, without its braces or its leading `;` or `%`."""
    if token.type == "COMMENT":
        return unescape(token.text[1:-1].strip())
    return token.text if token.type == "CLOCK" else token.text[1:].strip()


def _without_mail_quotes(comment: str) -> str:
    """Remove the `>` with which a mail program has quoted each further line of a comment."""
    first, *others = comment.split("\n")
    return "\n".join([first, *(line.lstrip("> ") for line in others)])


def _looks_like_moves(comment: str) -> bool:
    """Return whether a comment consists mostly of moves.

    This happens when the line break after a `;` comment is lost, and the comment swallows the moves that follow.
    """
    kinds = [token.type for token in tokens_in(comment.replace(";", " "))]
    moves, words = sum(kind in MOVES for kind in kinds), kinds.count("WORD")
    if not moves:
        return False
    is_only_moves = set(kinds) <= MOVES | {"NUMBER", "MARK", "RESULT"}
    ends_like_a_game = kinds[-1] == "RESULT" and moves > words + 1
    return is_only_moves or ends_like_a_game or moves > 8 * words > 0


def _annotations(ply: WrittenPly) -> tuple[str, tuple[str, ...]]:
    """Return a ply's mark, such as `!?`, and its glyphs, such as `$14` or `±`.

    The glyphs `$1` to `$6` are other spellings of the marks. A ply has only one mark, so further marks become
    glyphs.
    """
    mark, glyphs = "", []
    for token in ply.signs:
        glyph = _MARK_GLYPHS.get(token.text, token.text.replace("−", "-"))
        if glyph in _GLYPH_MARKS and not mark:
            mark = _GLYPH_MARKS[glyph]
        else:
            glyphs.append(glyph)
    return mark, tuple(glyphs)
