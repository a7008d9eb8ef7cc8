import csv
import json
from dataclasses import replace
from io import StringIO
from pathlib import Path

import numpy as np
import pytest

from plotlift.errors import InputError
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.series import Annotation, Mark, Style
from plotlift.output.files import figure_files
from plotlift.output.overlay import DOUBT, draw_overlay
from plotlift.output.record import encode_record, load_record
from readings import plot_of, record_of, series_at

WHITE = np.full((400, 500, 3), 255, np.uint8)


def table(record, name):
    return list(csv.DictReader(StringIO(figure_files(record, None).files[f"{name}.csv"].decode(), newline="")))


def test_a_row_holds_every_column():
    series = series_at(Mark(200, 150, top=100, label="A"), name="fast", style=Style((255, 0, 16), "circle"))
    record = record_of(plot_of(series))
    assert table(record, "data") == [
        {
            **{"figure": "fig", "panel": "1", "panel_title": "", "series": "1", "series_name": "fast"},
            **{"kind": "points", "status": "ok", "segment": "1", "x": "1", "y": "20", "x_text": "", "point_label": "A"},
            **{"y_low": "", "y_high": "25", "x_low": "", "x_high": "", "x_uncertainty": "3e-06"},
            **{"y_uncertainty": "3e-05", "x_label": "time", "y_label": "height"},
            **{"pixel_x": "200", "pixel_y": "150", "evidence": "seen", "spread_evidence": "seen"},
            **dict.fromkeys(("panel_label", "x_unit", "y_unit", "n", "y_q1", "y_q3", "width"), ""),
            "role": "measured",
        }
    ]
    assert list(table(record, "series")[0].values()) == [
        *("fig", "1", "1", "fast", "points", "#ff0010", "circle", "", "", "linear", "linear", "1", "ok", "", "", ""),
        "",
    ]


def test_confidences_are_written_and_the_least_confident_series_gives_the_first_reason():
    fair, poor = (series_at((200, 150), doubts=(Doubt(f"it is {c}"),), confidence=c) for c in (0.8, 0.25))
    record = record_of(plot_of(fair), plot_of(fair, poor), status="review", confidence=0.2)
    assert [row["confidence"] for row in table(record, "series")] == ["0.8", "0.8", "0.25"]
    (row,) = table(record, "figures")
    assert (row["confidence"], row["reason"]) == ("0.2", "panel 2: it is 0.25; panel 2: it is 0.8; panel 1: it is 0.8")


def test_one_doubtful_series_does_not_taint_the_rest():
    sure, unsure = series_at((200, 150)), series_at((200, 100), doubts=(Doubt("it is faint"),))
    plots = plot_of(sure, unsure), plot_of(sure, doubts=(Doubt("ink is left over"),))
    record = record_of(*plots, status="review")
    assert [row["reason"] for row in table(record, "series")] == [
        "",
        "panel 1: it is faint",
        "panel 2: ink is left over",
    ]
    assert [row["status"] for row in table(record, "data")] == ["ok", "review", "review"]
    assert table(record, "figures")[0]["reason"] == "panel 1: it is faint; panel 2: ink is left over"


def test_what_is_no_chart_has_no_rows():
    assert table(record_of(plot_of(series_at((200, 150))), status="not-a-chart"), "data") == []


def test_annotations_are_in_data_units():
    (row,) = table(record_of(plot_of(annotations=(Annotation("line", "41%", (200, 150), (300, 150)),))), "annotations")
    assert list(row.values()) == ["fig", "1", "line", "41%", "1", "20", "2", "20", ""]


@pytest.mark.parametrize(
    ("name", "written"),
    [("=1+1", "'=1+1"), ("+RL", "'+RL"), ("@5", "'@5"), ("\t=A1", "'\t=A1"), ("-0.5", "-0.5"), ("a\r=b", "a\n=b")],
)
def test_text_never_becomes_a_formula(name, written):
    (row,) = table(record_of(plot_of(series_at((50, 150), name=name))), "data")
    assert (row["series_name"], row["x"]) == (written, "-0.5")


def test_a_stored_figure_loads_as_it_was(tmp_path):
    record = record_of(plot_of(series_at(Mark(np.float32(200.5), np.float64(1) / 3), name="=α")))
    (tmp_path / "figure.json").write_bytes(encode_record(record))
    assert load_record(tmp_path) == record
    assert json.loads(encode_record(record))["format"] == 1


def test_a_newer_format_is_refused_by_name(tmp_path):
    (tmp_path / "figure.json").write_bytes(encode_record(replace(record_of(), format=99)))
    with pytest.raises(InputError, match="format 99"):
        load_record(tmp_path)


def test_the_overlay_marks_points_and_doubts():
    series = series_at((200.5, 150.5), style=Style((0, 0, 200)), doubts=(Doubt("faint", Box(302.5, 202.5, 340, 240)),))
    overlay = draw_overlay(WHITE, record_of(plot_of(series), status="review").reading)
    assert tuple(overlay[150, 200]) == (0, 0, 200)
    assert overlay[220, 300].tolist() == pytest.approx(DOUBT, abs=30)
    around = overlay[170:260, 280:360].copy()
    around[29:32] = around[71:74] = around[:, 19:22] = around[:, 61:64] = 255
    assert (around == 255).all()


def test_a_figure_stored_in_format_1_opens_whole():
    record = load_record(Path(__file__).parent / "format-1")
    rows = table(record, "data")
    assert [row["series_name"] for row in rows] == ["Pythia-1B"] * 3 + ["PonderingPythia-1B"] * 3
    assert [float(row["y"]) for row in rows] == pytest.approx([2.2, 2.1, 2.05, 2.12, 2.05, 1.97], abs=0.002)
    assert [note.text for note in record.reading.plots[0].annotations] == ["41% training tokens"]


def test_many_doubts_do_not_hide_the_figure():
    doubts = tuple(Doubt(f"doubt {k}", Box(100 + 2 * k, 100 + 2 * k, 300 - 2 * k, 260 - 2 * k)) for k in range(35))
    overlay = draw_overlay(WHITE, record_of(plot_of(series_at((20, 20), doubts=doubts)), status="review").reading)
    assert (overlay[120:240, 120:280] == 255).all()
