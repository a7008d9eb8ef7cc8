"""Rectangles that are drawn whole: the frames and tinted backgrounds of plot areas, and of legends."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.ranks import median, percentile
from plotlift.model.geometry import Box
from plotlift.stages.axes.rules import Grey, Rule

MIN_FRAME = 3.0  # text heights of a side
OVERSHOOT = 1.0  # text heights by which a tick mark carries a line past a corner
SHORTFALL = 0.4  # text heights by which a line may stop before one
MIN_DRAWN = 0.8  # share of a side; labels and data hide the rest
IN_LINE = 2.0  # pixels between the pieces of one side
STRIP = 1.2, 4.5  # text heights across the strip that holds a facet's title
STRIP_TINT = 8  # grey levels between that strip and the plot area
TALL = 2.0  # height over width of a rectangle that may be a bar
DARK_FILL = 190  # grey level; the backgrounds of plot areas are paler
PLACES = np.linspace(0, 1, 50)  # along a side, at which it is looked for
POSITION = attrgetter("position")


def find_frames(
    level: list[Rule], plumb: list[Rule], grey: Grey, lettered: NDArray[np.bool_], height: float
) -> list[Box]:
    """The largest first. Frames that share a side may come as one."""
    rows, columns = (_long(rules, height) for rules in (level, plumb))
    found = [box for way in (1, -1) for row in rows if (box := _from_side(row, way, rows, columns, height))]
    frames: list[Box] = []
    for box in sorted(found, key=lambda box: -box.area):
        if _is_bar(box, rows, columns, grey, height):
            continue
        if not any(_shares_corner(box, other, height) for other in frames):
            frames.append(box)
    return [_without_strips(box, rows, columns, grey, lettered, height) for box in frames]


def is_dark_bar(box: Box, grey: Grey) -> bool:
    inside = grey[box.slices][::3, ::3]
    return bool(box.height > TALL * box.width and inside.size and median(inside) < DARK_FILL)


def _is_bar(box: Box, rows: list[Rule], columns: list[Rule], grey: Grey, height: float) -> bool:
    """Whether a rectangle is data: a tall one in a dark colour, or a fill that the axis line runs on past."""
    if is_dark_bar(box, grey):
        return True
    for side, way in ((box.left, -1), (box.right, 1)):
        edges = _between(columns, side - IN_LINE, side + IN_LINE)
        is_drawn = any(edge.width and edge.overlap(box.top, box.bottom) > box.height / 2 for edge in edges)
        bases = _between(rows, box.bottom - IN_LINE, box.bottom + IN_LINE)
        beyond = side + way * MIN_FRAME * height
        if not is_drawn and any(
            base.width and base.start < min(side, beyond) and max(side, beyond) < base.stop for base in bases
        ):
            return True
    return False


def _long(rules: list[Rule], height: float) -> list[Rule]:
    """In order of position."""
    return sorted((rule for rule in rules if rule.length > 2 * height), key=POSITION)


def _between(lines: list[Rule], one: float, other: float) -> list[Rule]:
    low, high = sorted((one, other))
    return lines[bisect_left(lines, low, key=POSITION) : bisect_right(lines, high, key=POSITION)]


def _from_side(row: Rule, way: int, rows: list[Rule], columns: list[Rule], height: float) -> Box | None:
    """The frame whose top (way 1) or bottom a line is: lines turn both its corners, and another closes it."""

    def turns(column: Rule) -> bool:
        near, far = (column.start, column.stop)[::way]
        past = (row.position - near) * way / height
        return -SHORTFALL < past < OVERSHOOT and (far - row.position) * way > MIN_FRAME * height

    if row.length < MIN_FRAME * height:
        return None
    left, right = (_nearest(columns, turns, end, inward, height) for end, inward in ((row.start, 1), (row.stop, -1)))
    if left is None or right is None:
        return None
    span = left.position, right.position
    for end in sorted((side.stop if way > 0 else side.start for side in (left, right)), reverse=way > 0):
        if last := _nearest(
            rows, lambda line: line.overlap(*span) > MIN_DRAWN * (span[1] - span[0]), end, -way, height
        ):
            top, bottom = sorted((row.position, last.position))
            if all(_drawn(columns, side, top, bottom) > MIN_DRAWN for side in span):
                return Box(span[0], top, span[1], bottom)
    return None


def _nearest(lines: list[Rule], fits: Callable[[Rule], bool], end: float, inward: int, height: float) -> Rule | None:
    """The line that another ends on."""
    near = _between(lines, end - inward * SHORTFALL * height, end + inward * OVERSHOOT * height)
    return min(filter(fits, near), key=lambda line: (abs(line.position - end), -line.length), default=None)


def _drawn(lines: list[Rule], position: float, start: float, stop: float) -> float:
    """The share of a stretch that lines cover."""
    places, covered = start + (stop - start) * PLACES, np.zeros(len(PLACES), bool)
    for piece in _between(lines, position - IN_LINE, position + IN_LINE):
        covered |= (places >= piece.start - 1) & (places <= piece.stop + 1)
    return np.count_nonzero(covered) / len(PLACES)


def _shares_corner(small: Box, large: Box, height: float) -> bool:
    """Whether a rectangle is a part of another that a grid line, a bar or a legend cuts off."""
    gaps = small.left - large.left, large.right - small.right, small.top - large.top, large.bottom - small.bottom
    return -OVERSHOOT * height < min(gaps) < SHORTFALL * height


def _without_strips(
    box: Box, rows: list[Rule], columns: list[Rule], grey: Grey, lettered: NDArray, height: float
) -> Box:
    top = _past_strip(rows, box.top, 1, (box.left, box.right), grey, lettered, height)
    right = _past_strip(columns, box.right, -1, (top, box.bottom), grey.T, lettered.T, height)
    return Box(box.left, top, right, box.bottom)


def _past_strip(
    lines: list[Rule], edge: float, inward: int, span: tuple[float, float], grey: Grey, lettered: NDArray, height: float
) -> float:
    """The inner side of a tinted strip with text in it that lies along an edge; without one, the edge."""
    lengthwise = slice(int(span[0]), int(span[1]))
    depths = ((line.position - edge) * inward / height for line in lines)
    for depth in sorted(depth for depth in depths if STRIP[0] < depth < STRIP[1]):
        inner = edge + inward * depth * height
        strip, beyond = (
            slice(*sorted((int(inner), max(int(inner + way * depth * height), 0)))) for way in (-inward, inward)
        )
        if _drawn(lines, inner, *span) > MIN_DRAWN and lettered[strip, lengthwise].any():
            palest = percentile(median(grey[strip, lengthwise], axis=0), 95)  # a bar stops short
            return float(inner) if median(grey[beyond, lengthwise]) - palest > STRIP_TINT else edge
    return edge
