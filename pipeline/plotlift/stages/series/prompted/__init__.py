"""The series network: prompted with a series, it draws that series. Geometry then measures what it drew."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from plotlift.model.series import Series
from plotlift.stages.series.prompted.bars import INSIDE, find_bars
from plotlift.stages.series.prompted.bins import as_bins
from plotlift.stages.series.prompted.fills import as_bars
from plotlift.stages.series.prompted.strokes import strokes_in
from plotlift.stages.series.prompted.view import Drawn, Map, View

MOST_BARS = 1000
BOX_SIDE = 1.5  # pixels of fill on both sides of a level make it a median, which the reader of boxes measures


def series_in(view: View, drawings: Sequence[Drawn]) -> Iterator[tuple[Series, Drawn]]:
    """Every series that each drawing may stand for."""
    filled = {drawn: bars for drawn in drawings if (bars := find_bars(drawn)) and len(bars.levels) <= MOST_BARS}
    for drawn in drawings:
        if (bars := filled.get(drawn)) and np.median(np.minimum(bars.before, bars.after)) <= BOX_SIDE:
            beneath = np.vstack([bars.levels[:0], *(each.levels for each in filled.values() if each is not bars)])
            yield as_bars(view, drawn, bars, beneath), drawn
        if drawn.bar.max() > INSIDE and (bins := as_bins(view, _by_pixel(drawn.bar), drawn.name)):
            yield bins, drawn
        if not bars or drawn.kind not in ("bars", "boxes"):
            rivals = [other for other in drawings if other.name and other.name != drawn.name]
            yield from ((series, drawn) for series in strokes_in(view, drawn, rivals))


def _by_pixel(cells: Map) -> Map:
    return np.asarray(cv2.resize(cells, None, fx=2, fy=2), np.float32)
