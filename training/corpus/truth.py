"""A figure as the referee's truth."""

from math import ceil, log10

import numpy as np

from training.corpus import marks, store
from training.corpus.axes import Axis
from training.corpus.figure import Figure, Table
from training.corpus.page import Rect
from training.corpus.panel import BASE, EDGE1, EDGE2, END1, END2, Panel, Series, U, V

THINNING = 0.0004  # of an axis' span; with the rounding, a line stays within 0.05%
ROUNDING = 0.0001  # of an axis' span
CREDIT = "model-labelled: taken from the file's paths, and checked by a model against an overlay"
KIND_TAGS = {"bars": "bars", "boxes": "box", "area": "area", "cells": "heat-map", "slices": "pie"}


def truth_of(figure: Figure) -> dict:
    """Panels and series keep the numbers by which a patch knows them. A panel that lacks an axis is left out."""
    name, size = figure.page.name, figure.page.size
    source, panels, tags = store.source_of(name), [], set(figure.tags)
    exact = True
    for number, panel in figure.panels.items():
        if isinstance(panel, Table):
            panels.append({"number": number, **_table(panel, size)})
            tags |= {"radar"} if panel.kind == "line" else set()
            exact &= panel.kind != "line"
        elif not problem_of(panel):
            panels.append({"number": number, **_panel(panel, size)})
            tags |= _tags(panel)
            exact &= not any(series.by_eye and not series.optional for series in panel.series.values())
    every = [series for panel in panels for series in panel["series"]]
    tags |= {KIND_TAGS[series["kind"]] for series in every if series["kind"] in KIND_TAGS}
    tags |= {"multi-panel"} if len({tuple(panel["box"] or panel["frame"]) for panel in panels}) > 1 else set()
    tags |= {"partial"} if figure.unlabelled else set()
    tags.add("life-sciences" if name.startswith(store.LIFE_SCIENCES) else "machine-learning")
    truth = {
        "name": name,
        "source": {key: source[key] for key in ("repo", "commit", "path", "page", "how", "licence")},
        "truth": "vector" if exact else "model-labelled",
        "credit": CREDIT,
        "set": source["part"],
        "tags": sorted(tags),
        "size": list(size),
        "panels": panels,
    }
    if figure.unlabelled:
        truth["unlabelled"] = [_fractions(box, size) for box in figure.unlabelled]
    if figure.reason or figure.unlabelled and all(series.get("optional") for series in every):
        truth |= {"aside": figure.reason or "too hard to label", "panels": []}
    return truth


def problem_of(panel: Panel) -> str:
    if not (panel.x and panel.y):
        return "has no " + " and no ".join(f"{key} axis" for key in "xy" if not getattr(panel, key))
    return "has categories for its y axis" if panel.y.scale == "category" else ""


def _tags(panel: Panel) -> set[str]:
    every = panel.series.values()
    spread = [series for series in every if not np.isnan(series.rows[:, [END1, END2]]).all()]
    holds = {
        "horizontal": panel.horizontal,
        "twin-y": panel.second,
        "broken-axis": panel.x.broken or panel.y.broken,
        f"{panel.x.scale}-x": panel.x.scale != "linear",
        f"{panel.y.scale}-y": panel.y.scale != "linear",
        "stacked": any(not np.isnan(series.rows[:, BASE]).all() for series in every),
        "band": any(series.banded for series in spread),
        "error-bars": any(not series.banded for series in spread),
        "survival": any(series.censor_marks or series.risks for series in every),
    }
    return {tag for tag, true in holds.items() if true}


def _fractions(box: Rect, size: tuple[int, int]) -> list[float]:
    return np.round(np.array(box) / (size * 2), 5).tolist()


def _written(values: np.ndarray, axis: Axis, span: float) -> list:
    """Rounded, with None for NaN."""
    if axis.scale == "date":
        return [None if np.isnan(v) else str(np.datetime64(round(v * 86400), "s")) for v in values]
    if axis.scale == "log":
        return [float(f"{v:.5g}") if np.isfinite(v) else None for v in values]
    digits = ceil(-log10(span * ROUNDING))
    return [round(float(v), digits) + 0.0 if np.isfinite(v) else None for v in values]


def _axis(panel: Panel, k: int, size: tuple[int, int]) -> dict:
    """`places` ties values to fractions of the page; `range` runs rightward or upward."""
    axis, way = (panel.x, panel.y)[k], panel.axes[k]
    told = {"label": axis.label, "scale": axis.scale, "range": None}
    values = axis.values
    if axis.scale != "category":
        ends = axis.value(panel.extent(k)[:: 1 - 2 * way])
        told["range"], values = _written(ends, axis, np.ptp(ends) / 10), [float(value) for value in values]
    return told | {"places": [[v, round(at / size[way], 6)] for v, at in zip(values, axis.pixels, strict=True)]}


def _panel(panel: Panel, size: tuple[int, int]) -> dict:
    box = _fractions(panel.box, size)
    told = {"title": panel.title, "box": box, "x": _axis(panel, 0, size), "y": _axis(panel, 1, size)}
    if panel.x.broken or panel.y.broken:  # the referee takes a box to mean one straight scale
        told |= {"box": None, "frame": box}
    told |= {"horizontal": True} if panel.horizontal else {}
    every = {n: series for n, series in panel.series.items() if not np.isnan(series.rows[:, V]).all()}
    return told | {"series": [{"number": n, **_series(panel, series, size)} for n, series in every.items()]}


def _at_categories(rows: np.ndarray, places: list[float]) -> np.ndarray:
    """A line's own vertices, if it has one to a category; else its height at each."""
    rows, at = rows[np.argsort(rows[:, U])], np.array(places)
    if len(rows) > 2 and len({*np.abs(rows[:, :1] - at).argmin(axis=1)}) == len(rows):
        return rows
    at = at[(at > rows[0, U] - 10) & (at < rows[-1, U] + 10)]
    return np.column_stack([at, *(np.interp(at, rows[:, U], column) for column in rows.T[1:])]) if len(at) else rows


def _series(panel: Panel, series: Series, size: tuple[int, int]) -> dict:
    rows, x, y = series.rows, panel.x, panel.y
    told = {"name": series.name, "kind": series.kind, "colour": series.colour}
    y_span = np.ptp(y.value(panel.extent(1)))
    if x.scale == "category":
        rows = rows[~np.isnan(rows[:, U])]
        rows = _at_categories(rows, x.pixels) if series.kind in ("line", "area") else rows
        told["x"] = [x.values[i] for i in np.abs(rows[:, :1] - np.array(x.pixels)).argmin(axis=1)]
        told["at"] = np.round(rows[:, U] / size[panel.axes[0]], 4).tolist()
    else:
        if series.kind in ("line", "area"):
            spans = [np.ptp(panel.extent(0)), *[np.ptp(panel.extent(1))] * 6]
            rows = rows[marks.thinned(rows / spans, THINNING)]
        x_span = np.ptp(x.value(panel.extent(0)))
        told["x"] = _written(x.value(rows[:, U]), x, x_span)
        if series.censor_marks:
            told["censored"] = _written(x.value(series.censor_marks), x, x_span)
    values = y.value(rows)
    base = np.nan_to_num(values[:, BASE])
    columns = {"y": values[:, V] - base, "base": values[:, BASE]}
    for (low, high), pair in ((("y_low", "y_high"), [END1, END2]), (("y_q1", "y_q3"), [EDGE1, EDGE2])):
        one, other = values[:, pair].T
        lone = np.fmin(one, other)
        both, below = ~np.isnan(one + other), lone < values[:, V]
        columns[low] = np.where(both | below, lone, np.nan) - base
        columns[high] = np.where(both | ~below, np.fmax(one, other), np.nan) - base
    told |= {key: _written(column, y, y_span) for key, column in columns.items() if not np.isnan(column).all()}
    told |= {"at_risk": [list(pair) for pair in series.risks]} if series.risks else {}
    return told | ({"optional": True} if series.optional else {})


def _table(table: Table, size: tuple[int, int]) -> dict:
    series = []
    for number, (name, values) in enumerate(table.rows, 1):
        cells = [(x, y) for x, y in zip(table.columns, values, strict=True) if y is not None and np.isfinite(y)]
        told = {"x": [x for x, _ in cells], "y": [float(f"{y:.5g}") for _, y in cells]}
        told |= {"optional": True} if table.optional else {}
        series += [{"number": number, "name": name, "kind": table.kind, **told}] * bool(cells)
    x = {"label": table.xl, "scale": "category", "range": None}
    y = {"label": table.yl, "scale": "linear", "range": [float(end) for end in table.range]}
    return {"title": table.title, "box": _fractions(table.box, size), "x": x, "y": y, "series": series}
