"""Lines whose stroke was turned into a fill, as publishers' tools often do, made strokes again."""

from collections import Counter, defaultdict
from dataclasses import replace
from math import dist

import cv2
import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from plotlift.model.geometry import Box
from plotlift.model.outlines import Points, area_of
from plotlift.stages.series.vector.bands import two_sides
from plotlift.stages.series.vector.parts import LEVEL, SAME_COLOUR, TOUCH, Paint, Parts, Patch, Pen, Stroke
from plotlift.stages.series.vector.strokes import evenly

MAX_THICKNESS = 0.6  # text heights
MAX_RULE = 0.35  # the same for a rectangle, which may also be a bar
MIN_LENGTH = 2.0  # thicknesses
STRAIGHT = 0.75  # share of the tightest rectangle around it that a straight stroke fills
EVEN_THICKNESS = 1.6  # a curve's thickest part over its thinnest
IN_CAP = 0.9  # of the thickness: where the sides are nearer, they close around an end
CAP_REACH = 1.15  # the same: from the tip of a stroke to both corners of its end
SAME_WIDTH = 0.25  # share by which the measured widths of one pen differ
MIN_THIN_BARS = 4  # lengths among thin rectangles on one baseline; an axis and its ticks have three


def fills_to_strokes(parts: Parts, unit: float) -> None:
    bars = _thin_bars(parts, unit)
    lines = {patch: line for patch in parts.patches if patch not in bars and (line := _centre_line(patch, unit))}
    if not lines:
        return
    widths: dict[Paint, list[float]] = defaultdict(list)
    for line in lines.values():
        known, own = widths[line.pen.paint], line.pen.width
        width = next((each for each in known if abs(each - own) < SAME_WIDTH * each), own)
        known += [] if width in known else [width]
        line.pen = replace(line.pen, width=width)
    parts.patches = [patch for patch in parts.patches if patch not in lines]
    parts.strokes = sorted([*parts.strokes, *lines.values()], key=lambda stroke: stroke.order)


def _thin_bars(parts: Parts, unit: float) -> set[Patch]:
    """Bars that are very short, beside others as wide; and very narrow ones, which share a baseline."""
    rectangles = [patch for patch in parts.patches if patch.is_rectangle]
    thin = {patch for patch in rectangles if min(patch.box.width, patch.box.height) < MAX_RULE * unit}
    thick = [p.box for p in rectangles if p not in thin and not p.paint.is_white] + [
        m.box for m in parts.markers if m.shape == "square"
    ]
    bars = set(rectangles) - thin
    for axis in (0, 1) if thin else ():
        peers = defaultdict(list)
        for box in thick:
            for off in (-1, 0, 1):
                peers[round(_sides(box, axis)[0] / TOUCH) + off].append(box.grown(-TOUCH))
        narrow = defaultdict(list)
        for patch in thin:
            breadth, length = _sides(patch.box, axis)
            if breadth < length:
                narrow[round(breadth / TOUCH / 2)].append(patch)
            elif (own := peers.get(round(breadth / TOUCH))) and not any(box.contains(patch.box.centre) for box in own):
                bars.add(patch)
        for breadth, group in narrow.items():
            spans = [(p.box.left, p.box.right) if axis else (p.box.top, p.box.bottom) for p in group]
            foot, count = Counter(round(end) for span in spans for end in span).most_common(1)[0]
            lengths = {round(high - low) for low, high in spans if foot in (round(low), round(high))}
            if len(lengths) >= MIN_THIN_BARS and count > len(group) / 4:
                bars.update(group, (p for p in thin if abs(_sides(p.box, axis)[0] / TOUCH / 2 - breadth) < 1))
    return bars


def _sides(box: Box, axis: int) -> tuple[float, float]:
    return (box.height, box.width) if axis else (box.width, box.height)


def _centre_line(patch: Patch, unit: float) -> Stroke | None:
    fill, edge, outline = patch.fill, patch.edge, patch.outline
    if fill is None or fill.opacity < 0.7 or patch.texture or edge and edge.paint.distance(fill) > SAME_COLOUR:
        return None
    length = np.hypot(*np.diff(outline, axis=0, append=outline[:1]).T).sum() / 2
    area = area_of(outline)
    if not LEVEL < area / max(length, LEVEL) < MAX_THICKNESS * unit:
        return None
    quad = cv2.boxPoints(cv2.minAreaRect(outline.astype(np.float32))).astype(float)
    quad = quad if np.hypot(*(quad[1] - quad[0])) < np.hypot(*(quad[2] - quad[1])) else np.roll(quad, 1, axis=0)
    short, long = np.hypot(*np.diff(quad[:3], axis=0).T).tolist()
    if area > STRAIGHT * short * long:
        ends = np.array(sorted(((quad[::2] + quad[1::2]) / 2).round(3).tolist()))
        points, thickness = (ends if long > MIN_LENGTH * short else None), short
    else:
        thickness = area / length
        points = (
            _middle(outline, thickness, length)
            if not edge and patch.box.width > unit and length > 5 * thickness
            else None
        )
    if points is None:
        return None
    return Stroke(points, Pen(fill, round(thickness + (edge.width if edge else 0), 1)), patch.order, patch.clip)


def _middle(outline: Points, thickness: float, length: float) -> Points | None:
    one, other = two_sides(outline)
    if min(len(one), len(other)) < 2:
        return None
    sides = [KDTree(evenly(side, thickness / 8)) for side in (one, other)]
    thin, thick = np.percentile(sides[1].query(evenly(one, length / 50))[0], [15, 85])
    if thick > EVEN_THICKNESS * thin:
        return None
    vertices = np.vstack([one, other])
    (_, places), (_, facing) = (side.query(vertices) for side in sides)
    first, second = sides[0].data[places], sides[1].data[facing]
    first[: len(one)], second[len(one) :] = one, other
    widths, middles = np.hypot(*(first - second).T), (first + second) / 2
    kept: list[int] = []
    for i in np.argsort(places, kind="stable").tolist():
        if widths[i] < IN_CAP * thin:
            continue
        if not kept or dist(middles[i], middles[kept[-1]]) > thickness / 2:
            kept.append(i)
        elif widths[i] > widths[kept[-1]]:  # the tip of a corner faces the line's own vertex
            kept[-1] = i
    start, end = (_end(outline, tip, thickness) for tip in one[[0, -1]])
    inner = [middle for middle in middles[kept] if min(dist(middle, start), dist(middle, end)) > thickness / 2]
    return np.array([start, *inner, end])


def _end(outline: Points, tip: Points, thickness: float) -> Points:
    """The middle of the widest chord across a stroke's end, whether that is round or flat."""
    cap = outline[np.hypot(*(outline - tip).T) < CAP_REACH * thickness]
    gaps = cdist(cap, cap)
    return np.asarray(cap[list(np.unravel_index(gaps.argmax(), gaps.shape))].mean(axis=0))
