"""Radar charts: a line in a panel that has a centre. A mark is a corner, on its spoke."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import dist

from plotlift.marks.kind import Kind
from plotlift.marks.shapes import Shape, angle_of, markers
from plotlift.model.doubt import Doubt
from plotlift.model.series import Mark, Plot, Series

AT_CENTRE = 2.0  # pixels within which a corner's angle tells nothing


class Radar(Kind):
    name = "line"
    sample = "stroke"

    @classmethod
    def claims(cls, plot: Plot, series: Series) -> bool:
        return series.kind in ("line", "points") and plot.panel.centre is not None

    @cached_property
    def sideways(self) -> bool:
        return False

    @property
    def is_joined(self) -> bool:
        return True

    @property
    def is_curve(self) -> bool:
        return False

    def on_axes(self, marks: tuple[Mark, ...]) -> tuple[Mark, ...]:
        """Each corner takes its nearest spoke. Those at the centre share out the spokes that are left."""
        spokes = [tick.pixel for tick in self.panel.across.ticks]
        radii = [dist(self.centre, (mark.x, mark.y)) for mark in marks]
        angles = [angle_of(self.centre, mark) for mark in marks]
        angles = [min(spokes, key=lambda spoke: abs((spoke - a + 180) % 360 - 180), default=a) for a in angles]
        taken = {angle for angle, radius in zip(angles, radii, strict=True) if radius > AT_CENTRE}
        free = (spoke for spoke in spokes if spoke not in taken)
        return tuple(
            replace(mark, x=angle if radius > AT_CENTRE else next(free, angle), y=radius)
            for mark, angle, radius in zip(marks, angles, radii, strict=True)
        )

    def shapes(self) -> Iterator[Shape]:
        corners = [(mark.x, mark.y) for mark in self.series.marks]
        yield Shape("line", [corners + corners[:1]])
        yield from markers(self.series.marks)

    def doubts(self) -> Iterator[Doubt]:
        yield from super().doubts()
        corners = Counter(mark.x for mark in self.on_axes(self.series.marks))
        if corners != Counter(tick.pixel for tick in self.panel.across.ticks):
            yield from self.doubt("does not have one corner on each spoke", self.series.marks)
