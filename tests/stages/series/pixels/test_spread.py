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


def test_overlapping_bands_keep_to_their_lines_however_wide():
    chart, x = Chart(), np.linspace(0.5, 9.5, 50)
    bands = {"a": (4 + 0.1 * x, 0.5 + 0.3 * x), "b": (7 - 0.2 * x, 1.5 + 0 * x)}
    for (name, (y, half)), colour in zip(bands.items(), ("C0", "C1"), strict=True):
        chart.axes.fill_between(x, y - half, y + half, color=colour, alpha=0.25, linewidth=0)
        chart.axes.plot(x, y, color=colour, label=name)
    for name, series in by_name(chart.read()).items():
        y, half = bands[name]
        assert series.spread == "band"
        for edge, known in zip(chart.spread(series), (y - half, y + half), strict=True):
            assert np.percentile(np.abs(np.interp(x, chart.points(series)[0], edge) - known), 85) < CLOSE


def test_a_bar_beneath_its_marker_is_estimated_and_marked():
    chart, half = Chart(), np.array([1, 0.8, 0.03, 0.6, 0.05])
    chart.axes.errorbar(X, Y, half, fmt="o-", markersize=7)
    (series,) = chart.read().series
    assert [mark.spread_hidden for mark in series.marks] == [False, False, True, False, True]
    np.testing.assert_allclose(chart.spread(series), [Y - half, Y + half], atol=0.1)


def test_only_the_legend_tells_of_bars_that_are_all_hidden():
    chart = Chart()
    chart.axes.errorbar(X, Y, 0.03, fmt="o-", label="with")
    chart.axes.plot(X, Y + 2, "D-", label="without")
    assert {name: series.spread for name, series in by_name(chart.read()).items()} == {"with": "bars", "without": ""}


def test_bars_that_overlap_keep_to_their_series():
    chart = Chart()
    chart.axes.grid()
    for name, lift, half in (("a", 0, 1.0), ("b", 1.2, 0.7)):
        chart.axes.errorbar(0.8 * (X + 1), Y + lift, half, fmt="o-", capsize=4, label=name)
    found = by_name(chart.read())
    np.testing.assert_allclose(chart.spread(found["a"]), [Y - 1, Y + 1], atol=CLOSE)
    np.testing.assert_allclose(chart.spread(found["b"]), [Y + 0.5, Y + 1.9], atol=CLOSE)


@pytest.mark.parametrize("fill", ["C0", "0.5"])
def test_a_line_within_the_band_of_another_has_none(fill):
    chart, x = Chart(), np.linspace(0.5, 9.5, 50)
    y = 4 + np.sin(x / 2)
    chart.axes.axvspan(3, 3.3, color="0.85")
    chart.axes.fill_between(x, y - 1.5, y + 1, color=fill, alpha=0.3)
    chart.axes.plot(x, y, label="with")
    chart.axes.plot(x, y - 0.7, "C3", label="without")
    found = by_name(chart.read())
    assert (found["with"].spread, found["without"].spread) == ("band", "")
    middle = chart.points(found["with"])[1]
    np.testing.assert_allclose(np.median(chart.spread(found["with"]) - middle, axis=1), [-1.5, 1], atol=CLOSE)


def test_two_bands_that_overlap_in_grey_are_not_a_black_line_s():
    chart, x = Chart(), np.linspace(0.5, 9.5, 50)
    for name, colour, lift in (("blue", "#009afa", 0.3), ("red", "#e26f46", -0.3)):
        chart.axes.fill_between(x, 2.5 + lift + 0.2 * x, 5.5 + lift + 0.2 * x, color=colour, alpha=0.2, linewidth=0)
        chart.axes.plot(x, 4 + lift + 0.2 * x, color=colour, label=name)
    chart.axes.plot(x, 4 + 0.2 * x, "k", label="black")
    spreads = {name: series.spread for name, series in by_name(chart.read()).items()}
    assert spreads == {"blue": "band", "red": "band", "black": ""}


def test_a_grid_line_through_many_markers_is_not_their_stem():
    chart, x = Chart(), np.arange(2.0, 9, 2)
    chart.axes.grid()
    for step in range(4):
        chart.axes.errorbar(x, 2 + step + 0.2 * x, 0.02, fmt="s-", label=str(step))
    for series in chart.read().series:
        low, high = chart.spread(series)
        assert np.median(high - low) < 0.25


def test_a_fitted_line_does_not_take_the_error_bars_of_the_markers_it_passes():
    chart, x = Chart(), np.arange(2.0, 9)
    chart.axes.errorbar(x, 9 - 0.7 * x + 0.08 * (-1) ** np.arange(7), 0.8, fmt="o", capsize=4, label="measured")
    chart.axes.plot([0.5, 9.5], [8.65, 2.35], "C3", label="fit")
    assert {series.name: series.spread for series in chart.read().series} == {"measured": "bars", "fit": ""}
