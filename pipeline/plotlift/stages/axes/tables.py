"""Rows under an x axis that have a heading at their left: group sizes, statistics, or the conditions of each bar."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from plotlift.model.text import Word
from plotlift.stages.axes.sheet import Span

HEADING_GAP = 2.5  # text heights from a row's heading to the start of the axis
ROW_PITCH = 3.2  # text heights from one row of conditions to the next, at most
SIGN = re.compile(r"[-+−–±]+")
SIZES = re.compile(r"[Nn] ?= ?\d*")


def without_sizes(words: Sequence[Word]) -> list[Word]:
    """Less each row of whole numbers that follows "N =", as statistics programs print with the categories."""
    dropped: set[Word] = set()
    for heading in (word for word in words if SIZES.fullmatch(word.text) and not word.angle):
        row = sorted(
            (w for w in words if _is_level(w, heading) and w.box.left > heading.box.right), key=lambda w: w.box.left
        )
        if sizes := list(takewhile(lambda word: word.text.isdigit(), row)):
            dropped |= {heading, *sizes}
    return [word for word in words if word not in dropped] if dropped else list(words)


def heading_of(cell: Word, words: Sequence[Word], extent: Span) -> Word | None:
    """The word that stands level with a cell, just before the start of the axis."""
    before = (
        word
        for word in words
        if word.box.centre[0] < extent[0] < word.box.right + HEADING_GAP * word.height
        if _is_level(cell, word) and not word.angle and any(map(str.isalpha, word.text))
    )
    return max(before, key=lambda word: word.box.right, default=None)


def conditions(first: Sequence[Word], words: Sequence[Word], extent: Span) -> list[Word]:
    """For several headed rows of which one holds signs, a label for each column, such as "LPS +, Drug -"."""
    rows, cell = [], first[0]
    while heading := heading_of(cell, words, extent):
        level = (part for word in words if _is_level(word, heading) for part in word.parts or (word,))
        rows.append((heading, [part for part in level if extent[0] < part.box.centre[0] < extent[1]]))
        below = (
            word for word in words if 0.8 < (word.box.centre[1] - heading.box.centre[1]) / heading.height < ROW_PITCH
        )
        inside = [word for word in below if extent[0] < word.box.centre[0] < extent[1]]
        if not inside:
            break
        cell = min(inside, key=lambda word: word.box.centre[1])
    is_full = len({len(cells) for _, cells in rows}) == 1 and len(rows) > 1 and len(rows[0][1]) > 1
    if not is_full or not any(all(SIGN.fullmatch(cell.text) for cell in cells) for _, cells in rows):
        return []
    labels = []
    for column in zip(*(sorted(cells, key=lambda cell: cell.box.left) for _, cells in rows), strict=True):
        text = ", ".join(f"{heading.text} {cell.text}" for (heading, _), cell in zip(rows, column, strict=True))
        labels.append(replace(column[0], text=text, box=column[0].box.union(column[-1].box), parts=(), alternatives=()))
    return labels


def _is_level(one: Word, other: Word) -> bool:
    return abs(one.box.centre[1] - other.box.centre[1]) < 0.6 * other.height
