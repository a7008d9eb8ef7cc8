"""How far a plot area runs along an axis and across it, by its lines and its ink."""

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.stages.axes.frames import is_dark_bar
from plotlift.stages.axes.rules import Rule
from plotlift.stages.axes.runs import MIN_MARKED, WALL_CONTRAST
from plotlift.stages.axes.sheet import OTHER, OUTWARD, Sheet, Span, across, along, box_of, distance, end, overlap
from plotlift.stages.axes.spines import Run

CORNER_GAP = 3.0  # text heights between two axis lines that are drawn apart
MIN_SIDE = 3.0  # text heights; a colour bar is narrower
SAME_EDGE = 0.5  # text heights between edges that are meant to be level
CLOSING = 0.8  # share of a side that a line must cover to end the plot area
MIN_BASE = 0.7  # of the axis's length; a shorter line across it may be one bar's edge
MAX_GROUP_GAP = {"y": 0.8, "x": 0.6}  # of a group of bars' width; the axes of stacked panels lie closer
APART = 0.1  # weight of a line that stops short of the axis, as the hatching of a bar does
MAX_STEPS = 3  # between ticks, by which unbroken data may run on past an axis
MAX_BLANK = 6  # text heights without ink that end a plot area, unless its axis is over twice as long


def _crossbars(sheet: Sheet, run: Run) -> list[Rule]:
    """Lines that leave an axis at right angles: the other axis, the frame, the grid."""
    height = sheet.height
    slack = CORNER_GAP * height if run.spine else run.step + height
    behind = end(across(run.box, run.direction), run.outward)
    return [
        rule
        for rule in sheet.rules[OTHER[run.direction]]
        if distance(rule.position, run.extent) <= slack
        and distance(run.line, (rule.start, rule.stop)) <= CORNER_GAP * height
        and (run.line - end((rule.start, rule.stop), -run.outward)) * run.outward >= MIN_SIDE * height
        and (
            (end((rule.start, rule.stop), run.outward) - behind) * run.outward < height
            or distance(rule.position, run.span) < height / 2
        )
    ]


def reach_of(sheet: Sheet, run: Run) -> Span | None:
    """How far across the plot area runs, by the lines that leave this axis."""
    bars = _crossbars(sheet, run)
    bars = [rule for rule in bars if distance(rule.position, run.extent) <= sheet.height] or bars
    if not bars:
        return None
    ends = np.array([end((rule.start, rule.stop), -run.outward) for rule in bars])
    is_apart = np.array([distance(run.line, (rule.start, rule.stop)) > sheet.height for rule in bars])
    weights = np.array([rule.length for rule in bars]) ** 2 * np.where(is_apart, APART, 1)
    far = float(ends[((np.abs(ends - ends[:, None]) < SAME_EDGE * sheet.height) @ weights).argmax()])
    return min(far, run.line), max(far, run.line)


def closing_rule(sheet: Sheet, direction: Direction, place: float, crosswise: Span) -> Rule | None:
    """The line that ends a plot area at a place along a direction."""
    rules = [
        rule
        for rule in sheet.rules[OTHER[direction]]
        if abs(rule.position - place) <= 1.5 * SAME_EDGE * sheet.height
        and rule.overlap(*crosswise) > CLOSING * (crosswise[1] - crosswise[0])
    ]
    return min(rules, key=lambda rule: abs(rule.position - place), default=None)


def to_closing_rules(sheet: Sheet, direction: Direction, span: Span, crosswise: Span) -> Span:
    low, high = (closing_rule(sheet, direction, place, crosswise) for place in span)
    return low.position if low else span[0], high.position if high else span[1]


def marked_boxes(sheet: Sheet, least: float) -> list[Box]:
    """The plot areas that the layout network marks with this chance, each ending on its lines if it has any."""
    boxes = []
    for box in (box for box, chance in sheet.marked.items() if chance > least):
        for way in OTHER:
            box = box_of(way, to_closing_rules(sheet, way, along(box, way), across(box, way)), across(box, way))
        boxes.append(box)
    return boxes


def is_open_ended(sheet: Sheet, run: Run, side: int) -> bool:
    """Whether a plot area may go on past an end of its axis: no line is drawn, or it stops bare at the last tick."""
    if run.spine is None:
        return True
    tip = end(run.extent, side)
    return abs(tip - end(run.span, side)) < sheet.height and not any(
        abs(rule.position - tip) < SAME_EDGE * sheet.height
        and distance(run.line, (rule.start, rule.stop)) < SAME_EDGE * sheet.height
        and rule.contrast > WALL_CONTRAST * run.spine.contrast
        for rule in _crossbars(sheet, run)
    )


def paired_extent(sheet: Sheet, run: Run, other: Run, reach: Span | None) -> Span:
    """The plot area's extent along one of its two axes."""
    limit = 1.2 * run.step + sheet.height if run.spine else 3 * run.step
    ends = []
    for side in (-1, 1):
        tip = end(run.extent, side)
        if reach and 0 < (end(reach, side) - tip) * side < limit and is_open_ended(sheet, run, side):
            tip = end(reach, side)
        is_corner = side == other.outward and (end(run.span, side) - other.line) * side < sheet.height
        if (other.line - tip) * side > 0 or (is_corner and other.spine and abs(tip - other.line) < 1.5 * sheet.height):
            tip = other.line
        ends.append(tip)
    return to_closing_rules(sheet, run.direction, (ends[0], ends[1]), other.extent)


def lone_extent(sheet: Sheet, run: Run, crosswise: Span) -> Span:
    """An axis's extent, taken out to a base line or frame that lies beyond its labels."""
    places = [
        rule.position
        for rule in _crossbars(sheet, run)
        if max(abs(rule.start - crosswise[0]), abs(rule.stop - crosswise[1])) < CORNER_GAP * sheet.height
        and distance(rule.position, run.extent) < run.step + SAME_EDGE * sheet.height
    ]
    low, high = run.extent
    low = min([low, *places]) if is_open_ended(sheet, run, -1) else low
    high = max([high, *places]) if is_open_ended(sheet, run, 1) else high
    return to_closing_rules(sheet, run.direction, (low, high), crosswise)


def lone_reach(sheet: Sheet, run: Run, reach: Span | None, runs: list[Run]) -> Span:
    """How far across a plot area runs that has one axis of numbers: to its frame, or as far as it has ink."""
    inward, height = -run.outward, sheet.height
    length = run.extent[1] - run.extent[0]
    if reach is not None and not is_dark_bar(box_of(run.direction, run.extent, reach), sheet.grey):
        framed = all(closing_rule(sheet, run.direction, place, reach) for place in run.extent)
        others = (other.extent for other in runs if other.direction != run.direction)
        is_level = any(np.abs(np.subtract(extent, reach)).max() < height for extent in others)
        if framed or is_level or _has_base_line(sheet, run, reach) or reach[1] - reach[0] > MIN_BASE * length:
            reach = reach if framed else _along_base(sheet, run, reach, _next_axis(sheet, run, runs))
            return to_closing_rules(sheet, OTHER[run.direction], reach, run.extent)
    base = OUTWARD[OTHER[run.direction]]
    margin = sorted((end(run.extent, base), end(run.extent, base) + base * CORNER_GAP * height))
    drawn = sheet.lengthwise(sheet.drawn, run.direction)[_rows(run.extent)]
    lettered = sheet.lengthwise(sheet.lettered, run.direction)[_rows((margin[0], margin[1]))]
    columns = np.arange(int(run.line), int(_next_axis(sheet, run, runs)), inward).clip(0, drawn.shape[1] - 1)
    filled = drawn[:, columns].sum(axis=0)
    is_border = (filled > 0.98 * len(drawn)) & (np.arange(len(filled)) > len(filled) - height)
    detached = sorted((end(run.extent, base), end(run.extent, base) + base * CORNER_GAP * height / 2))
    filled += sheet.lengthwise(sheet.drawn, run.direction)[_rows((detached[0], detached[1]))][:, columns].any(axis=0)
    inked = np.flatnonzero(((filled > 0) & ~is_border) | lettered[:, columns].any(axis=0))
    gaps = np.flatnonzero(np.diff(inked) > max(0.5 * length, MAX_BLANK * height))
    far = float(columns[inked[gaps[0] if len(gaps) else -1]]) if len(inked) else run.line
    return min(far, run.line), max(far, run.line)


def _has_base_line(sheet: Sheet, run: Run, reach: Span) -> bool:
    """Whether a line like the axis's own leaves its start at right angles."""
    base = closing_rule(sheet, run.direction, end(run.extent, OUTWARD[OTHER[run.direction]]), reach)
    if not (base and run.spine and distance(run.line, (base.start, base.stop)) < 2):
        return False
    return run.spine.width / 2 < base.width < 2 * run.spine.width


def _along_base(sheet: Sheet, run: Run, reach: Span, limit: float) -> Span:
    """Carry a reach on over the pieces of a base line that is drawn under each group of bars."""
    inward, base = -run.outward, end(run.extent, OUTWARD[OTHER[run.direction]])
    pieces = [
        (rule.start, rule.stop)
        for rule in sheet.rules[OTHER[run.direction]]
        if abs(rule.position - base) < max(0.7 * sheet.height, 3)
    ]
    for piece in sorted(pieces, reverse=inward < 0):
        near, far = end(piece, -inward), end(piece, inward)
        if (
            (near - end(reach, inward)) * inward < MAX_GROUP_GAP[run.direction] * (piece[1] - piece[0])
            and (far - end(reach, inward)) * inward > 0
            and (near - run.line) * inward > 0
            and (limit - far) * inward > -1
        ):
            wall = closing_rule(sheet, OTHER[run.direction], near, run.extent)
            if wall and run.spine and abs(wall.length - run.spine.length) < SAME_EDGE * sheet.height:
                break
            reach = min(reach[0], far), max(reach[1], far)
    return reach


def _rows(span: Span) -> slice:
    return slice(max(int(span[0]), 0), max(int(span[1]) + 1, 0))


def _next_axis(sheet: Sheet, run: Run, runs: list[Run]) -> float:
    """Where the next panel begins, going from an axis into its plot area; or the picture's edge."""
    size = sheet.lengthwise(sheet.grey, run.direction).shape[1]
    places = [0.0 if run.outward > 0 else size - 1.0]
    for other in runs:
        near = end(across(other.box, other.direction), run.outward)
        beyond = (run.line - near) * run.outward > MIN_SIDE * sheet.height
        is_axis = other.spine and other.marked > MIN_MARKED
        if other.direction == run.direction and is_axis and beyond and overlap(other.extent, run.extent) > 0:
            places.append(near + run.outward * SAME_EDGE * sheet.height)
    return min(places, key=lambda place: abs(place - run.line))


def grown_over_data(sheet: Sheet, box: Box, runs: dict[Direction, Run]) -> Box:
    """Where no frame ends a plot area, it takes in the data that run on past the last tick."""
    for direction, run in runs.items():
        span, crosswise = list(along(box, direction)), across(box, direction)
        inner = slice(int(crosswise[0] + 0.5 * sheet.height), int(crosswise[1]))
        inked = sheet.lengthwise(sheet.drawn, direction)[:, inner].sum(axis=1) > 0
        other = runs.get(OTHER[direction])
        for index, side in enumerate((-1, 1)):
            closing = closing_rule(sheet, direction, span[index], crosswise)
            is_axis = abs(other.line - span[index]) < sheet.height if other else side == OUTWARD[OTHER[direction]]
            if is_axis or (closing and run.spine):
                continue
            rows = (int(span[index]) + side * np.arange(1, int(MAX_STEPS * run.step))).clip(0, len(inked) - 1)
            beyond = int(np.argmin(np.r_[inked[rows], False]))
            if beyond > 0.3 * sheet.height:
                span[index] = float(rows[beyond - 1] + (side > 0))
        box = box_of(direction, (span[0], span[1]), crosswise)
    return box
