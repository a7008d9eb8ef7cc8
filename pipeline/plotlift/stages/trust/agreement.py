"""Lines and markers are traced again at another magnification. What changes was not read surely."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from plotlift.model.geometry import Box
from plotlift.model.outlines import box_of
from plotlift.model.series import Series
from plotlift.stages.series.pixels import read_pixels
from plotlift.stages.trust.drawing import Drawing, along
from plotlift.stages.trust.findings import Finding, called, place
from plotlift.stages.trust.ink import Floats

MAGNIFICATION = 0.8  # smaller is cheaper, and changes every pixel that the network sees
SAME_PLACE = 0.012  # of the plot area's sides
PLACES = 600  # along a line
CHANGED = 0.3  # of a series: the most that is tolerated


def unsteady_series(drawing: Drawing) -> Iterator[Finding]:
    if any(drawn.bars or drawn.is_exact for drawn in drawing.series):
        return
    # Error bars set a line's vertices. No other spread moves a mark, so it need not be read again.
    with_spread = any(drawn.series.kind == "line" and drawn.series.spread == "bars" for drawn in drawing.series)
    plot = read_pixels(replace(drawing.scene, magnification=MAGNIFICATION), with_spread)
    again = [each for each in plot.series if each.marks]
    for drawn in drawing.series:
        series = drawn.series
        rivals = [each for each in again if series.name and each.name == series.name] or again
        differences = (_difference(series, each, drawing.area) for each in rivals)
        share, places = min(differences, key=lambda each: each[0], default=(1.0, drawn.points))
        if len(places):
            box = box_of(places).grown(drawing.scene.text_height / 2)
            text = f"a second reading traces {called(series)} differently {place(box, drawing.area)}"
            yield Finding(share / CHANGED, text, box, series)


def _difference(one: Series, other: Series, area: Box) -> tuple[float, Floats]:
    """The share of the two that has no counterpart, and those places."""
    first, second = (
        along(each, PLACES)[0] if each.kind == "line" else np.array([(mark.x, mark.y) for mark in each.marks])
        for each in (one, other)
    )
    sides = area.width, area.height
    lost, gained = (KDTree(b / sides).query(a / sides)[0] > SAME_PLACE for a, b in ((first, second), (second, first)))
    if one.kind != other.kind:  # between its markers, a line has no counterpart
        places, is_off = (second, gained) if one.kind == "line" else (first, lost)
        return is_off.mean(), places[is_off]
    return (lost.sum() + gained.sum()) / (len(first) + len(second)), np.vstack([first[lost], second[gained]])
