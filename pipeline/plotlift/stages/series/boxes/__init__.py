"""Box and violin plots in pixels: a network marks the five levels of each box."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from statistics import mean, median

import numpy as np

from plotlift.model.axes import Panel
from plotlift.model.series import Choice, Series, Style
from plotlift.stages.series.bars.fills import colour_of
from plotlift.stages.series.boxes.glyphs import BoxMaps, Glyph
from plotlift.stages.series.boxes.grouping import sort_boxes
from plotlift.stages.series.boxes.maps import MEDIAN
from plotlift.stages.series.number_groups import group_ways
from plotlift.stages.series.prompted.view import View, sampled

SURE, LIKELY = 0.6, 0.25  # chances: of a box plot's best box, and of the others
NEARLY_SURE, SEVERAL = 0.45, 3
WHISKERED = 0.15  # the mean chance of an end, in a series that has whiskers; a violin's tip may look like one
LEAST_FILL = 0.1  # the series network's odds of a bar or box, below which a plot without categories is not searched

MapsOf = Callable[[bool], BoxMaps]  # given whether the values run across; it runs the network once for each way


def _ways(panel: Panel) -> list[bool]:
    return [way for way, groups in ((False, panel.across), (True, panel.up)) if groups.is_category]


def _count_sure(glyphs: Iterable[Glyph]) -> int:
    """Several that are nearly sure bear each other out, as where each has its median on an end."""
    chances = np.array([glyph.chance * max(glyph.level.chance, glyph.whiskers) for glyph in glyphs])
    nearly = int((chances > NEARLY_SURE).sum())
    return nearly if nearly >= SEVERAL else int((chances > SURE).sum())


def shows_boxes(panel: Panel, maps_of: MapsOf) -> bool:
    """More than one, along categories."""
    return any(_count_sure(maps_of(sideways).glyphs(MEDIAN)) > 1 for sideways in _ways(panel))


def read_boxes(view: View, maps_of: MapsOf) -> tuple[Series, ...]:
    """Empty where the plot area holds no box plot."""
    panel, has_fill = view.scene.panel, view.shared["bar"].max() > LEAST_FILL
    ways = _ways(panel) or ([False, True] if has_fill else group_ways(panel))
    found = [in_the_open(view, maps_of(sideways).glyphs(MEDIAN)) for sideways in ways]
    glyphs = max(found, key=lambda own: sum(glyph.chance**2 for glyph in own), default=[])
    if not _count_sure(glyphs):
        return ()
    row, passed_over = likely_row(glyphs)
    extents, sideways = [glyph.extent for glyph in row], row[0].sideways
    series = []
    for name, members in sort_boxes(view.scene, extents, sideways):
        own, largest = [row[i] for i in members], max((extents[i] for i in members), key=lambda box: box.area)
        style = Style(colour_of(view.scene.picture.pixels, largest), size=median(glyph.width for glyph in own))
        series.append(replace(series_of(own, style, passed_over), name=name))
    return tuple(series)


def in_the_open(view: View, glyphs: Iterable[Glyph]) -> list[Glyph]:
    """A legend's sample may be a small box."""
    return [glyph for glyph in glyphs if sampled(view.is_open, view.from_picture([glyph.extent.centre])).item()]


def likely_row(glyphs: Sequence[Glyph]) -> tuple[list[Glyph], float]:
    """The likely ones in their order along the axis, and the best chance among the rest."""
    row = sorted((glyph for glyph in glyphs if glyph.chance > LIKELY), key=lambda glyph: glyph.middle)
    return row, max((glyph.chance for glyph in glyphs if glyph.chance <= LIKELY), default=0)


def series_of(glyphs: Sequence[Glyph], style: Style, passed_over: float) -> Series:
    """The rival of a level is any other place for it."""
    chances = [level.chance for glyph in glyphs for level in (glyph.level, *(glyph.quartiles or ()))]
    series = Series(
        "boxes" if glyphs[0].quartiles else "points",
        tuple(glyph.mark for glyph in glyphs),
        style,
        spread="bars",
        sideways=glyphs[0].sideways,
        choice=Choice(*np.round([mean(chances), 2 * min(chances) - 1, 1, passed_over], 3).tolist()),
    )
    return series if mean(glyph.whiskers for glyph in glyphs) > WHISKERED else series.bare()
