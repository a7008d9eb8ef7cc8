"""Examples of one size, filled with pieces of figures or with sketches of legends."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.stages.layout.channels import CELL, LEGEND_MAPS, MAPS, SEEN_HEIGHT, TICK_MAPS
from training.layout.figures import Figure
from training.layout.targets import Maps

WIDTH, HEIGHT = 384, 352  # pixels
SMALLEST = 96  # pixels; less room stays blank
INKED = 215  # grey level
TRIES = 12  # places for a sticker
MAX_COVERED = 0.04  # share of its place that has ink
Piece = tuple[Pixels, Maps, Maps]  # with its maps, and where they are known


def filled(draw: Callable[[int, int], Piece]) -> Piece:
    """`draw` gives a piece no wider and no higher than it is told. They are set in columns."""
    pixels = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)
    maps, known = np.zeros((2, len(MAPS), HEIGHT // CELL, WIDTH // CELL), np.float32)
    left = 0
    while WIDTH - left >= SMALLEST:
        top, room = 0, WIDTH - left
        while HEIGHT - top >= SMALLEST:
            piece = draw(room, HEIGHT - top)
            rows, columns = piece[0].shape[:2]
            pixels[top : top + rows, left : left + columns] = piece[0]
            cells = np.s_[:, top // CELL : (top + rows) // CELL, left // CELL : (left + columns) // CELL]
            maps[cells], known[cells] = piece[1:]
            top, room = top + rows, room if top else columns
        left += room
    return pixels, maps, known


def paste(rng: Generator, sticker: Piece, example: Piece) -> None:
    """Onto a nearly empty place, if there is one. So a legend's manner is no clue to the figure around it."""
    (pixels, maps, known), (height, width) = example, sticker[1].shape[1:]
    worded = [MAPS.index(name) for name in LEGEND_MAPS + TICK_MAPS]
    for top, left in rng.integers((HEIGHT // CELL - height, WIDTH // CELL - width), size=(TRIES, 2)).tolist():
        place = pixels[CELL * top : CELL * (top + height), CELL * left : CELL * (left + width)]
        cells = np.s_[top : top + height, left : left + width]
        around = np.s_[max(top - 4, 0) : top + height + 4, max(left - 4, 0) : left + width + 4]
        if (place[::2, ::2, 1] < INKED).mean() < MAX_COVERED and not maps[(worded, *around)].any():
            place[:] = cv2.multiply(place, sticker[0], scale=1 / 255)
            legend = np.s_[: len(LEGEND_MAPS)]
            maps[(legend, *cells)], known[(legend, *cells)] = sticker[1][legend], 1
            return


def cut_piece(rng: Generator, figure: Figure, width: int, height: int) -> Piece:
    """At about the text height that the network knows. A piece often holds a legend."""
    zoom = SEEN_HEIGHT / figure.unit * np.exp(rng.normal(-0.03, 0.17) + rng.normal(0, 0.03, 2))
    size = np.minimum(np.maximum((figure.size * zoom) // CELL * CELL, CELL), (width, height)).astype(int)
    extent = np.minimum(size / zoom, figure.size)
    samples = [box.centre for name, box in figure.targets.painted if name == "sample"]
    start = rng.uniform(-0.2, 1.2, 2) * (figure.size - extent)
    if samples and rng.random() < 0.4:
        start = samples[rng.integers(len(samples))] - extent * rng.uniform(0.1, 0.8, 2)
    kept = np.divide(figure.pixels.shape[1::-1], figure.size)
    first, last = (np.round(kept * (start.clip(0, figure.size - extent) + more)).astype(int) for more in (0, extent))
    part = figure.pixels[first[1] : last[1], first[0] : last[0]]
    part = _worn(rng, part) if figure.is_clean else part
    pixels = cv2.resize(
        part, size.tolist(), interpolation=cv2.INTER_AREA if size[0] < part.shape[1] else cv2.INTER_CUBIC
    )
    if rng.random() < 0.12:  # a frame round a whole figure bounds no plot area
        cv2.rectangle(pixels, (0, 0), (size - 1).tolist(), [int(rng.choice([0, 130, 200]))] * 3)
    maps, known = figure.targets.maps(Box(*first / kept, *last / kept), size)
    _forget_cut_entries(known, first > 0, last < figure.pixels.shape[1::-1])
    return pixels, maps, known


def _forget_cut_entries(known: Maps, is_cut_before: np.ndarray, is_cut_after: np.ndarray) -> None:
    """Beside a cut, a name may have lost its sample, or a label its axis."""
    reach = round(3 * SEEN_HEIGHT / CELL)
    known[:, :, :reach] *= not is_cut_before[0]
    known[:, :, -reach:] *= not is_cut_after[0]
    known[:, : reach // 2] *= not is_cut_before[1]
    known[:, -reach // 2 :] *= not is_cut_after[1]


def _worn(rng: Generator, pixels: Pixels) -> Pixels:
    if rng.random() < 0.1:
        pixels = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if rng.random() < 0.2:
        pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.4, 0.9))
    if rng.random() < 0.4:
        packed = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(50, 95))])[1]
        pixels = cv2.imdecode(packed, cv2.IMREAD_COLOR)
    return pixels
