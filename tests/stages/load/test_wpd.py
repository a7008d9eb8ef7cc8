import io
import json
import tarfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from plotlift.errors import InputError
from plotlift.stages.load import is_input, load
from plotlift.stages.values import rows_of


def calibration(*points):
    return [{"px": px, "py": py, "dx": value, "dy": value, "dz": None} for px, py, value in points]


UPRIGHT = calibration((100, 300, "0"), (300, 300, "10"), (100, 300, "0"), (100, 100, "100"))


def project(points, dataset=None, **axes):
    return {
        "version": [4, 2],
        "axesColl": [{"name": "A", "type": "XYAxes", "calibrationPoints": UPRIGHT} | axes],
        "datasetColl": [
            {"name": "clicks", "axesName": "A", "data": [p if "x" in p else {"x": p[0], "y": p[1]} for p in points]}
            | (dataset or {})
        ],
    }


def picture_file(form, size=(400, 350), **options):
    buffer = io.BytesIO()
    Image.new("RGB", size, "red").save(buffer, form, **options)
    return buffer.getvalue()


def tar_of(document, images):
    info = {"version": [4, 0], "json": "wpd.json", "images": list(images)}
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in {
            "info.json": json.dumps(info).encode(),
            "wpd.json": json.dumps(document).encode(),
            **images,
        }.items():
            member = tarfile.TarInfo(f"p/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def readings(document):
    return [picture.reading for picture in load(json.dumps(document).encode())]


def rows(document):
    (reading,) = readings(document)
    return [row for plot in reading.plots for series in plot.series for row in rows_of(plot, series, reading.turn)]


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(*[st.floats(-40, 40)] * 2, *[st.floats(-1, 2)] * 2, st.booleans())
def test_a_point_is_a_combination_of_the_two_axes_however_they_slant(rise, lean, a, b, swapped):
    along, up = ((200, rise), (lean, -200))[:: -1 if swapped else 1]
    points = calibration(
        (100, 300, "0"), (100 + along[0], 300 + along[1], "10"), (100, 300, "1"), (100 + up[0], 300 + up[1], "1e+2")
    )
    at = 100 + a * along[0] + b * up[0], 300 + a * along[1] + b * up[1]
    (row,) = rows(project([at], calibrationPoints=points, isLogY=True))
    assert (row.x, row.y) == pytest.approx((10 * a, 100**b), rel=1e-5, abs=1e-4)
    assert (row.pixel_x, row.pixel_y) == pytest.approx(at, abs=0.006)


def test_without_rotation_each_value_follows_one_coordinate():
    slanted = calibration((100, 300, "0"), (300, 280, "10"), (100, 300, "0"), (110, 100, "100"))
    (row,) = rows(project([(200, 200)], calibrationPoints=slanted, noRotation=True))
    assert (row.x, row.y) == (5, 50)


def test_dates():
    dated = calibration((100, 300, "2020/01"), (300, 300, "2020/01/11 00:00")) + UPRIGHT[2:]
    assert rows(project([(200, 200)], calibrationPoints=dated))[0].x_text == "2020-01-06"


@pytest.mark.parametrize("metadata", [["oak"], {"label": "oak"}])
@pytest.mark.parametrize("ends", [UPRIGHT[2:], calibration((100, 300, "0"), (300, 301, "100"))])
def test_bars_stand_or_lie_and_keep_their_labels(metadata, ends):
    bar = {"x": 150, "y": 250, "metadata": metadata}
    (row,) = rows(project([bar], {"metadataKeys": ["Label"]}, type="BarAxes", calibrationPoints=ends))
    assert (row.x_text, row.y) == ("oak", 25)


def test_a_typed_value_overrides_the_click():
    (row,) = rows(project([{"x": 200, "y": 200, "metadata": {"overrides": {"y": 42}}}]))
    assert (row.x, row.y, row.evidence) == (5, 42, "edited")


def test_a_point_group_of_unknown_meaning_is_a_series_of_its_own():
    points = [{"x": 200, "y": y, "tuple": 0, "group": group} for group, y in enumerate((200, 180, 100))]
    (reading,) = readings(project(points, {"groupNames": ["median", "y_high", "max"]}))
    median, highest = reading.plots[0].series
    assert (median.name, median.marks[0].top, highest.name) == ("clicks, median", 180, "clicks, max")


def test_version_3():
    old = {"axesType": "XYAxes", "axesParameters": {"isLogX": False}, "calibration": UPRIGHT}
    (row,) = rows({"wpd": {"version": [3, 8], **old, "dataSeries": [{"name": "a", "data": [{"x": 200, "y": 100}]}]}})
    assert (row.x, row.y) == (5, 100)


def test_other_axes_are_refused_by_name_and_the_rest_is_read():
    document = project([(200, 200)])
    document["axesColl"].append({"name": "round", "type": "PolarAxes"})
    document["datasetColl"] += [{"axesName": name, "data": [{"x": 1, "y": 1}]} for name in ("round", "")]
    read, refused = readings(document)
    assert [plot.panel.up.scale is None for plot in read.plots] == [False, True]
    assert (read.status, refused.status) == ("review", "failed")
    assert "polar axes are not read" in refused.doubts[0].text


@pytest.mark.parametrize(
    "axes, cause",
    [
        ({"isLogX": True}, "takes in zero"),
        ({"calibrationPoints": UPRIGHT[:2] * 2}, "do not span two directions"),
        ({"calibrationPoints": calibration((1, 1, "1"), (9, 1, "2,5")) + UPRIGHT[2:]}, "'2,5' is no number"),
    ],
)
def test_a_bad_calibration_fails_with_its_cause(axes, cause):
    (reading,) = readings(project([(200, 200)], **axes))
    assert reading.status == "failed" and cause in reading.doubts[0].text


def test_each_dataset_lies_on_its_own_file_and_a_pdf_is_drawn_at_216_dpi():
    images = {"a.png": picture_file("PNG"), "b.pdf": picture_file("PDF", (100, 50), resolution=72)}
    (first,) = load(tar_of(project([(200, 200)]), images))
    (second,) = load(tar_of(project([(200, 200)], {"file": 1, "page": 1}), images))
    assert (first.pixels.shape, second.pixels.shape) == ((350, 400, 3), (150, 300, 3))


def test_a_cut_off_project_is_an_error():
    for data in (tar_of(project([(1, 1)]), {"a.png": picture_file("PNG")}), json.dumps(project([(1, 1)])).encode()):
        with pytest.raises(InputError, match="cut off"):
            list(load(data[: min(len(data) - 9, 1700)]))


def test_in_a_folder_only_projects_are_taken(tmp_path):
    other = io.BytesIO()
    with tarfile.open(fileobj=other, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("paper/main.tex"))
    files = {
        "a.tar": tar_of(project([(1, 1)]), {}),
        "b.json": json.dumps(project([(1, 1)]), indent=2).encode(),
        "notes.json": b'{"version": [4, 0]}',
        "source.tar": other.getvalue(),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert [name for name in files if is_input(tmp_path / name)] == ["a.tar", "b.json"]


def halfway(start, end, **axes):
    points = calibration((100, 300, start), (300, 300, end), (100, 300, "0"), (100, 100, "100"))
    (row,) = rows(project([(200, 200)], calibrationPoints=points, **axes))
    return row.x_text or row.x


def test_calibration_values_mean_what_they_mean_in_webplotdigitizer():
    assert halfway("2020/01/01/06:00", "2020/01/03/06:00") == "2020-01-02T06:00:00"
    assert halfway("08:00", "16:30").endswith("T12:15:00")
    assert halfway("0%", "1e2 mm") == pytest.approx(50)
    assert halfway("-1", "-100", isLogX=True) == pytest.approx(-10)


def test_bars_clicked_in_one_column_keep_their_labels():
    points = [{"x": 200, "y": y, "metadata": {"label": label}} for y, label in ((250, "low"), (150, "high"))]
    found = rows(project(points, type="BarAxes", calibrationPoints=UPRIGHT[2:]))
    assert [(row.x_text, row.y) for row in found] == [("low", 25), ("high", 75)]


def test_an_old_archive_holds_latin_1():
    data = tar_of(project([(200, 200)], {"name": "37 ?C"}), {}).replace(b"37 ?C", b"37 \xb0C")
    (picture,) = load(data)
    assert picture.reading.plots[0].series[0].name == "37 °C"
