"""What the ink network sees in one part of a picture.

The part is resized to the scale at which the network learned. Every position and length in this
folder is in those working pixels, until `Ink.to_picture` maps it back.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from plotlift.arrays.planes import held, least
from plotlift.model.geometry import Box, Colour
from plotlift.model.picture import Pixels
from plotlift.networks import open_network
from plotlift.stages.series.pixels import channels

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]

TILE = 640  # pixels on a side at most, which bounds the network's memory
TILE_MARGIN = 32  # pixels of context around a tile
AROUND = np.array([[-1], [0], [1]])
LINE_TRAITS = channels.LINE_DASH.stop  # the traits of a line come first
SNAP_REACH, OVERSHOOT, GUESS_WEIGHT = 0.2, 0.15, 0.02  # in RGB from 0 to 1; a share of the depth; pixels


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
        return held(points[..., 1], rows), held(points[..., 0], columns)

    def flat_cells(self, x: Floats, y: Floats) -> Indices:
        """The same in a flattened map, from which `take` reads many pixels quickly."""
        rows, columns = self.pixels.shape[:2]
        return held(y, rows) * columns + held(x, columns)

    def shade_at(self, points: Floats) -> NDArray[np.uint8]:
        """The darkest channel at each point, between pixels."""
        places = (points.astype(np.float32) - 0.5).reshape(-1, *points.shape[-2:])
        colours = cv2.remap(self.pixels, places[..., 0], places[..., 1], cv2.INTER_LINEAR)
        return np.asarray(least(colours)).reshape(points.shape[:-1])

    def traits_at(self, points: Floats, count: int = channels.TRAITS) -> Floats:
        """A row of the first `count` traits for each point, with probabilities in place of logits."""
        rows, columns = self.cells(points)
        blocks = rows // 2 * self.raw_traits.shape[2] + columns // 2
        traits = self.raw_traits[:count].reshape(count, -1).take(blocks, axis=1)
        _to_shares(traits[channels.LINE_DASH])
        if count > LINE_TRAITS:
            _to_shares(traits[channels.MARKER_SHAPE])
            traits[channels.MARKER_HOLLOW] = expit(traits[channels.MARKER_HOLLOW])
        return traits.T

    def line_traits_at(self, points: Floats) -> Floats:
        """Those of a line alone."""
        traits, (x, y) = self.traits_at(points, LINE_TRAITS), points.T
        cells = self.flat_cells((x + AROUND)[:, None], y + AROUND).reshape(AROUND.size**2, -1)
        odds = self.maps["line"].take(cells)
        traits[:, channels.LINE_COLOUR] = snapped(traits[:, channels.LINE_COLOUR], self.colours_at(cells), odds)
        return traits

    def colours_at(self, flat_cells: Indices) -> Floats:
        """From 0 to 1, by channel and then by cell."""
        return np.asarray(self.planes.reshape(3, -1).take(flat_cells, axis=1) / np.float32(255))

    @cached_property
    def planes(self) -> NDArray[np.uint8]:
        """The pixels by channel, row and column."""
        return np.array(cv2.split(self.pixels))

    @cached_property
    def near_line(self) -> NDArray[np.float32]:
        """The line map, widened so that a chord which is off by a pixel still finds it."""
        return widened(self.maps["line"])


def marked_cells(mask: NDArray[np.bool_]) -> tuple[Indices, Indices]:
    """Rows and columns, column by column."""
    columns, rows = np.divmod(np.flatnonzero(mask.T), len(mask))
    return rows, columns


def _to_shares(logits: NDArray[np.float32]) -> None:
    """Softmax along the first axis, in place."""
    np.exp(logits - logits.max(axis=0), out=logits)
    logits /= logits.sum(axis=0)


def snapped(guesses: Floats, colours: Floats, weights: Floats) -> Floats:
    """The network knows which colour is meant, and the pixels know it exactly: so average those near its guess.

    `colours` go by channel, pixel and guess.
    """
    darker = guesses - OVERSHOOT * (1 - guesses)  # blends with the paper are never the colour meant
    apart = colours - darker.T[:, None]
    near = weights * np.exp(np.einsum("cpg,cpg->pg", apart, apart) / (-2 * SNAP_REACH**2))
    total = np.einsum("pg,cpg->cg", near, colours) + GUESS_WEIGHT * guesses.T
    return np.asarray(total / (near.sum(axis=0) + GUESS_WEIGHT)).T


def widened(values: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each pixel takes the highest value within one pixel of it."""
    return np.asarray(cv2.dilate(values, np.ones((3, 3), np.uint8)), np.float32)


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
            folded, tile_traits = open_network("ink").run(cv2.dnn.blobFromImage(255 - padded[rows, columns], 1 / 255))
            top, left = (own_rows.start - rows.start) // 2, (own_columns.start - columns.start) // 2
            own = traits[:, own_rows.start // 2 : own_rows.stop // 2, own_columns.start // 2 : own_columns.stop // 2]
            _fill(own, tile_traits[0, :, top:, left:])
            for corner, (down, along) in enumerate(np.ndindex(2, 2)):  # each map comes as its 2 x 2 blocks' corners
                _fill(maps[:, own_rows, own_columns][:, down::2, along::2], folded[0, corner::4, top:, left:])
    return maps, traits


def _fill(target: NDArray[np.float32], source: NDArray[np.float32]) -> None:
    target[:] = source[:, : target.shape[1], : target.shape[2]]
