import numpy as np
import pytest
from matplotlib import colormaps

from pixel_charts import Chart, by_name
from plotlift.model.hints import SeriesHint

X = np.linspace(0.5, 9.5, 200)
PIXEL = 10 / 352  # in data units, up the chart


def assert_traces(chart, plot, curves, tolerance=1.5 * PIXEL):
    assert [series.name for series in plot.series] == list(curves)
    for name, y in curves.items():
        assert np.percentile(chart.misses(by_name(plot)[name], X, y), 95) < tolerance, name


@pytest.mark.parametrize("jpeg", [False, True])
def test_crossing_curves_are_read_to_a_fraction_of_a_pixel(jpeg):
    chart, curves = Chart(), {"a": 5 + 3 * np.sin(X / 2), "b": 1 + 0.8 * X, "c": 9 - 0.7 * X}
    for name, y in curves.items():
        chart.axes.plot(X, y, label=name)
    plot = chart.read(jpeg=jpeg)
    assert_traces(chart, plot, curves)
    assert np.median(chart.misses(plot.series[0], X, curves["a"])) < 0.3 * PIXEL


def test_shades_of_one_hue_stay_apart():
    chart, curves = Chart(), {str(i): 1.5 + i + (5 - i) * np.exp(-X / (2 + i)) for i in range(5)}
    for (name, y), shade in zip(curves.items(), np.linspace(0.4, 1, 5), strict=True):
        chart.axes.plot(X, y, color=colormaps["Blues"](shade), label=name)
    assert_traces(chart, chart.read(), curves)


def test_black_lines_are_told_apart_by_their_dashes_through_crossings():
    chart, curves = Chart(), {"-": 1 + 0.8 * X, "--": 9 - 0.8 * X, ":": 2.5 + 0.02 * X**2}
    for dash, y in curves.items():
        chart.axes.plot(X, y, "k" + dash, label=dash)
    assert_traces(chart, chart.read(), curves, 2.5 * PIXEL)


def test_a_line_is_carried_on_beneath_another_and_marked_hidden():
    chart, top = Chart(), 8 - 0.5 * X
    curves = {"under": top - np.maximum(X - 4, 0) * 0.4, "over": top}
    for name, y in curves.items():
        chart.axes.plot(X, y, label=name)
    plot = chart.read()
    assert_traces(chart, plot, curves, 2.5 * PIXEL)
    assert (plot.series[0].marks[0].evidence, plot.series[0].marks[-1].evidence) == ("hidden", "seen")


def test_a_narrow_peak_keeps_its_tip():
    chart = Chart()
    chart.axes.plot([0.5, 4.9, 5, 5.1, 9.5], [2, 2.5, 8, 2.5, 2], label="a")
    assert chart.points(chart.read().series[0])[1].max() == pytest.approx(8, abs=0.15)


def test_a_true_gap_starts_a_new_segment():
    chart = Chart()
    chart.axes.plot(X, np.where(np.abs(X - 5) < 0.8, np.nan, 2 + 0.5 * X), label="a")
    (series,) = chart.read().series
    assert {mark.segment for mark in series.marks} == {1, 2}


def test_a_curve_that_bends_back_is_one_series_in_drawing_order():
    chart, angles = Chart(), np.linspace(-2.2, 2.2, 100)
    chart.axes.plot(5 + 3.5 * np.cos(angles), 5 + 3.5 * np.sin(angles))
    (series,) = chart.read().series
    x, y = chart.points(series)
    turned = np.arctan2(y - 5, x - 5)
    assert np.ptp(turned) > 4.3
    assert np.abs(np.diff(turned)).sum() < 4.6


def test_a_dark_grid_and_a_reference_line_are_no_series():
    chart = Chart()
    chart.axes.grid(color="black", linestyle=":")
    chart.axes.plot(X, 1 + 0.08 * X**2)
    chart.axes.axhline(7, color="tab:red")
    plot = chart.read()
    assert len(plot.series) == 1
    assert [chart.to_data(*np.transpose([note.start]))[1][0] for note in plot.annotations] == [
        pytest.approx(7, abs=0.04)
    ]


def test_a_level_black_line_with_a_legend_entry_is_a_series():
    chart = Chart()
    chart.axes.plot(X, 1 + 0.08 * X**2, label="model")
    chart.axes.plot(X, np.full(len(X), 5.0), "k", label="chance")
    plot = chart.read()
    assert np.ptp(chart.points(by_name(plot)["chance"])[0]) > 8.5


def test_a_faint_raw_trace_is_left_out():
    chart, y = Chart(), 8 - 2 * np.sqrt(X)
    chart.axes.plot(X, y + np.random.default_rng(0).normal(0, 0.25, len(X)), color="C0", alpha=0.25)
    chart.axes.plot(X, y, color="C0", linewidth=2, label="a")
    assert_traces(chart, chart.read(), {"a": y}, 2 * PIXEL)


def test_an_entry_with_nothing_drawn_gets_no_series():
    chart = Chart()
    chart.axes.plot(X, 1 + 0.08 * X**2, label="drawn")
    chart.axes.plot([], [], label="absent")
    assert list(by_name(chart.read())) == ["drawn"]


def test_hints_name_a_curve_promote_a_rule_and_say_when_they_find_nothing():
    chart = Chart()
    chart.axes.plot(X, 1 + 0.05 * X**2, color="#1f77b4")
    chart.axes.axhline(8, color="tab:red")
    on_rule, on_paper = (tuple(point) for point in chart.to_pixels([3, 1], [8, 5]))
    hints = [
        SeriesHint("loss", (31, 119, 180)),
        SeriesHint("limit", through=(on_rule,)),
        SeriesHint(through=(on_paper,)),
    ]
    plot = chart.read(hints=hints)
    assert list(by_name(plot)) == ["loss", "limit"]
    assert not plot.annotations
    assert [doubt.text for doubt in plot.doubts] == ["no series passes the points that a hint gives"]


def test_a_dashed_zigzag_is_one_line_with_its_turns():
    chart, x = Chart(), np.linspace(0.5, 9.5, 70)
    y = 4 + np.random.default_rng(0).uniform(-0.7, 0.7, len(x))
    chart.axes.plot(x, y, "C1--", linewidth=2, label="rough")
    chart.axes.plot(X, 8 - 0.2 * X, "C0", label="calm")
    plot = chart.read()
    assert [series.name for series in plot.series] == ["rough", "calm"]
    found = np.column_stack(chart.points(plot.series[0]))
    assert np.percentile([np.hypot(*(found - turn).T).min() for turn in zip(x, y, strict=True)], 85) < 5 * PIXEL


def test_a_line_that_ends_beside_another_of_its_colour_does_not_leap_to_it():
    chart, short = Chart(), X < 5
    chart.axes.plot(X[short], 1.3 + 0.8 * X[short], "k:", label="short")
    chart.axes.plot(X, 1 + 0.8 * X, "k--", label="long")
    found = by_name(chart.read())
    assert chart.points(found["short"])[0].max() == pytest.approx(5, abs=0.2)
    assert chart.misses(found["long"], X, 1 + 0.8 * X).max() < 4 * PIXEL


def test_lines_of_one_style_keep_their_heading_where_they_cross():
    chart = Chart()
    chart.axes.plot(X, 1 + 0.8 * X, "k", X, 8 - 0.5 * X, "k", X, 2 + 0.1 * X, "k")
    ends = sorted(tuple(chart.points(series)[1][[0, -1]]) for series in chart.read().series)
    np.testing.assert_allclose(ends, [(1.4, 8.6), (2.05, 2.95), (7.75, 3.25)], atol=0.1)


def test_a_thick_noisy_line_is_traced_once():
    chart, x = Chart(), np.linspace(0.5, 9.5, 1500)
    chart.axes.plot(x, 5 + np.sin(x) + np.random.default_rng(0).normal(0, 0.12, len(x)), "k", linewidth=0.7)
    (series,) = chart.read().series
    assert np.median(chart.misses(series, X, 5 + np.sin(X))) < 0.15


def test_crossed_reference_lines_are_no_series():
    chart = Chart()
    chart.axes.plot(X, 9 * np.exp(-X / 3), "k", label="fall")
    chart.axes.axhline(6, color="b", linestyle="--")
    chart.axes.axvline(4, color="b", linestyle="--")
    plot = chart.read()
    assert [series.name for series in plot.series] == ["fall"]
    assert len(plot.annotations) == 2


def test_a_loop_with_pointed_ends_is_one_series():
    chart = Chart()
    bulge = 2 * np.sin((X - 0.5) / 9 * np.pi)
    chart.axes.plot([*X, *X[::-1]], [*(X + bulge), *(X - bulge)[::-1]], "C3")
    (series,) = chart.read().series
    x, y = chart.points(series)
    assert (y - x).max() == pytest.approx(2, abs=0.1) and (y - x).min() == pytest.approx(-2, abs=0.1)


def test_a_staircase_keeps_its_long_upright_and_level_stretches():
    chart, x, y = Chart(), [0.5, 1, 1, 1.5, 2, 2, 3, 3, 9.5], [0.5, 1, 7, 8, 8, 8.6, 8.6, 9, 9]
    chart.axes.plot(x, y, "k")
    (series,) = chart.read().series
    found_x, found_y = chart.points(series)
    assert found_y.min() < 1 and found_x.max() > 9.2


def test_a_line_that_begins_on_a_grid_line_does_not_run_on_along_it():
    chart = Chart()
    chart.axes.grid()
    chart.axes.plot([0.3, 9.5], [8, 1], "darkred")
    x, _ = chart.points(chart.read().series[0])
    assert x[[0, -1]] == pytest.approx([0.3, 9.5], abs=0.04)


@pytest.mark.parametrize("gap", [0.14, 0.25])
def test_lines_with_no_legend_that_run_close_together_are_told_apart_by_their_hues(gap):
    chart, curves = Chart(), [3 + i * gap + 5 * np.exp(-X) + 0.3 * np.sin(X) for i in range(4)]
    for y in curves:
        chart.axes.plot(X, y, linewidth=2)
    found = sorted(chart.read().series, key=lambda series: -series.marks[-1].y)
    assert len(found) == len(curves)
    for series, y in zip(found, curves, strict=True):
        assert np.median(chart.misses(series, X, y)) < PIXEL


def test_a_faint_dotted_line_is_traced_from_end_to_end():
    chart, curves = Chart(), {"a": 2 + 0.7 * X, "b": 1 + np.floor(X) / 2 + np.minimum(X % 1, 0.5)}
    chart.axes.plot(X, curves["a"], "b", linewidth=0.8, label="a")
    chart.axes.plot(X, curves["b"], "r", linewidth=0.6, dashes=(1, 7), label="b")
    assert_traces(chart, chart.read(), curves, 5 * PIXEL)
