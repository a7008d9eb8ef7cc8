"""The plot areas that the axes suggest, checked against those that the layout network marks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.outlines import within
from plotlift.stages.axes.areas import Area, area_in
from plotlift.stages.axes.extents import closing_rule, marked_boxes
from plotlift.stages.axes.fit import THREE_LABELS
from plotlift.stages.axes.numbers import value_of
from plotlift.stages.axes.sheet import Sheet, across, along
from plotlift.stages.axes.siblings import LIKELY
from plotlift.stages.axes.spines import Run
from plotlift.stages.layout.areas import area_chance

SURE = 0.75  # the chance of a marked area that one row of numbers is enough for
UNLIKELY = 0.3  # and of an area that needs two good axes
SAME = 0.8  # intersection over union
CLASH = 0.3  # share of the smaller of two areas
PART = 0.5  # of an area's size, at most, that an inset has, or the scraps of it that were found


def with_marked_areas(sheet: Sheet, areas: list[Area], runs: Sequence[Run]) -> list[Area]:
    chances = {area: area_chance(sheet.maps, area.box) for area in areas}
    marked = marked_boxes(sheet, 0)
    agreed = {area for area in areas if any(area.box.likeness(box) > SAME for box in marked)}
    kept = [area for area in areas if area in agreed or chances[area] > UNLIKELY or _has_two_scales(area)]
    sure = [box for box in marked if area_chance(sheet.maps, box) > SURE]
    parted: list[Area] = []
    for box in sorted(marked_boxes(sheet, LIKELY), key=lambda box: box not in sure):
        own = [run for run in runs if lies_along(run, box, sheet.height)]
        rivals = [area for area in kept if area in chances and clash(area.box, box)]
        rivals = [area for area in rivals if not (area in agreed and _is_inset(area.box, box))]
        if any(area in agreed or any(is_cut(run, box, sheet.height) for run in area.runs.values()) for area in rivals):
            continue
        new = replace(area_in(sheet, box, own), hinted=False)
        are_scraps = sum(area.box.area for area in rivals) < PART * box.area
        is_better = len(rivals) == 1 and _is_misjudged(sheet, rivals[0].box, box, sure)
        is_rest = any(within(box, area.box.grown(sheet.height)) for area in parted)
        if (own and (box in sure or is_rest) or _has_two_scales(new)) and (are_scraps or is_better):
            kept = [*(area for area in kept if area not in rivals), new]
            parted += rivals
    return [_widened(sheet, area, kept, marked) if area in agreed else area for area in kept]


def _widened(sheet: Sheet, area: Area, areas: Sequence[Area], marked: Sequence[Box]) -> Area:
    """With no line to end it, an area stops at its last number, though bars or points may stand beyond."""
    box = area.box
    rest = replace(box, left=box.right + sheet.height / 2, right=max(marked, key=box.likeness).right)
    if rest.width < sheet.height or closing_rule(sheet, "x", box.right, across(box, "x")) or area.second:
        return area
    is_free = not any(other.box.shared_area(rest) for other in areas)
    has_label = any(
        rest.left < word.box.centre[0] < rest.right and sheet.are_ticks([word], "x") for word in sheet.words
    )
    return replace(area, box=box.union(rest)) if is_free and has_label and sheet.drawn[rest.slices].any() else area


def _is_misjudged(sheet: Sheet, found: Box, marked: Box, sure: Sequence[Box]) -> bool:
    """Whether an area holds several sure ones, or only the marked one, of which it has the wrong extent."""
    if sum(clash(found, box) for box in sure) > 1:
        return True
    is_whole = found.area < marked.area and any(found.likeness(frame) > SAME for frame in sheet.frames)
    return marked in sure and not is_whole and sum(clash(found, box) for box in marked_boxes(sheet, LIKELY)) == 1


def _has_two_scales(area: Area) -> bool:
    return sum(run.score > THREE_LABELS for run in area.runs.values()) == 2


def clash(one: Box, other: Box) -> bool:
    return one.shared_area(other) > CLASH * min(one.area, other.area)


def is_cut(run: Run, box: Box, slack: float) -> bool:
    """Whether an axis runs on past a box. Its labels fit one scale or, past a break, at least keep their order."""
    steps = np.diff([value for word in run.labels if (value := value_of(word.text)) is not None])
    is_ordered = len(steps) > 3 and abs(np.sign(steps).sum()) == len(steps)
    return (is_ordered or run.score > max(len(run.labels) - 1.5, THREE_LABELS)) and not lies_along(run, box, slack)


def _is_inset(one: Box, other: Box) -> bool:
    return min(one.area, other.area) < PART * max(one.area, other.area)


def lies_along(run: Run, box: Box, slack: float) -> bool:
    low, high = along(box, run.direction)
    return low - slack < run.span[0] and run.span[1] < high + slack
