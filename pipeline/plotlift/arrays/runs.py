"""Stretches of set flags."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray


def runs(flags: NDArray[np.bool_], origin: int = 0) -> list[tuple[int, int]]:
    """Start and end of each stretch of true values."""
    padded = np.zeros(len(flags) + 2, bool)
    padded[1:-1] = flags
    edges = ((padded[1:] != padded[:-1]).nonzero()[0] + origin).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def row_runs(flags: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """Row, start and end of each stretch in a plane of flags, or of bytes that are 0 or 1."""
    flat = cv2.copyMakeBorder(flags.view(np.uint8), 0, 0, 1, 1, cv2.BORDER_CONSTANT).ravel()
    rows, flips = np.divmod(np.flatnonzero(flat[1:] != flat[:-1]), flags.shape[1] + 2)
    return rows[::2], flips[::2], flips[1::2]


def spaced_peaks(values: NDArray[Any], distance: int) -> NDArray[np.intp]:
    """Local maxima, the highest first, none nearer than `distance` to one that was kept.

    As SciPy's `find_peaks`, whose module takes longer to import than a small chart to read.
    """
    steps = np.flatnonzero(np.diff(values))
    rises = values[steps + 1] > values[steps]
    tops = np.flatnonzero(rises[:-1] & ~rises[1:])
    places = (steps[tops] + 1 + steps[tops + 1]) // 2
    kept = np.zeros(len(values), bool)
    for place in places[np.argsort(values[places].astype(float))[::-1]]:
        kept[place] = not kept[max(place - distance + 1, 0) : place + distance].any()
    return np.flatnonzero(kept)
