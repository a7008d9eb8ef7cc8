"""Every kind of mark and every column can be mended on the page."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from plotlift.model.axes import Axis
from plotlift.model.series import Annotation, Mark
from readings import UP, category_axis, plot_of, record_of, series_at, write_results

NAMES = category_axis(["a", "b", "c", "d"])


@pytest.fixture
def opened(person, tmp_path):
    def open_plot(plot):
        write_results(tmp_path, record_of(plot))
        person.open(tmp_path)
        return person

    return open_plot


def near(*values):
    return pytest.approx(values, abs=0.1)


def test_a_box_is_dragged_and_another_made_by_hand(opened):
    box = Mark(100, 200, top=100, q1=150, q3=230, bottom=300)
    person = opened(plot_of(series_at(box, kind="boxes", spread="bars"), across=NAMES))
    person.drag((100, 230), (100, 250))
    person.press("a")
    person.click(200, 200)
    person.sees("#doubts", "without its quartiles")
    person.press("b")
    for level in (170, 120, 240, 280):
        person.click(200, level)
    assert person.saved("y_low", "y_q1", "y", "y_q3", "y_high") == [near(5, 10, 15, 20, 25), near(7, 11, 15, 18, 23)]
    expect(person.page.locator("#doubts li")).to_have_count(0)
    person.press("n")
    person.pick("Kind of the new series", "boxes")
    person.click(300, 200)
    person.press("b")
    person.click(300, 150)
    assert person.saved("series", "y_q3")[2] == near(2, 20)


def test_a_short_error_bar_is_set_and_its_meaning_told(opened):
    person = opened(plot_of(series_at((100, 200), (200, 250), kind="bars"), across=NAMES))
    person.press("b")
    for level in (200, 196, 230):
        person.click(100, level)
    person.press("Escape")
    person.drag((100, 230), (100, 180))
    assert person.saved("y_low", "y_high")[0] == near(15.4, 17)
    person.pick("What the error bars stand for", "range")
    for name, text in {"n": "12", "y unit": "mg", "x unit": "d", "Panel letter": "B"}.items():
        person.write(name, text)
    person.type_cell(1, "n", "9")
    person.type_cell(1, "y", "10.25 mg")
    person.type_cell(1, "x", "second")
    columns = "panel_label", "x_text", "x_unit", "y", "y_unit", "n"
    assert person.saved(*columns) == [("B", "a", "d", 15, "mg", 12), ("B", "second", "d", 10.25, "mg", 9)]
    assert person.saved("spread_is", table="series") == ["range"]


def test_censor_marks_and_numbers_at_risk(opened):
    notes = Annotation("censored", "", (150, 100)), Annotation("at-risk", "50", (100, 380))
    steps = (100, 100), (200, 100), (200, 200), (400, 200)
    person = opened(plot_of(series_at(*steps, kind="line", survival=True, annotations=notes)))
    person.drag((150, 100), (170, 100))
    person.press("c")
    person.click(300, 200)
    person.click(350, 200)
    person.press("Escape")
    person.click(300, 200)
    person.press("Delete")
    person.ticks("u", ((100, 380), "60"), ((200, 380), "41"))
    assert person.saved("kind", "text", table="annotations") == [
        ("at-risk", "60"),
        ("at-risk", "41"),
        *[("censored", "")] * 2,
    ]
    assert person.saved("x", table="annotations") == pytest.approx([0, 1, 0.7, 2.5], abs=0.01)


def test_a_pie_is_cut_and_named(opened):
    person = opened(plot_of(across=Axis(), up=Axis()))
    person.press("n")
    person.pick("Kind of the new series", "slices")
    for edge in ((250, 60), (390, 200), (250, 340)):
        person.click(*edge)
    for row, name in enumerate("pqr"):
        person.type_cell(row, "x", name)
    assert person.saved("x_text") == list("pqr") and tuple(person.saved("y")) == near(25, 25, 50)


def test_a_cell_is_typed_and_one_added(opened):
    plot = plot_of(series_at(Mark(100, 200, level=100), Mark(200, 200, level=200), kind="cells"), across=NAMES)
    person = opened(replace(plot, panel=replace(plot.panel, colour_bar=UP)))
    person.press("a")
    person.click(300, 200)
    person.sees("#doubts", "cells with no value")
    person.type_cell(2, "y", "7.5")
    assert person.saved("x_text", "y") == [("a", 25), ("b", 15), ("c", 7.5)]


def test_a_row_of_a_line_on_categories_goes_with_its_point(opened):
    person = opened(plot_of(series_at((100, 300), (400, 150), kind="line"), across=NAMES))
    person.page.mouse.move(*person.on_screen(200, 250))
    expect(person.page.locator("#table .row").nth(1)).to_have_class("row lit")
    person.click(200, 250)
    person.press("Delete")
    assert person.saved("x_text") == ["a", "c", "d"]
