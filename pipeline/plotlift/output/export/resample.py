"""A panel's lines on one x grid."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from plotlift.marks import kind_of
from plotlift.marks.shapes import segments
from plotlift.model.axes import Scale, Turn
from plotlift.model.series import Mark, Plot, Series
from plotlift.stages.values import Row, axes_of, rows_of
from plotlift.stages.values.ruler import rounded

SAME_PLACE = 1.5  # pixels; a traced line ends this far short, and steps back this far on a steep stretch
X_PRECISION = 0.01  # of a pixel, or of the grid's step if that is less; sets how many digits x gets


@dataclass(frozen=True, slots=True)
class Resampled:
    """Lines by their series number, each with a row for every place of the grid; y is empty where it has none."""

    lines: dict[int, list[Row]]
    left_out: tuple[int, ...] = ()  # lines that turn back, and so have no single y at an x


def resample(plot: Plot, count: int) -> Resampled:
    """The grid is even on the axis as drawn, and spans all the lines. On a category axis it is the categories."""
    lines = {n: each for n, each in enumerate(plot.series, 1) if len(each.marks) > 1 and kind_of(plot, each).is_curve}
    scale = plot.panel.across.scale
    if not lines or scale is None:
        return Resampled({})
    if any(axes_of(plot, series)[0].is_category for series in lines.values()):
        return Resampled({number: rows_of(plot, series, Turn()) for number, series in lines.items()})
    runs = {number: own for number, series in lines.items() if (own := _runs(series))}
    left_out = tuple(number for number in lines if number not in runs)
    if not runs:
        return Resampled({}, left_out)
    starts = np.array([min(run[0].x for run in own) for own in runs.values()])
    ends = np.array([max(run[-1].x for run in own) for own in runs.values()])
    start, end = starts[starts <= starts.min() + SAME_PLACE].max(), ends[ends >= ends.max() - SAME_PLACE].min()
    grid = np.linspace(start, end, count)
    xs = _values_of(grid, scale)
    return Resampled({number: _on_grid(plot, lines[number], own, grid, xs) for number, own in runs.items()}, left_out)


def _runs(series: Series) -> list[list[Mark]]:
    """The line's unbroken stretches, each from left to right; none if one of them turns back."""
    runs = []
    for run in segments(series.marks):
        run = run if run[0].x <= run[-1].x else run[::-1]
        xs = np.array([mark.x for mark in run])
        if (np.maximum.accumulate(xs) - xs).max() > SAME_PLACE:
            return []
        runs.append(run)
    return runs


def _on_grid(
    plot: Plot, series: Series, runs: list[list[Mark]], grid: NDArray[np.float64], xs: list[float | None]
) -> list[Row]:
    heights = np.full((5, len(grid)), np.nan)
    for run in runs:
        along = np.maximum.accumulate([mark.x for mark in run])
        reached = slice(np.searchsorted(grid, along[0]), np.searchsorted(grid, along[-1], side="right"))
        known = np.array([(mark.y, mark.sigma, mark.base, mark.top, mark.bottom) for mark in run], float).T
        if series.spread != "band":
            known[3:] = np.nan  # an error bar belongs to its own x
        heights[:, reached] = [np.interp(grid[reached], along, each) for each in known]
    marks = tuple(
        Mark(x, y, sigma, top=top, bottom=bottom, base=base)
        for x, y, sigma, base, top, bottom in zip(grid, *heights, strict=True)
    )
    places = rows_of(plot, replace(series, marks=tuple(Mark(x, 0.0) for x in grid)), Turn())
    rows = rows_of(plot, replace(series, marks=marks), Turn())
    return [
        row._replace(x=None if place.x_text else x, x_text=place.x_text)
        for row, place, x in zip(rows, places, xs, strict=True)
    ]


def _values_of(grid: NDArray[np.float64], scale: Scale) -> list[float | None]:
    values = scale.to_value(grid)
    slack = np.abs(scale.to_value(grid + X_PRECISION * min(grid[1] - grid[0], 1.0)) - values)
    return [rounded(value, error).number for value, error in zip(values.tolist(), slack.tolist(), strict=True)]
