"""Shared plies: an archive spells the same few hundred moves over and over."""

from collections.abc import Mapping
from functools import cache

from abandekit.notation.moves import Dialect, parse_move
from abandekit.record import Ply
from abandekit.rules.variants import variant_of

MOST_SPELLINGS = 20_000


class PlainPlies(dict[str, Ply]):
    """Each spelling that the grammar has read as a move, with its ply."""

    def __init__(self, dialect: Dialect) -> None:
        super().__init__()
        self.dialect = dialect

    def read(self, spelling: str) -> Ply:
        ply = self.get(spelling)
        if ply is None:
            ply = Ply(parse_move(spelling, self.dialect))
            if ply.move.kind != "unreadable" and len(self) < MOST_SPELLINGS:
                self[spelling] = ply
        return ply


_for_dialect = cache(PlainPlies)


def plain_plies(tags: Mapping[str, str]) -> PlainPlies:
    """The plies of the game that these tags name."""
    return _for_dialect(variant_of(tags).rules.dialect)
