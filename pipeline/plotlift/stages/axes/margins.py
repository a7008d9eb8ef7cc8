"""The ink beside a plot area, blot by blot. Its layout shows labels that the text stage missed or ran together."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.components import components
from plotlift.arrays.ranks import median
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.model.text import Word
from plotlift.stages.axes.fit import Floats
from plotlift.stages.axes.sheet import Sheet, Span, across, along, box_of, end, overlap
from plotlift.stages.text import Engine, read_alone
from plotlift.stages.text.glyphs import without_fringe

DEPTH = 12.0  # text heights looked at
OVERHANG = 1.5  # text heights past each end of the side
ON_LINE = 2  # pixels that count as the axis line, drawn or not
RULE = 4.0  # text heights; a thin stroke so long is no letter
SPECK = 0.012  # square text heights; a point is larger

Members = NDArray[np.intp]


@dataclass(frozen=True, slots=True, eq=False)
class Margin:
    """Arrays have a row a blot. Depths are in pixels from the side, outward."""

    sheet: Sheet
    direction: Direction
    outward: int
    line: float
    extent: Span
    window: Box
    image: NDArray[np.int32]  # over the window: 1 + the index of each pixel's blot
    edges: Floats  # left, top, right, bottom

    @property
    def spans(self) -> Floats:
        return self.edges[:, [0, 2] if self.direction == "x" else [1, 3]]

    @property
    def depths(self) -> Floats:
        crosswise = self.edges[:, [1, 3] if self.direction == "x" else [0, 2]]
        return (crosswise[:, :: self.outward] - self.line) * self.outward

    def depth_of(self, box: Box) -> Span:
        near, far = ((at - self.line) * self.outward for at in across(box, self.direction)[:: self.outward])
        return near, far

    def box(self, members: Members) -> Box:
        return Box(*self.edges[members, :2].min(axis=0).tolist(), *self.edges[members, 2:].max(axis=0).tolist())

    def mask(self, members: Members) -> NDArray[np.bool_]:
        """Of some blots, over their box."""
        left, top, right, bottom = (self.edges[members] - [self.window.left, self.window.top] * 2).astype(int).T
        return np.isin(self.image[top.min() : bottom.max(), left.min() : right.max()], members + 1)

    def covered_by(self, word: Word) -> NDArray[np.bool_]:
        box, middles = word.box.grown(1), (self.edges[:, :2] + self.edges[:, 2:]) / 2
        return np.asarray(((middles > (box.left, box.top)) & (middles < (box.right, box.bottom))).all(axis=1))

    def words_in(self, words: Sequence[Word]) -> list[Word]:
        return [word for word in words if word.box.shared_area(self.window) > 0]

    def read(self, members: Members, angle: float, engine: Engine) -> Word | None:
        return read_alone(self.sheet.picture, self.box(members), self.mask(members), angle, engine)


def find_margin(sheet: Sheet, box: Box, direction: Direction, outward: int, others: Sequence[Box]) -> Margin | None:
    """As far as the next plot area, without the tick marks. None where there is no room."""
    line, extent = end(across(box, direction), outward), along(box, direction)
    gaps = [
        (end(across(other, direction), -outward) - line) * outward - ON_LINE
        for other in others
        if overlap(along(other, direction), extent) > sheet.height
        and (end(across(other, direction), outward) - line) * outward > sheet.height
    ]
    length, breadth = sheet.lengthwise(sheet.grey, direction).shape
    low, high = np.clip(sorted((line, line + outward * max(min([DEPTH * sheet.height, *gaps]), 0))), 0, breadth).round()
    start, stop = np.clip(np.add(extent, (-OVERHANG * sheet.height, OVERHANG * sheet.height)), 0, length).round()
    if min(high - low, stop - start) < sheet.height:
        return None
    window = box_of(direction, (float(start), float(stop)), (float(low), float(high)))
    grey = sheet.grey[window.slices]
    inked = without_fringe(cv2.subtract(np.full_like(grey, median(grey[::2, ::2])), grey))
    outgoing = sheet.lengthwise(inked, direction)[:, ::outward]
    outgoing[:, :ON_LINE] = True
    outgoing &= ~np.logical_and.accumulate(outgoing, axis=1)
    image, stats, _ = components(inked)
    sizes = np.sort(stats[:, 2:4], axis=1) / sheet.height
    kept = (stats[:, 4] > SPECK * sheet.height**2) & ((sizes[:, 1] < RULE) | (sizes[:, 0] > 0.5))
    kept[0] = False
    corners = stats[kept, :2] + (window.left, window.top)
    edges = np.hstack([corners, corners + stats[kept, 2:4]])
    return Margin(
        sheet,
        direction,
        outward,
        line,
        extent,
        window,
        (np.cumsum(kept) * kept).astype(np.int32).take(image),
        edges,
    )


def chained(spans: Floats, members: Members, gap: float) -> list[Members]:
    """Groups of blots that no wider gap parts, in order."""
    if not len(members):
        return []
    ordered = members[np.argsort(spans[members, 0], kind="stable")]
    gaps = spans[ordered[1:], 0] - np.maximum.accumulate(spans[ordered, 1])[:-1]
    return np.split(ordered, np.flatnonzero(gaps > gap) + 1)
