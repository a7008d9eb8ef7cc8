"""Facets: plot areas of one size, so close together that their rows of labels run into each other."""

from collections.abc import Sequence
from dataclasses import replace

from plotlift.model.geometry import Box
from plotlift.model.outlines import alike, within
from plotlift.stages.axes.areas import Area, area_in
from plotlift.stages.axes.extents import MIN_SIDE, marked_boxes
from plotlift.stages.axes.marked import SURE, clash, lies_along
from plotlift.stages.axes.sheet import OTHER, Sheet, across, along, overlap
from plotlift.stages.axes.spines import Run

# In text heights.
LEVEL = 1.0  # between like sides of two facets
MAX_GAP = 3.5  # between two, with a strip for a title


def with_facets(sheet: Sheet, areas: list[Area], runs: Sequence[Run]) -> list[Area]:
    """They take the place of the areas that hold several, or a strip."""
    unit = sheet.height
    clips = _in_grid(_clips(sheet), unit)
    marked = [box for box in marked_boxes(sheet, SURE) if not any(clash(box, clip) for clip in clips)]
    for box in _in_grid([*clips, *marked], unit):
        if not any(alike(area.box, box, LEVEL * unit) for area in areas):
            facet = area_in(sheet, box, [run for run in runs if lies_along(run, box, unit)])
            kept = (area for area in areas if not clash(area.box, box) or _is_inset(area, box, unit))
            areas = [*kept, replace(facet, hinted=False)]
    return areas


def _is_inset(area: Area, facet: Box, unit: float) -> bool:
    return len(area.runs) == 2 and within(area.box, facet.grown(-unit))


def _clips(sheet: Sheet) -> list[Box]:
    """A vector file cuts its marks to their plot area. Other clips hold one shape, or a panel with its labels."""
    unit = sheet.height
    clips = dict.fromkeys(path.clip for path in sheet.picture.paths if path.clip and path.stroke)
    large = (box for box in clips if min(box.width, box.height) > MIN_SIDE * unit)
    marked = [box for box in large if sheet.maps.over("area", box.grown(-unit / 2), 16, 16).mean() > SURE]
    return [box for box in marked if not any(clash(box, other) and not alike(box, other, unit) for other in marked)]


def _in_grid(boxes: Sequence[Box], unit: float) -> list[Box]:
    def are_neighbours(one: Box, other: Box) -> bool:
        return max(abs(one.width - other.width), abs(one.height - other.height)) < LEVEL * unit and any(
            abs(along(one, way)[0] - along(other, way)[0]) < LEVEL * unit
            and -MAX_GAP * unit < overlap(across(one, way), across(other, way)) < unit
            for way in OTHER
        )

    return [box for box in boxes if any(are_neighbours(box, other) for other in boxes)]
