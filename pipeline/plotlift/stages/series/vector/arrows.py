"""Arrows: a shaft, and a head that is drawn right before or after it and points the same way."""

from collections import Counter, defaultdict
from math import dist

import numpy as np

from plotlift.model.geometry import Point
from plotlift.model.outlines import Points
from plotlift.model.series import Annotation
from plotlift.stages.series.vector.parts import TOUCH, Marker, Part, Parts, Stroke

MAX_HEAD = 3.0  # text heights
NEAR_IN_ORDER = 4  # paths
MAX_SHAFT = 6  # vertices
MAX_COPIES = 3  # of one upright triangle; more are markers
ASKEW = 0.15  # of the head's size


def take_arrows(parts: Parts, unit: float) -> list[Annotation]:
    heads: dict[int, list[Part]] = defaultdict(list)
    every: list[Part] = [*parts.markers, *parts.patches, *parts.strokes]
    copies = Counter((marker.look, round(marker.size)) for marker in parts.markers if marker.shape)
    for part in every:
        is_marker = isinstance(part, Marker) and copies[part.look, round(part.size)] > MAX_COPIES
        if not is_marker and _may_be_head(part) and max(part.box.width, part.box.height) < MAX_HEAD * unit:
            heads[part.order].append(part)
    arrows, taken = [], set[Part]()
    for shaft in parts.strokes if heads else ():
        if shaft in taken or len(shaft.points) > MAX_SHAFT and not shaft.curved:
            continue
        orders = range(shaft.order - NEAR_IN_ORDER, shaft.order + NEAR_IN_ORDER + 1)
        near = [head for order in orders for head in heads.get(order, ())[:8] if head is not shaft]
        ends: list[Point] = []
        pointed = []
        for points in (shaft.points[::-1], shaft.points):
            tips = {head: tip for head in near if (tip := _tip(head, points))}
            pointed.append(tips)
            ends.append(next(iter(tips.values()), (float(points[-1, 0]), float(points[-1, 1]))))
        if pointed[1] or pointed[0] and not _is_stub(shaft, next(iter(pointed[0]))):
            taken.update([shaft, *pointed[0], *pointed[1]])
            arrows.append(Annotation("arrow", "", *(ends if pointed[1] else ends[::-1])))
    parts.remove(taken)
    return arrows


def _is_stub(shaft: Stroke, head: Part) -> bool:
    """An error bar may start at the edge of a triangle."""
    return isinstance(head, Marker) and bool(head.shape) and (shaft.is_upright or shaft.is_level)


def _may_be_head(part: Part) -> bool:
    if isinstance(part, Stroke):
        return 3 <= len(part.points) <= 5 and not part.is_straight
    return not part.shape or part.shape.startswith("triangle") if isinstance(part, Marker) else not part.is_rectangle


def _tip(head: Part, shaft: Points) -> Point | None:
    """Where the head points, if it is this end's."""
    size, end = max(head.box.width, head.box.height), shaft[-1]
    if not head.box.grown(0.5 * size).contains((end[0], end[1])):
        return None
    if isinstance(head, Marker) and head.shape and dist((head.x, head.y), end) < TOUCH:
        return None
    step = end - next((point for point in shaft[::-1] if dist(point, end) > size / 4), shaft[0])
    if not step.any():
        return None
    outline = head.points if isinstance(head, Stroke) else head.outline
    step = step / np.hypot(*step)
    along, across = (outline - end) @ step, (outline - end) @ (-step[1], step[0])
    tip = int(along.argmax())
    if abs(across[tip]) > ASKEW * size or abs(across.min() + across.max()) > 2 * ASKEW * size:
        return None
    return float(outline[tip, 0]), float(outline[tip, 1])
