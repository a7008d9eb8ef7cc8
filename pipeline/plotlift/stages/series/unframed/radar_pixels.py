"""Radar charts in pixels: a grid of spokes and rings, within a circle or a regular polygon."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.components import components
from plotlift.arrays.planes import distance_from
from plotlift.arrays.ranks import percentile
from plotlift.arrays.runs import spaced_peaks
from plotlift.marks.shapes import on_circle
from plotlift.model.geometry import Box, Point
from plotlift.model.outlines import Points
from plotlift.model.picture import Pixels
from plotlift.model.text import Text
from plotlift.stages.series.unframed.circles import Circle, fit_circle, unroll
from plotlift.stages.series.unframed.radar_lines import trace_series
from plotlift.stages.series.unframed.radars import FIRST_SPOKES, MIN_SIZE, SPOKES, Radar, name_spokes
from plotlift.stages.series.unframed.regions import Reduced, shrunk
from plotlift.stages.series.unframed.samples import Sample

FAINT = 8  # levels from the paper: the palest grid
MAX_OBLONG = 1.35  # width over height, or its inverse; a triangle has 1.15
MIN_RINGS = 2
MIN_EVIDENCE = 0.7  # of a spoke, from 0 to 1
ON_RIM = 0.03  # of the radius
RING_SHARE = 40  # percent of its length in which a ring shows; series and dashes hide the rest
FINE = 0.5  # pixels between the radii that are looked at

Plane = NDArray[np.float32]


def find_radars(
    pixels: Pixels, reduced: Reduced, text: Text, taken: Sequence[Box], samples: Callable[[], Sequence[Sample]]
) -> Iterator[Radar]:
    """`taken` are the places of other charts."""
    found: list[Box] = []
    for hull in _hulls(reduced, text, taken):
        slack = max(ON_RIM * np.ptp(hull[:, 0]) / 4, reduced.step)
        corners = cv2.approxPolyDP(hull.astype(np.float32), slack / 2, closed=True)[:, 0].astype(float)
        fit = fit_circle(corners, slack, np.ptp(hull, axis=0).max() * 0.7)
        if (
            not fit
            or not _has_first_spoke(fit[0], corners[fit[1]])
            or any(box.contains(fit[0].centre) for box in found)
        ):
            continue
        circle = fit[0]
        rows, columns = Box.around([circle.centre]).grown(circle.radius + text.height).slices
        origin = np.array([columns.start, rows.start])
        lines = _thin_lines(pixels[rows, columns], text.height)
        x, y = circle.centre - origin
        spokes = _spokes(lines, Circle((x, y), circle.radius), corners - origin)
        named = name_spokes(text.words, Radar(circle.centre, spokes, (circle.radius,)), text.height) if spokes else ()
        if 2 * sum(bool(tick.text) for tick in named) <= len(named):
            continue
        (x, y), rings = _rings(lines, Circle((x, y), circle.radius), spokes, text.height)
        if len(rings) >= MIN_RINGS and abs(rings[-1] - circle.radius) < ON_RIM * circle.radius + 2:
            radar = Radar((x + columns.start, y + rows.start), spokes, rings)
            if series := trace_series(radar, pixels, text, samples()):
                found.append(Box.around([radar.centre]).grown(rings[-1]))
                yield replace(radar, series=series)


def _has_first_spoke(circle: Circle, corners: Points) -> bool:
    """Whether the outline is round, or has a corner where a first spoke may end. An ordinary chart's frame has not."""
    across, down = (corners - circle.centre).T
    offsets = np.degrees(np.arctan2(across, -down))[:, None] - FIRST_SPOKES
    return len(corners) > 4 or bool((np.abs(offsets) < 10).any())


def _hulls(reduced: Reduced, text: Text, taken: Sequence[Box]) -> Iterator[Points]:
    """The convex outline of each drawing that is about as wide as high, without its words. The largest comes first."""
    contrast = distance_from(reduced.pixels, reduced.paper)
    ink = contrast > FAINT + 2.5 * percentile(contrast[[0, -1]], 50)  # a scan's paper is grainy
    step = reduced.step
    for box in (*taken, *(word.box.grown(text.height / 5 + step) for word in text.words)):
        ink[shrunk(box, step).slices] = False
    joined = cv2.dilate(ink.view(np.uint8), np.ones((round(reduced.unit / 2) | 1,) * 2, np.uint8))
    parts = components(joined)
    sides = np.sort(parts.stats[1:, 2:4], axis=1)
    is_square = (sides[:, 0] > 2 * MIN_SIZE * reduced.unit) & (sides[:, 1] < MAX_OBLONG * sides[:, 0])
    for label in 1 + np.flatnonzero(is_square)[np.argsort(-sides[is_square, 0])]:
        points = cv2.findNonZero(((parts.labels == label) & ink).view(np.uint8))
        yield (cv2.convexHull(points).reshape(-1, 2) + 0.5) * step


def _thin_lines(pixels: Pixels, unit: float) -> Plane:
    """From 0 to 1: whether a pixel is darker or lighter than what lies around it. A pale grid counts in full."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    contrast = cv2.absdiff(grey, cv2.medianBlur(grey, max(round(unit * 0.7) | 1, 7)))
    return np.asarray(np.tanh(contrast / np.float32(3 * FAINT)), np.float32)


def _spokes(lines: Plane, circle: Circle, corners: Points) -> tuple[float, ...]:
    """The evenly spread angles at which a line runs outward, or the outline has a corner. None if there are none."""
    degrees = np.arange(0, 360, 0.5)
    rays = unroll(lines, circle.centre, degrees, np.linspace(0.3, 0.95, 40) * circle.radius)
    drawn = (cv2.dilate(rays, np.ones((5, 1), np.uint8)) > 0.3).mean(axis=1)
    drawn = 1.5 * (drawn - np.median(drawn)) / max(1 - np.median(drawn), 0.1)
    # How far the outline falls inside the circle tells a polygon's corners from its sides.
    hull, rim = corners.astype(np.float32), (on_circle(circle.centre, angle, circle.radius) for angle in degrees[::2])
    outline = np.repeat([cv2.pointPolygonTest(hull, place, True) for place in rim], 2)
    best: tuple[float, tuple[float, ...]] = (1.0, ())
    for count, first in product(SPOKES, FIRST_SPOKES):
        spokes = (first + np.arange(count) * 360 / count) % 360
        at, between = (np.rint(2 * each).astype(int) % len(degrees) for each in (spokes, spokes + 180 / count))
        sag = circle.radius * (1 - np.cos(np.pi / count))
        pointed = np.clip(1 - np.abs(outline[at] - outline[between] - sag) / sag, 0, 1) * (sag > 2)
        evidence = np.maximum(drawn[at].clip(0, 1), pointed)
        if evidence.mean() > MIN_EVIDENCE:
            best = max(best, (float((evidence - 0.5).sum()), tuple(sorted(spokes.tolist()))))
    return best[1]


def _rings(lines: Plane, circle: Circle, spokes: Sequence[float], unit: float) -> tuple[Point, tuple[float, ...]]:
    """The centre around which the rings, round or straight-sided, are sharpest; and their radii at the spokes."""
    step = 360 / len(spokes)
    within = np.linspace(0.1, 0.9, max(72 // len(spokes), 3))
    angles = (np.array(spokes)[:, None] + step * within).ravel()
    straight = np.tile(np.cos(np.radians(step / 2)) / np.cos(np.radians(step * (within - 0.5))), len(spokes))
    radii = np.arange(0, circle.radius + unit / 2, FINE)

    def view(centre: Point, shape: NDArray[np.float64]) -> Plane:
        return unroll(lines, centre, angles, shape[:, None] * radii)

    def sharpness(centre: Point, shape: NDArray[np.float64]) -> float:
        return float((np.diff(view(centre, shape).mean(axis=0)) ** 2 * radii[1:]).sum())

    fits = []
    for shape in (np.ones_like(straight), straight):
        centre = circle.centre
        for move, reach in ((max(circle.radius / 100, 1), 3), (0.5, 2), (0.2, 1)):
            steps = product(range(-reach, reach + 1), repeat=2)
            tried = [(centre[0] + i * move, centre[1] + k * move) for i, k in steps]
            centre = max(tried, key=lambda each: sharpness(each, shape))
        fits.append((sharpness(centre, shape), centre, shape))
    _, centre, shape = max(fits, key=lambda fit: fit[0])
    unrolled = view(centre, shape)
    profile, shown = unrolled.mean(axis=0), percentile(unrolled, 100 - RING_SHARE, axis=0)
    floor = cv2.morphologyEx(profile[None], cv2.MORPH_OPEN, np.ones((1, round(unit / FINE) | 1), np.uint8))[0]
    rings = []
    for peak in spaced_peaks(profile, round(unit / 2 / FINE)):
        near = slice(max(peak - 5, 0), peak + 6)
        weights = (profile[near] - (profile[peak] + floor[peak]) / 2).clip(0)
        if shown[peak] > 0.2 and profile[peak] - floor[peak] > 0.12 and radii[peak] > unit / 2:
            rings.append(float(weights @ radii[near] / weights.sum()))
    return centre, tuple(rings)
