"""What only a bundle does in the browser: using the browser's storage, printing, updating and working offline."""

import os
import re
import shutil
import time
import zipfile

import abandekit
from tests.hosting.hosted import Host
from tests.support import RECORDS, one
from tests.workbench.served import PATIENCE
from tests.workbench.test_in_browser import expect, moves_shown

TRY_TO_UPDATE = """async () => {
  const { installing } = await (await navigator.serviceWorker.ready).update();
  await new Promise((resolve) => installing.addEventListener("statechange", resolve));
  return installing.state;
}"""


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


def test_a_game_is_checked_drawn_and_printed_and_workbooks_are_only_read(tabs, host, tmp_path):
    tab = tabs(host.address)
    check(tab, "d4 1. d5 e4")
    expect(tab.locator("#board [data-cell]")).to_have_count(3)
    choose = tab.get_by_label("What to download").select_option
    choose(label="Game as XLSX")
    assert list(abandekit.read(downloaded(tab, "Download", tmp_path / "a.xlsx"))) == [one("d4 d5 e4")]
    expect(tab.locator("#download option", has_text=re.compile("PNG|GIF"))).to_have_count(0)
    choose(label="Article as PDF")
    click(tab, "Download")
    expect(tab.frame_locator("#printing").locator("body")).to_contain_text("d5")
    tab.get_by_role("link", name="All games").click()
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as ods:
        ods.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    tab.get_by_label("Choose files").set_input_files(tmp_path / "a.ods")
    expect(tab.locator("#message")).to_contain_text("Only the installed program can read an .ods file")
    tab.get_by_label("Choose files").set_input_files(tmp_path / "a.xlsx")
    tab.locator('.game[href*="a.xlsx"]').click()
    expect(moves_shown(tab)).to_have_count(3)
    tab.get_by_label("Move", exact=True).fill("c3 ")
    expect(tab.locator("#saved")).to_contain_text("Not saved. Only the installed program can edit a workbook")


def test_the_example_is_downloaded_as_a_zip_with_its_site_and_unpacked_again(tabs, host, tmp_path):
    tab = tabs(host.address)
    tab.get_by_role("link", name="Open the example").click()
    click(tab, "Publish")
    expect(tab.locator("#open-site")).to_be_visible()
    archive = downloaded(tab, "Download all as a zip", tmp_path / "event.zip")
    assert "site/index.html" in zipfile.ZipFile(archive).namelist()
    assert list(abandekit.read(archive)) == list(abandekit.read(RECORDS / "winter-cup"))
    tab.get_by_text("Other events").click()
    tab.get_by_label("Name of a new event").fill("A/B")
    click(tab, "Begin a new event")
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


def forbid_storage(tab):
    tab.evaluate(
        "() => { navigator.storage.getDirectory = () => Promise.reject(new DOMException('', 'SecurityError')) }"
    )


def test_work_that_cannot_be_stored_is_reported_and_can_be_downloaded(tabs, host, tmp_path):
    tab = tabs(host.address)
    expect(tab.locator("#empty")).to_be_visible()
    fill_storage(tab, host)
    check(tab, "d4 d5")
    expect(tab.locator("#storage-error")).to_contain_text("storage is full")
    expect(tab.locator("#saved")).to_be_hidden()
    tab.get_by_label("Move", exact=True).fill("e4 ")
    expect(tab.locator("#saved")).to_contain_text("Not saved")
    forbid_storage(tab)
    tab.get_by_label("Move", exact=True).fill("c3 ")
    expect(moves_shown(tab)).to_have_count(4)
    expect(tab.locator("#storage-error")).to_contain_text("no storage")
    archive = downloaded(tab, "Download my work", tmp_path / "a.zip")
    assert list(abandekit.read(archive)) == [one("d4 d5 e4 c3")]


def test_a_half_copied_bundle_says_so(tabs, host, tmp_path):
    copy = Host(shutil.copytree(host.files.parents[1], tmp_path / "host"))
    next(copy.files.glob("*/pyodide.asm.wasm")).write_bytes(b"")
    tab = tabs.context.new_page()
    tab.goto(copy.address)
    expect(tab.locator("#not-started")).to_contain_text("pyodide.asm.wasm is missing or incomplete")
    expect(tab.locator("#folder")).to_be_hidden()
    copy.stop()


def test_an_empty_folder_gets_a_copy_of_the_event(tabs, host):
    # A test cannot operate the system's folder dialog, so the dialog is replaced by a function that returns a handle.
    folder = "(await navigator.storage.getDirectory()).getDirectoryHandle('Cup', {create: true})"
    tabs.context.add_init_script(f"window.showDirectoryPicker = async () => {folder}")
    tab = tabs(host.address + "?event=Example")
    click(tab, "Use a folder on this device…")
    expect(tab.locator("#where")).to_have_text("in the folder “Cup”")
    expect(tab.locator(".game")).to_have_count(15)
    assert tab.evaluate(f"async () => (await Array.fromAsync((await {folder}).keys())).length") == 5


def test_games_survive_a_new_bundle_and_a_restart_without_the_network(browser, host, tmp_path):
    copy = Host(shutil.copytree(host.files.parents[1], tmp_path / "host"))

    def started():
        chromium = shutil.which("chromium")
        return browser.browser_type.launch_persistent_context(tmp_path / "profile", executable_path=chromium)

    with started() as context:
        tab = context.new_page()
        tab.set_default_timeout(PATIENCE)
        tab.goto(copy.address)
        check(tab, "d4 d5")
        wait_until_offline_works(tab)
        (old,) = copy.files.glob("abandekit-*")
        new = old.rename(copy.files / "abandekit-0123456789ab")
        for path in (copy.files / "index.html", copy.files / "offline.js"):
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
    copy.stop()
    with started() as context:
        tab = context.new_page()
        tab.set_default_timeout(PATIENCE)
        tab.goto(copy.address)
        tab.locator(".game").click()
        expect(moves_shown(tab)).to_have_count(2)
