"""The x at which a series should have markers: those of the other series, of the categories, or at even steps."""

import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.ranks import median, percentile
from plotlift.stages.series.pixels.ink import Floats
from plotlift.stages.series.pixels.links import SAME_X, columns_of
from plotlift.stages.series.pixels.markers import LINED, Group
from plotlift.stages.series.pixels.places import has_near
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.traits import marker_size

ON_GRID = 0.6  # share of a series' markers that must stand at stations
COMMON = 0.6  # share of the other series that have a marker at a common station


def stations_of(plot: PlotInk, group: Group, groups: list[Group]) -> Floats:
    """The x at which this series should have markers; none where its own follow no pattern."""
    x = group.spots.points[:, 0]
    sure = x[group.spots.strength >= 0.7 * percentile(group.spots.strength, 80)]
    others = [
        other.spots.points[other.spots.strength > 0.35, 0]
        for other in groups
        if other is not group and not _is_cloud(other)
    ]
    stations, anywhere = [sure], np.linspace(plot.box.left, plot.box.right, 97)
    for shared in (np.array(plot.stations if plot.has_categories else ()), np.concatenate([[], *others])):
        if len(shared) and _agreement(sure, shared) >= max(ON_GRID, _agreement(anywhere, shared) + 0.3):
            stations.append(shared)
    steps = np.diff(sure)
    if len(steps) > 1 and (step := percentile(steps, 35)) > 2 * SAME_X:
        counts = np.round(steps / step)
        is_even = np.abs(steps / np.maximum(counts, 1) - step) < 0.5 + 0.04 * step
        if is_even.mean() > 0.85 and (counts == 1).mean() > 0.6:
            stations += [np.linspace(sure[i], sure[i + 1], int(counts[i]) + 1) for i in np.flatnonzero(is_even)]
            stations.append(_beyond(plot, sure, float(median(steps[counts == 1]))))
    if len(stations) == 1:
        return np.empty(0)
    places = np.sort(np.concatenate(stations))
    columns = columns_of(places)
    centres = np.bincount(columns, places) / np.bincount(columns)
    votes, apart = np.bincount(columns), np.abs(centres[:, None] - sure).min(axis=1)
    usual = centres[votes >= median(votes)]
    is_stray = (votes == 1) & (
        np.abs(centres[:, None] - usual).min(axis=1) < 0.4 * np.ptp(usual) / max(len(usual) - 1, 1)
    )
    is_stray &= median(votes) >= 3
    spacing = float(median(steps)) if len(steps) else 0
    return np.asarray(
        centres[(apart < SAME_X) | (~is_stray & (apart > 0.3 * min(spacing, 2 * marker_size(group.traits))))]
    )


def _is_cloud(group: Group) -> bool:
    return group.joined < LINED / 2 and len(group.spots) > 20


def _agreement(x: Floats, stations: Floats) -> float:
    return float(has_near(x, stations, SAME_X).mean())


def _beyond(plot: PlotInk, x: Floats, step: float) -> Floats:
    """Further steps that end on the frame, which cuts markers past knowing."""
    box = plot.box
    counts = np.array([x[0] - box.left, box.right - x[-1]]) / step
    fits = np.abs(counts - np.round(counts)) * step < SAME_X
    runs = (
        np.linspace(box.left + 1, x[0], max(round(counts[0]), 0) + 1),
        np.linspace(x[-1], box.right - 1, max(round(counts[1]), 0) + 1),
    )
    return np.concatenate([[], *(run for run, fit in zip(runs, fits & (counts < 3.5), strict=True) if fit)])


def is_common(x: Floats, group: Group, groups: list[Group]) -> NDArray[np.bool_]:
    """Whether most series that share this one's stations have a marker at each x."""
    rows = (other.spots.points[other.spots.strength > 0.35, 0] for other in groups if other is not group)
    kin = [row for row in rows if len(row) > 2 and _agreement(group.spots.points[:, 0], row) > 0.75]
    votes = [has_near(x, row, SAME_X) for row in kin]
    return np.asarray(np.mean(votes, axis=0) >= COMMON) if kin else np.zeros(len(x), bool)
