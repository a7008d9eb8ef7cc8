"""Reading labels again, one at each tick mark: for those that touch each other or that the text stage missed."""

from dataclasses import replace

import cv2
import numpy as np

from plotlift.arrays.ranks import median_colour, percentile
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.model.picture import Picture
from plotlift.model.text import Word
from plotlift.stages.axes.fit import Floats
from plotlift.stages.axes.marks import marks_on
from plotlift.stages.axes.rules import Rule
from plotlift.stages.axes.sheet import Sheet, Span, box_of
from plotlift.stages.text import Engine, read_box

MAJOR = 0.75  # of the longest marks' strength
MAX_MARKS = 40
DEPTH: dict[Direction, float] = {"x": 5.0, "y": 7.0}  # text heights from an axis in which its labels lie
HALF_CELL: dict[Direction, float] = {"x": 3.5, "y": 1.6}  # text heights, at most
LABEL_GAP: dict[Direction, float] = {"x": 0.35, "y": 0.6}  # text heights of paper that end a label
DARK = 70  # grey levels from the paper


def major_marks(sheet: Sheet, direction: Direction, line: Rule, outward: int, extent: Span) -> Floats:
    """The places of an axis's longest tick marks, outer ones before inner."""
    for side in (outward, -outward):
        marks = marks_on(sheet, direction, line, side, extent)
        inside = (marks.places > extent[0] + 2) & (marks.places < extent[1] - 2)
        within = (marks.places > extent[0] - 2) & (marks.places < extent[1] + 2)
        if inside.any():
            major = marks.places[within & (marks.strengths >= MAJOR * percentile(marks.strengths[inside], 90))]
            if 2 <= len(major) <= MAX_MARKS:
                return np.asarray(major)
    return np.zeros(0)


def read_at_mark(
    sheet: Sheet, engine: Engine, direction: Direction, line: Rule, outward: int, place: float, pitch: float
) -> Word | None:
    half = min(pitch / 2, HALF_CELL[direction] * sheet.height)
    box = _label_box(sheet, direction, line, outward, (place - half, place + half))
    if box is None:
        return None
    patch = sheet.picture.pixels[box.slices]
    margin = round(2 * sheet.height)
    paper = median_colour(sheet.picture.pixels[box.grown(sheet.height).slices]).tolist()
    alone = Picture(
        np.asarray(cv2.copyMakeBorder(patch, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=paper))
    )
    inner = Box(margin, margin, margin + patch.shape[1], margin + patch.shape[0])
    lying = box.height > 1.6 * sheet.height or box.height < 0.8 * min(box.width, sheet.height)
    word = read_box(alone, inner, engine, 90 if lying and box.width < 1.4 * sheet.height else 0)
    return word and replace(word, box=box, parts=())


def _label_box(sheet: Sheet, direction: Direction, line: Rule, outward: int, cell: Span) -> Box | None:
    """Around the first ink of a letter's size beyond the tick mark, within a cell."""
    grey = sheet.lengthwise(sheet.grey, direction)
    first = max(round(cell[0]), 0)
    columns = int(line.position + outward * (line.width / 2 + 1.5)) + outward * np.arange(
        round(DEPTH[direction] * sheet.height)
    )
    columns = columns[(columns >= 0) & (columns < grey.shape[1])]
    band = grey[first : max(round(cell[1]), 0), columns]
    if not band.size:
        return None
    inked = band < int(band.max()) - DARK
    heights = np.where(inked.any(axis=0), len(inked) - inked.argmax(axis=0) - inked[::-1].argmax(axis=0), 0)
    on_mark = (heights > 0) & (heights < 0.3 * sheet.height)
    after_mark = int(np.argmin(np.r_[on_mark, False]))
    used = after_mark + np.flatnonzero(heights[after_mark:])
    if not len(used) or used[0] > 2.5 * sheet.height:
        return None
    used = np.split(used, np.flatnonzero(np.diff(used) > LABEL_GAP[direction] * sheet.height) + 1)[0]
    rows = first + np.flatnonzero(inked[:, used].any(axis=1))
    box = box_of(direction, (float(rows[0]), rows[-1] + 1.0), (float(columns[used].min()), columns[used].max() + 1.0))
    return box if max(box.width, box.height) > 0.6 * sheet.height else None
