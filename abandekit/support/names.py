"""Compares players' names, which different people type with different case, accents, order and typing errors."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

SHORTEST_FOR_TYPOS = 4
LONGEST_WORD = 40
MOST_ALIKE = 8
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff\ud800-\udfff]")
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})


def normalise_name(name: str) -> str:
    """Return a name with single spaces and in Unicode's composed form, so that equal names compare as equal.

    A control character becomes U+FFFD, as it does when the name is written into a spreadsheet.
    """
    return unicodedata.normalize("NFC", _CONTROL.sub("\ufffd", " ".join(name.split())))


def folded_name(name: str) -> str:
    """Return a name in a form that ignores letter case and spacing. Two names with the same form are the same name."""
    return normalise_name(name).casefold()


def nearest(name: str, names: Iterable[str]) -> str | None:
    """Return the name in `names` that is most similar to `name`, or None if `names` is empty."""
    return max(names, key=lambda other: name_similarity(name, other), default=None)


def name_similarity(name: str, other: str) -> float:
    """Return how similar two names are, from 0 to 100. The order of their words does not matter."""
    from rapidfuzz import fuzz

    ours, theirs = " ".join(words(name)), " ".join(words(other))
    return max(fuzz.ratio(ours, theirs), fuzz.token_sort_ratio(ours, theirs))


def words(name: str) -> list[str]:
    """Return a name's words in lower case, without accents or punctuation: `["grun", "club"]` for `Grün, Club`."""
    if name.isascii():
        return re.findall(r"[a-z0-9]+", name.lower())
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_UNACCENTED))
    return re.findall(r"[^\W_]+", "".join(letter for letter in letters if not unicodedata.combining(letter)))


def _spelled_out(name: str) -> str:
    """Return a name in lower case with its umlauts spelled out: `gruen` for `Grün`."""
    return unicodedata.normalize("NFC", name).casefold().translate(_SPELLED_OUT)


def has_words(text: str, wanted: str) -> bool:
    """Return whether `text` contains every word of `wanted`. `Grün` matches both `Grun` and `Gruen`."""
    present = {*words(text), *words(_spelled_out(text))}
    spellings = zip(words(wanted), words(_spelled_out(wanted)), strict=False)
    return all(plain in present or spelled_out in present for plain, spelled_out in spellings)


def _simplified_forms(name: str) -> Iterator[str]:
    """Yield simplified forms of a name. Two spellings of the same name are likely to have one form in common.

    The forms ignore case, accents, spaces, the order of the words, or one letter of a long word. Single letters and
    numbers are never dropped, because `Club A` and `Club B` are different players.
    """
    parts = words(name)[:6]
    yield " ".join(sorted(words(_spelled_out(name))[:6])) or name
    yield "".join(parts) or name
    yield " ".join(sorted(parts)) or name
    for index, word in enumerate(parts):
        if SHORTEST_FOR_TYPOS <= len(word) <= LONGEST_WORD and word.isalpha():
            others = sorted(parts[:index] + parts[index + 1 :])
            for cut in range(len(word)):
                yield " ".join(sorted([*others, word[:cut] + word[cut + 1 :]]))


def _with_initials(name: str) -> Iterator[str]:
    """Yield the name with each word in turn shortened to its initial, and with the words sorted."""
    parts = words(name)[:6]
    for index, word in enumerate(parts if len(parts) > 1 else ()):
        if len(word) > 1:
            yield " ".join(sorted([*parts[:index], word[0], *parts[index + 1 :]]))


def is_abbreviation(short: str, name: str) -> bool:
    """Return whether `short` is `name` with an initial in place of one word, as `Club N.` is for `Club North`."""
    return " ".join(sorted(words(short))) in _with_initials(name)


def similar_name_pairs(names: Iterable[str]) -> list[tuple[str, str]]:
    """Return the pairs of names that may be two spellings of the same player.

    Such names differ only in case, accents, word order, one letter of a word, or an initial in place of a word.
    """
    names = list(names)
    groups: dict[str, dict[str, None]] = defaultdict(dict)
    for name in names:
        for key in _simplified_forms(name):
            groups[key][name] = None
    pairs = {pair for group in groups.values() for pair in combinations(sorted(group)[:MOST_ALIKE], 2)}
    exact: dict[str, list[str]] = defaultdict(list)
    for name in names:
        exact[" ".join(sorted(words(name)))].append(name)
    for name in names:
        shorter = (short for key in _with_initials(name) for short in exact.get(key, [])[:MOST_ALIKE])
        pairs.update((min(name, short), max(name, short)) for short in shorter)
    return sorted(pairs)
