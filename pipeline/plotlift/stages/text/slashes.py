"""Slashes, which a recogniser takes for I, l or 1 where they stand among italics or spaces."""

import re
from dataclasses import replace
from statistics import linear_regression

import numpy as np

from plotlift.arrays.components import components
from plotlift.stages.text.engine import Ink, Line
from plotlift.stages.text.scripts import INKED

LOOKALIKES = "Il1|7LÍí"
NUMBER = re.compile(r"[-\d., ]{2,}")
SLANT = 0.26, 0.7  # columns across for each row; an italic letter leans less
MAX_WOBBLE = 0.02  # of its height, that the middle of the stroke strays from a straight line
MIN_HEIGHT = 0.75  # of the line
MAX_WIDTH = 0.25  # of its height, in any row; a 7 has a bar


def with_slashes(line: Line, ink: Ink) -> Line:
    inner = range(1, len(line.text) - 1) if len(line.text) > 1 else range(len(line.text))
    if NUMBER.fullmatch(line.text) or not any(line.text[i] in LOOKALIKES for i in inner):
        return line
    labels, stats, _ = components(ink > INKED)
    letters = list(line.text)
    for label, (left, top, width, height, _) in enumerate(stats[1:].tolist(), 1):
        leans = height > MIN_HEIGHT * len(ink) and SLANT[0] < width / height < SLANT[1] + MAX_WIDTH
        if leans and _is_slash(labels[top : top + height, left : left + width] == label):
            misses = np.abs(np.array(line.places) * ink.shape[1] - left - width / 2)
            nearest = min((i for i, letter in enumerate(letters) if letter != " "), key=lambda i: misses[i])
            if letters[nearest] in LOOKALIKES and nearest in inner and misses[nearest] < width:
                letters[nearest] = "/"
    return replace(line, text="".join(letters))


def _is_slash(mask: np.ndarray) -> bool:
    widths, rows = mask.sum(axis=1), np.arange(len(mask))
    if widths.max() >= MAX_WIDTH * len(mask):
        return False
    middles = mask @ np.arange(mask.shape[1]) / widths
    slope, start = linear_regression(rows.tolist(), middles.tolist())
    is_straight = np.std(middles - start - slope * rows) < MAX_WOBBLE * len(mask)
    return bool(SLANT[0] < -slope < SLANT[1] and is_straight)
