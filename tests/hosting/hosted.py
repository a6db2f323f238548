"""A plain file server on 127.0.0.1, which serves a bundle from a subfolder."""

import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest

from tests.support import run

# The tests use these names for events and players. No request to the host may contain any of them.
EVENT, WHITE, BLACK = "Zyzzyva Cup", "Quokka Wombat", "Xerxes Jabberwock"
GAME = f'[Event "{EVENT}"] [White "{WHITE}"] [Black "{BLACK}"] d4 1. d5 e4 1-0'
_NAMES = re.compile("zyzzyva|quokka|wombat|xerxes|jabberwock", re.IGNORECASE)


class _Quiet(SimpleHTTPRequestHandler):
    # Some hosts do not know the media type of WebAssembly, and the bundle must work there too.
    extensions_map = SimpleHTTPRequestHandler.extensions_map | {".wasm": "application/octet-stream"}

    def parse_request(self):
        is_valid = super().parse_request()
        self.server.log.append((self.path, str(self.headers)))
        return is_valid

    def log_message(self, *arguments):
        pass


class _Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        """Ignore errors, because closing a tab breaks off its downloads."""


class Host:
    def __init__(self, root):
        self.files = root / "club" / "workbench"
        self.server = _Server(("127.0.0.1", 0), partial(_Quiet, directory=root))
        # The address and the headers of each request.
        self.log = self.server.log = []
        self.address = f"http://127.0.0.1:{self.server.server_port}/club/workbench/"
        Thread(target=self.server.serve_forever, daemon=True).start()

    def check_log(self):
        """Check that only the bundle's own files were requested, and that no request contains a name."""
        files = {path.relative_to(self.files).as_posix() for path in self.files.rglob("*")} | {""}
        asked = {urlsplit(address).path.removeprefix("/club/workbench/") for address, _ in self.log}
        assert asked - files == set()
        assert [request for request in self.log if _NAMES.search(str(request))] == []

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
