"""Four of the workbench's browser tests, run against a bundle.

They cover what a bundle does differently: storing games, sharing them with a second tab, running long calls in a
second worker, and running an event. The browser's storage is replaced by a folder on disk that the tests can read.
"""

import base64
from pathlib import Path

import pytest

from tests.workbench import test_in_browser as on_the_server

test_saving = on_the_server.test_the_first_game_by_keyboard_alone
test_long_calls = on_the_server.test_the_winter_cup_from_slips_to_site
test_an_event = on_the_server.test_an_event_from_its_players_to_its_report


def test_a_second_tab(tabs, empty):
    on_the_server.test_a_change_from_another_tab_is_never_overwritten_unseen(
        "Overwrite it with my version", ["d4 d5 *"], tabs, empty
    )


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
            return [(entry.name, entry.is_file() and read(entry)) for entry in path.iterdir()]
        return read(path) if what == "read" else None

    tabs.context.expose_function("onDisk", on_disk)
    tabs.context.add_init_script(path=Path(__file__).with_name("folder_on_disk.js"))
    return host
