"""The workbench's own tasks in a bundle, mostly by means of the workbench's browser tests.

They cover what a bundle does differently: storing games, sharing them with a second tab, running long calls in a
second worker, and running an event. The browser's storage is replaced by a folder on disk that the tests can read.
"""

import base64
import re
from pathlib import Path

import pytest

from tests.workbench import test_in_browser as on_the_server

test_saving = on_the_server.test_the_first_game_by_keyboard_alone
test_an_event = on_the_server.test_an_event_from_its_players_to_its_report


def test_a_slip_is_found_by_the_second_worker(tabs, cup):
    tab = tabs(cup.address)
    tab.locator('.game[href*="round2"]', has_text="invalid").click()
    tab.get_by_role("button", name=re.compile("Take (it|this guess)")).first.click()
    on_the_server.expect(tab.locator("#state")).to_have_text("Valid")
    on_the_server.saved(tab, cup, "round2.agn")
    assert "{repaired: written as b3}" in (cup.folder / "round2.agn").read_text()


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
