"""A histogram from a map of its fill. Bins that touch show no ends of their own, but they share one width."""

import cv2
import numpy as np

from plotlift.arrays.planes import difference, greatest
from plotlift.model.geometry import Point
from plotlift.model.series import Mark, Series, Style
from plotlift.stages.series.prompted.bars import INSIDE
from plotlift.stages.series.prompted.marks import POINT_SIGMA, colour_at
from plotlift.stages.series.prompted.view import Floats, Map, View

FEWEST_BINS, NARROWEST = 4, 2.6  # a count, and pixels
REGULAR = 0.3  # the share of the upright edges that the bins' sides must account for
OVERTONE = 0.75  # of the best share, that a wider bin needs to be preferred: half of a width fits as well
EDGE = 14  # levels; a lesser step is noise
REACH = 4  # pixels from the fill's end, within which the bin's end is sought
UPRIGHT = 5  # pixels that a bin's side is long at least; a curve crosses a column sooner
MOST_PARTS = 5
SOME_FILL = 0.2  # probability from which a low bin may be there


def as_bins(view: View, fill: Map, name: str, every: Map | None = None, has_own_sides: bool = False) -> Series | None:
    """The fill is by pixel. `every` is that of all the histograms that share its bins.

    The sides of the bins are sought in the picture, or, if it `has_own_sides`, in the fill alone.
    """
    panel, counts = view.scene.panel, (fill > INSIDE).sum(1)
    if panel.across.is_category or panel.up.is_category or counts.max() < FEWEST_BINS * 4:
        return None
    base = min(int(np.flatnonzero(counts > counts.max() / 2)[-1]) + 1, round(view.box.bottom))
    if base < 4 * REACH:
        return None
    fill, pixels = fill[:base][::-1], np.ascontiguousarray(view.pixels[:base][::-1])  # rows count up from the base
    heights = heights_of(fill)
    skyline = heights if every is None else heights_of(every[:base][::-1])
    shown = np.dstack([(fill > INSIDE).astype(np.uint8) * 255] * 3) if has_own_sides else pixels
    if (sides := _sides(shown, skyline, view.box.left, view.box.right)) is None:
        return None
    width, tops = float(sides[1] - sides[0]), []
    for middle in sides[:-1] + width / 2:
        columns = slice(max(int(middle - width / 4), 0), int(middle + width / 4) + 1)
        if not heights[columns].size:  # beyond the picture
            continue
        height = int(np.median(heights[columns]))
        if fill[: 2 * REACH, columns].mean(1).max() > SOME_FILL and (end := _end(pixels[:, columns], height)):
            tops.append((middle, base - end))
    middles = np.array([x for x, _ in tops])
    if not (middles[FEWEST_BINS - 1 :] - middles[: 1 - FEWEST_BINS] < (FEWEST_BINS - 0.5) * width).any():  # none touch
        return None
    tops, width = _widened(tops, width)
    size = width / view.scale
    marks = tuple(Mark(x, y, POINT_SIGMA / min(view.scale, 1), width=size) for x, y in view.to_picture(tops).tolist())
    colour = colour_at(view, np.array([[(x, (y + base) / 2)] for x, y in tops]), 100)
    return Series("bars", marks, Style(colour, size=size), name)


def _widened(tops: list[Point], width: float) -> tuple[list[Point], float]:
    """Grid lines that show through a fill cut each bin into parts of one height."""
    x, y = np.transpose(tops)
    places = np.rint((x - x[0]) / width).astype(int)
    for parts, start in ((count, first) for count in range(MOST_PARTS, 1, -1) for first in range(count)):
        groups = np.split(np.c_[x, y], np.flatnonzero(np.diff((places + start) // parts)) + 1)
        if len(groups) > 1 and all(len(group) == parts and np.ptp(group[:, 1]) < 1 for group in groups):
            return [tuple(group.mean(axis=0).tolist()) for group in groups], parts * width
    return tops, width


def heights_of(fill: Map) -> np.ndarray:
    """How far each column is filled from the first row."""
    return np.asarray(np.pad((fill - INSIDE).cumsum(0), ((1, 0), (0, 0))).argmax(0))


def _sides(pixels: np.ndarray, heights: np.ndarray, left: float, right: float) -> Floats | None:
    """The evenly spaced places at which most upright edges lie: the strongest frequency among those."""
    steps = cv2.erode(difference(pixels[:, 1:], pixels[:, :-1]), np.ones((UPRIGHT, 1), np.uint8))
    steps[:, np.abs(np.arange(steps.shape[1]) - np.array([[left], [right]])).min(0) < REACH] = 0  # the frame
    skyline = cv2.dilate(heights.astype(np.float32)[None], np.ones((1, 2 * REACH + 1), np.uint8))[0, 1:]
    edges = np.sqrt(np.where((steps > EDGE) & (np.arange(len(steps))[:, None] < skyline), steps, 0).sum(0))
    spectrum, frequencies = np.fft.rfft(edges, 32 * len(edges)), np.fft.rfftfreq(32 * len(edges))
    shares = np.abs(spectrum) / (edges.sum() + 1)
    is_peak = (shares > np.roll(shares, 1)) & (shares >= np.roll(shares, -1))
    shares *= is_peak & (frequencies * np.count_nonzero(heights) > FEWEST_BINS - 1) & (frequencies * NARROWEST < 1)
    if shares.max() < REGULAR:
        return None
    best = np.argmax(shares > OVERTONE * shares.max())
    width = 1 / frequencies[best]
    first = 1 - np.angle(spectrum[best]) / (2 * np.pi) * width
    return np.asarray(first + width * np.arange(np.ceil((left - first) / width - 0.5), (right - first) / width + 0.5))


def _end(pixels: np.ndarray, height: int) -> float | None:
    """The middle of the steps in colour near a height: an outline has one on each side."""
    first = max(height - REACH, 0)
    steps = greatest(np.abs(np.diff(np.median(pixels[first : height + REACH + 1], axis=1), axis=0)))
    if steps.max(initial=0) < EDGE:
        return float(height) if height > REACH else None
    return first + float(np.average(np.arange(len(steps)) + 1, weights=steps * (steps > steps.max() / 2)))
