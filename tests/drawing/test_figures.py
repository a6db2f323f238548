"""The printed size of a figure, and the options that the rulebooks' figures need."""

from pathlib import Path
from xml.etree import ElementTree

import pypdf
import pytest
from PIL import Image

import abandekit
from abandekit.drawing.themes import THEMES
from tests.drawing.test_diagram import GAME, SVG, count, stacks, words
from tests.support import RULEBOOK, after, run

COLOURS = THEMES["colour"]
CAPTURES = "b3:B c4:W d3:B d4:B e2:W e3:WB e4:W f2:W white"


def drawn(*arguments):
    result = run("render", *arguments)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def painted(svg, tag, **colours):
    return [
        shape
        for shape in ElementTree.fromstring(svg).iter(SVG + tag)
        if colours.items() <= shape.attrib.items()
    ]


@pytest.mark.parametrize(
    ("size", "millimetres"),
    [("6cm", 60), ("60mm", 60), ("2.5in", 63.5), ("6 cm", 60), ("6,5cm", 65), ("6CM", 60)],
)
def test_a_printed_width_is_the_same_in_every_format(size, millimetres, workspace):
    for name in ("a.svg", "a.pdf", "a.png"):
        drawn("--position", CAPTURES, "--size", size, "-o", name)
    abandekit.render(after("d4"), "b.png", size=size, dpi=600)
    assert ElementTree.parse("a.svg").getroot().get("width") == f"{millimetres}mm"
    assert pypdf.PdfReader("a.pdf").pages[0].mediabox.width / 72 * 25.4 == pytest.approx(
        millimetres, abs=0.01
    )
    for name in ("a.png", "b.png"):
        with Image.open(name) as image:
            assert image.width / image.info["dpi"][0] * 25.4 == pytest.approx(millimetres, abs=0.05)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--size 6km", "such as 6cm, 60mm or 2.5in, not '6km'"),
        ("--size 6.5", "a number of pixels"),
        ("--size 1cm", "from 1.4 to 211 cm"),
        ("--coordinates some", "edge, all or none"),
        ("--captures-from h1", "h1 is not a cell"),
    ],
)
def test_a_wrong_value_is_refused_in_plain_words(options, reason, workspace):
    result = run("render", GAME, *options.split(), "-o", "a.svg")
    assert result.exit_code == 2 and reason in result.stderr and not Path("a.svg").exists()


def test_sleeping_stacks_are_marked_or_removed(workspace):
    def badges(*options):
        return len(painted(drawn(GAME, *options), "circle", r="8.5"))

    middle, end = after(RULEBOOK[:43]), after(RULEBOOK)
    assert badges("--ply", 43, "--sleeping", "--no-legend") == len(middle.sleeping()) > 0
    assert badges() == len(end.sleeping()) + 1
    assert badges("--ply", 43) == badges("--no-sleeping") == badges("--remove-sleeping") == 0
    scoring = drawn(GAME, "--remove-sleeping")
    assert stacks(scoring).keys() == end.stacks.keys() - set(end.sleeping()) and "14 : 13" in words(scoring)


@pytest.mark.parametrize(("coordinates", "names"), [("edge", 14), ("all", 37), ("none", 0)])
def test_coordinates(coordinates, names):
    svg = abandekit.render_svg(after("d4 d5"), coordinates=coordinates, hands=False, score=False, turn=False)
    assert len(set(words(svg))) == names


def test_the_captures_of_both_sides_or_of_one_stack(workspace):
    svg = drawn("--position", CAPTURES, "--both-sides")
    assert [len(painted(svg, "polygon", fill=side.top)) for side in (COLOURS.white, COLOURS.black)] == [5, 5]
    assert (
        len(painted(drawn("--position", CAPTURES, "--captures-from", "e2"), "polygon", fill=COLOURS.legal))
        == 2
    )


def test_abeo_rings_what_can_be_converted_and_draws_arrows_only_from_a_chosen_cell(workspace):
    figure = ["--rules", "abeo", "--position", "e2:B e3:B e6:B e7:B e8:W e9:B white"]
    svg = drawn(*figure, "--captures-from", "e5")
    assert (len(painted(svg, "path", stroke=COLOURS.legal)), count(svg, "polygon") - 1) == (4, 2)
    pointers = painted(drawn(*figure, "--captures"), "polygon", fill=COLOURS.legal)
    assert len(pointers) > 20 and len({pointer.get("points") for pointer in pointers}) == 1
