"""Tick labels that touch, parted by the rule that each is centred on its mark."""

from collections.abc import Iterator

import numpy as np

from plotlift.model.text import Word
from plotlift.stages.axes.fit import Floats
from plotlift.stages.axes.margins import Margin, Members
from plotlift.stages.axes.marks import marks_across
from plotlift.stages.axes.numbers import parse
from plotlift.stages.axes.reread import major_marks
from plotlift.stages.axes.rules import Rule
from plotlift.stages.axes.spines import GRID, GRID_DEPTH, Run
from plotlift.stages.text import Engine

FIRST_ROW = 2.0  # text heights from an axis to its labels
OFF_CENTRE = 0.3  # text heights
NUMBER_OFF_CENTRE = 0.45  # a "1" or an exponent shifts its ink, and a row of digits is no title to be cut up
MIN_WIDTH = 0.9  # text heights; narrower labels have no cause to touch
SURE = 0.8  # confidence


def parted_at_marks(margin: Margin, words: list[Word], run: Run | None, engine: Engine) -> Iterator[Word]:
    """The labels in each level word that lies under several marks."""
    height = margin.sheet.height
    suspects = [
        word
        for word in words
        if not word.angle and word.box.width > 3 * height and 0 < margin.depth_of(word.box)[0] < FIRST_ROW * height
        if not (word.parts and all(parse(part.text) for part in word.parts))
    ]
    marks = _marks(margin) if suspects else np.zeros(0)
    for word in suspects:
        own = marks[(marks > word.box.left) & (marks < word.box.right)]
        is_tick = run and word in run.labels and (np.abs(own - word.box.centre[0]) < OFF_CENTRE * height).any()
        if len(own) >= 2 and not is_tick and not _has_part_at_each(word, own, height):
            labels = [margin.read(piece, 0, engine) for piece in _pieces(margin, word, own)]
            if all(label and label.confidence > SURE for label in labels):
                yield from filter(None, labels)


def _marks(margin: Margin) -> Floats:
    sheet, line = margin.sheet, Rule(margin.line, *margin.extent, 2.0, 0.0)
    if len(marks := major_marks(sheet, "x", line, margin.outward, margin.extent)):
        return marks
    inward = -margin.outward * sheet.height
    grids = marks_across(sheet, "x", (margin.line + inward, margin.line + GRID_DEPTH * inward), margin.extent, GRID)
    return max(grids, key=lambda grid: grid.strengths.sum()).places


def _has_part_at_each(word: Word, marks: Floats, height: float) -> bool:
    middles = np.array([part.box.centre[0] for part in word.parts])
    return len(middles) == len(marks) and bool(np.abs(middles - marks).max() < height)


def _pieces(margin: Margin, word: Word, marks: Floats) -> list[Members]:
    """Each label ends as far past its mark as it began before it. Empty unless that takes up the whole word."""
    height, spans = margin.sheet.height, margin.spans
    is_numeric = 2 * sum(map(str.isdigit, word.text)) > len(word.text)
    rest, pieces = np.flatnonzero(margin.covered_by(word)), []
    for mark in marks:
        if not len(rest):
            return []
        start = spans[rest, 0].min()
        inside = spans[rest].mean(axis=1) < (2 * mark - start if mark < marks[-1] or not is_numeric else np.inf)
        piece, rest = rest[inside], rest[~inside]
        if mark - start < MIN_WIDTH * height / 2 or not len(piece):
            return []
        if abs((start + spans[piece, 1].max()) / 2 - mark) > (NUMBER_OFF_CENTRE if is_numeric else OFF_CENTRE) * height:
            return []
        pieces.append(piece)
    return [] if len(rest) else pieces
