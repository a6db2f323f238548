"""The command `abandekit bundle`."""

from pathlib import Path
from typing import Annotated

from abandekit.cli.options import option
from abandekit.cli.output import FINE, remark

_OUTPUT_HELP = "The folder to write. An earlier bundle in it is replaced, and other files stay."
_PYODIDE_HELP = "A folder with the unpacked files of Pyodide. Default: download Pyodide with npm."


def bundle(
    output: Annotated[str, option("FOLDER", _OUTPUT_HELP, "--output", "-o")],
    pyodide: Annotated[str | None, option("FOLDER", _PYODIDE_HELP)] = None,
) -> int:
    """Write the workbench as static files for a web host.

    Visitors can then use the workbench without installing anything. It runs inside their browser with Pyodide,
    which is Python for browsers, and their games stay on their device. Writing the files takes about a minute.

    Example: abandekit bundle -o workbench
    """
    from abandekit.hosting.bundle import write_bundle

    written = write_bundle(Path(output), Path(pyodide) if pyodide else None)
    if not written.is_compiled:
        remark(
            "Node.js is not installed, so the bundle is not compiled. It will take several times longer to start."
        )
    remark(
        f"Wrote {written.size / 1e6:.1f} MB to {output}. Copy the whole folder to a web host that has https."
    )
    return FINE
