"""Lines of one look that follow each other from left to right are one series with gaps, as a hyperbola is."""

from collections.abc import Sequence
from dataclasses import replace

from plotlift.model.series import Series
from plotlift.stages.series.choice.loops import look_alike


def join_stretches(series: Sequence[Series]) -> tuple[Series, ...]:
    for first in series:
        alike = [other for other in series if other is first or first.kind == "line" and look_alike(first, other)]
        alike.sort(key=lambda each: each.marks[0].x)
        if len(alike) > 1 and all(map(_precedes, alike, alike[1:])):
            marks = (replace(mark, segment=number) for number, each in enumerate(alike, 1) for mark in each.marks)
            whole = replace(first, marks=tuple(marks), name=max(each.name for each in alike))
            rest = (whole if s is first else s for s in series if s is first or not any(s is each for each in alike))
            return join_stretches(list(rest))
    return tuple(series)


def _precedes(one: Series, other: Series) -> bool:
    return max(mark.x for mark in one.marks) < min(mark.x for mark in other.marks)
