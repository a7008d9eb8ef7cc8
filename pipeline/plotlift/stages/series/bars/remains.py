"""What is left in the plot area once its bars are accounted for."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np

from plotlift.arrays.components import components
from plotlift.arrays.runs import row_runs
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.scene import Scene
from plotlift.model.series import Annotation
from plotlift.stages.series.bars.canvas import FAINTEST, OUTLINE, Area, first_gaps
from plotlift.stages.series.bars.pieces import Piece

BROAD = 0.6  # bar widths; filled ink this wide could be a bar
THICK = 0.45  # text heights; and this long
WHOLE = 0.85  # bar widths; a shorter line is the cap of an error bar, or lies between two bars
WIDE = 3.0  # text heights; so long a line is neither, however wide the bars seem
SLICED = 0.45  # share of bars that touch one of their own length, from which they are slices of a pattern
FRINGE = 2  # pixels
BRACKET_END = 0.35  # bar widths between a bracket's end and the middle of the bar under it


def unexplained(scene: Scene, area: Area, bars: Sequence[Piece]) -> Iterator[Doubt]:
    """Doubts about shapes that no bar covers, and bars that end under a legend or at the frame."""
    ink = (area.strength > 3 * FAINTEST).astype(np.uint8)
    for box in (*(bar.box for bar in bars), *(word.box for word in scene.words)):
        box = box.grown(FRINGE)
        ink[box.slices_from(area.side, area.first)] = 0
    size = int(max(BROAD * min(bar.bar.shape.width for bar in bars), THICK * area.unit)), int(THICK * area.unit) + 2
    kernel = np.ones(size if bars[0].bar.canvas.sideways else size[::-1], np.uint8)
    rows, columns, _ = row_runs(cv2.erode(ink, kernel, borderType=cv2.BORDER_CONSTANT, borderValue=(0,)))
    if len(rows):
        place = Box.around([(columns[0] + area.side, rows[0] + area.first)])
        yield Doubt("a filled shape here was not read as a bar", place.grown(area.unit))
    for box in _unread_outlines(scene, bars)[:1]:
        yield Doubt("an outlined shape here was not read as a bar", box)
    if sum(_are_twins(*pair) for pair in pairwise(bars)) > max(SLICED * len(bars), 2):
        yield Doubt("bars of one length stand side by side, and may be one patterned bar", bars[0].box)
    for bar in bars:
        end = bar.bar.canvas.to_picture((bar.bar.shape.left + bar.bar.shape.right) / 2, bar.end)
        if any(legend.box.distance_to(end) <= 1 for legend in scene.legends):
            yield Doubt("this bar may go on under the legend", bar.box)


def _are_twins(first: Piece, second: Piece) -> bool:
    touch = abs(second.bar.shape.left - first.bar.shape.right) <= first.bar.canvas.thin
    return touch and abs(first.end - second.end) < 1.5


def _unread_outlines(scene: Scene, bars: Sequence[Piece]) -> list[Box]:
    """Level lines whose two ends stand on the baseline: those of bars that were missed or cut short."""
    longest = max(bars, key=lambda bar: bar.end).bar
    canvas, shortest = longest.canvas, min(WHOLE * longest.shape.width, WIDE * longest.canvas.unit)
    dark = (canvas.strength > OUTLINE).view(np.uint8)
    tops = canvas.foot + first_gaps(cv2.dilate(dark, np.ones((3, 2 * canvas.thin + 1), np.uint8))[canvas.foot :])
    level = dark.copy()
    ticks = [tick.pixel for tick in (scene.panel.across if canvas.sideways else scene.panel.up).ticks]
    for row in (0, canvas.reach, *(round(canvas.step * (tick - canvas.origin)) for tick in ticks)):
        level[max(row - canvas.thin, 0) : max(row + canvas.thin, 0)] = 0  # the frame, and grid lines
    level[canvas.ruled] = 0
    for bar in bars:
        if bar.bar.canvas is canvas:
            level[: round(bar.end) + canvas.thin, bar.bar.shape.left : bar.bar.shape.right] = 0
    lines = cv2.morphologyEx(level, cv2.MORPH_OPEN, np.ones((1, int(shortest) | 1), np.uint8), borderValue=0)
    return [
        Box.around([canvas.to_picture(left, 0), canvas.to_picture(left + length, top)])
        for left, top, length, _, _ in components(lines).stats[1:].tolist()
        if min(tops[left], tops[left + length - 1]) >= top
    ]


def find_brackets(bars: Sequence[Piece]) -> list[Annotation]:
    """Level lines that run from above the middle of one bar to above that of another."""
    canvas = max(bars, key=lambda bar: bar.end).bar.canvas
    own = [bar for bar in bars if bar.bar.canvas is canvas]
    middles = np.array([bar.bar.centre - canvas.side for bar in own])
    ends = np.array([bar.end for bar in own])
    width = own[0].bar.shape.width
    ink = ((canvas.strength > 8 * FAINTEST) & ~canvas.ruled[:, None]).astype(np.uint8)
    level = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, int(0.8 * width + canvas.unit / 2) | 1), np.uint8))
    brackets = []
    for left, top, length, thickness, _ in components(level).stats[1:].tolist():
        first, last = (int(np.abs(middles - x).argmin()) for x in (left, left + length))
        off = max(abs(middles[first] - left), abs(middles[last] - left - length))
        if (
            first < last
            and off < BRACKET_END * width + 1
            and thickness < THICK * canvas.unit
            and top > ends[first : last + 1].max()
        ):
            start, end = (canvas.to_picture(x, top + thickness / 2) for x in (left, left + length))
            brackets.append(Annotation("bracket", "", start, end))
    return brackets
