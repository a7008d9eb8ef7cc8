import json
import os
import subprocess
import sys
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from PIL import Image, ImageGrab

import plotlift
from batches import put
from plotlift.cli import main
from plotlift.output.tables import COLUMNS
from wheat import assert_is_the_chart, chart, chart_file

COMMAND = [sys.executable, "-m", "plotlift"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(plotlift.__file__).parents[1])}
LOST_EDIT = '[[edit]]\ndo = "delete-point"\nat = [1, 1]'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("chart.pdf").write_bytes(chart_file())


def call(*arguments, status=0, **options):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def table(result, **options):
    return pd.read_csv(StringIO(result.stdout), **options)


@pytest.mark.parametrize(
    ("arguments", "separator"),
    [
        (["read", "chart.pdf"], ","),
        (["chart.pdf", "-o", "-"], ","),
        (["--format", "TSV", "."], "\t"),
        (["-", "-"], ","),
    ],
)
def test_the_table_is_printed_and_nothing_is_written(arguments, separator):
    result = call(*arguments, input=chart_file())
    assert_is_the_chart(found := table(result, sep=separator))
    assert (tuple(found), result.stderr, os.listdir()) == (COLUMNS["data"], "", ["chart.pdf"])  # noqa: PTH208


def test_a_picture_goes_down_a_pipe_to_json_without_slow_imports():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "-", "--format", "json"]
    result = subprocess.run(command, input=chart_file("png"), capture_output=True, env=ENVIRONMENT, check=True)
    (figure,) = json.loads(result.stdout)
    assert (figure["figure"], figure["source"], figure["status"], figure["reasons"]) == ("stdin", "-", "ok", [])
    assert_is_the_chart(pd.DataFrame(figure["data"]))
    assert b"numpy" in result.stderr
    assert not [name for name in (b"pandas", b"scipy.signal", b"pypdfium2", b"filelock") if name in result.stderr]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_bad_file_costs_only_itself(jobs):
    Path("cut.png").write_bytes(chart_file("png")[:900])
    Path("chart.svg").write_bytes(chart_file())
    result = call("chart.pdf", "cut.png", "chart.svg", "./chart.pdf", "-j", jobs, "--strict", status=1)
    assert table(result).figure.tolist() == ["chart"] * 4 + ["chart-svg"] * 4
    assert result.stderr.startswith("plotlift: cut: failed: the picture is damaged")


def test_doubts_go_to_standard_error_and_count_under_strict():
    call("chart.pdf", "--strict")
    Path("chart.hints.toml").write_text(LOST_EDIT)
    plain, strict = call("chart.pdf"), call("chart.pdf", "--strict", status=3)
    assert (plain.stdout, set(table(plain).status)) == (strict.stdout, {"review"})
    assert plain.stderr.startswith("plotlift: chart: review: the edit delete-point was not applied")


def test_hints_for_a_figure_that_is_not_there_are_named():
    Path("h.toml").write_text('[[ignore]]\nbox = [0, 0, 1, 1]\nfigure = "chrat"')
    assert "no figure is called 'chrat'" in call("chart.pdf", "--hints", "h.toml").stderr


def test_the_overlay_is_saved_under_its_name_or_one_for_each_figure():
    call("chart.pdf", "--overlay", "proof.png")
    assert Image.open("proof.png").tobytes() == plotlift.digitize("chart.pdf")[0].overlay.tobytes()
    result = call("chart.pdf", "-", "--overlay", "p.jpg", input=chart_file())
    assert sorted(path.name for path in Path().glob("*.jpg")) == ["p-chart.jpg", "p-stdin.jpg"]
    assert len(table(result)) == 8


def test_the_overlay_never_replaces_an_input():
    before = put(Path("a.png")).read_bytes()
    assert "would overwrite" in call("a.png", "--overlay", "./a.png", status=2).stderr
    assert Path("a.png").read_bytes() == before


def test_the_clipboard_gives_a_picture_or_files(monkeypatch):
    for content, name in (chart(), "clipboard"), (["chart.pdf"], "chart"):
        monkeypatch.setattr(ImageGrab, "grabclipboard", lambda content=content: content)
        assert_is_the_chart(found := table(call("--clipboard")))
        assert set(found.figure) == {name}
    monkeypatch.setattr(ImageGrab, "grabclipboard", lambda: None)
    assert "holds no picture" in call("--clipboard", status=1).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems bring their own way to the clipboard")
def test_a_missing_clipboard_program_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "xclip" in call("--clipboard", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["digitise", "chart.pdf"], "Did you mean 'digitize'?"),
        (["chrat.pdf"], "chrat.pdf does not exist"),
        (["chart.pdf", "gone\x1b[2J.png"], r"gone\x1b[2J.png does not exist"),
        (["read"], "nothing to read"),
        (["chart.pdf", "-o", "out"], "plotlift digitize"),
        (["chart.pdf", "--crop", "1,2,3"], "left,top,right,bottom"),
        (["chart.pdf", "--overlay", "gone/proof.png"], "folder that exists"),
        (["chart.pdf", "--overlay", "other.pdf"], "proof.png"),
    ],
)
def test_a_wrong_call_prints_no_table(arguments, cause):
    result = call(*arguments, status=2)
    assert (cause in result.stderr, result.stdout) == (True, "")


def test_a_file_may_have_a_name_like_a_command():
    Path("chart.pdf").rename("digitise")
    assert_is_the_chart(table(call("digitise")))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes")
def test_a_reader_that_leaves_early_ends_it_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*COMMAND, "chart.pdf"], stdout=writing, stderr=subprocess.PIPE, env=ENVIRONMENT)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_narrow_encoding_loses_nothing_in_a_pipe_and_stops_no_terminal(monkeypatch, is_terminal):
    Path("eta.pdf").write_bytes(chart_file(name="η"))
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: is_terminal)
    printed = CliRunner(charset="cp1252").invoke(main, ["eta.pdf"]).stdout_bytes
    assert (b"eta: ok" in printed, rb"\u03b7" in printed, "η".encode() in printed) == (
        is_terminal,
        is_terminal,
        not is_terminal,
    )
