"""Tests of the viewer in a real Chromium browser."""

from pathlib import Path

import pypdf
import pytest

import abandekit
from tests.pages.notes import LONG_NOTES, missing_from
from tests.players import VARIANTS, played_record
from tests.support import DATA, RULEBOOK, after, run

expect = pytest.importorskip("playwright.sync_api").expect

PHONE = {"width": 360, "height": 700}


def view(page, path, fragment=""):
    run("render", path, "-o", "game.html")
    page.goto(Path("game.html").resolve().as_uri() + fragment)


def board(page):
    pairs = page.eval_on_selector_all(
        "#board [data-cell]", "all => all.map(e => [e.dataset.cell, e.dataset.stack])"
    )
    return dict(pairs)


@pytest.mark.slow
def test_stepping_by_keys_buttons_moves_and_graph(page):
    view(page, "records/rulebook-game.agn")
    assert board(page) == {}
    for ply in range(1, len(RULEBOOK) + 1):
        page.keyboard.press("ArrowRight")
        assert board(page) == after(RULEBOOK[:ply]).stacks
    expect(page.get_by_role("status")).to_contain_text("White wins")
    steps = [
        (lambda: page.keyboard.press("Home"), 0),
        (lambda: page.get_by_role("link", name="8. d4-c4").click(), 16),
        (lambda: page.keyboard.press("ArrowLeft"), 15),
        (lambda: page.get_by_role("button", name="Forward").click(), 16),
        (lambda: page.click('.beside [data-ply="30"]'), 30),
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
    page.get_by_role("button", name="First position").press("Enter")
    assert board(page) == {}


def test_a_deep_link_into_a_variation_shows_its_comment(page):
    view(page, "records/annotated.agn", "#ply-5-v1-6-v1-6")
    assert board(page) == after("d4 d5 e4 c3 c4 d5-e4").stacks
    expect(page.locator(".comment.current")).to_have_text("White can capture at once.")


def test_autoplay(page):
    page.clock.install(time=0)
    view(page, "records/annotated.agn")
    page.clock.pause_at(1000)
    page.keyboard.press(" ")
    page.clock.run_for(3500)
    assert board(page) == after(RULEBOOK[:3]).stacks
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.clock.run_for(60_000)
    page.get_by_role("button", name="Back").click()
    page.keyboard.press(" ")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.keyboard.press(" ")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert board(page) == after(RULEBOOK[:14]).stacks


def test_html_in_names_and_comments_is_shown_as_text(page):
    name = "<script>alert(1)</script><!--"
    Path("x.agn").write_text(f'[White "{name}"] [Event "<img src=x>"] d4 {{</script><img src=x>}} d5 g1 c3')
    view(page, "x.agn", "#ply-1")
    expect(page.get_by_role("heading")).to_have_text(f"{name} vs ?")
    expect(page.locator("#note")).to_have_text("</script><img src=x>")
    expect(page.locator(".problem")).to_contain_text("g1 touches no other piece")


@pytest.mark.parametrize(("game", "board_name"), VARIANTS)
@pytest.mark.slow
def test_every_board_fits_a_phone_and_the_file_is_small_enough_to_mail(page, game, board_name):
    record = played_record(5, game, board_name)
    abandekit.write(record, "x.agn")
    page.set_viewport_size(PHONE)
    view(page, "x.agn", f"#ply-{len(record.plies)}")
    assert board(page) == abandekit.validate(record).position.stacks
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert Path("game.html").stat().st_size < 300_000


@pytest.mark.parametrize(("game", "board_name"), VARIANTS)
@pytest.mark.slow
def test_no_text_of_a_diagram_is_cut_off_or_covered(page, game, board_name):
    position = abandekit.validate(played_record(5, game, board_name)).position
    page.set_content(abandekit.render_svg(position, title="WMWMWMWMWM" * 6 + " a long title" * 6, bound=True))
    clashes = page.evaluate("""() => {
        const boxes = (selector) => [...document.querySelectorAll(selector)].map((e) => [e, e.getBoundingClientRect()]);
        const [[, frame]] = boxes("svg");
        const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
        const texts = boxes("text:not([data-cell] *)");
        const all = [...texts, ...boxes("[data-cell]")];
        return texts.filter(([element, box]) => box.left < frame.left || box.right > frame.right
            || box.bottom > frame.bottom || all.some(([other, its]) => other !== element && meet(box, its))
        ).map(([element]) => element.textContent);
    }""")
    assert clashes == []


@pytest.mark.parametrize("size", [(1280, 800), (667, 375), (390, 844)])
@pytest.mark.slow
def test_board_controls_and_the_whole_comment_are_in_view_at_every_move(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    view(page, LONG_NOTES)
    hidden = """() => [...document.querySelectorAll("#board, .controls, [aria-current], .comment.current")].filter(
        (element) => [...element.getClientRects()].some((box) => [box.top + 2, box.bottom - 2].some(
            (y) => !element.contains(document.elementFromPoint(box.left + box.width / 2, y))))
    ).map((element) => element.outerHTML.slice(0, 80))"""
    assert page.evaluate(hidden) == []
    for key in ["ArrowRight"] * 5 + ["ArrowDown"]:
        page.keyboard.press(key)
    expect(page.locator(".comment.current")).to_have_text(["The quiet way was better:", "holds the centre"])
    for key in ["ArrowRight", "ArrowUp", *["ArrowRight"] * 47, *["ArrowLeft"] * 52]:
        assert page.evaluate(hidden) == []
        page.keyboard.press(key)


def test_the_printed_viewer_contains_every_move_and_comment_and_no_button(page):
    view(page, LONG_NOTES, "#ply-40")
    page.pdf(path="game.pdf", format="A4")
    text = " ".join(sheet.extract_text() for sheet in pypdf.PdfReader("game.pdf").pages)
    assert missing_from(text) == [] and "[%" not in text and "[#]" not in text
    page.emulate_media(media="print")
    expect(page.locator("button:visible")).to_have_count(0)


def test_an_illegal_move_can_be_chosen_and_its_variation_left(page):
    Path("x.agn").write_text("d4 1. d5 e4 2. c3 b2 3. e3 c4 4. b4 d4 (4... d3 5. d2)")
    view(page, "x.agn", "#ply-9-v1-10")
    page.keyboard.press("ArrowUp")
    expect(page.locator("[aria-current]")).to_have_text("d4")
    assert board(page) == after(RULEBOOK[:8]).stacks
    page.keyboard.press("Home")
    page.locator("a.illegal").click()
    expect(page.locator(".comment.current")).to_contain_text("already taken")
    page.evaluate("location.hash = 'ply-99'")
    expect(page.get_by_role("alert")).to_contain_text("ply 99")


def test_a_puzzle_shows_its_solution_only_when_asked(page):
    run("render", "records/article.agn", "--puzzle", "--move", "21...", "-o", "game.html")
    page.goto(Path("game.html").resolve().as_uri())
    page.keyboard.press("End")
    assert board(page) == after(RULEBOOK[:43]).stacks
    assert not {"c2", "1–0"} & set(page.inner_text(".text").split() + page.inner_text("header").split())
    page.pdf(path="game.pdf")
    assert ["22. c2" in sheet.extract_text() for sheet in pypdf.PdfReader("game.pdf").pages] == [False, True]
    page.get_by_text("Show the solution").click()
    expect(page.locator("#moves a").first).to_have_text("22. c2")
    page.keyboard.press("End")
    assert board(page) == after(RULEBOOK).stacks


def test_the_graph_of_an_analysis_marks_what_is_proven(page):
    Path("x.agn").write_text(
        " ".join(f"{move} {{[%eval 2] {'[%proven]' * (ply > 5)}}}" for ply, move in enumerate(RULEBOOK[:8]))
    )
    view(page, "x.agn")
    assert page.locator(".graph.beside rect").all_text_contents() == ["0", *["+2"] * 6, *["+2, proven"] * 2]


def test_the_graph_is_level_while_pieces_are_only_placed(page):
    view(page, "records/rulebook-game.agn")
    leads = page.locator(".graph.beside rect").all_text_contents()
    assert (set(leads[2:14]), leads[14], leads[-1]) == ({"0"}, "+2", "+1")


@pytest.mark.slow
def test_tabbing_and_rotating_a_phone_keep_the_text_in_view(page):
    page.set_viewport_size({"width": 700, "height": 900})
    view(page, LONG_NOTES, "#ply-40")
    below_the_board = """(element) => element.getBoundingClientRect().top
        >= document.querySelector(".play").getBoundingClientRect().bottom"""
    page.locator("[aria-current]").focus()
    for _ in range(30):
        page.keyboard.press("Shift+Tab")
        assert page.locator(":focus").evaluate(below_the_board)
    page.set_viewport_size({"width": 900, "height": 400})
    expect(page.locator("[aria-current]")).to_be_in_viewport()


def test_a_game_just_opened_prints_its_end_and_its_graph_with_the_mistakes(page):
    Path("x.agn").write_text(" ".join(RULEBOOK).replace(" c3 ", " c3?? ", 1))
    view(page, "x.agn")
    page.pdf(path="game.pdf")
    text = pypdf.PdfReader("game.pdf").pages[0].extract_text()
    assert "White wins" in text and "higher is better for White" in text and text.count("??") == 2
    assert board(page) == {}


def test_a_puzzle_without_a_comment_asks_for_the_best_move(page):
    run("render", "records/rulebook-game.agn", "--puzzle", "--move", "21...", "-o", "game.html")
    page.goto(Path("game.html").resolve().as_uri())
    expect(page.locator(".text")).to_contain_text("White to move. What is the best move?")


@pytest.mark.slow
def test_a_puzzle_is_solved_by_moving_on_the_board(page):
    run("analyse", DATA / "analysis" / "short-solution.agn", "--nodes", 2_000_000, "--puzzles", "-o", "p.agn")
    run("render", "p.agn", "--puzzle", "-o", "game.html")
    page.goto(Path("game.html").resolve().as_uri())

    def move(cells, feedback):
        for cell in cells.split():
            page.locator(f'[data-target="{cell}"]').click()
        expect(page.locator("#feedback > :visible")).to_contain_text(feedback)

    move("c2", "not the move")
    move("f4", "not the move")
    expect(page.locator("#why")).to_contain_text("It only draws")
    page.get_by_text("Try again").click()
    move("g3", "Go on")
    move("g2", "Go on")
    move("g2 g1", "solved")
    expect(page.locator("#status")).to_contain_text("Black wins", timeout=10_000)
