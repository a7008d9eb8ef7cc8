"""Colour bars: a strip of changing colour with numbers along one side."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.runs import runs
from plotlift.model.axes import Scale
from plotlift.model.geometry import Box
from plotlift.model.legend import ColourBar
from plotlift.model.picture import Pixels
from plotlift.model.text import Word
from plotlift.stages.axes.numbers import value_of

# Lengths in text heights.
ALIGNED = 0.6
REACH = 4.5  # from the numbers to the far side of the strip
THINNEST = 0.5
WIDEST_STEP = 15.0  # between two numbers
LABEL_GAP = 2.5
LEAST_CHANGE = 60  # levels from one end of the strip to the other
EVEN = 14  # levels; the colour varies no more than this across the strip
PAPER = 12  # levels from the paper's colour
STEPS = 256  # colours kept


def find_colour_bars(pixels: Pixels, words: Sequence[Word]) -> list[ColourBar]:
    numbers = [(word, value) for word in words if (value := value_of(word.text)) is not None]
    bars = []
    for upright in (True, False):
        view = pixels if upright else pixels.transpose(1, 0, 2)
        for run in _aligned_runs([(_turned(word.box, upright), word.height, value) for word, value in numbers]):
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


def _aligned_runs(numbers: list[_Number]) -> Iterator[list[_Number]]:
    """Three or more numbers that start one below another and rise or fall all the way."""
    found: list[list[_Number]] = []
    for number in sorted(numbers, key=lambda number: number[0].top):
        box, unit, _ = number
        for run in found:
            last = run[-1][0]
            if abs(last.left - box.left) <= ALIGNED * unit and 0 < box.top - last.bottom < WIDEST_STEP * unit:
                run.append(number)
                break
        else:
            found.append([number])
    for run in found:
        steps = np.sign(np.diff([value for _, _, value in run]))
        if len(run) >= 3 and abs(steps.sum()) == len(steps):
            yield run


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
    at = np.linspace(top + 1, bottom - 1, STEPS, endpoint=False)
    colours = tuple(tuple(int(level) for level in along[int(row)]) for row in at)
    return Box(left, top, right, bottom), colours, tuple(_scale(places, run).to_value(at).tolist())


def _ramp_columns(beside: NDArray[np.int16], paper: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Columns that are inked nearly all the way, change on the way, and are like the next one."""
    ink = np.abs(beside - paper).max(axis=2) > PAPER
    inked = (ink.mean(axis=0) > 0.85) & ((ink[1:] > ink[:-1]).sum(axis=0) <= 1)  # a ramp may pass through white once
    changing = np.ptp(np.percentile(beside, [10, 90], axis=0), axis=0).max(axis=1) > LEAST_CHANGE
    even = np.percentile(np.abs(np.diff(beside, axis=1, append=beside[:, -1:])).max(axis=2), 90, axis=0) < EVEN
    return np.asarray(inked & changing & even)


def _extent(along: NDArray[np.float64], paper: NDArray[np.float64], rows: slice) -> tuple[int, int]:
    inked = np.abs(along - paper).max(axis=1) > PAPER
    inked[rows] = True
    return next((a, b) for a, b in runs(inked) if a <= rows.start < b)


def _is_keyed(along: NDArray[np.float64], count: int) -> bool:
    """Whether this is a legend of touching swatches: one jump between each two numbers, and no other change."""
    change = np.sort(np.abs(np.diff(along, axis=0)).max(axis=1))
    return bool(change[-3 * count :].sum() > 0.8 * change.sum())


def _scale(places: list[float], run: list[_Number]) -> Scale:
    values = np.array([value for _, _, value in run])
    if values.min() > 0 and abs(np.corrcoef(places, np.log(values))[0, 1]) > abs(np.corrcoef(places, values)[0, 1]):
        return Scale("log", tuple(places), tuple(values))
    return Scale("linear", tuple(places), tuple(values))


def _label(box: Box, words: Sequence[Word], unit: float) -> Word | None:
    near = [word for word in words if value_of(word.text) is None and box.grown(LABEL_GAP * unit).shared_area(word.box)]
    return min(near, key=lambda word: box.distance_to(word.box.centre), default=None)
