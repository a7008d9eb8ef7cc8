"""Finding each known value in a reading. Distances are shares of the axis span."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plotlift.errors import UsageError
from plotlift.model.axes import Axis
from plotlift.model.series import Plot, Series
from plotlift.output.check.expected import HEIGHTS, Expected
from plotlift.output.folder import OutputFolder
from plotlift.output.record import Record, load_record
from plotlift.stages.values import axes_of, place_of, rows_of
from plotlift.stages.values.ruler import EPOCH, Ruler

ALIASES = {"figure": "source", "panel": "panel_title", "series": "series_name"}  # what else a column may hold


@dataclass(frozen=True, slots=True, eq=False)
class Trace:
    """A series, or the ends of an annotation."""

    names: dict[str, str]  # by column, as keys
    plot: Plot
    axes: tuple[Axis, Axis]
    texts: list[str]  # each row's x_text, as a key
    values: NDArray[np.float64]  # a row of x, then HEIGHTS, for each point
    joined: NDArray[np.bool_]  # whether a line runs from each point to the next

    def shares(self, axis: int, values: ArrayLike) -> NDArray[np.float64]:
        scale, box = Ruler(self.axes[axis]).scale, self.plot.panel.box
        if scale is None:
            return np.full(np.shape(values), np.nan)
        with np.errstate(all="ignore"):
            return scale.to_pixel(values) / (box.width if self.axes[axis] is self.plot.panel.across else box.height)


def differences(out: Path, expected: list[Expected], tolerance: float) -> Iterator[str]:
    """A sentence for each known row that the reading lacks, or has otherwise."""
    try:
        figures = OutputFolder(out).names()
    except (OSError, KeyError) as error:
        raise UsageError(f"{out} holds no figures.csv of plotlift; run `plotlift digitize` first") from error
    by_figure: dict[str, list[Trace]] = defaultdict(list)
    wanted = {_key(dict(row.selectors).get("figure", "")) for row in expected}
    for record in (load_record(out / figure) for figure in figures):
        if names := wanted & {"", _key(record.figure), _key(Path(record.source).name)}:
            traces = list(_traces(record))
            for name in names:
                by_figure[name] += traces
    chosen: dict[tuple[tuple[str, str], ...], list[Trace] | str] = {}
    for row in expected:
        if row.selectors not in chosen:
            chosen[row.selectors] = _select(by_figure[_key(dict(row.selectors).get("figure", ""))], row)
        found = chosen[row.selectors]
        off, fault = (
            (np.inf, found) if isinstance(found, str) else min(_compare(each, row, tolerance) for each in found)
        )
        if off > tolerance:
            where = ", ".join([*(text for _, text in row.selectors), f"x = {row.x_text}"])
            yield f"line {row.line} ({where}): {fault}"


def _key(text: str) -> str:
    """Names match whatever their case, spaces, and way of writing a product or a power."""
    return re.sub(r"[\s^{}·⋅*×]", "", unicodedata.normalize("NFKC", text).casefold()).replace("−", "-")


def _select(traces: list[Trace], row: Expected) -> list[Trace] | str:
    """Those that the row's columns name, or which column named none."""
    is_annotation = "annotation" in dict(row.selectors)
    traces = [trace for trace in traces if ("annotation" in trace.names) == is_annotation]
    for column, text in row.selectors:
        traces = [t for t in traces if _key(text) in (t.names.get(column), t.names.get(ALIASES.get(column, "")))]
        if not traces:
            return f"no {'annotation' if is_annotation else 'series'} was read with the {column} {text!r}"
    return traces or "no series was read"


def _traces(record: Record) -> Iterator[Trace]:
    reading = record.reading
    for panel, plot in enumerate(reading.plots if reading.status in ("ok", "review") else (), 1):
        for number, series in enumerate(plot.series, 1):
            rows = rows_of(plot, series, reading.turn)
            names = _names(record, panel, series) | {"series": str(number), "series_name": _key(series.name)}
            xs = [_days(row.x_text) if row.x is None else row.x for row in rows]
            values = np.array([(x, row.y, row.y_low, row.y_high) for x, row in zip(xs, rows, strict=True)], float)
            joined = (np.diff([row.segment for row in rows]) == 0) & (series.kind == "line")
            if rows:
                yield Trace(names, plot, axes_of(plot, series), [_key(row.x_text) for row in rows], values, joined)
        for annotation in plot.annotations:
            ends = [place_of(plot, end, 0.0) for end in (annotation.start, annotation.end or annotation.start)]
            values = np.array([(_days(x) if isinstance(x, str) else x, y, None, None) for x, y in ends], float)
            names = _names(record, panel, None) | {"annotation": _key(annotation.text)}
            yield Trace(names, plot, axes_of(plot), [_key(str(x)) for x, _ in ends], values, np.array([True]))


def _names(record: Record, panel: int, series: Series | None) -> dict[str, str]:
    plot = record.reading.plots[panel - 1]
    x, y = axes_of(plot, series)
    names = {"figure": record.figure, "source": Path(record.source).name, "panel": str(panel)}
    names |= {"panel_title": plot.panel.title, "x_label": x.label, "y_label": y.label}
    return {column: _key(text) for column, text in names.items()}


def _days(text: str) -> float | None:
    try:
        return (datetime.fromisoformat(text).replace(tzinfo=None) - EPOCH) / timedelta(days=1)
    except ValueError:
        return None


def _compare(trace: Trace, row: Expected, tolerance: float) -> tuple[float, str]:
    """How far off the worst of the row's values is, and what to say of it."""
    found = _nearest(trace, row, tolerance)
    if isinstance(found, str):
        return np.inf, found
    worst, faults = 0.0, []
    for column, value in zip(HEIGHTS, found.tolist(), strict=True):
        if column in row.heights:
            known = row.heights[column]
            off = float(np.nan_to_num(np.ptp(trace.shares(1, [value, known])), nan=np.inf, posinf=np.inf))
            worst = max(worst, off)
            if off > tolerance:
                distance = f", {off:.2%} of the axis away" if np.isfinite(off) else ""
                faults.append(
                    f"{column} is {'missing' if np.isnan(value) else f'{value:.6g}'}, not {known:g}{distance}"
                )
    return worst, "; ".join(faults)


def _nearest(trace: Trace, row: Expected, tolerance: float) -> NDArray[np.float64] | str:
    """The heights, of all within the tolerance of the row's x, that come nearest its y; or why there are none."""
    scale, heights = trace.axes[0].scale, trace.values[:, 1:]
    if scale is None:
        return "the x axis was not read"
    if scale.kind == "category":
        near = heights[(np.array(trace.texts) == _key(row.x_text)) | (trace.values[:, 0] == row.x)]
    elif (x := _days(row.x_text) if scale.kind == "date" else row.x) is None:
        return f"x must be {'a date such as 2024-12-31' if scale.kind == 'date' else 'a number'} on this axis"
    else:
        offsets = trace.shares(0, trace.values[:, 0]) - trace.shares(0, x)
        crossing = np.flatnonzero(trace.joined & (offsets[:-1] * offsets[1:] < 0))
        part = (offsets[crossing] / (offsets[crossing] - offsets[crossing + 1]))[:, None]
        near = np.vstack([_between(trace, crossing, part), heights[np.abs(offsets) <= tolerance]])
    if not len(near):
        return "no point was read at this x"
    gaps = np.abs(trace.shares(1, near[:, 0]) - trace.shares(1, row.heights["y"]))
    return near[np.nan_to_num(gaps, nan=np.inf).argmin()]


def _between(trace: Trace, starts: NDArray[np.intp], part: NDArray[np.float64]) -> NDArray[np.float64]:
    """A line is straight in the picture, whatever its scale."""
    before, after, scale = trace.values[starts, 1:], trace.values[starts + 1, 1:], trace.axes[1].scale
    if scale is not None and scale.kind == "log":
        return before * (after / before) ** part
    return before + part * (after - before)
