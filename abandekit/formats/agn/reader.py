"""Reading AGN: whole files in batches, and move text that stands inside another format."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from abandekit.formats.agn.boundaries import end_of_game
from abandekit.formats.agn.builder import Context, build, written_game
from abandekit.formats.agn.lexer import lex
from abandekit.formats.agn.shortcut import read_clean_game
from abandekit.formats.agn.syntax import Locate, Span, WrittenGame
from abandekit.formats.agn.tags import ending_claims, head_tags
from abandekit.formats.source import BATCH_SIZE, Batch, Source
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
    """A game's own text. Its spans are worked out when a problem or an edit first asks for one."""

    text: str
    locate_span: Locate
    allows_words: bool = True
    _written: WrittenGame | None = field(default=None, repr=False)

    @property
    def written(self) -> WrittenGame:
        self._written = self._written or written_game(self.text, self.allows_words)
        return self._written

    def span(self, target: Target) -> Span | None:
        """Where a ply's move or a tag stands. For a tag, what the ending says comes first."""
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
        if span := self.span(target):
            return self.locate_span(span.start, span.end - span.start)
        return self.locate_span(len(self.text) - len(self.text.lstrip()), 1)


def _extents(text: str, start: int, stop: int) -> Iterator[tuple[int, int | None]]:
    """The end of each game that begins from `start` to `stop`. For one that seems clean, also its tags' length."""
    take_clean_game, most = terminal("CLEAN_GAME", "shortcut").match, limits.GAME.most
    while start < stop:
        # Twice a game's limit is enough to tell where it ends.
        clean = take_clean_game(text, start, start + 2 * most)
        # No character has more than four bytes.
        if clean and 4 * ((end := clean.end()) - start) <= most:
            yield end, clean.end(1) - start
        else:
            end = end_of_game(text, start, min(len(text), start + 2 * most))
            limits.check_game_text(text, start, end)
            yield end, None
        start = end


def batches(source: Source) -> Iterator[Batch]:
    """Cut a file into batches of whole games. Those before a fault are read, wherever their batch would end."""
    reach = BATCH_SIZE + 2 * limits.GAME.most
    blocks, rest = source.blocks(reach), Passage("")
    while True:
        # With as much text ahead whatever the blocks are, they cannot change where games part.
        while len(rest.text) - rest.start < reach and (block := next(blocks, "")):
            rest = rest._replace(text=rest.text[rest.start :] + block, start=0)
        extents, fault = [], None
        try:
            for extent in _extents(rest.text, rest.start, min(len(rest.text), rest.start + BATCH_SIZE)):
                extents.append(extent)
        except ReadError as error:
            fault = error
        size = extents[-1][0] - rest.start if extents else 0
        yield Batch(
            partial(_read_games, rest.excerpt(size), rest.start, extents, source.options.defaults), size
        )
        if fault:
            raise fault
        if not size:
            return
        rest = rest.moved_to(rest.start + size)


def _read_games(
    passage: Passage, offset: int, extents: list[tuple[int, int | None]], defaults: Defaults
) -> Iterator[Record]:
    """The games of a batch. Its `extents` count from `offset` before its text."""
    whole, start, line, column = passage
    for end, moves_start in extents:
        text, start = whole[start : end - offset], end - offset
        origin = Origin(TextPlace(text, Passage(text, 0, line, column).locate))
        if moves_start is not None and (record := read_clean_game(text, moves_start, (), defaults, origin)):
            yield record
        else:
            yield from _by_the_plain_road(Passage(text, 0, line, column), defaults, moves_start is None)
        line_ends = text.count("\n")
        line, column = line + line_ends, len(text) - text.rfind("\n") if line_ends else column + len(text)


def _by_the_plain_road(passage: Passage, defaults: Defaults, is_one_game: bool) -> Iterator[Record]:
    """The games in a text. What only seemed to be one clean game may be several."""
    whole = passage.text
    while passage.start < len(whole):
        end = len(whole) if is_one_game else end_of_game(whole, passage.start, len(whole))
        game = passage.excerpt(end - passage.start)
        if any(token.type not in COMMENTS | {"HEADER"} for token in lex(game.text)):
            record = build(game.text, Context(defaults), game.locate)
            record.origin = Origin(TextPlace(game.text, game.locate))
            yield record
        passage = passage.moved_to(end)


def read_moves(text: str, context: Context, locate: Locate) -> tuple[Record, TextPlace]:
    """The one game in a string or in cells, and its place in that text."""
    end, moves_start = next(_extents(text, 0, 1))
    record = None
    if moves_start is not None:
        record = read_clean_game(text[:end], moves_start, context.tags, context.defaults, Origin())
        end = end if record else end_of_game(text, 0, len(text))
    record = record or build(text[:end], context, locate)
    if end < len(text):
        problem = Problem("syntax", "another game begins here, where only one can stand", locate(end, 1))
        record.problems = (*record.problems, problem)
    return record, TextPlace(text[:end], locate, context.allows_words)
