"""Recognising a box plot, so that it is refused and not read as markers."""

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import counts
from plotlift.stages.series.bars.canvas import FAINTEST, MARGIN, Area

NARROWEST = 1.2  # text heights; a square marker on an error bar is smaller
THINNEST = 0.5  # text heights
FILLED = 0.9  # of its bounding box
OTHER_LENGTH = 0.15  # share by which the longest box exceeds the shortest; markers are all of one size


def is_box_plot(area: Area) -> bool:
    """Whether two or more rectangles of one width and unlike lengths have a whisker at both ends."""
    ink = (area.strength[2 * MARGIN : -2 * MARGIN, 2 * MARGIN : -2 * MARGIN] > 4 * FAINTEST).view(np.uint8)
    if not ink.size:
        return False
    across, down = np.flatnonzero(counts(ink, 1) > 0.9 * ink.shape[1]), np.flatnonzero(counts(ink, 0) > 0.9 * len(ink))
    ink[across] &= ink.take(across - 3, axis=0, mode="wrap")  # grid lines would close cells of their own
    ink[:, down] &= ink.take(down - 3, axis=1, mode="wrap")
    solid = np.zeros_like(ink)
    cv2.drawContours(solid, cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, (1,), cv2.FILLED)
    side = int(THINNEST * area.unit) | 3
    blots = cv2.findContours(
        cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((side, side), np.uint8)),
        cv2.RETR_EXTERNAL,
        cv2.CHAIN_APPROX_SIMPLE,
    )[0]
    boxes = [cv2.boundingRect(blot) for blot in blots if _is_rectangle(blot)]
    return _has_boxes(ink, boxes, area.unit) or _has_boxes(ink.T, [(y, x, h, w) for x, y, w, h in boxes], area.unit)


def _is_rectangle(outline: NDArray) -> bool:
    _, _, width, height = cv2.boundingRect(outline)
    return cv2.contourArea(outline) > FILLED * (width - 1) * (height - 1)


def _has_boxes(ink: NDArray[np.uint8], boxes: list, unit: float) -> bool:
    reach = int(0.7 * unit)

    def has_whisker(left: int, width: int, rows: slice) -> bool:
        part, middle = ink[rows, left : left + width], width // 2
        return len(part) == reach and part[:, middle - 2 : middle + 3].any(axis=1).mean() > 0.4 > part.mean()

    sizes = np.array(
        [
            (width, height)
            for left, top, width, height in boxes
            if width >= max(NARROWEST * unit, 8)
            and has_whisker(left, width, slice(max(top - reach, 0), top))
            and has_whisker(left, width, slice(top + height, top + height + reach))
        ]
    )
    if len(sizes) < 2:
        return False
    lengths = sizes[np.abs(sizes[:, 0] - np.sort(sizes[:, 0])[len(sizes) // 2]) <= 2, 1]
    return len(lengths) >= 2 and bool(np.ptp(lengths) > OTHER_LENGTH * lengths.max())
