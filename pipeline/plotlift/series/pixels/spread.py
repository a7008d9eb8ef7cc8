"""Gives each series its error bars or its band, and keeps the vertices that are needed to hold them."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from plotlift.model.series import Spread
from plotlift.series.pixels.bands import Shading, find_shading
from plotlift.series.pixels.error_bars import Whiskers, find_whiskers
from plotlift.series.pixels.find import Find
from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats, Indices
from plotlift.series.pixels.paths import Trail, joined, plain_trail
from plotlift.series.pixels.traits import line_width, marker_size

SHAPE_TOLERANCE = 0.25  # pixels by which a line may stray from its kept vertices
CAP_REACH = 0.8  # text heights from an error bar within which its ink disturbs the line


@dataclass(frozen=True, eq=False)
class Extent:
    """The points that a series reports, and how far each one spreads."""

    trail: Trail
    ends: Floats  # top, bottom, left and right for each point; NaN where there is none
    kind: Spread


def find_extents(ground: Ground, finds: list[Find]) -> list[Extent]:
    whiskers = find_whiskers(ground)
    shading = find_shading(ground, [find.colour for find in finds if find.line is not None])
    return [_extent(ground, find, whiskers, shading) for find in finds]


def _extent(ground: Ground, find: Find, whiskers: Whiskers, shading: Shading | None) -> Extent:
    trail, width = find.trail, 0.0 if find.line is None else line_width(find.line)
    ends = np.full((len(trail.points), 4), np.nan)
    if find.marker is not None:
        ends = whiskers.around(trail.points, find.colour, marker_size(find.marker) / 2)
    elif (stations := whiskers.stations(trail, width)) is not None:
        trail, at_bars = _through(trail, stations, width, ground.unit)
        ends = np.full((len(trail.points), 4), np.nan)
        ends[at_bars] = whiskers.around(stations, find.colour, width + 1)
    spread: Spread = "" if np.isnan(ends).all() else "bars"
    if not spread and shading and width and (edges := shading.edges(trail, find.colour, width)) is not None:
        ends[:, :2], spread = edges, "band"
    if find.marker is None and spread != "bars":
        kept = _telling_vertices(trail, ends[:, :2])
        trail, ends = trail.only(kept), ends[kept]
    return Extent(trail, ends, spread)


def _through(trail: Trail, stations: Floats, width: float, unit: float) -> tuple[Trail, Indices]:
    """A line with error bars runs straight from each to the next; beyond them it keeps its own course."""
    x, (first, last) = trail.points[:, 0], stations[[0, -1], 0]
    off = np.abs(trail.points[:, 1] - np.interp(x, *stations.T))
    is_apart = np.abs(x[:, None] - stations[:, 0]).min(axis=1) > CAP_REACH * unit
    stretch = np.searchsorted(stations[:, 0], x)
    is_bent = np.bincount(stretch, is_apart & (off > 1.5 + width / 2)) > 0.3 * np.bincount(stretch)
    rest = trail.only(is_apart & (is_bent[stretch] | (x < first) | (x > last)))
    if len(rest.points):
        rest = rest.only(_telling_vertices(rest, np.full((len(rest.points), 2), np.nan)))
    whole = joined([plain_trail(stations), replace(rest, segment=np.ones_like(rest.segment))])
    order = np.argsort(whole.points[:, 0], kind="stable")
    return whole.only(order), np.argsort(order)[: len(stations)]


def _telling_vertices(trail: Trail, edges: Floats) -> Indices:
    """Those that hold the shape of the line and of its band, and those where its evidence changes."""
    state = np.column_stack([trail.hidden, trail.segment, np.isnan(edges)])
    changes = np.flatnonzero(np.diff(state, axis=0).any(axis=1))
    kept = [changes, changes + 1]
    for y, tolerance in ((trail.points[:, 1], SHAPE_TOLERANCE), *((edge, 2 * SHAPE_TOLERANCE) for edge in edges.T)):
        outline = np.column_stack([trail.points[:, 0], np.nan_to_num(y)]).astype(np.float32)
        simple = cv2.approxPolyDP(outline, tolerance, closed=False)
        kept.append(np.flatnonzero(np.isin(outline.view(np.complex64), simple.view(np.complex64))))
    return np.unique(np.concatenate(kept))
