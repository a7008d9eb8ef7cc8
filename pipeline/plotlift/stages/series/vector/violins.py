"""Violins with no line or box give no values. Their pixels may pass for bars, but the paths know better."""

from dataclasses import replace

from plotlift.model.doubt import Doubt
from plotlift.model.scene import Scene
from plotlift.model.series import Plot, Series

MIN_VERTICES = 60  # a violin is a long polygon; a rounded bar has curves
MAX_SHARE = 0.5  # of the plot area; a larger shape is a ground


def without_violins(scene: Scene, plot: Plot) -> Plot:
    """`plot` was read from the pixels."""
    polygons = (path for path in scene.picture.paths if path.fill and not path.curved)
    outlines = (path.box for path in polygons if any(len(piece) > MIN_VERTICES for piece in path.pieces))
    shapes = [box.grown(scene.text_height) for box in outlines if box.area < MAX_SHARE * scene.panel.box.area]

    def are_violins(series: Series) -> bool:
        return series.kind == "bars" and all(any(box.contains((m.x, m.y)) for box in shapes) for m in series.marks)

    kept = tuple(series for series in plot.series if not are_violins(series))
    if len(kept) == len(plot.series):
        return plot
    return replace(plot, series=kept, doubts=(*plot.doubts, Doubt("violins were not read", scene.panel.box)))
