"""Error bars and grid lines painted onto a figure, in more styles than the programs of the generator draw."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from training.series.panels import Floats

IN_FRONT = 0.35  # of the grids
PAPER = 170  # the least level of a pixel through which a grid line shows


@dataclass(frozen=True)
class Pen:
    """Lengths are in pixels."""

    width: float
    cap: float  # half its length
    grey: float | None  # None for the colour of each series
    dash: float  # 0 for a solid stem
    clearance: float  # of a marker's radius, that the stem leaves free

    @staticmethod
    def random(rng: Generator) -> "Pen":
        return Pen(
            rng.choice([rng.uniform(0.45, 1.2), rng.uniform(1, 3)]),
            rng.choice([0, rng.uniform(1.5, 5), rng.uniform(3, 14)], p=[0.3, 0.45, 0.25]),
            [None, 0, rng.uniform(40, 150)][rng.choice(3, p=[0.45, 0.4, 0.15])],
            rng.uniform(2, 5) * (rng.random() < 0.1),
            rng.choice([0, 1, rng.uniform(1.3, 2.4)], p=[0.3, 0.58, 0.12]),
        )


def random_reaches(rng: Generator, count: int, usual: float, sides: Floats) -> Floats:
    """By way and mark. `sides` is 1 for each way that has ends, and else NaN."""
    reaches = usual * rng.lognormal(0, rng.choice([0.15, 0.5, 0.9]), count)
    return reaches * rng.lognormal(0, 0.4 * (rng.random() < 0.25), (2, count)) * sides[:, None]


def paint(pixels: Pixels, pen: Pen, points: Floats, reaches: Floats, colour: Floats, radius: float) -> None:
    ink, start = colour if pen.grey is None else np.full(3, pen.grey), pen.clearance * radius
    for way, own in zip((-1, 1), reaches, strict=True):
        for (x, y), reach in zip(points[own > start], own[own > start], strict=True):
            for near in np.arange(start, reach, 1.7 * pen.dash or reach):
                _fill(pixels, x, pen.width / 2, y + way * near, y + way * min(near + (pen.dash or reach), reach), ink)
            _fill(pixels, x, pen.cap, y + way * reach - pen.width / 2, y + way * reach + pen.width / 2, ink)


def rule(rng: Generator, pixels: Pixels, area: Box, places: Floats) -> None:
    """Grid lines: upright ones at these places, and often level ones too. Most lie behind whatever is drawn there."""
    pen, ruled = Pen.random(rng), pixels.copy()
    ink, levels = (
        np.full(3, rng.uniform(0, 200)),
        np.linspace(area.top, area.bottom, rng.choice([0, rng.integers(4, 12)])),
    )
    sides = (ruled, places.round(), area.top, area.bottom), (ruled.swapaxes(0, 1), levels, area.left, area.right)
    for sheet, across, first, last in sides:
        for x in np.unique(across) + rng.uniform(-0.5, 0.5):
            for start in np.arange(first, last, 1.7 * pen.dash or last - first):
                _fill(sheet, x, pen.width / 2, start, min(start + (pen.dash or last), last), ink)
    is_paper = pixels.min(2, keepdims=True) > PAPER
    pixels[:] = ruled if rng.random() < IN_FRONT else np.where(is_paper, np.minimum(pixels, ruled), pixels)


def _fill(pixels: Pixels, x: float, half: float, one: float, other: float, ink: Floats) -> None:
    """A rectangle, with the pixels at its edges covered in part."""
    spans = sorted((one, other)), (x - half, x + half)
    cells = [
        np.arange(max(int(low), 0), min(int(high) + 1, side))
        for (low, high), side in zip(spans, pixels.shape, strict=False)
    ]
    covers = (np.minimum(at + 1, high) - np.maximum(at, low) for at, (low, high) in zip(cells, spans, strict=True))
    part = np.ix_(*cells)
    pixels[part] = pixels[part] + np.outer(*covers).clip(0)[..., None] * (ink - pixels[part])
