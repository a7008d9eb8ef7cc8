"""Which entries make a legend together. Entries in line vouch for each other; a lone one must be sure."""

from collections.abc import Sequence
from functools import reduce

from plotlift.model.geometry import Box
from plotlift.stages.legend.detections import Detection

# In text heights.
ALIGNED = 0.6  # between the starts of two names, or the middles of two samples
WIDEST_PITCH = 9.0  # Excel spreads a few entries over the plot's whole height
CLOSE_PITCH = 3.0  # between two entries that vouch for each other
COLUMN_GAP = 12.0  # columns of equal width leave this much after a short entry
SAME_ROW = 0.5

LIKELY = 0.5  # the chance of an entry that needs no other beside it

Group = list[Detection]


def group_entries(entries: Sequence[Detection], texts: Sequence[Box], areas: Sequence[Box], unit: float) -> list[Group]:
    """Each group counts down its columns, then across."""
    columns: list[Group] = []
    for found in sorted(_vouched(entries, unit), key=lambda found: found.sample.centre[1]):
        above = [column for column in reversed(columns) if _is_under(column[-1], found, unit, WIDEST_PITCH)]
        column = next(
            (c for c in above if _homes(c, areas) == _homes([found], areas) or _gap(c[-1], found) < 2 * unit), None
        )
        if column and not _is_headed(column[-1], found, texts, unit):
            column.append(found)
        else:
            columns.append([found])
    blocks: list[list[Group]] = []
    for column in sorted(columns, key=lambda column: box_of(column).left):
        before = [block for block in blocks if _side_by_side(block[-1], column, texts, areas, unit)]
        if before:
            max(before, key=lambda block: box_of(block[-1]).right).append(column)
        else:
            blocks.append([column])
    return [[found for column in block for found in column] for block in blocks]


def box_of(group: Group) -> Box:
    return reduce(Box.union, (found.box for found in group))


def _vouched(entries: Sequence[Detection], unit: float) -> list[Detection]:
    kept = [found for found in entries if found.chance >= LIKELY]
    doubted = sorted((found for found in entries if found.chance < LIKELY), key=lambda found: -found.chance)
    for found in doubted * 2:
        is_free = not any(found.box.grown(-0.2 * unit).shared_area(other.box) for other in kept)
        if is_free and any(_vouches(other, found, unit) for other in kept):
            kept.append(found)
    return kept


def _vouches(sure: Detection, found: Detection, unit: float) -> bool:
    upper, lower = sorted((sure, found), key=lambda each: each.sample.top)
    if _is_under(upper, lower, unit, CLOSE_PITCH):
        apart = abs(sure.sample.centre[0] - found.sample.centre[0])
        return abs(_start(sure) - _start(found)) < ALIGNED * unit and apart < ALIGNED * unit
    left, right = sorted((sure, found), key=lambda each: each.sample.left)
    alike = abs(sure.sample.width - found.sample.width) < ALIGNED * unit and sure.way == found.way
    return alike and _is_level(left, right, unit) and right.box.left - left.box.right < COLUMN_GAP / 2 * unit


def _start(found: Detection) -> float:
    return found.text_box.left if found.way > 0 else found.text_box.right


def _gap(upper: Detection, lower: Detection) -> float:
    return lower.box.top - upper.box.bottom


def _is_under(upper: Detection, lower: Detection, unit: float, pitch: float) -> bool:
    apart = abs(upper.sample.centre[0] - lower.sample.centre[0])
    aligned = apart < ALIGNED * unit or (abs(_start(upper) - _start(lower)) < ALIGNED * unit and apart < 3 * unit)
    return (
        aligned
        and upper.way == lower.way
        and not _is_level(upper, lower, unit)
        and _gap(upper, lower) < (pitch - 1) * unit
    )


def _is_level(a: Detection, b: Detection, unit: float) -> bool:
    return abs(a.sample.centre[1] - b.sample.centre[1]) <= SAME_ROW * unit


def _is_headed(upper: Detection, lower: Detection, texts: Sequence[Box], unit: float) -> bool:
    """Whether a line of text that is no entry stands between two entries."""
    top, bottom = upper.lines[-1].bottom + 0.4 * unit, lower.lines[0].top - 0.4 * unit
    left, right = lower.box.left - unit, lower.text_box.left + 2 * unit
    return any(top < text.centre[1] < bottom and text.left < right and text.right > left for text in texts)


def _homes(column: Group, areas: Sequence[Box]) -> list[bool]:
    return [area.contains(box_of(column).centre) for area in areas]


def _side_by_side(left: Group, right: Group, texts: Sequence[Box], areas: Sequence[Box], unit: float) -> bool:
    a, b = box_of(left), box_of(right)
    level = any(_is_level(one, other, unit) for one in left for other in right) and abs(a.top - b.top) < 3 * unit
    between = Box(a.right, b.top, b.left, b.top + unit)
    headed = any(
        between.contains(text.centre) and text.left > a.right + unit and text.width > 2 * unit for text in texts
    )
    near = -unit < b.left - a.right < COLUMN_GAP * unit and not headed
    return level and near and (_homes(left, areas) == _homes(right, areas) or b.left - a.right < 3 * unit)
