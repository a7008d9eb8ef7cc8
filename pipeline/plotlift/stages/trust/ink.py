"""Ink measured by plain arithmetic, so that it shares no blind spot with the readers."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from plotlift.arrays.planes import distance_from, held, total
from plotlift.arrays.ranks import median_colour
from plotlift.model.geometry import Box, Colour
from plotlift.model.picture import Pixels

Floats = NDArray[np.float64]
Grid = NDArray[np.uint8]

PIXELS = 100_000, 600_000  # of a plot area: shrinking goes no further than the first, and at least to the second
LEAST_UNIT = 8  # pixels in a text height, after shrinking
CLEAR = 40  # levels from the paper at which ink has a hue that can be told
COMMON = 0.08  # of an area: a colour that covers so much may be its paper
STRENGTH_SLACK = 0.35  # in the logarithm: anti-aliasing changes the strength of a thin stroke this much
FILL_LEVELS = 300  # between two fills, for a distance of 1
STRENGTH_WEIGHT = 0.3  # against the distance between hues


@dataclass(frozen=True, eq=False)
class Ink:
    """A part of the picture, perhaps shrunk. Its own positions are called cells."""

    pixels: Pixels
    origin: tuple[int, int]
    step: int  # pixels in a cell's side
    paper: Floats

    @staticmethod
    def of(pixels: Pixels, area: Box, text_height: float, margin: float = 0.0) -> "Ink":
        rows, columns = area.grown(margin).slices
        step = min(int(text_height / LEAST_UNIT), int((area.area / PIXELS[0]) ** 0.5))
        step = max(step, ceil((area.area / PIXELS[1]) ** 0.5), 1)
        part = pixels[rows, columns]
        whole = cv2.copyMakeBorder(part, 0, -len(part) % step, 0, -part.shape[1] % step, cv2.BORDER_REPLICATE)
        cells = cv2.resize(whole, (whole.shape[1] // step, len(whole) // step), interpolation=cv2.INTER_AREA)
        return Ink(np.asarray(cells, np.uint8), (columns.start, rows.start), step, _paper(pixels, area))

    @cached_property
    def strength(self) -> Grid:
        """How far each cell is from the paper, in its furthest channel."""
        return distance_from(self.pixels, self.paper)

    def blank(self) -> Grid:
        return np.zeros(self.pixels.shape[:2], np.uint8)

    def cells(self, points: ArrayLike) -> NDArray[np.int32]:
        """(x, y) of the cells that hold these places of the picture, or of the nearest ones."""
        cells = np.subtract(np.asarray(points, float), self.origin, order="F") / self.step
        return np.minimum(np.maximum(cells, 0), np.subtract(self.pixels.shape[1::-1], 1)).astype(np.int32, order="C")

    def points(self, cells: ArrayLike) -> Floats:
        return (np.asarray(cells, float) + 0.5) * self.step + self.origin

    def slices(self, box: Box) -> tuple[slice, slice]:
        (x, y), step = self.origin, self.step
        return Box((box.left - x) / step, (box.top - y) / step, (box.right - x) / step, (box.bottom - y) / step).slices

    def tint(self, colour: ArrayLike) -> Floats:
        """A colour as ink: what it takes from the paper. Coverage scales a tint and leaves its direction."""
        return np.asarray(np.subtract(self.paper, colour, order="F"))  # sums over channels are quicker in this order

    def tints_at(self, x: NDArray[np.integer], y: NDArray[np.integer]) -> Floats:
        """Of cells."""
        return self.tint(self.pixels.reshape(-1, 3).take(y * self.pixels.shape[1] + x, axis=0))

    def colour(self, tint: Floats) -> Colour:
        red, green, blue = np.clip(self.paper - tint, 0, 255).astype(int).tolist()
        return red, green, blue

    def tints_near(self, points: Floats, reach: float) -> Floats:
        """The tints in a square around each place: places, cells, channels."""
        rows, columns = self.pixels.shape[:2]
        across, down = _square(max(round(reach / self.step), 1))
        x, y = np.floor((points - self.origin) / self.step).astype(np.intp).T[..., None]
        return self.tints_at(held(x + across, columns), held(y + down, rows))


@lru_cache(maxsize=64)
def _square(radius: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Steps across and down to cells that are spread over a square."""
    offsets = np.linspace(-radius, radius, min(2 * radius + 1, 7)).round().astype(np.intp)
    return np.tile(offsets, len(offsets)), offsets.repeat(len(offsets))


def _paper(pixels: Pixels, area: Box) -> Floats:
    """Of the area's common colours, that nearest the page's: bars may cover more than the paper does."""
    every = max(int((area.area / 3000) ** 0.5), 1)
    samples = pixels[area.slices][::every, ::every].reshape(-1, 3)
    bins = (samples >> 4) @ np.array([256, 16, 1])
    counts = np.bincount(bins)
    common = np.flatnonzero(counts >= min(COMMON * len(bins), counts.max()))
    papers = np.array([median_colour(samples[bins == each]) for each in common])
    beside = pixels[area.slices[0], : max(int(area.left), 1)], pixels[min(int(area.bottom), len(pixels) - 1) :]
    page = median_colour(np.vstack([part[::every, ::every].reshape(-1, 3) for part in beside]))
    return np.asarray(papers[np.abs(papers - page).sum(axis=1).argmin()])


def size_of(tint: Floats) -> Floats:
    return np.asarray(np.sqrt(np.maximum(_dot(tint, tint), 1.0)))


def _dot(one: Floats, other: Floats) -> Floats:
    return np.asarray(one @ other if one.ndim <= 2 and other.ndim == 1 else total(one * other))


def hue_distance(one: Floats, other: Floats) -> Floats:
    """0 for one ink at any coverage; about 0.4 from grey to a muted colour, and 1 from red to blue."""
    return _chord(_dot(one, other) / (size_of(one) * size_of(other)))


def _chord(cosine: Floats) -> Floats:
    return np.asarray(np.sqrt(np.maximum(2 - 2 * cosine, 0)))


def tint_distance(one: Floats, other: Floats) -> Floats:
    first, second = size_of(one), size_of(other)
    paler = np.maximum(np.abs(np.log(first / second)) - STRENGTH_SLACK, 0)
    return np.asarray(_chord(_dot(one, other) / (first * second)) + STRENGTH_WEIGHT * paler)


def fill_distance(one: Floats, other: Floats) -> Floats:
    """Between the mean tints of two fills, which no anti-aliasing thins; about as large as a tint distance."""
    return np.asarray(size_of(one - other) / FILL_LEVELS)


def body_tint(tints: Floats) -> Floats:
    """Of a mark's pixels along the last axis but one: the hue of them all, which JPEG keeps, at their full strength."""
    sizes = size_of(tints)
    mean = (tints * sizes[..., None]).sum(axis=-2)
    return np.asarray(mean * (sizes.max(axis=-1) / size_of(mean))[..., None])
