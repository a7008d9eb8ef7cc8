"""The scale and the polarity at which the networks see a plot area."""

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels

TEXT_HEIGHTS = 9.0, 14.0  # pixels: the networks read best when digits are this high
MOST_PIXELS = 600_000  # of a plot area, as a network sees it; more costs time and adds nothing
LEAST_SIDE = 220  # pixels: shrinking stops here, however large the text
GOOD_SIDE, MOST_ENLARGED, LARGEST_TEXT = 370, 1.45, 17.0  # a small plot is enlarged, which parts close marks
MARGIN = 1.5  # text heights around the plot area, for markers on the frame and for context
DARK_PAPER = 100  # grey level below which a chart is light on dark, and is read as its negative


def working_zoom(area: Box, text_height: float) -> float:
    zoom = float(np.clip(text_height, *TEXT_HEIGHTS)) / text_height
    if text_height <= TEXT_HEIGHTS[1]:
        zoom = max(zoom, min(GOOD_SIDE / area.area**0.5, MOST_ENLARGED, LARGEST_TEXT / text_height))
    zoom = min(max(zoom, min(LEAST_SIDE / area.area**0.5, 1)), (MOST_PIXELS / area.area) ** 0.5)
    return 1.0 if 0.87 < zoom < 1.1 else zoom  # resizing blurs, so a small change is not worth it


def is_dark(pixels: Pixels, box: Box) -> bool:
    """Dark bars or areas may fill a plot area, so it must be of one shade, or the picture's border dark too."""
    inside = pixels[box.slices][::4, ::4].mean(2)
    is_flat = np.ptp(np.percentile(inside, (15, 85))) < DARK_PAPER / 4
    return bool(np.median(inside) < DARK_PAPER and (is_flat or np.median(pixels[[0, -1]]) < DARK_PAPER))
