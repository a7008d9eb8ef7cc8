"""Series on an axis of categories: which are one, and which sum up which."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.marks.kind import SLACK, is_sideways
from plotlift.marks.ticks import nearest, tick_pixels
from plotlift.model.axes import Axis, Scale, Tick
from plotlift.model.series import Plot, Series

MIN_CLOUD = 3  # marks in one category that make a series observations
SAME_SIZE = 1.35  # larger over smaller, among markers of several shapes that look as large


def join_categories(plot: Plot) -> Plot:
    """Marks that are coloured by their category are one series, also where a legend repeats the categories."""
    for kind in ("bars", "boxes"):
        members = [series for series in plot.series if series.kind == kind]
        plot = _joined_if_apart(_with_legend_as_axis(plot, members), members)
    if not _axis(plot).is_category:
        return plot
    for is_summary in (True, False):
        plot = _joined_if_apart(plot, [s for s in plot.series if _is_loose(s) and _sums_up(s) == is_summary])
    return _with_roles(_observations_joined(plot))


def _axis(plot: Plot) -> Axis:
    return plot.panel.up if is_sideways(plot) else plot.panel.across


def _with_legend_as_axis(plot: Plot, members: Sequence[Series]) -> Plot:
    """Where each bar has an entry of its own, and the axis no labels."""
    if len(members) < 2 or _axis(plot).ticks or not all(series.name and len(series.marks) == 1 for series in members):
        return plot
    along = int(is_sideways(plot))
    places = sorted(((series.marks[0].x, series.marks[0].y)[along], series.name) for series in members)
    if np.diff([place for place, _ in places]).min() < SLACK:  # one stack
        return plot
    scale = Scale("category", (places[0][0], places[-1][0]), (0.0, len(places) - 1.0))
    axis = replace(_axis(plot), scale=scale, ticks=tuple(Tick(place, name, None) for place, name in places))
    return replace(plot, panel=replace(plot.panel, up=axis) if along else replace(plot.panel, across=axis))


def _slots(plot: Plot, series: Series) -> list[int]:
    """The category of each mark. On an axis of numbers, each place is one."""
    axis, along = _axis(plot), int(is_sideways(plot))
    places = np.array([(mark.x, mark.y)[along] for mark in series.marks])
    return list((nearest(places, tick_pixels(axis)) if axis.is_category else places.round().astype(int)).tolist())


def _is_loose(series: Series) -> bool:
    return series.kind == "points" and not series.style.dash


def _sums_up(series: Series) -> bool:
    return series.kind in ("bars", "boxes") or bool(series.spread) or series.style.marker == "dash"


def _joined_if_apart(plot: Plot, members: Sequence[Series]) -> Plot:
    axis = _axis(plot)
    if len(members) < 2 or not axis.is_category and any(len(series.marks) > 1 for series in members):
        return plot
    slots = [set(_slots(plot, series)) for series in members]
    if sum(map(len, slots)) > len(set().union(*slots)):
        return plot
    for series, own in zip(members, slots, strict=True):
        if series.name and not (axis.is_category and len(own) == 1):
            return plot
    return _replaced(plot, members)


def _has_cloud(plot: Plot) -> bool:
    loose = (series for series in plot.series if _is_loose(series) and not _sums_up(series))
    return any(max(Counter(_slots(plot, series)).values(), default=0) >= MIN_CLOUD for series in loose)


def _observations_joined(plot: Plot) -> Plot:
    """Beside their one summary, unnamed markers of one size are one series: a colour then tells a replicate."""
    if sum(map(_sums_up, plot.series)) != 1 or not _has_cloud(plot):
        return plot
    loose = sorted(
        (s for s in plot.series if _is_loose(s) and not _sums_up(s) and not s.name), key=lambda s: s.style.size
    )
    while loose:
        group = [series for series in loose if series.style.size <= SAME_SIZE * loose[0].style.size]
        plot, loose = _replaced(plot, group) if len(group) > 1 else plot, loose[len(group) :]
    return plot


def _replaced(plot: Plot, members: Sequence[Series]) -> Plot:
    """With one series for these. Each mark keeps its colour and its role, and has its old name as its label."""
    first, along = max(members, key=lambda series: len(series.marks)), int(is_sideways(plot))
    marks = [
        replace(
            mark, colour=series.style.colour, label=series.name, role=series.role if series.role != first.role else ""
        )
        for series in members
        for mark in series.marks
    ]
    whole = replace(
        first,
        marks=tuple(sorted(marks, key=lambda mark: (mark.x, mark.y)[along])),
        name="",
        spread=max(series.spread for series in members),
        doubts=tuple(doubt for series in members for doubt in series.doubts),
    )
    gone = {id(series) for series in members}
    kept = (whole if series is first else series for series in plot.series if series is first or id(series) not in gone)
    return replace(plot, series=tuple(kept))


def _with_roles(plot: Plot) -> Plot:
    boxes = [mark for series in plot.series if series.kind == "boxes" for mark in series.marks]
    loose = [series for series in plot.series if _is_loose(series) and not _sums_up(series) and series.marks]
    has_cloud = _has_cloud(plot)
    along = int(is_sideways(plot))

    def with_role(series: Series) -> Series:
        if series.kind in ("bars", "points") and _sums_up(series) and has_cloud and not series.role:
            return replace(series, role="summary")
        if boxes and any(series is each for each in loose):
            places = np.array([(box.x, box.y)[along] for box in boxes])
            for mark in series.marks:
                place, value = (mark.y, mark.x) if along else (mark.x, mark.y)
                box = boxes[int(np.abs(places - place).argmin())]
                ends = [end for end in (box.q1, box.q3, box.top, box.bottom, box.left, box.right) if end is not None]
                if min(ends, default=value) + SLACK < value < max(ends, default=value) - SLACK:
                    return series
            return replace(series, role="outliers")
        return series

    return replace(plot, series=tuple(map(with_role, plot.series)))
