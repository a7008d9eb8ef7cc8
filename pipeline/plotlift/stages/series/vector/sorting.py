"""Paths sorted into strokes, markers and patches, with what programs draw in pieces put together."""

from collections.abc import Iterable, Iterator
from math import dist

import cv2
import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.outlines import Points, alike, area_of, box_of, corners, is_rectangle, name_outline, within
from plotlift.model.picture import Path
from plotlift.stages.series.vector.parts import LEVEL, TOUCH, Marker, Paint, Part, Parts, Patch, Pen, Stroke
from plotlift.stages.series.vector.strokes import chain, retraced_rules
from plotlift.stages.series.vector.welding import weld

MAX_MARKER = 4.0  # text heights across; only circles are drawn larger, as bubbles
MAX_BUBBLE = 15.0
MAX_CROSS = 2.6  # text heights; longer strokes that cross are error bars
MAX_FRAME = 0.35  # text heights, the width of an outline
MIN_ASPECT = 0.45  # a marker's shorter side over its longer
CONCENTRIC = 0.15  # of a marker's size: how far the centres of its parts may differ
CENTRE_DOT = 0.3  # the same: the dot in its middle
MIN_FRAME_VERTICES, MAX_FRAME_VERTICES = 9, 64  # from mitred corners to round ones
EVERYWHERE = Box(-1e9, -1e9, 1e9, 1e9)

Piece = tuple[Points, Box]


def sort_paths(paths: Iterable[tuple[int, Path]], unit: float) -> Parts:
    """`unit` is the text height."""
    parts = Parts()
    pieces = (part for order, path in weld(paths) for part in _parts_of(path, order, unit))
    for part in _with_crosses(pieces, unit):
        if isinstance(part, Stroke):
            parts.strokes.append(part)
        elif isinstance(part, Marker):
            if not (parts.markers and _adds_to_marker(parts.markers[-1], part)):
                parts.markers.append(part)
        else:
            parts.patches.append(part)
    parts.strokes = chain(parts.strokes)
    if rings := {stroke: marker for stroke in parts.strokes if (marker := _chained_marker(stroke, unit))}:
        parts.remove(rings)
        parts.markers = sorted([*parts.markers, *rings.values()], key=lambda marker: marker.order)
    parts.markers = _pair_layers(parts.markers)
    parts.patches = _pair_outlines(parts.patches)
    return parts


def _parts_of(path: Path, order: int, unit: float) -> Iterator[Part]:
    fill = Paint(path.fill, round(path.fill_opacity, 2)) if path.fill else None
    pen = None
    if path.stroke:
        dash = tuple(round(length, 1) for length in path.dash)
        pen = Pen(Paint(path.stroke, round(path.stroke_opacity, 2)), round(path.width, 2), dash)
    clip = path.clip or EVERYWHERE
    pieces = [(piece, path.box if len(path.pieces) == 1 else box_of(piece)) for piece in path.pieces]
    if fill and not pen:
        hollow, pieces = _hollow_shapes(pieces, unit)
        for outer, box, width in hollow:
            if marker := _marker(outer, box, unit):
                yield Marker(*marker[1], box, marker[0], None, fill, order, clip, outer)
            elif _is_boxy(outer, box, width):  # any other only rims a filled shape
                middle = box.grown(-width / 2)
                yield Patch(corners(middle), middle, None, Pen(fill, round(width, 1)), order, clip, True)
    for piece, box in pieces:
        size = max(box.width, box.height)
        closed = len(piece) > 3 and dist(piece[0], piece[-1]) < min(TOUCH, 0.05 * size)
        if size < LEVEL:
            if pen and path.round_ends:
                yield Marker(*box.centre, box.grown(pen.width / 2), "circle", pen.paint, None, order, clip, piece)
        elif pen and (rules := retraced_rules(piece)):
            yield from (Stroke(rule, pen, order, clip) for rule in rules)
        elif closed or fill and len(piece) > 2 and (not pen or area_of(piece) > TOUCH):
            if marker := _marker(piece, box, unit):
                yield Marker(
                    *marker[1], box, marker[0], fill, pen.paint if pen else None, order, clip, piece, path.texture
                )
            elif (boxy := is_rectangle(piece, box)) or fill:
                yield Patch(piece, box, fill, pen, order, clip, boxy, path.texture)
            elif pen:
                yield Stroke(piece, pen, order, clip, path.curved)
        elif pen:
            yield Stroke(piece, pen, order, clip, path.curved)


def _hollow_shapes(pieces: list[Piece], unit: float) -> tuple[list[tuple[Points, Box, float]], list[Piece]]:
    """Closed strokes that were turned into fills, each by its outer edge and its width; and the other pieces."""
    hollow, others = [], []
    rest = pieces[::-1]
    while rest:
        piece, box = rest.pop()
        if rest and (ring := _ring((piece, box), rest[-1], unit)):
            hollow.append(ring)
            rest.pop()
        elif width := _frame_width(piece, box, unit):
            hollow.append((corners(box), box, width))
        else:
            others.append((piece, box))
    return hollow, others


def _ring(one: Piece, other: Piece, unit: float) -> tuple[Points, Box, float] | None:
    (_, inner), (outline, outer) = sorted((one, other), key=lambda piece: piece[1].area)
    width = max(outer.width - inner.width, outer.height - inner.height) / 2
    centred = dist(inner.centre, outer.centre) < min(CONCENTRIC * outer.width, MAX_FRAME * unit)
    is_thin = LEVEL < width < MAX_FRAME * unit
    return (outline, outer, width) if centred and is_thin and within(inner, outer, LEVEL) else None


def _frame_width(piece: Points, box: Box, unit: float) -> float:
    """Of a rectangle's stroke whose inner and outer edge are one outline; 0 for any other shape."""
    if not MIN_FRAME_VERTICES <= len(piece) <= MAX_FRAME_VERTICES or min(box.width, box.height) < unit / 2:
        return 0.0
    area = box.area - abs(box.area - area_of(piece))  # the two edges may run the same way round
    width = area / (2 * (box.width + box.height))
    is_thin = area < box.area / 2 and LEVEL < width < MAX_FRAME * unit
    return width if is_thin and _is_boxy(piece, box, width) else 0.0


def _is_boxy(outline: Points, box: Box, width: float) -> bool:
    """Whether it runs along all four sides of its box."""
    edges = np.array([(box.left, box.top), (box.right, box.bottom)])
    near = np.abs(outline[:, None] - edges) < 2 * width + TOUCH  # by vertex, corner and axis
    along = near & np.roll(near, 1, axis=0)
    steps = np.abs(outline - np.roll(outline, 1, axis=0))[:, None, ::-1]
    covered = (along * steps).max(axis=0) > (box.height / 2, box.width / 2)
    return bool(along.any(axis=(1, 2)).all() and covered.all())


def _marker(outline: Points, box: Box, unit: float) -> tuple[str, tuple[float, float]] | None:
    size = max(box.width, box.height)
    if size > MAX_BUBBLE * unit or min(box.width, box.height) <= MIN_ASPECT * size:
        return None
    name, centre = name_outline(outline, box)
    if size > MAX_MARKER * unit and name not in ("circle", "star") or not name and is_rectangle(outline, box):
        return None
    if not name and min(sides := cv2.minAreaRect(outline.astype(np.float32))[1]) <= MIN_ASPECT * max(sides):
        return None  # a slanted dash
    return name, centre


def _chained_marker(stroke: Stroke, unit: float) -> Marker | None:
    """A hollow marker whose sides were each drawn apart."""
    points, box = stroke.points, stroke.box
    is_small = len(points) > 3 and stroke.is_closed and max(box.width, box.height) < MAX_CROSS * unit
    if not is_small or not (found := _marker(points, box, unit)) or found[0] in ("", "square"):  # it may be a bar
        return None
    return Marker(*found[1], box, found[0], None, stroke.pen.paint, stroke.order, stroke.clip, points)


def _with_crosses(parts: Iterable[Part], unit: float) -> Iterator[Part]:
    """Short strokes that follow each other and meet in one point become one marker."""
    arms: list[Stroke] = []
    for part in parts:
        is_arm = isinstance(part, Stroke) and len(part.points) <= 3 and part.length < MAX_CROSS * unit
        if arms and not (is_arm and isinstance(part, Stroke) and _is_next_arm(arms, part)):
            yield from _cross(arms)
            arms = []
        if is_arm and isinstance(part, Stroke) and part.is_straight:
            arms.append(part)
        else:
            yield part
    yield from _cross(arms)


def _is_next_arm(arms: list[Stroke], stroke: Stroke) -> bool:
    first = arms[0]
    if stroke.pen != first.pen or not stroke.is_straight or not 0.65 < stroke.length / first.length < 1.55:
        return False
    crossing = dist(stroke.box.centre, first.box.centre) < 0.1 * first.length
    spoke = stroke.order == first.order and dist(stroke.points[0], first.points[0]) < LEVEL
    step = stroke.points[-1] - stroke.points[0]
    others = [arm.points[-1] - arm.points[0] for arm in arms]
    repeats = any(dist(step, way * other) < 0.2 * first.length for other in others for way in (1, -1)[: 2 - spoke])
    return (crossing or spoke) and not repeats


def _cross(arms: list[Stroke]) -> Iterator[Part]:
    if len(arms) < 2:
        yield from arms
        return
    first, points = arms[0], np.vstack([arm.points for arm in arms])
    box = box_of(points)
    spokes = dist(first.points[0], arms[1].points[0]) < LEVEL
    if min(box.width, box.height) < MIN_ASPECT * max(box.width, box.height) or spokes and len(arms) == 2:
        yield from arms
        return
    x, y = first.points[0].tolist() if spokes else box.centre
    name = "asterisk" if len(arms) > 2 else "plus" if first.is_level or first.is_upright else "cross"
    yield Marker(x, y, box, name, None, first.pen.paint, first.order, first.clip, points)


def _adds_to_marker(marker: Marker, part: Marker) -> bool:
    """Fold in the next part of the same marker: its outline, a dot at its centre, a cross on its face."""
    size = max(marker.size, part.size)
    if part.order - marker.order > 2 or dist(marker.box.centre, part.box.centre) > CONCENTRIC * size + TOUCH:
        return False
    is_dot = min(len(marker.outline), len(part.outline)) <= 2 and marker.shape != part.shape or part.size < 0.4 * size
    if is_dot and marker.paint == part.paint:
        if part.size > marker.size:
            marker.shape, marker.fill, marker.edge, marker.box = part.shape, part.fill, part.edge, part.box
        return True
    if min(marker.size, part.size) < 0.6 * size or part.fill and marker.edge:
        return False
    if marker.shape == "square" != part.shape and marker.fill and not marker.edge and part.size < 0.9 * size:
        return False  # the ground of a legend's sample
    if part.fill is None and marker.edge is None:
        marker.edge = part.edge
    elif part.fill and part.edge is None and part.size != marker.size and marker.shape == part.shape:
        return False
    elif part.fill is None and part.edge == marker.edge and part.shape != marker.shape:
        marker.shape = marker.shape if part.shape in marker.shape else f"{marker.shape} and {part.shape}"
    else:
        return False
    return True


def _pair_layers(markers: list[Marker]) -> list[Marker]:
    """Some programs draw all the faces of a series, and then all the outlines, or the dots in their middles."""
    faces: dict[tuple[str, int, int], Marker] = {}
    kept = []
    for marker in markers:
        key = marker.shape, round(marker.x), round(marker.y)
        face = faces.pop(key, None) if marker.fill is None else None
        if face and abs(face.size - marker.size) < 0.1 * face.size:
            face.edge = marker.edge
            continue
        if marker.edge is None:
            faces[key] = marker
        kept.append(marker)
    hollow = {(round(m.x), round(m.y), m.paint): m.size for m in kept if m.is_hollow}
    return (
        [m for m in kept if m.size > CENTRE_DOT * hollow.get((round(m.x), round(m.y), m.paint), 0)] if hollow else kept
    )


def _pair_outlines(patches: list[Patch]) -> list[Patch]:
    """Join each rectangle to the outline or the pattern that is drawn over it, then or later."""
    kept: list[Patch] = []
    by_centre: dict[tuple[int, int], Patch] = {}
    for patch in patches:
        x, y = (round(value / 2) for value in patch.box.centre)
        near = (by_centre.get((x + i, y + k)) for i in (0, -1, 1) for k in (0, -1, 1)) if patch.is_rectangle else ()
        slack = TOUCH + (patch.edge.width if patch.edge else 0)
        under = next((each for each in near if each and alike(each.box, patch.box, slack)), None)
        if under and patch.fill is None and (under.edge is None or under.edge == patch.edge):
            under.edge = patch.edge
        elif under and patch.texture and not under.texture:
            under.texture, under.edge = patch.texture, under.edge or patch.edge
        else:
            kept.append(patch)
            if patch.is_rectangle:
                by_centre[x, y] = patch
    return kept
