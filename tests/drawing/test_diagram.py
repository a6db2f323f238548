import io
import re
import sys
from math import dist
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import pypdf
import pytest
from PIL import Image

import abandekit
from abandekit.drawing.themes import THEMES, ThemeName
from abandekit.pages.render_options import RenderOptions
from tests.players import VARIANTS, played_record
from tests.support import RULEBOOK, after, one, run

GAME = "records/rulebook-game.agn"
SVG = "{http://www.w3.org/2000/svg}"


def stacks(svg):
    marked = [element for element in ElementTree.fromstring(svg).iter() if element.get("data-cell")]
    found = {element.get("data-cell"): element.get("data-stack") for element in marked}
    assert len(found) == len(marked)
    return found


def words(svg):
    return [element.text.replace("\u00a0", " ") for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def count(svg, tag):
    return len(list(ElementTree.fromstring(svg).iter(SVG + tag)))


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize(("game", "board"), VARIANTS)
def test_each_stack_is_one_element_that_shows_its_pieces_in_order(game, board, theme):
    position = abandekit.validate(played_record(3, game, board)).position
    svg = abandekit.render_svg(position, theme=theme)
    assert stacks(svg) == position.stacks
    colours = THEMES[theme]
    for group in ElementTree.fromstring(svg).iterfind(".//*[@data-cell]"):
        stack = group.get("data-stack")
        sides = [path.get("fill") for path in group.iter(f"{SVG}path") if path.get("fill") != "none"]
        assert sides == [colours.piece(letter).side for letter in stack if game == "Abande"]
        assert group.find(f"{SVG}ellipse").get("fill") == colours.piece(stack[-1]).top


@pytest.mark.parametrize(("game", "board"), [variant for variant in VARIANTS if variant[1] != "square"])
def test_links_are_drawn_one_unit_long(game, board):
    layout = abandekit.start(board, game)._variant.board.layout()
    assert {round(dist(layout.points[a], layout.points[b]), 6) for a, b in layout.links} == {1}


def test_the_svg_has_a_description_and_no_ids_styles_or_links():
    svg = after(RULEBOOK)._repr_svg_()
    assert not re.search(r"<style|<script|\bid=|href|url\(|class=", svg)
    title, description = ElementTree.fromstring(svg)[:2]
    assert title.text == "Abande on the hex board"
    assert "White wins. Score 14:13" in description.text and "b1 (3 high)" in description.text


def test_users_text_stays_text():
    svg = abandekit.render_svg(after("d4"), title='<script>&"\x1b\ud800')
    assert '<script>&"\ufffd\ufffd' in words(svg) and "<script" not in svg


def test_each_line_below_the_board_can_be_turned_off(workspace):
    shown = set(words(run("render", GAME, "--ply", 16).stdout))
    flags = {"--no-hands": {"12 in hand", "10 in hand"}, "--no-score": {"8 : 6"}}
    flags |= {"--no-turn": {"Black to move"}, "--no-caption": {"After 8. d4-c4"}}
    for flag, gone in flags.items():
        assert shown - set(words(run("render", GAME, "--ply", 16, flag).stdout)) == gone
    assert {"a1", "a4", "d7", "g4"} <= shown


def test_legal_moves_marks_and_arrows_are_drawn():
    position = after(RULEBOOK[:30])
    moves = position.legal_moves()
    plain = abandekit.render_svg(position)

    def added(tag, **options):
        return count(abandekit.render_svg(position, **options), tag) - count(plain, tag)

    assert added("circle", placements=True) == sum(move.kind == "place" for move in moves) > 0
    assert added("polygon", captures=True) == sum(move.kind == "capture" for move in moves) > 0
    assert added("circle", bound=True) == len(position.bound()) + 1
    assert added("polygon", last_move="b3-a3", arrows=["g1-d4"]) == 2
    assert "Q" in words(abandekit.render_svg(position, marks=["D4=Q"]))
    assert count(abandekit.render_svg(after(RULEBOOK)), "circle") == 4 + 1


@pytest.mark.parametrize(
    "options", [{"theme": "pink"}, {"size": 3}, {"marks": ["z9"]}, {"arrows": ["d4-d4"]}, {"last_move": "x"}]
)
def test_wrong_option_values_are_refused(options):
    with pytest.raises(abandekit.AbandekitError):
        abandekit.render_svg(after("d4"), **options)


def test_an_unknown_keyword_is_a_type_error():
    with pytest.raises(TypeError, match="unexpected keyword argument 'colour'"):
        abandekit.render(after("d4"), io.BytesIO(), colour="dark")
    with pytest.raises(TypeError, match="unexpected keyword argument 'every'"):
        abandekit.render_svg(after("d4"), every=2)


def test_render_svg_returns_what_render_writes():
    options = {"title": "A title", "theme": "dark", "size": 300, "marks": ["d4=A"], "language": "de"}
    abandekit.render(after("d4 d5"), stream := io.BytesIO(), **options)
    assert abandekit.render_svg(after("d4 d5"), **options) == stream.getvalue().decode()


def test_each_option_of_render_is_documented_and_offered_by_the_command():
    documented = ", ".join(re.findall(r"(?m)^ +([\w, ]+): ", abandekit.render.__doc__)).split(", ")
    offered = re.findall(r"(?m)^  --([\w-]+)", run("render", "--help").stdout)
    for name in RenderOptions.__annotations__:
        assert name in documented
        assert {"marks": "mark", "arrows": "arrow"}.get(name, name.replace("_", "-")) in offered


def test_the_themes_match_their_type_and_the_command_takes_any_letter_case(workspace):
    assert get_args(ThemeName) == tuple(THEMES)
    assert THEMES["dark"].plate in run("render", GAME, "--theme", "DARK").stdout
    assert THEMES["colour"].plate in run("render", GAME, "--theme", "Color").stdout


def test_move_numbers(workspace):
    svg = run("render", GAME, "--numbers", "11-16").stdout
    groups = ElementTree.fromstring(svg).iterfind(".//*[@data-cell]")
    labels = {group.get("data-cell"): group.findtext(f"{SVG}text") for group in groups}
    assert {cell: label for cell, label in labels.items() if label} == {
        "d1": "5",
        "f4": "6",
        "c5": "6",
        "g4": "7",
        "c4": "8",
    }
    assert "7. d5-d4; 8. d4-c4" in words(svg)


def test_an_illegal_move_is_drawn_in_on_the_position_before_it(workspace):
    result = run("render", "records/faulty/breaks-band.agn")
    assert (result.exit_code, stacks(result.stdout)) == (1, after("d4 d5 e4 d6 f4").stacks)
    assert "White's 3. d5-d4 would cut d6 off from the band." in " ".join(words(result.stdout))


def test_a_page_of_diagrams_has_every_move_and_a_diagram_every_few_plies(workspace):
    svg = run("render", GAME, "--every", 10).stdout
    assert count(svg, "svg") == 1 + 6
    printed = " ".join(element.text for element in ElementTree.fromstring(svg).findall(f"{SVG}text")[2:])
    assert [word for word in printed.split() if not word.endswith(".")] == RULEBOOK


def test_each_ply_as_its_own_file(workspace):
    assert run("render", GAME, "--each-ply", "-o", "plies/game.svg").exit_code == 0
    files = sorted(Path("plies").iterdir())
    assert [stacks(path.read_text()) for path in files] == [after(RULEBOOK[:ply]).stacks for ply in range(53)]


def test_png_and_pdf_draw_their_text_with_the_bundled_font(workspace):
    run("render", GAME, "--title", "Peña #1 $x$", "-o", "a.pdf")
    (page,) = pypdf.PdfReader("a.pdf").pages
    assert "Peña #1 $x$" in page.extract_text()
    assert set(re.findall(rb"/BaseFont ?/\w+\+([A-Za-z]+)", Path("a.pdf").read_bytes())) == {
        b"LibertinusSerif"
    }
    pictures = []
    for title in ("One", "Two"):
        run("render", GAME, "--title", title, "--size", 300, "-o", "a.png")
        pictures.append(Path("a.png").read_bytes())
    assert pictures[0] != pictures[1] and int.from_bytes(pictures[0][16:20]) == 300


def test_many_diagrams_fill_several_a4_pages(workspace):
    run("render", GAME, "--every", 2, "-o", "sheet.pdf")
    pages = pypdf.PdfReader("sheet.pdf").pages
    assert [(int(page.mediabox.width), int(page.mediabox.height)) for page in pages] == [(595, 842)] * 3


def test_without_the_extra_the_message_says_how_to_install_it(workspace, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    result = run("render", GAME, "-o", "a.png")
    assert (result.exit_code, Path("a.png").exists()) == (2, False)
    assert 'pip install ".[print]"' in result.stderr


@pytest.mark.parametrize(("game", "board"), VARIANTS)
def test_blank_scoresheets(game, board, workspace):
    assert (
        run("scoresheet", "--rules", game, "--board", board, "--event", "A & B", "-o", "a.svg").exit_code == 0
    )
    assert {f"{game} scoresheet", "A & B", "39.", "0,0" if board == "libre" else "d4"} <= set(
        words(Path("a.svg").read_text())
    )


@pytest.mark.parametrize(("game", "board"), VARIANTS)
def test_show_prints_every_stack(game, board):
    record = played_record(3, game, board)
    drawn = run("show", "-", stdin=abandekit.dumps(record)).stdout.split("\n\n")[0]
    assert sorted(re.findall("[BW]+", drawn)) == sorted(abandekit.validate(record).position.stacks.values())


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("0...", "d4"),
        ("2", "d4 d5 e4 c3"),
        ("2.", "d4 d5 e4 c3"),
        ("2...", "d4 d5 e4 c3 b2"),
        ("2…C4", "d4 d5 e4 c3 c4"),
        ("3. d5xe4", "d4 d5 e4 c3 c4 d5-e4"),
        ("2... c4 3. b2 d3", "d4 d5 e4 c3 c4 b2 d3"),
    ],
)
def test_a_diagram_by_move_number_in_any_line(name, moves, workspace):
    assert stacks(run("render", "records/annotated.agn", "--move", name).stdout) == after(moves).stacks


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("2. b2", "'1... c3 b2' and '1... c4 b2'"),
        ("2.", "does not identify one move"),
        ("9.", "goes from 0... to 1..."),
        ("x", "does not name a move"),
    ],
)
def test_a_missing_or_ambiguous_move_is_refused(name, reason):
    result = run("show", "-", "--move", name, stdin="d4 d5 e4 (c3 b2) (c4 b2)")
    assert result.exit_code == 2 and reason in result.stderr


def test_a_comments_arrows_marks_and_clock_are_drawn():
    plain, noted = (
        run("render", "-", stdin=f"d4 d5 {{{comment}}}").stdout
        for comment in ("", "[%cal Gd5d4, Bd5g1] [%csl Rc3] [%clk 0:08:12]")
    )
    assert (
        count(noted, "polygon") - count(plain, "polygon"),
        count(noted, "rect") - count(plain, "rect"),
    ) == (2, 1)
    assert "White's\u00a0clock\u00a00:08:12" in noted and THEMES["colour"].wrong in noted


@pytest.mark.parametrize("format", ["agn", "table", "json", "yaml", "csv"])
@pytest.mark.parametrize(("side", "moves"), [("white", "25. c3 c4 26. b2"), ("black", "25... c3 26. c4 b2")])
def test_a_game_from_a_position_keeps_its_move_numbers(format, side, moves):
    record = one(abandekit.dumps(one(f'[Position "d4:B d5:W e4:B {side}"] {moves}'), format), format)
    assert moves in abandekit.dumps(record) and not abandekit.validate(record).problems
    assert f"After {moves.split()[0]} c3" in abandekit.show(record, move=moves.split()[0]).replace(
        "\u00a0", " "
    )


@pytest.mark.parametrize(("options", "dpi"), [([], 288), (["--size", 709], 300), (["--dpi", 600], 600)])
def test_a_png_carries_its_resolution(options, dpi, workspace):
    run("render", GAME, *options, "-o", "a.png")
    with Image.open("a.png") as image:
        assert round(image.info["dpi"][0]) == dpi


def test_a_gif_has_every_ply_and_is_small(workspace):
    run("render", GAME, "-o", "a.gif")
    with Image.open("a.gif") as image:
        assert (image.n_frames, image.width, image.info["loop"]) == (53, 480, 0)
    assert Path("a.gif").stat().st_size < 1_000_000
