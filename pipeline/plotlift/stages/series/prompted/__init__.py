"""The series network: prompted with a series, it draws that series. Geometry then measures what it drew."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import dist
from statistics import mean

import cv2
import numpy as np

from plotlift.model.series import Series
from plotlift.stages.series.prompted.bars import INSIDE, find_bars
from plotlift.stages.series.prompted.bins import as_bins
from plotlift.stages.series.prompted.fills import as_bars
from plotlift.stages.series.prompted.lines import trace_lines
from plotlift.stages.series.prompted.markers import find_markers
from plotlift.stages.series.prompted.markers.places import strongest_apart
from plotlift.stages.series.prompted.strokes import line_series, marker_series
from plotlift.stages.series.prompted.view import Drawn, Map, View

MOST_BARS = 1000
SAME_COLOUR = 50  # levels
BOX_SIDE = 1.5  # pixels of fill on both sides of a level make it a median, which the reader of boxes measures

Offer = tuple[Series, Drawn, float]  # with the F1 that is expected of the drawing's markers


def series_in(view: View, drawings: Sequence[Drawn]) -> Iterator[Offer]:
    """Every series that each drawing may stand for."""
    filled = {drawn: bars for drawn in drawings if (bars := find_bars(drawn)) and len(bars.levels) <= MOST_BARS}
    for drawn in drawings:
        if (bars := filled.get(drawn)) and np.median(np.minimum(bars.before, bars.after)) <= BOX_SIDE:
            beneath = np.vstack([bars.levels[:0], *(each.levels for each in filled.values() if each is not bars)])
            yield as_bars(view, drawn, bars, beneath), drawn, 0
        if drawn.bar.max() > INSIDE and (bins := as_bins(view, _by_pixel(drawn.bar), drawn.name)):
            yield bins, drawn, 0
    stroked = [drawn for drawn in drawings if drawn not in filled or drawn.kind not in ("bars", "boxes")]
    lines = [trace_lines(drawn.line) for drawn in stroked]
    offers = [
        (series, drawn, markers.worth)
        for drawn, own, markers in zip(stroked, lines, find_markers(view, stroked, lines), strict=True)
        for series in (*marker_series(view, drawn, markers, own), *line_series(view, drawn, own, stroked))
    ]
    yield from offers
    yield from _pooled([each for each in offers if _is_loose(each[0])], view.scale)


def _is_loose(series: Series) -> bool:
    return series.kind == "points" and not (series.name or series.style.dash)


def _pooled(clouds: Sequence[Offer], scale: float) -> Iterator[Offer]:
    """The markers of one series may differ in size or in colour, and then each look has a drawing of its own."""
    alike = {
        tuple(i for i, b in enumerate(clouds) if dist(a[0].style.colour, b[0].style.colour) < SAME_COLOUR)
        for a in clouds
    }
    for members in sorted(group for group in alike | {tuple(range(len(clouds)))} if len(group) > 1):
        series, drawings, worths = zip(
            *sorted((clouds[i] for i in members), key=lambda each: -len(each[0].marks)), strict=True
        )
        marks = [mark for each in series for mark in each.marks]
        kept = strongest_apart(np.array([(mark.x, mark.y) for mark in marks]) * scale, np.zeros(len(marks)))
        yield (
            replace(series[0], marks=tuple(sorted((marks[i] for i in kept), key=lambda mark: mark.x))),
            drawings[0],
            mean(worths),
        )


def _by_pixel(cells: Map) -> Map:
    return np.asarray(cv2.resize(cells, None, fx=2, fy=2), np.float32)
