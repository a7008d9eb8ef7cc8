"""The candidates of a picture, each with the referee's verdict on it."""

import importlib.util
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

import numpy as np
import pandas as pd

from plotlift.model.axes import Panel
from plotlift.model.reading import Reading
from plotlift.model.scene import Scene
from plotlift.model.series import Plot
from plotlift.output.record import Record
from plotlift.output.tables import COLUMNS, tables_of
from plotlift.stages.series.choice.selection import Offers

MISNAMED = 0.3  # of its worth, that a series keeps without its legend's name
ROUGH, SPREAD = 0.15, 0.2  # of its worth, that a series can lose in these ways
OPTIONAL = 0.4  # F1 from which a candidate is an optional series, and so neither right nor wrong


@dataclass(frozen=True)
class Example:
    offers: Offers
    worth: np.ndarray  # against the true series that each is most like; NaN if that is optional
    owners: np.ndarray  # that series' number


@cache
def load_referee(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("referee", path)
    sys.modules["referee"] = referee = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(referee)
    return referee


def _rows(referee: ModuleType, plot: Plot) -> pd.DataFrame:
    record = Record(figure="", source="", reading=Reading((1, 1), 1, (plot,), status="ok"))
    rows = pd.DataFrame(tables_of(record)["data"], columns=list(COLUMNS["data"]))
    return rows.assign(**{name: pd.to_numeric(rows[name]).astype(float) for name in referee.NUMERIC + referee.EXTRA})


def _worth(referee: ModuleType, truth: object, found: object, as_line: bool, tolerance: float) -> float:
    """The F1 of its values, less a part for being only roughly right, and a part for lost or invented error bars."""
    match = referee.match(truth, found, as_line, tolerance)
    if not match.f1:
        return 0.0
    has_spread, shows_spread = (np.isfinite(shape.points[:, 2:4]).mean() > 0.2 for shape in (truth, found))
    spread_lost = 1 - match.spread_hits if has_spread else float(shows_spread)
    return match.f1 * (1 - ROUGH * (match.errors > tolerance / 3).mean()) * (1 - SPREAD * spread_lost)


def judged(referee: ModuleType, truth: dict, scene: Scene, twin: Panel | None, offers: Offers) -> Example:
    worth, optional, owners = np.zeros((3, len(offers.series)))
    names = {series["name"] for panel in truth["panels"] for series in panel["series"] if series["name"]}
    x, y = np.divide(scene.panel.box.centre, scene.picture.pixels.shape[1::-1])
    boxes = [panel.get("box") or (0, 0, 1, 1) for panel in truth["panels"]]
    here = [p for p, box in zip(truth["panels"], boxes, strict=True) if box[0] < x < box[2] and box[1] < y < box[3]]
    for panel in filter(None, (scene.panel, twin)):
        tables = _rows(referee, Plot(panel, tuple(offers.series))).groupby("series")
        number = 0
        for true_panel in here:
            found = {at - 1: referee.Shape(referee.place_found(true_panel, rows), true_panel) for at, rows in tables}
            for series in true_panel["series"]:
                number += 1
                shape = referee.Shape(referee.place_truth(true_panel, series), true_panel)
                as_line = series["kind"] in ("line", "area") and true_panel["x"]["scale"] != "category"
                is_listed = any(referee.same_name(series["name"], entry.name, names) for entry in scene.entries)
                for index, each in found.items():
                    score = _worth(referee, shape, each, as_line, referee.TOLERANCE[truth["truth"]])
                    if series.get("optional"):
                        optional[index] = max(optional[index], score)
                        continue
                    if score and is_listed and not referee.same_name(series["name"], offers.series[index].name, names):
                        score *= MISNAMED
                    if score > worth[index]:
                        worth[index], owners[index] = score, number
    return Example(offers, np.where((optional > OPTIONAL) & (optional > worth), np.nan, worth), owners)
