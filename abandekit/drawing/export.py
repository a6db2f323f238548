"""Pictures as the bytes of SVG, PNG, PDF or GIF files. Typst draws all but the first, and brings its own fonts."""

import io
import json
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from abandekit.drawing.lettering import TYPST_FUNCTION, UNUSUAL, lettered
from abandekit.drawing.markup import Picture
from abandekit.support.errors import WriteError
from abandekit.support.languages import current_language
from abandekit.support.notes import note
from abandekit.support.wording import abridged, quoted

PIXELS_PER_INCH = 96
POINTS_PER_PIXEL = 0.75
A4_PIXELS = 794
# Without a size, a PNG has three pixels for each of the SVG's, and so prints as large as that.
NATURAL_DPI = 3 * PIXELS_PER_INCH
PRINTERS_DPI = 300
MOST_PIXELS = 100_000_000
GIF_WIDTH = 480
GIF_COLOURS = 128
MILLISECONDS_PER_FRAME, MILLISECONDS_AT_THE_END = 900, 4000


def _from_print_extra(module: str, kind: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError:
        raise WriteError(
            f'{kind.upper()} needs the extra abandekit[print]; in the source folder: pip install ".[print]"'
        ) from None


def typeset(source: str, inputs: dict[str, str], kind: str) -> list[bytes]:
    """One PDF, or else a PNG of each page. Users' text goes in as `inputs`, and so is never read as Typst code.

    The source can call `lettered`; see lettering.py.
    """
    options = (
        {"format": "pdf", "pdf_tags": False} if kind == "pdf" else {"format": "png", "ppi": PIXELS_PER_INCH}
    )
    typst = _from_print_extra("typst", kind)
    preamble = f"#set text(lang: sys.inputs.language){TYPST_FUNCTION}"
    inputs = inputs | {"language": current_language().replace("-", "_").partition("_")[0]}
    content = typst.compile((preamble + source).encode(), sys_inputs=inputs, **options)
    return content if isinstance(content, list) else [content]


def note_missing_fonts(text: str, kind: str) -> None:
    """Tell the logger `abandekit` of the words that will be drawn as boxes."""
    words = list(dict.fromkeys(UNUSUAL.findall(text)))
    if words and (missing := [quoted(word) for word in _without_a_font(words, kind)]):
        note(
            f"no installed font has all the characters of {abridged(missing, most=3)}, so boxes are drawn;"
            " install one, such as Noto"
        )


def _without_a_font(words: list[str], kind: str) -> Iterator[str]:
    """The words that no font can draw. Typst tells only when asked for PDF/A, which forbids a missing glyph."""
    typst = _from_print_extra("typst", kind)
    compiler = typst.Compiler(b"#sys.inputs.word")
    for word in words:
        try:
            compiler.compile(sys_inputs={"word": word}, pdf_standards="a-2b", timestamp=0)
        except typst.TypstError as error:
            if "could not be displayed" in error.message:
                yield word


def _typeset_pictures(pages: list[Picture], kind: str, pixels: int) -> list[bytes]:
    if kind != "pdf" and sum(pixels**2 * page.height / page.width for page in pages) > MOST_PIXELS:
        advice = "give a smaller {size}" + (", or use PDF" if kind == "png" else "")
        raise WriteError(f"past the limit of {MOST_PIXELS:,} pixels for a {kind.upper()}", advice)
    parted = [lettered(page.svg()) for page in pages]
    note_missing_fonts(" ".join(line["text"] for page in parted for line in page["lines"]), kind)
    inputs = {str(index): json.dumps(page) for index, page in enumerate(parted)}
    width = f"{pixels * POINTS_PER_PIXEL}pt"
    inputs["title"] = pages[0].root.findtext("title", "")
    source = "#set document(title: sys.inputs.title, date: none)\n" + "".join(
        f"#page(width: {width}, height: auto, margin: 0pt, "
        f'lettered(json(bytes(sys.inputs.at("{index}"))), {width}))\n'
        for index in range(len(pages))
    )
    return typeset(source, inputs, kind)


def export(
    pages: list[Picture],
    kind: str,
    width: int | None,
    natural_width: float | None = None,
    dpi: int | None = None,
) -> bytes:
    """Pictures as a file of the `kind` svg, png or pdf. Only a PDF takes several. Raises WriteError."""
    natural_width = natural_width or pages[0].width
    if kind == "svg":
        return pages[0].svg(width or round(natural_width)).encode()
    if kind == "pdf":
        return _typeset_pictures(pages, kind, width or round(natural_width))[0]
    dpi = dpi or (PRINTERS_DPI if width else NATURAL_DPI)
    (png,) = _typeset_pictures(pages[:1], kind, width or round(natural_width * dpi / PIXELS_PER_INCH))
    stream = io.BytesIO()
    _from_print_extra("PIL.PngImagePlugin", kind).PngImageFile(io.BytesIO(png)).save(
        stream, "PNG", dpi=(dpi, dpi)
    )
    return stream.getvalue()


def animate(pictures: list[Picture], width: int | None, paper: str) -> bytes:
    """A GIF that shows the pictures in turn, for ever. Raises WriteError."""
    images = _from_print_extra("PIL.Image", "gif")
    drawn = [images.open(io.BytesIO(png)) for png in _typeset_pictures(pictures, "gif", width or GIF_WIDTH)]
    across, down = drawn[0].width, max(image.height for image in drawn)
    frames = [images.new("RGB", (across, down), paper) for _ in drawn]
    for frame, image in zip(frames, drawn, strict=True):
        frame.paste(image, mask=image.convert("RGBA"))
    # With one palette for all frames nothing flickers, and only what changes is stored.
    sample = images.new("RGB", (across // 2, down // 2 * len(frames)))
    for index, frame in enumerate(frames):
        sample.paste(
            frame.resize((across // 2, down // 2), images.Resampling.NEAREST), (0, down // 2 * index)
        )
    palette = sample.quantize(GIF_COLOURS, images.Quantize.MAXCOVERAGE)
    first, *others = (frame.quantize(palette=palette, dither=images.Dither.NONE) for frame in frames)
    durations = [MILLISECONDS_PER_FRAME] * len(others) + [MILLISECONDS_AT_THE_END]
    stream = io.BytesIO()
    first.save(
        stream, "GIF", save_all=True, append_images=others, duration=durations if others else 0, loop=0
    )
    return stream.getvalue()
