"""abandekit serve"""

import webbrowser
from threading import Thread
from typing import Annotated

import typer

from abandekit.cli.output import FINE, remark
from abandekit.workbench import server


def serve(
    folder: Annotated[
        str, typer.Argument(metavar="FOLDER", help="The event's folder, which may be empty.")
    ] = ".",
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="Default: the folder's usual one, if free."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in the browser.")] = True,
) -> int:
    """Enter, check and mend the games of a folder in a browser.

    Example: abandekit serve records/winter-cup
    """

    def announce(address: str) -> None:
        print(address, flush=True)
        remark("The workbench runs at this address until you press Ctrl-C.")
        if browser:
            # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    server.serve(folder, port=port, on_ready=announce)
    return FINE
