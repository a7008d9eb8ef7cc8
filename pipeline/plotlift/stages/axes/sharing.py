"""Shared axes: a side without labels takes the scale of a panel in its row or column."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from plotlift.model.axes import Axis
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.stages.axes.areas import Area
from plotlift.stages.axes.edges import Side
from plotlift.stages.axes.extents import SAME_EDGE, closing_rule
from plotlift.stages.axes.facets import are_neighbours
from plotlift.stages.axes.sheet import OTHER, OUTWARD, Sheet, across, along, box_of, distance, end, middle, overlap
from plotlift.stages.axes.slots import mismatch

LEVEL = 3 * SAME_EDGE  # text heights between the ends of two sides that share an axis
SAME_MARK = 0.25  # text heights between a tick mark and its like in another panel
ALIKE, UNLIKE = 0.25, 0.6  # shares of two sides' marks that have no partner
LABEL_REACH = 3.0  # text heights from a side without numbers to its label
MIN_PATTERN = 3  # marks; fewer are alike by chance
SAME_LENGTH = 0.15  # share by which two sides may differ, as where one has grown over a legend
MIN_SHARED = 0.25  # of the lender's side, that one with neither a line nor marks must lie along


@dataclass(slots=True, eq=False)
class Draft:
    """A panel while it is being read."""

    area: Area
    sides: dict[str, Side]  # "x", "y", and perhaps "second" and "third"

    @property
    def box(self) -> Box:
        return self.area.box


def share_axes(sheet: Sheet, drafts: Sequence[Draft], direction: Direction) -> None:
    inner = [draft for draft in drafts if _is_inner_facet(sheet, draft, drafts, direction)]
    lenders = [draft for draft in drafts if draft.sides[direction].is_labelled and draft not in inner] or [
        draft
        for draft in drafts
        if draft.sides[direction].is_measured  # by one label and its minor ticks
    ]
    for draft in drafts:
        if draft in lenders or draft.sides[direction].is_labelled and draft not in inner:
            continue
        fitting = (
            other
            for other in _by_nearness(draft, lenders, direction)
            if _may_share(sheet, draft, other, direction)
            or (draft in inner and all(_level_ends(draft, other, direction, sheet.height)))
        )
        if lender := next(fitting, None):
            _borrow(sheet, draft, lender, direction)
        elif direction == "x" and (lender := next((each for each in lenders if _is_copy(sheet, draft, each)), None)):
            axis = _moved(lender.sides["x"].axis, draft.box.left - lender.box.left)
            doubt = "has no labels, and was given those of a panel with the same tick marks"
            draft.sides["x"] = replace(lender.sides["x"], axis=axis, boxes=(), doubt=doubt)


def _is_inner_facet(sheet: Sheet, draft: Draft, drafts: Sequence[Draft], direction: Direction) -> bool:
    """Whether the next facet stands where this side's labels would. Words there are its title, or lie in it."""
    side, edge = draft.sides[direction], end(across(draft.box, direction), OUTWARD[direction])
    if side.is_marked and side.is_labelled or side.is_measured or direction == "y" and _has_own_label(sheet, draft):
        return False
    beyond = (other for other in drafts if (middle(across(other.box, direction)) - edge) * OUTWARD[direction] > 0)
    return any(other is not draft and are_neighbours(draft.box, other.box, sheet.height, direction) for other in beyond)


def _by_nearness(draft: Draft, drafts: Sequence[Draft], direction: Direction) -> list[Draft]:
    """The others; those on the side where labels usually stand come first."""
    own = across(draft.box, direction)

    def remoteness(other: Draft) -> tuple[bool, float]:
        theirs = across(other.box, direction)
        return (theirs[0] - own[0]) * OUTWARD[direction] < 0, -overlap(theirs, own)

    return sorted((other for other in drafts if other is not draft), key=remoteness)


def _level_ends(draft: Draft, other: Draft, direction: Direction, height: float) -> tuple[bool, bool]:
    """Whether two sides start level, at the other axis, and whether they end level."""
    gaps = np.abs(np.subtract(along(draft.box, direction), along(other.box, direction)))
    start, stop = (gaps < LEVEL * height).tolist()[:: -OUTWARD[OTHER[direction]]]
    return start, stop


def _may_share(sheet: Sheet, draft: Draft, lender: Draft, direction: Direction) -> bool:
    """Tick marks decide, where both sides have them. Otherwise their ends do, as far as lines show them."""
    own, lent = draft.sides[direction], lender.sides[direction]
    span, theirs = along(draft.box, direction), along(lender.box, direction)
    starts_level, ends_level = _level_ends(draft, lender, direction, sheet.height)
    if _contradicts(own, lent, sheet.height) or draft.box.shared_area(lender.box) > draft.box.area / 2:
        return False
    unlike = mismatch(own.marks, lent.marks, SAME_MARK * sheet.height)
    if direction == "y" and _has_own_label(sheet, draft) and len(lent.marks) > 1 and unlike > ALIKE:
        return False
    if starts_level and ends_level:
        return unlike < UNLIKE or min(len(own.marks), len(lent.marks)) < 2 or own.axis.scale is None
    if len(own.marks) >= 2 and unlike < ALIKE and (starts_level or ends_level or len(own.marks) >= MIN_PATTERN):
        return True
    if not starts_level or len(own.axis.ticks) > 1:
        return False
    holds_ticks = all(distance(tick.pixel, span) < SAME_EDGE * sheet.height for tick in lent.axis.ticks)
    if lent.axis.is_category:
        return holds_ticks and direction == "y"
    is_along = overlap(span, theirs) > MIN_SHARED * (theirs[1] - theirs[0])
    is_as_long = abs(np.ptp(span) / np.ptp(theirs) - 1) < SAME_LENGTH
    return is_along and (_is_open(sheet, draft, direction) or (holds_ticks and (direction == "y" or is_as_long)))


def _has_own_label(sheet: Sheet, draft: Draft) -> bool:
    """Whether an axis label stands right beside the y axis: its units are then arbitrary, and not a neighbour's."""
    box = draft.box
    beside = Box(box.left - LABEL_REACH * sheet.height, box.top, box.left, box.bottom)
    return any(word.angle == 90 and beside.contains(word.box.centre) for word in sheet.words)


def _is_open(sheet: Sheet, draft: Draft, direction: Direction) -> bool:
    """Whether no line runs along a side, so that only the ink says where it ends."""
    at = end(across(draft.box, direction), OUTWARD[direction])
    line = closing_rule(sheet, OTHER[direction], at, along(draft.box, direction))
    return not (draft.area.hinted or (line and line.width))


def _borrow(sheet: Sheet, draft: Draft, lender: Draft, direction: Direction) -> None:
    if _is_open(sheet, draft, direction):
        box = box_of(direction, along(lender.box, direction), across(draft.box, direction))
        draft.area = replace(draft.area, box=box)
    draft.sides[direction] = replace(lender.sides[direction], boxes=())


def _contradicts(own: Side, lent: Side, height: float) -> bool:
    """Whether a side's lone number lies elsewhere on a neighbour's scale."""
    scale, ticks = lent.axis.scale, own.axis.ticks
    if scale is None or lent.axis.is_category or own.axis.is_category or not own.is_marked:
        return False
    if len(ticks) != 1 or ticks[0].value is None:
        return False
    if scale.kind == "log" and ticks[0].value <= 0:
        return True
    return bool(abs(scale.to_pixel(ticks[0].value) - ticks[0].pixel) > height)


def _is_copy(sheet: Sheet, draft: Draft, lender: Draft) -> bool:
    """Whether a panel repeats the width and tick marks of one in another column, as above a grid's empty cell."""
    own, theirs = draft.sides["x"].marks - draft.box.left, lender.sides["x"].marks - lender.box.left
    is_as_wide = abs(draft.box.width - lender.box.width) < SAME_EDGE * sheet.height
    is_alike = len(own) >= MIN_PATTERN and not mismatch(own, theirs, SAME_MARK * sheet.height)
    return is_as_wide and is_alike and not draft.sides["x"].axis.ticks


def _moved(axis: Axis, shift: float) -> Axis:
    scale = axis.scale and replace(axis.scale, pixels=tuple(pixel + shift for pixel in axis.scale.pixels))
    return replace(axis, scale=scale, ticks=tuple(replace(tick, pixel=tick.pixel + shift) for tick in axis.ticks))
