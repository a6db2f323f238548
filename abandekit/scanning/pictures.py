"""Cuts the picture out of a photo that a person needs to answer a doubt."""

import cv2
import numpy as np

from abandekit.drawing import blank_scoresheet as form
from abandekit.scanning.boxes import BOXES
from abandekit.scanning.locating import SCALE, Area, straightened
from abandekit.scanning.sheets import Sheet

# The picture shows this many units of the rows above and below. A slip is often recognised by its neighbours.
_CONTEXT = 26
# The colour of the frame around a box, as blue, green and red.
_FRAME = (20, 110, 235)


def picture_of_boxes(sheet: Sheet, boxes: list[int]) -> bytes:
    """Return a JPEG picture of the rows that have these boxes, with their move numbers. Each of the boxes is framed."""
    grey, parts = sheet.photo.grey(), []
    for left in (form.LEFT, form.RIGHT):
        if areas := [BOXES[box] for box in boxes if left < BOXES[box].left < left + form.BLOCK]:
            rows = Area(left - 4, areas[0].top - _CONTEXT, left + form.BLOCK + 4, areas[-1].bottom + _CONTEXT)
            picture = straightened(grey, sheet.perspective, rows)
            # The paper becomes white, even if it lies in a shadow.
            picture = cv2.convertScaleAbs(picture, alpha=245 / max(1, np.median(picture)))
            parts.append(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR))
            for area in areas:
                x, y, right, bottom = (
                    round(side) for side in SCALE * (np.array(area.grown(3)) - rows[:2] * 2)
                )
                cv2.rectangle(parts[-1], (x, y), (right, bottom), _FRAME, 3)
    return cv2.imencode(".jpg", np.vstack(parts))[1].tobytes()
