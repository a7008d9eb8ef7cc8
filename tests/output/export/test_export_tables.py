import csv
from dataclasses import replace

import openpyxl
import pytest
from click.testing import CliRunner

from plotlift.cli import main
from plotlift.model.doubt import Doubt
from plotlift.model.series import Mark
from plotlift.output.export import export, workbook
from plotlift.output.tables import COLUMNS
from readings import category_axis, numeric_axis, plot_of, record_of, series_at, write_results

RISING = series_at((100, 350), (400, 50), kind="line", name="rising")
FLAT = series_at((400, 250), (200, 250), kind="line", name="flat")
BELOW_ZERO = numeric_axis((0.0, -30.0), (50.0, 350.0))
NAMES = ["=1+1", "@SUM(A1)", "-x", "https://example.org", "<r><t>x</t></r>"]


def exported_csv(out, *plots, grid=None):
    write_results(out, record_of(*plots))
    done = export(out, "csv", grid)
    with (done.path / "fig-panel-1.csv").open(encoding="utf-8-sig", newline="") as table:
        return list(csv.reader(table))


def test_the_workbook_has_a_sheet_a_table_and_text_stays_text(tmp_path):
    write_results(tmp_path, record_of(plot_of(*(series_at((200, 150), name=name) for name in NAMES), up=BELOW_ZERO)))
    book = openpyxl.load_workbook(export(tmp_path, "xlsx").path)
    assert book.sheetnames == list(COLUMNS)
    columns = {column[0].value: column[1:] for column in book["data"].columns}
    assert [(cell.value.strip(), cell.data_type) for cell in columns["series_name"]] == [(name, "s") for name in NAMES]
    assert {(cell.value, cell.data_type) for cell in columns["y"]} == {(-10, "n")}


def test_a_table_too_long_for_a_sheet_goes_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 4)
    write_results(tmp_path, record_of(plot_of(RISING, FLAT)))
    book = openpyxl.load_workbook(export(tmp_path, "xlsx").path)
    assert (book["data"].max_row, book["data 2"].max_row, book["data 2"]["A1"].value) == (4, 2, "figure")


def test_a_panel_has_a_column_a_series_and_no_formula(tmp_path):
    first = series_at(Mark(100, 150, 0.2, top=140), Mark(200, 250, 0.2), name="=cmd", spread="bars")
    second = series_at(Mark(200.1, 300, 0.2), Mark(300, 300, 0.2))
    assert exported_csv(tmp_path, plot_of(first, second, up=BELOW_ZERO)) == [
        ["time", "'=cmd", "'=cmd y_high", "series 2"],
        ["0", "-10", "-9", ""],
        ["1", "-20", "", "-25"],
        ["2", "", "", "-25"],
    ]


def test_categories_keep_their_order(tmp_path):
    bars = series_at((200, 250), kind="bars", name="a"), series_at((100, 150), (200, 50), kind="bars", name="b")
    table = exported_csv(tmp_path, plot_of(*bars, across=category_axis(["oak", "ash"])))
    assert table[1:] == [["oak", "", "20"], ["ash", "10", "30"]]


def test_lines_are_put_on_one_grid_and_never_extended(tmp_path):
    table = exported_csv(tmp_path, plot_of(RISING, FLAT, series_at((150, 99), (250, 99))), grid=4)
    assert table == [
        ["time", "rising", "flat"],
        ["0", "0", ""],
        ["1", "10", "10"],
        ["2", "20", "10"],
        ["3", "30", "10"],
    ]


def test_the_grid_of_a_log_axis_is_even_as_drawn_and_a_gap_stays_empty(tmp_path):
    gapped = series_at((100, 50), (210, 50), Mark(390, 50, segment=2), Mark(400, 50, segment=2), kind="line")
    table = exported_csv(tmp_path, plot_of(gapped, across=numeric_axis((1.0, 1000.0), (100.0, 400.0), "log")), grid=4)
    assert table[1:] == [["1", "30"], ["10", "30"], ["100", ""], ["1000", "30"]]


def test_the_command_resamples_a_band_and_says_what_it_left_out(tmp_path):
    band = series_at(
        Mark(100, 250, top=200, bottom=300), Mark(300, 150, top=50, bottom=250), kind="line", spread="band"
    )
    write_results(tmp_path, record_of(plot_of(band, series_at((100, 99), (300, 99), (150, 60), kind="line"))))
    result = CliRunner().invoke(main, ["export", str(tmp_path), "--to", "xlsx", "--resample", "3"])
    assert result.exit_code == 0 and "series 2 turns back" in result.output
    header, _, middle, _ = openpyxl.load_workbook(tmp_path / "export/tables.xlsx")["resampled"].values
    assert [middle[header.index(column)] for column in ("x", "y", "y_low", "y_high")] == [1, 15, 7.5, 22.5]


def test_a_new_export_removes_only_its_own_old_files(tmp_path):
    write_results(tmp_path, record_of(plot_of(RISING), figure="old"))
    folder = export(tmp_path, "wpd").path
    (folder / "mine.tar").touch()
    write_results(tmp_path, record_of(plot_of(RISING), figure="new"), record_of(figure="photo", status="not-a-chart"))
    export(tmp_path, "wpd")
    assert sorted(path.name for path in folder.iterdir()) == ["mine.tar", "new.tar"]


@pytest.mark.parametrize(
    "options, message",
    [
        (["--to", "csv"], "holds no results"),
        (["--to", "wpd", "--resample", "9"], "--resample goes with"),
        (["--to", "csv", "--resample", "1"], "from 2 to"),
    ],
)
def test_a_wrong_call_says_why_and_writes_nothing(tmp_path, options, message):
    result = CliRunner().invoke(main, ["export", str(tmp_path), *options])
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, []) and message in result.output


def test_a_csv_tells_excel_that_it_is_utf_8(tmp_path):
    write_results(tmp_path, record_of(plot_of(series_at((200, 150), name="5 µM, 37 °C"))))
    content = (export(tmp_path, "csv").path / "fig-panel-1.csv").read_bytes()
    assert content.startswith('\ufefftime,"5 µM, 37 °C"\n'.encode())


@pytest.mark.parametrize("delimiter", ",;")
def test_tables_saved_again_by_excel_export_the_same(tmp_path, delimiter):
    before = exported_csv(tmp_path, plot_of(RISING))
    for path in tmp_path.glob("*.csv"):
        rows = list(csv.reader(path.read_text(encoding="utf-8").splitlines()))
        with path.open("w", encoding="utf-8-sig", newline="") as table:
            csv.writer(table, delimiter=delimiter).writerows([*rows, [""] * len(rows[0])])
    (path := tmp_path / "export/panels/fig-panel-1.csv").unlink()
    export(tmp_path, "csv")
    assert list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines())) == before


def test_a_figure_that_excel_renamed_is_still_exported(tmp_path):
    write_results(tmp_path, record_of(plot_of(RISING), figure="007"))
    (listing := tmp_path / "figures.csv").write_text(listing.read_text().replace("\n007,", "\n7,"))
    result = CliRunner().invoke(main, ["export", str(tmp_path), "--to", "csv"])
    assert result.exit_code == 0 and (tmp_path / "export/panels/007-panel-1.csv").exists()


@pytest.mark.parametrize("grid", [None, 2])
def test_a_doubtful_series_stays_marked(tmp_path, grid):
    write_results(tmp_path, record_of(plot_of(replace(RISING, doubts=(Doubt("faint"),)), FLAT), status="review"))
    header, *lines = (export(tmp_path, "csv", grid).path / "fig-panel-1.csv").read_text("utf-8-sig").splitlines()
    assert header == "time,rising,flat,rising status" and all(line.endswith(",review") for line in lines)
    project = (export(tmp_path, "wpd").path / "fig.tar").read_bytes()
    assert b'"rising (review)"' in project and b"flat (review)" not in project
