"""Reading AGN: whole files in batches, and move text that stands inside another format."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from abandekit import limits
from abandekit.errors import ReadError
from abandekit.formats.agn import shortcut
from abandekit.formats.agn.boundaries import end_of_game
from abandekit.formats.agn.builder import Context, build, written_game
from abandekit.formats.agn.faults import Locate
from abandekit.formats.agn.head import ending_claims, head_tags
from abandekit.formats.agn.lexer import lex
from abandekit.formats.agn.written import Span, WrittenGame
from abandekit.formats.source import BATCH_SIZE, Batch, Source
from abandekit.notation.tokens import COMMENTS
from abandekit.origin import Target
from abandekit.problem import Location, Passage, Problem
from abandekit.record import Record
from abandekit.tags import Defaults


class _GameText(NamedTuple):
    passage: Passage
    # Whether the short cut has taken it.
    is_clean: bool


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


def _extent(text: str, start: int) -> tuple[int, bool]:
    """Where the game at `start` ends, and whether it is clean. Twice a game's limit is enough to tell."""
    stop = min(len(text), start + 2 * limits.GAME.most)
    clean_end = shortcut.end_of_clean_game(text, start, stop)
    end = clean_end or end_of_game(text, start, stop)
    limits.check_game_text(text, start, end)
    return end, bool(clean_end)


def _game_texts(source: Source) -> Iterator[_GameText]:
    reach = 2 * limits.GAME.most
    blocks = source.blocks(reach)
    text, start, line, column = "", 0, 1, 1
    while True:
        # With as much text ahead whatever the blocks are, they cannot change where games part.
        while len(text) - start < reach and (block := next(blocks, "")):
            text, start = text[start:] + block, 0
        if start == len(text):
            return
        end, is_clean = _extent(text, start)
        game = text[start:end]
        yield _GameText(Passage(game, 0, line, column), is_clean)
        line_ends = game.count("\n")
        column = len(game) - game.rfind("\n") if line_ends else column + len(game)
        start, line = end, line + line_ends


def batches(source: Source) -> Iterator[Batch]:
    games: list[_GameText] = []
    size = 0

    def batch() -> Batch:
        return Batch(partial(_read_games, games, source.options.defaults), size)

    try:
        for game in _game_texts(source):
            games.append(game)
            size += len(game.passage.text)
            if size >= BATCH_SIZE:
                yield batch()
                games, size = [], 0
    except ReadError:
        # The games before the fault are read, wherever their batch would have ended.
        yield batch()
        raise
    yield batch()


def _read_games(games: list[_GameText], defaults: Defaults) -> Iterator[Record]:
    context = Context(defaults)
    for passage, is_clean in games:
        text, locate = passage.text, passage.locate
        if is_clean or any(token.type not in COMMENTS | {"HEADER"} for token in lex(text)):
            record = _read_game(text, is_clean, context, locate)
            record.origin.place = TextPlace(text, locate)
            yield record


def _read_game(text: str, is_clean: bool, context: Context, locate: Locate) -> Record:
    record = shortcut.read_clean_game(text, context.tags, context.defaults) if is_clean else None
    return record or build(text, context, locate)


def read_moves(text: str, context: Context, locate: Locate) -> tuple[Record, TextPlace]:
    """The one game in a string or in cells, and its place in that text."""
    end, is_clean = _extent(text, 0)
    record = _read_game(text[:end], is_clean, context, locate)
    if end < len(text):
        problem = Problem("syntax", "another game begins here, where only one can stand", locate(end, 1))
        record.problems = (*record.problems, problem)
    return record, TextPlace(text[:end], locate, context.allows_words)
