"""The means of a strip plot in pixels: a level line among each group's observations, with its error bar."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d
from scipy.spatial.distance import cdist

from plotlift.arrays.runs import runs
from plotlift.marks.ticks import tick_pixels, tick_step
from plotlift.model.geometry import Box
from plotlift.model.scene import Scene
from plotlift.model.series import Mark, Plot, Series, Style
from plotlift.stages.series.bars import END_SIGMA
from plotlift.stages.series.bars.canvas import Area
from plotlift.stages.series.bars.fills import colour_of

INK = 60  # levels from the paper; grid lines are paler
# In text heights.
SHORTEST_ARM, SHORTEST_CAP = 0.55, 0.25  # to each side of the middle
THICKEST = 0.55
LONGER = 1.15  # a mean's line over its caps
MIN_OBSERVATIONS = 2  # in each group
MOST = 0.7  # share of the groups

Level = tuple[float, int]  # a line's row, and how far it reaches to both sides


def with_means(plot: Plot, scene: Scene) -> Plot:
    """Unchanged unless most groups have observations, and a line that no marker accounts for."""
    axis, loose = plot.panel.across, [series for series in plot.series if series.kind == "points"]
    if not (axis.is_category and loose) or any(series.kind in ("bars", "boxes") for series in plot.series):
        return plot
    area, points = Area.of(scene), np.array([(mark.x, mark.y) for series in loose for mark in series.marks])
    half = min(tick_step(axis), plot.panel.box.width) / 2
    groups = {at: points[np.abs(points[:, 0] - at) < half] for at in tick_pixels(axis).tolist()}
    inside = range(area.side, area.side + area.strength.shape[1])  # a label may stand beyond the plot area
    groups = {at: own for at, own in groups.items() if len(own) >= MIN_OBSERVATIONS and int(at) in inside}
    means = [mean for at, own in groups.items() if (mean := _mean(area, at, half, own[:, 1]))]
    if len(means) < max(MOST * len(axis.ticks), 1):
        return plot
    marks, size = tuple(mark for mark, _ in means), 2.0 * min(arm for _, arm in means)
    on_line = Box(marks[0].x, marks[0].y, marks[0].x + size / 2, marks[0].y).grown(0.5)
    style = Style(colour_of(scene.picture.pixels, on_line), "dash", size=size)
    summary = Series("points", marks, style, spread="bars" if any(m.top or m.bottom for m in marks) else "")
    kept = (
        each for each in plot.series if (each.kind == "points" or each.name) and not _lies_on(each, marks, area.unit)
    )
    return replace(plot, series=(*map(_as_observations, kept), summary))


def _lies_on(series: Series, means: Sequence[Mark], unit: float) -> bool:
    """The network may take the place where a mean's line crosses its error bar for a marker."""
    gaps = cdist(*([(mark.x, mark.y) for mark in marks] for marks in (series.marks, means)))
    return len(series.marks) <= len(means) and bool(gaps.min(1).max() < THICKEST * unit)


def _as_observations(series: Series) -> Series:
    return replace(series, style=replace(series.style, dash="")).bare() if series.kind == "points" else series


def _mean(area: Area, at: float, half: float, heights: NDArray[np.float64]) -> tuple[Mark, int] | None:
    middle, reach = int(at - area.side), int(half)
    strength = np.pad(area.strength, ((0, 0), (reach, reach)))[:, middle : middle + 2 * reach + 1]
    levels = _levels(strength, area.unit)
    low, high = heights.min() - area.first - area.unit, heights.max() - area.first + area.unit
    lines = [level for level in levels if level[1] > SHORTEST_ARM * area.unit and low < level[0] < high]
    if not lines:
        return None
    row, arm = max(lines, key=lambda level: level[1])
    stem = strength[:, max(reach - 2, 0) : reach + 3].max(axis=1) > INK
    first, last = next((run for run in runs(stem) if run[0] <= row < run[1]), (row, row))
    on_stem = [level for level in levels if first <= level[0] < last]
    if len(on_stem) == 3 and on_stem[1][1] * LONGER > arm:  # its caps may be as long
        row, arm = on_stem[1]
    elif any(other != row and LONGER * length > arm for other, length in on_stem):
        return None  # the two caps of a marker's error bar
    above, below = (
        max((level for level in on_stem if side * (level[0] - row) > 0), key=lambda level: level[1], default=None)
        for side in (-1, 1)
    )
    top, bottom = (None if cap is None else area.first + cap[0] for cap in (above, below))
    return Mark(at, area.first + row, END_SIGMA, top=top, bottom=bottom), arm


def _levels(strength: NDArray[np.uint8], unit: float) -> list[Level]:
    """The thin level lines that are centred on the middle column, and end within the group's room."""
    reach, ink = strength.shape[1] // 2, (strength > INK).view(np.uint8)
    thick = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((int(THICKEST * unit) + 2, 1), np.uint8))
    left, right = (np.pad(side, ((0, 0), (0, 1))).argmin(1) for side in (ink[:, reach::-1], ink[:, reach:]))
    arms = np.where(np.maximum(left, right) > reach, 0, np.minimum(left, right))
    is_bare = ((ink > thick) & (np.abs(np.arange(-reach, reach + 1)) < arms[:, None])).sum(1) > SHORTEST_CAP * unit + 1
    arms = arms * is_bare
    levels, nearby = [], maximum_filter1d(arms, 5)
    for first, last in runs((arms > SHORTEST_CAP * unit) & (arms > 0.8 * nearby)):
        arm = int(arms[first:last].max())
        weights = np.percentile(strength[first:last, reach - arm + 1 : reach + arm], 25, axis=1) + 1
        levels.append((float(np.average(np.arange(first, last) + 0.5, weights=weights)), arm))
    return levels
