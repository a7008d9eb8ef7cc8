"""Markers that run together look like a thick line. Where they also stand apart, the two parts are one curve."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from math import dist

from plotlift.model.series import Series
from plotlift.stages.series.choice.loops import SAME_COLOUR

THICK = 0.55  # of a marker's size, that such a line is wide at least


def join_ribbons(series: Sequence[Series]) -> list[Series]:
    for line, markers in permutations(series, 2):
        if _continue(markers, line):
            first, last = line.marks[0].x, line.marks[-1].x
            marks = (*(m for m in markers.marks if m.x < first), *line.marks, *(m for m in markers.marks if m.x > last))
            whole = replace(line, marks=marks, name=line.name or markers.name)
            return join_ribbons([whole if each is line else each for each in series if each is not markers])
    return list(series)


def _continue(markers: Series, line: Series) -> bool:
    if (line.kind, markers.kind) != ("line", "points") or len({line.name, markers.name} - {""}) > 1:
        return False
    size, ends = markers.style.size, (line.marks[0], line.marks[-1])
    within = sum(ends[0].x + size < mark.x < ends[1].x - size for mark in markers.marks)
    is_alike = dist(line.style.colour, markers.style.colour) < SAME_COLOUR and line.style.width > THICK * size
    return is_alike and not within and any(dist((m.x, m.y), (e.x, e.y)) < 2 * size for m in markers.marks for e in ends)
