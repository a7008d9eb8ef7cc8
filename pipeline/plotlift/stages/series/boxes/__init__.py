"""Box plots, measured in pixels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from plotlift.model.axes import Axis
from plotlift.model.geometry import Box, Point
from plotlift.model.scene import Scene
from plotlift.model.series import Mark, Plot, Series, Style
from plotlift.stages.series.bars import END_SIGMA
from plotlift.stages.series.bars.canvas import Area
from plotlift.stages.series.bars.fills import colour_of
from plotlift.stages.series.boxes.grouping import sort_boxes
from plotlift.stages.series.boxes.outlines import EDGE, Outline, find_outlines
from plotlift.stages.series.boxes.whiskers import find_whiskers
from plotlift.stages.series.prompted.marks import HIDDEN_SIGMA

ON_MEDIAN = 2.0  # pixels; a marker so near is the median itself
WIDTH_SLACK = 0.15  # of the width
ON_BASE = 0.7  # the share of rectangles that end bare on one line, from which they are bars
LONGEST_TICK = 0.6  # text heights; a tick beneath a bar is no whisker
STANDS_OUT = 0.45  # box plots reach 0.6, and the chance rectangles in crowded charts seldom 0.4
RULED = 0.8  # of the plot area, that a grid line or the frame crosses
WIDEST_MARKER = 2.0  # text heights


@dataclass(frozen=True, slots=True)
class Glyph:
    """A box with its whiskers."""

    box: Outline
    low: float | None
    high: float | None

    @property
    def whiskers(self) -> int:
        return (self.low is not None) + (self.high is not None)

    @property
    def is_whole(self) -> bool:
        return self.box.has_median and self.whiskers > 0

    @property
    def worth(self) -> float:
        box = self.box
        return float(box.width * (box.height + 1) ** 0.5 * (1 + 2 * box.has_median) * (1 + 2 * self.whiskers))


def read_boxes(scene: Scene) -> tuple[Series, ...]:
    """Empty where the plot area holds no box plot."""
    rows = [(area, _best_row(area, scene)) for area in _directions(scene)]
    rows = [(area, row) for area, row in rows if _is_box_plot(row, area) and _is_on_ticks(row, area, scene)]
    if not rows:
        return ()
    area, row = max(rows, key=lambda pair: sum(glyph.worth for glyph in pair[1]))
    extents = [_in_picture(area, glyph.box) for glyph in row]
    series = []
    for name, members in sort_boxes(scene, extents, area.sideways):
        largest = max((extents[index] for index in members), key=lambda box: box.area)
        style = Style(colour_of(scene.picture.pixels, largest), size=median(row[index].box.width for index in members))
        marks = tuple(_mark(area, row[index]) for index in members)
        spread = any(row[index].whiskers for index in members)
        series.append(Series("boxes", marks, style, name, "bars" if spread else "", area.sideways))
    return tuple(series)


def with_boxes(plot: Plot, boxes: Sequence[Series]) -> Plot:
    """Beside its boxes, a box plot has outliers or observations, and what else its legend names."""
    names = {series.name for series in boxes}
    medians = np.array([(mark.x, mark.y) for series in boxes for mark in series.marks])
    others = []
    for series in plot.series:
        if series.kind == "points":
            marks = tuple(
                replace(mark, top=None, bottom=None, left=None, right=None)
                for mark in series.marks
                if np.abs(medians - (mark.x, mark.y)).max(1).min() > ON_MEDIAN
            )
            others += [replace(series, marks=marks, spread="")] * bool(marks)
        elif series.kind == "line" and series.name and series.name not in names:
            others.append(series)
    return replace(plot, series=(*boxes, *others))


def _directions(scene: Scene) -> Iterator[Area]:
    area, across, up = Area.of(scene), scene.panel.across, scene.panel.up
    if across.is_category or not up.is_category:
        yield area
    if up.is_category or not up.scale:
        yield area.turned()


def _axis(area: Area, scene: Scene) -> Axis:
    return scene.panel.up if area.sideways else scene.panel.across


def _best_row(area: Area, scene: Scene) -> list[Glyph]:
    """The worthiest boxes that do not overlap. One that lacks a part must be as wide as the whole ones."""
    outlines = find_outlines(area, _axis(area, scene).is_category)
    if not any(box.has_median for box in outlines):
        return []
    glyphs = sorted((Glyph(box, *find_whiskers(area, box)) for box in outlines), key=lambda glyph: -glyph.worth)
    if not (whole := [glyph for glyph in glyphs if glyph.is_whole]):
        return []
    widths, worths = np.array([(glyph.box.width, glyph.worth) for glyph in whole]).T
    width = widths[((np.abs(widths[:, None] - widths) < WIDTH_SLACK * widths + 1) @ worths).argmax()]
    row: list[Glyph] = []
    for glyph in sorted(glyphs, key=lambda glyph: abs(glyph.box.width - width) > WIDTH_SLACK * width + 1):
        box = glyph.box
        is_usual = abs(box.width - width) <= WIDTH_SLACK * width + 1
        is_other_width = glyph.is_whole and glyph.whiskers == 2 and width / 3 < box.width < 3 * width
        is_free = all(abs(box.middle - other.box.middle) > 0.4 * (box.width + other.box.width) for other in row)
        if (is_usual or is_other_width) and is_free:
            row.append(glyph)
    return _in_slots(sorted(row, key=lambda glyph: glyph.box.middle), area, scene)


def _in_slots(row: list[Glyph], area: Area, scene: Scene) -> list[Glyph]:
    """A bare line is a flat box only where a box may stand: no farther from a tick than the others."""
    ticks = [tick.pixel - area.side for tick in _axis(area, scene).ticks]
    offsets = np.abs(np.subtract.outer([glyph.box.middle for glyph in row], ticks)).min(1, initial=area.tones.shape[1])
    words = [word.box for word in scene.words if len(set(word.text)) > 2]  # OCR takes a small box for a letter or two
    farthest = max((offset for offset, glyph in zip(offsets, row, strict=True) if glyph.whiskers), default=0)
    return [
        glyph
        for offset, glyph in zip(offsets, row, strict=True)
        if (glyph.whiskers or offset < farthest + glyph.box.width / 4)
        and not any(word.grown(2).contains(_in_picture(area, glyph.box).centre) for word in words)
    ]


def _is_box_plot(row: Sequence[Glyph], area: Area) -> bool:
    """Bars stand on one line, and square markers are all of one size."""
    whole = [glyph for glyph in row if glyph.is_whole]
    solid = [glyph for glyph in row if glyph.box.height > 2]
    if not whole or len(whole) < len(solid) / 2:
        return False
    ends = [pair for glyph in solid for pair in ((glyph.box.top, glyph.low), (glyph.box.bottom, glyph.high))]
    bare = np.array([end for end, tip in ends if tip is None or abs(tip - end) < LONGEST_TICK * area.unit])
    if (np.abs(bare[:, None] - bare) < 2).sum(1).max(initial=0) >= ON_BASE * len(solid):
        return False
    is_wide = median(glyph.box.width for glyph in whole) > WIDEST_MARKER * area.unit
    is_varied = np.ptp([glyph.box.height for glyph in whole]) > 1.5
    return bool(is_wide or is_varied) and _stands_out(row, area) > STANDS_OUT


def _is_on_ticks(row: Sequence[Glyph], area: Area, scene: Scene) -> bool:
    """Boxes stand at the ticks, singly or in groups."""
    axis = _axis(area, scene)
    if len(axis.ticks) < 2:
        return True
    ticks, centres = np.array([tick.pixel - area.side for tick in axis.ticks]), [glyph.box.middle for glyph in row]
    offsets = np.subtract.outer(centres, ticks)
    # A category with no tick mark lies only as near as its label is set.
    slack = 2 + median(glyph.box.width for glyph in row) / (3 if axis.is_category else 8)
    nearest = np.abs(offsets).argmin(1)
    groups = [offsets[nearest == tick, tick] for tick in np.unique(nearest)]
    centred = sum(min(abs(group.mean()), np.abs(group).min()) < slack for group in groups)
    return bool(centred >= max(len(ticks) / 2, 2 - axis.is_category))


def _stands_out(row: Sequence[Glyph], area: Area) -> float:
    """The share of the ink that the boxes account for, less the share of their surroundings that is inked."""
    ink = area.strength > 3 * EDGE
    ink[ink.mean(1) > RULED], ink[:, ink.mean(0) > RULED] = False, False
    within, boxes, around = np.zeros((3, *ink.shape), bool)
    for glyph in row:
        box = glyph.box
        body = box.grown(box.stroke / 2 + 1.5)
        within[Box(box.left, glyph.low or box.top, box.right, glyph.high or box.bottom).grown(3).slices] = True
        boxes[body.slices] = around[body.grown(2).slices] = True
    around &= ~boxes
    return float((ink & within).sum() / max(ink.sum(), 1) - (ink & around).sum() / max(around.sum(), 1))


def _place(area: Area, column: float, row: float) -> Point:
    across, along = float(area.side + column), float(area.first + row)
    return (along, across) if area.sideways else (across, along)


def _in_picture(area: Area, box: Outline) -> Box:
    return Box.around([_place(area, box.left, box.top), _place(area, box.right, box.bottom)])


def _mark(area: Area, glyph: Glyph) -> Mark:
    """A box with no whisker on one side has its extreme on its end."""
    box = glyph.box
    first, last = float(area.first + box.top), float(area.first + box.bottom)
    low = first if glyph.low is None else float(area.first + glyph.low)
    high = last if glyph.high is None else float(area.first + glyph.high)
    top, bottom, left, right = (None, None, low, high) if area.sideways else (low, high, None, None)
    return Mark(
        *_place(area, box.middle, box.median),
        END_SIGMA if box.has_median else HIDDEN_SIGMA,
        "seen" if box.has_median else "hidden",
        top=top, bottom=bottom, left=left, right=right, spread_hidden=glyph.whiskers < 2, q1=first, q3=last,
    )  # fmt: skip
