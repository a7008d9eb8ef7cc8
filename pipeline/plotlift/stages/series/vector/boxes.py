"""Box plots and violins: a body, a median across it, and whiskers along its middle."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.outlines import area_of, corners
from plotlift.stages.series.vector.bars import style_of
from plotlift.stages.series.vector.parts import SAME_COLOUR, TOUCH, Marker, Part, Parts, Patch, Stroke
from plotlift.stages.series.vector.rectangles import FLUSH, as_patch, rectangles
from plotlift.stages.series.vector.strokes import is_rule
from plotlift.stages.series.vector.traces import BOTTOM, LEFT, Q1, Q3, RIGHT, TOP, Look, Trace

MEDIAN = 0.8  # of the box's breadth; a cap is shorter
NOTCHED = 0.3  # the same where the box has a waist
MAX_NOTCHED = 12  # vertices; a violin has more
DASH_GAP = 0.7  # text heights between the dashes of a whisker
THICK = 2.0  # a stroke this many times as wide as its whisker is a box
MIN_BREADTH = 0.2  # text heights
MAX_EQUAL = 2  # squares of one size; more are markers
MAX_BODIES = 600


@dataclass(eq=False, slots=True)
class _Span:
    """A part, measured across the boxes (`place`, `breadth`) and along them (`low`, `high`)."""

    part: Part
    place: float
    breadth: float
    low: float
    high: float

    @staticmethod
    def of(part: Part, box: Box, sideways: bool) -> "_Span":
        if sideways:
            return _Span(part, box.centre[1], box.height, box.left, box.right)
        return _Span(part, box.centre[0], box.width, box.top, box.bottom)

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2


@dataclass(eq=False, slots=True)
class _Box:
    patch: Patch
    body: _Span
    median: float
    ends: list[float]  # of the whiskers
    parts: list[Part]
    has_median: bool = True  # a line inside it that is no cap of an error bar
    has_quartiles: bool = True

    @property
    def whiskers(self) -> int:
        return (self.body.low - self.ends[0] > FLUSH) + (self.ends[1] - self.body.high > FLUSH)


def take_boxes(parts: Parts, panel: Panel, unit: float) -> list[Trace]:
    choices = [(_boxes(parts, unit, sideways), sideways) for sideways in (False, True)]
    boxes, sideways = max(choices, key=lambda choice: len(choice[0]))
    if (axis := panel.up if sideways else panel.across).scale and not axis.is_category:
        room = panel.box.height if sideways else panel.box.width
        boxes = [box for box in boxes if box.body.breadth < room / 2]  # a band with a rule across it is no violin
        if len(boxes) < 2:
            return []
    parts.remove({part for box in boxes for part in box.parts})
    styles: dict[Hashable, dict[Hashable, _Box]] = defaultdict(dict)
    for box in boxes:
        styles[style_of(box.patch)][round(box.body.place), round(box.median)] = box
    return [_trace(sorted(own.values(), key=lambda box: box.body.place), sideways) for own in styles.values()]


def _plausible(boxes: list[_Box], bodies: Iterable[_Span]) -> list[_Box]:
    """Among bars or square markers with error bars, one may look like a box by chance; but most do not."""
    ends = np.reshape([(box.body.low, box.body.high) for box in boxes], (-1, 2))
    are_afloat = len(boxes) > 1 and np.ptp(ends, axis=0).min() > FLUSH  # bars share a base
    sure = [box for box in boxes if box.whiskers + box.has_median > 1 or box.has_median and are_afloat]
    sides = {round(side) for box in sure for side in (box.body.breadth, box.body.high - box.body.low)}
    peers = {(round(b.place), round(b.middle)) for b in bodies if {round(b.breadth), round(b.high - b.low)} & sides}
    all_alike = len(boxes) > 2 and np.ptp([box.body.high - box.body.low for box in boxes]) < TOUCH
    all_whole = all(box.has_median and box.whiskers == 2 for box in boxes)
    return boxes if 2 * len(sure) >= max(len(peers), 1) and (all_whole or not all_alike) else []


def _boxes(parts: Parts, unit: float, sideways: bool) -> list[_Box]:
    rules = [_Span.of(stroke, stroke.box, sideways) for stroke in parts.strokes if is_rule(stroke)]
    if not rules:
        return []
    rules.sort(key=lambda rule: rule.place)
    places = np.array([rule.place for rule in rules])
    shapes = {patch: _Span.of(part, patch.box, sideways) for patch, part in _violins(parts).items()}
    bodies = _bodies(parts, rules, sideways)
    taken: set[Part] = set()
    boxes = []
    for patch, body in bodies.items() if len(bodies) <= MAX_BODIES else ():
        first, last = np.searchsorted(places, (body.place - FLUSH, body.place + FLUSH))
        if first == last or body.part in taken or body.breadth < MIN_BREADTH * unit:
            continue
        own = [rule for rule in rules[first:last] if rule.part is not body.part]
        halves = [other for other in bodies.values() if _is_other_half(body, other)]
        if box := _box(patch, body, own, halves, parts.markers, unit, sideways):
            violins = [violin for violin, shape in shapes.items() if _surrounds(shape, body)]
            box.parts += [shapes[violin].part for violin in violins]
            if violins and box.patch.paint.is_grey:
                box.patch = replace(box.patch, fill=violins[0].fill, edge=violins[0].edge)
            taken.update(box.parts)
            boxes.append(box)
    lined = []
    for violin, shape in shapes.items():
        if shape.part not in taken and (box := _lined(violin, shape, rules)):
            box.parts += [other.part for other in shapes.values() if _is_same(other, shape)]  # its outline
            taken.update(box.parts)
            lined.append(box)
    return [*_plausible(boxes, bodies.values()), *lined]


def _violins(parts: Parts) -> dict[Patch, Part]:
    """Filled shapes, and then outlines."""
    found: dict[Patch, Part] = {patch: patch for patch in parts.patches if not patch.is_rectangle}
    return found | {_enclosed(s): s for s in parts.strokes if len(s.points) > MAX_NOTCHED and s.is_closed}


def _enclosed(stroke: Stroke) -> Patch:
    return Patch(stroke.points, stroke.box, None, stroke.pen, stroke.order, stroke.clip, False)


def _is_same(one: _Span, other: _Span) -> bool:
    return max(abs(one.place - other.place), abs(one.low - other.low), abs(one.high - other.high)) < FLUSH


def _bodies(parts: Parts, rules: list[_Span], sideways: bool) -> dict[Patch, _Span]:
    """Rectangles, notched ones, and thick strokes."""
    found = rectangles(parts)
    squares = [marker for marker in parts.markers if marker.shape in ("square", "")]
    sizes = Counter(round(m.size, 1) for m in squares if abs(m.box.width - m.box.height) < TOUCH)
    squares = [m for m in squares if abs(m.box.width - m.box.height) >= TOUCH or sizes[round(m.size, 1)] <= MAX_EQUAL]
    found |= {replace(as_patch(m), is_rectangle=bool(m.shape)): m for m in squares if len(m.outline) <= MAX_NOTCHED}
    found |= {patch: patch for patch in parts.patches if 9 < len(patch.outline) <= MAX_NOTCHED}
    found |= {_enclosed(s): s for s in parts.strokes if 9 < len(s.points) <= MAX_NOTCHED and s.is_closed}
    bodies = {patch: _Span.of(part, patch.box, sideways) for patch, part in found.items()}
    along = [(rule, rule.part) for rule in rules if rule.breadth < TOUCH and isinstance(rule.part, Stroke)]
    thinnest = min((stroke.pen.width for _, stroke in along), default=0)
    for rule, stroke in along:
        if stroke.pen.width > THICK * thinnest > 0:
            half = stroke.pen.width / 2
            box = stroke.box.moved(0, -half).union(stroke.box.moved(0, half))
            box = box if sideways else stroke.box.moved(-half, 0).union(stroke.box.moved(half, 0))
            patch = Patch(corners(box), box, stroke.pen.paint, None, stroke.order, stroke.clip, False)
            bodies[patch] = replace(rule, breadth=stroke.pen.width)
    return bodies


def _is_other_half(body: _Span, other: _Span) -> bool:
    in_line = abs(other.place - body.place) < TOUCH and abs(other.breadth - body.breadth) < TOUCH
    return in_line and other is not body and min(abs(other.low - body.high), abs(body.low - other.high)) < TOUCH


def _box(
    patch: Patch,
    body: _Span,
    rules: list[_Span],
    halves: list[_Span],
    markers: list[Marker],
    unit: float,
    sideways: bool,
) -> _Box | None:
    """`rules` are those whose middles are on the body's centre line."""
    stems, across = ([rule for rule in rules if (rule.breadth < TOUCH) == way] for way in (True, False))
    least = (MEDIAN if patch.is_rectangle else NOTCHED) * body.breadth
    medians = [r for r in across if least < r.breadth < 1.3 * body.breadth + FLUSH and _holds(body, r.middle, FLUSH)]
    medians.sort(key=lambda r: (not _holds(body, r.middle, -TOUCH), _is_dashed(r), -r.breadth // FLUSH, r.part.order))
    own = [body.part, *(rule.part for rule in medians)]
    if len(halves) == 1 and not (medians and _holds(body, medians[0].middle, -TOUCH)):
        median = max(body.low, halves[0].low)
        body = replace(body, low=min(body.low, halves[0].low), high=max(body.high, halves[0].high))
        own.append(halves[0].part)
    elif medians:
        median = medians[0].middle
    elif stems and (dot := _dot(body, markers, sideways)):
        median = dot.middle
        own.append(dot.part)
    else:
        return None
    low, high = body.low, body.high
    for stem in sorted(stems, key=lambda stem: max(stem.low - body.high, body.low - stem.high)):
        if stem.low < high + DASH_GAP * unit and stem.high > low - DASH_GAP * unit:
            low, high = min(low, stem.low), max(high, stem.high)
            own.append(stem.part)
    caps = [rule for rule in across if low - DASH_GAP * unit / 2 < rule.middle < high + DASH_GAP * unit / 2]
    levels = [low, high, *(cap.middle for cap in caps if cap.breadth < 1.3 * body.breadth)]
    is_cap = any(abs(end - median) < TOUCH for stem in stems for end in (stem.low, stem.high))
    stands_out = any(_has_own_colour(rule, patch) for rule in medians[:1])  # then it may lie on an end
    has_median = bool(medians) and (_holds(body, median, -TOUCH) and not is_cap or stands_out)
    return _Box(patch, body, median, [min(levels), max(levels)], [*own, *(cap.part for cap in caps)], has_median)


def _dot(body: _Span, markers: list[Marker], sideways: bool) -> _Span | None:
    """The median may be a dot, if it is the only one in the box."""
    near = body.part.box.grown(body.breadth / 2)
    dots = (_Span.of(marker, marker.box, sideways) for marker in markers if near.contains((marker.x, marker.y)))
    if isinstance(body.part, Marker):  # a square marker may have a dot at its centre
        dots = (dot for dot in dots if abs(dot.middle - body.middle) > TOUCH and dot.breadth < body.breadth / 2)
    own = [dot for dot in dots if abs(dot.place - body.place) < body.breadth / 2 and _holds(body, dot.middle, TOUCH)]
    return own[0] if len(own) == 1 and abs(own[0].place - body.place) < FLUSH else None


def _lined(violin: Patch, shape: _Span, rules: list[_Span]) -> _Box | None:
    """A violin, or the half of one, with no box: three lines across it or one, and perhaps a stem with caps."""
    if len(violin.outline) <= MAX_NOTCHED or not area_of(violin.outline):
        return None
    own = [rule for rule in rules if _is_centred(rule, shape) and _holds(shape, rule.middle, FLUSH)]
    stems = [rule for rule in own if rule.breadth < TOUCH and rule.high - rule.low < shape.high - shape.low + FLUSH]
    across = [rule for rule in own if rule.breadth >= TOUCH]
    levels = sorted(rule.middle for rule in across if _holds(shape, rule.middle, -FLUSH))
    if len(levels) not in (1, 3) or len(stems) > 2:
        return None
    if len(levels) == 1 and abs(levels[0] - shape.middle) < TOUCH:  # the stem of one that lies the other way
        return None
    ends = [min(stem.low for stem in stems), max(stem.high for stem in stems)] if stems else [-np.inf, np.inf]
    body = replace(shape, low=levels[0], high=levels[-1])
    parts = [shape.part, *(rule.part for rule in (*stems, *across))]
    return _Box(violin, body, levels[len(levels) // 2], ends, parts, has_quartiles=len(levels) > 1)


def _is_centred(rule: _Span, shape: _Span) -> bool:
    """Within a violin: on its middle, or from the straight side of a half."""
    room, off = (shape.breadth - rule.breadth) / 2, abs(rule.place - shape.place)
    return room > -FLUSH and (off < FLUSH or rule.breadth >= TOUCH and abs(off - room) < FLUSH)


def _holds(body: _Span, level: float, slack: float) -> bool:
    return body.low - slack <= level <= body.high + slack


def _has_own_colour(rule: _Span, box: Patch) -> bool:
    pen = rule.part.pen if isinstance(rule.part, Stroke) else None
    return bool(pen and box.edge and not pen.paint.is_grey and pen.paint.distance(box.edge.paint) > SAME_COLOUR)


def _is_dashed(rule: _Span) -> bool:
    """A mean is often drawn beside the median, with dashes."""
    return isinstance(rule.part, Stroke) and bool(rule.part.pen.dash)


def _surrounds(shape: _Span, body: _Span) -> bool:
    room, off = (shape.breadth - body.breadth) / 2, abs(shape.place - body.place)
    is_within = off < FLUSH or abs(off - room) < body.breadth and off < shape.breadth / 2  # or at the side of a half
    is_longer = _holds(shape, body.low, FLUSH) and _holds(shape, body.high, FLUSH)
    return shape.part is not body.part and is_within and is_longer


def _trace(boxes: list[_Box], sideways: bool) -> Trace:
    points = np.array([(box.body.place, box.median) for box in boxes])
    patch, order = boxes[0].patch, min(box.patch.order for box in boxes)
    points = points[:, ::-1] if sideways else points
    if all(not box.has_quartiles for box in boxes):  # nothing says whether a lone line is a median or a mean
        dash = Marker(points[0, 0], points[0, 1], patch.box, "dash", patch.paint, None, order, patch.clip, points[:1])
        trace = Trace("points", points, Look(marker=dash, patch=patch), order, role="summary")
    else:
        trace = Trace("boxes", points, Look(patch=patch), order, sideways=sideways)
        trace.ends[:, [Q1, Q3]] = [(b.body.low, b.body.high) if b.has_quartiles else (np.nan, np.nan) for b in boxes]
    clip = (patch.clip.left, patch.clip.right) if sideways else (patch.clip.top, patch.clip.bottom)
    ends = np.array([box.ends for box in boxes])
    ends[np.isinf(ends) | (np.abs(ends - clip) < TOUCH / 10)] = np.nan  # none drawn, or cut off by the frame
    trace.ends[:, [LEFT, RIGHT] if sideways else [TOP, BOTTOM]] = ends
    trace.spread = "bars" if np.isfinite(ends).any() else ""
    return trace
