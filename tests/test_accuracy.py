"""A floor under the accuracy on generated charts, from end to end."""

from functools import cache

import numpy as np
import pytest
from scipy.spatial import KDTree

import plotlift
from plotlift.stages.series.prompted.lines import evenly
from training.generator.figures import generate

TOLERANCE = 0.01  # of an axis


@cache
def charts():
    figures = generate(2024, range(30), ["matplotlib"], ["lines", "markers", "error-bars", "bands"], with_pdf=True)
    return [
        figure
        for figure in figures
        if figure.pdf
        and len(figure.truth["panels"]) == 1
        and figure.truth["panels"][0]["x"]["scale"] in ("linear", "log")
    ]


def places(panel, x, y, kind):
    columns = []
    for values, axis in ((x, panel["x"]), (y, panel["y"])):
        with np.errstate(all="ignore"):
            warp = np.log if axis["scale"] == "log" else np.asarray
            low, high = warp(axis["range"])
            columns.append((warp(np.array(values, float)) - low) / (high - low))
    points = np.column_stack(columns)
    points = points[np.isfinite(points).all(axis=1)].clip(-1, 2)
    return evenly(points, TOLERANCE / 4) if kind == "line" and len(points) else points


def f1(true, found):
    if not len(found):
        return 0.0
    recall, precision = ((KDTree(b).query(a)[0] < TOLERANCE).mean() for a, b in ((true, found), (found, true)))
    return 2 * recall * precision / (recall + precision + 1e-9)


def score(source, truth):
    """Mean F1 of the series; a missing or surplus one counts 0. An optional one may be missing."""
    (panel,), table = truth["panels"], plotlift.digitize(source).table
    found = [places(panel, rows.x, rows.y, rows.kind.iloc[0]) for _, rows in table.groupby(["panel", "series"])]
    wanted = [places(panel, each["x"], each["y"], each["kind"]) for each in panel["series"]]
    scores = np.array([max((f1(true, each) for each in found), default=0) for true in wanted])
    is_counted = [not each.get("optional") or own > 0.5 for each, own in zip(panel["series"], scores, strict=True)]
    return scores[is_counted].sum() / max(sum(is_counted), len(found))


@pytest.mark.parametrize(("form", "floor"), [("pdf", 0.9), ("picture", 0.76)])
def test_generated_charts_are_read_no_worse_than_this(form, floor):
    scores = [score(getattr(figure, form), figure.truth) for figure in charts()]
    assert len(scores) >= 15
    assert np.mean(scores) > floor
