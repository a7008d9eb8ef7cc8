"""Series on an axis of categories: which are one, and which sum up which."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np
from scipy.spatial.distance import cdist

from plotlift.marks.kind import SLACK, is_sideways
from plotlift.marks.ticks import nearest, tick_pixels
from plotlift.model.axes import Axis, Scale, Tick
from plotlift.model.series import Mark, Plot, Series

MIN_CLOUD = 3  # marks in one category that make a series observations
MOST = 0.75  # share of the series
SAME_SIZE = 1.35  # larger over smaller, among markers of several shapes that look as large


def join_categories(plot: Plot, in_rows: bool = False) -> Plot:
    """Marks that are coloured by their category are one series, also where a legend repeats the categories."""
    if in_rows:  # a forest plot: its pooled effect is a row like the others, with or without an interval
        return _joined_if_apart(plot, plot.series)
    for kind in ("bars", "boxes"):
        members = [series for series in plot.series if series.kind == kind]
        plot = _joined_if_apart(_with_legend_as_axis(plot, members), members)
    plot = _with_box_means(_pairs_joined(plot))
    if not _axis(plot).is_category:
        return _with_roles(_observations_joined(plot)) if any(s.kind == "boxes" for s in plot.series) else plot
    for is_summary in (True, False):
        plot = _joined_if_apart(plot, [s for s in plot.series if _is_loose(s) and _sums_up(s) == is_summary])
    return _with_roles(_observations_by_group(_observations_joined(_without_category_names(plot))))


def _without_category_names(plot: Plot) -> Plot:
    """A legend that repeats the categories names no outliers or means that happen to look like one of them."""
    names = {series.name for series in plot.series}
    if "" not in names or not names <= {"", *(tick.text for tick in _axis(plot).ticks)}:
        return plot
    return replace(plot, series=tuple(replace(series, name="") for series in plot.series))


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
    scale = Scale.counting([place for place, _ in places])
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
    is_mean = series.role == "summary" or series.style.marker == "dash"
    return series.kind in ("bars", "boxes") or bool(series.spread) or is_mean


def _joined_if_apart(plot: Plot, members: Sequence[Series]) -> Plot:
    axis = _axis(plot)
    singles = sum(len(series.marks) == 1 for series in members)
    if len(members) < 2 or not axis.is_category and singles < MOST * len(members):
        return plot
    slots = [set(_slots(plot, series)) for series in members]
    if sum(map(len, slots)) > len(set().union(*slots)):
        return plot
    is_slot = axis.is_category or singles > MIN_CLOUD

    def is_category_name(name: str, own: set[int]) -> bool:
        return is_slot and len(own) == 1 or axis.is_category and all(name in axis.ticks[i].text for i in own)

    if all(not s.name or is_category_name(s.name, own) for s, own in zip(members, slots, strict=True)):
        return _replaced(plot, members)
    return plot


def join_singles(plot: Plot) -> Plot:
    """Unnamed markers of one shape, nearly each in a colour of its own, are one series."""
    for shape in {series.style.marker for series in plot.series}:
        members = [s for s in plot.series if _is_loose(s) and not s.name and s.style.marker == shape]
        if len(members) > MIN_CLOUD and median(len(series.marks) for series in members) <= 2:
            plot = _replaced(plot, members)
    return plot


def _pairs_joined(plot: Plot) -> Plot:
    """Lines from before to after, one for each subject, are observations too. A pair keeps a segment of its own."""
    groups = defaultdict(list)
    for series in plot.series:
        if series.kind == "points" and series.style.dash and len(series.marks) == 2 and not series.spread:
            groups[series.name, *(() if _axis(plot).is_category else sorted(_slots(plot, series)))].append(series)
    for group in (group for group in groups.values() if len(group) > MIN_CLOUD):
        marks = [
            replace(mark, segment=number, colour=series.style.colour)
            for number, series in enumerate(group, 1)
            for mark in series.marks
        ]
        plot = _swapped(plot, group, replace(group[0], marks=tuple(marks), style=replace(group[0].style, dash="")))
    return plot


def _has_cloud(plot: Plot) -> bool:
    loose = (series for series in plot.series if _is_loose(series) and not _sums_up(series))
    return any(max(Counter(_slots(plot, series)).values(), default=0) >= MIN_CLOUD for series in loose)


def are_observations(plot: Plot, series: Series) -> bool:
    """Whether loose markers stand several to a bar."""
    bars = sum(len(each.marks) for each in plot.series if each.kind == "bars")
    loose = sum(len(each.marks) for each in plot.series if _is_loose(each))
    return _is_loose(series) and 0 < 2 * bars <= loose


def _observations_joined(plot: Plot) -> Plot:
    """Beside boxes or their one summary, unnamed markers of one size are one series: a colour tells a replicate."""
    has_boxes = any(series.kind == "boxes" for series in plot.series)
    if not has_boxes and not (sum(map(_sums_up, plot.series)) == 1 and _has_cloud(plot)):
        return plot
    loose = sorted(
        (s for s in plot.series if _is_loose(s) and not _sums_up(s) and not s.name), key=lambda s: s.style.size
    )
    while loose:
        group = [series for series in loose if series.style.size <= SAME_SIZE * loose[0].style.size]
        plot, loose = _replaced(plot, group) if len(group) > 1 else plot, loose[len(group) :]
    return plot


def _observations_by_group(plot: Plot) -> Plot:
    """Markers of one look over the boxes or bars of several names each belong to the one that they stand on."""
    groups = [series for series in plot.series if series.kind in ("bars", "boxes") and series.name]
    loose = [series for series in plot.series if _is_loose(series) and not _sums_up(series)]
    if len(groups) < 2 or len(loose) != 1 or loose[0].name not in ("", *(group.name for group in groups)):
        return plot
    (cloud,), along = loose, int(is_sideways(plot))
    owners = [group.name for group in groups for _ in group.marks]
    places = np.array([(mark.x, mark.y)[along] for group in groups for mark in group.marks])
    is_stack, are_few = np.diff(np.sort(places)).min() < SLACK, len(cloud.marks) < MIN_CLOUD * len(places)
    if is_stack or are_few and not cloud.name:
        return plot
    marks = defaultdict(list)
    for mark in cloud.marks:
        marks[owners[np.abs(places - (mark.x, mark.y)[along]).argmin()]].append(mark)
    parts = (replace(cloud, name=name, marks=tuple(marks[name])) for name in dict.fromkeys(owners) if name in marks)
    return replace(plot, series=(*(series for series in plot.series if series is not cloud), *parts))


def _replaced(plot: Plot, members: Sequence[Series]) -> Plot:
    """With one series for these. Each mark keeps its colour and its role, and has its old name as its label."""
    first, along = max(members, key=lambda series: len(series.marks)), int(is_sideways(plot))
    marks = [
        replace(
            mark,
            colour=series.style.colour,
            label=mark.label or series.name,
            role=series.role if series.role != first.role else "",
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
    return _swapped(plot, members, whole)


def _swapped(plot: Plot, members: Sequence[Series], whole: Series) -> Plot:
    gone = {id(series) for series in members[1:]}
    kept = (whole if series is members[0] else series for series in plot.series if id(series) not in gone)
    return replace(plot, series=tuple(kept))


def _boxes_holding(plot: Plot, series: Series) -> list[int | None]:
    """For each mark, the nearest box, if the mark lies between the ends of its whiskers."""
    boxes, along = _boxes(plot), int(is_sideways(plot))
    places = np.array([(box.x, box.y)[along] for box in boxes])
    held = []
    for mark in series.marks:
        place, value = (mark.y, mark.x) if along else (mark.x, mark.y)
        box = boxes[index := int(np.abs(places - place).argmin())]
        ends = [end for end in (box.q1, box.q3, box.top, box.bottom, box.left, box.right) if end is not None]
        held.append(index if min(ends, default=value) + SLACK < value < max(ends, default=value) - SLACK else None)
    return held


def _boxes(plot: Plot) -> list[Mark]:
    return [mark for series in plot.series if series.kind == "boxes" for mark in series.marks]


def _with_box_means(plot: Plot) -> Plot:
    """Markers of one look that stand one to a box are their means, and neither outliers nor observations."""
    if (count := len(_boxes(plot))) < 2:
        return plot

    def is_mean(series: Series) -> bool:
        is_each = _is_loose(series) and len(series.marks) == count
        return is_each and set(_boxes_holding(plot, series)) == set(range(count))

    means = [series for series in plot.series if is_mean(series)]
    if len(means) != 1:
        return plot
    gaps = cdist(*([(mark.x, mark.y) for mark in marks] for marks in (means[0].marks, _boxes(plot)))).min(axis=1)
    if gaps.max() < SLACK / 3:  # they show the medians
        return replace(plot, series=tuple(series for series in plot.series if series is not means[0]))
    return _swapped(plot, means, replace(means[0], role="summary"))


def _with_roles(plot: Plot) -> Plot:
    has_cloud, has_boxes = _has_cloud(plot), bool(_boxes(plot))

    def with_role(series: Series) -> Series:
        if series.kind in ("bars", "points") and _sums_up(series) and has_cloud and not series.role:
            return replace(series, role="summary")
        is_loose = has_boxes and _is_loose(series) and not _sums_up(series)
        return replace(series, role="outliers") if is_loose and set(_boxes_holding(plot, series)) == {None} else series

    return replace(plot, series=tuple(map(with_role, plot.series)))
