"""The connected parts of a mask."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray


class Components(NamedTuple):
    """Part 0 is the background."""

    labels: NDArray[np.int32]
    stats: NDArray[np.int32]  # left, top, width, height, area
    centres: NDArray[np.float64]


def components(mask: NDArray[Any]) -> Components:
    """Of a mask of flags or bytes, joined across corners. OpenCV's default algorithm takes three times as long."""
    _, *found = cv2.connectedComponentsWithStatsWithAlgorithm(mask.view(np.uint8), 8, cv2.CV_32S, cv2.CCL_BBDT)
    return Components(*map(np.asarray, found))
