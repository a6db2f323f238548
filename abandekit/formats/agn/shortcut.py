"""The short cut: one whole clean game in a few steps, or nothing. See grammar/shortcut.lark.

It gives only records that have no problem, and that the plain road would give too.
"""

from abandekit.formats.agn.plies import PlainPlies, plain_plies
from abandekit.notation.grammar import terminal
from abandekit.notation.results import RESULTS
from abandekit.record import MARKS, Ply, Record
from abandekit.tags import Defaults, Pairs, settle

_NUMBERS = [f"{number}." for number in range(1000)]


def end_of_clean_game(text: str, start: int, stop: int) -> int | None:
    match = terminal("CLEAN_GAME", "shortcut").match(text, start, stop)
    return match.end() if match else None


def read_clean_game(text: str, given: Pairs, defaults: Defaults) -> Record | None:
    """The record of a text that `end_of_clean_game` took whole. None if anything in it is out of order."""
    head = terminal("PLAIN_TAGS", "shortcut").match(text)
    moves_start = head.end() if head else 0
    pairs = terminal("PLAIN_TAG", "shortcut").findall(text, 0, moves_start)
    tags, twice = settle([*given, *pairs] if given else pairs, defaults)
    # Stretches of moves, with the comments between them.
    pieces = text[moves_start:].replace("}", "{").split("{")
    stretches = [piece.split() for piece in pieces[::2]]
    result = stretches[-1].pop() if stretches[-1] and stretches[-1][-1] in RESULTS else "*"
    if result != "*" and tags.setdefault("Result", result) != result:
        return None
    plies = None if twice else _plies(stretches, pieces[1::2], plain_plies(tags))
    return None if plies is None else Record(tags, tuple(plies))


def _plies(stretches: list[list[str]], comments: list[str], known: PlainPlies) -> list[Ply] | None:
    plies: list[Ply] = []
    # Slots 2n and 2n + 1 are the plies of move n. The rulebook's numbering begins with slot 1.
    first_slot = 2 if stretches[0][0] == "1." else 1
    is_numbered = len(stretches) > 1 or "1." in stretches[0][:2]
    for index, words in enumerate(stretches):
        if is_numbered and not _remove_numbers(words, first_slot + len(plies)):
            return None
        try:
            # This is the line that every ply of an archive runs.
            plies += [*map(known.__getitem__, words)]
        except KeyError:
            new_plies = [_new_ply(word, known) for word in words]
            if None in new_plies:
                return None
            plies += filter(None, new_plies)
        if index < len(comments):
            plies[-1] = Ply(plies[-1].move, plies[-1].mark, comments[index].strip())
    return plies


def _remove_numbers(words: list[str], slot: int) -> bool:
    """Take out the move numbers in bulk. False unless each stands where it is due."""
    number, plies_in = divmod(slot, 2)
    if plies_in and words and words[0] == f"{number}...":
        del words[0]
    written = words[plies_in::3]
    first = number + plies_in
    del words[plies_in::3]
    return written == _NUMBERS[first : first + len(written)]


def _new_ply(word: str, known: PlainPlies) -> Ply | None:
    """A spelling that is new, or has a mark."""
    spelling = word.rstrip("!?")
    move, mark = known.read(spelling).move, word[len(spelling) :]
    return Ply(move, mark) if move.kind != "unreadable" and mark in ("", *MARKS) else None
