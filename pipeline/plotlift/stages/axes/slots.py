"""Where along an axis its labels belong, going by its tick marks and the bars that stand on it."""

from dataclasses import dataclass, replace

import numpy as np

from plotlift.arrays.runs import runs
from plotlift.model.axes import Axis
from plotlift.model.hints import Direction
from plotlift.stages.axes.fit import Floats
from plotlift.stages.axes.marks import marks_on
from plotlift.stages.axes.reread import major_marks
from plotlift.stages.axes.rules import Rule
from plotlift.stages.axes.sheet import Sheet, Span

OFF_CENTRE = 0.6  # text heights between a label's middle and its slot
BAR_FOOT = 0.3, 0.7  # text heights from an axis line at which its bars are looked for
UPRIGHT = 0.9  # share of the ink at the first height that a bar has at the second; a curve has less
MIN_BAR = 0.5  # text heights across a bar; grid lines and stems are thinner
IN_GROUP = 0.42  # of the step between labels: how far a group's outer bar stands from its middle
MOST = 0.8  # share of the bars
BAR_GAP = 0.25  # text heights; bars that are closer are one group


@dataclass(frozen=True, slots=True, eq=False)
class Slots:
    direction: Direction
    extent: Span
    marks: Floats  # outer tick marks, less those at the ends; they lie at the labels or between them
    majors: Floats  # the longest marks on either side, ends included
    bars: Floats  # the middle of each filled bar, or group of bars
    text_height: float

    @property
    def cells(self) -> Floats:
        """Midway between the marks, where spreadsheets put their labels."""
        bounds = np.r_[self.extent[0], self.marks, self.extent[1]]
        return np.asarray((bounds[1:] + bounds[:-1]) / 2)

    def have_bars_at(self, places: Floats) -> bool:
        """Whether bars stand on the axis, each over one of some places and none between two."""
        if min(len(self.bars), len(places)) < 2:
            return False
        misses = _nearest(self.bars, places)
        return bool(np.mean(misses < IN_GROUP * np.diff(places).min()) >= MOST and len(misses) <= 2 * len(places))

    @property
    def layouts(self) -> list[Floats]:
        """Each row of places at which the labels may be centred."""
        return [places for places in (self.marks, self.majors, self.cells, self.bars) if len(places) > 1]


def find_slots(sheet: Sheet, direction: Direction, line: Rule, outward: int, extent: Span) -> Slots:
    marks = marks_on(sheet, direction, line, outward, extent).places
    inner = marks[(marks > extent[0] + 2) & (marks < extent[1] - 2)]
    majors = major_marks(sheet, direction, line, outward, extent)
    return Slots(direction, extent, inner, majors, _bars(sheet, direction, line, outward, extent), sheet.height)


def at_slots(axis: Axis, slots: Slots) -> Axis:
    """Categories moved to the slots, if there is one for each: turned labels are often set a little to one side."""
    pixels = np.array([tick.pixel for tick in axis.ticks])
    if 0 < len(slots.marks) < len(pixels) and _nearest(slots.marks, pixels).max() < OFF_CENTRE / 2 * slots.text_height:
        return axis  # the marks stand at the labels, though data hide some
    options = [places for places in slots.layouts if len(places) == len(pixels)]
    places = min(options, key=lambda places: np.abs(places - pixels).max(), default=None)
    if places is None or not axis.scale or np.abs(places - pixels).max() > np.diff(places).min() / 2:
        return axis
    ticks = tuple(replace(tick, pixel=place) for tick, place in zip(axis.ticks, places.tolist(), strict=True))
    return replace(axis, scale=replace(axis.scale, pixels=tuple(places.tolist())), ticks=ticks)


def _nearest(some: Floats, others: Floats) -> Floats:
    return np.asarray(np.abs(some[:, None] - others).min(axis=1))


def _bars(sheet: Sheet, direction: Direction, line: Rule, outward: int, extent: Span) -> Floats:
    drawn, height = sheet.lengthwise(sheet.drawn, direction), sheet.height
    depths = line.position - outward * (line.width / 2 + np.array(BAR_FOOT) * height)
    start = max(int(extent[0]), 0)
    groups: list[list[int]] = []
    foot, higher = drawn[start : max(int(extent[1]), start), depths.clip(0, drawn.shape[1] - 1).astype(int)].T
    for low, high in runs(foot):
        if high - low < MIN_BAR * height or higher[low:high].mean() < UPRIGHT:
            continue
        if groups and low - groups[-1][1] < BAR_GAP * height:
            groups[-1][1] = high
        else:
            groups.append([low, high])
    return np.array([start + (low + high) / 2 for low, high in groups])


def mismatch(some: Floats, others: Floats, reach: float) -> float:
    """The share of two rows of places that have no partner in the other row."""
    near = np.abs(some[:, None] - others) < reach
    return float(1 - (near.any(axis=1).sum() + near.any(axis=0).sum()) / max(len(some) + len(others), 1))
