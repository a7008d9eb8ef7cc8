"""Scales in pieces: an axis with a break, or one whose rate changes."""

import numpy as np

from plotlift.arrays.ranks import median
from plotlift.model.axes import Axis, Scale
from plotlift.stages.axes.category_scale import MIN_AGREEING
from plotlift.stages.axes.dissent import believed, zero_dose
from plotlift.stages.axes.fit import Fit, Floats
from plotlift.stages.axes.numbers import value_of
from plotlift.stages.axes.ticks import Ticks, as_ticks

BROKEN_SIGMA = 0.5  # pixels: each piece rests on single ticks
JUMP = 1.5  # how much faster values run across a break than beside it


def broken_axis(ticks: Ticks, fit: Fit) -> Axis | None:
    """A scale in pieces, where sure labels beyond the fit's ends carry on in order but at another rate."""
    agreeing = np.flatnonzero(fit.agrees)
    odd = believed(ticks, fit) & ~fit.agrees & ~zero_dose(ticks, fit)
    if odd.sum() < 2:
        odd[agreeing[0] : agreeing[-1]] = False
    values = np.where(odd, [value_of(word.text) or 0.0 for word in ticks.labels], fit.values)
    known = ~np.isnan(values)
    if not odd.any() or abs(np.sign(np.diff(values[known])).sum()) != known.sum() - 1:
        return None
    log = fit.log and fit.count > 2 and _grows_by_factors(values[known])
    known &= (values > 0) | (not log)
    places, straight = ticks.match.places[known], np.log10(values[known]) if log else values[known]
    if (np.diff(places) <= 0).any():
        return None
    knots = _knots(places, straight)
    scale = Scale(
        "log" if log else "linear",
        tuple(knots[:, 0].tolist()),
        tuple((10.0 ** knots[:, 1] if log else knots[:, 1]).tolist()),
        BROKEN_SIGMA,
    )
    return Axis(scale, as_ticks(ticks, np.where(known, values, np.nan)))


def _grows_by_factors(values: Floats) -> bool:
    """Whether labels are spaced as a log axis's are, and not mostly by one step."""
    steps = np.abs(np.diff(values))
    return bool(np.isclose(steps, median(steps)).mean() < MIN_AGREEING)


def _knots(places: Floats, values: Floats) -> Floats:
    """A knot at every tick. Across a jump, each neighbouring piece keeps its own rate as far as the middle."""
    rates = np.diff(values) / np.diff(places)
    knots = [(places[0], values[0])]
    for i, rate in enumerate(rates):
        steady = [rates[j] for j in (i - 1, i + 1) if 0 <= j < len(rates)]
        if len(rates) > 2 and abs(rate) > JUMP * max(map(abs, steady)):
            before, after = steady[0], steady[-1]
            half = 0.48 * (places[i + 1] - places[i])
            knots += [
                (places[i] + half, values[i] + before * half),
                (places[i + 1] - half, values[i + 1] - after * half),
            ]
        knots.append((places[i + 1], values[i + 1]))
    return np.array(knots)
