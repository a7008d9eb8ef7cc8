"""A survival curve that was traced in pixels. The edges of its ink show its steps."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, median_filter
from scipy.optimize import isotonic_regression

from plotlift.arrays.planes import greatest, sample
from plotlift.model.picture import Pixels
from plotlift.model.series import Series

Floats = NDArray[np.float64]

# In text heights.
WOBBLE = 0.04  # the mean by which a trace turns back, as where it follows a censor mark; noisy data do so more
LONGEST_ARM = 1.1  # of a censor mark, past the edge of the line

MIN_COVER = 0.4  # share of a pixel that has the curve's colour
OFF_COLOUR = 0.45  # of its contrast with the paper, by which a pixel may miss that colour
SLOPING, FLAT = 0.12, 0.3  # the slope from which a stretch shows its steps; and the share of it that a tread has
WHOLE = 0.75  # of the line's width
TREADS = 0.25  # share of the sloping stretches that is flat, in a curve with steps


@dataclass(frozen=True)
class Edges:
    """Of a curve's ink, in each column that has some, as if it fell from left to right."""

    x: Floats
    upper: Floats
    lower: Floats
    unit: float

    @property
    def is_stepped(self) -> bool:
        """Whether it falls by treads and drops, where a smooth curve has one slope."""
        edge = isotonic_regression(self.lower).x + isotonic_regression(self.upper).x
        slopes = np.diff(edge) / 2 / np.diff(self.x)
        usual = gaussian_filter1d(slopes, self.unit / 2)
        is_sloping = usual > SLOPING
        return is_sloping.sum() > self.unit and bool((slopes < FLAT * usual)[is_sloping].mean() > TREADS)


def as_monotone(series: Series, unit: float) -> Series | None:
    """The nearest curve that only falls or only rises, without error bars. None if that is far from the trace."""
    x, y = np.array([(mark.x, mark.y) for mark in series.marks]).T
    widths = np.abs(np.gradient(x)) + 0.01
    fitted = isotonic_regression(y, weights=widths, increasing=bool(y[-1] >= y[0])).x
    turned = (np.maximum.accumulate(x) - x).max()
    if np.average(np.abs(fitted - y), weights=widths) > WOBBLE * unit or turned > LONGEST_ARM * unit:
        return None
    places = zip(series.marks, np.maximum.accumulate(x).tolist(), fitted.tolist(), strict=True)
    series = replace(series, marks=tuple(replace(mark, x=across, y=down) for mark, across, down in places))
    return series.bare() if series.spread == "bars" else series


def edges_of(series: Series, pixels: Pixels, unit: float) -> Edges | None:
    """Of the ink that the trace runs in. None where too little of it shows."""
    x, y = np.array([(mark.x, mark.y) for mark in series.marks]).T
    across = np.arange(np.floor(x[0]), x[-1] + unit / 4) + 0.5
    level, way = np.interp(across, x, y), 1 if y[-1] >= y[0] else -1
    reach = int(series.style.width / 2 + LONGEST_ARM * unit) + 2
    down = np.floor(level)[:, None] + 0.5 + way * np.arange(-reach, reach + 1)
    seen = sample(pixels, np.broadcast_to(across[:, None], down.shape), down)
    # What lies beside the line, such as its band, is its ground.
    beside = int(series.style.width / 2 + 2.5)
    ground = median_filter(seen[:, [reach - beside, reach + beside]], (2 * round(2 * unit) + 1, 1, 1))
    ground = np.repeat(ground, (reach, reach + 1), axis=1)
    full = series.style.colour - ground
    size = np.linalg.norm(full, axis=2).clip(1)
    cover = ((seen - ground) * full).sum(axis=2) / size**2
    cover = cover.clip(0, 1) * (greatest(np.abs(seen - ground - cover[..., None] * full)) < OFF_COLOUR * size)
    up, down_to = _depth(cover[:, reach::-1]), _depth(cover[:, reach:])
    shows = (cover[:, reach] > MIN_COVER) & (np.maximum(up, down_to) < reach)  # a longer stroke is a drop or a rule
    if shows.sum() < 2 * unit:
        return None
    width = float(np.percentile((up + down_to)[shows], 35))
    shows &= up + down_to > WHOLE * width  # the end of a dash is thinner
    middle = way * down[:, reach]
    return Edges(across[shows], (middle - up)[shows], (middle + down_to)[shows], unit)


def _depth(cover: NDArray[np.floating]) -> Floats:
    """How far the ink of each row runs on from its first pixel, to a fraction of a pixel."""
    cover = np.pad(cover, ((0, 0), (0, 1)))
    ends, rows = (cover > MIN_COVER).argmin(axis=1), np.arange(len(cover))
    return np.asarray(ends - 1 + cover[rows, ends - 1] + cover[rows, ends])
