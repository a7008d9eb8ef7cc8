"""Where the figures lie on a page, and what their captions say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from plotlift.model.geometry import Box
from plotlift.stages.load.vector.graphics import TEXT_SHARE
from plotlift.stages.load.vector.objects import overlap
from plotlift.stages.load.vector.prose import Paragraph

# Lengths are in points.
LABEL_GAP = 13.0  # from a drawing to its labels, and from one label to the next
PANEL_GAP = 90.0  # between two panels of a figure
MIN_UNCAPTIONED = (110.0, 70.0)  # width and height of a figure with no caption; a logo is smaller
MARGIN = 0.02  # of a figure's longer side, left around its ink
MIN_PAPER_LINES = 8  # of prose; a page with fewer is one figure, or a slide
MAX_GROWTH = 12  # rounds of taking in labels
MAX_DRAWINGS = 200  # a page with more is one picture in many pieces


@dataclass(frozen=True, slots=True)
class PageFigure:
    box: Box
    name: str = ""  # "fig3"
    caption: str = ""


Gap = Callable[[Box, Box], Box | None]  # the space between a drawing and a caption, if it lies that way


def labels_of(figures: Sequence[PageFigure], page: int | None, alone: bool) -> list[str]:
    """What tells them from the file's other figures. `alone`: the file has no other page."""
    if alone and len(figures) == 1:
        return [""]
    names = ["-".join(filter(None, [f"p{page or 1}", figure.name])) for figure in figures]
    return [f"{name}-{count + 1}" if (count := names[:i].count(name)) else name for i, name in enumerate(names)]


def find_figures(
    page: Box, drawings: list[Box], paragraphs: list[Paragraph], ink: list[Box], reach: float = LABEL_GAP
) -> list[PageFigure]:
    """In reading order. `ink` has the box of every shape and word; a figure takes in what is within `reach`."""
    if len(drawings) > MAX_DRAWINGS:
        drawings = [reduce(Box.union, drawings)]
    captions = [each for each in paragraphs if each.figure_name]
    prose = [each for each in paragraphs if each.is_prose and not each.figure_name and not _is_on(each.box, drawings)]
    walls = [each.box for each in (*captions, *prose)]
    owned, rest = _share_out(drawings, captions, walls)
    if not owned and sum(len(each.lines) for each in prose) < MIN_PAPER_LINES:
        whole = [reduce(Box.union, ink)] if ink else []
        return [PageFigure(_with_margin(box, [], page)) for box in whole if box.area]
    owned |= {i: box for i, each in enumerate(captions) if i not in owned and (box := _just_over(each.box, ink, walls))}
    for i, box in owned.items():  # what touches a figure is part of it, whatever text lies between
        touching = [drawing for drawing in rest if _distance(drawing, box) < LABEL_GAP]
        owned[i] = reduce(Box.union, touching, box)
        rest = [drawing for drawing in rest if drawing not in touching]
    found = [(box, captions[i].figure_name, captions[i].text) for i, box in sorted(owned.items())]
    found += [(box, "", "") for box in _uncaptioned(rest, walls, paragraphs)]
    figures = []
    for box, name, text in found:
        others = [*walls, *(other for other, *_ in found if other is not box)]
        figures.append(PageFigure(_with_margin(_with_labels(box, ink, others, reach), others, page), name, text))
    return figures


def _just_over(caption: Box, ink: list[Box], walls: list[Box]) -> Box | None:
    """The start of a figure that is only text and rules."""
    space = Box(caption.left, caption.top - 2 * LABEL_GAP, caption.right, caption.top - 1)
    near = [box for box in ink if box.shared_area(space) and not _is_on(box, walls)]
    return reduce(Box.union, near) if near else None


def _is_on(box: Box, drawings: Sequence[Box]) -> bool:
    return any(box.shared_area(drawing) > 0.5 * box.area for drawing in drawings)


def _over(upper: Box, lower: Box) -> Box | None:
    left, right = max(upper.left, lower.left), min(upper.right, lower.right)
    fits = left < right and upper.centre[1] < lower.top
    return Box(left, min(upper.bottom, lower.top), right, lower.top) if fits else None


def _under(lower: Box, upper: Box) -> Box | None:
    return _over(upper, lower) if upper.bottom < lower.centre[1] else None


def _beside(one: Box, other: Box) -> Box | None:
    top, bottom = max(one.top, other.top), min(one.bottom, other.bottom)
    left, right = min(one.right, other.right), max(one.left, other.left)
    return Box(left, top, right, bottom) if top < bottom and 0 <= right - left < PANEL_GAP else None


def _share_out(drawings: list[Box], captions: list[Paragraph], walls: list[Box]) -> tuple[dict[int, Box], list[Box]]:
    """The box of each caption's drawings, and the drawings that have none."""
    boxes = dict(enumerate(caption.box for caption in captions))
    # A page keeps to one habit, and captions under their figures are the usual one.
    owners = max((_owners(drawings, boxes, walls, way) for way in (_over, _under)), key=lambda o: len({*o.values()}))
    for way in (_over, _beside, _under):
        free = {i: box for i, box in boxes.items() if i not in owners.values()}
        owners |= _owners([each for each in drawings if each not in owners], free, walls, way)
    owned: dict[int, Box] = {}
    for drawing, i in sorted(owners.items(), key=lambda pair: pair[1]):
        owned[i] = drawing.union(owned.get(i, drawing))
    rest = [drawing for drawing in drawings if drawing not in owners]
    # A short caption does not reach under the outer panels.
    for drawing in sorted(rest, key=lambda each: min((_distance(each, box) for box in owned.values()), default=0)):
        near = [i for i, box in owned.items() if _belong_together(drawing, box, walls)]
        if near:
            i = min(near, key=lambda i: _distance(drawing, owned[i]))
            owned[i] = owned[i].union(drawing)
            rest.remove(drawing)
    return owned, rest


def _owners(drawings: list[Box], captions: dict[int, Box], walls: list[Box], way: Gap) -> dict[Box, int]:
    """For each drawing, the nearest caption that no prose parts it from."""
    owners = {}
    for drawing in drawings:
        gaps = {i: gap for i, caption in captions.items() if (gap := way(drawing, caption))}
        clear = [i for i, gap in gaps.items() if not any(gap.shared_area(wall) for wall in walls)]
        if clear:
            owners[drawing] = min(clear, key=lambda i: _distance(drawing, captions[i]) - gaps[i].width / 10)
    return owners


def _distance(one: Box, other: Box) -> float:
    return max(one.left - other.right, other.left - one.right, one.top - other.bottom, other.top - one.bottom, 0.0)


def _belong_together(one: Box, other: Box, walls: list[Box]) -> bool:
    return _distance(one, other) < PANEL_GAP and not _walled(other, one.union(other), walls)


def _walled(box: Box, grown: Box, walls: Sequence[Box]) -> bool:
    return any(grown.shared_area(wall) > box.shared_area(wall) + 0.02 * wall.area for wall in walls)


def _uncaptioned(drawings: list[Box], walls: list[Box], paragraphs: list[Paragraph]) -> list[Box]:
    groups: list[Box] = []
    for drawing in drawings:
        near = next((i for i, group in enumerate(groups) if _belong_together(drawing, group, walls)), None)
        groups.append(drawing if near is None else groups.pop(near).union(drawing))
    lines = [line.box for each in paragraphs for line in each.lines]
    large = [box for box in groups if box.width > MIN_UNCAPTIONED[0] and box.height > MIN_UNCAPTIONED[1]]
    # A listing, a table or a boxed theorem is full of text.
    return [box for box in large if sum(box.shared_area(line) for line in lines) < TEXT_SHARE * box.area]


def _with_labels(box: Box, ink: list[Box], walls: list[Box], reach: float) -> Box:
    """Take in the words and the small marks around a drawing, as far as they follow each other closely."""
    edges = np.array([(each.left, each.top, each.right, each.bottom) for each in ink])
    for _ in range(MAX_GROWTH):
        beyond = np.hstack([(box.left, box.top) - edges[:, :2], edges[:, 2:] - (box.right, box.bottom)]).max(axis=1)
        gap = np.hstack([(box.left, box.top) - edges[:, 2:], edges[:, :2] - (box.right, box.bottom)]).max(axis=1)
        before = box
        for each in (ink[i] for i in np.flatnonzero((beyond > 0) & (gap < reach))):
            if each.width < 1.2 * box.width and not _is_on(each, walls) and not _walled(box, box.union(each), walls):
                box = box.union(each)
        if box == before:
            break
    return box


def _with_margin(box: Box, walls: list[Box], page: Box) -> Box:
    margin = MARGIN * max(box.width, box.height)
    grown = overlap(box.grown(margin), page) or page
    for wall in walls:
        if grown.shared_area(wall) and not box.shared_area(wall):
            room = Box(
                wall.right if wall.right <= box.left else grown.left,
                wall.bottom if wall.bottom <= box.top else grown.top,
                wall.left if wall.left >= box.right else grown.right,
                wall.top if wall.top >= box.bottom else grown.bottom,
            )
            grown = overlap(grown, room) or grown
    return grown
