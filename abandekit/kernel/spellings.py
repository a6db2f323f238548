"""Looks up the words of a game's move text in a table, without making a string for each word.

This module knows nothing about how a move is spelt. Its table contains only the words that the grammar has already
accepted as moves. A text with any other word is left to the caller.
"""

from typing import Any

from abandekit.kernel.bits import zeros

# The hash table is never more than half full, so a search ends quickly.
_SIZE = 4096
# Multiplying a key by this large odd number mixes all its characters into the top 12 of 64 bits.
_MIXER = 0x9E3779B97F4A7C15
_ALL_BITS = 2**64 - 1
_LONGEST_WORD = 8
_NUMBERS = 1000


def _key(word: str) -> int:
    """Return a word's characters packed into one integer, or 0 if the word does not fit into 64 bits."""
    return int.from_bytes(word.encode()) if word.isascii() and len(word) <= _LONGEST_WORD else 0


class Spellings:
    """A table from the spellings of moves to their plies. `numbers` are the words `0.` to `999.`."""

    def __init__(self, numbers: list[str]) -> None:
        self.number_keys = [_key(number) for number in numbers]
        self.keys = zeros(_SIZE)
        self.plies: list[Any] = [None] * _SIZE
        self.count = 0

    def _place(self, key: int) -> int:
        """Return the index at which the table has this key, or else the free index at which the key belongs."""
        place = (key * _MIXER & _ALL_BITS) >> 52
        while self.keys[place] and self.keys[place] != key:
            place = (place + 1) % _SIZE
        return place

    def add(self, spelling: str, ply: object) -> None:
        """Remember the ply for a spelling, unless the spelling is too long or the table is full."""
        key = _key(spelling)
        if key and self.count < _SIZE // 2:
            place = self._place(key)
            self.keys[place], self.plies[place] = key, ply
            self.count += 1

    def read(self, text: str, start: int) -> tuple[list[Any], str]:
        """Return the plies at the offset `start` of a text such as `d4 1. d5 e4 2. c3 1-0`, and the rest of the text.

        Every third word must be the right move number, beginning with `1.` as the first or the second word. The
        rest begins at the first word that is not the expected number or a known spelling. Here it is `1-0`.
        """
        plies: list[Any] = []
        key = length = 0
        number = plies_before_number = 1
        characters = text[start:].encode("ascii", "replace")
        for character in characters:
            length += 1
            if character > ord(" "):
                key = key << 8 | character
                continue
            if length > _LONGEST_WORD + 1 or character not in b" \n":
                break
            if plies_before_number and (ply := self.plies[self._place(key)]) is not None:
                plies.append(ply)
                plies_before_number -= 1
            elif (
                (number == 1 or not plies_before_number)
                and number < _NUMBERS
                and key == self.number_keys[number]
            ):
                number += 1
                plies_before_number = 2
            elif key:
                break
            start += length
            key = length = 0
        return plies, text[start:]
