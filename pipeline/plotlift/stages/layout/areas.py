"""The plot areas that the layout network marks, to about a text height."""

from dataclasses import replace

import cv2
import numpy as np

from plotlift.arrays.components import components
from plotlift.model.geometry import Box
from plotlift.stages.layout.channels import CELL, CORE, SEEN_HEIGHT
from plotlift.stages.layout.maps import LayoutMaps

UNIT = SEEN_HEIGHT / CELL  # cells in a text height
INSIDE, RIM = 0.5, 0.3  # chances
MIN_SIDE = 2.0  # text heights
PLACES = 32, 7  # along a side and across it, at which the maps are read
FULL = 0.5  # of the longest row or column of an area, that one at its side has


def marked_areas(maps: LayoutMaps) -> list[Box]:
    area, rim = maps.maps["area"], maps.maps["rim"]
    inner = cv2.morphologyEx(((area > INSIDE) & (rim < RIM)).view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    labels, stats, _ = components(inner.astype(bool))
    found = []
    for label, (left, top, width, height, _) in enumerate(stats.tolist()):
        if label and min(width, height) > MIN_SIDE * UNIT:
            own = labels[top : top + height, left : left + width] == label
            (first, last), (start, stop) = (_span(np.count_nonzero(own, axis=axis)) for axis in (0, 1))
            cells = Box(left + first, top + start, left + last, top + stop)
            found.append(maps.in_picture(cells.grown(CORE * UNIT * 0.6)))
    return found


def area_chance(maps: LayoutMaps, box: Box) -> float:
    """How well a box fits the maps: it is marked inside, has a rim near each side, and none across it."""
    reach = UNIT * maps.cell[0]
    sides = (
        replace(box, right=box.left),
        replace(box, left=box.right),
        replace(box, bottom=box.top),
        replace(box, top=box.bottom),
    )
    rims = [
        maps.over("rim", side.grown(reach / 2), *(PLACES if i > 1 else PLACES[::-1])).max(axis=int(i < 2)).mean()
        for i, side in enumerate(sides)
    ]
    inside = maps.over("area", box.grown(-reach / 2), PLACES[0], PLACES[0])
    return float(inside.mean() * np.sqrt(np.mean(rims)))


def _span(counts: np.ndarray) -> tuple[int, int]:
    full = np.flatnonzero(counts > FULL * np.median(counts))
    return int(full[0]), int(full[-1]) + 1
