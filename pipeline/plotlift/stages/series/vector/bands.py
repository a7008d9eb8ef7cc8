"""Filled areas: bands around a series, areas under a curve, and lines whose stroke was turned into a fill."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from plotlift.model.outlines import Points, corners
from plotlift.stages.series.vector.bars import style_of
from plotlift.stages.series.vector.parts import LEVEL, TOUCH, Patch
from plotlift.stages.series.vector.rectangles import FLUSH
from plotlift.stages.series.vector.strokes import evenly
from plotlift.stages.series.vector.traces import BASE, BOTTOM, TOP, Look, Trace

MIN_HELD = 0.6  # share of a series' points within a band's width that the band holds
MIN_ONWARD = 0.9  # share of an edge's sideways travel that goes from left to right
MAX_LAYERS = 60
ON_EDGE = 0.6  # pixels


@dataclass(eq=False)
class Band:
    patch: Patch
    upper: Points  # both run from left to right
    lower: Points

    @cached_property
    def vertices(self) -> KDTree:
        return KDTree(self.patch.outline)

    def edges_at(self, xs: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """NaN beyond the band's ends."""
        beyond = (xs < self.upper[0, 0] - ON_EDGE) | (xs > self.upper[-1, 0] + ON_EDGE)
        one, two = (np.where(beyond, np.nan, np.interp(xs, *edge.T)) for edge in (self.upper, self.lower))
        return np.minimum(one, two), np.maximum(one, two)


def band_of(patch: Patch) -> Band | None:
    """None for an outline that doubles back."""
    edges = []
    for edge in two_sides(corners(patch.box) if patch.is_rectangle else patch.outline):
        steps = np.diff(edge[:, 0])
        if not len(steps) or steps.sum() <= MIN_ONWARD * np.abs(steps).sum():
            return None
        moving = np.flatnonzero(steps > LEVEL / 10)  # the upright ends of the band belong to neither edge
        if not len(moving):
            return None
        edge = edge[moving[0] : moving[-1] + 2]
        edges.append(np.column_stack([np.maximum.accumulate(edge[:, 0]), edge[:, 1]]))
    upper, lower = sorted(edges, key=lambda edge: np.trapezoid(edge[:, 1], edge[:, 0]))
    return Band(patch, upper, lower)


def two_sides(outline: Points) -> tuple[Points, Points]:
    ring = np.roll(outline, -int(outline[:, 0].argmin()), axis=0)
    turn = int(ring[:, 0].argmax())
    return ring[: turn + 1], np.vstack([ring[turn:], ring[:1]])[::-1]


def attach_bands(bands: list[Band], traces: list[Trace]) -> tuple[list[Trace], list[Band]]:
    """Give each band to the series that it holds. Returns the traces that are no band's edge, and the free bands."""
    traces = [part for trace in traces for part in _parted_by_fill(trace, bands)]
    candidates = [trace for trace in traces if trace.kind in ("line", "points") and len(trace.points) > 1]
    offers: list[tuple[float, int, Band, Trace]] = []
    rims = {}
    for band in bands:
        for trace in candidates:
            held, on_rim, lopsided = _fit(band, trace)
            if on_rim or _is_outline(trace, band):
                rims[trace] = band
            elif held >= MIN_HELD and (cost := _cost(band, trace, held, lopsided)) is not None:
                offers.append((cost, len(offers), band, trace))
    used: set[Band] = set()
    for _, _, band, trace in sorted(offers):
        if band not in used and _give(band, trace):
            used.add(band)
    for trace, band in rims.items():
        if band not in used and trace.look.paint.is_grey and not trace.markers:  # its fill tells which series it is
            trace.look = replace(trace.look, patch=band.patch)
    edges = {trace for trace, band in rims.items() if band in used and not trace.spread and not trace.markers}
    explained = {offer[2] for offer in offers} | set(rims.values())
    return [trace for trace in traces if trace not in edges], [band for band in bands if band not in explained]


def _parted_by_fill(trace: Trace, bands: list[Band]) -> list[Trace]:
    """The rims of areas that stand side by side look like one line with gaps."""
    if not trace.breaks or trace.markers or trace.spread:
        return [trace]
    rims = [replace(trace, points=points, breaks=()) for points in np.split(trace.points, trace.breaks)]
    fills = {next((style_of(band.patch) for band in bands if _is_outline(rim, band)), None) for rim in rims}
    return rims if len(fills) > 1 and None not in fills else [trace]


def _is_outline(trace: Trace, band: Band) -> bool:
    """Whether its vertices are the band's, which also holds for steps and for a line all round."""
    if trace.markers or band.patch.is_rectangle or not band.patch.box.grown(ON_EDGE).contains(trace.points[-1]):
        return False
    return bool(np.mean(band.vertices.query(trace.points[:: len(trace.points) // 50 + 1])[0] < TOUCH) > 0.9)


def _fit(band: Band, trace: Trace) -> tuple[float, bool, float]:
    """The share of the trace that the band holds, whether it runs along one edge, and how far it is off the middle."""
    xs, ys = trace.points.T
    if len(xs) < 10 and not trace.markers:
        xs, ys = evenly(trace.points, max(np.ptp(xs), 1) / 20).T
    top, bottom = band.edges_at(xs)
    under = np.isfinite(top)
    if under.sum() < 2:
        return 0.0, False, 1.0
    top, bottom, ys = top[under], bottom[under], ys[under]
    wide = bottom - top > 3 * ON_EDGE
    pen = trace.look.pen  # an outline in the fill's own colour may be set just outside it
    slack = max(pen.width if pen and pen.paint == band.patch.fill and not trace.markers else 0, ON_EDGE / 2)
    on_rim = wide.any() and any(np.mean(np.abs(ys - edge)[wide] < slack) > 0.9 for edge in (top, bottom))
    held = np.mean((top - ON_EDGE <= ys) & (ys <= bottom + ON_EDGE))
    lopsided = np.abs(ys - (top + bottom) / 2).sum() / max((bottom - top).sum(), TOUCH)
    return float(held), bool(on_rim), float(lopsided)


def _cost(band: Band, trace: Trace, held: float, lopsided: float) -> float | None:
    box, xs = band.patch.box, trace.points[:, 0]
    shared = min(box.right, xs.max()) - max(box.left, xs.min())
    mismatch = 1 - shared / max(box.width, np.ptp(xs), TOUCH)
    hue = min(paint.hue_distance(band.patch.paint) for paint in trace.look.paints)
    stands = np.ptp(band.lower[:, 1]) < TOUCH < np.ptp(band.upper[:, 1])  # as an area does, over others
    if hue > 0.25 and (mismatch > 0.1 or held < 0.95 or stands):
        return None
    if band.patch.is_rectangle and (lopsided > 0.1 or mismatch > 0.1):
        return None
    if trace.look.pen is None and (hue > 0.25 or mismatch > 0.2):
        return None
    same_colour = min(paint.distance(band.patch.paint) for paint in trace.look.paints) < 1
    scattered = 0.5 * (trace.look.pen is None)
    return float(2 * (1 - held) + lopsided + mismatch + min(2 * hue, 0.8) - 0.2 * same_colour + scattered)


def _give(band: Band, trace: Trace) -> bool:
    """False if the trace has a spread there already."""
    taken = np.isfinite(trace.ends[:, TOP]) | np.isfinite(trace.ends[:, BOTTOM])
    if (taken & np.isfinite(band.edges_at(trace.points[:, 0])[0])).sum() > 1:
        return False
    if not trace.markers and not taken.any():
        _add_vertices(trace, np.union1d(band.upper[:, 0], band.lower[:, 0]))
    clip = band.patch.clip
    xs = trace.points[:, 0]
    upright = np.abs(np.diff(xs)) < LEVEL  # at a step, one corner has the band before it and one the band after
    xs = xs + TOUCH * (np.append(False, upright).astype(int) - np.append(upright, False))
    for side, edge in zip((TOP, BOTTOM), band.edges_at(xs), strict=True):
        shown = (clip.top - LEVEL <= edge) & (edge <= clip.bottom + LEVEL)
        trace.ends[shown, side] = edge[shown]
    trace.spread = "band"
    return True


def _add_vertices(trace: Trace, xs: NDArray[np.float64]) -> None:
    """A program thins out a straight stretch of a line, though its band may change there."""
    own = trace.points[:, 0]
    if (np.diff(own) < 0).any():
        return
    at = np.searchsorted(own, xs).clip(1, len(own) - 1)
    new = (xs - own[at - 1] > TOUCH) & (own[at] - xs > TOUCH) & ~np.isin(at, trace.breaks)
    added = np.column_stack([xs[new], np.interp(xs[new], *trace.points.T)])
    trace.breaks = tuple(start + int((at[new] <= start).sum()) for start in trace.breaks)
    trace.points = np.insert(trace.points, at[new], added, axis=0)
    trace.ends = np.insert(trace.ends, at[new], np.nan, axis=0)
    trace.hidden = np.insert(trace.hidden, at[new], False)


def take_stack(bands: list[Band], traces: list[Trace]) -> tuple[list[Trace], list[Band]]:
    """Layers that rest on each other, from a level foot up. Returns all traces but their edges, and the other bands."""
    free = [band for band in bands if not band.patch.is_rectangle and len(band.upper) > 2]
    stack = [band for band in free if np.ptp(band.lower[:, 1]) < TOUCH][:1] if len(free) <= MAX_LAYERS else []
    while stack and (above := next((band for band in free if band not in stack and _rests_on(band, stack[-1])), None)):
        stack.append(above)
    if len(stack) < 2:
        return traces, bands
    layers = [layer for band in stack if (layer := _layer(band, band.upper))]
    for layer, band in zip(layers[1:], stack[1:], strict=False):
        layer.ends[:, BASE] = np.interp(layer.points[:, 0], *band.lower.T)
    rims = KDTree(np.vstack([evenly(np.vstack([b.patch.outline, b.patch.outline[:1]]), ON_EDGE) for b in stack]))
    kept = (trace for trace in traces if trace.markers or np.percentile(rims.query(trace.points)[0], 80) > FLUSH)
    return [*kept, *layers], [band for band in bands if band not in stack]


def _rests_on(band: Band, under: Band) -> bool:
    gaps = np.abs(under.edges_at(band.lower[:, 0])[0] - band.lower[:, 1])
    return bool(np.mean(gaps < ON_EDGE) > 0.9)


def _layer(band: Band, edge: Points) -> Trace | None:
    """With a vertex wherever either edge of the band has one."""
    clip, xs = band.patch.clip, edge[:, 0]
    extra = np.setdiff1d(np.union1d(band.upper[:, 0], band.lower[:, 0]).round(1), xs.round(1))
    edge = np.insert(edge, np.searchsorted(xs, extra), np.column_stack([extra, np.interp(extra, *edge.T)]), axis=0)
    edge = edge[(clip.left - TOUCH <= edge[:, 0]) & (edge[:, 0] <= clip.right + TOUCH)]
    return Trace("area", edge, Look(patch=band.patch), band.patch.order) if len(edge) > 1 else None


def area_trace(band: Band) -> Trace | None:
    """An area with one level edge is read by the other. Any other band is read by its middle, if something names it."""
    is_level = [np.ptp(edge[:, 1]) < TOUCH for edge in (band.lower, band.upper)]
    trace = _layer(band, band.lower if is_level == [False, True] else band.upper)
    if trace:
        trace.is_aside = band.patch.is_rectangle or len(trace.points) < 4 or not any(is_level)
    if trace and not any(is_level):
        trace.ends[:, TOP], trace.ends[:, BOTTOM] = band.edges_at(trace.points[:, 0])
        trace.points[:, 1] = trace.ends[:, [TOP, BOTTOM]].mean(axis=1)
        trace.kind, trace.spread = "line", "band"
    return trace
