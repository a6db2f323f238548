"""The published site: its files and addresses, and its pages in a real Chromium."""

import io
import re
from pathlib import Path

import pytest
from pypdf import PdfReader

import abandekit
from tests.events import round_robin, run_event, swiss, with_mishaps
from tests.support import run, run_json

PHONE = {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def event():
    return with_mishaps(swiss(31, 3))


@pytest.fixture(scope="module")
def site(event, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    abandekit.publish(event, folder)
    return folder


@pytest.fixture
def expect(page):
    """Playwright's assertions. They are imported here, so that the tests without a browser do not need Playwright."""
    from playwright.sync_api import expect

    return expect


def games_by_address(folder):
    return {path.stem: path.read_text() for path in Path(folder, "games").glob("*.agn")}


def test_every_link_leads_to_a_file_and_the_download_contains_the_games(event, site):
    for page in site.rglob("*.html"):
        for target in set(re.findall(r'href="([^"#:]+)[#"]', page.read_text())):
            assert (page.parent / target).is_file(), (page, target)
    stored = list(abandekit.read(site / "games.agn"))
    assert len(stored) == len(event) - 1 and all(record in stored for record in event[:-1])


def test_addresses_stay_the_same_when_games_are_added_removed_and_corrected(event, workspace):
    abandekit.publish(event[:20] + event[-1:], "site")
    before = games_by_address("site")
    corrected = event[0].with_move(9, swiss(31, 1)[0].moves[8]).with_tags(Event="Spring Open")
    abandekit.publish([*event[24:20:-1], *event[19:4:-1], corrected], "site", system="swiss")
    after = games_by_address("site")
    kept = before.keys() & after.keys()
    assert len(kept) == 16 and [after[name] for name in kept if after[name] != before[name]] == [
        abandekit.dumps(corrected)
    ]


def test_an_old_link_to_a_move_forwards_to_that_move(page, expect):
    game, *_ = abandekit.read("records/winter-cup/round1.agn")
    abandekit.publish([game], "site")
    (old,) = Path("site/games").glob("*.html")
    abandekit.publish([game.with_tags(White="Club Z")], "site")
    page.goto(old.resolve().as_uri() + "#ply-3")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Club Z vs {game.tags['Black']}")
    expect(page.locator("#board [data-cell]")).to_have_count(3)


def test_publish_touches_only_its_own_files(workspace):
    run("publish", "records/winter-cup", "-o", "site")
    mine = {
        "site/notes.html": "mine",
        "site/games/099.html": "mine",
        str(next(Path("site/games").glob("r5-*.agn"))): "edited",
    }
    for name, content in mine.items():
        Path(name).write_text(content)
    assert run("publish", "records/winter-cup/round1.agn", "-o", "site").exit_code == 0
    assert len(list(Path("site/games").iterdir())) == 3 * 2 + 2
    assert {name: Path(name).read_text() for name in mine} == mine
    for name in ("site/games.agn", "site/index.html"):
        original = Path(name).read_bytes()
        Path(name).write_text("mine")
        assert run("publish", "records/winter-cup/round1.agn", "-o", "site").exit_code == 2
        assert Path(name).read_text() == "mine"
        Path(name).write_bytes(original)


def test_a_site_inside_the_event_folder_is_not_read_as_more_games(workspace):
    run("publish", "records/winter-cup", "-o", "records/winter-cup/site")
    assert run_json("validate", "records/winter-cup")[1]["summary"]["games"] == 15


def test_names_are_escaped_in_pages_and_cleaned_in_paths(workspace):
    run("publish", "-", "-o", "site", stdin='[White "<b>../x"] [Black "世"] [Termination "time"] d4 1-0')
    files = [path.relative_to("site").as_posix() for path in Path("site").rglob("*.html")]
    assert len(files) == 4 and all(
        re.fullmatch(r"(games/|players/)?[a-z0-9-]+\.html", name) for name in files
    )
    assert all("<b>.." not in Path("site", name).read_text() for name in files)
    assert "&lt;b&gt;../x" in Path("site/index.html").read_text()


def test_a_player_follows_links_from_the_standings_to_the_next_game(page, expect, event, site):
    page.goto((site / "index.html").as_uri())
    ruled = event[1]
    page.get_by_role("region", name="Standings").get_by_role(
        "link", name=ruled.tags["White"], exact=True
    ).click()
    rows = [row.locator("td, th").all_inner_texts() for row in page.locator("tbody tr, tfoot tr").all()]
    assert rows[0][1] == ruled.tags["Black"] and "ruling" in rows[0][3]
    assert sum(float(row[6].rstrip("abc")) for row in rows[:-1]) == float(rows[-1][6])
    page.locator("tbody td a").first.click()
    expect(page.locator("header")).to_contain_text(f"Ruling: {ruled.tags['Ruling']}")
    expect(page.locator(".outcome")).to_contain_text(ruled.tags["Score"])
    page.get_by_role("link", name="Next game").click()
    expect(page.locator(".outcome")).to_contain_text("sheet incomplete")
    page.get_by_role("link", name="Round 1").click()
    expect(page.get_by_role("heading", name="Round 1")).to_be_in_viewport()


def test_a_game_that_does_not_count_says_why_everywhere(page, expect, site):
    page.goto((site / "index.html").as_uri())
    reason = re.compile("already taken")
    expect(page.locator("#crosstable a.out").first).to_have_attribute("title", reason)
    for section in ("#crosstable", "#round-1"):
        expect(page.locator(section)).to_contain_text(reason)
    page.locator("#crosstable a.out").first.click()
    expect(page.locator("header .notice")).to_contain_text(reason)


def test_on_a_phone_words_stay_whole_and_names_in_view(page, expect, site):
    page.set_viewport_size(PHONE)
    page.goto((site / "index.html").as_uri() + "#standings")
    broken = page.evaluate("""() => [...document.querySelectorAll("td.name, th.name a")].filter((cell) => {
        const range = document.createRange();
        range.setStart(cell.firstChild, 0);
        range.setEnd(cell.firstChild, cell.textContent.split(" ")[0].length);
        return range.getClientRects().length > 1;
    }).length""")
    assert (broken, page.evaluate("document.documentElement.scrollWidth")) == (0, PHONE["width"])
    table = page.get_by_role("region", name="Crosstable")
    table.evaluate("(table) => table.scrollTo(9999, 0)")
    last_row = table.locator("tr").last
    last_row.locator("td").last.scroll_into_view_if_needed()
    for cell in (last_row.locator(".number"), last_row.locator(".name")):
        expect(cell).to_be_in_viewport(ratio=0.9)


def test_a_long_name_fits_a_phone_and_hides_no_figure(page, tmp_path):
    names = [
        "Donaudampfschifffahrtsgesellschaftskapitänswitwe von Irgendwo",
        *(f"Player {n}" for n in range(19)),
    ]
    run_event(tmp_path / "event", 1, "swiss", 20, 4, names)
    abandekit.event(tmp_path / "event", rounds=5)
    abandekit.pair(tmp_path / "event")
    run("publish", tmp_path / "event", "-o", tmp_path / "site")
    page.set_viewport_size({"width": 360, "height": 740})
    for address in (next((tmp_path / "site").glob("players/donau*")), tmp_path / "site" / "index.html"):
        page.goto(address.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert "Round 5" in page.locator("#coming h2").inner_text()
    assert page.locator(".ranks td").evaluate_all("cells => cells.every(cell => cell.offsetWidth)")


@pytest.mark.parametrize("players", [20, 32])
def test_a_printed_crosstable_has_every_column(players, page):
    abandekit.publish(round_robin(players), "site")
    page.goto(Path("site/index.html").resolve().as_uri())
    margin = dict.fromkeys(("left", "right"), "1.5cm")
    pages = PdfReader(io.BytesIO(page.pdf(format="A4", margin=margin, prefer_css_page_size=True))).pages
    text = "".join("".join(printed.extract_text() for printed in pages).split())
    assert "".join(map(str, range(1, players + 1))) + "Points" in text


def test_pages_follow_dark_mode_but_print_light(page, site):
    def colours():
        body = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return [
            body,
            page.locator("#board polygon").first.evaluate("(plate) => getComputedStyle(plate).fill"),
        ]

    page.goto(
        next(path for path in sorted(site.glob("games/r2*.html")) if "<svg" in path.read_text()).as_uri()
    )
    light = colours()
    page.emulate_media(color_scheme="dark")
    assert (light, colours()) == (
        ["rgb(255, 255, 255)", "rgb(236, 213, 167)"],
        ["rgb(22, 25, 30)", "rgb(75, 86, 102)"],
    )
    page.emulate_media(media="print")
    assert colours() == light


def test_a_keyboard_reaches_a_game_in_a_few_keys(page, site):
    page.goto((site / "index.html").as_uri())
    for key in [*["Tab"] * 8, "ArrowDown", "ArrowRight"]:
        page.keyboard.press(key)
    assert "/games/" in page.evaluate("document.activeElement.href")


def test_an_old_address_still_forwards_after_a_move_is_corrected(event, workspace):
    abandekit.publish(event[5:6], "site")
    (old,) = Path("site/games").glob("*.html")
    renamed = event[5].with_tags(White="Club Renamed")
    for record in (renamed, renamed.with_move(9, "d4")):
        abandekit.publish([record], "site")
        assert "club-renamed" in old.read_text()


def test_publishing_no_records_is_refused_and_keeps_the_site(site):
    with pytest.raises(abandekit.AbandekitError, match="no records"):
        abandekit.publish(iter([]), site)
    assert games_by_address(site)
