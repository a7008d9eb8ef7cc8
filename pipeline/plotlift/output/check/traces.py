"""The series and annotations of a reading, in the form in which known values are looked up."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plotlift.model.axes import Axis
from plotlift.model.series import Plot, Series
from plotlift.output.record import Record
from plotlift.stages.values import axes_of, place_of, rows_of
from plotlift.stages.values.ruler import EPOCH, Ruler


@dataclass(frozen=True, slots=True, eq=False)
class Trace:
    """A series, or the ends of an annotation."""

    names: dict[str, str]  # by column, as keys
    plot: Plot
    axes: tuple[Axis, Axis]
    texts: list[str]  # each row's x_text
    values: NDArray[np.float64]  # a row of x, then HEIGHTS, for each point
    joined: NDArray[np.bool_]  # whether a line runs from each point to the next

    title: str = ""  # for a person
    is_counted: bool = False  # markers and bars are; a line's vertices are not

    def is_log(self, axis: int) -> bool:
        return (scale := self.axes[axis].scale) is not None and scale.kind == "log"

    def shares(self, axis: int, values: ArrayLike) -> NDArray[np.float64]:
        """A log axis has no place for 0, so figures draw it at the axis' low end."""
        scale, box = Ruler(self.axes[axis]).scale, self.plot.panel.box
        if scale is None:
            return np.full(np.shape(values), np.nan)
        ends = (box.left, box.right) if self.axes[axis] is self.plot.panel.across else (box.top, box.bottom)
        if self.is_log(axis):
            values = np.where(np.equal(values, 0), scale.to_value(ends).min(), values)
        with np.errstate(all="ignore"):
            return scale.to_pixel(values) / (ends[1] - ends[0])

    def shown(self, point: int) -> str:
        x, y = self.values[point, :2]
        return f"({self.texts[point] or f'{x:g}'}, {y:g})"


@lru_cache(maxsize=4096)
def key_of(text: str) -> str:
    """Names match whatever their case, spaces, and way of writing a product or a power."""
    return re.sub(r"[\s^{}·⋅*×]", "", unicodedata.normalize("NFKC", text).casefold()).replace("−", "-")


def traces_of(record: Record) -> Iterator[Trace]:
    reading = record.reading
    for panel, plot in enumerate(reading.plots if reading.status in ("ok", "review") else (), 1):
        for number, series in enumerate(plot.series, 1):
            rows = rows_of(plot, series, reading.turn)
            names = _names(record, panel, series) | {"series": str(number), "series_name": key_of(series.name)}
            xs = [days_of(row.x_text) if row.x is None else row.x for row in rows]
            values = np.array([(x, row.y, row.y_low, row.y_high) for x, row in zip(xs, rows, strict=True)], float)
            joined = (np.diff([row.segment for row in rows]) == 0) & (series.kind == "line")
            if rows:
                title = f"{record.figure}, panel {panel}, series {number}" + (series.name and f" ({series.name})")
                texts, is_counted = [row.x_text for row in rows], series.kind != "line"
                yield Trace(names, plot, axes_of(plot, series), texts, values, joined, title, is_counted)
        for annotation in plot.annotations:
            ends = [place_of(plot, end, 0.0) for end in (annotation.start, annotation.end or annotation.start)]
            values = np.array([(days_of(x) if isinstance(x, str) else x, y, None, None) for x, y in ends], float)
            names = _names(record, panel, None) | {"annotation": key_of(annotation.text)}
            yield Trace(names, plot, axes_of(plot), [str(x) for x, _ in ends], values, np.array([True]))


def _names(record: Record, panel: int, series: Series | None) -> dict[str, str]:
    plot = record.reading.plots[panel - 1]
    x, y = axes_of(plot, series)
    names = {"figure": record.figure, "source": Path(record.source).name, "panel": str(panel)}
    names |= {"panel_title": plot.panel.title, "x_label": x.label, "y_label": y.label}
    return {column: key_of(text) for column, text in names.items()}


def days_of(text: str) -> float | None:
    try:
        return (datetime.fromisoformat(text).replace(tzinfo=None) - EPOCH) / timedelta(days=1)
    except ValueError:
        return None
