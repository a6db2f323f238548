"""The short cut: one whole clean game in a few steps, or nothing. See grammar/shortcut.lark.

It gives only records that have no problem, and that the plain road would give too.
"""

from collections.abc import Mapping
from functools import cache
from operator import itemgetter

from abandekit.notation.grammar import terminal
from abandekit.notation.moves import Dialect, parse_move
from abandekit.notation.results import RESULTS
from abandekit.records.origin import Origin
from abandekit.records.record import MARKS, Ply, Record
from abandekit.records.tags import Defaults, Pairs, standardise
from abandekit.rules.variants import variant_of

MOST_SPELLINGS = 20_000
_NUMBERS = [f"{number}." for number in range(1000)]


class PlainPlies:
    """The plies without notes of one game. An archive spells the same few hundred over and over, and shares them."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        # Each spelling that the grammar has read as a move.
        self.known: dict[str, Ply] = {}

    def read(self, spelling: str) -> Ply:
        ply = self.known.get(spelling)
        if ply is None:
            ply = Ply(parse_move(spelling, self.dialect))
            if ply.move.kind != "unreadable" and len(self.known) < MOST_SPELLINGS:
                self.known[spelling] = ply
        return ply


_for_dialect = cache(PlainPlies)


def plain_plies(tags: Mapping[str, str]) -> PlainPlies:
    """The plies of the game that these tags name."""
    return _for_dialect(variant_of(tags).rules.dialect)


def read_clean_game(
    text: str, moves_start: int, given: Pairs, defaults: Defaults, origin: Origin
) -> Record | None:
    """The record of a text that CLEAN_GAME took whole. None if anything in it is out of order."""
    pairs = terminal("PLAIN_TAG", "shortcut").findall(text, 0, moves_start)
    tags, twice = standardise([*given, *pairs] if given else pairs, defaults)
    # Stretches of moves, with the comments between them.
    pieces = text[moves_start:].replace("}", "{").split("{")
    words = pieces.pop().split()
    result = words.pop() if words and words[-1] in RESULTS else "*"
    if twice or (result != "*" and tags.setdefault("Result", result) != result):
        return None
    plain = plain_plies(tags)
    plies = _commented_plies(pieces, words, plain) if pieces else _plies(words, plain)
    if plies is None:
        return None
    record = Record({}, (), "", {}, (), origin)
    # They are text and plies, which the constructor would check one by one.
    record.tags, record.plies = tags, plies
    return record


def _plies(words: list[str], plain: PlainPlies, slot: int | None = None) -> tuple[Ply, ...] | None:
    """The plies of a stretch without comments. `slot` is that of its first ply, if it is not the game's first."""
    if slot is None and "1." in words[:2]:
        # The rulebook's numbering has a ply before move 1.
        slot = 2 if words[0] == "1." else 1
    if slot is not None and not _remove_numbers(words, slot):
        return None
    try:
        return (
            itemgetter(*words)(plain.known) if len(words) > 1 else tuple(plain.known[word] for word in words)
        )
    except KeyError:
        plies = [_new_ply(word, plain) for word in words]
        return None if None in plies else tuple(filter(None, plies))


def _commented_plies(pieces: list[str], last_words: list[str], plain: PlainPlies) -> tuple[Ply, ...] | None:
    """The plies of stretches that each have a comment after them, and of the words after the last."""
    first_slot = 2 if pieces[0].lstrip().startswith("1. ") else 1
    plies: list[Ply] = []
    for stretch, comment in zip(pieces[::2], pieces[1::2], strict=True):
        if not (more := _plies(stretch.split(), plain, first_slot + len(plies))):
            return None
        plies += more
        plies[-1] = Ply(plies[-1].move, plies[-1].mark, comment.strip())
    more = _plies(last_words, plain, first_slot + len(plies))
    return None if more is None else (*plies, *more)


def _remove_numbers(words: list[str], slot: int) -> bool:
    """Take out the move numbers in bulk. False unless each stands where it is due."""
    number, plies_in = divmod(slot, 2)
    if plies_in and number and words and words[0] == f"{number}...":
        del words[0]
    written = words[plies_in::3]
    first = number + plies_in
    del words[plies_in::3]
    return written == _NUMBERS[first : first + len(written)]


def _new_ply(word: str, plain: PlainPlies) -> Ply | None:
    """The ply for a spelling that is new, or has a mark. None if it is no move."""
    spelling = word.rstrip("!?")
    ply, mark = plain.read(spelling), word[len(spelling) :]
    if ply.move.kind == "unreadable" or mark not in ("", *MARKS):
        return None
    return Ply(ply.move, mark) if mark else ply
