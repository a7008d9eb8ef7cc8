"""Putting panels together: their sides, what they borrow from each other, and their captions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from statistics import median

import numpy as np

from plotlift.model.axes import Panel
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction, Hints
from plotlift.model.text import Word
from plotlift.stages.axes.areas import Area
from plotlift.stages.axes.caption_ink import mend_caption
from plotlift.stages.axes.captions import (
    caption_text,
    find_caption,
    find_heading,
    find_inner_title,
    find_label_at_end,
)
from plotlift.stages.axes.edges import Side
from plotlift.stages.axes.fit import THREE_LABELS
from plotlift.stages.axes.hinted import hints_for, hints_on_side
from plotlift.stages.axes.labels import place
from plotlift.stages.axes.letters import after_letter, as_printed, find_letters
from plotlift.stages.axes.margins import find_margin
from plotlift.stages.axes.numbers import multiplier
from plotlift.stages.axes.sharing import Draft, neighbours, share_axes
from plotlift.stages.axes.sheet import OTHER, Sheet, across, along, end
from plotlift.stages.axes.siblings import facets_of
from plotlift.stages.axes.sides import SideReader

MAX_LABEL_WORDS = 12  # in area; the box of a slanted label is larger, and may hold another word
SAME_SCALE = 0.01  # of the height, between two y axes that show one scale


def build_panels(reader: SideReader, areas: Sequence[Area], hints: Hints) -> tuple[Panel, ...]:
    def read(area: Area) -> Draft:
        return _read_sides(_kept_to(reader, area, areas), area, hints_for(area, areas, hints))

    drafts = []
    for draft in map(read, areas):
        drafts += [read(facet) for facet in facets_of(reader.sheet, draft.area, draft.sides["x"].axis)] or [draft]
    for direction in OTHER:
        share_axes(reader.sheet, drafts, direction)
    drafts = [draft for draft in drafts if _is_chart(draft)]
    _find_captions(reader, drafts)
    return tuple(panel for draft in _in_reading_order(drafts) for panel in _finish(draft, reader))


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
    return Draft(area, sides)


def _is_chart(draft: Draft) -> bool:
    measured = draft.sides["x"].is_measured or draft.sides["y"].is_measured
    return measured or draft.area.hinted or len(draft.area.runs) == 2


def _own_boxes(draft: Draft) -> list[Box]:
    far = [word.box for word in draft.area.far.labels] if draft.area.far else []
    return [box for side in draft.sides.values() for box in side.boxes] + far


def _find_captions(reader: SideReader, drafts: Sequence[Draft]) -> None:
    sheet = reader.sheet
    taken = [box for draft in drafts for box in _own_boxes(draft)]
    edges = np.array([(box.left, box.top, -box.right, -box.bottom) for box in taken]).reshape(-1, 4)
    free = []
    for word in reader.free:
        touched = (edges < (word.box.right + 1, word.box.bottom + 1, 1 - word.box.left, 1 - word.box.top)).all(axis=1)
        if not any(_is_part_of(word, taken[i]) for i in np.flatnonzero(touched)):
            free.append(word)
    free = _take_letters(free, drafts, sheet.height)
    for draft in drafts if not sheet.picture.words else ():
        free = _with_whole_labels(reader, free, draft, drafts)
    for name in ("y", "second", "third", "x"):
        direction: Direction = "x" if name == "x" else "y"
        for draft in drafts:
            if name in draft.sides:
                draft.captions[name] = _axis_label(sheet, free, draft, drafts, name)
        _share_captions(sheet, free, drafts, name, direction)
        free = [word for word in free if not any(word in draft.captions.get(name, ()) for draft in drafts)]
    for draft in drafts:
        above = [box for box in _own_boxes(draft) if box.bottom < draft.box.top]
        draft.captions["title"] = (
            find_heading(sheet, free, _caption(sheet, free, draft, drafts, "x", -1, above))
            or find_inner_title(sheet, free, draft.box)
            or draft.captions["letter"]
        )


def _take_letters(words: list[Word], drafts: Sequence[Draft], height: float) -> list[Word]:
    """Give each panel its letter. Text after one stays among the words if it is above the panel, as a title is."""
    letters = find_letters(words, [draft.box for draft in drafts], height)
    rests: dict[Word, list[Word]] = {}
    for draft, word in zip(drafts, letters, strict=True):
        draft.captions["letter"] = []
        if word:
            draft.letter = as_printed(word, [each for each in letters if each])
            rest = replace(word, text=after_letter(word), parts=())
            draft.captions["letter"] = [rest]
            rests.setdefault(word, [rest] if rest.text and word.box.top < draft.box.bottom else [])
    return [each for word in words for each in rests.get(word, [word])]


def _with_whole_labels(reader: SideReader, words: list[Word], draft: Draft, drafts: Sequence[Draft]) -> list[Word]:
    for name, side in draft.sides.items():
        direction: Direction = "x" if name == "x" else "y"
        if side.boxes and (
            margin := find_margin(reader.sheet, draft.box, direction, side.outward, _others(draft, drafts))
        ):
            beyond = max(margin.depth_of(box)[1] for box in side.rim)
            words = mend_caption(margin, beyond, words, reader.engine)
    return words


def _axis_label(sheet: Sheet, words: list[Word], draft: Draft, drafts: Sequence[Draft], name: str) -> list[Word]:
    """In the usual place, or else in each rarer one."""
    direction: Direction = "x" if name == "x" else "y"
    side = draft.sides[name]
    if name in draft.lenders:
        turned = [word for word in words if word.angle]  # level text between panels is a title
        return _caption(sheet, turned, draft, drafts, "y", side.outward, ()) if name == "y" else []
    if found := _caption(sheet, words, draft, drafts, direction, side.outward, side.rim):
        return found
    lengthwise = [word for word in words if bool(word.angle) == (direction == "y") and len(word.text) > 2]
    extent, others = along(draft.box, direction), _others(draft, drafts)
    for flank in (side.outward, -side.outward) if side.boxes else ():  # beside the shorter tick labels, or among them
        edge = median(end(across(box, direction), flank) for box in side.boxes)
        if found := find_caption(sheet, lengthwise, direction, extent, edge, side.outward, others):
            return found
    line = end(across(draft.box, direction), side.outward)
    if found := find_label_at_end(sheet, words, direction, draft.box, line):
        return found
    is_only = name == "y" and "second" not in draft.sides and len(drafts) == 1
    return (
        _caption(sheet, [word for word in words if word.angle], draft, drafts, "y", -side.outward, ())
        if is_only
        else []
    )


def _others(draft: Draft, drafts: Sequence[Draft]) -> list[Box]:
    """The plot areas that a panel neither is nor lies in."""
    return [other.box for other in drafts if other.box.shared_area(draft.box) < 0.5 * draft.box.area]


def _is_part_of(word: Word, label: Box) -> bool:
    """Whether a word is a tick label, a line of one, or several that were read as one."""
    if word.angle % 90:
        return word.box == label
    shared = label.grown(1).shared_area(word.box)
    is_within = shared > 0.95 * word.box.area and label.area < MAX_LABEL_WORDS * word.box.area
    return (
        is_within or shared > 0.95 * label.area or (bool(word.parts) and shared > 0.7 * min(word.box.area, label.area))
    )


def _caption(
    sheet: Sheet,
    words: list[Word],
    draft: Draft,
    drafts: Sequence[Draft],
    direction: Direction,
    outward: int,
    labels: Sequence[Box],
) -> list[Word]:
    edge = end(across(reduce(Box.union, labels, draft.box), direction), outward)
    return find_caption(sheet, words, direction, along(draft.box, direction), edge, outward, _others(draft, drafts))


def _share_captions(sheet: Sheet, words: list[Word], drafts: Sequence[Draft], name: str, direction: Direction) -> None:
    """A panel without a label takes that of its row or column, or the one centred on the whole figure."""
    having = [draft for draft in drafts if draft.captions.get(name)]
    lacking = [draft for draft in drafts if name in draft.sides and draft not in having]
    if not lacking or len(drafts) < 2:
        return
    whole = reduce(Box.union, (box for draft in drafts for box in (draft.box, *_own_boxes(draft))))
    outward = lacking[0].sides[name].outward
    common = find_caption(
        sheet, words, direction, along(whole, direction), end(across(whole, direction), outward), outward, ()
    )
    for draft in lacking:
        donors = [other.captions[name] for other in neighbours(draft, having, direction, sheet.height)]
        draft.captions[name] = donors[0] if donors else common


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
    axes = {
        name: replace(side.axis, label=caption_text(draft.captions.get(name, []))) for name, side in draft.sides.items()
    }
    text_boxes = (*_own_boxes(draft), *(word.box for words in draft.captions.values() for word in words))
    title = caption_text(draft.captions["title"])
    for name in ("y", "second", "third"):
        if name in axes and (name == "y" or not _repeats(draft.sides["y"], draft.sides[name], box)):
            named = (("x axis", draft.sides["x"]), ("y axis" if name == "y" else f"{name} y axis", draft.sides[name]))
            doubts = tuple(
                Doubt(f"the {what} {side.doubt}", reduce(Box.union, side.boxes) if side.boxes else box)
                for what, side in named
                if side.doubt
            )
            yield Panel(box, axes["x"], axes[name], title, name != "y", text_boxes, doubts, draft.letter)


def _repeats(first: Side, second: Side, box: Box) -> bool:
    """Whether the far side shows the same scale again."""
    if not (first.axis.scale and second.axis.scale) or first.axis.is_category:
        return False
    ends = box.top, box.bottom
    values = second.axis.scale.to_value(ends)
    if first.axis.scale.kind == "log" and (values <= 0).any():
        return False
    return bool(abs(first.axis.scale.to_pixel(values) - ends).max() < SAME_SCALE * box.height)
