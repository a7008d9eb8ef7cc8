"""Gives each series its error bars or its band, and keeps the vertices that are needed to hold them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from plotlift.model.scene import Scene
from plotlift.model.series import Spread
from plotlift.stages.series.pixels.bands import Band, find_bands
from plotlift.stages.series.pixels.draft import Draft
from plotlift.stages.series.pixels.error_bars import Bars, Holder, find_bars
from plotlift.stages.series.pixels.ink import Floats
from plotlift.stages.series.pixels.keyed_bars import has_keyed_bar
from plotlift.stages.series.pixels.paths import Trail
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.stations import find_stations, telling_vertices, through
from plotlift.stages.series.pixels.stems import WAYS, find_strokes
from plotlift.stages.series.pixels.traits import line_width, marker_size

SHAPE_TOLERANCE = 0.25  # pixels by which a line may stray from its kept vertices
MOST_POINTS = 400  # a series with more is too dense for its bars to be told apart
STATION_MERIT = 0.5  # of a bar that marks a data point on a bare line
FEWEST_STATIONS = 3
SAME_X, MARKER_REACH = 3.0, 1.5  # pixels and text heights: a bar so near a marker is not that of a line through it
LEVEL_MERIT, LEVEL_SHARE = 1.5, 0.35  # level ink beside a point is mostly something else, so bars in x must be clear


@dataclass(frozen=True, eq=False)
class Extent:
    """The points that a series reports, and how far each one spreads."""

    trail: Trail
    ends: Floats  # top, bottom, left and right for each point; NaN where there is none
    inferred: NDArray[np.bool_]  # for each point: something covers one of its ends
    kind: Spread = ""


def find_extents(scene: Scene, plot: PlotInk, drafts: list[Draft]) -> list[Extent]:
    barred, bands = _with_bars(scene, plot, drafts), find_bands(plot, drafts)
    extents = []
    for draft in drafts:
        extent = barred.get(draft) or _bare(draft.trail)
        if not extent.kind and draft in bands:
            extent = _banded(draft.trail, bands[draft])
        extents.append(_thinned(extent) if draft.marker is None and extent.kind != "bars" else extent)
    return extents


def _bare(trail: Trail) -> Extent:
    return Extent(trail, np.full((len(trail.points), 4), np.nan), np.zeros(len(trail.points), bool))


def _banded(trail: Trail, band: Band) -> Extent:
    x, y = trail.points.T
    ends = _bare(trail).ends
    ends[:, :2] = y[:, None] + WAYS * np.column_stack([np.interp(x, band.x, own) for own in band.reach])
    return Extent(trail, ends, np.interp(x, band.x, band.covered) > 0.5, "band")


def _with_bars(scene: Scene, plot: PlotInk, drafts: list[Draft]) -> dict[Draft, Extent]:
    maps = plot.ink.maps
    keyed = [draft for draft in drafts if has_keyed_bar(scene, draft, plot.ink.scale)]
    if not drafts or (not keyed and max(maps["stem"].max(), maps["end"].max()) < 0.25):
        return {}
    strokes, colours = find_strokes(plot, drafts), np.array([draft.colour for draft in drafts])
    centres = np.vstack([np.empty((0, 2)), *(draft.trail.points for draft in drafts if draft.marker is not None)])
    markers = KDTree(centres / (SAME_X, MARKER_REACH * plot.unit))
    holders, corners = {}, {}
    for draft in drafts:
        if draft.marker is not None:
            points, size = draft.trail.points, marker_size(draft.marker)
        else:
            size = 1.0 if draft.line is None else line_width(draft.line)
            points, is_corner = find_stations(strokes, draft.trail, size)
            is_own = markers.query(points / (SAME_X, MARKER_REACH * plot.unit))[0] > 1
            points, corners[draft] = points[is_own], is_corner[is_own]
        if (FEWEST_STATIONS if draft.marker is None else 1) <= len(points) <= MOST_POINTS:
            holders[draft] = Holder(points, draft.colour, size / 2, draft in keyed)
    extents = {}
    for (draft, holder), bars in zip(holders.items(), find_bars(strokes, list(holders.values()), colours), strict=True):
        if bars and draft.marker is not None:
            extents[draft] = _add(_bare(draft.trail), bars, axis=1)
        elif bars and (is_barred := bars.merit > STATION_MERIT).sum() >= FEWEST_STATIONS:
            extents[draft] = _along_line(draft.trail, holder, bars, is_barred | corners[draft], plot.unit)
    turned = {f: Holder(h.points[:, ::-1], h.colour, h.radius) for f, h in holders.items() if f.marker is not None}
    if not turned:
        return extents
    level = find_bars(strokes.turned((plot.box.left, plot.box.right)), list(turned.values()), colours)
    for draft, bars in zip(turned, level, strict=True):
        if bars and (bars.merit > LEVEL_MERIT).mean() > LEVEL_SHARE:
            extents[draft] = _add(extents.get(draft) or _bare(draft.trail), bars, axis=0)
    return extents


def _add(extent: Extent, bars: Bars, axis: int) -> Extent:
    ends = extent.ends.copy()
    ends[:, slice(0, 2) if axis else slice(2, 4)] = extent.trail.points[:, axis, None] + WAYS * bars.reach
    return Extent(extent.trail, ends, extent.inferred | bars.inferred, "bars")


def _along_line(trail: Trail, holder: Holder, bars: Bars, kept: NDArray[np.bool_], unit: float) -> Extent:
    trail, places = through(trail, holder.points[kept], 2 * holder.radius, unit)
    extent = _bare(trail)
    extent.ends[places, :2] = (holder.points[:, 1:] + WAYS * bars.reach)[kept]
    extent.inferred[places] = bars.inferred[kept]
    return replace(extent, kind="bars")


def _thinned(extent: Extent) -> Extent:
    """To the vertices that hold the shape of the line and of its band, and those where its evidence changes."""
    trail, edges = extent.trail, extent.ends[:, :2]
    state = np.column_stack([trail.hidden, trail.segment, np.isnan(edges)])
    changes = np.flatnonzero(np.diff(state, axis=0).any(axis=1))
    outlines = [np.column_stack([trail.points[:, 0], np.nan_to_num(edge)]) for edge in edges.T if extent.kind]
    shapes = [telling_vertices(outline, 2 * SHAPE_TOLERANCE) for outline in outlines]
    kept = np.unique(np.concatenate([changes, changes + 1, telling_vertices(trail.points, SHAPE_TOLERANCE), *shapes]))
    return Extent(trail.only(kept), extent.ends[kept], extent.inferred[kept], extent.kind)
