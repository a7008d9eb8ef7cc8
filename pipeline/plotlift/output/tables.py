"""The rows that one figure adds to each table."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from io import StringIO
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from plotlift.errors import UsageError
from plotlift.model.axes import Axis
from plotlift.model.series import Annotation, Plot, Series
from plotlift.model.status import reasons, series_reasons
from plotlift.output.record import Record
from plotlift.stages.values import Row, axes_of, place_of, rows_of, start_of
from plotlift.stages.values.laws import fit_law
from plotlift.stages.values.spread import spread_meaning
from plotlift.stages.values.wording import letters_and_titles, unit_of

Cell = str | int | float | None
Tables = dict[str, list[tuple[Cell, ...]]]

COLUMNS = {
    "data": (
        *("figure", "panel", "panel_title", "series", "series_name", "kind", "status", "segment"),
        *("x", "y", "x_text", "point_label", "y_low", "y_high", "x_low", "x_high", "x_uncertainty", "y_uncertainty"),
        *("x_label", "y_label", "pixel_x", "pixel_y", "evidence", "spread_evidence"),
        *("panel_label", "x_unit", "y_unit", "n", "role", "y_q1", "y_q3", "width"),
    ),
    "series": (
        *("figure", "panel", "series", "series_name", "kind", "colour", "marker", "dash", "spread"),
        *("x_scale", "y_scale", "points", "status", "reason", "spread_is", "spread_quote", "confidence"),
    ),
    "annotations": ("figure", "panel", "kind", "text", "x", "y", "x_end", "y_end", "series"),
    "fits": (
        *("figure", "panel", "series", "series_name", "form"),
        *("printed_a", "printed_b", "fitted_a", "fitted_b", "agrees", "printed_c"),
    ),
    "figures": (
        *("figure", "source", "page", "caption", "status", "reason", "panels", "series", "points"),
        *("assisted_by", "assist", "confidence"),
    ),
}
FIT_DIGITS = 5
FORMULA_GUARD = re.compile(r"^'(?=\s*[-+=@])")
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


class Listed(NamedTuple):
    """A series, with what every table says of it."""

    record: Record
    panel: int
    panel_label: str
    panel_title: str
    number: int
    plot: Plot
    series: Series
    reasons: list[str]

    @property
    def status(self) -> str:
        return "review" if self.reasons else "ok"


def plots_of(record: Record) -> tuple[Plot, ...]:
    return record.reading.plots if record.reading.status in ("ok", "review") else ()


def series_of(record: Record) -> Iterator[Listed]:
    plots = plots_of(record)
    names = letters_and_titles([plot.panel for plot in plots])
    for panel, (plot, (letter, title)) in enumerate(zip(plots, names, strict=True), 1):
        for number, series in enumerate(plot.series, 1):
            doubts = series_reasons(record.reading, panel, series)
            yield Listed(record, panel, letter, title, number, plot, series, doubts)


def tables_of(record: Record) -> Tables:
    """Rows by table, in the order of `COLUMNS`, with text as it was read."""
    reading = record.reading
    tables: Tables = {name: [] for name in COLUMNS}
    plots = plots_of(record)
    for listed in series_of(record):
        _add_series(tables, listed)
    for panel, plot in enumerate(plots, 1):
        notes: list[tuple[Annotation, int | None]] = [(note, None) for note in plot.annotations]
        notes += [(note, number) for number, series in enumerate(plot.series, 1) for note in series.annotations]
        tables["annotations"] += [(record.figure, panel, *_annotation(plot, note), owner) for note, owner in notes]
    origin = record.figure, record.source, record.page, record.caption
    counts = len(plots), len(tables["series"]), len(tables["data"])
    assist = record.assisted_by, record.assist
    verdict = reading.status, "; ".join(reasons(reading))
    tables["figures"].append((*origin, *verdict, *counts, *assist, reading.confidence if plots else None))
    return tables


def to_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows([_field(cell) for cell in row] for row in rows)
    return text.getvalue().encode(errors="backslashreplace")


def read_csv(path: Path) -> Iterator[dict[str, str]]:
    """Rows with text as it was read, also after Excel saved them: with a BOM, and in much of Europe with semicolons."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as table:
            delimiter = max(",;", key=table.readline().count)
            table.seek(0)
            for row in csv.DictReader(table, delimiter=delimiter, restval=""):
                cells = {column.strip(): FORMULA_GUARD.sub("", text) for column, text in row.items() if column}
                if any(cells.values()):
                    yield cells
    except UnicodeDecodeError:
        raise UsageError(f'{path} is not UTF-8; in Excel, save it as "CSV UTF-8"') from None
    except csv.Error as error:
        raise UsageError(f"{path} cannot be read: {error}") from error


def _add_series(tables: Tables, listed: Listed) -> None:
    record, panel, letter, title, number, plot, series, doubts = listed
    x, y = axes_of(plot, series)
    rows = rows_of(plot, series, record.reading.turn)
    shared: dict[str, Cell] = {
        **{"figure": record.figure, "panel": panel, "panel_label": letter, "panel_title": title},
        **{"series": number, "series_name": series.name, "kind": series.kind, "status": listed.status},
        **{"x_label": x.label, "y_label": y.label, "x_unit": unit_of(x), "y_unit": unit_of(y)},
    }
    in_order, head = itemgetter(*map([*shared, *Row._fields].index, COLUMNS["data"])), tuple(shared.values())
    tables["data"] += [in_order(head + row) for row in rows]
    if fit := fit_law(plot, series):
        a, b, c = (each.value if each else None for each in (fit.law.a, fit.law.b, fit.law.c))
        numbers = a, b, *(float(f"{value:.{FIT_DIGITS}g}") for value in (fit.a, fit.b))
        tables["fits"].append(
            (record.figure, panel, number, series.name, fit.law.form, *numbers, "yes" if fit.agrees else "no", c)
        )
    style = series.style
    look = "#" + bytes(map(int, style.colour)).hex(), style.marker, style.dash, series.spread
    meaning = spread_meaning(plot, series, letter, record.caption)
    verdict = len(rows), listed.status, "; ".join(doubts), meaning.name, meaning.quote, series.confidence
    tables["series"].append(
        (record.figure, panel, number, series.name, series.kind, *look, _kind(x), _kind(y), *verdict)
    )


def _kind(axis: Axis) -> str:
    return axis.scale.kind if axis.scale else ""


def _annotation(plot: Plot, annotation: Annotation) -> tuple[Cell, ...]:
    end = place_of(plot, annotation.end) if annotation.end else (None, None)
    return annotation.kind, annotation.text, *start_of(plot, annotation), *end


def _field(cell: Cell) -> Cell:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return _harmless(cell) if isinstance(cell, str) else cell


@lru_cache(maxsize=256)  # each row of a series repeats its names
def _harmless(text: str) -> str:
    if text.lstrip().startswith(("=", "+", "-", "@")) and not NUMBER.fullmatch(text):
        text = "'" + text
    return text.replace("\r\n", "\n").replace("\r", "\n")  # the writer quotes only its own line ending
