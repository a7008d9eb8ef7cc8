"""The rows that one figure adds to each table."""

import csv
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from io import StringIO

from plotlift.model.axes import Axis
from plotlift.model.series import Annotation, Plot, Series
from plotlift.model.status import reasons, series_reasons
from plotlift.output.record import Record
from plotlift.stages.values import axes_of, place_of, rows_of
from plotlift.stages.values.laws import fit_law

Cell = str | int | float | None
Tables = dict[str, list[tuple[Cell, ...]]]

COLUMNS = {
    "data": (
        *("figure", "panel", "panel_title", "series", "series_name", "kind", "status", "segment"),
        *("x", "y", "x_text", "point_label", "y_low", "y_high", "x_low", "x_high", "x_uncertainty", "y_uncertainty"),
        *("x_label", "y_label", "pixel_x", "pixel_y", "evidence", "spread_evidence"),
    ),
    "series": (
        *("figure", "panel", "series", "series_name", "kind", "colour", "marker", "dash", "spread"),
        *("x_scale", "y_scale", "points", "status", "reason"),
    ),
    "annotations": ("figure", "panel", "kind", "text", "x", "y", "x_end", "y_end"),
    "fits": (
        *("figure", "panel", "series", "series_name", "form"),
        *("printed_a", "printed_b", "fitted_a", "fitted_b", "agrees"),
    ),
    "figures": (
        *("figure", "source", "page", "caption", "status", "reason", "panels", "series", "points"),
        *("assisted_by", "assist"),
    ),
}
ANNOTATION_SIGMA = 0.25  # pixels; sets only how many digits an annotation's position gets
FIT_DIGITS = 5
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


def tables_of(record: Record) -> Tables:
    """Rows by table, in the order of `COLUMNS`, with text as it was read."""
    reading = record.reading
    tables: Tables = {name: [] for name in COLUMNS}
    plots = reading.plots if reading.status in ("ok", "review") else ()
    for panel, plot in enumerate(plots, 1):
        for number, series in enumerate(plot.series, 1):
            _add_series(tables, record, panel, number, series)
        tables["annotations"] += [(record.figure, panel, *_annotation(plot, each)) for each in plot.annotations]
    origin = record.figure, record.source, record.page, record.caption
    counts = len(plots), len(tables["series"]), len(tables["data"])
    assist = record.assisted_by, record.assist
    tables["figures"].append((*origin, reading.status, "; ".join(reasons(reading)), *counts, *assist))
    return tables


def to_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows([_field(cell) for cell in row] for row in rows)
    return text.getvalue().encode(errors="backslashreplace")


def _add_series(tables: Tables, record: Record, panel: int, number: int, series: Series) -> None:
    reading = record.reading
    plot = reading.plots[panel - 1]
    x, y = axes_of(plot, series)
    rows = rows_of(plot, series, reading.turn)
    doubts = series_reasons(reading, panel, series)
    status = "review" if doubts else "ok"
    head = record.figure, panel, plot.panel.title, number, series.name, series.kind, status
    tables["data"] += [(*head, *row[:-4], x.label, y.label, *row[-4:]) for row in rows]
    if fit := fit_law(plot, series):
        numbers = fit.law.a.value, fit.law.b.value, *(float(f"{value:.{FIT_DIGITS}g}") for value in (fit.a, fit.b))
        tables["fits"].append(
            (record.figure, panel, number, series.name, fit.law.form, *numbers, "yes" if fit.agrees else "no")
        )
    style = series.style
    look = "#" + bytes(map(int, style.colour)).hex(), style.marker, style.dash, series.spread
    verdict = len(rows), status, "; ".join(doubts)
    tables["series"].append(
        (record.figure, panel, number, series.name, series.kind, *look, _kind(x), _kind(y), *verdict)
    )


def _kind(axis: Axis) -> str:
    return axis.scale.kind if axis.scale else ""


def _annotation(plot: Plot, annotation: Annotation) -> tuple[Cell, ...]:
    end = place_of(plot, annotation.end, ANNOTATION_SIGMA) if annotation.end else (None, None)
    return annotation.kind, annotation.text, *place_of(plot, annotation.start, ANNOTATION_SIGMA), *end


def _field(cell: Cell) -> Cell:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return _harmless(cell) if isinstance(cell, str) else cell


@lru_cache(maxsize=256)  # each row of a series repeats its names
def _harmless(text: str) -> str:
    if text.lstrip().startswith(("=", "+", "-", "@")) and not NUMBER.fullmatch(text):
        text = "'" + text
    return text.replace("\r\n", "\n").replace("\r", "\n")  # the writer quotes only its own line ending
