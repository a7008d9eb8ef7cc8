"""Pies and doughnuts. A mark is the middle of a slice's outer arc, with its `sweep` and its name as `category`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from math import ceil, degrees, dist, nan, sqrt

import numpy as np

from plotlift.marks.kind import Kind
from plotlift.marks.shapes import Shape, angle_of, on_circle
from plotlift.model.axes import Axis, Scale
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Point
from plotlift.model.series import Mark

NAMES = Axis(Scale("category", (0.0, 360.0), (0.0, 1.0)))
SHARES = Axis(Scale("linear", (0.0, 360.0), (0.0, 100.0)), unit="%")
SUM_SLACK = 1.0  # percent
NAME_AT = 0.7  # shares of the radius
ARC_STEP = 4.0  # degrees between the vertices of a drawn arc


class Slices(Kind):
    name = "slices"
    sample = ""

    @cached_property
    def sideways(self) -> bool:
        return False

    @property
    def is_cartesian(self) -> bool:
        return False

    def axes(self) -> tuple[Axis, Axis]:
        return NAMES, SHARES

    def on_axes(self, marks: tuple[Mark, ...]) -> tuple[Mark, ...]:
        """Both edges of a slice add to the error of its angle."""
        return tuple(
            replace(
                mark,
                x=angle_of(self.centre, mark),
                y=nan if mark.sweep is None else mark.sweep,
                sigma=degrees(sqrt(2) * mark.sigma / max(dist(self.centre, (mark.x, mark.y)), 1)),
            )
            for mark in marks
        )

    def shapes(self) -> Iterator[Shape]:
        for mark in self.series.marks:
            middle, radius = angle_of(self.centre, mark), dist(self.centre, (mark.x, mark.y))
            half = min(abs(mark.sweep or 0), 360) / 2
            angles = np.linspace(middle - half, middle + half, ceil(2 * half / ARC_STEP) + 1).tolist()
            yield Shape("fill", [[self.centre, *(on_circle(self.centre, a, radius) for a in angles)]], mark.colour)

    def labels(self) -> Iterable[tuple[str, Point]]:
        x, y = self.centre
        return [(text, (x + NAME_AT * (a - x), y + NAME_AT * (b - y))) for text, (a, b) in super().labels()]

    def doubts(self) -> Iterator[Doubt]:
        yield from super().doubts()
        total = sum(mark.sweep or 0 for mark in self.series.marks) / 3.6
        if abs(total - 100) > SUM_SLACK:
            yield from self.doubt(f"has shares that sum to {total:.0f}%", self.series.marks)
        yield from self.doubt("has slices with no name", [mark for mark in self.series.marks if not mark.category])
