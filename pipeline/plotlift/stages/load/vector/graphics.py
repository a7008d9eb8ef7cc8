"""Where a page has drawings and pictures."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

import cv2
import numpy as np
import pypdfium2.raw as raw

from plotlift.model.geometry import Box
from plotlift.stages.load.vector.objects import IMAGE, PATH, TEXT, Placed
from plotlift.stages.load.vector.paths import path_paint

# Lengths are in points.
NEAR = 4.0  # objects this close are one drawing
THIN = 3.0  # an object no thicker is a rule: of a table, a fraction, a header
MIN_SIDE = 24.0  # of a drawing; a banner or an icon is smaller
CELLS = 500  # along the page's longer side, in the map of what is drawn
BACKDROP = 0.8  # of the page
RECTANGLE = 6  # segments at most
MIN_PAPER = 400 * 600  # on a smaller page, a rectangle near the edge is the frame of a plot
FULL_WIDTH = 0.9  # of a drawing
TEXT_SHARE = 0.12  # of its area; a chart has less text on it


def drawings_of(objects: Sequence[Placed], page: Box) -> list[Box]:
    """The boxes of the groups of objects that are more than rules."""
    shown = [each for each in objects if each.kind != TEXT and is_ink(each, page)]
    if not any(_is_solid(each.box) for each in shown):
        return []
    scale = CELLS / max(page.width, page.height)
    cells = np.zeros((CELLS + 1, CELLS + 1), np.uint8)
    for each in shown:
        box = each.box.grown(NEAR / 2)
        cells[Box(box.left * scale, box.top * scale, box.right * scale, box.bottom * scale).slices] = 1
    labels = cv2.connectedComponents(cells)[1]
    groups = defaultdict(list)
    for each in shown:
        x, y = each.box.centre
        groups[labels[int(y * scale), int(x * scale)]].append(each)
    text = [each.box for each in objects if each.kind == TEXT]
    return [drawing for members in groups.values() if (drawing := _drawing(members, text))]


def _drawing(members: list[Placed], text: list[Box]) -> Box | None:
    """None for rules alone, and for the tint or the frame around a listing."""
    box = reduce(Box.union, (each.box for each in members))
    solid = [each for each in members if _is_solid(each.box)]
    if not solid or min(box.width, box.height) < MIN_SIDE:
        return None
    is_panel = all(each.kind == PATH and each.box.width > FULL_WIDTH * box.width for each in solid)
    return None if is_panel and sum(box.shared_area(each) for each in text) > TEXT_SHARE * box.area else box


def is_ink(placed: Placed, page: Box) -> bool:
    """False for blank paper, and for a tint behind the whole page or a border around it."""
    if placed.kind != PATH:
        return placed.kind == IMAGE or placed.box.area < BACKDROP * page.area
    if placed.box.area < MIN_SIDE**2:
        return True
    paint = path_paint(placed.handle, 1.0)
    if placed.box.area > BACKDROP * page.area and raw.FPDFPath_CountSegments(placed.handle) <= RECTANGLE:
        return "stroke" in paint and min(paint["stroke"]) < 255 and page.area < MIN_PAPER
    return any(min(paint[part]) < 255 for part in ("fill", "stroke") if part in paint)


def _is_solid(box: Box) -> bool:
    return min(box.width, box.height) > THIN
