"""Bars and histograms. A mark is the middle of the far end; a stacked bar has a `base`, and a bin a `width`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from plotlift.marks.kind import SLACK, Kind
from plotlift.marks.shapes import Shape, markers, rectangle
from plotlift.marks.ticks import nearest, tick_pixels
from plotlift.model.axes import Tick
from plotlift.model.doubt import Doubt
from plotlift.model.series import Mark, SeriesKind

BAR_SLACK = 0.2  # bar widths by which the groups of one chart may differ
MIN_BAR_SLACK = 1.0  # pixels; renderers snap bars and ticks to whole ones


class Bars(Kind):
    name: ClassVar[SeriesKind] = "bars"
    has_groups = True

    def x_places(self, marks: Sequence[Mark]) -> tuple[list[float], list[Tick]]:
        """The middle of each bar's group. A bin keeps its own centre."""
        if any(mark.width for mark in marks):
            return super().x_places(marks)
        peers = (series.marks for series in self.plot.series if series.kind == self.name and series.marks)
        rows = [np.array([mark.y if self.sideways else mark.x for mark in each]) for each in peers]
        axis, size = self.axes()[0], self.series.style.size
        own, pixels = np.array([mark.x for mark in marks]), tick_pixels(axis)
        slack = max(BAR_SLACK * size, MIN_BAR_SLACK)
        if len(pixels) and _stand_around(rows, pixels, slack):
            ticks = [axis.ticks[i] for i in nearest(own, pixels)]
            trusted = all(tick.agrees and tick.value is not None for tick in ticks)
            return [tick.pixel for tick in ticks], ticks if trusted else []
        fullest = max(len(row) for row in rows)
        middles = np.mean([np.sort(row) for row in rows if len(row) == fullest], axis=0)
        if _side_by_side(rows, size) and _stand_around(rows, middles, slack):
            return middles[nearest(own, middles)].tolist(), []
        return own.tolist(), []

    def bin_widths(self, marks: Sequence[Mark]) -> list[float | None]:
        return [mark.width for mark in marks]

    def sides(self, mark: Mark) -> tuple[float, float]:
        """Of a mark of `on_axes`. One that a person added has no width, and gets a likely one."""
        room = self.panel.box.height if self.sideways else self.panel.box.width
        half = (mark.width or self.series.style.size or room / (4 * len(self.series.marks))) / 2
        return mark.x - half, mark.x + half

    def shapes(self) -> Iterator[Shape]:
        bars = [(mark, *self.sides(mark)) for mark in self.on_axes(self.series.marks)]
        yield Shape("fill", self.in_picture(rectangle(a, m.y, b, self.base_of(m)) for m, a, b in bars))
        yield Shape("edge", self.in_picture([(a, m.y), (b, m.y)] for m, a, b in bars))
        yield from self.spread_shapes(self.series.marks)
        yield from markers([mark for mark in self.series.marks if mark.evidence == "hidden"])

    def doubts(self) -> Iterator[Doubt]:
        yield from super().doubts()
        marks = zip(self.series.marks, self.on_axes(self.series.marks), strict=True)
        bins = sorted(((self.sides(mark), own) for own, mark in marks if mark.width), key=lambda each: each[0])
        overlapping = [own for (before, _), (after, own) in pairwise(bins) if before[1] - after[0] > 2 * SLACK]
        yield from self.doubt("has bins that overlap", overlapping)


def _stand_around(rows: list[NDArray[np.float64]], middles: NDArray[np.float64], slack: float) -> bool:
    """Whether each series keeps one offset from its groups' middles, and the offsets balance."""
    offsets = [row - middles[nearest(row, middles)] for row in rows]
    means = [offset.mean() for offset in offsets]
    return all(np.ptp(offset) <= 2 * slack for offset in offsets) and bool(abs(min(means) + max(means)) <= 2 * slack)


def _side_by_side(rows: list[NDArray[np.float64]], width: float) -> bool:
    """Two series of one bar each, far apart, are not a group."""
    return min(len(row) for row in rows) > 1 or bool(np.ptp([row.min() for row in rows]) <= len(rows) * width)
