"""What the ink network sees in one part of a picture.

The part is resized to the scale at which the network learned. Every position and length in this
folder is in those working pixels, until `Ink.to_picture` maps it back.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, softmax

from plotlift.model.geometry import Box, Colour
from plotlift.model.picture import Pixels
from plotlift.network import Network
from plotlift.series.pixels import channels

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]

WEIGHTS = Path(__file__).with_name("ink.onnx")
TILE = 640  # pixels on a side at most, which bounds the network's memory
TILE_MARGIN = 32  # pixels of context around a tile
AROUND = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
SNAP_REACH, OVERSHOOT, GUESS_WEIGHT = 0.2, 0.15, 0.02  # in RGB from 0 to 1; a share of the depth; pixels
DARK_PAPER = 100  # grey level below which a chart is light on dark, and is read as its negative


@dataclass(frozen=True, eq=False)
class Ink:
    pixels: Pixels
    maps: dict[str, NDArray[np.float32]]
    raw_traits: NDArray[np.float32]  # channel, row, column, at half resolution
    origin: Floats
    zoom: Floats  # working pixels for each picture pixel, in x and y
    scale: float  # the same, before the sides were rounded to whole pixels
    negative: bool

    def to_picture(self, points: ArrayLike) -> Floats:
        return np.asarray(points, float) / self.zoom + self.origin

    def from_picture(self, points: ArrayLike) -> Floats:
        return (np.asarray(points, float) - self.origin) * self.zoom

    def box_from_picture(self, box: Box) -> Box:
        return Box.around(self.from_picture([(box.left, box.top), (box.right, box.bottom)]).tolist())

    def colour_in_picture(self, shares: Floats) -> Colour:
        red, green, blue = (round(255 * float(v)) for v in np.clip(1 - shares if self.negative else shares, 0, 1))
        return red, green, blue

    def colour_from_picture(self, colour: Colour) -> Floats:
        shares = np.array(colour) / 255
        return 1 - shares if self.negative else shares

    def cells(self, points: Floats) -> tuple[Indices, Indices]:
        """Row and column of the pixel under each point."""
        rows, columns = self.pixels.shape[:2]
        cell = points.astype(np.intp)
        return np.clip(cell[..., 1], 0, rows - 1), np.clip(cell[..., 0], 0, columns - 1)

    def shade_at(self, points: Floats) -> NDArray[np.uint8]:
        """The darkest channel at each point, between pixels."""
        x, y = points.T.astype(np.float32) - 0.5
        return np.asarray(cv2.remap(self.pixels, x[None], y[None], cv2.INTER_LINEAR)[0].min(axis=1))

    def traits_at(self, points: Floats) -> Floats:
        """A row of traits for each point, with probabilities in place of logits."""
        rows, columns = self.cells(points)
        traits = self.raw_traits[:, rows // 2, columns // 2].T
        if len(traits):
            for choice in (channels.LINE_DASH, channels.MARKER_SHAPE):
                traits[:, choice] = softmax(traits[:, choice], axis=1)
            traits[:, channels.MARKER_HOLLOW] = expit(traits[:, channels.MARKER_HOLLOW])
        return traits

    def line_traits_at(self, points: Floats) -> Floats:
        traits = self.traits_at(points)
        cells = self.cells(points[:, None] + AROUND)
        traits[:, channels.LINE_COLOUR] = self.snapped(traits[:, channels.LINE_COLOUR], cells, self.maps["line"][cells])
        return traits

    def snapped(self, guesses: Floats, cells: tuple[Indices, Indices], weights: Floats) -> Floats:
        """The network knows which colour is meant, and the pixels know it exactly: so average those near its guess."""
        colours = self.pixels[cells].astype(np.float32) / 255
        darker = guesses - OVERSHOOT * (1 - guesses)  # blends with the paper are never the colour meant
        near = weights * np.exp(-((colours - darker[:, None]) ** 2).sum(-1) / (2 * SNAP_REACH**2))
        total = np.einsum("ij,ijk->ik", near, colours) + GUESS_WEIGHT * guesses
        return np.asarray(total / (near.sum(axis=1, keepdims=True) + GUESS_WEIGHT))

    @cached_property
    def near_line(self) -> NDArray[np.float32]:
        """The line map, widened so that a chord which is off by a pixel still finds it."""
        return widened(self.maps["line"])


def widened(values: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each pixel takes the highest value within one pixel of it."""
    return np.asarray(cv2.dilate(values, np.ones((3, 3), np.uint8)), np.float32)


def is_dark(pixels: Pixels, box: Box) -> bool:
    return bool(np.median(pixels[box.slices][::4, ::4]) < DARK_PAPER)


def look_at(pixels: Pixels, box: Box, zoom: float, negative: bool) -> Ink:
    rows, columns = box.slices
    part = 255 - pixels[rows, columns] if negative else pixels[rows, columns]
    size = np.array(part.shape[1::-1])
    width, height = (int(side) for side in np.maximum(np.round(size * zoom), 2))
    if zoom != 1:
        resized = cv2.resize(part, (width, height), interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
        part = np.asarray(resized, np.uint8)
    maps, traits = _run_in_tiles(part)
    named = dict(zip(channels.MAPS, maps, strict=True))
    return Ink(
        part, named, traits, np.array([columns.start, rows.start], float), (width, height) / size, zoom, negative
    )


@cache
def _network() -> Network:
    return Network(WEIGHTS.read_bytes())


def _tiles(length: int) -> list[tuple[slice, slice]]:
    """Stretches along one side: each with its context, and without."""
    count = -(-length // TILE)
    step = -(-length // count // channels.STRIDE) * channels.STRIDE
    return [
        (slice(max(start - TILE_MARGIN, 0), start + step + TILE_MARGIN), slice(start, min(start + step, length)))
        for start in range(0, length, step)
    ]


def _run_in_tiles(pixels: Pixels) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    below, beside = (-side % channels.STRIDE for side in pixels.shape[:2])
    padded = cv2.copyMakeBorder(pixels, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    height, width = padded.shape[:2]
    maps = np.empty((len(channels.MAPS), *pixels.shape[:2]), np.float32)
    traits = np.empty((channels.TRAITS, height // 2, width // 2), np.float32)
    for rows, own_rows in _tiles(height):
        for columns, own_columns in _tiles(width):
            folded, tile_traits = _network().run(cv2.dnn.blobFromImage(255 - padded[rows, columns], 1 / 255))
            top, left = (own_rows.start - rows.start) // 2, (own_columns.start - columns.start) // 2
            own = traits[:, own_rows.start // 2 : own_rows.stop // 2, own_columns.start // 2 : own_columns.stop // 2]
            _fill(own, tile_traits[0, :, top:, left:])
            for corner, (down, along) in enumerate(np.ndindex(2, 2)):  # each map comes as its 2 x 2 blocks' corners
                _fill(maps[:, own_rows, own_columns][:, down::2, along::2], folded[0, corner::4, top:, left:])
    return maps, traits


def _fill(target: NDArray[np.float32], source: NDArray[np.float32]) -> None:
    target[:] = source[:, : target.shape[1], : target.shape[2]]
