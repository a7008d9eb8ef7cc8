"""Every rectangle that could be a bar: two sides that rise from the baseline, and an end that joins them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import difference, greatest
from plotlift.arrays.ranks import median
from plotlift.stages.series.bars.across import fill_steps
from plotlift.stages.series.bars.canvas import FAINTEST, HALO, Canvas
from plotlift.stages.series.bars.columns import flat_columns
from plotlift.stages.series.bars.sides import find_sides, first_pairs, pairs_of_width

CLEAR_SIDE = 14  # levels of step in the mean colour from which a side is certain
END_SHARE = 0.72  # of a bar's width that its end must be seen across; the rest may be under a dot or a label
FLAT_SIDED = 0.9  # a rectangle that was found by its colour alone gives way to one with two clear sides
MAX_SIDES = 1500  # more are noise or a photograph; bounds the time
PAIRS_AT_ONCE = 400  # bounds the memory

# What each row adds to the case for a bar that reaches it.
SOLID = 1.0  # evenly filled
SIDED = 0.12  # between two sides: hollow, hatched or printed on
COVERED = -0.1  # inked, but neither of those
EMPTY = -1.5


@dataclass(frozen=True)
class Rectangle:
    left: int
    right: int
    height: int
    hollow: bool = False
    sided: float = 0.0  # 0 to 1: how clear its fainter side is
    cornered: bool = False  # a side stops where it ends
    mixed: bool = False  # it holds unlike fills side by side

    @property
    def width(self) -> int:
        return self.right - self.left

    @cached_property
    def worth(self) -> float:
        doubt = (0.4 if self.mixed else 1.0) * (1.0 if self.cornered else 0.7) * (0.6 if self.hollow else 1.0)
        return float((self.width - 1.5) ** 1.1 * self.height**0.6 * (0.2 + self.sided) * doubt)


@dataclass(frozen=True, eq=False)
class Evidence:
    """Maps of the canvas by column and then row. Most are summed, so that any stretch costs one subtraction."""

    canvas: Canvas

    @cached_property
    def upright_edges(self) -> NDArray[np.bool_]:
        tones = cv2.copyMakeBorder(self.canvas.tones, 0, 0, 1, 1, cv2.BORDER_REPLICATE)
        step = cv2.dilate(difference(tones[:, 1:], tones[:, :-1]), np.ones((1, 3), np.uint8))
        halo = cv2.convertScaleAbs(cv2.dilate(step, np.ones((5, 1), np.uint8)), alpha=2 * HALO)
        ink = np.pad(self.canvas.ink, ((0, 0), (1, 1)))
        return np.ascontiguousarray(((step > np.maximum(halo, FAINTEST - 2)) & (ink[:, 1:] | ink[:, :-1])).T)

    @cached_property
    def inked(self) -> NDArray[np.int32]:
        return _summed(self.canvas.ink)

    @cached_property
    def rough(self) -> NDArray[np.int32]:
        tones = cv2.copyMakeBorder(self.canvas.tones, 0, 0, 0, 1, cv2.BORDER_REPLICATE)
        return _summed(difference(tones[:, 1:], tones[:, :-1]) > 30)

    @cached_property
    def level_edges(self) -> NDArray[np.int32]:
        """Where a row has more ink than one of the two above it."""
        strength = np.pad(self.canvas.strength, ((0, 2), (0, 0)))
        drop = cv2.subtract(strength[:-2], cv2.min(strength[1:-1], strength[2:]))
        return _summed((drop > np.maximum(strength[:-2] >> 2, FAINTEST)) & self.canvas.ink)

    def side_strength(self, sides: NDArray[np.intp], heights: NDArray[np.intp]) -> NDArray[np.float64]:
        """The step in mean colour at each side, in the weakest third of its length: hatching averages out."""
        foot = self.canvas.foot
        rows = foot + np.ceil(np.outer(heights - foot, [0, 1 / 3, 2 / 3, 1])).astype(int)
        piled = self.canvas.piled
        sums = piled.reshape(-1, 3).take(rows.T * piled.shape[1] + sides + np.arange(5)[:, None, None], axis=0)
        sums = np.diff(sums[1:] - sums[:-1], axis=1)  # by column, third, side and tone
        counts = np.diff(rows).T
        steps = greatest(sums.max(axis=0) - sums.min(axis=0)) / np.maximum(counts, 1)
        return np.asarray(np.where(counts > 0, steps, np.inf).min(axis=0))


def _summed(flags: NDArray[np.bool_]) -> NDArray[np.int32]:
    return np.diff(cv2.integral(cv2.transpose(flags.view(np.uint8))), axis=1)


def _throughout(values: NDArray, size: int, backward: bool = False) -> NDArray:
    """The least of each `size` neighbours along a row: those around a place, or `backward` those up to it."""
    anchor = (size - 1 if backward else size // 2, 0)
    numbers = values.view(np.uint8) if values.dtype == bool else values
    least = cv2.erode(numbers, np.ones((1, size), np.uint8), anchor=anchor, borderType=cv2.BORDER_REFLECT)
    return np.asarray(least).view(values.dtype)


def _anywhere(flags: NDArray[np.bool_], size: int) -> NDArray[np.bool_]:
    return np.asarray(~_throughout(~flags, size))


def find_rectangles(canvas: Canvas) -> list[Rectangle]:
    if not canvas.has_room or not 2 <= len(sides := find_sides(canvas)) <= MAX_SIDES:
        return []
    evidence = Evidence(canvas)

    def measure(pairs: NDArray[np.intp]) -> list[Rectangle]:
        starts = range(0, len(pairs), PAIRS_AT_ONCE)
        return [found for start in starts for found in _measure(evidence, pairs[start : start + PAIRS_AT_ONCE])]

    pairs = first_pairs(canvas, sides)
    found = measure(pairs)
    # The clearest bars tell the width of those that labels and error bars clutter.
    areas: Counter[int] = Counter()
    for shape in found:
        areas[shape.width] += shape.width * shape.height * (shape.cornered and not shape.mixed)
    more = pairs_of_width(canvas, sides, [width for width, _ in areas.most_common(2)])
    row = 1, canvas.tones.shape[1] + 1
    flat = [Rectangle(*shape, sided=FLAT_SIDED, cornered=True) for shape in flat_columns(canvas)]
    return found + measure(more[~np.isin(more @ row, pairs @ row)]) + flat


def _measure(evidence: Evidence, pairs: NDArray[np.intp]) -> list[Rectangle]:
    """The best end for each pair of sides."""
    canvas, (left, right) = evidence.canvas, pairs.T
    inset = np.minimum((right - left - 2) // 2, 1 + (right - left > 10) + (right - left > 30))
    first, last = left + inset, right - inset
    count = (last - first).astype(np.float32)[:, None]

    def share(summed: NDArray[np.int32]) -> NDArray[np.float32]:
        return np.asarray((summed[last, canvas.foot :] - summed[first, canvas.foot :]).astype(np.float32) / count)

    ruled, thin = canvas.ruled[canvas.foot :], canvas.thin
    inked, rough = share(evidence.inked), share(evidence.rough)
    on_left, on_right = (evidence.upright_edges[side, canvas.foot :] for side in (left, right))
    hatched = _hatched(inked, rough)
    middle = (left + right) // 2
    stem = (evidence.inked[middle + 1] > evidence.inked[middle - 1])[:, canvas.foot :] & (inked * count <= thin + 1)
    gain = _gains(inked, rough, on_left & on_right, hatched, stem, thin)
    gain[:, ruled] = np.clip(gain[:, ruled], COVERED, SIDED / 4)
    stops = _stops(on_left), _stops(on_right)
    ends = _flank_share(evidence.level_edges[:, canvas.foot :], first, last) >= END_SHARE * np.where(
        hatched, inked, np.float32(1)
    )
    below = _throughout(inked, thin + 2, backward=True)
    outlined = _throughout(on_left & on_right, 3 * thin, backward=True)
    ends &= ~(ruled & (below < 0.45) & ~(stops[0] & stops[1] & np.roll(outlined, 3, axis=1)))
    case = np.where(ends, np.cumsum(gain, axis=1), -np.inf)
    kept = np.flatnonzero(case.max(axis=1) > 0)
    end = case[kept].argmax(axis=1)
    heights = canvas.foot + end + 1
    sided = np.minimum(*(evidence.side_strength(side[kept], heights) for side in (left, right))) / CLEAR_SIDE
    hollow = np.cumsum(inked[kept] < 0.2, axis=1)[np.arange(len(kept)), end] > 0.8 * end
    cornered = (stops[0] | stops[1])[kept, end]
    (likely,) = (~hollow | (cornered & (sided > 0.9))).nonzero()
    kept = kept[likely]
    mixed, gapped = fill_steps(canvas, first[kept], last[kept], heights[likely])
    fields = (
        left[kept],
        right[kept],
        heights[likely],
        hollow[likely],
        sided[likely].clip(max=1),
        cornered[likely],
        mixed,
    )
    return list(map(Rectangle, *(field[~gapped].tolist() for field in fields)))


def _flank_share(summed: NDArray[np.int32], first: NDArray[np.intp], last: NDArray[np.intp]) -> NDArray[np.float32]:
    """The share of flagged columns, leaving out the middle ones, where an error bar's stem is."""
    flank = np.maximum((last - first) * 3 // 8, 1)
    count = summed[first + flank] - summed[first] + summed[last] - summed[last - flank]
    return np.asarray(count.astype(np.float32) / (2 * flank[:, None]).astype(np.float32))


def _hatched(inked: NDArray, rough: NDArray) -> NDArray[np.bool_]:
    """Rows with the grain and the cover of the first few."""
    foot_inked, foot_rough = (median(each[:, :7], axis=1)[:, None] for each in (inked, rough))
    return np.asarray((foot_rough > 0.2) & (foot_inked > 0.3) & (rough > 0.4 * foot_rough) & (inked > 0.6 * foot_inked))


def _gains(
    inked: NDArray, rough: NDArray, sided: NDArray, hatched: NDArray, stem: NDArray, thin: int
) -> NDArray[np.float32]:
    """`stem` marks rows with no more ink than an error bar's stem."""
    filled = inked > 0.85
    thick = _anywhere(_throughout(filled, thin | 1), thin | 1)
    filled_foot = inked[:, :7].mean(axis=1, keepdims=True) > 0.6
    gain = np.full(inked.shape, EMPTY, np.float32)
    gain[inked > 0.6] = COVERED
    bridged = _throughout(_anywhere(sided, 7), 7) & (inked > 0.25)  # hatching meets a side
    gain[sided | bridged | hatched | filled] = SIDED
    gain[sided & stem & filled_foot & ~(hatched | filled)] = 2 * COVERED
    gain[thick & (rough < 0.2)] = SOLID
    gain[:, :2] = np.maximum(gain[:, :2], 0)
    return gain


def _stops(side: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Rows above which a side is gone."""
    padded = cv2.copyMakeBorder(side.view(np.uint8), 0, 0, 0, 7, cv2.BORDER_CONSTANT).view(bool)
    return np.asarray(~(padded[:, 3:-4] & padded[:, 4:-3] & padded[:, 5:-2] & padded[:, 7:]))
