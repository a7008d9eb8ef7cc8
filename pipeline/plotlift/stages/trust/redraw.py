"""Each line and marker drawn again at its own size, and compared with the picture cell by cell."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.ranks import median, percentile
from plotlift.model.geometry import Box
from plotlift.stages.trust.drawing import Drawing, Drawn, along
from plotlift.stages.trust.findings import Finding, called, place
from plotlift.stages.trust.ink import CLEAR, Floats, Grid, Ink, hue_distance, size_of
from plotlift.stages.trust.leftovers import STRONG, THIN, error_bars, grown, opened, rim

FRACTION_BITS = 4  # OpenCV draws at sixteenths of a cell
MOST_SAMPLES = 200  # markers, rows or columns that a median is taken over
INKED = 0.4  # of a mark's full strength
OWN_INK = 0.55, 1.5  # of a series' strength; paler is its fringe or its raw trace
OWN_HUE = 0.25  # hue distance
BAND_INK = 0.8  # of a line's strength, within a band
LONGEST_DASH = 4.0  # text heights


@dataclass(frozen=True, eq=False)
class Redraw:
    drawing: Drawing

    @cached_property
    def shapes(self) -> dict[Drawn, Grid]:
        return {drawn: _shape(drawn) for drawn in self.drawing.series}

    @cached_property
    def spare(self) -> tuple[NDArray[np.intp], Floats, Grid]:
        """The ink that the redrawn chart lacks: its cells, their tints, and how much stronger they are."""
        drawing, ink = self.drawing, self.drawing.ink
        excess = np.asarray(cv2.subtract(ink.strength, _backdrop(drawing)), np.uint8)
        found = cv2.findNonZero((excess > CLEAR).view(np.uint8) & self._open)
        cells = np.zeros((0, 2), np.intp) if found is None else found.reshape(-1, 2).astype(np.intp)
        x, y = cells.T
        return cells, ink.tints_at(x, y), excess[y, x]

    @cached_property
    def drawn(self) -> Grid:
        return reduce(np.bitwise_or, self.shapes.values())

    @cached_property
    def strong(self) -> Grid:
        return (self.drawing.ink.strength > STRONG).view(np.uint8)

    @cached_property
    def thick(self) -> Grid:
        return opened(self.strong, *[max(THIN * self.drawing.unit, 4)] * 2)

    @cached_property
    def ticked(self) -> Grid:
        return rim(self.drawing) & ~self.thick

    @cached_property
    def _open(self) -> Grid:
        """Where nothing was drawn."""
        drawing, ink = self.drawing, self.drawing.ink
        free = self.thick.copy()
        free[ink.slices(drawing.area)] = 1
        free &= ~(grown(self.drawn, 3, 3) | drawing.lettered | drawing.noted)
        if any(drawn.series.spread == "bars" for drawn in drawing.series):
            free &= ~grown(error_bars(self.strong, drawing) & ~self.thick, 3, 3)  # with their pale fringe
        return free


def redrawn_series(drawing: Drawing) -> Iterator[Finding]:
    traced = [drawn for drawn in drawing.series if drawn.series.kind in ("line", "points") and not drawn.is_exact]
    if not traced:
        return
    redraw = Redraw(drawing)
    for drawn in traced:
        yield from _spare_ink(drawn, redraw)
        if drawn.is_line:
            yield from _wrong_stroke(drawn, drawing)


def _backdrop(drawing: Drawing) -> Grid:
    """What most of each row or column shows: the frame, grid lines, and shaded spans."""
    strength, (rows, columns) = drawing.ink.strength, drawing.ink.slices(drawing.area)
    every = max(strength.shape) // MOST_SAMPLES + 1
    level = np.sort(strength[:, columns][:, ::every].astype(np.int32))
    upright = np.sort(cv2.transpose(strength[rows][::every]).astype(np.int32))
    by_row, by_column = (
        grown(each[:, each.shape[1] * 11 // 20, None].astype(np.uint8), 1, 3) for each in (level, upright)
    )
    return np.maximum(by_row, by_column.T)


def _shape(drawn: Drawn) -> Grid:
    ink, grid = drawn.ink, drawn.ink.blank()
    if drawn.series.kind not in ("line", "points"):
        drawn.paint(grid)
    elif drawn.is_joined:
        lines = [_fixed(_in_cells(piece, ink)) for piece in drawn.pieces]
        cv2.polylines(grid, lines, False, 1, max(round(drawn.series.style.width / ink.step), 1), shift=FRACTION_BITS)
    if drawn.series.kind == "points":
        centres = _in_cells(drawn.points, ink)
        outline = _marker_outline(centres, drawn)
        for corners in _fixed(centres[:, None] + outline):
            cv2.fillConvexPoly(grid, corners, 1, shift=FRACTION_BITS)
    return grid


def _in_cells(points: Floats, ink: Ink) -> Floats:
    """As OpenCV counts, from the first cell's centre."""
    return np.asarray(np.clip((points - ink.origin) / ink.step - 0.5, 0, np.array(ink.pixels.shape[1::-1]) - 1))


def _fixed(places: Floats) -> NDArray[np.int32]:
    return np.rint(places * 2**FRACTION_BITS).astype(np.int32)


def _marker_outline(centres: Floats, drawn: Drawn) -> Floats:
    """The hull of what most of its markers have in common, around its centre."""
    reach = int(0.75 * drawn.series.style.size / drawn.ink.step + 2)
    picked = centres[:: len(centres) // MOST_SAMPLES + 1].tolist()
    usual = median([cv2.getRectSubPix(drawn.ink.strength, (2 * reach + 1,) * 2, at) for at in picked], axis=0)
    stated = np.abs(drawn.ink.tint(drawn.series.style.colour)).max()  # a darker line may cross a lone marker
    inked = np.argwhere(usual >= INKED * min(usual.max(), max(stated, CLEAR)))[:, ::-1] - reach
    return cv2.convexHull(inked.astype(np.int32)).reshape(-1, 2).astype(float)


def _spare_ink(drawn: Drawn, redraw: Redraw) -> Iterator[Finding]:
    """Ink of a series' colour: a peak that was cut off, a stretch left out, a marker that another half covers."""
    drawing, shape, full = redraw.drawing, redraw.shapes[drawn], np.abs(drawn.tint).max()
    cells, tints, excess = redraw.spare
    if not len(cells):
        return
    x, y = cells.T
    is_own = (excess > OWN_INK[0] * full) & (size_of(tints) < OWN_INK[1] * size_of(drawn.tint))
    is_own &= (hue_distance(tints, drawn.tint) < OWN_HUE) & ((drawing.banded[y, x] == 0) | (excess > BAND_INK * full))
    if np.ptp(drawn.tint) < CLEAR:
        is_own &= redraw.ticked[y, x] == 0
    if not is_own.any():
        return
    cells = cells[is_own]
    is_near = _within(
        shape, cells, (drawing.scene.text_height if drawn.is_line else drawn.series.style.size / 2) / drawn.ink.step
    )
    own = max(int(np.count_nonzero(drawn.ink.strength[shape.view(bool)] > OWN_INK[0] * full)), 1)
    for measure, part in (("ink beside", cells[is_near]), ("ink apart", cells[~is_near])):
        if len(part):
            box = _around(part, drawing)
            text = f"ink {place(box, drawing.area)} has the colour of {called(drawn.series)} but was not read"
            yield Finding(measure, len(part) / own, text, box, drawn.series)


def _within(shape: Grid, cells: NDArray[np.intp], reach: float) -> NDArray[np.bool_]:
    """Which cells lie nearer to a shape than `reach`."""
    margin = int(1.1 * reach) + 1  # OpenCV's distances fall short by up to a twentieth
    is_near = grown(shape, 2 * margin, 2 * margin)[cells[:, 1], cells[:, 0]] > 0
    if is_near.any():
        x, y = cells[is_near].T
        rows, columns = Box(x.min(), y.min(), x.max() + 1, y.max() + 1).grown(margin).slices
        gaps = cv2.distanceTransform(1 - shape[rows, columns], cv2.DIST_L2, 3)
        is_near[is_near] = gaps[y - rows.start, x - columns.start] < reach
    return np.asarray(is_near)


def _around(cells: NDArray[np.intp], drawing: Drawing) -> Box:
    """Most of these cells; a few stray ones would make the box useless."""
    places = drawing.ink.points(cells)
    return Box.around(percentile(places, percent, axis=0) for percent in (5, 95)).grown(drawing.scene.text_height / 2)


def _wrong_stroke(drawn: Drawn, drawing: Drawing) -> Iterator[Finding]:
    """A solid line over gaps has left its stroke, and a dashed one without gaps has followed another line."""
    ink = drawn.ink
    count = int(min(drawn.length / ink.step, 4 * sum(ink.pixels.shape))) + 2
    cells = ink.cells(along(drawn.series, count)[0]).astype(np.intp)
    x, y = cells.T
    is_alone = (drawing.layers[y, x] < 2) & (drawing.lettered[y, x] == 0)
    is_inked = ink.strength[y, x] > INKED * percentile(ink.strength[y, x], 85)
    if drawn.series.style.dash == "solid":
        bad, measure, text = is_alone & ~is_inked, "off stroke", "strays from its stroke"
    else:
        run = LONGEST_DASH * drawing.scene.text_height * count / drawn.length
        bad = opened((is_alone & is_inked).view(np.uint8)[None], run, 1)[0] > 0
        measure, text = "unbroken", "has dashes, but follows an unbroken line"
    if bad.any():
        box = _around(cells[bad], drawing)
        yield Finding(
            measure, bad.mean(), f"{called(drawn.series)} {text} {place(box, drawing.area)}", box, drawn.series
        )
