"""Where lines of text lie, by the PP-OCRv6 detector."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import cos, radians, sin
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from plotlift.arrays.ranks import median, median_colour
from plotlift.model.geometry import Box, Point
from plotlift.model.picture import Pixels
from plotlift.stages.text.networks import detector

SEEN_HEIGHT = 8.0  # pixels: the digit height that the detector is shown; time goes with its square
MAX_ZOOM = 1.5
MIN_SEEN_AREA = 130_000  # pixels; so small a picture is cheap, and its smallest text may be far below the usual
MAX_SEEN_AREA = 2_500_000  # pixels; bounds the time
TILE_AREA = 320_000  # pixels; bounds the memory
TILE_OVERLAP = 32  # pixels
GRAIN = 32  # the detector's sides are multiples of this
BORDER = 6  # pixels of paper added; the detector misses text that touches the edge
MIN_CHANCE = 0.2
MIN_MEAN_CHANCE = 0.4  # weaker cores are markers and wiggly lines
MIN_FILL = 0.3  # of the rectangle around a core; an emptier one follows a frame or a curve
UNSHRINK = 1.5  # the detector marks each line's core; this ratio grows it back
LOOSENESS = 0.5  # thicknesses
MIN_SLANT = 5  # degrees; less is noise in the core's outline
MIN_RISE = 0.9  # thicknesses that a slanted line climbs; a superscript tilts the core by less
POWER_SLANT = 33  # degrees by which an exponent can tilt a short core
SURE_ELONGATION = 3.2  # of a core that no exponent tilts so far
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

    def point(self, along: float, down: float) -> Point:
        """As `to_picture`, for one place."""
        c, s = cos(radians(self.angle)), sin(radians(self.angle))
        return along * c + down * s + self.centre[0], down * c - along * s + self.centre[1]

    @property
    def box(self) -> Box:
        c, s = abs(cos(radians(self.angle))), abs(sin(radians(self.angle)))
        across, down = (self.length * c + self.thickness * s) / 2, (self.length * s + self.thickness * c) / 2
        x, y = self.centre
        return Box(float(x - across), float(y - down), float(x + across), float(y + down))


def detect_regions(pixels: Pixels, text_height: float) -> list[Region]:
    rows, columns = pixels.shape[:2]
    area = rows * columns
    zoom = min(max(SEEN_HEIGHT / text_height, (MIN_SEEN_AREA / area) ** 0.5), MAX_ZOOM, (MAX_SEEN_AREA / area) ** 0.5)
    size = max(round(columns * zoom), 1), max(round(rows * zoom), 1)
    seen = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    chances = _text_chances(_on_paper(seen, BORDER, BORDER, BORDER, BORDER))
    outlines, _ = cv2.findContours((chances > MIN_CHANCE).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    stretch = np.array([columns / size[0], rows / size[1]])
    cores = [outline[:, 0] for outline in outlines if _is_core(chances, outline)]
    return _regions([((core + 0.5 - BORDER) * stretch).astype(np.float32) for core in cores], 1 / zoom)


def _on_paper(pixels: NDArray[Any], top: int, bottom: int, left: int, right: int) -> Pixels:
    paper = median_colour(pixels[::8, ::8]).tolist()
    return np.asarray(cv2.copyMakeBorder(pixels, top, bottom, left, right, cv2.BORDER_CONSTANT, value=paper))


def _is_core(chances: NDArray[np.float32], outline: NDArray[Any]) -> bool:
    """Whether an outline goes around a strong and compact patch; a hole's runs the other way round."""
    left, top, width, height = cv2.boundingRect(outline)
    window = chances[top : top + height, left : left + width]
    strong = window[window > MIN_CHANCE]
    length, thickness = sorted(cv2.minAreaRect(outline)[1], reverse=True)
    is_hole = cv2.contourArea(outline, oriented=True) > 0
    return bool(not is_hole and strong.mean() >= MIN_MEAN_CHANCE and strong.size > MIN_FILL * length * thickness)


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
    (chances,) = detector().run(cv2.dnn.blobFromImage(padded, 1 / 127.5, mean=(127.5,) * 3, swapRB=True))
    return chances[0, 0, :rows, :columns]


def _regions(cores: list[NDArray[np.float32]], pixel: float) -> list[Region]:
    """A short core shows its direction poorly, so it takes that of the slanted labels in its row."""
    angles = [_slant(core) for core in cores]
    slanted = np.array([(angle, core[:, 1].min()) for angle, core in zip(angles, cores, strict=True) if angle])
    regions = []
    for core, angle in zip(cores, angles, strict=True):
        length, thickness = sorted(cv2.minAreaRect(core)[1], reverse=True)
        if len(slanted) > 2 and (angle or length < SURE_ELONGATION * thickness):
            row = slanted[np.abs(slanted[:, 1] - core[:, 1].min()) < thickness + 2 * pixel, 0]
            if (
                len(row) > 2
                and median(np.abs(row - median(row))) < MIN_SLANT
                and (not angle or abs(angle - median(row)) < 15)
            ):
                angle = float(median(row))
        regions.append(_around(core, angle, pixel))
    return regions


def _slant(core: NDArray[np.float32]) -> float:
    """The direction of a core that is plainly neither level nor plumb; otherwise 0."""
    _, (length, thickness), clockwise = cv2.minAreaRect(core)
    if length < thickness:
        length, thickness, clockwise = thickness, length, clockwise + 90
    angle = (90 - clockwise) % 180 - 90
    slant = min(abs(angle), 90 - abs(angle))
    elongation = SLANT_ELONGATION if abs(angle) > POWER_SLANT else SURE_ELONGATION
    rises = length * sin(radians(slant)) >= MIN_RISE * thickness
    return float(angle) if slant >= MIN_SLANT and length >= elongation * thickness and rises else 0.0


def _around(core: NDArray[np.float32], angle: float, pixel: float) -> Region:
    box = Box.around((Region((0.0, 0.0), 0, 0, -angle).to_picture(core) if angle else core).tolist())
    centre = Region((0.0, 0.0), 0, 0, angle).point(*box.centre)
    length, thickness = box.width + pixel, box.height + pixel
    margin = UNSHRINK * length * thickness / (length + thickness)
    return Region(centre, length + margin, thickness + margin, angle)
