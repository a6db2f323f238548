"""A plain file server on 127.0.0.1, which serves a bundle from a subfolder."""

import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.support import run


class _Quiet(SimpleHTTPRequestHandler):
    # Some hosts do not know the media type of WebAssembly, and the bundle must work there too.
    extensions_map = SimpleHTTPRequestHandler.extensions_map | {".wasm": "application/octet-stream"}

    def log_message(self, *arguments):
        pass


class _Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        """Ignore errors, because closing a tab breaks off its downloads."""


class Host:
    def __init__(self, root):
        self.files = root / "club" / "workbench"
        self.server = _Server(("127.0.0.1", 0), partial(_Quiet, directory=root))
        self.address = f"http://127.0.0.1:{self.server.server_port}/club/workbench/"
        Thread(target=self.server.serve_forever, daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()


def built(root):
    """Write a bundle into the subfolder club/workbench of `root`, and return `root`."""
    if not shutil.which("npm"):
        pytest.skip("there is no npm on the PATH, so the bundle is not tested")
    result = run("bundle", "-o", root / "club" / "workbench")
    assert result.exit_code == 0, result.output
    return root
