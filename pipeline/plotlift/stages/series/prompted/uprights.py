"""Long upright stretches of a line, as in a staircase. The network takes them for axes."""

from dataclasses import replace

import cv2
import numpy as np

from plotlift.arrays.planes import least
from plotlift.model.geometry import Box
from plotlift.stages.series.prompted.view import Drawn, View

SHORTEST, WIDEST, REACH = 60, 9, 3  # pixels
STANDS_OUT = 60  # levels
ON_LINE = 0.5  # probability


def upright_strokes(view: View) -> list[tuple[int, int, int]]:
    """The column, first row and last row of each."""
    ridges = cv2.morphologyEx(least(view.pixels), cv2.MORPH_BLACKHAT, np.ones((1, WIDEST), np.uint8)) > STANDS_OUT
    strokes = cv2.morphologyEx(ridges.view(np.uint8), cv2.MORPH_OPEN, np.ones((SHORTEST + 1, 1), np.uint8))
    _, _, boxes, middles = cv2.connectedComponentsWithStats(strokes)
    return [
        (round(x), top, top + rows - 1) for (_, top, _, rows, _), (x, _) in zip(boxes[1:], middles[1:], strict=True)
    ]


def with_uprights(drawn: Drawn, strokes: list[tuple[int, int, int]]) -> Drawn:
    """With the strokes that its line has at both ends."""
    for x, top, bottom in strokes:
        if all(drawn.line[Box(x, y, x, y).grown(REACH).slices].max() > ON_LINE for y in (top, bottom)):
            line = drawn.line.copy()
            line[top:bottom, x] = line[top:bottom, x].clip(ON_LINE)
            drawn = replace(drawn, line=line)
    return drawn
