"""abandekit bundle"""

from pathlib import Path
from typing import Annotated

import typer

from abandekit.cli.output import FINE, remark


def bundle(
    output: Annotated[
        str,
        typer.Option(
            "--output", "-o", metavar="FOLDER", help="Where to write. An earlier bundle is replaced."
        ),
    ],
    pyodide: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="Pyodide's unpacked files. Default: get them through npm."),
    ] = None,
) -> int:
    """Write the workbench as static files, for any web host. It takes about a minute.

    Example: abandekit bundle -o workbench
    """
    from abandekit.hosting.bundle import write_bundle

    written = write_bundle(Path(output), Path(pyodide) if pyodide else None)
    if not written.is_compiled:
        remark("Node.js is not installed, so the bundle is not compiled, and starts several times slower.")
    remark(f"Wrote {written.size / 1e6:.1f} MB to {output}. Copy all of it to a web host that has https.")
    return FINE
