"""Laws printed in a legend, held against the curves that they name."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from plotlift.model.axes import Scale
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.series import Plot, Series
from plotlift.stages.values.formulas import Law, Printed, laws_in

TOLERANCE = 0.01  # shares of the plot's height, beyond what the law's rounded digits allow
SAMPLES = 64  # along the curve, so that a crowd of vertices weighs no more than a straight stretch
TRIED_SLOPES = 41  # across the range that the printed digits leave open
TRIED_OFFSETS = 11

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Fit:
    law: Law
    a: float
    b: float
    agrees: bool


def doubt_laws(plot: Plot) -> Plot:
    """Adds a doubt to each line that is not the law in its name. Markers may well scatter about theirs."""
    return replace(plot, series=tuple(_doubted(series, fit_law(plot, series)) for series in plot.series))


def fit_law(plot: Plot, series: Series) -> Fit | None:
    """The reading of the name that the curve follows, or else one that can be nothing but a law.

    None where there is neither, or no curve on two numeric axes.
    """
    across, up = plot.panel.across.scale, plot.panel.up.scale
    if series.kind not in ("line", "points") or not (across and up) or {across.kind, up.kind} - {"linear", "log"}:
        return None
    if not (laws := laws_in(series.name)) or len({mark.x for mark in series.marks}) < 2:
        return None
    columns, rows = np.array(sorted((mark.x, mark.y) for mark in series.marks)).T
    tolerance = np.full(len(rows), TOLERANCE * plot.panel.box.height)
    if series.kind == "line":
        at = np.linspace(columns[0], columns[-1], SAMPLES)
        columns, rows = at, np.interp(at, columns, rows)
        tolerance = tolerance[0] * np.hypot(1, np.gradient(rows, at))  # measured across a steep curve
    x, y = across.to_value(columns), up.to_value(rows)
    fits = filter(None, (_fit(law, x, y, up, tolerance) for law in laws))
    kept = (fit for fit in fits if fit.agrees or fit.law.certain)
    return max(kept, key=lambda fit: (fit.agrees, fit.law.a is not None), default=None)


def _fit(law: Law, x: Floats, y: Floats, up: Scale, tolerance: Floats) -> Fit | None:
    if law.form == "line":
        a, b = np.polyfit(x, y, 1)
    else:
        x, y, tolerance = x[x > 0], y[x > 0], tolerance[x > 0]
        rest = y - (law.c.value if law.c else 0)
        sign = np.sign(law.a.value if law.a else rest.sum())
        if np.count_nonzero(usable := rest * sign > 0) < 2:
            return None
        b, log_a = np.polyfit(np.log(x[usable]), np.log(np.abs(rest[usable])), 1)
        a = sign * np.exp(min(log_a, 700))
    offsets = _range(law.c, TRIED_OFFSETS) if law.c else [0.0]
    return Fit(law, float(a), float(b), any(_follows(law, offset, x, y, up, tolerance) for offset in offsets))


def _follows(law: Law, offset: float, x: Floats, y: Floats, up: Scale, tolerance: Floats) -> bool:
    """Whether the curve lies within so many pixels of some law that would be printed with these digits."""
    slope, level = (law.a or law.b, law.b) if law.form == "line" else (law.b, law.a)
    slopes = _range(slope, TRIED_SLOPES)[:, None]
    bounds = _range(level, 2) if level else (-np.inf, np.inf)
    with np.errstate(all="ignore"):
        if law.form == "line":
            drawn = np.clip(np.median(y - slopes * x, axis=1, keepdims=True), *bounds) + slopes * x
        else:
            drawn = np.clip(np.median((y - offset) / x**slopes, axis=1, keepdims=True), *bounds) * x**slopes + offset
        gaps = np.nan_to_num(np.abs(up.to_pixel(drawn) - up.to_pixel(y)), nan=np.inf)
    return bool((gaps <= tolerance).all(axis=1).any())


def _range(number: Printed, steps: int) -> Floats:
    return np.linspace(number.value - number.slack, number.value + number.slack, steps)


def _doubted(series: Series, fit: Fit | None) -> Series:
    if fit is None or fit.agrees or series.kind != "line":
        return series
    curve = f"{fit.a:.4g}·x{fit.b:+.4g}" if fit.law.form == "line" else f"{fit.a:.4g}·x^{fit.b:.3g}"
    curve += f"{fit.law.c.value:+.4g}" if fit.law.c else ""
    text = f'the curve named "{series.name}" does not follow that law: it fits {curve}'
    return replace(series, doubts=(*series.doubts, Doubt(text, Box.around((m.x, m.y) for m in series.marks))))
