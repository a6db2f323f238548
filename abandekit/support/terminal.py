"""Prepares text for a terminal: makes it safe to print, quotes commands, and aligns tables."""

import re
import shlex
import sys
from collections.abc import Container, Iterator
from itertools import zip_longest

# Control characters, the Unicode marks that change the direction of text, and lone surrogates.
_ACTIVE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def terminal_safe(text: str) -> str:
    """Replace the characters that could control the terminal. The length stays the same, so columns still line up."""
    return _ACTIVE.sub("\ufffd", text.replace("\t", " "))


def command_line(*words: str) -> str:
    """Return `abandekit` followed by these words, quoted so that the line can be pasted into this system's shell."""
    if sys.platform != "win32":
        return shlex.join(["abandekit", *words])
    # cmd.exe does not understand single quotes. Double quotes work in both cmd.exe and PowerShell.
    quoted = (word if re.fullmatch(r"[\w./\\:=+-]+", word) else f'"{word}"' for word in words)
    return " ".join(["abandekit", *quoted])


def width_of(text: str) -> int:
    """Return how many columns the text takes up in a terminal. A Chinese character, for example, takes two."""
    if text.isascii():
        return len(text)
    # Imported here, so that ASCII text does not have to load the tables of character widths.
    from rich.cells import cell_len

    return cell_len(terminal_safe(text))


def aligned(rows: list[list[str]], to_the_left: Container[int]) -> Iterator[str]:
    """Yield the lines of a table. Columns are right-aligned, except those whose indexes are in `to_the_left`."""
    widths = [max(map(width_of, cells)) for cells in zip_longest(*rows, fillvalue="")]
    for row in rows:
        gaps = [" " * (width - width_of(cell)) for cell, width in zip(row, widths, strict=False)]
        yield "  ".join(
            cell + gaps[index] if index in to_the_left else gaps[index] + cell
            for index, cell in enumerate(row)
        ).rstrip()
