"""Quick tests that spare the search for bars on a baseline where none can stand."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from plotlift.arrays.planes import counts, greatest
from plotlift.arrays.runs import runs
from plotlift.stages.series.bars.canvas import FAINTEST, MARGIN, OUTLINE, THICKEST_AXIS, Canvas, first_gaps
from plotlift.stages.series.bars.rectangles import END_SHARE

WIDEST_HOLE = 0.5  # text heights, in a bar: between its hatching, or a label that is printed on it
RUN_ON = 0.3  # text heights by which a side may seem to pass its end


def has_footings(canvas: Canvas, length: float) -> bool:
    """Whether straight sides rise from the baseline for this `length`, and they are no grid lines."""
    third = max(int(min(length, canvas.reach - canvas.foot) / 3), 1)

    def steps(start: int) -> NDArray[np.bool_]:
        mean = canvas.mean_tones(start, start + third)
        return np.asarray(greatest(np.abs(mean[2:] - mean[:-2])) > FAINTEST - 2)[MARGIN + 2 : -MARGIN - 2]

    sides = steps(canvas.foot) & steps(canvas.foot + third) & steps(canvas.foot + 2 * third)
    if not sides.any():
        return False
    fill_the_plot = minimum_filter1d(canvas.skyline >= canvas.reach - canvas.foot - 2 * third, 4 * MARGIN + 1).any()
    if not fill_the_plot:
        top = max(canvas.reach - 2 * third - 2, 0)
        sides &= ~maximum_filter1d(steps(top) & steps(top + third), 3)
    return bool(sides.any() and np.ptp(np.flatnonzero(sides)) > 4)


def standing_area(canvas: Canvas) -> int:
    """Of the ink that rises from the baseline, over small holes, to a level end; the frame and grid lines aside."""
    hole = np.ones((max(int(WIDEST_HOLE * canvas.unit), 5) | 1, 1), np.uint8)
    heights = first_gaps(cv2.morphologyEx(canvas.ink.view(np.uint8), cv2.MORPH_CLOSE, hole)[canvas.foot :])
    is_full, line = heights >= canvas.reach - canvas.foot, int(THICKEST_AXIS * canvas.unit) + 3 | 1
    is_line = is_full & ~maximum_filter1d(minimum_filter1d(is_full, line), line)
    level = np.abs(heights[1:] - heights[:-1]) <= 1
    is_level = np.append(level, False) | np.append(False, level)
    return int((heights[is_level & ~is_line & (heights > 0)] + canvas.foot).sum())


def outlined_area(canvas: Canvas) -> int:
    """Of the rectangles between two dark sides that an end joins, as in hollow bars."""
    dark = cv2.dilate(canvas.strength, np.ones((3, 3), np.uint8)) > OUTLINE
    tops = canvas.foot + first_gaps(dark[canvas.foot :])
    sides = [(start, stop, int(tops[start:stop].max())) for start, stop in runs(tops > canvas.unit)]
    area = 0
    for (start, left, one), (right, stop, other) in pairwise(sides):
        top = min(one, other)
        end = dark[max(top - int(RUN_ON * canvas.unit) - 3, 0) : top, left:right]
        if top < canvas.reach and counts(end, 1).max() >= END_SHARE * (right - left):
            area += top * (right - left + min(left - start, stop - right))
    return area
