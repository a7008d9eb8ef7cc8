"""Pies and doughnuts in paths: fills whose arcs have one centre and go all the way round."""

from collections.abc import Iterator
from functools import cache
from math import dist

import cv2
import numpy as np

from plotlift.model.geometry import Box, Point
from plotlift.model.outlines import Points
from plotlift.model.picture import Path, Picture
from plotlift.model.text import Text
from plotlift.stages.series.unframed.pies import EXPLODED, MIN_RADIUS, Pie, Slice
from plotlift.stages.series.vector.parts import Paint
from plotlift.stages.series.vector.traces import SIGMA

ON_ARC = 0.015  # of the radius
STRAIGHT = 0.04  # pixels by which a file rounds the vertices of a straight side
WHOLE = 2.0  # degrees by which the slices may miss a circle


def find_pies(picture: Picture, text: Text) -> Iterator[Pie]:
    unit = text.height
    fills = [path for path in picture.paths if path.fill and len(path.pieces) == 1]
    bends = cache(_bends)
    large = (bends(path) for path in fills if max(path.box.width, path.box.height) > MIN_RADIUS * unit)
    circles = [circle for outline in large if (circle := _circle(outline)) and circle[1] > MIN_RADIUS * unit]
    while circles:
        centre, radius = circles[0]
        own = [
            each for each in circles if dist(each[0], centre) < EXPLODED * radius and abs(each[1] / radius - 1) < 0.05
        ]
        circles = [each for each in circles if each not in own]
        box = Box.around([centre]).grown(radius)
        near = (path for path in fills if box.grown(EXPLODED * radius).contains(path.box.centre))
        found = (
            next(filter(None, (_slice(path, bends(path), *circle, centre) for circle in own)), None) for path in near
        )
        slices = list({round(each.middle, 1): each for each in found if each}.values())
        if len(slices) > 1 and abs(sum(each.sweep for each in slices) - 360) < WHOLE:
            yield Pie(centre, radius, tuple(slices), SIGMA)


def _bends(path: Path) -> Points:
    """ggplot2 cuts the straight sides of a slice into many short ones. Half a pie is left with its arc alone."""
    return np.asarray(cv2.approxPolyDP(path.pieces[0][:-1].astype(np.float32), STRAIGHT, closed=True)[:, 0], float)


def _circle(outline: Points) -> tuple[Point, float] | None:
    """The widest that three vertices, two apart, have in common with their neighbours."""
    if not 6 < len(outline) < 1000:
        return None
    gap = max(len(outline) // 8, 1)
    triples = np.stack([outline[: -2 * gap], outline[gap:-gap], outline[2 * gap :]], axis=1)[::gap]
    best = None
    for triple in triples:
        if abs(np.linalg.det(sides := triple[1:] - triple[0])) > 1e-6:
            centre = triple[0] + np.linalg.solve(2 * sides, (sides**2).sum(axis=1))
            radii, radius = np.hypot(*(outline - centre).T), dist(centre, triple[0])
            if _is_wedge(radii, radius) and (best is None or radius > best[1]):
                best = (float(centre[0]), float(centre[1])), radius
    return best


def _is_wedge(radii: Points, radius: float) -> bool:
    """All vertices are on the arc, or on one smaller circle, which may be the centre."""
    inner = radii[np.abs(radii - radius) > ON_ARC * radius]
    is_one_circle = not len(inner) or inner.max() < radius and np.ptp(inner) < 2 * ON_ARC * radius
    return len(inner) < len(radii) - 1 and bool(is_one_circle)


def _slice(path: Path, outline: Points, centre: Point, radius: float, pie_centre: Point) -> Slice | None:
    across, down = (outline - centre).T
    radii = np.hypot(across, down)
    if not path.fill or not _is_wedge(radii, radius):
        return None
    on = np.abs(radii - radius) <= ON_ARC * radius
    angles = np.degrees(np.arctan2(across, -down))
    chord = int(np.hypot(across - np.roll(across, 1), down - np.roll(down, 1)).argmax())
    arc = np.roll(np.arange(len(on)), -(chord if on.all() else int(on.argmin())))
    turned = np.unwrap(angles[arc[on[arc]]], period=360)
    if on.all() and abs(np.ptp(turned) - 180) > WHOLE:
        return None
    colour = Paint(path.fill, path.fill_opacity).on_white
    reach = radius + dist(centre, pie_centre)
    return Slice(float(turned.min() + turned.max()) / 2 % 360, float(np.ptp(turned)), colour, reach)
