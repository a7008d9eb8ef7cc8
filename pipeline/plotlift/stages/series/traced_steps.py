"""A survival curve that was traced in pixels: made monotone, and with the censor marks that stand on it."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import median_filter
from scipy.optimize import isotonic_regression

from plotlift.arrays.planes import greatest
from plotlift.arrays.runs import runs
from plotlift.model.picture import Pixels
from plotlift.model.series import Annotation, Series
from plotlift.stages.series.unframed.circles import sample

# In text heights.
WOBBLE = 0.04  # the mean by which a trace turns back, as where it follows a censor mark; noisy data do so more
ARM = 0.2  # of a censor mark, past the edge of the line
LONGEST_ARM = 1.1  # a longer stroke is a drop whose corner the trace has cut
WIDEST_MARK = 0.5

MIN_COVER = 0.4  # share of a pixel that has the curve's colour
OFF_COLOUR = 0.35  # of its contrast with the paper, by which a pixel may miss that colour


def as_monotone(series: Series, unit: float) -> Series | None:
    """The nearest curve that only falls or only rises, without error bars. None if that is far from the trace."""
    x, y = np.array([(mark.x, mark.y) for mark in series.marks]).T
    widths = np.abs(np.gradient(x)) + 0.01
    fitted = isotonic_regression(y, weights=widths, increasing=bool(y[-1] >= y[0])).x
    turned = (np.maximum.accumulate(x) - x).max()
    if np.average(np.abs(fitted - y), weights=widths) > WOBBLE * unit or turned > WIDEST_MARK * unit:
        return None
    places = zip(series.marks, np.maximum.accumulate(x).tolist(), fitted.tolist(), strict=True)
    series = replace(series, marks=tuple(replace(mark, x=across, y=down) for mark, across, down in places))
    if series.spread != "bars":
        return series
    bare = (replace(mark, top=None, bottom=None, left=None, right=None, spread_hidden=False) for mark in series.marks)
    return replace(series, marks=tuple(bare), spread="")


def censor_marks(series: Series, pixels: Pixels, unit: float) -> tuple[Annotation, ...]:
    """Narrow strokes of the curve's colour that stand out above it. A drop has no ink above the step before it."""
    x, y = np.array([(mark.x, mark.y) for mark in series.marks]).T
    across = np.arange(np.ceil(x[0]), x[-1] + unit / 4) + 0.5
    half = max(series.style.width, 1) / 2
    highest = np.minimum(*(np.interp(across + side * (half + 1), x, y) for side in (-1, 1)))
    level = np.interp(across, x, y)
    down = highest[:, None] - half - np.append(np.linspace(0.8, max(ARM * unit, 1.5), 3), LONGEST_ARM * unit)
    if not len(across):
        return ()
    seen = sample(pixels, np.broadcast_to(across[:, None], down.shape), down)
    ground = median_filter(seen[:, -2:-1], (2 * round(2 * unit) + 1, 1, 1))
    full = series.style.colour - ground
    size = np.linalg.norm(full, axis=2).clip(1)
    cover = ((seen - ground) * full).sum(axis=2) / size**2
    is_own = greatest(np.abs(seen - ground - cover[..., None] * full)) < OFF_COLOUR * size
    inked = (cover > MIN_COVER) & is_own
    strokes = runs(inked[:, :-1].all(axis=1) & ~inked[:, -1])
    middles = (across[start:stop].mean() for start, stop in strokes if stop - start < WIDEST_MARK * unit + 2)
    return tuple(Annotation("censored", "", (float(at), float(np.interp(at, across, level)))) for at in middles)
