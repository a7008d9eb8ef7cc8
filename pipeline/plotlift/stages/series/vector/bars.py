"""Rectangles that stand on one baseline, or on each other."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import pairwise
from math import atan2, degrees

import numpy as np
from scipy.spatial import KDTree

from plotlift.model.axes import Axis, Panel
from plotlift.model.geometry import Box
from plotlift.model.outlines import box_of, corners, cut, within
from plotlift.stages.series.vector.parts import LEVEL, TOUCH, Marker, Part, Parts, Patch, Stroke
from plotlift.stages.series.vector.rectangles import FLUSH, as_patch, rectangles
from plotlift.stages.series.vector.traces import BASE, WIDTH, Look, Trace

NEAR_EDGE = 0.06  # of the plot's side: a baseline this near its edge needs no further proof
MAX_THICKNESS = 0.93  # of the plot's side; a wider rectangle shades a range
SLIVER = 0.22  # of the usual bar's thickness
EMPTY = 1e-3  # pixels; a layer of a stack so short is not there
MAX_HATCH = 4000  # textures up to this number the directions of hatch strokes; those above are checksums
MIN_TILES, MAX_TILES = 8, 5000  # rectangles
MIN_PATTERN = 40  # shapes
HATCH_STEP = 15  # degrees to which a hatch's direction is rounded


@dataclass(eq=False, slots=True)
class _Bar:
    patch: Patch
    sides: tuple[float, float]  # across the bar
    ends: tuple[float, float]  # along it
    near: float = 0.0
    far: float = 0.0
    stacked: bool = False

    @property
    def slack(self) -> float:
        return FLUSH + (self.patch.edge.width / 2 if self.patch.edge else 0)


def take_bars(parts: Parts, panel: Panel, unit: float) -> list[Trace]:
    boxy = rectangles(parts)
    boxy |= {patch: patch for patch in _hatched_clips(parts.strokes, list(boxy), panel.box)}
    parts.remove({boxy.pop(patch) for patch in _ticks(list(boxy), unit)})
    if not boxy and not (panel.across.is_category or panel.up.is_category):
        return []
    boxy |= {as_patch(marker): marker for marker in _squares_like_bars(parts.markers, list(boxy))}
    parts.remove({boxy.pop(patch) for patch in _tiles(list(boxy))})
    choices = [(_bars(list(boxy), panel, sideways), sideways) for sideways in (False, True)]
    choices = [([bar for bar in bars if _opens_down(boxy[bar.patch], bar, way)], way) for bars, way in choices]
    bars, sideways = max(choices, key=lambda choice: _merit(choice[0], choice[1], panel))
    parts.remove({boxy[bar.patch] for bar in bars})
    parts.strokes = take_hatching(parts.strokes, [bar.patch for bar in bars])
    _take_patterns(parts, [bar.patch for bar in bars])
    bars = [bar for bar in bars if bar.patch.texture or bar.patch.fill or not bar.patch.paint.is_white]
    bars = _without_outlines(bars)
    is_binned = not (panel.up if sideways else panel.across).is_category
    if not is_binned:  # a bar may be painted over in another colour, to pick it out
        painted = sorted(bars, key=lambda bar: bar.patch.order)
        bars = list({(*np.round([*bar.sides, *bar.ends], 1), _covers(bar) or id(bar)): bar for bar in painted}.values())
    if any(bar.stacked for bar in bars):
        bars = [bar for bar in bars if abs(bar.far - bar.near) > EMPTY]
    styles: dict[Hashable, list[_Bar]] = defaultdict(list)
    solid = sorted((bar.patch for bar in bars if abs(bar.far - bar.near) > TOUCH), key=lambda patch: patch.order)
    for bar in sorted(bars, key=lambda bar: bar.patch.order):
        if (
            solid and bar.patch.fill is None and abs(bar.far - bar.near) <= TOUCH
        ):  # of a zero, only the outline is drawn
            bar.patch = replace(
                min(solid, key=lambda p: abs(p.order - bar.patch.order)), outline=bar.patch.outline, box=bar.patch.box
            )
        styles[style_of(bar.patch)].append(bar)
    traces = [_trace(_each_once(own), sideways, is_binned) for own in styles.values()]
    parts.remove(_on_ends(parts.markers, traces))
    return traces


def _on_ends(markers: list[Marker], bars: list[Trace]) -> set[Marker]:
    """Error bars are often drawn with a dot on the end of each bar, which says nothing more."""
    if not (markers and bars):
        return set()
    gaps = KDTree(np.vstack([trace.points for trace in bars])).query([(m.x, m.y) for m in markers])[0]
    elsewhere = {marker.look for marker, gap in zip(markers, gaps, strict=True) if gap > FLUSH / 2}
    return {marker for marker in markers if marker.look not in elsewhere}


def _each_once(bars: list[_Bar]) -> list[_Bar]:
    """In order. A bar may be drawn twice, once within its outline."""
    places = np.array([(*bar.sides, bar.near, bar.far) for bar in bars])
    reach = [min(bar.slack, (bar.sides[1] - bar.sides[0]) / 4) for bar in bars]
    twins = KDTree(places).query_ball_point(places, reach, p=np.inf)
    kept = {max(own, key=lambda i: (bars[i].patch.edge is not None, i)) for own in twins}
    return sorted((bars[i] for i in sorted(kept)), key=lambda bar: bar.sides)


def _covers(bar: _Bar) -> bool:
    fill = bar.patch.fill
    return fill is not None and fill.opacity == 1 and not bar.patch.texture and abs(bar.far - bar.near) > FLUSH


def _without_outlines(bars: list[_Bar]) -> list[_Bar]:
    """An empty rectangle on a filled one is its outline, however the two were rounded."""
    filled = [(*bar.sides, *bar.ends) for bar in bars if bar.patch.fill and not bar.patch.is_hollow]
    if not filled:
        return bars
    tree = KDTree(filled)
    return [b for b in bars if b.patch.fill or tree.query((*b.sides, *b.ends), p=np.inf)[0] > FLUSH + b.slack]


def _opens_down(part: Part, bar: _Bar, sideways: bool) -> bool:
    """An outline that lacks another side than its foot is a bracket."""
    if not isinstance(part, Stroke) or np.abs(part.points[0] - part.points[-1]).max() < bar.slack:
        return True
    return bool(np.abs(part.points[[0, -1], int(not sideways)] - bar.near).max() < bar.slack)


def _ticks(patches: list[Patch], unit: float) -> list[Patch]:
    """Slivers of one size, which their outline makes solid, and which are not as broad as any bar."""
    slivers, sides = defaultdict(list), set[int]()
    for patch in patches:
        short, long = sorted((patch.box.width, patch.box.height))
        if patch.edge and LEVEL < short < patch.edge.width and long < unit:
            slivers[round(long)].append(patch)
        else:
            sides.update((round(short), round(long)))
    return [patch for long, group in slivers.items() if len(group) > 2 and long not in sides for patch in group]


def _tiles(patches: list[Patch]) -> set[Patch]:
    """Rectangles in rows and columns that fill a larger one as its pattern."""
    if not MIN_TILES < len(patches) < MAX_TILES:
        return set()
    edges = np.array([(p.box.left, p.box.top, -p.box.right, -p.box.bottom) for p in patches])
    sizes = -edges[:, 2:] - edges[:, :2]
    tiles: set[Patch] = set()
    for i in np.flatnonzero((sizes > 3 * np.median(sizes, axis=0)).all(axis=1)).tolist():
        inside = (edges > edges[i] - FLUSH).all(axis=1) & (3 * sizes < sizes[i]).all(axis=1)
        if inside.sum() > MIN_TILES and all(len(set(edges[inside, side].round())) > 1 for side in range(4)):
            tiles.update(patches[k] for k in np.flatnonzero(inside))
            patches[i].texture = patches[i].texture or 1
    return tiles


def style_of(patch: Patch) -> Hashable:
    """A tile's checksum holds its colours. A faint outline tells no series from another."""
    if patch.texture > MAX_HATCH:
        return patch.texture
    return (
        patch.paint,
        patch.texture,
        patch.is_hollow,
        patch.edge.paint if patch.edge and not patch.edge.paint.is_grey else None,
    )


def _squares_like_bars(markers: list[Marker], patches: list[Patch]) -> list[Marker]:
    """A short bar looks like a square marker, but is as thick as other bars, or has no equal."""
    squares = [marker for marker in markers if marker.shape == "square"]
    sides = {
        round(side) + off for patch in patches for side in (patch.box.width, patch.box.height) for off in (-1, 0, 1)
    }
    sizes = Counter((round(square.box.width, 1), round(square.box.height, 1)) for square in squares)
    return [
        square
        for square in squares
        if sizes[round(square.box.width, 1), round(square.box.height, 1)] < 3
        or abs(square.box.width - square.box.height) > 1
        or len(squares) < len(patches) / 2
        and round(square.size) in sides
    ]


def _hatched_clips(strokes: list[Stroke], patches: list[Patch], area: Box) -> list[Patch]:
    """A bar with no face and no outline is only the clip of its hatching."""
    by_clip = defaultdict(list)
    for stroke in strokes:
        if stroke.clip.area < area.area / 2 and stroke.is_straight and not within(stroke.box, stroke.clip, -TOUCH):
            by_clip[stroke.clip].append(stroke)
    drawn = {tuple(map(round, patch.box.centre)) for patch in patches}
    bare = {clip: own[0] for clip, own in by_clip.items() if tuple(map(round, clip.centre)) not in drawn}
    return [Patch(corners(clip), clip, None, first.pen, first.order, clip, True) for clip, first in bare.items()]


def _spans(box: Box, sideways: bool) -> tuple[tuple[float, float], tuple[float, float]]:
    across, down = (box.left, box.right), (box.top, box.bottom)
    return (down, across) if sideways else (across, down)


def _bars(patches: list[Patch], panel: Panel, sideways: bool) -> list[_Bar]:
    room, reach = _spans(panel.box, sideways)
    bars = [_Bar(patch, *_spans(patch.box, sideways)) for patch in patches]
    bars = [bar for bar in bars if TOUCH < bar.sides[1] - bar.sides[0] < MAX_THICKNESS * (room[1] - room[0])]
    if not bars:
        return []
    places, values = (panel.up, panel.across) if sideways else (panel.across, panel.up)
    baseline, is_natural = _baseline(bars, values, reach)
    every, bars = bars, _standing(bars, baseline)
    if values.scale and len(values.scale.pixels) > 2 and not values.is_category:
        standing = set(bars)
        bars = _over_break(bars, [bar for bar in every if bar not in standing])
    if places.is_category and bars:  # a sliver among them is a piece of an axis, an error bar or a pattern
        breadths = [bar.sides[1] - bar.sides[0] for bar in bars]
        usual = np.quantile(breadths, 0.5, weights=[bar.patch.box.area + 1 for bar in bars], method="inverted_cdf")
        bars = [bar for bar, breadth in zip(bars, breadths, strict=True) if breadth > SLIVER * usual]
    lengths = {round(abs(bar.far - baseline)) for bar in bars}
    fills_plot = all(length > 0.98 * (reach[1] - reach[0]) for length in lengths)
    if places.is_category and is_natural and not (fills_plot and len(bars) < len(places.ticks)):
        return bars
    thicknesses = {round(bar.sides[1] - bar.sides[0]) for bar in bars}
    columns = {round(bar.sides[0]) for bar in bars}
    enough = len(columns) >= 2 if is_natural else len(columns) >= 3 and max(thicknesses) - min(thicknesses) <= 2
    return bars if enough and not fills_plot and (len(lengths) > 1 or len(bars) > 3) else []


def _baseline(bars: list[_Bar], values: Axis, reach: tuple[float, float]) -> tuple[float, bool]:
    """The place where most bars end, and whether it is one where bars start: zero, or the plot's edge."""
    ends = np.sort([end for bar in bars for end in (bar.ends if bar.ends[1] - bar.ends[0] > TOUCH else bar.ends[:1])])
    counts = np.searchsorted(ends, ends + TOUCH) - np.searchsorted(ends, ends - TOUCH)
    at_edge = np.abs(ends[:, None] - reach).min(axis=1) < NEAR_EDGE * (reach[1] - reach[0])
    at_zero = np.zeros(len(ends), bool)
    lowest = np.zeros(len(ends), bool)
    if values.scale is not None and values.scale.kind in ("linear", "log"):
        at_zero = np.abs(ends - values.scale.to_pixel(int(values.scale.kind == "log"))) < FLUSH
        lowest = values.scale.to_value(ends) <= values.scale.to_value(np.mean(reach))
    best = int(np.argmax(counts * (1 + at_zero + 0.3 * at_edge + 0.2 * lowest)))
    return float(ends[best]), bool(at_edge[best] or at_zero[best])


def _standing(bars: list[_Bar], baseline: float) -> list[_Bar]:
    for bar in bars:
        bar.near, bar.far = sorted(bar.ends, key=lambda end: abs(end - baseline))
    tops: dict[int, list[float]] = defaultdict(list)
    standing = []
    for bar in sorted(bars, key=lambda bar: abs(bar.near - baseline)):
        column = round(sum(bar.sides) / 2)
        below = [top for near in (column - 1, column, column + 1) for top in tops[near][-20:]]
        rest = min((abs(bar.near - top) for top in below), default=np.inf)
        if min(abs(bar.near - baseline), rest) < bar.slack:
            bar.stacked = rest + LEVEL < abs(bar.near - baseline)
            tops[column].append(bar.far)
            standing.append(bar)
    return standing


def _over_break(standing: list[_Bar], others: list[_Bar]) -> list[_Bar]:
    """On a broken axis, a long bar goes on as a piece of its own."""
    bars = []
    for bar in standing:
        pieces = [each for each in others if abs(sum(each.sides) - sum(bar.sides)) < FLUSH]
        pieces = [each for each in pieces if style_of(each.patch) == style_of(bar.patch)]
        last = max([bar, *pieces], key=lambda each: abs(each.far - bar.near))
        bars.append(replace(last, near=bar.near, stacked=bar.stacked))
    return bars


def _merit(bars: list[_Bar], sideways: bool, panel: Panel) -> float:
    places, values = (panel.up, panel.across) if sideways else (panel.across, panel.up)
    return len(bars) * (1 + places.is_category - 0.8 * values.is_category)


def _trace(bars: list[_Bar], sideways: bool, may_be_bins: bool) -> Trace:
    # A bar that the frame cuts short still has its true length in the file.
    wholes = [_spans(box_of(bar.patch.outline), sideways)[1][int(bar.far > bar.near)] for bar in bars]
    points = np.array([(sum(bar.sides) / 2, whole) for bar, whole in zip(bars, wholes, strict=True)])
    usual = max(bars, key=lambda bar: bar.patch.box.area).patch
    order = min(bar.patch.order for bar in bars)
    trace = Trace("bars", points[:, ::-1] if sideways else points, Look(patch=usual), order, sideways=sideways)
    trace.ends[:, BASE] = [bar.near if bar.stacked else np.nan for bar in bars]
    touching = [abs(before.sides[1] - after.sides[0]) < FLUSH for before, after in pairwise(bars)]
    if may_be_bins and 3 * sum(touching) > len(touching):
        trace.ends[:, WIDTH] = [bar.sides[1] - bar.sides[0] for bar in bars]
    trace.hidden = np.abs(points[:, 1] - [bar.far for bar in bars]) > FLUSH
    return trace


def _take_patterns(parts: Parts, patches: list[Patch]) -> None:
    """Many small shapes that fill a bar, and are drawn nowhere else, become its texture."""
    looks: dict[Hashable, list[Marker]] = defaultdict(list)
    for marker in parts.markers if patches else ():
        looks[marker.look].append(marker)
    boxes = np.reshape([(p.box.left, p.box.top, p.box.right, p.box.bottom) for p in patches], (-1, 1, 4))
    for group in (group for group in looks.values() if len(group) >= MIN_PATTERN):
        centres, size = np.array([(marker.x, marker.y) for marker in group]), group[0].size
        inside = ((boxes[..., :2] - size <= centres) & (centres <= boxes[..., 2:] + size)).all(axis=2)
        if inside.any(axis=0).all() and len(set(centres[:, 1].round(1))) < len(group) / 2:  # in rows
            filled = [patch for patch, own in zip(patches, inside, strict=True) if own.sum() >= MIN_PATTERN / 4]
            cut_off = (p for p in parts.patches if any(within(p.box, patch.box, size) for patch in filled))
            parts.remove({*group, *cut_off})
            for patch in filled:
                patch.texture = patch.texture or 1


def take_hatching(strokes: list[Stroke], patches: list[Patch]) -> list[Stroke]:
    """Strokes that hatch a rectangle become its texture; the others are returned."""
    if not patches:
        return strokes
    boxes = np.array([(p.box.left, p.box.top, p.box.right, p.box.bottom) for p in patches])
    inside = defaultdict(list)
    for stroke in strokes:
        box = cut(stroke.box, stroke.clip)
        holds = (boxes[:, :2] - FLUSH <= (box.left, box.top)) & (boxes[:, 2:] + FLUSH >= (box.right, box.bottom))
        for i in np.flatnonzero(holds.all(axis=1))[-1:].tolist():
            if stroke.is_straight and not within(stroke.box, patches[i].box, -FLUSH):
                inside[i].append(stroke)
    hatch: set[Stroke] = set()
    for i, members in inside.items():
        directions = [_direction(stroke) for stroke in members]
        repeated = {each for each in set(directions) if directions.count(each) > (3 if each % 90 == 0 else 0)}
        hatch.update(stroke for stroke, each in zip(members, directions, strict=True) if each in repeated)
        patches[i].texture = patches[i].texture or sum(2 + each for each in repeated)
    return [stroke for stroke in strokes if stroke not in hatch]


def _direction(stroke: Stroke) -> int:
    across, down = stroke.points[-1] - stroke.points[0]
    return round(degrees(atan2(down, across)) / HATCH_STEP) * HATCH_STEP % 180
