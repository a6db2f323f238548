"""Links to a published site keep working after names and moves are corrected."""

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
def test_every_link_still_works_after_players_are_renamed(tmp_path, has_plan):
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


def test_a_game_is_found_after_a_move_and_a_name_are_corrected_together(tmp_path):
    tags = {"Round": "1", "White": "Club A", "Black": "Clbu B", "Result": "1-0"}
    abandekit.publish([abandekit.Record.from_moves(["d5", *RULEBOOK[1:]], tags)], tmp_path)
    (old,) = tmp_path.glob("games/*.html")
    abandekit.publish([abandekit.Record.from_moves(RULEBOOK, tags | {"Black": "Club B"})], tmp_path)
    assert destination(old) != old and heading(destination(old)) == "Club A vs Club B"


def test_two_renamed_opponents_are_found_but_a_replaced_player_is_not(tmp_path):
    for white, black, other in (("Ann Lee", "Dee Fox", "Eve Orr"), ("Ann Smith", "Dorothea Fox", "Ida Orr")):
        pages = list(tmp_path.glob("site/*/*.html"))
        abandekit.event(tmp_path / white, players=[white, black, other])
        record = abandekit.Record({"Round": "1", "White": white, "Black": black, "Result": "1-0"})
        abandekit.publish([record], tmp_path / "site", event=tmp_path / white)
    headings = sorted(heading(destination(page)) for page in pages if page.exists())
    assert headings == ["Ann Smith", "Ann Smith vs Dorothea Fox", "Dorothea Fox"]
