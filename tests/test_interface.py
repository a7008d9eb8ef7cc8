"""The command and the Python function, as a user calls them."""

import subprocess
import sys
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw, ImageFont

import plotlift
from plotlift.cli import main
from wheat import assert_is_the_chart, chart

ROOT = Path(__file__).parents[1]


def screenshot():
    page = Image.new("RGB", (800, 600), (236, 238, 241))
    page.paste(chart(), (170, 90))
    caption = "Figure 2: Height of the wheat over 4 weeks, in 2019."
    ImageDraw.Draw(page).text((150, 440), caption, "black", ImageFont.load_default(16))
    return page


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    (folder / "in").mkdir()
    chart().save(folder / "in/chart.JPG", "PNG")
    (folder / "in/cut.png").write_bytes((folder / "in/chart.JPG").read_bytes()[:2000])
    (folder / "in/notes.txt").touch()
    arguments = ["digitize", str(folder / "in"), "--out", str(folder / "out"), "--jobs", "1", "--debug"]
    return folder, CliRunner().invoke(main, arguments)


def test_the_command_reads_a_folder_and_tells_of_what_failed(run):
    folder, result = run
    assert result.exit_code == 1
    for words in ("2 figures from 2 files: 1 ok", "cut: the picture is damaged or cut off", "1 other file passed"):
        assert words in result.output
    assert_is_the_chart(pd.read_csv(folder / "out/data.csv"))
    assert np.array_equal(Image.open(folder / "out/chart/picture.png"), chart())
    assert len(list((folder / "out/chart").glob("debug-*.png"))) == 5
    assert "wheat" in (folder / "out/report.html").read_text() + (folder / "out/chart/redrawn.svg").read_text()


@pytest.mark.parametrize("kind", ["path", "image", "floats"])
def test_the_function_gives_the_table_of_the_command(run, kind):
    source = {"path": run[0] / "in/chart.JPG", "image": chart(), "floats": np.asarray(chart()) / 255}[kind]
    (figure,) = plotlift.digitize(source)
    written = pd.read_csv(run[0] / "out/data.csv")
    assert (figure.status, figure.reasons, list(figure.table)) == ("ok", [], list(written))
    assert np.allclose(figure.table[["x", "y", "pixel_x"]], written[["x", "y", "pixel_x"]], rtol=1e-3)
    assert Image.open(BytesIO(figure._repr_png_())).size == chart().size


def test_the_function_reports_a_broken_file_as_a_figure(run):
    (figure,) = plotlift.digitize(run[0] / "in/cut.png")
    assert (figure.status, len(figure.table), figure.overlay) == ("failed", 0, None)
    assert "cut off" in figure.reasons[0]


@pytest.mark.parametrize(
    "make", [screenshot, lambda: chart(360), lambda: chart(60)], ids=["screenshot", "large", "small"]
)
def test_size_and_surroundings_do_not_change_the_table(make):
    (figure,) = plotlift.digitize(make())
    assert_is_the_chart(figure.table)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "nowhere does not exist"),
        (["out"], "no picture, PDF or SVG"),
        (["a.png", "--pages", "3-1"], "'3-1' holds no page"),
        (["a.png", "--hints", "none.toml"], "none.toml: No such file"),
        (["a.png", "--out", "a.png"], "cannot write to a.png"),
        (["a.png", "--jobs", "0"], "--jobs"),
        (["a.png", "--ocr", "tesseract"], "apt install tesseract-ocr"),
    ],
)
def test_a_wrong_call_exits_with_2(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    Path("a.png").touch()
    Path("out").mkdir()
    result = CliRunner().invoke(main, ["digitize", *arguments])
    assert result.exit_code == 2
    assert cause in result.output


def test_help_loads_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "plotlift", "digitize", "--help"]
    result = subprocess.run(command, cwd=ROOT / "pipeline", capture_output=True, text=True, check=True)
    assert "--scheduler" in result.stdout
    assert "click" in result.stderr
    assert "numpy" not in result.stderr


def test_the_wheel_holds_every_file_of_the_package(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())
    files = [path for path in (ROOT / "pipeline").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    assert {path.relative_to(ROOT / "pipeline").as_posix() for path in files} <= packed
