"""Putting panels together: their sides, and what they borrow from each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from plotlift.model.axes import Panel
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction, Hints
from plotlift.stages.axes.areas import Area
from plotlift.stages.axes.extents import SAME_EDGE
from plotlift.stages.axes.fit import THREE_LABELS
from plotlift.stages.axes.hinted import hints_for, hints_on_side
from plotlift.stages.axes.numbers import multiplier
from plotlift.stages.axes.sheet import OTHER, OUTWARD, across, along, distance, end, overlap
from plotlift.stages.axes.siblings import facets_of
from plotlift.stages.axes.sides import Side, SideReader

SAME_SCALE = 0.01  # of the height, between two y axes that show one scale


@dataclass(slots=True, eq=False)
class Draft:
    """A panel while it is being read."""

    area: Area
    sides: dict[str, Side]  # "x", "y", and perhaps "second"

    @property
    def box(self) -> Box:
        return self.area.box


def build_panels(reader: SideReader, areas: Sequence[Area], hints: Hints) -> tuple[Panel, ...]:
    def read(area: Area) -> Draft:
        return _read_sides(_kept_to(reader, area, areas), area, hints_for(area, areas, hints))

    drafts = []
    for draft in map(read, areas):
        drafts += [read(facet) for facet in facets_of(reader.sheet, draft.area, draft.sides["x"].axis)] or [draft]
    for direction in OTHER:
        _lend_axes(drafts, direction, reader.sheet.height)
    drafts = [draft for draft in drafts if _is_chart(draft)]
    return tuple(panel for draft in _in_reading_order(drafts) for panel in _finish(draft, reader))


def _kept_to(reader: SideReader, area: Area, areas: Sequence[Area]) -> SideReader:
    """The reader without the words that lie in other plot areas. Where panels touch, its multiplier may."""
    others = [other.box for other in areas if other.box.shared_area(area.box) < 0.5 * area.box.area]
    free = [w for w in reader.free if not any(box.contains(w.box.centre) for box in others) or multiplier(w.text)]
    return replace(reader, free=free, others=others)


def _read_sides(reader: SideReader, area: Area, hints: Hints) -> Draft:
    """One axis at most is of categories: y only if its numbers are missing, or much poorer than those of x."""
    runs = area.runs
    is_upright = "y" in runs and ("x" not in runs or runs["y"].score > min(THREE_LABELS, runs["x"].score - 0.5))
    y = reader.read(area, "y", runs.get("y"), not is_upright, hints_on_side(hints, area, "y", False))
    x_may_be_categories = not y.axis.is_category or "x" not in runs
    sides = {
        "x": reader.read(area, "x", runs.get("x"), x_may_be_categories, hints_on_side(hints, area, "x", False)),
        "y": y,
    }
    if area.second:
        second = reader.read(area, "y", area.second, False, hints_on_side(hints, area, "y", True))
        if _is_measured(second):
            sides["second"] = second
    return Draft(area, sides)


def _is_measured(side: Side) -> bool:
    return side.axis.scale is not None and not side.axis.is_category


def _is_unlabelled(side: Side) -> bool:
    return len({tick.text for tick in side.axis.ticks}) < 2 or not side.is_sure


def _neighbours(draft: Draft, drafts: Sequence[Draft], direction: Direction, height: float) -> list[Draft]:
    """The panels that could share this axis: those that begin and end where it does. Likelier lenders come first."""
    span, own = along(draft.box, direction), across(draft.box, direction)
    level = [
        other
        for other in drafts
        if other is not draft
        and max(abs(a - b) for a, b in zip(along(other.box, direction), span, strict=True)) < 3 * SAME_EDGE * height
    ]

    def remoteness(other: Draft) -> tuple[bool, float]:
        theirs = across(other.box, direction)
        return (theirs[0] - own[0]) * OUTWARD[direction] < 0, -overlap(theirs, own)

    return sorted(level, key=remoteness)


def _lend_axes(drafts: Sequence[Draft], direction: Direction, height: float) -> None:
    labelled = [
        draft for draft in drafts if draft.sides[direction].axis.scale and not _is_unlabelled(draft.sides[direction])
    ] or [draft for draft in drafts if _is_measured(draft.sides[direction])]  # by one label and its minor ticks
    for draft in drafts:
        if draft not in labelled and _is_unlabelled(draft.sides[direction]):
            lenders = _neighbours(draft, labelled, direction, height) or _on_one_base(
                draft, labelled, direction, height
            )
            for lender in lenders[:1]:
                if _contradicts(draft.sides[direction], lender.sides[direction], height):
                    continue
                draft.sides[direction] = replace(lender.sides[direction], boxes=())


def _on_one_base(draft: Draft, drafts: Sequence[Draft], direction: Direction, height: float) -> list[Draft]:
    """Panels whose categories could be this one's: both start on one line, and no frame says where they end."""
    span, base = along(draft.box, direction), OUTWARD[OTHER[direction]]
    return [
        other
        for other in drafts
        if (axis := other.sides[direction].axis).is_category and not draft.sides[direction].axis.ticks
        if abs(end(along(other.box, direction), base) - end(span, base)) < SAME_EDGE * height
        if all(distance(tick.pixel, span) == 0 for tick in axis.ticks) and direction == "y"
    ]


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


def _is_chart(draft: Draft) -> bool:
    measured = _is_measured(draft.sides["x"]) or _is_measured(draft.sides["y"])
    return measured or draft.area.hinted or len(draft.area.runs) == 2


def _own_boxes(draft: Draft) -> list[Box]:
    far = [word.box for word in draft.area.far.labels] if draft.area.far else []
    return [box for side in draft.sides.values() for box in side.boxes] + far


def _in_reading_order(drafts: Sequence[Draft]) -> list[Draft]:
    rows: list[list[Draft]] = []
    for draft in sorted(drafts, key=lambda draft: draft.box.top):
        if rows and draft.box.top < rows[-1][0].box.centre[1]:
            rows[-1].append(draft)
        else:
            rows.append([draft])
    return [draft for row in rows for draft in sorted(row, key=lambda draft: draft.box.left)]


def _finish(draft: Draft, reader: SideReader) -> Iterator[Panel]:
    box = draft.box if draft.area.hinted else reader.strokes.snap_box(draft.box)
    axes = {name: side.axis for name, side in draft.sides.items()}
    for name in ("y", "second"):
        if name in axes and (name == "y" or not _repeats(draft.sides["y"], draft.sides[name], box)):
            named = (("x axis", draft.sides["x"]), ("y axis" if name == "y" else "second y axis", draft.sides[name]))
            doubts = tuple(
                Doubt(f"the {what} {side.doubt}", reduce(Box.union, side.boxes) if side.boxes else box)
                for what, side in named
                if side.doubt
            )
            yield Panel(box, axes["x"], axes[name], "", name == "second", tuple(_own_boxes(draft)), doubts)


def _repeats(first: Side, second: Side, box: Box) -> bool:
    """Whether the far side shows the same scale again."""
    if not (first.axis.scale and second.axis.scale) or first.axis.is_category:
        return False
    ends = box.top, box.bottom
    values = second.axis.scale.to_value(ends)
    if first.axis.scale.kind == "log" and (values <= 0).any():
        return False
    return bool(abs(first.axis.scale.to_pixel(values) - ends).max() < SAME_SCALE * box.height)
