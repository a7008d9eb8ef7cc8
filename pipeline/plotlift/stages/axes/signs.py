"""Minus signs that are drawn before tick labels, but were not read with them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.arrays.components import components
from plotlift.model.geometry import Box
from plotlift.model.text import Word
from plotlift.stages.axes.numbers import value_of
from plotlift.stages.axes.sheet import Sheet

# In digit heights.
ROOM, WIDEST_GAP = 1.8, 0.6  # before a label
SHORTEST, THICKEST = 0.15, 0.3
OFF_MIDDLE = 0.3


def with_drawn_signs(sheet: Sheet, labels: Sequence[Word], rising: int) -> list[Word]:
    """Where an axis starts backward, as one does that lost its signs, and each label of that stretch has a dash."""
    ordered = list(labels[::rising])
    values = np.array([value_of(word.text) for word in ordered], float)
    count = int(np.argmin(np.r_[np.diff(values) < 0, False])) + 1
    negative = [word for word, value in zip(ordered[:count], values, strict=False) if value > 0]
    if count < 2 or not all(_follows_dash(sheet, word) for word in negative):
        return list(labels)
    return [replace(word, text=f"-{word.text}", alternatives=()) if word in negative else word for word in labels]


def _follows_dash(sheet: Sheet, word: Word) -> bool:
    box, size = word.box, word.height
    if word.angle == 90:
        ink = sheet.drawn[Box(box.left, box.bottom, box.right, box.bottom + ROOM * size).slices].T
    else:
        ink = sheet.drawn[replace(box, left=box.left - ROOM * size, right=box.left).slices][:, ::-1]
    if word.angle not in (0, 90) or not ink.any():
        return False
    left, top, width, height, _ = min(components(np.ascontiguousarray(ink)).stats[1:].tolist())
    is_flat = width >= max(SHORTEST * size, height + 1) and height <= THICKEST * size + 1
    is_placed = left < WIDEST_GAP * size and abs(top + (height - len(ink)) / 2) < OFF_MIDDLE * size
    return bool(is_flat and is_placed)
