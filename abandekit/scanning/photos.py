"""Opens the files that can be scanned: JPEG and PNG pictures, and PDF files with a picture on each page."""

import hashlib
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, JpegImagePlugin, PngImagePlugin

from abandekit.scanning.cache import Array
from abandekit.support import limits
from abandekit.support.errors import ReadError
from abandekit.support.files import describe_os_error
from abandekit.support.notes import note
from abandekit.support.wording import counted

# For the first bytes of each kind of picture: its extension, and Pillow's class for it.
_KINDS = {
    b"\xff\xd8": (".jpg", JpegImagePlugin.JpegImageFile),
    b"\x89P": (".png", PngImagePlugin.PngImageFile),
}
# A page of a PDF becomes a picture whose longer side has this many pixels, which makes 240 dots to the inch on A4.
_PAGE_PIXELS = 2800
# A page is blank if a smaller share of its pixels is dark. An unused scoresheet has ten times as much ink.
_INK_ON_A_BLANK_PAGE = 0.002


class Photo(NamedTuple):
    """One picture of a scoresheet. `content` is a JPEG or PNG file. `name` is like `a.jpg` or `round.pdf#page=2`."""

    name: str
    content: bytes

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def stored_ending(self) -> str:
        """The end of the photo's file name in an event, such as `-3fa85f64.jpg`. It identifies the photo."""
        return f"-{self.digest[:8]}{_KINDS[self.content[:2]][0]}"

    def grey(self) -> Array:
        """Return the picture in grey. Raise ReadError if the file is damaged or has too many pixels."""
        try:
            image = _KINDS[self.content[:2]][1](io.BytesIO(self.content))
            limits.PIXELS.check(image.width * image.height)
            if image.mode.startswith("I"):
                return np.asarray(np.asarray(image) >> 8, np.uint8)
            if image.has_transparency_data:
                return np.asarray(
                    Image.alpha_composite(
                        Image.new("RGBA", image.size, "white"), image.convert("RGBA")
                    ).convert("L")
                )
            return np.asarray(image.convert("L"))
        except ReadError:
            raise
        except (OSError, SyntaxError, ValueError):
            raise ReadError("the picture is damaged or incomplete. Copy the file again") from None


def photos_at(path: str) -> Iterator[Photo]:
    """Yield the photos in a file. The path `round.pdf#page=2` means only the second page of `round.pdf`."""
    page = re.fullmatch(r"(?is)(.+\.pdf)#page=([0-9]{1,9})", path)
    name = page[1] if page else path
    try:
        with Path(name).open("rb") as file:
            content = file.read(limits.PHOTO.most + 1)
    except OSError as error:
        raise ReadError(f"it cannot be read: {describe_os_error(error)}") from None
    yield from photos_in(name, content, int(page[2]) if page else None)


def photos_in(name: str, content: bytes, page: int | None = None) -> Iterator[Photo]:
    """Yield the photos in the content of a file. Raise ReadError if the content is not JPEG, PNG or PDF."""
    limits.PHOTO.check(len(content))
    if content[:2] in _KINDS:
        yield Photo(name, content)
    elif b"%PDF" in content[:1024]:
        yield from _pages(name, content, page)
    else:
        raise ReadError(
            "the format is not supported. Save the picture as JPEG, PNG or PDF"
            if content
            else "the file is empty"
        )


def _pages(name: str, content: bytes, wanted: int | None) -> Iterator[Photo]:
    # Imported here, because it is slow to load, and most photos are not PDF files.
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(content)
        limits.PAGES.check(pages := len(document))
        if wanted is not None and not 1 <= wanted <= pages:
            raise ReadError(
                f"there is no page {wanted}: the PDF has {counted(pages, 'page')}, counted from 1"
            )
        blank_pages = 0
        for number in [wanted] if wanted else range(1, pages + 1):
            page, jpeg = document[number - 1], io.BytesIO()
            image = page.render(_PAGE_PIXELS / max(page.get_size()), grayscale=True).to_pil()
            # A scanner that reads both sides of the paper adds a blank page after each sheet.
            if not wanted and np.mean(np.asarray(image) < 0.8 * np.median(image)) < _INK_ON_A_BLANK_PAGE:
                blank_pages += 1
                note(f"page {number} of {name} is blank, and is skipped")
                continue
            image.save(jpeg, "JPEG", quality=90)
            yield Photo(f"{name}#page={number}" if pages > 1 else name, jpeg.getvalue())
        if blank_pages == pages:
            raise ReadError("every page of the PDF is blank")
    except pypdfium2.PdfiumError:
        raise ReadError("the PDF is damaged, or is protected by a password") from None
