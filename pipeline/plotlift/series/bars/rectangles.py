"""Every rectangle that could be a bar: two sides that rise from the baseline, and an end that joins them."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from plotlift.series.bars.canvas import FAINTEST, HALO, MARGIN, Canvas, difference

NARROWEST = 3  # pixels
WINDOWS = ((0.0, 18), (0.8, 7), (3.0, 5), (9.0, 5))  # text heights averaged above the foot, and the least step there
NEXT_SIDES = 9  # a bar's other side is among this many; stripes within it may hide it for longer
MAX_SIDES = 1500  # more are noise or a photograph; bounds the time
END_SHARE = 0.72  # of a bar's width that its end must be seen across; the rest may be under a dot or a label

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
    hollow: bool
    sided: float  # the share of its sides that is seen
    cornered: bool  # a side stops where it ends
    mixed: bool  # its two halves differ in colour

    @property
    def width(self) -> int:
        return self.right - self.left


@dataclass(frozen=True, eq=False)
class Evidence:
    """Maps of the canvas, summed along its rows so that any stretch of columns costs one subtraction."""

    canvas: Canvas

    @cached_property
    def upright_edges(self) -> NDArray[np.bool_]:
        """Indexed by column boundary, then row."""
        tones = cv2.copyMakeBorder(cv2.blur(self.canvas.tones, (1, 3)), 0, 0, 1, 1, cv2.BORDER_REPLICATE)
        step = cv2.dilate(difference(tones[:, 1:], tones[:, :-1]), np.ones((1, 3), np.uint8))
        halo = cv2.convertScaleAbs(cv2.dilate(step, np.ones((5, 1), np.uint8)), alpha=2 * HALO)
        return np.asarray(step > np.maximum(halo, FAINTEST - 2)).T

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
        return _summed((drop > FAINTEST) & (drop > 0.25 * strength[:-2]) & self.canvas.ink)


def _summed(flags: NDArray[np.bool_]) -> NDArray[np.int32]:
    total = np.zeros((flags.shape[1] + 1, len(flags)), np.int32)
    np.cumsum(flags.T, axis=0, out=total[1:])
    return total


def find_rectangles(canvas: Canvas) -> list[Rectangle]:
    if canvas.reach < canvas.foot + 4 or canvas.tones.shape[1] < 4 * MARGIN:
        return []
    sides = _sides(canvas)
    if not 2 <= len(sides) <= MAX_SIDES:
        return []
    pairs = _pairs(canvas, sides)
    evidence = Evidence(canvas)
    return [found for chunk in np.array_split(pairs, len(pairs) // 500 + 1) for found in _measure(evidence, chunk)]


def _sides(canvas: Canvas) -> NDArray[np.intp]:
    """Column boundaries at which the colour steps just above the baseline, or the skyline does."""
    found = np.zeros(canvas.tones.shape[1] + 1, bool)
    for length, least in WINDOWS:
        rows = canvas.tones[canvas.foot : canvas.foot + max(int(length * canvas.unit), 2)]
        mean = np.asarray(cv2.reduce(rows, 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F))[0]
        step = np.abs(np.diff(mean, axis=0)).max(axis=1)
        found[1:-1] |= (step >= np.maximum(maximum_filter1d(step, 3), least)) & (step > 0.2 * maximum_filter1d(step, 9))
    skyline = np.vstack([canvas.ink[canvas.foot :], np.zeros_like(canvas.ink[:1])]).argmin(axis=0)
    jump = np.abs(np.diff(skyline))
    level = np.pad(jump <= 1, 3)
    flat_beside = (level[:-6] & level[1:-5]) | (level[5:-1] & level[6:])
    found[1:-1] |= (jump >= 3) & flat_beside & ~maximum_filter1d(found, 3)[1:-1]
    return np.flatnonzero(found)


def _pairs(canvas: Canvas, sides: NDArray[np.intp]) -> NDArray[np.intp]:
    """Sides near in order, among all of them and among those with open paper on one hand."""
    paper = ~canvas.ink[canvas.foot : canvas.foot + 4].any(axis=0)
    wide = cv2.erode(paper.astype(np.uint8)[None], np.ones((1, 5), np.uint8))
    outer = sides[np.append(maximum_filter1d(wide[0], 11), 1)[sides] > 0]
    pairs = [np.column_stack([each[:-k], each[k:]]) for each in (sides, outer) for k in range(1, NEXT_SIDES + 1)]
    unique = np.unique(np.concatenate(pairs), axis=0)
    return np.asarray(unique[unique[:, 1] - unique[:, 0] >= NARROWEST])


def _measure(evidence: Evidence, pairs: NDArray[np.intp]) -> list[Rectangle]:
    """The best end for each pair of sides."""
    canvas, (left, right) = evidence.canvas, pairs.T
    inset = np.minimum((right - left - 2) // 2, 1 + (right - left > 10) + (right - left > 30))
    first, last = left + inset, right - inset

    def share(summed: NDArray[np.int32]) -> NDArray[np.float32]:
        return np.asarray((summed[last] - summed[first])[:, canvas.foot :] / (last - first)[:, None], np.float32)

    ruled = canvas.ruled[canvas.foot :]
    inked, ends = share(evidence.inked), share(evidence.level_edges) >= END_SHARE
    on_left, on_right = (evidence.upright_edges[side][:, canvas.foot :] for side in (left, right))
    gain = _gains(inked, share(evidence.rough), on_left & on_right, ruled)
    below = np.pad(inked, ((0, 0), (4, 0)), mode="edge")[:, :-4]
    ends &= ~(ruled & (below < 0.5) & (_stops(on_left) & _stops(on_right) <= 0))
    case = np.where(ends, np.cumsum(gain, axis=1), -np.inf)
    cornered = _stops(on_left) | _stops(on_right)
    found = []
    for i in np.flatnonzero(case.max(axis=1, initial=0) > 0):
        end = int(case[i].argmax())
        sided = float(on_left[i, : end + 1].mean() + on_right[i, : end + 1].mean()) / 2
        hollow = bool(np.median(inked[i, : end + 1]) < 0.2)
        height = canvas.foot + end + 1
        mixed = _is_mixed(canvas, first[i], last[i], height)
        found.append(Rectangle(int(left[i]), int(right[i]), height, hollow, sided, bool(cornered[i, end]), mixed))
    return found


def _gains(inked: NDArray, rough: NDArray, sided: NDArray[np.bool_], ruled: NDArray[np.bool_]) -> NDArray[np.float32]:
    foot_inked, foot_rough = (np.median(each[:, :7], axis=1, keepdims=True) for each in (inked, rough))
    hatched = (foot_rough > 0.15) & (rough > 0.4 * foot_rough) & (inked > 0.5 * foot_inked)
    stem = (foot_inked > 0.6) & (inked > 0) & (inked < 0.6)  # an error bar or a label, between taller neighbours
    gain = np.full(inked.shape, EMPTY, np.float32)
    gain[inked > 0.6] = COVERED
    gain[sided | hatched] = SIDED
    gain[sided & stem & ~hatched] = -SIDED / 2
    gain[(inked > 0.85) & (rough < 0.2)] = SOLID
    gain[:, ruled] = np.clip(gain[:, ruled], COVERED, SIDED / 4)
    gain[:, 0] = np.maximum(gain[:, 0], 0)
    return gain


def _stops(side: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Rows above which a side is gone."""
    padded = np.pad(side, ((0, 0), (0, 6)))
    return np.asarray(~(padded[:, 4:-2] | padded[:, 6:]))


def _is_mixed(canvas: Canvas, first: int, last: int, height: int) -> bool:
    inner = canvas.tones[canvas.foot : height : max(height // 24, 1), first:last]
    columns = np.median(inner, axis=0)
    return bool(np.abs(np.diff(columns, axis=0)).max(initial=0) > 25)
