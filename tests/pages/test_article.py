"""Articles in PDF, HTML and Markdown."""

import re
from pathlib import Path
from urllib.parse import unquote

import lxml.html
import pypdf
import pytest
from markdown_it import MarkdownIt

import abandekit
from tests.drawing.test_diagram import stacks
from tests.pages.notes import LONG_NOTES, missing_from
from tests.players import VARIANTS, played_record
from tests.support import RULEBOOK, after, one, run

pytestmark = pytest.mark.usefixtures("workspace")
each_format = pytest.mark.parametrize("format", ["pdf", "html", "md"])


def tree_of(name):
    text = Path(name).read_text(encoding="utf-8")
    return lxml.html.fromstring(
        MarkdownIt("commonmark").enable("strikethrough").render(text) if name.endswith(".md") else text
    )


def text_of(name):
    if name.endswith(".pdf"):
        return " ".join(page.extract_text() for page in pypdf.PdfReader(name).pages)
    return " ".join(part.text_content() for part in tree_of(name).xpath("//p | //h1 | //h2 | //h3")).replace(
        "\u00a0", " "
    )


def diagrams_of(name):
    return [stacks(Path(unquote(source)).read_text()) for source in tree_of(name).xpath("//img/@src")]


@each_format
def test_an_article_contains_every_move_and_comment(format):
    assert run("render", LONG_NOTES, "--article", "-o", f"a.{format}").exit_code == 0
    text = text_of(f"a.{format}")
    assert missing_from(text) == [] and "0:08:12" in text
    assert not re.search(r"[{}]|\[[%#]", text)


PROSE = (
    "d4 1. d5 e4 2. c3 {A quiet move.} ({Sharper is} 2. e3 (2. c4) {or so,} 2... -- {with pressure.})"
    " {Weaker is} (2. d3) {Black now answered with} 2... b2"
)


@pytest.mark.parametrize(
    ("name", "options"),
    [(f"a.{format}", {"article": True}) for format in ("pdf", "html", "md")]
    + [("viewer.html", {}), ("sheet.pdf", {"every": 8})],
)
def test_a_comment_after_a_variation_is_printed_after_it(name, options):
    abandekit.render(one(PROSE), name, **options)
    text = tree_of(name).get_element_by_id("moves").text_content() if not options else text_of(name)
    order = "quiet move.*Sharper.*e3.*c4.*or so.*--.*with pressure.*Weaker.*d3.*Black now answered with"
    assert re.search(order, " ".join(text.split()))


def test_commands_after_a_variation_concern_the_main_move():
    record = one("d4 1. d5 {One.} (1. c3 {Two.}) {Three. [%eval 2] [%cal Rd5d4] [#]} e4")
    abandekit.render(record, "a.md")
    assert diagrams_of("a.md") == [{"d4": "B", "d5": "W"}]
    assert re.search(r"d5.*\+2.*One.*Two.*Three.*diagram-01.*e4", Path("a.md").read_text(), re.DOTALL)
    for name, drawn in (("after.svg", record), ("before.svg", record.without("variations"))):
        abandekit.render(drawn, name, ply=2)
    assert Path("after.svg").read_text() == Path("before.svg").read_text()


@pytest.mark.parametrize(
    ("commands", "figures"),
    [
        ("[%eval 3,20]", "+3"),
        ("[%eval -3,20]", "−3"),
        ("[%eval 0,20]", "0"),
        ("[%emt 0:00:12]", "took 0:00:12"),
        ("[%emt 0:00:12] [%clk 0:08:00] [%eval 0.5,9]", "+0.5, 0:08:00, took 0:00:12"),
    ],
)
def test_depths_and_times_are_read_as_in_pgn(commands, figures):
    abandekit.render(one(f"d4 {{{commands}}} d5"), "a.html", article=True)
    assert f"d4 [{figures}] 1. d5" in text_of("a.html")


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("Letter", (612, 792))])
def test_long_notes_flow_through_two_columns_on_pages_of_the_right_size(paper, size):
    record = one("d4 {" + "word " * 3000 + "x" * 500 + "} d5")
    abandekit.render(record, "a.pdf", article=True, paper=paper)
    pages, lefts = pypdf.PdfReader("a.pdf").pages, set()
    assert len(pages) > 2 and {
        (round(page.mediabox.width), round(page.mediabox.height)) for page in pages
    } == {size}
    pages[1].extract_text(
        visitor_text=lambda text, matrix, *_: "word" in text and lefts.add(round(matrix[4]))
    )
    assert len(lefts) == 2 and text_of("a.pdf").count("word") == 3000


def test_pages_of_diagrams_with_long_comments_are_a4():
    run("render", LONG_NOTES, "--every", 3, "-o", "a.pdf")
    assert {int(page.mediabox.height) for page in pypdf.PdfReader("a.pdf").pages} == {842}
    assert "normally enough" in text_of("a.pdf") and not re.search(r"[{}]|\[[%#]", text_of("a.pdf"))


def test_diagrams_are_placed_where_comments_ask_or_else_automatically():
    run("render", LONG_NOTES, "-o", "my game.md")
    assert diagrams_of("my game.md") == [after("d4 d5 e4 c3 c4 d5-e4").stacks, after(RULEBOOK[:13]).stacks]
    run("render", "records/rulebook-game.agn", "-o", "b.md")
    assert len(diagrams_of("b.md")) == 3 and diagrams_of("b.md")[-1] == after(RULEBOOK).stacks


@each_format
@pytest.mark.parametrize(
    "text",
    [
        '#panic("x") $x$ *a* _b_ `c` <b>d</b> [e](f) ~~g~~ &amp; \\ @h // i',
        "# a",
        "1. a",
        "- a",
        "> a",
        "=== a",
        "---",
    ],
)
def test_users_text_is_never_markup(format, text):
    record = one("d4 (c3) d5").with_comment(1, text).with_tags(White=text, Event=text)
    abandekit.render(record, f"a.{format}", article=True)
    assert "".join(text_of(f"a.{format}").lower().split()).count("".join(text.split())) >= 4


def test_glyphs_become_symbols_and_unusable_commands_become_words():
    abandekit.render(
        one("d4 $14 d5 +- {[%eval -2.5] [%tqu 0:01] [%cal Gz9d4,Rd5d4]} e4 $250"), "a.html", article=True
    )
    assert "d4 ⩲ 1. d5 +− [−2.5] (tqu 0:01) (arrow Gz9d4) 1... e4 $250" in text_of("a.html")


def test_a_bulletin_has_every_game_and_says_what_is_wrong():
    Path("a.agn").write_text('[White "A"] d4 g1 c3 {after} *\n[White "B"] [Position "x"] d4 {kept} *')
    assert run("render", "a.agn", "--article", "-o", "a.md").exit_code == 1
    assert re.search("A vs .*g1.*c3.*after.*B vs .*kept.*position cannot be used", text_of("a.md"))
    assert "touches no other piece" in Path("a-diagram-01.svg").read_text()


@pytest.mark.parametrize(("game", "board"), VARIANTS)
def test_a_puzzle_has_its_solution_at_the_end_with_the_games_own_numbers(game, board):
    record = played_record(3, game, board).with_comment(20, "[#] Find it.").with_comment(21, "That is it.")
    abandekit.render([record, record], "a.md", puzzle=True)
    questions, solutions = text_of("a.md").split("Solutions")
    assert "Find it." in questions and record.moves[20].text not in questions
    assert f"{'11.' if game == 'Abeo' else '10...'} {record.moves[20]} That is it." in solutions
    assert diagrams_of("a.md")[0] == list(record.positions())[20].stacks


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--article -o a.svg", "pdf, html or md"),
        ("--article --every 3 -o a.pdf", "leave out --every"),
        ("--article --ply 3 -o a.pdf", "whole game"),
        ("--article --paper a3 -o a.pdf", "a4, a5 or letter"),
        ("--puzzle -o a.html", "contains no puzzle"),
        ("--puzzle --ply 52 -o a.html", "no move follows"),
        ("--size 4000 -o a.gif", "more than 100,000,000 pixels"),
        ("--size 3 -o a.svg", "from 50 to 8000"),
        ("--every 0 -o a.svg", "at least 1 ply"),
        ("--numbers 9-2 -o a.svg", "such as 1-16, not 9-2"),
        ("--mark d4 -o a.md", "leave out --mark"),
        ("--paper a5 -o a.pdf", ".md file with --article"),
        ("--dpi 300 -o a.svg", "leave out --dpi"),
    ],
)
def test_wrong_options_are_refused_and_nothing_is_written(options, reason):
    result = run("render", "records/rulebook-game.agn", *options.split())
    assert result.exit_code == 2 and reason in result.stderr and not list(Path().glob("a.*"))


def test_a_command_leaves_no_gap_and_a_lead_may_have_a_decimal_comma():
    record = one("d4 {Gut [%csl Rd4], sehr gut [#]. [%eval -0,75]} d5 {[%eval 1.5,20]}")
    abandekit.render(record, "a.md")
    assert "d4 [−0.75] Gut, sehr gut." in text_of("a.md") and "[+1.5]" in text_of("a.md")
    abandekit.render(record, "b.md", puzzle=True)
    assert (
        "lead" in Path("a-diagram-01.svg").read_text() and "lead" not in Path("b-diagram-01.svg").read_text()
    )
