"""The referee's verdict on each series of a reading, and on the whole."""

from collections.abc import Iterator
from dataclasses import replace
from types import ModuleType

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from plotlift.model.geometry import Box
from plotlift.model.reading import Reading
from plotlift.output.record import Record
from plotlift.output.tables import COLUMNS, tables_of

Found = dict[tuple[int, int], pd.DataFrame]  # rows, by panel and series

LEAST_SPREAD = 0.25  # of a series' error-bar ends; with fewer, its error bars were missed


def _found(referee: ModuleType, reading: Reading, truth: dict) -> Found:
    record = Record(figure="", source="", reading=replace(reading, status="ok"))
    rows = pd.DataFrame(tables_of(record)["data"], columns=list(COLUMNS["data"]))
    rows = rows.assign(**{name: pd.to_numeric(rows[name]).astype(float) for name in referee.NUMERIC + referee.EXTRA})
    rows = rows[rows.kind != "points"] if "loose-points" in truth["tags"] else rows
    return dict(iter(rows.groupby(["panel", "series"], sort=False)))


def _matches(referee: ModuleType, reading: Reading, truth: dict, found: Found) -> Iterator[list]:
    """Of each true series with each found one. For speed, a panel that lies on true ones is held against those only."""
    areas = [Box(*np.multiply(panel.get("box") or (0, 0, 1, 1), reading.size * 2)) for panel in truth["panels"]]
    meets = np.array([[plot.panel.box.shared_area(area) > 0 for area in areas] for plot in reading.plots])
    meets[~meets.any(axis=1)] = True
    tolerance = referee.TOLERANCE[truth["truth"]]
    for panel, is_near in zip(truth["panels"], meets.T, strict=True):
        near = {key: rows for key, rows in found.items() if is_near[key[0] - 1]}
        shapes = {key: referee.Shape(referee.place_found(panel, rows), panel) for key, rows in near.items()}
        for series in panel["series"]:
            shape = referee.Shape(referee.place_truth(panel, series), panel)
            as_line = series["kind"] in ("line", "area") and panel["x"]["scale"] != "category"
            own = {key: referee.match(shape, each, as_line, tolerance) for key, each in shapes.items()}
            yield [own.get(key) or referee.Match() for key in found]


def label(referee: ModuleType, reading: Reading, truth: dict) -> tuple[list[bool | None], bool]:
    """For each series in turn whether it is right, or None if it is optional; and whether the figure is sound.

    The referee keeps its pairing of series to itself, so this pairs them again with its functions.
    """
    found = _found(referee, reading, truth)
    heads = [rows.iloc[0].to_dict() for rows in found.values()]
    wanted = [(number, series) for number, panel in enumerate(truth["panels"]) for series in panel["series"]]
    names = {series["name"] for _, series in wanted if series["name"]}
    matches = list(_matches(referee, reading, truth, found))
    f1 = np.reshape([[match.f1 for match in row] for row in matches], (len(wanted), len(found)))
    is_named = np.zeros(f1.shape, bool)
    for i, j in zip(*f1.nonzero(), strict=True):
        is_named[i, j] = referee.same_name(wanted[i][1]["name"], heads[j]["series_name"], names)
    is_optional = np.array([bool(series.get("optional")) for _, series in wanted])
    gain = f1 * (1 + 0.05 * is_named) * np.where(is_optional, 0.5, 1)[:, None]
    referee.keep_to_panels(gain, wanted, heads)

    keys, scores, right = list(found), np.zeros(len(wanted)), dict.fromkeys(found, False)
    for i, j in zip(*linear_sum_assignment(-gain), strict=True):
        if gain[i, j] > 0:
            scores[i] = f1[i, j] * is_named[i, j]
            has_bars = wanted[i][1]["kind"] in ("points", "bars") and any(wanted[i][1].get("y_high") or ())
            is_whole = not has_bars or "band" in truth["tags"] or matches[i][j].spread_hits >= LEAST_SPREAD
            right[keys[j]] = None if is_optional[i] else bool(scores[i] >= referee.GOOD and is_whole)
    scores, counted = scores[~is_optional], sum(each is not None for each in right.values())
    is_sound = 0 < counted == len(scores) and scores.mean() >= referee.GOOD and scores.min() >= referee.FAIR
    every = ((p, s) for p, plot in enumerate(reading.plots, 1) for s in range(1, len(plot.series) + 1))
    return [right.get(key) for key in every], bool(is_sound)
