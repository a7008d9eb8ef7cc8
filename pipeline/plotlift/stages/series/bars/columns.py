"""Bars of one flat colour, column by column: this finds those too thin or too pale to show two sides and an end."""

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import difference, greatest
from plotlift.stages.series.bars.canvas import FAINTEST, MARGIN, Canvas, first_gaps

SAME_SHARE = 0.45  # of a fill's difference from the paper, within which a tone is that fill
MOST_STRAY = 22  # levels
CROSSING = 0.3  # text heights: a grid line or a cap that lies over a bar
SHORTEST = 4  # pixels


def flat_columns(canvas: Canvas) -> list[tuple[int, int, int]]:
    """Left, right and height of each run of columns that share a colour and an end."""
    tones = canvas.tones[canvas.foot + 1 :]
    fills = np.sort(tones[:3], axis=0)[1:2]
    depths = greatest(np.abs(fills[0].astype(int) - canvas.paper))
    strays = np.minimum(SAME_SHARE * depths, MOST_STRAY)
    is_fill = difference(tones, np.asarray(cv2.repeat(fills, len(tones), 1))) <= strays.astype(np.uint8)
    heights = _run_lengths(is_fill, int(CROSSING * canvas.unit) + 1) * (depths > FAINTEST)
    goes_on = (np.abs(np.diff(heights)) <= 1) & (greatest(np.abs(np.diff(fills[0].astype(int), axis=0))) <= strays[1:])
    starts = np.flatnonzero(np.append(True, ~goes_on))
    found = []
    for left, right in zip(starts.tolist(), [*starts[1:].tolist(), len(heights)], strict=True):
        if right - left < 2 or heights[left] < SHORTEST:
            continue
        own = heights[left:right]
        end = canvas.foot + 1 + int(own.max())
        if np.ptp(own) <= 1 and end < canvas.reach - MARGIN:
            found.append((left, right, end))
    return found


def _run_lengths(flags: NDArray[np.bool_], gap: int) -> NDArray[np.intp]:
    """Of the first run in each column. It goes on across a gap only if a longer stretch follows."""
    kernel = np.ones((gap | 1, 1), np.uint8)
    runs = cv2.morphologyEx(flags.view(np.uint8), cv2.MORPH_OPEN, kernel)
    runs = cv2.morphologyEx(runs, cv2.MORPH_CLOSE, np.ones((len(kernel) + 2, 1), np.uint8))
    return first_gaps(runs)
