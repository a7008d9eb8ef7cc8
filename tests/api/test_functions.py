import asyncio
import json
import shutil
from io import BytesIO, StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import plotlift
from batches import Here, contents, run
from chat_server import ChatServer, completion
from plotlift.batch.job import read_picture
from plotlift.output.tables import COLUMNS
from wheat import assert_is_the_chart, chart, chart_file


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/chart.pdf").write_bytes(chart_file())


def first_point(figure):
    return tuple(figure.table[["pixel_x", "pixel_y"]].to_numpy()[0])


def test_a_list_of_any_sources_gives_one_table():
    (written := BytesIO()).write(chart_file())
    with Path("in/chart.pdf").open("rb") as file:
        figures = plotlift.digitize([Path("in").glob("*"), b"junk", chart_file(), written, file])
    assert isinstance(figures, list)
    assert [(each.name, each.source, each.status) for each in figures] == [
        ("chart", "in/chart.pdf", "ok"),
        ("figure", "", "failed"),
        ("figure-2", "", "ok"),
        ("figure-3", "", "ok"),
        ("chart-pdf", "in/chart.pdf", "ok"),
    ]
    assert list(figures.table) == [*COLUMNS["data"], "source", "page", "caption"]
    assert figures.table.source.tolist() == ["in/chart.pdf"] * 4 + [""] * 8 + ["in/chart.pdf"] * 4
    for _, rows in figures.table.groupby("figure"):
        assert_is_the_chart(rows)


def test_a_table_without_rows_or_values_keeps_its_columns_and_their_types():
    for table in plotlift.digitize([]).table, plotlift.digitize("in").table:
        assert (table.y_low.dtype, table.page.dtype, table.series_name.str.len().sum() % 5) == (float, "Int64", 0)


def test_workers_give_the_same_figures_in_the_same_order(capsys):
    sources = ["in", b"junk", chart_file(name="rye")]
    here, there = plotlift.digitize(sources, progress=False), plotlift.digitize(sources, jobs=2, progress=True)
    pd.testing.assert_frame_equal(here.table, there.table)
    assert (there[1].status, there[2].overlay) == ("failed", here[2].overlay)
    assert capsys.readouterr().err.count("0/3") >= 1


def test_hints_may_be_a_dict_with_tuples_and_numpy_numbers():
    edit = {"do": "rename-series", "series": first_point(plotlift.digitize("in")[0]), "name": "oats"}
    assert set(plotlift.digitize("in", hints={"edit": (edit,)}).table.series_name) == {"oats"}


def test_a_crop_reads_its_part_and_keeps_the_positions_of_the_whole():
    both = plotlift.digitize(chart_file(panels=2)).table
    right = plotlift.digitize(chart_file(panels=2), crop="50%, 0, 100%, 100%").table
    assert_is_the_chart(right)
    assert right.pixel_x.tolist() == both[both.panel == 2].pixel_x.tolist()
    assert set(plotlift.digitize(chart_file(panels=2), crop=(0, 0, "50%", 9999)).table.series_name) == {"barley"}
    assert "holds nothing" in plotlift.digitize("in", crop=(5000, 0, 6000, 10))[0].reasons[0]


def test_a_crop_picks_one_chart_of_a_screenshot():
    screen = Image.new("RGB", (1000, 700), (30, 30, 35))
    screen.paste(chart(), (20, 20))
    screen.paste(chart(), (500, 350))
    table = plotlift.digitize(screen, crop=(500, 350, 932, 662)).table
    assert_is_the_chart(table)
    assert table.pixel_x.min() > 500


@pytest.mark.parametrize(
    "source",
    ["nowhere.png", "", "<svg" + "x" * 9000, np.zeros(5), np.zeros((4, 4, 2)), None, 3, {}, ["in", None], StringIO()],
    ids=lambda source: repr(source)[:20],
)
def test_a_wrong_source_raises(source):
    with pytest.raises(plotlift.PlotliftError):
        plotlift.digitize(source)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("ocr", "other"), ("pages", 0), ("pages", []), ("pages", "x"), ("jobs", 0), ("jobs", "2"), ("hints", 3)),
        *(("hints", {"tik": []}), ("hints", {1: 2}), ("hints", {"tick": object()}), ("crop", (9, 0, 1, 5))),
        *(("crop", (-1, 0, 5, 5)), ("assist", True), ("assist_limit", 2)),
    ],
)
def test_a_wrong_option_raises_before_anything_is_read(name, value):
    with pytest.raises(plotlift.PlotliftError, match=f"(?i){name.split('_')[0]}"):
        plotlift.digitize([], **{name: value})


def test_load_gives_what_digitize_gave_and_applies_typed_edits():
    Path("in/empty.png").touch()
    run(Path("in"), Path("out"), Here(read_picture))
    stored, fresh = plotlift.load("out"), plotlift.digitize("in")
    pd.testing.assert_frame_equal(stored.table, fresh.table)
    assert [(each.status, each.overlay) for each in stored] == [(each.status, each.overlay) for each in fresh]
    Path("out/chart/edits.toml").write_text(
        '[[edit]]\ndo = "delete-point"\nat = [{}, {}]'.format(*first_point(fresh[0]))
    )
    before = contents(Path("out"))
    assert plotlift.load("out").table.y.tolist() == fresh.table.y.tolist()[1:]
    assert contents(Path("out")) == before
    shutil.rmtree("in")
    Path("out/chart/edits.toml").write_text("[[ignore]]\nbox = [0, 0, 9, 9]")  # this needs the PDF again
    figure = plotlift.load("out")[0]
    assert (figure.status, "edits were not applied" in figure.reasons[0]) == ("review", True)


@pytest.mark.parametrize("folder", ["in", "nowhere", None])
def test_load_refuses_what_is_no_output_folder(folder):
    with pytest.raises(plotlift.PlotliftError):
        plotlift.load(folder)


def test_assist_sends_only_doubtful_figures_also_under_a_running_event_loop(monkeypatch):
    Path("in/doubtful.pdf").write_bytes(chart_file())
    Path("in/doubtful.hints.toml").write_text('source_sha256 = "0"\n[[ignore]]\nbox = [0, 0, 9, 9]')

    async def in_a_notebook():
        return plotlift.digitize("in", assist="seer")

    with ChatServer() as server:
        server.script = [completion(json.dumps({"panel": []}))]
        for name, value in {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "none", "no_proxy": "127.0.0.1"}.items():
            monkeypatch.setenv(name, value)
        figures = asyncio.run(in_a_notebook())
    assert [request["model"] for request in server.requests] == ["seer"]
    assert [each._result.record.assisted_by for each in figures] == ["", "seer"]
