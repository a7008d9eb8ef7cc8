"""Strokes joined where a program split them, and cut where it clipped them."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from itertools import pairwise
from math import dist

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from plotlift.model.geometry import Box
from plotlift.model.outlines import Points, within
from plotlift.stages.series.vector.parts import TOUCH, Pen, Stroke

JOINT = 0.12  # pixels between the end of one chunk and the start of the next
MAX_DASH_GAP = 2.5  # text heights
MIN_ONWARD = 0.25  # cosine between a dash and the gap after it
UNEVEN = 0.35  # share by which the gaps between dashes differ
MAX_DASH = 8  # gaps; a longer piece is a solid line that stops for its markers
MAX_SAMPLES = 50_000
SQUARE = 0.15  # pixels by which a side of a hand-drawn shape may stray
MAX_RETRACED = 10  # vertices
CLIP_MARGIN = 0.005  # pixels; a line along the edge of its clip is inside
DOT = 2.2  # stroke widths: a dash no longer is a dot


def is_rule(stroke: Stroke) -> bool:
    return (stroke.is_level or stroke.is_upright) and len(stroke.points) <= 4


def turning_points(points: Points, most: int) -> Points | None:
    """The ends and corners of a line that runs only level and upright; None for another, or one with more of them."""
    if len(points) > 3 * most:
        return None
    turns, before = [points[0].tolist()], None
    for x, y in points[1:].tolist():
        across, down = x - turns[-1][0], y - turns[-1][1]
        if min(abs(across), abs(down)) > SQUARE:
            return None
        if max(abs(across), abs(down)) > SQUARE:
            way = (0, across > 0) if abs(across) > SQUARE else (1, down > 0)
            turns[len(turns) - (way == before) :], before = [[x, y]], way
    return np.array(turns) if 1 < len(turns) <= most else None


def retraced_rules(points: Points) -> list[Points]:
    """The stem and the caps of an error bar that was drawn without lifting the pen; none for any other line."""
    turns = turning_points(points, MAX_RETRACED) if len(points) > 3 else None
    if turns is None:
        return []
    is_level = np.abs(np.diff(turns[:, 0])) > SQUARE
    starts = np.flatnonzero(np.diff(is_level, prepend=~is_level[0])).tolist()
    if len(starts) in (1, len(is_level)) or len(starts) > 4:
        return []
    runs = [turns[start : end + 1] for start, end in pairwise([*starts, len(is_level)])]
    rules = [np.array([run.min(axis=0), run.max(axis=0)]) for run in runs]
    for rule, level in zip(rules, is_level[starts], strict=True):
        rule[:, int(level)] = rule[:, int(level)].mean()
    return rules


def chain(strokes: list[Stroke]) -> list[Stroke]:
    """Join chunks of one pen that meet end to end, in whichever order they were drawn."""
    chains: list[list[Stroke]] = []
    open_chains: dict[Pen, list[Stroke]] = {}
    for stroke in strokes:
        links = open_chains.get(stroke.pen)
        if links and _carries_on(links[-1].points, stroke.points):
            links.append(stroke)
        elif links and _carries_on(stroke.points, links[0].points):
            links.insert(0, stroke)
        else:
            chains.append([stroke])
            open_chains[stroke.pen] = chains[-1]
    return [piece for links in chains for piece in _joined(links)]


def _carries_on(before: Points, after: Points) -> bool:
    """Chunks may also share their last step."""
    if len(before) == 2 == len(after) and dist(before[0], after[1]) < JOINT:
        return False  # the same stroke, drawn back
    shared = len(before) > 2 < len(after) and dist(before[-2], after[0]) + dist(before[-1], after[1]) < JOINT
    return shared or dist(before[-1], after[0]) < JOINT


def _joined(links: list[Stroke]) -> list[Stroke]:
    if len(links) == 1 or len(links) <= 4 and _is_corner(links):
        return links
    rests = [
        link.points[1 if dist(a.points[-1], link.points[0]) < JOINT else 2 :]
        for a, link in zip(links, links[1:], strict=False)
    ]
    points = np.vstack([links[0].points, *rests])
    return [replace(links[0], points=points, order=min(link.order for link in links))]


def _is_corner(links: list[Stroke]) -> bool:
    """Two axes, an axis and a tick, or an error bar each way: rules that meet are not one line."""
    rules = all(len(link.points) == 2 and (link.is_level or link.is_upright) for link in links)
    return rules and len({link.is_level for link in links}) == 2


def join_dashes(strokes: list[Stroke], unit: float, least: int = 3) -> list[Stroke]:
    """Join runs of at least `least` strokes that are the dashes of one line, and give their pen its pattern."""
    runs: list[list[Stroke]] = []
    for stroke in strokes:
        if runs and _is_next_dash(runs[-1][-1], stroke, unit):
            runs[-1].append(stroke)
        else:
            runs.append([stroke])
    return [each for run in runs for each in ([_dashed(run)] if len(run) >= least else run)]


def _is_next_dash(before: Stroke, after: Stroke, unit: float) -> bool:
    gap = after.points[0] - before.points[-1]
    length = float(np.hypot(*gap))
    if before.pen != after.pen or length > MAX_DASH_GAP * unit:
        return False
    steps = before.points[-1] - before.points[-2], after.points[1] - after.points[0]
    return length < TOUCH or any(gap @ step > MIN_ONWARD * length * np.hypot(*step) for step in steps)


def _dashed(run: list[Stroke]) -> Stroke:
    gaps = np.array([dist(a.points[-1], b.points[0]) for a, b in zip(run, run[1:], strict=False)])
    gap = float(np.median(gaps))
    lengths = [stroke.length for stroke in (run[1:-1] or run[:1])]
    short, long, longest = np.percentile(lengths, [20, 80, 100]).round().tolist()
    pen = run[0].pen
    ragged = len(run) > 2 and short < 2 * gap and longest > 2 * long + TOUCH
    if ragged or np.mean(np.abs(gaps - gap) < UNEVEN * gap + TOUCH) < 0.7:
        return _with_gaps(run)  # a line that keeps leaving the plot
    if not pen.dash and long < MAX_DASH * gap:
        pen = replace(pen, dash=(long, round(gap), short, round(gap)) if long > 2 * short else (long, round(gap)))
    return replace(run[0], points=np.vstack([stroke.points for stroke in run]), pen=pen, gap=gap)


def with_dashes(pieces: list[Stroke], stretches: int) -> Pen:
    """The pen of a line with so many straight stretches. If it has far more pieces, they are its dashes."""
    pen, pieces = pieces[0].pen, sorted(pieces, key=lambda piece: piece.box.left)
    if pen.dash or len(pieces) < 1.5 * stretches:
        return pen
    gap = np.median([cdist(a.points[[0, -1]], b.points[[0, -1]]).min() for a, b in pairwise(pieces)])
    length = np.median([piece.length for piece in pieces])
    return replace(pen, dash=(round(length), round(gap))) if gap > pen.width / 2 + TOUCH else pen


def dash_name(pen: Pen) -> str:
    marks = pen.dash[::2]
    if not marks:
        return "solid"
    if max(marks) > 1.8 * min(marks) + TOUCH:
        return "dash-dot"
    return "dotted" if max(marks) <= max(DOT * pen.width, 0.7 * pen.dash[1]) else "dashed"


def join_stretches(strokes: list[Stroke]) -> list[Stroke]:
    """Strokes of one pen that follow each other from left to right are one line with gaps."""
    by_pen: dict[Hashable, list[Stroke]] = defaultdict(list)
    for stroke in strokes:
        pen = stroke.pen
        key = (pen.paint, pen.width, dash_name(pen)) if stroke.gap and pen.dash else pen
        by_pen[stroke if dist(stroke.points[0], stroke.points[-1]) < TOUCH else key].append(stroke)
    lines: list[list[Stroke]] = []
    for own in by_pen.values():
        in_order = sorted(own, key=lambda stroke: stroke.box.left)
        own = in_order if all(_follows(*pair) for pair in pairwise(in_order)) else own  # else several lines
        for i, stroke in enumerate(own):
            if i and _follows(own[i - 1], stroke):
                lines[-1].append(stroke)
            else:
                lines.append([stroke])
    return sorted((line[0] if len(line) == 1 else _with_gaps(line) for line in lines), key=lambda line: line.order)


def _follows(before: Stroke, stroke: Stroke) -> bool:
    return stroke.box.left >= before.box.right - TOUCH and not stroke.is_upright


def _with_gaps(line: list[Stroke]) -> Stroke:
    starts = np.cumsum([0, *(len(stroke.points) for stroke in line)]).tolist()
    breaks = sorted({start + at for start, s in zip(starts, line, strict=False) for at in (0, *s.breaks)} - {0})
    return replace(line[0], points=np.vstack([s.points for s in line]), breaks=tuple(breaks))


def evenly(points: Points, step: float) -> Points:
    """Places along a line, about a step apart."""
    reach = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
    at = np.linspace(0, reach[-1], min(int(reach[-1] / step) + 2, MAX_SAMPLES))
    return np.column_stack([np.interp(at, reach, points[:, 0]), np.interp(at, reach, points[:, 1])])


def clipped(stroke: Stroke, window: Box) -> Stroke | None:
    """The part inside the window, with a vertex wherever the stroke crosses its edge."""
    if within(stroke.box, window, TOUCH):
        return stroke
    window = window.grown(CLIP_MARGIN)
    starts, steps = stroke.points[:-1], np.diff(stroke.points, axis=0)
    safe = np.where(np.abs(steps) < 1e-12, 1e-12, steps)
    one, other = ((window.left, window.top) - starts) / safe, ((window.right, window.bottom) - starts) / safe
    enter = np.maximum(np.minimum(one, other).max(axis=1), 0)
    leave = np.minimum(np.maximum(one, other).min(axis=1), 1)
    shown = enter < leave
    shown[[at - 1 for at in stroke.breaks]] = False
    index = np.flatnonzero(shown)
    if not len(index):
        return None
    fresh = np.append(True, (np.diff(index) > 1) | (enter[index[1:]] > 0))
    shares = np.column_stack([enter[index], leave[index]])
    ends = starts[index, None] + shares[..., None] * steps[index, None]
    keep = np.column_stack([fresh, np.ones_like(fresh)])
    first = (np.cumsum(keep.sum(axis=1)) - 2)[fresh]
    return replace(stroke, points=ends[keep], breaks=tuple(first[1:].tolist()))


def made_by_clip(points: Points, window: Box) -> NDArray[np.bool_]:
    """Which vertices `clipped` has added."""
    edge = window.grown(CLIP_MARGIN)
    gaps = np.abs(points[:, None] - [(edge.left, edge.top), (edge.right, edge.bottom)])
    return np.asarray(gaps.min(axis=(1, 2)) < 1e-6)
