import numpy as np
import pytest

from pixel_charts import Chart, by_name

X = np.arange(1.0, 10, 2)
Y = 3.5 + 0.3 * X
CLOSE = 0.06  # data units


@pytest.mark.parametrize(("style", "cap"), [("o-", 4), ("o", 0), ("-", 4)])
def test_short_and_long_error_bars(style, cap):
    chart, below, above = Chart(), np.array([0.6, 3, 1, 0.8, 2]), np.array([0.6, 3, 2, 0.8, 1])
    chart.axes.errorbar(X, Y, [below, above], fmt=style, capsize=cap)
    (series,) = chart.read().series
    assert series.spread == "bars"
    np.testing.assert_allclose(chart.spread(series), [Y - below, Y + above], atol=CLOSE)


def test_a_one_sided_bar_leaves_its_other_end_empty():
    chart = Chart()
    chart.axes.errorbar(X, Y, [0 * Y, 0 * Y + 1], fmt="ks", capsize=0)
    low, high = chart.spread(chart.read().series[0])
    assert np.isnan(low).all()
    np.testing.assert_allclose(high, Y + 1, atol=CLOSE)


def test_error_bars_in_x():
    chart = Chart()
    chart.axes.errorbar(X, X, yerr=0.6, xerr=0.5, fmt="o", capsize=3)
    (series,) = chart.read().series
    widths = [mark.right - mark.left for mark in series.marks]
    np.testing.assert_allclose(widths, np.ptp(chart.to_pixels([0, 1], [0, 0])[:, 0]), atol=2)


def test_grid_lines_and_neighbouring_markers_are_no_error_bars():
    chart, x = Chart(), np.arange(2.0, 9, 2)
    chart.axes.grid()
    for step in range(3):
        chart.axes.plot(x, 4 + 0.3 * step + 0.2 * x, "o-", label=str(step))
    assert [series.spread for series in chart.read().series] == ["", "", ""]


def test_a_bar_beneath_its_marker_is_estimated_and_marked():
    chart, half = Chart(), np.array([1, 0.8, 0.03, 0.6, 0.05])
    chart.axes.errorbar(X, Y, half, fmt="o-", markersize=7)
    (series,) = chart.read().series
    assert [mark.spread_hidden for mark in series.marks] == [False, False, True, False, True]
    np.testing.assert_allclose(chart.spread(series), [Y - half, Y + half], atol=0.1)


def test_bars_that_overlap_keep_to_their_series():
    chart = Chart()
    chart.axes.grid()
    for name, lift, half in (("a", 0, 1.0), ("b", 1.2, 0.7)):
        chart.axes.errorbar(0.8 * (X + 1), Y + lift, half, fmt="o-", capsize=4, label=name)
    found = by_name(chart.read())
    np.testing.assert_allclose(chart.spread(found["a"]), [Y - 1, Y + 1], atol=CLOSE)
    np.testing.assert_allclose(chart.spread(found["b"]), [Y + 0.5, Y + 1.9], atol=CLOSE)


def test_a_fitted_line_does_not_take_the_error_bars_of_the_markers_it_passes():
    chart, x = Chart(), np.arange(2.0, 9)
    chart.axes.errorbar(x, 9 - 0.7 * x + 0.08 * (-1) ** np.arange(7), 0.8, fmt="o", capsize=4, label="measured")
    chart.axes.plot([0.5, 9.5], [8.65, 2.35], "C3", label="fit")
    assert {series.name: series.spread for series in chart.read().series} == {"measured": "bars", "fit": ""}


def test_a_grid_line_through_many_markers_is_not_their_stem():
    chart, x = Chart(), np.arange(2.0, 9, 2)
    chart.axes.grid()
    for step in range(4):
        chart.axes.errorbar(x, 2 + step + 0.2 * x, 0.02, fmt="s-", label=str(step))
    assert [series.spread for series in chart.read().series] == [""] * 4


@pytest.mark.parametrize("marker", ["d", "+", "P", "*"])
def test_the_tips_of_a_marker_are_no_error_bar(marker):
    chart = Chart()
    chart.axes.plot(X, Y, marker=marker, markersize=9, label="a")
    chart.axes.plot(X, Y + 2, "o-", label="b")
    assert [series.spread for series in chart.read().series] == ["", ""]


@pytest.mark.parametrize(("stem", "gap"), [("k-", 0.3), ("k--", 0), ("0.55", 0)])
def test_stems_that_are_dashed_or_pale_or_stop_short_of_the_marker(stem, gap):
    chart, half = Chart(), np.array([1.2, 2, 1.5, 0.9, 1.7])
    for way in (-1, 1):
        chart.axes.plot([X, X], [Y + way * gap, Y + way * half], stem, linewidth=0.8)
        chart.axes.plot([X - 0.15, X + 0.15], [Y + way * half] * 2, stem.rstrip("-"), linewidth=0.8)
    chart.axes.plot(X, Y, "o-", label="mean")
    np.testing.assert_allclose(chart.spread(by_name(chart.read())["mean"]), [Y - half, Y + half], atol=CLOSE)


def test_short_stems_without_caps_on_bars():
    chart, half = Chart(), np.array([0.12, 0.2, 0.15, 0.1, 0.25])
    chart.axes.bar(X, Y, yerr=half, color="#66c2a5")
    (series,) = chart.read().series
    np.testing.assert_allclose(chart.spread(series), [Y - half, Y + half], atol=CLOSE)


def test_long_intervals_without_caps_that_lie_across():
    chart, x, half = Chart(), np.array([4.2, 6, 3.5, 5, 4.6]), np.array([2.8, 3.5, 2, 1.8, 2.5])
    chart.axes.axvline(5.5, color="k", linewidth=0.8)
    chart.axes.errorbar(x, X, xerr=half, fmt="ks", markersize=10)
    (series,) = chart.read().series
    marks = sorted(series.marks, key=lambda mark: -mark.y)
    ends = [chart.to_data([getattr(mark, end) for mark in marks], X)[0] for end in ("left", "right")]
    np.testing.assert_allclose(ends, [x - half, x + half], atol=CLOSE)


def test_a_grid_line_in_front_of_stacked_bars_is_no_error_bar():
    chart, x, below = Chart(), np.arange(2.0, 9, 2), np.zeros(4)
    chart.axes.grid()
    for name, heights in {"a": (3, 2, 1, 3), "b": (2, 3, 4, 1.5), "c": (1.5, 1.5, 3, 3.5)}.items():
        chart.axes.bar(x, heights, 0.7, below, label=name)
        below = below + heights
    assert [series.spread for series in chart.read().series] == [""] * 3


def test_a_dark_grid_line_along_a_row_of_markers_is_no_error_bar_in_x():
    chart, x = Chart(), np.arange(0.5, 10)
    chart.axes.errorbar(x, 2 * (np.arange(10) % 4) + 2, 0.5, fmt="o", color="tab:purple", capsize=3)
    chart.axes.grid(color="0.4")
    (series,) = chart.read().series
    assert [(mark.left, mark.right) for mark in series.marks] == [(None, None)] * 10
