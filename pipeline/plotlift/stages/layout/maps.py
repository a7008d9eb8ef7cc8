"""What the layout network sees in a picture. Its methods take and give positions in the picture."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.ranks import median_colour
from plotlift.model.geometry import Box
from plotlift.model.picture import Picture
from plotlift.networks import open_network
from plotlift.stages.layout import channels

Floats = NDArray[np.float32]

MAX_ZOOM = 1.6
MAX_SEEN_AREA = 1_500_000  # pixels; bounds time and memory
BORDER = 8  # pixels of paper added, as a legend may touch the picture's edge
DARK_PAPER = 100  # grey level below which a chart is light on dark, and is shown as its negative


@dataclass(frozen=True, eq=False)
class LayoutMaps:
    maps: dict[str, Floats]
    origin: tuple[float, float]  # the first cell's top left corner
    cell: tuple[float, float]  # its width and height

    def at(self, name: str, xs: NDArray[np.floating], ys: NDArray[np.floating]) -> Floats:
        """A map's values on a grid of places."""
        columns, rows = np.empty((2, len(ys), len(xs)), np.float32)
        columns[:] = (xs - self.origin[0]) / self.cell[0] - 0.5
        rows.T[:] = (ys - self.origin[1]) / self.cell[1] - 0.5
        return np.asarray(cv2.remap(self.maps[name], columns, rows, cv2.INTER_LINEAR))

    def over(self, name: str, box: Box, columns: int, rows: int) -> Floats:
        """A map's values on a grid that reaches a box's edges."""
        xs, ys = np.arange(columns) * (box.width / (columns - 1)), np.arange(rows) * (box.height / (rows - 1))
        return self.at(name, box.left + xs, box.top + ys)

    def mean(self, name: str, box: Box) -> float:
        return cv2.mean(self.over(name, box, 7, 3))[0]

    def in_middle(self, name: str, box: Box) -> float:
        return self.mean(name, Box.around([box.centre]).grown(min(box.width, box.height) / 3))

    def blots(self, name: str, least: float) -> list[Box]:
        """The boxes of the patches that reach `least`, each cut at half its own peak."""
        values = self.maps[name]
        peaks = cv2.dilate(values, np.ones((3, 7), np.uint8))
        stats = cv2.connectedComponentsWithStats(
            ((values > peaks / 2) & (peaks > least)).view(np.uint8), connectivity=4
        )[2]
        return [self.in_picture(Box(x, y, x + width, y + height)) for x, y, width, height, _ in stats[1:].tolist()]

    def in_picture(self, cells: Box) -> Box:
        (x, y), (across, down) = self.origin, self.cell
        return Box(x + cells.left * across, y + cells.top * down, x + cells.right * across, y + cells.bottom * down)


@lru_cache(maxsize=2)
def maps_of(picture: Picture, text_height: float) -> LayoutMaps:
    """Kept, since several stages ask."""
    pixels = picture.pixels
    height, width = pixels.shape[:2]
    zoom = min(channels.SEEN_HEIGHT / text_height, MAX_ZOOM, (MAX_SEEN_AREA / (height * width)) ** 0.5)
    size = max(round(width * zoom), 1), max(round(height * zoom), 1)
    seen = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    paper = median_colour(seen[::4, ::4])
    beside, below = (BORDER + -(side + 2 * BORDER) % channels.STRIDE for side in size)
    seen = cv2.copyMakeBorder(seen, BORDER, below, BORDER, beside, cv2.BORDER_CONSTANT, value=paper.tolist())
    (answer,) = open_network("layout").run(
        cv2.dnn.blobFromImage(seen if paper.mean() < DARK_PAPER else 255 - seen, 1 / 255)
    )
    across, down = width / size[0], height / size[1]
    return LayoutMaps(
        dict(zip(channels.MAPS, answer[0], strict=True)),
        (-BORDER * across, -BORDER * down),
        (channels.CELL * across, channels.CELL * down),
    )
