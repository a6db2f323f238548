"""Says how well a piece of handwriting fits each of many possible texts.

The recogniser is the neural network PP-OCRv6, which comes with the package rapidocr. It divides a line of writing into
narrow slices, and gives the probability of each of 18,000 characters in each slice. The text that it would choose
by itself is often wrong for handwriting. So we use the probabilities instead, and compare only texts that make sense.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import groupby

import cv2
import numpy as np
import onnxruntime

from abandekit.scanning.cache import Array

_MODEL = "rapidocr/models/PP-OCRv6_rec_small.onnx"
# The network takes pictures of this height. Writing that is lower than _LOWEST pixels is not enlarged any further.
_HEIGHT, _LOWEST = 48, 28
# Each piece of writing is shown to the network twice, because the two readings make partly different errors.
# The numbers are the height in pixels, the widening, the slant to the left, and the share of the ink that is cut off
# at the top and at the bottom, where strokes from other rows may be.
_VIEWS = ((44, 1.0, 0.0, 0.04), (33, 1.2, 0.2, 0.0))
# The network reads handwriting best if it is grey on grey.
_CONTRAST = 0.35

# For each character that a player may mean: a weight, and the network's characters that count for it. The first group
# counts fully, the second a tenth, and the third a hundredth. The weight is high if the network often overlooks the
# character. The table was tuned on real handwriting, as docs/benchmarks.md describes.
_LOOK_ALIKES = {
    "a": (1, "a", "àáA", "Qquo29"),
    "b": (3, "b", "B", "h6"),
    "c": (1, "cC", "(", "<e"),
    "d": (2, "d", "lD", "Ja"),
    "e": (1.4, "e", "Eé", "lcC"),
    "f": (1.5, "f", "F", "£t8+"),
    "g": (5, "g", "", "SG9q"),
    "h": (0.2, "h", "H", ""),
    "p": (1, "pP", "", ""),
    "s": (1, "sS", "5", ""),
    "0": (1, "0oO", "°", "D"),
    "1": (0.4, "1/|", "Il!i", "(2"),
    "2": (0.9, "2", "zZ", ""),
    "3": (0.7, "3", "", ""),
    "4": (1.1, "4", "9", "yuHY"),
    "5": (0.6, "5", "S", "s"),
    "6": (1.2, "6", "", "Gb"),
    "7": (0.3, "7", "+", "T>1?"),
    "8": (0.2, "8", "", ""),
    "9": (0.5, "9", "gq", ""),
    "-": (6, "-", "–—~_=xX×>→", ""),
    ":": (2, ":-", ";–—/", ".,"),
    "½": (1, "½", "%", ""),
    "/": (1, "/", "1", ""),
}
# Any slice may show any character, or none, with this probability. A smudge can then never rule out the right text.
_ANYTHING = 1e-4
# The weight of a slice without a character, and of other marks before or after the text, such as a crossed-out move.
_GAP, _OTHER_MARKS = 0.3, 1e-8
# The network is too sure of itself, so its log-likelihoods are multiplied by this factor.
_TRUST = 0.8


@cache
def _network() -> tuple[onnxruntime.InferenceSession, list[str]]:
    """Return the network, and the character of each of its outputs. The first output means that there is no character."""
    options = onnxruntime.SessionOptions()
    # The pictures are so small that further threads would mostly wait.
    options.intra_op_num_threads = 1
    file = str(distribution("rapidocr").locate_file(_MODEL))
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].split("\n"), " "]


@cache
def _meanings() -> tuple[list[int], Array]:
    """Return the network's outputs that matter, and how much each counts for each character and, last, for a gap."""
    rows: dict[str, Array] = defaultdict(lambda: np.zeros(len(_LOOK_ALIKES) + 1, np.float32))
    rows[""][-1] = rows[" "][-1] = _GAP
    for column, (weight, *groups) in enumerate(_LOOK_ALIKES.values()):
        for rank, group in enumerate(groups):
            for character in group:
                rows[character][column] = weight / 10**rank
    return [_network()[1].index(character) for character in rows], np.array(list(rows.values()))


def _slices(ink: Array, height: int, widening: float = 1, slant: float = 0, cut_off: float = 0) -> Array:
    """Run the network on a piece of writing. Return the probability of each of its outputs in each slice."""
    # Squaring makes the strokes thinner, and removes faint marks.
    ink = np.clip(ink / max(0.1, np.quantile(ink, 0.98)), 0, 1).astype(np.float32) ** 2
    above = np.cumsum((ink**2).sum(axis=1))
    top, bottom = np.searchsorted(above, [cut_off * above[-1], (1 - cut_off) * above[-1]])
    ink = ink[max(0, top - 3) : bottom + 4]
    ink = cv2.warpAffine(
        ink, np.array([[1.0, slant, 0], [0, 1, 0]]), (ink.shape[1] + int(slant * len(ink)), len(ink))
    )
    zoom = height / max(len(ink), _LOWEST)
    size = max(8, round(ink.shape[1] * zoom * widening)), max(1, round(len(ink) * zoom))
    spare = _HEIGHT - size[1]
    margins = (spare // 2, spare - spare // 2), (2, 2 + -(size[0] + 4) % 8)
    picture = _CONTRAST * (1 - 2 * np.pad(cv2.resize(ink, size, interpolation=cv2.INTER_AREA), margins))
    return np.asarray(_network()[0].run(None, {"x": np.tile(picture, (1, 3, 1, 1))})[0][0])


def read_text(ink: Array) -> tuple[str, float]:
    """Return the text that the network reads, such as a printed name, and the probability of its least sure character."""
    slices = _slices(ink, 36)
    runs = [
        (output, max(slices[list(run), output]))
        for output, run in groupby(range(len(slices)), slices.argmax(axis=1).item)
    ]
    text = "".join(_network()[1][output] for output, _ in runs).strip()
    return text, float(min((probability for output, probability in runs if output), default=0))


class Vocabulary:
    """The texts that a box or a field may contain. They may use only the characters in _LOOK_ALIKES."""

    def __init__(self, texts: Sequence[str]) -> None:
        columns = {character: column for column, character in enumerate(_LOOK_ALIKES)}
        # Neighbouring texts of one length are worked on together. Each array has a column for each text.
        self.groups = [
            np.array([[columns[character] for character in text] for text in group]).T
            for _, group in groupby(texts, len)
        ]

    def fit(self, ink: Array) -> Array:
        """Return the log-likelihood of a piece of writing for each text. It is about 0 for a clearly written text."""
        outputs, meanings = _meanings()
        total = np.float64(0)
        for view in _VIEWS:
            weights = (_slices(ink, *view)[:, outputs] @ meanings).astype(np.float64) + _ANYTHING
            # Dividing by the best character of each slice makes writing of any length comparable.
            weights /= np.maximum(weights.max(axis=1, keepdims=True), _GAP / 3)
            total += np.log(np.concatenate([_likelihoods(weights, texts) for texts in self.groups]) + 1e-30)
        return np.asarray(_TRUST * total / len(_VIEWS))


def _likelihoods(weights: Array, texts: Array) -> Array:
    """Add up, for each text, all the ways of spreading its characters over the slices.

    This is the forward algorithm of connectionist temporal classification (CTC). After each slice, `within[i]` is
    the total for being within character i of the text, and `before[i]` for being in the gap before that character.
    """
    within, before = np.zeros(texts.shape), np.zeros((len(texts) + 1, texts.shape[1]))
    before[0], followed_by_marks = 1, np.zeros(texts.shape[1])
    # Two equal characters, as in `pass`, need a gap between them.
    differs = texts[1:] != texts[:-1]
    for weight in weights:
        followed_by_marks = np.maximum(followed_by_marks, _OTHER_MARKS * before[-1])
        entering = within + before[:-1]
        entering[1:] += within[:-1] * differs
        before[1:] += within
        before *= weight[-1]
        before[0] = np.maximum(before[0], _OTHER_MARKS)
        within = entering * weight[texts]
    return np.asarray(within[-1] + before[-1] + followed_by_marks)
