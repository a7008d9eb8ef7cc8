"""A plot area as the box network is shown it, stretched and worn at random, with the maps that it should draw."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from plotlift.model.picture import Pixels
from plotlift.stages.series.boxes import maps
from plotlift.stages.series.boxes.maps import CELL, LEVELS, MEAN, MEDIAN, ROWS, stretched
from training.boxes.panels import Panel
from training.series.crops import degraded
from training.series.panels import Floats

COLUMNS = 256
BLUR = 0.65  # rows, of a target
SIDEWAYS_BLUR = 0.07  # of a box's width
CLOSE_UP, SMALLEST = 0.25, 70  # of the plot areas with boxes; and the pixels that a side then has at least
DENSEST = 0.5  # points in a cell; no more than that show
SQUARES = 0.15  # of the plot areas without boxes get square markers with error bars, which look much like them
TURNED = 0.1  # of the plot areas without boxes: a chart's own way is not always known


class Example(NamedTuple):
    pixels: Pixels
    levels: NDArray[np.float32]  # a map for each
    widths: NDArray[np.float32]  # their logarithms, around each median or mean


def draw_example(rng: Generator, panel: Panel) -> Example:
    pixels, area = panel.pixels, panel.area
    corners = np.array([[area.left, area.top], [area.right, area.bottom]])
    if not len(panel.glyphs) and rng.random() < TURNED:
        pixels, corners = pixels.transpose(1, 0, 2), corners[:, ::-1]
    if len(panel.glyphs) and rng.random() < CLOSE_UP:
        corners = _close_up(rng, corners, panel.glyphs)
    size = corners[1] - corners[0]
    corners = corners + rng.uniform(-0.01, 0.08, (2, 2)) * size * [[-1], [1]]
    (left, top), (right, bottom) = corners.clip(0, pixels.shape[1::-1]).astype(int)
    down = ROWS / (bottom - top)
    across = max(down, maps.COLUMNS[0] / (right - left)) * np.exp(rng.normal(0.05, 0.3))
    span = min(right - left, int(COLUMNS / across))
    left += rng.integers(right - left - span + 1)
    columns = min(round(span * across), COLUMNS)
    part = pixels[top:bottom, left : left + span].copy()
    if not len(panel.glyphs) and rng.random() < SQUARES:
        _paint_squares(rng, part)
    part = degraded(rng, part, panel.is_clean)
    shown = np.full((ROWS, COLUMNS, 3), 255, np.uint8)
    shown[:, :columns] = _recoloured(rng, stretched(part, columns))
    glyphs = (panel.glyphs - [left, 0, *[top] * len(LEVELS)]) * [*[columns / span] * 2, *[down] * len(LEVELS)]
    glyphs = glyphs[(glyphs[:, 0] > 0) & (glyphs[:, 0] < columns)]
    points = (panel.points - [left, top]) * [columns / span, down]
    points = points[((points > 0) & (points < (columns, ROWS))).all(1) & bool(len(panel.glyphs))]
    if rng.random() < 0.25:
        shown, glyphs[:, 2:], points[:, 1] = shown[::-1], ROWS - glyphs[:, [6, 5, 4, 3, 2, 7]], ROWS - points[:, 1]
    if rng.random() < 0.5:
        shown, glyphs[:, 0], points[:, 0] = shown[:, ::-1], COLUMNS - glyphs[:, 0], COLUMNS - points[:, 0]
    return Example(np.ascontiguousarray(shown), *_maps(glyphs, points))


def _close_up(rng: Generator, corners: Floats, glyphs: Floats) -> Floats:
    """Around a few neighbours: many published plots have two or three large boxes."""
    near = glyphs[np.argsort(np.abs(glyphs[:, 0] - rng.choice(glyphs[:, 0])))[: rng.integers(2, 5)]]
    reach, rows = near[0, 1] * rng.uniform(0.6, 1.2), near[:, 2:]
    close = np.array([[near[:, 0].min() - reach, np.nanmin(rows)], [near[:, 0].max() + reach, np.nanmax(rows)]])
    close = close + (corners - close) * rng.uniform(0, 0.3, (2, 2))
    return close if (close[1] - close[0]).min() > SMALLEST else corners


def _paint_squares(rng: Generator, pixels: Pixels) -> None:
    """Of one size, or of many as in a forest plot, and often on a bare ground."""
    height, width = pixels.shape[:2]
    if rng.random() < 0.6:
        pixels[:] = np.median(pixels[::8, ::8], axis=(0, 1))
    count, thickness, cap = rng.integers(2, 18), rng.integers(1, 3), rng.choice([0, rng.uniform(0.5, 1.5)])
    half, unevenness = height * rng.uniform(0.008, 0.035), rng.choice([0, 0, 0.3])
    ink, colour = [rng.integers(60)] * 3, rng.integers(220, size=3)
    fill, stroke = ((ink, ink), (colour, ink), (colour, colour))[rng.integers(3)]
    for x in (np.arange(count) + 0.5) * width / count:
        y, side = height * rng.uniform(0.2, 0.8), half * np.exp(rng.normal(0, unevenness))
        ends = y + height * rng.uniform(0.03, 0.25) * rng.uniform(0.7, 1.3, 2) * [-1, 1]
        strokes = [[(x, end) for end in ends], *([(x - cap * side, end), (x + cap * side, end)] for end in ends)]
        corners = np.rint([(x - side, y - side), (x + side, y + side)]).astype(int).tolist()
        cv2.rectangle(pixels, *corners, np.array(fill).tolist(), cv2.FILLED)
        cv2.polylines(pixels, list(np.rint(strokes).astype(np.int32)), False, np.array(stroke).tolist(), thickness)


def _recoloured(rng: Generator, pixels: Pixels) -> Pixels:
    if rng.random() < 0.2:
        return cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    return pixels[..., rng.permutation(3)]


def _bell(count: int, at: float | Floats, sigma: float) -> Floats:
    heights = np.exp(-(((np.arange(count) + 0.5 - at) / sigma) ** 2) / 2)
    return heights / heights.sum(-1, keepdims=True)


def _maps(glyphs: Floats, points: Floats) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    levels = np.zeros((maps.WIDTH, ROWS, COLUMNS // CELL), np.float32)
    density = _bell(ROWS, points[:, 1:], BLUR).T @ _bell(COLUMNS // CELL, points[:, :1] / CELL, BLUR)
    levels[maps.POINT] = density.clip(max=DENSEST)
    widths = np.zeros(levels.shape[1:], np.float32)
    for middle, width, *rows in glyphs:
        across = _bell(COLUMNS // CELL, middle / CELL, max(SIDEWAYS_BLUR * width / CELL, BLUR))
        for level, row in enumerate(rows):
            if 0 < row < ROWS:
                near = slice(max(int(row) - 3, 0), int(row) + 4)
                levels[level, near] += _bell(ROWS, row, BLUR)[near, None] * across
                if level in (MEDIAN, MEAN):
                    widths[near, across > 1e-4] = np.log(max(width, 1))
    return levels, widths
