from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from plotlift.cli import main
from plotlift.errors import UsageError
from plotlift.model.series import Annotation, Mark
from plotlift.output.check import read_expected
from plotlift.output.files import figure_files
from plotlift.output.folder import OutputFolder
from readings import ACROSS, category_axis, numeric_axis, plot_of, record_of, series_at, write_results

DATES = replace(ACROSS, scale=replace(ACROSS.scale, kind="date", values=(18262.0, 18265.0)))
PLOTS = (
    plot_of(
        series_at(Mark(200, 150, top=100), (300, 125), name="Café 1"),
        series_at((100, 350), (400, 50), kind="line", name="+line"),
        annotations=(Annotation("line", "41%", (200, 150), (300, 150)),),
    ),
    plot_of(series_at((100, 250), (200, 200), kind="bars", name="bars"), across=category_axis(["small", "big"])),
    plot_of(
        series_at((100, 350), (300, 50), kind="line", name="log"),
        across=DATES,
        up=numeric_axis((100, 1), (50, 350), "log"),
    ),
)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    with OutputFolder(path := tmp_path_factory.mktemp("out")) as folder:
        folder.save(figure_files(record_of(*PLOTS), None))
        folder.join_tables(["fig"])
    return path


def check(out, text, *options):
    (path := out / "known.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return CliRunner().invoke(main, ["check", str(out), str(path), *options])


def test_our_own_table_agrees_with_itself(out):
    result = check(out, (out / "data.csv").read_bytes(), "--tolerance", "0.00001")
    assert (result.exit_code, result.output[:6]) == (0, "8 of 8")


@pytest.mark.parametrize(
    "row", ["fig.png,cafe\u0301 1,,1,20.2", "fig,+line,,1.5,15", ",bars,,Big,15", ",log,,2020-01-02,10", ",,41%,2,20"]
)
def test_a_value_is_found(out, row):
    assert check(out, f"figure,series,annotation,x,y\n{row}").exit_code == 0


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("fig,Café 1,1,20.6,", "y is 20, not 20.6, 2.00% of the axis away"),
        ("fig,Café 1,1,20,24", "y_high is 25, not 24"),
        ("fig,Café 1,2,22.5,24", "y_high is missing"),
        ("fig,Café 1,1.5,21,", "no point was read at this x"),
        ("fig,+line,3.5,35,", "no point was read at this x"),
        ("fig,Café 2,1,20,", "no series was read with the series_name 'Café 2'"),
        ("other,Café 1,1,20,", "with the figure 'other'"),
        ("fig,log,2/1/2020,10,", "a date such as"),
    ],
)
def test_a_difference_is_listed(out, row, fault):
    result = check(out, f"figure,series_name,x,y,y_high\n{row}")
    assert result.exit_code == 1
    assert result.output.startswith("line 2 (")
    assert fault in result.output


def test_zero_on_a_log_axis(tmp_path):
    up, across = numeric_axis((100, 1), (50, 350), "log"), numeric_axis((1, 100), (50, 450), "log")
    dots = series_at((50, 200), (250, 350), Mark(450, 200, top=50), name="dots")
    stack = series_at(Mark(250, 200, base=200), kind="bars", name="stack")
    write_results(tmp_path, record_of(plot_of(dots, stack, across=across, up=up)))
    table = "series,x,y,y_low\ndots,0,10,\ndots,10,0,\ndots,100,10,0\nstack,10,0,\n"
    assert check(tmp_path, table).exit_code == 0
    assert "4 of 5" in check(tmp_path, table + "dots,100,0,").output


def test_surplus_rows_and_series_are_named(out):
    result = check(out, "series,x,y\nCafé 1,1,20\n+line,1.5,15\nlog,2020-01-02,10")
    assert result.exit_code == 0
    assert result.output.splitlines()[:-1] == [
        "surplus: fig, panel 1, series 1 (Café 1): (2, 22.5)",
        "surplus: fig, panel 2, series 1 (bars): the whole series",
    ]


@pytest.mark.parametrize(("read", "known", "status"), [(2, 2, 0), (2, 1, 1), (1, 2, 1)])
def test_complete_values_pair_off_with_the_points_read(tmp_path, read, known, status):
    write_results(tmp_path, record_of(plot_of(series_at(*[(200, 150)] * read))))
    assert check(tmp_path, "x,y\n" + "1,20\n" * known, "--complete").exit_code == status


def test_the_tolerance_decides(out):
    assert check(out, "series,x,y\nCafé 1,1,20.6", "--tolerance", "0.03").exit_code == 0


@pytest.mark.parametrize(
    "saved",
    [
        "series_name,x,y\nCafé,1e11,1234.5\n".encode(),
        '\ufeffSeries Name, X , Y,\r\nCafé,100B,"1,234.50",\r\n,,,\r\n'.encode(),
        "sep=;\r\nKnown values;;\r\n\r\nseries_name;x;y\r\nCafé;1,00E+11;1.234,5\r\n".encode("cp1252"),
        "series_name\tx\ty\rCafé\t100 000 000 000\t1234,5\r".encode("utf-16"),
    ],
)
def test_a_table_as_a_spreadsheet_saves_it(tmp_path, saved):
    (tmp_path / "t.csv").write_bytes(saved)
    (row,) = read_expected(tmp_path / "t.csv")
    assert (row.selectors, row.x, row.heights) == ((("series_name", "Café"),), 1e11, {"y": 1234.5})


@pytest.mark.parametrize(
    ("text", "y"),
    [
        ("x;y\n0,5;2,655", 2.655),
        ('x,y\n0.5,"2,655"', 2655),
        ("x,y\n1,(2.655)", -2.655),
        ("x,y\n1,0.125\n2,1.250", 0.125),
        ("x;y\n1;-0,125", -0.125),
        ("x,y\n1,0.5-", -0.5),
        ("x,y\n1,２．５", 2.5),
    ],
)
def test_other_cells_settle_a_doubtful_mark(tmp_path, text, y):
    (tmp_path / "t.csv").write_text(text)
    assert read_expected(tmp_path / "t.csv")[0].heights["y"] == y


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x;y\n1;2,655", "line 2: in '2,655' the mark may be"),
        ("x,y\n1,2,5", "line 2 has more cells"),
        ("x,y\n\n1,high", "line 3: y is 'high'"),
        ("a,b\n1,2", "columns x and y"),
        ("x,y\n", "no values"),
    ],
)
def test_a_bad_table_is_a_wrong_call(out, text, cause):
    result = check(out, text)
    assert result.exit_code == 2
    assert cause in result.output


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.floats(-1e15, 1e15), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_number_in_any_locale_reads_back(out, number, marks):
    (path := out / "number.txt").write_text(f"x;y\n1;{number:,.2f}".translate(str.maketrans(",.", marks)))
    assert read_expected(path)[0].heights["y"] == round(number, 2)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text('0123456789.,;-e"\n\0B%'))
def test_any_text_gives_rows_or_a_message(out, text):
    (path := out / "any.txt").write_text(f"x,y\n{text}")
    try:
        assert all("y" in row.heights for row in read_expected(path))
    except UsageError as error:
        assert str(path) in str(error)


def test_the_shipped_values_keep_their_signs():
    rows = read_expected(Path(__file__).parents[3] / "figures/values.csv")
    assert any(("series_name", "L = 47.97·C^-0.061") in row.selectors for row in rows)
