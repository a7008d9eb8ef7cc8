"""Marks from shapes. Positions are (u, v): along the table's x axis, and along its y axis."""

from collections import Counter

import numpy as np

from training.corpus.page import Rect, Shape

SAME = 0.4  # pixels between two drawings of one mark
BESIDE = 1.6  # pixels from a mark's centre to its stem
DASH = 12  # pixels; a narrower outline counts as one vertex
Edge = tuple[float, float, float, Shape]  # place, start, end


def distinct(rows: np.ndarray) -> np.ndarray:
    """Indices of the rows that repeat no earlier one, as a marker's outline repeats its fill."""
    if len(rows) > 3000:
        return np.sort(np.unique(np.round(rows / SAME), axis=0, return_index=True)[1])
    return np.array([i for i in range(len(rows)) if not (np.abs(rows[:i] - rows[i]).max(axis=1) < SAME).any()], int)


def clipped(points: np.ndarray, box: Rect) -> np.ndarray:
    """The parts of a line that lie in the box, with a row of NaN between them."""
    start, step = points[:-1], np.diff(points, axis=0)
    safe = np.where(step == 0, 1e-12, step)
    ends = (np.array([box[:2], box[2:]])[:, None] - start) / safe
    enter, leave = np.maximum(ends.min(axis=0).max(axis=1), 0), np.minimum(ends.max(axis=0).min(axis=1), 1)
    rows, last = [], None
    for i in np.flatnonzero(enter < leave):
        if last != i - 1 or enter[i] > 0:
            rows += [(np.nan, np.nan)] * bool(rows) + [start[i] + enter[i] * step[i]]
        rows.append(start[i] + leave[i] * step[i])
        last = i
    return np.array(rows).reshape(-1, 2)


def envelope(outlines: list[np.ndarray], at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least and the greatest v of these outlines at each u; NaN beyond them."""
    least, most = np.full(len(at), np.nan), np.full(len(at), np.nan)
    order = np.argsort(at)
    for outline in outlines:
        u = np.clip(at[order], outline[:, 0].min() + 1e-6, outline[:, 0].max() - 1e-6)
        reached = np.abs(u - at[order]) < BESIDE
        for (u0, v0), (u1, v1) in zip(outline.tolist(), np.roll(outline, -1, axis=0).tolist(), strict=True):
            a, b = u.searchsorted(min(u0, u1)), u.searchsorted(max(u0, u1))
            if a < b:
                v = np.where(reached[a:b], v0 + (u[a:b] - u0) * (v1 - v0) / (u1 - u0), np.nan)
                i = order[a:b]
                least[i], most[i] = np.fmin(least[i], v), np.fmax(most[i], v)
    return least, most


def course(shape: Shape, axes: list[int]) -> np.ndarray:
    """A stroke's vertices; or the middle of a stroke that was turned into an outline."""
    points = shape.points[:, axes]
    if shape.kind in ("h", "v", "line") or not shape.fill and shape.kind in ("fill", "rect"):
        return points
    if shape.kind not in ("fill", "glyph", "blob") or np.ptp(points[:, 0]) < DASH:
        return np.array([shape.centre])[:, axes]
    u = np.unique(points[:, 0])
    return np.column_stack([u, np.mean(envelope([points], u), axis=0)])


def joined(pieces: list[np.ndarray], gaps: bool) -> np.ndarray:
    if gaps:
        return np.vstack([row for piece in pieces for row in (piece, [(np.nan, np.nan)])][:-1])
    touching = [np.abs(a[-1] - b[0]).max() < BESIDE for a, b in zip(pieces, pieces[1:], strict=False)]
    if touching and np.mean(touching) < 0.8:
        pieces = sorted((p if p[0, 0] <= p[-1, 0] else p[::-1] for p in pieces), key=lambda p: p[:, 0].mean())
    return np.vstack(pieces)


def extents(shape: Shape, axes: list[int]) -> list[Rect]:
    """(u0, v0, u1, v1) of a bar, cut by its clip; or of each step of a histogram's outline."""
    points = np.clip(shape.points, shape.clip[:2], shape.clip[2:])[:, axes]
    steps = np.abs(np.diff(points, axis=0))
    if len(points) > 6 and shape.kind in ("line", "fill") and steps.min(axis=1).max() < SAME:
        foot = points[points[:, 0].argmin(), 1] if shape.kind == "line" else points[:, 1].max()
        tops = [(points[i], points[i + 1]) for i in np.flatnonzero(steps[:, 0] > SAME)]
        return [(min(a[0], b[0]), a[1], max(a[0], b[0]), foot) for a, b in tops if abs(a[1] - foot) > SAME]
    return [(*points.min(axis=0), *points.max(axis=0))]


def bar_ends(rects: np.ndarray, zero: float, stacked: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each bar's near and far end. Bars stand on the edge that they share, or else on the one nearer zero."""
    ends = rects[:, [1, 3]]
    shared = [end for end in ends[0] if (np.abs(ends - end).min(axis=1) < BESIDE).all()]
    foot = zero if stacked else min(shared, key=lambda end: abs(end - zero), default=zero)
    near = np.abs(ends - foot).argmin(axis=1)
    rows = np.arange(len(rects))
    return ends[rows, near], ends[rows, 1 - near]


def stem_ends(u: float, v: float, stems: list[Edge], reach: float, colour: str) -> list[tuple[float, Shape | None]]:
    """The two ends of a mark's error bar, the lesser v first; NaN where none is drawn.

    A stem may pass through the mark or start within `reach` of it. Among the stems of several series at one place,
    the mark's own starts at it or is centred on it, and has its colour.
    """
    best = []
    for sign in (-1, 1):
        options = []
        for at, a, b, shape in stems:
            near, far = (b, a) if sign < 0 else (a, b)
            if abs(at - u) <= BESIDE and (far - v) * sign > 2 * SAME and (near - v) * sign <= reach:
                gap = (near - v) * sign
                off = min(abs(gap) / 2 if gap < 0 else min(gap / 2, 1 + gap / reach), abs((a + b) / 2 - v), 2 * BESIDE)
                cost = off + 4 * BESIDE * (shape.colour != colour) + abs(at - u) / 4
                options.append((cost, -abs(far - v), far, shape))
        best.append(min(options, key=lambda option: (round(option[0], 1), option[1]), default=None))
    least = min((option[0] for option in best if option), default=0)
    return [option[2:] if option and option[0] <= least + BESIDE else (np.nan, None) for option in best]


def box_rows(rects: np.ndarray, stems: list[Edge], rungs: list[Edge]) -> np.ndarray:
    """For each box: u, the median, its two edges and its two whiskers' ends. It may be drawn as two halves."""
    rows = []
    for u in rects[distinct((rects[:, :1] + rects[:, 2:3]) / 2)][:, [0, 2]].mean(axis=1):
        own = rects[np.abs(rects[:, [0, 2]].mean(axis=1) - u) < BESIDE]
        low, high, width = own[:, 1].min(), own[:, 3].max(), np.ptp(own[:, [0, 2]])
        across = [
            at
            for at, a, b, _ in rungs
            if low - SAME <= at <= high + SAME and abs((a + b) / 2 - u) < BESIDE and 0.4 < (b - a) / width < 1.3
        ]
        within = [at for at in [*across, *own[:, [1, 3]].ravel()] if low + SAME < at < high - SAME]
        drawn_again = Counter(round(at, 1) for at in across).most_common(1)
        median = within[0] if within else drawn_again[0][0] if drawn_again else np.nan
        mine = [(a, b) for at, a, b, _ in stems if abs(at - u) <= BESIDE]
        first = min((a for a, b in mine if a < low - SAME and b >= low - 2 * BESIDE), default=np.nan)
        last = max((b for a, b in mine if b > high + SAME and a <= high + 2 * BESIDE), default=np.nan)
        rows.append((u, median, low, high, first, last))
    return np.array(sorted(rows))


def thinned(rows: np.ndarray, tolerance: float) -> np.ndarray:
    """Indices of the rows that keep a line within the tolerance (Douglas and Peucker). Gaps and their ends stay."""
    missing = np.isnan(rows)
    changes = np.flatnonzero((missing[1:] != missing[:-1]).any(axis=1))
    keep = {0, len(rows) - 1, *changes.tolist(), *(changes + 1).tolist()}
    rows, ends = np.nan_to_num(rows), sorted(keep)
    spans = list(zip(ends, ends[1:], strict=False))
    while spans:
        a, b = spans.pop()
        if b - a > 1:
            step, offsets = rows[b] - rows[a], rows[a + 1 : b] - rows[a]
            along = np.clip(offsets @ step / max(step @ step, 1e-18), 0, 1)
            off = ((offsets - along[:, None] * step) ** 2).sum(axis=1)
            if off.max() > tolerance**2:
                i = a + 1 + int(off.argmax())
                keep.add(i)
                spans += (a, i), (i, b)
    return np.array(sorted(keep))
