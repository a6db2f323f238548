"""Gets the `Sheet` of a photo, from the cache if the photo has been read before."""

import json
from collections.abc import Iterable, Iterator

import numpy as np

from abandekit.scanning.cache import Array, cached
from abandekit.scanning.photos import Photo
from abandekit.scanning.sheets import Sheet
from abandekit.support.errors import ReadError


def read_sheet(photo: Photo) -> Sheet:
    """Read a photo. Raise ReadError, with the photo's name, unless it shows a whole and legible scoresheet."""

    def recognise() -> list[Array]:
        # Imported here, because OpenCV and the network are slow to load, and a cached sheet needs neither.
        from abandekit.scanning.reading import recognise_sheet

        sheet = recognise_sheet(photo)
        texts = json.dumps([sheet.board, sheet.fields, sheet.sure_fields])
        return [np.array(texts), sheet.move_fits.astype(np.float16), sheet.score_fits, sheet.perspective]

    try:
        texts, moves, scores, perspective = cached(photo.digest, recognise)
    except ReadError as error:
        raise error.in_file(photo.name) from None
    board, fields, sure_fields = json.loads(str(texts))
    return Sheet(photo, board, fields, sure_fields, moves.astype(np.float32), scores, perspective)


def read_sheets(file: str, photos: Iterable[Photo], refused: list[ReadError]) -> Iterator[Sheet]:
    """Yield the sheets of one file. If a photo or the whole file cannot be read, append the error to `refused`."""
    try:
        for photo in photos:
            try:
                yield read_sheet(photo)
            except ReadError as error:
                refused.append(error)
    except ReadError as error:
        refused.append(error.in_file(file))
