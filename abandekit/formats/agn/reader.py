"""Reading AGN: whole files in batches, and move text that stands inside another format."""

import re
from collections.abc import Iterator
from functools import partial

from abandekit import limits
from abandekit.formats.agn.builder import build
from abandekit.formats.agn.faults import Locate
from abandekit.formats.agn.games import split_games
from abandekit.formats.agn.tokens import extent, offset
from abandekit.formats.source import BLOCK, Batch, Defaults, Source
from abandekit.formats.tags import Pairs
from abandekit.problem import Passage, Problem
from abandekit.record import Record

# A result that ends its line, and then a tag or a first move: a boundary unless it lies inside a comment.
_LIKELY_BOUNDARY = re.compile(r'[ \n](?:\*|1-0|0-[01]|1/2-1/2) ?\n++(?=\[\w+ "|\S{2,9} 1\. )')
_CLOSES_A_COMMENT = re.compile(r"(?>(?:[^{}\\]++|\\[\s\S])*)(?:\}|\\?\Z)")


def batches(source: Source) -> Iterator[Batch]:
    rest = Passage("")
    for block in source.blocks():
        rest = rest._replace(text=rest.text + block)
        cut = _last_boundary(rest.text)
        if cut:
            yield Batch(
                partial(read_games, rest._replace(text=rest.text[:cut]), source.options.defaults), cut
            )
            _, _, line, column = rest.moved_to(cut)
            rest = Passage(rest.text[cut:], 0, line, column)
    yield Batch(partial(read_games, rest, source.options.defaults), len(rest.text))


def _last_boundary(text: str) -> int:
    """An offset near the end of `text` at which a game surely begins, or 0 to ask for more text."""
    for match in reversed(list(_LIKELY_BOUNDARY.finditer(text, max(0, len(text) - BLOCK // 32)))):
        cut = match.end()
        line = text[text.rfind("\n", 0, match.start() + 1) + 1 : cut]
        if ";" not in line and not _may_be_in_comment(text, cut):
            return cut
    if len(text) <= limits.GAME.most + BLOCK:
        return 0
    # The text's end may have cut a comment or a table short, so only the lexer's early games are trusted.
    cut = 0
    for tokens in split_games(text):
        if offset(tokens[0]) > limits.GAME.most + BLOCK // 2:
            break
        cut = offset(tokens[0])
        if any(token.type == "OPEN_COMMENT" for token in tokens) and cut:
            break
    if not cut:
        raise limits.GAME.refusal()
    return cut


def _may_be_in_comment(text: str, cut: int) -> bool:
    opened, closed = text.rfind("{", 0, cut), text.rfind("}", 0, cut)
    if opened < 0 or (closed > opened and text[closed - 1] != "\\"):
        return False
    return bool(_CLOSES_A_COMMENT.match(text, cut))


def read_games(passage: Passage, defaults: Defaults) -> list[Record]:
    """Each step is done for the whole batch before the next, which suits the processor's caches."""
    text, _, first_line, first_column = passage
    records = []
    for tokens in list(split_games(text)):
        line, column = tokens[0].line or 1, tokens[0].column or 1
        start = Passage(
            text, offset(tokens[0]), first_line + line - 1, column + (first_column - 1) * (line == 1)
        )
        records.append(build(text, tokens, start.locate, defaults, []))
    return records


def read_moves(text: str, tags: Pairs, locate: Locate, defaults: Defaults) -> Record:
    """The one game in `text`, with tags that came from elsewhere."""
    games = split_games(text)
    # Text of comments alone, or none, needs a result to make it a game.
    tokens = next(games, None) or next(split_games(text := text + "\n*"))
    record = build(text, tokens, locate, defaults, tags)
    if second := next(games, None):
        problem = Problem(
            "syntax", "another game begins here, where only one can stand", locate(*extent(second[0]))
        )
        record.problems = (*record.problems, problem)
    return record
