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
ROUGH = 0.15  # of its worth, that a series can lose for being only roughly right
OTHER_COLOUR, RIGHT_PART = 50, 0.6  # levels between the colours of two categories; and the F1 of a part by itself
OPTIONAL = 0.4  # F1 from which a candidate is an optional series, and so neither right nor wrong


@dataclass(frozen=True)
class Example:
    offers: Offers
    worth: np.ndarray  # against the true series that each is most like; NaN if that is optional
    owners: np.ndarray  # that series' number
    is_part: np.ndarray  # it holds some categories of that series, which has the others in other colours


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
    match = referee.match(truth, found, as_line, tolerance)
    return match.f1 and match.f1 * (1 - ROUGH * (match.errors > tolerance / 3).mean())


def _parts(
    referee: ModuleType, panel: dict, rows: np.ndarray, found: dict, offers: Offers, tolerance: float
) -> dict[int, object]:
    """Marks that are coloured by their category are joined only after the choice.

    For each candidate that is such a part: the true series, less the categories that other colours hold.
    """

    def within(categories: set[float]) -> object:
        return referee.Shape(rows[np.isin(rows[:, 0], list(categories))], panel)

    held = {index: set(each.points[:, 0]) for index, each in found.items() if not offers.series[index].style.dash}
    held = {i: own for i, own in held.items() if referee.match(within(own), found[i], False, tolerance).f1 > RIGHT_PART}
    parts = {}
    for index, own in held.items():
        colour = np.array(offers.series[index].style.colour)
        others = [i for i in held if np.abs(colour - offers.series[i].style.colour).max() > OTHER_COLOUR]
        if apart := [held[i] for i in others if not own & held[i]]:
            parts[index] = within(set(rows[:, 0]).difference(*apart))
    return parts


def judged(referee: ModuleType, truth: dict, scene: Scene, twin: Panel | None, offers: Offers) -> Example:
    worth, optional, owners, is_part = np.zeros((4, len(offers.series)))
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
                rows, tolerance = referee.place_truth(true_panel, series), referee.TOLERANCE[truth["truth"]]
                shape, may_be_parted = referee.Shape(rows, true_panel), true_panel["x"]["scale"] == "category"
                may_be_parted &= not series["name"] and series["kind"] in ("bars", "points")
                parts = _parts(referee, true_panel, rows, found, offers, tolerance) if may_be_parted else {}
                as_line = series["kind"] in ("line", "area") and true_panel["x"]["scale"] != "category"
                is_listed = any(referee.same_name(series["name"], entry.name, names) for entry in scene.entries)
                for index, each in found.items():
                    score = _worth(referee, parts.get(index, shape), each, as_line, tolerance)
                    if series.get("optional") and series.get("role") != "fit":
                        optional[index] = max(optional[index], score)
                        continue
                    if score and is_listed and not referee.same_name(series["name"], offers.series[index].name, names):
                        score *= MISNAMED
                    if score > worth[index]:
                        worth[index], owners[index], is_part[index] = score, number, index in parts
    return Example(offers, np.where((optional > OPTIONAL) & (optional > worth), np.nan, worth), owners, is_part > 0)
