"""The straight or logarithmic scale that most tick labels agree on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plotlift.model.hints import Direction
from plotlift.stages.axes.numbers import Reading

Floats = NDArray[np.float64]

TOLERANCE: dict[Direction, float] = {"x": 0.6, "y": 0.45}  # text heights between a label and its value's place
THREE_LABELS = 2.3  # a fit scores more only if over two labels agree, which is no longer chance
SKIPPED = 0.4  # cost of a label that disagrees between two that agree
BACKWARD, BACKWARD_LOG = 0.2, 0.45  # cost of an axis that runs against the usual way, as few log axes do
LOGARITHMIC = 0.03  # cost of a log scale, which any two labels fit as well as a straight one
EVEN_LOGARITHMIC = 0.1  # and of one whose labels go up in equal steps
MAX_PAIR_COST = 0.95
ROUNDINGS = (0.25, 0.5, 0.75)  # what a rounded step may have lost, in last digits
FINE_STEP = 8  # last digits; labels so far apart may be rounded from any step


@dataclass(frozen=True, slots=True, eq=False)
class Fit:
    """pixel = origin + slope * value, or the value's logarithm."""

    log: bool
    origin: float
    slope: float
    values: Floats  # for each label; NaN where it disagrees
    score: float

    @property
    def agrees(self) -> NDArray[np.bool_]:
        return np.asarray(~np.isnan(self.values))

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.agrees))

    def pixel(self, value: ArrayLike) -> Floats:
        return np.asarray(self.origin + self.slope * (np.log10(value) if self.log else np.asarray(value)))

    def value(self, pixel: ArrayLike) -> Floats:
        straight = (np.asarray(pixel, float) - self.origin) / self.slope
        return np.asarray(10.0 ** np.clip(straight, -300, 300) if self.log else straight)


def fit_scale(
    pixels: Floats,
    labels: Sequence[Sequence[Reading]],
    tolerance: float,
    rising: int,
    logs: Sequence[bool] = (False, True),
) -> Fit | None:
    """Choose the scale and each label's reading together. `rising` is the usual sign of the slope."""
    if sum(map(bool, labels)) < 2:
        return None
    values = np.full((len(labels), max(map(len, labels))), np.nan)
    costs = np.ones_like(values)
    for i, options in enumerate(labels):
        values[i, : len(options)] = [option.value for option in options]
        costs[i, : len(options)] = [option.cost for option in options]
    fits: list[Fit | None] = []
    flawless_log = (1 - costs.min(axis=1)).clip(0).sum() - LOGARITHMIC
    with np.errstate(all="ignore"):
        for log in logs:
            if not (log and any(fit and fit.score > flawless_log for fit in fits)):
                fits.append(_consensus(pixels, values, costs, tolerance, rising, log))
    if False in logs:
        fits.append(_unrounded(pixels, labels, tolerance))
    return max(filter(None, fits), key=lambda fit: fit.score, default=None)


def _consensus(pixels: Floats, values: Floats, costs: Floats, tolerance: float, rising: int, log: bool) -> Fit | None:
    straight = np.where(values > 0, np.log10(values), np.nan) if log else values
    first, second = _pairs(len(pixels))
    slopes = (pixels[second] - pixels[first])[:, None, None] / (straight[second][:, None] - straight[first][:, :, None])
    origins = pixels[first][:, None, None] - slopes * straight[first][:, :, None]
    usable = np.isfinite(slopes) & (slopes != 0) & (costs[first][:, :, None] + costs[second][:, None] <= MAX_PAIR_COST)
    if not usable.any():
        return None
    lines, backward = np.column_stack([origins[usable], slopes[usable]]), BACKWARD_LOG if log else BACKWARD
    for is_last in (False, True):  # the line through the best pair, then through all that agree with it
        misses = (lines[:, 0, None, None] + lines[:, 1, None, None] * straight - pixels[:, None]) / tolerance
        gains = np.where(np.abs(misses) <= 1, 1 - costs - 0.5 * misses**2, 0)
        earned = np.maximum(gains.max(axis=2), 0)
        agree = earned > 0
        spanned = len(pixels) - agree.argmax(axis=1) - agree[:, ::-1].argmax(axis=1)
        scores = earned.sum(axis=1) - SKIPPED * (spanned - agree.sum(axis=1)) - backward * (lines[:, 1] * rising < 0)
        best = int(scores.argmax())
        chosen = np.arange(len(pixels)), gains[best].argmax(axis=1)
        line, kept = lines[best], agree[best]
        used = straight[chosen][kept]
        if len(set(used.tolist())) < 2:
            return None
        if not is_last:
            lines = np.array([line, straight_line(used, pixels[kept])])
    fit = Fit(log, float(line[0]), float(line[1]), np.where(kept, values[chosen], np.nan), float(scores[best]))
    if not log:
        return fit
    steps = np.diff(fit.values[kept])
    is_even = len(steps) > 1 and np.ptp(steps) < 1e-6 * abs(steps[0])
    return replace(fit, score=fit.score - (EVEN_LOGARITHMIC if is_even else LOGARITHMIC))


@lru_cache(maxsize=64)
def _pairs(count: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    steps = sorted({step for step in (1, 2, 4, count // 2, count - 2, count - 1) if 0 < step < count})
    first = [np.arange(0, count - step, 1 + count // 24) for step in steps]
    return np.concatenate(first), np.concatenate([each + step for each, step in zip(first, steps, strict=True)])


def straight_line(values: Floats, pixels: Floats) -> tuple[float, float]:
    """Origin and slope, by least squares."""
    size, mean = values.max() - values.min(), values.sum() / len(values)
    centred = (values - mean) / size
    slope = float(centred @ pixels / (centred @ centred) / size)
    return float(pixels.sum() / len(pixels) - slope * mean), slope


def _unrounded(pixels: Floats, labels: Sequence[Sequence[Reading]], tolerance: float) -> Fit | None:
    """Even ticks whose labels were rounded in print: 2.5, 2.8, 3.0, 3.2 for steps of 0.25."""
    if len(labels) < 4 or not all(labels) or np.ptp(np.diff(pixels)) > tolerance:
        return None
    unit = min((options[0].unit for options in labels if options[0].value), default=0.0)
    if unit <= 0:
        return None
    printed, order = np.array([options[0].value for options in labels]) / unit, np.arange(len(labels), dtype=float)
    if np.ptp(np.diff(printed)) < 0.5:
        return None
    start, step = straight_line(order, printed)
    steps = [sign * (np.floor(abs(step)) + part) for part in ROUNDINGS for sign in [np.sign(step)] if abs(step) >= 2]
    guesses = [each * (np.round(printed.mean() / each - order.mean()) + order) for each in steps]
    if abs(step) >= FINE_STEP:
        guesses.append(start + step * order)
    for guess in guesses:
        if np.abs(guess - printed).max() <= 0.5 + 1e-6:
            return Fit(False, *straight_line(guess * unit, pixels), guess * unit, len(labels) - 0.02)
    return None
