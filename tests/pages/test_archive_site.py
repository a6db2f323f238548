"""Tests of the site of an archive: its files, publishing it again, and its pages in a real Chromium browser."""

from pathlib import Path

import pytest

import abandekit
from abandekit.pages.archive_site import count_events, game_address
from abandekit.support import manifest
from tests.players import VARIANTS, played_record
from tests.support import paths_in

pytestmark = pytest.mark.usefixtures("workspace")
MARKUP = "</script><img src=x onerror=alert(1)>"
GAMES = f"""
[Event "Cup 2025"] [Date "2025.03.01"] [White "Club A"] [Black "Grün Club"] [Termination "resignation"]
d4 1. d5 e4 {{{MARKUP}}} (1... c4 2. c3) 2. c3 c4 3. e5 e3 4. d3 1-0

[Event "Cup 2026"] [Date "2026.02.??"] [White "Club A-B"] [Black "Club A"] [Termination "resignation"]
d4 1. e4 0-1

[Event "Cup 2026"] [White "{MARKUP}"] [Black "Club A"]
d4 1. g1 *

[Result "1-0"] 1-0
"""


@pytest.fixture
def games():
    return list(abandekit.parse(GAMES))


@pytest.fixture
def page(browser):
    """Open a tab that may load the site's data, and fail the test if the page has an error or opens a dialog."""
    page, noise = browser.new_page(), []
    page.on("pageerror", noise.append)
    page.on("dialog", noise.append)
    yield page
    page.close()
    assert noise == []


def test_several_events_become_an_archive_unless_a_system_is_given(games, caplog):
    assert abandekit.publish(games, "site") is None
    assert "2 events" in caplog.text
    assert abandekit.publish(games, "site", system="swiss").rows


def test_spellings_of_one_title_are_one_event():
    titles = ["Winter Cup", "winter-cup", "Wintr Cup", "Cup, Winter", "?", ""]
    assert count_events(abandekit.Record({"Event": title}) for title in titles) == 1


@pytest.mark.parametrize("option", [{"round": 1}, {"system": "swiss"}, {"tiebreaks": "wins"}])
def test_options_of_a_ranking_are_refused(games, option):
    with pytest.raises(abandekit.AbandekitError, match="no standings"):
        abandekit.publish(games, "site", archive=True, **option)
    assert not Path("site").exists()


def test_publishing_again_replaces_only_our_files(games):
    Path("site/archive").mkdir(parents=True)
    Path("site/archive/mine.js").write_text("mine")
    for options in [{"archive": True}, {"system": "swiss"}, {"archive": True}, {"archive": True}]:
        abandekit.publish(games, "site", **options)
        assert set(paths_in("site")) == {*manifest.listed_in(Path("site")), manifest.NAME, "archive/mine.js"}
        assert ("archive/index.js" in paths_in("site")) == ("archive" in options)
    forwarding = "".join(page.read_text() for page in Path("site/games").iterdir())
    assert game_address(games[0]) in forwarding
    assert list(abandekit.read("site/games.agn")) == games
    Path("site/new.agn").write_text("d4 *")
    assert len(list(abandekit.read("site"))) == 1


def visit(page, path):
    page.goto(f"{Path('site').resolve().as_uri()}/{path}")


@pytest.mark.browser
def test_searching_browsing_and_going_back(page, games):
    expect = pytest.importorskip("playwright.sync_api").expect
    abandekit.publish(games, "site", archive=True)
    searches = {"player=grun": 1, "player=Club+A&colour=white": 1, "player=Club+A&result=won": 2}
    searches |= {"player=gruen": 1, "result=lost&colour=white": 4}
    for query, count in (searches | {"from=2026-02-10": 1, "result=none": 1, "": 4}).items():
        visit(page, f"index.html#{query}")
        expect(page.locator("#games li")).to_have_count(count)
    expect(page.locator("option[value=won]")).to_be_disabled()
    page.fill("[name=player]", "onerror")
    expect(page.locator("#games li")).to_contain_text([MARKUP])
    page.go_back()
    expect(page.locator("#games li")).to_have_count(4)
    page.click("text=Years")
    page.click("#names >> text=2025")
    expect(page.locator("#games li")).to_have_count(1)
    page.click("nav >> text=Openings")
    page.click("#next >> text=d4")
    expect(page.locator("#next td")).to_have_text(["1. c3", "2", "1", "0", "1"])
    page.click("#games >> text=Grün")
    expect(page.locator("#moves .comment")).to_have_text(MARKUP)
    with page.expect_download() as download:
        page.click("#download")
    assert list(abandekit.parse(Path(download.value.path()).read_text(encoding="utf-8"))) == games[:1]


@pytest.mark.browser
def test_a_link_survives_a_correction(page, games):
    for corrected in (games[0].with_tags(White="Club C"), games[0].with_move(8, "c5")):
        abandekit.publish([corrected, *games[1:]], "site", archive=True)
        visit(page, "index.html")
        visit(page, f"archive/game.html?{game_address(games[0])}#ply-3-v1-4")
        page.wait_for_selector("#status:has-text('2. c3')")


@pytest.mark.browser
def test_every_position_is_the_same_as_in_the_single_viewer(page, games):
    records = [*games[:3], *(played_record(1, *variant) for variant in VARIANTS)]
    abandekit.publish(records, "site", archive=True)
    shown = """() => {
        const { kit, nodes } = JSON.parse(document.querySelector("#game").textContent);
        const stacks = (frame) => frame.stacks.split(" ").map((s) => s.replace(/\\d+$/, (n) => kit.shapes[n])).sort();
        return nodes.map(({ frame, ...node }) => [node, frame.score, frame.hands ?? null, frame.turn, stacks(frame),
            kit.shapes[frame.under], kit.shapes[frame.over]]);
    }"""
    for record in records:
        abandekit.render(record, "site/single.html")
        visit(page, "single.html")
        expected = page.evaluate(shown)
        visit(page, f"archive/game.html?{game_address(record)}")
        page.wait_for_selector(".viewer")
        assert page.evaluate(shown) == expected


def test_a_note_counts_the_probable_copies(caplog):
    abandekit.publish(abandekit.read("records/collections"), "site", archive=True)
    assert "4 games with the moves of an earlier game" in caplog.text
