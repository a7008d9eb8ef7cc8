"""Markers, loose or joined: scatter, strip and forest plots. A mark is a marker's centre."""

from collections.abc import Iterator

from plotlift.marks.kind import SLACK, Kind
from plotlift.marks.shapes import Shape, markers, polyline
from plotlift.model.doubt import Doubt
from plotlift.model.series import Mark


class Points(Kind):
    name = "points"
    sample = "stroke"

    @property
    def is_joined(self) -> bool:
        return bool(self.series.style.dash)

    def shapes(self) -> Iterator[Shape]:
        yield from self.spread_shapes(self.series.marks)
        if self.is_joined:
            yield polyline(self.series.marks)
        yield from markers(self.series.marks)

    def doubts(self) -> Iterator[Doubt]:
        yield from super().doubts()
        if self.series.spread == "bars":
            yield from self.doubt("has a point outside its own interval", list(filter(_outside, self.series.marks)))


def _outside(mark: Mark) -> bool:
    return any(
        one is not None and other is not None and not min(one, other) - SLACK <= at <= max(one, other) + SLACK
        for one, at, other in ((mark.top, mark.y, mark.bottom), (mark.left, mark.x, mark.right))
    )
