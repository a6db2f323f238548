"""Serving a folder to this machine's browser."""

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
    """The server's socket. A folder keeps its port if that is free, as a browser keeps unsaved moves by port."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, _USUAL_PORTS[zlib.crc32(bytes(root)) % len(_USUAL_PORTS)]))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except (OSError, OverflowError) as error:
        raise AbandekitError(
            f"cannot listen on port {port}, which may be in use", "leave out {port}"
        ) from error


def serve(
    folder: str | os.PathLike[str] = ".",
    *,
    port: int | None = None,
    on_ready: Callable[[str], object] = print,
) -> None:
    """Run the workbench for a folder, on this machine alone, until the program is interrupted.

    Args:
        port: By default a free one.
        on_ready: Is told the whole address, with its random key, once the server listens.

    Raises:
        AbandekitError: If there is no such folder, or the port is taken.
    """
    # Only a server pays for loading the web framework.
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
        on_ready(f"http://{LOOPBACK}:{port}/{key}/")
        uvicorn.Server(config).run([listener])
