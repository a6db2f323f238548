"""The browser tests of `serve`, against a bundle."""

import base64
from pathlib import Path

import pytest

from tests.workbench.test_in_browser import *  # noqa: F403

# A bundle has no server that could stop.
del test_a_stopped_server_loses_no_move  # noqa: F821


@pytest.fixture
def empty(host, tabs, tmp_path):
    host.folder = tmp_path / "event"
    host.folder.mkdir()

    def read(path):
        return base64.b64encode(path.read_bytes()).decode(), path.stat().st_mtime_ns // 10**6

    def on_disk(what, name, content=""):
        path = host.folder / name
        if what == "write":
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(base64.b64decode(content))
        elif what == "remove":
            path.unlink()
        elif what == "list":
            return [(own.name, own.is_file() and read(own)) for own in path.iterdir()]
        return read(path) if what == "read" else None

    tabs.context.set_default_timeout(60_000)
    tabs.context.expose_function("onDisk", on_disk)
    tabs.context.add_init_script(path=Path(__file__).with_name("folder_on_disk.js"))
    return host
