"""Columns side by side make a block; a block that scores well enough is a legend."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from math import dist
from statistics import median

from plotlift.legend.columns import Column, Row
from plotlift.legend.page import Page
from plotlift.model.geometry import Box

# All in text heights.
COLUMN_GAP = 12.0  # columns of equal width leave this much after a short entry
SAME_ROW = 0.5
FRAME_REACH = 3.0
LINE_LENGTH = 1.3  # a sample this long and flatter than a swatch is a line
SAME_COLOUR = 25  # levels

ENOUGH = 1.5  # the least score of a legend; a clear entry gives 1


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
    return level and near and homes[0] == homes[1] and 0.6 < right.unit / unit < 1.7


def find_frame(page: Page, box: Box, unit: float) -> Box | None:
    """The rectangle drawn around `box`."""
    patch = page.patch(box.grown(FRAME_REACH * unit), box, unit)
    rows, columns = patch.slices(box)
    ink = patch.strength > 12
    level, upright = ink[:, columns].mean(axis=1) > 0.95, ink[rows].mean(axis=0) > 0.95
    gaps = [level[: rows.start][::-1], level[rows.stop :], upright[: columns.start][::-1], upright[columns.stop :]]
    if not all(gap.any() for gap in gaps):
        return None
    top, bottom, left, right = (float(gap.argmax()) + 2 for gap in gaps)
    return Box(box.left - left, box.top - top, box.right + right, box.bottom + bottom)


def score(block: Block, framed: bool, plot_areas: Sequence[Box]) -> float:
    """Evidence that the block is a legend, and not labels that happen to stand beside marks."""
    rows, unit = block.rows, block.unit
    outside = not any(area.contains(block.box.centre) for area in plot_areas)
    total = sum(0.0 if _is_tick(row, plot_areas) else 1.0 if row.clear else 0.4 for row in rows) + 0.7 * framed
    if len(rows) == 1:
        return total + 0.6 * _is_drawn_as_key(rows[0], unit, outside) - 0.5 * (not rows[0].clear)
    if len(block.columns) == len(rows) and not (framed or outside):
        total -= 0.6 * sum(not _is_drawn_as_key(row, unit, outside) for row in rows)
    if not (framed or outside) and _all_alike(rows, unit):
        total -= 0.5 * len(rows)
    return total


def _is_tick(row: Row, plot_areas: Sequence[Box]) -> bool:
    """Whether the side of a plot area parts the text from its sample, or touches the sample."""
    middle = row.sample.centre[1]
    sides = (x for area in plot_areas if area.top - 2 < middle < area.bottom + 2 for x in (area.left, area.right))
    return any(row.sample.left - 2 < x < row.text_box.left and row.sample.width < row.text_box.height for x in sides)


def _is_drawn_as_key(row: Row, unit: float, outside: bool) -> bool:
    """Whether the sample is level with its text and of a shape that data seldom have."""
    sample = row.sample
    level = abs(sample.centre[1] - row.text_box.centre[1]) <= 0.4 * unit
    wide = sample.width >= LINE_LENGTH * unit and sample.width > 1.3 * sample.height
    return level and (wide or (outside and min(sample.width, sample.height) >= 0.5 * unit))


def _all_alike(rows: Sequence[Row], unit: float) -> bool:
    """Whether these are small marks of one colour and size, as labelled points are."""
    return all(
        dist(a.colour, b.colour) < SAME_COLOUR
        and max(abs(a.sample.width - b.sample.width), abs(a.sample.height - b.sample.height)) <= 1
        and a.sample.width < LINE_LENGTH * unit
        for a, b in combinations(rows, 2)
    )
