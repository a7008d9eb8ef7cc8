"""The server, through the SDK's client."""

import asyncio
import base64
import json
import sys
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.figure import Figure
from PIL import Image

import plotlift
from mcp import Client, StdioServerParameters
from plotlift.cli import main
from plotlift.mcp.folders import Folders
from plotlift.mcp.server import MAX_FIGURES, make_server
from plotlift.mcp.view import MARGIN
from wheat import assert_is_the_chart, chart_file


@pytest.fixture
def served(tmp_path):
    (folder := tmp_path / "served").mkdir()
    (folder / "chart.pdf").write_bytes(chart_file())
    return folder


@pytest.fixture
def call(served):
    server = make_server(Folders([served]))

    async def ask(tool, arguments):
        async with Client(server) as client:
            return await client.call_tool(tool, arguments)

    def call(tool, refused=False, **arguments):
        result = asyncio.run(ask(tool, arguments))
        assert result.is_error == refused, result.content[0].text
        if refused:
            return result.content[0].text
        if tool == "view_figure":
            return np.asarray(Image.open(BytesIO(base64.b64decode(result.content[1].data))))
        return json.loads(result.content[0].text)

    return call


def table(page):
    return pd.DataFrame(page["rows"], columns=page["columns"]).assign(**page["in_every_row"])


def y_ticks(figure, values):
    """Hints that put these values at even steps up the y axis."""
    left, top, _, bottom = figure["panels"][0]["box"]
    rows = np.linspace(bottom, top, len(values)).tolist()
    return {"tick": [{"axis": "y", "at": [left, row], "value": value} for row, value in zip(rows, values, strict=True)]}


def test_the_command_serves_over_standard_io_and_writes_nothing(served):
    environment = {"PYTHONPATH": str(Path(plotlift.__file__).parents[1])}
    command = StdioServerParameters(command=sys.executable, args=["-m", "plotlift", "mcp"], env=environment, cwd=served)

    async def talk():
        async with Client(command) as client:
            return await client.list_tools(), await client.call_tool("read_file", {"path": "chart.pdf"})

    listed, result = asyncio.run(talk())
    assert {"read_file", "view_figure", "correct_figure", "get_table"} < {tool.name for tool in listed.tools}
    (figure,) = json.loads(result.content[0].text)["figures"]
    assert_is_the_chart(table(figure["data"]))
    assert (figure["status"], [path.name for path in served.iterdir()]) == ("ok", ["chart.pdf"])


def test_a_long_table_is_summarised_and_paged(call, served):
    figure = Figure((4, 3))
    figure.subplots().plot(np.arange(150), np.arange(150) % 2 * 6)
    figure.savefig(served / "long.pdf")
    (long,) = call("read_file", path="long.pdf")["figures"]
    assert (long["data"], long["series"][0]["y_range"]) == (
        {"total": long["data"]["total"], "see": "get_table"},
        [0, 6],
    )
    first = call("get_table", figure="long", limit=40)
    rest = call("get_table", figure="long", offset=first["next_offset"], limit=500)
    assert [*table(first).x, *table(rest).x] == plotlift.digitize(served / "long.pdf").table.x.tolist()
    assert ("next_offset" in rest, call("get_table", figure="long", series=2)["total"]) == (False, 0)


def test_a_file_of_many_figures_is_read_in_parts(call, served):
    pages = [Image.new("L", (40, 30 + page), 255) for page in range(MAX_FIGURES + 2)]
    pages[0].save(served / "scan.tif", save_all=True, append_images=pages[1:])
    answer = call("read_file", path="scan.tif")
    assert [figure["page"] for figure in answer["figures"]] == list(range(1, MAX_FIGURES + 1))
    assert f"before page {MAX_FIGURES + 1}" in answer["more"]
    assert call("describe_figure", figure="scan-p3")["page"] == 3
    assert call("view_figure", figure="scan-p3").shape[0] == MARGIN + 32 * 12


def test_a_part_is_shown_enlarged_with_or_without_the_overlay(call):
    (figure,) = call("read_file", path="chart.pdf")["figures"]
    x, y = table(figure["data"])[["pixel_x", "pixel_y"]].round().to_numpy()[1].tolist()
    box = [x - 20, y - 10, x + 20, y + 10]
    plain, drawn = (call("view_figure", figure="chart", box=box, overlay=overlay) for overlay in (False, True))
    assert plain.shape == drawn.shape == (MARGIN + 240, MARGIN + 480, 3)
    assert plain[MARGIN + 120, MARGIN + 240].tolist() == [31, 119, 180]
    assert (plain != drawn).any()
    assert "must hold a part" in call("view_figure", refused=True, figure="chart", box=[9000, 0, 9100, 9])


def test_hints_correct_a_reading_until_they_are_taken_back(call):
    (figure,) = call("read_file", path="chart.pdf")["figures"]
    place = table(figure["data"])[["pixel_x", "pixel_y"]].to_numpy()[0].tolist()
    call("correct_figure", figure="chart", hints={"edit": [{"do": "rename-series", "series": place, "name": "oats"}]})
    assert set(table(call("get_table", figure="chart")).series_name) == {"oats"}
    assert call("correct_figure", figure="chart", hints={}) == figure
    assert "did you mean `tick`" in call("correct_figure", refused=True, figure="chart", hints={"tik": []})


@pytest.mark.parametrize(("values", "status"), [([0, 40, 80], "ok"), ([0, 800], "review"), ([0, 41, 82], "review")])
def test_hinted_ticks_are_held_against_the_printed_labels(call, values, status):
    (figure,) = call("read_file", path="chart.pdf")["figures"]
    assert call("correct_figure", figure="chart", hints=y_ticks(figure, values))["status"] == status


def test_two_hinted_ticks_that_agree_with_the_labels_contradict_nothing(call):
    (figure,) = call("read_file", path="chart.pdf")["figures"]
    corrected = call("correct_figure", figure="chart", hints=y_ticks(figure, [0, 80]))
    assert not [doubt for doubt in corrected.get("doubts", []) if "hint" in doubt["text"]]


def test_an_axis_without_labels_needs_a_third_tick(call, served):
    figure = Figure((4, 3))
    axes = figure.subplots()
    axes.plot([1, 2, 3], [20, 70, 40], "o")
    axes.set(ylim=(0, 80), yticklabels=[])
    figure.savefig(served / "bare.pdf")
    (bare,) = call("read_file", path="bare.pdf")["figures"]
    two, three = (call("correct_figure", figure="bare", hints=y_ticks(bare, v)) for v in ([0, 80], [0, 40, 80]))
    assert (bare["status"], two["status"], three["status"]) == ("review", "review", "ok")
    assert table(three["data"]).y.tolist() == pytest.approx([20, 70, 40], abs=0.1)


@pytest.mark.parametrize("edit", [{"do": "accept"}, {"do": "add-series", "at": [300, 200]}])
def test_an_edit_that_the_pixels_cannot_check_is_refused(call, edit):
    call("read_file", path="chart.pdf")
    assert "for a person" in call("correct_figure", refused=True, figure="chart", hints={"edit": [edit]})


def test_a_changed_file_and_an_unknown_figure_are_named(call, served):
    call("read_file", path="chart.pdf")
    (served / "chart.pdf").write_bytes(chart_file(name="rye"))
    assert "has changed" in call("view_figure", refused=True, figure="chart")
    assert "the latest: chart" in call("get_table", refused=True, figure="other")


def test_nothing_outside_the_folders_is_read_listed_or_told_of(call, served, tmp_path):
    (private := tmp_path / "served-not").mkdir()
    (private / "secret.pdf").write_bytes(chart_file())
    (served / "link.pdf").symlink_to(private / "secret.pdf")
    (served / "door").symlink_to(private)
    (served / "loop").symlink_to("loop")
    (served / "inner.pdf").symlink_to("chart.pdf")
    names = "link.pdf", "door/secret.pdf", "door/../served-not/secret.pdf", "loop/../link.pdf", "../served-not/none.pdf"
    for path in (*names, str(private / "secret.pdf")):
        assert "lies outside" in call("read_file", refused=True, path=path)
    assert "lies outside" in call("list_files", refused=True, folder="door")
    assert call("list_files")["names"] == ["chart.pdf", "inner.pdf"]
    assert call("read_file", path="inner.pdf")["figures"][0]["status"] == "ok"
    (served / "inner.hints.toml").symlink_to(private / "secret.pdf")
    assert "leads out" in call("view_figure", refused=True, figure="inner")


def test_a_whole_home_folder_is_served_only_when_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    for arguments, cause in ([], "name the folders"), (["nowhere"], "is no folder"):
        result = CliRunner().invoke(main, ["mcp", *arguments])
        assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_sideways_picture_is_shown_and_corrected_upright(call, served):
    upright = Image.open(BytesIO(chart_file("png")))
    upright.rotate(90, expand=True).save(served / "sideways.png")
    (figure,) = call("read_file", path="sideways.png")["figures"]
    assert figure["size"] == call("correct_figure", figure="sideways", hints={})["size"] == list(upright.size)
    assert_is_the_chart(table(call("get_table", figure="sideways")))
