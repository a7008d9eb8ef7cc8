"""Turns a traced route into the vertices of its line: tips of peaks, hidden stretches and true gaps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plotlift.series.pixels import channels
from plotlift.series.pixels.curves import Curve
from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats, Indices
from plotlift.series.pixels.routes import Route
from plotlift.series.pixels.traits import colour_cost, line_width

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
        order = np.argsort(self.points[:, 0], kind="stable")
        return np.asarray(np.interp(x, *self.points[order].T))

    def dense(self) -> Floats:
        """Places along the line, about a pixel apart."""
        reach = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(self.points, axis=0).T))])
        at = np.linspace(0, reach[-1], int(reach[-1]) + 1)
        return np.column_stack([np.interp(at, reach, values) for values in self.points.T])

    @property
    def span(self) -> tuple[float, float]:
        return float(self.points[:, 0].min()), float(self.points[:, 0].max())

    @property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())


def plain_trail(points: Floats, hidden: bool = False, segment: int = 1) -> Trail:
    return Trail(points, np.full(len(points), hidden), np.full(len(points), segment))


def joined(trails: list[Trail]) -> Trail:
    return Trail(*(np.concatenate([getattr(t, name) for t in trails]) for name in ("points", "hidden", "segment")))


def trail_of(ground: Ground, curve: Curve) -> Trail:
    route = curve.route
    firm = np.flatnonzero(route.own > FADING * np.median(route.seen.own))  # the map fades out beyond a line's ends
    shown = np.flatnonzero(route.own)
    shown = shown[(shown >= min(firm[0], shown[0] + 2)) & (shown <= max(firm[-1], shown[-1] - 2))]
    parts = np.split(shown, np.flatnonzero(np.diff(route.column[shown]) > 1) + 1)
    trails, segment = [plain_trail(_vertices(route.only(parts[0])))], 1
    for before, after in zip(parts, parts[1:], strict=False):
        stretch, unseen = _vertices(route.only(after)), route.points[before[-1] + 1 : after[0]]
        bridge = _bridge(ground, trails[-1].points[-1], stretch[0], unseen, curve.traits[channels.LINE_COLOUR])
        if bridge is None:
            segment += 1
        else:
            trails.append(plain_trail(bridge, True, segment))
        trails.append(plain_trail(stretch, False, segment))
    trail = joined(trails)
    for points in (trail.points, trail.points[::-1]):
        _end_with_ink(ground, points, line_width(curve.traits))
    _sharpen_tips(ground, trail.points, line_width(curve.traits))
    return trail.only(np.flatnonzero(np.diff(trail.points, axis=0, prepend=np.inf).any(axis=1)))


def _sharpen_tips(ground: Ground, points: Floats, width: float) -> None:
    """The network fades before the tip of a needle, so each is moved out to where its ink ends."""
    rises, paper = np.diff(points[:, 1]), 255 * ground.paper.min()
    reach = np.arange(0, TIP_REACH * ground.unit, 0.5)
    is_tip = (rises[:-1] * rises[1:] < 0) & (np.minimum(np.abs(rises[:-1]), np.abs(rises[1:])) > 4 * TIP)
    for index in np.flatnonzero(is_tip) + 1:
        outward = np.array([0, np.sign(rises[index - 1])])
        lanes = [ground.ink.shade_at(points[index] + (aside, 0) + reach[:, None] * outward) for aside in (-1, 0, 1)]
        depth = paper - np.min(lanes, axis=0)
        if (is_past := depth < depth[0] / 2).any():
            points[index] += max(reach[is_past.argmax()] - width / 2, 0) * outward


def _end_with_ink(ground: Ground, points: Floats, width: float) -> None:
    """Moves the last vertex to where the stroke's cap begins."""
    heading = points[-1] - points[max(len(points) - 8, 0)]
    if np.hypot(*heading) < 4:
        return
    heading /= np.hypot(*heading)
    reach = np.arange(-2 - width / 2, 4 + width, 0.5)
    shade = ground.ink.shade_at(points[-1] + reach[:, None] * heading).astype(float)
    is_past = shade > (shade[:4].mean() + shade[-1]) / 2
    if shade[-1] - shade[:4].mean() > END_CONTRAST:
        end = points[-1] + (reach[is_past.argmax()] - 0.25 - width / 2) * heading
        points[-4:][(points[-4:] - end) @ heading > 0] = end
        points[-1] = end


def _without_rims(runs: Route) -> Route:
    """An upright end is several columns thick, and the outer ones add nothing."""
    first, last = 0, len(runs.column) - 1

    def is_rim(outer: int, inner: int) -> bool:
        is_within = runs.top[outer] >= runs.top[inner] and runs.bottom[outer] <= runs.bottom[inner]
        return bool(is_within and runs.bottom[inner] - runs.top[inner] > 4 * TIP)

    while first < last and is_rim(first, first + 1):
        first += 1
    while first < last and is_rim(last, last - 1):
        last -= 1
    return runs.only(np.arange(first, last + 1))


def _vertices(runs: Route) -> Floats:
    """A vertex a column, or two where the line turns within it."""
    runs = _without_rims(runs)
    top, bottom, y = runs.top + 1.0, runs.bottom + 0.0, runs.centre.copy()
    ripple = np.diff(y, 2)  # from the pixel grid
    y[1:-1] += np.where(np.abs(ripple) < RIPPLE, ripple / 4, 0)

    def is_tip(reach: Floats) -> NDArray[np.bool_]:
        around = np.pad(reach, 1, constant_values=-np.inf)
        return np.asarray((reach > around[:-2]) & (reach >= around[2:]))

    peak, trough = is_tip(-top) & (y - top > TIP), is_tip(bottom) & (bottom - y > TIP)
    falling = np.gradient(y) > 0 if len(y) > 1 else np.ones(1, bool)
    high, low = np.where(peak, top, y), np.where(trough, bottom, y)
    both = np.where(falling[:, None], np.column_stack([high, low]), np.column_stack([low, high])).ravel()
    points = np.column_stack([np.repeat(runs.column + 0.5, 2), both])
    return points[np.column_stack([np.ones(len(y), bool), peak | trough]).ravel()]


def _bridge(ground: Ground, start: Floats, end: Floats, detour: Floats, colour: Floats) -> Floats | None:
    """The vertices between two seen stretches, along the ink that covers them; None across a true gap."""
    length = float(np.hypot(*(end - start)))
    if length < SHORT_JUMP * ground.unit:
        return np.empty((0, 2))
    chord = np.linspace(start, end, int(length))
    covered = ground.cover[ground.ink.cells(chord)]
    is_own = colour_cost(ground.ink.pixels[ground.ink.cells(chord)] / 255, colour) < OWN_COLOUR
    if np.maximum(covered, is_own).mean() > 0.85 or ground.is_closed[ground.ink.cells(chord)].mean() > 0.7:
        return chord[1:-1][:: max(len(chord) // 3, 1)]
    bare = ground.cover[ground.ink.cells(detour)] < 0.2
    is_cut_off = np.abs(detour[:, 1] - ground.box.top) < CONTACT
    if (bare | is_cut_off).sum() > TRUE_GAP * ground.unit and (bare | is_cut_off).mean() > 0.7:
        return None
    return np.asarray(detour[~bare][1:-1:2])


def _is_jagged(trail: Trail, seen: float) -> bool:
    """Two lines never share many ups and downs."""
    travel = np.abs(np.diff(trail.points[:, 1])).sum() - np.ptp(trail.points[:, 1])
    return bool(np.ptp(trail.span) > 0.15 * seen and travel > JAGGED * np.ptp(trail.span))


def extended_under(trail: Trail, width: float, hosts: list[tuple[Trail, bool]]) -> Trail:
    """Carry a line's ends on beneath the line that they run into, for as far as that one goes.

    Each host comes with whether the line may as well be a branch of it; then it is not carried far.
    """
    seen = np.ptp(trail.span)
    for end, way in ((0, -1), (-1, 1)):
        point, offers = trail.points[end], []
        for host, may_branch in hosts:
            beyond = host.only(way * (host.points[:, 0] - point[0]) > 1)
            if (
                len(beyond.points) > 1
                and not _is_jagged(beyond, seen)
                and not (may_branch and np.ptp(beyond.span) > MOSTLY_HIDDEN * seen)
            ):
                offers.append((float(np.hypot(*(host.dense() - point).T).min()), beyond.points))
        distance, points = min(offers, key=lambda offer: offer[0], default=(np.inf, trail.points))
        if distance < CONTACT + width:
            tail = plain_trail(points, True, trail.segment[end])
            trail = joined([tail, trail] if way < 0 else [trail, tail])
    return trail
