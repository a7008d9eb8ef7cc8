"""A figure as the page needs it. Every position is one of `picture.png`."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, get_args
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from plotlift.hints.locate import positions
from plotlift.hints.marks import direction_of
from plotlift.marks import kind_of
from plotlift.marks.kind import Kind
from plotlift.model.axes import Axis, Panel, Tick, Turn
from plotlift.model.edits import End
from plotlift.model.geometry import Box
from plotlift.model.reading import Reading
from plotlift.model.series import Mark, Plot
from plotlift.model.status import doubts_of
from plotlift.output.overlay import ink_of, short_number
from plotlift.output.tables import Listed, plots_of, series_of
from plotlift.review.changes import DECIMALS
from plotlift.review.figure import OpenFigure
from plotlift.stages.values import Row, role_of, rows_of
from plotlift.stages.values.ruler import Ruler
from plotlift.stages.values.spread import spread_meaning
from plotlift.stages.values.wording import letters_and_titles, unit_of

View = dict[str, Any]

LABEL_REACH = 8.0  # text heights from an axis to its own labels; farther ones are a neighbour's
LABEL_ROOM = {"x": 2.2, "y": 3.5}  # text heights that labels take beside an axis, where none was read
VALUES = ("y", "y_low", "y_high", "x_low", "x_high", "y_q1", "y_q3", "width", "n", "point_label")


def view_of(opened: OpenFigure) -> View:
    record = opened.state.record
    reading, plots = record.reading, plots_of(record)
    letters = letters_and_titles([plot.panel for plot in plots])
    return {
        **{field: getattr(record, field) for field in ("figure", "source", "sha256", "page", "caption")},
        "status": reading.status,
        "confidence": reading.confidence,
        "size": reading.size,
        "textHeight": reading.text_height,
        "revision": opened.revision,
        "problem": opened.problem,
        "stale": opened.is_stale,
        "canUndo": opened.can_undo,
        "canRedo": opened.can_redo,
        "ignored": [_corners(box, Turn()) for box in opened.ignored],
        "doubts": [
            {"panel": panel, "text": doubt.text, "corners": doubt.box and _corners(doubt.box, reading.turn)}
            for panel, doubt in dict.fromkeys(doubts_of(reading))
        ],
        "panels": [_panel(plot, letter, reading) for plot, (letter, _) in zip(plots, letters, strict=True)],
        "series": [_series(listed) for listed in series_of(record)],
    }


def _places(points: ArrayLike, turn: Turn) -> Any:
    return turn.to_picture(points).round(DECIMALS).tolist()


def _corners(box: Box, turn: Turn) -> Any:
    return _places([(box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)], turn)


def _panel(plot: Plot, letter: str, reading: Reading) -> View:
    panel = plot.panel
    worded = panel.colour_bar if any(series.kind == "cells" for series in plot.series) else panel.up
    return {
        "at": _places(panel.box.centre, reading.turn),
        "second": panel.second,
        "round": panel.centre is not None,
        "corners": _corners(panel.box, reading.turn),
        "words": {
            **{"title": panel.title, "letter": letter, "x": panel.across.label, "y": worded.label},
            **{"x-unit": unit_of(panel.across), "y-unit": unit_of(worded)},
        },
        **{name: _axis(panel, name, reading) for name in "xy"},
    }


def _axis(panel: Panel, name: str, reading: Reading) -> View:
    """Each tick's button stands `beyond` the printed labels, on their `side` of the plot area."""
    axis, box, height = panel.across if name == "x" else panel.up, panel.box, reading.text_height
    boxes = [t.box for t in axis.ticks if t.box and box.distance_to(t.box.centre) < LABEL_REACH * height]
    labels = reduce(Box.union, boxes) if boxes else None
    if name == "x":
        side = "top" if labels and labels.centre[1] < box.centre[1] else "bottom"
    else:
        side = "right" if panel.second or (labels and labels.centre[0] > box.centre[0]) else "left"
    edge, outward = getattr(box, side), 1 if side in ("right", "bottom") else -1
    beyond = edge + outward * (
        max(outward * (getattr(labels, side) - edge), 0) if labels else LABEL_ROOM[name] * height
    )

    def at(tick: Tick, level: float) -> Any:
        return _places((tick.pixel, level) if name == "x" else (level, tick.pixel), reading.turn)

    ticks = [
        {"at": at(tick, edge), "beyond": at(tick, beyond), "text": _as_read(axis, tick), "agrees": tick.agrees}
        for tick in (() if panel.centre else axis.ticks)
    ]
    return {"kind": axis.scale and axis.scale.kind, "side": side, "ticks": ticks}


def _as_read(axis: Axis, tick: Tick) -> str:
    """The value that the table rests on, which is not the label's where the scale overruled it."""
    if axis.scale is None or axis.is_category or (axis.scale.kind == "date" and tick.agrees):
        return tick.text
    if tick.agrees and tick.value is not None:
        return short_number(tick.value)
    if tick.box is None:
        return tick.text
    ruler = Ruler(axis)
    values = ruler.read([tick.pixel], [0.0])
    return ruler.dates(values)[0] or short_number(values[0].number or 0.0)


def _series(listed: Listed) -> View:
    record, plot, series = listed.record, listed.plot, listed.series
    kind, turn = kind_of(plot, series), record.reading.turn
    shapes, rows = list(kind.shapes()), rows_of(plot, series, turn)
    meaning = spread_meaning(plot, series, listed.panel_label, record.caption)
    return {
        "address": (listed.panel - 1, listed.number - 1),
        "checksum": crc32(positions(series).tobytes()),  # by which the page knows it again
        "name": series.name,
        "kind": series.kind,
        "role": role_of(plot, series),
        "n": series.n or (sizes.pop() if len(sizes := {row.n for row in rows}) == 1 else None),
        "spread": "" if kind.statistic else series.spread,
        "spreadIs": meaning.name,
        "sideways": kind.sideways,
        "ink": "#" + bytes(ink_of(series)).hex(),
        "doubtful": bool(listed.reasons),
        "dotted": any(shape.form == "dots" for shape in shapes) or not kind.is_joined,
        "shapes": [
            {"form": shape.form, "paths": [_places(path, turn) for path in shape.paths if path]}
            for shape in shapes
            if shape.form not in ("dots", "rings")  # the page draws the marks themselves, as they can be dragged
        ],
        "labels": [{"text": text, "at": _places(at, turn)} for text, at in kind.labels()],
        "notes": [{"kind": n.kind, "text": n.text, "at": _places(n.start, turn)} for n in series.annotations],
        "marks": _marks(kind, kind.row_marks(), rows, turn),
    }


def _marks(kind: Kind, drawn: Sequence[Mark], rows: Sequence[Row], turn: Turn) -> list[View]:
    """One for each row of the table. What is empty is left out."""
    places = np.array([(mark.x, mark.y) for mark in drawn], float).reshape(-1, 2)
    marks: list[View] = [
        {
            "at": at,
            "evidence": row.evidence,
            "x": row.x_text or row.x,
            **{column: value for column in VALUES if (value := getattr(row, column)) not in (None, "")},
        }
        for row, at in zip(rows, _places(places, turn), strict=True)
    ]
    for end in get_args(End):
        levels, ends = np.array([getattr(mark, end) for mark in drawn], float), places.copy()
        ends[:, direction_of(end, kind.sideways)] = levels
        owners = np.flatnonzero(~np.isnan(levels))
        for owner, at in zip(owners.tolist(), _places(ends[owners], turn), strict=True):
            marks[owner].setdefault("ends", {})[end] = at
    return marks
