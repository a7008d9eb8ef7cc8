"""Peaks of a probability map, placed to a fraction of a pixel."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import map_coordinates
from scipy.spatial import KDTree

from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.ink import Floats, Indices, Ink, snapped
from plotlift.stages.series.pixels.traits import marker_colour_cost
from plotlift.stages.series.prompted.view import peaks

DISC = np.mgrid[-0.5:0.5:11j, -0.5:0.5:11j].reshape(2, -1)  # marker sizes from the centre
RADII = np.hypot(*DISC).astype(np.float32)[:, None]
CORE, RIM = np.exp(-((RADII / 0.2) ** 2)), np.exp(-(((RADII - 0.42) / 0.12) ** 2))  # weights on the disc
STAMP = 1.1 * np.mgrid[-0.5:0.5:9j, -0.5:0.5:9j].reshape(2, -1).T
DUPLICATE = 0.33  # marker sizes
BLOCK_OFFSETS = np.array([(-0.7, -0.7), (0.7, -0.7), (-0.7, 0.7), (0.7, 0.7)])


@dataclass(frozen=True, eq=False)
class Spots:
    """Candidate markers, by increasing x."""

    points: Floats
    strength: Floats
    traits: Floats

    def __len__(self) -> int:
        return len(self.points)

    def only(self, kept: Indices | NDArray[np.bool_]) -> "Spots":
        return Spots(self.points[kept], self.strength[kept], self.traits[kept])

    def followed_by(self, other: "Spots") -> "Spots":
        points, traits = np.vstack([self.points, other.points]), np.vstack([self.traits, other.traits])
        return Spots(points, np.concatenate([self.strength, other.strength]), traits)


def _marker_traits(ink: Ink, points: Floats) -> Floats:
    blocks = (points + BLOCK_OFFSETS[:, None]).reshape(-1, 2)
    traits = ink.traits_at(blocks).reshape(len(BLOCK_OFFSETS), len(points), channels.TRAITS).mean(axis=0)
    sizes, hollow = np.exp(traits[:, channels.MARKER_SIZE]), traits[:, channels.MARKER_HOLLOW]
    colours = ink.colours_at(ink.flat_cells(*(points.T[:, None] + sizes * DISC[..., None])))
    for part, weights in ((channels.MARKER_FACE, (1 - hollow) * CORE + hollow * RIM), (channels.MARKER_EDGE, RIM)):
        traits[:, part] = snapped(traits[:, part], colours, weights)
    return np.asarray(traits)


def find_spots(ink: Ink, floor: float) -> Spots:
    spots = spots_at(ink, *peaks(ink.maps["marker"], floor))
    return spots.only(~_is_duplicate(spots))


def spots_at(ink: Ink, points: Floats, strength: Floats) -> Spots:
    traits = _marker_traits(ink, points)
    return Spots(points, strength, np.hstack([traits, _stamps(ink, points, strength, traits)]))


def _stamps(ink: Ink, points: Floats, strength: Floats, traits: Floats) -> Floats:
    """All at one scale, that of the surest markers, so that a marker's stamp does not hang on its guessed size."""
    if not len(points):
        return np.empty((0, len(STAMP)))
    size = np.exp(np.average(traits[:, channels.MARKER_SIZE], weights=strength**4))
    x, y = (points[:, None] + size * STAMP - 0.5).transpose(2, 0, 1)
    depth = map_coordinates(255 - cv2.cvtColor(ink.pixels, cv2.COLOR_RGB2GRAY), (y, x), float, order=1, mode="nearest")
    low, high = depth.min(axis=1, keepdims=True), depth.max(axis=1, keepdims=True)
    return np.asarray((depth - low) / (high - low + 10))


def _is_duplicate(spots: Spots) -> NDArray[np.bool_]:
    """A large marker may raise a second, weaker peak of its own colour."""
    echo, sizes = np.zeros(len(spots), bool), np.exp(spots.traits[:, channels.MARKER_SIZE])
    first, second = KDTree(spots.points).query_pairs(DUPLICATE * sizes.max(initial=0), output_type="ndarray").T
    weak, strong = np.where(spots.strength[first] < spots.strength[second], (first, second), (second, first))
    close = np.hypot(*(spots.points[weak] - spots.points[strong]).T) < DUPLICATE * sizes[strong]
    echo[weak[close & (marker_colour_cost(spots.traits[weak], spots.traits[strong]) < 1.2)]] = True
    return echo
