"""Writing records to a file or to stdout, whole or not at all."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from abandekit.cli.output import remark
from abandekit.errors import WriteError
from abandekit.files import replacing
from abandekit.formats.writing import output_format, write_to
from abandekit.limits import MIB
from abandekit.record import Record
from abandekit.rules.position import listed


def is_stdout(out: str | None) -> bool:
    return out in (None, "-")


@contextmanager
def destination(out: str | None) -> Iterator[IO[bytes]]:
    if out and not is_stdout(out):
        with replacing(Path(out)) as stream:
            yield stream
        return
    with SpooledTemporaryFile(8 * MIB) as stream:
        yield stream
        stream.seek(0)
        sys.stdout.flush()
        shutil.copyfileobj(stream, sys.stdout.buffer)


def save_records(records: Iterable[Record], out: str | None, format: str | None) -> None:
    format = output_format(out or "", format or ("agn" if is_stdout(out) else None))
    if format == "xlsx" and is_stdout(out) and sys.stdout.isatty():
        raise WriteError("a workbook is not text; name a file with -o")
    with destination(out) as stream:
        losses = write_to(stream, records, format, is_file=not is_stdout(out))
    if losses:
        remark(f"note: {format} does not keep {listed(losses)}")
