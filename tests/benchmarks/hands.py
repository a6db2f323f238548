"""Writes moves in real handwriting, by joining cells that people wrote on chess scoresheets.

The handwriting is other people's data, and is not part of this project. docs/scanning.md gives the credits. Its folder
has one PNG file for each page, with one cell such as `d4` in each row of 80 pixels. A line of `hands.jsonl` gives a
page's file and source, and for each cell its text, its width, and the x between the letter and the digit.
"""

import json
from collections import defaultdict

import cv2
import numpy as np

from tests.scanning.composing import LINE, font_hand


def pages_in(folder, part):
    """Return the pages of the part `tune` or `measure`. A page maps each cell, letter and digit to its images."""
    pages = []
    for entry in map(json.loads, (folder / "hands.jsonl").read_text(encoding="utf-8").splitlines()):
        if entry["file"].startswith(f"{part}/"):
            image, images = cv2.imread(str(folder / entry["file"]), cv2.IMREAD_GRAYSCALE), defaultdict(list)
            for row, (text, width, cut) in enumerate(entry["cells"]):
                cell = image[row * LINE : (row + 1) * LINE, :width]
                for key, piece in ((text, cell), (text[0], cell[:, :cut]), (text[1], cell[:, cut:])):
                    images[key] += [piece] if piece.size else []
            pages.append((entry["source"], images))
    return pages


def _hyphen(rng):
    image = np.full((LINE, rng.randint(26, 40)), 255, np.uint8)
    ends = (6, rng.randint(38, 46)), (image.shape[1] - 6, rng.randint(36, 46))
    return cv2.line(image, *ends, 30, 3, cv2.LINE_AA)


def hand_of(page, others):
    """Return the hand of a page. What the page lacks comes from one of the pages `others`, or else from the font.

    The data has no hyphens, no `pass`, and no digits 0 and 9.
    """

    def character(text, rng):
        if text == "-":
            return _hyphen(rng)
        images = page[text] or next((other[text] for other in others if other[text]), None)
        return rng.choice(images) if images else font_hand(text, rng)

    def word(text, rng):
        if page[text] and len(text) == 2:
            return rng.choice(page[text])
        return np.hstack([character(letter, rng) for letter in text])

    def hand(text, rng):
        if text.isalpha():
            return font_hand(text, rng)
        first, hyphen, second = text.partition("-")
        return np.hstack([word(part, rng) for part in (first, hyphen, second) if part])

    return hand
