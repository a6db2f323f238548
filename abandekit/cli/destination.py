"""Writes a command's output to a file or to stdout. If the command fails halfway, nothing is written."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from abandekit.cli.output import stdout_is_for_excel
from abandekit.records.record import Record
from abandekit.storing.writing import keep_original, output_format, write_to
from abandekit.support.errors import WriteError
from abandekit.support.files import replacing
from abandekit.support.limits import MIB
from abandekit.support.notes import note
from abandekit.support.wording import listed


def is_stdout(out: str | None) -> bool:
    return out in (None, "-")


@contextmanager
def destination(out: str | None, is_input: bool = False) -> Iterator[IO[bytes]]:
    """Yield a stream for the output. If the output file is also an input (`is_input`), a backup of it is kept."""
    if out and not is_stdout(out):
        with replacing(Path(out), partial(keep_original, Path(out)) if is_input else None) as stream:
            yield stream
        return
    with SpooledTemporaryFile(8 * MIB) as stream:
        yield stream
        stream.seek(0)
        sys.stdout.flush()
        shutil.copyfileobj(stream, sys.stdout.buffer)


def save_records(records: Iterable[Record], out: str | None, format: str | None, is_input: bool) -> None:
    """Write records to `out` or stdout, and print a note about anything that the format cannot store."""
    format = output_format(out or "", format or ("agn" if is_stdout(out) else None))
    if format == "xlsx" and is_stdout(out) and sys.stdout.isatty():
        raise WriteError("a workbook cannot be printed on a terminal; name a file with -o")
    with destination(out, is_input) as stream:
        losses = write_to(stream, records, format, is_file=not is_stdout(out) or stdout_is_for_excel())
    if losses:
        note(f"{format} does not keep {listed(losses)}")
