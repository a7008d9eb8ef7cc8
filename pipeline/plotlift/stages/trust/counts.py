"""What a reading says against itself, with no look at the picture: odd series, unlike panels, words left over."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np
from scipy.spatial import KDTree

from plotlift.model.geometry import Box
from plotlift.model.reading import Reading
from plotlift.model.series import Plot
from plotlift.model.text import Word
from plotlift.stages.trust.drawing import Drawing, Drawn
from plotlift.stages.trust.findings import CROWDED, Finding, called, place

COLOUR_STEP = 48  # levels; two colours in one step are alike
SAME_SIZE = 0.1  # share by which the sides of sibling panels differ

Fact = tuple[str, float, str]  # a measure, its size, and what is then said of the series


def odd_series(drawing: Drawing) -> Iterator[Finding]:
    looks = Counter(map(_look, drawing.series))
    kinds = Counter(drawn.series.kind for drawn in drawing.series if drawn.series.role != "summary")
    for drawn in drawing.series:
        series, alike = drawn.series, looks[_look(drawn)] - 1
        facts: list[Fact] = [
            ("look-alikes", alike, "looks like another, and the two may be one"),
            *_shape(drawn),
            *_standing(drawn),
        ]
        # A name or a role of its own says that it is data, be it a single marker.
        is_vouched = (series.name or series.role in ("outliers", "summary") or series.kind == "boxes") and not alike
        if not is_vouched:
            others = 1 - kinds[series.kind] / max(kinds.total(), 1)
            facts.append(("other kinds", others, "is of another kind than the rest, and may be no data"))
        if len(drawing.series) > 1 and (series.kind == "line" or series.kind == "points" and not is_vouched):
            extent = max(drawn.box.width / drawing.area.width, drawn.box.height / drawing.area.height)
            facts.append(("short", 1 - extent, "spans only part of its panel, and may lack the rest"))
            facts.append(("few marks", 1 / len(series.marks), "has few points, and may lack some"))
        box, name = drawn.box.grown(drawing.scene.text_height / 2), called(drawn.series)
        for measure, size, fault in facts:
            yield Finding(measure, size, f"{name} {fault}", box, drawn.series, is_hunch=True)


def _look(drawn: Drawn) -> tuple[object, ...]:
    series, style = drawn.series, drawn.series.style
    return series.kind, series.name, series.role, style.marker, *(level // COLOUR_STEP for level in style.colour)


def _shape(drawn: Drawn) -> Iterator[Fact]:
    series = drawn.series
    yield "boxes", series.kind == "boxes" and not drawn.is_exact, "may have a box that is misread"
    if drawn.is_line:
        steps = np.diff(drawn.points[:, 0])
        back = min(steps[steps > 0].sum(), -steps[steps < 0].sum())
        yield "turns back", back / drawn.area.width, "turns back, and may be two"
    if series.spread == "bars":
        bare = sum((m.top, m.bottom, m.left, m.right) == (None,) * 4 for m in series.marks)
        yield "lacks error bars", bare / len(series.marks), "may be missing some of its error bars"
    if drawn.panel.across.is_category and series.kind in ("line", "points"):
        yield "categories on lines", 1, "may have marks under the wrong category"


def _standing(drawn: Drawn) -> Iterator[Fact]:
    """In the choice among the candidates that pixels gave."""
    if choice := drawn.series.choice:
        fault = CROWDED if _is_crowd(drawn) else "may be partly missing or misplaced"
        yield "unlikely", 1 - choice.chance, fault
        yield "close rival", 1 - choice.margin, "could be read in another way"
        yield "read once", 1 - choice.agreement, fault


def _is_crowd(drawn: Drawn) -> bool:
    """Whether most of its markers touch another."""
    gaps = KDTree(drawn.points).query(drawn.points, k=2)[0][:, 1]
    return drawn.series.kind == "points" and bool(np.median(gaps) < drawn.series.style.size)


def odd_plot(plot: Plot, spare: Sequence[Word], reading: Reading) -> Iterator[Finding]:
    area, count = plot.panel.box, len(plot.series)
    if choices := [series.choice for series in plot.series if series.choice]:
        yield Finding("passed over", choices[0].passed_over, "a series may be missing", area)
        yield Finding("small print", 1 / reading.text_height, "fine marks may be lost at this resolution", area)
        yield Finding("small panel", 1 / min(area.width, area.height), "values may be imprecise at this size", area)
    if notes := [Box.around([note.start, note.end]) for note in plot.annotations if note.end]:
        box = reduce(Box.union, notes)
        yield Finding("annotations", len(notes), f"an annotation {place(box, area)} may be a series", box)
    names = {series.name for series in plot.series}
    inside = (word for word in spare if area.contains(word.box.centre))
    if words := [word for word in inside if word.text not in names and any(map(str.isalpha, word.text))]:
        yield Finding("spare words", len(words), f'"{words[0].text}" may be the name of a series', words[0].box)
    peers = (other for other in reading.plots if other.panel.second == plot.panel.second)
    siblings = Counter(len(other.series) for other in peers if _are_siblings(other.panel.box, area))
    ((usual, _),) = siblings.most_common(1)
    text = f"it has {count} series where a panel like it has {usual}"
    yield Finding("unlike siblings", abs(count - usual) / max(count, usual, 1), text, area)


def _are_siblings(one: Box, other: Box) -> bool:
    return max(abs(one.width - other.width), abs(one.height - other.height)) <= SAME_SIZE * other.width


def odd_figure(spare: Sequence[Word], reading: Reading) -> Iterator[Finding]:
    panels, series = len(reading.plots), sum(len(plot.series) for plot in reading.plots)
    yield Finding("panels", panels - 1, f"among {panels} panels, a series may be missing or surplus")
    yield Finding("series", series - 1, f"among {series} series, one may be misread")
    areas = [plot.panel.box for plot in reading.plots]
    if outside := [word for word in spare if not any(area.contains(word.box.centre) for area in areas)]:
        text = f'"{outside[0].text}" belongs to no axis or legend that was read'
        yield Finding("words outside", len(outside), text, outside[0].box)
