"""Converts pictures to the content of SVG, PNG, PDF and GIF files.

The typesetting program Typst draws PNG and PDF, and includes the fonts for them. Pillow joins PNG images into a
GIF. Both are optional packages, which are installed with abandekit[print].
"""

import io
import json
from collections.abc import Iterator
from importlib import import_module
from typing import Any, NamedTuple

from abandekit.drawing.font_fallback import TYPST_FUNCTION, UNUSUAL, split_off_unusual_text
from abandekit.drawing.markup import Picture
from abandekit.support.errors import WriteError
from abandekit.support.languages import current_language
from abandekit.support.notes import note
from abandekit.support.wording import abridged, quoted

PIXELS_PER_INCH = 96
MILLIMETRES_PER_INCH = 25.4
POINTS_PER_PIXEL = 0.75
A4_PIXELS = 794
# If no size is given, a PNG is three times as wide in pixels as the SVG. At this resolution, both print equally large.
NATURAL_DPI = 3 * PIXELS_PER_INCH
PRINTERS_DPI = 300
MAX_PIXELS = 100_000_000
GIF_WIDTH = 480
GIF_COLOURS = 128
MILLISECONDS_PER_FRAME, MILLISECONDS_AT_THE_END = 900, 4000


class Width(NamedTuple):
    """The width that the user asked for, in pixels.

    If `is_printed` is true, the user gave a length on paper, and a pixel stands for 1/96 inch in every format.
    """

    pixels: float
    is_printed: bool = False


def _import_optional(module: str, format: str) -> Any:
    """Import a module that is needed to write `format`. Raise WriteError if the module is not installed."""
    try:
        return import_module(module)
    except ModuleNotFoundError:
        advice = 'to install them, run this in the source folder: pip install ".[print]"'
        raise WriteError(f"{format.upper()} output needs the packages of abandekit[print]", advice) from None


def typeset(source: str, inputs: dict[str, str], format: str) -> list[bytes]:
    """Compile Typst code. Return a list with one PDF if `format` is `pdf`, and otherwise with a PNG of each page.

    Pass any text from users in `inputs`, which the code reads as `sys.inputs`. Such text can then never run as
    Typst code. The code may call the function `show-picture`, which font_fallback.py defines.
    """
    typst = _import_optional("typst", format)
    code = f"#set text(lang: sys.inputs.language){TYPST_FUNCTION}{source}".encode()
    inputs = inputs | {"language": current_language().replace("-", "_").partition("_")[0]}
    if format == "pdf":
        return [typst.compile(code, sys_inputs=inputs, format="pdf", pdf_tags=False)]
    content = typst.compile(code, sys_inputs=inputs, format="png", ppi=PIXELS_PER_INCH)
    return content if isinstance(content, list) else [content]


def note_missing_fonts(text: str, format: str) -> None:
    """Send a note that lists the words of `text` for which no font is installed. Typst draws such words as boxes."""
    words = list(dict.fromkeys(UNUSUAL.findall(text)))
    if words and (missing := [quoted(word) for word in _words_without_a_font(words, format)]):
        problem = f"no installed font has all the characters of {abridged(missing, most=3)}"
        note(f"{problem}, so they are drawn as boxes", "install a font that has them, such as Noto")


def _words_without_a_font(words: list[str], format: str) -> Iterator[str]:
    """Yield the words that contain a character which no installed font has.

    Typst reports a missing character only when it writes PDF/A, so each word is compiled to that format as a
    test.
    """
    typst = _import_optional("typst", format)
    compiler = typst.Compiler(b"#sys.inputs.word")
    for word in words:
        try:
            compiler.compile(sys_inputs={"word": word}, pdf_standards="a-2b", timestamp=0)
        except typst.TypstError as error:
            if "could not be displayed" in error.message:
                yield word


def typeset_pictures(pages: list[Picture], format: str, pixels: float) -> list[bytes]:
    """Have Typst draw each picture on a page that is `pixels` wide. Return the files, as `typeset` does."""
    if format != "pdf" and sum(pixels**2 * page.height / page.width for page in pages) > MAX_PIXELS:
        advice = "give a smaller {size}" + (", or use PDF" if format == "png" else "")
        raise WriteError(f"the {format.upper()} would have more than {MAX_PIXELS:,} pixels", advice)
    split_pages = [split_off_unusual_text(page.svg()) for page in pages]
    note_missing_fonts(" ".join(line["text"] for page in split_pages for line in page["lines"]), format)
    inputs = {str(index): json.dumps(page) for index, page in enumerate(split_pages)}
    width = f"{pixels * POINTS_PER_PIXEL}pt"
    inputs["title"] = pages[0].root.findtext("title", "")
    source = "#set document(title: sys.inputs.title, date: none)\n" + "".join(
        f"#page(width: {width}, height: auto, margin: 0pt, "
        f'show-picture(json(bytes(sys.inputs.at("{index}"))), {width}))\n'
        for index in range(len(pages))
    )
    return typeset(source, inputs, format)


def export(
    pages: list[Picture], format: str, width: Width | None, natural_width: float = 0, dpi: int | None = None
) -> bytes:
    """Return the content of an `svg`, `png` or `pdf` file.

    A PDF contains all the pages, and the others only the first.

    If `width` is None, the file prints at `natural_width`
    pixels of 1/96 inch, which is by default the width of the first page. `dpi` is the resolution to store in a
    PNG.

    Raise WriteError if abandekit[print] is needed but not installed, or if a PNG would be too large.
    """
    pixels = width.pixels if width else round(natural_width or pages[0].width)
    if format == "svg" and width and width.is_printed:
        # Drawing programs disagree about the size of a pixel, but not about a millimetre.
        return pages[0].svg(pixels / PIXELS_PER_INCH * MILLIMETRES_PER_INCH, "mm").encode()
    if format == "svg":
        return pages[0].svg(pixels).encode()
    if format == "pdf":
        return typeset_pictures(pages, format, pixels)[0]
    dpi = dpi or (PRINTERS_DPI if width else NATURAL_DPI)
    if not width or width.is_printed:
        pixels = round(pixels * dpi / PIXELS_PER_INCH)
    (png,) = typeset_pictures(pages[:1], format, pixels)
    stream = io.BytesIO()
    # Typst does not store a resolution in the file, so Pillow saves the image again.
    image = _import_optional("PIL.PngImagePlugin", format).PngImageFile(io.BytesIO(png))
    image.save(stream, "PNG", dpi=(dpi, dpi))
    return stream.getvalue()


def animate(pictures: list[Picture], width: Width | None, background: str) -> bytes:
    """Return the content of a GIF file that shows the pictures one after another, in an endless loop.

    Raise WriteError if abandekit[print] is not installed, or if the GIF would be too large.
    """
    images = _import_optional("PIL.Image", "gif")
    pixels = round(width.pixels) if width else GIF_WIDTH
    drawn = [images.open(io.BytesIO(png)) for png in typeset_pictures(pictures, "gif", pixels)]
    # The lines below the board vary, so each image is padded to the height of the tallest.
    size = drawn[0].width, max(image.height for image in drawn)
    frames = [images.new("RGB", size, background) for _ in drawn]
    for frame, image in zip(frames, drawn, strict=True):
        frame.paste(image, mask=image.convert("RGBA"))
    # All frames share one palette, which is chosen from half-size copies of them. The colours then do not
    # flicker, and the GIF only needs to store the pixels that change.
    half_width, half_height = size[0] // 2, size[1] // 2
    sample = images.new("RGB", (half_width, half_height * len(frames)))
    for index, frame in enumerate(frames):
        small_copy = frame.resize((half_width, half_height), images.Resampling.NEAREST)
        sample.paste(small_copy, (0, half_height * index))
    palette = sample.quantize(GIF_COLOURS, images.Quantize.MAXCOVERAGE)
    first, *others = (frame.quantize(palette=palette, dither=images.Dither.NONE) for frame in frames)
    durations = [MILLISECONDS_PER_FRAME] * len(others) + [MILLISECONDS_AT_THE_END] if others else 0
    stream = io.BytesIO()
    first.save(stream, "GIF", save_all=True, append_images=others, duration=durations, loop=0)
    return stream.getvalue()
