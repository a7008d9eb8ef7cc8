"""The connected parts of a mask."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.runs import row_runs

LARGE = (
    60_000  # pixels; OpenCV measures the background too, pixel by pixel, and from here on that costs more than it saves
)


class Components(NamedTuple):
    """Part 0 is the background, whose measures mean nothing."""

    labels: NDArray[np.int32]
    stats: NDArray[np.int32]  # left, top, width, height, area
    centres: NDArray[np.float64]


def components(mask: NDArray[Any]) -> Components:
    """Of a mask of flags, or of bytes that are 0 or 1, joined across corners."""
    flags = mask.view(np.uint8)
    if mask.size > LARGE:
        return _by_runs(flags)
    # OpenCV's default algorithm takes three times as long.
    _, labels, stats, centres = cv2.connectedComponentsWithStatsWithAlgorithm(flags, 8, cv2.CV_32S, cv2.CCL_BBDT)
    return Components(np.asarray(labels, np.int32), np.asarray(stats, np.int32), np.asarray(centres, float))


def _by_runs(flags: NDArray[np.uint8]) -> Components:
    count, labels = cv2.connectedComponents(flags)
    rows, starts, stops = row_runs(flags)
    owners, lengths = labels[rows, starts].astype(np.intp), stops - starts
    low, high = np.full((2, count), max(flags.shape)), np.zeros((2, count), int)
    for axis, (first, last) in enumerate(((starts, stops), (rows, rows + 1))):
        np.minimum.at(low[axis], owners, first)
        np.maximum.at(high[axis], owners, last)
    area, *moments = (np.bincount(owners, lengths * each, count) for each in (1, (starts + stops - 1) / 2, rows))
    stats = np.column_stack([*low, *(high - low), area]).astype(np.int32)
    return Components(np.asarray(labels, np.int32), stats, (moments / np.maximum(area, 1)).T)
