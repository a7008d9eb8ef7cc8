"""Summaries that are drawn as no marker: a line for a group's mean, a diamond for a pooled effect."""

from collections import Counter
from itertools import groupby

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from plotlift.marks.ticks import tick_step
from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.outlines import box_of
from plotlift.stages.series.vector.parts import TOUCH, Marker, Part, Parts, Patch, Stroke
from plotlift.stages.series.vector.strokes import is_rule
from plotlift.stages.series.vector.traces import LEFT, RIGHT, Look, Trace
from plotlift.stages.series.vector.whiskers import ON_STEM, Stem

LONGER = 1.2  # a mean's line over the cap of its one-sided error bar
MIN_OBSERVATIONS = 3  # around a line with no error bar
MIN_CROSSES = 2
DIAMONDS = "", "diamond", "thin diamond"  # a lopsided one has no name
OBLONG = 1.15  # a pooled effect's diamond is so much wider than it is high


def lines_to_means(parts: Parts, panel: Panel) -> None:
    """Such a line becomes a marker with the shape "dash"."""
    if not (panel.across.is_category or panel.up.is_category):
        return
    along = int(panel.across.is_category)  # the axis of the values
    room = min(tick_step(panel.across if along else panel.up), panel.box.width if along else panel.box.height)
    rules = [Stem.of(stroke) for stroke in parts.strokes if is_rule(stroke)]
    lines = sorted((rule for rule in rules if rule.axis != along and rule.length < room), key=lambda rule: rule.middle)
    columns = np.cumsum(np.diff([line.middle for line in lines], prepend=-np.inf) > ON_STEM).tolist()
    centres = np.reshape([(m.x, m.y) if along else (m.y, m.x) for m in parts.markers], (-1, 2))
    for _, group in groupby(zip(columns, lines, strict=True), lambda each: each[0]):
        own = [line for _, line in group]
        stems = [rule for rule in rules if rule.axis == along and abs(rule.place - own[0].middle) < ON_STEM]
        if mean := _mean(own, stems, centres):
            parts.remove(
                {line.stroke for line in own if abs(line.place - mean.place) < TOUCH and line.length > mean.length - 1}
            )
            parts.markers.append(_dash(mean.stroke))


def _mean(lines: list[Stem], stems: list[Stem], centres: np.ndarray) -> Stem | None:
    """Among the lines with one middle; the others are caps."""
    lines = sorted({(round(line.place, 1), round(line.length)): line for line in lines}.values(), key=lambda s: s.place)
    longest = max(lines, key=lambda line: line.length)
    near = np.unique(centres[np.abs(centres[:, 0] - longest.middle) < longest.length], axis=0)
    levels = near[:, 1]
    if not stems:
        among = len(levels) >= MIN_OBSERVATIONS and levels.min() - TOUCH <= longest.place <= levels.max() + TOUCH
        stands_out = all(line is longest or LONGER * line.length < longest.length for line in lines)
        return longest if among and stands_out and np.abs(levels - longest.place).max() > ON_STEM else None
    if 0 < len(near) < MIN_OBSERVATIONS and np.abs(near[:, 0] - longest.middle).max() < ON_STEM:
        return None  # the error bars of these markers
    low, high = min(stem.low for stem in stems), max(stem.high for stem in stems)
    lines = [line for line in lines if any(stem.low - ON_STEM < line.place < stem.high + ON_STEM for stem in stems)]
    inner = [line for line in lines if low + ON_STEM < line.place < high - ON_STEM]
    if len(inner) == 1 and len(lines) in (1, 3):
        return inner[0]
    stands_out = all(line is longest or LONGER * line.length < longest.length for line in lines)
    return longest if 1 < len(lines) <= 3 and longest in lines and stands_out else None


def _dash(line: Stroke) -> Marker:
    return Marker(*line.box.centre, line.box, "dash", None, line.pen.paint, line.order, line.clip, line.points)


def crossings_to_markers(parts: Parts) -> None:
    """Error bars in x and y that cross with no marker: their point is where they cross."""
    rules = [Stem.of(stroke) for stroke in parts.strokes if is_rule(stroke) and not stroke.pen.dash]
    level, upright = ([rule for rule in rules if rule.axis == axis] for axis in (0, 1))
    if parts.markers or not (level and upright):
        return
    gaps, nearest = KDTree([rule.stroke.box.centre for rule in level]).query([r.stroke.box.centre for r in upright])
    pairs = [(up, level[i]) for up, i, gap in zip(upright, nearest, gaps, strict=True) if gap < ON_STEM]
    pairs = [(up, across) for up, across in pairs if up.stroke.pen == across.stroke.pen and up.length > 2 * ON_STEM]
    for up, across in pairs if len(pairs) >= max(MIN_CROSSES, len(upright) / 2) else ():
        x, y, line = up.place, across.place, up.stroke
        box = Box(x, y, x, y).grown(line.pen.width / 2)
        parts.markers.append(Marker(x, y, box, "plus", None, line.pen.paint, line.order, line.clip, line.points))


def _quadrilaterals(strokes: list[Stroke]) -> dict[Patch | Marker, list[Stroke]]:
    """Outlines of four slanted sides, drawn in one stroke or in several, each with its strokes."""
    slanted = [stroke for stroke in strokes if len(stroke.points) <= 5 and not is_rule(stroke)]
    if not slanted:
        return {}
    ends = KDTree(np.vstack([stroke.points[[0, -1]] for stroke in slanted]))
    pairs = ends.query_pairs(TOUCH, output_type="ndarray") // 2
    count, groups = connected_components(coo_array((np.ones(len(pairs)), pairs.T), (len(slanted),) * 2), directed=False)
    members: list[list[Stroke]] = [[] for _ in range(count)]
    for stroke, group in zip(slanted, groups, strict=True):
        members[group].append(stroke)
    found: dict[Patch | Marker, list[Stroke]] = {}
    for own in (own for own in members if sum(len(stroke.points) - 1 for stroke in own) == 4):
        first, points = own[0], np.vstack([stroke.points for stroke in own])
        found[Patch(points, box_of(points), None, first.pen, first.order, first.clip, False)] = own
    return found


def take_diamonds(parts: Parts, panel: Panel) -> list[Trace]:
    """A forest plot's pooled effects: the tips are the ends of the interval."""
    if panel.across.is_category or panel.up.scale and not panel.up.is_category:
        return []
    shapes: list[Patch | Marker] = [patch for patch in parts.patches if not patch.is_rectangle]
    outlines = _quadrilaterals(parts.strokes)
    shapes += outlines
    widths = Counter(round(marker.box.width, 1) for marker in parts.markers)
    rare = (m for m in parts.markers if m.shape in DIAMONDS and widths[round(m.box.width, 1)] < 3)
    shapes += [marker for marker in rare if marker.box.width > OBLONG * marker.box.height]
    traces, taken = [], set[Part]()
    for shape in shapes:
        tips = np.unique(shape.outline.round(1), axis=0)
        if len(tips) == 4 and abs(tips[0, 1] - tips[3, 1]) < TOUCH and abs(tips[1, 0] - tips[2, 0]) < TOUCH:
            x, y, height = tips[1, 0], tips[0, 1], shape.box.height
            box = shape.box
            marker = Marker(
                x,
                y,
                Box(x, y, x, y).grown(height / 2),
                "diamond",
                shape.paint,
                None,
                shape.order,
                shape.clip,
                tips,
            )
            trace = Trace("points", np.array([(x, y)]), Look(marker=marker), shape.order, spread="bars", role="summary")
            trace.ends[0, [LEFT, RIGHT]] = box.left, box.right
            traces.append(trace)
            taken.update(outlines.get(shape, [shape]))
    parts.remove(taken)
    return traces
