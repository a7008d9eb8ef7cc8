"""Gives each series its band, and keeps the vertices that are needed to hold it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plotlift.stages.series.pixels.bands import Band, find_bands
from plotlift.stages.series.pixels.draft import Draft
from plotlift.stages.series.pixels.ink import Floats
from plotlift.stages.series.pixels.pale_fills import WAYS
from plotlift.stages.series.pixels.paths import Trail
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.prompted.lines import telling_vertices

SHAPE_TOLERANCE = 0.25  # pixels by which a line may stray from its kept vertices


@dataclass(frozen=True, eq=False)
class Extent:
    """The points that a series reports, and its band there."""

    trail: Trail
    edges: Floats  # top and bottom for each point; NaN where there is none
    inferred: NDArray[np.bool_]  # for each point: its line covers both edges


def find_extents(plot: PlotInk, drafts: list[Draft]) -> list[Extent]:
    bands = find_bands(plot, drafts)
    extents = ((draft, _extent(draft.trail, bands.get(draft))) for draft in drafts)
    return [_thinned(extent) if draft.marker is None else extent for draft, extent in extents]


def _extent(trail: Trail, band: Band | None) -> Extent:
    x, y = trail.points.T
    if band is None:
        return Extent(trail, np.full((len(x), len(WAYS)), np.nan), np.zeros(len(x), bool))
    edges = y[:, None] + WAYS * np.column_stack([np.interp(x, band.x, own) for own in band.reach])
    return Extent(trail, edges, np.interp(x, band.x, band.covered) > 0.5)


def _thinned(extent: Extent) -> Extent:
    """To the vertices that hold the shape of the line and of its band, and those where its evidence changes."""
    trail, edges = extent.trail, extent.edges
    state = np.column_stack([trail.hidden, trail.segment, np.isnan(edges)])
    changes = np.flatnonzero(np.diff(state, axis=0).any(axis=1))
    outlines = (np.column_stack([trail.points[:, 0], np.nan_to_num(edge)]) for edge in edges.T)
    shapes = [telling_vertices(outline, 2 * SHAPE_TOLERANCE) for outline in outlines]
    kept = np.unique(np.concatenate([changes, changes + 1, telling_vertices(trail.points, SHAPE_TOLERANCE), *shapes]))
    return Extent(trail.only(kept), edges[kept], extent.inferred[kept])
