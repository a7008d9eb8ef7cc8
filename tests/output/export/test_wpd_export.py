import io
import json
import tarfile
from dataclasses import replace

import numpy as np
import pytest

from plotlift.model.axes import Axis, Scale, Turn
from plotlift.model.series import Mark, Style
from plotlift.output.canvas import to_png
from plotlift.output.export.wpd import project_archive
from plotlift.stages.load import load
from plotlift.stages.values import rows_of
from readings import category_axis, numeric_axis, plot_of, record_of, series_at

PICTURE = to_png(np.zeros((400, 500, 3), np.uint8))
SPREAD = series_at(Mark(100, 200, top=180, bottom=230, right=110), Mark(200, 150, top=140), name="a", spread="bars")
GAPPED = series_at((100, 300), (150, 280), Mark(300, 100, segment=2), kind="line", style=Style(dash="solid"))
PLOTS = {
    "error bars and a gap": plot_of(SPREAD, GAPPED, SPREAD),
    "log": plot_of(SPREAD, across=numeric_axis((1e19, 1e22), (100.0, 400.0), "log")),
    "reversed": plot_of(SPREAD, up=numeric_axis((0.0, 30.0), (50.0, 350.0))),
    "dates": plot_of(GAPPED, across=numeric_axis((18262.0, 18562.0), (100.0, 400.0), "date")),
    "broken": plot_of(GAPPED, up=Axis(Scale("linear", (50.0, 190.0, 210.0, 350.0), (900.0, 800.0, 14.0, 0.0)))),
    "categories": plot_of(SPREAD, across=category_axis(["oak", "ash"])),
    "stacked": plot_of(series_at(Mark(100, 200, base=300.0), kind="bars"), across=category_axis(["oak", "ash"])),
    "lying": plot_of(
        series_at(Mark(250, 100, left=240, right=270), (300, 200), kind="bars", sideways=True, spread="bars"),
        up=category_axis(["oak", "ash"]),
    ),
}


def table(reading):
    return [
        (
            series.name,
            series.kind,
            row.segment,
            row.x_text,
            row.x,
            row.y,
            row.y_low,
            row.y_high,
            row.x_high,
            row.pixel_y,
        )
        for plot in reading.plots
        for series in plot.series
        for row in rows_of(plot, series, reading.turn)
    ]


def saved(*plots):
    with tarfile.open(fileobj=io.BytesIO(project_archive(record_of(*plots).reading, PICTURE)), mode="r:") as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


@pytest.mark.parametrize("turn", [Turn(), Turn(2.0, (250, 200))], ids=["straight", "turned"])
@pytest.mark.parametrize("plot", PLOTS.values(), ids=PLOTS)
def test_a_project_reads_back_as_the_same_table(plot, turn):
    reading = record_of(plot, turn=turn).reading
    (picture,) = load(project_archive(reading, PICTURE))
    for back, row in zip(table(picture.reading), table(reading), strict=True):
        assert list(back) == [pytest.approx(cell, rel=1e-5, abs=1e-4) if type(cell) is float else cell for cell in row]


def test_a_photo_in_perspective_reads_back_with_the_same_values():
    reading = record_of(PLOTS["log"], turn=Turn(projection=(1, 0, 0, 0, 1, 0, 3e-4, -4e-4, 1))).reading
    (picture,) = load(project_archive(reading, PICTURE))
    for back, row in zip(table(picture.reading), table(replace(reading, turn=Turn())), strict=True):
        assert list(back) == [pytest.approx(cell, rel=1e-5, abs=1e-4) if type(cell) is float else cell for cell in row]


def test_the_archive_is_laid_out_as_webplotdigitizer_needs():
    members = saved(PLOTS["log"], PLOTS["error bars and a gap"])
    assert list(members) == ["project/info.json", "project/wpd.json", "project/picture.png"]
    assert json.loads(members["project/info.json"]) == {
        "version": [4, 0],
        "json": "wpd.json",
        "images": ["picture.png"],
    }
    project = json.loads(members["project/wpd.json"])
    x1, x2, y1, y2 = project["axesColl"][0]["calibrationPoints"]
    assert (x1["dx"], x2["dx"], y1["dy"], y2["dy"]) == ("1e+19", "1e+22", "0", "30")
    assert (x2["px"], y2["py"], project["axesColl"][0]["isLogX"]) == (400, 50, True)
    datasets = project["datasetColl"]
    assert len({dataset["name"] for dataset in datasets}) == 4
    assert [dataset["axesName"] for dataset in datasets] == ["panel 1", "panel 2", "panel 2", "panel 2"]
    assert datasets[0]["groupNames"] == ["y", "y_low", "y_high", "x_high"]
    assert datasets[0]["data"][1] == {"x": 100, "y": 230, "tuple": 0, "group": 1}


def test_points_on_an_unread_axis_go_without_a_calibration():
    project = json.loads(saved(plot_of(GAPPED, up=Axis()))["project/wpd.json"])
    assert (project["axesColl"], project["datasetColl"][0]["axesName"]) == ([], "")
