"""Markers and lines put together as series."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import compress
from math import dist

import numpy as np
from scipy.spatial import KDTree

from plotlift.model.geometry import Box
from plotlift.model.outlines import Points
from plotlift.stages.series.vector.parts import LEVEL, SAME_COLOUR, TOUCH, Marker, Paint, Stroke
from plotlift.stages.series.vector.strokes import evenly
from plotlift.stages.series.vector.traces import Look, Trace

ON_VERTEX = 0.6  # pixels; a marker with an odd count of corners is allowed a share of its size as well
ODD_SLACK, NAMELESS_SLACK = 0.2, 0.25
ROUNDED = 0.08  # of its size, more for one in the line's colour: MATLAB rounds the two apart
ON_LINE = 1.0  # pixels; a program may thin out the vertices of a line, but draws every marker
MOST = 0.75
FEW = 0.2  # of the markers on lines: fewer loose ones of their style are strays
EXACT = 0.12  # pixels, the usual distance from a line to its own markers; a fit misses its points by more
MIN_REACH = 0.5  # share of a line that its markers must span
MAX_COINCIDENT = 16  # markers at one place that are told apart

StyleKey = Callable[[Marker], Hashable]


@dataclass(slots=True)
class _Offer:
    merit: float
    stroke: Stroke
    members: list[int]  # the markers on the stroke, in its order
    vertices: list[int] | None  # their vertices; None where they lie between them


def link(
    strokes: list[Stroke], markers: list[Marker], style: StyleKey, apart: Callable[[Look], bool], window: Box
) -> tuple[list[Trace], list[Stroke]]:
    """The series that have markers, and the strokes that have none.

    `apart` tells a line and markers that the legend names separately.
    A marker outside the window counts only where a line leads to it.
    """
    kinds: dict[Hashable, int] = {}
    styles = np.array([kinds.setdefault(style(marker), len(kinds)) for marker in markers], int)
    centres = np.reshape([(marker.x, marker.y) for marker in markers], (-1, 2))
    free = np.ones(len(markers), bool)
    traces: dict[Stroke, Trace] = {}
    # The best fits choose first; the others then choose again among the markers that are left.
    for find in (_on_vertices, _along_line):
        finder = _Finder(markers, centres, styles, free)
        offers = [offer for stroke in strokes if stroke not in traces and (offer := find(stroke, finder))]
        for first in sorted(offers, key=lambda offer: -offer.merit):
            offer = first if free[first.members].all() else find(first.stroke, finder)
            if offer and not apart(Look(offer.stroke.pen, markers[offer.members[0]])):
                free[offer.members] = False
                traces[offer.stroke] = _trace(offer, markers)
    loose = defaultdict(list)
    for i in np.flatnonzero(free).tolist():
        if window.contains((markers[i].x, markers[i].y)):
            loose[styles[i]].append(markers[i])
    bare = [stroke for stroke in strokes if stroke not in traces]
    return _with_strays(list(traces.values()), loose, style, kinds), bare


class _Finder:
    def __init__(self, markers: list[Marker], centres: Points, styles: np.ndarray, free: np.ndarray) -> None:
        self.markers, self.centres, self.styles, self.free = markers, centres, styles, free
        self.tree = KDTree(centres)
        self.orders = np.array([marker.order for marker in markers])
        self.sizes = np.array([marker.size for marker in markers])
        self.colours = np.reshape([marker.paint.colour for marker in markers], (-1, 3))
        self.slack = np.array([_slack(marker) for marker in markers])

    def sizes_in(self, paint: Paint) -> np.ndarray:
        """Of the markers, or 0 for those of another colour."""
        return np.asarray(self.sizes * (self.colours == paint.colour).all(axis=1))

    def kinship(self, stroke: Stroke, members: list[int]) -> float:
        """1 for markers of the line's colour, and a little more the nearer they are drawn to it."""
        marker = self.markers[members[0]]
        same = any(paint.distance(stroke.pen.paint) < SAME_COLOUR for paint in (marker.fill, marker.edge) if paint)
        return same + 0.5 / (1 + np.abs(self.orders[members] - stroke.order).min())


def _on_vertices(stroke: Stroke, finder: _Finder) -> _Offer | None:
    """The style of marker that stands on most of the stroke's vertices."""
    count = len(finder.markers)
    if not count or len(stroke.points) > 2 * count + 2:
        return None
    slack = finder.slack + ROUNDED * finder.sizes_in(stroke.pen.paint)
    distance, index = finder.tree.query(stroke.points, MAX_COINCIDENT, distance_upper_bound=slack.max())
    vertex, rank = np.nonzero(index < count)
    near = index[vertex, rank]
    close = finder.free[near] & (distance[vertex, rank] <= slack[near])
    vertex, near, distance = vertex[close], near[close], distance[vertex, rank][close]
    wanted = max(sum(stroke.clip.grown(-TOUCH / 10).contains(point) for point in stroke.points.tolist()), 2)
    offers = []
    for style in np.unique(finder.styles[near]):
        own = np.flatnonzero(finder.styles[near] == style)
        chosen: dict[int, int] = {}
        taken: set[int] = set()
        for k in own[np.lexsort((np.abs(finder.orders[near[own]] - stroke.order), distance[own].round(1)))].tolist():
            if vertex[k] not in chosen and near[k] not in taken:
                chosen[int(vertex[k])] = int(near[k])
                taken.add(near[k])
        if len(chosen) >= max(MOST * wanted, 2):
            vertices = sorted(chosen)
            members = [chosen[v] for v in vertices]
            merit = 2 * min(len(chosen) / wanted, 1) + finder.kinship(stroke, members) + 1e-4 * len(chosen)
            offers.append(_Offer(merit, stroke, members, vertices))
    return max(offers, key=lambda offer: offer.merit, default=None)


def _along_line(stroke: Stroke, finder: _Finder) -> _Offer | None:
    """Markers of the line's own kind that all lie on it, though not each on a vertex."""
    free = np.flatnonzero(finder.free)
    if len(free) < 2:
        return None
    samples = evenly(stroke.points, ON_LINE / 2)
    slack = finder.slack[free] - ON_VERTEX + stroke.gap / 2
    bound = ON_LINE + stroke.length / len(samples) / 2 + slack + stroke.gap / 2
    distance, place = KDTree(samples, balanced_tree=False).query(finder.centres[free], distance_upper_bound=bound.max())
    on = distance < bound
    steps = np.gradient(samples, axis=0)[place[on]]
    across, down = (finder.centres[free[on]] - samples[place[on]]).T
    distance[on] = np.abs(across * steps[:, 1] - down * steps[:, 0]) / np.maximum(np.hypot(*steps.T), 1e-9)
    offers = []
    for style in np.unique(finder.styles[free[on]]):
        own = finder.styles[free] == style
        hits = np.flatnonzero(own & on)
        if len(hits) < 3 - bool(stroke.gap) or np.ptp(finder.centres[free[hits], 0]) < MIN_REACH * stroke.box.width:
            continue
        # Other lines may have markers of this style too; those are not drawn among this line's.
        members = free[hits[np.argsort(place[hits], kind="stable")]].tolist()
        share = len(hits) / own.sum()
        run = np.searchsorted(free[own], [min(members), max(members)])
        in_a_row = len(hits) / (run[1] - run[0] + 1)
        kinship = finder.kinship(stroke, members)
        if (
            kinship > 0.2
            and np.median((distance - slack)[hits]) < EXACT
            and (share >= MOST or in_a_row > 0.9 and kinship % 1 > 0.1)
        ):
            offers.append(_Offer(share + kinship - float(distance[hits].mean()), stroke, members, None))
    return max(offers, key=lambda offer: offer.merit, default=None)


def _trace(offer: _Offer, markers: list[Marker]) -> Trace:
    stroke, own = offer.stroke, [markers[i] for i in offer.members]
    if offer.vertices is None:
        return Trace.of_markers(own, stroke.pen)
    for marker, (x, y) in zip(own, stroke.points[offer.vertices].tolist(), strict=True):
        if dist((marker.x, marker.y), (x, y)) <= _slack(marker):
            marker.x, marker.y = x, y  # programs differ on the centre of a triangle, but not on a vertex
    moved = np.append(True, np.abs(np.diff(stroke.points[offer.vertices], axis=0)).max(axis=1) > LEVEL)
    own = list(compress(own, moved))
    breaks = {int(at) for at in np.searchsorted(np.array(offer.vertices)[moved], stroke.breaks) if 0 < at < len(own)}
    return Trace.of_markers(own, stroke.pen, tuple(sorted(breaks)))


def _with_strays(
    lines: list[Trace], loose: dict[int, list[Marker]], style: StyleKey, kinds: dict[Hashable, int]
) -> list[Trace]:
    """Loose markers join the one line that has their style; else they are a series of points."""
    by_style = defaultdict(list)
    for trace in lines:
        by_style[kinds[style(trace.markers[0])]].append(trace)
    traces = []
    for kind, markers in loose.items():
        own = by_style[kind]
        strays = _distinct(markers, own)
        if strays and len(own) == 1:
            own[0] = Trace.of_markers(sorted([*own[0].markers, *strays], key=lambda m: m.order), own[0].look.pen)
        elif len(strays) > FEW * sum(len(trace.markers) for trace in own):
            traces.append(Trace.of_markers(strays))
        elif strays:
            _share_out(strays, own)
    return [*traces, *(trace for group in by_style.values() for trace in group)]


def _distinct(markers: list[Marker], lines: list[Trace]) -> list[Marker]:
    """Nothing tells two equal points from one marker that is drawn twice, so each place counts once."""
    if lines:
        gaps = KDTree(np.vstack([line.points for line in lines])).query([(m.x, m.y) for m in markers])[0]
        markers = [marker for marker, gap in zip(markers, gaps, strict=True) if gap > _slack(marker)]
    return list({(round(marker.x, 2), round(marker.y, 2)): marker for marker in markers}.values())


def _slack(marker: Marker) -> float:
    share = ODD_SLACK * marker.shape.startswith(("tri", "star", "pent")) if marker.shape else NAMELESS_SLACK
    return ON_VERTEX + share * marker.size


def _share_out(strays: list[Marker], lines: list[Trace]) -> None:
    """Give each stray to the line whose markers were drawn nearest before or after it."""
    owners = np.repeat(np.arange(len(lines)), [len(line.markers) for line in lines])
    drawn = KDTree([[marker.order] for line in lines for marker in line.markers])
    nearest = owners[drawn.query([[marker.order] for marker in strays])[1]]
    for i in np.unique(nearest).tolist():
        markers = [*lines[i].markers, *(strays[k] for k in np.flatnonzero(nearest == i))]
        lines[i] = Trace.of_markers(sorted(markers, key=lambda marker: marker.order), lines[i].look.pen)


def mark_covered(traces: list[Trace]) -> None:
    """A marker is hidden where a later, solid one of at least its size stands in the same place."""
    owners = [(trace, i, marker) for trace in traces for i, marker in enumerate(trace.markers)]
    if len(owners) < 2:
        return
    centres = [(marker.x, marker.y) for _, _, marker in owners]
    distances, indices = KDTree(centres).query(centres, 4, distance_upper_bound=ON_LINE)
    for k in np.flatnonzero(np.isfinite(distances[:, 1])).tolist():
        trace, i, marker = owners[k]
        others = (owners[j][2] for j in indices[k] if j < len(owners))
        trace.hidden[i] = any(_covers(other, marker) for other in others)


def _covers(top: Marker, under: Marker) -> bool:
    solid = top.fill is not None and top.fill.opacity == 1
    large = top.size >= under.size * (1 if top.shape in (under.shape, "square") else 1.4) - TOUCH
    return top.order > under.order and solid and large
