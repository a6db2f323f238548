"""Cuts the writing in each box, and on each line to write on, out of the flat picture of a sheet."""

from collections.abc import Sequence

import cv2
import numpy as np

from abandekit.drawing import blank_scoresheet as form
from abandekit.scanning.cache import Array
from abandekit.scanning.locating import LINES_X, LINES_Y, SCALE, Area

# The boxes in the order of play. The first row has only Black's box.
BOXES = [
    Area(x, y, x + form.COLUMN, y + form.ROW_HEIGHT)
    for left in (form.LEFT + form.NUMBER_WIDTH, form.RIGHT + form.NUMBER_WIDTH)
    for y in LINES_Y[:-1]
    for x in (left, left + form.COLUMN)
][1:]
_FIELD_LINES = [
    form.date_round_and_table_fields(True)[0].y,
    form.PLAYER_FIELDS[0].y,
    form.SCORE_FIELD.y,
    form.EARLY_END_FIELD.y,
]
# Writing may stick out of its box by this many units.
_OVERHANG = 7
# A patch of ink belongs to a box if at least this share of it is inside the box.
_SHARE_INSIDE = 0.35
# A patch that stays within this many units of the edge of a box is the remnant of a line.
_NEAR_A_LINE = 4
# The least number of pixels in a patch of ink that is not dirt, and in a box that is not empty.
_SMALLEST_PATCH, _LEAST_WRITING = 8, 50


def area_above(field: form.Field) -> Area:
    """Return the area in which people write on a field's line."""
    return Area(field.x, field.y - 32, field.x + field.width, field.y)


def _without_lines(ink: Array, places: Sequence[float], reach: int) -> Array:
    """Remove the horizontal lines that are within `reach` units of these heights. Strokes that cross a line are kept."""
    ink = ink.copy()
    for y in places:
        band = slice(round(SCALE * (y - reach)), round(SCALE * (y + reach)))
        # Widening the ink joins up a line that is jagged. Whatever is then 10 mm long is taken to be the line.
        widened = cv2.dilate(ink[band], np.ones((3, 3)))
        line = cv2.morphologyEx(widened, cv2.MORPH_OPEN, np.ones((1, 40 * SCALE + 1)))
        ink[band] = np.clip((ink[band] - line) / (1.05 - line), 0, 1)
    return ink


class Writing:
    """The ink on a sheet without the ruled lines, divided into connected patches."""

    def __init__(self, ink: Array) -> None:
        ink = _without_lines(_without_lines(ink, LINES_Y, 3), _FIELD_LINES, 5)
        self.ink = _without_lines(np.ascontiguousarray(ink.T), LINES_X, 3).T
        smooth = cv2.GaussianBlur(self.ink, (0, 0), 0.8)
        # The level that separates ink from paper depends on the pen, so it is taken from the first boxes.
        first_boxes = np.stack([box.cut_from(smooth) for box in BOXES[:12]])
        level = max(0.1, float(np.median(first_boxes) + 0.3 * np.quantile(first_boxes, 0.995)))
        _, self.patches, statistics, _ = cv2.connectedComponentsWithStats((smooth > level).astype(np.uint8))
        self.sizes = statistics[:, cv2.CC_STAT_AREA]

    def within(self, area: Area) -> Array | None:
        """Return the writing in an area, cut closely, and without strokes from its neighbours. None means empty."""
        inside = np.bincount(area.cut_from(self.patches).ravel(), minlength=len(self.sizes))
        is_clear_of_lines = np.isin(np.arange(len(inside)), area.grown(-_NEAR_A_LINE).cut_from(self.patches))
        is_ours = (inside >= _SHARE_INSIDE * self.sizes) & (self.sizes >= _SMALLEST_PATCH) & is_clear_of_lines
        # Patch 0 is the paper.
        is_ours[0] = False
        if inside[is_ours].sum() < _LEAST_WRITING:
            return None
        around = area.grown(_OVERHANG)
        mask = cv2.dilate(is_ours[around.cut_from(self.patches)].astype(np.uint8), np.ones((5, 5), np.uint8))
        x, y, width, height = cv2.boundingRect(mask)
        return (around.cut_from(self.ink) * mask)[y : y + height, x : x + width]
