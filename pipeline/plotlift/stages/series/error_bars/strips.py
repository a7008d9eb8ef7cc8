"""What the error-bar network is shown: a strip of pixels to either side of each mark. Training goes by this too.

Strips run up and down. For bars in x, the picture is transposed first.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from plotlift.arrays.planes import greatest, least
from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.stages.series.prompted.view import Floats

WAYS = np.array([-1, 1])  # up, and down
ACROSS = np.arange(-10, 11)  # pixels
ON_STEM, OFF_STEM = (-1, 0, 1), (-9, -6, 4, 7, 10)  # the same
PLANES, FACTS = 4, 7  # for each pixel of a strip, and for each of its rows
SHORTEST, LONGEST = 24, 320  # rows
PAST = 2  # last rows of a strip, which stand for any end further on
STANDS_OUT = 18  # levels by which a stem differs from its row
COVERED, BEYOND = 22, 8  # rows: the most that other ink may hide of a stem, and those that are shown past its end
HUE_STRAY = 0.03  # in the cosine between two depths of colour
NEIGHBOUR = 3.0  # pixels within which another mark stands on a strip


@dataclass(frozen=True, eq=False)
class Holder:
    """The places of one series that may have error bars, in working pixels."""

    points: Floats
    colour: Floats  # as it is on light paper
    kind: str

    def only(self, kept: slice | NDArray[np.intp]) -> "Holder":
        return replace(self, points=self.points[kept])


@dataclass(frozen=True, eq=False)
class Ground:
    """A plot area, dark on light."""

    pixels: Pixels
    box: Box
    marks: Floats  # of all its series
    is_turned: bool = False

    def turned(self) -> "Ground":
        box = Box(self.box.top, self.box.left, self.box.bottom, self.box.right)
        return Ground(np.asarray(cv2.transpose(self.pixels), np.uint8), box, self.marks[:, ::-1], True)

    def at(self, xs: Floats, ys: Floats) -> NDArray[np.uint8]:
        """The colours between pixels. Off the picture they are white."""
        grids = np.broadcast_arrays(xs - 0.5, ys - 0.5)
        x, y = (grid.reshape(len(grid), -1).astype(np.float32) for grid in grids)
        colours = cv2.remap(self.pixels, x, y, cv2.INTER_LINEAR, borderValue=(255, 255, 255))
        return np.asarray(colours, np.uint8).reshape(*grids[0].shape, 3)


def rows_needed(ground: Ground, points: Floats) -> int:
    """As far as something like a stem leaves any point."""
    rows = np.arange(min(int(ground.box.height) + BEYOND, LONGEST))
    x, y = points.T[..., None, None, None]
    shades = least(ground.at(x + np.r_[ON_STEM, OFF_STEM], y + WAYS[:, None, None] * rows[:, None])).astype(np.int16)
    usual = np.sort(shades[..., len(ON_STEM) :])[..., len(OFF_STEM) // 2, None]
    is_stem = greatest(np.abs(shades[..., : len(ON_STEM)] - usual)) > STANDS_OUT
    last = np.maximum.accumulate(is_stem * rows, -1)
    reached = np.where(np.logical_or.accumulate(rows - last > COVERED, -1), 0, last).max()
    return int(np.clip(reached + BEYOND, SHORTEST, LONGEST))


def cut_strips(ground: Ground, holders: Sequence[Holder], length: int) -> tuple[NDArray[np.float32], ...]:
    """The strips, by way, channel, point and row; and for each point, the weights that average over its series."""
    owners = np.repeat(np.arange(len(holders)), [len(holder.points) for holder in holders])
    x, y = np.vstack([holder.points for holder in holders]).T[..., None, None]
    rows = np.arange(length)
    ys = y + WAYS[:, None] * rows
    ink = 1 - ground.at(x[..., None] + ACROSS, ys[..., None]) / np.float32(255)
    hues = 1.02 - np.array([holder.colour for holder in holders], np.float32)[owners] / 255
    red, green, blue = np.moveaxis(ink, -1, 0)
    own = (hues / np.linalg.norm(hues, axis=1, keepdims=True)).T[..., None, None, None]
    cosine = (red * own[0] + green * own[1] + blue * own[2]) / np.sqrt(red * red + green * green + blue * blue + 1e-4)
    deepest, palest = greatest(ink), least(ink)
    planes = np.sqrt(deepest), palest, (red + green + blue) / 3, deepest * np.exp((cosine - 1) / HUE_STRAY)
    places = np.stack(np.broadcast_arrays(x, ys), -1)
    apart = KDTree(ground.marks).query(places, distance_upper_bound=NEIGHBOUR)[0]
    kinds = np.array([holder.kind for holder in holders])[owners, None, None]
    facts = np.broadcast_arrays(
        (ys < ground.box.top) | (ys > ground.box.bottom) | (rows >= length - PAST),
        np.clip(1 - apart / NEIGHBOUR, 0, 1) * (rows > NEIGHBOUR),
        *(np.exp(-rows / 6), np.where(ground.is_turned, 1, WAYS[:, None] > 0), ground.is_turned),
        *(kinds == "bars", kinds == "line"),
    )
    strips = np.concatenate([*planes, np.stack(facts, -1)], -1, dtype=np.float32).transpose(1, 3, 0, 2)
    fellows = np.equal.outer(owners, owners).astype(np.float32)
    return strips, fellows / fellows.sum(1, keepdims=True)
