"""What the series network offers before any choice."""

import numpy as np
import pytest

from pixel_charts import Chart
from plotlift.stages.series.prompted import series_in
from plotlift.stages.series.prompted.discovery import draw_all
from plotlift.stages.series.prompted.view import View

X = np.linspace(0.5, 9.5, 60)


def offered(chart, kind):
    view = View.of(chart.scene())
    return [series for series, *_ in series_in(view, draw_all(view)) if series.kind == kind]


def test_each_sample_of_a_legend_draws_its_own_line():
    chart, curves = Chart(), {"rise": 1 + 0.8 * X, "fall": 9 - 0.7 * X, "wave": 5 + 2 * np.sin(X)}
    for name, y in curves.items():
        chart.axes.plot(X, y, label=name)
    lines = offered(chart, "line")
    assert [line.name for line in lines] == list(curves)
    for line in lines:
        assert chart.misses(line, X, curves[line.name]).max() < 0.1


def test_series_with_no_legend_are_discovered():
    chart, x = Chart(), np.arange(1, 10)
    chart.axes.plot(x, 1 + 0.5 * x, "o")
    chart.axes.plot(x, 9.5 - 0.3 * x, "^")
    *apart, pooled = offered(chart, "points")
    low, high = sorted(apart, key=lambda series: -series.marks[0].y)
    assert len(pooled.marks) == 18
    assert chart.points(low) == pytest.approx(np.array([x, 1 + 0.5 * x]), abs=0.05)
    assert chart.points(high) == pytest.approx(np.array([x, 9.5 - 0.3 * x]), abs=0.06)


def test_touching_bins_of_one_colour_are_told_apart():
    chart, heights = Chart(), [1, 3, 6, 9, 7, 4, 2]
    chart.axes.bar(np.arange(2, 9), heights, width=1)
    by_ends, as_bins = offered(chart, "bars")
    for bars in by_ends, as_bins:
        assert chart.points(bars) == pytest.approx(np.array([np.arange(2, 9), heights]), abs=0.1)


def test_very_thick_lines_are_read_along_their_middles():
    chart, curves = Chart(), {"rise": 1 + 0.8 * X, "wave": 5 + 2 * np.sin(X / 1.5)}
    for name, y in curves.items():
        chart.axes.plot(X, y, lw=9, label=name)
    lines = offered(chart, "line")
    assert [line.name for line in lines] == list(curves)
    for line in lines:
        assert np.median(chart.misses(line, X, curves[line.name])) < 0.04


def test_a_profile_that_runs_down_the_side_is_one_line_from_end_to_end():
    chart, x = Chart(), 2 + 6 * np.exp(-((X - 5) ** 2))
    chart.axes.plot(x, X, label="profile")
    (line,) = offered(chart, "line")
    found_x, found_y = chart.points(line)[:, ::-1]
    assert np.abs(np.interp(X, found_y, found_x) - x).max() < 0.1
    assert (found_y[0], found_y[-1]) == pytest.approx((X[0], X[-1]), abs=0.1)
