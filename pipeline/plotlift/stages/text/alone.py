"""Reading ink that another stage has picked out."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.model.geometry import Box
from plotlift.model.picture import Picture
from plotlift.model.text import Word
from plotlift.stages.text.engine import Engine
from plotlift.stages.text.regions import Region
from plotlift.stages.text.strips import cut_strip
from plotlift.stages.text.words import read_strips


def read_box(picture: Picture, box: Box, engine: Engine, angle: float = 0.0) -> Word | None:
    """Read the one line of text that a box fits closely, at a multiple of 90 degrees. None if it holds none."""
    strip = cut_strip(picture.pixels, Region.of(box, angle).loosened())
    if strip is None:
        return None
    ((_, word),) = read_strips([strip], engine)
    return word if word.text else None


def read_alone(picture: Picture, box: Box, mask: NDArray[np.bool_], angle: float, engine: Engine) -> Word | None:
    """Read the ink that a mask over a box marks as one line, at any angle, whatever lies around it."""
    rows, columns = box.slices
    pad = 2 * min(mask.shape) + 2
    around = picture.pixels[box.grown(0.2 * pad).slices].reshape(-1, 3)
    paper = np.median(around[:: len(around) // 500 + 1], axis=0).astype(np.uint8)
    sheet = np.full((mask.shape[0] + 2 * pad, mask.shape[1] + 2 * pad, 3), paper)
    near = cv2.dilate(np.pad(mask, pad).view(np.uint8), np.ones((3, 3), np.uint8))
    y, x = np.nonzero(near)
    height, width = picture.pixels.shape[:2]
    sheet[y, x] = picture.pixels[
        (y - pad + rows.start).clip(0, height - 1), (x - pad + columns.start).clip(0, width - 1)
    ]
    strip = cut_strip(sheet, _region_of(np.column_stack([x, y]).astype(float) + 0.5, angle).loosened())
    if strip is None:
        return None
    ((_, word),) = read_strips([strip], engine)
    return replace(word, box=box, parts=()) if word.text else None


def _region_of(points: NDArray[np.float64], angle: float) -> Region:
    upright = Region((0.0, 0.0), 0, 0, -angle).to_picture(points)
    low, high = upright.min(axis=0), upright.max(axis=0)
    x, y = Region((0.0, 0.0), 0, 0, angle).to_picture((low + high) / 2)
    length, thickness = (high - low).tolist()
    return Region((float(x), float(y)), max(length, thickness), thickness, angle)
