"""Composes photos of filled-in scoresheets, for the tests and the benchmark.

A *hand* is a function that takes a text and a random generator, and returns the text in handwriting: a grey image,
black on white, that is LINE pixels high.
"""

import io
import random
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from abandekit.drawing import blank_scoresheet as form
from abandekit.drawing.export import Width, export
from abandekit.rules.variants import find_variant
from abandekit.support.languages import in_language

# Daniel Kahn Gillmor's handwriting, under the SIL Open Font License. Debian's package is fonts-dkg-handwriting.
FONT = Path("/usr/share/fonts/truetype/fifthhorseman/dkg.ttf")
LINE = 80
# A filled-in sheet has this many pixels for each unit of the drawing, which makes about 250 dots to the inch.
SCALE = 2.5
FIELDS = {
    "white": form.PLAYER_FIELDS[0],
    "black": form.PLAYER_FIELDS[1],
    "round": form.date_round_and_table_fields(False)[1],
    "score": form.SCORE_FIELD,
    "result": form.RESULT_FIELD,
    "early_end": form.EARLY_END_FIELD,
}


def font_hand(text, rng):
    """Write with the handwriting font. Each character gets a slightly different size and height."""
    image, x = Image.new("L", (LINE * len(text) + 10, LINE), 255), 5
    for character in text:
        font = ImageFont.truetype(FONT, rng.randint(44, 50))
        ImageDraw.Draw(image).text((x, rng.randint(48, 52)), character, font=font, anchor="ls")
        x += round(font.getlength(character)) + rng.randint(1, 4)
    return np.asarray(image)[:, : x + 5]


def handwriting(entry, hand, rng):
    """Return the image of what is written in one box. In `~c5 d4`, the word `c5` is crossed out."""
    parts = []
    for word in entry.split():
        image = hand(word.lstrip("~"), rng).copy()
        for _ in range(rng.randint(2, 4) if word.startswith("~") else 0):
            cv2.line(
                image, (0, rng.randint(25, 60)), (image.shape[1], rng.randint(20, 55)), 20, 4, cv2.LINE_AA
            )
        parts += [image, np.full((LINE, 25), 255, np.uint8)]
    return np.hstack(parts[:-1])


@cache
def blank_sheet(board="hex", language="en", game="abande", **tags):
    """Return a printed scoresheet as a grey image."""
    with in_language(language):
        picture = form.draw_blank_scoresheet(find_variant(game, board), tags)
        return printed(export([picture], "png", Width(SCALE * form.WIDTH)))


def printed(png):
    """Return a PNG file of a scoresheet as a grey image of the size that `filled_sheet` needs."""
    size = round(SCALE * form.WIDTH), round(SCALE * form.HEIGHT)
    return np.asarray(Image.open(io.BytesIO(png)).convert("L").resize(size, Image.Resampling.LANCZOS))


def filled_sheet(blank, boxes, rng, hand=font_hand, **fields):
    """Write `boxes` into a blank sheet, one entry in each box. `fields` are written on the lines that FIELDS names."""
    sheet, darkness = blank.astype(np.float32), rng.uniform(0.7, 0.95)
    places = []
    for slot, entry in enumerate(boxes, 1):
        block, row = divmod(slot // 2, form.ROWS)
        x = (form.LEFT, form.RIGHT)[block] + form.NUMBER_WIDTH + slot % 2 * form.COLUMN
        places.append((entry, x, form.TABLE_TOP + (row + 1) * form.ROW_HEIGHT, form.COLUMN))
    for name, entry in fields.items():
        x, y, width = FIELDS[name]
        places.append((entry, x, y - form.ROW_HEIGHT + 3, width))
    for entry, x, y, width in (place for place in places if place[0]):
        image = handwriting(entry, hand, rng)
        zoom = SCALE * form.ROW_HEIGHT / LINE * rng.uniform(0.9, 1.1)
        size = min(round(zoom * image.shape[1]), round(SCALE * (width - 6))), round(zoom * LINE)
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
        left = round(SCALE * (x + 3) + rng.uniform(0, min(90, SCALE * (width - 6) - size[0])))
        top = round(SCALE * (y + form.ROW_HEIGHT / 2 + rng.uniform(-2, 2)) - size[1] / 2)
        sheet[top : top + size[1], left : left + size[0]] *= 1 - darkness * (1 - image / 255)
    return sheet.astype(np.uint8)


def photo_of(sheet, rng, blur=None, turns=None):
    """Return a JPEG photo of a sheet on a table: bent, in perspective, partly in shadow, blurred, noisy and turned.

    `blur` is the radius of the blur in pixels, and `turns` counts quarter turns. Both are random by default.
    """
    (height, width), size = sheet.shape, (1950, 2600)
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    # Paper is never flat. This bends it by up to a millimetre.
    bent_x = x + rng.uniform(-10, 10) * np.sin(np.pi * y / height)
    bent_y = y + rng.uniform(-10, 10) * np.sin(np.pi * x / width * rng.uniform(1, 1.5))
    sheet = cv2.remap(sheet, bent_x, bent_y, cv2.INTER_LINEAR, borderValue=255)
    corners = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]])
    moved = corners * 0.84 + 0.08 + [[rng.uniform(-0.06, 0.06), rng.uniform(-0.05, 0.05)] for _ in corners]
    view = cv2.getPerspectiveTransform(np.float32(corners * (width, height)), np.float32(moved * size))
    photo = cv2.warpPerspective(sheet, view, size, borderValue=rng.randint(40, 190)).astype(np.float32)
    light = cv2.resize(np.float32([[rng.uniform(0.65, 0.97) for _ in "xy"] for _ in "xy"]), (39, 52))
    cv2.circle(light, (rng.randrange(39), rng.choice([5, 47])), rng.randint(8, 22), rng.uniform(0.4, 0.6), -1)
    photo *= cv2.resize(cv2.GaussianBlur(light, (0, 0), 0.8), size, interpolation=cv2.INTER_CUBIC)
    photo = cv2.GaussianBlur(photo, (0, 0), blur or rng.uniform(0.5, 1.4))
    photo += 3 * np.random.default_rng(rng.getrandbits(32)).standard_normal(photo.shape, np.float32)
    turned = np.rot90(photo.clip(0, 255).astype(np.uint8), rng.randrange(4) if turns is None else turns)
    return encoded(turned, "JPEG")


def write_photo(path, boxes, blank=None, **fields):
    """Write a photo of a sheet in the handwriting font, and return its path. The file's name seeds the photo."""
    rng = random.Random(Path(path).name)
    Path(path).write_bytes(
        photo_of(filled_sheet(blank_sheet() if blank is None else blank, boxes, rng, **fields), rng)
    )
    return Path(path)


def encoded(image, format, **options):
    """Return a grey image as the content of a file."""
    stream = io.BytesIO()
    Image.fromarray(image).save(stream, format, **options)
    return stream.getvalue()
