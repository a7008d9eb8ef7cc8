"""The scale and the polarity at which the networks see a plot area."""

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import held, least
from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels

TEXT_HEIGHTS = 9.0, 14.0  # pixels: the networks read best when digits are this high
MOST_PIXELS = 600_000  # of a plot area, as a network sees it; more costs time and adds nothing
LEAST_SIDE = 220  # pixels: shrinking stops here, however large the text
GOOD_SIDE, MOST_ENLARGED, LARGEST_TEXT = 370, 1.45, 17.0  # a small plot is enlarged, which parts close marks
THICKEST_STROKE, USUAL_STROKE, WIDEST_STROKE = 5.0, 3.2, 20.0  # pixels: shrunk from, and to; wider ink is a fill
MARGIN = 1.5  # text heights around the plot area, for markers on the frame and for context
DARK_PAPER = 100  # grey level below which a chart is light on dark, and is read as its negative


def working_zoom(area: Box, text_height: float) -> float:
    zoom = float(np.clip(text_height, *TEXT_HEIGHTS)) / text_height
    if text_height <= TEXT_HEIGHTS[1]:
        zoom = max(zoom, min(GOOD_SIDE / area.area**0.5, MOST_ENLARGED, LARGEST_TEXT / text_height))
    zoom = min(max(zoom, min(LEAST_SIDE / area.area**0.5, 1)), (MOST_PIXELS / area.area) ** 0.5)
    return 1.0 if 0.87 < zoom < 1.1 else zoom  # resizing blurs, so a small change is not worth it


def stroke_width(pixels: Pixels, line: NDArray[np.float32], point: NDArray[np.float32]) -> float:
    """The width that most lines reach, from the network's maps of all lines and markers. 0 if they do not tell."""
    rows, columns = np.nonzero(line > 0.3)
    if len(rows) < line.shape[1] / 2 or np.count_nonzero(point > 0.5) > len(rows) / 20:
        return 0.0
    width = blot_width(pixels, 2 * np.column_stack([columns, rows]), 30)
    return width if width < WIDEST_STROKE else 0.0


def blot_width(pixels: Pixels, places: NDArray, percent: float = 70) -> float:
    """A percentile of the widths of the ink at these places."""
    ink = 255 - least(pixels)
    columns, rows = held(places[:, 0], ink.shape[1]), held(places[:, 1], ink.shape[0])
    # The strongest ink around each place: a thin line may miss any one pixel, and leave only the band around it.
    is_ink = ink > np.median(cv2.dilate(ink, np.ones((3, 3), np.uint8))[rows, columns]) * 0.6
    depth = cv2.dilate(cv2.distanceTransform(is_ink.view(np.uint8), cv2.DIST_L2, 3), np.ones((5, 5), np.uint8))
    return 2 * float(np.percentile(depth[rows, columns], percent)) - 0.5


def is_dark(pixels: Pixels, box: Box) -> bool:
    """Dark bars or areas may fill a plot area, so it must be of one shade, or the picture's border dark too."""
    inside = pixels[box.slices][::4, ::4].mean(2)
    is_flat = np.ptp(np.percentile(inside, (15, 85))) < DARK_PAPER / 4
    return bool(np.median(inside) < DARK_PAPER and (is_flat or np.median(pixels[[0, -1]]) < DARK_PAPER))
