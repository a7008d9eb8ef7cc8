"""Rectangles, however they were drawn: whole, as a fill with loose sides, or as sides alone."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from plotlift.model.outlines import corners
from plotlift.stages.series.vector.parts import TOUCH, Marker, Part, Parts, Patch, Pen, Stroke
from plotlift.stages.series.vector.strokes import is_rule, turning_points

FLUSH = 1.2  # pixels between a shape and what it stands on, beyond its outline's width
MAX_SIDES = 5


def join_sides(parts: Parts) -> None:
    """Strokes around a fill become its edge, and three that meet at their ends one stroke."""
    parts.strokes = _with_brackets(parts.strokes)
    parts.strokes = _without_edges(parts)


def _without_edges(parts: Parts) -> list[Stroke]:
    shapes: list[Patch | Marker] = [patch for patch in parts.patches if patch.is_rectangle and not patch.edge]
    shapes += [marker for marker in parts.markers if marker.shape == "square" and not marker.edge]
    if not shapes:
        return parts.strokes
    rings = np.array([corners(shape.box)[:4] for shape in shapes])
    tree, kept = KDTree(rings.reshape(-1, 2)), []
    for stroke in parts.strokes:
        turns, slack = turning_points(stroke.points, MAX_SIDES), FLUSH + stroke.pen.width
        owners = []
        if turns is not None and stroke.length > 2 * slack:
            near = (k // 4 for k in tree.query_ball_point(turns[0], slack))
            owners = [shapes[i] for i in near if np.abs(turns[:, None] - rings[i]).max(2).min(1).max() < slack]
            owners = [shape for shape in owners if isinstance(shape, Patch) or len(turns) > 2]  # else a cap
        if not owners:
            kept.append(stroke)
        for shape in owners:
            if isinstance(shape, Patch):
                shape.edge = stroke.pen
            else:
                shape.edge = stroke.pen.paint
    return kept


def _with_brackets(strokes: list[Stroke]) -> list[Stroke]:
    rules = [stroke for stroke in strokes if is_rule(stroke) and len(stroke.points) == 2]
    if len(rules) < 3:
        return strokes
    ends = np.vstack([rule.points for rule in rules])
    reach = [TOUCH + rule.pen.width for rule in rules for _ in range(2)]
    near = KDTree(ends).query_ball_point(ends, reach)
    swaps: dict[Stroke, list[Stroke]] = {}
    for i, top in sorted(enumerate(rules), key=lambda each: not each[1].is_level):
        legs = [
            [k for k in near[2 * i + end] if rules[k // 2].pen == top.pen and rules[k // 2].is_level != top.is_level]
            for end in (0, 1)
        ]
        if top in swaps or not all(legs) or top.length < 4 * reach[2 * i]:
            continue
        own, axis = [rules[each[0] // 2] for each in legs], int(top.is_level)
        feet = ends[[legs[0][0] ^ 1, legs[1][0] ^ 1]]
        if np.prod(feet[:, axis] - top.points[0, axis]) <= 0 or min(leg.length for leg in own) < 2 * reach[2 * i]:
            continue
        shoulders = feet.copy()
        shoulders[:, axis] = top.points[0, axis]
        whole = replace(top, points=np.vstack([feet[0], shoulders, feet[1]]))
        closes = all(leg in swaps for leg in own)  # the fourth side of a bracket that is made already
        swaps |= dict.fromkeys(own, []) | {top: [] if closes else [whole]}
    return [each for stroke in strokes for each in swaps.get(stroke, [stroke])]


def is_bracket(stroke: Stroke) -> bool:
    """Three sides of a rectangle, or all four."""
    turns = turning_points(stroke.points, MAX_SIDES)
    return turns is not None and len(turns) > 3 and float((turns[1] - turns[0]) @ (turns[3] - turns[2])) < 0


def rectangles(parts: Parts) -> dict[Patch, Part]:
    """Each with the part that it stands for. A bar's outline often has no foot."""
    found: dict[Patch, Part] = {patch: patch for patch in parts.patches if patch.is_rectangle}
    for stroke in (s for s in parts.strokes if is_bracket(s) and s.length > 4 * s.pen.width):
        if np.abs(stroke.points[[0, -1], None] - corners(stroke.box)).max(2).min(1).max() < TOUCH + stroke.pen.width:
            found[Patch(corners(stroke.box), stroke.box, None, stroke.pen, stroke.order, stroke.clip, True)] = stroke
    return found


def as_patch(square: Marker) -> Patch:
    edge = Pen(square.edge, 1.0) if square.edge else None
    return Patch(square.outline, square.box, square.fill, edge, square.order, square.clip, True, square.texture)
