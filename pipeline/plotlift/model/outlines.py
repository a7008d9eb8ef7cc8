"""The geometry of paths: their boxes, and the name and the centre of a small closed outline."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.model.geometry import Box, Point

Points = NDArray[np.float64]  # (n, 2)

RING_GAP, CONVEX = 0.2, 0.95  # shares: of its size between the ends of a ring, and of its hull that it fills

ROUND = 0.86  # least radius over greatest, in a circle drawn as a coarse polygon
CORNER = 0.045  # of the outline's size: a smaller bulge is no corner
REGULAR = 0.85  # least over greatest, among lengths that are meant to be equal
ROUNDED = 0.005  # the slant of a side whose corners were rounded to a tenth of a point
RECTANGLE_FILL = 0.93  # of its box; rounded corners take the rest
MAX_CORNER = 40  # pixels, the radius of a rounded one
POLYGONS = {5: "pentagon", 6: "hexagon", 7: "circle", 8: "circle"}
GRID = 64  # outlines are compared at this many steps across, so that a thousand copies are named once


def box_of(points: Points) -> Box:
    if len(points) < 8:  # NumPy's reductions are slower than Python's on so few
        xs, ys = points.T.tolist()
        return Box(min(xs), min(ys), max(xs), max(ys))
    return Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


def within(inner: Box, outer: Box, slack: float = 0.0) -> bool:
    across = outer.left - slack <= inner.left and inner.right <= outer.right + slack
    return across and outer.top - slack <= inner.top and inner.bottom <= outer.bottom + slack


def alike(one: Box, other: Box, slack: float) -> bool:
    return within(one, other, slack) and within(other, one, slack)


def meets(one: Box, other: Box, slack: float = 0.0) -> bool:
    across = one.left - slack <= other.right and other.left - slack <= one.right
    return across and one.top - slack <= other.bottom and other.top - slack <= one.bottom


def cut(box: Box, clip: Box) -> Box:
    left, top = min(max(box.left, clip.left), clip.right), min(max(box.top, clip.top), clip.bottom)
    return Box(left, top, max(min(box.right, clip.right), left), max(min(box.bottom, clip.bottom), top))


def corners(box: Box) -> Points:
    xs, ys = (box.left, box.right, box.right, box.left, box.left), (box.top, box.top, box.bottom, box.bottom, box.top)
    return np.column_stack([xs, ys])


def area_of(outline: Points) -> float:
    x, y = (outline - outline[0]).T
    return abs(float(x[:-1] @ y[1:] - x[1:] @ y[:-1])) / 2


def is_rectangle(outline: Points, box: Box) -> bool:
    if len(outline) <= 6:
        aside, along = np.sort(np.abs(np.diff(outline, axis=0, append=outline[:1])), axis=1).T
        return bool((aside < 0.05 + ROUNDED * along).all()) and area_of(outline) >= RECTANGLE_FILL * box.area
    edge = np.minimum(np.abs(outline - (box.left, box.top)), np.abs(outline - (box.right, box.bottom)))
    in_corner = (edge.max(axis=1) < min(box.width / 2, box.height / 2, MAX_CORNER)) | (edge.min(axis=1) < 0.05)
    return bool(in_corner.all()) and area_of(outline) >= RECTANGLE_FILL * box.area


def name_outline(outline: Points, box: Box) -> tuple[str, Point]:
    """The name is empty for a shape that no program uses as a marker."""
    size = max(box.width, box.height)
    x, y = box.centre
    name, is_odd = _name(np.rint((outline - (x, y)) * (GRID / size)).astype(np.int8).tobytes())
    if is_odd:  # a regular shape with an odd count of corners is placed by its centroid, not by its box
        moments = cv2.moments((outline - (x, y)).astype(np.float32))
        if moments["m00"]:
            return name, (x + moments["m10"] / moments["m00"], y + moments["m01"] / moments["m00"])
    return name, (x, y)


@lru_cache(maxsize=4096)
def _name(packed: bytes) -> tuple[str, bool]:
    points = np.frombuffer(packed, np.int8).reshape(-1, 2).astype(np.float32)
    radii = np.hypot(*np.vstack([points, (points + np.roll(points, 1, axis=0)) / 2]).T)
    if radii.min() > ROUND * radii.max() and len(points) > 7:
        return "circle", False
    tips = cv2.approxPolyDP(points, CORNER * GRID, closed=True)[:, 0].astype(float)
    sides = np.hypot(*(tips - np.roll(tips, 1, axis=0)).T)
    regular = bool(sides.min() > REGULAR * sides.max())
    if len(tips) == 3:
        return _triangle(tips), bool(sides.min() > 0.93 * sides.max())
    if len(tips) == 4:
        return _quadrilateral(tips), False
    if len(tips) in POLYGONS and regular and cv2.isContourConvex(tips.astype(np.float32)):
        return POLYGONS[len(tips)], len(tips) == 5
    reach = np.hypot(*(tips - tips.mean(axis=0)).T)
    if len(tips) in (5, 8, 10, 12, 16) and _even(reach[::2]) and _even(reach[1::2]):
        return "star", len(tips) in (5, 10)
    if len(tips) == 12 and _even(np.sort(reach)[4:]):
        return "plus" if np.abs(tips[reach.argmin()]).min() > 2 else "cross", False
    return "", False


def _even(lengths: Points) -> bool:
    return bool(lengths.min() > REGULAR * lengths.max())


def _triangle(tips: Points) -> str:
    for axis, names in ((0, ("triangle", "triangle down")), (1, ("triangle left", "triangle right"))):
        apex = tips[np.abs(tips[:, axis]).argmin()]
        if abs(apex[axis]) < 0.06 * GRID and np.ptp(np.sort(tips[:, 1 - axis] * np.sign(apex[1 - axis]))[:2]) < 4:
            return names[int(apex[1 - axis] > 0)]
    return ""


def _quadrilateral(tips: Points) -> str:
    off_axis, reach = np.abs(tips).min(axis=1), np.abs(tips).max(axis=1)
    if off_axis.max() < 0.08 * GRID:
        return "diamond" if reach.min() > 0.68 * reach.max() else "thin diamond"
    return "square" if off_axis.min() > 0.8 * reach.max() else ""


def is_ring(line: Points) -> bool:
    """Whether it is nearly closed and convex, as an ellipse or a hull is."""
    if np.abs(line[0] - line[-1]).max() > RING_GAP * np.ptp(line, axis=0).max():
        return False
    return area_of(line) > CONVEX * cv2.contourArea(cv2.convexHull(line.astype(np.float32)))
