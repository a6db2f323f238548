"""The entry points for reading AGN.

`batches` reads a whole file. `read_moves` reads the move text that a JSON string, a YAML string or a spreadsheet's
cells contain. Both try the fast path on each game first, and use the full parser if the fast path declines.

Start with `batches`. A *batch* is a run of whole games that one process can read by itself. A *span* is the start and
the end of a piece of text, as offsets. `TextPlace`, which comes first, matters only for locating a problem or an edit.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from abandekit.formats.agn.boundaries import end_of_game
from abandekit.formats.agn.builder import ReadingContext, build_record, written_game
from abandekit.formats.agn.fast_path import clean_record, read_clean_game
from abandekit.formats.agn.lexer import lex
from abandekit.formats.agn.syntax import LocateSpan, Span, WrittenGame
from abandekit.formats.agn.tags import ending_claims, head_tags
from abandekit.formats.source import BATCH_SIZE, Batch, ReadItem, Source, TagFilter, UnwantedGames
from abandekit.notation.grammar import terminal
from abandekit.notation.tokens import COMMENTS
from abandekit.records.origin import Origin, Target
from abandekit.records.problem import Location, Passage, Problem
from abandekit.records.record import Record
from abandekit.records.tags import Defaults
from abandekit.support import limits
from abandekit.support.errors import ReadError


@dataclass(slots=True)
class TextPlace:
    """The text from which a record was read, kept so that a ply or a tag can be found in it later.

    Most records never need this, so the text is parsed for its spans only when a problem or an edit first asks for
    one. `locate_span` converts an offset and a length in `text` to a location in the file. `allows_prose` says
    whether lines of ordinary text may surround the game, as they may in a file but not in a cell.
    """

    text: str
    locate_span: LocateSpan
    allows_prose: bool = True
    _written: WrittenGame | None = field(default=None, repr=False)

    @property
    def written(self) -> WrittenGame:
        self._written = self._written or written_game(self.text, self.allows_prose)
        return self._written

    def span(self, target: Target) -> Span | None:
        """Return the span of a ply's move or of a tag, or None if the text does not contain it.

        If a tag is also stated below the moves, as the result usually is, return the span below the moves.
        """
        if isinstance(target, str):
            tags = [*ending_claims(self.written), *reversed(head_tags(self.written))]
            return next((tag.span for tag in tags if tag.name == target), None)
        if target is None:
            return None
        try:
            ply = self.written.line.plies[target[0]]
            for variation, index in zip(target[1::2], target[2::2], strict=True):
                ply = ply.variations[variation].plies[index]
        except IndexError:
            return None
        return Span(ply.move.start, ply.move.end)

    def locate(self, target: Target) -> Location:
        """Return the location of a ply or a tag in the file. If it is not found, return the start of the game."""
        if span := self.span(target):
            return self.locate_span(span.start, span.end - span.start)
        return self.locate_span(len(self.text) - len(self.text.lstrip()), 1)


def _extents(text: str, start: int, stop: int) -> Iterator[tuple[int, int | None]]:
    """Yield a pair for each game that begins between the offsets `start` and `stop`.

    The first value is the offset at which the game ends. The second value is the length of the game's tags if the
    game looks clean enough for the fast path, and None otherwise. Raise ReadError if a game exceeds the size limit.
    """
    match_clean_game, most = terminal("CLEAN_GAME", "fast_path").match, limits.GAME.most
    while start < stop:
        # To find the end of a game of the largest allowed size, it is enough to look twice that far.
        clean = match_clean_game(text, start, start + 2 * most)
        # The limit counts bytes, and a character takes at most four bytes.
        if clean and 4 * ((end := clean.end()) - start) <= most:
            yield end, clean.end(1) - start
        else:
            end = end_of_game(text, start, min(len(text), start + 2 * most))
            limits.check_game_text(text, start, end)
            yield end, None
        start = end


def batches(source: Source) -> Iterator[Batch]:
    """Split a file into batches of whole games.

    If a game exceeds a limit, yield all the games before it and then raise ReadError.
    """
    reach = BATCH_SIZE + 2 * limits.GAME.most
    blocks, rest = source.blocks(reach), Passage("")
    while True:
        # Always keep at least `reach` characters ahead. Then the size of the blocks in which the file is decoded
        # cannot affect where a game is found to end.
        while len(rest.text) - rest.start < reach and (block := next(blocks, "")):
            rest = rest._replace(text=rest.text[rest.start :] + block, start=0)
        extents, read_error = [], None
        try:
            for extent in _extents(rest.text, rest.start, min(len(rest.text), rest.start + BATCH_SIZE)):
                extents.append(extent)
        except ReadError as error:
            read_error = error
        size = extents[-1][0] - rest.start if extents else 0
        read_batch = partial(_read_games, rest.excerpt(size), rest.start, extents, source.options.defaults)
        yield Batch(read_batch, size, takes_filter=True)
        if read_error:
            raise read_error
        if not size:
            return
        rest = rest.moved_to(rest.start + size)


def _read_games(
    passage: Passage,
    offset: int,
    extents: list[tuple[int, int | None]],
    defaults: Defaults,
    wanted: TagFilter | None = None,
) -> Iterator[ReadItem]:
    """Yield the records of one batch.

    `extents` comes from `_extents`. Its offsets refer to a longer text, in which the batch began at `offset`.
    """
    whole, start, line, column = passage
    # The offset that `line` and `column` refer to. Lines are counted only when a record is built.
    counted = start
    unwanted = 0
    for end, moves_start in extents:
        end -= offset
        text = whole[start:end]
        clean = moves_start is not None and read_clean_game(text, moves_start, (), defaults)
        if clean and wanted and not wanted(clean[0]):
            unwanted += 1
        else:
            if unwanted:
                yield UnwantedGames(unwanted)
                unwanted = 0
            # This repeats Passage.moved_to, because a call and a new Passage for each game would slow down reading.
            line_ends = whole.count("\n", counted, start)
            line += line_ends
            column = start - whole.rfind("\n", counted, start) if line_ends else column + start - counted
            game, counted = Passage(text, 0, line, column), start
            if clean:
                yield clean_record(*clean, Origin(TextPlace(text, game.locate)))
            else:
                yield from _read_with_full_parser(game, defaults, moves_start is None)
        start = end
    if unwanted:
        yield UnwantedGames(unwanted)


def _read_with_full_parser(passage: Passage, defaults: Defaults, is_one_game: bool) -> Iterator[Record]:
    """Yield the records that the full parser finds in a passage.

    `is_one_game` is false for text that the fast path has declined. Such text looked like one game, but may turn
    out to be several. Text that has only comments or a table's header gives no record.
    """
    whole = passage.text
    while passage.start < len(whole):
        end = len(whole) if is_one_game else end_of_game(whole, passage.start, len(whole))
        game = passage.excerpt(end - passage.start)
        if any(token.type not in COMMENTS | {"HEADER"} for token in lex(game.text)):
            record = build_record(game.text, ReadingContext(defaults), game.locate)
            record.origin = Origin(TextPlace(game.text, game.locate))
            yield record
        passage = passage.moved_to(end)


def read_moves(text: str, context: ReadingContext, locate: LocateSpan) -> tuple[Record, TextPlace]:
    """Read one game from move text that is part of another format, and return its record and its `TextPlace`.

    If the text contains a second game, the record gets a problem that says so.
    """
    end, moves_start = next(_extents(text, 0, 1))
    record = None
    if moves_start is not None:
        if clean := read_clean_game(text[:end], moves_start, context.tags, context.defaults):
            record = clean_record(*clean, Origin())
        else:
            end = end_of_game(text, 0, len(text))
    record = record or build_record(text[:end], context, locate)
    if end < len(text):
        message = "another game begins here, but only one game is allowed in this place"
        problem = Problem("syntax", message, locate(end, 1), hint="give each game a separate row or entry")
        record.problems = (*record.problems, problem)
    return record, TextPlace(text[:end], locate, context.allows_prose)
