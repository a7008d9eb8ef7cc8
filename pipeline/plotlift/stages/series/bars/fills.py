"""How a bar or a swatch is filled: its colour, and the grain of its hatching."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.ranks import median_colour
from plotlift.model.geometry import Box, Colour
from plotlift.model.picture import Pixels
from plotlift.stages.series.bars.canvas import to_tones

Fill = NDArray[np.float64]  # three tones, then the grain across, down and along each diagonal

CHROMA_WEIGHT = 1.6  # for telling fills apart, hue counts for more than it does for finding edges
GRAIN_WEIGHT = 0.5
FINEST_GRAIN = 5.0  # levels; less is JPEG noise
SAME_FILL = 14.0  # two parts of one bar that differ by less are one segment


def fill_of(pixels: Pixels, box: Box) -> Fill:
    """Medians over short stretches keep labels and error bars out, and hatching in."""
    part = pixels[box.slices]
    tones = to_tones(part if part.size else pixels[:1, :1]).astype(np.float32)
    grey = np.ascontiguousarray(tones[..., 0])
    neighbours = [
        (grey[:, 1:], grey[:, :-1]),
        (grey[1:], grey[:-1]),
        (grey[1:, 1:], grey[:-1, :-1]),
        (grey[1:, :-1], grey[:-1, 1:]),
    ]
    grain = np.array([_typical(np.abs(one - other))[0] if one.size else 0.0 for one, other in neighbours])
    grain = np.maximum(grain - FINEST_GRAIN, 0)
    colour = _typical(tones) if grain.max() > FINEST_GRAIN else median_colour(tones[:: len(tones) // 40 + 1])
    return np.concatenate([colour * (1, CHROMA_WEIGHT, CHROMA_WEIGHT), GRAIN_WEIGHT * grain])


def swatch_fill(pixels: Pixels, sample: Box) -> Fill:
    return fill_of(pixels, inside(sample, 0.22))


def colour_of(pixels: Pixels, box: Box) -> Colour:
    part = pixels[inside(box, 0.2).slices]
    red, green, blue = median_colour(part if part.size else pixels[:1, :1])
    return int(red), int(green), int(blue)


def inside(box: Box, share: float) -> Box:
    """The whole pixels of a box that are clear of its outline."""
    across, down = (min(share * side + 0.5, 3.5, (side - 1) / 2) for side in (box.width, box.height))
    left, top = round(box.left + across), round(box.top + down)
    return Box(left, top, max(round(box.right - across), left + 1), max(round(box.bottom - down), top + 1))


def distances(some: Sequence[Fill] | NDArray, others: Sequence[Fill] | NDArray) -> NDArray[np.float64]:
    return np.asarray(np.linalg.norm(np.asarray(some)[:, None] - np.asarray(others)[None], axis=2))


def _typical(values: NDArray[np.float32]) -> NDArray[np.float64]:
    """The median of the means of a few tiles."""
    rows, columns = (min(max(side // 9, 1), 5) for side in values.shape[:2])
    height, width = values.shape[0] // rows, values.shape[1] // columns
    tiles = cv2.resize(values[: rows * height, : columns * width], (columns, rows), interpolation=cv2.INTER_AREA)
    return median_colour(tiles.reshape(rows, columns, -1)).astype(float)
