"""Makes a series of each find: its marks in the picture, with their spread and their uncertainty."""

from dataclasses import replace
from math import isnan

import cv2
import numpy as np

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.series import Evidence, Mark, Series, Spread, Style
from plotlift.series.pixels.bands import Shading
from plotlift.series.pixels.error_bars import Whiskers
from plotlift.series.pixels.finds import Find
from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats, Indices
from plotlift.series.pixels.paths import Trail, joined, plain_trail
from plotlift.series.pixels.traits import dash_name, line_width, marker_name, marker_size

SHAPE_TOLERANCE = 0.25  # pixels by which a line may stray from its kept vertices
LINE_SIGMA, MARKER_SIGMA = 0.25, 0.45  # pixels; renderers snap a marker to a whole one
CAP_REACH = 0.8  # text heights from an error bar within which its ink disturbs the line
UNSURE_SHARE = 0.15  # of a series' markers
HIDDEN_SIGMA = 1.3  # pixels


def measure(ground: Ground, find: Find, whiskers: Whiskers, shading: Shading | None) -> Series:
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
    zoom = ground.ink.scale
    style = Style(
        ground.ink.colour_in_picture(find.colour),
        marker="" if find.marker is None else marker_name(find.marker),
        dash="" if find.line is None else dash_name(find.line),
        width=width / zoom,
        size=0.0 if find.marker is None else marker_size(find.marker) / zoom,
    )
    marks = _marks(ground, trail, ends, LINE_SIGMA if find.marker is None else MARKER_SIGMA)
    doubts = []
    if find.unsure > max(1, UNSURE_SHARE * len(marks)):
        place = Box.around((mark.x, mark.y) for mark in marks)
        doubts.append(Doubt(f"{find.unsure} markers could as well belong to another series", place))
    return Series(
        "line" if find.marker is None else "points", marks, style, find.look.name, spread, doubts=tuple(doubts)
    )


def is_band_outline(series: Series, others: list[Series], reach: float) -> bool:
    """Whether a line without a name only runs along the edge of another's band."""
    if series.name or series.kind != "line":
        return False
    x, y = np.array([(mark.x, mark.y) for mark in series.marks]).T
    for other in others:
        if other.spread == "band" and other.style.width > series.style.width:
            at, *edges = np.array([(mark.x, mark.top, mark.bottom) for mark in other.marks], float).T
            if any((np.abs(y - np.interp(x, at, edge)) < reach).mean() > 0.5 for edge in edges):
                return True
    return False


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


def _marks(ground: Ground, trail: Trail, ends: Floats, sigma: float) -> tuple[Mark, ...]:
    ink = ground.ink
    ends = ends / ink.zoom[[1, 1, 0, 0]] + ink.origin[[1, 1, 0, 0]]
    sigmas = np.where(trail.hidden, HIDDEN_SIGMA, sigma) / min(ink.scale, 1)
    marks = []
    for index, (x, y) in enumerate(ink.to_picture(trail.points).tolist()):
        top, bottom, left, right = (None if isnan(end) else end for end in ends[index].tolist())
        evidence: Evidence = "hidden" if trail.hidden[index] else "seen"
        marks.append(Mark(x, y, float(sigmas[index]), evidence, int(trail.segment[index]), top, bottom, left, right))
    return tuple(marks)
