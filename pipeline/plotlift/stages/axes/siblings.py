"""Plot areas in a grid that leave their numbers to a neighbour."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from plotlift.model.axes import Axis
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.stages.axes.areas import Area
from plotlift.stages.axes.extents import MIN_SIDE, SAME_EDGE, closing_rule, to_closing_rules
from plotlift.stages.axes.frames import is_dark_bar
from plotlift.stages.axes.reread import major_marks
from plotlift.stages.axes.rules import Rule
from plotlift.stages.axes.runs import WALL_CONTRAST, WALL_LENGTH
from plotlift.stages.axes.sheet import OTHER, OUTWARD, Sheet, Span, across, along, box_of, distance, end, overlap
from plotlift.stages.axes.slots import mismatch

UNLIKE_MARKS = 0.2  # share of two lines' tick marks that have no partner
REPEATED = 0.7  # share of the labels that are those of the facet before; the rest were misread
MAX_LETTERED = 0.1  # share of a plot area that text covers; a fuller frame is a legend's


def _levelled(sheet: Sheet, area: Area, areas: list[Area]) -> Box:
    """A plot area's unlabelled side ends where a neighbour's does, if a line shows it: not at a facet's strip."""
    for direction in OTHER.keys() - area.runs.keys():
        span, crosswise = along(area.box, direction), across(area.box, direction)
        for other in areas:
            theirs = along(other.box, direction)
            level = min(abs(span[0] - theirs[0]), abs(span[1] - theirs[1])) < SAME_EDGE * sheet.height
            alike = direction in other.runs and level and overlap(span, theirs) > 0.7 * (span[1] - span[0])
            base = closing_rule(sheet, OTHER[direction], end(crosswise, OUTWARD[direction]), span)
            runs_on = base and base.width and base.length - base.overlap(*theirs) > MIN_SIDE * sheet.height
            if (
                alike
                and not (runs_on and direction == "x")
                and all(closing_rule(sheet, direction, place, crosswise) for place in theirs)
            ):
                return box_of(direction, theirs, crosswise)
    return area.box


def add_siblings(sheet: Sheet, areas: list[Area]) -> list[Area]:
    """Add the plot areas without numbers that repeat the lines of one in their row or column."""
    areas = [replace(area, box=_levelled(sheet, area, areas)) for area in areas]
    for area in areas:  # grows as it goes, so that a sibling's siblings are found
        for direction in OTHER:
            for box in _level_frames(sheet, area.box, direction) + _repeats(sheet, area.box, direction):
                grown = box.grown(-SAME_EDGE * sheet.height)
                labels = (word for other in areas for run in other.runs.values() for word in run.labels)
                is_free = not any(other.box.shared_area(grown) > 0 for other in areas)
                if is_free and not any(grown.contains(word.box.centre) for word in labels):
                    areas.append(Area(box, {}))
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


def _level_frames(sheet: Sheet, box: Box, direction: Direction) -> list[Box]:
    """The frames of a box's size further along a direction."""
    slack = SAME_EDGE * sheet.height
    return [
        frame
        for frame in sheet.frames
        if np.abs(np.subtract(across(frame, direction), across(box, direction))).max() < slack
        and abs(np.ptp(along(frame, direction)) - np.ptp(along(box, direction))) < 2 * slack
        and _holds_data(sheet, frame)
    ]


def _repeats(sheet: Sheet, box: Box, direction: Direction) -> list[Box]:
    """Boxes further along a direction whose lines lie level with this one's."""
    slack = SAME_EDGE * sheet.height
    span, crosswise = along(box, direction), across(box, direction)
    length = span[1] - span[0]
    level = [rule for rule in sheet.rules[direction] if distance(rule.position, crosswise) <= slack]
    own = [rule.position for rule in level if rule.overlap(*span) > 0.8 * length]
    twins = [
        rule
        for rule in level
        if rule.overlap(*span) < slack
        and rule.length > max(0.3 * length, MIN_SIDE * sheet.height)
        and any(abs(rule.position - position) <= 1.5 for position in own)
    ]
    own_wall = closing_rule(sheet, direction, end(span, OUTWARD[OTHER[direction]]), crosswise)
    found = []
    for rule in sorted(twins, key=lambda rule: -rule.length):
        extent = to_closing_rules(sheet, direction, (rule.start, rule.stop), crosswise)
        fellows = sum(abs(other.start - rule.start) + abs(other.stop - rule.stop) < 4 * slack for other in twins)
        walls = [closing_rule(sheet, direction, place, crosswise) for place in extent]
        matching = sum(
            wall is not None and abs(wall.length - (crosswise[1] - crosswise[0])) < 4 * slack for wall in walls
        )
        candidate = box_of(direction, extent, crosswise)
        as_long = abs(extent[1] - extent[0] - length) < 2 * slack
        if (
            fellows + matching + as_long + _has_same_marks(sheet, direction, own_wall, walls, crosswise) >= 3
            and _holds_data(sheet, candidate)
            and (as_long or not _is_legend(sheet, candidate))
        ):
            found.append(candidate)
    return found


def _has_same_marks(
    sheet: Sheet, direction: Direction, axis: Rule | None, walls: list[Rule | None], span: Span
) -> bool:
    """Whether the line at the start of a box has the tick marks of an axis that it lies level with."""
    way = OTHER[direction]
    wall = walls[OUTWARD[way] > 0]
    if not (axis and wall and wall.width):
        return False
    own, theirs = (major_marks(sheet, way, line, OUTWARD[way], span) for line in (wall, axis))
    return len(own) > 2 and mismatch(own, theirs, SAME_EDGE * sheet.height / 2) < UNLIKE_MARKS


def _holds_data(sheet: Sheet, box: Box) -> bool:
    return bool(sheet.drawn[box.grown(-SAME_EDGE * sheet.height).slices].any()) and not is_dark_bar(box, sheet.grey)


def _is_legend(sheet: Sheet, box: Box) -> bool:
    return bool(sheet.lettered[box.slices].mean() > MAX_LETTERED)
