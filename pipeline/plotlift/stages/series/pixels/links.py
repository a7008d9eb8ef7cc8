"""Which markers are joined by a line, and which stand at the same x."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import map_coordinates

from plotlift.arrays.ranks import median
from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.ink import LINE_TRAITS, Floats, Indices
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.spots import Spots

PROBES = np.linspace(0.12, 0.88, 14)  # along a chord
LIFTS = np.linspace(-0.22, 0.22, 15)  # marker sizes
LOOK_AHEAD = 36  # markers to the right that a marker may be joined to
JOINED = 0.7  # share of a chord that must lie on line ink
GRID_HUE = 0.15  # spread of the channels
SAME_X = 1.6  # pixels


@dataclass(frozen=True, eq=False)
class Links:
    left: Indices
    right: Indices
    support: Floats
    traits: Floats  # of the line between


def chord_points(starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """The x and the y of the probes along each chord."""
    x, y = starts[..., :1], starts[..., 1:]
    return x + (ends[..., :1] - x) * PROBES, y + (ends[..., 1:] - y) * PROBES


def chord_support(plot: PlotInk, starts: Floats, ends: Floats) -> Floats:
    odds = plot.ink.near_line.take(plot.ink.flat_cells(*chord_points(starts, ends)))
    return np.asarray(np.minimum(odds / 0.5, 1).mean(-1))


def lift_to_line(plot: PlotInk, points: Floats, size: float) -> Floats:
    """The shift that puts markers on their line. Some programs centre a triangle's box, and some its area."""
    is_clear = np.hypot(*np.diff(points, axis=0).T) > 1.5 * size
    if not is_clear.any():
        return np.zeros(2)
    x, y = (each[:, 4:-4].ravel() - 0.5 for each in chord_points(points[:-1][is_clear], points[1:][is_clear]))
    lifts = LIFTS * size
    cells = np.broadcast_arrays(y + lifts[:, None], x)
    support = map_coordinates(plot.ink.maps["line"], cells, order=1).mean(axis=1)
    weights = np.maximum(support - 0.8 * support.max(), 0)
    return np.array([0, weights @ lifts / weights.sum()]) if support.max() > 0.45 else np.zeros(2)


def find_links(plot: PlotInk, spots: Spots) -> Links:
    count, points = len(spots), spots.points
    left = np.repeat(np.arange(count), LOOK_AHEAD)
    right = left + np.tile(np.arange(1, LOOK_AHEAD + 1), count)
    left, right = left[right < count], right[right < count]
    support = chord_support(plot, points[left], points[right])
    kept = (support > JOINED) & (points[right, 0] - points[left, 0] > SAME_X)
    left, right, support = left[kept], right[kept], support[kept]

    # A chord that skips a marker on the same line is no link.
    length = np.hypot(*(points[right] - points[left]).T)
    across = points[right, 0] - points[left, 0]
    nearest_right, nearest_left = np.full(count, np.inf), np.full(count, np.inf)
    np.minimum.at(nearest_right, left, across)
    np.minimum.at(nearest_left, right, across)
    kept = (across < 1.5 * np.maximum(nearest_right[left], nearest_left[right])) & (length > 0)
    left, right, support = left[kept], right[kept], support[kept]
    probes = np.stack(chord_points(points[left], points[right]), axis=-1)[:, 2:-2]
    traits = plot.ink.line_traits_at(probes.reshape(-1, 2)).reshape(*probes.shape[:2], LINE_TRAITS)
    line = median(traits, axis=1)
    on_level = (
        np.abs(points[np.array([left, right]), 1, None] - plot.levels).max(axis=0).min(axis=1, initial=np.inf) < SAME_X
    )
    is_grey = np.ptp(line[:, channels.LINE_COLOUR], axis=1) < GRID_HUE
    is_coloured = np.ptp(spots.traits[left, channels.MARKER_FACE], axis=1) > GRID_HUE
    kept = ~(on_level & is_grey & is_coloured)  # a grey grid line joins no coloured markers
    return Links(left[kept], right[kept], support[kept], line[kept])


def columns_of(x: Floats) -> Indices:
    """Numbers increasing positions so that those at about the same x share a number."""
    columns, column, start, last = [], -1, -np.inf, -np.inf
    for place in x.tolist():
        if place - last > SAME_X or place - start > 2 * SAME_X:
            column, start = column + 1, place
        columns.append(column)
        last = place
    return np.array(columns, np.intp)
