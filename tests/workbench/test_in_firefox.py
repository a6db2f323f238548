"""One game is entered in Firefox, which is driven by Mozilla's Marionette."""

import os
import shutil
import socket
import subprocess

import pytest

import abandekit
from tests.support import texts

pytest.importorskip("marionette_driver")

from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException
from marionette_driver.marionette import Marionette

# Marionette turns off most of Firefox's background traffic. Disabling DNS stops the rest.
QUIET = {"network.dns.disabled": "true", "network.captive-portal-service.enabled": "false"}


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        stop = pytest.fail if os.environ.get("ABANDEKIT_REQUIRE_BROWSER") else pytest.skip
        stop("there is no Firefox on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (profile := tmp_path / "profile").mkdir()
    settings = QUIET | {"marionette.port": port}
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {value});\n' for name, value in settings.items())
    )
    command = [path, "--headless", "--marionette", "--no-remote", "--profile", profile, "about:blank"]
    home = os.environ | {"HOME": str(tmp_path)}
    with subprocess.Popen(command, env=home, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            driver = Marionette("127.0.0.1", port)
            driver.start_session(timeout=90)
            yield driver
            driver.delete_session()
        finally:
            process.terminate()


def test_entering_by_keys_and_by_a_click(firefox, empty):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    wait = Wait(firefox, timeout=30, ignored_exceptions=NoSuchElementException)
    firefox.set_window_rect(width=1280, height=900)
    firefox.navigate(empty.address + "#new")
    wait.until(lambda _: find("#board .legal"))
    find("#move").send_keys("d4 d5 ")
    wait.until(lambda _: find('#board[aria-busy="false"] [data-cell="d5"]'))
    assert find("#board polygon").value_of_css_property("fill") == "rgb(236, 213, 167)"
    find('.target[data-target="e4"]').click()
    wait.until(lambda _: find('[data-cell="e4"]') and find("#saved").text == "Saved in game-001.agn")
    assert texts(next(abandekit.read(empty.folder)).moves) == ["d4", "d5", "e4"]
