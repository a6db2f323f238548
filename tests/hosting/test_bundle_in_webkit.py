"""A bundle and the viewer in WebKit, the engine of Safari. The fixture `host` then checks the server's log.

Debian's WebKit does not let a page store files, so this also shows that the page works without storage.
"""

import os
import shutil
import signal
import socket
import subprocess

import pytest

from tests.hosting.hosted import BLACK, EVENT, GAME, WHITE

pytestmark = pytest.mark.browser
PROGRAMS = ("xvfb-run", "dbus-run-session", "WebKitWebDriver")


@pytest.fixture
def webkit(tmp_path):
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        stop = pytest.fail if os.environ.get("ABANDEKIT_REQUIRE_BROWSER") else pytest.skip
        stop(f"there is no {missing[0]} on the PATH, so the bundle is not tested in WebKit")
    from selenium.common import StaleElementReferenceException
    from selenium.webdriver import Remote, WebKitGTKOptions
    from selenium.webdriver.common.utils import is_connectable
    from selenium.webdriver.support.wait import WebDriverWait

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["xvfb-run", "--auto-servernum", "dbus-run-session", "WebKitWebDriver", f"--port={port}"]
    home = os.environ | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    with subprocess.Popen(command, env=home, start_new_session=True) as process:
        try:
            WebDriverWait(port, 30).until(is_connectable)
            with Remote(f"http://127.0.0.1:{port}", options=WebKitGTKOptions()) as driver:
                driver.until = WebDriverWait(driver, 120, 0.1, [StaleElementReferenceException]).until
                yield driver
        finally:
            # The process group contains the X server, the message bus, the driver and the browser.
            os.killpg(process.pid, signal.SIGTERM)


def test_a_game_is_published_and_viewed_without_a_name_reaching_the_host(host, webkit):
    def shown(selector, by="css selector"):
        return webkit.until(lambda _: (found := webkit.find_element(by, selector)).is_displayed() and found)

    def enter_page_of_site(title):
        webkit.switch_to.default_content()
        webkit.switch_to.frame(shown(f'#site iframe[title*="{title}"]'))

    # An earlier release made links like this one. Only the request for the link itself may contain the name.
    webkit.get(f"{host.address}?event={EVENT}")
    del host.log[0]
    shown("#first-game").send_keys(GAME)
    shown("#empty .main").click()
    shown('#board [data-cell="e4"]')
    shown("#editor .trail a").click()
    shown("#publish").click()
    shown("#open-site").click()
    enter_page_of_site(EVENT)
    shown(WHITE, "link text").click()
    enter_page_of_site(WHITE)
    shown('a[href*="games"]').click()
    enter_page_of_site(BLACK)
    shown("#last").click()
    shown('[data-cell="e4"]')
    shown("#back").click()
    assert not webkit.execute_script("return document.querySelector('[data-cell=e4]')")
