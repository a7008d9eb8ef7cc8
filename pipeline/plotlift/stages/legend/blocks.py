"""Columns side by side make a block; a block that scores well enough is a legend."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from math import ceil
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.model.geometry import Box
from plotlift.stages.legend.columns import Column, Row
from plotlift.stages.legend.page import FAINTEST_INK, Page

# All in text heights.
COLUMN_GAP = 12.0  # columns of equal width leave this much after a short entry
SAME_ROW = 0.5
FRAME_REACH = 3.0
LINE_LENGTH = 1.3  # a sample this long is a line or a wide swatch
LEVEL = 0.35  # between the middles of a sample and its text

SAME_LOOK = 22  # levels; two samples differ by more somewhere

# An entry scores 1, times these where they apply.
TOUCHED = 0.35  # something hangs on its sample
NO_NAME = 0.8
ASKEW = 0.5  # its sample is not level with it
REPEATED = 0.25  # an earlier entry has the same sample
UNALIGNED = 0.6  # a bare marker among the data, with no entry above or below
KEYED = 0.55  # added share where the sample is drawn as only a key is
FRAMED = 0.6  # added once
COST = 0.22  # taken from every entry, so that many poor ones do not add up
ENOUGH = 1.2  # the least score of a legend


@dataclass(frozen=True, slots=True)
class Block:
    columns: tuple[Column, ...]  # from the left

    @property
    def rows(self) -> list[Row]:
        return [row for column in self.columns for row in column.rows]

    @property
    def unit(self) -> float:
        return median(column.unit for column in self.columns)

    @property
    def box(self) -> Box:
        return reduce(Box.union, (column.box for column in self.columns))


def join_columns(columns: Sequence[Column], plot_areas: Sequence[Box]) -> list[Block]:
    chains: list[list[Column]] = []
    for column in sorted(columns, key=lambda column: column.box.left):
        before = [chain for chain in chains if _side_by_side(chain[-1], column, plot_areas)]
        if before:
            max(before, key=lambda chain: chain[-1].box.right).append(column)
        else:
            chains.append([column])
    return [Block(tuple(chain)) for chain in chains]


def _side_by_side(left: Column, right: Column, plot_areas: Sequence[Box]) -> bool:
    unit = left.unit
    homes = [[area.contains(column.box.centre) for area in plot_areas] for column in (left, right)]
    level = any(abs(a.sample.centre[1] - b.sample.centre[1]) <= SAME_ROW * unit for a in left.rows for b in right.rows)
    near = -unit < right.box.left - left.box.right < COLUMN_GAP * unit
    offset = abs(left.rows[0].sample.centre[1] - right.rows[0].sample.centre[1]) > 3 * unit
    return level and near and not offset and homes[0] == homes[1] and 0.6 < right.unit / unit < 1.7


def find_frame(page: Page, box: Box, unit: float) -> Box | None:
    """The rectangle drawn around `box`. Grid lines make one too, but run on past its corners."""
    patch = page.patch(box.grown(FRAME_REACH * unit), box, unit)
    rows, columns = patch.slices(box)
    ink = patch.strength > FAINTEST_INK
    level, upright = ink[:, columns].mean(axis=1) > 0.95, ink[rows].mean(axis=0) > 0.95
    gaps = [level[: rows.start][::-1], level[rows.stop :], upright[: columns.start][::-1], upright[columns.stop :]]
    if not all(gap.any() for gap in gaps):
        return None
    top, bottom, left, right = (int(gap.argmax()) + 1 for gap in gaps)
    past = max(round(0.4 * unit), 5)  # pixels, which clear the frame's own thickness
    beyond = [max(columns.start - left - past, 0), min(columns.stop + right + past - 1, ink.shape[1] - 1)]
    if ink[np.ix_([rows.start - top, rows.stop + bottom - 1], beyond)].all():
        return None
    return Box(box.left - left, box.top - top, box.right + right, box.bottom + bottom).grown(2)


def score(page: Page, block: Block, framed: bool, plot_areas: Sequence[Box], texts: Sequence[Box]) -> float:
    """Evidence that the block is a legend, and not labels that happen to stand beside marks."""
    rows, unit = block.rows, block.unit
    apart = framed or not any(area.contains(block.box.centre) for area in plot_areas)
    looks = [look_of(page, row.sample, unit) for row in rows]
    total, is_row = FRAMED * framed, len(rows) == len(block.columns) > 2
    for i, row in enumerate(rows):
        if _is_tick(row, plot_areas) and not (framed and row.sample.height < unit < row.sample.width):
            continue
        worth = 1.0 if row.free else TOUCHED
        if not _reads_as_name(row):
            worth *= NO_NAME if len(rows) == 1 or len(block.columns) == 1 or framed else NO_NAME**2
        if not _is_level(row, unit) or not is_row and _has_nearer_text(row, texts):
            worth *= ASKEW
        if any(look_alike(looks[i], other) for other in looks[:i]):
            worth *= REPEATED
        keyed = _is_drawn_as_key(row, looks[i], unit, apart)
        if len(rows) == len(block.columns) and not (keyed or apart or _is_close_set(block)):
            worth *= UNALIGNED
        total += worth * (1 + KEYED * keyed) - COST
    return total


def is_drawn_out(block: Block) -> bool:
    """Whether the samples are lines, which no icon or stray blot resembles."""
    return all(row.sample.width >= max(LINE_LENGTH * block.unit, 1.5 * row.sample.height) for row in block.rows)


def _is_close_set(block: Block) -> bool:
    """Whether a row of entries follow closely, each text at the same distance from its sample."""
    gaps = [row.text_box.left - row.sample.right for row in block.rows]
    close = all(b.box.left - a.box.right < FRAME_REACH * block.unit for a, b in pairwise(block.columns))
    return len(gaps) > 1 and close and max(gaps) - min(gaps) <= 0.2 * block.unit + 1


def _has_nearer_text(row: Row, texts: Sequence[Box]) -> bool:
    sample, gap = row.sample, row.text_box.left - row.sample.right
    return any(
        -2 < sample.left - box.right < 0.9 * gap - 1 and box.top < sample.centre[1] < box.bottom for box in texts
    )


def _is_tick(row: Row, plot_areas: Sequence[Box]) -> bool:
    """Whether the sample is a tick mark on a plot area's side, or a bar that starts there."""
    sample, text = row.sample, row.lines[0].box
    beside = [area for area in plot_areas if area.top - 2 < sample.centre[1] < area.bottom + 2]
    if sample.width < text.height and sample.height < text.height / 2:
        return any(sample.left - 2 < x < text.left for area in beside for x in (area.left, area.right))
    return sample.height > text.height / 2 and any(sample.left - 2.5 < area.left < sample.centre[0] for area in beside)


def _reads_as_name(row: Row) -> bool:
    """Markers are often read as one letter, and values printed on a chart have a decimal point or a percent sign."""
    text = row.lines[0].text
    return sum(map(str.isalnum, text)) > 1 and not re.fullmatch(r"-?[\d,]*(\.\d+%?|%)", text)


def _is_level(row: Row, unit: float) -> bool:
    middles = (row.lines[0].box.centre[1], row.text_box.centre[1])
    return min(abs(row.sample.centre[1] - middle) for middle in middles) <= LEVEL * unit + 1


def look_of(page: Page, sample: Box, unit: float) -> NDArray[np.float32]:
    """The sample's pixels, in a window of whole text heights."""
    x, y = sample.centre
    half_width = (ceil(sample.width / unit / 2 + 0.2)) * unit
    patch = page.patch(Box(x - half_width, y - unit / 2, x + half_width, y + unit / 2).grown(2), sample, unit)
    size = 2 * round(half_width), max(round(unit), 1)
    return np.asarray(cv2.getRectSubPix(patch.pixels, size, (x - patch.left - 0.5, y - patch.top - 0.5)), np.float32)


def look_alike(a: NDArray[np.float32], b: NDArray[np.float32]) -> bool:
    return a.shape == b.shape and bool(np.abs(cv2.blur(a - b, (3, 3))).max() < SAME_LOOK)


def _is_drawn_as_key(row: Row, look: NDArray[np.float32], unit: float, apart: bool) -> bool:
    """Whether the sample has a shape that data seldom have: a level line or a swatch or, away from data, a blot."""
    sample = row.sample
    if not row.free or sample.width < LINE_LENGTH * unit:
        return row.free and apart and min(sample.width, sample.height) >= 0.5 * unit
    ink = np.abs(look - np.median(look[:, [0, -1]], axis=(0, 1))).max(axis=2)
    columns = np.flatnonzero(ink.max(axis=0) > ink.max() / 3)
    if not len(columns):
        return False
    heights = np.arange(len(ink)) @ ink[:, columns] / ink[:, columns].sum(axis=0)
    return bool(np.ptp(np.percentile(heights, [10, 90])) < 0.15 * unit + 0.5)
