"""Plot areas, from the axes that bound them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.stages.axes.extents import (
    CORNER_GAP,
    MIN_SIDE,
    SAME_EDGE,
    grown_over_data,
    is_open_ended,
    lone_extent,
    lone_reach,
    paired_extent,
    reach_of,
)
from plotlift.stages.axes.fit import THREE_LABELS
from plotlift.stages.axes.runs import MIN_MARKED
from plotlift.stages.axes.sheet import OUTWARD, Sheet, Span, across, along, box_of, distance, end, middle, overlap
from plotlift.stages.axes.spines import SPINE_REACH, Run

MIN_LONE_STRENGTH = 4.0  # of a run that makes a plot area without a second one
MIN_LABELLED = 0.3  # share of a side that its numbers span
MIN_CROSSING = 0.45  # the same for numbers inside the plot area
MAX_GROWTH = 1.5  # of an area, to its frame; a larger one may hold several panels
MOST = 0.8  # share of a side
CLASH = 0.15  # share of a plot area that another may overlap
INSET_MARKED = 0.6  # quality of the marks of an inset and its host
INSET_SIZE = 0.85  # of its host's sides, at most
MAX_UNMARKED_DEPTH = 2.0  # text heights from a second axis to labels without marks; a legend has its samples there
MAX_OFFSET = 14  # text heights from a plot area to a y axis that stands off from it
BLANK = 0.003  # share of ink in an empty margin
TABLE_ROWS = 0.75  # share of the numbers that have text in their row

# What a pairing of two axes costs, in text heights of gap at their corner.
CROSSING, FAR_SIDE, MAX_GAP_COST = 3.0, 1.5, 4.0
STRENGTH, WITHIN_GRID = -0.7, -1.5


@dataclass(frozen=True, slots=True, eq=False)
class Area:
    box: Box
    runs: dict[Direction, Run]
    second: Run | None = None  # a y axis on the far side
    far: Run | None = None  # an x axis on the far side
    hinted: bool = False
    offset: Run | None = None  # a y axis that stands off to one side, beyond the labels of another


def find_areas(sheet: Sheet, runs: list[Run]) -> list[Area]:
    reaches = {run: reach_of(sheet, run) for run in runs}
    xs, ys = ([run for run in runs if run.direction == direction] for direction in "xy")
    costs = [(cost, x, y) for x in xs for y in ys if (cost := _corner_cost(sheet, x, y, reaches)) is not None]
    areas: list[Area] = []
    used: set[Run] = set()
    for _, x, y in sorted(costs, key=lambda each: each[0]):
        if x not in used and y not in used:
            box = box_of("x", paired_extent(sheet, x, y, reaches[y]), paired_extent(sheet, y, x, reaches[x]))
            if _admit(sheet, Area(_framed(box, (x, y), sheet.height), {"x": x, "y": y}), areas):
                used |= {x, y}
    spare = [run for run in runs if run not in used]
    # A y axis goes first: its area finds the labels below it, which may be categories that look like numbers.
    spare.sort(
        key=lambda run: (run.outward != OUTWARD[run.direction], not run.is_sound, run.direction == "x", -run.strength)
    )
    for run in spare:
        is_inside = any(area.box.contains(run.box.centre) for area in areas)
        is_framed = run.frame is not None and all(run.frame.likeness(area.box) < INSET_SIZE**2 for area in areas)
        is_inset = (run.is_sound or is_framed) and run.score > THREE_LABELS and reaches[run] is not None
        is_inset &= run.outward == OUTWARD[run.direction]  # a legend's numbers follow their samples
        if _attach(sheet, run, areas) or (reaches[run] is None and _attach_offset(sheet, run, areas, runs)):
            continue
        if run.strength >= MIN_LONE_STRENGTH and (is_inset or not is_inside):
            crosswise = lone_reach(sheet, run, reaches[run], runs)
            box = _framed(box_of(run.direction, lone_extent(sheet, run, crosswise), crosswise), (run,), sheet.height)
            is_large = min(box.width, box.height) > 2 * MIN_SIDE * sheet.height
            if run.is_sound or (run.score > THREE_LABELS and is_large and sheet.are_ticks(run.labels, run.direction)):
                _admit(sheet, Area(box, {run.direction: run}), areas)
    return [
        replace(area, box=grown_over_data(sheet, area.box, area.runs)) for area in areas if not _is_table(sheet, area)
    ]


def area_in(sheet: Sheet, box: Box, runs: Sequence[Run]) -> Area:
    """A given box, with the strongest run on each of its sides."""

    def is_beside(run: Run) -> bool:
        edge = end(across(box, run.direction), run.outward)
        within = overlap(run.span, along(box, run.direction)) > 0.5 * (run.span[1] - run.span[0])
        return within and abs(run.line - edge) < SPINE_REACH * sheet.height

    beside = {(run.direction, run.outward): run for run in sorted(runs, key=lambda run: run.strength) if is_beside(run)}
    own = {"x": beside.get(("x", 1)) or beside.get(("x", -1)), "y": beside.get(("y", -1)) or beside.get(("y", 1))}
    second = beside.get(("y", 1)) if ("y", -1) in beside else None
    return Area(box, {run.direction: run for run in own.values() if run}, second, hinted=True)


def _framed(box: Box, runs: tuple[Run, ...], height: float) -> Box:
    """The frame that all the axes label, if there is one; else the box that their lines suggest."""
    frame = runs[0].frame
    if frame is None or any(run.frame != frame for run in runs):
        return box
    lies_on = all(abs(run.line - end(across(frame, run.direction), run.outward)) < SAME_EDGE * height for run in runs)
    return frame if lies_on and (len(runs) == 2 or frame.area < MAX_GROWTH * box.area) else box


def _corner_cost(sheet: Sheet, x: Run, y: Run, reaches: dict[Run, Span | None]) -> float | None:
    """How badly two axes meet; None if they bound no plot area together."""
    height, cost = sheet.height, 0.0
    if x.frame and y.frame and not x.frame.shared_area(y.frame):
        return None
    for run, other in ((x, y), (y, x)):
        gap, reach = distance(other.line, run.extent), reaches[other]
        within = reach is not None and overlap(reach, run.span) > MOST * (run.span[1] - run.span[0])
        open_ended = gap > CORNER_GAP * height and is_open_ended(sheet, run, other.outward)
        if gap > CORNER_GAP * height + run.step * (1.0 + within) * open_ended:
            return None
        if (other.line - end(run.span, -other.outward)) * other.outward < 0.5 * height:
            return None
        if distance(middle(across(other.box, other.direction)), run.extent) == 0:
            if not _may_cross(other, reaches[run] or other.extent):
                return None
            cost += CROSSING
        side = reaches[other] or run.extent
        if run.span[1] - run.span[0] < MIN_LABELLED * (side[1] - side[0]) and not run.is_sound:
            return None
        cost += min(gap / height, MAX_GAP_COST) + FAR_SIDE * (run.outward != OUTWARD[run.direction])
        cost += STRENGTH * run.strength + WITHIN_GRID * within
    return cost


def _may_cross(run: Run, side: Span) -> bool:
    """Whether numbers inside a plot area are an axis through it, and not the labels of bars or points."""
    length = side[1] - side[0]
    if overlap(run.span, side) < MIN_CROSSING * length:
        return False
    ruled = run.spine is not None and run.spine.overlap(*side) > MOST * length
    return run.score > THREE_LABELS + (0.2 if ruled else 1.2)


def _admit(sheet: Sheet, area: Area, areas: list[Area]) -> bool:
    """Add an area unless it is too small, or clashes with a likelier one. A well-marked inset is no clash."""
    if min(area.box.width, area.box.height) < MIN_SIDE * sheet.height:
        return False
    for other in areas:
        small, large = sorted((area, other), key=lambda each: each.box.area)
        if small.box.shared_area(large.box) > CLASH * small.box.area and not _is_inset(sheet, small, large):
            return False
    areas.append(area)
    return True


def _is_inset(sheet: Sheet, small: Area, large: Area) -> bool:
    sound = all(run.spine and (run.marked > INSET_MARKED or run.frame == small.box) for run in small.runs.values())
    apart = all(
        abs(run.line - small.runs[way].line) > sheet.height for way, run in large.runs.items() if way in small.runs
    )
    strong = any(run.score > THREE_LABELS and run.marked > INSET_MARKED for run in large.runs.values())
    within = large.box.grown(sheet.height).shared_area(small.box) > 0.9 * small.box.area
    lower = small.box.height < INSET_SIZE * large.box.height and small.box.width < INSET_SIZE * large.box.width
    return sound and apart and strong and within and lower


def _attach(sheet: Sheet, run: Run, areas: list[Area]) -> bool:
    """Give a spare run to the plot area whose far side it labels."""
    for i, area in enumerate(areas):
        first = area.runs.get(run.direction)
        if first is None or first.outward == run.outward:
            continue
        extent = along(area.box, run.direction)
        gap = (run.line - end(across(area.box, run.direction), run.outward)) * run.outward / sheet.height
        beside = overlap(extent, run.span) > max(
            run.span[1] - run.span[0] - 2 * sheet.height, MIN_LABELLED * (extent[1] - extent[0])
        )
        depth = abs(end(across(run.box, run.direction), -run.outward) - run.line) / sheet.height
        is_short = np.ptp(run.span) < MOST * np.ptp(extent)
        is_legend = run.marked < INSET_MARKED and (depth > MAX_UNMARKED_DEPTH or (is_short and not run.marked))
        is_legend = is_legend and not sheet.are_ticks(run.labels, run.direction)
        if beside and not is_legend and -1 < gap < (CORNER_GAP if not run.spine or _is_open(sheet, area, run) else 1):
            if run.direction == "x":
                areas[i] = replace(area, far=run if run.marked > MIN_MARKED else None)
            elif area.second is None:
                areas[i] = replace(area, second=run)
            return True
    return False


def _attach_offset(sheet: Sheet, run: Run, areas: list[Area], runs: list[Run]) -> bool:
    """Give a y axis to the plot area that it is as tall as, if only another axis's labels lie between them."""
    if run.direction == "x" or not run.is_sound:
        return False
    for i, area in enumerate(areas):
        edge = end(across(area.box, "y"), run.outward)
        is_near = 0 < (run.line - edge) * run.outward < MAX_OFFSET * sheet.height
        if area.offset or not is_near or np.abs(np.subtract(run.extent, along(area.box, "y"))).max() > sheet.height:
            continue
        between = Box.around([(edge, area.box.top), (run.line, area.box.bottom)]).grown(-sheet.height)
        has_labels = any(between.grown(sheet.height).contains(other.box.centre) for other in runs if other is not run)
        if has_labels and between.width > 0 and sheet.drawn[between.slices].mean() < BLANK:
            areas[i] = replace(area, offset=run)
            return True
    return False


def _is_open(sheet: Sheet, area: Area, run: Run) -> bool:
    """Whether no line lies between a plot area and the run's own; a colour bar has one."""
    edge = end(across(area.box, run.direction), run.outward)
    between = min(edge, run.line) - 1, max(edge, run.line) + 1
    return not any(
        distance(rule.position, between) == 0
        and abs(rule.position - run.line) > 2
        and rule.overlap(*run.span) > run.step
        for rule in sheet.rules[run.direction]
    )


def _is_table(sheet: Sheet, area: Area) -> bool:
    """Whether text stands in columns beside nearly every number down the side, as in a table or a labelled matrix."""
    run = area.runs.get("y")
    if run is None or (run.is_sound and len(area.runs) == 1):
        return False
    cells = np.array([word.box.centre for word in sheet.words if area.box.contains(word.box.centre)]).reshape(-1, 2)
    rows = np.array([word.box.centre[1] for word in run.labels])
    filled = (np.abs(cells[:, 1] - rows[:, None]) < 0.3 * sheet.height).sum(axis=1)
    return bool(len(rows) > 2 and (filled >= 2).mean() > TABLE_ROWS)
