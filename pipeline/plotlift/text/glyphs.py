"""Small blots of ink that may be letters, and the text height that they suggest."""

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from plotlift.model.picture import Pixels

MIN_CONTRAST = 45  # grey levels; fainter is a grid line or JPEG ringing
MIN_HEIGHT = 4  # pixels; no smaller text can be read
USUAL_HEIGHT = 0.018  # of the picture's mean side, where no text shows its height

Blots = NDArray[np.float64]  # rows of left, top, right, bottom, inked area


def find_blots(pixels: Pixels) -> Blots:
    """Connected strokes that stand out from the paper around them."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    if np.median(grey[::4, ::4]) < 100:
        grey = 255 - grey
    side = max(9, round(np.sqrt(grey.size) / 50)) | 1
    ink = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((side, side), np.uint8))
    mask = (ink > MIN_CONTRAST) & (ink > cv2.dilate(ink, np.ones((5, 5), np.uint8)) * np.float32(0.4))
    stats = cv2.connectedComponentsWithStats(mask.view(np.uint8))[2][1:].astype(float)
    stats[:, 2:4] += stats[:, :2]
    return np.asarray(stats)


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
            return float(np.percentile(height[paired], 55))
    return max(USUAL_HEIGHT * float(np.sqrt(shape[0] * shape[1])), 2.0 * MIN_HEIGHT)
