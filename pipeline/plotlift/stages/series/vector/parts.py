"""What paths are sorted into, before anything is known of what they mean."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field
from functools import cached_property
from math import dist

import numpy as np

from plotlift.model.geometry import Box, Colour
from plotlift.model.outlines import Points, box_of

TOUCH = 0.35  # pixels: two positions that a program meant to be one, after its rounding
LEVEL = 0.05  # pixels by which a level or upright stroke may stray
SAME_COLOUR = 8  # distance in RGB; conversions between colour spaces round a little
SAME_HUE = 0.15  # in `Paint.hue_distance`
PALE_FACE = 225  # levels; inside a coloured edge, so pale a face looks empty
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
    gap: float = 0.0  # between the dashes, if it was joined from them

    @cached_property
    def box(self) -> Box:
        return box_of(self.points)

    @property
    def is_level(self) -> bool:
        return self.box.height <= LEVEL

    @property
    def is_upright(self) -> bool:
        return self.box.width <= LEVEL

    @property
    def is_closed(self) -> bool:
        return bool(np.abs(self.points[0] - self.points[-1]).max() < TOUCH)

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
        is_tinted = self.fill and self.edge and min(self.fill.colour) > PALE_FACE and not self.edge.is_grey
        return self.edge is not None and (self.fill is None or self.fill.is_white or bool(is_tinted))

    @property
    def paint(self) -> Paint:
        """The colour that a reader would call it by."""
        paint = self.edge if self.is_hollow else self.fill
        assert paint is not None
        return paint

    @property
    def look(self) -> tuple[str, Paint | None, Paint | None]:
        return self.shape, None if self.is_hollow else self.fill, self.edge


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
    def is_hollow(self) -> bool:
        return self.fill is None or self.fill.is_white

    @property
    def paint(self) -> Paint:
        if self.edge and self.is_hollow:
            return self.edge.paint
        assert self.fill is not None
        return self.fill


Part = Stroke | Marker | Patch


@dataclass(slots=True)
class Parts:
    """Each list is in drawing order. A step takes out what it explains."""

    strokes: list[Stroke] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)

    def remove(self, taken: Container[Part]) -> None:
        self.strokes = [part for part in self.strokes if part not in taken]
        self.markers = [part for part in self.markers if part not in taken]
        self.patches = [part for part in self.patches if part not in taken]
