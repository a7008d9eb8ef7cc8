"""From a block's layout to its entries: their text, their order and the title above them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.legend import Entry, Legend
from plotlift.model.text import Word
from plotlift.stages.legend.blocks import Block
from plotlift.stages.legend.names import joined
from plotlift.stages.legend.page import Page
from plotlift.stages.legend.spelling import settle_names

TITLE_GAP = 1.8  # text heights above the first entry
SURE = 0.8  # the recogniser's confidence below which a name is doubted


def to_legend(page: Page, block: Block, frame: Box | None, lines: Sequence[Word]) -> Legend:
    """`lines` and the result are unmirrored."""
    names = [joined(row.lines) for row in block.rows]
    read = [
        (replace(name, box=page.flip(name.box)), page.flip(row.sample))
        for name, row in zip(names, block.rows, strict=True)
    ]
    if page.mirrored:
        read.sort(key=lambda pair: (round(pair[0].box.right / (2 * block.unit)), pair[0].box.top))
    return make_legend(read, page.flip(frame) if frame else None, lines, block.unit)


def make_legend(read: Sequence[tuple[Word, Box]], frame: Box | None, lines: Sequence[Word], unit: float) -> Legend:
    """From each entry's name and sample."""
    names = settle_names([word for word, _ in read])
    entries = [
        Entry(name, word.box, sample, word.colour, word.confidence)
        for name, (word, sample) in zip(names, read, strict=True)
    ]
    box = reduce(Box.union, (word.box.union(sample) for word, sample in read))
    title = _title(box, entries[0].text_box, lines, unit)
    if title:
        box = box.union(title.box)
    doubts = tuple(
        Doubt(f'the legend entry "{entry.name}" is hard to read', entry.text_box)
        for entry in entries
        if entry.confidence < SURE
    )
    return Legend(tuple(entries), box.union(frame) if frame else box.grown(1), (), title.text if title else "", doubts)


def _title(box: Box, first: Box, lines: Sequence[Word], unit: float) -> Word | None:
    """The line just above the entries that starts with them or is centred on them."""
    for line in lines:
        left, middle = line.box.left, line.box.centre[0]
        placed = min(abs(left - box.left), abs(left - first.left), abs(middle - box.centre[0])) < 1.2 * unit
        if placed and box.height > 2 * unit and -0.2 * unit < box.top - line.box.bottom < TITLE_GAP * unit:
            return line
    return None
