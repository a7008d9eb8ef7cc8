"""Box plots, and the boxes inside violins.

A mark is the middle of the median. `q1` and `q3` are the box's ends, in either order; the whiskers are its error bars.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from plotlift.marks.bars import Bars
from plotlift.marks.kind import SLACK
from plotlift.marks.shapes import Shape, error_bars, rectangle
from plotlift.model.doubt import Doubt
from plotlift.model.series import Mark


class Boxes(Bars):
    name = "boxes"
    statistic = "median"

    def shapes(self) -> Iterator[Shape]:
        boxes = [(mark, *self.sides(mark), *_ends(mark)) for mark in self.on_axes(self.series.marks)]
        stems = [replace(mark, y=first, bottom=None) for mark, _, _, first, _ in boxes]
        stems += [replace(mark, y=last, top=None) for mark, _, _, _, last in boxes]
        yield Shape("band", self.in_picture(rectangle(a, first, b, last) for _, a, b, first, last in boxes))
        yield error_bars(self.on_axes(tuple(stems)), self.cap)
        yield Shape("edge", self.in_picture([(a, mark.y), (b, mark.y)] for mark, a, b, _, _ in boxes))

    def doubts(self) -> Iterator[Doubt]:
        yield from super().doubts()
        marks = list(zip(self.series.marks, self.on_axes(self.series.marks), strict=True))
        yield from self.doubt("has a box without its quartiles", [own for own, m in marks if None in (m.q1, m.q3)])
        disordered = [own for own, mark in marks if not _in_order(mark)]
        yield from self.doubt("has a box whose whiskers, quartiles and median are out of order", disordered)


def _ends(mark: Mark) -> tuple[float, float]:
    first, last = sorted(mark.y if end is None else end for end in (mark.q1, mark.q3))
    return first, last


def _in_order(mark: Mark) -> bool:
    first, last = _ends(mark)
    levels = [level for level in (mark.top, first, mark.y, last, mark.bottom) if level is not None]
    return all(before <= after + SLACK for before, after in pairwise(levels))
