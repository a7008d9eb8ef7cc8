import numpy as np
import pytest

from pixel_charts import Chart

X = np.linspace(1, 9, 80)


def test_markers_round_a_loop_are_one_series_in_their_order():
    chart, angles = Chart(), np.linspace(0.3, 6.0, 16)
    x, y = 5 + 4 * np.cos(angles), 5 + 4 * np.sin(angles)
    chart.axes.plot(x, y, "o-")
    (loop,) = chart.read().series
    found = chart.points(loop)
    assert (found if found[1, 0] > 5 else found[:, ::-1]) == pytest.approx(np.array([x, y]), abs=0.06)


def test_a_hysteresis_loop_is_one_line():
    chart, up, down = Chart(), 5 + 4 * np.tanh(1.5 * (X - 5.8)), 5 + 4 * np.tanh(1.5 * (X - 4.2))
    chart.axes.plot(np.r_[X, X[::-1]], np.r_[up, down[::-1]], label="loop")
    (loop,) = chart.read().series
    x, y = chart.points(loop)
    assert loop.name == "loop"
    assert abs(np.trapezoid(y, x)) == pytest.approx(np.trapezoid(down - up, X), rel=0.02)


def test_two_curves_from_one_origin_stay_apart():
    chart = Chart()
    chart.axes.plot(X, X, "k", X, 0.6 + 0.4 * X, "k")
    ends = sorted(chart.points(series)[1, -1] for series in chart.read().series)
    assert ends == pytest.approx([4.2, 9], abs=0.1)
