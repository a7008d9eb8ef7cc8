"""Points and bars with their labels may stand in line like the entries of a legend."""

from collections.abc import Sequence
from itertools import combinations
from statistics import median

import cv2
import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.legend import Legend
from plotlift.model.picture import Pixels
from plotlift.model.text import Word
from plotlift.stages.axes.numbers import value_of

MORE_LABELS = 2  # words in the plot area beside those of the legend
SLIM = 0.45  # height over width, below which a sample is a line or a swatch
IN_LINE = 1.0  # pixels between the middles of samples that were set in line
SAME_LOOK = 0.25  # of their ink, by which two markers differ at most
ON_AXIS, NEAR_AXIS = 0.25, 1.5  # text heights from the axis to a bar's sample; and to one before a number


def labels_marks(pixels: Pixels, legend: Legend, words: Sequence[Word], areas: Sequence[Box], unit: float) -> bool:
    """For a legend with no frame."""
    samples = [entry.sample for entry in legend.entries if entry.sample]
    home = next((area for area in areas if area.contains(legend.box.centre)), None)
    if not home:
        return False
    reach = ON_AXIS if any(value_of(entry.name) is None for entry in legend.entries) else NEAR_AXIS
    if all(sample.height > unit / 2 and abs(sample.left - home.left) < reach * unit for sample in samples):
        return True
    loose = (word for word in words if home.contains(word.box.centre) and not legend.box.contains(word.box.centre))
    is_among_labels = sum(sum(map(str.isalpha, word.text)) > 1 for word in loose) >= MORE_LABELS
    return is_among_labels and _are_points(pixels, samples)


def _are_points(pixels: Pixels, samples: Sequence[Box]) -> bool:
    """Bare markers that are out of line, or that look alike."""
    if median(sample.height / max(sample.width, 1) for sample in samples) < SLIM:
        return False
    middles = np.array([sample.centre for sample in samples])
    is_set = (np.abs(middles[:, None] - middles).min(2) < IN_LINE).sum(1) > 1
    return not is_set.all() or any(_look_alike(pixels, *pair) for pair in combinations(samples, 2))


def _look_alike(pixels: Pixels, one: Box, other: Box) -> bool:
    side = int(max(one.height, other.height) + 2)
    windows = (cv2.getRectSubPix(pixels, (side, side), box.moved(-0.5, -0.5).centre) for box in (one, other))
    inks = [255 - window.astype(float) for window in windows]
    return bool(np.abs(inks[0] - inks[1]).sum() < SAME_LOOK * max(ink.sum() for ink in inks))
