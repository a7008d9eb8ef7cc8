"""A legend that lies on filled areas: what it hides is filled in, and reported as hidden."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.model.scene import Scene
from plotlift.model.series import Mark

LEGEND_PAD = 0.8  # text heights


def legend_covers(scene: Scene) -> list[Box]:
    """Where a legend lies on the plot area, with the pale ground around its entries."""
    inside = (legend.box for legend in scene.legends if scene.panel.box.contains(legend.box.centre))
    return [box.grown(LEGEND_PAD * scene.text_height) for box in inside]


def uncovered(pixels: Pixels, covers: Iterable[Box]) -> Pixels:
    """Each half of a box is filled from the column beside it, as fills mostly run on beneath."""
    pixels = pixels.copy()
    for rows, columns in (box.slices for box in covers):
        own = np.arange(pixels.shape[1])[columns]
        sides = [side for side in (columns.start - 1, columns.stop) if 0 <= side < pixels.shape[1]]
        if len(own) and sides:
            pixels[rows, columns] = pixels[rows, np.where(own < own.mean(), sides[0], sides[-1])]
    return pixels


def with_hidden(marks: Iterable[Mark], covers: Sequence[Box]) -> tuple[Mark, ...]:
    return tuple(replace(m, evidence="hidden") if any(box.contains((m.x, m.y)) for box in covers) else m for m in marks)
