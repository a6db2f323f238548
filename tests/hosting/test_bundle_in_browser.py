"""What only a bundle does in the browser: using the browser's storage, printing, updating and working offline."""

import os
import re
import shutil
import time
import zipfile

import abandekit
from tests.hosting.hosted import BLACK, EVENT, GAME, WHITE, Host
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
    tab.wait_for_function("() => navigator.serviceWorker.controller")


def test_a_game_is_checked_drawn_and_printed_and_a_workbook_is_corrected_in_a_copy(tabs, host, tmp_path):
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
    expect(tab.locator("#saved")).to_have_text("Saved in a.xlsx.converted.agn")
    tab.reload()
    tab.get_by_role("link", name="All games").click()
    expect(tab.locator("#backups")).to_contain_text("a.xlsx")


def test_the_example_is_downloaded_as_a_zip_with_its_site_and_unpacked_again(tabs, host, tmp_path):
    tab = tabs(host.address)
    tab.get_by_role("link", name="Open the example").click()
    click(tab, "Publish")
    expect(tab.locator("#open-site")).to_be_visible()
    archive = downloaded(tab, "Download all as a zip", tmp_path / "event.zip")
    assert "site/index.html" in zipfile.ZipFile(archive).namelist()
    assert list(abandekit.read(archive)) == list(abandekit.read(RECORDS / "winter-cup"))
    tab.get_by_text("Other events").click()
    tab.get_by_label("Name of a new event").fill(f"{EVENT}/B")
    click(tab, "Begin a new event")
    expect(tab.locator("#empty")).to_be_visible()
    tab.get_by_label("Choose files").set_input_files(archive)
    expect(tab.locator("#files li")).to_have_count(5)
    tab.get_by_text("Other events").click()
    expect(tab.locator("#places a")).to_have_text(["Example", "My games", f"{EVENT}/B"])
    tab.goto(host.address)
    expect(tab.locator("#where")).to_contain_text(EVENT)


def test_the_site_is_shown_without_a_service_worker_and_no_name_reaches_the_host(tabs, host):
    tabs.context.add_init_script("delete Navigator.prototype.serviceWorker")
    tabs.context.add_init_script("if (navigator.storage) navigator.storage.persist = async () => true")
    # An earlier release made links like this one. Only the request for the link itself may contain the name.
    tab = tabs.context.new_page()
    tab.goto(f"{host.address}?event={EVENT}")
    del host.log[0]
    check(tab, GAME)
    tab.get_by_role("link", name="All games").click()
    expect(tab.locator("#keeping")).to_contain_text("will not work offline")
    expect(tab.locator("#persists")).to_be_visible()
    click(tab, "Publish")
    tab.get_by_role("link", name="Open the site").click()
    site = tab.frame_locator("#site iframe")
    assert site.locator("body").evaluate("() => origin") == "null"
    with tab.expect_download() as download:
        site.get_by_role("link", name="All games (AGN)").click()
    assert BLACK in download.value.path().read_text()
    site.get_by_role("link", name=WHITE).first.click()
    expect(site.locator("h1")).to_contain_text(WHITE)
    address_of_game = site.locator('a[href*="games"]').get_attribute("href")
    tab.go_back()
    expect(site.locator("h1")).to_have_text(EVENT)
    click(tab, "Close the site")
    expect(tab.locator("#site iframe")).to_have_count(0)
    # This is what "Open link in new tab" does.
    tab.goto("about:blank")
    tab.goto(address_of_game)
    site.locator('a[href*="ply-2"]').click()
    expect(site.locator("#board [data-cell]")).to_have_count(2)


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


def forbid_storage(tab, error):
    tab.evaluate(
        "(name) => { navigator.storage.getDirectory = () => Promise.reject(new DOMException('', name)) }",
        error,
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
    forbid_storage(tab, "SecurityError")
    tab.get_by_label("Move", exact=True).fill("c3 ")
    expect(moves_shown(tab)).to_have_count(4)
    expect(tab.locator("#storage-error")).to_contain_text("no storage")
    forbid_storage(tab, "UnknownError")
    expect(tab.locator("#storage-error")).to_contain_text("refuses to store files")
    tab.evaluate("delete FileSystemFileHandle.prototype.createWritable")
    expect(tab.locator("#storage-error")).to_contain_text("Safari needs version 26")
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

    # Git's autocrlf makes this change to the text files.
    for path in copy.files.rglob("*"):
        if path.suffix in (".css", ".html", ".js", ".json", ".txt"):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))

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
        expect(tab.locator("#message")).to_contain_text("libraries.zip could not be downloaded")
        (new / "libraries.zip").write_bytes(whole)
        os.utime(new / "libraries.zip", (time.time() + 5,) * 2)
        tab.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        click(tab, "Reload")
        expect(tab.locator("script[type=module]")).to_have_attribute("src", re.compile(new.name))
    copy.stop()
    with started() as context:
        tab = context.new_page()
        tab.set_default_timeout(PATIENCE)
        tab.goto(copy.address)
        tab.locator(".game").click()
        expect(moves_shown(tab)).to_have_count(2)
