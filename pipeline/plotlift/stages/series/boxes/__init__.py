"""Box plots, measured in pixels. A small model tells boxes from other rectangles; `training/boxes/` fits it."""

from collections.abc import Sequence
from statistics import mean, median

import numpy as np

from plotlift.model.series import Choice, Mark, Series, Style
from plotlift.networks import open_network
from plotlift.stages.series.bars import END_SIGMA
from plotlift.stages.series.bars.fills import colour_of
from plotlift.stages.series.boxes.glyphs import Glyph, find_glyphs
from plotlift.stages.series.boxes.grouping import sort_boxes
from plotlift.stages.series.boxes.outlines import END
from plotlift.stages.series.prompted.marks import HIDDEN_SIGMA
from plotlift.stages.series.prompted.view import Floats, View

ON_MEDIAN = 2.0  # pixels; a marker so near is the median itself
SURE, LIKELY = 0.4, 0.015  # chances: of a glyph by itself, and of one that is as wide as the likeliest
WIDTH_SLACK = 0.12  # of that width
SIDE_BY_SIDE = 0.4  # of two boxes' widths, between their middles


def read_boxes(view: View) -> tuple[Series, ...]:
    """Empty where the plot area holds no box plot."""
    glyphs, evidence = find_glyphs(view)
    chances = open_network("boxes").run(evidence)[-1][:, 1] if glyphs else np.zeros(0)
    if chances.max(initial=0) < SURE:
        return ()
    row = choose_boxes(glyphs, chances)
    if len(row) > 1 and all(abs(glyph.box.height - glyph.box.width) < ON_MEDIAN for glyph in row):
        return ()  # square markers, which a level line runs through
    extents, sideways = [glyph.extent for glyph in row], row[0].area.sideways
    series = []
    for name, members in sort_boxes(view.scene, extents, sideways):
        largest = max((extents[index] for index in members), key=lambda box: box.area)
        style = Style(colour_of(view.scene.picture.pixels, largest), size=median(row[i].box.width for i in members))
        marks, spread = tuple(mark_of(row[i]) for i in members), any(row[i].whiskers for i in members)
        choice = _choice(dict(zip(glyphs, chances.tolist(), strict=True)), row, [row[i] for i in members])
        series.append(Series("boxes", marks, style, name, "bars" if spread else "", sideways, choice=choice))
    return tuple(series)


def choose_boxes(glyphs: Sequence[Glyph], chances: Floats) -> list[Glyph]:
    """The likeliest that do not overlap, in their order along the axis. Only sure ones may stand one above another."""
    best = glyphs[int(chances.argmax())]
    widths = np.array([glyph.box.width for glyph in glyphs])
    is_usual = np.abs(widths - best.box.width) < WIDTH_SLACK * best.box.width + 1
    row: list[Glyph] = []
    for index in np.argsort(-chances * np.where(is_usual, 1, SURE), kind="stable").tolist():
        glyph, chance = glyphs[index], chances[index]
        if glyph.area is best.area and chance > (LIKELY if is_usual[index] else SURE):
            near = [other for other in row if _share_place(glyph, other)]
            if not near or chance > SURE and not any(glyph.extent.grown(1).shared_area(each.extent) for each in near):
                row.append(glyph)
    return sorted(row, key=lambda glyph: glyph.box.middle)


def _choice(chances: dict[Glyph, float], row: Sequence[Glyph], own: Sequence[Glyph]) -> Choice:
    """What the trust model is told of a series. A rival is another median or end of one of its boxes."""

    def margin(glyph: Glyph) -> float:
        near = (other for other in chances if other.area is glyph.area and _share_place(glyph, other))
        rivals = (other for other in near if np.abs(np.subtract(other.levels, glyph.levels)).max() > ON_MEDIAN)
        return chances[glyph] - max((chances[other] for other in rivals), default=0)

    apart = (chance for glyph, chance in chances.items() if not any(_share_place(glyph, other) for other in row))
    facts = mean(chances[glyph] for glyph in own), min(map(margin, own)), 1, max(apart, default=0)
    return Choice(*(round(fact, 3) for fact in facts))


def _share_place(one: Glyph, other: Glyph) -> bool:
    return abs(one.box.middle - other.box.middle) < SIDE_BY_SIDE * (one.box.width + other.box.width)


def mark_of(glyph: Glyph) -> Mark:
    """A box with no whisker on one side has its extreme on its end."""
    area, box, is_seen = glyph.area, glyph.box, glyph.median.form != END
    first, last = float(area.first + box.top), float(area.first + box.bottom)
    low = first if glyph.low is None else float(area.first + glyph.low)
    high = last if glyph.high is None else float(area.first + glyph.high)
    top, bottom, left, right = (None, None, low, high) if area.sideways else (low, high, None, None)
    return Mark(
        *glyph.place(box.middle, glyph.median.row),
        END_SIGMA if is_seen else HIDDEN_SIGMA,
        "seen" if is_seen else "hidden",
        top=top, bottom=bottom, left=left, right=right, spread_hidden=glyph.whiskers < 2, q1=first, q3=last,
    )  # fmt: skip
