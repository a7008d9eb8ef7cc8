"""Where a traced line ends. The network's map fades out past each end, and may run on along a grid line."""

import numpy as np

from plotlift.arrays.planes import greatest
from plotlift.stages.series.prompted.view import Floats, Map, View, sampled

REACH = 14  # pixels of each end that are in question
ON_MAP, ON_INK = 0.55, 0.5  # shares of the line's usual probability, and of its usual depth of ink
CAP = 0.3  # of its width, by which a line's ink passes its end: a half for some programs, and none for others


def trimmed(view: View, line: Floats, course: Map, width: float) -> Floats:
    """`width` is 0 for a line with gaps, whose ink does not tell."""
    if np.hypot(*np.diff(line, axis=0).T).sum() < 5 * REACH:
        return line
    paper = np.median(view.pixels[view.box.slices][::8, ::8], axis=(0, 1))
    for _ in range(2):
        along = np.r_[0, np.hypot(*np.diff(line, axis=0).T).cumsum()]
        end = _at(line, along, np.arange(3.0 * REACH))
        first = _rise(sampled(course, end), ON_MAP)
        if width and (inked := _rise(greatest(np.abs(sampled(view.pixels, end) - paper)), ON_INK)):
            first = max(first, inked + CAP * width)
        line = np.vstack([_at(line, along, first), line[along > first]])[::-1]
    return line


def _at(line: Floats, along: Floats, distances: Floats | float) -> Floats:
    return np.column_stack([np.interp(distances, along, part) for part in line.T])


def _rise(values: Floats, share: float) -> float:
    """The place, near the start, at which they first reach this share of their usual level. 0 if they do not rise."""
    level = share * np.median(values[REACH:])
    gap = int(np.flatnonzero(values[:REACH] < level / 2).max(initial=0))  # a speck beyond is a tick or a letter
    first = gap + int(np.argmax(values[gap : REACH + 1] > level))
    return first and float(np.interp(level, values[first - 1 : first + 1], (first - 1, first)))
