"""Pictures as the bytes of SVG, PNG or PDF files. Typst draws the last two, and brings its own fonts."""

from abandekit.drawing.markup import Picture
from abandekit.errors import WriteError

POINTS_PER_PIXEL = 0.75
A4_PIXELS = 794
# Without a size, a PNG has this many pixels for each of the SVG's.
PNG_DENSITY = 3
MOST_PIXELS = 100_000_000


def export(pages: list[Picture], kind: str, width: int | None, natural_width: float | None = None) -> bytes:
    """`kind` is svg, png or pdf, and only a PDF takes more than one page. Raises WriteError."""
    if kind == "svg":
        return pages[0].svg(width or (round(natural_width) if natural_width else None)).encode()
    try:
        import typst
    except ImportError:
        raise WriteError(
            f'{kind.upper()} needs the extra abandekit[print]; in the source folder: pip install ".[print]"'
        ) from None
    pixels = width or round((natural_width or pages[0].width) * (PNG_DENSITY if kind == "png" else 1))
    if kind == "png" and pixels**2 * pages[0].height / pages[0].width > MOST_PIXELS:
        raise WriteError(
            f"past the limit of {MOST_PIXELS:,} pixels for a PNG; give a smaller --size, or use PDF"
        )
    # The pictures go in as inputs, so no text of the user's is ever read as Typst code.
    inputs = {str(index): page.svg() for index, page in enumerate(pages)}
    inputs["title"] = pages[0].root.findtext("title", "")
    source = "#set document(title: sys.inputs.title, date: none)\n" + "".join(
        f"#page(width: {pixels * POINTS_PER_PIXEL}pt, height: auto, margin: 0pt, "
        f'image(bytes(sys.inputs.at("{index}")), format: "svg", width: 100%))\n'
        for index in range(len(pages))
    )
    if kind == "png":
        content = typst.compile(source.encode(), format="png", ppi=96, sys_inputs=inputs)
    else:
        content = typst.compile(source.encode(), format="pdf", pdf_tags=False, sys_inputs=inputs)
    return content[0] if isinstance(content, list) else content
