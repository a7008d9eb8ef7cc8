"""A bar that stands behind a narrower one shows as two flanks of one length."""

from dataclasses import replace

import numpy as np

from plotlift.model.series import Series

SAME_END = 1.5  # pixels
PAIRED = 0.7  # share of a series' bars
FEWEST_PAIRS = 3
CLOSE = 0.45  # of the step from one pair to the next


def join_flanks(series: Series) -> Series:
    if series.kind != "bars" or any(mark.width for mark in series.marks):
        return series
    marks = sorted(series.marks, key=lambda mark: mark.y if series.sideways else mark.x)
    places, ends = np.array([(mark.x, mark.y) for mark in marks]).T[:: -1 if series.sideways else 1]
    step = np.median(places[2:] - places[:-2]) if len(marks) > 2 else 0
    firsts = np.flatnonzero((np.abs(np.diff(ends)) < SAME_END) & (np.diff(places) < CLOSE * step)).tolist()
    is_paired = 2 * len(firsts) >= PAIRED * len(marks) and len(firsts) >= FEWEST_PAIRS and min(np.diff(firsts)) > 1
    if not is_paired or np.ptp(ends) < 4 * SAME_END:
        return series
    width = series.style.size + float(np.median(np.diff(places)[firsts]))
    for i in reversed(firsts):
        one, other = marks[i : i + 2]
        marks[i : i + 2] = [replace(one, x=(one.x + other.x) / 2, y=(one.y + other.y) / 2)]
    return replace(series, marks=tuple(marks), style=replace(series.style, size=width))
