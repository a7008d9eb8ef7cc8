"""Lines. A mark is a vertex; on a category axis the rows are the line's heights at the categories."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from plotlift.marks.kind import Kind, is_sideways
from plotlift.marks.shapes import Shape, markers, polyline
from plotlift.marks.ticks import marks_at_ticks
from plotlift.model.series import Mark, SeriesKind


class Line(Kind):
    name: ClassVar[SeriesKind] = "line"
    sample = "stroke"

    @cached_property
    def sideways(self) -> bool:
        return is_sideways(self.plot, is_curve=True)

    @property
    def is_joined(self) -> bool:
        return True

    def row_marks(self) -> tuple[Mark, ...]:
        x_axis = self.axes()[0]
        if x_axis.is_category and not self.series.style.marker:
            return self.on_axes(marks_at_ticks(self.on_axes(self.series.marks), x_axis))
        return self.series.marks

    def shapes(self) -> Iterator[Shape]:
        yield from self.spread_shapes(self.series.marks)
        yield polyline(self.series.marks)
        if self.series.style.marker:
            yield from markers(self.series.marks)
