"""Whether two readings of one picture say the same."""

import numpy as np

from plotlift.hints.locate import SAMPLED_POINTS, distances
from plotlift.model.axes import Axis
from plotlift.model.doubt import Doubt
from plotlift.model.reading import Reading
from plotlift.model.series import Series

CLEAR_TICKS = 3  # labels on one scale; two fit any
SAME_AREA = 0.5  # of a plot area, that another must cover to be the same one


def is_alike(one: Reading, other: Reading, reach: float) -> bool:
    """The same panels, scales, series and names, with nothing farther apart than `reach` pixels."""
    return len(one.plots) == len(other.plots) and all(
        _is_same_axis(a.panel.across, b.panel.across, reach)
        and _is_same_axis(a.panel.up, b.panel.up, reach)
        and len(a.series) == len(b.series)
        and all(_is_same_series(*pair, reach) for pair in zip(a.series, b.series, strict=True))
        for a, b in zip(one.plots, other.plots, strict=True)
    )


def contradictions(hinted: Reading, unhinted: Reading) -> tuple[Doubt, ...]:
    """For each axis whose labels were read beyond doubt, and which tick hints have given another scale."""
    doubts = []
    for printed in (plot.panel for plot in unhinted.plots if not plot.panel.doubts):
        for panel in (plot.panel for plot in hinted.plots if plot.panel.second == printed.second):
            if panel.box.shared_area(printed.box) > SAME_AREA * max(panel.box.area, printed.box.area):
                doubts += [
                    Doubt(f"the labels of the {name} axis contradict its hints", panel.box)
                    for name, labels, axis in (("x", printed.across, panel.across), ("y", printed.up, panel.up))
                    if _is_clear(labels) and not _is_same_axis(labels, axis, hinted.text_height)
                ]
    return tuple(doubts)


def _is_clear(axis: Axis) -> bool:
    return bool(axis.scale) and not axis.is_category and sum(tick.agrees for tick in axis.ticks) >= CLEAR_TICKS


def _is_same_axis(one: Axis, other: Axis, reach: float) -> bool:
    if one.scale is None or other.scale is None:
        return one.scale is other.scale
    if one.is_category or other.is_category:
        return [tick.text for tick in one.ticks] == [tick.text for tick in other.ticks]
    places = [*one.scale.pixels, *(tick.pixel for tick in one.ticks)]
    with np.errstate(all="ignore"):
        return bool((np.abs(other.scale.to_pixel(one.scale.to_value(places)) - places) <= reach).all())


def _is_same_series(one: Series, other: Series, reach: float) -> bool:
    if (one.name, one.kind) != (other.name, other.kind):
        return False
    if one.kind == "line":  # its vertices differ from one tracing to the next
        return runs_along(one, other, reach) and runs_along(other, one, reach)
    a, b = (np.array([(m.x, m.y, m.top, m.bottom, m.left, m.right) for m in s.marks], float) for s in (one, other))
    return a.shape == b.shape and np.allclose(a, b, rtol=0, atol=reach, equal_nan=True)


def runs_along(one: Series, other: Series, reach: float) -> bool:
    marks = (*one.marks[:: max(len(one.marks) // SAMPLED_POINTS, 1)], *one.marks[-1:])
    return max(distances(other, [(mark.x, mark.y) for mark in marks]), default=0.0) <= reach
