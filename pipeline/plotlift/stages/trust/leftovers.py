"""Finds the ink in a plot area that nothing in the reading explains."""

from dataclasses import dataclass
from functools import cached_property
from math import hypot
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import counts
from plotlift.arrays.ranks import median
from plotlift.model.geometry import Box
from plotlift.stages.trust.drawing import SLACK, Drawing
from plotlift.stages.trust.ink import Floats, Grid, Ink, body_tint

# Levels by which ink differs from what lies around it.
STRONG = 55  # fainter strokes are grid lines, JPEG ringing or raw traces, unless a series is as faint
FAINTEST = 30
BAND = 130  # stronger ink within a band is not the band
FILLED = 45  # a paler patch is shading

# Lengths in text heights.
STROKE = 1.6  # the widest stroke or marker; what is wider is a patch
THIN = 0.4  # the widest tick, error bar or grid line
BRACKET = 0.6  # among bars, so long a level or upright stroke is an error bar, or a bracket that compares them
FRAME = 3.0  # so long a stroke along the edge is the frame, however thick
LEGEND_PAD = 2.5
TICK = 0.7  # how far ticks reach into the plot area
DASH_GAP = 0.7
CAP = 1.0  # the reach of an error bar's cap on each side
RULE = 0.7  # of the plot area's side: so long a level or upright line is a grid line, an axis or a reference
MOST_PIECES = 400  # of one kind; the largest are kept

Shape = Literal["stroke", "spot", "patch"]


@dataclass(frozen=True, eq=False)
class Piece:
    """Connected ink, or a row of dashes."""

    shape: Shape
    cells: NDArray[np.intp]  # (x, y)
    ink: Ink

    @cached_property
    def points(self) -> Floats:
        return self.ink.points(self.cells)

    @cached_property
    def box(self) -> Box:
        return Box.around([self.points.min(axis=0), self.points.max(axis=0)]).grown(self.ink.step / 2)

    @property
    def area(self) -> float:
        return len(self.cells) * self.ink.step**2

    @property
    def span(self) -> float:
        return hypot(self.box.width, self.box.height)

    @cached_property
    def tint(self) -> Floats:
        x, y = self.cells[:: len(self.cells) // 200 + 1].T
        tints = self.ink.tints_at(x, y)
        return np.asarray(median(tints, axis=0)) if self.shape == "patch" else body_tint(tints)


def find_leftovers(drawing: Drawing) -> list[Piece]:
    ink, unit = drawing.ink, drawing.unit
    markers = [drawn.series.style.size / ink.step for drawn in drawing.series if drawn.series.kind == "points"]
    ground = opened(ink.strength, *[max(STROKE * unit, 1.2 * max(markers, default=0))] * 2)
    faintest = min((np.abs(drawn.tint).max() for drawn in drawing.series if not drawn.bars), default=np.inf)
    marks = _grid(ink.strength - ground > int(min(max(0.5 * faintest, FAINTEST), STRONG)))
    free = _free(drawing) & ~(drawing.banded & _grid(ink.strength < BAND))
    patches = opened(_grid(ground > FILLED) & free, unit / 2, unit / 2)
    return _pieces(patches, 1, "patch", ink) + _loose_marks(_without_rules(marks, drawing), free, drawing)


def _loose_marks(marks: Grid, free: Grid, drawing: Drawing) -> list[Piece]:
    """Those on free cells that are no ticks, frames or error bars."""
    unit, edge = drawing.unit, rim(drawing)
    thick = opened(marks, *[max(THIN * unit, 4)] * 2)
    loose = marks & free & (thick | ~edge)
    if cv2.hasNonZero(loose & ~thick):
        loose &= thick | ~(_straight(marks, BRACKET * unit) if drawing.is_bar_chart else error_bars(marks, drawing))
    if cv2.hasNonZero(outer := loose & (edge | _by_legends(drawing))):
        loose &= ~(outer & _straight(marks, FRAME * unit))
    return _strokes_and_spots(loose, thick, drawing)


def _grid(mask: NDArray[np.bool_]) -> Grid:
    return mask.view(np.uint8)


def _kernel(width: float, height: float) -> Grid:
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def opened(grid: Grid, width: float, height: float) -> Grid:
    """What a rectangle of this size fits into."""
    return np.asarray(cv2.morphologyEx(grid, cv2.MORPH_OPEN, _kernel(width, height), borderValue=0), np.uint8)


def grown(grid: Grid, width: float, height: float) -> Grid:
    return np.asarray(cv2.dilate(grid, _kernel(width, height)), np.uint8)


def _free(drawing: Drawing) -> Grid:
    """The cells of the plot area where the reading has nothing."""
    ink = drawing.ink
    free = ink.blank()
    free[ink.slices(drawing.area.grown(-(SLACK + 0.5) * ink.step))] = 1
    return free & _grid((drawing.layers | drawing.lettered | drawing.noted) == 0)


def _without_rules(marks: Grid, drawing: Drawing) -> Grid:
    """Rules may be dashed, and covered in places. Ink that crosses one is kept."""
    gap, inked = DASH_GAP * drawing.unit, _grid(drawing.ink.strength > FAINTEST) | drawing.lettered
    kept = marks
    for axis, side in ((1, drawing.area.width), (0, drawing.area.height)):
        dashes = grown(inked, *_oblong(axis, 1.5 * gap, 1))
        rules = np.expand_dims(_grid(counts(dashes, axis) * drawing.ink.step > RULE * side), axis)
        thick = opened(marks, *_oblong(axis, 1, max(THIN * drawing.unit, 4)))
        kept = kept & ~(grown(rules, 3, 3) & ~thick)
    return kept


def _oblong(axis: int, along: float, across: float) -> tuple[float, float]:
    """Width and height. Axis 0 runs down, and axis 1 to the right."""
    return (along, across) if axis else (across, along)


def error_bars(marks: Grid, drawing: Drawing) -> Grid:
    """Level and upright strokes that start at a marker, whether or not they were measured."""
    ink, unit = drawing.ink, drawing.unit
    anchors = [drawn.points for drawn in drawing.series if not drawn.is_line or drawn.series.spread == "bars"]
    found = ink.blank()
    if not anchors:
        return found
    cells = ink.cells(np.concatenate(anchors))
    inked = _grid(ink.strength > FAINTEST) | _grid(drawing.layers > 0)
    for axis in (0, 1):
        stems = grown(_stems(inked, cells, axis), 3, 3)
        crossbars = opened(marks, *_oblong(axis, 1, max(THIN * unit, 3)))
        found |= stems | grown(crossbars & grown(stems, *_oblong(axis, 3, 2 * CAP * unit)), 3, 3)
    return found


def _stems(inked: Grid, cells: NDArray[np.int32], axis: int) -> Grid:
    """The unbroken ink that runs from these cells along an axis."""
    lanes, width = np.zeros_like(inked), _oblong(axis, 1, 3)
    lanes[cells[:, 1] if axis else (slice(None), cells[:, 0])] = 1
    count, labels = cv2.connectedComponents(grown(lanes, *width) & grown(inked, *width), connectivity=4)
    runs, is_held = np.asarray(labels, np.int32), np.zeros(count, np.uint8)
    is_held[runs[cells[:, 1], cells[:, 0]]] = 1
    is_held[0] = 0
    return is_held.take(runs)


def _straight(marks: Grid, length: float) -> Grid:
    """Level and upright strokes of at least this length."""
    length = max(length, 5)
    return grown(opened(marks, length, 1) | opened(marks, 1, length), 3, 3)


def _by_legends(drawing: Drawing) -> Grid:
    """Where a legend's frame may be, if it was not found."""
    grid = drawing.ink.blank()
    for legend in drawing.scene.legends:
        grid[drawing.ink.slices(legend.box.grown(LEGEND_PAD * drawing.scene.text_height))] = 1
    return grid


def rim(drawing: Drawing) -> Grid:
    """Where ticks may be."""
    grid = drawing.ink.blank() + 1
    grid[drawing.ink.slices(drawing.area.grown(-TICK * drawing.scene.text_height))] = 0
    return grid


def _strokes_and_spots(marks: Grid, thick: Grid, drawing: Drawing) -> list[Piece]:
    """A thick spot on a stroke counts as well: it is a marker on its line or its error bar."""
    ink, gap, longest = drawing.ink, DASH_GAP * drawing.unit, 2 * STROKE * drawing.scene.text_height
    pieces = _pieces(marks, gap, "spot", ink)
    strokes = [Piece("stroke", piece.cells, ink) for piece in pieces if piece.span > longest]
    if not strokes:
        return pieces
    beads = ink.blank()
    for stroke in strokes:
        beads[stroke.cells[:, 1], stroke.cells[:, 0]] = 1
    beads &= thick
    pieces += _pieces(beads, gap, "spot", ink)
    return strokes + [piece for piece in pieces if piece.span <= longest]


def _pieces(grid: Grid, gap: float, shape: Shape, ink: Ink) -> list[Piece]:
    """The ink of `grid`, parted where a square with the side `gap` fits between."""
    if not cv2.hasNonZero(grid):
        return []
    cells = cv2.findNonZero(grid).reshape(-1, 2).astype(np.intp)
    labels = cv2.connectedComponents(grown(grid, gap, gap))[1][cells[:, 1], cells[:, 0]]
    order = np.argsort(labels, kind="stable")
    groups = np.split(cells[order], np.flatnonzero(np.diff(labels[order])) + 1)
    return [Piece(shape, group, ink) for group in sorted(groups, key=len)[-MOST_PIECES:] if len(group) > 3]
