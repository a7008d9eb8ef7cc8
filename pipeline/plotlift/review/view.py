"""A figure as the page needs it. Every position is one of `picture.png`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from plotlift.model.axes import Axis, Panel, Tick, Turn
from plotlift.model.geometry import Box, Point
from plotlift.model.reading import Reading
from plotlift.model.series import Series
from plotlift.model.status import doubts_of, series_reasons
from plotlift.output.overlay import ink_of, short_number
from plotlift.review.changes import DECIMALS
from plotlift.review.figure import OpenFigure
from plotlift.stages.values import marks_of_rows, rows_of
from plotlift.stages.values.ruler import Ruler

View = dict[str, Any]


def view_of(opened: OpenFigure) -> View:
    record = opened.state.record
    reading = record.reading
    plots = reading.plots if reading.status in ("ok", "review") else ()
    return {
        **{field: getattr(record, field) for field in ("figure", "source", "sha256", "page", "caption")},
        "status": reading.status,
        "size": reading.size,
        "revision": opened.revision,
        "problem": opened.problem,
        "stale": opened.is_stale,
        "canUndo": opened.can_undo,
        "canRedo": opened.can_redo,
        "doubts": [
            {"panel": panel, "text": doubt.text, "corners": doubt.box and _corners(doubt.box, reading.turn)}
            for panel, doubt in dict.fromkeys(doubts_of(reading))
        ],
        "panels": [_panel(plot.panel, reading.turn) for plot in plots],
        "series": [
            _series(reading, panel, index, series)
            for panel, plot in enumerate(plots)
            for index, series in enumerate(plot.series)
        ],
    }


def _places(points: ArrayLike, turn: Turn) -> Any:
    return turn.to_picture(points).round(DECIMALS).tolist()


def _corners(box: Box, turn: Turn) -> Any:
    return _places([(box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)], turn)


def _panel(panel: Panel, turn: Turn) -> View:
    box = panel.box
    side = box.right if panel.second else box.left

    def across(tick: Tick) -> tuple[Point, Point]:
        return (tick.pixel, box.bottom), (tick.pixel, max(tick.box.bottom, box.bottom) if tick.box else box.bottom)

    def up(tick: Tick) -> tuple[Point, Point]:
        beyond = (tick.box.right if panel.second else tick.box.left) if tick.box else side
        return (side, tick.pixel), (beyond, tick.pixel)

    return {
        "title": panel.title,
        "second": panel.second,
        "corners": _corners(box, turn),
        "x": _axis(panel.across, [across(tick) for tick in panel.across.ticks], box.centre, turn),
        "y": _axis(panel.up, [up(tick) for tick in panel.up.ticks], (side, box.centre[1]), turn),
    }


def _axis(axis: Axis, places: list[tuple[Point, Point]], known_by: Point, turn: Turn) -> View:
    """`places` holds each tick's own, and the far side of its printed label."""
    ticks = [
        {"at": _places(at, turn), "beyond": _places(beyond, turn), "text": _as_read(axis, tick), "agrees": tick.agrees}
        for tick, (at, beyond) in zip(axis.ticks, places, strict=True)
    ]
    return {"label": axis.label, "kind": axis.scale and axis.scale.kind, "at": _places(known_by, turn), "ticks": ticks}


def _as_read(axis: Axis, tick: Tick) -> str:
    """The value that the table rests on, which is not the label's where the scale overruled it."""
    if axis.scale is None or axis.is_category or (axis.scale.kind == "date" and tick.agrees):
        return tick.text
    if tick.agrees and tick.value is not None:
        return short_number(tick.value)
    ruler = Ruler(axis)
    values = ruler.read([tick.pixel], [0.0])
    return ruler.dates(values)[0] or short_number(values[0].number or 0.0)


def _series(reading: Reading, panel: int, index: int, series: Series) -> View:
    plot, turn = reading.plots[panel], reading.turn
    places = np.array([(mark.x, mark.y) for mark in series.marks], float).reshape(-1, 2)
    marks: list[View] = [
        {"at": at, "segment": mark.segment, "evidence": mark.evidence, "ends": {}}
        for mark, at in zip(series.marks, _places(places, turn), strict=True)
    ]
    for end in ("top", "bottom", "left", "right"):
        levels = np.array([getattr(mark, end) for mark in series.marks], float)
        ends = places.copy()
        ends[:, int(end in ("top", "bottom"))] = levels
        drawn = np.flatnonzero(~np.isnan(levels))
        for owner, at in zip(drawn.tolist(), _places(ends[drawn], turn), strict=True):
            marks[owner]["ends"][end] = at
    own = marks_of_rows(plot, series)
    owners = range(len(own)) if own is series.marks else [np.hypot(*(places - (m.x, m.y)).T).argmin() for m in own]
    return {
        "address": (panel, index),
        "name": series.name,
        "kind": series.kind,
        "ink": "#" + bytes(ink_of(series)).hex(),
        "joined": series.kind == "line" or (series.kind == "points" and bool(series.style.dash)),
        "spread": series.spread,
        "doubtful": bool(series_reasons(reading, panel + 1, series)),
        "marks": marks,
        "rows": [
            {"mark": int(owner), "x": row.x_text or row.x, "y": row.y, "low": row.y_low, "high": row.y_high}
            for owner, row in zip(owners, rows_of(plot, series, turn), strict=True)
        ],
    }
