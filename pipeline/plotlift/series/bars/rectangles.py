"""Every rectangle that could be a bar: two sides that rise from the baseline, and an end that joins them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from plotlift.series.bars.canvas import FAINTEST, HALO, MARGIN, Canvas, difference
from plotlift.series.bars.columns import flat_columns
from plotlift.series.bars.sides import find_sides, first_pairs, pairs_of_width

THIN_LINE = 0.25  # text heights: an outline, a grid line, or the stem or cap of an error bar
OTHER_FILL = 16  # levels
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


@dataclass(frozen=True, slots=True)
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

    @cached_property
    def piled(self) -> NDArray[np.int32]:
        """The tones summed over rows and columns, with room for steps at the outermost boundaries."""
        return np.asarray(cv2.integral(cv2.copyMakeBorder(self.canvas.tones, 0, 0, 2, 2, cv2.BORDER_REPLICATE)))

    def mean_tones(self, left: int, right: int, bottom: int, top: int) -> NDArray[np.float64]:
        """Of each column."""
        sums = self.piled[top, left + 2 : right + 3] - self.piled[bottom, left + 2 : right + 3]
        return np.asarray((sums[1:] - sums[:-1]) / (top - bottom))

    def side_strength(self, sides: NDArray[np.intp], heights: NDArray[np.intp]) -> NDArray[np.float64]:
        """The step in mean colour at each side, in the weakest third of its length: hatching averages out."""
        foot = self.canvas.foot
        rows = foot + np.ceil(np.outer(heights - foot, [0, 1 / 3, 2 / 3, 1])).astype(int)
        sums = np.diff(np.diff(self.piled[rows[:, :, None], sides[:, None, None] + np.arange(5)], axis=1), axis=2)
        counts = np.diff(rows, axis=1)
        steps = np.ptp(sums, axis=2).max(axis=2) / np.maximum(counts, 1)
        return np.asarray(np.where(counts > 0, steps, np.inf).min(axis=1))


def _summed(flags: NDArray[np.bool_]) -> NDArray[np.int32]:
    return np.diff(cv2.integral(cv2.transpose(flags.view(np.uint8))), axis=1)


def find_rectangles(canvas: Canvas) -> list[Rectangle]:
    if not _has_room(canvas) or not 2 <= len(sides := find_sides(canvas)) <= MAX_SIDES:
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


def _has_room(canvas: Canvas) -> bool:
    return canvas.reach >= canvas.foot + 4 and canvas.tones.shape[1] > 4 * MARGIN


def has_footings(canvas: Canvas, length: float) -> bool:
    """A quick test: straight sides rise from the baseline for this `length`, and they are no grid lines."""
    if not _has_room(canvas):
        return False
    third = max(int(min(length, canvas.reach - canvas.foot) / 3), 1)

    def steps(start: int) -> NDArray[np.bool_]:
        mean = np.asarray(cv2.reduce(canvas.tones[start : start + third], 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F))[0]
        return np.asarray(np.abs(mean[2:] - mean[:-2]).max(axis=1) > FAINTEST - 2)[MARGIN + 2 : -MARGIN - 2]

    sides = steps(canvas.foot) & steps(canvas.foot + third) & steps(canvas.foot + 2 * third)
    fill_the_plot = minimum_filter1d(canvas.skyline >= canvas.reach - canvas.foot - 2 * third, 4 * MARGIN + 1).any()
    if not fill_the_plot:
        top = max(canvas.reach - 2 * third - 2, 0)
        sides &= ~maximum_filter1d(steps(top) & steps(top + third), 3)
    return bool(sides.any() and np.ptp(np.flatnonzero(sides)) > 4)


def _measure(evidence: Evidence, pairs: NDArray[np.intp]) -> list[Rectangle]:
    """The best end for each pair of sides."""
    canvas, (left, right) = evidence.canvas, pairs.T
    inset = np.minimum((right - left - 2) // 2, 1 + (right - left > 10) + (right - left > 30))
    first, last = left + inset, right - inset
    count = (last - first).astype(np.float32)[:, None]

    def share(summed: NDArray[np.int32]) -> NDArray[np.float32]:
        return np.asarray((summed[last, canvas.foot :] - summed[first, canvas.foot :]).astype(np.float32) / count)

    ruled, thin = canvas.ruled[canvas.foot :], int(THIN_LINE * canvas.unit) + 2
    inked, rough = share(evidence.inked), share(evidence.rough)
    on_left, on_right = (evidence.upright_edges[side, canvas.foot :] for side in (left, right))
    hatched = _hatched(inked, rough)
    middle = (left + right) // 2
    stem = (evidence.inked[middle + 1] > evidence.inked[middle - 1])[:, canvas.foot :] & (inked * count <= thin + 1)
    gain = _gains(inked, rough, on_left & on_right, hatched, stem, thin)
    gain[:, ruled] = np.clip(gain[:, ruled], COVERED, SIDED / 4)
    stops = _stops(on_left), _stops(on_right)
    ends = _flank_share(evidence.level_edges[:, canvas.foot :], first, last) >= END_SHARE * np.where(hatched, inked, 1)
    below = minimum_filter1d(inked, thin + 2, axis=1, origin=(thin + 1) // 2)
    outlined = minimum_filter1d(on_left & on_right, 3 * thin, axis=1, origin=(3 * thin - 1) // 2)
    ends &= ~(ruled & (below < 0.45) & ~(stops[0] & stops[1] & np.roll(outlined, 3, axis=1)))
    case = np.where(ends, np.cumsum(gain, axis=1), -np.inf)
    kept = np.flatnonzero(case.max(axis=1) > 0)
    end = case[kept].argmax(axis=1)
    heights = canvas.foot + end + 1
    sided = np.minimum(*(evidence.side_strength(side[kept], heights) for side in (left, right))) / CLEAR_SIDE
    hollow = np.cumsum(inked[kept] < 0.2, axis=1)[np.arange(len(kept)), end] > 0.8 * end
    cornered = (stops[0] | stops[1])[kept, end]
    found = []
    for k, i in enumerate(kept.tolist()):
        if hollow[k] and not (cornered[k] and sided[k] > 0.9):
            continue
        mixed, gapped = _across(evidence, first[i], last[i], heights[k])
        if not gapped:
            flags = bool(hollow[k]), min(float(sided[k]), 1.0), bool(cornered[k]), mixed
            found.append(Rectangle(int(left[i]), int(right[i]), int(heights[k]), *flags))
    return found


def _flank_share(summed: NDArray[np.int32], first: NDArray[np.intp], last: NDArray[np.intp]) -> NDArray[np.float32]:
    """The share of flagged columns, leaving out the middle ones, where an error bar's stem is."""
    flank = np.maximum((last - first) * 3 // 8, 1)
    count = summed[first + flank] - summed[first] + summed[last] - summed[last - flank]
    return np.asarray(count.astype(np.float32) / (2 * flank[:, None]).astype(np.float32))


def _hatched(inked: NDArray, rough: NDArray) -> NDArray[np.bool_]:
    """Rows with the grain and the cover of the first few."""
    foot_inked, foot_rough = (np.median(each[:, :7], axis=1, keepdims=True) for each in (inked, rough))
    return np.asarray((foot_rough > 0.2) & (foot_inked > 0.3) & (rough > 0.4 * foot_rough) & (inked > 0.6 * foot_inked))


def _gains(
    inked: NDArray, rough: NDArray, sided: NDArray, hatched: NDArray, stem: NDArray, thin: int
) -> NDArray[np.float32]:
    """`stem` marks rows with no more ink than an error bar's stem."""
    filled = inked > 0.85
    thick = maximum_filter1d(minimum_filter1d(filled, thin | 1, axis=1), thin | 1, axis=1)
    filled_foot = inked[:, :7].mean(axis=1, keepdims=True) > 0.6
    gain = np.full(inked.shape, EMPTY, np.float32)
    gain[inked > 0.6] = COVERED
    bridged = minimum_filter1d(maximum_filter1d(sided, 7, axis=1), 7, axis=1) & (inked > 0.25)  # hatching meets a side
    gain[sided | bridged | hatched | filled] = SIDED
    gain[sided & stem & filled_foot & ~(hatched | filled)] = 2 * COVERED
    gain[thick & (rough < 0.2)] = SOLID
    gain[:, :2] = np.maximum(gain[:, :2], 0)
    return gain


def _stops(side: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Rows above which a side is gone."""
    padded = np.pad(side, ((0, 0), (0, 7)))
    return np.asarray(~(padded[:, 3:-4] & padded[:, 4:-3] & padded[:, 5:-2] & padded[:, 7:]))


def _across(evidence: Evidence, first: int, last: int, height: int) -> tuple[bool, bool]:
    """Whether the fill steps from column to column, thin lines aside, and whether it steps to bare paper."""
    canvas = evidence.canvas
    size = min(int(THIN_LINE * canvas.unit) + 2, (last - first) // 2) | 1
    if size < 3:
        return False, False
    lower = max(min(canvas.foot + int(canvas.unit), height - 2 * size), canvas.foot + 1)
    tops = lower, height
    steps, gapped = _steps([evidence.mean_tones(first, last, canvas.foot, top) for top in tops], size, canvas)
    if steps.min() > OTHER_FILL or gapped:
        # Means see through hatching, and medians through labels and the caps of error bars.
        rows = [np.sort(canvas.tones[canvas.foot : top : top // 12 + 1, first:last], axis=0) for top in tops]
        again, still_gapped = _steps([each[len(each) // 2].astype(float) for each in rows], size, canvas)
        return bool(min(steps.min(), again.min()) > OTHER_FILL), gapped and still_gapped
    return False, False


def _steps(profiles: list[NDArray[np.float64]], size: int, canvas: Canvas) -> tuple[NDArray[np.float64], bool]:
    """The largest step in each profile, and whether the first has both ink and bare paper."""
    columns = np.array(profiles, np.float32)
    for step in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN):
        columns = np.asarray(
            cv2.morphologyEx(columns, step, np.ones((1, size), np.uint8), borderType=cv2.BORDER_REFLECT_101)
        )
    steps = np.abs(columns[:, 2:] - columns[:, :-2]).max(axis=(1, 2))
    inked = np.abs(columns[0] - canvas.paper).max(axis=1)
    broad = np.sort(inked)[len(inked) * 7 // 9]  # more than the cap of an error bar
    return steps, bool(steps[0] > OTHER_FILL and inked.min() < 0.2 * broad > FAINTEST)
