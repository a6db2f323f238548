"""One game's tokens, through Lark's parser, into a record."""

from collections.abc import Callable
from typing import NamedTuple

from lark import Token, Tree, UnexpectedToken

from abandekit.formats.agn.columns import in_playing_order
from abandekit.formats.agn.ending import read_ending
from abandekit.formats.agn.faults import Faults, Locate
from abandekit.formats.agn.head import read_head, tag_extent
from abandekit.formats.agn.line import LineReader, Node
from abandekit.formats.agn.numbering import Numbering
from abandekit.formats.agn.plies import plain_plies
from abandekit.formats.agn.tokens import COMMENT_TOKENS, ENDING_TOKENS, extent, one_by_one
from abandekit.formats.source import Defaults
from abandekit.formats.tags import Pairs
from abandekit.notation.grammar import parser
from abandekit.problem import Location, quoted
from abandekit.record import Origin, Record, Target
from abandekit.rules.variants import variant_of

_END = Token("$END", "")


def build(text: str, tokens: list[Token], locate: Locate, defaults: Defaults, given: Pairs) -> Record:
    """The record of one game. `given` are tags that came from outside the text."""
    record = _Game(text, tokens, locate, defaults, given, {}).record({})
    if record.problems and (reordered := in_playing_order(text, tokens)):
        record = _Game(text, reordered, locate, defaults, given, {}).record({})
    return record


class _Game(NamedTuple):
    text: str
    tokens: list[Token]
    locate: Locate
    defaults: Defaults
    given: Pairs
    spots: dict[Target, Token]

    def record(self, spots: dict[Target, Token]) -> Record:
        faults = Faults(self.locate)
        sections: dict[str, list[Node]] = {"head": [], "line": [], "ending": []}
        for section in _parse(self.tokens, faults).children:
            assert isinstance(section, Tree)
            sections[section.data] = section.children
        tags, comments = read_head(
            self.text, self.tokens, len(sections["head"]), self.given, self.defaults, faults
        )
        ending = [token for token in sections["ending"] if isinstance(token, Token)]
        items = sections["line"] + [token for token in ending if token.type in COMMENT_TOKENS]
        known = plain_plies(variant_of(tags).rules._dialect)
        plies, comment = LineReader((), Numbering(0, [], "Position" in tags), known, faults, spots).read(
            items, comments
        )
        closing = read_ending(ending, tags, faults, spots)
        return Record(tags, plies, comment, closing, faults.problems(), Origin(self.find))

    def find(self, target: Target) -> Location:
        """Read the game again, move by move, to learn where a ply or a claim stands."""
        if not self.spots:
            self._replace(tokens=list(one_by_one(self.tokens))).record(self.spots)
        if target in self.spots:
            return self.locate(*extent(self.spots[target]))
        return self.locate(*tag_extent(self.tokens, target if isinstance(target, str) else None))


def _parse(tokens: list[Token], faults: Faults) -> Tree[Token]:
    """Feed the parser, and recover from what it cannot take, so that one fault is one problem."""
    feed = parser().parse_interactive(start="game").parser_state.feed_token
    opened: list[Token] = []
    ended = False
    for token in tokens:
        kind = token.type
        if kind in ENDING_TOKENS:
            _close(opened, feed, faults)
            ended = True
        try:
            feed(token)
        except UnexpectedToken:
            if ended:
                faults.error(token, f"{quoted(token.strip())} comes after the result")
                break
            feed(token.update("UNREADABLE"))
            continue
        if kind == "OPEN":
            opened.append(token)
        elif kind == "CLOSE":
            opened.pop()
    _close(opened, feed, faults)
    tree: Tree[Token] = feed(_END, True)
    return tree


def _close(opened: list[Token], feed: Callable[[Token], object], faults: Faults) -> None:
    while opened:
        faults.error(opened[-1], "this variation is never closed", hint="end it with )")
        feed(opened.pop().update("CLOSE"))
