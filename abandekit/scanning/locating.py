"""Finds our scoresheet in a photo, and turns the photo into a flat, evenly lit picture of the sheet.

The photo is matched with a drawing of the blank sheet, so a sheet needs no markers:

1. Features that appear in both pictures, such as the printed move numbers, give the perspective of the photo.
2. Landmarks, which are the move numbers and the crossings of the table's lines, show how the paper is bent.
3. A comparison with the printed numbers shows how blurred the photo is, and the small board shows which board is used.

Places on the sheet are given in the units of `drawing/blank_scoresheet.py`, which are quarters of a millimetre.
"""

from collections.abc import Iterator
from functools import cache
from itertools import cycle, product
from typing import NamedTuple

import cv2
import numpy as np

from abandekit.drawing import blank_scoresheet as form
from abandekit.drawing.export import typeset_pictures
from abandekit.rules.position import Variant
from abandekit.rules.replay import bitboards_of
from abandekit.rules.variants import DEFAULT, VARIANTS
from abandekit.scanning.cache import Array, cached
from abandekit.support.errors import ReadError
from abandekit.support.languages import ENGLISH, in_language, languages

# The flat picture has this many pixels for each unit, which makes about 200 dots to the inch.
SCALE = 2
_SIZE = SCALE * form.WIDTH, SCALE * form.HEIGHT
# Features are looked for in a copy of the photo whose longer side has at most this many pixels, and in
# drawings with this many pixels for each unit.
_SIDE_FOR_FEATURES, _SCALE_FOR_FEATURES = 1400, 5 / 6
# The least width and height of a photo.
_FEWEST_PIXELS = 300
# The fewest features that must match, and the greatest distance between the descriptions of two matching features.
_FEWEST_MATCHES, _FARTHEST_MATCH = 12, 300
# A crossing is recognised by the square of this radius around it. A landmark may be this far from where it is expected.
_CROSSING_RADIUS, _LANDMARK_REACH = 12, 11
# The greatest blur, as the standard deviation in units, at which handwriting is still read well.
MOST_BLUR = 1.5
# The x of each vertical line of the table, and the y of each horizontal line below the heading.
LINES_X = [
    x + offset
    for x in (form.LEFT, form.RIGHT)
    for offset in (0, form.NUMBER_WIDTH, form.BLOCK - form.COLUMN, form.BLOCK)
]
LINES_Y = list(range(form.TABLE_TOP + form.ROW_HEIGHT, form.TABLE_BOTTOM + 1, form.ROW_HEIGHT))


class Area(NamedTuple):
    """A rectangle on the sheet."""

    left: float
    top: float
    right: float
    bottom: float

    def grown(self, margin: float) -> "Area":
        return Area(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def cut_from(self, picture: Array) -> Array:
        """Return this part of a picture of the whole sheet."""
        left, top, right, bottom = (round(side * picture.shape[1] / form.WIDTH) for side in self)
        return picture[top:bottom, left:right]


_BOARD = Area(form.LEFT, form.FOOT, form.LEFT + form.BLOCK, form.EARLY_END_FIELD.y + 40)
_NUMBERS = Area(form.RIGHT - 6, form.TABLE_TOP, form.RIGHT + form.NUMBER_WIDTH, form.TABLE_BOTTOM)
# The photo must show everything from the round at the top to the reason for an early end at the bottom.
_NEEDED = Area(form.LEFT + form.NUMBER_WIDTH, 110, form.RIGHT + form.BLOCK - 8, form.EARLY_END_FIELD.y)


class FlatSheet(NamedTuple):
    """A sheet that was found in a photo.

    `ink` is its picture, in which paper is 0 and black is 1. `variant` is the game and the board that it was printed
    for. `perspective` is the matrix that maps a place on the sheet to a pixel of the photo.
    """

    ink: Array
    variant: Variant
    perspective: Array


def _resized(picture: Array, zoom: float) -> Array:
    return cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)


def _ink_of(grey: Array) -> Array:
    """Return how much darker each pixel is than the paper around it, from 0 to 1. This removes shadows."""
    small = cv2.GaussianBlur(_resized(grey, 0.25), (0, 0), 0.7)
    paper = cv2.resize(cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((9, 9))), grey.shape[::-1])
    return np.asarray(np.clip(1 - grey / np.maximum(paper, 1, dtype=np.float32), 0, 1))


def _features(ink: Array) -> tuple[Array, Array]:
    """Return the places and the descriptions of a picture's SIFT features."""
    contrast = 255 / max(0.1, float(np.quantile(ink[::3, ::3], 0.998)))
    points, descriptions = cv2.SIFT.create(4000).detectAndCompute(
        cv2.convertScaleAbs(ink, alpha=contrast), None
    )
    return np.array([point.pt for point in points], np.float32), np.asarray(descriptions)


def _drawn(sheets: list[tuple[Variant, str]], scale: float) -> list[Array]:
    """Draw blank sheets, each of a variant and in a language. Return them in grey, with `scale` pixels for each unit."""
    pictures = []
    for variant, language in sheets:
        with in_language(language):
            pictures.append(form.draw_blank_scoresheet(variant, {}))
    files = typeset_pictures(pictures, "png", scale * form.WIDTH)
    return [np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE)) for png in files]


def _draw_blank_sheets() -> list[Array]:
    # The variants take turns with the languages, so that three sheets have the features of every board and language.
    drawn = _drawn(list(zip(VARIANTS.values(), cycle(languages()))), _SCALE_FOR_FEATURES)
    sheets = dict(zip(VARIANTS.values(), map(_ink_of, drawn), strict=True))
    features = (_features(ink) for variant, ink in sheets.items() if bitboards_of(variant))
    places, descriptions = map(np.concatenate, zip(*features, strict=True))
    _, unique = np.unique(
        np.column_stack([places.round(), descriptions.argmax(axis=1)]), axis=0, return_index=True
    )
    boards = np.array([cv2.GaussianBlur(_BOARD.cut_from(ink), (0, 0), 2) for ink in sheets.values()])
    return [
        *_drawn([(DEFAULT, ENGLISH)], SCALE),
        places[unique] / _SCALE_FOR_FEATURES,
        descriptions[unique],
        boards,
    ]


class _Blank(NamedTuple):
    """What photos are compared with: the `ink` of a blank sheet, the sheets' features, and each variant's small board."""

    ink: Array
    places: Array
    descriptions: Array
    boards: Array


@cache
def _blank() -> _Blank:
    grey, *others = cached("blank", _draw_blank_sheets)
    return _Blank(_ink_of(grey), *others)


def _clear_matches(distances: Array) -> tuple[Array, Array]:
    """Return the rows and columns of a table of squared distances at which a match is clearly better than the next best."""
    rows, columns = np.arange(len(distances)), distances.argmin(axis=1)
    best, others = distances[rows, columns], distances.copy()
    others[rows, columns] = np.inf
    is_clear = (
        (best < 0.64 * others.min(axis=1))
        & (best == distances.min(axis=0)[columns])
        & (best < _FARTHEST_MATCH**2)
    )
    return rows[is_clear], columns[is_clear]


def _find_perspective(photo: Array) -> Array | None:
    """Return the matrix that maps a place on the sheet to a pixel of the photo, or None if the photo has no sheet."""
    zoom = min(1, _SIDE_FOR_FEATURES / max(photo.shape))
    on_sheet, wanted = _blank().places, _blank().descriptions
    in_photo, seen = _features(_ink_of(_resized(photo, zoom)))
    if len(in_photo) < _FEWEST_MATCHES:
        return None
    distances = allowed = (wanted**2).sum(axis=1)[:, None] + (seen**2).sum(axis=1) - 2 * wanted @ seen.T
    # The sheet has many features that look alike, such as its digits. So the first round finds only a few matches. Later
    # rounds compare each feature only with those near the place where the previous round expects it.
    for reach in (60, 25, 0):
        here, there = _clear_matches(allowed)
        if len(here) < _FEWEST_MATCHES:
            return None
        to_sheet, fits = cv2.findHomography(in_photo[there], on_sheet[here], cv2.RANSAC, 5, maxIters=20_000)
        if to_sheet is None or fits.sum() < _FEWEST_MATCHES:
            return None
        x, y = cv2.perspectiveTransform(in_photo[None], to_sheet)[0].T
        allowed = np.where(
            (abs(on_sheet[:, :1] - x) < reach) & (abs(on_sheet[:, 1:] - y) < reach), distances, np.inf
        )
    return np.asarray(np.diag([1 / zoom, 1 / zoom, 1]) @ np.linalg.pinv(to_sheet))


def _corners_in_photo(area: Area, perspective: Array) -> Array:
    left, top, right, bottom = area
    corners = np.array([[[left, top], [right, top], [right, bottom], [left, bottom]]], np.float32)
    return np.asarray(cv2.perspectiveTransform(corners, perspective)[0])


def straightened(photo: Array, perspective: Array, area: Area) -> Array:
    """Return an area of the sheet as the photo shows it, but seen from straight above, and at the scale SCALE."""
    width, height = area.right - area.left, area.bottom - area.top
    # A finer photo is first reduced by averaging, because picking single pixels would lose thin lines.
    in_photo, on_sheet = (
        cv2.contourArea(_corners_in_photo(_NEEDED, view)) for view in (perspective, np.eye(3))
    )
    fineness = np.sqrt(in_photo / on_sheet) / SCALE
    zoom = 1 / max(1, int(fineness + 0.4))
    to_sheet = np.array([[1 / SCALE, 0, area.left], [0, 1 / SCALE, area.top], [0, 0, 1]])
    return cv2.warpPerspective(
        _resized(photo, zoom),
        np.diag([zoom, zoom, 1]) @ perspective @ to_sheet,
        (round(SCALE * width), round(SCALE * height)),
        flags=cv2.WARP_INVERSE_MAP | cv2.INTER_CUBIC,
        borderMode=cv2.BORDER_REPLICATE,
    )


def _best_match(ink: Array, wanted: Array, area: Area, reach: float) -> tuple[float, Array]:
    """Look for the picture `wanted` within `reach` units of an area of `ink`. Return the correlation and the shift."""
    matches = cv2.matchTemplate(area.grown(reach).cut_from(ink), wanted, cv2.TM_CCOEFF_NORMED)
    _, correlation, _, place = cv2.minMaxLoc(matches)
    return correlation, np.array(place) * form.WIDTH / ink.shape[1] - reach


def _cubic_terms(places: Array) -> Array:
    """Return the terms of a cubic polynomial for each place. Outside the table, its nearest edge is used."""
    x = np.clip(places[..., 0], LINES_X[0], LINES_X[-1]) / form.WIDTH - 0.5
    y = np.clip(places[..., 1], LINES_Y[0], LINES_Y[-1]) / form.HEIGHT - 0.5
    return np.stack([x**i * y**j for i in range(4) for j in range(4 - i)], axis=-1)


def _landmarks() -> Iterator[Area]:
    """Yield five areas for each row of each block: the move number, and the four crossings at the bottom of the row."""
    for y, xs in product(LINES_Y[1:], (LINES_X[:4], LINES_X[4:])):
        yield Area(xs[0], y - form.ROW_HEIGHT, xs[1], y).grown(2)
        yield from (Area(x, y, x, y).grown(_CROSSING_RADIUS) for x in xs)


def _unbent(ink: Array) -> tuple[Array, Array]:
    """Move the table to where it belongs. Return the new picture, and which of each row's landmarks were found."""
    areas, blank = list(_landmarks()), cv2.GaussianBlur(_blank().ink, (0, 0), 1.5)
    matches = (_best_match(ink, area.cut_from(blank), area, _LANDMARK_REACH) for area in areas)
    correlations, shifts = map(np.array, zip(*matches, strict=True))
    terms, is_found = _cubic_terms(np.reshape(areas, (-1, 2, 2)).mean(axis=1)), correlations > 0.3
    # Handwriting can imitate a landmark. So the bend is fitted several times, each time without the worst landmarks.
    for tolerance in (8, 5, 3, 2):
        # The added diagonal keeps the paper flat wherever no landmark says otherwise.
        used = terms[is_found]
        bend = np.linalg.solve(used.T @ used + 1e-3 * np.eye(terms.shape[1]), used.T @ shifts[is_found])
        is_found = (correlations > 0.3) & (np.linalg.norm(terms @ bend - shifts, axis=1) < tolerance)
    coarse = np.dstack(np.meshgrid(np.arange(6, form.WIDTH, 12), np.arange(6, form.HEIGHT, 12)))
    pixels = np.dstack(np.meshgrid(*(np.arange(side, dtype=np.float32) for side in _SIZE)))
    sources = pixels + cv2.resize((SCALE * _cubic_terms(coarse) @ bend).astype(np.float32), _SIZE)
    return cv2.remap(ink, sources, None, cv2.INTER_CUBIC).clip(0, 1), is_found.reshape(-1, 5)


def _blur_of(ink: Array) -> float:
    """Return the amount of blur that makes the blank sheet's move numbers look most like those in `ink`."""
    numbers = _NUMBERS.cut_from(_blank().ink)

    def likeness(blur: float) -> float:
        return _best_match(ink, cv2.GaussianBlur(numbers, (0, 0), SCALE * blur), _NUMBERS, 2)[0]

    return max((step / 4 for step in range(1, 13)), key=likeness)


def find_sheet(photo: Array) -> FlatSheet:
    """Find the scoresheet in a grey photo. Raise ReadError if there is none, or if it is cut off, covered or blurred."""
    if min(photo.shape) < _FEWEST_PIXELS or max(photo.shape) > 10 * min(photo.shape):
        raise ReadError(
            f"the picture is too small or too narrow to show a sheet: it has {photo.shape[1]} by {photo.shape[0]} pixels"
        )
    no_sheet = ReadError(
        "no scoresheet was found. Either the picture is very blurred or cut off, or it does not show a sheet "
        "that abandekit has printed"
    )
    if (perspective := _find_perspective(photo)) is None:
        raise no_sheet
    ink, is_found = _unbent(_ink_of(straightened(photo, perspective, Area(0, 0, form.WIDTH, form.HEIGHT))))
    # A scanner that knows only black and white drops the grey lines, so a row's number is enough.
    is_row_found = is_found[:, 0] | (is_found[:, 1:].sum(axis=1) >= 2)
    if is_row_found.mean() < 0.3:
        raise no_sheet
    corners = _corners_in_photo(_NEEDED, perspective)
    if (corners < 0).any() or (corners > photo.shape[::-1]).any():
        raise ReadError("the scoresheet is cut off. Take a new photo that shows the whole sheet")
    if _blur_of(ink) > MOST_BLUR:
        raise ReadError("the picture is too blurred or too small. Take a sharper photo")
    if not is_row_found.all():
        raise ReadError(
            "part of the table of moves is covered or folded. Lay the sheet flat, and take a new photo"
        )
    small = cv2.GaussianBlur(_resized(ink, _SCALE_FOR_FEATURES / SCALE), (0, 0), 2)
    likeness = [_best_match(small, board, _BOARD, 12)[0] for board in _blank().boards]
    variant = list(VARIANTS.values())[np.argmax(likeness)]
    return FlatSheet(ink, variant, perspective)
