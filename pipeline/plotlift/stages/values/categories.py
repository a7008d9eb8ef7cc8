"""Which tick a mark belongs to."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from plotlift.model.axes import Axis, Tick
from plotlift.model.series import Mark, Plot, Series

LINE_REACH = 0.15  # tick steps; a traced line ends a little short of its last vertex
MARK_REACH = 0.6  # tick steps; the outermost bar of a group stays within half of one
BAR_SLACK = 0.2  # bar widths by which the groups of one chart may differ
MIN_BAR_SLACK = 1.0  # pixels; renderers snap bars and ticks to whole ones


def marks_at_ticks(marks: Sequence[Mark], axis: Axis) -> tuple[Mark, ...]:
    """A line's height at each tick that it reaches."""
    pixels = _pixels(axis)
    reach = LINE_REACH * _step(pixels)
    found: dict[float, Mark] = {}
    for _, segment in groupby(marks, lambda mark: mark.segment):
        line = sorted(segment, key=lambda mark: mark.x)
        xs = np.array([mark.x for mark in line])
        reached = pixels[np.searchsorted(pixels, xs[0] - reach) : np.searchsorted(pixels, xs[-1] + reach, "right")]
        for pixel, after in zip(reached.tolist(), np.searchsorted(xs, reached).tolist(), strict=True):
            found.setdefault(pixel, _between(line[max(after - 1, 0)], line[min(after, len(line) - 1)], pixel))
    return tuple(found.values())


def nearest_ticks(places: Sequence[float], axis: Axis, one_each: bool = False) -> list[Tick | None]:
    """With `one_each`, marks between the ticks get none: their categories' labels were left out."""
    pixels = _pixels(axis)
    if not len(pixels):
        return [None] * len(places)
    index = _nearest(np.array(places), pixels)
    distance = np.abs(places - pixels[index])
    own = distance <= MARK_REACH * np.diff(pixels).max(initial=0) if len(pixels) > 1 else np.isfinite(distance)
    if one_each:
        least = np.full(len(pixels), np.inf)
        np.minimum.at(least, index, distance)
        own &= distance <= least[index] + MIN_BAR_SLACK
    return [axis.ticks[i] if is_own else None for i, is_own in zip(index.tolist(), own.tolist(), strict=True)]


def bar_positions(plot: Plot, series: Series, axis: Axis) -> tuple[list[float], list[Tick]]:
    """The middle of each bar's group on a numeric axis, and the ticks there if every group has one."""
    rows = [_along(each) for each in plot.series if each.kind == "bars" and each.marks]
    own, pixels = _along(series), _pixels(axis)
    slack = max(BAR_SLACK * series.style.size, MIN_BAR_SLACK)
    if len(pixels) and _stand_around(rows, [pixels[_nearest(row, pixels)] for row in rows], slack):
        ticks = [axis.ticks[i] for i in _nearest(own, pixels)]
        trusted = all(tick.agrees and tick.value is not None for tick in ticks)
        return [tick.pixel for tick in ticks], ticks if trusted else []
    fullest = max(len(row) for row in rows)
    middles = np.mean([np.sort(row) for row in rows if len(row) == fullest], axis=0)
    if _side_by_side(rows, series.style.size) and _stand_around(
        rows, [middles[_nearest(row, middles)] for row in rows], slack
    ):
        return middles[_nearest(own, middles)].tolist(), []
    return own.tolist(), []


def _stand_around(rows: list[NDArray[np.float64]], middles: list[NDArray[np.float64]], slack: float) -> bool:
    """Whether each series keeps one offset from its groups' middles, and the offsets balance."""
    offsets = [row - middle for row, middle in zip(rows, middles, strict=True)]
    means = [offset.mean() for offset in offsets]
    return all(np.ptp(offset) <= 2 * slack for offset in offsets) and bool(abs(min(means) + max(means)) <= 2 * slack)


def _side_by_side(rows: list[NDArray[np.float64]], width: float) -> bool:
    """Two series of one bar each, far apart, are not a group."""
    return min(len(row) for row in rows) > 1 or bool(np.ptp([row.min() for row in rows]) <= len(rows) * width)


def _between(before: Mark, after: Mark, x: float) -> Mark:
    share = (x - before.x) / (after.x - before.x) if after.x > before.x else 0.0
    near = before if share < 0.5 else after

    def edge(a: float | None, b: float | None, nearer: float | None) -> float | None:
        return nearer if a is None or b is None else a + share * (b - a)

    top, bottom = edge(before.top, after.top, near.top), edge(before.bottom, after.bottom, near.bottom)
    return replace(near, x=x, y=before.y + share * (after.y - before.y), top=top, bottom=bottom)


def _along(series: Series) -> NDArray[np.float64]:
    return np.array([mark.y if series.sideways else mark.x for mark in series.marks])


def _pixels(axis: Axis) -> NDArray[np.float64]:
    return np.array([tick.pixel for tick in axis.ticks])


def _step(pixels: NDArray[np.float64]) -> float:
    return float(np.median(np.diff(pixels))) if len(pixels) > 1 else np.inf


def _nearest(places: NDArray[np.float64], pixels: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.searchsorted((pixels[1:] + pixels[:-1]) / 2, places)
