"""Both pages, driven in Chromium as a person would."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from playwright.sync_api import expect, sync_playwright

import plotlift
from batches import Here, run, table, until
from plotlift.batch.job import read_picture
from plotlift.model.doubt import Doubt
from readings import plot_of, record_of, series_at, write_results

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium: apt install chromium")

PATIENCE = 120_000  # milliseconds, for a busy machine
SOURCE_ROOT = Path(plotlift.__file__).parents[1]
MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(viewport={"width": 1440, "height": 860}), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog.message))
    page.on("request", lambda sent: re.match("file:|data:|http://127.0.0.1:", sent.url) or faults.append(sent.url))
    yield page
    page.close()
    assert not faults


def digitize(source, out, **settings):
    run(source, out, Here(read_picture), **settings)


@contextmanager
def reviewing(page, out):
    command = [sys.executable, "-m", "plotlift", "review", out, "--no-browser"]
    with subprocess.Popen(command, cwd=SOURCE_ROOT, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(re.search(r"http://127\.0\.0\.1:\d+/\w+/", server.stdout.readline())[0])
            expect(page.locator("#picture")).to_be_visible()
            yield
            settle(page)
        finally:
            server.terminate()


def settle(page):
    expect(page.locator("body")).not_to_have_class("busy")


def on_screen(page, x, y):
    picture = page.locator("#picture")
    box = picture.bounding_box()
    zoom = box["width"] / picture.evaluate("picture => picture.naturalWidth")
    return box["x"] + x * zoom, box["y"] + y * zoom


def click(page, x, y, key=None):
    if key:
        page.keyboard.press(key)
    page.mouse.click(*on_screen(page, x, y))
    settle(page)


def drag(page, start, end):
    page.mouse.move(*on_screen(page, *start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, *end), steps=2)
    page.mouse.up()
    settle(page)


def press(page, key, typed=""):
    page.keyboard.insert_text(typed)
    page.keyboard.press(key)
    settle(page)


def read_chart(folder, y_labels):
    """Draws and reads a chart whose y runs from 0 to 10. Returns its file, the output, and where values lie."""
    source, out = folder / "chart.pdf", folder / "out"
    figure = Figure(figsize=(5, 4))
    axes = figure.add_subplot(xlim=(0, 4), xticks=range(5), ylim=(0, 10))
    axes.set_yticks([0, 10], y_labels)
    axes.plot([1, 2, 3], [1, 2, 4], "o-", label="first")
    axes.plot([1, 2, 3], [5, 6, 8], "s-", label="second")
    axes.legend(loc="upper left")
    figure.savefig(source)
    digitize(source, out)
    one, two = table(out, "data")[["pixel_x", "pixel_y"]].to_numpy()[:2]
    return source, out, lambda x, y: (one + (two - one) * (x - 1, y - 1)).tolist()


def test_a_tick_a_point_and_a_name_are_mended_and_outlast_a_rerun(page, tmp_path):
    source, out, place = read_chart(tmp_path, ["0", "70"])
    with reviewing(page, out):
        page.get_by_label("y tick 70").click()
        press(page, "Enter", "10")
        expect(page.get_by_label("y tick 10")).to_be_visible()
        drag(page, place(2, 2), place(2, 3))
        page.get_by_label("Series name").nth(1).fill("mended")
        press(page, "Enter")
        until(lambda: "mended" in (out / "data.csv").read_text())
    digitize(source, out, force=True)
    data = table(out, "data")
    assert data.y.tolist() == pytest.approx([1, 3, 4, 5, 6, 8], abs=0.05)
    assert data.series_name.tolist() == ["first"] * 3 + ["mended"] * 3
    assert data.evidence.tolist() == ["seen", "edited", *["seen"] * 4]


def test_hints_calibrate_a_bare_axis_and_ignore_a_region_and_a_vain_trace_is_taken_back(page, tmp_path):
    _, out, place = read_chart(tmp_path, ["", ""])
    assert set(table(out, "data").y) == {""}
    with reviewing(page, out):
        for y, value in ((0, "-100"), (10, "0")):
            click(page, *place(0, y), key="y")
            press(page, "Enter", value)
        click(page, *place(3.5, 1), key="t")
        expect(page.locator("#message")).to_contain_text("nothing new was found")
        assert "[[series]]" not in (out / "chart/edits.toml").read_text()
        press(page, "i")
        drag(page, place(2.8, 3.4), place(3.2, 4.6))
    assert table(out, "data").y.tolist() == pytest.approx([-90, -80, -50, -40, -20], abs=0.5)


def test_points_and_series_are_edited_and_figures_accepted_from_the_keyboard(page, tmp_path):
    plot = plot_of(
        series_at((100, 300), (200, 250), name=MARKUP), series_at((300, 150), name="b"), series_at((400, 99))
    )
    doubtful = {"status": "review", "doubts": (Doubt(MARKUP),)}
    write_results(tmp_path, record_of(plot, **doubtful), record_of(figure="fine"), record_of(figure="z", **doubtful))
    rows = page.locator("#table .row")
    with reviewing(page, tmp_path):
        expect(page.locator("#doubts")).to_have_text(MARKUP)
        page.mouse.move(*on_screen(page, 300, 150))
        expect(rows.nth(2)).to_have_class("row lit")
        page.mouse.wheel(0, -100)
        press(page, "s")
        expect(rows).to_have_count(2)
        press(page, "s")
        click(page, 400, 99)
        press(page, "Shift+Delete")
        click(page, 300, 150)
        page.get_by_label("Merge the chosen").select_option(label=f"1: {MARKUP}")
        settle(page)
        click(page, 100, 300)
        press(page, "Delete")
        expect(rows).to_have_count(2)
        press(page, "Control+z")
        expect(rows).to_have_count(3)
        click(page, 400, 100, key="a")
        click(page, 400, 80, key="b")
        press(page, "Escape")
        drag(page, (400, 80), (400, 70))
        click(page, 200, 250)
        for _ in range(5):
            page.keyboard.press("Shift+ArrowUp")
        press(page, "Enter")
        expect(page.locator("#name")).to_have_text("z")
    data = table(tmp_path, "data")
    assert data.y.tolist() == pytest.approx([5, 11, 20, 25], abs=0.1)
    assert (float(data.y_high[3]), set(data.series_name)) == (pytest.approx(28, abs=0.15), {MARKUP})
    assert table(tmp_path).status.tolist() == ["ok", "ok", "review"]


def test_the_report_puts_doubtful_figures_first_and_filters(page, tmp_path):
    plot = plot_of(series_at((100, 300), (200, 250)))
    doubtful = replace(record_of(plot, figure="z", status="review", doubts=(Doubt("faint"),)), caption="=" + MARKUP)
    write_results(tmp_path, *(record_of(plot, figure=f"fine-{number}") for number in range(30)), doubtful)
    page.goto((tmp_path / "report.html").as_uri())
    cards = page.locator("article")
    expect(cards.first.locator("h2, li, .caption")).to_have_text(["z", "faint", "=" + MARKUP])
    expect(cards.first.locator("img")).to_have_count(3)
    for picture in cards.first.locator("img").all():
        assert picture.evaluate("picture => picture.decode().then(() => picture.naturalWidth)") > 0
    page.get_by_role("button", name="ok 30").click()
    page.keyboard.press("End")
    expect(cards).to_have_count(30)
    page.get_by_label("Filter by text").fill("FINE-29")
    expect(cards.locator("h2")).to_have_text(["fine-29"])
