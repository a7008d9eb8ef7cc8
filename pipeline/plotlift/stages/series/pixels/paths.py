"""Turns a traced route into the vertices of its line: tips of peaks, hidden stretches and true gaps."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import hypot

import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.ranks import median
from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.curves import Curve
from plotlift.stages.series.pixels.ink import AROUND, Floats, Indices
from plotlift.stages.series.pixels.places import Places
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.routes import Route
from plotlift.stages.series.pixels.traits import colour_cost, line_width

TIP = 2.0  # pixels by which a run must reach past its centre to hold a peak
RIPPLE = 1.2  # pixels of bend from one column to the next, below which a line is smoothed
TIP_REACH = 1.2  # text heights beyond a tip within which its ink must end
FADING = 0.6  # of a line's usual probability
SHORT_JUMP = 0.8  # text heights; a longer jump looks for the ink that hides it
TRUE_GAP = 2.0  # text heights of bare paper that break a line in two
MOSTLY_HIDDEN = 2.0  # times its seen width; a line that would hide for longer is a branch of the other
JAGGED = 0.8  # needless rise and fall for each pixel of width
OWN_COLOUR = 2.0  # colour cost
END_CONTRAST = 60  # levels between a line and the paper beyond its end
CONTACT = 3.5  # pixels, beyond the stroke's width, within which a line's end lies on another line


@dataclass(frozen=True, eq=False)
class Trail:
    points: Floats
    hidden: NDArray[np.bool_]
    segment: Indices

    def only(self, kept: Indices | NDArray[np.bool_]) -> "Trail":
        return Trail(self.points[kept], self.hidden[kept], self.segment[kept])

    def y_at(self, x: Floats | float) -> Floats:
        return np.asarray(np.interp(x, *self._by_x))

    @cached_property
    def _by_x(self) -> Floats:
        return np.ascontiguousarray(self.points[np.argsort(self.points[:, 0], kind="stable")].T)

    @cached_property
    def dense(self) -> Floats:
        """Places along the line, about a pixel apart."""
        reach = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(self.points, axis=0).T))])
        at = np.linspace(0, reach[-1], int(reach[-1]) + 1)
        return np.column_stack([np.interp(at, reach, values) for values in self.points.T])

    def passes(self, points: Floats, reach: float) -> NDArray[np.bool_]:
        """Whether the line comes within reach of each point."""
        return self._course.are_near(points, reach)

    @cached_property
    def _course(self) -> Places:
        return Places(self.dense)

    @cached_property
    def span(self) -> tuple[float, float]:
        return float(self.points[:, 0].min()), float(self.points[:, 0].max())

    @property
    def width(self) -> float:
        return self.span[1] - self.span[0]

    @cached_property
    def extent(self) -> float:
        """The diagonal of its box."""
        return hypot(self.width, np.ptp(self.points[:, 1]))

    @cached_property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())


def plain_trail(points: Floats, hidden: bool = False, segment: int = 1) -> Trail:
    return Trail(points, np.full(len(points), hidden), np.full(len(points), segment))


def joined(trails: list[Trail]) -> Trail:
    return Trail(*(np.concatenate([getattr(t, name) for t in trails]) for name in ("points", "hidden", "segment")))


def trail_of(plot: PlotInk, curve: Curve) -> Trail:
    route = curve.route
    firm = np.flatnonzero(route.own > FADING * median(route.seen.own))  # the map fades out beyond a line's ends
    shown = np.flatnonzero(route.own)
    shown = shown[(shown >= min(firm[0], shown[0] + 2)) & (shown <= max(firm[-1], shown[-1] - 2))]
    kept = _without_rims(route, shown)
    vertices, sources = _vertices(route.only(kept))
    trail = _bridged(plot, curve, vertices, shown, shown.searchsorted(kept[sources]))
    points, width = trail.points, line_width(curve.traits)
    for way in (1, -1):
        _end_with_ink(plot, points[::way], width)
    _sharpen_tips(plot, points, width)
    return trail.only(np.concatenate([[True], (points[1:] != points[:-1]).any(axis=1)]))


def _bridged(plot: PlotInk, curve: Curve, vertices: Floats, shown: Indices, sources: Indices) -> Trail:
    """Joins the stretches that show, across the longer jumps. `sources` has each vertex's place among `shown`."""
    stops = np.flatnonzero(np.diff(shown) > 1)
    resumes = sources.searchsorted(stops, side="right")
    is_long = np.hypot(*(vertices[resumes] - vertices[resumes - 1]).T) >= SHORT_JUMP * plot.unit
    trails, segment, first = [], 1, 0
    for stop, resume in zip(stops[is_long].tolist(), resumes[is_long].tolist(), strict=True):
        trails.append(plain_trail(vertices[first:resume], False, segment))
        unseen, first = curve.route.points[shown[stop] + 1 : shown[stop + 1]], resume
        bridge = _bridge(plot, vertices[resume - 1], vertices[resume], unseen, curve.traits[channels.LINE_COLOUR])
        if bridge is None:
            segment += 1
        else:
            trails.append(plain_trail(bridge, True, segment))
    return joined([*trails, plain_trail(vertices[first:], False, segment)])


def _sharpen_tips(plot: PlotInk, points: Floats, width: float) -> None:
    """The network fades before the tip of a needle, so each is moved out to where its ink ends."""
    rises, paper = np.diff(points[:, 1]), 255 * plot.paper.min()
    reach = np.arange(0, TIP_REACH * plot.unit, 0.5)
    is_tip = (rises[:-1] * rises[1:] < 0) & (np.minimum(np.abs(rises[:-1]), np.abs(rises[1:])) > 4 * TIP)
    if not len(tips := np.flatnonzero(is_tip) + 1):
        return
    outward = np.sign(rises[tips - 1])
    x, y = points[tips].T[..., None]
    lanes = np.stack(np.broadcast_arrays(x + AROUND[..., None], y + outward[:, None] * reach), axis=-1)
    depth = paper - plot.ink.shade_at(lanes).min(axis=0)
    is_past = depth < depth[:, :1] / 2
    points[tips, 1] += np.maximum(reach[is_past.argmax(axis=1)] - width / 2, 0) * outward


def _end_with_ink(plot: PlotInk, points: Floats, width: float) -> None:
    """Moves the last vertex to where the stroke's cap begins."""
    heading = points[-1] - points[max(len(points) - 8, 0)]
    if np.hypot(*heading) < 4:
        return
    heading /= np.hypot(*heading)
    reach = np.arange(-2 - width / 2, 4 + width, 0.5)
    shade = plot.ink.shade_at(points[-1] + reach[:, None] * heading).astype(float)
    is_past = shade > (shade[:4].mean() + shade[-1]) / 2
    if shade[-1] - shade[:4].mean() > END_CONTRAST:
        end = points[-1] + (reach[is_past.argmax()] - 0.25 - width / 2) * heading
        points[-4:][(points[-4:] - end) @ heading > 0] = end
        points[-1] = end


def _without_rims(route: Route, shown: Indices) -> Indices:
    """A stretch's upright end is several columns thick, and the outer ones add nothing."""
    tops, bottoms = route.top[shown].tolist(), route.bottom[shown].tolist()

    def is_rim(outer: int, inner: int) -> bool:
        return bool(
            bottoms[inner] - tops[inner] > 4 * TIP and tops[outer] >= tops[inner] and bottoms[outer] <= bottoms[inner]
        )

    kept = np.zeros(len(shown), bool)
    for first, stop in pairwise([0, *(np.flatnonzero(np.diff(shown) > 1) + 1).tolist(), len(shown)]):
        last = stop - 1
        while first < last and is_rim(first, first + 1):
            first += 1
        while first < last and is_rim(last, last - 1):
            last -= 1
        kept[first : last + 1] = True
    return shown[kept]


def _vertices(runs: Route) -> tuple[Floats, Indices]:
    """A vertex a column, or two where the line turns within it; and the run that each comes from."""
    top, bottom, y = runs.top + 1.0, runs.bottom + 0.0, runs.centre.copy()
    own, is_joined = np.arange(len(y)), np.diff(runs.column) == 1
    before, after = own - np.append(False, is_joined), own + np.append(is_joined, False)  # itself, at a stretch's end
    ripple = (y[after] - y) - (y - y[before])  # from the pixel grid
    y += np.where((np.abs(ripple) < RIPPLE) & (after - before == 2), ripple / 4, 0)

    def is_tip(reach: Floats) -> NDArray[np.bool_]:
        return np.asarray(((reach > reach[before]) | (before == own)) & (reach >= reach[after]))

    peak, trough = is_tip(-top) & (y - top > TIP), is_tip(bottom) & (bottom - y > TIP)
    falling = (y[after] > y[before]) | (before == after)
    high, low = np.where(peak, top, y), np.where(trough, bottom, y)
    both = np.column_stack([np.where(falling, high, low), np.where(falling, low, high)]).ravel()
    kept = np.flatnonzero(np.column_stack([np.ones(len(y), bool), peak | trough]))
    return np.column_stack([runs.column[kept // 2] + 0.5, both[kept]]), kept // 2


def _bridge(plot: PlotInk, start: Floats, end: Floats, detour: Floats, colour: Floats) -> Floats | None:
    """The vertices between two seen stretches, along the ink that covers them; None across a true gap."""
    chord = np.linspace(start, end, int(np.hypot(*(end - start))))
    cells = plot.ink.cells(chord)
    is_own = colour_cost(plot.ink.pixels[cells] / 255, colour) < OWN_COLOUR
    if np.maximum(plot.cover[cells], is_own).mean() > 0.85 or plot.is_closed[cells].mean() > 0.7:
        return chord[1:-1][:: max(len(chord) // 3, 1)]
    bare = plot.cover[plot.ink.cells(detour)] < 0.2
    is_cut_off = np.abs(detour[:, 1] - plot.box.top) < CONTACT
    if (bare | is_cut_off).sum() > TRUE_GAP * plot.unit and (bare | is_cut_off).mean() > 0.7:
        return None
    return np.asarray(detour[~bare][1:-1:2])


def _is_jagged(trail: Trail, seen: float) -> bool:
    """Two lines never share many ups and downs."""
    travel = np.abs(np.diff(trail.points[:, 1])).sum() - np.ptp(trail.points[:, 1])
    return bool(trail.width > 0.15 * seen and travel > JAGGED * trail.width)


def extended_under(trail: Trail, width: float, hosts: list[tuple[Trail, bool]]) -> Trail:
    """Carry a line's ends on beneath the line that they run into, for as far as that one goes.

    Each host comes with whether the line may as well be a branch of it; then it is not carried far.
    """
    seen = trail.width
    for end, way in ((0, -1), (-1, 1)):
        point, offers = trail.points[end], []
        for host, may_branch in hosts:
            distance = float(np.hypot(*(host.dense - point).T).min())
            if distance >= CONTACT + width:
                continue
            beyond = host.only(way * (host.points[:, 0] - point[0]) > 1)
            if (
                len(beyond.points) > 1
                and not _is_jagged(beyond, seen)
                and not (may_branch and beyond.width > MOSTLY_HIDDEN * seen)
            ):
                offers.append((distance, beyond.points))
        if offers:
            tail = plain_trail(min(offers, key=lambda offer: offer[0])[1], True, trail.segment[end])
            trail = joined([tail, trail] if way < 0 else [trail, tail])
    return trail
