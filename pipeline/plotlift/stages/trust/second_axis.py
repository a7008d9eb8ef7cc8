"""Tick marks on the right of a plot area that do not mirror those on its left belong to a second y axis."""

from collections.abc import Iterator

import numpy as np

from plotlift.arrays.runs import runs
from plotlift.model.geometry import Box
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.stages.trust.findings import CERTAIN, Finding

NEAR, FAR, THICKEST = 0.22, 1.0, 0.35  # text heights: from the frame to a tick's ink and to paper past it; across one
INK, OTHER_HUE = 60, 45  # levels from the paper; and of chroma between two ticks
LEAST_TICKS = 3


def unread_second_axes(picture: Picture, reading: Reading) -> Iterator[Finding]:
    areas, unit = [plot.panel.box for plot in reading.plots], reading.text_height
    for plot in reading.plots:
        area = plot.panel.box
        if len(plot.series) > 1 and areas.count(area) == 1 and not plot.panel.centre:
            left, right = (_ticks(picture, area, edge, way * unit) for edge, way in ((area.left, -1), (area.right, 1)))
            lone = [
                row
                for row, chroma in right
                if not any(abs(row - at) < THICKEST * unit and abs(chroma - own) < OTHER_HUE for at, own in left)
            ]
            if len(left) >= LEAST_TICKS and len(lone) >= max(LEAST_TICKS, len(right) / 2):
                box = Box(area.right, area.top, area.right + unit, area.bottom)
                yield Finding(CERTAIN, 1, "ticks on the right look like a second y axis, which was not read", box)


def _ticks(picture: Picture, area: Box, edge: float, outward: float) -> list[tuple[float, float]]:
    """The row and the chroma of each mark that stands out from an edge."""
    rows = area.grown(abs(outward) * THICKEST).slices[0]
    columns = np.clip(edge + np.array([NEAR, FAR]) * outward, 0, picture.pixels.shape[1] - 1).astype(int)
    near, far = picture.pixels[rows, columns].astype(int).transpose(1, 0, 2)
    marks = runs(np.abs(near - np.median(far, axis=0)).max(axis=1) > INK)
    return [
        ((first + last) / 2, float(np.ptp(near[first:last], axis=1).max()))
        for first, last in marks
        if last - first <= max(THICKEST * abs(outward), 2)
    ]
