"""How the box network sees a plot area, and what it draws. Values run down its rows."""

import cv2
import numpy as np

from plotlift.model.picture import Pixels

ROWS = 256  # of every plot area, whatever its size: the network then sees each box whole
STRIDE = 32  # its columns are a multiple of this
COLUMNS = 128, 768
CELL = 2  # columns to one of the maps'
# Each map sums to 1 around a place of its kind. The ends of whiskers are those of a mean's error bar too.
LEVELS = "upper_end", "upper_quartile", "median", "lower_quartile", "lower_end", "mean"
UPPER_END, UPPER_QUARTILE, MEDIAN, LOWER_QUARTILE, LOWER_END, MEAN = range(len(LEVELS))
POINT = len(LEVELS)  # an outlier or an observation
WIDTH = POINT + 1  # the last map: at a median or a mean, the logarithm of its width


def stretched(pixels: Pixels, columns: int) -> Pixels:
    """Each way by itself, since averaging suits only a side that shrinks."""
    for size in (pixels.shape[1], ROWS), (columns, ROWS):
        is_shrunk = size[0] * size[1] < pixels.shape[0] * pixels.shape[1]
        pixels = np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if is_shrunk else cv2.INTER_LINEAR))
    return pixels
