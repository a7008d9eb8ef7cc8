"""Circles through points, and a picture unrolled around a centre."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import sample
from plotlift.model.geometry import Point
from plotlift.model.outlines import Points

TRIALS = 24  # first points, for each spacing of three
SPACINGS = 3, 6, 12  # parts of the outline between those three


class Circle(NamedTuple):
    centre: Point
    radius: float


def fit_circle(points: Points, slack: float, largest: float) -> tuple[Circle, NDArray[np.bool_]] | None:
    """The circle with most of these points, which are in order, within `slack` pixels of it; and which those are."""
    count = len(points)
    firsts = np.arange(0, count, max(count // TRIALS, 1))
    triples = np.concatenate([firsts[:, None] + np.arange(3) * max(count // parts, 1) for parts in SPACINGS])
    corners = points[triples % count]
    sides = corners[:, 1:] - corners[:, :1]
    bent = np.abs(np.linalg.det(sides)) > 1
    offsets = np.linalg.solve(2 * sides[bent], (sides[bent] ** 2).sum(axis=2, keepdims=True))[..., 0]
    centres, radii = corners[bent, 0] + offsets, np.hypot(*offsets.T)
    gaps = np.abs(np.linalg.norm(points - centres[:, None], axis=2) - radii[:, None])[radii < largest]
    if not len(gaps):
        return None
    on = gaps[np.minimum(gaps, slack).sum(axis=1).argmin()] < slack
    for _ in range(2):
        terms = np.column_stack([2 * points[on], np.ones(on.sum())])
        x, y, rest = np.linalg.lstsq(terms, (points[on] ** 2).sum(axis=1))[0].tolist()
        radius = max(rest + x * x + y * y, 0) ** 0.5
        on = np.abs(np.hypot(*(points - (x, y)).T) - radius) < slack
    return (Circle((x, y), radius), on) if on.sum() > 2 and radius < largest else None


def unroll(picture: NDArray[Any], centre: Point, angles: NDArray[Any], radii: NDArray[Any]) -> NDArray[np.float32]:
    """A row for each angle, in degrees clockwise from the top, and a column for each radius."""
    turn = np.radians(angles)[:, None]
    return sample(picture, centre[0] + radii * np.sin(turn), centre[1] - radii * np.cos(turn))
