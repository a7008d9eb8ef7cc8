"""A plot area whose paths are read with little confidence is read from its pixels too, and the surer reading kept.

Publishers' tools cut shapes apart in more ways than the reader of paths knows, but the rendering stays the same.
"""

from collections import defaultdict
from collections.abc import Callable, Container
from dataclasses import replace
from statistics import fmean

from plotlift.model.geometry import Box
from plotlift.model.reading import Reading
from plotlift.model.series import Plot

DOUBTFUL = 0.65  # mean confidence of a plot area's series
CLEAR_GAIN = 0.2  # paths are exact, so they win unless pixels are much surer
MOST_SERIES = 8  # more are seldom told apart in pixels


def read_both_ways(
    reading: Reading, read: Callable[[Container[Box]], tuple[Plot, ...]], judge: Callable[[Reading], Reading]
) -> Reading:
    """`reading` is that of the paths, not yet judged. `read` reads it again, with some plot areas from pixels."""
    judged = judge(reading)
    first = _confidences(judged.plots)
    doubtful = {plot.panel.box for plot in judged.plots if _may_gain(plot) and first.get(plot.panel.box, 1) < DOUBTFUL}
    if not doubtful or len(plots := read(doubtful)) != len(reading.plots):
        return judged
    again = judge(replace(reading, plots=plots))
    second = _confidences(again.plots)
    surer = {area for area in doubtful if second.get(area, 0) > first[area] + CLEAR_GAIN}
    if not surer:
        return judged
    kept = tuple(new if old.panel.box in surer else old for old, new in zip(reading.plots, plots, strict=True))
    return again if kept == plots else judge(replace(reading, plots=kept))


def _may_gain(plot: Plot) -> bool:
    """Not if its axes are in doubt, which both readings share, or if it comes from pixels already."""
    return not plot.is_traced and not plot.panel.doubts and len(plot.series) <= MOST_SERIES


def _confidences(plots: tuple[Plot, ...]) -> dict[Box, float]:
    """Of the plot areas that have judged series."""
    found: dict[Box, list[float]] = defaultdict(list)
    for plot in plots:
        found[plot.panel.box] += [series.confidence for series in plot.series if series.confidence is not None]
    return {area: fmean(own) for area, own in found.items() if own}
