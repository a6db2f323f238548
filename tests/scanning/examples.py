"""`python -m tests.scanning.examples` writes the two example photos in records/photos."""

import random

import cv2
import numpy as np

from tests.scanning.composing import blank_sheet, encoded, filled_sheet, photo_of
from tests.support import RECORDS, RULEBOOK

# The first pairing of round 2 in records/autumn-open.
PAIRING = {"Event": "Autumn Open", "Round": "2", "Table": "1", "White": "Player A", "Black": "Player D"}


def main():
    with_slip = [*RULEBOOK[:19], "a2", *RULEBOOK[20:]]
    for name, moves in (("white", RULEBOOK), ("black", with_slip)):
        rng = random.Random(name)
        sheet = filled_sheet(blank_sheet(**PAIRING), moves, rng, score="14:13", result="1-0")
        photo = cv2.imdecode(
            np.frombuffer(photo_of(sheet, rng, blur=0.5, turns=0), np.uint8), cv2.IMREAD_GRAYSCALE
        )
        small = cv2.resize(photo, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA)
        (RECORDS / "photos" / f"{name}.jpg").write_bytes(encoded(small, "JPEG", quality=60))


if __name__ == "__main__":
    main()
