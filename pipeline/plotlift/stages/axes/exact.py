"""Exact places from a vector file's paths, for the lines that were found in its rendering."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.model.picture import Path
from plotlift.stages.axes.fit import Floats
from plotlift.stages.axes.marks import Marks, Match, match_marks
from plotlift.stages.axes.sheet import OTHER, Span

SQUARE = 0.02  # pixels that the ends of a level or plumb stroke may differ by
SNAP = 1.3  # pixels; a renderer moves a thin line to the nearest whole one
THIN_FILL = 3.0  # pixels; a filled rectangle so narrow is a line
MIN_LENGTH = 0.5  # pixels
MAX_MARKER = 25  # pixels across


@dataclass(frozen=True, slots=True, eq=False)
class Strokes:
    """For each axis, the strokes that would mark a place on it: rows of place, start, stop."""

    marking: dict[Direction, Floats]

    def place_ticks(
        self, match: Match, labels: list[Floats], direction: Direction, line: float, crosswise: Span, height: float
    ) -> Match:
        """Markers on an axis pass for tick marks in pixels. No stroke lies there, so the labels are paired anew."""
        strokes = self.marking[direction]
        gaps = np.maximum(strokes[:, 1] - line, line - strokes[:, 2])
        spanning = np.minimum(strokes[:, 2], crosswise[1]) - np.maximum(strokes[:, 1], crosswise[0])
        is_near = (gaps < 0.6 * height) | (spanning > 0.5 * (crosswise[1] - crosswise[0]))
        snapped = _snapped(match, strokes[is_near, 0])
        if snapped.exact or match.marked.sum() < 3:
            return snapped
        near = np.unique(strokes[is_near & (strokes[:, 2] - strokes[:, 1] < height), 0])
        again = match_marks(labels, [Marks(near, np.ones(len(near)))], direction, height)
        return replace(again, marks=match.marks, exact=True) if again.marked.all() else snapped

    def snap_box(self, box: Box) -> Box:
        def snapped(direction: Direction, place: float, low: float, high: float) -> float:
            strokes = self.marking[direction]
            long = np.minimum(strokes[:, 2], high) - np.maximum(strokes[:, 1], low) > 0.5 * (high - low)
            return _nearest(strokes[long, 0], place) or place

        left, right = (snapped("x", place, box.top, box.bottom) for place in (box.left, box.right))
        top, bottom = (snapped("y", place, box.left, box.right) for place in (box.top, box.bottom))
        return Box(left, top, right, bottom)


def _snapped(match: Match, strokes: Floats) -> Match:
    places = [_nearest(strokes, place) for place in match.places]
    found = np.array([place is not None for place in places]) & match.marked
    if found.sum() < min(2, len(places)):
        return match
    snapped = np.where(found, [place or 0.0 for place in places], match.places)
    return replace(match, places=snapped, marked=found, exact=True)


def _nearest(places: Floats, place: float) -> float | None:
    misses = np.abs(places - place)
    return float(places[misses.argmin()]) if len(places) and misses.min() <= SNAP else None


def find_strokes(paths: Sequence[Path]) -> Strokes:
    gap = np.full((1, 2), np.nan)
    pieces = [gap, gap]
    for path in paths:
        for piece in () if _is_marker(path) else path.pieces:
            pieces += [piece if path.stroke is not None or len(piece) > 6 else _centre_line(piece), gap]
    points = np.concatenate(pieces)
    starts, stops = points[:-1], points[1:]
    moves = np.abs(stops - starts)
    marking: dict[Direction, Floats] = {}
    for direction, (own, other) in zip(OTHER, ((0, 1), (1, 0)), strict=True):
        square = (moves[:, own] < SQUARE) & (moves[:, other] > MIN_LENGTH)
        ends = np.sort(np.column_stack([starts[square, other], stops[square, other]]), axis=1)
        marking[direction] = np.column_stack([starts[square, own], ends])
    return Strokes(marking)


def _is_marker(path: Path) -> bool:
    """On an axis, the sides of a square one would pass for tick marks."""
    is_small = all(THIN_FILL < side < MAX_MARKER for side in (path.box.width, path.box.height))
    return is_small and all(len(piece) > 4 for piece in path.pieces)


def _centre_line(outline: Floats) -> Floats:
    """The line that a thin filled rectangle stands for; any other outline as it is."""
    low, high = outline.min(axis=0), outline.max(axis=0)
    thin = int(np.argmin(high - low))
    if high[thin] - low[thin] > THIN_FILL:
        return outline
    low[thin] = high[thin] = (low[thin] + high[thin]) / 2
    return np.array([low, high])
