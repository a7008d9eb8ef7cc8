"""Whatever may be a box with its median and whiskers, and what the model that tells real ones is told of each."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import transposed
from plotlift.marks.ticks import tick_pixels, tick_step
from plotlift.model.axes import Axis, Panel
from plotlift.model.geometry import Box, Point
from plotlift.stages.series.bars.canvas import Area
from plotlift.stages.series.boxes.outlines import END, LINE, Median, Outline, edges_down, find_outlines, thin
from plotlift.stages.series.boxes.whiskers import find_whiskers
from plotlift.stages.series.prompted.view import Floats, View, dilated, sampled

SAME = 2.0  # pixels between two lengths or places that were meant to be equal
LEAST_FILL = 0.5, 0.1  # the series network's odds of a box anywhere, on numbers and on categories; this saves time
ACROSS = np.linspace(0.15, 0.85, 5)  # shares of a side, at which the network's maps are read


@dataclass(frozen=True, slots=True, eq=False)
class Glyph:
    """Positions are those of its area, in which values run along the rows."""

    area: Area
    box: Outline
    median: Median
    low: float | None  # the ends of its whiskers
    high: float | None

    @property
    def whiskers(self) -> int:
        return (self.low is not None) + (self.high is not None)

    @property
    def levels(self) -> tuple[float, float, float]:
        return self.box.top, self.median.row, self.box.bottom

    @property
    def extent(self) -> Box:
        """In the picture."""
        return Box.around([self.place(self.box.left, self.box.top), self.place(self.box.right, self.box.bottom)])

    def place(self, column: float, row: float) -> Point:
        across, along = float(self.area.side + column), float(self.area.first + row)
        return (along, across) if self.area.sideways else (across, along)


def find_glyphs(view: View) -> tuple[list[Glyph], NDArray[np.float32]]:
    """With a row of evidence for each."""
    upright, panel = Area.of(view.scene), view.scene.panel
    areas = [upright] * (panel.across.is_category or not panel.up.is_category)
    areas += [upright.turned()] if not panel.across.is_category else []
    glyphs, evidence = [], []
    for area in areas:
        is_category = _axes(area, panel)[0].is_category
        if view.shared["bar"].max() > LEAST_FILL[is_category] and (own := glyphs_in(area, is_category)):
            firsts = [glyph for glyph in own if glyph.median is glyph.box.medians[0]]
            of_boxes = _of_boxes(view, area, firsts).repeat([len(glyph.box.medians) for glyph in firsts], axis=0)
            evidence.append(np.hstack([of_boxes, _of_medians(view, area, own)]))
            glyphs += own
    return glyphs, np.vstack(evidence or [np.zeros(0)]).astype(np.float32)


def glyphs_in(area: Area, is_category: bool) -> list[Glyph]:
    """One for each place where a rectangle's median may lie."""
    boxes = ((box, find_whiskers(area, box)) for box in find_outlines(area, is_category))
    return [Glyph(area, box, median, *ends) for box, ends in boxes for median in box.medians]


def _axes(area: Area, panel: Panel) -> tuple[Axis, Axis]:
    """That of the groups, and that of the values."""
    return (panel.up, panel.across) if area.sideways else (panel.across, panel.up)


def _means(plane: NDArray, boxes: Sequence[tuple[Floats, ...]]) -> list[Floats]:
    """Within rectangles, each given as its left, top, right and bottom for every glyph."""
    sums, found = cv2.integral(plane), []
    for box in boxes:
        left, top, right, bottom = (
            np.rint(side).astype(int).clip(0, plane.shape[1 - i % 2]) for i, side in enumerate(box)
        )
        total = sums[bottom, right] - sums[bottom, left] - sums[top, right] + sums[top, left]
        found.append(total / np.maximum((right - left) * (bottom - top), 1))
    return found


def _drawn(view: View, area: Area, name: str, columns: Floats, rows: Floats) -> Floats:
    """The mean of one of the series network's maps over each row of places."""
    sides = np.broadcast_arrays(columns + area.side, rows + area.first)
    places = np.stack(sides[::-1] if area.sideways else sides, -1)
    odds = view.shared[name] if name == "bar" else dilated(view.shared[name])
    return np.asarray(sampled(odds, view.from_picture(places), 2).mean(1))


def _of_boxes(view: View, area: Area, glyphs: Sequence[Glyph]) -> Floats:
    outlines = [glyph.box for glyph in glyphs]
    left, top, right, bottom, stroke = np.array([(b.left, b.top, b.right, b.bottom, b.stroke) for b in outlines]).T
    low, high = np.array([(glyph.low, glyph.high) for glyph in glyphs], float).T
    width, height, middle, gap = right - left, bottom - top, (left + right) / 2, thin(area)
    groups, values = _axes(area, view.scene.panel)
    step = min(tick_step(groups), area.tones.shape[1])
    off_tick = np.abs(middle[:, None] + area.side - tick_pixels(groups)).min(1, initial=step)
    zero = values.scale.to_pixel(0.0) - area.first if values.scale and values.scale.kind == "linear" else np.inf
    stems = np.isfinite(low) * 1 + np.isfinite(high)
    is_whole = (stems == 2) & [box.medians[0].form == LINE for box in outlines]

    def alike(*measures: Floats) -> NDArray[np.bool_]:
        return np.logical_and.reduce([np.abs(each[:, None] - each) < SAME for each in measures])

    def peers(pairs: NDArray[np.bool_]) -> Floats:
        """The share of the axis that they take up, but for its own place."""
        is_apart = np.abs(middle[:, None] - middle) > width / 2
        return np.asarray((pairs & is_apart) @ (width / np.maximum(alike(left, right) @ np.ones(len(left)), 1)) / step)

    inside = left + gap, top + gap, right - gap, bottom - gap
    around = [
        *((left, at - 2 * gap, right, at - gap) for at in (top, bottom + 3 * gap)),
        *((at - 2 * gap, top, at - gap, bottom) for at in (left, right + 3 * gap)),
    ]
    # Where its sides or its ends run on, it is a part of something else.
    sides_on = [(x - 1, y - 3 * gap, x + 2, y - gap) for x in (left, right) for y in (top, bottom + 4 * gap)]
    ends_on = [(x - 3 * gap, y - 1, x - gap, y + 2) for x in (left, right + 4 * gap) for y in (top, bottom)]
    levels, uprights = edges_down(area.tones), transposed(edges_down(transposed(area.tones)))
    columns, rows = left[:, None] + width[:, None] * ACROSS, top[:, None] + height[:, None] * ACROSS
    words = [word.box for word in view.scene.words if len(set(word.text)) > 2]
    centres = [(y, x) if area.sideways else (x, y) for x, y in zip(middle + area.side, top + area.first, strict=True)]
    facts = [
        *(width / area.unit, height / area.unit, height / width, width / step, height / len(area.tones), stroke, stems),
        *(np.nan_to_num(length / area.unit, nan=-1) for length in (top - low, high - bottom)),
        *(off_tick / step, off_tick / width, np.minimum(np.abs(bottom - zero), len(area.tones) - bottom), is_whole),
        *(peers(alike(width) & each) for each in (True, is_whole, stems > 0, alike(height), alike(bottom))),
        *((alike(left, right) & (np.abs(height[:, None] - height) > SAME) & each).sum(1) for each in (is_whole, True)),
        (alike(middle) & is_whole & (width > width[:, None] + SAME)).sum(1),
        *_means(area.strength, [inside, *around]),
        *_means(levels, [inside, *ends_on]),
        *_means(uprights, [inside, *sides_on]),
        *(_drawn(view, area, "bar", columns, at) for at in (rows, top[:, None] - 2 * gap, bottom[:, None] + 2 * gap)),
        *(_drawn(view, area, "bar", at[:, None], rows) for at in (left - 2 * gap, right + 2 * gap)),
        *(_drawn(view, area, "line", columns, at[:, None]) for at in (top, bottom)),
        _drawn(view, area, "point", middle[:, None], rows[:, 2:3]),
        [any(word.grown(SAME).contains(centre) for word in words) for centre in centres],
        *(groups.is_category, values.is_category, len(groups.ticks), area.sideways, view.shared["bar"].mean()),
    ]
    return np.column_stack(np.broadcast_arrays(*facts))


def _of_medians(view: View, area: Area, glyphs: Sequence[Glyph]) -> Floats:
    left, top, right, bottom = np.array([(g.box.left, g.box.top, g.box.right, g.box.bottom) for g in glyphs]).T
    row, form, ink, thickness = np.array([glyph.median for glyph in glyphs]).T
    rivals = np.array(
        [max((m.ink for m in g.box.medians if m != g.median and m.form != END), default=0) for g in glyphs]
    )
    levels, gap = edges_down(area.tones), thin(area)
    beside = [(x - 4 * gap, row - 1, x - gap, row + 2) for x in (left, right + 5 * gap)]
    whole_row = np.zeros_like(left), row - 1, np.full_like(left, levels.shape[1]), row + 2
    return np.column_stack(
        [
            *(form, ink, thickness, ink / (rivals + 1), np.minimum(row - top, bottom - row)),
            *_means(levels, [(left, row - 1, right, row + 2), whole_row, *beside]),
            _drawn(view, area, "line", left[:, None] + (right - left)[:, None] * ACROSS[1:-1], row[:, None]),
        ]
    )
