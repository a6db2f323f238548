import pytest
from playwright.sync_api import expect

from tests.hosting.hosted import Host, built
from tests.workbench.conftest import cup, tabs  # noqa: F401


@pytest.fixture
def host(tmp_path_factory):
    host = Host(built(tmp_path_factory.getbasetemp() / "host"))
    # Each tab, and each first search, starts a Python.
    expect.set_options(timeout=60_000)
    yield host
    expect.set_options(timeout=5_000)
    host.stop()
