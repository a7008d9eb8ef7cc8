"""Reading positions off one axis, each with its uncertainty and no false digits."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from math import ceil, floor, isfinite, log10
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plotlift.model.axes import Axis, Scale

SIGMAS_AT_95 = 1.96
MIN_SIGMA = 5e-7  # shares of the axis; a vector file stores about six digits
SECONDS_A_DAY = 86400
EPOCH = datetime(1970, 1, 1)
DAYS = (datetime.min - EPOCH).days + 1, (datetime.max - EPOCH).days - 1  # those that have an ISO date
WHOLE_DAY = 0.25  # days of uncertainty from which a time of day would be false digits

Places = Sequence[float | None]


class Value(NamedTuple):
    number: float | None
    error: float | None  # at 95%

    @staticmethod
    def exact(number: float | None) -> "Value":
        return Value(number, None if number is None else 0.0)


def rounded(number: float, error: float) -> Value:
    """To the place that is at most half the error, so that rounding adds under 5% to it."""
    if not (isfinite(number) and isfinite(error) and error > 0):
        return Value(None, None)
    decimals = -floor(log10(error / 2))
    step = 10.0**-decimals
    return Value(round(number, decimals) + 0.0, round(ceil(error / step) * step, decimals))


class Ruler:
    def __init__(self, axis: Axis) -> None:
        self.axis = axis
        self.scale = _through_ticks(axis) if axis.is_category else axis.scale

    def read(self, places: Places, sigmas: Sequence[float], bases: Places | None = None) -> list[Value]:
        """The value at each place or, where it has a base, the length from there."""
        if self.scale is None:
            return [Value(None, None)] * len(places)
        numbers, errors = self._measure(self.scale, places, sigmas)
        if bases is not None and any(base is not None for base in bases):
            base_numbers, base_errors = np.nan_to_num(self._measure(self.scale, bases, sigmas))
            numbers, errors = numbers - base_numbers, np.hypot(errors, base_errors)
        return [rounded(number, error) for number, error in zip(numbers.tolist(), errors.tolist(), strict=True)]

    def read_ends(
        self, before: Places, after: Places, sigmas: Sequence[float], bases: Places | None = None
    ) -> list[tuple[float | None, float | None]]:
        """The low and high ends of error bars, from the ends at the lesser and at the greater pixel."""
        if self.scale is None or all(place is None for place in (*before, *after)):
            return [(None, None)] * len(before)
        if self.scale.values[-1] < self.scale.values[0]:
            before, after = after, before
        lows, highs = self.read(before, sigmas, bases), self.read(after, sigmas, bases)
        return [(low.number, high.number) for low, high in zip(lows, highs, strict=True)]

    def dates(self, values: Sequence[Value]) -> list[str]:
        """ISO text on a date axis, with the time of day only where some value needs it."""
        if self.scale is None or self.scale.kind != "date":
            return [""] * len(values)
        known = [(days, error) for days, error in values if days is not None and error is not None]
        timed = any(error < WHOLE_DAY and abs(days - round(days)) > 2 * error for days, error in known)
        return [_iso(value.number, timed) for value in values]

    @staticmethod
    def _measure(scale: Scale, places: Places, sigmas: Sequence[float]) -> NDArray[np.float64]:
        at = np.array(places, float)
        least = MIN_SIGMA * (scale.pixels[-1] - scale.pixels[0])
        reach = SIGMAS_AT_95 * np.maximum(np.hypot(sigmas, scale.sigma), least)
        with np.errstate(all="ignore"):
            below, numbers, above = scale.to_value([at - reach, at, at + reach])
            return np.array([numbers, np.maximum(np.abs(above - numbers), np.abs(numbers - below))])


def _through_ticks(axis: Axis) -> Scale | None:
    """Evenly spaced numbers that fit no scale still give a value between two of them."""
    values = tuple(tick.value for tick in axis.ticks if tick.value is not None)
    if axis.scale is None or len(values) < max(len(axis.ticks), 2):
        return None
    return Scale("linear", tuple(tick.pixel for tick in axis.ticks), values, axis.scale.sigma)


def _iso(days: float | None, timed: bool) -> str:
    if days is None or not DAYS[0] <= days <= DAYS[1]:
        return ""
    if timed:
        return (EPOCH + timedelta(seconds=round(days * SECONDS_A_DAY))).isoformat()
    return (EPOCH + timedelta(days=round(days))).date().isoformat()
