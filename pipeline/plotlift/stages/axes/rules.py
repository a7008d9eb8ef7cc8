"""Long level and plumb lines: frames, axes, grid lines and the edges of a tinted background."""

from collections import defaultdict
from dataclasses import dataclass
from math import ceil

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import counts
from plotlift.arrays.ranks import percentile
from plotlift.arrays.runs import row_runs

MIN_STEP = 5  # grey levels across an edge; the palest backgrounds differ by this much
NOISE = 5  # times the usual step, which on a scan is the grain of the paper
MIN_LENGTH = 2.5  # text heights
MIN_PIECE = 0.8  # text heights of a line that shows between two bars
DASH_GAP = 0.3  # text heights; facets lie further apart
SAME_LINE = 0.3  # text heights between the two edges of one line
COVERED = 30  # grey levels from the paper, of what hides a line
MAX_RUNS = 1500  # bounds the time on hatching and photographs

Grey = NDArray[np.uint8]
Flags = NDArray[np.bool_]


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


def find_rules(grey: Grey, lettered: Flags, paper: float, text_height: float) -> list[Rule]:
    """The rules that run along the rows of an image, outside its text."""
    smooth = cv2.blur(cv2.copyMakeBorder(grey, 1, 1, 0, 0, cv2.BORDER_CONSTANT, value=[paper]), (3, 1))
    steps = cv2.subtract(smooth[2:], smooth[:-2]), cv2.subtract(smooth[:-2], smooth[2:])
    least = max(MIN_STEP, NOISE * percentile(np.maximum(*(step[::5, ::5] for step in steps)), 40))
    edges = ((step >= ceil(least)) & ~lettered for step in steps)
    runs = np.vstack([_runs(edge, grey, lettered, paper, text_height) for edge in edges])
    runs = runs[np.argsort(runs[:, 1] - runs[:, 2], kind="stable")[:MAX_RUNS]]
    reach = max(SAME_LINE * text_height, 3)
    rules = _measure(grey, _merged(runs.tolist(), int(reach)), round(reach) + 2) if len(runs) else []
    return [rule for rule in rules if rule.contrast >= MIN_STEP - 2]


def _merged(runs: list[list[int]], reach: int) -> list[list[int]]:
    """Each run joins the first that lies within `reach` rows of it and shares some of its length."""
    kept: list[list[int]] = []
    near: dict[int, list[list[int]]] = defaultdict(list)
    for run in runs:
        row, start, stop = run
        for other in near[row]:
            if min(other[2], stop) - max(other[1], start) > 0.3 * (stop - start):
                other[1:] = min(other[1], start), max(other[2], stop)
                break
        else:
            kept.append(run)
            for beside in range(row - reach, row + reach + 1):
                near[beside].append(run)
    return kept


def _runs(edge: Flags, grey: Grey, lettered: Flags, paper: float, text_height: float) -> NDArray[np.int64]:
    """Rows of (row, start, stop): stretches of edge, carried over dashes' gaps and under whatever covers them."""
    lanes, solid = _solid(edge, text_height)
    if not len(lanes):
        return np.zeros((0, 3), int)
    rows, starts, stops = row_runs(solid)
    covered = (np.abs(grey[lanes].astype(np.int16) - round(paper)) > COVERED) & ~lettered[lanes]
    hidden = cv2.integral(covered.view(np.uint8))
    row, left, right = rows[1:], stops[:-1], starts[1:]
    under = hidden[row + 1, right] - hidden[row, right] - hidden[row + 1, left] + hidden[row, left]
    joined = (row == rows[:-1]) & (right - left - under <= 2) & (under > 0)
    firsts = np.flatnonzero(np.append(True, ~joined))
    runs = np.column_stack([lanes[rows[firsts]], starts[firsts], np.maximum.reduceat(stops, firsts)])
    shown = np.add.reduceat(stops - starts, firsts)
    return np.asarray(runs[(shown >= MIN_LENGTH * text_height) & (shown > 0.2 * (runs[:, 2] - runs[:, 1]))])


def _solid(edge: Flags, text_height: float) -> tuple[NDArray[np.intp], Grey]:
    """The rows that hold enough edge for a rule, and those rows with dashes joined and scraps left out."""
    gap = np.ones((1, max(round(DASH_GAP * text_height), 2) | 1), np.uint8)
    piece = np.ones((1, round(MIN_PIECE * text_height) | 1), np.uint8)
    least = MIN_LENGTH * text_height
    lanes = np.flatnonzero(counts(edge, 1) * gap.size >= least)
    rows = edge[lanes].view(np.uint8)
    if not len(lanes):
        return lanes, rows
    bridged = cv2.max(cv2.morphologyEx(rows, cv2.MORPH_CLOSE, gap, borderValue=[0]), rows)
    solid = np.asarray(cv2.morphologyEx(bridged, cv2.MORPH_OPEN, piece), np.uint8)
    is_long = counts(solid, 1) >= least
    return lanes[is_long], solid[is_long]


def _measure(grey: Grey, runs: list[list[int]], reach: int) -> list[Rule]:
    """The middle and width of the line at each edge, or the edge itself if it bounds a fill."""
    rows = np.array([row for row, _, _ in runs])[:, None] + np.arange(-reach, reach + 1)
    bands = zip(rows.clip(0, len(grey) - 1), runs, strict=True)
    profiles = np.array(
        [_profile(grey[own, start : stop : 1 + (stop - start) // 48]) for own, (_, start, stop) in bands]
    )
    dark, light = _dips(profiles), _dips(-profiles)
    ridges = np.where((dark.max(axis=1) >= 0.7 * light.max(axis=1))[:, None], dark, light)
    depths, ranges = ridges.max(axis=1), np.ptp(profiles, axis=1)
    weights = np.where(ridges > 0.25 * depths[:, None], ridges, 0)
    steps = np.diff(profiles) ** 2 + 1e-9
    rules = []
    for i, (_, start, stop) in enumerate(runs):
        if depths[i] > 0.3 * ranges[i]:
            weight = weights[i].sum()
            position, width, contrast = weights[i] @ (rows[i] + 0.5) / weight, weight / depths[i], depths[i]
        else:
            position, width, contrast = steps[i] @ rows[i, 1:] / steps[i].sum(), 0.0, ranges[i]
        rules.append(Rule(float(position), start + 1, stop - 1, float(width), float(contrast)))
    return rules


def _profile(band: Grey) -> NDArray[np.float64]:
    """The mean of the middle half of each row's levels."""
    middle = np.sort(band.astype(np.int32))[:, band.shape[1] // 4 : band.shape[1] * 3 // 4 + 1]
    return np.asarray(middle.sum(axis=1) / middle.shape[1])


def _dips(profiles: NDArray[np.float64]) -> NDArray[np.float64]:
    """How far each place lies below the highest ones on both its sides."""
    before, after = (np.maximum.accumulate(profiles[:, ::way], axis=1)[:, ::way] for way in (1, -1))
    return np.asarray(np.minimum(before, after) - profiles)
