"""A stated line: our own trace where that agrees with it, or else the ink along its course."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from scipy.ndimage import binary_closing, gaussian_filter1d
from scipy.spatial import KDTree

from plotlift.model.series import Mark, Series, Style
from plotlift.stages.proposal.ink import SEEN, AreaInk, Mask, Measured
from plotlift.stages.proposal.panels import Claim
from plotlift.stages.proposal.scales import Floats

MOST_SAMPLES = 2000  # along one line
OFFSETS = 31  # tried across it
BEND, STRAY = 0.35, 0.7  # what a pixel's change of offset costs, and an offset of the whole reach; ink earns 1
UNDER = 0.4  # earned by ink of another colour, beneath which the line may run
DASH_GAP = 1.5  # text heights
AGREED = 0.93  # of a line's length
NOISY = 2.5  # reaches from a stated line within which our trace may wander: a model smooths the noise away
WORSE = 0.05  # share of its length by which our trace may show less ink than the snapped line, and still be kept
SHAPE_TOLERANCE = 0.3  # pixels
SIGMA, HIDDEN_SIGMA = 0.5, 1.5  # pixels
PLAIN_WIDTH = 0.18  # text heights


def resampled(points: Floats, step: float) -> Floats:
    """Evenly along a line, with both ends."""
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])
    at = np.linspace(0, along[-1], int(np.clip(along[-1] / step, 1, MOST_SAMPLES)) + 1)
    return np.column_stack([np.interp(at, along, side) for side in points.T])


def places_of(series: Series) -> Floats:
    return np.reshape([(mark.x, mark.y) for mark in series.marks], (-1, 2))


def course_of(series: Series, step: float) -> Floats:
    """Its markers, or places all along its line."""
    if series.kind != "line":
        return places_of(series)
    cuts = np.flatnonzero(np.diff([mark.segment for mark in series.marks])) + 1
    return np.vstack([resampled(piece, step) for piece in np.split(places_of(series), cuts)])


def snap_line(inks: AreaInk, index: int, claim: Claim, own: Sequence[Series], rivals: Sequence[Floats]) -> Measured:
    """`rivals` are the courses of other lines of its colour, whose ink is no proof of this one."""
    stated = resampled(claim.points, inks.pixel)
    course = _followed(inks, index, stated)
    seen, bare = _support(inks, index, claim, course, rivals)
    dash = "solid" if claim.stated.dash == "none" else claim.stated.dash
    style = Style(claim.colour, dash=dash, width=_width(inks, index, course[seen]))
    moved = float(np.percentile(np.hypot(*(course - stated).T), 80)) / inks.reach
    best = Measured(Series("line", _vertices(course, seen), style), float(seen.mean()), float(bare.mean()), moved)
    least = best.seen - WORSE
    for series in own:
        if series.kind == "line" and _agrees(traced := course_of(series, inks.pixel), claim.points, stated, inks):
            seen, bare = _support(inks, index, claim, traced, rivals)
            if seen.mean() >= least:
                best = Measured(_confirmed(series, traced[seen], inks), float(seen.mean()), float(bare.mean()))
                least = best.seen
    return best


def _confirmed(series: Series, seen: Floats, inks: AreaInk) -> Series:
    """Our trace without its doubts. What it only inferred is seen where it shows the stated colour."""
    shows = KDTree(seen).query(places_of(series))[0] < inks.pixel
    marks = (replace(m, evidence="seen") if is_seen else m for m, is_seen in zip(series.marks, shows, strict=True))
    return replace(series, marks=tuple(marks), doubts=())


def _agrees(traced: Floats, vertices: Floats, stated: Floats, inks: AreaInk) -> bool:
    tree = KDTree(traced)
    passed = (tree.query(stated)[0] < inks.reach / 2).mean(), (tree.query(vertices)[0] < inks.reach / 2).mean()
    return bool(min(max(passed), (KDTree(stated).query(traced)[0] < NOISY * inks.reach / 2).mean()) >= AGREED)


def _normals(course: Floats) -> Floats:
    ways = gaussian_filter1d(np.gradient(course, axis=0), 2, axis=0)
    return np.asarray(ways[:, ::-1] * (-1, 1) / np.maximum(np.hypot(*ways.T), 1e-9)[:, None])


def _followed(inks: AreaInk, index: int, stated: Floats) -> Floats:
    """The offsets across the stated line that gather most of its ink and change least, by dynamic programming."""
    offsets = np.linspace(-inks.reach, inks.reach, OFFSETS)
    places = stated[:, None] + _normals(stated)[:, None] * offsets[:, None]
    centred = 0.5 + 0.5 * inks.odds("line", places)
    gains = centred * (inks.share(places, index) + UNDER * inks.inked(places, index))
    costs = STRAY * (offsets / inks.reach) ** 2 - gains
    bends = BEND * np.abs(offsets[:, None] - offsets) / inks.pixel
    total, came_from = costs[0], []
    for cost in costs[1:]:
        ways = total + bends
        came_from.append(ways.argmin(axis=1))
        total = ways.min(axis=1) + cost
    path = [int(total.argmin())]
    for before in reversed(came_from):
        path.append(before[path[-1]])
    return np.asarray(gaussian_filter1d(places[np.arange(len(places)), path[::-1]], 0.7, axis=0, mode="nearest"))


def _support(inks: AreaInk, index: int, claim: Claim, course: Floats, rivals: Sequence[Floats]) -> tuple[Mask, Mask]:
    """Where it is seen, and where there is no ink at all."""
    near = course[:, None] + np.array([(0, 0), (0.7, 0), (-0.7, 0), (0, 0.7), (0, -0.7)]) * inks.pixel
    seen, inked = inks.share(near, index).max(axis=1) > SEEN, inks.inked(near, index).max(axis=1) > 0.6
    is_dashed = claim.stated.dash not in ("none", "solid")
    step = max(float(np.median(np.hypot(*np.diff(course, axis=0).T))), inks.pixel / 2)
    gap = np.ones(int(DASH_GAP * inks.unit / step) + 1 if is_dashed else 3)
    seen, inked = (mask | binary_closing(mask, gap) for mask in (seen, inked))
    bare = ~(seen | inked | inks.is_covered(course))
    for rival in rivals:
        seen &= KDTree(rival).query(course)[0] > inks.pixel
    return seen, bare


def _width(inks: AreaInk, index: int, seen: Floats) -> float:
    if len(seen) < 2:
        return PLAIN_WIDTH * inks.unit
    offsets, step = np.linspace(-inks.unit / 2, inks.unit / 2, OFFSETS, retstep=True)
    shares = inks.share(seen[:, None] + _normals(seen)[:, None] * offsets[:, None], index)
    return max(float(np.percentile(shares.sum(axis=1), 70) * step), inks.pixel)


def _vertices(course: Floats, seen: Mask) -> tuple[Mark, ...]:
    marks = []
    for run in np.split(np.arange(len(course)), np.flatnonzero(np.diff(seen)) + 1):
        kept = cv2.approxPolyDP(course[run].astype(np.float32), SHAPE_TOLERANCE, closed=False)[:, 0].tolist()
        marks += [Mark(x, y, SIGMA) if seen[run[0]] else Mark(x, y, HIDDEN_SIGMA, "hidden") for x, y in kept]
    return tuple(marks)
