"""A few labelled points of a scatter plot may stand in line like the entries of a legend."""

from collections.abc import Sequence
from itertools import combinations
from statistics import median

import cv2
import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.text import Word
from plotlift.stages.legend.page import Page

MORE_LABELS = 3  # words in the plot area beside those of the legend
SLIM = 0.45  # height over width, below which a sample is a line or a swatch
IN_LINE = 1.0  # pixels between the middles of samples that were set in line
SAME_LOOK = 0.25  # of their ink, by which two markers differ at most


def labels_points(page: Page, samples: Sequence[Box], box: Box, lines: Sequence[Word], areas: Sequence[Box]) -> bool:
    """Whether an unframed group stands among more labels, and its samples are out of line or look alike."""
    homes = [area for area in areas if area.contains(box.centre)]
    if not homes or median(sample.height / max(sample.width, 1) for sample in samples) < SLIM:
        return False
    loose = (line for line in lines if homes[0].contains(line.box.centre) and not box.contains(line.box.centre))
    if sum(sum(map(str.isalpha, line.text)) > 1 for line in loose) < MORE_LABELS:
        return False
    middles = np.array([sample.centre for sample in samples])
    is_set = (np.abs(middles[:, None] - middles).min(2) < IN_LINE).sum(1) > 1
    return not is_set.all() or any(_look_alike(page, *pair) for pair in combinations(samples, 2))


def _look_alike(page: Page, one: Box, other: Box) -> bool:
    reach = max(one.height, other.height) / 2 + 1
    inks = [255 - _window(page, sample, reach) for sample in (one, other)]
    return bool(np.abs(inks[0] - inks[1]).sum() < SAME_LOOK * max(ink.sum() for ink in inks))


def _window(page: Page, sample: Box, reach: float) -> np.ndarray:
    side, (x, y) = int(2 * reach), page.flip(sample).centre
    return np.asarray(cv2.getRectSubPix(page.picture.pixels, (side, side), (x - 0.5, y - 0.5)), float)
