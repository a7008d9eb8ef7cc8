"""From a block's layout to its entries: their text, their order and the title above them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from math import inf

from plotlift.legend.blocks import Block
from plotlift.legend.columns import Column, Row, text_from
from plotlift.legend.page import Page
from plotlift.legend.spelling import settle_names
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.legend import Entry, Legend
from plotlift.model.text import Word

TITLE_GAP = 1.8  # text heights above the first entry
SURE = 0.8  # the recogniser's confidence below which a name is doubted


def to_legend(page: Page, block: Block, frame: Box | None, lines: Sequence[Word]) -> Legend:
    """`lines` and the result are unmirrored."""
    read = [(row, _read(page, row, column, block)) for column in block.columns for row in column.rows]
    names = settle_names([word for _, word in read])
    entries = [
        Entry(name, page.flip(word.box), page.flip(row.sample), word.colour, word.confidence)
        for name, (row, word) in zip(names, read, strict=True)
    ]
    if page.mirrored:
        entries.sort(key=lambda entry: (round(entry.text_box.right / (2 * block.unit)), entry.text_box.top))
    box = reduce(Box.union, (entry.text_box for entry in entries), page.flip(block.box))
    title = _title(box, entries[0].text_box, lines, block.unit)
    if title:
        box = box.union(title.box)
    doubts = tuple(
        Doubt(f'the legend entry "{entry.name}" is hard to read', entry.text_box)
        for entry in entries
        if entry.confidence < SURE
    )
    box = box.union(page.flip(frame)) if frame else box.grown(1)
    return Legend(tuple(entries), box, (), title.text if title else "", doubts)


def _read(page: Page, row: Row, column: Column, block: Block) -> Word:
    limit = min((other.sample.left - 1 for other in block.rows if other.sample.left > row.text_box.left), default=inf)
    lines = [_read_line(page, line, column, limit) for line in row.lines]
    if len(lines) == 1:
        return lines[0]
    text = " ".join(line.text for line in lines)
    box = reduce(Box.union, (line.box for line in lines))
    return replace(lines[0], text=text, box=box, confidence=min(line.confidence for line in lines))


def _read_line(page: Page, line: Word, column: Column, limit: float) -> Word:
    """The line read again if its ink runs on past its box, or if it begins with the end of its sample."""
    unit, box = column.unit, line.box
    if page.picture.words or page.mirrored:
        return line
    glued = line.text[0] in "-·.•" and box.left < column.text_left - 0.2 * unit
    room = Box(box.left - unit, box.top - 3 * unit, box.right + 20 * unit, box.bottom + 3 * unit)
    inked = text_from(page.patch(room, box, unit), column.text_left - 1 if glued else box.left, box.centre[1], limit)
    if inked is None or not (glued or inked.right > box.right + 0.6 * unit):
        return line
    again = page.read(
        Box(inked.left, min(box.top, inked.top), max(box.right, inked.right), max(box.bottom, inked.bottom))
    )
    if again is None or again.confidence < min(line.confidence, 1.0) - 0.1:
        return line
    return again if glued or sum(map(str.isalnum, again.text)) > sum(map(str.isalnum, line.text)) else line


def _title(box: Box, first: Box, lines: Sequence[Word], unit: float) -> Word | None:
    """The line just above the entries that starts with them or is centred on them."""
    for line in lines:
        left, middle = line.box.left, line.box.centre[0]
        placed = min(abs(left - box.left), abs(left - first.left), abs(middle - box.centre[0])) < 1.2 * unit
        if placed and box.height > 2 * unit and -0.2 * unit < box.top - line.box.bottom < TITLE_GAP * unit:
            return line
    return None
