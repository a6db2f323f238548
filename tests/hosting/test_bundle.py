"""What is particular to a bundle: its command, the browser's own storage, and working offline."""

import os
import re
import shutil
import time
import zipfile

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException
from playwright.sync_api import expect

import abandekit
from tests.hosting.hosted import Host
from tests.support import RECORDS, one, run
from tests.workbench.test_in_browser import moves_shown
from tests.workbench.test_in_firefox import firefox  # noqa: F401

TRY_TO_UPDATE = """async () => {
  const { installing } = await (await navigator.serviceWorker.ready).update();
  await new Promise((resolve) => installing.addEventListener("statechange", resolve));
  return installing.state;
}"""


@pytest.fixture
def tabs(tabs):
    tabs.context.set_default_timeout(60_000)
    return tabs


def click(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def check(tab, text):
    tab.get_by_label("A game to check").fill(text)
    click(tab, "Check it")
    expect(tab.locator("#state")).not_to_be_empty()


def downloaded(tab, button, path):
    with tab.expect_download() as download:
        click(tab, button)
    download.value.save_as(path)
    return path


def wait_until_offline_works(tab):
    tab.evaluate("navigator.serviceWorker.ready")


def test_the_files_with_their_licences(host):
    sizes = [path.stat().st_size for path in host.files.rglob("*") if path.is_file()]
    assert sum(sizes) < 25e6
    licences = next(host.files.glob("*/licences.txt")).read_text().lower()
    assert all(name in licences for name in ("pyodide", "lark-", "networkx-", "pydantic_core-", "chardet-"))


def test_what_is_missing_is_named_and_nothing_is_replaced(workspace, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "npm is not installed" in run("bundle", "-o", "new").output
    assert "lacks pyodide.mjs" in run("bundle", "-o", "new", "--pyodide", "records").output
    (workspace / "index.html").write_text("The club")
    assert "is not of a bundle" in run("bundle", "-o", ".").output
    assert not (workspace / "new").exists() and (workspace / "index.html").read_text() == "The club"


def test_a_newcomers_game_is_checked_drawn_and_printed(tabs, host, tmp_path):
    tab = tabs(host.address)
    check(tab, "d4 1. d5 e4")
    expect(tab.locator("#board [data-cell]")).to_have_count(3)
    choose = tab.get_by_label("What to download").select_option
    choose(label="Game as XLSX")
    assert list(abandekit.read(downloaded(tab, "Download", tmp_path / "a.xlsx"))) == [one("d4 d5 e4")]
    choose(label="Diagram as PNG")
    click(tab, "Download")
    expect(tab.locator("#message")).to_contain_text("need the installed program")
    choose(label="Article as PDF")
    click(tab, "Download")
    expect(tab.frame_locator("#printing").locator("body")).to_contain_text("d5")


def test_the_example_goes_out_as_a_zip_with_its_site_and_comes_back(tabs, host, tmp_path):
    tab = tabs(host.address)
    tab.get_by_role("link", name="Open the example").click()
    click(tab, "Publish")
    expect(tab.locator("#open-site")).to_be_visible()
    archive = downloaded(tab, "Download all as a zip", tmp_path / "event.zip")
    assert "site/index.html" in zipfile.ZipFile(archive).namelist()
    assert list(abandekit.read(archive)) == list(abandekit.read(RECORDS / "winter-cup"))
    tab.get_by_text("Other events").click()
    tab.get_by_label("Name of a new event").fill("A/B")
    click(tab, "Begin a new one")
    expect(tab.locator("#empty")).to_be_visible()
    tab.get_by_label("Choose files").set_input_files(archive)
    expect(tab.locator("#files li")).to_have_count(5)
    tab.get_by_text("Other events").click()
    expect(tab.locator("#places a")).to_have_text(["A/B", "Example", "My games"])


def test_two_tabs_that_save_at_once_lose_nothing(tabs, host, tmp_path):
    both = [tabs(host.address + "#new") for _ in range(2)]
    for tab in both:
        expect(tab.locator("#board .legal").first).to_be_visible()
    for tab, move in zip(both, ("d4 ", "c3 "), strict=True):
        tab.get_by_label("Move", exact=True).fill(move)
    for tab in both:
        expect(tab.locator("#saved")).to_contain_text("Saved in")
    tab.get_by_role("link", name="All games").click()
    archive = downloaded(tab, "Download all as a zip", tmp_path / "event.zip")
    assert sorted(str(record.moves[0]) for record in abandekit.read(archive)) == ["c3", "d4"]


def fill_storage(tab, host):
    origin = host.address.removesuffix("/club/workbench/")
    tab.context.new_cdp_session(tab).send(
        "Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1}
    )


def forbid_storage(tab, host):
    tab.evaluate(
        "() => { navigator.storage.getDirectory = () => Promise.reject(new DOMException('', 'SecurityError')) }"
    )


@pytest.mark.parametrize(
    ("hinder", "words"), [(fill_storage, "storage is full"), (forbid_storage, "no storage")]
)
def test_work_that_cannot_be_stored_is_said_and_can_be_downloaded(hinder, words, tabs, host, tmp_path):
    tab = tabs(host.address)
    expect(tab.locator("#empty")).to_be_visible()
    hinder(tab, host)
    check(tab, "d4 d5")
    expect(tab.locator("#trouble")).to_contain_text(words)
    expect(tab.locator("#saved")).to_be_hidden()
    tab.get_by_label("Move", exact=True).fill("e4 ")
    expect(tab.locator("#saved")).to_contain_text("Not saved")
    assert list(abandekit.read(downloaded(tab, "Download my work", tmp_path / "a.zip"))) == [one("d4 d5 e4")]


def test_a_half_copied_bundle_says_so(tabs, host, tmp_path):
    own = Host(shutil.copytree(host.files.parents[1], tmp_path / "host"))
    next(own.files.glob("*/pyodide.asm.wasm")).write_bytes(b"")
    tab = tabs.context.new_page()
    tab.goto(own.address)
    expect(tab.locator("#not-started")).to_contain_text("pyodide.asm.wasm is missing or incomplete")
    expect(tab.locator("#folder")).to_be_hidden()
    own.stop()


def test_a_workbook_is_read_and_its_editing_is_refused_with_advice(tabs, host, tmp_path):
    abandekit.write(one("d4 d5"), tmp_path / "a.xlsx")
    tab = tabs(host.address)
    tab.get_by_label("Choose files").set_input_files(tmp_path / "a.xlsx")
    expect(moves_shown(tab)).to_have_count(2)
    tab.get_by_label("Move", exact=True).fill("e4 ")
    expect(tab.locator("#saved")).to_contain_text("Not saved. Editing a workbook needs the installed program")


def test_an_empty_folder_gets_a_copy_of_the_event(tabs, host):
    # No test can work the system's dialog. This is a handle of the same kind.
    folder = "(await navigator.storage.getDirectory()).getDirectoryHandle('Cup', {create: true})"
    tabs.context.add_init_script(f"window.showDirectoryPicker = async () => {folder}")
    tab = tabs(host.address + "?event=Example")
    click(tab, "Use a folder on this device…")
    expect(tab.locator("#where")).to_have_text("in the folder “Cup”")
    expect(tab.locator(".game")).to_have_count(15)
    assert tab.evaluate(f"async () => (await Array.fromAsync((await {folder}).keys())).length") == 5


def test_games_outlast_a_restart_a_new_bundle_and_the_network(browser, host, tmp_path):
    own = Host(shutil.copytree(host.files.parents[1], tmp_path / "host"))

    def started():
        chromium = shutil.which("chromium")
        return browser.browser_type.launch_persistent_context(tmp_path / "profile", executable_path=chromium)

    with started() as context:
        tab = context.new_page()
        tab.goto(own.address)
        check(tab, "d4 d5")
        wait_until_offline_works(tab)
        (old,) = own.files.glob("abandekit-*")
        new = old.rename(own.files / "abandekit-0123456789ab")
        for path in (own.files / "index.html", own.files / "offline.js"):
            path.write_text(path.read_text().replace(old.name, new.name))
        whole = (new / "libraries.zip").read_bytes()
        (new / "libraries.zip").write_bytes(whole[:1000])
        assert tab.evaluate(TRY_TO_UPDATE) == "redundant"
        assert [name.split()[-1] for name in tab.evaluate("caches.keys()")] == [old.name]
        (new / "libraries.zip").write_bytes(whole)
        os.utime(new / "libraries.zip", (time.time() + 5,) * 2)
        tab.reload()
        click(tab, "Reload")
        expect(tab.locator("script[type=module]")).to_have_attribute("src", re.compile(new.name))
    own.stop()
    with started() as context:
        tab = context.new_page()
        tab.goto(own.address)
        tab.locator(".game").click()
        expect(moves_shown(tab)).to_have_count(2)


def test_a_zipped_folder_counts_its_published_games_once(workspace):
    run("publish", "records/winter-cup", "-o", "records/winter-cup/site")
    shutil.make_archive("cup", "zip", "records", "winter-cup")
    assert len(list(abandekit.read("cup.zip"))) == 15


def test_in_firefox(firefox, host):  # noqa: F811
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    wait = Wait(firefox, timeout=120, ignored_exceptions=NoSuchElementException)
    firefox.navigate(host.address + "#new")
    wait.until(lambda _: find("#board .legal"))
    find("#move").send_keys("d4 d5 ")
    wait.until(lambda _: find('[data-cell="d5"]') and find("#saved").text == "Saved in game-001.agn")
    firefox.refresh()
    wait.until(lambda _: find('[data-cell="d5"]') and find("#saved").text == "Saved in game-001.agn")
