"""Documents of several games and puzzles, and the answers that a puzzle gives to the reader's tries."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pypdf
import pytest

import abandekit
from abandekit.rules.numbering import first_slot
from abandekit.rules.replay import explain
from abandekit.support.languages import in_language
from tests.players import VARIANTS, played_record
from tests.support import run

# An annotated game, followed by three puzzles that have no Puzzle tag.
MIXED = Path(__file__).with_name("game-and-puzzles.agn")
GAME = "records/rulebook-game.agn"


def headings(*arguments):
    result = run("render", *arguments, "-o", "a.md")
    assert result.exit_code == 0
    return re.findall(r"(?m)^## (.*)", Path("a.md").read_text(encoding="utf-8")), result.stderr


@pytest.mark.parametrize("options", [[], ["--puzzle"]])
def test_a_game_among_puzzles_stays_a_game(options, workspace):
    found, notes = headings(MIXED, *options)
    assert found == ["Player A vs Player B", "Puzzle 1", "Puzzle 2", "Puzzle 3", "Solutions"]
    assert "d4 1. d5 e4" in Path("a.md").read_text(encoding="utf-8")
    assert ("game 1 (Player A vs Player B) stays a game" in notes) == bool(options)


def test_the_tag_decides_and_plies_that_are_left_out_are_noted(workspace):
    game, puzzle, *_ = abandekit.read(MIXED)
    abandekit.write([game.with_tags(Puzzle="yes"), puzzle.with_tags(Puzzle="no")], "a.agn")
    found, notes = headings("a.agn")
    assert found == ["Puzzle 1", "Player A vs Player C", "Solutions"] and "leaves out the 12 plies" in notes


def test_games_are_chosen_from_several_paths_in_the_order_given(workspace):
    found, _ = headings(GAME, MIXED, "--game", "4-5, 2,1,4")
    assert found == ["Puzzle 1", "Puzzle 2", "Player A vs Player B", "Abande on the hex board", "Solutions"]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--game 1,2 -o a.svg", "a diagram shows only one game, but 2 games"),
        ("--game 1-3 -o a.gif", "a GIF shows only one game"),
        ("--game 1,2 --ply 1 -o a.html", "a position can be chosen in only one game"),
        ("--game 2-999999999 -o a.html", "there is no game 999999999: the input has 4 games"),
        ("--game 0,1 -o a.html", "there is no game 0: the input has 4 games"),
        ("--game 3-1 -o a.html", "write 1-3"),
        ("--game 1,,2 -o a.html", "a list such as 1,3-5"),
    ],
)
def test_a_wrong_choice_of_games_is_refused(options, reason, workspace):
    result = run("render", MIXED, *options.split())
    assert result.exit_code == 2 and reason in result.stderr and not list(Path().glob("a.*"))


def test_a_question_is_on_the_page_of_its_diagram(workspace):
    question = "\n\n".join(["Some text."] * 2 + ["Who wins?"])
    puzzles = [replace(puzzle, comment=question) for puzzle in [*abandekit.read(MIXED)][1:]]
    abandekit.render(puzzles, "a.pdf", article=True, paper="a5")
    for text in (page.extract_text() for page in pypdf.PdfReader("a.pdf").pages[:-1]):
        assert text.count("Puzzle ") == text.count("White to move") == text.count("Who wins?")


@pytest.mark.parametrize(("game", "board"), VARIANTS)
def test_the_page_stores_the_explanation_of_every_illegal_try(game, board, workspace):
    record = played_record(3, game, board)
    abandekit.render(record, "a.html", puzzle=True, ply=20, language="it")
    data = json.loads(re.search(r'id="game">(.*?)</script>', Path("a.html").read_text(encoding="utf-8"))[1])
    question, position = data["questions"]["0"], list(record.positions())[20]
    moves, cells = question["choices"]["moves"], data["kit"]["cells"]
    starts = [cell for cell in cells if cell in position.stacks or game == "Abeo"]
    tries = [(cell, cell) for cell in cells if cell not in starts]
    tries += [(first, second) for first in starts for second in cells if first != second]
    for first, second in (clicks for clicks in tries if clicks[1] not in moves.get(clicks[0], ())):
        row = question["refusals"][first]
        stored = question["sentences"][row.get(second, row["*"])].replace("{1}", first).replace("{2}", second)
        move = position.parse_move(first if first == second else f"{first}->{second}")
        with in_language("it"):
            assert stored == f"{explain(position, move, first_slot(record.tags) + 20)}."
    assert len(json.dumps([question["sentences"], question["refusals"]])) < 15_000


def open_page(page, *arguments, fragment=""):
    run("render", *arguments, "-o", "a.html")
    page.goto(Path("a.html").resolve().as_uri() + fragment)


def answer_to(page, cells):
    for cell in cells.split():
        page.locator(f'[data-target="{cell}"]').click()
    return page.inner_text(".solving")


def test_an_illegal_try_is_explained_and_never_praised(page):
    open_page(page, "records/article.agn", "--puzzle", "--move", "21...")
    assert answer_to(page, "g2 c2").strip() == (
        "White's 22. g2-c2 must go one step along a line, but c2 is not next to g2."
    )
    assert "That is right" in answer_to(page, "c2")


@pytest.mark.slow
def test_the_puzzles_of_a_page_are_solved_one_after_the_other(page):
    page.set_viewport_size({"width": 360, "height": 740})
    open_page(page, MIXED)
    assert page.evaluate("scrollY") == 0
    page.get_by_role("button", name="Next", exact=True).click()
    assert "starts from g1, which belongs to Black." in answer_to(page, "g1 f1")
    page.get_by_role("button", name="Pass").click()
    page.get_by_text("Try again").click()
    assert "solved" in answer_to(page, "f1 g1")
    assert page.locator("#onward").bounding_box()["y"] < 700
    page.get_by_text("Next puzzle").click()
    assert "solved" in answer_to(page, "a4")
    page.get_by_text("Next puzzle").click()
    assert "solved" in answer_to(page, "a2 b2") and not page.locator("#onward").count()
    page.get_by_role("combobox").select_option(index=0)
    page.get_by_role("link", name="8. d4-c4").click()
    page.keyboard.press("ArrowRight")
    page.reload()
    assert page.url.endswith("#game-1-ply-17") and "8... f2" in page.inner_text("#status").replace(
        "\xa0", " "
    )
    page.pdf(path="a.pdf")
    assert "Puzzle 3" in " ".join(sheet.extract_text() for sheet in pypdf.PdfReader("a.pdf").pages)
    assert page.locator("main").count() == 1


def test_a_puzzle_is_solved_with_the_keyboard_alone(page):
    open_page(page, MIXED, fragment="#game-3")
    for _ in range(4):  # The header has two buttons and a list before the board.
        page.keyboard.press("Tab")
    for key in ["ArrowDown"] * 3 + ["ArrowRight"] * 2 + ["Enter"]:
        page.keyboard.press(key)
    assert "solved" in page.inner_text(".solving")
    page.keyboard.press("Enter")
    assert page.url.endswith("#game-4") and page.locator("#board:focus").count()


def test_a_record_without_a_board_does_not_stop_the_other_games(page):
    Path("x.agn").write_text('[Position "z9:B white"] d4 *\n\n[White "A"] d4 d5 *')
    open_page(page, "x.agn")
    page.get_by_role("button", name="Next", exact=True).click()
    page.keyboard.press("End")
    assert page.locator("#board [data-cell]").count() == 2
