import numpy as np
from scipy.spatial import KDTree

from pixel_charts import Chart, by_name

X = np.arange(1.0, 10)
CLOSE = 0.1  # data units


def share_found(chart, series, x, y):
    return (KDTree(chart.points(series).T).query(np.column_stack([x, y]))[0] < CLOSE).mean()


def test_a_small_marker_within_a_hollow_one_gives_both():
    chart, y = Chart(), 1 + 0.8 * X
    chart.axes.plot(X, y, "gs", markersize=6, label="solid")
    chart.axes.plot(X, y + 0.02, "gs", markersize=12, markerfacecolor="none", label="hollow")
    found = by_name(chart.read())
    assert {name: len(series.marks) for name, series in found.items()} == {"solid": 9, "hollow": 9}
    assert share_found(chart, found["hollow"], X, y) == 1


def test_markers_on_top_of_each_other_make_no_series_of_their_own():
    chart, rng = Chart(), np.random.default_rng(0)
    crosses, dots = (np.unique(rng.integers(4, 16, (70, 2)) / 2, axis=0).T for _ in range(2))
    chart.axes.plot(*dots, "o", color="darkgreen", markersize=7, label="dots")
    chart.axes.plot(*crosses, "x", color="tomato", markersize=7, markeredgewidth=1.5, label="crosses")
    plot = chart.read()
    assert [series.name for series in plot.series] == ["dots", "crosses"]
    assert share_found(chart, plot.series[0], *dots) > 0.9
    assert share_found(chart, plot.series[1], *crosses) > 0.9


def test_a_thick_line_gains_no_markers_between_its_own():
    chart, x = Chart(), np.array([1.0, 2, 3, 4, 9])
    for offset, marker in enumerate("o^s"):
        chart.axes.plot(
            x, 1 + 2 * offset + 0.3 * x, "-" + marker, color="olive", linewidth=3, markersize=9, label=marker
        )
    assert [len(series.marks) for series in chart.read().series] == [5, 5, 5]


def test_markers_that_run_together_are_one_series_with_those_that_stand_apart():
    chart, x = Chart(), np.linspace(0.5, 9.5, 220)
    y = 1 + 8 * np.exp(-(x - 0.5) * 3) + 0.3 * np.sin(x)
    chart.axes.plot(x, y, "k.", markersize=7)
    (series,) = chart.read().series
    found_x, found_y = chart.points(series)
    assert found_y.max() > 9 and found_x.max() > 9.3
    assert np.median(chart.misses(series, x, y)) < 0.05
