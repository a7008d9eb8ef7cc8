"""The picture of a style of marker, and how crowded a marker stands."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import greatest
from plotlift.arrays.ranks import median
from plotlift.stages.series.pixels.ink import Floats, Ink
from plotlift.stages.series.pixels.plot_ink import PlotInk

BODY = 0.72  # marker sizes from the centre that hold any shape
NOISE = 26  # levels of difference that compression and a slight shift account for
SAME_SIZE = 0.15  # in the logarithm


@dataclass(frozen=True, eq=False)
class Stencil:
    patch: NDArray[np.float32]  # row, column, RGB in levels
    size: float

    @cached_property
    def radius(self) -> int:
        return len(self.patch) // 2

    @cached_property
    def body(self) -> NDArray[np.bool_]:
        return _distances(self.radius) <= BODY * self.size + 0.5

    @cached_property
    def core(self) -> NDArray[np.bool_]:
        return _distances(self.radius) < 0.45 * self.size

    def resized(self, size: float) -> "Stencil":
        if abs(np.log(size / self.size)) < SAME_SIZE:
            return self
        side = 2 * round((self.radius + 0.5) * size / self.size - 0.5) + 1
        return Stencil(np.asarray(cv2.resize(self.patch, (side, side)), np.float32), self.size * side / len(self.patch))


@cache
def _distances(radius: int) -> Floats:
    return np.asarray(np.hypot(*np.mgrid[-radius : radius + 1, -radius : radius + 1]))


def cut_stencil(ink: Ink, points: Floats, size: float) -> Stencil:
    side = 2 * int(BODY * size + 1.5) + 1
    patches = [cv2.getRectSubPix(ink.pixels, (side, side), (x - 0.5, y - 0.5)) for x, y in points.tolist()]
    return Stencil(median(patches, axis=0).astype(np.float32), size)


def crowding(plot: PlotInk, points: Floats, sizes: Floats) -> Floats:
    """The share of a ring around each marker that is ink, other than lines, error bars and text."""
    angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    ring = (BODY * sizes + 1.2)[:, None, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    cells = plot.ink.cells(points[:, None] + ring)
    is_ink = greatest(np.abs(plot.ink.pixels[cells] - 255 * plot.paper)) > 2 * NOISE
    return np.asarray((is_ink * (1 - plot.strokes[cells])).mean(axis=1))
