from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import plotlift
from plotlift.api.plot import draw
from plotlift.api.results import Result
from plotlift.model.series import Mark
from readings import category_axis, numeric_axis, plot_of, record_of, series_at


@pytest.fixture(autouse=True)
def no_window():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def figure_of(*plots):
    return plotlift.Figure(Result(record_of(*plots)))


def drawn(kind, *series, x_scale="category"):
    """The axes for a table of this kind; each series is given by its columns."""
    template = figure_of(plot_of(series_at((100, 250), (200, 150))))
    numbered = list(enumerate(series, 1))
    table = pd.concat([template.table.assign(series=n, kind=kind, x_text=["a", "b"]).assign(**c) for n, c in numbered])
    styles = pd.concat([template.series.assign(series=n, kind=kind, x_scale=x_scale) for n, _ in numbered])
    figure = draw(table.reset_index(drop=True), styles)
    figure.savefig(BytesIO(), dpi=20)
    return figure.axes[0]


def test_each_panel_is_drawn_with_its_scales_names_and_error_bars():
    across = numeric_axis((1.0, 100.0), (100.0, 300.0), "log", label=r"cost in $ or \oops$")
    points = series_at(Mark(100, 250, top=200, bottom=270), (300, 150), name="_first", spread="bars")
    line = series_at((100, 250), (200, 150), Mark(300, 50, segment=2), Mark(400, 50, segment=2), kind="line")
    figure = figure_of(plot_of(points, across=across), plot_of(line)).plot()
    figure.savefig(BytesIO(), dpi=20)
    first, second = figure.axes
    assert (first.get_xscale(), second.get_xscale(), second.get_ylabel()) == ("log", "linear", "height")
    assert first.lines[0].get_xydata().tolist() == [[1, 10], [100, 20]]
    assert first.collections[0].get_segments()[0].tolist() == [[1, 8], [1, 15]]
    assert ([text.get_text() for text in first.get_legend().texts], len(second.lines)) == (["_first"], 2)


def test_bars_of_one_category_stand_side_by_side():
    bars = (series_at((100, y), (200, 50), kind="bars") for y in (250, 150))
    (axes,) = figure_of(plot_of(*bars, across=category_axis(["a", "b"]))).plot().axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["a", "b"]
    tops = [(bar.get_center()[0], bar.get_height()) for bar in axes.patches]
    assert np.allclose(tops, [(-0.2, 10), (0.8, 30), (0.2, 20), (1.2, 30)])


def test_the_other_kinds_show_their_values():
    box = drawn("boxes", {"y_q1": [8.0, 15], "y_q3": [13.0, 22]}).patches[1]
    assert (box.get_y(), box.get_height()) == (15, 7)
    assert drawn("bars", {"width": 0.5}, x_scale="linear").patches[1].get_bbox().intervalx.tolist() == [0.75, 1.25]
    assert drawn("area", {}, {}, x_scale="linear").collections[1].get_paths()[0].vertices[:, 1].max() == 40
    assert drawn("cells", {}, {"y": [1.0, 2]}).collections[0].get_array().tolist() == [[10, 20], [1, 2]]
    assert drawn("slices", {"y": [25.0, 75]}).patches[0].theta2 == 90
    dated = drawn("line", {"x": np.nan, "x_text": ["1970-01-03", "1970-02-01"]}, x_scale="date")
    assert dated.lines[0].get_xydata()[:, 0].tolist() == [2, 31]


def test_a_figure_without_data_says_why():
    with pytest.raises(plotlift.PlotliftError, match="the file is empty"):
        plotlift.digitize(b"")[0].plot()
