"""Plot areas, from the axes that bound them."""

from dataclasses import dataclass, replace

import numpy as np

from plotlift.axes.rules import Rule
from plotlift.axes.runs import THREE_LABELS, Run
from plotlift.axes.sheet import OTHER, OUTWARD, Sheet, Span, across, along, box_of, distance, end, middle, overlap
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction

CORNER_GAP = 3.0  # text heights between two axis lines that are drawn apart
MIN_SIDE = 3.0  # text heights; a colour bar is narrower
SAME_EDGE = 0.5  # text heights between edges that are meant to be level
MIN_LONE_STRENGTH = 4.0  # of a run that makes a plot area without a second one
MIN_LABELLED = 0.3  # share of a side that its numbers span


@dataclass(frozen=True, slots=True, eq=False)
class Area:
    box: Box
    runs: dict[Direction, Run]
    second: Run | None = None  # a y axis on the far side
    far: Run | None = None  # an x axis on the far side
    hinted: bool = False


def find_areas(sheet: Sheet, runs: list[Run]) -> list[Area]:
    reaches = {run: _reach(sheet, run) for run in runs}
    xs, ys = ([run for run in runs if run.direction == direction] for direction in "xy")
    costs = [(cost, x, y) for x in xs for y in ys if (cost := _corner_cost(sheet, x, y, reaches)) is not None]
    areas: list[Area] = []
    used: set[Run] = set()
    for _, x, y in sorted(costs, key=lambda each: each[0]):
        if x not in used and y not in used:
            box = box_of("x", _side(sheet, x, y, reaches[y]), _side(sheet, y, x, reaches[x]))
            if _admit(sheet, Area(box, {"x": x, "y": y}), areas):
                used |= {x, y}
    spare = [run for run in runs if run not in used]
    for run in sorted(spare, key=lambda run: (run.outward != OUTWARD[run.direction], -run.strength)):
        is_inside = any(area.box.contains(run.box.centre) for area in areas)
        if not _attach(sheet, run, areas) and run.strength >= MIN_LONE_STRENGTH and not is_inside:
            crosswise = _lone_reach(sheet, run, reaches[run], runs)
            box = box_of(run.direction, _lone_extent(sheet, run, crosswise), crosswise)
            if run.is_sound or (run.score > THREE_LABELS and min(box.width, box.height) > 2 * MIN_SIDE * sheet.height):
                _admit(sheet, Area(box, {run.direction: run}), areas)
    return [replace(area, box=_grown_over_data(sheet, area)) for area in areas if not _is_table(sheet, area)]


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


def _reach(sheet: Sheet, run: Run) -> Span | None:
    """How far across the plot area runs, by the lines that leave this axis."""
    bars = _crossbars(sheet, run)
    bars = [rule for rule in bars if distance(rule.position, run.extent) <= sheet.height] or bars
    if not bars:
        return None
    ends = np.array([end((rule.start, rule.stop), -run.outward) for rule in bars])
    weights = np.array([rule.length for rule in bars]) ** 2
    far = float(ends[((np.abs(ends - ends[:, None]) < SAME_EDGE * sheet.height) @ weights).argmax()])
    return min(far, run.line), max(far, run.line)


def _corner_cost(sheet: Sheet, x: Run, y: Run, reaches: dict[Run, Span | None]) -> float | None:
    """How badly two axes meet; None if they bound no plot area together."""
    height, cost = sheet.height, 0.0
    for run, other in ((x, y), (y, x)):
        gap, reach = distance(other.line, run.extent), reaches[other]
        within = reach is not None and overlap(reach, run.span) > 0.8 * (run.span[1] - run.span[0])
        open_ended = gap > CORNER_GAP * height and _is_open_ended(sheet, run, other.outward)
        if gap > CORNER_GAP * height + run.step * (1.0 + within) * open_ended:
            return None
        if (other.line - end(run.span, -other.outward)) * other.outward < 0.5 * height:
            return None
        if gap > 1.5 * height and _is_lettered_between(sheet, run, other):
            return None
        if distance(middle(across(other.box, other.direction)), run.extent) == 0:
            if not _may_cross(other, reaches[run] or other.extent):
                return None
            cost += 3
        side = reaches[other] or run.extent
        if run.span[1] - run.span[0] < MIN_LABELLED * (side[1] - side[0]) and not run.is_sound:
            return None
        cost += min(gap / height, 4) + 1.5 * (run.outward != OUTWARD[run.direction]) - 0.7 * run.strength - 1.5 * within
    return cost


def _is_lettered_between(sheet: Sheet, run: Run, other: Run) -> bool:
    """Whether text lies between the end of one axis and the line of the other."""
    low, high = sorted((end(run.extent, other.outward), other.line))
    gap = box_of(run.direction, (low, high), other.span)
    return any(gap.contains(word.box.centre) for word in sheet.words if word not in run.labels)


def _may_cross(run: Run, side: Span) -> bool:
    """Whether numbers inside a plot area are an axis through it, and not the labels of bars or points."""
    length = side[1] - side[0]
    if overlap(run.span, side) < 0.45 * length:
        return False
    ruled = run.spine is not None and run.spine.overlap(*side) > 0.8 * length
    return run.score > 3.5 or (ruled and run.score > 2.5)


def _side(sheet: Sheet, run: Run, other: Run, reach: Span | None) -> Span:
    """The plot area's extent along one of its two axes."""
    limit = 1.2 * run.step + sheet.height if run.spine else 3 * run.step
    ends = []
    for side in (-1, 1):
        tip = end(run.extent, side)
        if reach and 0 < (end(reach, side) - tip) * side < limit and _is_open_ended(sheet, run, side):
            tip = end(reach, side)
        is_corner = side == other.outward and (end(run.span, side) - other.line) * side < sheet.height
        if (other.line - tip) * side > 0 or (is_corner and other.spine and abs(tip - other.line) < 1.5 * sheet.height):
            tip = other.line
        ends.append(tip)
    return to_closing_rules(sheet, run.direction, (ends[0], ends[1]), other.extent)


def _is_open_ended(sheet: Sheet, run: Run, side: int) -> bool:
    """Whether a plot area may go on past an end of its axis: no line is drawn, or it stops bare at the last tick."""
    if run.spine is None:
        return True
    tip = end(run.extent, side)
    return abs(tip - end(run.span, side)) < sheet.height and not any(
        abs(rule.position - tip) < SAME_EDGE * sheet.height
        and distance(run.line, (rule.start, rule.stop)) < SAME_EDGE * sheet.height
        and rule.contrast > 0.6 * run.spine.contrast
        for rule in _crossbars(sheet, run)
    )


def closing_rule(sheet: Sheet, direction: Direction, place: float, crosswise: Span) -> Rule | None:
    """The line that ends a plot area at a place along a direction."""
    rules = [
        rule
        for rule in sheet.rules[OTHER[direction]]
        if abs(rule.position - place) <= 1.5 * SAME_EDGE * sheet.height
        and rule.overlap(*crosswise) > 0.8 * (crosswise[1] - crosswise[0])
    ]
    return min(rules, key=lambda rule: abs(rule.position - place), default=None)


def to_closing_rules(sheet: Sheet, direction: Direction, span: Span, crosswise: Span) -> Span:
    low, high = (closing_rule(sheet, direction, place, crosswise) for place in span)
    return low.position if low else span[0], high.position if high else span[1]


def _lone_extent(sheet: Sheet, run: Run, crosswise: Span) -> Span:
    """An axis's extent, taken out to a base line or frame that lies beyond its labels."""
    places = [
        rule.position
        for rule in _crossbars(sheet, run)
        if max(abs(rule.start - crosswise[0]), abs(rule.stop - crosswise[1])) < CORNER_GAP * sheet.height
        and distance(rule.position, run.extent) < run.step
    ]
    low, high = run.extent
    low = min([low, *places]) if _is_open_ended(sheet, run, -1) else low
    high = max([high, *places]) if _is_open_ended(sheet, run, 1) else high
    return to_closing_rules(sheet, run.direction, (low, high), crosswise)


def _lone_reach(sheet: Sheet, run: Run, reach: Span | None, runs: list[Run]) -> Span:
    """How far across a plot area runs that has one axis of numbers: to its frame, or as far as it has ink."""
    inward, height = -run.outward, sheet.height
    length = run.extent[1] - run.extent[0]
    if reach is not None:
        framed = all(closing_rule(sheet, run.direction, place, reach) for place in run.extent)
        if framed or reach[1] - reach[0] > 0.7 * length:
            reach = reach if framed else _along_base(sheet, run, reach, _next_axis(sheet, run, runs))
            return to_closing_rules(sheet, OTHER[run.direction], reach, run.extent)
    base = OUTWARD[OTHER[run.direction]]
    margin = sorted((end(run.extent, base), end(run.extent, base) + base * CORNER_GAP * height))
    drawn = sheet.lengthwise(sheet.drawn, run.direction)[_rows(run.extent)]
    lettered = sheet.lengthwise(sheet.lettered, run.direction)[_rows((margin[0], margin[1]))]
    columns = np.arange(int(run.line), int(_next_axis(sheet, run, runs)), inward).clip(0, drawn.shape[1] - 1)
    filled = drawn[:, columns].sum(axis=0)
    is_border = (filled > 0.98 * len(drawn)) & (np.arange(len(filled)) > len(filled) - height)
    inked = np.flatnonzero(((filled > 0) & ~is_border) | lettered[:, columns].any(axis=0))
    gaps = np.flatnonzero(np.diff(inked) > max(0.5 * length, 6 * height))
    far = float(columns[inked[gaps[0] if len(gaps) else -1]]) if len(inked) else run.line
    return min(far, run.line), max(far, run.line)


def _along_base(sheet: Sheet, run: Run, reach: Span, limit: float) -> Span:
    """Carry a reach on over the pieces of a base line that is drawn under each group of bars."""
    inward, base = -run.outward, end(run.extent, OUTWARD[OTHER[run.direction]])
    pieces = [(rule.start, rule.stop) for rule in sheet.rules[OTHER[run.direction]] if abs(rule.position - base) < 3]
    for piece in sorted(pieces, reverse=inward < 0):
        near, far = end(piece, -inward), end(piece, inward)
        if 0 < (near - end(reach, inward)) * inward < 0.6 * (piece[1] - piece[0]) and (limit - far) * inward > -1:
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
        if other.direction == run.direction and other.is_sound and beyond and overlap(other.extent, run.extent) > 0:
            places.append(near)
    return min(places, key=lambda place: abs(place - run.line))


def _admit(sheet: Sheet, area: Area, areas: list[Area]) -> bool:
    """Add an area unless it is too small, or clashes with a likelier one. A well-marked inset is no clash."""
    if min(area.box.width, area.box.height) < MIN_SIDE * sheet.height:
        return False
    for other in areas:
        small, large = sorted((area, other), key=lambda each: each.box.area)
        if small.box.shared_area(large.box) > 0.15 * small.box.area and not _is_inset(sheet, small, large):
            return False
    areas.append(area)
    return True


def _is_inset(sheet: Sheet, small: Area, large: Area) -> bool:
    sound = len(small.runs) == 2 and all(run.spine and run.marked > 0.6 for run in small.runs.values())
    apart = all(
        abs(run.line - small.runs[way].line) > sheet.height for way, run in large.runs.items() if way in small.runs
    )
    strong = all(run.score > THREE_LABELS and run.marked > 0.6 for run in large.runs.values())
    within = large.box.grown(sheet.height).shared_area(small.box) > 0.9 * small.box.area
    lower = small.box.height < 0.85 * large.box.height and small.box.width < 0.85 * large.box.width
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
            run.span[1] - run.span[0] - 2 * sheet.height, 0.3 * (extent[1] - extent[0])
        )
        if beside and -1 < gap < (CORNER_GAP if not run.spine or _is_open(sheet, area, run) else 1):
            if run.direction == "x":
                areas[i] = replace(area, far=run if run.marked > 0.5 else None)
            elif area.second is None:
                areas[i] = replace(area, second=run)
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
    return bool(len(rows) > 2 and (filled >= 2).mean() > 0.75)


def _grown_over_data(sheet: Sheet, area: Area) -> Box:
    """Where no frame ends a plot area, it takes in the data that run on past the last tick."""
    box = area.box
    for direction, run in area.runs.items():
        span, crosswise = list(along(box, direction)), across(box, direction)
        inner = slice(int(crosswise[0] + 0.5 * sheet.height), int(crosswise[1]))
        inked = sheet.lengthwise(sheet.drawn, direction)[:, inner].any(axis=1)
        other = area.runs.get(OTHER[direction])
        for index, side in enumerate((-1, 1)):
            closing = closing_rule(sheet, direction, span[index], crosswise)
            is_axis = abs(other.line - span[index]) < sheet.height if other else side == OUTWARD[OTHER[direction]]
            if is_axis or (closing and run.spine):
                continue
            rows = (int(span[index]) + side * np.arange(1, int(run.step))).clip(0, len(inked) - 1)
            beyond = int(np.argmin(np.r_[inked[rows], False]))
            if beyond > 0.3 * sheet.height:
                span[index] = float(rows[beyond - 1] + (side > 0))
        box = box_of(direction, (span[0], span[1]), crosswise)
    return box
