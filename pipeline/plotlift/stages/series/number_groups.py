"""Numbers or months that only name groups, such as doses under boxes or jittered dots, are categories."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from plotlift.marks.kind import SLACK, is_sideways
from plotlift.marks.ticks import nearest, tick_pixels, tick_step
from plotlift.model.axes import Axis, Panel, Scale, Tick
from plotlift.model.series import Plot, Series
from plotlift.stages.axes.numbers import value_of
from plotlift.stages.series.categories import MIN_CLOUD, are_observations

# In steps between two ticks.
ON_PLACE = 0.12
MARGIN = 0.42, 1.1  # from an end tick to the frame, as programs leave it around categories

BY_CHANCE = 0.002  # that points with an x of their own keep so close to the ticks


def group_ways(panel: Panel) -> list[bool]:
    """For each axis on which groups may stand, whether it is the y axis: one of categories, or one spaced like that."""
    axes = (False, panel.across), (True, panel.up)
    return [way for way, axis in axes if axis.is_category] or [way for way, _ in axes if _has_margins(panel, way)]


def _is_even(axis: Axis) -> bool:
    return len(axis.ticks) > 1 and bool(np.ptp(np.diff(tick_pixels(axis))) <= ON_PLACE * tick_step(axis))


def _has_margins(panel: Panel, sideways: bool) -> bool:
    box = panel.box
    axis, ends = (panel.up, (box.top, box.bottom)) if sideways else (panel.across, (box.left, box.right))
    if not _is_even(axis):
        return False
    margins = (tick_pixels(axis)[[0, -1]] - ends) * (1, -1) / tick_step(axis)
    return bool(MARGIN[0] < margins.min() and margins.max() < MARGIN[1])


def with_number_groups(plot: Plot) -> Plot:
    sideways = is_sideways(plot)
    axis = plot.panel.up if sideways else plot.panel.across
    if not axis.scale or axis.is_category or not _is_even(axis):
        return plot
    ticks = tick_pixels(axis)
    rows = [_Row(series, ticks, tick_step(axis), sideways) for series in plot.series if series.marks]
    if not (_are_bars_at_ticks(plot, rows, axis) or _has_margins(plot.panel, sideways) and _are_groups(rows, axis)):
        return plot
    texts = (tick.text if tick.agrees else f"{axis.scale.to_value(tick.pixel):.3g}" for tick in axis.ticks)
    named = tuple(
        Tick(tick.pixel, text, value_of(text), tick.box) for tick, text in zip(axis.ticks, texts, strict=True)
    )
    axis = replace(axis, scale=Scale.counting(ticks.tolist()), ticks=named)
    return replace(plot, panel=replace(plot.panel, up=axis) if sideways else replace(plot.panel, across=axis))


class _Row:
    """A series' marks, each with its nearest tick and the way from there in steps."""

    def __init__(self, series: Series, ticks: NDArray[np.float64], step: float, sideways: bool) -> None:
        places = np.array([(mark.x, mark.y)[sideways] for mark in series.marks])
        self.series, self.slots = series, nearest(places, ticks)
        self.offsets = (places - ticks[self.slots]) / step
        self.is_shifted = np.abs(self.offsets).max() > SLACK / step
        self.is_uneven = np.ptp(self.offsets) > ON_PLACE
        is_stacked = any(mark.base is not None for mark in series.marks)  # it may top each bar of a group
        self.is_one_each = is_stacked or len(set(self.slots)) == len(places)


def _are_bars_at_ticks(plot: Plot, rows: list[_Row], axis: Axis) -> bool:
    """Bars under months, or under dots."""
    others = [row for row in rows if not are_observations(plot, row.series)]
    is_dated = axis.scale is not None and axis.scale.kind == "date"
    are_bars = all(row.series.kind == "bars" and not row.is_uneven for row in others)
    are_enough = len(axis.ticks) <= 2 * sum(len(row.slots) for row in others)
    return are_bars and are_enough and (is_dated or len(others) < len(rows))


def _are_groups(rows: list[_Row], axis: Axis) -> bool:
    """Every tick has boxes, bars side by side, or jittered dots. Points that are only shifted keep their drawn x."""
    rows = [row for row in rows if row.series.kind != "line" or len(row.slots) > 2]  # not a pair's link, or a bracket
    if not rows or len({slot for row in rows for slot in row.slots}) < len(axis.ticks):
        return False
    offsets = np.abs(np.concatenate([row.offsets for row in rows]))
    if offsets.max() >= 1 / 2 or not all(row.is_one_each for row in rows if row.series.kind != "points"):
        return False
    if any(row.series.kind == "boxes" for row in rows):
        return True
    is_dodged = sum(row.is_shifted for row in rows if row.series.kind == "bars") > 1
    has_gaps = (2 * offsets.max()) ** len(offsets) < BY_CHANCE
    return is_dodged or has_gaps and any(_is_jittered(row, 1 - 2 * offsets.max()) for row in rows)


def _is_jittered(row: _Row, gap: float) -> bool:
    """Not joined by a line, and not at even steps that happen to miss the middle between two ticks."""
    is_cloud = np.bincount(row.slots).max() >= MIN_CLOUD and row.is_uneven and not row.series.style.dash
    return bool(is_cloud and 2 * np.median(np.diff(np.sort(row.slots + row.offsets))) < gap)
