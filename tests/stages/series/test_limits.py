"""Confidence limits that are drawn as lines."""

import numpy as np
import pytest

from plotlift.model.axes import Turn
from plotlift.stages.values import rows_of
from plots import chart, pdf_picture_of, picture_of, plots_in

X = np.linspace(1, 9, 40)
Y, HALF = 2 + 0.6 * X + np.sin(X) / 2, 0.6 + 0.04 * (X - 5) ** 2


def read(shifts, picture=pdf_picture_of):
    figure, axes = chart()
    axes.plot(X, Y, "C0", linewidth=2)
    for shift in shifts:
        axes.plot(X, Y + shift * HALF, "C0--", linewidth=1)
    axes.set(xlim=(0, 10), ylim=(0, 10))
    (plot,) = plots_in(picture(figure))
    return plot


@pytest.mark.parametrize(("picture", "tolerance"), [(pdf_picture_of, 0.01), (picture_of, 0.08)])
def test_a_slighter_line_to_either_side_is_the_band_of_a_series(picture, tolerance):
    plot = read([-1, 1], picture)
    (series,) = plot.series
    x, low, high = np.array([(row.x, row.y_low, row.y_high) for row in rows_of(plot, series, Turn())], float).T
    assert series.spread == "band"
    assert np.median(np.abs(low - np.interp(x, X, Y - HALF))) < tolerance
    assert np.median(np.abs(high - np.interp(x, X, Y + HALF))) < tolerance


@pytest.mark.parametrize("shifts", [[-2, -1, 1, 2], [-0.4, 1.6], [1, 2]], ids=["a family", "lopsided", "on one side"])
def test_other_lines_stay_series(shifts):
    assert [series.spread for series in read(shifts).series] == [""] * (len(shifts) + 1)


def test_the_limits_of_a_survival_curve_may_stop_before_it_does():
    figure, axes = chart()
    times = np.r_[0:12, 20]
    left = np.r_[np.linspace(1, 0.2, 12), 0.2]
    axes.step(times, left, "k", where="post")
    for way in (-1, 1):
        axes.step(times[:-1], (left + way * 0.1 * (times > 0))[:-1], "k--", where="post")
    (plot,) = plots_in(pdf_picture_of(figure))
    (series,) = plot.series
    rows = list(rows_of(plot, series, Turn()))
    assert (rows[8].y_high - rows[8].y, rows[-1].y_high) == (pytest.approx(0.1, abs=0.005), None)


def test_the_limits_of_a_survival_curve_may_be_lopsided():
    figure, axes = chart()
    times, left = np.arange(12), np.linspace(1, 0.6, 12)
    axes.step(times, left, "k", where="post")
    for reach in (-0.2, 0.03):
        axes.step(times, left + reach * (times > 0), "k--", where="post")
    (plot,) = plots_in(pdf_picture_of(figure))
    (series,) = plot.series
    row = list(rows_of(plot, series, Turn()))[8]
    assert (row.y_low - row.y, row.y_high - row.y) == pytest.approx((-0.2, 0.03), abs=0.005)
