import numpy as np
import pytest

from pixel_charts import Chart
from plotlift.model.series import Mark, Series, Style
from plotlift.stages.series.choice.loops import join_loops
from plotlift.stages.series.choice.stretches import join_stretches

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


def test_a_branch_that_merges_into_the_other_runs_on_with_it():
    chart, x = Chart(), np.linspace(1, 9, 200)
    up, down = 5 + 4 * np.tanh(2.5 * (x - 4.6)), 5 + 4 * np.tanh(2.5 * (x - 3.4))
    parts = [_line(chart, x, up), _line(chart, x[x < 6.5], down[x < 6.5])]
    (loop,) = join_loops(parts, chart.scene())
    found_x, found_y = chart.points(loop)
    assert abs(np.trapezoid(found_y, found_x)) == pytest.approx(np.trapezoid(down - up, x), rel=0.02)


def _line(chart, x, y):
    return Series("line", tuple(Mark(*place) for place in chart.to_pixels(x, y)), Style((0, 0, 0), dash="solid"))


def test_the_branches_of_a_hyperbola_are_one_line_with_a_gap():
    chart = Chart()
    for x in (np.linspace(0.5, 4.5, 60), np.linspace(5.5, 9.5, 60)):
        chart.axes.plot(x, 5 + 2 / (x - 5), "C0")
    (line,) = chart.read().series
    assert {(mark.segment, x > 5) for mark, x in zip(line.marks, chart.points(line)[0], strict=True)} == {
        (1, False),
        (2, True),
    }


def test_stretches_that_overlap_stay_apart():
    chart = Chart()
    left, right, over = _line(chart, X[:30], X[:30]), _line(chart, X[40:], X[40:]), _line(chart, X[20:], X[20:] / 2)
    assert len(join_stretches([left, right])) == 1
    assert len(join_stretches([left, over])) == 2
