"""Legends set in one row: entries that were missed are found where the others' samples say they would be."""

from collections.abc import Sequence
from statistics import median

from plotlift.legend.blocks import COLUMN_GAP, Block
from plotlift.legend.columns import LEGIBLE, Column, Row, text_from
from plotlift.legend.page import Page, Patch
from plotlift.legend.samples import HALF_TALLEST, sample_within
from plotlift.model.geometry import Box
from plotlift.model.text import Word

SAME_SIZE = 0.25  # text heights between the sizes of two samples
FIRST_REACH = 30  # text heights before the first entry that are searched


def complete_strip(page: Page, block: Block, lines: Sequence[Word], bounds: Sequence[Box]) -> Block:
    """The search stays in or out of each of the `bounds`, as the block does. All lie on the block's page."""
    rows, unit = block.rows, block.unit
    if len(rows) > len(block.columns):
        return block
    middle = median(row.sample.centre[1] for row in rows)
    room = Box(block.box.left - FIRST_REACH * unit, middle - 3 * unit, page.picture.pixels.shape[1], middle + 3 * unit)
    patch = page.patch(room, rows[0].text_box, unit)
    band = Box(patch.left, middle - 0.4 * unit, patch.box.right, middle + 0.4 * unit)
    threshold = min(patch.threshold(row.sample) for row in rows)
    found, free_from = list(rows), 0.0
    for start, _ in patch.column_runs(band, threshold):
        if start < free_from or any(row.box.left - 2 <= start <= row.box.right + 1 for row in found):
            continue
        if start > max(row.box.right for row in found) + COLUMN_GAP * unit:
            break
        if any(area.contains((start, middle)) != area.contains(block.box.centre) for area in bounds):
            continue
        row = _row_from(page, patch, start, rows, threshold, lines)
        if row:
            found.append(row)
            free_from = row.box.right
    found.sort(key=lambda row: row.sample.left)
    first = found.index(rows[0])
    while first and found[first].box.left - found[first - 1].box.right < COLUMN_GAP * unit:
        first -= 1
    return Block(tuple(Column((row,), unit, row.text_box.left) for row in found[first:]))


def _row_from(
    page: Page, patch: Patch, start: int, known: Sequence[Row], threshold: float, lines: Sequence[Word]
) -> Row | None:
    """The entry whose sample starts at this column, if the ink there is shaped like the known samples."""
    unit, middle = patch.unit, median(row.sample.centre[1] for row in known)
    width = median(row.sample.width for row in known)
    gap = median(row.text_box.left - row.sample.right for row in known)
    if any(
        line.box.left + 0.5 * unit < start < line.box.right and line.box.top < middle < line.box.bottom
        for line in lines
    ):
        return None
    room = Box(
        start,
        middle - HALF_TALLEST * unit,
        start + width + min(gap / 2, SAME_SIZE * unit),
        middle + HALF_TALLEST * unit,
    )
    sample = sample_within(patch, room, middle, threshold)
    if sample is None or not _is_like(patch, sample, known, threshold):
        return None
    limit = min((row.sample.left - 1 for row in known if row.sample.left > start), default=patch.box.right)
    text = text_from(patch, sample.right + max(gap / 2, 1), middle, limit)
    if text is None or abs(text.left - sample.right - gap) > 2 * SAME_SIZE * unit:
        return None
    line = next(
        (line for line in lines if line.box.shared_area(text) > 0.6 * text.area and line.box.left > text.left - 2), None
    )
    line = line or page.read(text)
    return (
        Row((line,), sample, True) if line and line.confidence >= LEGIBLE and any(map(str.isalnum, line.text)) else None
    )


def _is_like(patch: Patch, sample: Box, known: Sequence[Row], threshold: float) -> bool:
    """A line is as long as the others, and thin at one end; a swatch is as large, and inked across its middle."""
    slack = SAME_SIZE * patch.unit + 1
    if min(abs(sample.width - row.sample.width) for row in known) > 2 * slack:
        return False
    if sample.width > 1.5 * patch.unit:
        tip = patch.ink_box(Box(sample.left, sample.top, sample.left + 0.4 * patch.unit, sample.bottom), threshold)
        if tip and tip.height < 0.5 * patch.unit and abs(tip.centre[1] - sample.centre[1]) < slack:
            return True
    sized = any(
        max(abs(sample.width - row.sample.width), abs(sample.height - row.sample.height)) <= slack for row in known
    )
    return sized and bool((patch.strength[patch.slices(sample)] > threshold).mean() > 0.85)
