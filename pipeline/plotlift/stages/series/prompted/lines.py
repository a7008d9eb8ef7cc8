"""From a map of centre lines to polylines.

Each column's stretches of line are the nodes of a graph. The best route through them from left to right is a line, and
what it leaves may hold more.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import transposed
from plotlift.stages.series.prompted.view import Floats, Map, sampled

Indices = NDArray[np.intp]

FLOOR, RELATIVE = 0.1, 0.45  # a line's least probability; and its least share of the greatest nearby
EVEN = 0.2  # the probability at which a column neither gains nor costs
STRONG_EVEN, SHARED = 0.33, 1e-4  # of a strong line's probability, if that is more; and the gain on another's stretch
JUMP, JUMP_STEP = 2.0, 0.15  # the cost of leaving the line, and of each pixel until it is met again, in sure columns
LEAP = 60  # pixels up or down, in one jump
LEAST_GAIN, FURTHER_GAIN = 8.0, 0.12  # sure columns in a line; and the share of the first that a further one must have
MOST_LINES, MOST_RUNS = 12, 12_000
EDGE = 1.4  # pixels from a run's end to the centre line there
STEEP = 8.5  # pixels of line in one column
TIP = 2.0  # pixels by which a peak must stand out
ASIDE = np.linspace(-2.5, 2.5, 11)  # pixels across a line in which its middle is sought
SINGLE = 0.1  # the share of its columns in which noise gives one line a second stretch
MEETING = 6.0  # pixels between the ends of two lines that are one


@dataclass(frozen=True)
class _Runs:
    """By column, and then from the top."""

    x: Floats
    top: Floats
    bottom: Floats
    middle: Floats
    peak: Floats
    before: list[range]  # the runs that each touches in the column before


def trace_lines(odds: Map, is_covered: bool = False) -> list[Floats]:
    """The strongest first. Vertices are a pixel or two apart. A line that `is_covered` is one, and faint in parts."""
    runs, by_rows = _find_runs(odds), _find_runs(transposed(odds))
    if runs is None or by_rows is None or len(runs.x) > MOST_RUNS:
        return []
    if _doubled(by_rows) < SINGLE < 2 * SINGLE < _doubled(runs):  # it runs down the side, as a depth profile does
        lines = [line[:, ::-1] for line in _trace(transposed(odds), by_rows, is_covered)]
    else:
        lines = _trace(odds, runs, is_covered)
    return [line[::-1] if line[0, 0] - line[-1, 0] > np.ptp(line[:, 0]) / 2 else line for line in lines]


def _doubled(runs: _Runs) -> float:
    """The share of the columns with a sure stretch of line that have several."""
    _, counts = np.unique(runs.x[runs.peak > 2 * EVEN], return_counts=True)
    return float(np.count_nonzero(counts > 1) / max(len(counts), 1))


def _trace(odds: Map, runs: _Runs, is_covered: bool) -> list[Floats]:
    even = EVEN if is_covered else max(EVEN, STRONG_EVEN * float(np.percentile(runs.peak, 80)))
    gains = (runs.peak - even) * np.sqrt(np.maximum((runs.bottom - runs.top) / 4, 1))
    routes: list[Indices] = []
    least = LEAST_GAIN
    while len(routes) < (1 if is_covered else MOST_LINES) and gains.clip(0).sum() > least:
        route, gain = _best_route(runs, gains)
        if gain < least:
            break
        least = max(least, FURTHER_GAIN * gain)
        gains[route] = SHARED * np.sign(STEEP - runs.bottom + runs.top)[route]  # lines may share a stretch, but no turn
        for index, other in enumerate(routes):
            routes[index], route = _uncrossed(runs, other, route)
        routes.append(route)
    return [_centred(odds, line) for line in _joined([_vertices(runs, route) for route in routes])]


def _find_runs(odds: Map) -> _Runs | None:
    nearby = cv2.dilate(odds, np.ones((9, 3), np.uint8))
    columns = cv2.transpose(odds * (odds > np.maximum(FLOOR, RELATIVE * nearby)))
    height = columns.shape[1]
    columns[:, [0, -1]] = 0
    places = np.flatnonzero(columns > 0)
    if not len(places):
        return None
    values, firsts = columns.ravel()[places], np.flatnonzero(np.diff(places, prepend=-2) > 1)
    starts, stops = places[firsts], places[np.r_[firsts[1:], len(places)] - 1] + 1
    middle = np.add.reduceat(values**2 * (places % height + 0.5), firsts) / np.add.reduceat(values**2, firsts)
    before = map(range, stops.searchsorted(starts - height).tolist(), starts.searchsorted(stops - height, "right"))
    top, bottom = starts % height * 1.0, stops % height * 1.0
    return _Runs(starts // height + 0.5, top, bottom, middle, np.maximum.reduceat(values, firsts), list(before))


def _best_route(runs: _Runs, gains: Floats) -> tuple[Indices, float]:
    scores, sources = np.zeros(len(gains)), np.full(len(gains), -1)
    is_continued = np.zeros(len(gains), bool)
    is_continued[[index for before in runs.before for index in before]] = True

    def tolls(index: int, others: slice) -> Floats:
        rise = np.maximum(runs.top[others] - runs.bottom[index], runs.top[index] - runs.bottom[others]).clip(0)
        return np.asarray(JUMP + JUMP_STEP * np.hypot(runs.x[others] - runs.x[index], 2 * rise))

    for index, before in enumerate(runs.before):
        for other in before:
            if scores[other] > scores[index]:
                scores[index], sources[index] = scores[other], other
        if not before and index:
            offers = scores[:index] - tolls(index, slice(index))
            if offers.max() > scores[index]:
                scores[index], sources[index] = offers.max(), offers.argmax()
        scores[index] += gains[index]
        if not is_continued[index] and scores[index] > JUMP:
            later = slice(index + 1, None)
            offers = scores[index] - tolls(index, later)
            sources[later][offers > scores[later]] = index
            np.maximum(scores[later], offers, out=scores[later])
    route = [int(scores.argmax())]
    while (source := sources[route[-1]]) >= 0:
        # A leap is cheapest into the middle of a steep stretch, but the line resumes where that begins.
        is_leap = abs(runs.middle[source] - runs.middle[route[-1]]) > LEAP and runs.x[route[-1]] > runs.x[source] + 1
        while is_leap and len(before := runs.before[route[-1]]) == 1 and runs.x[before[0]] > runs.x[source]:
            route.append(before[0])
        route.append(source)
    return np.array(route[::-1]), float(scores.max())


def _uncrossed(runs: _Runs, first: Indices, second: Indices) -> tuple[Indices, Indices]:
    """Past each stretch that two routes share, each goes on as the one that keeps its heading."""
    reach = 12
    shared = np.intersect1d(first, second)
    for stretch in np.split(shared, np.flatnonzero(np.diff(runs.x[shared]) > 3) + 1) if len(shared) else []:
        (a, b), (c, d) = first.searchsorted(stretch[[0, -1]]), second.searchsorted(stretch[[0, -1]])
        if min(a, c, len(first) - b - 1, len(second) - d - 1) >= reach:
            gap_before = runs.middle[first[a - reach]] - runs.middle[second[c - reach]]
            gap_after = runs.middle[first[b + reach]] - runs.middle[second[d + reach]]
            if gap_before * gap_after > 0:  # lines that meet nearly always cross
                first, second = np.r_[first[:b], second[d:]], np.r_[second[:d], first[b:]]
    return first, second


def _vertices(runs: _Runs, route: Indices) -> Floats:
    """The middle of each run; but where a line turns within a column or two, the tip of that turn."""
    x, middle = runs.x[route], runs.middle[route]
    rows = [np.c_[np.arange(len(route)), x, middle]]
    for sign, ends in ((-1, runs.top[route]), (1, runs.bottom[route])):
        tips = _tips(sign * ends)
        tips = tips[sign * (ends[tips] - middle[tips]) > EDGE + TIP / 2]
        # A line ends on its tip. Elsewhere a tip comes first if the line arrives nearer to it.
        is_first = (tips < 2) | (sign * (middle[tips - 1] - middle[tips]) > 0) & (tips < len(route) - 2)
        order = np.where(tips < 2, -1, np.where(tips >= len(route) - 2, len(route), tips + 0.25 - 0.5 * is_first))
        rows.append(np.c_[order, x[tips], ends[tips] - sign * EDGE])
    table = np.vstack(rows)
    return table[np.argsort(table[:, 0], kind="stable"), 1:]


def _tips(heights: Floats) -> Indices:
    """The middle of each plateau that is higher than its neighbours; beyond the ends all is lower."""
    firsts = np.flatnonzero(np.diff(heights, prepend=-np.inf))
    levels = np.r_[-np.inf, heights[firsts], -np.inf]
    is_tip = (levels[1:-1] > levels[:-2]) & (levels[1:-1] > levels[2:])
    return np.asarray(((firsts + np.r_[firsts[1:], len(heights)] - 1) // 2)[is_tip])


def _joined(lines: list[Floats]) -> list[Floats]:
    """A line that turns back is traced in pieces. They meet end to end, one coming from above and one from below."""
    for i, first in enumerate(lines):
        for j, second in enumerate(lines[:i]):
            for one, other in ((a, b) for a in (second, second[::-1]) for b in (first, first[::-1])):
                if min(len(one), len(other)) < 12 or is_level(one) or is_level(other):
                    continue
                gaps = np.hypot(*(one[-8:] - other[0]).T)
                arriving, leaving = one[-1] - one[-12], other[11] - other[0]
                is_steep = min(abs(arriving[1]), abs(leaving[1])) > 0.5 * max(abs(arriving[0]), abs(leaving[0]))
                if gaps.min() < 2 * MEETING and is_steep and arriving[1] * leaving[1] > 0:
                    return _joined([*lines[:j], np.vstack([one, other]), *lines[j + 1 : i], *lines[i + 1 :]])
    return lines


def is_level(line: Floats) -> bool:
    """As a side of the frame is, but for a hook at its end."""
    return bool(np.ptp(np.percentile(line[:, 1], (10, 90))) < EDGE)


def evenly(line: Floats, step: float) -> Floats:
    """With more vertices between those that are farther apart than this."""
    counts = np.ceil(np.hypot(*np.diff(line, axis=0).T) / step).astype(int).clip(1)
    at = np.r_[0, np.repeat(1 / counts, counts).cumsum()]
    return np.column_stack([np.interp(at, np.arange(len(line)), part) for part in line.T])


def _centred(odds: Map, line: Floats) -> Floats:
    """Each vertex moved across the line to its middle."""
    line = evenly(line, 2.0)
    padded = np.pad(line, ((2, 2), (0, 0)), "edge")
    heading = padded[4:] - padded[:-4]
    normal = heading[:, ::-1] * (1, -1) / (np.hypot(*heading.T)[:, None] + 1e-6)
    weights = sampled(odds, line[:, None] + normal[:, None] * ASIDE[:, None]) ** 2
    return np.asarray(line + normal * (weights @ ASIDE / (weights.sum(1) + 0.02))[:, None])


def telling_vertices(line: Floats, tolerance: float) -> NDArray[np.intp]:
    """Those that hold its shape."""
    places = np.ascontiguousarray(line, np.float32)
    kept = cv2.approxPolyDP(places, tolerance, False).reshape(-1, 2)
    return np.flatnonzero(np.isin(places.view(np.int64), kept.view(np.int64)))
