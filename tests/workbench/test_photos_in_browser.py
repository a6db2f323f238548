"""Scanning in the workbench, in Chromium against the real server."""

import shutil

import pytest

import abandekit
from tests.support import RECORDS, RULEBOOK, needs_scan, texts
from tests.workbench.served import PATIENCE

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=PATIENCE)


@needs_scan
def test_photos_go_to_their_pairing_and_a_click_answers_the_doubt(tabs, empty):
    shutil.copytree(RECORDS / "autumn-open", empty.folder, dirs_exist_ok=True)
    abandekit.pair(empty.folder)
    tab = tabs(empty.address)
    tab.get_by_role("button", name="Add files").click()
    photos = [
        RECORDS / "photos" / "black.jpg",
        RECORDS.parent / "docs" / "workbench.png",
        RECORDS / "photos" / "white.jpg",
    ]
    tab.get_by_label("Choose files").set_input_files(photos)
    expect(tab.locator("#message")).to_contain_text("workbench.png was not added. No scoresheet was found")
    expect(tab.locator("#message")).to_contain_text("Player A vs Player D: 2 sheets, 1 doubt.")
    tab.get_by_role("link", name="Open it").click()
    expect(tab.locator("#candidates")).to_contain_text("What is White's move 10?")
    expect(tab.locator("#candidates img")).to_have_count(2)
    # An illegal answer enters the record and leaves its result alone. It can be undone.
    tab.keyboard.type("h9\n")
    expect(tab.locator("#moves")).to_contain_text("10. h9")
    expect(tab.locator('[name="Result"]')).to_have_value("1-0")
    tab.locator("#undo").click()
    tab.get_by_role("button", name="Answer the doubts").click()
    tab.get_by_role("button", name="a1", exact=True).click()
    expect(tab.locator("#candidates")).to_contain_text("All doubts are answered")
    expect(tab.locator("#saved")).to_have_text("Saved in round-2-table-1.agn")
    table = abandekit.event(empty.folder).rounds[2][0]
    assert (table.state, table.result, texts(table.records[0].moves)) == ("played", "1-0", RULEBOOK)
