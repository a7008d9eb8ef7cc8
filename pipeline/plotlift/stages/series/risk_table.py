"""The table of numbers at risk under a survival plot."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment

from plotlift.model.axes import Panel
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.legend import Legend
from plotlift.model.outlines import within
from plotlift.model.series import Annotation, Series
from plotlift.model.text import Text, Word
from plotlift.stages.series.labels.curves import SAME_HUE, hues_of

# In text heights.
FIRST_ROW = 12.0  # from the plot area down to the table
NEXT_ROW = 4.5
OVERHANG = 2.0  # of a count past the plot area's side
LABEL_REACH = 25.0

MIN_COUNTS = 3
SAME_NAME = 0.6  # likeness of a row's label and a curve's name
COLOURED = 45  # levels of chroma from which text has a colour of its own
AT_RISK = re.compile(r"at.risk", re.IGNORECASE)
COUNT = re.compile(r"\d[\d,]*( ?\(\d+\))?")


@dataclass(frozen=True, slots=True)
class Row:
    label: tuple[Word, ...]
    counts: tuple[Word, ...]

    @property
    def name(self) -> str:
        return " ".join(word.text for word in self.label)


def find_rows(panel: Panel, text: Text, drawn: Sequence[Box]) -> list[Row]:
    """From the top down. `drawn` are the plot areas that hold series."""
    area, unit = panel.box, text.height
    beneath = (box.top for box in drawn if box.top > area.bottom and box.left < area.centre[0] < box.right)
    beside = (box.right for box in drawn if box.right < area.left and box.top < area.centre[1] < box.bottom)
    left = max([area.left - LABEL_REACH * unit, *(edge + OVERHANG * unit for edge in beside)])
    room = Box(left, area.bottom, area.right + OVERHANG * unit, min(beneath, default=np.inf))
    ticks = [tick.box for tick in panel.across.ticks if tick.box]
    room = replace(room, top=max((box.bottom for box in ticks if box.top > area.centre[1]), default=room.top))
    # SAS puts the table within the frame, below 0.
    floor = next((tick.pixel for tick in panel.up.ticks if tick.value == 0 and tick.pixel > area.centre[1]), np.inf)
    inner = replace(room, top=min(floor, area.bottom), bottom=area.bottom)
    words = [part for word in text.words if not word.angle for part in _at_spaces(word)]
    words = [word for word in words if room.contains(word.box.centre) or within(word.box, inner, unit / 4)]
    zero = next((tick.pixel for tick in panel.across.ticks if tick.value == 0), area.left)
    rows, last, reach = [], area.bottom, FIRST_ROW
    for line in lines_of(words, unit):
        under = [word for word in line if word.box.right > zero - unit and word.box.centre[0] > zero - OVERHANG * unit]
        counts = tuple(word for word in under if COUNT.fullmatch(word.text))
        if len(steps := np.diff([word.box.centre[0] for word in counts])) > 2 and steps[0] < steps[1:].min() / 2:
            counts = counts[1:]  # the end of a label such as "Stage 1"
        numbers = list(map(_count, counts))
        falls = sum(before >= after for before, after in pairwise(numbers))
        if len(counts) < MIN_COUNTS or falls < 0.75 * (len(numbers) - 1) or numbers[0] < max(numbers[-1], 1):
            continue
        if line[0].box.top - last > reach * unit:
            break
        rows.append(Row(tuple(word for word in line if word.box.right < counts[0].box.left), counts))
        last, reach = line[0].box.bottom, NEXT_ROW
    return rows


def has_heading(row: Row, text: Text) -> bool:
    """Whether the table says that it counts those at risk."""
    return any(AT_RISK.search(word.text) and word.box.top < row.counts[0].box.bottom for word in text.words)


def without_table(legends: Sequence[Legend], panel: Panel, text: Text) -> tuple[Legend, ...]:
    """A table's first numbers, beside labels in the curves' colours, look like a legend."""
    rows = find_rows(panel, text, ()) if legends else []
    if not (rows and (has_heading(rows[0], text) or rows[0].counts[0].box.top < panel.box.bottom)):
        return tuple(legends)
    cells = [word.box for row in rows for word in row.counts]
    return tuple(
        legend
        for legend in legends
        if not any(cell.contains(entry.text_box.centre) for cell in cells for entry in legend.entries)
    )


def _at_spaces(word: Word) -> Iterator[Word]:
    """Its parts, joined again where OCR read no space: a 1 leaves a gap as wide as one."""
    parts = iter(word.parts)
    if "".join(part.text for part in word.parts).replace(" ", "") != word.text.replace(" ", ""):
        yield word
        return
    rest = word.text
    for part in parts:
        while not (after := rest.lstrip()[len(part.text) :])[:1].isspace() and after and (more := next(parts, None)):
            part = replace(part, text=part.text + more.text, box=part.box.union(more.box))
        rest = after
        yield part


def lines_of(words: Sequence[Word], unit: float) -> list[list[Word]]:
    """Words whose middles are level, from the top down and from left to right."""
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.centre[1]):
        if not lines or word.box.centre[1] - lines[-1][0].box.centre[1] > unit / 2:
            lines.append([])
        lines[-1].append(word)
    return [sorted(line, key=lambda word: word.box.left) for line in lines]


def with_counts(curves: Sequence[Series], rows: Sequence[Row], panel: Panel, text: Text) -> list[Series]:
    """Each curve takes the row with its name or its colour; failing that, the row that falls most as it does."""
    if not rows:
        return list(curves)
    likeness = np.array([[_likeness(curve, row) for row in rows] for curve in curves])
    in_order = np.abs(np.subtract.outer(np.arange(len(curves)), np.arange(len(rows)))) / 1000
    unlike = np.array([[_misfit(curve, row, panel) for row in rows] for curve in curves]) / 10
    pairs = dict(zip(*linear_sum_assignment(in_order / 100 + unlike - likeness), strict=True))
    guessed = [i for i, k in pairs.items() if not likeness[i, k]]
    result = []
    for i, curve in enumerate(curves):
        if i in pairs:
            row = rows[pairs[i]]
            notes = tuple(Annotation("at-risk", word.text, word.box.centre) for word in row.counts)
            is_sure = i not in guessed or len(guessed) == 1 and len(rows) == len(curves)
            doubt = Doubt("no name or colour tells which numbers at risk are this curve's", row.counts[0].box)
            is_name = len(curves) > 1 or has_heading(row, text) and not AT_RISK.search(row.name)
            name = curve.name or row.name * is_name
            doubts = curve.doubts if is_sure else (*curve.doubts, doubt)
            curve = replace(curve, name=name, annotations=curve.annotations + notes, doubts=doubts)
        result.append(curve)
    return result


def _misfit(curve: Series, row: Row, panel: Panel) -> float:
    """Between the share of a row that is still at risk, and the share that a falling curve has left."""
    if not (curve.survival and panel.up.scale):
        return 0.0
    x, y = np.array([(mark.x, mark.y) for mark in curve.marks]).T
    left = panel.up.scale.to_value(np.interp([word.box.centre[0] for word in row.counts], x, y))
    counts = np.array([_count(word) for word in row.counts])
    return float(np.mean((left / panel.up.scale.to_value(y.min()) - counts / counts[0]) ** 2))


def _count(word: Word) -> int:
    return int(re.sub(r",| ?\(.*", "", word.text))


def _likeness(curve: Series, row: Row) -> float:
    """0 for none. "HCQ" is in "No HCQ" as well, so the longer match counts for more."""
    name, label = curve.name.casefold(), row.name.casefold()
    ratio = SequenceMatcher(None, name, label).ratio()
    by_name = (1 + ratio) * bool(name and label and (label in name or name in label or ratio > SAME_NAME))
    colours = [word.colour for word in (*row.label, *row.counts) if np.ptp(word.colour) > COLOURED]
    apart = np.linalg.norm(hues_of([curve.style.colour, *colours])[1:] - hues_of([curve.style.colour]), axis=1)
    return by_name + max(1 - float(apart.min(initial=1)) / SAME_HUE, 0)
