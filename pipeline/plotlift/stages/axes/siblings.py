"""Plot areas in a grid that leave their numbers to a neighbour."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from plotlift.model.axes import Axis
from plotlift.stages.axes.areas import Area
from plotlift.stages.axes.extents import SAME_EDGE, marked_boxes
from plotlift.stages.axes.runs import WALL_CONTRAST, WALL_LENGTH
from plotlift.stages.axes.sheet import OTHER, Sheet, across, along, box_of
from plotlift.stages.layout.areas import area_chance

LIKELY = 0.5  # the chance of a marked area that a sibling or two axes vouch for
FITTING = 0.62  # and of a box that only its siblings suggest
LEVEL = 1.5  # text heights between the sides of a marked area and its sibling's
REPEATED = 0.7  # share of the labels that are those of the facet before; the rest were misread


def add_siblings(sheet: Sheet, areas: list[Area]) -> list[Area]:
    """Add the plot areas without numbers that lie level with one in their row or column, or fill a gap in a grid."""
    areas, marked = list(areas), marked_boxes(sheet, LIKELY)
    for area in areas:  # grows as it goes, so that a sibling's siblings are found
        for box, direction in product([*marked, *(other.box for other in areas)], OTHER):
            crosswise = across(area.box, direction)
            sibling = box_of(direction, along(box, direction), crosswise)
            inside = sibling.grown(-SAME_EDGE * sheet.height)
            if any(other.box.shared_area(inside) for other in areas):
                continue
            is_level = np.abs(np.subtract(across(box, direction), crosswise)).max() < LEVEL * sheet.height
            if is_level and box in marked or area_chance(sheet.maps, sibling) > FITTING:
                areas.append(Area(sibling, {}))
    return areas


def facets_of(sheet: Sheet, area: Area, axis: Axis) -> list[Area]:
    """The panels that touch in an area: each has the same categories, and an axis line parts it from the next."""
    texts, run = [tick.text for tick in axis.ticks], area.runs.get("y")
    periods = (count for count in range(2, len(texts)) if len(texts) % count == 0)
    count = next((count for count in periods if np.mean(np.equal(texts[count:], texts[:-count])) > REPEATED), 0)
    if not (axis.is_category and run and run.spine and count) or area.hinted or area.second:
        return []
    walls = [area.box.left]
    for before, after in zip(axis.ticks[count - 1 :: count], axis.ticks[count::count], strict=False):
        walls += [
            rule.position
            for rule in sheet.rules["y"]
            if before.pixel < rule.position < after.pixel and rule.contrast > WALL_CONTRAST * run.spine.contrast
            if rule.width and rule.overlap(*along(area.box, "y")) > WALL_LENGTH * area.box.height
        ][:1]
    if len(texts) != count * len(walls):
        return []
    boxes = [replace(area.box, left=left, right=right) for left, right in pairwise([*walls, area.box.right])]
    return [Area(box, {} if i else {"y": run}) for i, box in enumerate(boxes)]
