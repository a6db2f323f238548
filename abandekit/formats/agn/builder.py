"""One game's tokens into a record."""

from lark import Token

from abandekit.formats.agn.columns import in_playing_order
from abandekit.formats.agn.ending import read_ending
from abandekit.formats.agn.faults import Faults, Locate
from abandekit.formats.agn.head import read_head, tag_extent
from abandekit.formats.agn.line import LineReader
from abandekit.formats.agn.numbering import Numbering
from abandekit.formats.agn.plies import plain_plies
from abandekit.formats.agn.syntax import parse_game
from abandekit.formats.agn.tokens import COMMENT_TOKENS, extent, one_by_one
from abandekit.formats.source import Defaults
from abandekit.formats.tags import Pairs
from abandekit.problem import Location
from abandekit.record import Origin, Record, Target
from abandekit.rules.variants import variant_of


def build(text: str, tokens: list[Token], locate: Locate, defaults: Defaults, given: Pairs) -> Record:
    """The record of one game. `given` are tags that came from outside the text."""
    record = _Game(text, tokens, locate, defaults, given).record({})
    if record.problems and (reordered := in_playing_order(text, tokens)):
        record = _Game(text, reordered, locate, defaults, given).record({})
    return record


class _Game:
    def __init__(
        self, text: str, tokens: list[Token], locate: Locate, defaults: Defaults, given: Pairs
    ) -> None:
        self.text = text
        self.tokens = tokens
        self.locate = locate
        self.defaults = defaults
        self.given = given
        self.spots: dict[Target, Token] | None = None

    def record(self, spots: dict[Target, Token]) -> Record:
        faults = Faults(self.locate)
        head_length, items, ending = parse_game(self.tokens, faults)
        tags, comments = read_head(self.text, self.tokens, head_length, self.given, self.defaults, faults)
        if len(ending) > 1:
            items = [*items, *(token for token in ending if token.type in COMMENT_TOKENS)]
        known = plain_plies(variant_of(tags).rules._dialect)
        line = LineReader((), Numbering(0, [], "Position" in tags), known, faults, spots)
        plies, comment = line.read(items, comments)
        closing = read_ending(ending, tags, faults, spots)
        return Record(tags, plies, comment, closing, faults.problems(), Origin(self.find))

    def find(self, target: Target) -> Location:
        """Read the game again, move by move, to learn where a ply or a claim stands."""
        if self.spots is None:
            self.spots = {}
            tokens = list(one_by_one(self.tokens))
            _Game(self.text, tokens, self.locate, self.defaults, self.given).record(self.spots)
        if target in self.spots:
            return self.locate(*extent(self.spots[target]))
        return self.locate(*tag_extent(self.tokens, target if isinstance(target, str) else None))
