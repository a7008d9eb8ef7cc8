"""What a box plot holds beside its boxes: outliers or observations, and what else its legend names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from plotlift.model.series import Plot, Series
from plotlift.stages.series.boxes.glyphs import BoxMaps
from plotlift.stages.series.choice import choose_series
from plotlift.stages.series.prompted.markers import Markers
from plotlift.stages.series.prompted.strokes import markers_at
from plotlift.stages.series.prompted.view import Floats, View, sampled

CLEAR = 0.3  # text heights from a marker that has a name


def with_boxes(view: View, boxes: Sequence[Series], maps: BoxMaps) -> Plot:
    scene, plot = view.scene, Plot(view.scene.panel)
    ticks = (*scene.panel.across.ticks, *scene.panel.up.ticks)  # a legend may repeat the groups' names
    taken = {"", *(series.name for series in boxes), *(tick.text for tick in ticks)}
    if scene.hints or any(entry.name not in taken for entry in scene.entries):
        plot = choose_series(view, plot)
    named = [
        series.bare() if series.kind == "points" else series
        for series in plot.series
        if series.kind in ("points", "line") and series.name not in taken
    ]
    return replace(plot, series=(*boxes, *named, *_loose(view, maps.points(), named)))


def _loose(view: View, points: Floats, named: Sequence[Series]) -> Iterator[Series]:
    known = np.reshape([(m.x, m.y) for series in named if series.kind == "points" for m in series.marks], (-1, 2))
    places = view.from_picture(points[(cdist(points, known) > CLEAR * view.scene.text_height).all(1)])
    if len(places := places[sampled(view.is_open * ~view.is_worded, places) > 0]):
        markers = Markers(places[places[:, 0].argsort()], np.zeros(len(places), bool))
        yield markers_at(view, view.draw(view.prompt_at(places), ()), markers, is_joined=False)
