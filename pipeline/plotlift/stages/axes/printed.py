"""Bars with their values printed on their ends, and no axis of numbers: the printed values give the scale."""

from collections.abc import Iterator

import numpy as np

from plotlift.model.hints import Direction
from plotlift.model.text import Word
from plotlift.stages.axes.areas import Area
from plotlift.stages.axes.numbers import value_of
from plotlift.stages.axes.precision import robust_line
from plotlift.stages.axes.rules import Rule
from plotlift.stages.axes.sheet import OTHER, RISING, Sheet, across, along, box_of, distance, end, middle
from plotlift.stages.axes.spines import Run

MIN_BARS = 3  # any two values fit a scale
MIN_BASE = 8.0  # text heights along the bars' base line
LABEL_GAP = 2.0  # text heights from a bar's end to its value
MAX_MISS = 0.15  # text heights between a bar's end and the place of its value


def printed_areas(sheet: Sheet) -> list[Area]:
    """The one plot area with the most such bars. Its run's labels have no size, and lie at the bars' ends."""
    found = [area for way in OTHER for base in sheet.rules[OTHER[way]] for area in _on_base(sheet, way, base)]
    return sorted(found, key=lambda area: -len(next(iter(area.runs.values())).labels))[:1]


def _on_base(sheet: Sheet, direction: Direction, base: Rule) -> Iterator[Area]:
    rising, span = RISING[direction], (base.start, base.stop)
    ends = {
        value: (tip, word)
        for word in (sheet.words if base.length > MIN_BASE * sheet.height else ())
        if (value := value_of(word.text)) and value > 0 and distance(middle(across(word.box, direction)), span) == 0
        if (tip := _bar_end(sheet, direction, base, word)) is not None
    }
    if len(ends) < MIN_BARS:
        return
    values, tips = np.array([0, *ends]), np.array([base.position, *(tip for tip, _ in ends.values())])
    line = robust_line(values, tips)
    fitting = np.abs(line.origin + line.slope * values - tips) < max(MAX_MISS * sheet.height, 1.5)
    if not fitting[0] or fitting[1:].sum() < max(MIN_BARS, 0.75 * len(ends)) or np.ptp(tips[1:]) < 2 * sheet.height:
        return
    kept = [pair for pair, fits in zip(ends.values(), fitting[1:], strict=True) if fits]
    side = span[direction == "x"]
    labels = [
        Word(text, box_of(direction, (at, at), (side, side)), sheet.height)
        for at, text in sorted([(base.position, "0"), *((tip, word.text) for tip, word in kept)])
    ]
    far = rising * max(rising * end(along(word.box, direction), rising) for _, word in kept)
    extent = min(far, base.position), max(far, base.position)
    run = Run(direction, tuple(labels), rising, None, side, extent, 1.0, len(labels))
    yield Area(box_of(direction, extent, span), {direction: run})


def _bar_end(sheet: Sheet, direction: Direction, base: Rule, word: Word) -> float | None:
    """Where the ink ends that rises unbroken from the base line to just short of a word."""
    rising, near = RISING[direction], end(along(word.box, direction), -RISING[direction])
    rows = np.arange(int(base.position + rising * (base.width + 1)), int(near), rising)
    column = sheet.lengthwise(sheet.drawn, direction)[rows, int(middle(across(word.box, direction)))]
    length = int(np.argmin(np.r_[column, False]))
    if not length or len(rows) - length > LABEL_GAP * sheet.height:
        return None
    return float(rows[length - 1] + (rising > 0))
