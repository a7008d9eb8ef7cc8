"""What paths are sorted into, before anything is known of what they mean."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from math import dist

import numpy as np
from numpy.typing import NDArray

from plotlift.model.geometry import Box, Colour

Points = NDArray[np.float64]  # (n, 2)

TOUCH = 0.35  # pixels: two positions that a program meant to be one, after its rounding
LEVEL = 0.05  # pixels by which a level or upright stroke may stray
SAME_COLOUR = 8  # distance in RGB; conversions between colour spaces round a little
GREY = 24  # a colour whose channels differ by less has no hue


@dataclass(frozen=True, slots=True)
class Paint:
    colour: Colour
    opacity: float = 1.0

    @property
    def on_white(self) -> Colour:
        red, green, blue = (round(255 + (channel - 255) * self.opacity) for channel in self.colour)
        return red, green, blue

    @property
    def is_grey(self) -> bool:
        return max(self.colour) - min(self.colour) < GREY

    @property
    def is_white(self) -> bool:
        return min(self.colour) > 250

    def distance(self, other: Paint) -> float:
        """Between the colours, as given or as they show."""
        return min(dist(self.colour, other.colour), dist(self.on_white, other.on_white))

    def hue_distance(self, other: Paint) -> float:
        """0 where one is a tint of the other, and about 1 where they have nothing in common."""
        one, two = 255.5 - np.array(self.colour), 255.5 - np.array(other.colour)
        return float(np.linalg.norm(one / np.linalg.norm(one) - two / np.linalg.norm(two)))


@dataclass(frozen=True, slots=True)
class Pen:
    paint: Paint
    width: float
    dash: tuple[float, ...] = ()


@dataclass(eq=False)
class Stroke:
    points: Points
    pen: Pen
    order: int  # index of its first path
    clip: Box
    curved: bool = False
    breaks: tuple[int, ...] = ()  # indices of the points that follow a true gap

    @cached_property
    def box(self) -> Box:
        return box_of(self.points)

    @property
    def is_level(self) -> bool:
        return self.box.height <= LEVEL

    @property
    def is_upright(self) -> bool:
        return self.box.width <= LEVEL

    @cached_property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())

    @property
    def is_straight(self) -> bool:
        return self.length <= 1.0002 * dist(self.points[0], self.points[-1])


@dataclass(eq=False, slots=True)
class Marker:
    x: float
    y: float
    box: Box
    shape: str  # empty for one that has no name
    fill: Paint | None
    edge: Paint | None
    order: int
    clip: Box
    outline: Points
    texture: int = 0

    @property
    def size(self) -> float:
        return max(self.box.width, self.box.height)

    @property
    def is_hollow(self) -> bool:
        return self.edge is not None and (self.fill is None or self.fill.is_white)

    @property
    def paint(self) -> Paint:
        """The colour that a reader would call it by."""
        paint = self.edge if self.is_hollow else self.fill
        assert paint is not None
        return paint

    @property
    def look(self) -> tuple[str, Paint | None, Paint | None]:
        return self.shape, self.fill, self.edge


@dataclass(eq=False, slots=True)
class Patch:
    """A rectangle, or any other area that is no marker."""

    outline: Points
    box: Box
    fill: Paint | None
    edge: Pen | None
    order: int
    clip: Box
    is_rectangle: bool
    texture: int = 0

    @property
    def paint(self) -> Paint:
        if self.edge and (self.fill is None or self.fill.is_white):
            return self.edge.paint
        assert self.fill is not None
        return self.fill


@dataclass(slots=True)
class Parts:
    """Each list is in drawing order. A step takes out what it explains."""

    strokes: list[Stroke] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)


def box_of(points: Points) -> Box:
    if len(points) < 8:  # NumPy's reductions are slower than Python's on so few
        xs, ys = points.T.tolist()
        return Box(min(xs), min(ys), max(xs), max(ys))
    return Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


def within(inner: Box, outer: Box, slack: float = 0.0) -> bool:
    across = outer.left - slack <= inner.left and inner.right <= outer.right + slack
    return across and outer.top - slack <= inner.top and inner.bottom <= outer.bottom + slack


def alike(one: Box, other: Box, slack: float) -> bool:
    return within(one, other, slack) and within(other, one, slack)


def meets(one: Box, other: Box, slack: float = 0.0) -> bool:
    across = one.left - slack <= other.right and other.left - slack <= one.right
    return across and one.top - slack <= other.bottom and other.top - slack <= one.bottom


def cut(box: Box, clip: Box) -> Box:
    left, top = min(max(box.left, clip.left), clip.right), min(max(box.top, clip.top), clip.bottom)
    return Box(left, top, max(min(box.right, clip.right), left), max(min(box.bottom, clip.bottom), top))


def corners(box: Box) -> Points:
    xs, ys = (box.left, box.right, box.right, box.left, box.left), (box.top, box.top, box.bottom, box.bottom, box.top)
    return np.column_stack([xs, ys])
