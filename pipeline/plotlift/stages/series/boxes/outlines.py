"""Rectangles that may be boxes, each with the line across it. Values run along the rows of the area."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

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
MOST_COLUMNS, MOST_OUTLINES = 300, 300  # these bound the time
THICKEST_LINE = 0.7  # text heights
MOST_LINES = 3  # across one rectangle, that are tried as its median
LINE, JOINT, END, MARKER = range(4)  # a median is a line, where two fills meet, an end of the box, or a marker
MOST_CURVED, MOST_CURVED_AMONG_CATEGORIES = 0.4, 0.7  # of a box plot's edges; this spares other charts the search
LEVEL = 0.7  # of a rectangle's width, over which its end shows
TILES = 7  # across a box; their median leaves out a stem or a marker, and their means smooth hatching


class Median(NamedTuple):
    row: float
    form: int  # LINE, JOINT, END or MARKER
    ink: float  # levels from the fill, summed across it
    thickness: float


@dataclass(frozen=True, slots=True)
class Outline(Box):
    """Its sides and ends are the middles of their lines."""

    stroke: float  # the width of those lines; 0 for a bare fill
    medians: tuple[Median, ...]  # the places where its median may lie

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def thin(area: Area) -> int:
    """Pixels across a thin line, with its blur."""
    return int(THIN_LINE * area.unit) + 2


def find_outlines(area: Area, is_category: bool) -> list[Outline]:
    """Each level edge proposes a column. Where that has two sides and two ends, there is a rectangle."""
    levels, sides, gap = edges_down(area.tones), transposed(edges_down(transposed(area.tones))), thin(area)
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
            if len(ends) < 2 or (key := (left // 3, right // 3, ends[0], ends[-1])) in found:
                continue
            middle = sides[:, (left + right) // 2]
            stems = middle[max(ends[0] - 2 * gap, 0) : ends[0] - 1], middle[ends[-1] + 2 : ends[-1] + 2 * gap]
            if is_category or any(stem.all() for stem in stems):  # a numeric plot's grid has cells by the hundred
                found[key] = _measured(area, left, right, ends[0], ends[-1] + 1)
        if len(found) > MOST_OUTLINES:
            break
    return [outline for outline in found.values() if outline.width >= NARROWEST - 2]


def edges_down(tones: NDArray[np.uint8]) -> NDArray[np.uint8]:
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
    medians = _medians(down, *ends, stroke, area.unit)
    if right - left > 4 * reach:
        middle = area.tones[first : bottom + 2, (left + right) // 2 - reach : (left + right) // 2 + reach + 1]
        medians += _marker(middle, down, *ends, stroke, area.unit)
    edges = start + before, first + ends[0], start + len(across) - after, first + ends[1]
    return Outline(*edges, stroke, tuple(each._replace(row=first + each.row) for each in medians))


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


def _medians(tones: Profile, top: float, bottom: float, stroke: float, unit: float) -> list[Median]:
    """The boldest lines between the ends, and the ends themselves."""
    first, last = round(top + stroke / 2 + 0.7), round(bottom - stroke / 2 - 0.7)
    inner = tones[first : max(last, 0)]
    if len(inner) < 3:
        return [Median((top + bottom) / 2, END, 0, bottom - top)]
    fill = np.median(inner, 0) if len(inner) > 2 * THICKEST_LINE * unit else inner[inner[:, 0].argmax()]
    contrast = greatest(np.abs(tones - fill))
    ink = contrast[first:last]
    found = []
    for start, stop in runs(ink > max(ink.max() / 3, EDGE)):
        if stop - start > THICKEST_LINE * unit:
            row, form = stop if start < len(ink) - stop else start, JOINT
        else:
            rows = np.arange(max(start - 1, 0), min(stop + 1, len(ink)))
            row, form = np.average(rows + 0.5, weights=ink[rows]), LINE
        found.append(Median(first + float(row), form, float(ink[start:stop].sum()), stop - start))
    ends = (top, contrast[2 : first + 1]), (bottom, contrast[last - 1 : -2])
    bolder, fainter = sorted((Median(row, END, float(own.sum()), stroke) for row, own in ends), key=lambda m: -m.ink)
    return [*sorted(found, key=lambda median: -median.ink)[:MOST_LINES], bolder._replace(ink=bolder.ink - fainter.ink)]


def _marker(
    middle: NDArray[np.uint8], fill: Profile, top: float, bottom: float, stroke: float, unit: float
) -> list[Median]:
    """Some programs show the median by a dot or a dash on the box's middle line."""
    first, last = round(top + stroke / 2 + 1), round(bottom - stroke / 2 - 1)
    if last - first < 3:
        return []
    ink = greatest(np.abs(middle[first:last] - fill[first:last, None])).mean(1)
    ink -= ink.min()  # a whisker may run through the box
    rows = np.flatnonzero(ink > max(ink.max() / 4, EDGE))
    if not len(rows) or np.ptp(rows) > 1.3 * unit:
        return []
    return [Median(first + float(rows[0] + rows[-1] + 1) / 2, MARKER, float(ink[rows].sum()), np.ptp(rows) + 1.0)]
