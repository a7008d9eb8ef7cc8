"""What a box plot holds beside its boxes: outliers or observations, and what else its legend names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from plotlift.model.series import Plot, Series
from plotlift.stages.series.boxes import ON_MEDIAN
from plotlift.stages.series.prompted.markers import Markers
from plotlift.stages.series.prompted.strokes import markers_at
from plotlift.stages.series.prompted.view import View, peaks

SURE_POINT = 0.6  # probability
CLEAR = 0.5  # text heights from a whisker's end, or from a marker that was read


def with_boxes(view: View, plot: Plot, boxes: Sequence[Series]) -> Plot:
    ticks = (*plot.panel.across.ticks, *plot.panel.up.ticks)  # the outline of a violin may have its group's name
    names = {series.name for series in boxes} | {tick.text for tick in ticks}
    medians = np.array([(mark.x, mark.y) for series in boxes for mark in series.marks])
    others = []
    for series in plot.series:
        if series.kind == "points":
            marks = tuple(m for m in series.marks if np.abs(medians - (m.x, m.y)).max(1).min() > ON_MEDIAN)
            others += [replace(series, marks=marks).bare()] * bool(marks)
        elif series.kind == "line" and series.name and series.name not in names:
            others.append(series)
    return replace(plot, series=(*boxes, *others, *_outliers(view, boxes, others)))


def _outliers(view: View, boxes: Sequence[Series], read: Sequence[Series]) -> Iterator[Series]:
    """Sure markers in line with a box, beyond its whiskers. Labels often omit them, so the choice underrates them."""
    places = 2 * peaks(view.shared["point"] * ~view.is_worded[::2, ::2], SURE_POINT)[0]
    points, reach = view.to_picture(places), CLEAR * view.scene.text_height
    is_outlier = np.zeros(len(points), bool)
    for series in boxes:
        groups, values = points.T[:: -1 if series.sideways else 1]
        for mark in series.marks:
            ends = np.array([mark.q1, mark.q3, mark.top, mark.bottom, mark.left, mark.right], float)
            is_beyond = (values < np.nanmin(ends) - reach / 2) | (values > np.nanmax(ends) + reach / 2)
            is_outlier |= is_beyond & (np.abs(groups - (mark.y if series.sideways else mark.x)) < reach)
    known = np.reshape([(mark.x, mark.y) for series in read for mark in series.marks], (-1, 2))
    if len(places := places[is_outlier & (cdist(points, known) > reach).all(1)]):
        yield markers_at(
            view, view.draw(view.prompt_at(places), ()), Markers(places, np.zeros(len(places), bool)), is_joined=False
        )
