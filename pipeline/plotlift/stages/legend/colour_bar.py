"""Colour bars: a strip of changing colour with numbers along one side."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from plotlift.arrays.runs import runs
from plotlift.model.axes import Scale
from plotlift.model.geometry import Box
from plotlift.model.legend import ColourBar
from plotlift.model.picture import Pixels
from plotlift.model.text import Word
from plotlift.stages.axes.numbers import value_of

# Lengths in text heights.
ALIGNED = 1.0
ON_SCALE = 0.7  # a number at the strip's end may be moved inward
REACH = 4.5  # from the numbers to the far side of the strip
THINNEST = 0.5
WIDEST_STEPS = 45.0, 15.0  # between two numbers: where they may be the only ones, and where not
LABEL_GAP = 2.5
LEAST_CHANGE = 60  # levels from one end of the strip to the other
EVEN = 14  # levels; the colour varies no more than this across the strip
PAPER = 12  # levels from the paper's colour
PALE = 4  # the same, of the mean across the strip, which has less noise
MAX_NUMBERS = 24
STEPS = 256  # colours kept


def find_colour_bars(pixels: Pixels, words: Sequence[Word], fewest: int = 3) -> list[ColourBar]:
    """Those with at least `fewest` numbers. Two are little evidence, unless a heat map calls for a bar."""
    numbers = [(word, value) for word in words if (value := value_of(word.text)) is not None]
    bars = []
    for upright in (True, False):
        view = pixels if upright else pixels.transpose(1, 0, 2)
        for run in _aligned_runs([(_turned(word.box, upright), word.height, value) for word, value in numbers], fewest):
            found = _strip_beside(view, run)
            if found:
                strip, colours, values = found
                box = _turned(reduce(Box.union, (box for box, _, _ in run), strip), upright)
                label = _label(box, words, run[0][1])
                box = box.union(label.box) if label else box
                bars.append(ColourBar(box, colours, values, (), label.text if label else ""))
    return bars


_Number = tuple[Box, float, float]  # its box with the bar upright, its text height, its value


def _turned(box: Box, upright: bool) -> Box:
    return box if upright else Box(box.top, box.left, box.bottom, box.right)


def _aligned_runs(numbers: list[_Number], fewest: int) -> Iterator[list[_Number]]:
    """Numbers that start one below another, and lie on one scale."""
    found: list[list[_Number]] = []
    for number in sorted(numbers, key=lambda number: number[0].top):
        box, unit, _ = number
        for run in found:
            last = run[-1][0]
            if (
                abs(last.left - box.left) <= ALIGNED * unit
                and 0 < box.top - last.bottom < WIDEST_STEPS[fewest > 2] * unit
            ):
                run.append(number)
                break
        else:
            found.append([number])
    for run in found:
        if fewest <= len(run) <= MAX_NUMBERS and len(fitting := _on_one_scale(run)) >= max(fewest, 0.6 * len(run)):
            yield fitting


def _on_one_scale(run: list[_Number]) -> list[_Number]:
    """The most that fit a linear or a log scale. A tick mark before a number may have been read as its minus sign."""
    places, values = np.array([(box.centre[1], value) for box, _, value in run]).T
    options = np.stack([values, np.abs(values)])
    best: tuple[float, list[_Number]] = (0, [])
    for scaled in (options, np.log(np.where(options > 0, options, np.nan))):
        for (i, k), first, last in product(combinations(range(len(run)), 2), (0, 1), (0, 1)):
            if (rise := scaled[last, k] - scaled[first, i]) and np.isfinite(rise):
                expected = places[i] + (scaled - scaled[first, i]) * (places[k] - places[i]) / rise
                fits = np.abs(expected - places) < ON_SCALE * run[0][1]
                if (score := fits.any(axis=0).sum() + fits[0].mean() / 2) > best[0]:
                    read = np.where(fits[0], *options).tolist()
                    best = score, [(*run[n][:2], read[n]) for n in np.flatnonzero(fits.any(axis=0))]
                if fits[0].all():
                    return run
    return best[1]


def _strip_beside(view: Pixels, run: list[_Number]) -> tuple[Box, tuple, tuple[float, ...]] | None:
    unit = run[0][1]
    places = [box.centre[1] for box, _, _ in run]
    edge = min(box.left for box, _, _ in run)
    rows, columns = Box(edge - REACH * unit, places[0] + 2, edge, places[-1] - 2).slices
    beside = view[rows, columns].astype(np.int16)
    if not beside.size:
        return None
    paper = np.median(view[run[0][0].grown(0.3 * unit).slices].reshape(-1, 3), axis=0)
    wide = [(a, b) for a, b in runs(_ramp_columns(beside, paper), columns.start) if b - a >= THINNEST * unit]
    if not wide:
        return None
    left, right = wide[-1]
    along = np.median(view[:, left:right], axis=1)
    top, bottom = _extent(along, paper, rows)
    if max(places[0] - top, bottom - places[-1]) > 1.2 * np.diff(places).max() or _is_keyed(along[rows], len(run)):
        return None
    first, last = _within_frame(along, top, bottom, unit)
    at = np.linspace(first + 0.5, last - 0.5, STEPS)
    # Smoothing evens out JPEG noise and the steps of a coarse ramp. Mirroring through the ends keeps their slope.
    reach = max((last - first) // 50, 1)
    padded = np.pad(along[first:last], ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    smooth = uniform_filter1d(padded, 2 * reach + 1, axis=0)[reach:-reach].clip(0, 255)
    levels = (np.interp(at, np.arange(first, last) + 0.5, channel).round().astype(int).tolist() for channel in smooth.T)
    marked = _past_frame(view[:, right + 1 : max(int(edge), right + 3)], paper, rows)
    scale = _scale(run, _tick_places(marked, paper, run), top, bottom)
    return Box(left, top, right, bottom), tuple(zip(*levels, strict=True)), tuple(scale.to_value(at).tolist())


def _within_frame(along: NDArray[np.float64], top: int, bottom: int, unit: float) -> tuple[int, int]:
    """The rows of the ramp itself: past the last jump in colour near each end."""
    reach = min(round(unit / 5) + 2, (bottom - top) // 4)
    steps = np.abs(np.diff(along[top:bottom], axis=0)).max(axis=1)
    jumps = steps > EVEN / 2 + 2 * steps[reach : len(steps) - reach].mean()
    first, last = (np.flatnonzero(each[:reach]).max(initial=-1) + 1 for each in (jumps, jumps[::-1]))
    return top + int(first), bottom - int(last)


def _past_frame(beside: Pixels, paper: NDArray[np.float64], rows: slice) -> Pixels:
    """The first two columns that are mostly blank."""
    is_blank = (np.abs(beside[rows] - paper).max(axis=2, initial=0) < 2 * PAPER).mean(axis=0) > 0.5
    return beside[:, np.flatnonzero(is_blank)[:2]]


def _tick_places(beside: Pixels, paper: NDArray[np.float64], run: list[_Number]) -> NDArray[np.float64] | None:
    """The middles of the numbers, moved onto their tick marks. None unless most have one."""
    places, shifts = np.array([box.centre[1] for box, _, _ in run]), []
    ink = np.abs(beside - paper).max(axis=2).min(axis=1, initial=255)
    for box, _, _ in run:
        rows = np.arange(len(ink))[box.slices[0]]
        weights = (ink[rows] - ink[rows].min() - 2 * PAPER).clip(0)
        if weights.any() and (weights > weights.max() / 2).mean() < 0.4:
            shifts.append(weights @ (rows + 0.5) / weights.sum() - box.centre[1])
    return places + np.median(shifts) if 2 * len(shifts) > len(run) else None


def _ramp_columns(beside: NDArray[np.int16], paper: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Columns that are inked nearly all the way, change on the way, and are like the next one."""
    ink = np.abs(beside - paper).max(axis=2) > PAPER
    inked = (ink.mean(axis=0) > 0.85) & ((ink[1:] > ink[:-1]).sum(axis=0) <= 1)  # a ramp may pass through white once
    changing = np.ptp(np.percentile(beside, [10, 90], axis=0), axis=0).max(axis=1) > LEAST_CHANGE
    even = np.percentile(np.abs(np.diff(beside, axis=1, append=beside[:, -1:])).max(axis=2), 90, axis=0) < EVEN
    return np.asarray(inked & changing & even)


def _extent(along: NDArray[np.float64], paper: NDArray[np.float64], rows: slice) -> tuple[int, int]:
    inked = np.abs(along - paper).max(axis=1) > PALE
    inked[rows] = True
    return next((a, b) for a, b in runs(inked) if a <= rows.start < b)


def _is_keyed(along: NDArray[np.float64], count: int) -> bool:
    """Whether this is a legend of touching swatches: one jump between each two numbers, and no other change."""
    change = np.sort(np.abs(np.diff(along, axis=0)).max(axis=1))
    return bool(change[-3 * count :].sum() > 0.8 * change.sum())


def _scale(run: list[_Number], ticks: NDArray[np.float64] | None, top: int, bottom: int) -> Scale:
    places = np.array([box.centre[1] for box, _, _ in run]) if ticks is None else ticks
    values = np.array([value for _, _, value in run])
    if len(run) == 2 and ticks is None:  # a number that is flush with the strip's end stands for that end
        flush = np.abs([run[0][0].top - top, run[1][0].bottom - bottom]) < ON_SCALE * run[0][1]
        places = np.where(flush, (top, bottom), places)
    ends = float(places[0]), float(places[-1])
    is_log = len(run) > 2 and values.min() > 0
    if is_log and abs(np.corrcoef(places, np.log(values))[0, 1]) > abs(np.corrcoef(places, values)[0, 1]):
        return Scale("log", ends, tuple(np.exp(np.polyval(np.polyfit(places, np.log(values), 1), ends))))
    return Scale("linear", ends, tuple(np.polyval(np.polyfit(places, values, 1), ends)))


def _label(box: Box, words: Sequence[Word], unit: float) -> Word | None:
    near = [word for word in words if value_of(word.text) is None and box.grown(LABEL_GAP * unit).shared_area(word.box)]
    return min(near, key=lambda word: box.distance_to(word.box.centre), default=None)
