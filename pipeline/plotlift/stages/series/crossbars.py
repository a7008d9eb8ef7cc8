"""Crossbars look like boxes without whiskers, but show a mean with its interval."""

from dataclasses import replace

import numpy as np

from plotlift.marks.kind import SLACK
from plotlift.model.doubt import Doubt
from plotlift.model.series import Mark, Plot, Series

MIN_CROSSBARS = 3  # fewer medians may all lie midway by chance
LEAST_HEIGHT = 10  # pixels; in a flat box any line lies midway
NO_WHISKERS = Doubt("the boxes have no whiskers, so they may show a range and not quartiles")


def with_crossbars(plot: Plot) -> Plot:
    """Where every line lies midway between the ends of its box."""
    boxes = [series for series in plot.series if series.kind == "boxes"]
    if not boxes or any(_has_whisker(mark) for series in boxes for mark in series.marks):
        return plot
    centred = [_is_centred(mark, series.sideways) for series in boxes for mark in series.marks]
    heights = np.array([abs((mark.q3 or 0) - (mark.q1 or 0)) for series in boxes for mark in series.marks])
    has_ends = any(series.spread for series in boxes)  # the lines in a violin have none; nor has any box in pixels
    if sum(heights > LEAST_HEIGHT) >= MIN_CROSSBARS and all(centred) and (has_ends or plot.is_traced):
        return replace(plot, series=tuple(_as_means(each) if each.kind == "boxes" else each for each in plot.series))
    return replace(plot, doubts=(*plot.doubts, NO_WHISKERS)) if has_ends else plot


def _has_whisker(mark: Mark) -> bool:
    ends = (end for end in (mark.top, mark.bottom, mark.left, mark.right) if end is not None)
    return any(all(side is None or abs(end - side) > SLACK for side in (mark.q1, mark.q3)) for end in ends)


def _is_centred(mark: Mark, sideways: bool) -> bool:
    if mark.q1 is None or mark.q3 is None:
        return False
    return abs((mark.q1 + mark.q3) / 2 - (mark.x if sideways else mark.y)) < min(SLACK / 3 + mark.sigma, SLACK)


def _as_means(boxes: Series) -> Series:
    def mean(mark: Mark) -> Mark:
        first, last = sorted(end for end in (mark.q1, mark.q3) if end is not None)
        ends = replace(mark, left=first, right=last) if boxes.sideways else replace(mark, top=first, bottom=last)
        return replace(ends, q1=None, q3=None)

    style = replace(boxes.style, marker="dash")
    return replace(
        boxes, kind="points", marks=tuple(map(mean, boxes.marks)), style=style, spread="bars", sideways=False
    )
