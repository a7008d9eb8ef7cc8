"""Prompts, as lists of the cells that show a series, and the strip in which a legend's samples are shown."""

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.stages.series.prompted.channels import PROMPT_CELLS, SAMPLE_PATCH

Cells = NDArray[np.int64]  # each is row * columns + column

AROUND = np.array(list(np.ndindex(3, 3))) - 1
PLACES = PROMPT_CELLS // len(AROUND)  # the most that one prompt holds


def cells_at(places: NDArray[np.floating], shape: tuple[int, ...]) -> Cells:
    """Around places in a picture of this shape. Of many places, a few are taken at even steps."""
    chosen = places[np.linspace(0, len(places), PLACES, endpoint=False).astype(int)]
    columns, rows = (chosen[:, None] // 2 + AROUND).astype(np.int64).reshape(-1, 2).T
    return np.ravel_multi_index((rows, columns), (shape[0] // 2, shape[1] // 2), mode="clip")


def cut_sample(pixels: Pixels, sample: Box, zoom: float) -> tuple[Pixels, Box]:
    """A patch at the working scale with the sample in its middle, and the sample's box in that patch."""
    across, down = SAMPLE_PATCH
    size = max(round(across / zoom), 1), max(round(down / zoom), 1)
    left, top = (round(middle - side / 2) for middle, side in zip(sample.centre, size, strict=True))
    patch = cv2.getRectSubPix(pixels, size, (left + (size[0] - 1) / 2, top + (size[1] - 1) / 2))
    width, height = min(sample.width * zoom, across - 4), min(sample.height * zoom, down - 4)
    box = Box(across - width, down - height, across + width, down + height)
    return resized(patch, SAMPLE_PATCH), Box(box.left / 2, box.top / 2, box.right / 2, box.bottom / 2).grown(1)


def lay_samples(canvas: Pixels, top: int, samples: list[tuple[Pixels, Box]]) -> list[Box]:
    """Paints patches in rows from `top` down, and gives the place of each sample."""
    across, down = SAMPLE_PATCH
    places = []
    for index, (patch, box) in enumerate(samples):
        row, column = divmod(index, canvas.shape[1] // across)
        y, x = top + row * down, column * across
        canvas[y : y + down, x : x + across] = patch
        places.append(box.moved(x, y))
    return places


def cells_in(box: Box, shape: tuple[int, ...]) -> Cells:
    rows = np.arange(box.top // 2, box.bottom / 2, dtype=np.int64)
    columns = np.arange(box.left // 2, box.right / 2, dtype=np.int64)
    cells = (rows[:, None] * (shape[1] // 2) + columns).ravel()
    return np.asarray(cells[np.linspace(0, len(cells), PROMPT_CELLS, endpoint=False).astype(int)])


def resized(pixels: cv2.typing.MatLike, size: tuple[int, int]) -> Pixels:
    method = cv2.INTER_AREA if size[0] < pixels.shape[1] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, size, interpolation=method), np.uint8)
