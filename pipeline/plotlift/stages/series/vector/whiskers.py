"""Error bars: stems, their caps, and the marks that they belong to."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from scipy.spatial import KDTree

from plotlift.model.outlines import Points
from plotlift.stages.series.vector.parts import SAME_COLOUR, TOUCH, Parts, Stroke
from plotlift.stages.series.vector.rectangles import FLUSH
from plotlift.stages.series.vector.strokes import is_rule
from plotlift.stages.series.vector.traces import BOTTOM, LEFT, RIGHT, TOP, Look, Trace

ON_STEM = 1.1  # pixels between a stem and the middle of its mark or its cap
MAX_RIVALS = 200  # marks on one stem's line that are weighed as its owner
MIN_IMPULSES = 5
MIN_CAPS = 2
MAX_GAP = 1.5  # text heights between a mark and its error bar
MIN_ON_LINE = 4  # error bars on a line with no markers; fewer meet its vertices by chance
OTHER_COLOUR = 0.3  # costs; being wholly lopsided costs 0.5
ONE_SIDED = 0.25
WRONG_END = 0.5
VERTEX_ONLY = 0.1
BY_CHANCE = 0.6
ON_BAR = 0.3  # a gain: the points over a bar have no error bars of their own
OTHER_SIZE = 0.15  # share by which a mean's marker differs from those of its observations
MIN_SPREAD = 0.2  # share of loose markers that have error bars, if not by chance


@dataclass(eq=False, slots=True)
class Stem:
    stroke: Stroke
    axis: int  # 1 if it is upright
    place: float  # across it
    low: float
    high: float
    caps: set[int] = field(default_factory=set)  # the ends that have one: 0 for `low`, 1 for `high`

    @property
    def capped(self) -> bool:
        return bool(self.caps)

    @property
    def length(self) -> float:
        return self.high - self.low

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    @staticmethod
    def of(stroke: Stroke) -> "Stem":
        box = stroke.box
        if box.height >= box.width:
            return Stem(stroke, 1, box.centre[0], box.top, box.bottom)
        return Stem(stroke, 0, box.centre[1], box.left, box.right)


def take_stems(parts: Parts, bars: list[Trace], unit: float) -> list[Stem]:
    """Take out the strokes that can only be error bars, with their caps, before dashes are joined."""
    stems = [Stem.of(stroke) for stroke in parts.strokes if is_rule(stroke)]
    if not stems:
        return []
    caps, bare = _caps(stems)
    centres = np.vstack([np.reshape([(m.x, m.y) for m in parts.markers], (-1, 2)), *(bar.points for bar in bars)])
    lookup = _Lookup(centres)
    _close_gaps([stem for stem in stems if len(stem.caps) == 1], lookup, unit)
    stubs = {cap.stroke: stub for cap in bare if (stub := _stub(cap, lookup, unit))}
    caps |= {*stubs, *(cap.stroke for cap in bare if len(caps) > MIN_CAPS)}
    sure = [stem for stem in stems if stem.stroke not in caps and (stem.capped or _pierces(stem, lookup))]
    taken = caps | {stem.stroke for stem in sure}
    parts.strokes = [stroke for stroke in parts.strokes if stroke not in taken]
    return [*sure, *stubs.values()]


class _Lookup:
    """The points that lie on the line of a stem."""

    def __init__(self, points: Points) -> None:
        self.points = points
        self.orders = [np.argsort(points[:, 1 - axis]) for axis in (0, 1)]
        self.places = [points[order, 1 - axis] for axis, order in enumerate(self.orders)]

    def along(self, stem: Stem, slack: float) -> list[int]:
        first, last = np.searchsorted(self.places[stem.axis], (stem.place - ON_STEM, stem.place + ON_STEM))
        index = self.orders[stem.axis][first:last]
        at = self.points[index, stem.axis]
        return list(index[(stem.low - slack <= at) & (at <= stem.high + slack)][:MAX_RIVALS].tolist())


def _caps(stems: list[Stem]) -> tuple[set[Stroke], list[Stem]]:
    """Those on a stem; and their like that have none, as an error bar may be too short for one."""
    middles = KDTree([stem.stroke.box.centre for stem in stems])
    ends = [(s.place, end) if s.axis else (end, s.place) for s in stems for end in (s.low, s.high)]
    caps = set()
    for i, near in enumerate(middles.query_ball_point(ends, ON_STEM)):
        stem = stems[i // 2]
        for cap in (stems[k] for k in near[:MAX_RIVALS]):
            same_ink = cap.stroke.pen.paint.distance(stem.stroke.pen.paint) < SAME_COLOUR
            tiny = cap.length < 2 * ON_STEM  # a stem so short has its middle at its caps' middles
            if cap.axis != stem.axis and same_ink and not tiny:
                stem.caps.add(i % 2)
                caps.add(cap.stroke)
    sizes = {(cap.pen, cap.is_level, round(cap.length, 1)) for cap in caps}
    alike = (stem for stem in stems if (stem.stroke.pen, stem.stroke.is_level, round(stem.length, 1)) in sizes)
    return caps, [stem for stem in alike if not stem.capped and stem.stroke not in caps]


def _close_gaps(halves: list[Stem], centres: _Lookup, unit: float) -> None:
    """Two halves of an error bar may each stop as far short of their mark."""
    reached = {
        (i, 0 in half.caps): (half, gap)
        for half in halves
        for i in centres.along(half, MAX_GAP * unit)
        for at in [centres.points[i, half.axis]]
        if (gap := at - half.high if 0 in half.caps else half.low - at) > TOUCH
    }
    for (i, is_first), (half, gap) in reached.items():
        other, other_gap = reached.get((i, False), (half, 0))
        if is_first and abs(gap - other_gap) < TOUCH and other.axis == half.axis:
            half.high = other.low = centres.points[i, half.axis]


def _stub(cap: Stem, centres: _Lookup, unit: float) -> Stem | None:
    """The stem that would lead from a cap to a mark close by."""
    axis = 1 - cap.axis
    near = centres.points[centres.along(Stem(cap.stroke, axis, cap.middle, cap.place, cap.place), unit / 2), axis]
    at = min(near.tolist(), key=lambda at: abs(at - cap.place), default=cap.place)
    if abs(at - cap.place) < TOUCH:
        return None
    return Stem(cap.stroke, axis, cap.middle, min(at, cap.place), max(at, cap.place), {int(cap.place > at)})


def _pierces(stem: Stem, centres: _Lookup) -> bool:
    if stem.axis:
        return bool(centres.along(stem, TOUCH))
    inner = centres.along(stem, -0.15 * (stem.high - stem.low))
    return bool(inner) and len(centres.along(stem, TOUCH)) == len(inner) and not stem.stroke.pen.dash and len(inner) < 3


def take_impulses(stems: list[Stem]) -> tuple[list[Trace], list[Stem]]:
    """Stems that rise from one level to different heights are bars of no width. Also returns the others."""
    by_pen = defaultdict(list)
    for stem in stems:
        if stem.axis and not stem.capped:
            by_pen[stem.stroke.pen].append(stem)
    traces, taken = [], set()
    for pen, group in by_pen.items():
        foot, count = Counter(round(end) for stem in group for end in {stem.low, stem.high}).most_common(1)[0]
        tops = [(stem.place, max(stem.low, stem.high, key=lambda end: abs(end - foot))) for stem in group]
        if count >= max(MIN_IMPULSES, 0.9 * len(group)) and len({round(top) for _, top in tops}) > 3:
            traces.append(Trace("bars", np.array(sorted(tops)), Look(pen), group[0].stroke.order))
            taken.update(group)
    return traces, [stem for stem in stems if stem not in taken]


def attach_stems(stems: list[Stem], traces: list[Trace]) -> list[Stem]:
    """Give each stem to the mark that it fits best, and return those that pass through none."""
    traces = [trace for trace in traces if not trace.is_aside and trace.kind != "boxes"]
    if not stems or not traces:
        return stems
    owners = [(trace, i) for trace in traces for i in range(len(trace.points))]
    lookup = _Lookup(np.vstack([trace.points for trace in traces]))
    reach = max(_reach(trace.look) for trace in traces)
    offers: list[tuple[float, int, Stem, Trace, int, tuple[int, ...]]] = []
    for stem in stems:
        met = [owners[k] for k in lookup.along(stem, 2 * reach)]
        for trace, i in [] if _is_level_series(stem, [trace for trace, _ in met]) else met:
            if (offer := _offer(stem, trace, i)) is not None:
                offers.append((offer[0], len(offers), stem, trace, i, offer[1]))
    used: set[Stem] = set()
    claimed: set[tuple[Trace, int, int]] = set()
    # A series has error bars on all its marks or on none: observations lie on their summary's by chance.
    offered = Counter(trace for trace, _ in {(offer[3], offer[4]) for offer in offers})
    offers.sort(key=lambda offer: (offer[0] - BY_CHANCE * offered[offer[3]] / len(offer[3].points), offer[1]))
    for _, _, stem, trace, i, sides in offers:
        if stem not in used and not any((trace, i, side) in claimed for side in sides):
            used.add(stem)
            claimed.update((trace, i, side) for side in sides)
            for side in sides:
                trace.ends[i, side] = _end(stem, side)
    for trace in {trace for trace, _, _ in claimed}:
        _settle(trace)
    anchored = {offer[2] for offer in offers}
    return [stem for stem in stems if stem not in anchored]


def _is_level_series(stem: Stem, met: list[Trace]) -> bool:
    """A line in a colour of its own, such as a baseline, on which several marks of other series lie."""
    paint = stem.stroke.pen.paint
    if stem.axis or stem.capped or paint.is_grey or len(met) < MIN_ON_LINE:
        return False
    return all(paint.distance(each) > SAME_COLOUR for trace in set(met) for each in trace.look.paints)


def _offer(stem: Stem, trace: Trace, i: int) -> tuple[float, tuple[int, ...]] | None:
    """The cost of this stem at this mark, and the sides that it gives."""
    at = float(trace.points[i, stem.axis])
    before, after = at - stem.low, stem.high - at
    low_side, high_side = (TOP, BOTTOM) if stem.axis else (LEFT, RIGHT)
    if (
        min(before, after) < -_reach(trace.look) * (1 + (len(stem.caps) == 1))
        or trace.kind == "bars"
        and trace.sideways == bool(stem.axis)
    ):
        return None
    lopsided = min(before, after) < max(before, after) / 3
    if stem.stroke.pen.dash and not stem.capped and (lopsided or trace.kind == "line"):  # it leads the eye to an axis
        return None
    if trace.kind == "line" and not (stem.axis or stem.capped):
        return None
    overshoot = max(TOUCH / 2, min(stem.stroke.pen.width, max(before, after) / 6))
    if min(before, after) < overshoot < max(before, after) / 3:
        cost, sides = ONE_SIDED + abs(min(before, after)) / 100, (low_side,) if before > after else (high_side,)
    else:
        cost, sides = abs(before - after) / (2 * (abs(before) + abs(after))), (low_side, high_side)  # type: ignore[assignment]
    if len(stem.caps) == 1 and (len(sides) == 2 or (before > after) == (1 in stem.caps)):
        cost += WRONG_END  # a stem with one cap starts at its mark with the other end
    same_ink = min(paint.distance(stem.stroke.pen.paint) for paint in trace.look.paints) < SAME_COLOUR
    if lopsided and not (same_ink or stem.capped or stem.axis and stem.stroke.pen.paint.is_grey):
        return None  # a rule that starts at a point
    cost += 0 if same_ink else OTHER_COLOUR * (1 if stem.stroke.pen.paint.is_grey else 3)
    cost -= ON_BAR * (trace.kind == "bars")
    cost += VERTEX_ONLY * (trace.kind == "line") + abs(trace.points[i, 1 - stem.axis] - stem.place) / 3
    return cost + min(abs(trace.order - stem.stroke.order), 1000) * 1e-5, sides


def _reach(look: Look) -> float:
    """How far from a mark a stub may start: at a marker's edge, or beyond the outline of a bar."""
    if look.patch:
        return FLUSH + (look.patch.edge.width / 2 if look.patch.edge else 0)
    return TOUCH + (0.75 * look.marker.size if look.marker and look.marker.shape != "dash" else 0)


def _end(stem: Stem, side: int) -> float:
    """NaN where the frame cuts the stem off."""
    clip = stem.stroke.clip
    end, edge = {
        TOP: (stem.low, clip.top),
        BOTTOM: (stem.high, clip.bottom),
        LEFT: (stem.low, clip.left),
        RIGHT: (stem.high, clip.right),
    }[side]
    return np.nan if abs(end - edge) < TOUCH / 10 else end


def _settle(trace: Trace) -> None:
    """Stems that all drop to one level only lead the eye, and a line that few stems meet does so by chance."""
    ends = trace.ends[:, :4]
    for pair in (ends[:, :2], ends[:, 2:]):
        given = pair[np.isfinite(pair)].round(1).tolist()
        is_one_sided = np.isfinite(pair).all(axis=1).mean() < MIN_SPREAD  # a mark on that level has both sides
        if is_one_sided and len(given) > 2 and Counter(given).most_common(1)[0][1] > 0.8 * len(given):
            pair[:] = np.nan
        count = np.isfinite(pair).any(axis=1).sum()
        least = MIN_SPREAD * len(ends) if trace.markers and not trace.look.pen else 0
        least = min(MIN_ON_LINE, len(ends) / 2) if trace.kind == "line" else least
        if count < least or count == 1 and len(ends) > 4:
            pair[:] = np.nan
        elif count:
            trace.spread = "bars"


def means_apart(trace: Trace, stems: list[Stem]) -> list[Trace]:
    """Among loose markers of one look, the few larger or smaller ones that each lie within an error bar are means."""
    if not trace.markers or trace.look.pen or not stems:
        return [trace]
    sizes = np.array([marker.size for marker in trace.markers])
    is_odd = np.abs(sizes / np.median(sizes) - 1) > OTHER_SIZE
    if not 0 < 2 * is_odd.sum() < len(sizes) or np.ptp(sizes[is_odd]) > TOUCH:
        return [trace]
    lookup = _Lookup(trace.points)
    on_stems = np.isin(range(len(sizes)), [i for stem in stems for i in lookup.along(stem, TOUCH)])
    if on_stems.all() or not on_stems[is_odd].all():
        return [trace]
    return [Trace.of_markers(list(compress(trace.markers, own))) for own in (~is_odd, is_odd)]
