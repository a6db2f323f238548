"""The command `abandekit serve`."""

import webbrowser
from threading import Thread
from typing import Annotated

from abandekit.cli.options import argument, option
from abandekit.cli.output import FINE, remark
from abandekit.workbench import server

_PORT_HELP = "The port to listen on. Default: the same port each time for this folder, if that port is free."


def serve(
    folder: Annotated[str, argument("FOLDER", "The folder of games or of the event. It may be empty.")] = ".",
    port: Annotated[int | None, option("N", _PORT_HELP, min=0, max=65535)] = None,
    browser: Annotated[bool, option(None, "Whether to open the page in your web browser.")] = True,
) -> int:
    """Enter and correct games, or run an event, in a web browser.

    Starts the workbench, a web page that only this computer can reach, and prints its address. Whatever you
    change on the page is saved at once in the files of FOLDER. Press Ctrl-C to stop.

    Example: abandekit serve records/winter-cup
    """

    def announce(address: str) -> None:
        print(address, flush=True)
        remark("The workbench runs at this address until you press Ctrl-C.")
        if browser:
            # With some browsers, webbrowser.open does not return until the browser is closed.
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    server.serve(folder, port=port, on_ready=announce)
    return FINE
