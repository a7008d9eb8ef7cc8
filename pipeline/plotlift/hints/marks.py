"""What each edit does to one series. Positions are those of the straightened picture."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import dist
from typing import Any

import numpy as np

from plotlift.hints.locate import distances_to_steps, positions
from plotlift.model.edits import End
from plotlift.model.geometry import Point
from plotlift.model.series import Mark, Series

PLACED_SIGMA = 0.5  # pixels; how well a person places a point on a zoomed picture
JOINT = 0.1  # of two lines' length together: the widest gap that merging closes


def placed(at: Point) -> Mark:
    return Mark(*at, sigma=PLACED_SIGMA, evidence="edited")


def direction_of(end: End, sideways: bool) -> int:
    """0 for an end that is a place across the picture, 1 for one down it."""
    return int(end in ("top", "bottom") or (end not in ("left", "right") and not sideways))


def moved(series: Series, index: int, to: Point, sideways: bool = False) -> Series:
    """Its error bars and its box go along. A stacked bar's base stays."""
    mark = series.marks[index]
    shift = to[0] - mark.x, to[1] - mark.y
    own: list[End] = ["top", "bottom", "left", "right", "q1", "q3"]
    ends = {end: at + shift[direction_of(end, sideways)] for end in own if (at := getattr(mark, end)) is not None}
    return with_mark(series, index, x=to[0], y=to[1], sigma=PLACED_SIGMA, **ends)


def with_end(series: Series, index: int, end: End, level: float | None) -> Series:
    """An end that passes the other one changes places with it, and a lone end that passes its point changes sides."""
    mark = replace(series.marks[index], **{end: level})  # type: ignore[arg-type]
    ends = {end: level}
    for before, after, centre in (("top", "bottom", mark.y), ("left", "right", mark.x)):
        one, other = getattr(mark, before), getattr(mark, after)
        is_crossed = (centre if one is None else one) > (centre if other is None else other)
        if level is not None and end in (before, after) and is_crossed:
            ends = {before: other, after: one}  # type: ignore[dict-item]
    series = with_mark(series, index, spread_hidden=False, **ends)
    any_left = any((mark.top, mark.bottom, mark.left, mark.right) != (None,) * 4 for mark in series.marks)
    return replace(series, spread=(series.spread or "bars") if any_left else "")


def with_mark(series: Series, index: int, **changes: Any) -> Series:
    old = series.marks[index]
    is_printed_cell = series.kind == "cells" and old.printed is not None  # as `edited` it would lose its value
    mark = replace(old, **{"evidence": old.evidence if is_printed_cell else "edited", **changes})
    return replace(series, marks=(*series.marks[:index], mark, *series.marks[index + 1 :]))


def without(series: Series, indices: set[int], leave_gaps: bool = False) -> Series:
    kept: list[Mark] = []
    gaps = 0
    for index, mark in enumerate(series.marks):
        if index not in indices:
            gaps += leave_gaps and bool(kept) and index - 1 in indices
            kept.append(replace(mark, segment=mark.segment + gaps) if gaps else mark)
    return replace(series, marks=tuple(kept))


def with_point(series: Series, mark: Mark) -> Series:
    marks = series.marks
    index = _slot(series, (mark.x, mark.y))
    mark = replace(mark, segment=marks[max(index - 1, 0)].segment)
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
    """Series that both run in order interleave, unless they are lines and that is the longer way, as round a loop."""
    added = [replace(mark, evidence="edited") for mark in other.marks] if other.kind != "cells" else list(other.marks)
    is_line = keeper.kind == "line" or bool(keeper.style.dash)
    marks = _end_to_end(list(keeper.marks), added) if is_line else [*keeper.marks, *added]
    if _runs_in_order(keeper) and _runs_in_order(other):
        mixed = _interleaved([*keeper.marks, *added], len(keeper.marks), int(keeper.sideways))
        marks = marks if is_line and _length(marks) < _length(mixed) - 1 else mixed
    return replace(
        keeper,
        marks=tuple(marks),
        name=keeper.name or other.name,
        spread=keeper.spread or other.spread,
        spread_words=keeper.spread_words or other.spread_words,
        n=keeper.n or other.n,
        survival=keeper.survival or other.survival,
        annotations=tuple(dict.fromkeys(keeper.annotations + other.annotations)),
        doubts=keeper.doubts + other.doubts,
    )


def _length(marks: Sequence[Mark]) -> float:
    return sum(dist((a.x, a.y), (b.x, b.y)) for a, b in pairwise(marks))


def _end_to_end(own: list[Mark], added: list[Mark]) -> list[Mark]:
    """Joined at the ends that lie nearest. `own` keeps its direction."""
    ways = [(own, added), (own, added[::-1]), (added, own), (added[::-1], own)]
    first, last = min(ways, key=lambda way: _length([way[0][-1], way[1][0]]))
    is_apart = _length([first[-1], last[0]]) > JOINT * (_length(first) + _length(last))
    gaps = [
        False,
        *(a.segment != b.segment for a, b in pairwise(first)),
        is_apart,
        *(a.segment != b.segment for a, b in pairwise(last)),
    ]
    return [replace(mark, segment=1 + n) for mark, n in zip(first + last, np.cumsum(gaps).tolist(), strict=True)]


def _interleaved(marks: list[Mark], first_count: int, axis: int) -> list[Mark]:
    """In order along the axis. A gap stays only where the other series brings nothing to fill it."""
    order = sorted(range(len(marks)), key=lambda index: (marks[index].x, marks[index].y)[axis])
    joined, segment = [], 1
    for previous, index in zip([order[0], *order], order, strict=False):
        same_series = (previous < first_count) == (index < first_count)
        segment += same_series and marks[previous].segment != marks[index].segment
        joined.append(replace(marks[index], segment=segment))
    return joined
