"""Facets: plot areas of one size, so close together that their rows of labels run into each other."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.model.outlines import alike, within
from plotlift.stages.axes.areas import Area, area_in
from plotlift.stages.axes.extents import MIN_SIDE, SAME_EDGE, marked_boxes
from plotlift.stages.axes.labels import place
from plotlift.stages.axes.marked import SURE, clash, is_cut, lies_along
from plotlift.stages.axes.sheet import OTHER, OUTWARD, Sheet, across, along, box_of, distance, middle, overlap
from plotlift.stages.axes.spines import Run

# In text heights.
LEVEL = 1.0  # between like sides of two facets
MAX_GAP = 3.5  # between two, with a strip for a title


def with_facets(sheet: Sheet, areas: list[Area], runs: Sequence[Run]) -> list[Area]:
    """They take the place of the areas that hold several, or a strip."""
    unit, areas = sheet.height, _rejoined(areas, sheet.height)
    clips = _in_grid(_clips(sheet), unit)
    marked = [box for box in marked_boxes(sheet, SURE) if not any(clash(box, clip) for clip in clips)]
    marked = [box for box in marked if not any(_is_quadrant(box, area, unit) for area in areas)]
    for box in _in_grid([*clips, *marked], unit):
        if not any(alike(area.box, box, LEVEL * unit) for area in areas):
            kept = (area for area in areas if not clash(area.box, box) or _is_inset(area, box, unit))
            areas = [*kept, _facet(sheet, box, runs)]
    for way in OTHER:
        areas = [part for area in areas for part in _at_repeats(sheet, area, way) or [area]]
    for way in OTHER:
        areas = [part for area in areas for part in _like_neighbours(sheet, area, way, areas) or [area]]
    return areas


def _rejoined(areas: Sequence[Area], unit: float) -> list[Area]:
    """Facets that touch are of one width. The side of a tall bar, or a rule, parts other categories only by chance."""
    joined: list[Area] = []
    for area in sorted(areas, key=lambda area: area.box.left):
        box = area.box
        before = (each for each in joined if abs(each.box.right - box.left) < SAME_EDGE * unit and not area.runs)
        host = next((each for each in before if abs(each.box.bottom - box.bottom) < LEVEL * unit), None)
        if host and "x" not in host.runs and abs(host.box.width - box.width) > LEVEL * unit:
            joined[joined.index(host)] = replace(host, box=replace(host.box, right=box.right))
        else:
            joined.append(area)
    return joined


def _facet(sheet: Sheet, box: Box, runs: Iterable[Run]) -> Area:
    return replace(area_in(sheet, box, [run for run in runs if lies_along(run, box, sheet.height)]), hinted=False)


def _at_repeats(sheet: Sheet, area: Area, way: Direction) -> list[Area]:
    """A scale that starts again along one side. Under one line, the numbers are those of nested groups."""
    run, (start, stop) = area.runs.get(way), along(area.box, way)
    if not run or OTHER[way] not in area.runs or way == "x" and run.spine and run.spine.length > SURE * (stop - start):
        return []
    line = across(run.box, way)
    beside = (word for word in sheet.words if start - sheet.height < place(word, way) < stop + sheet.height)
    labels = [word for word in beside if distance(middle(across(word.box, way)), line) == 0]
    labels.sort(key=lambda word: place(word, way))
    texts = [word.text for word in labels]
    count = len(set(texts))
    if not 1 < count < len(texts) or texts != texts[:count] * (len(texts) // count):
        return []
    copies = [replace(run, labels=tuple(labels[i : i + count])) for i in range(0, len(labels), count)]
    spans = ((start + copy.span[0] - copies[0].span[0], stop + copy.span[0] - copies[-1].span[0]) for copy in copies)
    runs = area.runs[OTHER[way]], *copies
    return [_facet(sheet, box_of(way, span, across(area.box, way)), runs) for span in spans]


def _like_neighbours(sheet: Sheet, area: Area, way: Direction, areas: Sequence[Area]) -> list[Area]:
    """With no line and no numbers of its own, only the column or row beside it shows where it is parted.

    It may have grown over the strips at its top and its right.
    """
    unit, crosswise = sheet.height, across(area.box, way)
    beside = [other.box for other in areas if -MAX_GAP * unit < overlap(across(other.box, way), crosswise) < unit]
    beside = [box for box in beside if -2 * unit < np.ptp(crosswise) - np.ptp(across(box, way)) < MAX_GAP * unit]
    spans = sorted(along(box, way) for box in beside)
    if way in area.runs or len(spans) < 2 or any(overlap(*pair) > unit for pair in pairwise(spans)):
        return []
    gaps = np.abs(np.subtract((spans[0][0], spans[-1][1]), along(area.box, way)))[:: -OUTWARD[OTHER[way]]]
    if gaps[0] > LEVEL * unit or gaps[1] > MAX_GAP * unit or np.ptp(np.ptp(spans, axis=1)) > LEVEL * unit:
        return []
    size = float(np.ptp(across(beside[0], way)))
    crosswise = (crosswise[0], crosswise[0] + size) if way == "y" else (crosswise[1] - size, crosswise[1])
    return [_facet(sheet, box_of(way, span, crosswise), area.runs.values()) for span in spans]


def _is_quadrant(box: Box, area: Area, unit: float) -> bool:
    """Axes that cross in the middle of a plot area part it as facets are, but both scales run on."""
    cut = [
        way for way, run in area.runs.items() if is_cut(run, box, unit) and overlap(run.span, along(box, way)) > unit
    ]
    return len(cut) == 2 and clash(area.box, box)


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
    return [box for box in boxes if any(are_neighbours(box, other, unit, way) for other in boxes for way in OTHER)]


def are_neighbours(one: Box, other: Box, unit: float, way: Direction) -> bool:
    """Facets whose sides along this axis are level."""
    is_alike = max(abs(one.width - other.width), abs(one.height - other.height)) < LEVEL * unit
    is_level = abs(along(one, way)[0] - along(other, way)[0]) < LEVEL * unit
    return is_alike and is_level and -MAX_GAP * unit < overlap(across(one, way), across(other, way)) < unit
