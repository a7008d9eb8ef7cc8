"""Affine transforms of the plane."""

from __future__ import annotations

from math import cos, radians, sin, sqrt
from typing import NamedTuple

from plotlift.model.geometry import Box, Point


class Matrix(NamedTuple):
    """x' = a·x + c·y + e and y' = b·x + d·y + f, as in PDF."""

    a: float
    b: float
    c: float
    d: float
    e: float
    f: float

    @staticmethod
    def shift(x: float, y: float) -> Matrix:
        return Matrix(1, 0, 0, 1, x, y)

    @staticmethod
    def scaling(x: float, y: float) -> Matrix:
        return Matrix(x, 0, 0, y, 0, 0)

    @staticmethod
    def rotation(degrees: float) -> Matrix:
        """Clockwise, where y runs down."""
        c, s = cos(radians(degrees)), sin(radians(degrees))
        return Matrix(c, s, -s, c, 0, 0)

    def then(self, other: Matrix) -> Matrix:
        a, b, c, d, e, f = self
        p, q, r, s, t, u = other
        return Matrix(a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, e * p + f * r + t, e * q + f * s + u)

    def point(self, x: float, y: float) -> Point:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def box(self, x0: float, y0: float, x1: float, y1: float) -> Box:
        a, b, c, d, e, f = self
        x, y, across, down = (x0 + x1) / 2, (y0 + y1) / 2, abs(x1 - x0) / 2, abs(y1 - y0) / 2
        x, y = a * x + c * y + e, b * x + d * y + f
        across, down = abs(a) * across + abs(c) * down, abs(b) * across + abs(d) * down
        return Box(x - across, y - down, x + across, y + down)

    def place(self, box: Box) -> Box:
        return self.box(box.left, box.top, box.right, box.bottom)

    @property
    def scale(self) -> float:
        return sqrt(abs(self.a * self.d - self.b * self.c))
