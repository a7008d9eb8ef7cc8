"""Layers of an area chart. A mark is a vertex of the far edge, `base` the near edge there, and y the thickness."""

from collections.abc import Iterator

from plotlift.marks.kind import SLACK
from plotlift.marks.line import Line
from plotlift.marks.shapes import Shape, segments
from plotlift.model.doubt import Doubt


class Area(Line):
    name = "area"
    sample = "fill"

    def shapes(self) -> Iterator[Shape]:
        runs = segments(self.on_axes(self.series.marks))
        outlines = ([(m.x, m.y) for m in run] + [(m.x, self.base_of(m)) for m in reversed(run)] for run in runs)
        yield Shape("fill", self.in_picture(outlines))
        yield from super().shapes()

    def doubts(self) -> Iterator[Doubt]:
        yield from super().doubts()
        marks = zip(self.series.marks, self.on_axes(self.series.marks), strict=True)
        stacked = [(own, mark.y - mark.base) for own, mark in marks if mark.base is not None]
        sides = [[own for own, thickness in stacked if side * thickness > SLACK] for side in (-1, 1)]
        yield from self.doubt("crosses the layer that it lies on", min(sides, key=len))
