"""The default recogniser: PP-OCRv6, for whatever the quick reader is not sure of."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.stages.text.engine import Ink, Line
from plotlift.stages.text.networks import recogniser
from plotlift.stages.text.quick import peaks, read_if_sure

ROWS = 40  # pixels; reads as well as the network's usual 48, in two thirds of the time
INK_ROWS = 28  # pixels
MARGIN = 6  # pixels
STRIDE = 8  # input columns for each output step
MAX_COLUMNS = 1600  # pixels; bounds the network's memory, a longer line is squeezed
RIVAL_SHARE = 0.02  # a character this likely gives an alternative reading
NUMERIC = "0123456789.,-+%eEkKMBTx−×"
SCRIPTS_END = 0x2700  # Latin, Greek, Cyrillic and signs lie below this code point
FOREIGN_WEIGHT = 0.02  # a marker or a stray stroke is far likelier than an ideograph that the network doubts


@cache
def _alphabet() -> list[str]:
    """Blank, the model's characters, space."""
    return ["", *recogniser().metadata("character").split("\n"), " "]


@cache
def _priors() -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    alphabet = _alphabet()
    weights = np.array([FOREIGN_WEIGHT if c and ord(c[0]) >= SCRIPTS_END else 1.0 for c in alphabet], np.float32)
    return weights, np.array([0, *(i for i, c in enumerate(alphabet) if c and c in NUMERIC)])


class PaddleEngine:
    def read(self, crops: Sequence[Ink]) -> list[Line]:
        return [read_if_sure(crop) or self._read_one(crop) for crop in crops]

    def _read_one(self, crop: Ink) -> Line:
        width = int(np.clip(round(crop.shape[1] * INK_ROWS / crop.shape[0]), 2, MAX_COLUMNS))
        sheet = np.ones((ROWS, -(-(width + 2 * MARGIN) // STRIDE) * STRIDE), np.float32)
        top = (ROWS - INK_ROWS) // 2
        sheet[top : top + INK_ROWS, MARGIN : MARGIN + width] -= 2 * cv2.resize(crop, (width, INK_ROWS))
        (chances,) = recogniser().run(np.repeat(sheet[None, None], 3, axis=1))
        return _decode(chances[0], width)


def _decode(chances: NDArray[np.float32], width: int) -> Line:
    alphabet, (weights, numeric) = _alphabet(), _priors()
    chances = chances * weights
    best = chances.argmax(axis=1)
    strength = chances[np.arange(len(best)), best]
    steps = peaks(best, strength)
    if not steps:
        return Line("", (), 0.0)
    letters = [alphabet[best[step]] for step in steps]
    text = "".join(letters)
    shares = [float(chances[step, best[step]] / chances[step].sum()) for step in steps]
    inked = [share for share, letter in zip(shares, letters, strict=True) if letter != " "] or [0.0]
    as_number = numeric[chances[:, numeric].argmax(axis=1)]
    rivals = _rivals(chances, steps, letters)
    if sum(c.isalpha() for c in text) <= max(2, len(text) // 3):
        rivals.append("".join(alphabet[as_number[step]] for step in peaks(as_number, strength)))
    places = tuple(((step + 0.5) * STRIDE - MARGIN) / width for step in steps)
    return Line(text, places, float(np.mean(inked)), tuple(r for r in dict.fromkeys(rivals) if r and r != text))


def _rivals(chances: NDArray[np.float32], steps: list[int], letters: list[str]) -> list[str]:
    """Readings that differ in one character, the likeliest first."""
    found = []
    for i, step in enumerate(steps):
        for other in np.flatnonzero(chances[step] >= RIVAL_SHARE):
            found.append((-chances[step, other], "".join([*letters[:i], _alphabet()[other], *letters[i + 1 :]])))
    return [text for _, text in sorted(found)]
