"""The plain road from one game's text to its record. It reads anything, and names every fault."""

from typing import NamedTuple

from abandekit.formats.agn.columns import check_header, in_playing_order, is_table
from abandekit.formats.agn.lexer import lex
from abandekit.formats.agn.shortcut import plain_plies
from abandekit.formats.agn.syntax import (
    Faults,
    Locate,
    WrittenGame,
    WrittenLine,
    WrittenPly,
    parse_game,
    unreadable_move,
)
from abandekit.formats.agn.tags import read_tags
from abandekit.notation.moves import NULL, Move, unreadable
from abandekit.notation.prose import hidden_fact, is_title
from abandekit.notation.tokens import MOVES, PROSE, Token, number_of, tokens_in, unescape
from abandekit.records.record import MARKS, Ply, Record, Variation
from abandekit.records.tags import Defaults, Pairs
from abandekit.rules.numbering import first_slot
from abandekit.support.wording import Message, abridged, quoted

_MARK_GLYPHS = {mark: f"${number}" for number, mark in enumerate(MARKS, 1)}
_GLYPH_MARKS = {glyph: mark for mark, glyph in _MARK_GLYPHS.items()}


class Scheme(NamedTuple):
    """A way to number moves: number n begins at the ply with index `origin + step * n`."""

    step: int
    origin: int


RULEBOOK = Scheme(2, -1)
BLACK_FIRST = Scheme(2, -2)
# These two number the first ply, as `1... d4 2. d5 e4` and `1. d4 2. d5 3. e4`.
_AS_IN_CHESS = Scheme(2, -3)
_EVERY_PLY = Scheme(1, -1)


class Misnumbered(NamedTuple):
    message: str
    # Such a number, with no move after it, is an empty row of a form.
    is_next: bool


class NumberCheck:
    """The schemes that fit a line's numbers so far. None are known before the first number.

    `first_index` is that of the line's first ply. A game from a position may start at any number.
    """

    def __init__(self, first_index: int, schemes: list[Scheme], any_start: bool) -> None:
        self.first_index = first_index
        self.schemes = schemes
        self.any_start = any_start

    def for_variation(self, index: int) -> "NumberCheck":
        return NumberCheck(index, self.schemes, self.any_start)

    def see(self, token: Token, index: int) -> Misnumbered | None:
        """Take a number that stands before the ply at `index`. Returns what is wrong with it."""
        number = number_of(token)
        if number is None:
            return None
        resumes = token.resumes
        may_stand_inside_a_move = resumes or index == self.first_index
        schemes = self.schemes or [RULEBOOK, BLACK_FIRST, *([] if index else [_AS_IN_CHESS, _EVERY_PLY])]
        fitting = []
        for scheme in schemes:
            due, plies_in = divmod(index - scheme.origin, scheme.step)
            if due == number and (may_stand_inside_a_move or not plies_in):
                fitting.append(scheme)
        is_excused = self.any_start and not self.schemes
        # After a wrong number, the next ones are counted from it, so that one slip is one warning.
        self.schemes = fitting or [Scheme(2, index - 2 * number - (1 if resumes else 0))]
        if fitting or is_excused:
            return None
        due, plies_in = divmod(index - schemes[0].origin, schemes[0].step)
        message = Message("move number {number} stands where {due} is due", number=number, due=due)
        if plies_in and not resumes and number in (due, due + 1):
            code = (
                "move number {number} comes after one ply of move {due}: a number or a move may be doubled"
                if number == due
                else "move number {number} comes after one ply of move {due}: a move may be missing"
            )
            message = Message(code, number=number, due=due)
        return Misnumbered(message, number == due + 1)


class Context(NamedTuple):
    """What a game's text is read with. `tags` come from outside it, as from the other cells of a row."""

    defaults: Defaults
    tags: Pairs = ()
    # In a scoresheet's columns of moves, words are no greeting.
    allows_words: bool = True


def _tokens(text: str, allows_words: bool) -> list[Token]:
    tokens = list(lex(text))
    if allows_words:
        return tokens
    return [token._replace(type="STRAY") if token.type in PROSE else token for token in tokens]


def written_game(text: str, allows_words: bool) -> WrittenGame:
    """The parts of the game, with their spans."""
    return parse_game(in_playing_order(_tokens(text, allows_words)), Faults())


def build(text: str, context: Context, locate: Locate) -> Record:
    tokens = _tokens(text, context.allows_words)
    faults = Faults()
    game = parse_game(in_playing_order(tokens), faults)
    tags, closing = read_tags(game, context.tags, context.defaults, faults)
    headers = [token for token in game.head if token.type == "HEADER"]
    if headers and "Position" not in tags:
        check_header(headers[-1], tokens, faults)
    has_tags = context.tags or any(token.type in ("TAG", "LABELS") for token in tokens)
    _account_for_words(game, tokens, bool(has_tags or game.line.plies), faults)
    if tags.get("Position"):
        _keep_first_number(game.line, tags, faults)
    builder = _LineBuilder(text, tags, faults)
    plies, comment = builder.read(game.line, NumberCheck(0, [], "Position" in tags), is_main=True)
    return Record(tags, plies, comment, closing, faults.problems(locate))


def _keep_first_number(line: WrittenLine, tags: dict[str, str], faults: Faults) -> None:
    """A game from a position may begin at any number. A tag holds it, so that every format keeps it."""
    numbers = ((index, token) for index, ply in enumerate(line.plies) for token in ply.numbers)
    index, token = next(numbers, (0, None))
    number = number_of(token) if token else None
    # A plain `1.` only says that the counting starts here.
    if not token or not number or (number == 1 and not token.resumes):
        return
    slot = first_slot(tags)
    due = (slot + index) // 2
    first = slot // 2 + number - due
    if number != due and "FirstMove" in tags:
        code = "move number {number} stands where {due} is due by the tag FirstMove"
        faults.warn(token, "move-number", Message(code, number=number, due=due))
    elif number != due and first > 0:
        tags["FirstMove"] = str(first)


def _account_for_words(game: WrittenGame, tokens: list[Token], is_game: bool, faults: Faults) -> None:
    """Report the words round a game: as a warning, or an error if they may hide a move. Titles pass."""
    lines = [token for token in game.head + game.tail if token.type in PROSE]
    titles = _titles(game.head) if lines and is_table(tokens) else set()
    ignored = []
    for line in lines:
        if fact := hidden_fact(line.text, is_title=line in titles):
            hint = "put moves and results into the game, and remarks into {braces}"
            message = Message("these words hold {fact}: {text:quoted}", fact=fact, text=line.text)
            faults.error(line, message, hint=hint)
        elif not is_game:
            code = "cannot read {text:quoted}"
            faults.error(line, Message(code, text=line.text), hint="there is no game with these words")
        elif line not in titles:
            ignored.append(line)
    if ignored:
        shown = abridged([quoted(line.text.partition("\n")[0]) for line in ignored], most=3)
        hint = "to keep them, put them into {braces}"
        code = "these words are no part of the game: {shown}"
        faults.warn(ignored[0], "ignored-text", Message(code, shown=shown), hint)


def _titles(head: list[Token]) -> set[Token]:
    """The lines above a table's header that are titles, and not sentences."""
    header = next((index for index, token in enumerate(head) if token.type == "HEADER"), len(head))
    return {token for token in head[:header] if token.type == "WORDS" and is_title(token.text)}


class _LineBuilder:
    def __init__(self, text: str, tags: dict[str, str], faults: Faults) -> None:
        self.known = plain_plies(tags)
        self.faults = faults
        self.is_quoted_mail = text.lstrip().startswith(">")
        self.last_unreadable: Token | None = None

    def read(self, line: WrittenLine, numbers: NumberCheck, is_main: bool) -> tuple[tuple[Ply, ...], str]:
        """The plies, and the comment before them."""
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

    def _variation(self, line: WrittenLine, numbers: NumberCheck) -> Variation:
        plies, comment = self.read(line, numbers, is_main=False)
        return Variation(plies, comment, self._comment(line.comments_after))

    def _check_numbers(
        self, tokens: list[Token], numbers: NumberCheck, index: int, ply: int | None, has_move: bool
    ) -> None:
        for token in tokens:
            fault = numbers.see(token, index)
            if not fault or (fault.is_next and not has_move):
                continue
            if token.text.isdigit() and not (token.begins_line and has_move):
                code = "cannot read {text:quoted}: it is neither a move nor the move number due"
                self.faults.error(token, Message(code, text=token.text))
            else:
                self.faults.warn(token, "move-number", fault.message, ply=ply)

    def _move(self, token: Token, ply: int | None) -> Move:
        """The move of a token. Text that is none takes a ply's place, for repair; words in a row are one fault."""
        if token.type == "NULL":
            return NULL
        if token.type in MOVES and (move := self.known.read(token.text).move).kind != "unreadable":
            return move
        previous, self.last_unreadable = self.last_unreadable, token
        if token.type == "OPEN_COMMENT":
            hint = "end it with }, and write a brace inside it as \\{"
            self.faults.error(token._replace(end=token.start + 1), "this comment is never closed", hint=hint)
        elif token.text == "?" or not previous or not 0 <= token.start - previous.end <= 1:
            self.faults.add(token, unreadable_move(token.text.strip(), ply))
        return unreadable(token.text.strip())

    def _comment(self, tokens: list[Token]) -> str:
        """The text of the comments in one place, as one."""
        for token in tokens:
            if token.type in ("LINE_COMMENT", "PERCENT_LINE") and _looks_like_moves(token.text[1:]):
                message = Message(
                    "{sign} makes a comment of the rest of the line, which looks like moves",
                    sign=token.text[0],
                )
                code = "if they were played, remove the {sign}"
                self.faults.warn(token, "moves-in-comment", message, Message(code, sign=token.text[0]))
        texts = map(comment_text, tokens)
        if self.is_quoted_mail:
            texts = map(_unquoted, texts)
        return " ".join(filter(None, texts))


def comment_text(token: Token) -> str:
    if token.type == "COMMENT":
        return unescape(token.text[1:-1].strip())
    return token.text if token.type == "CLOCK" else token.text[1:].strip()


def _unquoted(comment: str) -> str:
    first, *others = comment.split("\n")
    return "\n".join([first, *(line.lstrip("> ") for line in others)])


def _looks_like_moves(comment: str) -> bool:
    """Whether a comment is nothing but moves, or ends as a game does, as when a line end was lost."""
    kinds = [token.type for token in tokens_in(comment.replace(";", " "))]
    moves, words = sum(kind in MOVES for kind in kinds), kinds.count("WORD")
    is_only_moves = set(kinds) <= MOVES | {"NUMBER", "MARK", "RESULT"}
    return moves > 0 and (
        is_only_moves or (moves > words + 1 and kinds[-1] == "RESULT") or moves > 8 * words > 0
    )


def _annotations(ply: WrittenPly) -> tuple[str, tuple[str, ...]]:
    """The first mark, which may be written `$1` to `$6`, and all the other signs as glyphs."""
    mark, glyphs = "", []
    for token in ply.signs:
        glyph = _MARK_GLYPHS.get(token.text, token.text.replace("−", "-"))
        if glyph in _GLYPH_MARKS and not mark:
            mark = _GLYPH_MARKS[glyph]
        else:
            glyphs.append(glyph)
    return mark, tuple(glyphs)
