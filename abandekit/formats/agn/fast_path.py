"""The fast path, which reads a clean game with a few string operations instead of the full parser.

A *clean* game is in the regular form that programs write: one tag on each line, and then moves with at most move
numbers, marks and simple comments, but no variations. The pattern CLEAN_GAME in `grammar/fast_path.lark` matches
such a game as a whole.

The fast path accepts a game only if the record has no problems and the full parser would return the same record.
Otherwise it returns None, and the caller uses the full parser. The *slot* of a ply, which determines its move
number, is explained in `rules/numbering.py`.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from operator import itemgetter

from abandekit.kernel import is_compiled
from abandekit.kernel.spellings import Spellings
from abandekit.notation.grammar import terminal
from abandekit.notation.moves import Dialect, parse_move
from abandekit.notation.results import RESULTS
from abandekit.records.origin import Origin
from abandekit.records.record import MARKS, Ply, Record
from abandekit.records.tags import Defaults, Pairs, standard_name, standardise_values
from abandekit.rules.variants import variant_of

MOST_SPELLINGS = 20_000
_NUMBERS = [f"{number}." for number in range(1000)]
# If the kernel is not compiled, its table is slower than `str.split` and a dict.
_USES_KERNEL = is_compiled()


class PlyCache:
    """A cache of the plies that have no annotations, by the spelling of their move.

    An archive repeats the same few hundred spellings, so each spelling is parsed once and all records share its
    `Ply`. Abande and Abeo spell moves differently, so each has its own cache.
    """

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        # Only spellings that are valid moves are stored.
        self.known: dict[str, Ply] = {}
        self.in_kernel = Spellings(_NUMBERS)

    def read(self, spelling: str) -> Ply:
        """Return the ply for a spelling. If the spelling is not a move, the ply's move has the kind `unreadable`."""
        ply = self.known.get(spelling)
        if ply is None:
            ply = Ply(parse_move(spelling, self.dialect))
            if ply.move.kind != "unreadable" and len(self.known) < MOST_SPELLINGS:
                self.known[spelling] = ply
                self.in_kernel.add(spelling, ply)
        return ply

    def look_up(self, spellings: Sequence[str]) -> tuple[Ply, ...]:
        """Return the plies for these spellings. Raise KeyError if a spelling is not in the cache."""
        if len(spellings) > 1:
            plies: tuple[Ply, ...] = itemgetter(*spellings)(self.known)
            return plies
        return tuple(self.known[spelling] for spelling in spellings)


_cache_for_dialect = cache(PlyCache)


def ply_cache_for(tags: Mapping[str, str]) -> PlyCache:
    """Return the cache for the game, Abande or Abeo, that these tags name."""
    return _cache_for_dialect(variant_of(tags).rules.dialect)


def read_clean_game(
    text: str, moves_start: int, given: Pairs, defaults: Defaults
) -> tuple[dict[str, str], Sequence[Ply]] | None:
    """Return the tags and the plies in a text that CLEAN_GAME has matched, or None if it needs the full parser.

    The text's tags end at the offset `moves_start`. `given` are further tags from outside the text.
    """
    # Every second piece is a tag's value.
    pieces = text[:moves_start].split('"')
    names = _tag_names('""'.join(pieces[::2]))
    tags = dict(zip(names, pieces[1::2]))  # noqa: B905, because the keyword would slow down every game
    if given:
        tags = {standard_name(name): value for name, value in given} | tags
    if len(tags) < len(given) + len(names):
        return None
    standardise_values(tags, defaults)
    ply_cache = ply_cache_for(tags)
    plies: Sequence[Ply] | None
    plies, rest = ply_cache.in_kernel.read(text, moves_start) if _USES_KERNEL else ((), "")
    if (result := rest.rstrip()) not in RESULTS:
        plies, result = _plies_and_result(text[moves_start:], ply_cache)
    if plies is None or (result != "*" and tags.setdefault("Result", result) != result):
        return None
    return tags, plies


def clean_record(tags: dict[str, str], plies: Sequence[Ply], origin: Origin) -> Record:
    """Return the record for the tags and the plies that a fast path has read."""
    record = Record(tags, (), "", {}, (), origin)
    # Bypass the constructor, which would spend time on checking each ply.
    record.plies = tuple(plies)
    return record


@lru_cache(maxsize=64)
def _tag_names(empty_tags: str) -> list[str]:
    """Return the standard names of tags whose values were removed. Most games of an archive have the same tags."""
    return [standard_name(name) for name in terminal("TAG_NAME", "fast_path").findall(empty_tags)]


def _plies_and_result(move_text: str, ply_cache: PlyCache) -> tuple[tuple[Ply, ...] | None, str]:
    """Return the plies and the result in a game's move text. The plies are None if the game needs the full parser."""
    # The items of this list alternate between move text and comments.
    parts = move_text.replace("}", "{").split("{")
    words = parts.pop().split()
    result = words.pop() if words and words[-1] in RESULTS else "*"
    return _commented_plies(parts, words, ply_cache) if parts else _plies(words, ply_cache), result


def _plies(words: list[str], ply_cache: PlyCache, slot: int | None = None) -> tuple[Ply, ...] | None:
    """Return the plies for words of move text without comments, or None if a word or a move number is wrong.

    `slot` is the slot of the first ply. Leave it out for the start of a game, which may have no move numbers at
    all.
    """
    if slot is None and "1." in words[:2]:
        # In the rulebook's numbering, `d4 1. d5 e4`, Black's first move comes before move 1.
        slot = 2 if words[0] == "1." else 1
    if slot is not None and not _remove_numbers(words, slot):
        return None
    try:
        return ply_cache.look_up(words)
    except KeyError:
        parsed = [_new_ply(word, ply_cache) for word in words]
        return None if None in parsed else tuple(filter(None, parsed))


def _commented_plies(parts: list[str], last_words: list[str], ply_cache: PlyCache) -> tuple[Ply, ...] | None:
    """Return the plies of a game that has comments, or None if the game needs the full parser.

    `parts` alternates between move text and the comment that follows it. `last_words` is the move text after the
    last comment.
    """
    first_slot = 2 if parts[0].lstrip().startswith("1. ") else 1
    plies: list[Ply] = []
    for move_text, comment in zip(parts[::2], parts[1::2], strict=True):
        if not (more := _plies(move_text.split(), ply_cache, first_slot + len(plies))):
            return None
        plies += more
        plies[-1] = Ply(plies[-1].move, plies[-1].mark, comment.strip())
    more = _plies(last_words, ply_cache, first_slot + len(plies))
    return None if more is None else (*plies, *more)


def _remove_numbers(words: list[str], slot: int) -> bool:
    """Delete the move numbers from `words`, which should be every third word. Return whether they were all right."""
    number, plies_in = divmod(slot, 2)
    if plies_in and number and words and words[0] == f"{number}...":
        del words[0]
    written = words[plies_in::3]
    first = number + plies_in
    del words[plies_in::3]
    return written == _NUMBERS[first : first + len(written)]


def _new_ply(word: str, ply_cache: PlyCache) -> Ply | None:
    """Return the ply for a word that may have a mark or may not be in the cache. Return None if it is not a move."""
    spelling = word.rstrip("!?")
    ply, mark = ply_cache.read(spelling), word[len(spelling) :]
    if ply.move.kind == "unreadable" or mark not in ("", *MARKS):
        return None
    return Ply(ply.move, mark) if mark else ply
