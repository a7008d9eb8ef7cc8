"""From an empty page, or from a reading that failed, to the right values."""

import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from playwright.sync_api import expect

import plotlift
from batches import Here, run, table
from plotlift.batch.job import read_picture
from plotlift.model.axes import Axis
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from readings import plot_of, record_of, series_at

GIVE = """([type, name, bytes]) => {
  const files = new DataTransfer();
  files.items.add(new File([new Uint8Array(bytes)], name));
  const [Event, key] = type === "paste" ? [ClipboardEvent, "clipboardData"] : [DragEvent, "dataTransfer"];
  document.body.dispatchEvent(new Event(type, { [key]: files, bubbles: true }));
}"""


def place(x, y):
    """Both axes of `chart` run from 0 to 10."""
    return 50 + 40 * x, 350 - 30 * y


def chart(path, labels=False):
    figure = Figure(figsize=(5, 4), dpi=100)
    axes = figure.add_axes((0.1, 0.125, 0.8, 0.75), xlim=(0, 10), ylim=(0, 10))
    axes.tick_params(labelleft=labels, labelbottom=labels, right=True)
    axes.plot([1, 5, 9], [1, 2, 4], "o", color="#d62728")
    axes.plot([1, 9], [9, 6], color="#1f77b4")
    figure.savefig(path)
    return path


def read_as(folder, reading):
    """The chart as a picture, with this in place of its reading."""
    source = chart(folder / "chart.png")
    run(source, folder / "out", Here(lambda *_: reading))
    return folder / "out"


def red(**fields):
    return plot_of(series_at(place(1, 1), place(5, 2), place(9, 4), name="red"), **fields)


def test_a_refused_figure_is_finished_by_hand_and_clicks_snap_to_its_frame_and_ticks(person, tmp_path):
    person.open(read_as(tmp_path, record_of(status="not-a-chart").reading))
    person.push("Draw the plot area")
    person.drag((47, 53), (452, 348))
    person.push("Accept and next")
    person.sees("#message", "set two ticks on the y axis")
    person.ticks("y", ((48, 293), "2"), ((51, 107), "8 mV"))
    person.press("x")
    person.page.mouse.move(*person.on_screen(133, 352))
    expect(person.page.locator("#magnifier")).to_be_visible()
    person.click(133, 352)
    person.press("Tab", "2")
    person.ticks("x", ((368, 351), "8"))
    person.push("Accept and next")
    rows = person.saved("kind", "x", "y")
    points = [value for kind, *both in rows if kind == "points" for value in both]
    assert points == pytest.approx([1, 1, 5, 2, 9, 4], abs=0.04)
    assert person.record().reading.status == "ok"


def test_ticks_are_linear_until_switched_and_can_be_moved_deleted_and_dated(person, tmp_path):
    person.open(read_as(tmp_path, record_of(red(across=Axis()), status="review").reading))
    person.ticks("x", (place(0, 0), "1"), (place(10, 0), "10"))
    expect(person.control("x scale")).to_have_value("linear")
    assert person.saved("x")[1] == pytest.approx(5.5, abs=0.03)
    person.pick("x scale", "log")
    assert person.saved("x")[1] == pytest.approx(3.16, abs=0.03)
    person.pick("x scale", "linear")
    person.ticks("x", (place(6, 0), "4.6"))
    person.sees("#doubts", "piece by piece")
    person.press("Escape")
    box = person.control("x tick 4.6").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    person.drag_on_screen((x, y), (x + person.on_screen(*place(4.05, 0))[0] - person.on_screen(*place(6, 0))[0], y))
    assert person.saved("x")[1] == pytest.approx(5.5, abs=0.03)
    expect(person.page.locator("#doubts")).not_to_contain_text("piece by piece")
    person.control("x tick 4.6").click()
    person.page.locator("#remove").click()
    person.wait()
    expect(person.control("x tick 4.6")).to_have_count(0)
    person.open(person.out)
    person.ticks("x", (place(0, 0), "2020-01-01"), (place(10, 0), "21 Jan 2020"))
    assert [text[:10] for text in person.saved("x_text")][1] in ("2020-01-10", "2020-01-11")
    expect(person.control("x scale")).to_have_value("date")


def test_ticks_on_the_right_make_a_second_axis(person, tmp_path):
    person.open(read_as(tmp_path, record_of(red()).reading))
    person.ticks("y", (place(10, 2), "200"), (place(10, 8), "800"))
    assert person.saved("y") == [3, 6, 12]
    person.pick("The series' y axis", "second")
    assert person.saved("y") == pytest.approx([100, 200, 400], abs=3)


def test_a_trace_adds_one_series_and_all_else_stays_through_a_rerun(person, tmp_path):
    ink = Doubt("some ink was not read", Box(*place(1, 9), *place(9, 6)))
    out = read_as(tmp_path, record_of(red(doubts=(ink,)), status="review").reading)
    person.open(out)
    person.click(*place(5, 2))
    person.press("Delete")
    person.press("a")
    person.click(*place(5.08, 2.1))
    before = person.record().reading.plots[0].series
    assert (before[0].marks[1].x, before[0].marks[1].y) == pytest.approx(place(5, 2), abs=0.8)
    person.press("t")
    person.click(*place(8, 1))
    person.sees("#message", "nothing was found there")
    person.click(*place(5, 7.5))
    expect(person.page.locator("#doubts")).not_to_contain_text("some ink")
    *same, line = person.record().reading.plots[0].series
    assert (tuple(same), line.kind) == (before, "line")
    assert (line.marks[0].y, line.marks[-1].y) == pytest.approx((place(1, 9)[1], place(9, 6)[1]), abs=2)
    person.server.reviewed.join_tables()
    saved = (out / "data.csv").read_bytes()
    run(tmp_path / "chart.png", out, Here(read_picture))
    assert (out / "data.csv").read_bytes() == saved


def test_a_deleted_panel_comes_back_without_what_is_ignored(person, tmp_path):
    run(chart(tmp_path / "chart.pdf", labels=True), tmp_path / "out", Here(read_picture))
    person.open(tmp_path / "out")
    box, (x, y) = person.record().reading.plots[0].panel.box, person.saved("pixel_x", "pixel_y")[0]
    before = person.saved("x", "y")
    person.press("i")
    person.drag((x - 20, y - 20), (x + 20, y + 20))
    assert person.saved("x", "y") == before[1:]
    person.push("Delete the panel")
    person.sees("#status", "not-a-chart")
    person.press("p")
    person.drag((box.left, box.top), (box.right, box.bottom))
    assert person.saved("y") == pytest.approx([y for _, y in before[1:]], abs=0.01)


def test_an_empty_page_reads_what_is_pasted_or_dropped_and_gives_its_table(person, tmp_path, monkeypatch):
    page, content = person.page, list(chart(tmp_path / "chart.pdf", labels=True).read_bytes())
    command = [sys.executable, "-m", "plotlift", "review", "--no-browser"]
    monkeypatch.setenv("PYTHONPATH", str(Path(plotlift.__file__).parents[1]))
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(re.search(r"http://127\.0\.0\.1:\d+/\w+/", server.stdout.readline())[0])
            person.sees("#start", str(tmp_path / "plotlift-"))
            assert not list(tmp_path.glob("plotlift-*"))
            for way, name in (("paste", "pasted"), ("drop", "dropped")):
                page.evaluate(GIVE, [way, f"{name}.pdf", content])
                person.sees("#name", name)
            person.button("Copy").click()
            person.sees("#message", "the table is copied")
            header, first, *_ = page.evaluate("navigator.clipboard.readText()").splitlines()
            row = dict(zip(header.split("\t"), first.split("\t"), strict=True))
            assert (float(row["x"]), float(row["y"])) == pytest.approx((1, 1), abs=0.01)
            for name in ("CSV", "Excel", "WPD"):
                with page.expect_download() as download:
                    person.button(name).click()
                download.value.save_as(tmp_path / download.value.suggested_filename)
        finally:
            server.terminate()
    assert table(tmp_path, "dropped").y.tolist() == pytest.approx([1, 2, 4, 9, 6], abs=0.01)
    assert zipfile.is_zipfile(tmp_path / "dropped.xlsx") and tarfile.is_tarfile(tmp_path / "dropped.tar")
    assert table(next(tmp_path.glob("plotlift-*"))).figure.tolist() == ["pasted", "dropped"]
