"""What a program draws around the data: backdrops, the frame, ticks and the grid."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.outlines import box_of, corners, within
from plotlift.model.text import Word
from plotlift.stages.series.vector.parts import LEVEL, TOUCH, Marker, Part, Parts, Patch, Pen, Stroke
from plotlift.stages.series.vector.strokes import SQUARE, join_dashes

ON_EDGE = 0.2  # text heights between a side of the plot area and what is drawn on it
ASKEW = 0.004  # the slope of an axis whose ends were rounded to pixels
MAX_TICK = 1.5  # text heights
SPANS = 0.85  # of the plot area's side
ON_TICK = 1.0  # pixels
UNSEEN = 0.5  # pixels; some programs end each stroke with so small a fill
MAX_RULE = 0.3  # text heights; a thinner rectangle is a line drawn as a fill
SPECK, MAX_SPECKS = 0.2, 12  # text heights, and a count
STRIPE = 4.0  # text heights by which the ground of a table's row starts before the plot area
MIN_GUIDES = 4
MAX_SIDES = 8  # of a frame, some of which are drawn twice
LABEL_SHARE = 0.1  # of its box, the least that a label fills
PALE = 150  # grey level of a line that can only be a grid


def strip_furniture(parts: Parts, panel: Panel, unit: float, keyed: Sequence[Pen]) -> list[int]:
    """`keyed` are the pens of the legend. Returns where in the drawing order the frame and the ticks come."""
    area = panel.box
    parts.patches = [patch for patch in parts.patches if not _is_backdrop(patch, area, unit)]
    heads = {marker for marker in parts.markers if _ends_axis(marker, area, unit)}
    others = {marker.look for marker in parts.markers if marker not in heads}  # a series may start in that corner
    parts.markers = [marker for marker in parts.markers if marker not in heads or marker.look in others]
    parts.remove(_crossed_ticks(parts.markers, panel, unit))
    parts.remove(_specks(parts, unit))
    rules = [patch for patch in parts.patches if _is_rule(patch, area, unit)]
    parts.patches = [patch for patch in parts.patches if patch not in rules]
    every = [*parts.strokes, *map(_as_stroke, rules)]
    framing = [stroke for stroke in every if _is_frame(stroke, area, unit)]
    named = {pen.paint for pen in keyed if not pen.paint.is_grey}  # a series may be 0 throughout
    framing = [stroke for stroke in framing if not (stroke.is_level and stroke.pen.paint in named)]
    frame = {stroke for stroke in framing if not _is_error_bar(stroke, parts.markers, area)}
    inner = _without_ticks([stroke for stroke in every if stroke not in frame], panel, unit)
    strokes = _whole_rules(inner, area, unit)
    grid = _grid(strokes, panel, keyed)
    parts.strokes = [stroke for stroke in strokes if stroke not in grid]
    return sorted(stroke.order for stroke in set(every) - set(inner))


def strip_label_boxes(parts: Parts, words: Sequence[Word]) -> None:
    """Take out the boxes that are drawn around labels."""

    def holds_label(box: Box) -> bool:
        return any(word.box.area > LABEL_SHARE * box.area and within(word.box, box) for word in words)

    least = min((word.box.area for word in words), default=np.inf)
    parts.patches = [patch for patch in parts.patches if not holds_label(patch.box)]
    parts.markers = [m for m in parts.markers if m.shape == "circle" or m.box.area < least or not holds_label(m.box)]
    closed = (s for s in parts.strokes if s.box.area > least and s.is_closed)
    frames = {stroke for stroke in closed if holds_label(stroke.box)}
    parts.strokes = [stroke for stroke in parts.strokes if stroke not in frames]


def spans(stroke: Stroke, area: Box) -> bool:
    box = stroke.box
    return stroke.is_level and box.width > SPANS * area.width or stroke.is_upright and box.height > SPANS * area.height


def _is_backdrop(patch: Patch, area: Box, unit: float) -> bool:
    is_stripe = patch.box.left < area.left - STRIPE * unit and patch.box.right > area.right - unit
    covers = patch.is_rectangle and (is_stripe or patch.box.shared_area(area) > 0.93 * area.area)
    blank = patch.fill is not None and patch.paint.is_white and not patch.texture
    return covers or blank or patch.box.shared_area(area) < 0.1 * patch.box.area or _is_axis_arrow(patch, area, unit)


def _is_axis_arrow(patch: Patch, area: Box, unit: float) -> bool:
    return (
        not patch.is_rectangle
        and any(within(patch.box, side, unit / 2) for side in sides(area))
        and (patch.paint.is_grey)
    )


def _ends_axis(marker: Marker, area: Box, unit: float) -> bool:
    """Whether it is the arrow head at the far end of an axis."""
    ends = {"triangle": (area.left, area.top), "triangle right": (area.right, area.bottom)}
    return marker.shape in ends and marker.paint.is_grey and marker.box.distance_to(ends[marker.shape]) < unit / 2


def _specks(parts: Parts, unit: float) -> set[Part]:
    """What is left where a publisher's tool cut crossing shapes apart. Tiny markers are many, and of one size."""
    tiny = [marker for marker in parts.markers if marker.size < SPECK * unit and marker.shape != "circle"]
    sizes = Counter((marker.shape, round(marker.size, 1)) for marker in tiny)
    patches = (patch for patch in parts.patches if max(patch.box.width, patch.box.height) < SPECK * unit)
    specks: list[Part] = [
        *(marker for marker in tiny if sizes[marker.shape, round(marker.size, 1)] <= MAX_SPECKS),
        *patches,
    ]
    return set(specks) if len(specks) < MAX_SPECKS**2 else set()


def _crossed_ticks(markers: list[Marker], panel: Panel, unit: float) -> set[Marker]:
    """Crosses and specks on the frame, in a look that is drawn nowhere else."""
    inner = panel.box.grown(-ON_EDGE * unit)
    inside = {marker.look for marker in markers if inner.contains((marker.x, marker.y))}
    grey = (marker for marker in markers if marker.look not in inside and marker.paint.is_grey)
    crosses = {marker for marker in grey if marker.shape == "plus" or marker.size < ON_EDGE * unit}
    return crosses | {marker for marker in markers if marker.size < UNSEEN and marker.edge is None}


def _is_rule(patch: Patch, area: Box, unit: float) -> bool:
    box = patch.box
    level = box.height < MAX_RULE * unit and box.width > SPANS * area.width
    upright = box.width < MAX_RULE * unit / 2 and box.height > 0.99 * area.height
    return patch.is_rectangle and patch.edge is None and (level or upright)


def _as_stroke(rule: Patch) -> Stroke:
    box, (x, y) = rule.box, rule.box.centre
    ends = [(box.left, y), (box.right, y)] if box.width > box.height else [(x, box.top), (x, box.bottom)]
    return Stroke(np.array(ends), Pen(rule.paint, round(min(box.width, box.height), 1)), rule.order, rule.clip)


def sides(area: Box) -> list[Box]:
    ring = corners(area)
    return [box_of(ring[i : i + 2]) for i in range(4)]


def _is_frame(stroke: Stroke, area: Box, unit: float) -> bool:
    """Whether it runs along the edge of the plot area, or outside it, as no coloured series does."""
    steps = np.abs(np.diff(stroke.points, axis=0))
    is_grey = stroke.pen.paint.is_grey
    slanted = steps.min(axis=1) > (SQUARE + ASKEW * steps.max(axis=1) if is_grey else LEVEL)
    if is_grey:  # its corners may be round
        slanted &= steps.max(axis=1) > ON_EDGE * unit
    if slanted.any() or (steps.max(axis=1) > ON_EDGE * unit).sum() > MAX_SIDES:
        return False
    if not is_grey and len(stroke.points) > 2 and stroke.is_straight:
        return False
    inner = area.grown(-ON_EDGE * unit)
    middles = (stroke.points[1:] + stroke.points[:-1]) / 2
    along = area.left if stroke.is_upright else area.bottom  # what is left of a short one is a joint of the axis
    is_joint = (
        is_grey and stroke.length < ON_EDGE * unit and abs(stroke.points[0, int(stroke.is_level)] - along) < ON_TICK
    )
    return (is_joint or stroke.length > MAX_TICK * unit) and not any(
        inner.contains(middle) for middle in middles.tolist()
    )


def _is_error_bar(stroke: Stroke, markers: list[Marker], area: Box) -> bool:
    """The first and the last mark of a series often stand on the frame, and their error bars lie along it."""
    if not stroke.is_upright or stroke.box.height > area.height / 2:
        return False
    (x, middle), box = stroke.box.centre, stroke.box
    return any(abs(m.x - x) < TOUCH and min(abs(m.y - y) for y in (box.top, middle, box.bottom)) < 1 for m in markers)


def _without_ticks(strokes: list[Stroke], panel: Panel, unit: float) -> list[Stroke]:
    """Ticks are short, square to an axis, and have many of their pen and length along it."""
    rows = defaultdict(list)
    for stroke in strokes:
        if len(stroke.points) == 2 and stroke.length < MAX_TICK * unit and (stroke.is_level or stroke.is_upright):
            box = stroke.box
            reach = (box.left, box.right) if stroke.is_level else (box.top, box.bottom)
            rows[stroke.pen, stroke.is_level, round(reach[0]), round(reach[1])].append(stroke)
    inner = panel.box.grown(-ON_EDGE * unit)
    ticks = set()
    for (pen, level, start, end), row in rows.items():
        low, high = (inner.left, inner.right) if level else (inner.top, inner.bottom)
        on_ticks = _count_on_ticks(row, panel)
        slack = MAX_TICK * unit / 2 * (len(row) >= 4 and (pen.paint.is_grey or on_ticks > 1))  # else censor marks
        at_edge = start <= low + slack or end >= high - slack
        steps = np.diff(sorted(stroke.points[0, int(level)] for stroke in row))
        is_even = len(row) > MIN_GUIDES and pen.paint.is_grey and steps.min() > unit / 2 and np.ptp(steps) < 2 * ON_TICK
        if is_even or (
            at_edge
            and (pen.paint.is_grey or len(row) > 1)
            or on_ticks >= 3
            and pen.paint.is_grey
            and on_ticks >= 0.8 * len((panel.up if level else panel.across).ticks)
        ):
            ticks.update(row)
    return [stroke for stroke in strokes if stroke not in ticks]


def _whole_rules(strokes: list[Stroke], area: Box, unit: float) -> list[Stroke]:
    """Put together each line across the plot that was drawn dash by dash, or that stops for a legend."""
    rows = defaultdict(list)
    for stroke in strokes:
        if stroke.is_level or stroke.is_upright:
            rows[stroke.pen, stroke.is_level, round(stroke.points[0, int(stroke.is_level)] / TOUCH)].append(stroke)
    swaps: dict[Stroke, list[Stroke]] = {}
    for row in rows.values():
        joined = join_dashes(row, unit) if len(row) > 5 else row
        if len(joined) < len(row) and any(spans(stroke, area) for stroke in joined):
            swaps |= dict.fromkeys(row, []) | {row[0]: joined}
    return [each for stroke in strokes for each in swaps.get(stroke, [stroke])]


def _grid(strokes: list[Stroke], panel: Panel, keyed: Sequence[Pen]) -> set[Stroke]:
    by_pen = defaultdict(list)
    for stroke in strokes:
        if (stroke.is_level or stroke.is_upright) and _reaches_edge(stroke, panel.box):
            by_pen[stroke.pen.paint, stroke.pen.width, bool(stroke.pen.dash)].append(stroke)
    grid: set[Stroke] = set()
    for (paint, *_), rules in by_pen.items():
        whole = [rule for rule in rules if spans(rule, panel.box)]
        if len(whole) < 3 and rules[0].pen in keyed:
            continue
        on_ticks = _count_on_ticks(whole, panel)
        pale = min(paint.on_white) > PALE and max(paint.on_white) - min(paint.on_white) < 50
        regular = on_ticks >= 2 and (paint.is_grey or pale or on_ticks > 2) or len(whole) >= 4 and paint.is_grey
        if regular or whole and pale and (on_ticks or len(whole) > 1 or paint.is_white):
            grid.update(rules)
    return grid | _slanted_grid(strokes, panel.box)


def _slanted_grid(strokes: list[Stroke], area: Box) -> set[Stroke]:
    """Guides of one slope, as on logarithmic paper."""
    families, inner = defaultdict(list), area.grown(-ON_TICK)
    for stroke in strokes:
        slanted = not (stroke.is_level or stroke.is_upright) and stroke.is_straight
        if (
            slanted
            and stroke.pen.paint.is_grey
            and not any(inner.contains(end) for end in stroke.points[[0, -1]].tolist())
        ):
            across, down = stroke.points[-1] - stroke.points[0]
            families[stroke.pen, round(down / across, 2)].append(stroke)
    return {stroke for family in families.values() if len(family) >= MIN_GUIDES for stroke in family}


def _reaches_edge(stroke: Stroke, area: Box) -> bool:
    box = stroke.box
    low, high = (
        (box.left - area.left, area.right - box.right)
        if stroke.is_level
        else (box.top - area.top, area.bottom - box.bottom)
    )
    return spans(stroke, area) or min(low, high) < ON_TICK


def _count_on_ticks(strokes: list[Stroke], panel: Panel) -> int:
    places = {(s.is_level, round(s.points[0, int(s.is_level)], 1)) for s in strokes}
    return sum(
        any(abs(tick.pixel - place) < ON_TICK for tick in (panel.up if level else panel.across).ticks)
        for level, place in places
    )
