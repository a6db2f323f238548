"""A site's links last through corrections."""

import re

import pytest

import abandekit
from tests.events import run_event
from tests.support import RULEBOOK, run


def destination(page):
    target = re.search(r'url=(\.\./[^"]+)"', page.read_text(encoding="utf-8"))
    return (page.parent / target[1]).resolve() if target else page


def heading(page):
    return re.sub(r"<.*?>", "", re.search(r"(?s)<h1>(.*?)</h1>", page.read_text(encoding="utf-8"))[1]).strip()


@pytest.mark.parametrize("has_plan", [True, False])
def test_every_link_lasts_through_corrections_of_names(tmp_path, has_plan):
    folder, site = tmp_path / "event", tmp_path / "site"
    run_event(folder, 2, "swiss", 11, 3, [f"Player {letter}" for letter in "ABCDEFGHIJK"])
    if not has_plan:
        (folder / "event.yaml").unlink()
    run("publish", folder, "-o", site)
    pages = {page: heading(page) for page in site.glob("*/*.html")}
    for renamings in ({"Player A": "Quite Another", "Player B": "Player Bee"}, {"Quite Another": "A Third"}):
        run("edit", folder, *(f"--rename={old}={new}" for old, new in renamings.items()))
        run("publish", folder, "-o", site)
        for old, new in renamings.items():
            pages = {page: text.replace(old, new) for page, text in pages.items()}
        assert {page: heading(destination(page)) for page in pages} == pages


def test_a_game_whose_moves_and_name_are_mended_together(tmp_path):
    tags = {"Round": "1", "White": "Club A", "Black": "Clbu B", "Result": "1-0"}
    abandekit.publish([abandekit.Record.from_moves(["d5", *RULEBOOK[1:]], tags)], tmp_path)
    (old,) = tmp_path.glob("games/*.html")
    abandekit.publish([abandekit.Record.from_moves(RULEBOOK, tags | {"Black": "Club B"})], tmp_path)
    assert destination(old) != old and heading(destination(old)) == "Club A vs Club B"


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


def test_two_opponents_renamed_together_but_not_another_person(tmp_path):
    for white, black, other in (("Ann Lee", "Dee Fox", "Eve Orr"), ("Ann Smith", "Dorothea Fox", "Ida Orr")):
        pages = list(tmp_path.glob("site/*/*.html"))
        abandekit.event(tmp_path / white, players=[white, black, other])
        record = abandekit.Record({"Round": "1", "White": white, "Black": black, "Result": "1-0"})
        abandekit.publish([record], tmp_path / "site", event=tmp_path / white)
    headings = sorted(heading(destination(page)) for page in pages if page.exists())
    assert headings == ["Ann Smith", "Ann Smith vs Dorothea Fox", "Dorothea Fox"]
