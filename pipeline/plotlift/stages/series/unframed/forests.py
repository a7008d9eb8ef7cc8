"""Forest plots, found in the pixels by their table: rows that print an interval, and draw it as a line or a diamond."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, groupby

import cv2
import numpy as np

from plotlift.arrays.runs import runs
from plotlift.model.axes import Axis, Panel, Scale, ScaleKind
from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.model.series import Mark, Plot, Series, Style
from plotlift.model.text import Text, Word
from plotlift.stages.axes.numbers import value_of
from plotlift.stages.series.printed import intervals_in, is_forest, table_words
from plotlift.stages.series.risk_table import lines_of

# In text heights.
HALF_ROW = 0.6, 1.6  # least and most, from a row's middle to its edge
CENTRE_LINE = 0.45  # from a row's middle to the line of its interval
HEADINGS = 6.0  # above and below the rows, where the table has its headings and remarks
ON_SCALE = 0.25  # between the end of a line and the number printed for it

MIN_ROWS = 3
MAX_TRIED = 12  # rows from which scales are tried
INKED = 45  # levels from the row's ground
SIGMA = 0.5  # pixels


@dataclass(frozen=True, slots=True)
class _Row:
    printed: tuple[float, ...]  # the effect, and its interval's low and high end
    mark: Mark  # as drawn


def find_forests(pixels: Pixels, text: Text, panels: Sequence[Panel]) -> Iterator[Plot]:
    """A row of tick labels ends each table."""
    lines = lines_of(table_words(text), text.height)
    for is_axis, group in groupby(lines, _is_axis):
        table = list(group)
        if not is_axis and sum(len(intervals_in(line)) == 1 for line in table) >= MIN_ROWS:
            yield from _forest(pixels, text, panels, table)


def has_its_rows(plot: Plot, forest: Plot, unit: float) -> bool:
    """Whether what the paths gave is the same forest plot, row for row."""
    if not is_forest(plot, unit) or not is_forest(forest, unit):
        return False
    return sum(len(series.marks) for series in plot.series) >= len(forest.series[0].marks)


def _is_axis(line: Sequence[Word]) -> bool:
    values = [value_of(label) for word in line for label in word.text.split()]
    return len(values) > 2 and None not in values and bool((np.diff(np.array(values)) > 0).all())


def _forest(pixels: Pixels, text: Text, panels: Sequence[Panel], lines: Sequence[list[Word]]) -> Iterator[Plot]:
    """With the scale that maps the printed numbers onto the drawn lines. The axis prevails if it says the same."""
    printed = [(line, found[0]) for line in lines if len(found := intervals_in(line)) == 1]
    unit = text.height
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    pitch = np.diff([line[0].box.centre[1] for line, _ in printed]).min()
    reach = float(np.clip(pitch / 2, *np.multiply(HALF_ROW, unit)))
    rows = [_Row(numbers, mark) for line, numbers in printed if (mark := _drawn(grey, line, text, reach))]
    scale = _fit(rows, ON_SCALE * unit)
    if scale is None:
        return
    marks = tuple(row.mark for row in rows)
    box = Box.around((x or mark.x, mark.y) for mark in marks for x in (mark.left, mark.right)).grown(unit)
    values, places = [row.printed[0] for row in rows], [mark.x for mark in marks]
    drawn = (_drawn(grey, line, text, HALF_ROW[0] * unit) for line in lines if len(line) > 1)
    marks = _with_unprinted(marks, drawn, replace(box, top=box.top - pitch, bottom=box.bottom + pitch), unit)
    box = box.union(Box.around((mark.x, mark.y) for mark in marks).grown(unit))
    across = Axis(scale)
    for panel in panels:
        own = panel.across.scale
        if not own or panel.across.is_category or own.kind == "log" and min(values) <= 0:
            continue
        if panel.box.shared_area(box) and np.median(np.abs(own.to_pixel(values) - places)) < ON_SCALE * unit:
            across, box = panel.across, box.union(panel.box)
    others = [panel.box for panel in panels if not panel.box.shared_area(box)]
    table = (word.box for word in text.words if box.top - HEADINGS * unit < word.box.top < box.bottom + HEADINGS * unit)
    boxes = tuple(own for own in table if not any(map(own.shared_area, others)))
    yield Plot(
        Panel(box, across, Axis(), text_boxes=boxes), (Series("points", marks, Style(size=unit), spread="bars"),)
    )


def _with_unprinted(marks: Sequence[Mark], drawn: Iterable[Mark | None], box: Box, unit: float) -> tuple[Mark, ...]:
    """With the rows among them whose numbers were misread, and those of reference groups, which print none."""
    marks = list(marks)
    for mark in filter(None, drawn):
        if box.contains((mark.x, mark.y)) and all(abs(mark.y - other.y) > unit for other in marks):
            marks.append(mark)
    return tuple(sorted(marks, key=lambda mark: mark.y))


def _drawn(grey: np.ndarray, line: Sequence[Word], text: Text, reach: float) -> Mark | None:
    """The longest stretch of ink in a row that is no text. The effect lies where it is tallest."""
    y, unit = float(np.median([word.box.centre[1] for word in line])), text.height
    top = max(round(y - reach), 0)
    band = grey[top : round(y + reach)].astype(int)
    contrast = np.abs(band - np.median(band, axis=1, keepdims=True))
    ink = contrast > INKED
    for word in (word for word in text.words if abs(word.box.centre[1] - y) < unit):
        if sum(map(str.isalnum, word.text)) > 1 or word.text.isdigit():
            ink[:, word.box.grown(1).slices[1]] = False
    offsets = np.abs(np.arange(len(band)) + top + 0.5 - y)
    # A hollow diamond has no ink along its middle, so it is filled in.
    filled = np.maximum.accumulate(ink) & np.maximum.accumulate(ink[::-1])[::-1]
    heights = filled.sum(axis=0) * filled[offsets < CENTRE_LINE * unit].any(axis=0)
    spans = [(a, b) for a, b in runs(heights > 0) if b - a > unit / 3]
    if not spans:
        return None
    left, right = max(spans, key=lambda span: span[1] - span[0])
    # Caps, and the rules that cross the line, are narrower than a marker.
    profile = cv2.morphologyEx(
        heights[None, left:right].astype(np.uint8), cv2.MORPH_OPEN, np.ones((1, round(unit / 5) + 2))
    )[0]
    weights = (profile - (0.75 * profile.max() + 0.25 * profile.min()) + 0.01).clip(0)
    x = left + 0.5 + float(np.average(np.arange(right - left), weights=weights))
    # A line with a marker has two heights; a diamond has all heights up to its tallest.
    is_diamond = profile.max() > unit / 2 and (np.abs(profile / profile.max() - 0.55) < 0.25).mean() > 0.3
    return Mark(x, y, SIGMA, left=float(left), right=float(right), role="summary" if is_diamond else "")


def _fit(rows: Sequence[_Row], slack: float) -> Scale | None:
    """The scale that puts most printed numbers where they are drawn. An arrow's end is not, nor is a misread number."""
    values = np.array([row.printed for row in rows]).reshape(-1, 3)
    places = np.array([(row.mark.x, row.mark.left, row.mark.right) for row in rows], float).reshape(-1, 3)
    kinds: dict[ScaleKind, np.ndarray] = {"linear": values, "log": np.log(np.where(values > 0, values, np.nan))}
    most, best = max(0.5 * values.size, 2 * MIN_ROWS), None
    for kind, scaled in kinds.items():
        ends = [(i, k) for i in range(min(len(rows), MAX_TRIED)) for k in (1, 2)]
        for one, other in combinations(ends, 2):
            rise, run = scaled[other] - scaled[one], places[other] - places[one]
            fits = (
                np.abs(places[one] + (scaled - scaled[one]) * run / rise - places) < slack + 1 if rise * run > 0 else []
            )
            if np.sum(fits) > most and np.ptp(places[fits]) > 8 * slack:
                most, span = np.sum(fits), (float(places.min()), float(places.max()))
                at_ends = np.polyval(np.polyfit(places[fits], scaled[fits], 1), span)
                best = Scale(kind, span, tuple((np.exp(at_ends) if kind == "log" else at_ends).tolist()), SIGMA)
    return best
