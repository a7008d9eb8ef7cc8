"""Putting panels together: their sides, and what they borrow from each other."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from plotlift.model.axes import Axis, Panel
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.hints import Hints
from plotlift.model.text import Word
from plotlift.stages.axes.areas import Area
from plotlift.stages.axes.edges import Side
from plotlift.stages.axes.extents import closing_rule
from plotlift.stages.axes.fit import THREE_LABELS
from plotlift.stages.axes.hinted import hints_for, hints_on_side
from plotlift.stages.axes.labels import place
from plotlift.stages.axes.numbers import multiplier
from plotlift.stages.axes.sharing import Draft, share_axes
from plotlift.stages.axes.sheet import OTHER, Sheet
from plotlift.stages.axes.siblings import facets_of
from plotlift.stages.axes.sides import SideReader

OTHER_HUE = 60  # levels
SAME_SCALE = 0.01  # of the height, between two y axes that show one scale


def build_panels(reader: SideReader, areas: Sequence[Area], hints: Hints) -> tuple[Panel, ...]:
    def read(area: Area) -> Draft:
        return _read_sides(_kept_to(reader, area, areas), area, hints_for(area, areas, hints))

    drafts = []
    for draft in map(read, areas):
        drafts += [read(facet) for facet in facets_of(reader.sheet, draft.area, draft.sides["x"].axis)] or [draft]
    for row in _rows_of_one_category(drafts):
        whole = replace(row[0].area, box=reduce(Box.union, (draft.box for draft in row)))
        areas = [whole, *(area for area in areas if not whole.box.contains(area.box.centre))]
        drafts = [read(whole), *(draft for draft in drafts if draft not in row)]
    for direction in OTHER:
        share_axes(reader.sheet, drafts, direction)
    drafts = [draft for draft in drafts if _is_chart(draft)]
    return tuple(panel for draft in _in_reading_order(drafts) for panel in _finish(draft, reader))


def _rows_of_one_category(drafts: Sequence[Draft]) -> list[list[Draft]]:
    """A group of bars that stands apart, with one label and no y axis, is a category of the panel before it."""

    def labels(draft: Draft) -> list[str]:
        return [tick.text for tick in draft.sides["x"].axis.ticks if draft.sides["x"].axis.is_category]

    rows: list[list[Draft]] = []
    for draft in sorted(filter(labels, drafts), key=lambda draft: draft.box.left):
        row = next((row for row in rows[::-1] if row[0].box.top < draft.box.centre[1] < row[0].box.bottom), None)
        if row and row[0].area.runs and not draft.area.runs and len(labels(draft)) == 1:
            row.append(draft)
        else:
            rows.append([draft])
    texts = [[text for draft in row for text in labels(draft)] for row in rows]
    return [row for row, own in zip(rows, texts, strict=True) if len(row) > 1 and len(set(own)) == len(own)]


def _kept_to(reader: SideReader, area: Area, areas: Sequence[Area]) -> SideReader:
    """The reader without the words that lie in other plot areas. Where panels touch, its multiplier may."""
    others = [other.box for other in areas if other.box.shared_area(area.box) < 0.5 * area.box.area]
    free = [w for w in reader.free if not any(box.contains(w.box.centre) for box in others) or multiplier(w.text)]
    beside = [box for box in others if abs(box.bottom - area.box.bottom) < reader.sheet.height]
    free = [word for word in free if not (word.angle % 90 and _points_at(word, beside))]
    return replace(reader, free=free, others=others)


def _points_at(word: Word, boxes: Sequence[Box]) -> bool:
    """Whether a slanted label ends under one of some plot areas; its other end may lie under their neighbour."""
    return any(box.left + word.height / 2 < place(word, "x") < box.right for box in boxes)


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
    further = [
        reader.read(area, "y", run, False, hints_on_side(hints, area, "y", True) if run is area.second else Hints())
        for run in (area.second, area.offset)
        if run
    ]
    sides |= zip(("second", "third"), (side for side in further if side.is_measured), strict=False)
    if "second" in sides and y.is_measured and sides["second"].outward < 0 < y.outward and not hints.ticks:
        sides["y"], sides["second"] = sides["second"], y  # the left one is first, and takes the label on the left
    return Draft(area, sides)


def _is_chart(draft: Draft) -> bool:
    measured = draft.sides["x"].is_measured or draft.sides["y"].is_measured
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
    box = (
        draft.box
        if draft.area.hinted
        else _over_end_groups(reader.strokes.snap_box(draft.box), draft.sides["x"].axis, reader.sheet)
    )
    axes = {name: side.axis for name, side in draft.sides.items()}
    for name in ("y", "second", "third"):
        if name in axes and (name == "y" or not _repeats(draft.sides["y"], draft.sides[name], box)):
            named = (("x axis", draft.sides["x"]), ("y axis" if name == "y" else f"{name} y axis", draft.sides[name]))
            doubts = tuple(
                Doubt(f"the {what} {side.doubt}", reduce(Box.union, side.boxes) if side.boxes else box)
                for what, side in named
                if side.doubt
            )
            yield Panel(box, axes["x"], axes[name], "", name != "y", tuple(_own_boxes(draft)), doubts)


def _over_end_groups(box: Box, axis: Axis, sheet: Sheet) -> Box:
    """An axis line may end at the last category's tick, in the middle of its boxes or bars."""
    if not axis.is_category or len(axis.ticks) < 2:
        return box
    last = axis.ticks[-1].pixel
    half = (last - axis.ticks[-2].pixel) / 2
    beyond = Box(last + half / 4, box.top, last + half / 2, box.bottom - sheet.height)
    is_cut = box.right < beyond.left and not closing_rule(sheet, "x", box.right, (box.top, box.bottom))
    return replace(box, right=last + half) if is_cut and sheet.drawn[beyond.slices].all(axis=1).any() else box


def _repeats(first: Side, second: Side, box: Box) -> bool:
    """Whether the far side shows the same scale again, in the same colour."""
    is_apart = np.ptp(np.subtract(first.axis.colour, second.axis.colour)) > OTHER_HUE
    if not (first.axis.scale and second.axis.scale) or first.axis.is_category or is_apart:
        return False
    ends = box.top, box.bottom
    values = second.axis.scale.to_value(ends)
    if first.axis.scale.kind == "log" and (values <= 0).any():
        return False
    return bool(abs(first.axis.scale.to_pixel(values) - ends).max() < SAME_SCALE * box.height)
