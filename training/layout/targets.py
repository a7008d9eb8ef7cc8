"""Where a figure's plot areas, tick labels and legend entries lie, and the maps that the network should answer with."""

from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from plotlift.model.geometry import Box
from plotlift.stages.layout.channels import CELL, CORE, MAPS

Maps = NDArray[np.float32]  # by channel, row and column
EVERYWHERE = Box(-1e6, -1e6, 1e6, 1e6)


@dataclass
class Targets:
    """Boxes in the pixels of one picture, by the map that they are painted on."""

    painted: list[tuple[str, Box]] = field(default_factory=list)
    unknown: list[tuple[tuple[str, ...], Box]] = field(default_factory=list)  # there only the painted is sure

    def add_area(self, box: Box, unit: float) -> None:
        sides = (
            replace(box, right=box.left),
            replace(box, left=box.right),
            replace(box, bottom=box.top),
            replace(box, top=box.bottom),
        )
        self.painted += [("area", box), *(("rim", side.grown(CORE * unit / 2)) for side in sides)]

    def add_entry(self, sample: Box, lines: list[Box], unit: float) -> None:
        """Only the middle and the ends of each line count."""
        half, (x, y) = CORE * unit / 2, sample.centre
        bands = [replace(line, top=line.centre[1] - half, bottom=line.centre[1] + half) for line in lines]
        text = reduce(Box.union, bands)
        core = Box(min(sample.left, x - 0.35 * unit), y - half, max(sample.right, x + 0.35 * unit), y + half)
        way = 1 if text.centre[0] > x else -1
        start, end = (text.left, sample.right) if way > 0 else (text.right, sample.left)
        self.painted += [("sample", core), ("extent", sample.union(core)), *(("name", band) for band in bands)]
        self.painted.append(("link", Box.around([(end, core.top), (start + way * unit / 2, core.bottom)])))
        if len(bands) > 1:
            bridge = (start, bands[0].centre[1]), (start + 2 * way * unit, bands[-1].centre[1])
            self.painted.append(("wrap", Box.around(bridge)))

    def maps(self, window: Box, size: tuple[int, int]) -> tuple[Maps, Maps]:
        """For a part of the picture that is shown at this width and height: the maps, and where they are known."""
        shape = len(MAPS), size[1] // CELL, size[0] // CELL
        maps, known = np.zeros(shape, np.float32), np.ones(shape, np.float32)
        across, down = shape[2] / window.width, shape[1] / window.height

        def in_cells(box: Box) -> Box:
            box = box.moved(-window.left, -window.top)
            return Box(box.left * across, box.top * down, box.right * across, box.bottom * down)

        for name, box in self.painted:
            if box.shared_area(window):
                _paint(maps[MAPS.index(name)], in_cells(box))
        for names, box in self.unknown:
            known[([MAPS.index(name) for name in names], *in_cells(box).slices)] = 0
        return maps, np.maximum(known, maps > 0.5)


def _paint(target: Maps, box: Box) -> None:
    """Each cell takes the share of it that the box covers."""
    rows, columns = box.slices
    down, across = (
        np.minimum(cells + 1, stop) - np.maximum(cells, start)
        for cells, start, stop in (
            (np.arange(len(target))[rows], box.top, box.bottom),
            (np.arange(target.shape[1])[columns], box.left, box.right),
        )
    )
    target[rows, columns] = np.maximum(target[rows, columns], np.outer(down, across))
