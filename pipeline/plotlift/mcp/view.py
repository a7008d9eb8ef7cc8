"""A part of a picture, enlarged, with rulers that give the pixel positions which hints need."""

from math import ceil

import cv2
import numpy as np

from plotlift.errors import UsageError
from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.output.canvas import FONT

LONGER_SIDE = 1000  # pixels; vision models shrink a picture that is much larger
MAX_ZOOM = 12
MARGIN = 44  # pixels, for the rulers
MIN_STEP = 60  # pixels between a ruler's numbers
INK = 200, 0, 120


def enlarged(pixels: Pixels, box: Box | None) -> tuple[Pixels, Box, float]:
    """The view, the part of the picture that it shows, and its zoom."""
    height, width = pixels.shape[:2]
    rows, columns = (box or Box(0, 0, width, height)).slices
    part = pixels[rows, columns]
    if not part.size:
        raise UsageError(f"box: [left, top, right, bottom] must hold a part of the {width} by {height} pixels")
    zoom = min(LONGER_SIDE / max(part.shape[:2]), MAX_ZOOM)
    size = [max(round(zoom * side), 1) for side in part.shape[1::-1]]
    view = np.full((size[1] + MARGIN, size[0] + MARGIN, 3), 255, np.uint8)
    view[MARGIN:, MARGIN:] = cv2.resize(part, size, interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA)
    shown = Box(columns.start, rows.start, columns.start + part.shape[1], rows.start + part.shape[0])
    step = next(step for power in range(9) for digit in (1, 2, 5) if (step := digit * 10**power) * zoom >= MIN_STEP)
    for upright, start, end in (False, shown.left, shown.right), (True, shown.top, shown.bottom):
        for place in range(ceil(start / step) * step, int(end), step):
            at = MARGIN + round((place - start) * zoom)
            tick = ((MARGIN - 7, at), (MARGIN - 1, at)) if upright else ((at, MARGIN - 7), (at, MARGIN - 1))
            cv2.line(view, *tick, INK)
            corner = (2, at + 5) if upright else (at - 4 * len(str(place)), MARGIN - 12)
            cv2.putText(view, str(place), corner, INK, FONT, 13)
    return view, shown, zoom
