"""Users' text on a terminal."""

import re
import shlex
import sys
from collections.abc import Container, Iterator
from itertools import zip_longest

# Controls, and the marks that reorder text.
_ACTIVE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Text that cannot steer the terminal, one character for each of the original's."""
    return _ACTIVE.sub("\ufffd", text.replace("\t", " "))


def command_line(*words: str) -> str:
    """A command of ours, quoted so that it can be pasted into this system's shell."""
    if sys.platform != "win32":
        return shlex.join(["abandekit", *words])
    # cmd.exe takes single quotes literally. Double ones serve it and PowerShell alike.
    quoted = (word if re.fullmatch(r"[\w./\\:=+-]+", word) else f'"{word}"' for word in words)
    return " ".join(["abandekit", *quoted])


def width_of(text: str) -> int:
    """How many columns the text takes up, once it is inert."""
    if text.isascii():
        return len(text)
    # Only other text pays for loading the tables of widths.
    from rich.cells import cell_len

    return cell_len(inert(text))


def aligned(rows: list[list[str]], to_the_left: Container[int]) -> Iterator[str]:
    """The lines of a table. All other columns than those named go to the right."""
    widths = [max(map(width_of, cells)) for cells in zip_longest(*rows, fillvalue="")]
    for row in rows:
        gaps = [" " * (width - width_of(cell)) for cell, width in zip(row, widths, strict=False)]
        yield "  ".join(
            cell + gaps[index] if index in to_the_left else gaps[index] + cell
            for index, cell in enumerate(row)
        ).rstrip()
