"""What each edit does to one series. Positions are those of the straightened picture."""

from dataclasses import replace
from math import dist
from typing import Any

import numpy as np

from plotlift.hints.locate import distances_to_steps, positions
from plotlift.model.edits import End
from plotlift.model.geometry import Point
from plotlift.model.series import Mark, Series

PLACED_SIGMA = 0.5  # pixels; how well a person places a point on a zoomed picture


def placed(at: Point) -> Mark:
    return Mark(*at, sigma=PLACED_SIGMA, evidence="edited")


def moved(series: Series, index: int, to: Point) -> Series:
    mark = series.marks[index]
    across, down = to[0] - mark.x, to[1] - mark.y
    shifts = {"left": across, "right": across, "top": down, "bottom": down}
    ends = {end: getattr(mark, end) + shift for end, shift in shifts.items() if getattr(mark, end) is not None}
    return _with_mark(series, index, x=to[0], y=to[1], sigma=PLACED_SIGMA, **ends)


def with_end(series: Series, index: int, end: End, to: Point | None) -> Series:
    level = to and to[1 if end in ("top", "bottom") else 0]
    series = _with_mark(series, index, spread_hidden=False, **{end: level})
    any_left = any((mark.top, mark.bottom, mark.left, mark.right) != (None,) * 4 for mark in series.marks)
    return replace(series, spread=(series.spread or "bars") if any_left else "")


def _with_mark(series: Series, index: int, **changes: Any) -> Series:
    mark = replace(series.marks[index], evidence="edited", **changes)
    return replace(series, marks=(*series.marks[:index], mark, *series.marks[index + 1 :]))


def without(series: Series, indices: set[int]) -> Series:
    return replace(series, marks=tuple(mark for index, mark in enumerate(series.marks) if index not in indices))


def with_point(series: Series, at: Point) -> Series:
    marks = series.marks
    index = _slot(series, at)
    mark = replace(placed(at), segment=marks[max(index - 1, 0)].segment)
    return replace(series, marks=(*marks[:index], mark, *marks[index:]))


def _runs_in_order(series: Series) -> bool:
    return bool((np.diff(positions(series)[:, int(series.sideways)]) >= 0).all())


def _slot(series: Series, at: Point) -> int:
    """Where a new point goes: in order, if the series has one; else into the nearest step, or beyond an end."""
    points, axis = positions(series), int(series.sideways)
    if _runs_in_order(series):
        return int(np.searchsorted(points[:, axis], at[axis], side="right"))
    gaps = distances_to_steps(points, at)
    for end, slot in ((-1, len(points)), (0, 0)):
        if np.isclose(dist(points[end], at), gaps.min()):
            return slot
    return int(gaps.argmin()) + 1


def merged(keeper: Series, other: Series) -> Series:
    """Series that both run in order interleave as one stretch. Others follow each other, with a gap between."""
    marks = [*keeper.marks, *(replace(mark, evidence="edited") for mark in other.marks)]
    if _runs_in_order(keeper) and _runs_in_order(other):
        marks = _interleaved(marks, len(keeper.marks), int(keeper.sideways))
    elif keeper.kind == "line":
        last = keeper.marks[-1].segment
        marks[len(keeper.marks) :] = [replace(mark, segment=mark.segment + last) for mark in marks[len(keeper.marks) :]]
    return replace(
        keeper,
        marks=tuple(marks),
        name=keeper.name or other.name,
        spread=keeper.spread or other.spread,
        doubts=keeper.doubts + other.doubts,
    )


def _interleaved(marks: list[Mark], first_count: int, axis: int) -> list[Mark]:
    """In order along the axis. A gap stays only where the other series brings nothing to fill it."""
    order = sorted(range(len(marks)), key=lambda index: (marks[index].x, marks[index].y)[axis])
    joined, segment = [], 1
    for previous, index in zip([order[0], *order], order, strict=False):
        same_series = (previous < first_count) == (index < first_count)
        segment += same_series and marks[previous].segment != marks[index].segment
        joined.append(replace(marks[index], segment=segment))
    return joined
