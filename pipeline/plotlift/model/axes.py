"""Plot areas and the scales that turn their pixels into values."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import cos, radians, sin
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Colour, Point
from plotlift.model.text import Role

ScaleKind = Literal["linear", "log", "date", "category"]


@dataclass(frozen=True, slots=True)
class Tick:
    pixel: float
    text: str
    value: float | None  # None for a category that is no number; a date counts days from 1970
    box: Box | None = None  # of its label
    agrees: bool = True  # False where the scale overruled this label


@dataclass(frozen=True, slots=True)
class Scale:
    """A map through knots, straight between them (in the logarithm, if `log`) and beyond its ends.

    Two knots make an ordinary axis, more a broken one. On a category axis the value is the tick's index.
    """

    kind: ScaleKind
    pixels: tuple[float, ...]  # increasing
    values: tuple[float, ...]
    sigma: float = 0.0  # pixels: standard error of the calibration

    @staticmethod
    def counting(pixels: Sequence[float], step: float = 1.0) -> "Scale":
        """Of categories at these places. `step` is the room of a lone one."""
        knots = tuple(pixels) if len(pixels) > 1 else (pixels[0], pixels[0] + step)
        return Scale("category", knots, tuple(map(float, range(len(knots)))))

    @property
    def _sign(self) -> float:
        """A log axis may lie wholly below zero."""
        return -1.0 if self.values[0] < 0 else 1.0

    def to_value(self, pixel: ArrayLike) -> NDArray[np.float64]:
        if self.kind == "log":
            return self._sign * np.power(10.0, _through(pixel, self.pixels, np.log10(np.abs(self.values))))
        return _through(pixel, self.pixels, self.values)

    def to_pixel(self, value: ArrayLike) -> NDArray[np.float64]:
        if self.kind == "log":
            return _through(np.log10(self._sign * np.asarray(value)), np.log10(np.abs(self.values)), self.pixels)
        return _through(value, self.values, self.pixels)


def _through(at: ArrayLike, knots: ArrayLike, targets: ArrayLike) -> NDArray[np.float64]:
    order = np.argsort(knots)
    x, y, place = np.asarray(knots, float)[order], np.asarray(targets, float)[order], np.asarray(at, float)
    i = x[1:-1].searchsorted(place)
    return np.asarray(y[i] + (place - x[i]) * (y[i + 1] - y[i]) / (x[i + 1] - x[i]))


@dataclass(frozen=True, slots=True)
class Axis:
    scale: Scale | None = None  # None: not read
    ticks: tuple[Tick, ...] = ()  # by increasing pixel
    label: str = ""
    colour: Colour = (0, 0, 0)  # of its text; tells two y axes' series apart
    unit: str = ""  # empty: taken from the label or the ticks

    @property
    def is_category(self) -> bool:
        return self.scale is not None and self.scale.kind == "category"


@dataclass(frozen=True, slots=True)
class Turn:
    """How a scan or a photo of a chart lies in its picture: projected, bent, sheared and rotated, in that order."""

    degrees: float = 0.0  # anticlockwise, as seen
    centre: Point = (0.0, 0.0)
    shear: float = 0.0  # pixels across for each one down, before the turn: axes that a person set at a slant
    projection: tuple[float, ...] = ()  # a homography, row by row
    bend_x: tuple[Point, ...] = ()  # of a curved page: (y, the shift in x there), straight between these knots
    bend_y: tuple[Point, ...] = ()  # (x, the shift in y there)

    @property
    def is_identity(self) -> bool:
        return not (self.degrees or self.shear or self.projection)

    def to_picture(self, points: ArrayLike) -> NDArray[np.float64]:
        if self.is_identity:
            return np.array(points, float)
        if self.projection:
            points = _projected(points, np.reshape(self.projection, (3, 3)))
            points = _bent(_bent(points, self.bend_x, 0, 1), self.bend_y, 1, 1)
        return self._rotate(self._slant(points, self.shear), self.degrees)

    def to_straight(self, points: ArrayLike) -> NDArray[np.float64]:
        places = self._slant(self._rotate(points, -self.degrees), -self.shear)
        if not self.projection:
            return places
        places = _bent(_bent(places, self.bend_y, 1, -1), self.bend_x, 0, -1)
        return _projected(places, np.linalg.inv(np.reshape(self.projection, (3, 3))))

    def _slant(self, points: ArrayLike, shear: float) -> NDArray[np.float64]:
        places = np.asarray(points, float)
        return places + (places[..., 1:] - self.centre[1]) * (shear, 0.0)

    def _rotate(self, points: ArrayLike, degrees: float) -> NDArray[np.float64]:
        c, s = cos(radians(degrees)), sin(radians(degrees))
        return np.asarray((np.asarray(points, float) - self.centre) @ np.array([[c, -s], [s, c]]) + self.centre)


def _projected(points: ArrayLike, matrix: NDArray[np.floating]) -> NDArray[np.float64]:
    scaled = np.asarray(points, float) @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(scaled[..., :2] / scaled[..., 2:])


def _bent(points: NDArray[np.float64], knots: tuple[Point, ...], moved: int, sign: int) -> NDArray[np.float64]:
    """One coordinate is shifted by an amount that depends on the other alone, so that the opposite sign undoes it."""
    places = points.copy()
    if knots:
        places[..., moved] += sign * _through(places[..., 1 - moved], *np.transpose(knots))
    return places


@dataclass(frozen=True, slots=True)
class Panel:
    """A plot area with its axes.

    A pie or a radar chart has a `centre`. Its `across` then counts degrees clockwise from the top in place of pixels,
    with a tick for each spoke, and its `up` counts pixels from the centre. A pie needs neither.
    """

    box: Box  # the plot area
    across: Axis  # the horizontal axis
    up: Axis  # the vertical axis
    title: str = ""
    second: bool = False  # a second y axis: the panel before it has the same plot area
    text_boxes: tuple[Box, ...] = ()  # of the words that its ticks, labels and title account for
    doubts: tuple[Doubt, ...] = ()
    label: str = ""  # its letter, without brackets. Empty: split off the title, if that starts with one
    centre: Point | None = None
    colour_bar: Axis = Axis()  # a heat map's values, by the pixel along its bar
    roles: tuple[Role, ...] = ()  # of the words that are nearest to it and are no tick labels
