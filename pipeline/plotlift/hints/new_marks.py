"""The mark that a click adds, which depends on the kind of its series and on what stands there already."""

from dataclasses import replace
from math import dist

import numpy as np

from plotlift.hints.marks import placed, with_point
from plotlift.marks import kind_of
from plotlift.marks.kind import SLACK, Kind
from plotlift.marks.shapes import angle_of, on_circle
from plotlift.marks.ticks import nearest, tick_pixels
from plotlift.model.geometry import Point
from plotlift.model.series import Mark, Plot, Series

LEAST_SWEEP = 0.5  # degrees
LEAST_WIDTH = 0.03  # of the plot area: taken for a bar that was added by hand, and so has no width


def is_read_at_ticks(kind: Kind) -> bool:
    """Whether its rows are its heights at the categories, and not its own vertices."""
    return kind.row_marks() is not kind.series.marks


def on_its_tick(kind: Kind, at: Point) -> Point:
    """Such a line's point lies at a category."""
    pixels = tick_pixels(kind.axes()[0])
    if not (is_read_at_ticks(kind) and len(pixels)):
        return at
    pixel = float(pixels[nearest(np.array([at[kind.sideways]]), pixels)[0]])
    return (at[0], pixel) if kind.sideways else (pixel, at[1])


def with_new_mark(plot: Plot, series: Series, at: Point) -> Series:
    kind = kind_of(plot, series)
    if series.kind == "slices":
        return replace(series, marks=_cut(kind, at))
    mark = placed(at)
    if series.marks:
        neighbour = min(series.marks, key=lambda other: dist((other.x, other.y), at))
        mark = replace(mark, width=neighbour.width)
    if series.kind in ("bars", "area"):
        mark = replace(mark, base=_base(kind, mark))
    return with_point(series, mark) if series.marks else replace(series, marks=(mark,))


def _base(kind: Kind, new: Mark) -> float | None:
    """The far end of the bar or layer that it stands on."""
    series, (mark,) = kind.series, kind.on_axes((new,))
    others = [other for other in kind.plot.series if other.kind == series.kind and other is not series]
    if len(series.marks) > 1 and all(own.base is None for each in (series, *others) for own in each.marks):
        return None  # they stand in front of each other
    floor, levels = kind.base_of(mark), []
    for other in others:
        marks = kind.on_axes(other.marks)
        if series.kind == "bars":
            widths = (own.width or other.style.size or LEAST_WIDTH * kind.panel.box.width for own in marks)
            levels += [own.y for own, width in zip(marks, widths, strict=True) if abs(own.x - mark.x) <= width / 2]
        else:
            xs, ys = np.array(sorted((own.x, own.y) for own in marks)).T
            levels += [float(np.interp(mark.x, xs, ys))] if xs[0] - SLACK <= mark.x <= xs[-1] + SLACK else []
    between = [level for level in levels if (level - floor) * (mark.y - level) > 0]
    return min(between, key=lambda level: abs(level - mark.y), default=None)


def _cut(kind: Kind, at: Point) -> tuple[Mark, ...]:
    """A click on an edge cuts the slice there in two. One where no slice is fills that gap."""
    centre, marks = kind.centre, kind.series.marks
    angle, box = angle_of(centre, placed(at)), kind.panel.box
    radius = dist(centre, (marks[0].x, marks[0].y)) if marks else min(box.width, box.height) / 2

    def piece(start: float, sweep: float) -> Mark:
        return replace(placed(on_circle(centre, start + sweep / 2, radius)), sweep=sweep)

    spans = [(angle_of(centre, mark) - (mark.sweep or 0) / 2, mark.sweep or 0) for mark in marks]
    for index, (start, sweep) in enumerate(spans):
        if (into := (angle - start) % 360) <= sweep:
            if not LEAST_SWEEP < into < sweep - LEAST_SWEEP:
                return marks
            first = replace(piece(start, into), category=marks[index].category, colour=marks[index].colour)
            return (*marks[:index], first, piece(angle, sweep - into), *marks[index + 1 :])
    behind = min(((angle - start - sweep) % 360 for start, sweep in spans), default=0.0)
    ahead = min(((start - angle) % 360 for start, _ in spans), default=360.0)
    return (*marks, piece(angle - behind, behind + ahead))
