"""The settings and fixtures that all tests share."""

import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from tests.support import ROOT

# Property tests try the same examples in every run, and have no time limit, so their outcome is repeatable.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Give the mark `browser` to every test that uses a browser."""
    for item in items:
        if {"browser", "firefox"} & set(item.fixturenames):
            item.add_marker("browser")


@pytest.fixture(scope="session", autouse=True)
def cache_of_this_run(tmp_path_factory):
    """Keep the readings of photos out of the user's cache. An old reading would also hide a change in the code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """Change to a temporary folder that contains only a copy of records/, and return that folder."""
    shutil.copytree(ROOT / "records", tmp_path / "records")
    monkeypatch.chdir(tmp_path)
    return tmp_path


# These options keep Chromium from contacting other servers by itself.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="session")
def browser():
    """Start Chromium. Without Chromium, skip the test, or fail it if ABANDEKIT_REQUIRE_BROWSER is set."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        stop = pytest.fail if os.environ.get("ABANDEKIT_REQUIRE_BROWSER") else pytest.skip
        stop("there is no Chromium on the PATH, so the pages are not tested")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser, workspace):
    """Open a browser tab, and fail the test if its page logs an error, opens a dialog or loads another file."""
    page = browser.new_page()
    noise = []
    page.on("console", lambda message: message.type == "error" and noise.append(message.text))
    page.on("pageerror", noise.append)
    page.on("dialog", noise.append)
    page.on("request", lambda request: request.is_navigation_request() or noise.append(request.url))
    yield page
    page.close()
    assert noise == []
