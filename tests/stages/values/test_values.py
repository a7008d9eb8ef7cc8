from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plotlift.model.axes import Axis, Turn
from plotlift.model.series import Mark, Style
from plotlift.stages.values import axes_of, rows_of
from plotlift.stages.values.ruler import rounded
from readings import ACROSS, category_axis, numeric_axis, plot_of, series_at

BAR = Style(size=20)


def rows(*series, **axes):
    plot = plot_of(*series, **axes)
    return [row for each in series for row in rows_of(plot, each, Turn())]


def test_digits_and_uncertainty_follow_the_evidence():
    rough, exact = rows(series_at(Mark(212.3456, 123.4567, sigma=0.5), Mark(212.3456, 123.4567)))
    assert (rough.x, rough.x_uncertainty, rough.y, rough.y_uncertainty) == (1.123, 0.01, 22.65, 0.1)
    assert (exact.x, exact.y) == (1.123456, 22.65433)


def test_calibration_adds_to_the_uncertainty():
    (row,) = rows(series_at(Mark(200, 200, sigma=0.3)), up=numeric_axis((300.0, 0.0), (50.0, 350.0), sigma=0.4))
    assert row.y_uncertainty == 1.0


def test_log_uncertainty_is_the_larger_side():
    (row,) = rows(series_at(Mark(200, 150, sigma=10)), up=numeric_axis((1000.0, 1.0), (50.0, 350.0), "log"))
    assert (row.y, row.y_uncertainty) == (100, 60)


@settings(derandomize=True, max_examples=200)
@given(st.floats(-1e6, 1e6), st.floats(1e-6, 1e6), st.integers(-20, 20))
def test_rounding_stays_small_beside_the_error(number, error, power):
    number, error = number * 10.0**power, error * 10.0**power
    value = rounded(number, error)
    assert abs(value.number - number) <= 0.251 * error
    assert 0.999 * error <= value.error <= 1.501 * error


def test_an_unread_axis_leaves_values_empty_and_keeps_pixels():
    (row,) = rows(series_at(Mark(200, 150, top=100)), up=Axis())
    assert (row.x, row.y, row.y_high, row.y_uncertainty, row.pixel_y) == (1, None, None, None, 150)


@pytest.mark.parametrize(("values", "ends"), [((30.0, 0.0), (None, 25)), ((0.0, 30.0), (5, None))])
def test_a_one_sided_error_bar_keeps_its_side_on_a_reversed_axis(values, ends):
    (row,) = rows(series_at(Mark(200, 200, top=100, left=150, right=300)), up=numeric_axis(values, (50.0, 350.0)))
    assert (row.y_low, row.y_high, row.x_low, row.x_high) == (*ends, 0.5, 2)


def test_a_line_gives_a_row_for_each_category_that_it_reaches():
    line = series_at(Mark(103, 350, top=340), Mark(303, 150, top=120), kind="line")
    found = rows(line, across=category_axis(["a", "b", "8", "d"]))
    assert [(r.x_text, r.x, r.y) for r in found] == [("a", None, 0), ("b", None, 9.7), ("8", 8, 19.7)]
    assert found[1].y_high == pytest.approx(11.67)


def test_a_line_gives_no_row_in_its_gap():
    marks = [Mark(100, 50), Mark(200, 50), Mark(400, 50, segment=2), Mark(500, 50, segment=2)]
    found = rows(series_at(*marks, kind="line"), across=category_axis("abcde"))
    assert [(r.x_text, r.segment) for r in found] == [("a", 1), ("b", 1), ("d", 2), ("e", 2)]


def test_joined_markers_between_labelled_categories_take_no_label():
    found = rows(series_at((100, 50), (149, 60), (200, 70), style=Style(dash="solid")), across=category_axis("ac"))
    assert [row.x_text for row in found] == ["a", "", "c"]


def test_categories_down_the_side_are_x():
    plot = plot_of(series_at(Mark(300, 195, left=250, right=350)), up=category_axis("ab", "group"))
    (row,) = rows_of(plot, plot.series[0], Turn())
    assert (row.x_text, row.y, row.y_low, row.y_high, row.pixel_x, row.pixel_y) == ("b", 2, 1.5, 2.5, 300, 195)
    assert [axis.label for axis in axes_of(plot, plot.series[0])] == ["group", "time"]


def test_a_stacked_bar_is_its_own_length():
    lower, upper = rows(series_at((200, 250), kind="bars"), series_at(Mark(200, 200, base=250), kind="bars"))
    assert (lower.y, upper.y) == (10, 5)


def test_grouped_bars_take_their_tick():
    left = series_at((190, 100), (290, 100), kind="bars", style=BAR)
    assert [row.x for row in rows(left, series_at((210, 100), kind="bars", style=BAR))] == [1, 2, 1]


def test_groups_between_ticks_take_their_middle():
    left, right = (series_at(*((x + d, 100) for x in (100, 150, 200)), kind="bars", style=BAR) for d in (-10, 10))
    assert [row.x for row in rows(left, right)] == [0, 0.5, 1] * 2


@pytest.mark.parametrize("centres", [(150, 250, 350), (125, 175, 225, 275)])
def test_histogram_bins_keep_their_centres(centres):
    bins = series_at(*((x, 100) for x in centres), kind="bars", style=Style(size=centres[1] - centres[0]))
    assert [row.x for row in rows(bins)] == [x / 100 - 1 for x in centres]


@pytest.mark.parametrize(("pixel", "text"), [(200, "2020-01-02"), (250, "2020-01-02T12:00:00")])
def test_dates_are_iso_text(pixel, text):
    across = replace(ACROSS, scale=replace(ACROSS.scale, kind="date", values=(18262.0, 18265.0)))
    (row,) = rows(series_at((pixel, 100)), across=across)
    assert (row.x, row.x_text) == (None, text)


def test_pixels_are_those_of_the_picture_as_it_lies():
    plot = plot_of(series_at((200, 100)))
    (row,) = rows_of(plot, plot.series[0], Turn(90, (100, 100)))
    assert (row.x, row.pixel_x, row.pixel_y) == (1, 100, 0)
