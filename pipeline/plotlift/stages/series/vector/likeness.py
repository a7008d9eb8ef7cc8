"""How far the look of a series is from a legend's sample."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from math import log

from plotlift.model.legend import Entry
from plotlift.model.picture import RULINGS
from plotlift.stages.series.vector.bars import MAX_HATCH, take_hatching
from plotlift.stages.series.vector.parts import SAME_COLOUR, Marker, Paint, Parts, Patch, Pen
from plotlift.stages.series.vector.rectangles import as_patch
from plotlift.stages.series.vector.strokes import dash_name, join_dashes
from plotlift.stages.series.vector.traces import Look

CLASH = 2.0  # the cost of another shape, dash or hatch: what a reader would call another style
MISSING = 0.7  # of a line or a marker that only one of the two has
DOT = 0.25  # of a square: a smaller marker in its middle is a part of it
MIN_SAMPLE_LINE, SWATCH = 0.5, 0.6  # shares of the sample's width


def looks_of_samples(entries: Sequence[Entry], samples: Sequence[Parts], unit: float) -> list[Look | None]:
    """A grey box that every sample has, such as a key's ground or its frame, tells no series from another."""
    boxes = [{part: _grey_box(part) for part in _boxes(*pair)} for pair in zip(entries, samples, strict=True)]
    shared = set.intersection(*(set(own.values()) for own in boxes)) - {None} if len(entries) > 1 else set()
    looks = []
    for entry, parts, own in zip(entries, samples, boxes, strict=True):
        rest = replace(parts)
        # Under one coloured marker, a grey box is a ground even if no other sample has it.
        is_marked = sum(not marker.paint.is_grey for marker in parts.markers) == 1
        rest.remove({part for part, kind in own.items() if kind in shared or kind and is_marked})
        looks.append(_look(entry, rest, unit) or _look(entry, parts, unit))
    # So it is with the median line of a box's key.
    pens = {look.pen if look and look.patch else None for look in looks}
    return [look and replace(look, pen=None) for look in looks] if len(pens) == 1 and None not in pens else looks


def _boxes(entry: Entry, parts: Parts) -> list[Patch | Marker]:
    """In drawing order. A swatch lies under the rest of a sample, and fills it."""
    least = SWATCH * entry.sample.width if entry.sample else 0
    squares = [marker for marker in parts.markers if marker.shape == "square" and marker.box.width > least]
    return sorted([*parts.patches, *squares], key=lambda part: part.order)


def _grey_box(part: Patch | Marker) -> Hashable:
    is_plain = part.paint.is_grey and not part.texture
    return (part.paint, part.is_hollow, round(part.box.width)) if is_plain else None


def _look(entry: Entry, parts: Parts, unit: float) -> Look | None:
    if entry.sample is None:
        return Look(Pen(Paint(entry.text_colour), 0))
    patches = [part if isinstance(part, Patch) else as_patch(part) for part in _boxes(entry, parts)]
    patches = [patch for patch in patches if patch.edge or patch.texture or not patch.paint.is_white]
    patch = max(patches, key=lambda patch: (not patch.is_hollow, patch.order), default=None)
    markers = [m for m in parts.markers if not m.paint.is_white and not (patch and m.order <= patch.order)]
    markers = [m for m in markers if not (patch and m.size < DOT * patch.box.width)]
    strokes = join_dashes(take_hatching(parts.strokes, patches), unit, least=2)
    lines = [s for s in strokes if s.box.width > max(MIN_SAMPLE_LINE * entry.sample.width, 2 * s.box.height)]
    pen = max(lines, key=lambda stroke: (round(stroke.box.width), stroke.order)).pen if lines else None
    if pen and markers and len(own := [s for s in parts.strokes if s.is_level]) == 2 and not own[0].pen.dash:
        gap = max(s.box.left for s in own) - min(s.box.right for s in own)
        pen = own[0].pen if gap < 2 * markers[0].size else pen  # a solid line that stops for its marker
    if patch and not markers and not pen:
        markers = [m for m in parts.markers if m.order == patch.order]
    marker = max(markers, key=lambda m: (m.fill is not None, m.order)) if markers else None
    if not (pen or marker or patch) and strokes:
        pen = strokes[-1].pen
    return Look(pen, marker, patch) if pen or marker or patch else None


def colour_distance(look: Look, sample: Look) -> float:
    """Like is compared with like where both have it."""
    pairs = [(a, b) for a, b in ((look.marker, sample.marker), (look.pen, sample.pen)) if a and b]
    if look.patch and sample.patch and look.patch.texture and look.patch.texture == sample.patch.texture > MAX_HATCH:
        return 0.0
    if pairs:
        distances = [a.paint.distance(b.paint) for a, b in pairs]
        return min(distances) + min(max(distances) - min(distances), SAME_COLOUR / 2)
    return min(paint.distance(other) for paint in look.paints for other in sample.paints)


def style_distance(look: Look, sample: Look) -> float:
    """All but the colour."""
    if sample.pen and not sample.pen.width:
        return 0.0
    if look.patch:
        return _patch_distance(look.patch, sample.patch) if sample.patch else 2 * MISSING
    cost = 0.0
    if look.marker and sample.marker:
        cost += marker_distance(look.marker, sample.marker)
    elif look.marker or sample.marker:
        cost += MISSING
    if look.pen and sample.pen:
        cost += _pen_distance(look.pen, sample.pen)
    elif look.pen or sample.pen:
        cost += MISSING
    return cost + MISSING * (not (sample.pen or sample.marker))


def marker_distance(marker: Marker, sample: Marker) -> float:
    cost = CLASH * (marker.shape != sample.shape) + CLASH * (marker.is_hollow != sample.is_hollow)
    if marker.edge and sample.edge and marker.edge.distance(sample.edge) > SAME_COLOUR:
        cost += 0.3
    return cost + 0.3 * _ratio(marker.size, sample.size) + 0.5 * abs(marker.paint.opacity - sample.paint.opacity)


def _pen_distance(pen: Pen, sample: Pen) -> float:
    cost = 0.3 * _ratio(pen.width, sample.width) + 0.5 * abs(pen.paint.opacity - sample.paint.opacity)
    if bool(pen.dash) != bool(sample.dash):
        return cost + CLASH
    if pen.dash:
        cost += CLASH * (dash_name(pen) != dash_name(sample)) + 0.2 * (len(pen.dash) != len(sample.dash))
        cost += 0.2 * sum(_ratio(a, b) for a, b in zip(pen.dash[:2], sample.dash[:2], strict=True))
    return cost


def _patch_distance(patch: Patch, sample: Patch) -> float:
    cost = CLASH * (bool(patch.texture) != bool(sample.texture)) + MISSING * (patch.texture != sample.texture)
    if min(patch.texture, sample.texture) > MAX_HATCH and patch.texture % RULINGS != sample.texture % RULINGS:
        cost += 0.3
    cost += 1.5 * MISSING * (patch.is_hollow != sample.is_hollow and not patch.texture)
    if patch.edge and sample.edge and patch.edge.paint.distance(sample.edge.paint) > SAME_COLOUR:
        cost += 0.3
    return cost + abs(patch.paint.opacity - sample.paint.opacity)


def _ratio(one: float, other: float) -> float:
    return min(abs(log((one + 0.1) / (other + 0.1))), 1.0)
