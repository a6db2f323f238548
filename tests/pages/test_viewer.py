"""The viewer in a real Chromium."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import abandekit
from tests.players import VARIANTS, played_record
from tests.support import RULEBOOK, after, run

PHONE = {"width": 360, "height": 700}


def view(page, path, fragment=""):
    run("render", path, "-o", "game.html")
    page.goto(Path("game.html").resolve().as_uri() + fragment)


def board(page):
    pairs = page.eval_on_selector_all(
        "#board [data-cell]", "all => all.map(e => [e.dataset.cell, e.dataset.stack])"
    )
    return dict(pairs)


def test_stepping_by_keys_buttons_moves_and_graph(page):
    view(page, "records/rulebook-game.agn")
    assert board(page) == {}
    for ply in range(1, len(RULEBOOK) + 1):
        page.keyboard.press("ArrowRight")
        assert board(page) == after(RULEBOOK[:ply]).stacks
    expect(page.get_by_role("status")).to_contain_text("White wins")
    steps = [
        (lambda: page.keyboard.press("Home"), 0),
        (lambda: page.get_by_role("link", name="8.\u00a0d4-c4").click(), 16),
        (lambda: page.keyboard.press("ArrowLeft"), 15),
        (lambda: page.get_by_role("button", name="Forward").click(), 16),
        (lambda: page.click('[data-ply="30"]'), 30),
        (lambda: page.keyboard.press("End"), 52),
    ]
    for step, ply in steps:
        step()
        assert board(page) == after(RULEBOOK[:ply]).stacks
        assert page.evaluate("location.hash") == f"#ply-{ply}"


def test_variations_by_keyboard_alone(page):
    view(page, "records/annotated.agn", "#ply-5")
    walk = [
        ("ArrowDown", "c4"),
        ("ArrowRight", "c4 b2"),
        ("ArrowDown", "c4 d5-e4"),
        ("ArrowUp", "c4 b2"),
        ("End", "c4 b2 d3"),
        ("ArrowUp", "b2"),
    ]
    for key, moves in walk:
        page.keyboard.press(key)
        assert board(page) == after(f"d4 d5 e4 c3 {moves}").stacks
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert board(page) == {}


def test_a_deep_link_into_a_variation_shows_its_comment(page):
    view(page, "records/annotated.agn", "#ply-5-v1-6-v1-6")
    assert board(page) == after("d4 d5 e4 c3 c4 d5-e4").stacks
    expect(page.locator("#note")).to_have_text("White can capture at once.")


def test_autoplay(page):
    page.clock.install(time=0)
    view(page, "records/annotated.agn")
    page.clock.pause_at(1000)
    page.keyboard.press(" ")
    page.clock.run_for(3500)
    assert board(page) == after(RULEBOOK[:3]).stacks
    page.clock.run_for(60_000)
    expect(page.get_by_role("button", name="Autoplay")).to_have_attribute("aria-pressed", "false")


def test_a_player_named_script_is_text(page):
    name = "<script>alert(1)</script><!--"
    Path("x.agn").write_text(f'[White "{name}"] [Event "<img src=x>"] d4 {{</script><img src=x>}} d5 g1 c3')
    view(page, "x.agn", "#ply-1")
    expect(page.get_by_role("heading")).to_have_text(f"{name} vs ?")
    expect(page.locator("#note")).to_have_text("</script><img src=x>")
    expect(page.locator(".problem")).to_contain_text("g1 touches no other piece")


@pytest.mark.parametrize(("game", "board_name"), VARIANTS)
def test_every_board_fits_a_phone_and_a_mail(page, game, board_name):
    record = played_record(5, game, board_name)
    abandekit.write(record, "x.agn")
    page.set_viewport_size(PHONE)
    view(page, "x.agn", f"#ply-{len(record.plies)}")
    assert board(page) == abandekit.validate(record).position.stacks
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert Path("game.html").stat().st_size < 300_000


@pytest.mark.parametrize(("game", "board_name"), VARIANTS)
def test_no_text_of_a_diagram_is_cut_off_or_covered(page, game, board_name):
    position = abandekit.validate(played_record(5, game, board_name)).position
    page.set_content(abandekit.render_svg(position, title="WMWMWMWMWM" * 6 + " a long title" * 6, bound=True))
    faults = page.evaluate("""() => {
        const boxes = (selector) => [...document.querySelectorAll(selector)].map((e) => [e, e.getBoundingClientRect()]);
        const [[, frame]] = boxes("svg");
        const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
        const texts = boxes("text:not([data-cell] *)");
        const all = [...texts, ...boxes("[data-cell]")];
        return texts.filter(([element, box]) => box.left < frame.left || box.right > frame.right
            || box.bottom > frame.bottom || all.some(([other, its]) => other !== element && meet(box, its))
        ).map(([element]) => element.textContent);
    }""")
    assert faults == []
