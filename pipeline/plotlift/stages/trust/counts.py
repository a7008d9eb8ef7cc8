"""What the reading says against itself, with no look at the picture: its size, its odd series, its unlike panels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.reading import Reading
from plotlift.model.series import Plot
from plotlift.model.text import Word
from plotlift.stages.trust.drawing import Drawing, Drawn
from plotlift.stages.trust.findings import Finding, called, place

COLOUR_STEP = 48  # levels; two colours in one step are alike
SAME_SIZE = 0.1  # share by which the sides of sibling panels differ
EVEN = 0.1  # share by which the steps between evenly spaced marks differ


def odd_series(drawing: Drawing) -> Iterator[Finding]:
    looks = Counter(map(_look, drawing.series))
    kinds = Counter(drawn.series.kind for drawn in drawing.series)
    for drawn in drawing.series:
        facts = [
            ("look-alikes", looks[_look(drawn)] - 1, "looks like another, and the two may be one"),
            (
                "other kinds",
                1 - kinds[drawn.series.kind] / len(drawing.series),
                "is unlike the others, and may be no data",
            ),
            *_shape(drawn, drawing.area),
            *_standing(drawn),
        ]
        box = drawn.box.grown(drawing.scene.text_height / 2)
        for measure, size, fault in facts:
            yield Finding(measure, size, f"{called(drawn.series)} {fault}", box, drawn.series, is_hunch=True)


def _look(drawn: Drawn) -> tuple[object, ...]:
    series, style = drawn.series, drawn.series.style
    return series.kind, series.name, series.role, style.marker, *(level // COLOUR_STEP for level in style.colour)


def _shape(drawn: Drawn, area: Box) -> Iterator[tuple[str, float, str]]:
    series, points = drawn.series, drawn.points
    extent = max(drawn.box.width / area.width, drawn.box.height / area.height)
    yield "short", 1 - extent, "is short, and may be a piece of another"
    yield "few marks", 1 / len(points), "has few marks, and may be no data"
    if drawn.is_line:
        steps = np.diff(points[:, 0])
        yield "pieces", len(drawn.pieces) - 1, "is in pieces, and may lack some"
        yield (
            "turns back",
            min(steps[steps > 0].sum(), -steps[steps < 0].sum()) / area.width,
            "turns back, and may be two",
        )
        yield "jagged", drawn.length / np.hypot(area.width, area.height), "is jagged, and may lack some peaks"
    elif series.kind == "points":
        yield "many markers", len(points), "has many markers, and may lack some"
        steps = np.diff(np.sort(points[:, 0]))
        if (
            len(steps) > 2
            and (step := np.median(steps)) > 1
            and (np.abs(steps / step - np.rint(steps / step)) < EVEN).all()
        ):
            yield "gaps", (np.abs(steps / step - 1) > EVEN).mean(), "has a gap in its row of markers"
    if series.spread == "bars":
        bare = np.mean([(m.top, m.bottom, m.left, m.right) == (None,) * 4 for m in series.marks])
        yield "lacks error bars", bare, "may be missing some of its error bars"
    yield "boxes", series.kind == "boxes", "may have a box that is misread"
    yield (
        "categories on lines",
        drawn.panel.across.is_category and series.kind in ("line", "points"),
        "may have marks under the wrong category",
    )
    yield "grey", np.ptp(series.style.colour) < COLOUR_STEP, "may be mixed up with other grey or black marks"


def _standing(drawn: Drawn) -> Iterator[tuple[str, float, str]]:
    """In the choice among the candidates that pixels gave."""
    if choice := drawn.series.choice:
        yield "unlikely", 1 - choice.chance, "may be partly missing or misplaced"
        yield "close rival", 1 - choice.margin, "could be read in another way"
        yield "read once", 1 - choice.agreement, "may be partly missing or misplaced"


def odd_plot(plot: Plot, spare: Sequence[Word], reading: Reading) -> Iterator[Finding]:
    panel, area, count = plot.panel, plot.panel.box, len(plot.series)
    yield Finding("series in panel", count - 1, f"one of its {count} series may be misread", area)
    passed_over = max((series.choice.passed_over for series in plot.series if series.choice), default=0)
    yield Finding("passed over", passed_over, "a series may be missing", area)
    if any(series.choice for series in plot.series):
        yield Finding("small print", 1 / reading.text_height, "the picture is small, and fine marks may be lost", area)
        yield Finding(
            "small panel", 1 / min(area.width, area.height), "the panel is small, and marks may be lost", area
        )
    yield Finding("two y axes", panel.second, "a series may belong to the other y axis", area)
    if notes := [Box.around([note.start, note.end]) for note in plot.annotations if note.end]:
        box = reduce(Box.union, notes)
        yield Finding("annotations", len(notes), f"an annotation {place(box, area)} may be a series", box)
    if words := [word for word in spare if area.contains(word.box.centre) and any(map(str.isalpha, word.text))]:
        names = {series.name for series in plot.series}
        words = [word for word in words if word.text not in names]
        if words:
            yield Finding("spare words", len(words), f'"{words[0].text}" may be the name of a series', words[0].box)
    yield Finding(
        "no labels", (not panel.up.label) + (not panel.across.label), "an axis has no title, and may be no axis", area
    )
    siblings = [len(other.series) for other in reading.plots if _are_siblings(other.panel.box, area)]
    usual = Counter(siblings).most_common(1)[0][0]
    text = f"it has {count} series where a panel like it has {usual}"
    yield Finding("unlike siblings", abs(count - usual) / max(count, usual, 1), text, area)


def _are_siblings(one: Box, other: Box) -> bool:
    return max(abs(one.width / other.width - 1), abs(one.height / other.height - 1)) < SAME_SIZE


def odd_figure(spare: Sequence[Word], reading: Reading) -> Iterator[Finding]:
    panels, series = len(reading.plots), sum(len(plot.series) for plot in reading.plots)
    yield Finding("panels", panels - 1, f"among {panels} panels, a series may be missing or surplus")
    yield Finding("series", series - 1, f"among {series} series, one may be misread")
    areas = [plot.panel.box for plot in reading.plots]
    if outside := [word for word in spare if not any(area.contains(word.box.centre) for area in areas)]:
        text = f'"{outside[0].text}" belongs to no axis or legend that was read'
        yield Finding("words outside", len(outside), text, outside[0].box)
