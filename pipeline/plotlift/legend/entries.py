"""From a block's layout to its entries: their text, their order and the title above them."""

from collections.abc import Sequence
from dataclasses import replace

from plotlift.legend.blocks import Block
from plotlift.legend.columns import Row
from plotlift.legend.page import Page
from plotlift.legend.spelling import settle_names
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.legend import Entry, Legend
from plotlift.model.text import Word

TITLE_GAP = 1.8  # text heights above the first entry
SURE = 0.8  # the recogniser's confidence below which a name is doubted


def to_legend(page: Page, block: Block, frame: Box | None, lines: Sequence[Word]) -> Legend | None:
    """None where too little of the block reads as text. `lines` and the result are unmirrored."""
    read = [(row, _read(page, row)) for row in block.rows]
    read = [(row, word) for row, word in read if word.text]
    if len(read) < min(len(block.rows), 2):
        return None
    names = settle_names([word for _, word in read])
    entries = [
        Entry(name, page.flip(row.text_box), page.flip(row.sample), word.colour, word.confidence)
        for name, (row, word) in zip(names, read, strict=True)
    ]
    if page.mirrored:
        entries.sort(key=lambda entry: (round(entry.text_box.right / (2 * block.unit)), entry.text_box.top))
    box = page.flip(block.box)
    title = _title(box, lines, block.unit)
    if title:
        box = box.union(title.box)
    doubts = tuple(
        Doubt(f'the legend entry "{entry.name}" is hard to read', entry.text_box)
        for entry in entries
        if entry.confidence < SURE
    )
    box = box.union(page.flip(frame)) if frame else box.grown(1)
    return Legend(tuple(entries), box, (), title.text if title else "", doubts)


def _read(page: Page, row: Row) -> Word:
    lines = [line if line.text else page.read(line.box) or line for line in row.lines]
    if len(lines) == 1:
        return lines[0]
    text = " ".join(line.text for line in lines if line.text)
    return replace(lines[0], text=text, confidence=min(line.confidence for line in lines), alternatives=())


def _title(box: Box, lines: Sequence[Word], unit: float) -> Word | None:
    """The line just above the entries that starts with them or is centred on them."""
    for line in lines:
        placed = min(abs(line.box.left - box.left), abs(line.box.centre[0] - box.centre[0])) < 1.2 * unit
        upright = box.height > 2 * unit
        if line.text and placed and upright and -0.2 * unit < box.top - line.box.bottom < TITLE_GAP * unit:
            return line
    return None
