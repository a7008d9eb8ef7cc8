"""Heat maps. A series is a row of the map, and a mark the centre of a cell.

Its value is its `level` along the panel's colour bar, or the number `printed` in it. `Style.size` is the row's height.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import nan

from plotlift.marks.kind import Kind
from plotlift.marks.shapes import Shape, rectangle
from plotlift.marks.ticks import tick_step
from plotlift.model.axes import Axis
from plotlift.model.doubt import Doubt
from plotlift.model.series import Mark


class Cells(Kind):
    name = "cells"
    sample = ""

    @cached_property
    def sideways(self) -> bool:
        return False

    @property
    def is_cartesian(self) -> bool:
        return False

    def axes(self) -> tuple[Axis, Axis]:
        return self.panel.across, self.panel.colour_bar

    def on_axes(self, marks: tuple[Mark, ...]) -> tuple[Mark, ...]:
        return tuple(replace(mark, y=nan if mark.level is None else mark.level) for mark in marks)

    def shapes(self) -> Iterator[Shape]:
        box, marks = self.panel.box, self.series.marks
        down = (self.series.style.size or min(tick_step(self.panel.up), box.height / len(self.plot.series))) / 2
        for mark in marks:
            across = (mark.width or box.width / len(marks)) / 2
            outline = rectangle(mark.x - across, mark.y - down, mark.x + across, mark.y + down)
            yield Shape("fill", [outline], mark.colour)

    def doubts(self) -> Iterator[Doubt]:
        yield from super().doubts()
        has_bar, marks = self.panel.colour_bar.scale is not None, self.series.marks
        blank = [mark for mark in marks if mark.printed is None and (mark.level is None or not has_bar)]
        yield from self.doubt("has cells with no value", blank)
