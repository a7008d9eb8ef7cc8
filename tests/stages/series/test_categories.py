"""Marks of several colours that are one series."""

import pytest

from plotlift.model.axes import Turn
from plotlift.stages.values import rows_of
from plots import chart, pdf_picture_of, plots_in


def only_rows(figure):
    (plot,) = plots_in(pdf_picture_of(figure))
    (series,) = plot.series
    return rows_of(plot, series, Turn())


def test_markers_that_nearly_each_have_a_colour_of_their_own_are_one_series():
    ys = [2, 3.5, 3.1, 5.2, 4.4, 6, 1.5, 2.6]
    figure, axes = chart()
    axes.scatter(range(8), ys, c=["C0", "C1", "C2", "C3", "C4", "C0", "C1", "C2"])
    assert [row.y for row in only_rows(figure)] == pytest.approx(ys, abs=0.01)


def test_bars_whose_legend_repeats_a_part_of_their_labels_are_one_series():
    names = ["WT day", "WT night", "KO day", "KO night"]
    figure, axes = chart()
    axes.bar(names[:2], [3, 5], label="WT")
    axes.bar(names[2:], [2, 6], label="KO")
    axes.legend(loc="upper left")
    assert [(row.x_text, round(row.y, 2)) for row in only_rows(figure)] == list(zip(names, [3, 5, 2, 6], strict=True))
