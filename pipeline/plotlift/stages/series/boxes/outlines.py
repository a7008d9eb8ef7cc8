"""Rectangles that may be boxes, each with the line across it. Values run along the rows of the area."""

from collections import Counter
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import difference, greatest, transposed
from plotlift.arrays.runs import row_runs, runs
from plotlift.model.geometry import Box
from plotlift.stages.series.bars.canvas import HALO, THIN_LINE, Area

Profile = NDArray[np.float32]  # tones, by row or by column

EDGE = 14  # levels; a lesser step is JPEG noise
NARROWEST = 6  # pixels
MOST_COLUMNS = 300  # bounds the time
THICKEST_LINE = 0.7  # text heights
BOLDER = 1.6  # the ink of an end on which the median lies, over that of the other end
MOST_CURVED, MOST_CURVED_AMONG_CATEGORIES = 0.4, 0.7  # of a box plot's edges; this spares other charts the search
LEVEL = 0.7  # of a rectangle's width, over which its end shows
TILES = 7  # across a box; their median leaves out a stem or a marker, and their means smooth hatching


@dataclass(frozen=True, slots=True)
class Outline(Box):
    """Its sides and ends are the middles of their lines."""

    stroke: float  # the width of those lines; 0 for a bare fill
    median: float
    has_median: bool  # else its place is a guess

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def thin(area: Area) -> int:
    """Pixels across a thin line, with its blur."""
    return int(THIN_LINE * area.unit) + 2


def find_outlines(area: Area, is_category: bool) -> list[Outline]:
    """Each level edge proposes a column. Where that has two sides and two ends, there is a rectangle."""
    levels, sides, gap = _edges(area.tones), transposed(_edges(transposed(area.tones))), thin(area)
    # The edge of a curve or of a marker is a step both ways.
    curved = 2 * cv2.countNonZero(levels & sides) / max(cv2.countNonZero(levels) + cv2.countNonZero(sides), 1)
    if curved > (MOST_CURVED_AMONG_CATEGORIES if is_category else MOST_CURVED):
        return []
    level_sums = levels.cumsum(1, np.int32)
    sides = _closed(cv2.dilate(sides, np.ones((1, 3), np.uint8)), (gap | 1, 1))
    found: dict[tuple[int, ...], Outline] = {}
    for left, right in _columns(levels, sides, gap):
        rows = np.flatnonzero(level_sums[:, right - 1] - level_sums[:, left] > LEVEL * (right - left - 1))
        for first, last in runs((sides[:, left] & sides[:, right - 1]).view(bool)):
            ends = rows[rows.searchsorted(first - 1) : rows.searchsorted(last + 1)].tolist()
            if len(ends) > 1 and (key := (left // 3, right // 3, ends[0], ends[-1])) not in found:
                found[key] = _measured(area, left, right, ends[0], ends[-1] + 1)
    return [outline for outline in found.values() if outline.width >= NARROWEST - 2]


def _edges(tones: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """1 on both sides of each step down the columns that is not the ringing of a greater one."""
    padded = cv2.copyMakeBorder(tones, 1, 1, 0, 0, cv2.BORDER_REPLICATE)
    step = np.maximum(difference(padded[2:], tones), difference(padded[:-2], tones))
    ringing = cv2.convertScaleAbs(cv2.dilate(step, np.ones((7, 1), np.uint8)), alpha=HALO)
    whole = cv2.dilate(difference(padded[2:], padded[:-2]), np.ones((3, 1), np.uint8))  # blur spreads a step
    return np.logical_and(step > np.maximum(ringing, EDGE // 2), whole > EDGE).view(np.uint8)


def _closed(edges: cv2.typing.MatLike, shape: tuple[int, int]) -> NDArray[np.uint8]:
    return np.asarray(cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones(shape, np.uint8)), np.uint8)


def _columns(levels: NDArray[np.uint8], sides: NDArray[np.uint8], gap: int) -> list[tuple[int, int]]:
    """The ends of level edges. A whisker breaks a box's end, and a neighbour may carry it on, so both are tried."""
    votes: Counter[tuple[int, int]] = Counter()
    reach = cv2.dilate(sides, np.ones((3, 1), np.uint8))
    for edges in (levels, _closed(levels, (1, gap | 1))):
        rows, lefts, rights = row_runs(edges)
        is_kept = (rights - lefts >= NARROWEST) & np.logical_and(reach[rows, lefts], reach[rows, rights - 1])
        is_kept &= rights - lefts < 0.9 * levels.shape[1]
        votes.update(zip(lefts[is_kept].tolist(), rights[is_kept].tolist(), strict=True))
    return sorted(votes, key=lambda ends: -votes[ends] * (ends[1] - ends[0]) ** 0.5)[:MOST_COLUMNS]


def _measured(area: Area, left: int, right: int, top: int, bottom: int) -> Outline:
    reach, inset = thin(area), min((right - left) // 4, thin(area))
    first, start = max(top - 2, 0), max(left - reach, 0)
    down = profile(area.tones[first : bottom + 2, left + inset : right - inset])
    across = profile(transposed(area.tones[top:bottom, start : right + reach]))
    (before, left_stroke), (after, right_stroke) = (
        _border(way[: offset + inset + 2], area) for way, offset in ((across, left - start), (across[::-1], reach))
    )
    stroke = min(left_stroke, right_stroke)
    above, below = (_outer_edge(way) + stroke / 2 for way in (down, down[::-1]))
    ends = above, len(down) - below
    if ends[1] - ends[0] < 1:  # all of it is one line
        ends = (sum(ends) / 2,) * 2
    # A grid line shows through a hollow box, and on both sides of it.
    beside = area.strength[first : bottom + 2, [start, min(right + reach, area.tones.shape[1] - 1)]].min(1)
    median, has_median = _median(down, *ends, stroke, beside, area.unit)
    if not has_median and right - left > 4 * reach:
        middle = area.tones[first : bottom + 2, (left + right) // 2 - reach : (left + right) // 2 + reach + 1]
        if (marked := _marker(middle, down, *ends, stroke, area.unit)) is not None:
            median, has_median = marked, True
    edges = start + before, first + ends[0], start + len(across) - after, first + ends[1]
    return Outline(*edges, stroke, first + median, has_median)


def profile(tones: NDArray[np.uint8]) -> Profile:
    """The usual tones of each row."""
    tiles = cv2.resize(tones, (min(TILES, tones.shape[1] - 1 | 1), len(tones)), interpolation=cv2.INTER_AREA)
    return np.asarray(np.sort(tiles, 1)[:, tiles.shape[1] // 2], np.float32)


def _outer_edge(tones: Profile) -> float:
    """Where a profile first leaves the paper, by the cover of the pixels there."""
    ink = greatest(np.abs(tones - tones[0]))[:7]
    inside = int((ink > 0.5 * ink[:5].max()).argmax())
    full = ink[inside : inside + 2].max()
    return float(inside + 1 - (ink[max(inside - 1, 0) : inside + 1] / max(full, 1)).sum())


def _border(tones: Profile, area: Area) -> tuple[float, float]:
    """The middle and the width of a side, in a profile that runs from outside a rectangle to within it."""
    grey = tones[:, 0] if area.paper[0] > 128 else 255 - tones[:, 0]
    darkest = int(grey.argmin())
    depth = np.minimum(grey[: darkest + 1].max(), grey[darkest:].max()) - grey
    if depth[darkest] < EDGE:
        return float(greatest(np.abs(np.diff(tones, axis=0))).argmax() + 1), 0.0
    first, last = next(run for run in runs(depth > 0.2 * depth[darkest]) if run[0] <= darkest < run[1])
    cover = depth[first:last] / depth[darkest]
    return float(np.average(np.arange(first, last) + 0.5, weights=cover)), float(cover.sum())


def _median(
    tones: Profile, top: float, bottom: float, stroke: float, beside: NDArray[np.uint8], unit: float
) -> tuple[float, bool]:
    """The boldest line between the ends, or the joint of two fills. With neither, the bolder end."""
    first, last = round(top + stroke / 2 + 0.7), round(bottom - stroke / 2 - 0.7)
    inner = tones[first : max(last, 0)]
    if len(inner) < 3:
        return (top + bottom) / 2, False
    fill = np.median(inner, 0) if len(inner) > 2 * THICKEST_LINE * unit else inner[inner[:, 0].argmax()]
    contrast = greatest(np.abs(inner - fill))
    ink = np.maximum(contrast - beside[first:last], contrast / 4)
    lines = runs((ink > ink.max() / 2) & (contrast > EDGE))
    if not lines:
        darkness = greatest(np.abs(tones - fill))
        above, below = darkness[2 : first + 1].sum(), darkness[last - 1 : -2].sum()
        return top if above > below else bottom, bool(stroke and max(above, below) > BOLDER * min(above, below))
    start, stop = max(lines, key=lambda line: ink[slice(*line)].sum() / (1 + 2 * (line[0] == 0 or line[1] == len(ink))))
    if stop - start > THICKEST_LINE * unit:
        return float(first + (stop if start < len(ink) - stop else start)), True
    rows = np.arange(max(start - 1, 0), min(stop + 1, len(ink)))
    return first + float(np.average(rows + 0.5, weights=contrast[rows])), start > 0 and stop < len(ink)


def _marker(
    middle: NDArray[np.uint8], fill: Profile, top: float, bottom: float, stroke: float, unit: float
) -> float | None:
    """Some programs show the median by a dot or a dash on the box's middle line."""
    first, last = round(top + stroke / 2 + 1), round(bottom - stroke / 2 - 1)
    if last - first < 3:
        return None
    ink = greatest(np.abs(middle[first:last] - fill[first:last, None])).mean(1)
    ink -= ink.min()  # a whisker may run through the box
    rows = np.flatnonzero(ink > max(ink.max() / 4, EDGE))
    return first + float(rows[0] + rows[-1] + 1) / 2 if len(rows) and np.ptp(rows) < 1.3 * unit else None
