"""The line through a series' markers, where it was drawn in pieces: dash by dash, or from marker to marker."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from plotlift.model.outlines import Points
from plotlift.stages.series.vector.parts import SAME_COLOUR, TOUCH, Marker, Parts, Stroke
from plotlift.stages.series.vector.strokes import with_dashes

OFF_LINE = 0.25  # of a marker's size, beyond half the line's width
MIN_DRAWN = 0.3  # share of the way between the markers that the pieces cover; dashes leave gaps
MAX_MARKERS = 200
MAX_PIECE = 60  # vertices


def join_connectors(parts: Parts) -> None:
    """Replaces the pieces by one stroke through the markers."""
    looks: dict[object, list[Marker]] = defaultdict(list)
    for marker in parts.markers:
        looks[marker.look].append(marker)
    pieces = [s for s in parts.strokes if len(s.points) <= MAX_PIECE and not s.is_upright]
    if not pieces:
        return
    starts = np.cumsum([0, *(2 * len(piece.points) - 1 for piece in pieces[:-1])])
    places = np.vstack([each for s in pieces for each in (s.points, (s.points[1:] + s.points[:-1]) / 2)])
    widths = np.array([piece.pen.width for piece in pieces])
    taken: set[Stroke] = set()
    lines = []
    for markers in looks.values():
        course = np.array(sorted({(round(marker.x, 2), round(marker.y, 2)) for marker in markers}))
        if not 2 < len(course) <= MAX_MARKERS or np.diff(course[:, 0]).min() < TOUCH:
            continue
        size = markers[0].size
        near = np.maximum.reduceat(_distances(places, course), starts) < OFF_LINE * size + widths / 2
        by_pen = defaultdict(list)
        for piece in (pieces[i] for i in np.flatnonzero(near)):
            is_cap = piece.is_level and np.abs(course[:, 0] - piece.box.centre[0]).min() < TOUCH
            if piece not in taken and not is_cap:
                by_pen[piece.pen].append(piece)
        own = max(by_pen.values(), key=lambda group: sum(piece.length for piece in group), default=[])
        way = np.hypot(*np.diff(course, axis=0).T)
        reach = max((p.box.right for p in own), default=0) - min((p.box.left for p in own), default=0)
        is_whole = any(piece.length > 0.95 * way.sum() for piece in own)
        is_drawn = reach > 0.7 * np.ptp(course[:, 0]) and sum(piece.length for piece in own) > MIN_DRAWN * way.sum()
        is_own_ink = bool(own) and not own[0].is_level and own[0].pen.paint.distance(markers[0].paint) < SAME_COLOUR
        if not is_whole and (len(own) > 1 and is_drawn or is_own_ink and all(_links(p, course, size) for p in own)):
            taken.update(own)
            pen, breaks = with_dashes(own, len(way)), _gaps(own, course, size)
            lines.append(replace(own[0], points=course, pen=pen, breaks=breaks))
    parts.strokes = sorted([*(s for s in parts.strokes if s not in taken), *lines], key=lambda stroke: stroke.order)


def _distances(places: Points, course: Points) -> Points:
    """From each place to the line through the markers."""
    at = np.searchsorted(course[:, 0], places[:, 0]).clip(1, len(course) - 1)
    starts, steps = course[at - 1], course[at] - course[at - 1]
    share = (((places - starts) * steps).sum(axis=1) / (steps**2).sum(axis=1)).clip(0, 1)
    return np.asarray(np.hypot(*(starts + share[:, None] * steps - places).T))


def _links(piece: Stroke, course: Points, size: float) -> bool:
    """Whether it is one straight stretch from a marker to the next."""
    return len(piece.points) == 2 and bool(np.abs(piece.points[:, None] - course).max(2).min(1).max() < size)


def _gaps(pieces: list[Stroke], course: Points, size: float) -> tuple[int, ...]:
    """The markers that no piece leads to, though there is room for one."""
    spans = np.array([(piece.box.left, piece.box.right) for piece in pieces])
    drawn = (spans[:, :1] < course[1:, 0] - TOUCH) & (spans[:, 1:] > course[:-1, 0] + TOUCH)
    return tuple((np.flatnonzero(~drawn.any(axis=0) & (np.diff(course[:, 0]) > 3 * size)) + 1).tolist())
