"""Pairs of column boundaries that could be the two sides of a bar."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from plotlift.arrays.planes import greatest
from plotlift.arrays.runs import row_runs
from plotlift.stages.series.bars.canvas import Canvas

NARROWEST = 3  # pixels
WINDOWS = ((0.0, 18), (0.8, 7), (3.0, 5), (9.0, 5))  # text heights averaged above the foot, and the least step there
NEXT_SIDES = 5  # the other side of a plain bar is among this many
LIKELY_WIDTHS = 3  # tried between any two sides: hatching puts many false sides within a bar


def first_pairs(canvas: Canvas, sides: NDArray[np.intp]) -> NDArray[np.intp]:
    """Sides that are near in order, or as far apart as the level edges are long."""
    pairs = [np.column_stack([sides[:-k], sides[k:]]) for k in range(1, NEXT_SIDES + 1)]
    skyline = np.pad(canvas.skyline, 3)
    around = skyline[sides[:, None] + np.arange(6)]
    outer = sides[(around.min(axis=1) < 2) & (around.max(axis=1) > canvas.unit)]
    pairs += [np.column_stack([outer[:-k], outer[k:]]) for k in range(1, NEXT_SIDES // 2 + 1)]
    return _distinct([*pairs, pairs_of_width(canvas, sides, _likely_widths(canvas))])


def pairs_of_width(canvas: Canvas, sides: NDArray[np.intp], widths: Iterable[int]) -> NDArray[np.intp]:
    pairs = [np.empty((0, 2), np.intp)]
    slack = 2 + int(0.25 * canvas.unit)
    for width in widths:
        first, last = np.searchsorted(sides, sides + width - slack), np.searchsorted(sides, sides + width + 2, "right")
        for k in range(int((last - first).max())):
            pairs.append(np.column_stack([sides[first + k < last], sides[(first + k)[first + k < last]]]))
    return _distinct(pairs)


def _distinct(pairs: list[NDArray[np.intp]]) -> NDArray[np.intp]:
    left, right = np.concatenate(pairs).T
    span = right.max(initial=0) + 1
    return np.column_stack(np.divmod(np.unique((left * span + right)[right - left >= NARROWEST]), span))


def find_sides(canvas: Canvas) -> NDArray[np.intp]:
    """Where the colour steps just above the baseline, or the skyline does."""
    found = np.zeros(canvas.tones.shape[1] + 1, bool)
    for length, least in WINDOWS:
        mean = canvas.mean_tones(canvas.foot, canvas.foot + max(int(length * canvas.unit), 2))
        step = greatest(np.abs(mean[1:] - mean[:-1]))
        found[1:-1] |= (step >= np.maximum(maximum_filter1d(step, 3), least)) & (step > 0.2 * maximum_filter1d(step, 7))
    jump = np.abs(np.diff(canvas.skyline))
    level = np.pad(jump <= 1, 3)
    flat_beside = (level[:-6] & level[1:-5]) | (level[5:-1] & level[6:])
    found[1:-1] |= (jump >= 3) & flat_beside & ~maximum_filter1d(found, 3)[1:-1]
    return np.flatnonzero(found)


def _likely_widths(canvas: Canvas) -> list[int]:
    """The commonest lengths of level edges with open paper above them."""
    ink = canvas.ink.copy()
    ink[canvas.ruled] = False
    clear = np.pad(~ink, ((0, 3), (0, 0)), constant_values=True)
    rough = cv2.morphologyEx((ink & clear[2:-1] & clear[3:]).view(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 7), np.uint8))
    _, starts, stops = row_runs(rough[canvas.foot :])
    lengths = stops - starts
    votes = np.convolve(np.bincount(lengths, lengths, 8), [1, 2, 1], "same")
    votes[: int(canvas.unit)] = 0
    peaks = np.flatnonzero((votes > 0) & (votes == maximum_filter1d(votes, 7)))
    return [int(width) for width in peaks[np.argsort(-votes[peaks])][:LIKELY_WIDTHS]]
