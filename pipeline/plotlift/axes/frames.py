"""Rectangles that are drawn whole: the frames and tinted backgrounds of plot areas, and of legends."""

import numpy as np
from numpy.typing import NDArray

from plotlift.axes.rules import Grey, Rule
from plotlift.model.geometry import Box

MIN_FRAME = 3.0  # text heights of a side
OVERSHOOT = 1.0  # text heights by which a tick mark carries a line past a corner
SHORTFALL = 0.4  # text heights by which a line may stop before one
MIN_DRAWN = 0.8  # share of a side; labels and data hide the rest
IN_LINE = 2.0  # pixels between the pieces of one side
STRIP = 1.2, 4.5  # text heights across the strip that holds a facet's title
STRIP_TINT = 8  # grey levels between that strip and the plot area


def find_frames(
    level: list[Rule], plumb: list[Rule], grey: Grey, lettered: NDArray[np.bool_], height: float
) -> list[Box]:
    """The largest first. Frames that share a side may come as one."""
    rows, columns = (_long(rules, height) for rules in (level, plumb))
    found = [box for way in (1, -1) for row in rows if (box := _from_side(row, way, rows, columns, height))]
    frames: list[Box] = []
    for box in sorted(found, key=lambda box: -box.area):
        if not any(_shares_corner(box, other, height) for other in frames):
            frames.append(box)
    return [_without_strips(box, rows, columns, grey, lettered, height) for box in frames]


def _long(rules: list[Rule], height: float) -> NDArray[np.float64]:
    return np.array([(rule.position, rule.start, rule.stop) for rule in rules if rule.length > 2 * height]).reshape(
        -1, 3
    )


def _from_side(row: NDArray, way: int, rows: NDArray, columns: NDArray, height: float) -> Box | None:
    """The frame whose top (way 1) or bottom a line is: lines turn both its corners, and another closes it."""
    level, start, stop = row
    if stop - start < MIN_FRAME * height:
        return None
    near, far = (columns[:, 1], columns[:, 2])[::way]
    past = (level - near) * way / height
    turning = (past > -SHORTFALL) & (past < OVERSHOOT) & ((far - level) * way > MIN_FRAME * height)
    left, right = _nearest(columns[turning], start, 1, height), _nearest(columns[turning], stop, -1, height)
    if left is None or right is None:
        return None
    ends = sorted((side[2 if way > 0 else 1] for side in (left, right)), reverse=way > 0)
    spanning = rows[
        np.minimum(rows[:, 2], right[0]) - np.maximum(rows[:, 1], left[0]) > MIN_DRAWN * (right[0] - left[0])
    ]
    for end in ends:
        if (last := _nearest(spanning, end, -way, height)) is not None:
            top, bottom = sorted((level, last[0]))
            if all(_drawn(columns, side[0], top, bottom) > MIN_DRAWN for side in (left, right)):
                return Box(float(left[0]), float(top), float(right[0]), float(bottom))
    return None


def _nearest(lines: NDArray, end: float, inward: int, height: float) -> NDArray | None:
    """The line that another ends on."""
    inside = (lines[:, 0] - end) * inward / height
    misses = np.where((inside > -SHORTFALL) & (inside < OVERSHOOT), np.abs(inside), np.inf)
    return lines[misses.argmin()] if np.isfinite(misses).any() else None


def _drawn(lines: NDArray, position: float, start: float, stop: float) -> float:
    """The share of a stretch that lines cover."""
    pieces = lines[np.abs(lines[:, 0] - position) <= IN_LINE]
    places = np.linspace(start, stop, 50)[:, None]
    return float(((places >= pieces[:, 1] - 1) & (places <= pieces[:, 2] + 1)).any(axis=1).mean())


def _shares_corner(small: Box, large: Box, height: float) -> bool:
    """Whether a rectangle is a part of another that a grid line, a bar or a legend cuts off."""
    gaps = np.array(
        [small.left - large.left, large.right - small.right, small.top - large.top, large.bottom - small.bottom]
    )
    return bool(gaps.min() > -OVERSHOOT * height and gaps.min() < SHORTFALL * height)


def _without_strips(box: Box, rows: NDArray, columns: NDArray, grey: Grey, lettered: NDArray, height: float) -> Box:
    top = _past_strip(rows, box.top, 1, (box.left, box.right), grey, lettered, height)
    right = _past_strip(columns, box.right, -1, (top, box.bottom), grey.T, lettered.T, height)
    return Box(box.left, top, right, box.bottom)


def _past_strip(
    lines: NDArray, edge: float, inward: int, span: tuple[float, float], grey: Grey, lettered: NDArray, height: float
) -> float:
    """The inner side of a tinted strip with text in it that lies along an edge; without one, the edge."""
    lengthwise = slice(int(span[0]), int(span[1]))
    depths = (lines[:, 0] - edge) * inward / height
    for depth in np.sort(depths[(depths > STRIP[0]) & (depths < STRIP[1])]):
        inner = edge + inward * depth * height
        strip, beyond = (
            slice(*sorted((int(inner), max(int(inner + way * depth * height), 0)))) for way in (-inward, inward)
        )
        if _drawn(lines, inner, *span) > MIN_DRAWN and lettered[strip, lengthwise].any():
            palest = np.percentile(np.median(grey[strip, lengthwise], axis=0), 95)  # a bar stops short
            return float(inner) if np.median(grey[beyond, lengthwise]) - palest > STRIP_TINT else edge
    return edge
