import shutil

import pytest

from tests.support import RECORDS
from tests.workbench.served import PATIENCE, Served


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "event").mkdir()
    with Served(tmp_path / "event") as served:
        yield served


@pytest.fixture
def cup(empty):
    shutil.copytree(RECORDS / "winter-cup", empty.folder, dirs_exist_ok=True)
    return empty


@pytest.fixture
def tabs(browser):
    """A function that opens a tab. The test fails on a script error, a dialog or a request to another server."""
    context = browser.new_context()
    context.set_default_timeout(PATIENCE)
    noise = []

    def open_tab(address):
        tab = context.new_page()
        server = address[: address.index("/", len("http://"))]
        tab.on("pageerror", noise.append)
        tab.on("dialog", noise.append)
        tab.on("request", lambda request: server in request.url or noise.append(request.url))
        tab.goto(address)
        return tab

    open_tab.context = context
    yield open_tab
    context.close()
    assert noise == []
