"""Where error bars may cross a line that has no markers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.arrays.runs import spaced_peaks
from plotlift.model.series import Mark, Series
from plotlift.stages.series.error_bars.strips import WAYS, Ground
from plotlift.stages.series.prompted.lines import telling_vertices
from plotlift.stages.series.prompted.view import Floats

OFF_LINE = np.arange(2, 9)  # pixels above and below the line, at which a stem is looked for
BESIDE = 3, 9  # pixels from a stem to clear ground, and from a cap
STANDS_OUT = 14  # levels, on average
LEAST_APART, MOST_STATIONS = 5, 48  # pixels between two, and their number
CLEAR = 5.0  # pixels from a stem within which its ink disturbs a traced line
CAP_REACH = 0.8  # text heights within which the whole error bar does
BEND, BENT_SHARE = 0.12, 0.3  # text heights by which a line leaves the chord between two stations, over so much of it


def find_stations(ground: Ground, line: Floats) -> Floats:
    """Places on a line where upright ink leaves it. None on a line that turns back."""
    if (np.maximum.accumulate(line[:, 0]) - line[:, 0]).max() > CLEAR:
        return line[:0]
    x = np.arange(line[0, 0] - CLEAR, line[-1, 0] + CLEAR)
    y = on_line(line, x)
    shades = ground.at(x[:, None, None], y[:, None, None] + WAYS[:, None] * OFF_LINE).min(-1).astype(np.int16)
    padded = np.pad(shades, ((BESIDE[-1],) * 2, (0, 0), (0, 0)), "maximum")
    ridges = (
        np.minimum(*(padded[BESIDE[-1] + step :][: len(x)] for step in (-aside, aside))) - shades for aside in BESIDE
    )
    standing = np.mean([ridge.clip(0).mean(2).max(1) for ridge in ridges], 0)
    peaks = spaced_peaks(np.pad(standing * (standing > STANDS_OUT), 1), LEAST_APART) - 1
    peaks = np.sort(peaks[np.argsort(-standing[peaks])[:MOST_STATIONS]])
    return np.column_stack([x[peaks], y[peaks]])


def on_line(line: Floats, x: Floats) -> Floats:
    """A stem may have been traced as a spike, so each height comes from the line on either side of it."""
    near, far = (x[:, None] + steps * CLEAR * WAYS for steps in (1, 2))
    heights = 2 * np.interp(near, *line.T) - np.interp(far, *line.T)
    weights = 1e-6 + ((near > line[0, 0]) & (near < line[-1, 0]) & (far > line[0, 0]) & (far < line[-1, 0]))
    return np.asarray((heights * weights).sum(1) / weights.sum(1))


def through(line: Series, stations: Sequence[Mark], unit: float) -> Series:
    """A line with error bars runs straight from each to the next; where it does not, it keeps its own course."""
    points, held = (np.array([(mark.x, mark.y) for mark in marks]) for marks in (line.marks, stations))
    x = np.arange(points[0, 0], points[-1, 0])
    is_off = np.abs(np.interp(x, *points.T) - np.interp(x, *held.T)) > BEND * unit + line.style.width / 2
    stretches = held[:, 0].searchsorted(x)
    counts = (np.bincount(stretches, weights, len(held) + 1) for weights in (is_off, np.full(len(x), BENT_SHARE)))
    is_bent = np.r_[True, np.greater(*counts)[1:-1], True]
    is_apart = np.abs(points[:, :1] - held[:, 0]).min(1) > CAP_REACH * unit
    rest = [line.marks[i] for i in np.flatnonzero(is_apart & is_bent[held[:, 0].searchsorted(points[:, 0])])]
    nearest = (line.marks[i] for i in np.abs(points[:, :1] - held[:, 0]).argmin(0))
    barred = [
        replace(mark, sigma=near.sigma, segment=near.segment) for mark, near in zip(stations, nearest, strict=True)
    ]
    marks = sorted([*barred, *(replace(mark, top=None, bottom=None) for mark in rest)], key=lambda mark: mark.x)
    corners = set(telling_vertices(np.array([(mark.x, mark.y) for mark in marks]), BEND * unit / 2).tolist())
    return replace(line, marks=tuple(m for i, m in enumerate(marks) if i in corners or m in barred), spread="bars")
