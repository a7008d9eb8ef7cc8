"""The marks that the kinds of chart are put together from."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from training.generator.spec import Floats, Mark, Style


def rows(*columns: ArrayLike) -> Floats:
    return np.column_stack(np.broadcast_arrays(*columns)).astype(float)


def inside(points: Floats) -> list[Floats]:
    """The stretches of a line that lie in the unit square."""
    if points.min() >= 0 and points.max() <= 1:
        return [points]
    starts, steps = points[:-1], np.diff(points, axis=0)
    crossings = np.sort([(edge - starts) / np.where(steps == 0, 1e-30, steps) for edge in (0, 1)], axis=0)
    enter, leave = crossings[0].max(axis=1).clip(0), crossings[1].min(axis=1).clip(max=1)
    stretches: list[list[Floats]] = []
    kept = enter < leave
    for i in np.flatnonzero(kept):
        if not stretches or enter[i] > 0 or not kept[i - 1]:
            stretches.append([starts[i] + enter[i] * steps[i]])
        stretches[-1].append(starts[i] + leave[i] * steps[i])
    return [np.clip(stretch, 0, 1) for stretch in stretches]


def line(x: ArrayLike, y: ArrayLike, style: Style, key: str | None = "line") -> Mark:
    return Mark("lines", key, inside(rows(x, y)), style)


def markers(x: ArrayLike, y: ArrayLike, style: Style, key: str | None = "markers") -> Mark:
    return Mark("markers", key, [rows(x, y)], style)


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, style: Style, key: str | None = None) -> Mark:
    return Mark("lines", key, list(rows(x0, y0, x1, y1).reshape(-1, 2, 2)), style)


def rectangles(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, style: Style, key: str | None) -> Mark:
    return Mark("polygons", key, list(rows(x0, y0, x1, y0, x1, y1, x0, y1).reshape(-1, 4, 2)), style)


def band(x: Floats, low: ArrayLike, high: ArrayLike, style: Style, key: str = "band") -> Mark:
    return Mark("polygons", key, [np.vstack([rows(x, low), rows(x, high)[::-1]])], style)


def error_bars(x: Floats, y: Floats, ends: dict[str, Floats], style: Style, cap: ArrayLike) -> list[Mark]:
    """`ends` are named y_low, x_high and so on, and NaN where absent. `cap` is half a cap's length, in x and in y."""
    stems, caps, style = [], [], replace(style, dash=())
    for name, end in ends.items():
        upright, known = name[0] == "y", ~np.isnan(end)
        tips = (rows(x, end) if upright else rows(end, y))[known]
        half = np.multiply(cap, (upright, not upright))
        stems += list(np.stack([rows(x, y)[known], tips], axis=1))
        caps += list(np.stack([tips - half, tips + half], axis=1)) * bool(half.any())
    return [Mark("lines", key, parts, style) for key, parts in (("error_bars", stems), (None, caps)) if parts]


def steps(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Both corners of each step: a value holds until the next x."""
    return np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1]
