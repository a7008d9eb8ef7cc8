"""Numbers that a figure prints for its marks: on bars, and in the rows of a forest plot."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.marks.kind import SLACK, agrees
from plotlift.model.axes import Axis, Panel, Scale, Tick
from plotlift.model.series import Mark, Plot, Series
from plotlift.model.text import Text, Word
from plotlift.stages.axes.categories import joined_text
from plotlift.stages.axes.numbers import INTERVAL, value_of
from plotlift.stages.series.categories import join_categories
from plotlift.stages.series.effect_measure import effect_measure

AS_DRAWN = 0.004  # share of the plot's side; a number that is rounded more coarsely says less than the mark
MIN_STUDIES = 2
ON_ROW = 0.6  # text heights between the middles of a mark and of a word
COLUMN_GAP = 1.5  # text heights
YEAR = re.compile(r"(19|20)\d\d")


def with_printed(plots: Sequence[Plot], text: Text) -> list[Plot]:
    panels = [plot.panel for plot in plots]
    return [_forest(plot, text, panels) if is_forest(plot, text.height) else _labelled(plot) for plot in plots]


def _labelled(plot: Plot) -> Plot:
    """A bar's label is its value, if it says what the bar says."""

    def with_value(mark: Mark, series: Series) -> Mark:
        box, scale = plot.panel.box, (plot.panel.across if series.sideways else plot.panel.up).scale
        number = value_of(mark.label) if mark.label else None
        if number is None or scale is None or scale.kind == "category":
            return mark
        place, side = (mark.x, box.width) if series.sideways else (mark.y, box.height)
        ends = scale.to_value([place - AS_DRAWN * side, place + AS_DRAWN * side])
        ends -= 0 if mark.base is None else scale.to_value(mark.base)
        return replace(mark, printed=number) if ends.min() <= number <= ends.max() else mark

    series = (
        replace(s, marks=tuple(with_value(m, s) for m in s.marks)) if s.kind == "bars" else s for s in plot.series
    )
    return replace(plot, series=tuple(series))


def is_forest(plot: Plot, unit: float) -> bool:
    """Whether each mark has a row to itself, with an interval across it, and the rows are no numbers."""
    up = plot.panel.up
    if up.scale and not up.is_category or any(s.kind != "points" or s.style.dash for s in plot.series):
        return False
    marks = [mark for series in plot.series for mark in series.marks]
    bare = [mark.x for mark in marks if (mark.left, mark.right) == (None, None)]
    are_few = 2 * len(bare) <= len(marks) or np.ptp(bare) < SLACK  # or are reference groups, on the line of no effect
    is_spaced = np.diff(sorted(mark.y for mark in marks)).min(initial=np.inf) > ON_ROW * unit
    return len(marks) - len(bare) >= MIN_STUDIES and bool(are_few and is_spaced)


def _forest(plot: Plot, text: Text, panels: Sequence[Panel]) -> Plot:
    panel, area = plot.panel, plot.panel.box
    beside = [each for each in panels if each.box != area and each.box.top < area.centre[1] < each.box.bottom]
    others = [each.box for each in beside]
    if not panel.up.is_category:  # the panels of one table share its rows
        panel = replace(panel, up=next((each.up for each in beside if each.up.is_category), panel.up))
    left = max((box.right for box in others if box.right <= area.left), default=-np.inf)
    right = min((box.left for box in others if box.left >= area.right), default=np.inf)
    words = sorted((w for w in table_words(text) if left < w.box.centre[0] < right), key=lambda w: w.box.left)
    marks = sorted((mark for series in plot.series for mark in series.marks), key=lambda mark: mark.y)
    reach = np.clip(np.diff([mark.y for mark in marks]).min() / 3, ON_ROW * text.height, text.height)  # for two lines
    rows = {mark: [word for word in words if abs(word.box.centre[1] - mark.y) < reach] for mark in marks}
    panel = replace(panel, text_boxes=(*panel.text_boxes, *(word.box for row in rows.values() for word in row)))
    ticks = [_study(mark, row, text.height) for mark, row in rows.items()]
    known = [tick.text for tick in panel.up.ticks if any(map(str.isalpha, tick.text))]
    if all(tick.text for tick in ticks) and (not others or len(known) < len(ticks) / 2):
        up = Axis(Scale.counting([tick.pixel for tick in ticks]), tuple(ticks), panel.up.label)
        panel = replace(panel, up=up, doubts=tuple(d for d in panel.doubts if not d.text.startswith("the y axis")))
    if len(plot.series) == 1 and any(word.text == plot.series[0].name for row in rows.values() for word in row):
        plot = replace(plot, series=(replace(plot.series[0], name=""),))  # a cell of the table is no name
    measure = effect_measure(panel.across.label, words, list(rows.values()), area, text.height)
    panel = replace(panel, across=replace(panel.across, label=measure))
    printed = {mark: _with_interval(mark, row, panel.across.scale) for mark, row in rows.items()}
    agreeing = [m for m in printed.values() if m.printed is not None and agrees(m.printed, m.x, panel.across.scale)]
    if 2 * len(agreeing) >= len(marks):  # else the numbers are of something else
        series = (replace(each, marks=tuple(printed[mark] for mark in each.marks)) for each in plot.series)
        plot = replace(plot, series=tuple(series))
    return join_categories(replace(plot, panel=panel), in_rows=True)


def _study(mark: Mark, row: Sequence[Word], unit: float) -> Tick:
    """Its name is the first column, and the year if that comes next."""
    first: list[Word] = []
    for word in row:
        is_apart = first and word.box.left - first[-1].box.right > COLUMN_GAP * unit
        if word.box.right > mark.x or is_apart and (not YEAR.fullmatch(word.text) or YEAR.search(first[-1].text)):
            break
        first.append(word)
    return (
        Tick(mark.y, joined_text(first), None, first[0].box.union(first[-1].box)) if first else Tick(mark.y, "", None)
    )


def table_words(text: Text) -> list[Word]:
    """The level words. An effect with its interval in the line beneath it is one."""
    words = [word for word in text.words if not word.angle]
    for under in [word for word in words if word.text[0] in "([" and INTERVAL.fullmatch(f"0 {word.text}")]:
        reach = replace(under.box, top=under.box.top - text.height, bottom=under.box.top)
        if over := next((w for w in words if reach.contains(w.box.centre) and value_of(w.text) is not None), None):
            whole = replace(over, text=f"{over.text} {under.text}", box=over.box.union(under.box), parts=())
            words = [whole, *(word for word in words if word is not over and word is not under)]
    return words


def intervals_in(row: Sequence[Word]) -> list[tuple[float, ...]]:
    """Each as its value, its low end and its high end."""
    found = INTERVAL.findall(" ".join(word.text for word in row))
    return [tuple(float(re.sub("[−–]", "-", number).replace("·", ".")) for number in each) for each in found]


def _with_interval(mark: Mark, row: Sequence[Word], scale: Scale | None) -> Mark:
    """With the row's first interval that fits the mark, or else with its last."""
    intervals = intervals_in(row)
    if not intervals:
        return mark
    value, low, high = next((each for each in intervals if agrees(each[0], mark.x, scale)), intervals[-1])
    return replace(mark, printed=value, printed_ends=(low, high))
