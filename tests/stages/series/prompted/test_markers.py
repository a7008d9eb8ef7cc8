import numpy as np
import pytest
from scipy.spatial import KDTree

from pixel_charts import Chart, by_name

X = np.arange(1.0, 10)
CLOSE = 0.06  # data units: two pixels, of which the renderer's snapping takes one


def assert_points(chart, series, x, y):
    assert series.kind == "points"
    np.testing.assert_allclose(chart.points(series), [x, y], atol=CLOSE)


@pytest.mark.parametrize("jpeg", [False, True])
def test_black_series_are_told_apart_by_their_markers(jpeg):
    chart = Chart()
    curves = {"o": 1 + 0.9 * X, "s": 9.2 - 0.7 * X, "^": 1 + 0.02 * X**2}
    for marker, y in curves.items():
        chart.axes.plot(X, y, "k-" + marker, markersize=7, markerfacecolor="w" if marker == "s" else "k", label=marker)
    plot = chart.read(jpeg=jpeg)
    assert [series.style.marker for series in plot.series] == ["circle", "hollow square", "triangle"]
    for marker, y in curves.items():
        assert_points(chart, by_name(plot)[marker], X, y)


def test_covered_markers_follow_from_their_line():
    chart, over = Chart(), 2 + 0.6 * X
    under = over + np.maximum(X - 3, 0) * 0.3
    chart.axes.plot(X, under, "o-", label="under")
    chart.axes.plot(X, over, "o-", label="over")
    series = by_name(chart.read())["under"]
    assert_points(chart, series, X, under)
    assert [mark.evidence for mark in series.marks] == ["hidden"] * 3 + ["seen"] * 6
    assert series.marks[0].sigma > series.marks[-1].sigma


def test_a_lone_marker_does_not_borrow_another_series_line():
    chart = Chart()
    chart.axes.plot(X, 4 + 0.5 * X, "o-", label="many")
    chart.axes.plot([1], [2], "^-", label="one")
    assert_points(chart, by_name(chart.read())["one"], [1], [2])


def test_lines_of_one_style_without_a_legend_are_separate_series():
    chart = Chart()
    for level in (1, 4, 7):
        chart.axes.plot(X, level + 0.02 * X**2, "ko-")
    plot = chart.read()
    assert sorted(len(series.marks) for series in plot.series) == [9, 9, 9]
    assert all(np.ptp(chart.points(series)[1]) < 2 for series in plot.series)


def test_a_cloud_is_one_series_though_its_markers_overlap_and_its_trend_line_is_an_annotation():
    chart, rng = Chart(), np.random.default_rng(1)
    x = rng.uniform(1, 9, 80)
    y = 2 + 0.6 * x + rng.normal(0, 0.7, 80)
    chart.axes.scatter(x, y, s=30, alpha=0.7)
    chart.axes.plot([0.5, 9.5], [2.3, 7.7], "k")
    plot = chart.read()
    (series,) = plot.series
    assert (KDTree(chart.points(series).T).query(np.column_stack([x, y]))[0] < 0.1).mean() > 0.85
    assert len(series.marks) <= 82
    assert [note.kind for note in plot.annotations] == ["line"]


def test_colours_and_dashes_from_two_legends_are_joined():
    chart, x = Chart(), np.linspace(0.5, 9.5, 50)
    for number, colour in enumerate(("red", "blue")):
        chart.axes.plot([], [], color=colour, label=colour)
        for step, dash in enumerate(("-", "--")):
            chart.axes.plot(x, 1 + 4 * number + 2 * step + 0.02 * x**2, dash, color=colour)
    chart.axes.plot([], [], "k-", label="train")
    chart.axes.plot([], [], "k--", label="test")
    starts = {name: round(chart.points(series)[1][0]) for name, series in by_name(chart.read()).items()}
    assert starts == {"red, train": 1, "red, test": 3, "blue, train": 5, "blue, test": 7}


def test_a_series_that_ends_beside_a_jagged_one_does_not_go_on_beneath_it():
    chart, x = Chart(), np.linspace(0.5, 9.5, 19)
    y = 6 + 0.8 * (-1) ** np.arange(19)
    chart.axes.plot(x[:8], np.linspace(1, y[7] - 0.35, 8), "-o", label="short")
    chart.axes.plot(x, y, "-o", label="long")
    assert [len(series.marks) for series in chart.read().series] == [8, 19]


def test_loose_markers_in_a_row_go_on_beneath_another_series():
    chart, over = Chart(), 2 + 0.6 * X
    under = over + 0.06 * (X - 5) ** 2
    chart.axes.plot(X, under, "o", markersize=7, label="under")
    chart.axes.plot(X, over, "s", markersize=9, label="over")
    series = by_name(chart.read())["under"]
    assert len(series.marks) == len(X)
    assert series.marks[4].evidence == "hidden"


def test_large_triangles_are_placed_on_their_line():
    chart, y = Chart(), 3 + 0.4 * X
    chart.axes.plot(X, y, "b-^", markersize=13)
    (series,) = chart.read().series
    assert np.abs(chart.points(series)[1] - y).mean() < 0.04


def test_a_dark_grid_does_not_join_coloured_markers():
    chart = Chart()
    chart.axes.plot(X, np.arange(9) % 4 * 2 + 2, "o", color="tab:purple")
    chart.axes.grid(color="k", linestyle=":")
    (series,) = chart.read().series
    assert series.style.dash == ""


def test_a_trend_line_as_thick_as_the_markers_adds_none():
    chart, x = Chart(), np.linspace(0.5, 9.5, 14)
    y = 5 + 1.5 * (-1) ** np.arange(14) + 0.1 * x
    chart.axes.plot(x, 5 + 0.1 * x, "--", color="plum", linewidth=5, dashes=(2, 2))
    chart.axes.plot(x, y, "o", color="mediumorchid", markersize=6)
    (points,) = (series for series in chart.read().series if series.style.marker == "circle")
    assert_points(chart, points, x, y)


def test_an_entry_whose_markers_are_not_drawn_gets_none_beneath_the_others():
    chart = Chart()
    chart.axes.plot(X, 2 + 0.6 * X, "o-", label="one")
    chart.axes.plot(X, 1 + 0.3 * X, "s-", label="two")
    chart.axes.plot([], [], "^-", label="absent")
    assert [series.name for series in chart.read().series] == ["one", "two"]


def test_series_of_one_marker_each_keep_to_their_shades():
    chart, shades = Chart(), ("#fdbb84", "#fc8d59", "#ef6548", "#d7301f", "#b30000", "#7f0000")
    for step, shade in enumerate(shades):
        chart.axes.plot(1.5 + 1.4 * step, 8 - 1.2 * step, "o", color=shade, label=str(step))
    for step, series in zip(range(len(shades)), chart.read().series, strict=True):
        assert_points(chart, series, [1.5 + 1.4 * step], [8 - 1.2 * step])


def test_a_star_over_a_bar_is_no_marker():
    chart = Chart()
    chart.axes.bar([2, 4, 6, 8], [3, 7, 5, 2], color="0.7", yerr=0.5, capsize=4)
    chart.axes.text(8, 2.6, "*", ha="center", size=22)
    assert [series.kind for series in chart.read().series] == ["bars"]
