"""Shaded bands from pixels. The series network says whether there are any, and their colours tell where they end."""

from dataclasses import replace

import numpy as np

from plotlift.model.series import Mark, Series
from plotlift.stages.series.bands.pale_fills import WAYS, Stroke
from plotlift.stages.series.bands.reach import Band, find_bands
from plotlift.stages.series.prompted.lines import telling_vertices
from plotlift.stages.series.prompted.view import Drawn, View

ON_EDGE, OUTLINED = 3.0, 0.4  # pixels from a band's edge; and the share of its length
SHAPE_KEPT = 0.5  # pixels by which an edge may leave its vertices


def with_bands(view: View, found: list[tuple[Series, Drawn]]) -> list[Series]:
    strokes = [Stroke.of(view, series, drawn.band) for series, drawn in found]
    bands = find_bands(view, strokes)
    for index, ((series, _), own) in enumerate(zip(found, strokes, strict=True)):
        if not series.name and not own.size and any(_outlines(own, *other) for other in bands.items()):
            return with_bands(view, found[:index] + found[index + 1 :])
    return [_banded(view, s, bands[own]) if own in bands else s for (s, _), own in zip(found, strokes, strict=True)]


def _outlines(line: Stroke, other: Stroke, band: Band) -> bool:
    """Whether a line only runs along an edge of a bolder line's band."""
    edges = np.interp(band.x, *other.points.T) + WAYS[:, None] * band.reach
    is_near = np.abs(edges - np.interp(band.x, line.points[:, 0], line.points[:, 1], np.nan, np.nan)) < ON_EDGE
    return other.width > line.width and bool((is_near & (band.reach > 2 * ON_EDGE)).any(0).mean() > OUTLINED)


def _banded(view: View, series: Series, band: Band) -> Series:
    marks = _with_vertices(view, series.marks, band) if series.kind == "line" else series.marks
    x, y = view.from_picture([(mark.x, mark.y) for mark in marks]).T
    edges = y[:, None] + WAYS * np.column_stack([np.interp(x, band.x, own) for own in band.reach])
    ends = np.where(np.isnan(edges), np.array(None), view.to_picture(edges[..., None])[..., 1]).tolist()
    is_covered = (np.interp(x, band.x, band.covered) > 0.5).tolist()
    marks = tuple(
        replace(mark, top=top, bottom=bottom, spread_hidden=hidden)
        for mark, (top, bottom), hidden in zip(marks, ends, is_covered, strict=True)
    )
    return series if np.isnan(edges).all() else replace(series, marks=marks, spread="band")


def _with_vertices(view: View, marks: tuple[Mark, ...], band: Band) -> tuple[Mark, ...]:
    """A line's own, and those that hold the shape of its band."""
    telling = np.unique(
        np.hstack([telling_vertices(np.c_[band.x, np.nan_to_num(own)], SHAPE_KEPT) for own in band.reach])
    )
    x, y = np.array([(mark.x, mark.y) for mark in marks]).T
    places, x = view.to_picture(band.x[telling, None])[:, 0], np.maximum.accumulate(x)
    added = [
        (after - 0.5, replace(marks[after - 1], x=place, y=height))
        for place, height, after in zip(
            places.tolist(), np.interp(places, x, y).tolist(), x.searchsorted(places), strict=True
        )
        if 0 < after < len(marks) and marks[after - 1].segment == marks[after].segment
    ]
    return tuple(mark for _, mark in sorted([*enumerate(marks), *added], key=lambda pair: pair[0]))
