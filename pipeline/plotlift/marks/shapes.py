"""The simple shapes that every series is drawn with. Positions are those of the straightened picture."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import atan2, cos, degrees, radians, sin
from typing import Literal

from plotlift.model.axes import Panel, Tick
from plotlift.model.geometry import Colour, Point
from plotlift.model.series import Mark


@dataclass(frozen=True, slots=True)
class Shape:
    """Paths that are painted alike.

    line   open, in the series' dash       fill   closed and solid     dots   a marker at each point
    rule   open and thin: a whisker        band   closed and pale      rings  the same, for hidden points
    edge   open and heavy: where a value was read
    """

    form: Literal["line", "rule", "edge", "fill", "band", "dots", "rings"]
    paths: Sequence[Sequence[Point]]
    colour: Colour | None = None  # None: the series' own


def segments(marks: Iterable[Mark]) -> list[list[Mark]]:
    return [list(run) for _, run in groupby(marks, lambda mark: mark.segment)]


def polyline(marks: Iterable[Mark]) -> Shape:
    return Shape("line", [[(mark.x, mark.y) for mark in run] for run in segments(marks)])


def markers(marks: Sequence[Mark]) -> Iterator[Shape]:
    yield Shape("dots", [[(mark.x, mark.y) for mark in marks if mark.evidence != "hidden"]])
    yield Shape("rings", [[(mark.x, mark.y) for mark in marks if mark.evidence == "hidden"]])


def band(marks: Iterable[Mark]) -> Shape:
    def outline(run: list[Mark]) -> list[Point]:
        upper = [(mark.x, mark.y if mark.top is None else mark.top) for mark in run]
        return upper + [(mark.x, mark.y if mark.bottom is None else mark.bottom) for mark in reversed(run)]

    return Shape("band", [outline(run) for run in segments(marks)])


def error_bars(marks: Iterable[Mark], cap: float) -> Shape:
    paths: list[list[Point]] = []
    for mark in marks:
        x, y = mark.x, mark.y
        paths += [[(x, y), (x, e), (x - cap, e), (x + cap, e)] for e in (mark.top, mark.bottom) if e is not None]
        paths += [[(x, y), (e, y), (e, y - cap), (e, y + cap)] for e in (mark.left, mark.right) if e is not None]
    return Shape("rule", paths)


def rectangle(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def angle_of(centre: Point, mark: Mark) -> float:
    """Degrees clockwise from the top."""
    return degrees(atan2(mark.x - centre[0], centre[1] - mark.y)) % 360


def polar_ticks(panel: Panel, centre: Point) -> tuple[list[tuple[Tick, Point]], list[tuple[Tick, Point]]]:
    """The outer end of each spoke, and a place on each ring between the first two spokes."""
    radius = min(panel.box.width, panel.box.height) / 2
    spokes = [(tick, on_circle(centre, tick.pixel, radius)) for tick in panel.across.ticks]
    between = sum(tick.pixel for tick in panel.across.ticks[:2]) / 2
    return spokes, [(tick, on_circle(centre, between, tick.pixel)) for tick in panel.up.ticks]


def on_circle(centre: Point, angle: float, radius: float) -> Point:
    return centre[0] + radius * sin(radians(angle)), centre[1] - radius * cos(radians(angle))
