"""Starting the workbench's local web server."""

import logging
import os
import secrets
import socket
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from abandekit.support.errors import AbandekitError

LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(20_000, 30_000)


def _listen(root: Path, port: int | None) -> socket.socket:
    """Return a listening socket on `port` or, by default, on a port that is computed from the folder's path.

    A browser stores unsaved games separately for each port, so a folder should get the same port at each start.
    If the computed port is in use, any free port is taken.
    """
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, _USUAL_PORTS[zlib.crc32(bytes(root)) % len(_USUAL_PORTS)]))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except (OSError, OverflowError) as error:
        raise AbandekitError(
            f"cannot listen on port {port}, which may be in use", "leave out {port} to get a free port"
        ) from error


def _is_not_about_cancelling(entry: logging.LogRecord) -> bool:
    """Return False for the traceback of a long call that Ctrl-C has cut short, which is no error."""
    from asyncio import CancelledError

    return not (entry.exc_info and isinstance(entry.exc_info[1], CancelledError))


def serve(
    folder: str | os.PathLike[str] = ".",
    *,
    port: int | None = None,
    on_ready: Callable[[str], object] = print,
) -> None:
    """Run the workbench for a folder of games until the program is interrupted, for example by Ctrl-C.

    The workbench is a web page on which games are entered and corrected, and on which an event is run. The server
    can be reached only from this machine. To open the page in a browser:

        abandekit.serve("records/winter-cup", on_ready=webbrowser.open)

    Args:
        port: The port to listen on. By default, a folder gets the same port each time, if that port is free.
        on_ready: Called with the page's address as soon as the server listens. The address contains a random
            key, and changes with each start.

    Raises:
        AbandekitError: If the folder does not exist, or if `port` is in use.
    """
    # These imports are slow, and other users of abandekit do not need them.
    import uvicorn
    from starlette.routing import Mount, Router

    from abandekit.workbench.app import build_app
    from abandekit.workbench.guard import Guard
    from abandekit.workbench.service import Service

    service, key = Service(Path(folder)), secrets.token_urlsafe(24)
    with _listen(service.folder.root, port) as listener:
        # Without this, a small answer can wait 40 ms for the acknowledgement of its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = listener.getsockname()[1]
        app = Guard(Router([Mount(f"/{key}", build_app(service))]), port, key)
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            log_level="error",
            timeout_graceful_shutdown=2,
        )
        logging.getLogger("uvicorn.error").addFilter(_is_not_about_cancelling)
        on_ready(f"http://{LOOPBACK}:{port}/{key}/")
        uvicorn.Server(config).run([listener])
