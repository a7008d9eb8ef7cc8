"""Long level and plumb lines: frames, axes, grid lines and the edges of a tinted background."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

MIN_STEP = 5  # grey levels across an edge; the palest backgrounds differ by this much
NOISE = 5  # times the usual step, which on a scan is the grain of the paper
MIN_LENGTH = 2.5  # text heights
MIN_PIECE = 0.8  # text heights of a line that shows between two bars
DASH_GAP = 0.3  # text heights; facets lie further apart
SAME_LINE = 0.3  # text heights between the two edges of one line
COVERED = 30  # grey levels from the paper, of what hides a line
MAX_RUNS = 1500  # bounds the time on hatching and photographs

Grey = NDArray[np.uint8]


@dataclass(frozen=True, slots=True)
class Rule:
    position: float
    start: float
    stop: float
    width: float  # 0 for the edge of a fill
    contrast: float  # grey levels

    @property
    def length(self) -> float:
        return self.stop - self.start

    def overlap(self, start: float, stop: float) -> float:
        return min(self.stop, stop) - max(self.start, start)


def unseen_rule(position: float, span: tuple[float, float]) -> Rule:
    """Where an axis lies that is not drawn."""
    return Rule(position, *span, 0.0, 0.0)


def find_rules(grey: Grey, lettered: NDArray[np.bool_], paper: float, text_height: float) -> list[Rule]:
    """The rules that run along the rows of an image, outside its text."""
    smooth = cv2.blur(cv2.copyMakeBorder(grey, 1, 1, 0, 0, cv2.BORDER_CONSTANT, value=[paper]), (3, 1))
    steps = cv2.subtract(smooth[2:], smooth[:-2]), cv2.subtract(smooth[:-2], smooth[2:])
    covered = (cv2.absdiff(grey, np.full_like(grey, paper)) > COVERED) & ~lettered
    least = max(MIN_STEP, NOISE * np.percentile(cv2.max(*steps)[::5, ::5], 40))
    runs = np.vstack([_runs((step >= least) & ~lettered, covered, text_height) for step in steps])
    runs = runs[np.argsort(runs[:, 1] - runs[:, 2], kind="stable")[:MAX_RUNS]]
    reach = max(SAME_LINE * text_height, 3)
    kept = np.zeros((0, 3), int)
    for row, start, stop in runs:
        shared = np.minimum(kept[:, 2], stop) - np.maximum(kept[:, 1], start)
        same = np.flatnonzero((np.abs(kept[:, 0] - row) <= reach) & (shared > 0.3 * (stop - start)))
        if len(same):
            kept[same[0], 1:] = min(kept[same[0], 1], start), max(kept[same[0], 2], stop)
        else:
            kept = np.vstack([kept, (row, start, stop)])
    rules = (_measure(grey, row, start, stop, round(reach) + 2) for row, start, stop in kept.tolist())
    return [rule for rule in rules if rule.contrast >= MIN_STEP - 2]


def _runs(edge: NDArray[np.bool_], covered: NDArray[np.bool_], text_height: float) -> NDArray[np.int64]:
    """Rows of (row, start, stop): stretches of edge, carried over dashes' gaps and under whatever covers them."""
    gap = np.ones((1, max(round(DASH_GAP * text_height), 2) | 1), np.uint8)
    piece = np.ones((1, round(MIN_PIECE * text_height) | 1), np.uint8)
    bridged = cv2.morphologyEx(edge.view(np.uint8), cv2.MORPH_CLOSE, gap, borderValue=[0])
    bridged[edge] = 1
    solid = cv2.morphologyEx(bridged, cv2.MORPH_OPEN, piece)
    columns = edge.shape[1] + 1
    flips = np.flatnonzero(np.diff(np.pad(solid, ((0, 0), (0, 1))).ravel(), prepend=np.uint8(0)))
    if not len(flips):
        return np.zeros((0, 3), int)
    rows, starts, stops = flips[::2] // columns, flips[::2] % columns, flips[1::2] % columns
    hidden = cv2.integral(covered.view(np.uint8))
    row, left, right = rows[1:], stops[:-1], starts[1:]
    under = hidden[row + 1, right] - hidden[row, right] - hidden[row + 1, left] + hidden[row, left]
    joined = (row == rows[:-1]) & (right - left - under <= 2) & (under > 0)
    firsts = np.flatnonzero(np.r_[True, ~joined])
    runs = np.column_stack([rows[firsts], starts[firsts], np.maximum.reduceat(stops, firsts)])
    shown = np.add.reduceat(stops - starts, firsts)
    return np.asarray(runs[(shown >= MIN_LENGTH * text_height) & (shown > 0.2 * (runs[:, 2] - runs[:, 1]))])


def _measure(grey: Grey, row: int, start: int, stop: int, reach: int) -> Rule:
    """The middle and width of the line at an edge, or the edge itself if it bounds a fill."""
    rows = np.clip(np.arange(row - reach, row + reach + 1), 0, len(grey) - 1)
    band = np.sort(grey[rows, start : stop : 1 + (stop - start) // 48], axis=1).astype(float)
    profile = band[:, band.shape[1] // 4 : band.shape[1] * 3 // 4 + 1].mean(axis=1)
    places = np.arange(row - reach, row + reach + 1) + 0.5
    dark = np.minimum(np.maximum.accumulate(profile), np.maximum.accumulate(profile[::-1])[::-1]) - profile
    light = profile - np.maximum(np.minimum.accumulate(profile), np.minimum.accumulate(profile[::-1])[::-1])
    ridge = dark if dark.max() >= 0.7 * light.max() else light
    if ridge.max() > 0.3 * np.ptp(profile):
        weights = np.where(ridge > 0.25 * ridge.max(), ridge, 0)
        return Rule(
            float(weights @ places / weights.sum()),
            start + 1,
            stop - 1,
            float(weights.sum() / ridge.max()),
            float(ridge.max()),
        )
    steps = np.abs(np.diff(profile)) ** 2 + 1e-9
    return Rule(float(steps @ (places[1:] - 0.5) / steps.sum()), start + 1, stop - 1, 0.0, float(np.ptp(profile)))
