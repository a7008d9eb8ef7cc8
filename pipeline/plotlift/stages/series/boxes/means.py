"""The means of a strip plot in pixels: a level line among each group's observations, with its error bar."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from scipy.spatial.distance import cdist

from plotlift.model.series import Mark, Plot, Series, Style
from plotlift.stages.series.bars.fills import colour_of
from plotlift.stages.series.boxes import LIKELY, SURE, in_the_open, series_of
from plotlift.stages.series.boxes.glyphs import Drawing
from plotlift.stages.series.boxes.maps import MEAN
from plotlift.stages.series.prompted.view import View

ON_MEAN = 0.55  # text heights
OBSERVATIONS = 2  # for each mean, at least


def with_means(plot: Plot, view: View) -> Plot:
    """Unchanged unless the box network is sure of a mean among observations."""
    scene, observations = view.scene, sum(len(series.marks) for series in plot.series if series.kind == "points")
    if not (plot.panel.across.is_category and observations) or any(series.kind == "bars" for series in plot.series):
        return plot
    glyphs = in_the_open(view, Drawing(scene, sideways=False).glyphs(MEAN))
    row = sorted((glyph for glyph in glyphs if glyph.chance > LIKELY), key=lambda glyph: glyph.middle)
    if not any(glyph.chance > SURE for glyph in row) or observations < OBSERVATIONS * len(row):
        return plot
    style = Style(colour_of(scene.picture.pixels, row[0].extent.grown(0.5)), "dash", size=median(g.width for g in row))
    means = series_of(row, style, max((glyph.chance for glyph in glyphs if glyph not in row), default=0))
    kept = (
        s for s in plot.series if (s.kind == "points" or s.name) and not _lies_on(s, means.marks, scene.text_height)
    )
    return replace(plot, series=(*map(_as_observations, kept), means))


def _lies_on(series: Series, means: Sequence[Mark], unit: float) -> bool:
    """The series network may take the place where a mean's line crosses its error bar for a marker."""
    gaps = cdist(*([(mark.x, mark.y) for mark in marks] for marks in (series.marks, means)))
    return len(series.marks) <= len(means) and bool(gaps.min(1).max() < ON_MEAN * unit)


def _as_observations(series: Series) -> Series:
    return replace(series, style=replace(series.style, dash="")).bare() if series.kind == "points" else series
