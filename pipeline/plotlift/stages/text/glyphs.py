"""Small blots of ink that may be letters, and the text height that they suggest."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from plotlift.arrays.components import components
from plotlift.arrays.ranks import median, percentile
from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.stages.text.regions import Region

MIN_CONTRAST = 45  # grey levels; fainter is a grid line or JPEG ringing
MIN_HEIGHT = 4  # pixels; no smaller text can be read
USUAL_HEIGHT = 0.018  # of the picture's mean side, where no text shows its height
CHAIN_GAP = 0.7  # text heights between the letters of one line
MAX_CHAINS = 12
MIN_LETTERS = 3  # in a chain
INKED = 0.4  # of the darkest ink nearby
FAINTEST = np.maximum(INKED * np.arange(256), MIN_CONTRAST).astype(np.uint8)  # by the level of that ink

Blots = NDArray[np.float64]  # rows of left, top, right, bottom, inked area


def find_blots(pixels: Pixels) -> Blots:
    """Connected strokes that stand out from the paper around them."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    if median(grey[::4, ::4]) < 100:
        grey = 255 - grey
    side = max(9, round(np.sqrt(grey.size) / 50)) | 1
    ink = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((side, side), np.uint8))
    stats = components(without_fringe(ink)).stats[1:].astype(float)
    stats[:, 2:4] += stats[:, :2]
    return np.asarray(stats)


def without_fringe(ink: NDArray) -> NDArray[np.bool_]:
    """Where ink, in levels from the paper, is strong enough for a letter and is not the blur of stronger ink."""
    return np.asarray(ink > cv2.LUT(cv2.dilate(ink, np.ones((5, 5), np.uint8)), FAINTEST))


def guess_height(blots: Blots, shape: tuple[int, ...]) -> float:
    """The usual height of blots that stand side by side on one baseline, as letters do."""
    width, height = blots[:, 2] - blots[:, 0], blots[:, 3] - blots[:, 1]
    hollow = blots[:, 4] < 0.75 * width * height
    like = (height >= MIN_HEIGHT) & (height < min(shape[:2]) / 8) & (width < 0.95 * height) & hollow
    letters, height = blots[like], height[like]
    if len(letters) >= 2:
        feet = np.column_stack([(letters[:, 0] + letters[:, 2]) / 2, letters[:, 3]])
        distance, nearest = (found[:, 1] for found in KDTree(feet).query(feet, k=2))
        level = np.abs(feet[nearest, 1] - feet[:, 1]) <= 0.1 * height
        paired = level & (distance < 1.5 * height) & (np.abs(np.log(height[nearest] / height)) < 0.4)
        if paired.sum() >= 4:
            return float(percentile(height[paired], 55))
    return height_by_size(shape)


def height_by_size(shape: tuple[int, ...]) -> float:
    return max(USUAL_HEIGHT * float(np.sqrt(shape[0] * shape[1])), 2.0 * MIN_HEIGHT)


def chains(blots: Blots, text_height: float) -> list[Region]:
    """Level or plumb rows of close blots of different widths, as letters are and markers and dashes are not."""
    sizes = blots[:, 2:4] - blots[:, :2]
    small = blots[(sizes.min(axis=1) < 2 * text_height) & (sizes.max(axis=1) < 5 * text_height)].astype(int)
    if len(small) < MIN_LETTERS:
        return []
    reach = round(CHAIN_GAP * text_height)
    found: list[tuple[int, Region]] = []
    for along in (0, 1):
        canvas = np.zeros(small[:, [3, 2]].max(axis=0) + reach, np.uint8)
        for left, top, right, bottom, _ in small.tolist():
            canvas[top : bottom + reach * along, left : right + reach * (1 - along)] = 1
        labels = cv2.connectedComponents(canvas, connectivity=4)[1][small[:, 1], small[:, 0]]
        ordered = small[np.argsort(labels)]
        for start, stop in pairwise([0, *np.bincount(labels).cumsum().tolist()]):
            if stop - start < MIN_LETTERS:
                continue
            members = ordered[start:stop]
            box = Box(*members[:, :2].min(axis=0).tolist(), *members[:, 2:4].max(axis=0).tolist())
            if _like_letters(members, along, (box.height, box.width)[along], text_height):
                found.append((len(members), Region.of(box, 90 * along).loosened()))
    return [region for _, region in sorted(found, key=lambda each: -each[0])[:MAX_CHAINS]]


def _like_letters(members: NDArray[np.int64], along: int, thickness: float, text_height: float) -> bool:
    sizes = members[:, 2:4] - members[:, :2]
    upright = sizes[sizes[:, 1 - along] > 0.5 * thickness]
    if len(upright) < MIN_LETTERS or not 0.6 < thickness / text_height < 2.5:
        return False
    return bool(np.ptp(upright, axis=0).max() >= 2 and members[:, 4].sum() < 0.8 * sizes.prod(axis=1).sum())
