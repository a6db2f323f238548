"""Names in any script are drawn correctly, or else a note says that a font is missing."""

import pypdf
import pytest
from PIL import Image, ImageChops, ImageFilter

import abandekit
from tests.support import one, run

pytestmark = pytest.mark.usefixtures("workspace")
# Unicode assigns no character to this code point, so no font can draw it.
NO_GLYPH = "\u0378"


def game(white, black="Łukasz Şahin"):
    return f'[White "{white}"] [Black "{black}"] d4 d5'


@pytest.mark.parametrize("format", ["png", "gif"])
@pytest.mark.parametrize("names", [("⩲⩲", "⩱⩱"), ("選手甲", "選手乙")])
def test_a_fallback_font_is_used_in_a_line_with_a_ligature(names, format, caplog):
    """If both names were drawn as boxes, the two pictures would be equal. The ligature is the "ft" of "after"."""
    for index, name in enumerate(names):
        abandekit.render(one(game(name)), f"{index}.{format}", size=400)
    if caplog.records and names[0].isalpha():
        pytest.skip("no font for Chinese is installed")
    with Image.open(f"0.{format}") as first, Image.open(f"1.{format}") as second:
        for image in (first, second):
            image.seek(image.n_frames - 1)
        assert ImageChops.difference(first.convert("RGB"), second.convert("RGB")).getbbox()


@pytest.mark.parametrize("options", [{}, {"every": 1}])
def test_a_line_that_is_drawn_outside_the_svg_keeps_its_place(options):
    """A zero-width space is invisible, but it counts as unusual text, so its line is drawn outside the SVG."""
    for name, word in (("inside.png", "Hold"), ("apart.png", "Hold\u200b")):
        abandekit.render(
            one(f"d4 d5 {{{word}}}"), name, title=word, marks=[f"d4={word[3:]}"], size=400, **options
        )
    with Image.open("inside.png") as inside, Image.open("apart.png") as apart:
        # The two ways of drawing smooth a letter's edges differently.
        blurred = [image.convert("L").filter(ImageFilter.BoxBlur(2)) for image in (inside, apart)]
    assert ImageChops.difference(*blurred).getextrema()[1] < 30


@pytest.mark.parametrize(
    "options", ["-o a.png", "-o a.gif", "-o a.pdf", "-o a.pdf --article", "-o a.png --each-ply --size 200"]
)
def test_one_note_names_the_words_that_no_font_has(options):
    result = run("render", "-", *options.split(), stdin=game(f"Ω{NO_GLYPH}", "Игрок"))
    (note,) = [line for line in result.stderr.splitlines() if line.startswith("note: ")]
    assert result.exit_code == 0 and "no installed font has" in note and "Ω" in note and "Игрок" not in note


def test_text_that_has_its_font_stays_text_and_gets_no_note():
    result = run("render", "-", "-o", "a.pdf", stdin=game("Игрок"))
    assert result.stderr == "" and "Игрок" in pypdf.PdfReader("a.pdf").pages[0].extract_text()
