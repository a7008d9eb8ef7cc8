"""What the picture shows in one plot area, and whose colour it is. Positions are the picture's own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import map_coordinates

from plotlift.model.geometry import Box, Colour
from plotlift.model.scene import Scene
from plotlift.model.series import Series
from plotlift.stages.proposal.scales import Floats
from plotlift.stages.series.prompted.view import View, sampled

Mask = NDArray[np.bool_]

REACH = 0.02  # of the plot area's mean side: how far a stated point may be moved
LEAST_REACH = 2.5  # pixels
WIDEST_MARK = 2.5  # text heights; what is wider is a band or a bar, and so the background of the marks on it
NOISE, HUE_SLACK = 10.0, 0.2  # levels, and a share of the ink's strength, by which a pixel may miss a colour
DARKER, PALER = 0.25, 0.9  # in the logarithm: blur makes a stroke paler than its colour, but never darker
RIVALRY = 1.5  # how much it counts that another series' colour suits a pixel better
INKED = 45.0  # levels from the background at which a pixel surely holds ink
SEEN = 0.3  # share of a series' colour from which a pixel shows it


@dataclass(frozen=True, slots=True)
class Measured:
    """A stated series after snapping."""

    series: Series
    seen: float  # the share of it that shows its own ink
    bare: float  # the share with no ink at all; the rest is covered
    moved: float = 0.0  # how far a good part of a line, or any bar, was moved, in reaches


@dataclass(frozen=True, eq=False)
class AreaInk:
    view: View
    area: Box
    unit: float  # the text height
    covers: tuple[Box, ...]  # legends and labels, which may hide what is under them
    tints: Floats  # what the ink takes from its background, by row, column and channel
    colours: Floats  # the tint of each stated series

    @staticmethod
    def of(scene: Scene, covers: Sequence[Box], colours: Sequence[Colour]) -> "AreaInk":
        view, area = View.of(scene), scene.panel.box
        side = round(WIDEST_MARK * scene.text_height * view.scale) | 1
        smooth = cv2.medianBlur(view.pixels, 3)  # JPEG's bright ringing is no background
        background = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
        tints = np.asarray(background, np.float32) - view.pixels
        paper = np.median(np.asarray(background)[::4, ::4].reshape(-1, 3), axis=0)
        stated = np.reshape([paper - view.on_light(colour) for colour in colours], (-1, 3))
        return AreaInk(view, area, scene.text_height, tuple(covers), tints, stated)

    @property
    def reach(self) -> float:
        return max(REACH * (self.area.width + self.area.height) / 2, LEAST_REACH)

    @property
    def pixel(self) -> float:
        """The side of one of the network's pixels."""
        return 1 / self.view.scale

    def with_colours_at(self, places: Sequence[Floats]) -> "AreaInk":
        """A model names a colour only roughly, so each gives way to the ink like it near its series' places."""
        around = np.mgrid[-2:3, -2:3].reshape(2, -1).T * self.pixel
        colours = self.colours.copy()
        for index, points in enumerate(places):
            near = points[:, None] + around
            shares = self.share(near, index)
            best = near[np.arange(len(near)), shares.argmax(axis=1)][shares.max(axis=1) > SEEN]
            if len(best) > SEEN * len(near):
                colours[index] = np.median(self._sample(self.tints, best), axis=0)
        return replace(self, colours=colours)

    def share(self, points: Floats, index: int) -> Floats:
        """How much of one series' ink each place shows, from 0 to 1."""
        tints, peaks = self._sample(self.tints, points), self._sample(self._peaks, points)[..., None]
        sizes = np.maximum(np.linalg.norm(self.colours, axis=1), NOISE)
        along = tints @ (self.colours / sizes[:, None]).T
        strength = np.linalg.norm(tints, axis=-1, keepdims=True)
        depth = np.log(np.maximum(peaks, 1) / sizes)
        misfits = (strength**2 - np.maximum(along, 0) ** 2) / (NOISE + HUE_SLACK * strength) ** 2
        misfits += (depth / np.where(depth > 0, DARKER, PALER)) ** 2
        own = misfits[..., index]
        likeness = np.exp(-own / 2 - RIVALRY * (own - misfits.min(axis=-1)))
        return np.asarray(np.clip(along[..., index] / sizes[index], 0, 1) * likeness)

    def inked(self, points: Floats, index: int) -> Floats:
        """How surely each place holds ink that is this series' own, or could hide it."""
        full = np.clip(0.6 * np.linalg.norm(self.colours[index]), NOISE, 2 * INKED)
        return np.asarray(np.minimum(self.strength(points) / full, 1))

    def strength(self, points: Floats) -> Floats:
        """Levels from the background."""
        return self._sample(self._strength, points)

    def odds(self, name: str, points: Floats) -> Floats:
        """From one of the network's maps."""
        return sampled(self.view.shared[name], self.view.from_picture(points), 2)

    def is_covered(self, points: Floats) -> Mask:
        covered = np.zeros(len(points), bool)
        for box in self.covers:
            covered |= ((points > (box.left, box.top)) & (points < (box.right, box.bottom))).all(axis=1)
        return covered

    def is_alike(self, one: int, other: int) -> bool:
        gap = np.linalg.norm(self.colours[one] - self.colours[other])
        return bool(gap < NOISE + HUE_SLACK / 2 * np.linalg.norm(self.colours[one]))

    @cached_property
    def _strength(self) -> Floats:
        return np.asarray(np.linalg.norm(self.tints, axis=-1))

    @cached_property
    def _peaks(self) -> Floats:
        """The strength of the stroke that a pixel is part of: the edge of a dark line is no pale line."""
        return np.asarray(cv2.dilate(self._strength, np.ones((3, 3), np.uint8)))

    def _sample(self, image: NDArray[np.floating], points: Floats) -> Floats:
        at = np.moveaxis(self.view.from_picture(points) - 0.5, -1, 0)[::-1]
        planes = [
            map_coordinates(plane, at, order=1, mode="nearest") for plane in np.atleast_3d(image).transpose(2, 0, 1)
        ]
        return np.asarray(np.stack(planes, axis=-1) if image.ndim == 3 else planes[0])
