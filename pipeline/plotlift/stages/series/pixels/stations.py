"""Where error bars cross a line that has no markers."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.runs import spaced_peaks
from plotlift.stages.series.pixels.ink import Floats, Indices
from plotlift.stages.series.pixels.paths import Trail, joined, plain_trail
from plotlift.stages.series.pixels.stems import Strokes

STEM_ODDS = 0.25  # probability of a stem or an end beside the line
STEM_DEPTH = 0.25  # of full ink, for a stem that the network missed
FEW_CORNERS = 16
LEAST_APART = 4  # pixels between two bars
CAP_REACH = 0.8  # text heights from an error bar within which its ink disturbs the line
CORNER = 1.5  # pixels by which a line must bend to have a data point there


def find_stations(strokes: Strokes, trail: Trail, width: float) -> tuple[Floats, NDArray[np.bool_]]:
    """Places that may have a bar, and which of them must be data points, since a line of few corners has one there."""
    left, right = trail.span
    x = np.arange(max(int(left - 0.5 * strokes.unit), 0), min(right + 0.5 * strokes.unit, strokes.depth.shape[1])) + 0.5
    lanes = strokes.lanes(np.column_stack([x, trail.y_at(x)]), int(width + strokes.unit), 0)
    cells = strokes.flat_cells(*lanes)[0]
    stems, ends = strokes.stems.take(cells), strokes.ends.take(cells)
    is_suggested = np.maximum(stems, ends).max(axis=(1, 2)) > STEM_ODDS
    if not is_suggested.any():
        return np.empty((0, 2)), np.zeros(0, bool)
    clear = int(width / 2 + 1.5)
    standing = strokes.upright.take(cells[:, :, clear : clear + 2]).min(axis=(1, 2)) / 255
    sharpness = stems.mean(axis=(1, 2)) + 0.2 * ends.mean(axis=(1, 2)) + standing
    x = x[spaced_peaks(np.pad(sharpness * (is_suggested | (standing > STEM_DEPTH)), 1), LEAST_APART) - 1]
    corners = trail.points[telling_vertices(trail.points, CORNER), 0]
    if len(corners) > FEW_CORNERS:
        return _on_line(trail, x, width), np.zeros(len(x), bool)
    apart = np.abs(np.subtract.outer(corners, x)).min(axis=1, initial=np.inf) > 1.5 * strokes.unit
    corners = corners[apart & (np.diff(corners, prepend=-np.inf) > strokes.unit)]
    order = np.argsort(np.append(x, corners))
    return _on_line(trail, np.append(x, corners)[order], width), order >= len(x)


def _on_line(trail: Trail, x: Floats, width: float) -> Floats:
    """The stem may have been traced as a spike, so the height comes from the line on either side of it."""
    left, right = trail.span
    aside = np.array([-1, 1]) * min(width + 4, np.diff(x).min(initial=np.inf) / 2.5)
    heights = 2 * trail.y_at(x[:, None] + aside) - trail.y_at(x[:, None] + 2 * aside)
    on_line = 1e-6 + ((x[:, None] + 2 * aside > left) & (x[:, None] + 2 * aside < right))
    return np.column_stack([x, (heights * on_line).sum(axis=1) / on_line.sum(axis=1)])


def through(trail: Trail, stations: Floats, width: float, unit: float) -> tuple[Trail, Indices]:
    """A line with error bars runs straight from each to the next; where it does not, it keeps its own course.

    Also gives the stations' places in the new trail.
    """
    x, (first, last) = trail.points[:, 0], stations[[0, -1], 0]
    off = np.abs(trail.points[:, 1] - np.interp(x, *stations.T))
    stretch = np.searchsorted(stations[:, 0], x)
    neighbours = stations[np.clip([stretch - 1, stretch], 0, len(stations) - 1), 0]
    is_apart = np.abs(x - neighbours).min(axis=0) > CAP_REACH * unit
    is_bent = np.bincount(stretch, is_apart & (off > CORNER + width / 2)) > 0.3 * np.bincount(stretch)
    rest = trail.only(is_apart & (is_bent[stretch] | (x < first) | (x > last)))
    if len(rest.points):
        rest = rest.only(telling_vertices(rest.points, 0.5))
    whole = joined([plain_trail(stations), replace(rest, segment=np.ones_like(rest.segment))])
    order = np.argsort(whole.points[:, 0], kind="stable")
    return whole.only(order), np.argsort(order)[: len(stations)]


def telling_vertices(points: Floats, tolerance: float) -> Indices:
    """Those that hold the shape of a line."""
    outline = np.ascontiguousarray(points, np.float32)
    simple = cv2.approxPolyDP(outline, tolerance, closed=False)
    return np.flatnonzero(np.isin(outline.view(np.complex64), simple.view(np.complex64)))
