"""The means of a strip plot in pixels: a level line among each group's observations, with its error bar."""

from dataclasses import replace
from statistics import median

from scipy.spatial.distance import cdist

from plotlift.model.series import Plot, Series, Style
from plotlift.stages.series.bars.fills import colour_of
from plotlift.stages.series.boxes import SURE, MapsOf, in_the_open, likely_row, series_of
from plotlift.stages.series.boxes.beside import CLEAR
from plotlift.stages.series.boxes.maps import MEAN
from plotlift.stages.series.prompted.view import Floats, View

OBSERVATIONS = 2  # for each mean, at least


def with_means(plot: Plot, view: View, maps_of: MapsOf) -> Plot:
    """Unchanged unless the box network is sure of a mean among observations."""
    scene, observations = view.scene, sum(len(series.marks) for series in plot.series if series.kind == "points")
    if not (plot.panel.across.is_category and observations) or any(series.kind == "bars" for series in plot.series):
        return plot
    maps = maps_of(False)
    row, passed_over = likely_row(in_the_open(view, maps.glyphs(MEAN)))
    if not any(glyph.chance > SURE for glyph in row) or observations < OBSERVATIONS * len(row):
        return plot
    style = Style(colour_of(scene.picture.pixels, row[0].extent.grown(0.5)), "dash", size=median(g.width for g in row))
    means = series_of(row, style, passed_over)
    points = maps.points()
    kept = [s for s in plot.series if s.name or s.kind == "points" and _is_among(s, points, scene.text_height)]
    return replace(plot, series=(*map(_as_observations, kept), means))


def _is_among(series: Series, points: Floats, unit: float) -> bool:
    """The series network may take stars, or the crossings of error bars, for markers."""
    gaps = cdist([(mark.x, mark.y) for mark in series.marks], points)
    return bool((gaps < CLEAR * unit).any(1).mean() > 0.5)


def _as_observations(series: Series) -> Series:
    return replace(series, style=replace(series.style, dash="")).bare() if series.kind == "points" else series
