"""Where lines of text lie, by the PP-OCRv6 detector."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import cos, radians, sin
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from plotlift.model.geometry import Box, Point
from plotlift.model.picture import Pixels
from plotlift.text.networks import DETECTOR, open_network

SEEN_HEIGHT = 8.0  # pixels: the digit height that the detector is shown; time goes with its square
MAX_ZOOM = 1.5
MIN_SEEN_AREA = 130_000  # pixels; so small a picture is cheap, and its smallest text may be far below the usual
MAX_SEEN_AREA = 2_500_000  # pixels; bounds the time
TILE_AREA = 420_000  # pixels; bounds the memory
TILE_OVERLAP = 32  # pixels
GRAIN = 32  # the detector's sides are multiples of this
BORDER = 6  # pixels of paper added; the detector misses text that touches the edge
MIN_CHANCE = 0.2
MIN_MEAN_CHANCE = 0.4  # weaker cores are markers and wiggly lines
UNSHRINK = 1.5  # the detector marks each line's core; this ratio grows it back
LOOSENESS = 0.5  # thicknesses
MIN_SLANT = 5  # degrees; less is noise in the core's outline
MIN_RISE = 0.9  # thicknesses that a slanted line climbs; a superscript tilts the core by less
SLANT_ELONGATION = 1.7  # a stubbier core shows no direction


@dataclass(frozen=True, slots=True)
class Region:
    """A rectangle that lies along a line of text."""

    centre: Point
    length: float
    thickness: float
    angle: float = 0.0  # degrees, anticlockwise

    @staticmethod
    def of(box: Box, angle: float = 0.0) -> Region:
        """The region that fills a box, for text at a multiple of 90 degrees."""
        if angle % 180:
            return Region(box.centre, box.height, box.width, angle)
        return Region(box.centre, box.width, box.height, angle)

    def turned(self, degrees: int) -> Region:
        """The same rectangle, read in a direction a multiple of 90 degrees away."""
        angle = (self.angle + degrees + 180) % 360 - 180
        if degrees % 180:
            return Region(self.centre, self.thickness, self.length, angle)
        return replace(self, angle=angle)

    def loosened(self) -> Region:
        """A region that fits its ink closely, given the margin that the detector leaves."""
        margin = LOOSENESS * self.thickness
        return Region(self.centre, self.length + margin, self.thickness + margin, self.angle)

    def to_picture(self, offsets: ArrayLike) -> NDArray[np.float64]:
        """Places given from the centre, along the line and down from it."""
        c, s = cos(radians(self.angle)), sin(radians(self.angle))
        return np.asarray(np.asarray(offsets, float) @ np.array([[c, -s], [s, c]]) + self.centre)

    @property
    def box(self) -> Box:
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (self.length / 2, self.thickness / 2)
        return Box.around(self.to_picture(corners))


def detect_regions(pixels: Pixels, text_height: float) -> list[Region]:
    rows, columns = pixels.shape[:2]
    area = rows * columns
    zoom = min(max(SEEN_HEIGHT / text_height, (MIN_SEEN_AREA / area) ** 0.5), MAX_ZOOM, (MAX_SEEN_AREA / area) ** 0.5)
    size = max(round(columns * zoom), 1), max(round(rows * zoom), 1)
    seen = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    chances = _text_chances(_on_paper(seen, BORDER, BORDER, BORDER, BORDER))
    outlines, _ = cv2.findContours((chances > MIN_CHANCE).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    stretch = np.array([columns / size[0], rows / size[1]])
    cores = [outline[:, 0] for outline in outlines if _mean_inside(chances, outline) >= MIN_MEAN_CHANCE]
    return [_around(((core + 0.5 - BORDER) * stretch).astype(np.float32), 1 / zoom) for core in cores]


def _on_paper(pixels: NDArray[Any], top: int, bottom: int, left: int, right: int) -> Pixels:
    paper = np.median(pixels[::8, ::8], axis=(0, 1)).tolist()
    return np.asarray(cv2.copyMakeBorder(pixels, top, bottom, left, right, cv2.BORDER_CONSTANT, value=paper))


def _mean_inside(chances: NDArray[np.float32], outline: NDArray[Any]) -> float:
    left, top, width, height = cv2.boundingRect(outline)
    window = chances[top : top + height, left : left + width]
    return float(window[window > MIN_CHANCE].mean())


def _text_chances(pixels: Pixels) -> NDArray[np.float32]:
    """Each pixel's chance of being in a line's core; a large picture is run in overlapping bands."""
    rows, columns = pixels.shape[:2]
    along = int(columns > rows)
    band = max(TILE_AREA // min(rows, columns) // GRAIN * GRAIN, 4 * TILE_OVERLAP)
    chances = np.zeros((rows, columns), np.float32)
    for start in range(0, max(pixels.shape[along] - 2 * TILE_OVERLAP, 1), band - 2 * TILE_OVERLAP):
        window = (slice(None),) * along + (slice(start, start + band),)
        trusted = (slice(None),) * along + (slice(TILE_OVERLAP if start else 0, None),)
        chances[window][trusted] = _run_detector(pixels[window])[trusted]
    return chances


def _run_detector(pixels: Pixels) -> NDArray[np.float32]:
    rows, columns = pixels.shape[:2]
    padded = _on_paper(pixels, 0, -rows % GRAIN, 0, -columns % GRAIN)
    network = open_network(DETECTOR)
    network.setInput(cv2.dnn.blobFromImage(padded, 1 / 127.5, mean=(127.5,) * 3, swapRB=True))
    return np.array(network.forward()[0, 0, :rows, :columns], np.float32)


def _around(core: NDArray[np.float32], pixel: float) -> Region:
    centre, (length, thickness), clockwise = cv2.minAreaRect(core)
    if length < thickness:
        length, thickness, clockwise = thickness, length, clockwise + 90
    angle = (90 - clockwise) % 180 - 90
    slant = min(abs(angle), 90 - abs(angle))
    if (
        slant < MIN_SLANT
        or length < SLANT_ELONGATION * thickness
        or length * sin(radians(slant)) < MIN_RISE * thickness
    ):
        box = Box.around(core)
        centre, length, thickness, angle = box.centre, box.width, box.height, 0.0
    length, thickness = length + pixel, thickness + pixel
    margin = UNSHRINK * length * thickness / (length + thickness)
    return Region((centre[0], centre[1]), length + margin, thickness + margin, angle)
